"""A gated function, and the only place where one is run: claim once, run what the claim says, report."""

import inspect
import logging
import math
from collections.abc import Awaitable, Callable
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any

from ._api import Connection, path_of, retry
from ._arguments import Parameters, Unfit, dumps, loads
from ._types import Context, NoEffect, Proposal, State, VistoError

log = logging.getLogger("visto")

# Visto stores 1 MiB of an output. A far longer one is cut here, or the report could be too large to send.
LONGEST_OUTPUT = 2 << 20

# An Awaiter takes what an async function returned, and blocks until an event loop has finished it.
Awaiter = Callable[[Awaitable[Any]], Any]


@dataclass(frozen=True)
class Scope:
    name: str | None = None
    context: Context | None = None


current_scope: ContextVar[Scope] = ContextVar("visto.scope")
_running: ContextVar[Proposal] = ContextVar("visto.proposal")


def current_proposal() -> Proposal:
    """Inside a gated function, return the proposal that it runs for. Its id serves as an idempotency key."""
    try:
        return _running.get()
    except LookupError:
        raise RuntimeError("current_proposal() works only inside a function that Visto runs") from None


class Action:
    def __init__(self, function: Callable[..., Any]) -> None:
        if not hasattr(function, "__name__"):
            raise TypeError(f"an action is named after its function, and a {type(function).__name__} has no name")
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{function.__name__} is a generator, whose body would run after its report")
        self.name = function.__name__
        self.function = function
        self.parameters = Parameters(function)

    def tool(self) -> dict[str, Any]:
        description = inspect.getdoc(self.function) or ""
        function = {"name": self.name, "description": description, "parameters": self.parameters.schema()}
        return {"type": "function", "function": function}

    def run(self, connection: Connection, proposal: Proposal, awaiter: Awaiter) -> Any:
        """Run an approved proposal, and return what the model should get.

        If this raises Unfit or VistoError, the function was not called.
        """
        # What cannot be run is not claimed, so another version of the application may still run it.
        self.parameters.decode(proposal.arguments)

        # This request is never repeated. If its reply is lost, nothing runs, and the proposal becomes unknown.
        claim = connection.send(path_of(proposal.id, "/claim"), {})
        if not claim.get("claim_token"):
            raise VistoError("unavailable", "the answer to a claim did not come from Visto")

        claimed = proposal.model_copy(
            update={"arguments": claim["arguments"], "digest": claim["digest"], "state": "running"}
        )
        try:
            result = copy_context().run(self._invoke, claimed, awaiter)
        except NoEffect as error:
            return _report(connection, claimed, claim["claim_token"], "failed", str(error)).message
        except BaseException as error:
            log.exception("%s raised an error, so the outcome of proposal %s is unknown", self.name, proposal.id)
            reported = _report(connection, claimed, claim["claim_token"], "unknown", repr(error))
            # A framework would answer an ordinary error by telling the model to try again.
            if isinstance(error, Exception):
                return reported.message
            raise
        reported = _report(connection, claimed, claim["claim_token"], "succeeded", result)
        return reported.message if _says_more_than_the_result(reported) else result

    def _invoke(self, claimed: Proposal, awaiter: Awaiter) -> Any:
        try:
            arguments = self.parameters.decode(claimed.arguments)
        except Unfit as error:
            raise NoEffect(f"the arguments do not fit the function: {error}") from None
        _running.set(claimed)
        current_scope.set(Scope(claimed.scope or None, claimed.context))
        result = self.function(**arguments)
        return awaiter(result) if inspect.isawaitable(result) else result


def _says_more_than_the_result(proposal: Proposal) -> bool:
    commented = any(decision.comment for decision in proposal.decisions)
    # A proposal is still running here only if its report was refused.
    return proposal.revision > 1 or commented or proposal.state == "running"


def _report(connection: Connection, claimed: Proposal, token: str, state: State, output: Any) -> Proposal:
    """Repeat a report until Visto answers it. A crash here leaves the proposal to become unknown."""

    def send(output: Any) -> Proposal:
        body = {"claim_token": token, "state": state, "output": output}
        reply = retry(lambda: connection.send(path_of(claimed.id, "/result"), body), math.inf)
        return Proposal.model_validate(reply)

    output = _storable(output)
    try:
        try:
            return send(output)
        except VistoError as error:
            if error.code not in ("too_large", "invalid_request"):
                raise
            return send(f"The output could not be stored ({error.code}).")
    except VistoError as error:
        # A person has resolved it meanwhile, the database was restored, or the token was revoked.
        log.error("Visto refused the report that proposal %s ended as %s: %s", claimed.id, state, error)
        message = (
            f"Started: {claimed.action} was approved with the arguments {dumps(claimed.arguments)}, "
            f"and its outcome is: {state}. Visto refused to record that ({error.code}).\n"
            f"Output: {dumps(output)}\nDo not repeat it."
        )
        return claimed.model_copy(update={"message": message})


def _storable(output: Any) -> Any:
    """Return an output as plain JSON values. One that JSON cannot hold must not cost the report."""
    try:
        text = dumps(output)
    except Exception:
        return f"The output, of type {type(output).__name__}, cannot be written as JSON."
    return text[:LONGEST_OUTPUT] if len(text) > LONGEST_OUTPUT else loads(text)
