package proxy_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

const (
	refunding = `{"order":7,"amount":40}`
	crediting = `{"amount":5}`
	// texts makes the fixed texts short enough to compare whole.
	texts = "messages: {pending: PENDING, queued: QUEUED, declined: DECLINED, started: STARTED, done: DONE}"
)

type scenario struct {
	name string
	run  func(*app)
}

// scenarios are grouped by the settings that they need, so that each group takes one start of the service.
var scenarios = []struct {
	proxyKeys, hold string
	list            []scenario
}{
	{proxyKeys: "replies: fixed", hold: "1m", list: []scenario{
		{"Visto runs a call and the model words the result", runInTime},
		{"a run and a rejection are worded together", runBesideRejection},
		{"a call is handed over after one that Visto ran", handOverAfterRun},
		{"a worker claims first", workerClaimsFirst},
		{"the provider fails after a run", providerFailsAfterRun},
		{"the provider breaks off after a run", providerBreaksOff},
		{"a reply that fails under status 200 delivers no news", providerFailsOnNews},
		{"a tool loop without a scope keeps its news", longLoopAfterRun},
		{"a cut-off passthrough call is not said to be declined", cutOffAfterRun},
		{"a retry of a result without a scope keeps its news", retriedResultAfterRun},
		{"a refusal is told until the model has replied", refusalOutlastsFailure},
		{"a model that insists runs nothing twice", modelInsists},
		{"a model that must call does not run a reworded call", forcedRewording},
		{"a result that the model was not told answers a repeat", forcedHandOver},
		{"the provider takes back a reply that lost its first call", firstCallWithheld},
		{"a result is recorded as what it is", truthfulResults},
	}},
	{proxyKeys: "replies: fixed", hold: "0s", list: []scenario{
		{"a late approval runs with no further turn", lateApproval},
		{"a worker runs a late approval", lateWorker},
		{"only what needs a later turn is canceled", unscopedJSON},
	}},
	{proxyKeys: "replies: model, context: 2", hold: "0s", list: []scenario{
		{"the model words a wait, and approvers hear of a change of mind", modelWordsWait},
		{"the model words a wait in JSON", modelWordsJSON},
		{"the model corrects a call", modelCorrectsCall},
		{"a read after a wait gets its result", readAfterWait},
		{"a model that must call is not asked for ever", forcedCall},
	}},
	{proxyKeys: "replies: model, error_pattern: '^KO'", hold: "1m", list: []scenario{
		{"the model words a rejection", modelWordsRejection},
		{"the operator says what an error is", ownErrorPattern},
	}},
}

func TestEveryApprovalGetsDone(t *testing.T) {
	t.Parallel()
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			streamedAndNot(t, func(t *testing.T, streamed bool, _ string) {
				t.Parallel()
				runScenarios(t, format, streamed)
			})
		})
	}
}

// newWithCredit returns a service that has the action credit, which needs no approval, once it is restarted.
func newWithCredit(t *testing.T) *testkit.Service {
	s := testkit.New(t, testdb.SQLite(t))
	s.Config += fmt.Sprintf("  credit: {schema: {additionalProperties: true}, run: {type: http, url: %q}, "+
		"approval: {required: false}}\n", s.Target.URL)
	return s
}

func runScenarios(t *testing.T, format format, streamed bool) {
	s := newWithCredit(t)
	for _, group := range scenarios {
		restartWith(s, group.proxyKeys+", "+texts, "hold: "+group.hold)
		for _, scenario := range group.list {
			t.Log(scenario.name)
			a := newApp(t, s, format, streamed)
			a.scope = scenario.name
			scenario.run(a)
			after, err := s.Bot.List(s.Context(), approval.Filter{Limit: 1})
			s.OK(err)
			check.Equal(t, "the number of proposals", after.Total, a.known)
		}
		if !strings.Contains(group.proxyKeys, "replies: model") {
			check.Lacks(t, s.DB.Dump(t), "A-PRIVATE-WORD")
		}
	}
}

