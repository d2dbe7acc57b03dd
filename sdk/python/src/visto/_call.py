"""One call of a gated function: propose, wait, and run it if the approval comes in time.

All of it blocks. An async function's call takes a thread for it, and only the function runs on the event loop.
"""

import asyncio
import itertools
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from ._action import Action, Scope, current_scope, log
from ._api import Api, Connection, is_temporary
from ._arguments import Unfit
from ._types import Proposal, VistoError

T = TypeVar("T")

# PATIENCE is for how many seconds a request that is safe to repeat is retried, which outlasts a restart.
PATIENCE = 15

# A call compares itself with this many of the latest proposals, which is one page.
RECENT = 50

# A model can mend what is refused with one of these codes, so it is told. Any other refusal is raised.
MENDABLE = ("invalid_arguments", "denied_by_rule", "too_large", "secret_in_proposal")


class Calls:
    """The calls that are under way in this process. A worker leaves their proposals to them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: set[Call] = set()

    @contextmanager
    def track(self, call: "Call") -> Iterator[None]:
        with self._lock:
            self._calls.add(call)
        try:
            yield
        finally:
            with self._lock:
                self._calls.remove(call)

    def is_awaited(self, proposal: Proposal) -> bool:
        """Report whether a call waits for this proposal."""
        with self._lock:
            calls = [call for call in self._calls if call.action.name == proposal.action]
        # What needs no person can be in the feed before its call has read the reply that names it.
        deadline = time.monotonic() + 1
        for call in calls:
            call.proposed.wait(deadline - time.monotonic())
        return any(call.id == proposal.id for call in calls)


class Call:
    def __init__(self, connection: Connection, calls: Calls, action: Action, wait: float) -> None:
        self.action = action
        self.id: str | None = None
        self.proposed = threading.Event()
        self._connection = connection
        self._calls = calls
        self._wait = wait
        self._loop: asyncio.AbstractEventLoop | None = None
        self._canceled: Future[None] = Future()

    async def make_async(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._loop = asyncio.get_running_loop()
        try:
            return await in_thread(lambda: self.make(args, kwargs))
        except asyncio.CancelledError:
            # A proposal that waits is left to a worker. A function that runs is canceled, and reported as unknown.
            self._canceled.set_result(None)
            raise

    def make(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with self._calls.track(self):
            try:
                proposal = self._propose(self.action.parameters.encode(args, kwargs))
                self.id = proposal.id
            except Unfit as error:
                return f"Error (invalid_arguments): not run, because {error}"
            except VistoError as error:
                if error.code not in MENDABLE:
                    raise
                return f"Error ({error.code}): not run, because {error.detail}"
            finally:
                self.proposed.set()
            return self._follow(proposal)

    def _propose(self, arguments: dict[str, Any]) -> Proposal:
        """Only a request with an idempotency key can be retried, and only one without can join an open proposal."""
        api = Api(self._connection, PATIENCE)
        name = self.action.name
        scope = current_scope.get(Scope())
        body = {"action": name, "arguments": arguments, "scope": scope.name, "context": scope.context}
        recent = list(itertools.islice(api.proposals(action=name, scope=scope.name, newest_first=True), RECENT))
        alike = [earlier for earlier in recent if _is_alike(earlier, scope, arguments)]

        if not any(_can_be_joined(earlier) for earlier in alike):
            # Identical calls that come at once share this key, so only one of them makes a proposal with it.
            key = self._connection.digest([name, scope.name, arguments, _newest_id(recent, alike)])
            try:
                answer = self._connection.exchange("/v1/proposals", body, key=key)
                if answer.status == 201:
                    return Proposal.model_validate(answer.json)
            except VistoError as error:
                if not is_temporary(error):
                    raise
                retried = api.propose(name, arguments, scope=scope.name, context=scope.context, idempotency_key=key)
                # Retention hides an old call's proposal from the listing, so that call may have had the same key.
                if not retried.erased:
                    return retried

        # This request was made before, perhaps a moment ago by another process. Visto decides whether it joins.
        return Proposal.model_validate(self._connection.send("/v1/proposals", body))

    def _follow(self, proposal: Proposal) -> Any:
        """Wait for a proposal. No error of Visto's is raised from here, since the model must learn that it exists."""
        api = Api(self._connection, patience=0)
        deadline = time.monotonic() + self._wait
        while not self._canceled.done():
            if is_ready(proposal):
                try:
                    return self.action.run(self._connection, proposal, self._await)
                except Unfit as error:
                    log.error("Proposal %s does not fit %s: %s", proposal.id, self.action.name, error)
                    return f"{proposal.message}\nThe application cannot run it with these arguments: {error}"
                except VistoError as error:
                    log.info("Proposal %s was not claimed: %s", proposal.id, error)
                    if error.code != "wrong_state":
                        time.sleep(_seconds_until(deadline, at_most=1))
            elif proposal.state not in ("pending", "approved", "running") or time.monotonic() >= deadline:
                return proposal.message

            # Another claim follows only if Visto says that the proposal is still approved, so that none was granted.
            last_try = is_ready(proposal) and time.monotonic() >= deadline
            latest = self._read(api, proposal.id, deadline)
            if latest is None:
                return (
                    f"No answer yet: {proposal.action} was proposed, but Visto cannot be asked what became of it.\n"
                    "Do not say that it is done, and do not propose it again."
                )
            proposal = latest
            if last_try:
                break
        return proposal.message

    def _read(self, api: Api, id: str, deadline: float) -> Proposal | None:
        while not self._canceled.done():
            try:
                # Each wait is short, so that a canceled call soon gives up its thread.
                return api.get(id, wait=_seconds_until(deadline, at_most=5))
            except VistoError as error:
                if not is_temporary(error) or time.monotonic() >= deadline:
                    log.warning("Proposal %s could not be read: %s", id, error)
                    break
            time.sleep(_seconds_until(deadline, at_most=0.5))
        return None

    def _await(self, awaitable: Awaitable[Any]) -> Any:
        if self._loop is None:
            with background_loop() as loop:
                return submit(awaitable, loop).result()
        running = submit(awaitable, self._loop)
        self._canceled.add_done_callback(lambda _: running.cancel())
        return running.result()


