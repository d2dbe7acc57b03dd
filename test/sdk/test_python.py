"""What only the Python package has: its types, plain functions, and the event loop."""

from __future__ import annotations

import asyncio
import functools
import inspect
import queue
import socket
import threading
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated

import httpx
import pytest
from harness import PATIENCE, call
from pydantic import AfterValidator, BaseModel, Field, SecretStr
from visto import Visto, VistoError
from visto._arguments import Parameters, Unfit, dumps, loads

CONFIG = """
hold: 1ms
actions:
  refund: {schema: {type: object, additionalProperties: true}, run: {type: claim}}
"""


class Line(BaseModel):
    price: Decimal
    weight: float = 1.5


@dataclass
class Address:
    town: str


class Speed(Enum):
    SLOW = "slow"


@pytest.fixture
def service(serve):
    return serve(CONFIG)


@pytest.fixture
def visto(service):
    return Visto(service.url, service.token)


def decode(annotation, text):
    def function(value): ...

    if annotation:
        function.__annotations__["value"] = annotation
    return Parameters(function).decode(loads(f'{{"value": {text}}}'))["value"]


@pytest.mark.parametrize(
    ("annotation", "text", "expected"),
    [
        (Decimal, "19.90", Decimal("19.90")),
        (Decimal, "0.1000000000000000000001", Decimal("0.1000000000000000000001")),
        (Decimal, "1e400", Decimal("1e400")),
        (int, "123456789012345678901234567890", 123456789012345678901234567890),
        (int, "4e1", 40),
        (float, "19.90", 19.9),
        (date, '"2026-01-31"', date(2026, 1, 31)),
        (Speed, '"slow"', Speed.SLOW),
        (set[int], "[2, 1]", {1, 2}),
        (dict[int, Decimal], '{"1": 2.50}', {1: Decimal("2.50")}),
        (list[Line], '[{"price": 19.90}]', [Line(price=Decimal("19.90"))]),
        (Address | None, '{"town": "Lugo"}', Address("Lugo")),
        (None, "[19.90]", [19.9]),
    ],
)
def test_arguments_get_the_functions_types(annotation, text, expected):
    assert repr(decode(annotation, text)) == repr(expected)


@pytest.mark.parametrize(
    ("annotation", "text"),
    [
        (float, "0.1000000000000000000001"),
        (float, "9007199254740993"),
        (float, '"0.1000000000000000000001"'),
        (float, "1e400"),
        (None, '{"deep": [0.1000000000000000000001]}'),
        (int, "1.5"),
        (int, "9007199254740993.0"),
        (str, "7"),
        (Line, '{"price": 1, "weight": 0.1000000000000000000001}'),
        (Line, '{"price": 1, "currency": "EUR"}'),
        (Annotated[int, AfterValidator(lambda cents: cents * 100)], "5"),
        (Annotated[str, AfterValidator(str.upper)], '"a"'),
    ],
)
def test_arguments_that_would_change_are_refused(annotation, text):
    with pytest.raises(Unfit):
        decode(annotation, text)


def test_a_call_shows_its_defaults():
    def function(line: Line, day: date, note: str | None = None, count: int = Field(2), speed=Speed.SLOW, **more): ...

    encoded = Parameters(function).encode((Line(price=Decimal("19.90")), date(2026, 1, 31)), {"x": None})
    expected = '{"line":{"price":19.90,"weight":1.5},"day":"2026-01-31","count":2,"speed":"slow","x":null}'
    assert dumps(encoded) == expected


def test_an_optional_field_that_is_none_is_left_out():
    def function(note: str | None = Field(None)): ...

    assert Parameters(function).encode((), {}) == {}


def test_a_parameter_is_proposed_under_its_alias():
    alias = Field(None, alias="Line")

    def function(from_: Annotated[str, Field(alias="from")], line: Line | None = alias): ...

    parameters = Parameters(function)
    assert list(parameters.schema()["properties"]) == ["from", "Line"]
    for name in ("from_", "from"):
        assert parameters.encode((), {name: "Lugo"}) == {"from": "Lugo"}
    assert parameters.decode({"from": "Lugo"}) == {"from_": "Lugo", "line": None}
    with pytest.raises(Unfit):
        parameters.decode({"from": "Lugo", "Line": {"price": 1, "currency": "EUR"}})


def test_a_schema_takes_what_the_function_takes():
    def function(fee: Decimal = Decimal("1.50"), fees: tuple[Decimal, ...] = (Decimal(2),), **more): ...

    def exact(fee: Decimal = Decimal("0.1000000000000000000001")): ...

    schema = Parameters(function).schema()
    assert [field["default"] for field in schema["properties"].values()] == [1.5, [2]]
    assert schema["additionalProperties"] is True
    with pytest.warns(UserWarning, match="excluding default"):
        assert "default" not in Parameters(exact).schema()["properties"]["fee"]


def test_what_could_not_run_is_not_proposed(service, visto):
    @visto.action(wait=0)
    def refund(order: int, pin: SecretStr | None = None): ...

    assert refund(order="seven").startswith("Error (invalid_arguments): not run, because order")
    assert refund(order=7, pin=SecretStr("1234")).startswith("Error (invalid_arguments): not run, because pin")
    assert service.proposals() == []