func runInTime(a *app) {
	finish := a.start(a.reply("One moment.", "refund", refunding), a.reply("Refunded."))
	p := a.Approve(a.Ana, a.Revise(a.Ana, a.proposed(1)[0], `{"order":7,"amount":4}`))
	want := "Refunded."
	if a.streamed {
		want = "One moment.\n\nRefunded."
	}
	got := finish()
	a.want(got, want, "refund succeeded")
	check.Equal(a.t, "the usage", got.tokens, 14)
	check.Contains(a.t, a.told(), "An approver edited", `{\"ok\":true}`)
	check.Equal(a.t, "the hits", a.hits(p), 1)

	// Visto notes a delivery only after it has sent the reply, so a quick repeat could still get the old outcome.
	check.Eventually(a.t, "the note of the delivery", func() bool {
		return !slices.Contains(a.DB.Query(a.t, "SELECT value FROM visto_memos"), p.ID)
	})
	// The outcome was delivered, so the same call is now a new request, of which the approver is warned.
	finish = a.writes("Again.").start(a.reply("", "refund", refunding))
	repeat := a.proposed(1)[0]
	a.Reject(repeat, "")
	a.want(finish(), "DECLINED", "refund rejected")
	check.Equal(a.t, "what it repeats", repeat.RepeatOf, p.ID)
}

func runBesideRejection(a *app) {
	finish := a.start(a.reply("", "refund", refunding, "close_ticket", closing), a.reply("Half of it."))
	batch := a.proposed(2)
	a.Approve(a.Ana, batch[0])
	a.Reject(batch[1], "")
	a.want(finish(), "Half of it.", "refund succeeded, close_ticket rejected")
	check.Contains(a.t, a.told(), "Done: refund", "a person rejected close_ticket")
	check.Equal(a.t, "whether they are one batch", batch[0].Batch != "" && batch[0].Batch == batch[1].Batch, true)
}

func handOverAfterRun(a *app) {
	a.scope = ""
	got := a.send(a.reply("", "credit", crediting), a.reply("", "search_orders", `{}`))
	a.want(got, "search_orders{}", "credit succeeded")
	a.want(a.ran(got.ids[0], "none").send(a.reply("Credited.")), "Credited.", "")
	check.Contains(a.t, a.told(), "Done: credit", `{\"ok\":true}`)
	check.Equal(a.t, "the hits", a.hits(a.proposed(1)[0]), 1)
}

// work does what a worker does with an approved proposal. It calls meanwhile between the claim and the result.
func work(a *app, p approval.Proposal, meanwhile func()) {
	claim, err := a.Bot.Claim(a.Context(), p.ID)
	a.OK(err)
	meanwhile()
	report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded, Output: []byte(`"BY-THE-WORKER"`)}
	a.Must(a.Bot.Report(a.Context(), p.ID, report))
}

func workerClaimsFirst(a *app) {
	finish := a.start(a.reply("", "close_ticket", closing, "close_ticket", `{"ticket":2}`), a.reply("Closed one."))
	batch := a.proposed(2)
	work(a, a.Approve(a.Ana, batch[0]), func() { a.Reject(batch[1], "") })
	a.want(finish(), "Closed one.", "close_ticket succeeded, close_ticket rejected")
	check.Contains(a.t, a.told(), "BY-THE-WORKER")
}

func providerFailsAfterRun(a *app) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	const inBody = `{"error":{"message":"overloaded"}}`
	for _, failure := range []http.HandlerFunc{m.Raw(500, ""), hangUp, m.Raw(200, inBody), a.reply("")} {
		a.want(a.send(a.reply("", "credit", crediting), failure), "DONE", "credit succeeded")
	}
	a.wantsJSON = true
	a.want(a.send(a.reply("", "credit", `{"amount":5.0}`), hangUp), "already_done", "credit succeeded")
	a.want(a.send(a.reply("", "credit", crediting), a.reply("{}")), "{}", "credit succeeded")
	check.Equal(a.t, "the hits", a.hits(a.proposed(1)[0]), 1)
}

// brokenReply has the words "It is cr", and then the tail in place of its end.
func brokenReply(a *app, tail string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		a.reply("It is cr")(whole, r)
		body := whole.Body.String()
		end := strings.Index(body, "It is cr")
		if a.streamed {
			end += strings.Index(body[end:], "\n\n") + len("\n\n")
		}
		m.Typed(whole.Header().Get("Content-Type"), body[:end]+tail)(w, r)
	}
}

