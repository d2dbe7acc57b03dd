"""An agent's side of the HTTP API. Claims and reports are left out on purpose: only _action.py makes them."""

import hmac
import os
import random
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import httpx
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from ._arguments import dumps, loads
from ._types import Context, Event, Feed, ListedAction, Notice, Proposal, State, VistoError

T = TypeVar("T")

# A reply may take this many seconds longer than the request's own wait. A lookup of facts takes up to 10.
TIMEOUT = 15


def is_temporary(error: VistoError) -> bool:
    return error.code in ("unavailable", "too_many_requests")


def retry(request: Callable[[], T], seconds: float) -> T:
    """Repeat a request that is safe to repeat, while it fails for a temporary reason and there is time."""
    deadline = time.monotonic() + seconds
    delay = 0.1
    while True:
        try:
            return request()
        except VistoError as error:
            if not is_temporary(error) or time.monotonic() + delay > deadline:
                raise
        time.sleep(random.uniform(delay / 2, delay))
        delay = min(delay * 2, 2)


def path_of(id: str, route: str = "") -> str:
    return f"/v1/proposals/{quote(id, safe='')}{route}"


class Answer(NamedTuple):
    status: int
    text: str
    json: Any


class Connection:
    """Sends each request exactly once, and follows no redirect."""

    def __init__(self, server: str | None, token: str | None) -> None:
        if token is None:
            token = os.environ.get("VISTO_TOKEN", "")
        self._token = token.strip()
        address = server or os.environ.get("VISTO_SERVER") or "http://localhost:8470"
        # An application behind the proxy knows Visto's address with /v1 at its end.
        self._server = address.rstrip("/").removesuffix("/v1")
        # Errors name the address, so it must have no part that could hold a secret.
        if not re.fullmatch(r"https?://[^@?#]+", self._server):
            raise ValueError("the address of Visto must start with http:// or https://, and have no password or query")
        # Every waiting call holds a connection, and no report may have to queue behind them.
        self._http = httpx.Client(limits=httpx.Limits(max_connections=None, max_keepalive_connections=20))

    def close(self) -> None:
        self._http.close()

    def digest(self, value: Any) -> str:
        """Return a hash from which only a holder of the token could guess the value, even once that is erased."""
        return hmac.new(self._token.encode(), dumps(value).encode(), "sha256").hexdigest()

    def send(self, path: str, body: Mapping[str, Any] | None = None, **options: Any) -> Any:
        """Get a path, or post a body to it, and return the reply's JSON. Whatever is None is left out."""
        return self.exchange(path, body, **options).json

    def exchange(
        self, path: str, body: Mapping[str, Any] | None = None, *, key: str = "", wait: float = 0, **query: Any
    ) -> Answer:
        """Like send, but also return the status, and the reply as it was written."""
        # The error of httpx for a header that cannot be sent would quote the token.
        if not re.fullmatch(r"[!-~]+", self._token):
            raise VistoError("unauthenticated", "set VISTO_TOKEN to the token that `visto agent add` printed")
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        if key:
            headers["Idempotency-Key"] = key
        if wait > 0:
            query["wait"] = f"{wait:.3f}s"
        try:
            response = self._http.request(
                "GET" if body is None else "POST",
                self._server + path,
                params=_present(query),
                content=None if body is None else dumps(_present(body)),
                headers=headers,
                timeout=wait + TIMEOUT,
            )
        except httpx.RequestError as error:
            detail = f"no answer from Visto at {self._server} ({type(error).__name__})"
            # The cause is dropped because it holds the request, and with it the token.
            raise VistoError("unavailable", detail) from None
        return Answer(response.status_code, response.text, _read(response))


def _present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _read(response: httpx.Response) -> Any:
    try:
        reply = loads(response.content)
    except ValueError:
        reply = None
    if isinstance(reply, dict):
        if response.is_success:
            return reply
        if "code" in reply and "detail" in reply:
            raise VistoError(reply["code"], reply["detail"], reply.get("state"))
    # A reverse proxy answers like this while Visto restarts, with any status.
    code = "too_large" if response.status_code == 413 else "unavailable"
    raise VistoError(code, f"an answer with status {response.status_code} did not come from Visto")


