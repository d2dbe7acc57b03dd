"""One table of scenarios for both packages, each against the real binary. The last classes say who runs it."""

import json
import os
import queue
import re
from collections import Counter

import httpx
import pytest
from harness import PATIENCE, ROOT, eventually, listen

# These variables name other programs to try the packages on, such as the oldest versions that they support.
PYTHON = os.environ.get("VISTO_TEST_PYTHON", "python3")
NODE = os.environ.get("VISTO_TEST_NODE", "node")


def config(run="", approval="", more=""):
    return f"""
actions:
  refund:
    schema:
      type: object
      required: [order, amount]
      properties: {{order: {{type: integer}}, amount: {{type: number, maximum: 1000}}, note: {{type: string}}}}
      additionalProperties: true
    run: {{type: claim, {run}}}
    approval:
      editable: [amount]
      rules:
        - {{when: "args.?note.orValue('') == 'deny'", deny: Not this one.}}
        - {{when: "has(args.note) && args.order != 8 && args.amount <= 5", required: false}}
      {approval}
{more}
"""


class App:
    """app.py or app.mjs."""

    def __init__(self, program):
        self.program = program
        self.send = program.send
        self.expect = program.expect

    def call(self, scope="customer-17", **arguments):
        self.send(f"call {scope} {json.dumps({'order': 7, 'amount': 40} | arguments)}")

    def returned(self):
        return json.loads(self.expect(r"^returned (.*)"))

    def ran(self):
        return json.loads(self.expect(r"^ran (.*)"))

    def ended(self):
        """Return the id, the state and the cursor of the next ending."""
        return self.expect(r"^ended (.*)").split()

    def runs(self):
        return [json.loads(run) for run in re.findall(r"(?m)^ran (.*)", self.program.output)]


class Network:
    """Stands between an application and Visto. It counts requests by the end of their paths, and loses some."""

    def __init__(self, service, cleanup):
        self.service = service
        self.seen = Counter()
        self.lose_requests = Counter()
        self.lose_replies = Counter()
        self.before = {}
        self.answer_instead = {}
        self.client = httpx.Client(timeout=PATIENCE)
        self.url = cleanup.enter_context(listen(self.forward))

    def forward(self, request):
        route = request.command + " " + request.path.split("?")[0].rsplit("/")[-1]
        self.seen[route] += 1
        body = request.body()
        if self.lose_requests[route]:
            self.lose_requests[route] -= 1
            request.reply(b"<h1>Bad gateway</h1>", 502, "text/html")
            return
        if route in self.answer_instead:
            request.reply(self.answer_instead.pop(route))
            return
        if route in self.before:
            self.before.pop(route)()
        try:
            url = self.service.url + request.path
            reply = self.client.request(request.command, url, content=body, headers=dict(request.headers))
        except httpx.TransportError:
            return
        if self.lose_replies[route]:
            self.lose_replies[route] -= 1
            return
        request.reply(reply.content, reply.status_code)


def propose(service, arguments='{"order": 7, "amount": 40}', scope="customer-17"):
    body = f'{{"action": "refund", "scope": "{scope}", "arguments": {arguments}}}'
    return service.api("/v1/proposals", body, who="bot")


class Fixtures:
    command: tuple[str, ...]

    @pytest.fixture
    def service(self, serve):
        return serve(config())

    @pytest.fixture
    def launch(self, start):
        programs = []

        def launch_app(service, wait=30, **env):
            env = service.env | {"PYTHONPATH": str(ROOT / "sdk/python/src")} | env
            program = start(*self.command, str(wait), env=env)
            programs.append((program, service.token))
            return App(program)

        yield launch_app
        for program, token in programs:
            assert token not in program.output