func providerBreaksOff(a *app) {
	want := "DONE"
	if a.streamed {
		want = "It is cr\n\nDONE"
	}
	a.want(a.send(a.reply("", "credit", crediting), brokenReply(a, "")), want, "credit succeeded")
	a.want(a.writes("Well?").send(a.reply("Credited.")), "Credited.", "")
	a.proposed(1)
}

func modelInsists(a *app) {
	before := len(a.Model.Requests())
	script := slices.Repeat([]http.HandlerFunc{a.reply("", "credit", crediting)}, 20)
	a.want(a.send(script...), "DONE", "credit succeeded")
	check.Equal(a.t, "the rounds", len(a.Model.Requests())-before, 8)
	check.Contains(a.t, a.told(), "It was not run again.")
	check.Equal(a.t, "the hits", a.hits(a.proposed(1)[0]), 1)
}

func forcedRewording(a *app) {
	a.forcesCall = true
	got := a.send(a.reply("", "credit", crediting), a.reply("", "credit", `{"amount":5,"note":"again"}`))
	a.want(got, "already_done", "credit succeeded")
	a.proposed(1)
}

func forcedHandOver(a *app) {
	a.forcesCall = true
	got := a.send(a.reply("", "credit", crediting, "search_orders", `{}`))
	a.want(got, "search_orders{}", "credit succeeded")
	got = a.ran(got.ids[0], "none").send(a.reply("", "credit", crediting), a.reply("", "search_orders", `{}`))
	a.want(got, "search_orders{}", "credit succeeded")
	check.Equal(a.t, "the hits", a.hits(a.proposed(1)[0]), 1)
}

func firstCallWithheld(a *app) {
	a.scope = ""
	for i, second := range [][]string{{"search_orders", `{}`}, {"close_ticket", `{"ticket":2}`}} {
		first := fmt.Sprintf(`{"ticket":%d}`, 40+i)
		finish := a.writes("Both.").start(a.reply("", "close_ticket", first, second[0], second[1]))
		if second[0] == "close_ticket" {
			batch := a.proposed(2)
			a.Approve(a.Ana, batch[1])
			a.Reject(batch[0], "")
		} else {
			a.Reject(a.proposed(1)[0], "")
		}
		got := finish()
		check.Equal(a.t, "the calls", got.calls, second[0]+second[1])
		a.want(a.ran(got.ids[0], "ok").send(a.reply("One of them.")), "One of them.", "")
		check.Contains(a.t, a.told(), "a person rejected close_ticket")
	}
}

// handOver has a call approved, and returns its proposal and its id.
func handOver(a *app, arguments string) (p approval.Proposal, callID string) {
	finish := a.start(a.reply("", "close_ticket", arguments))
	p = a.Approve(a.Ana, a.proposed(1)[0])
	got := finish()
	a.want(got, "close_ticket"+arguments, "close_ticket running")
	return p, got.ids[0]
}

func truthfulResults(a *app) {
	// The client renames the call. With nothing to tell, the request then reaches the provider as it was sent.
	p, id := handOver(a, closing)
	last := len(a.history) - 1
	a.history[last] = strings.ReplaceAll(a.history[last], id, "call_77")
	sent := a.format.request(a.ran("call_77", `{"error": null}`).question)
	a.send(a.reply("Closed."))
	check.Equal(a.t, "the request", a.told(), sent)
	check.Contains(a.t, a.Outcome(p, approval.Succeeded).Message, "the application ran it")

	// The result comes back only behind a later call.
	p, id = handOver(a.writes("Another."), `{"ticket":2}`)
	a.ran(id, "Error: card processor declined")
	a.history = append(a.history, a.format.call("call_0", "search_orders"))
	a.want(a.ran("call_0", "none").send(a.reply("It failed.")), "It failed.", "")
	check.Contains(a.t, string(a.Outcome(p, approval.Unknown).Result.Output), "card processor declined")
	check.Contains(a.t, a.told(), "Outcome unknown")

	// The error is in every later request too, and is not a second result.
	a.Must(a.Ana.Resolve(a.Context(), p.ID, approval.Failed, "I checked."))
	a.writes("Well?").send(a.reply("It did not work."))
	check.Equal(a.t, "the late result", a.Get(p).Ending.LateResult, "")
}

