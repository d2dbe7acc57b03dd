"""The worker, which runs approvals as they come and tells the application of endings."""

import asyncio
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from typing import Any

from ._action import Action, log
from ._api import Api, Connection, is_temporary
from ._arguments import Unfit
from ._call import Calls, is_ready, submit
from ._types import Notice, Proposal, VistoError

EndHook = Callable[[Proposal, str], object]

# The feed holds a request for FEED_WAIT seconds, and what has failed is tried again after RETRY_AFTER.
FEED_WAIT = 30
RETRY_AFTER = 1

BEGINNING = datetime.min.replace(tzinfo=timezone.utc)


class Endings:
    """A reader's place among the endings in the feed.

    A restored database uses the log's numbers again. So a cursor holds a notice's time as well as its number,
    and if that notice is gone, the reader starts from 0 and skips what is no newer.
    """

    def __init__(self, api: Api, cursor: str | None) -> None:
        self._api = api
        self._after: int | None = None
        self._last_seq = 0
        self._last_time = datetime.now(timezone.utc)
        self._replaying = False
        if cursor == "0":
            self._after = 0
            self._last_time = BEGINNING
        elif cursor is not None:
            seq, _, timestamp = cursor.partition("@")
            try:
                self._after = self._last_seq = int(seq)
                self._last_time = datetime.fromisoformat(timestamp)
            except ValueError:
                raise ValueError("the cursor is not one that on_end got") from None

    def start(self) -> None:
        if self._after is None:
            self._after = self._api.events().next

    def read(self, deliver: Callable[[Proposal, str], None]) -> None:
        """Wait for notices, and deliver the endings among them. After an error, the next read repeats that one."""
        try:
            if self._was_restored():
                self._start_again()
            feed = self._api.events(self._after, wait=FEED_WAIT)
        except VistoError as error:
            if error.code != "invalid_request" or self._after == 0:
                raise
            self._start_again()
            return
        for notice in feed.items:
            if not self._replaying or notice.timestamp > self._last_time:
                self._take(notice, deliver)
            self._after = notice.data.seq
        self._after = feed.next

    def _was_restored(self) -> bool:
        if self._last_seq == 0:
            return False
        found = self._api.events(self._last_seq - 1, limit=1).items
        return not found or found[0].timestamp != self._last_time

    def _start_again(self) -> None:
        log.warning("Visto's database was restored, so the endings are read again from the start")
        self._after = 0
        self._last_seq = 0
        self._replaying = True

    def _take(self, notice: Notice, deliver: Callable[[Proposal, str], None]) -> None:
        if notice.type in ("proposal.ended", "proposal.unknown"):
            proposal = self._api.get(notice.data.id)
            # If an unknown outcome has been resolved since, a later notice tells of that.
            if proposal.state == notice.data.state:
                deliver(proposal, f"{notice.data.seq}@{notice.timestamp.isoformat()}")
        self._last_seq = notice.data.seq
        self._last_time = notice.timestamp
        self._replaying = False


class Stopped(Exception):
    """The worker has stopped, so its hook may not be called again."""


