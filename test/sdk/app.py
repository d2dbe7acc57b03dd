"""The application that test_packages.py steers, a line at a time. app.mjs is the same in JavaScript."""

import asyncio
import json
import sys
import threading

from visto import NoEffect, Visto, VistoError, current_proposal, verify_webhook

mode, wait = sys.argv[1], float(sys.argv[2])
visto = Visto()
released = threading.Event()
stop = threading.Event()
hook_failures = []


def say(*words):
    sys.stdout.write(" ".join(words) + "\n")
    sys.stdout.flush()


def perform(order, amount, note):
    proposal = current_proposal()
    say("ran", json.dumps({"order": order, "amount": amount, "id": proposal.id, "scope": proposal.scope}))
    if note == "no effect":
        raise NoEffect("the order is closed")
    if note == "error":
        raise RuntimeError("the bank hung up")
    if note == "time-out":
        raise TimeoutError("the bank is slow")
    if note == "block":
        released.wait()
    outputs = {"not JSON": float("nan"), "not UTF-8": "\ud800", "huge": "x" * (17 << 20)}
    return outputs.get(note, f"refunded {amount:g}")


if mode == "sync":

    @visto.action(wait=wait)
    def refund(order: int, amount: float, note: str = "") -> str:
        """Refund part of an order."""
        return perform(order, amount, note)

else:

    @visto.action(wait=wait)
    async def refund(order: int, amount: float, note: str = "") -> str:
        """Refund part of an order."""
        return await asyncio.to_thread(perform, order, amount, note)


def call(scope, arguments):
    with visto.scope(scope, context={"messages": [{"role": "user", "text": f"I am {scope}."}]}):
        result = refund(**json.loads(arguments))
        result = result if mode == "sync" else asyncio.run(result)
    say("returned", json.dumps(str(result)[:1000]))


def on_end(proposal, cursor):
    if hook_failures:
        raise hook_failures.pop()
    say("ended", proposal.id, proposal.state, cursor)


def work(cursor=None):
    visto.work(on_end=on_end, cursor=cursor, stop=stop, concurrency=2)
    say("stopped")


def webhook(secret, request):
    say("verified", verify_webhook(*json.loads(request), secret).data.id)


def api():
    first = visto.propose("refund", {"order": 1, "amount": 1}, scope="a", batch="b", reason="why", idempotency_key="k")
    visto.revise(first.id, first.digest, {"order": 1, "amount": 2})
    visto.set_context(first.id, {"links": [{"url": "https://desk.example/1"}]})
    visto.cancel(first.id, comment="never mind")
    found = {
        "actions": [action.name for action in visto.actions()],
        "listed": len(list(visto.proposals())),
        "batch": [proposal.state for proposal in visto.proposals(batch="b", newest_first=True)],
        "amount": visto.get(first.id, wait=1).arguments["amount"],
        "history": len(visto.history(first.id)),
        "feed": len(visto.events(0, limit=2).items),
    }
    say("receipt", json.dumps(visto.receipt(first.id)))
    say("found", json.dumps(found))
    visto.cancel("none")


COMMANDS = {
    "call": call,
    "work": work,
    "stop": stop.set,
    "release": released.set,
    "break-hook": lambda: hook_failures.extend([SystemExit(), RuntimeError("the mail is down")]),
    "tools": lambda: say("tools", json.dumps(visto.tools())),
    "webhook": webhook,
    "api": api,
}


def obey(command, *arguments):
    try:
        COMMANDS[command](*arguments)
    except VistoError as error:
        say("raised", str(error))


for line in sys.stdin:
    threading.Thread(target=obey, args=line.strip().split(" ", 2), daemon=True).start()