def is_ready(proposal: Proposal) -> bool:
    return proposal.state == "approved" and proposal.claimable and not proposal.paused


def _is_alike(earlier: Proposal, scope: Scope, arguments: dict[str, Any]) -> bool:
    if earlier.scope != (scope.name or ""):
        return False
    # Visto may have filled in defaults, and a revision may have replaced what was first asked for.
    return earlier.revision > 1 or _is_within(arguments, earlier.arguments)


def _is_within(part: Any, whole: Any) -> bool:
    """Report whether two values are equal, but for the keys that only the whole has, at any depth."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and _is_within(item, whole[key]) for key, item in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(part) == len(whole) and all(map(_is_within, part, whole))
    return bool(part == whole)


def _can_be_joined(earlier: Proposal) -> bool:
    return earlier.state in ("pending", "approved", "running", "unknown") and earlier.quorum > 0


def _newest_id(recent: list[Proposal], alike: list[Proposal]) -> str | None:
    """Return what sets a call's key apart from the keys of identical calls that have already made a proposal."""
    if alike:
        return alike[0].id
    # Such a proposal may lie beyond a full page.
    return recent[0].id if len(recent) == RECENT else None


def _seconds_until(deadline: float, at_most: float) -> float:
    return max(0, min(at_most, deadline - time.monotonic()))


def in_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """Like asyncio.to_thread, but on a new thread. A few waiting calls would use up the loop's own pool."""
    pool = ThreadPoolExecutor(1, "visto")
    future = asyncio.get_running_loop().run_in_executor(pool, copy_context().run, work)
    pool.shutdown(wait=False)
    return future


def submit(awaitable: Awaitable[T], loop: asyncio.AbstractEventLoop) -> Future[T]:
    async def finish() -> T:
        try:
            return await awaitable
        except SystemExit as error:
            # This would stop the loop, and leave the thread that has to report waiting for ever.
            raise RuntimeError("the function tried to exit") from error

    return asyncio.run_coroutine_threadsafe(finish(), loop)


@contextmanager
def background_loop() -> Iterator[asyncio.AbstractEventLoop]:
    """Provide an event loop, for a caller that has none."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="visto", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
