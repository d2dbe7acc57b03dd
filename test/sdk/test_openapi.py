"""schemathesis makes requests, valid and not, from the OpenAPI file, and holds the service's answers against it."""

import itertools
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Service

CONFIG = """
actions:
  refund:
    schema: {type: object, additionalProperties: true}
    approval: {groups: [support]}
    run: {type: claim}
"""

SETTINGS = """
seed = 1
suppress-health-check = ["all"]
continue-on-failure = true
generation = {max-examples = 15, no-shrink = true, database = "none"}
# An operation that is only ever refused has not been tried.
warnings = {fail-on = ["missing_auth", "missing_test_data"]}

[checks]
enabled = true
negative_data_rejection.expected-statuses = [400, 401, 403, 404, 405, 409, 413, 422]
"""

# A valid request may come too late (409), or have too many bytes (413).
ANSWERS_TO_VALID = ["2xx", 409, 413]
# In its first phase, schemathesis makes up the action and the claim token even where it is given them.
# One action cannot be resumed once it has paused them all.
MORE_ANSWERS = {"propose": [422], "report": [403], "resume": [400]}

ORDERS = itertools.count()


def operations(service: Service) -> dict[str, tuple[str, dict[str, Any]]]:
    """Say who calls each operation, and give it the values that no schema could: a proposal in the right state."""

    def pending() -> dict[str, Any]:
        request = {"action": "refund", "arguments": {"order": next(ORDERS)}}
        proposal: dict[str, Any] = service.api("/v1/proposals", request, who="bot")
        return proposal

    def claimed() -> tuple[str, str]:
        proposal = service.approve(pending())
        return proposal["id"], service.api(f"/v1/proposals/{proposal['id']}/claim", {}, who="bot")["claim_token"]

    running, claim_token = claimed()
    unknown, token = claimed()
    service.api(f"/v1/proposals/{unknown}/result", {"claim_token": token, "state": "unknown"}, who="bot")
    decided = pending()
    revised = pending()
    link = {"body.context.links[*].url": "https://shop.test/orders/7"}
    period = {"query.from": "2000-01-01", "query.to": "2999-01-01"}
    return {
        "propose": ("bot", {"body.action": "refund", **link}),
        "listProposals": ("ana", {"query.cursor": "", **period}),
        "getProposal": ("bot", {"path.id": pending()["id"], "query.wait": "1ms"}),
        "listEvents": ("ana", {"path.id": unknown}),
        "getReceipt": ("ana", {"path.id": unknown}),
        "revise": ("bot", {"path.id": revised["id"], "body.digest": revised["digest"]}),
        "setContext": ("bot", {"path.id": pending()["id"], **link}),
        "decide": ("ana", {"path.id": decided["id"], "body.digest": decided["digest"]}),
        "cancel": ("bot", {"path.id": pending()["id"]}),
        "claim": ("bot", {"path.id": service.approve(pending())["id"]}),
        "report": ("bot", {"path.id": running, "body.claim_token": claim_token}),
        "resolve": ("ana", {"path.id": unknown}),
        "feed": ("bot", {"query.after": 0, "query.wait": "1ms"}),
        "summarize": ("ana", period),
        "cancelAll": ("ana", {}),
        "pause": ("ana", {"body.action": "refund"}),
        "resume": ("ana", {"body.action": "refund"}),
    }


def test_the_service_keeps_to_its_openapi_file(
    serve: Callable[..., Service], accounts: tuple[Path, dict[str, str]], tmp_path: Path
) -> None:
    service = serve(CONFIG)
    _, tokens = accounts
    settings = f'headers.Authorization = "Bearer {tokens["ana"]}"\n' + SETTINGS
    for operation, (caller, values) in operations(service).items():
        settings += f'[[operations]]\ninclude-operation-id = "{operation}"\n'
        settings += f'headers.Authorization = "Bearer {tokens[caller]}"\n'
        answers = json.dumps(ANSWERS_TO_VALID + MORE_ANSWERS.get(operation, []))
        settings += f"checks.positive_data_acceptance.expected-statuses = {answers}\n"
        for name, value in values.items():
            settings += f'parameters."{name}" = {json.dumps(value)}\n'
    (tmp_path / "schemathesis.toml").write_text(settings)

    command = ["schemathesis", "run", service.url + "/openapi.json", "--phases", "coverage,fuzzing"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