class Worker:
    """One thread follows approvals, another follows endings, and a pool runs the functions.

    The followers are daemons, so that stopping need not wait for the feed to answer.
    """

    def __init__(
        self,
        connection: Connection,
        calls: Calls,
        actions: dict[str, Action],
        *,
        on_end: EndHook | None,
        cursor: str | None,
        concurrency: int,
        stop: threading.Event | None,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self._connection = connection
        self._api = Api(connection, patience=0)
        self._calls = calls
        self._actions = actions
        self._on_end = on_end
        self._endings = Endings(self._api, cursor)
        self._loop = loop
        self._pool = ThreadPoolExecutor(concurrency, "visto")
        self._stop_event = stop or threading.Event()
        self._stopping = False
        self._failure: VistoError | None = None
        self._last_warning = ""
        self._hook_lock = threading.Lock()
        self._lock = threading.Lock()
        # The lock guards these: the ids that wait for the pool, and the actions that have an approval to try again.
        self._queued: set[str] = set()
        self._postponed: set[str] = set()

    def stop(self) -> None:
        """Make run return soon. This takes no lock, so a signal handler may call it."""
        self._stopping = True

    def _is_stopped(self) -> bool:
        return self._stopping or self._stop_event.is_set()

    def run(self) -> None:
        try:
            self._start()
            while not self._is_stopped():
                self._stop_event.wait(RETRY_AFTER)
                self._retry_postponed()
        finally:
            with self._lock:
                self.stop()
            # Functions and a hook that are running may finish. What is queued has not been claimed.
            self._pool.shutdown(cancel_futures=True)
            with self._hook_lock:
                pass
        if self._failure:
            raise self._failure

    def _start(self) -> None:
        while not self._is_stopped():
            try:
                self._check_actions()
                # The place in the feed is taken before anything runs, or the first endings could be missed.
                self._endings.start()
                break
            except VistoError as error:
                if not is_temporary(error):
                    raise
                self._handle(error)
            self._stop_event.wait(RETRY_AFTER)
        threading.Thread(target=self._follow_approvals, name="visto", daemon=True).start()
        if self._on_end:
            threading.Thread(target=self._follow_endings, name="visto", daemon=True).start()

    def _check_actions(self) -> None:
        claimable = {listed.name for listed in self._api.actions() if listed.claimable}
        for name, action in self._actions.items():
            if name not in claimable:
                detail = f"{name} must be in visto.yaml with `run: {{type: claim}}`, and be allowed for this agent"
                raise VistoError("unknown_action", detail)
            # A parameter of a type that JSON cannot give fails here, rather than at the first approval.
            action.parameters.schema()

    def _handle(self, error: BaseException) -> None:
        """Only a token that is refused ends the work. An outage is logged once, and outlasted."""
        if self._is_stopped():
            return
        if not isinstance(error, VistoError):
            log.error("The worker will try again after this error", exc_info=error)
        elif error.code == "unauthenticated":
            self._failure = error
            self.stop()
        elif str(error) != self._last_warning:
            self._last_warning = str(error)
            log.warning("The worker will try again: %s", error)

    def _follow_approvals(self) -> None:
        after = None
        while not self._is_stopped():
            try:
                if after is None:
                    # The listing has what was approved up to now, and the feed has the rest.
                    after = self._api.events().next
                    self._last_warning = ""
                    self._queue_approved(self._actions)
                feed = self._api.events(after, wait=FEED_WAIT)
                for notice in feed.items:
                    if notice.type == "proposal.approved" and notice.data.action in self._actions:
                        self._queue(notice.data.id, notice.data.action)
                # Starting afresh after a silence or an error makes a restored database no special case.
                after = feed.next if feed.items else None
            except Exception as error:
                after = None
                self._handle(error)
                time.sleep(RETRY_AFTER)

    def _retry_postponed(self) -> None:
        with self._lock:
            names = self._postponed
            self._postponed = set()
        try:
            self._queue_approved(names)
        except VistoError as error:
            self._postpone(*names)
            self._handle(error)

    def _postpone(self, *names: str) -> None:
        with self._lock:
            self._postponed.update(names)

    def _queue_approved(self, names: Iterable[str]) -> None:
        for name in names:
            for proposal in self._api.proposals(state="approved", action=name):
                if proposal.paused:
                    # The end of a pause is not in the feed.
                    self._postpone(name)
                    break
                self._queue(proposal.id, name)

    def _queue(self, id: str, name: str) -> None:
        with self._lock:
            if id not in self._queued and not self._is_stopped():
                self._queued.add(id)
                self._pool.submit(self._run_approved, id, name)

    def _run_approved(self, id: str, name: str) -> None:
        with self._lock:
            self._queued.remove(id)
        try:
            proposal = self._api.get(id)
            if proposal.paused or (is_ready(proposal) and self._calls.is_awaited(proposal)):
                self._postpone(name)
            elif is_ready(proposal) and not self._is_stopped():
                self._actions[name].run(self._connection, proposal, self._await)
        except Unfit as error:
            log.error("Proposal %s does not fit %s, and is left unclaimed: %s", id, name, error)
        except VistoError as error:
            # The next try lists what is approved, so a claim that was granted is never asked for again.
            if is_temporary(error) or error.state == "approved":
                self._postpone(name)
            if error.code != "wrong_state":
                self._handle(error)
        except Exception:
            log.exception("Proposal %s could not be run", id)

    def _await(self, awaitable: Awaitable[Any]) -> Any:
        return submit(awaitable, self._loop).result()

    def _follow_endings(self) -> None:
        while not self._is_stopped():
            try:
                self._endings.read(self._deliver)
            except BaseException as error:
                # A hook that calls sys.exit would otherwise end only this thread, and no ending would be told again.
                self._handle(error)
                time.sleep(RETRY_AFTER)

    def _deliver(self, proposal: Proposal, cursor: str) -> None:
        with self._hook_lock:
            if self._is_stopped() or self._on_end is None:
                raise Stopped
            result = self._on_end(proposal, cursor)
            if inspect.isawaitable(result):
                self._await(result)
