"""The class that applications use."""

import asyncio
import functools
import inspect
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, ParamSpec, Protocol, TypeVar, overload

from ._action import Action, Scope, current_scope
from ._api import Api, Connection
from ._call import PATIENCE, Call, Calls, background_loop, in_thread
from ._types import Context
from ._worker import EndHook, Worker

P = ParamSpec("P")
R = TypeVar("R")


class Decorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, R]], /
    ) -> Callable[P, Coroutine[Any, Any, R | str]]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> Callable[P, R | str]: ...


class Visto(Api):
    """An agent's connection to Visto. The defaults are VISTO_SERVER and VISTO_TOKEN. Threads may share it."""

    def __init__(self, server: str | None = None, token: str | None = None) -> None:
        super().__init__(Connection(server, token), PATIENCE)
        self._actions: dict[str, Action] = {}
        self._calls = Calls()

    def close(self) -> None:
        """Close the connections, once every call and worker has ended."""
        self._connection.close()

    @overload
    def action(
        self, function: Callable[P, Coroutine[Any, Any, R]], /, *, wait: float = 20
    ) -> Callable[P, Coroutine[Any, Any, R | str]]: ...
    @overload
    def action(self, function: Callable[P, R], /, *, wait: float = 20) -> Callable[P, R | str]: ...
    @overload
    def action(self, /, *, wait: float = 20) -> Decorator: ...

    def action(self, function: Callable[..., Any] | None = None, /, *, wait: float = 20) -> Any:
        """Gate a function as the action of the same name.

        A call proposes its arguments, waits up to `wait` seconds, and runs those that were approved. It returns
        the function's result if there is nothing more to say, and otherwise a message for the model.
        """
        if function is None:
            return functools.partial(self.action, wait=wait)
        action = Action(function)
        _add(self._actions, action)

        @functools.wraps(function)
        def gated(*args: Any, **kwargs: Any) -> Any:
            return Call(self._connection, self._calls, action, wait).make(args, kwargs)

        @functools.wraps(function)
        async def gated_async(*args: Any, **kwargs: Any) -> Any:
            return await Call(self._connection, self._calls, action, wait).make_async(args, kwargs)

        wrapper = gated_async if inspect.iscoroutinefunction(function) else gated
        # A worker that is handed the wrapper must run the function inside, or it would propose again.
        vars(wrapper)["_visto_action"] = action
        return wrapper

    @contextmanager
    def scope(self, scope: str, *, context: Context | None = None) -> Iterator[None]:
        """Give the calls inside, also those of tasks started there, a customer and what the approver should read."""
        if not scope:
            raise ValueError("a scope cannot be empty, or different customers would share it")
        token = current_scope.set(Scope(scope, context))
        try:
            yield
        finally:
            current_scope.reset(token)

    def tools(self, *functions: Callable[..., Any]) -> list[dict[str, Any]]:
        """Describe the gated functions, and any plain ones, for a model or for `visto init --from-tools`."""
        return [action.tool() for action in self._with(functions).values()]

    def work(
        self,
        *functions: Callable[..., Any],
        on_end: EndHook | None = None,
        cursor: str | None = None,
        concurrency: int = 8,
        stop: threading.Event | None = None,
    ) -> None:
        """Run the gated functions, and any plain ones, as their proposals are approved.

        This blocks until Ctrl-C, and until `stop` is set or, without one, SIGTERM. Running functions then finish.

        on_end(proposal, cursor) is called for each proposal of this agent that ends or becomes unknown. To resume
        after that one, pass its cursor back. "0" starts at the beginning, and None at the present.
        """
        with background_loop() as loop:
            worker = Worker(
                self._connection,
                self._calls,
                self._with(functions),
                on_end=on_end,
                cursor=cursor,
                concurrency=concurrency,
                stop=stop,
                loop=loop,
            )
            with _on_sigterm(worker.stop) if stop is None else nullcontext():
                worker.run()

    async def work_async(
        self,
        *functions: Callable[..., Any],
        on_end: EndHook | None = None,
        cursor: str | None = None,
        concurrency: int = 8,
    ) -> None:
        """Like work, with async functions run on the caller's event loop. Cancel its task to stop it."""
        stop = threading.Event()
        worker = Worker(
            self._connection,
            self._calls,
            self._with(functions),
            on_end=on_end,
            cursor=cursor,
            concurrency=concurrency,
            stop=stop,
            loop=asyncio.get_running_loop(),
        )
        running = in_thread(worker.run)
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            stop.set()
            await running
            raise

    def _with(self, functions: tuple[Callable[..., Any], ...]) -> dict[str, Action]:
        actions = dict(self._actions)
        for function in functions:
            _add(actions, getattr(function, "_visto_action", None) or Action(function))
        return actions


def _add(actions: dict[str, Action], action: Action) -> None:
    # With a function made for each request, a late approval could run with another customer's variables.
    if actions.setdefault(action.name, action).function != action.function:
        raise ValueError(f"there is already a function for {action.name}; gate each one once")


@contextmanager
def _on_sigterm(stop: Callable[[], None]) -> Iterator[None]:
    """Handle SIGTERM, unless the application does, or this thread cannot."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda *_: stop())
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