class BasicScenarios(Fixtures):
    def test_in_time(self, service, launch):
        app = launch(service)
        app.call()
        proposal = service.pending()
        assert proposal["arguments"] == {"order": 7, "amount": 40, "note": ""}
        assert proposal["context"] == {"messages": [{"role": "user", "text": "I am customer-17."}]}
        assert app.runs() == []
        service.approve(proposal)
        assert app.returned() == "refunded 40"
        assert app.runs() == [{"order": 7, "amount": 40, "id": proposal["id"], "scope": "customer-17"}]
        assert service.get(proposal)["result"] == {"output": "refunded 40"}

    def test_late(self, service, launch):
        app = launch(service, wait=0)
        app.call()
        assert app.returned().startswith("Not run yet")
        approved_while_down = service.approve(service.pending())
        app.send("work")
        assert app.ended()[:2] == [approved_while_down["id"], "succeeded"]

        app.call(order=8)
        assert app.returned().startswith("Not run yet")
        approved_while_up = service.approve(service.pending())
        assert app.ended()[:2] == [approved_while_up["id"], "succeeded"]
        assert [(run["order"], run["scope"]) for run in app.runs()] == [(7, "customer-17"), (8, "customer-17")]

    def test_each_kind_of_error(self, service, launch):
        app = launch(service)
        for note, state, headline, output in [
            ("no effect", "failed", "Failed", "the order is closed"),
            ("error", "unknown", "Outcome unknown", "the bank hung up"),
            ("time-out", "unknown", "Outcome unknown", "the bank is slow"),
        ]:
            app.call(amount=1, note=note)
            assert app.returned().startswith(headline)
            proposal = service.proposals()[-1]
            assert proposal["state"] == state
            assert output in proposal["result"]["output"]
        assert len(app.runs()) == 3


