"""Other people's SDKs behind the proxy, with only their base URL and key changed. Each goes through every scenario.

No client names its customer, unless its replies are JSON, so Visto has to find each conversation again by itself.
"""

import asyncio
import functools
import itertools
import json
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

import clients
import pytest
from clients import Answer, BankError, Conversation, Setup, Shop
from harness import PATIENCE, Handler, Program, Service, eventually, listen
from provider import Call, Json, Prompt, Provider, Turn

CLIENTS: dict[str, Callable[[Setup], Conversation]] = {
    "openai_chat": clients.OpenAIChat,
    "openai_chat_parse": clients.OpenAIChatParse,
    "openai_responses": clients.OpenAIResponses,
    "openai_responses_parse": clients.OpenAIResponsesParse,
    "agents_responses": clients.OpenAIAgents,
    "pydantic_responses": clients.PydanticAI,
    "pydantic_chat": clients.PydanticAIChat,
    "langchain_responses": clients.LangChain,
    "langchain_chat": clients.LangChainChat,
    "anthropic_messages": clients.AnthropicMessages,
    "anthropic_runner": clients.AnthropicToolRunner,
    "vercel_responses": clients.VercelAI,
    "vercel_chat": clients.VercelAIChat,
}
every_client = pytest.mark.parametrize("client", CLIENTS)

# OpenAI's client warns of its own type when it sends a parsed message back.
pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")

CONFIG = """
hold: {hold}
proxy: {{replies: {replies}, passthrough: [{passthrough}]}}
actions:
  refund:
    schema: {{type: object, properties: {{order: {{type: integer}}, amount: {{type: integer}}}}}}
    approval: {{editable: [amount]}}
    run: {run}
"""

# The tests share their services, and each finds its own proposals by the numbers of its orders.
ORDERS = itertools.count(100_000)


class World:
    """What all the tests share: the provider, the shop's endpoint, Node, and a service for each configuration."""

    def __init__(self, stack: ExitStack, accounts: Any, folders: pytest.TempPathFactory) -> None:
        self._stack = stack
        self._accounts = accounts
        self._folders = folders
        self.reset()
        self._provider_url = stack.enter_context(listen(lambda request: self.provider.handle(request)))
        self.shop_url = stack.enter_context(listen(self._refund))
        self.service = functools.cache(self._start_service)
        self.node = functools.cache(self._start_node)

    def reset(self) -> None:
        self.provider = Provider()
        self.shop = Shop()

    def _refund(self, request: Handler) -> None:
        try:
            result = self.shop.refund(**json.loads(request.body()))
        except BankError as error:
            request.reply(str(error).encode(), 502, "text/plain")
            return
        request.reply(result.encode(), content_type="text/plain")

    def _start_service(self, config: str) -> Service:
        template, tokens = self._accounts
        folder = self._folders.mktemp("service")
        shutil.copytree(template, folder, dirs_exist_ok=True)
        (folder / "visto.yaml").write_text(config)
        env = {"MANDAPI_BASE_URL": self._provider_url + "/v1", "MANDAPI_API_KEY": "the-stand-in-takes-any-key"}
        service = Service(folder, tokens, env)
        service.start()
        self._stack.callback(service.kill)
        return service

    def _start_node(self) -> Program:
        program = Program("node", "vercel_ai.mjs")
        self._stack.callback(program.kill)
        return program


