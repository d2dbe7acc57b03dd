"""A stand-in for a provider that speaks chat completions, Responses and Messages, and refuses what real ones refuse.

Its replies have every member that the SDKs check, and no id comes twice, since frameworks merge messages by their ids.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from harness import Handler

Json = dict[str, Any]


class Refusal(Exception):
    """A request that a real provider would answer with status 400."""


@dataclass
class Call:
    name: str
    arguments: Json
    id: str = field(default_factory=lambda: new_id("call"))


@dataclass
class Turn:
    """What the model answers to one request."""

    text: str = ""
    calls: list[Call] = field(default_factory=list)


@dataclass
class Prompt:
    """What the model reads for one request, in any protocol, with the history that the provider stores filled in."""

    system: list[str] = field(default_factory=list)
    user: list[str] = field(default_factory=list)
    assistant: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    results: list[str] = field(default_factory=list)

    @property
    def told(self) -> str:
        """All that the model did not write itself."""
        return "\n".join(self.system + self.user + self.results)

    def add_text(self, role: str, content: Any) -> None:
        texts = {"system": self.system, "developer": self.system, "user": self.user, "assistant": self.assistant}
        if text := text_of(content):
            texts[role].append(text)


def new_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(12).hex()}"


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def halves(text: str) -> list[str]:
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def require(condition: Any, message: str) -> None:
    if not condition:
        raise Refusal(message)


class Provider:
    """It answers each request with the next turn of its script."""

    url: str

    def __init__(self) -> None:
        self.script: list[Turn] = []
        self.prompts: list[Prompt] = []
        self.refusals: list[str] = []
        self._call_ids: set[str] = set()
        self._protocols: dict[str, Chat | Responses | Messages] = {
            "/v1/chat/completions": Chat(),
            "/v1/responses": Responses(),
            "/v1/messages": Messages(),
        }

    def play(self, *turns: Turn) -> None:
        self.script.extend(turns)

    def handle(self, request: Handler) -> None:
        body = json.loads(request.body())
        protocol = self._protocols[request.path.partition("?")[0]]
        try:
            prompt = protocol.read(body, request.headers.get("anthropic-beta", ""))
            for call in prompt.calls:
                require(call.id in self._call_ids, f"the id {call.id} is not one of ours")
            require(self.script, "the script has no more turns")
        except Refusal as refusal:
            self.refusals.append(f"{refusal}: {json.dumps(body)}")
            error = {"type": "error", "error": {"type": "invalid_request_error", "message": str(refusal)}}
            request.reply(json.dumps(error).encode(), 400)
            return

        self.prompts.append(prompt)
        turn = self.script.pop(0)
        self._call_ids.update(call.id for call in turn.calls)
        if wants_json(body):
            turn = Turn(text="" if turn.calls else json.dumps({"text": turn.text}), calls=turn.calls)
        reply = protocol.write(body, turn)
        if body.get("stream"):
            request.reply("".join(protocol.stream(reply)).encode(), content_type="text/event-stream")
        else:
            request.reply(json.dumps(reply).encode())


def wants_json(body: Json) -> bool:
    reply_format = body.get("response_format") or body.get("text", {}).get("format") or {}
    return reply_format.get("type") == "json_schema"


def named_event(event: Json) -> str:
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


class Chat:
    def read(self, body: Json, _betas: str) -> Prompt:
        prompt = Prompt()
        unanswered: list[str] = []
        for index, message in enumerate(body["messages"]):
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, f"no call has the id {message['tool_call_id']}")
                unanswered.remove(message["tool_call_id"])
                prompt.results.append(text_of(message["content"]))
                continue
            require(not unanswered, f"{unanswered} are unanswered")
            require(message["role"] != "system" or index == 0, "a system message must be the first")
            require(message.get("tool_calls") != [], "tool_calls must not be empty")
            prompt.add_text(message["role"], message.get("content"))
            for call in message.get("tool_calls") or []:
                function = call["function"]
                prompt.calls.append(Call(function["name"], json.loads(function["arguments"]), id=call["id"]))
                unanswered.append(call["id"])
        require(not unanswered, f"{unanswered} are unanswered")
        return prompt

    def write(self, body: Json, turn: Turn) -> Json:
        message: Json = {"role": "assistant", "content": turn.text or None}
        for call in turn.calls:
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            message.setdefault("tool_calls", []).append({"id": call.id, "type": "function", "function": function})
        return {
            "id": new_id("chatcmpl"),
            "object": "chat.completion",
            "created": 1,
            "model": body["model"],
            "choices": [{"index": 0, "finish_reason": "tool_calls" if turn.calls else "stop", "message": message}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }

    def stream(self, reply: Json) -> Iterator[str]:
        def chunk(choices: list[Json], usage: Json | None = None) -> str:
            members = {"object": "chat.completion.chunk", "choices": choices, "usage": usage}
            return f"data: {json.dumps(reply | members)}\n\n"

        choice = reply["choices"][0]
        for delta in self._deltas(choice["message"]):
            yield chunk([{"index": 0, "delta": delta, "finish_reason": None}])
        yield chunk([{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}])
        yield chunk([], reply["usage"])
        yield "data: [DONE]\n\n"

    def _deltas(self, message: Json) -> Iterator[Json]:
        yield {"role": "assistant", "content": ""}
        if message["content"]:
            for half in halves(message["content"]):
                yield {"content": half}
        for index, call in enumerate(message.get("tool_calls", [])):
            yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
            for half in halves(call["function"]["arguments"]):
                yield {"tool_calls": [{"index": index, "function": {"arguments": half}}]}


class Responses:
    """It stores every reply, as OpenAI does by default, and begins each with a reasoning item."""

    def __init__(self) -> None:
        self._histories: dict[str, list[Json]] = {}
        self._items: dict[str, Json] = {}
        # The id of a reasoning item leads to the item that followed it.
        self._followers: dict[str, Json] = {}

    def _history(self, body: Json) -> list[Json]:
        items = []
        if previous := body.get("previous_response_id"):
            require(previous in self._histories, f"no response has the id {previous}")
            items += self._histories[previous]
        if isinstance(body["input"], str):
            return [*items, {"role": "user", "content": body["input"]}]
        for item in body["input"]:
            if item.get("type") == "item_reference":
                require(item["id"] in self._items, f"no item has the id {item['id']}")
                items.append(self._items[item["id"]])
            else:
                items.append(item)
        return items

    def read(self, body: Json, _betas: str) -> Prompt:
        items = self._history(body)
        self._check_items(items)
        prompt = Prompt()
        prompt.add_text("system", body.get("instructions"))
        unanswered: list[str] = []
        for item in items:
            match item.get("type", "message"):
                case "message":
                    prompt.add_text(item["role"], item["content"])
                case "function_call":
                    prompt.calls.append(Call(item["name"], json.loads(item["arguments"]), id=item["call_id"]))
                    unanswered.append(item["call_id"])
                case "function_call_output":
                    require(item["call_id"] in unanswered, f"no call has the id {item['call_id']}")
                    unanswered.remove(item["call_id"])
                    prompt.results.append(text_of(item["output"]))
        require(not unanswered, f"{unanswered} are unanswered")
        return prompt

    def _check_items(self, items: list[Json]) -> None:
        ids = [item["id"] for item in items if item.get("id")]
        require(len(set(ids)) == len(ids), "an item comes twice")
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") != "reasoning":
                continue
            require(item["id"] in self._followers, f"no item has the id {item['id']}")
            follows = following.get("type", "message") == self._followers[item["id"]]["type"]
            require(follows and following.get("role") != "user", f"{item['id']} lacks the item that followed it")
        for reasoning_id, follower in self._followers.items():
            require(follower["id"] not in ids or reasoning_id in ids, f"{follower['id']} lacks its reasoning item")

    def write(self, body: Json, turn: Turn) -> Json:
        output: list[Json] = [{"id": new_id("rs"), "type": "reasoning", "summary": [], "encrypted_content": "c2VhbGVk"}]
        if turn.text:
            part = {"type": "output_text", "text": turn.text, "annotations": [], "logprobs": []}
            message = {"id": new_id("msg"), "type": "message", "role": "assistant", "content": [part]}
            output.append(message | {"status": "completed"})
        for call in turn.calls:
            item = {"id": new_id("fc"), "type": "function_call", "call_id": call.id, "name": call.name}
            output.append(item | {"arguments": json.dumps(call.arguments), "status": "completed"})

        response_id = new_id("resp")
        self._histories[response_id] = self._history(body) + output
        self._items.update((item["id"], item) for item in output)
        self._followers[output[0]["id"]] = output[1]
        return {
            "id": response_id,
            "object": "response",
            "created_at": 1,
            "status": "completed",
            "model": body["model"],
            "instructions": body.get("instructions"),
            "previous_response_id": body.get("previous_response_id"),
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": body.get("tools", []),
            "usage": {
                "input_tokens": 1,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": 1,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": 2,
            },
        }

    def stream(self, reply: Json) -> Iterator[str]:
        begun = reply | {"status": "in_progress", "output": [], "usage": None}
        events = [{"type": "created", "response": begun}, {"type": "in_progress", "response": begun}]
        for index, item in enumerate(reply["output"]):
            events += [event | {"output_index": index} for event in self._item_events(item)]
        events.append({"type": "completed", "response": reply})
        for number, event in enumerate(events):
            yield named_event(event | {"type": "response." + event["type"], "sequence_number": number})

    def _item_events(self, item: Json) -> Iterator[Json]:
        if item["type"] == "message":
            part = item["content"][0]
            place = {"item_id": item["id"], "content_index": 0}
            yield {"type": "output_item.added", "item": item | {"status": "in_progress", "content": []}}
            yield {"type": "content_part.added", "part": part | {"text": ""}, **place}
            for half in halves(part["text"]):
                yield {"type": "output_text.delta", "delta": half, "logprobs": [], **place}
            yield {"type": "output_text.done", "text": part["text"], "logprobs": [], **place}
            yield {"type": "content_part.done", "part": part, **place}
        elif item["type"] == "function_call":
            yield {"type": "output_item.added", "item": item | {"status": "in_progress", "arguments": ""}}
            for half in halves(item["arguments"]):
                yield {"type": "function_call_arguments.delta", "item_id": item["id"], "delta": half}
            yield {"type": "function_call_arguments.done", "item_id": item["id"], "arguments": item["arguments"]}
        else:
            yield {"type": "output_item.added", "item": item}
        yield {"type": "output_item.done", "item": item}


class Messages:
    """It begins each reply with a thinking block, whose signature is bound to all that came before it."""

    def read(self, body: Json, betas: str) -> Prompt:
        prompt = Prompt()
        prompt.add_text("system", body.get("system"))
        unanswered: list[str] = []
        for index, message in enumerate(body["messages"]):
            blocks = self._blocks(message["content"])
            require(blocks, "a message is empty")
            results = [block for block in blocks if block["type"] == "tool_result"]
            answered = [result["tool_use_id"] for result in results]
            require(sorted(answered) == sorted(unanswered), f"the calls are {unanswered}, and the results {answered}")
            require(blocks[: len(results)] == results, "results must come first")
            prompt.results += [text_of(result.get("content")) for result in results]
            unanswered = []
            for block in blocks:
                if block["type"] == "text":
                    require(block["text"].strip(), "a text is empty")
                    prompt.add_text(message["role"], block["text"])
                elif block["type"] == "tool_use":
                    prompt.calls.append(Call(block["name"], block["input"], id=block["id"]))
                    unanswered.append(block["id"])
                elif block["type"] == "thinking" and not self._drops_mismatches(body, betas):
                    require(block["signature"] == self._sign(body, index), "what precedes a thinking block has changed")
        require(not unanswered, f"{unanswered} are unanswered")
        return prompt

    def _blocks(self, content: Any) -> list[Json]:
        """Return content in one form, without the empty members that an SDK adds to a block which it sends back."""
        if isinstance(content, str):
            return [{"type": "text", "text": content}]
        return [{name: value for name, value in block.items() if value is not None} for block in content]

    def _drops_mismatches(self, body: Json, betas: str) -> bool:
        binding = body.get("thinking", {}).get("block_binding", {})
        return binding.get("prefix_mismatch_behavior") == "drop_block" and "thinking-binding-controls" in betas

    def _sign(self, body: Json, count: int) -> str:
        messages = [(message["role"], self._blocks(message["content"])) for message in body["messages"][:count]]
        prefix = [self._blocks(body.get("system", [])), body.get("tools"), messages]
        return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()

    def write(self, body: Json, turn: Turn) -> Json:
        signature = self._sign(body, len(body["messages"]))
        content: list[Json] = [{"type": "thinking", "thinking": "Let me think.", "signature": signature}]
        if turn.text:
            content.append({"type": "text", "text": turn.text})
        for call in turn.calls:
            content.append({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments})
        return {
            "id": new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": "tool_use" if turn.calls else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def stream(self, reply: Json) -> Iterator[str]:
        yield named_event({"type": "message_start", "message": reply | {"content": [], "stop_reason": None}})
        yield named_event({"type": "ping"})
        for index, block in enumerate(reply["content"]):
            empty, deltas = self._split(block)
            yield named_event({"type": "content_block_start", "index": index, "content_block": block | empty})
            for delta in deltas:
                yield named_event({"type": "content_block_delta", "index": index, "delta": delta})
            yield named_event({"type": "content_block_stop", "index": index})
        ending = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
        yield named_event({"type": "message_delta", "delta": ending, "usage": {"output_tokens": 1}})
        yield named_event({"type": "message_stop"})

    def _split(self, block: Json) -> tuple[Json, list[Json]]:
        """Return the members that are empty when a block starts, and the deltas that fill them."""
        if block["type"] == "text":
            return {"text": ""}, [{"type": "text_delta", "text": half} for half in halves(block["text"])]
        if block["type"] == "tool_use":
            arguments = halves(json.dumps(block["input"]))
            return {"input": {}}, [{"type": "input_json_delta", "partial_json": half} for half in arguments]
        return {"thinking": "", "signature": ""}, [
            {"type": "thinking_delta", "thinking": block["thinking"]},
            {"type": "signature_delta", "signature": block["signature"]},
        ]
