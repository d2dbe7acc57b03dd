package httpapi_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
)

func TestBadRequestsNameTheirCause(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		p, _ := f.proposalIn(approval.Pending, "bot")
		const propose = "POST /v1/proposals"
		one, long := "/v1/proposals/"+p.ID, strings.Repeat("x", approval.MaxArguments)
		with := func(arguments string) string { return `{"action":"refund","arguments":` + arguments + `}` }
		deep := strings.Repeat("[", 32) + strings.Repeat("]", 32)
		const stale = `{"digest":"sha256:old","arguments":{}}`
		for _, c := range []struct {
			route, body string
			status      int
			code, cause string
		}{
			{propose, `{"action":"refund","arguments":{},"approved":true}`, 400, "invalid_request", "approved"},
			{propose, `{"Action":"refund","arguments":{}}`, 400, "invalid_request", "Action"},
			{propose, `{"action":"other","action":"refund","arguments":{}}`, 400, "invalid_request", "twice"},
			{propose, `{"action":"refund","arguments":{},"scope":7}`, 400, "invalid_request", "scope"},
			{propose, "{\"action\":\"refund\",\"arguments\":{},\"scope\":\"\xf1\"}", 400, "invalid_request", "UTF-8"},
			{propose, with(`{}`) + `{}`, 400, "invalid_request", "not valid JSON"},
			{propose, `{"action":"refund","arguments":{"order":`, 400, "invalid_request", "cut off"},
			{propose, `null`, 400, "invalid_request", "JSON object"},
			{propose, `{"action":"nothing","arguments":{}}`, 422, "unknown_action", "nothing"},
			{propose, `{"action":"refund"}`, 422, "invalid_arguments", "arguments"},
			{propose, with(`{"order":1,"order":2}`), 422, "invalid_arguments", "order"},
			{propose, with(`{"order":"1"}`), 422, "invalid_arguments", "order"},
			{propose, with(`{"note":"\ud800"}`), 422, "invalid_arguments", "note"},
			{propose, with(`{"note":"` + f.tokens["bot"] + `"}`), 422, "secret_in_proposal", "credential"},
			{propose, with(`{"note":"` + long + `"}`), 413, "too_large", "256 KiB"},
			{propose, with(`{"note":"` + long + long + `"}`), 413, "too_large", "256 KiB"},
			{propose, with(`{"note":` + deep + `}`), 413, "too_large", "32 levels"},
			{"GET /v1/proposals?status=pending", "", 400, "invalid_request", "status"},
			{"GET /v1/proposals?limit=many", "", 400, "invalid_request", "500"},
			{"GET /v1/proposals?scope=%00", "", 400, "invalid_request", "scope"},
			{"GET /v1/proposals/%00", "", 404, "not_found", "check the id"},
			{"GET " + one + "?wait=61s", "", 400, "invalid_request", "60s"},
			{"GET " + one + "?wait=30", "", 400, "invalid_request", "30s"},
			{"GET " + one + "/decisions", "", 405, "invalid_request", "POST"},
			{"GET /v2", "", 404, "not_found", "openapi.json"},
			{"POST " + one + "/revisions", stale, 409, "stale_digest", "read it again"},
			{"POST " + one + "/cancel", `{"comment":"` + long[:5000] + `"}`, 413, "too_large", "4096"},
			{"POST " + one + "/claim", "", 409, "wrong_state", `"state":"pending"`},
		} {
			f.want(f.send("bot", c.route, c.body), c.status, `"code":"`+c.code+`"`, c.cause)
		}
		f.want(f.send("bot", propose, with(`{}`), "Idempotency-Key", ""), 400, "Idempotency-Key")
		f.want(f.send("bot", "GET /v1/proposals", ""), 200, `"total":1`)

		created := f.send("bot", propose, with(`{"note":"<a> 19.90"}`), "Idempotency-Key", "k")
		f.want(created, 201, `"arguments":{"note":"<a> 19.90"}`)
		f.want(f.send("bot", propose, with(`{}`), "Idempotency-Key", "k"), 409, "idempotency_conflict")
		f.router = nil // the validator does not take a byte order mark
		f.want(f.send("bot", propose, "\ufeff"+with("{\r\n\"note\": \"<a> 19.90\"}"), "Idempotency-Key", "k"), 200)
	})
}

