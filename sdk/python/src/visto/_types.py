"""The errors, and what the HTTP API takes and returns. The service's /openapi.json describes every field."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import NotRequired, TypedDict

State = Literal["pending", "approved", "running", "unknown", "succeeded", "failed", "rejected", "expired", "canceled"]


class NoEffect(Exception):
    """A function raises this when it certainly changed nothing. Any other error leaves the outcome unknown."""


class VistoError(Exception):
    """Visto refused a request, or could not be reached, in which case the code is "unavailable"."""

    def __init__(self, code: str, detail: str, state: State | None = None) -> None:
        super().__init__(code, detail, state)
        self.code = code
        self.detail = detail
        self.state = state

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class Message(TypedDict):
    role: Literal["user", "assistant", "tool"]
    text: str


class Link(TypedDict):
    title: NotRequired[str]
    url: str


class Context(TypedDict, total=False):
    """What an approver reads to judge a proposal."""

    messages: list[Message]
    links: list[Link]


class Reply(BaseModel):
    # Replies may gain fields. Those that are not declared here can still be read as attributes.
    model_config = ConfigDict(frozen=True, extra="allow")


class Decision(Reply):
    by: str
    decision: Literal["approve", "reject"]
    comment: str
    at: datetime


class Result(Reply):
    output: Any = None
    truncated: bool = False
    error: str = ""


class Ending(Reply):
    cause: str
    by: str = ""
    comment: str = ""


class Proposal(Reply):
    """A proposal as it stood when it was read. Numbers with a fraction or an exponent are Decimals."""

    id: str
    action: str
    arguments: dict[str, Any]
    previous_arguments: dict[str, Any] | None = None
    facts: Any = None
    revision: int
    digest: str
    state: State
    paused: bool = False
    claimable: bool = False
    restored: bool = False
    erased: bool = False
    proposer: str
    scope: str
    reason: str
    batch: str = ""
    context: Context | None = None
    created_at: datetime
    expires_at: datetime
    quorum: int
    decisions: list[Decision]
    result: Result | None = None
    ending: Ending | None = None
    message: str
    url: str = ""


class NoticeData(Reply):
    id: str
    action: str
    state: State
    revision: int
    digest: str
    proposer: str
    scope: str
    url: str
    seq: int


class Notice(Reply):
    """A webhook's body, or an item of the event feed. It permits nothing."""

    type: str
    timestamp: datetime
    data: NoticeData


class Feed(Reply):
    items: list[Notice]
    next: int


class Event(Reply):
    seq: int
    at: datetime
    event: str
    actor: str = ""
    details: dict[str, Any]


class ListedAction(Reply):
    name: str
    description: str
    parameters: dict[str, Any] = Field(alias="schema")
    claimable: bool