class Scenarios(BasicScenarios):
    def test_edited_or_commented(self, service, launch):
        app = launch(service)
        app.call()
        service.approve(service.edit(service.pending(), '{"order": 7, "amount": 25, "note": ""}'))
        message = app.returned()
        assert "edited" in message and '"amount":25' in message and "refunded 25" in message

        app.call(order=8)
        service.approve(service.pending(), "Only this once")
        message = app.returned()
        assert "Only this once" in message and "refunded 40" in message
        assert [run["amount"] for run in app.runs()] == [25, 40]

    def test_edited_just_before_the_claim(self, service, launch, cleanup):
        network = Network(service, cleanup)
        app = launch(service, VISTO_SERVER=network.url)

        def edit_before_the_claim(order, amount):
            app.call(order=order)
            proposal = service.pending()
            edited = f'{{"order": {order}, "amount": {amount}, "note": ""}}'
            network.before["POST claim"] = lambda: service.approve(service.edit(proposal, edited))
            service.approve(proposal)
            return app.returned()

        assert "refunded 25" in edit_before_the_claim(7, "25")
        assert edit_before_the_claim(8, "25.00000000000000000001").startswith("Failed")
        assert [run["amount"] for run in app.runs()] == [25]

    def test_rejected_or_refused(self, service, launch):
        app = launch(service)
        app.call()
        service.reject(service.pending(), "Too much")
        assert re.match(r"(?s)Not run: a person rejected.*Too much", app.returned())
        app.call()
        assert app.returned().startswith("Not run: a person rejected")
        app.call(amount=1001)
        assert app.returned().startswith("Error (invalid_arguments)")
        app.call(note="deny")
        assert app.returned().startswith("Error (denied_by_rule)")
        assert app.runs() == []
        assert len(service.proposals()) == 1

    def test_expired(self, serve, launch):
        app = launch(serve(config(approval="decide_within: 1s")))
        app.call()
        assert "expired before anyone decided" in app.returned()
        assert app.runs() == []

    def test_a_repeat_joins_only_within_its_scope(self, service, launch):
        app = launch(service, wait=0)
        for scope in ["customer-17", "customer-17", "customer-18"]:
            app.call(scope)
            assert app.returned().startswith("Not run yet")
        assert [proposal["scope"] for proposal in service.proposals()] == ["customer-17", "customer-18"]
        service.approve(service.pending())
        app.call()
        assert app.returned() == "refunded 40"
        assert len(service.proposals()) == 2

    def test_the_same_call_from_two_processes_at_once(self, service, launch, cleanup):
        network = Network(service, cleanup)
        slow, fast = launch(service, wait=0, VISTO_SERVER=network.url), launch(service, wait=0)

        def overtake(amount):
            fast.call(order=9, amount=amount)
            fast.returned()
            fast.call(amount=amount)
            fast.returned()

        network.before["POST proposals"] = lambda: overtake(40)
        slow.call()
        assert slow.returned().startswith("Not run yet")
        assert [proposal["arguments"]["order"] for proposal in service.proposals()] == [9, 7]

        # What needs no person is never joined, so each call has its own run.
        network.before["POST proposals"] = lambda: overtake(1)
        slow.call(amount=1)
        assert slow.returned() == "refunded 1"
        assert [run["order"] for run in fast.runs() + slow.runs()] == [9, 7, 7]

    def test_a_retry_does_not_get_the_proposal_of_an_earlier_call(self, service, launch, cleanup):
        network = Network(service, cleanup)
        app = launch(service, VISTO_SERVER=network.url)
        for _ in range(3):
            network.lose_requests["POST proposals"] = 1
            app.call(amount=1)
            assert app.returned() == "refunded 1"
        assert len({run["id"] for run in app.runs()}) == 3

    def test_a_retry_does_not_get_an_erased_proposal(self, serve, launch, cleanup):
        service = serve(config(more="retention: 1s"))
        network = Network(service, cleanup)
        app = launch(service, VISTO_SERVER=network.url)
        app.call(amount=1)
        assert app.returned() == "refunded 1"
        eventually(lambda: service.proposals()[0].get("erased"))
        network.lose_requests["POST proposals"] = 1
        app.call(amount=1)
        assert app.returned() == "refunded 1"
        assert len(app.runs()) == 2

    def test_a_repeat_joins_and_brings_its_context(self, service, launch):
        propose(service, '{"order": 7, "amount": 40, "note": ""}')
        app = launch(service, wait=0)
        app.call()
        assert app.returned().startswith("Not run yet")
        [proposal] = service.proposals()
        assert proposal["context"] == {"messages": [{"role": "user", "text": "I am customer-17."}]}

    def test_an_output_that_cannot_be_stored_is_still_a_success(self, service, launch):
        app = launch(service)
        for note in ["not JSON", "not UTF-8", "huge"]:
            app.call(amount=1, note=note)
            app.returned()
        assert service.api("/v1/proposals?state=succeeded&limit=1")["total"] == 3

    def test_what_would_be_rounded_or_dropped_is_not_claimed(self, service, launch):
        unfit = [
            service.approve(propose(service, '{"order": 1, "amount": 0.1000000000000000000001}')),
            service.approve(propose(service, '{"order": 2, "amount": -9007199254740993}')),
            service.approve(propose(service, '{"order": 3, "amount": 40, "currency": "EUR"}')),
        ]
        service.approve(propose(service, '{"order": 4.0, "amount": 19.90}'))
        app = launch(service)
        app.send("work")
        eventually(lambda: app.runs() and app.program.output.count("left unclaimed") >= 3)
        assert [(run["order"], run["amount"]) for run in app.runs()] == [(4, 19.9)]
        assert [service.get(proposal)["state"] for proposal in unfit] == ["approved"] * 3

    def test_two_workers(self, service, launch):
        apps = [launch(service), launch(service)]
        for app in apps:
            app.send("work 0")
        service.reject(propose(service))
        for app in apps:
            app.ended()
        ids = [service.approve(propose(service, scope=f"customer-{n}"))["id"] for n in range(6)]
        for app in apps:
            assert sorted(app.ended()[0] for _ in ids) == sorted(ids)
        assert sorted(run["id"] for app in apps for run in app.runs()) == sorted(ids)

    def test_a_call_beside_a_worker_runs_it_itself(self, service, launch):
        app = launch(service)
        app.send("work")
        for order in range(5):
            app.call(order=order, amount=1)
            assert app.returned() == "refunded 1"
        app.call()
        service.approve(service.pending())
        assert app.returned() == "refunded 40"
        assert len(app.runs()) == 6

    def test_a_call_tells_of_a_run_by_another_worker(self, service, launch, cleanup):
        network = Network(service, cleanup)
        caller, worker = launch(service, VISTO_SERVER=network.url), launch(service)

        def let_the_worker_win():
            worker.send("work")
            worker.ran()

        network.before["POST claim"] = let_the_worker_win
        caller.call()
        service.approve(service.pending())
        assert re.match(r"(?s)Done.*refunded 40", caller.returned())
        assert caller.runs() == []

    def test_a_worker_killed_in_mid_action(self, serve, launch):
        service = serve(config(run="timeout: 1s"))
        proposal = service.approve(propose(service, '{"order": 7, "amount": 40, "note": "block"}'))
        first, second = launch(service), launch(service)
        first.send("work")
        first.ran()
        first.program.kill()
        second.send("work 0")
        assert second.ended()[:2] == [proposal["id"], "unknown"]
        assert second.runs() == []

    def test_a_claim_whose_reply_is_lost(self, serve, launch, cleanup):
        service = serve(config(run="timeout: 1s"))
        network = Network(service, cleanup)
        network.lose_replies["POST claim"] = 2
        app = launch(service, VISTO_SERVER=network.url)
        app.call(amount=1)
        assert app.returned().startswith("Outcome unknown")
        late = service.approve(propose(service))
        app.send("work")
        assert app.ended()[:2] == [late["id"], "unknown"]
        assert network.seen["POST claim"] == 2
        assert app.runs() == []

    def test_a_success_that_is_not_vistos_is_no_claim(self, service, launch, cleanup):
        network = Network(service, cleanup)
        network.answer_instead["POST claim"] = b'{"status": "maintenance"}'
        app = launch(service, VISTO_SERVER=network.url)
        app.call(amount=1)
        assert app.returned() == "refunded 1"
        assert network.seen["POST claim"] == 2
        assert len(app.runs()) == 1

    def test_a_lost_proposal_and_a_lost_report_are_repeated(self, service, launch, cleanup):
        network = Network(service, cleanup)
        network.lose_replies.update({"POST proposals": 1, "POST result": 1})
        network.lose_requests.update({"POST proposals": 1, "POST result": 1})
        app = launch(service, VISTO_SERVER=network.url)
        app.call(amount=1)
        assert app.returned() == "refunded 1"
        assert [proposal["state"] for proposal in service.proposals()] == ["succeeded"]
        assert network.seen["POST result"] == 3
        assert len(app.runs()) == 1

    def test_a_report_that_is_refused_still_tells_the_model(self, service, launch):
        app = launch(service)
        app.call(amount=1, note="block")
        app.ran()
        service.run("agent", "revoke", "bot")
        app.send("release")
        assert re.match(r"(?s)Started.*succeeded.*refunded 1.*Do not repeat", app.returned())

    def test_visto_restarted(self, service, launch):
        app = launch(service)
        app.send("work")
        app.call(order=1, amount=1, note="block")
        app.ran()
        app.call(order=2)
        waiting = service.pending()
        late = propose(service)
        service.kill()
        app.send("release")
        app.expect("will try again")
        service.start()
        assert app.returned() == "refunded 1"
        service.approve(waiting)
        assert app.returned() == "refunded 40"
        service.reaches(service.approve(late), "succeeded")
        assert [run["order"] for run in app.runs()] == [1, 2, 7]

    def test_a_pause_and_changed_facts(self, serve, launch, cleanup):
        facts = {"total": 50}
        url = cleanup.enter_context(
            listen(lambda request: request.body() and request.reply(json.dumps(facts).encode()))
        )
        service = serve(config(more=f"    facts: {{url: '{url}'}}"))
        network = Network(service, cleanup)
        service.api("/v1/pause", {})
        proposal = service.approve(propose(service))
        app = launch(service, VISTO_SERVER=network.url)
        app.send("work")
        eventually(lambda: network.seen["GET proposals"])
        facts["total"] = 10
        service.api("/v1/resume", {})
        revised = service.reaches(proposal, "pending")
        assert app.runs() == []
        network.lose_requests["POST claim"] = 1
        service.approve(revised)
        assert app.ended()[:2] == [proposal["id"], "succeeded"]
        assert len(app.runs()) == 1

    def test_a_restored_database(self, service, launch):
        app = launch(service)
        app.send("work 0")
        before = service.reject(propose(service, scope="before"))
        assert app.ended()[0] == before["id"]
        waiting = propose(service, scope="waiting")
        service.run("backup", "backup.db")
        lost = service.approve(propose(service, scope="lost"))
        id, _, cursor = app.ended()
        assert id == lost["id"]
        service.kill()
        service.run("restore", "backup.db")
        service.start()
        service.approve(service.get(waiting))
        assert app.ended()[:2] == [waiting["id"], "succeeded"]

        # By now the log has grown past the old cursor's number again.
        for n in range(3):
            propose(service, scope=f"after-{n}")
        resumed = launch(service)
        resumed.send(f"work {cursor}")
        assert resumed.ended()[:2] == [waiting["id"], "succeeded"]

    def test_stopping_lets_functions_finish_and_claims_no_more(self, service, launch):
        for n in range(3):
            service.approve(propose(service, '{"order": 7, "amount": 40, "note": "block"}', f"customer-{n}"))
        app = launch(service)
        app.send("work")
        app.ran()
        app.ran()
        app.send("stop")
        app.send("tools")
        app.expect("^tools")
        app.send("release")
        app.expect("^stopped")
        assert sorted(proposal["state"] for proposal in service.proposals()) == ["approved", "succeeded", "succeeded"]

    def test_the_hook_is_retried_and_resumes_from_its_cursor(self, service, launch):
        ids = [service.reject(propose(service, scope=f"customer-{n}"))["id"] for n in range(2)]
        first, second = launch(service), launch(service)
        first.send("break-hook")
        first.send("work 0")
        first.expect("the mail is down")
        id, state, cursor = first.ended()
        assert (id, state) == (ids[0], "rejected")
        second.send(f"work {cursor}")
        assert second.ended()[0] == ids[1]

    def test_the_tool_list_makes_a_configuration(self, serve, launch):
        service = serve("actions: {other: {run: {type: claim}}}")
        app = launch(service, wait=0)
        app.call()
        assert "refund" in app.expect(r"^raised unknown_action.*")
        app.send("work")
        assert "visto.yaml" in app.expect(r"^raised unknown_action: refund.*")

        app.send("tools")
        (service.folder / "tools.json").write_text(app.expect(r"^tools (.*)"))
        (service.folder / "visto.yaml").unlink()
        assert "x-" not in service.run("init", "--from-tools", "tools.json")
        service.kill()
        service.start()
        app.call()
        assert app.returned().startswith("Not run yet")
        assert service.pending()["description"] == "Refund part of an order."

    def test_a_bad_token_is_an_error_that_does_not_show_it(self, service, launch):
        for token in [service.token + "x", service.token + "\nx"]:
            app = launch(service, VISTO_TOKEN=token)
            app.call()
            app.expect("^raised unauthenticated")
            app.send("work")
            app.expect("^raised unauthenticated")

    def test_the_address_may_be_the_proxys_base_url(self, service, launch):
        app = launch(service, VISTO_SERVER=service.url + "/v1/")
        app.call(amount=1)
        assert app.returned() == "refunded 1"

    def test_the_rest_of_the_api(self, service, launch):
        for n in range(51):
            propose(service, scope=f"customer-{n}")
        app = launch(service)
        app.send("api")
        (service.folder / "receipt.json").write_text(json.loads(app.expect(r"^receipt (.*)")))
        assert "The receipt verifies" in service.run("verify", "receipt.json")
        found = json.loads(app.expect(r"^found (.*)"))
        assert found == {
            "actions": ["refund"],
            "listed": 52,
            "batch": ["canceled"],
            "amount": 2,
            "history": 4,
            "feed": 2,
        }
        app.expect("^raised not_found")

    def test_a_webhook_is_verified(self, serve, launch, cleanup):
        secret = "whsec_" + "A" * 43 + "="
        received = queue.Queue()

        def receive(request):
            received.put((request.body().decode(), dict(request.headers)))
            request.reply(b"{}")

        url = cleanup.enter_context(listen(receive))
        service = serve(
            config(more=f"notify: [{{type: webhook, url: '{url}', signing_secret_env: HOOK}}]"), HOOK=secret
        )
        proposal = propose(service)
        body, headers = received.get(timeout=PATIENCE)
        app = launch(service)
        app.send(f"webhook {secret} {json.dumps([body, headers])}")
        assert app.expect(r"^verified (.*)") == proposal["id"]
        app.send(f"webhook {secret} {json.dumps([body.replace('pending', 'approved'), headers])}")
        app.expect("^raised unauthenticated")


class TestPython(Scenarios):
    command = (PYTHON, "app.py", "sync")


class TestAsyncPython(BasicScenarios):
    command = (PYTHON, "app.py", "async")


class TestTypeScript(Scenarios):
    command = (NODE, "app.mjs")

    def test_arguments(self, start):
        start(NODE, "arguments.test.mjs").finish()

    def test_only_the_message_of_a_thrown_object_is_reported(self, service, launch):
        app = launch(service)
        app.call(amount=1, note="object")
        assert app.returned().startswith("Outcome unknown")
        assert service.proposals()[0]["result"]["output"] == "the bank said no"