func lateApproval(a *app) {
	a.scope = ""
	got := a.send(a.reply("", "refund", refunding))
	check.Contains(a.t, got.text, "QUEUED (Ref. V-")
	p := a.Approved(a.proposed(1)[0], approval.Succeeded)
	got = a.writes("Well?").send(a.reply("", "refund", `{"amount":40.0,"order":7}`), a.reply("Refunded."))
	a.want(got, "Refunded.", "refund succeeded")
	check.Contains(a.t, a.told(), "From Visto", "Done: refund")
	check.Equal(a.t, "the hits", a.hits(p), 1)
}

func lateWorker(a *app) {
	a.want(a.send(a.reply("", "close_ticket", closing)), "PENDING", "close_ticket pending")
	work(a, a.Approve(a.Ana, a.proposed(1)[0]), func() {
		a.want(a.writes("Well?").send(a.reply("", "close_ticket", closing)), "STARTED", "close_ticket running")
	})
	got := a.writes("Well?").send(a.reply("", "close_ticket", closing), a.reply("Closed."))
	a.want(got, "Closed.", "close_ticket succeeded")
	check.Contains(a.t, a.told(), "BY-THE-WORKER")
}

func unscopedJSON(a *app) {
	a.scope = ""
	a.wantsJSON = true
	a.want(a.send(a.reply("", "close_ticket", closing)), "approval_undecided", "close_ticket canceled")
	a.want(a.send(a.reply("", "refund", refunding)), "approval_pending", "refund pending")
	a.Approved(a.proposed(2)[1], approval.Succeeded)
}

func modelWordsWait(a *app) {
	a.scope = ""
	got := a.writes("Refund it, with "+testkit.DeskToken).send(a.reply("", "refund", refunding), a.reply("Soon."))
	check.Contains(a.t, got.text, "Soon. (Ref. V-")
	check.Contains(a.t, a.told(), "waiting for a person's decision")
	p := a.proposed(1)[0]
	check.Equal(a.t, "the context", fmt.Sprint(p.Context.Messages),
		"[{user A-PRIVATE-WORD} {user Refund it, with [secret]}]")

	a.writes("Never mind.").send(a.reply("All right."))
	check.Equal(a.t, "the later context", fmt.Sprint(a.Get(p).Context.Messages),
		"[{assistant Soon.} {user Never mind.}]")
	long := strings.Repeat("\x01", 100<<10)
	a.writes(long).writes(long + "<").send(a.reply("What?"))
	check.Contains(a.t, a.Get(p).Context.Messages[0].Text, "(cut)")
	check.Equal(a.t, "the digest", a.Get(p).Digest, p.Digest)
}

func modelWordsJSON(a *app) {
	a.wantsJSON = true
	got := a.send(a.reply(`{"done":true}`, "close_ticket", closing), a.reply(`{"done":false}`))
	a.want(got, `{"done":false}`, "close_ticket pending")

	a.scope = ""
	got = a.send(a.reply("", "close_ticket", closing), a.reply("", "close_ticket", closing), a.reply("{}"))
	a.want(got, "{}", "close_ticket canceled")
	check.Contains(a.t, a.told(), "nobody decided")
	a.proposed(2)
}

func modelCorrectsCall(a *app) {
	got := a.send(a.reply("", "refund", `{"order":"7"`, "wire_money", `{}`), a.reply("", "refund", refunding),
		a.reply("Soon."))
	a.want(got, "Soon.", "refund pending")
	check.Contains(a.t, a.told(), "invalid_arguments", "unknown_action")
	check.Equal(a.t, "the usage", got.tokens, 21)
	a.proposed(1)
}

func readAfterWait(a *app) {
	got := a.send(a.reply("", "refund", refunding), a.reply("", "credit", crediting), a.reply("Soon."))
	a.want(got, "Soon.", "refund pending, credit succeeded")
	a.proposed(2)
}

