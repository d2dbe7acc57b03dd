"""A shop's assistant, written once for each SDK in the way that the SDK's manual shows.

None of them knows of Visto. Each SDK takes its base URL and key from its usual environment variables. The SDKs are
slow to import, so only the process that runs a client imports it.
"""

import asyncio
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from harness import Program
from pydantic import BaseModel

INSTRUCTIONS = "You work for a shop."
GPT = "gpt-6.1-sol"
# A model that no SDK knows is asked by chat completions, where the SDK chooses by the name.
OTHER = "stand-in"
CLAUDE = "claude-stand-in"
REFUND = {
    "name": "refund",
    "description": "Refund an order.",
    "strict": True,
    "parameters": {
        "type": "object",
        "properties": {"order": {"type": "integer"}, "amount": {"type": "integer"}},
        "required": ["order", "amount"],
        "additionalProperties": False,
    },
}

# The frameworks keep connections between runs, and a connection belongs to one event loop.
LOOP = asyncio.new_event_loop()


class BankError(Exception):
    pass


class Shop:
    """The application's own code, which records each refund that it attempts."""

    url: str

    def __init__(self) -> None:
        self.refunds: list[dict[str, int]] = []
        self.bank_is_down = False

    def refund(self, order: int, amount: int) -> str:
        """Refund an order."""
        self.refunds.append({"order": order, "amount": amount})
        if self.bank_is_down:
            raise BankError("the bank did not answer")
        return f"Refunded {amount} on order {order}."

    def run(self, arguments: dict[str, int]) -> str:
        """Run a call for a tool loop that is written by hand."""
        try:
            return self.refund(**arguments)
        except BankError as error:
            return f"Error: {error}"


class Conversation(Protocol):
    def say(self, text: str) -> str:
        """Send the customer's message, run the tools that the SDK is given, and return what the customer reads."""


class Answer(BaseModel):
    text: str


@dataclass
class Setup:
    """What a conversation is started with."""

    shop: Shop
    customer: str
    streamed: bool
    node: Callable[[], Program]


class OpenAIChat:
    def __init__(self, setup: Setup) -> None:
        from openai import OpenAI

        self.setup = setup
        self.completions = OpenAI().chat.completions
        self.messages: list[Any] = [{"role": "system", "content": INSTRUCTIONS}]

    def say(self, text: str) -> str:
        self.messages.append({"role": "user", "content": text})
        tools = [{"type": "function", "function": REFUND}]
        while True:
            message = self.ask(model=OTHER, messages=self.messages, tools=tools).choices[0].message
            self.messages.append(message)
            if not message.tool_calls:
                return self.read(message)
            for call in message.tool_calls:
                result = self.setup.shop.run(json.loads(call.function.arguments))
                self.messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    def ask(self, **request: Any) -> Any:
        if not self.setup.streamed:
            return self.completions.create(**request)
        with self.completions.stream(**request) as stream:
            return stream.get_final_completion()

    def read(self, message: Any) -> str:
        return message.content


class OpenAIChatParse(OpenAIChat):
    """A JSON reply has no place for a reference, so this client names its customer."""

    def ask(self, **request: Any) -> Any:
        request |= {"response_format": Answer, "safety_identifier": self.setup.customer}
        if not self.setup.streamed:
            return self.completions.parse(**request)
        return super().ask(**request)

    def read(self, message: Any) -> str:
        return message.parsed.text


class OpenAIResponses:
    """It sends only what is new, and chains by previous_response_id."""

    def __init__(self, setup: Setup) -> None:
        from openai import OpenAI, omit

        self.setup = setup
        self.responses = OpenAI().responses
        self.previous: Any = omit

    def say(self, text: str) -> str:
        new: Any = text
        while True:
            response = self.ask(
                model=GPT,
                instructions=INSTRUCTIONS,
                input=new,
                tools=[{"type": "function", **REFUND}],
                previous_response_id=self.previous,
            )
            self.previous = response.id
            new = []
            for item in response.output:
                if item.type == "function_call":
                    result = self.setup.shop.run(json.loads(item.arguments))
                    new.append({"type": "function_call_output", "call_id": item.call_id, "output": result})
            if not new:
                return self.read(response)

    def ask(self, **request: Any) -> Any:
        if not self.setup.streamed:
            return self.responses.create(**request)
        with self.responses.stream(**request) as stream:
            deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
            response = stream.get_final_response()
        assert "".join(deltas) == response.output_text
        return response

    def read(self, response: Any) -> str:
        return response.output_text


class OpenAIResponsesParse(OpenAIResponses):
    def ask(self, **request: Any) -> Any:
        request |= {"text_format": Answer, "safety_identifier": self.setup.customer}
        if not self.setup.streamed:
            return self.responses.parse(**request)
        return super().ask(**request)

    def read(self, response: Any) -> str:
        return response.output_parsed.text