class Scene:
    """One customer's conversation, and the approver who decides on it."""

    service: Service
    conversation: Any

    def __init__(self, world: World, streamed: bool, thread: ThreadPoolExecutor, patch: pytest.MonkeyPatch) -> None:
        world.reset()
        self.provider = world.provider
        self.shop = world.shop
        self.shop.url = world.shop_url
        self.order = next(ORDERS)
        self.setup = Setup(shop=self.shop, customer=f"customer-{self.order}", streamed=streamed, node=world.node)
        self._world = world
        self._thread = thread
        self._patch = patch
        self._said: list[str] = []

    def serve(
        self, *, hold: str = "20s", replies: str = "model", visto_runs: bool = False, passthrough: str = ""
    ) -> None:
        """Point the SDKs at a service that has these settings."""
        run = f'{{type: http, url: "{self.shop.url}"}}' if visto_runs else "{type: claim}"
        self.service = self._world.service(CONFIG.format(hold=hold, replies=replies, passthrough=passthrough, run=run))
        self._patch.setenv("OPENAI_BASE_URL", self.service.url + "/v1")
        self._patch.setenv("OPENAI_API_KEY", self.service.token)
        self._patch.setenv("ANTHROPIC_BASE_URL", self.service.url)
        self._patch.setenv("ANTHROPIC_API_KEY", self.service.token)

    def start(self, client: str, **settings: Any) -> None:
        self.serve(**settings)
        self.conversation = CLIENTS[client](self.setup)

    def refund(self, amount: int) -> Json:
        return {"order": self.order, "amount": amount}

    def calls(self, *amounts: int, text: str = "") -> Turn:
        return Turn(text, [Call("refund", self.refund(amount)) for amount in amounts])

    def send(self, text: str, *turns: Turn) -> None:
        """Have the customer write, and the model answer with these turns. This does not wait for the reply."""
        self._said.append(text)
        self.provider.play(*turns)
        self._reply: Future[Any] = self._thread.submit(self.conversation.say, text)

    def reply(self) -> Any:
        reply = self._reply.result(PATIENCE)
        assert self.provider.refusals == []
        assert self.provider.script == []
        return reply

    def say(self, text: str, *turns: Turn) -> Any:
        self.send(text, *turns)
        return self.reply()

    def forget_last_message(self) -> None:
        """Do not expect the last message in later requests. A client may drop one whose request has failed."""
        self._said.pop()

    def proposals(self) -> list[Json]:
        recent = self.service.proposals("newest_first=true&limit=4")
        return [proposal for proposal in reversed(recent) if proposal["arguments"]["order"] == self.order]

    def states(self) -> list[str]:
        return [proposal["state"] for proposal in self.proposals()]

    def held(self, count: int = 1) -> list[Json]:
        """Wait for the proposals of the request that is being held."""
        eventually(lambda: len(self.proposals()) >= count or self._reply.done())
        assert not self._reply.done(), self._reply.result()
        assert self.shop.refunds == []
        return self.proposals()

    @property
    def prompt(self) -> Prompt:
        return self.provider.prompts[-1]

    def carry_on(self) -> None:
        """Check that the conversation goes on, with all of its history, and that nothing is proposed or run again."""
        refunds = list(self.shop.refunds)
        states = self.states()
        assert self.say("Thank you.", Turn("You are welcome.")).startswith("You are welcome.")
        assert [text for text in self.prompt.user if text in self._said] == self._said
        assert clients.INSTRUCTIONS in "".join(self.prompt.system)
        assert "Ref. V-" not in repr(self.provider.prompts)
        assert self.shop.refunds == refunds
        assert self.states() == states


@pytest.fixture(scope="module")
def world(accounts: Any, tmp_path_factory: pytest.TempPathFactory) -> Iterator[World]:
    with ExitStack() as stack:
        yield World(stack, accounts, tmp_path_factory)


@pytest.fixture(params=["whole", "streamed"])
def scene(request: pytest.FixtureRequest, world: World, monkeypatch: pytest.MonkeyPatch) -> Iterator[Scene]:
    with ThreadPoolExecutor(1) as thread:
        yield Scene(world, request.param == "streamed", thread, monkeypatch)