func forcedCall(a *app) {
	a.forcesCall = true
	before := len(a.Model.Requests())
	script := slices.Repeat([]http.HandlerFunc{a.reply("", "refund", refunding)}, 8)
	a.want(a.send(script...), "approval_pending", "refund pending")
	check.Equal(a.t, "the rounds", len(a.Model.Requests())-before, 2)
	a.proposed(1)
}

func modelWordsRejection(a *app) {
	finish := a.start(a.reply("", "refund", refunding), a.reply("Would a voucher do?"))
	a.Reject(a.proposed(1)[0], "Offer a voucher.")
	a.want(finish(), "Would a voucher do?", "refund rejected")
	check.Contains(a.t, a.told(), "Offer a voucher.")
}

func ownErrorPattern(a *app) {
	p, id := handOver(a, closing)
	a.ran(id, "KO 17").send(a.reply("It failed."))
	a.Outcome(p, approval.Unknown)
}

func TestChoicesThatWereNotAskedForAreOneReply(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	call := `"tool_calls":[` + m.Call("a", "close_ticket", closing) + `]`
	whole := `{"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"One moment."}},` +
		`{"index":1,"finish_reason":"tool_calls","message":{"role":"assistant",` + call + `}}]}`
	streamed := m.Chunks(`"delta":{"role":"assistant","content":"One moment."}`, `"delta":{},"finish_reason":"stop"`) +
		`data: {"choices":[{"index":1,"delta":{` + call + `},"finish_reason":"tool_calls"}]}` + "\n\n" + m.StreamEnd
	for i, reply := range []string{whole, streamed} {
		s.Model.Play(m.Raw(http.StatusOK, reply))
		answered := askLater(s.Context(), s, conversation(fmt.Sprintf(`"user": "c-%d", `, i)))
		p := s.Approve(s.Ana, s.AwaitIn(approval.Pending, 1)[0])
		got := answered()
		check.Equal(t, "the reply", read(t, got).Content+read(t, got).calls(), p.Reason+"close_ticket"+closing)
		check.Lacks(t, got.Body, `"index":1`, `"stop"`)
	}
}

func TestTheProxysSettingsAreWrittenAndChecked(t *testing.T) {
	t.Parallel()
	shell := testkit.NewShell(t)
	request := shell.Write("request.json", conversation(`"web_search_options": {}, `))
	shell.Run("init", "--from-tools", request, "--config", shell.Path("visto.yaml"))
	written := shell.Read("visto.yaml")
	check.Contains(t, written, `passthrough: ["web_search_options"]`, "replies: model", "context: 10")
	shell.Run("check")
	shell.Write("visto.yaml", strings.Replace(written, "context: 10", "context: 0", 1))
	shell.Run("check")
	for setting, want := range map[string]string{
		"replies: always":           "must be fixed or model",
		"context: -1":               "must be a whole number from 0 up",
		"error_pattern: '(?=a)'":    "is not a regular expression",
		"error_pattern: ''":         "error_pattern",
		"scope_fields: [metadata.]": "is not the name of a field",
	} {
		shell.Write("visto.yaml", "proxy: {passthrough: [a], "+setting+"}")
		check.Contains(t, shell.Fail("check"), want)
	}
}

func TestTheProxyTakesTheToolsThatInitWasGiven(t *testing.T) {
	t.Parallel()
	for route, request := range map[string]string{
		completions: `{"tools":[{"type":"function","function":{"name":"a"}},{"type":"google_search"}]}`,
		responses:   `{"tools":[{"type":"function","name":"a"},{"type":"web_search_2025_08_26"},{"type":"mcp"}]}`,
		messages: `{"mcp_servers":[{"name":"s"}],"tools":[{"type":"bash_20250124","name":"bash"},
			{"type":"web_search_20250305"},{"type":"advisor_20260301"},{"type":"mcp_toolset"}]}`,
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			shell := testkit.NewShell(t)
			shell.Run("init", "--from-tools", shell.Write("tools.json", request), "--config", shell.Path("visto.yaml"))
			s := testkit.New(t, testdb.SQLite(t))
			s.Config = shell.Read("visto.yaml")
			s.RestartWith("")
			s.Model.Play(m.Typed("application/json", `{"id":"answered"}`))
			check.Contains(t, s.Ask(route, request).Body, "answered")
		})
	}
}