def test_a_method_is_gated_on_its_object(service, visto):
    @dataclass
    class Shop:
        bank_key: str

        def refund(self, order: int):
            return self

    shop = Shop("a key")
    with pytest.raises(TypeError, match="on its object"):
        visto.action(Shop.refund)
    with pytest.raises(TypeError, match="no name"):
        visto.action(functools.partial(Shop.refund, shop))
    refund = visto.action(shop.refund, wait=0)
    refund(7)
    assert service.approve(service.pending())["arguments"] == {"order": 7}
    assert refund(7) is shop


def test_what_cannot_be_gated_is_refused_at_once():
    def refund(order: int) -> str:
        """Refund it."""

    def generator():
        yield

    def positional(*orders): ...

    visto = Visto()
    gated = visto.action(refund)
    assert (gated.__name__, gated.__doc__) == ("refund", "Refund it.")
    assert inspect.signature(gated) == inspect.signature(refund)
    assert len(visto.tools(gated, refund)) == 1
    for function in (generator, positional):
        with pytest.raises(TypeError):
            visto.action(function)
    positional.__name__ = "refund"
    positional.__signature__ = inspect.Signature()
    with pytest.raises(ValueError, match="cursor"):
        visto.work(cursor="")
    with pytest.raises(ValueError, match="already"):
        visto.action(positional)


def test_an_error_names_the_address_and_no_secret():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(VistoError) as silence:
            Visto(address, "a-token").cancel("an-id")
    assert silence.value.detail == f"no answer from Visto at {address} (ConnectError)"
    for address in ("http://bot:hidden@localhost", "http://localhost?token=hidden"):
        with pytest.raises(ValueError, match="no password or query") as refusal:
            Visto(address)
        assert "hidden" not in str(refusal.value)


def test_numbers_keep_their_digits_there_and_back(service, visto):
    @visto.action(wait=0)
    def refund(order: int, amount: Decimal):
        return {"order": order, "amount": amount}

    arguments = {"order": 9007199254740993, "amount": Decimal("19.900000000000000000010")}
    refund(**arguments)
    proposal = service.approve(service.pending())
    assert repr(refund(**arguments)) == repr(arguments)
    stored = visto.get(proposal["id"])
    assert dumps(stored.arguments) == '{"amount":19.900000000000000000010,"order":9007199254740993}'
    assert dumps(stored.result.output) == dumps(stored.arguments)


def test_a_result_is_not_used_up_by_its_report(service, visto):
    @visto.action(wait=0)
    def refund():
        return {"orders": iter([7, 8])}

    refund()
    proposal = service.approve(service.pending())
    assert list(refund()["orders"]) == [7, 8]
    assert service.get(proposal)["state"] == "succeeded"


def test_a_worker_runs_a_plain_function_for_the_proxy(service, visto, model, cleanup):
    async def refund(order: int) -> str:
        return f"refunded order {order}"

    endings, stop = queue.Queue(), threading.Event()
    options = {"stop": stop, "cursor": "0", "on_end": lambda proposal, _: endings.put(proposal)}
    threading.Thread(target=visto.work, args=[refund], kwargs=options).start()
    cleanup.callback(stop.set)
    model.play(call("refund", '{"order": 7}'))
    request = {
        "model": "stand-in",
        "user": "customer-17",
        "messages": [{"role": "user", "content": "Refund order 7."}],
        "tools": visto.tools(refund),
    }
    headers = {"Authorization": f"Bearer {service.token}"}
    httpx.post(service.url + "/v1/chat/completions", json=request, headers=headers, timeout=PATIENCE).raise_for_status()
    service.approve(service.pending())
    assert endings.get(timeout=PATIENCE).result.output == "refunded order 7"


def test_a_call_that_times_out_while_it_runs_is_unknown(service, visto):
    async def main():
        started = asyncio.Event()

        @visto.action(wait=PATIENCE)
        async def refund():
            started.set()
            await asyncio.Future()

        task = asyncio.create_task(refund())
        proposal = service.approve(await asyncio.to_thread(service.pending))
        await asyncio.wait_for(started.wait(), PATIENCE)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return proposal

    assert "CancelledError" in service.reaches(asyncio.run(main()), "unknown")["result"]["output"]


def test_a_canceled_call_is_left_to_a_worker_on_the_same_loop(service, visto):
    async def main():
        loops, released = asyncio.Queue(), asyncio.Event()

        @visto.action(wait=PATIENCE)
        async def refund():
            loops.put_nowait(asyncio.get_running_loop())
            await released.wait()

        worker = asyncio.create_task(visto.work_async())
        task = asyncio.create_task(refund())
        proposal = await asyncio.to_thread(service.pending)
        task.cancel()
        await asyncio.wait([task])
        service.approve(proposal)
        assert await asyncio.wait_for(loops.get(), PATIENCE) is asyncio.get_running_loop()
        worker.cancel()
        asyncio.get_running_loop().call_soon(released.set)
        with pytest.raises(asyncio.CancelledError):
            await worker
        assert service.get(proposal)["state"] == "succeeded"

    asyncio.run(main())
