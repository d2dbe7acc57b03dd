"""Make a function wait for a person's approval in Visto, and run approvals that come late. Start with Visto."""

from ._action import current_proposal
from ._api import verify_webhook
from ._types import Context, NoEffect, Notice, Proposal, VistoError
from ._visto import Visto

__all__ = ["Context", "NoEffect", "Notice", "Proposal", "Visto", "VistoError", "current_proposal", "verify_webhook"]
