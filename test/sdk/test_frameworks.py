"""A gated function is an ordinary tool for each framework. The SDKs are imported late, since that takes seconds."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from harness import PATIENCE, call, say
from visto import Visto, current_proposal

CONFIG = """
actions:
  refund:
    schema: {type: object, properties: {order: {type: integer}, amount: {type: number}}}
    run: {type: claim}
    approval: {editable: [amount]}
"""


def openai_agents(tool, base_url):
    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool
    from openai import AsyncOpenAI

    model = OpenAIChatCompletionsModel("stand-in", AsyncOpenAI(base_url=base_url, api_key="none"))
    agent = Agent(name="support", model=model, tools=[function_tool(tool)])
    return asyncio.run(Runner.run(agent, "Refund order 7.")).final_output


def pydantic_ai(tool, base_url):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("stand-in", provider=OpenAIProvider(base_url=base_url, api_key="none"))
    return asyncio.run(Agent(model, tools=[tool]).run("Refund order 7.")).output


def langchain(tool, base_url):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="stand-in", base_url=base_url, api_key="none")
    state = asyncio.run(create_agent(model, tools=[tool]).ainvoke({"messages": "Refund order 7."}))
    return state["messages"][-1].content


def decide_and_check(service, model, finish):
    """Play three calls: one approved, one edited and one rejected. Check what the model was offered and told."""
    service.approve(service.pending())
    service.approve(service.edit(service.pending(), '{"order": 8, "amount": 25}'))
    service.reject(service.pending(), "Too much")
    assert "Goodbye" in finish()

    offered = model.requests[0]["tools"][0]["function"]
    assert (offered["name"], offered["description"]) == ("refund", "Refund part of an order.")
    assert list(offered["parameters"]["properties"]) == ["order", "amount"]
    ran, edited, rejected = [str(request["messages"][-1]["content"]) for request in model.requests[1:]]
    assert "19.9" in ran and "customer-17" in ran and "approved" not in ran
    assert "edited" in edited and '"amount":25' in edited
    assert "rejected" in rejected and "Too much" in rejected
    states = [proposal["state"] for proposal in service.proposals("scope=customer-17")]
    assert states == ["succeeded", "succeeded", "rejected"]


@pytest.fixture
def service(serve, model):
    for order in (7, 8, 9):
        model.play(call("refund", json.dumps({"order": order, "amount": 19.9}), f"call_{order}"))
    model.play(say("Goodbye"))
    return serve(CONFIG)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("framework", [openai_agents, pydantic_ai, langchain])
def test_a_python_framework(service, model, framework, is_async):
    visto = Visto(service.url, service.token)
    if is_async:

        async def refund(order: int, amount: float) -> str:
            """Refund part of an order."""
            return f"refunded {amount} to {current_proposal().scope}"

    else:

        def refund(order: int, amount: Decimal) -> dict[str, str]:
            """Refund part of an order."""
            return {"refunded": str(amount), "to": current_proposal().scope}

    def converse():
        with visto.scope("customer-17"):
            return framework(visto.action(refund, wait=PATIENCE), model.url + "/v1")

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(converse)
        decide_and_check(service, model, answer.result)


def test_the_ai_sdk(service, model, start):
    program = start("node", "ai_sdk_tool.mjs", model.url + "/v1", env=service.env)
    decide_and_check(service, model, program.finish)