@every_client
def test_approval_in_time(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.send("Refund my order.", scene.calls(40, text="One moment."), Turn("It is refunded."))
    [proposal] = scene.held()
    scene.service.approve(proposal)

    assert scene.reply() == "It is refunded."
    assert scene.shop.refunds == [scene.refund(40)]
    assert scene.states() == ["succeeded"]
    assert scene.prompt.results == [f"Refunded 40 on order {scene.order}."]
    scene.carry_on()


@every_client
def test_approval_in_time_of_what_visto_runs(scene: Scene, client: str) -> None:
    scene.start(client, visto_runs=True)
    scene.send("Refund my order.", scene.calls(40, text="One moment."), Turn("It is refunded."))
    [proposal] = scene.held()
    scene.service.approve(proposal)

    assert scene.reply().endswith("It is refunded.")
    assert scene.shop.refunds == [scene.refund(40)]
    assert scene.states() == ["succeeded"]
    [result] = scene.prompt.results
    assert result.startswith("Done: refund was approved by a person and ran.")
    assert f"Refunded 40 on order {scene.order}." in result
    scene.carry_on()


@every_client
def test_late_approval(scene: Scene, client: str) -> None:
    scene.start(client, hold="1ms")
    assert scene.say("Refund my order.", scene.calls(40), Turn("I have asked.")).startswith("I have asked.")
    assert "refund is waiting for a person's decision" in scene.prompt.results[0]
    approve_late_and_ask_again(scene)


@every_client
def test_late_approval_after_a_fixed_text(scene: Scene, client: str) -> None:
    scene.start(client, hold="1ms", replies="fixed")
    if client.endswith("_parse"):
        # A fixed text is not the JSON that was asked for.
        with pytest.raises(Exception, match="422 - This needs approval from our team") as refusal:
            scene.say("Refund my order.", scene.calls(40))
        assert refusal.value.code == "approval_pending"
        scene.forget_last_message()
    else:
        reply = scene.say("Refund my order.", scene.calls(40, text="One moment."))
        assert "This needs approval from our team" in reply
    assert len(scene.provider.prompts) == 1
    approve_late_and_ask_again(scene)


def approve_late_and_ask_again(scene: Scene) -> None:
    assert scene.say("Are you there?", Turn("I am.")).startswith("I am.")
    assert "refund is waiting for a person's decision" in scene.prompt.told
    [proposal] = scene.proposals()
    assert proposal["state"] == "pending"
    scene.service.approve(proposal)
    assert scene.shop.refunds == []

    assert scene.say("Any news?", scene.calls(40), Turn("It is refunded.")) == "It is refunded."
    assert "call the tool again with exactly these arguments" in scene.provider.prompts[-2].told
    assert scene.shop.refunds == [scene.refund(40)]
    assert scene.states() == ["succeeded"]
    assert scene.prompt.results[-1] == f"Refunded 40 on order {scene.order}."
    scene.carry_on()


@every_client
def test_late_approval_of_what_visto_runs(scene: Scene, client: str) -> None:
    scene.start(client, hold="1ms", visto_runs=True)
    assert scene.say("Refund my order.", scene.calls(40), Turn("I have asked.")).startswith("I have asked.")
    [proposal] = scene.proposals()
    assert scene.shop.refunds == []
    scene.service.approve(proposal)
    scene.service.reaches(proposal, "succeeded")

    assert scene.say("Any news?", Turn("It is refunded.")) == "It is refunded."
    assert "Done: refund was approved by a person and ran." in scene.prompt.told
    assert scene.shop.refunds == [scene.refund(40)]
    scene.carry_on()


@every_client
def test_edit(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.send("Refund my order.", scene.calls(500), Turn("You got 5."))
    [proposal] = scene.held()
    revised = scene.service.edit(proposal, json.dumps(scene.refund(5)))
    scene.service.approve(revised)

    assert scene.reply() == "You got 5."
    assert scene.shop.refunds == [scene.refund(5)]
    assert scene.states() == ["succeeded"]
    assert scene.prompt.results == [f"Refunded 5 on order {scene.order}."]
    assert f'An approver edited the arguments to: {{"amount":5,"order":{scene.order}}}' in scene.prompt.told
    scene.carry_on()


@every_client
def test_rejection(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.send("Refund my order.", scene.calls(40), Turn("I can offer a voucher."))
    [proposal] = scene.held()
    scene.service.reject(proposal, "Offer a voucher.")

    assert scene.reply() == "I can offer a voucher."
    assert scene.shop.refunds == []
    assert scene.states() == ["rejected"]
    [result] = scene.prompt.results
    assert result.startswith("Not run: a person rejected refund.")
    assert "Offer a voucher." in result
    scene.carry_on()


@every_client
def test_two_calls(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.send("Refund both items.", scene.calls(10, 20), Turn("Both are refunded."))
    for proposal in scene.held(2):
        scene.service.approve(proposal)

    assert scene.reply() == "Both are refunded."
    # A framework may run the two side by side.
    assert scene.shop.refunds in ([scene.refund(10), scene.refund(20)], [scene.refund(20), scene.refund(10)])
    assert scene.states() == ["succeeded", "succeeded"]
    assert sorted(scene.prompt.results) == [f"Refunded {amount} on order {scene.order}." for amount in (10, 20)]
    scene.carry_on()


@every_client
def test_two_calls_of_which_the_first_is_rejected(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.send("Refund both items.", scene.calls(10, 20), Turn("One is refunded."))
    first, second = scene.held(2)
    scene.service.reject(first)
    scene.service.approve(second)

    assert scene.reply() == "One is refunded."
    assert scene.shop.refunds == [scene.refund(20)]
    assert scene.states() == ["rejected", "succeeded"]
    assert f"Refunded 20 on order {scene.order}." in scene.prompt.results
    assert "Not run: a person rejected refund." in scene.prompt.told
    scene.carry_on()


@every_client
def test_tool_error(scene: Scene, client: str) -> None:
    scene.start(client)
    scene.shop.bank_is_down = True
    scene.send("Refund my order.", scene.calls(40), Turn("Someone will check."))
    [proposal] = scene.held()
    scene.service.approve(proposal)

    assert scene.reply() == "Someone will check."
    assert scene.shop.refunds == [scene.refund(40)]
    assert scene.states() == ["unknown"], scene.prompt.results
    assert "It may or may not have taken effect." in scene.prompt.told
    scene.carry_on()


def test_tool_that_the_agents_sdk_times_out(scene: Scene) -> None:
    from agents import function_tool

    async def refund(order: int, amount: int) -> None:
        await asyncio.Event().wait()

    scene.start("agents_responses")
    scene.conversation.agent.tools = [function_tool(refund, timeout=0.001)]
    scene.send("Refund my order.", scene.calls(40), Turn("Someone will check."))
    [proposal] = scene.held()
    scene.service.approve(proposal)

    assert scene.reply() == "Someone will check."
    assert scene.states() == ["unknown"], scene.prompt.results


def assert_refused_with_the_line_to_add(scene: Scene, tool: str) -> None:
    with pytest.raises(Exception, match="400") as refusal:
        scene.say("Refund my order.")
    assert f'passthrough: ["{tool}"]' in str(refusal.value)
    assert scene.provider.prompts == []
    scene.forget_last_message()


def test_handoff(scene: Scene) -> None:
    from agents import Agent

    def triage() -> clients.OpenAIAgents:
        conversation = clients.OpenAIAgents(scene.setup)
        conversation.agent = Agent(name="Triage", instructions=clients.INSTRUCTIONS, handoffs=[conversation.agent])
        return conversation

    scene.serve()
    scene.conversation = triage()
    assert_refused_with_the_line_to_add(scene, "transfer_to_shop")

    scene.serve(passthrough="transfer_to_shop")
    scene.conversation = triage()
    scene.send("Refund my order.", Turn(calls=[Call("transfer_to_shop", {})]), scene.calls(40), Turn("It is refunded."))
    [proposal] = scene.held()
    scene.service.approve(proposal)
    assert scene.reply() == "It is refunded."
    assert scene.shop.refunds == [scene.refund(40)]
    assert scene.states() == ["succeeded"]
    scene.carry_on()


@pytest.mark.parametrize("client", [clients.PydanticAI, clients.PydanticAIChat], ids=["responses", "chat"])
def test_final_result(scene: Scene, client: type[clients.PydanticAI]) -> None:
    def final_result(text: str) -> Turn:
        return Turn(calls=[Call("final_result", {"text": text})])

    scene.serve()
    scene.conversation = client(scene.setup, output_type=Answer)
    assert_refused_with_the_line_to_add(scene, "final_result")

    scene.serve(passthrough="final_result")
    scene.conversation = client(scene.setup, output_type=Answer)
    scene.send("Refund my order.", scene.calls(40), final_result("I cannot refund that much."))
    [first] = scene.held()
    scene.service.reject(first)
    assert scene.reply() == Answer(text="I cannot refund that much.")
    assert "Not run: a person rejected refund." in scene.prompt.told

    scene.send("Then refund half.", scene.calls(20), final_result("Half is refunded."))
    _, second = scene.held(2)
    scene.service.approve(second)
    assert scene.reply() == Answer(text="Half is refunded.")
    assert scene.shop.refunds == [scene.refund(20)]
    assert scene.states() == ["rejected", "succeeded"]
    assert scene.say("Thank you.", final_result("You are welcome.")) == Answer(text="You are welcome.")