class Api:
    """The typed calls. Those that are safe to repeat are retried for `patience` seconds."""

    def __init__(self, connection: Connection, patience: float) -> None:
        self._connection = connection
        self._patience = patience

    def _send_safe(self, path: str, body: Mapping[str, Any] | None = None, **options: Any) -> Any:
        return retry(lambda: self._connection.send(path, body, **options), self._patience)

    def actions(self) -> list[ListedAction]:
        """Return what this agent may propose."""
        return [ListedAction.model_validate(item) for item in self._send_safe("/v1/actions")["items"]]

    def propose(
        self,
        action: str,
        arguments: Mapping[str, Any],
        *,
        scope: str | None = None,
        reason: str | None = None,
        context: Context | None = None,
        batch: str | None = None,
        idempotency_key: str | None = None,
    ) -> Proposal:
        """Propose an action without waiting for it. Without a key of yours, each call makes up its own."""
        body = {"action": action, "arguments": arguments}
        optional = {"scope": scope, "reason": reason, "context": context, "batch": batch}
        key = idempotency_key or str(uuid.uuid4())
        return Proposal.model_validate(self._send_safe("/v1/proposals", body | optional, key=key))

    def get(self, id: str, *, wait: float = 0) -> Proposal:
        """Read a proposal, after up to `wait` seconds (at most 60) for it to end or be ready to run."""
        return Proposal.model_validate(self._send_safe(path_of(id), wait=wait))

    def proposals(
        self,
        *,
        state: State | None = None,
        action: str | None = None,
        scope: str | None = None,
        batch: str | None = None,
        search: str | None = None,
        newest_first: bool = False,
    ) -> Iterator[Proposal]:
        """Go through this agent's proposals, fetching pages as they are needed."""
        query: dict[str, Any] = {"state": state, "action": action, "scope": scope, "batch": batch, "search": search}
        cursor = None
        while True:
            page = self._send_safe("/v1/proposals", newest_first=newest_first, cursor=cursor, **query)
            for item in page["items"]:
                yield Proposal.model_validate(item)
            cursor = page.get("next_cursor")
            if not cursor:
                return

    def revise(self, id: str, digest: str, arguments: Mapping[str, Any]) -> Proposal:
        """Replace the arguments of the revision with this digest, which voids its approvals."""
        body = {"digest": digest, "arguments": arguments}
        return Proposal.model_validate(self._connection.send(path_of(id, "/revisions"), body))

    def set_context(self, id: str, context: Context) -> Proposal:
        """Replace what the approver of an open proposal reads."""
        return Proposal.model_validate(self._send_safe(path_of(id, "/context"), {"context": context}))

    def cancel(self, id: str, *, comment: str | None = None) -> Proposal:
        """Withdraw a proposal that has not started."""
        return Proposal.model_validate(self._connection.send(path_of(id, "/cancel"), {"comment": comment}))

    def history(self, id: str) -> list[Event]:
        """Return a proposal's records in the log, oldest first."""
        return [Event.model_validate(item) for item in self._send_safe(path_of(id, "/events"))["items"]]

    def receipt(self, id: str) -> str:
        """Return a signed receipt. Save the text as it is, for `visto verify`."""
        return retry(lambda: self._connection.exchange(path_of(id, "/receipt")), self._patience).text

    def events(self, after: int | None = None, *, wait: float = 0, limit: int | None = None) -> Feed:
        """Read the event feed. `after` is the `next` of the page before; None starts at the present."""
        return Feed.model_validate(self._send_safe("/v1/events", after=after, wait=wait, limit=limit))


def verify_webhook(body: bytes | str, headers: Mapping[str, str], secret: str) -> Notice:
    """Return a webhook's notice, or raise VistoError if its signature is wrong or old. Pass the body as it came."""
    webhook = Webhook(secret)
    try:
        notice = webhook.verify(body, dict(headers))
    except (WebhookVerificationError, ValueError) as error:
        raise VistoError("unauthenticated", f"the webhook cannot be trusted: {error}") from None
    return Notice.model_validate(notice)
