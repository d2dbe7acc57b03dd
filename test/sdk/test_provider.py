"""The tests of the clients prove something only if the stand-in for the provider refuses what real ones refuse."""

from collections.abc import Callable, Iterator

import httpx
import pytest
from harness import listen
from provider import Call, Json, Provider, Turn

Post = Callable[..., Json]
QUESTION = {"role": "user", "content": "Refund my order."}


@pytest.fixture
def post() -> Iterator[Post]:
    """post(path, member=...) asks a provider whose first reply is a call, and whose second is a text."""
    provider = Provider()
    provider.play(Turn(calls=[Call("refund", {}, id="call_1")]), Turn("Done."))
    with listen(provider.handle) as url, httpx.Client(base_url=url) as client:
        yield lambda path, **body: client.post(path, json={"model": "stand-in", **body}).json()


def refusal(reply: Json) -> str:
    return reply["error"]["message"]


def test_chat_completions(post: Post) -> None:
    path = "/v1/chat/completions"
    call = post(path, messages=[QUESTION])["choices"][0]["message"]
    result = {"role": "tool", "tool_call_id": "call_1", "content": "Refunded."}
    renamed_call = call | {"tool_calls": [call["tool_calls"][0] | {"id": "call_2"}]}
    renamed_result = result | {"tool_call_id": "call_2"}

    assert "unanswered" in refusal(post(path, messages=[QUESTION, call, QUESTION]))
    assert "no call has the id" in refusal(post(path, messages=[QUESTION, call, renamed_result]))
    assert "not one of ours" in refusal(post(path, messages=[QUESTION, renamed_call, renamed_result]))
    assert "error" not in post(path, messages=[QUESTION, call, result])


def test_responses(post: Post) -> None:
    path = "/v1/responses"
    first = post(path, input=[QUESTION])
    reasoning, call = first["output"]
    result = {"type": "function_call_output", "call_id": "call_1", "output": "Refunded."}

    assert "unanswered" in refusal(post(path, previous_response_id=first["id"], input=[QUESTION]))
    assert "no response has the id" in refusal(post(path, previous_response_id="resp_1", input=[result]))
    assert "no call has the id" in refusal(post(path, input=[QUESTION, result]))
    assert "no item has the id" in refusal(post(path, input=[{"type": "item_reference", "id": "msg_1"}]))
    assert "lacks the item that followed it" in refusal(post(path, input=[QUESTION, reasoning, QUESTION]))
    assert "lacks its reasoning item" in refusal(post(path, input=[QUESTION, call, result]))
    assert "error" not in post(path, previous_response_id=first["id"], input=[result])


def test_messages(post: Post) -> None:
    path = "/v1/messages"
    call = {"role": "assistant", "content": post(path, messages=[QUESTION])["content"]}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call_1", "content": "Refunded."}]}

    assert "the calls are ['call_1']" in refusal(post(path, messages=[QUESTION, call, QUESTION]))
    assert "the calls are []" in refusal(post(path, messages=[result]))
    assert "has changed" in refusal(post(path, system="News.", messages=[QUESTION, call, result]))
    assert "error" not in post(path, messages=[QUESTION, call, result])