func TestAnEmptyFilterDoesNotWidenABulkCancel(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.proposalIn(approval.Pending, "bot")
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"bot","scope":""}`), 400, "scope is empty")
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"bot","action":""}`), 400, "action is empty")
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"bot","scope":"other"}`), 200, `"canceled":0`)
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"bot","action":"other"}`), 200, `"canceled":0`)
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"bot","scope":null}`), 200, `"canceled":1`)
	})
}

func TestAListingPreviewsABulkCancelWhateverTheCaseOfTheName(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.proposalIn(approval.Pending, "bot")
		f.want(f.send("admin", "GET /v1/proposals?proposer=BOT", ""), 200, `"total":1`)
		f.want(f.send("admin", "GET /v1/proposals?proposer=+bot+", ""), 200, `"total":1`)
		f.want(f.send("admin", "GET /v1/proposals?proposer=+", ""), 200, `"total":0`)
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"BOT"}`), 200, `"canceled":1`)

		// An application that embeds the gate names its callers itself, and no account may hide one.
		p, _ := f.proposalIn(approval.Pending, "bot")
		_, err := f.gate.Propose(t.Context(), approval.Agent("Bot"),
			approval.Request{Action: p.Action, Arguments: p.Arguments})
		f.ok(err)
		f.want(f.send("admin", "GET /v1/proposals?proposer=Bot&state=pending", ""), 200, `"total":2`)
		f.want(f.send("admin", "POST /v1/cancel", `{"proposer":"Bot"}`), 200, `"canceled":2`)
	})
}

func TestAResultIsNeverRefusedForItsOutput(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		for output, want := range map[string]string{
			`{"a":1,"a":2}`: `"output":"{\"a\":1,\"a\":2}"`,
			`"` + strings.Repeat("x", approval.MaxOutput) + `"`: `"truncated":true`,
		} {
			p, token := f.proposalIn(approval.Running, "bot")
			report := `{"claim_token":"` + token + `","state":"succeeded","output":` + output + `}`
			f.want(f.send("bot", "POST /v1/proposals/"+p.ID+"/result", report), 200, want)
		}
	})
}

func TestWaiting(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		p, _ := f.proposalIn(approval.Pending, "bot")
		f.want(f.send("bot", "GET /v1/proposals/"+p.ID+"?wait=1ms", ""), 200, `"state":"pending"`)

		woken := make(chan reply)
		go func() { woken <- f.send("bot", "GET /v1/proposals/"+p.ID+"?wait=60s", "") }()
		f.want(f.decide("approver", p), 200)
		f.want(<-woken, 200, `"state":"approved"`)
	})
}

func TestTheGoClient(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		bot := client.New(f.url+"/", f.tokens["bot"]+"\n")
		approver := client.New(f.url, f.tokens["approver"])
		request := approval.Request{
			Action:         "refund",
			Arguments:      []byte(`{"order": 9007199254740993}`),
			IdempotencyKey: "k",
		}
		p, err := bot.Propose(ctx, request)
		f.ok(err)
		if again, err := bot.Propose(ctx, request); err != nil || p.Existing || !again.Existing {
			t.Errorf("existing: %v, then %v, %v", p.Existing, again.Existing, err)
		}
		p, err = approver.Revise(ctx, p.ID, p.Digest, []byte(`{"order":9007199254740993,"note":"<19.90>"}`))
		f.ok(err)
		_, err = approver.Decide(ctx, p.ID, approval.Answer{Verdict: approval.Approve, Digest: p.Digest})
		f.ok(err)
		claim, err := bot.Claim(ctx, p.ID)
		if err != nil || string(claim.Arguments) != `{"note":"<19.90>","order":9007199254740993}` {
			t.Fatalf("%s, %v", claim.Arguments, err)
		}
		_, err = bot.Cancel(ctx, p.ID, "")
		refusal, _ := errors.AsType[*approval.Error](err)
		if !errors.Is(err, approval.ErrWrongState) || refusal.State != approval.Running {
			t.Errorf("canceling gave %v", err)
		}
		report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded, Output: []byte("plain")}
		p, err = bot.Report(ctx, p.ID, report)
		if err != nil || string(p.Result.Output) != `"plain"` {
			t.Errorf("%+v, %v", p.Result, err)
		}
		for _, id := range []string{"", "..", "../actions", p.ID + "/events"} {
			if _, err := bot.Get(ctx, id); !errors.Is(err, approval.ErrNotFound) {
				t.Errorf("the id %q gave %v", id, err)
			}
		}
		broken := approval.Request{Action: "refund", Arguments: []byte(`{},"scope":"x"`)}
		if _, err := bot.Propose(ctx, broken); !errors.Is(err, approval.ErrInvalidArguments) {
			t.Errorf("broken arguments gave %v", err)
		}
	})
}
