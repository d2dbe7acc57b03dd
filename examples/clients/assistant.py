"""A support assistant whose customer is told when a late refund goes through. It writes only drafts.

Start `visto serve` in this folder, install sdk/python by its path, and decide in the inbox while this runs:

    VISTO_TOKEN=$(visto agent add python-bot) python3 assistant.py
"""

from decimal import Decimal
from pathlib import Path

from visto import NoEffect, Proposal, Visto, current_proposal

visto = Visto()
data = Path("example-data")
data.mkdir(exist_ok=True)
saved_cursor = data / "python-cursor"


@visto.action(wait=0)
def refund(order: int, amount: Decimal) -> str:
    """Draft a refund for part of an order."""
    if amount <= 0:
        raise NoEffect("A refund is more than zero.")
    draft = f"A refund of {amount} for order {order}."
    (data / f"{current_proposal().id}.txt").write_text(draft)
    return draft


def tell_customer(proposal: Proposal, cursor: str) -> None:
    if proposal.action != "refund" or proposal.erased:
        return
    if proposal.state == "succeeded":
        news = f"Your refund of {proposal.arguments['amount']} went through."
    elif proposal.state == "unknown":
        news = "We are checking on your refund."
    else:
        news = "We could not make your refund."
    print(f"To {proposal.scope}: {news}", flush=True)
    saved_cursor.write_text(cursor)


# A real assistant gives `refund` to its model as a tool. This one makes the model's call itself.
with visto.scope("customer-17", context={"messages": [{"role": "user", "text": "Order 7 arrived broken."}]}):
    print("To the model:", refund(order=7, amount=Decimal("19.90")), flush=True)

visto.work(on_end=tell_customer, cursor=saved_cursor.read_text() if saved_cursor.exists() else "0")