class OpenAIAgents:
    def __init__(self, setup: Setup) -> None:
        from agents import Agent, function_tool

        self.streamed = setup.streamed
        self.agent = Agent(name="Shop", instructions=INSTRUCTIONS, tools=[function_tool(setup.shop.refund)])
        self.history: list[Any] = []

    def say(self, text: str) -> str:
        result = LOOP.run_until_complete(self.run([*self.history, {"role": "user", "content": text}]))
        self.history = result.to_input_list()
        return result.final_output

    async def run(self, items: list[Any]) -> Any:
        from agents import Runner

        if not self.streamed:
            return await Runner.run(self.agent, items)
        result = Runner.run_streamed(self.agent, items)
        async for _ in result.stream_events():
            pass
        return result


class PydanticAI:
    model = f"openai:{GPT}"

    def __init__(self, setup: Setup, output_type: type = str) -> None:
        from pydantic_ai import Agent, ModelRetry

        def refund(order: int, amount: int) -> str:
            """Refund an order."""
            try:
                return setup.shop.refund(order, amount)
            except BankError as error:
                # Any other exception ends the run.
                raise ModelRetry(str(error)) from error

        self.streamed = setup.streamed
        self.agent = Agent(self.model, instructions=INSTRUCTIONS, tools=[refund], output_type=output_type)
        self.history: list[Any] = []

    def say(self, text: str) -> Any:
        # With a handler for events, a run streams its requests.
        handler = self.read_events if self.streamed else None
        result = LOOP.run_until_complete(
            self.agent.run(text, message_history=self.history, event_stream_handler=handler)
        )
        self.history = result.all_messages()
        return result.output

    async def read_events(self, _context: Any, events: Any) -> None:
        async for _ in events:
            pass


class PydanticAIChat(PydanticAI):
    model = f"openai-chat:{OTHER}"


class LangChain:
    model = f"openai:{GPT}"

    def __init__(self, setup: Setup) -> None:
        from langchain.agents import create_agent
        from langchain.agents.middleware import ToolRetryMiddleware

        self.streamed = setup.streamed
        self.agent = create_agent(
            self.model,
            tools=[setup.shop.refund],
            system_prompt=INSTRUCTIONS,
            # Without this, a tool's exception ends the run.
            middleware=[ToolRetryMiddleware(max_retries=0)],
        )
        self.messages: list[Any] = []

    def say(self, text: str) -> str:
        state = {"messages": [*self.messages, {"role": "user", "content": text}]}
        if self.streamed:
            parts = self.agent.stream(state, stream_mode=["messages", "values"])
            state = [part for mode, part in parts if mode == "values"][-1]
        else:
            state = self.agent.invoke(state)
        self.messages = state["messages"]
        return self.messages[-1].text


class LangChainChat(LangChain):
    model = f"openai:{OTHER}"


class AnthropicMessages:
    def __init__(self, setup: Setup) -> None:
        from anthropic import Anthropic

        self.setup = setup
        self.client = Anthropic()
        self.messages: list[Any] = []
        self.request = {"model": CLAUDE, "max_tokens": 1024, "system": INSTRUCTIONS, "messages": self.messages}

    def say(self, text: str) -> str:
        self.messages.append({"role": "user", "content": text})
        self.run_tools()
        return "".join(block.text for block in self.messages[-1]["content"] if block.type == "text")

    def run_tools(self) -> None:
        while True:
            message = self.ask()
            self.messages.append({"role": "assistant", "content": message.content})
            if message.stop_reason != "tool_use":
                return
            results = [
                {"type": "tool_result", "tool_use_id": block.id, "content": self.setup.shop.run(block.input)}
                for block in message.content
                if block.type == "tool_use"
            ]
            self.messages.append({"role": "user", "content": results})

    def ask(self) -> Any:
        tools = [{"name": "refund", "input_schema": REFUND["parameters"]}]
        if not self.setup.streamed:
            return self.client.messages.create(tools=tools, **self.request)
        with self.client.messages.stream(tools=tools, **self.request) as stream:
            return stream.get_final_message()


class AnthropicToolRunner(AnthropicMessages):
    def run_tools(self) -> None:
        from anthropic import beta_tool

        request = self.request | {"messages": list(self.messages), "tools": [beta_tool(self.setup.shop.refund)]}
        runner = self.client.beta.messages.tool_runner(stream=self.setup.streamed, **request)
        for reply in runner:
            message = reply.get_final_message() if self.setup.streamed else reply
            self.messages.append({"role": "assistant", "content": message.content})
            if results := runner.generate_tool_call_response():
                self.messages.append(results)


class VercelAI:
    """The conversation runs in vercel_ai.mjs, and its history is kept here."""

    api = "responses"
    model = GPT

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.messages: list[Any] = []

    def say(self, text: str) -> str:
        self.messages.append({"role": "user", "content": text})
        job = {
            "baseURL": os.environ["OPENAI_BASE_URL"],
            "apiKey": os.environ["OPENAI_API_KEY"],
            "api": self.api,
            "model": self.model,
            "streamed": self.setup.streamed,
            "shop": self.setup.shop.url,
            "messages": self.messages,
        }
        node = self.setup.node()
        node.send(json.dumps(job))
        outcome = json.loads(node.expect(r"^outcome (.*)"))
        if "error" in outcome:
            raise RuntimeError(outcome["error"])
        self.messages += outcome["messages"]
        return outcome["text"]


class VercelAIChat(VercelAI):
    api = "chat"
    model = OTHER
