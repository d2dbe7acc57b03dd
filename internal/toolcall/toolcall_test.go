package toolcall_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/sqlite"
)

var agent = approval.Agent("bot")

// A fixture is a broker on a real gate. The application runs "close", and "lookup" without approval. Visto runs "send".
type fixture struct {
	t      *testing.T
	gate   *visto.Gate
	broker *toolcall.Broker
	memos  store.Memos
	// afterHold is called where the credential is checked again, and may refuse it.
	afterHold func() error
	wantsJSON bool
}

func newFixture(t *testing.T, hold time.Duration) *fixture {
	t.Parallel()
	f := &fixture{t: t, afterHold: func() error { return nil }}
	s, err := store.Open(t.Context(), sqlite.File(filepath.Join(t.TempDir(), "visto.db")), "")
	f.ok(err)
	t.Cleanup(func() { f.ok(s.Close()) })

	schema := json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer"}}}`)
	send := func(context.Context, visto.Call[json.RawMessage]) (any, error) { return "sent", nil }
	// Each lookup of facts ends only once it has met another.
	meeting := make(chan bool)
	facts := func(ctx context.Context, _ visto.Call[json.RawMessage]) (any, error) {
		select {
		case meeting <- true:
		case <-meeting:
		case <-ctx.Done():
		}
		return "facts", ctx.Err()
	}
	f.gate, err = visto.Open(t.Context(), store.Shared(s), visto.Config{Actions: []visto.Action{
		{Name: "close", Schema: schema, Approval: approval.Policy{Editable: []string{"n"}}},
		{Name: "lookup", Schema: schema, Approval: approval.Policy{Exempt: true}},
		{Name: "unoffered", Schema: schema},
		{Name: "send", Schema: schema, Run: send},
		{Name: "slow", Schema: schema, Facts: facts, Approval: approval.Policy{Exempt: true}},
		{Name: "write", Schema: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}}}`)},
	}})
	f.ok(err)
	t.Cleanup(func() { f.ok(f.gate.Close()) })

	report := func(ctx context.Context, by approval.Principal, p approval.Proposal, report approval.Report) error {
		report.ClaimToken = s.ClaimToken(p.ID, p.Revision)
		_, err := f.gate.Report(ctx, by, p.ID, report)
		return err
	}
	f.memos = s.Memos()
	f.broker = toolcall.New(toolcall.Options{
		Turns: toolcall.TurnSettings{WithFacts: []string{"slow"}},
		Gate:  f.gate, Memos: s.Memos(), Refusals: s.Refusals(), Report: report,
		Hold: hold, Stopping: t.Context(), Secrets: secret.NewSet(), Logger: slog.New(slog.DiscardHandler),
	})
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) authenticate() (approval.Principal, error) { return agent, f.afterHold() }

func (f *fixture) begin(scope string, history toolcall.History) *toolcall.Turn {
	f.t.Helper()
	tools := []toolcall.Tool{{Name: "close"}, {Name: "lookup"}, {Name: "search"}, {Name: "slow"}, {Name: "write"}}
	offer, err := f.broker.CheckTools(agent, tools, []string{"search"})
	f.ok(err)
	turn, err := f.broker.BeginTurn(f.t.Context(), toolcall.TurnOptions{
		Agent: agent, Authenticate: f.authenticate, Offer: offer, Scope: scope, History: history,
		WantsJSON: f.wantsJSON,
	})
	f.ok(err)
	return turn
}

// An ending is what the application gets at the end of a turn.
type ending struct {
	toolcall.Outcome
	toolcall.Conclusion
}

// turn takes a reply's calls through the gate.
func (f *fixture) turn(scope string, history toolcall.History, calls ...toolcall.Call) ending {
	f.t.Helper()
	return f.gateReply(f.begin(scope, history), toolcall.Reply{Calls: calls})
}

func (f *fixture) gateReply(turn *toolcall.Turn, reply toolcall.Reply) ending {
	f.t.Helper()
	outcome, err := turn.Gate(f.t.Context(), reply)
	f.ok(err)
	if len(outcome.Released) > 0 {
		return ending{Outcome: outcome}
	}
	return ending{Outcome: outcome, Conclusion: turn.Conclude(f.t.Context())}
}

func (f *fixture) news(scope string, history toolcall.History) string {
	f.t.Helper()
	news, err := f.begin(scope, history).News(f.t.Context())
	f.ok(err)
	return news
}

func (f *fixture) proposals() []approval.Proposal {
	f.t.Helper()
	page, err := f.gate.List(f.t.Context(), agent, approval.Filter{})
	f.ok(err)
	return page.Items
}

func (f *fixture) decide(p approval.Proposal, verdict approval.Verdict) {
	f.t.Helper()
	answer := approval.Answer{Verdict: verdict, Digest: p.Digest}
	_, err := f.gate.Decide(f.t.Context(), approval.Person("ana"), p.ID, answer)
	f.ok(err)
}

func (f *fixture) wantStates(want ...approval.State) {
	f.t.Helper()
	var got []approval.State
	for _, p := range f.proposals() {
		got = append(got, p.State)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the proposals are %v, want %v", got, want)
	}
}

func (f *fixture) wantWithheld(outcome ending, status toolcall.Status) {
	f.t.Helper()
	if len(outcome.Released) > 0 || outcome.Status != status {
		f.t.Errorf("the outcome is %+v, want no call and status %d", outcome, status)
	}
}

func call(name, arguments string) toolcall.Call {
	return toolcall.Call{ID: "call_1", Name: name, Arguments: []byte(arguments)}
}

func resultOf(call toolcall.Released) toolcall.History {
	past := toolcall.PastCall{Call: call.Call, Latest: true, Result: &toolcall.Result{Output: []byte("done")}}
	return toolcall.History{Calls: []toolcall.PastCall{past}, EndsWithResult: true}
}

var noHistory toolcall.History

func TestOnlyListedToolsMayBeOffered(t *testing.T) {
	f := newFixture(t, 0)
	for _, tool := range []toolcall.Tool{{Name: "unknown"}, {Name: "close", ProviderRuns: true}} {
		if _, err := f.broker.CheckTools(agent, []toolcall.Tool{tool}, nil); err == nil {
			t.Errorf("%+v was accepted", tool)
		}
	}
}

func TestOnlyWhatWasApprovedIsReleased(t *testing.T) {
	f := newFixture(t, 0)
	f.afterHold = func() error {
		proposals := f.proposals()
		f.decide(proposals[0], approval.Reject)
		second := proposals[1]
		edited, err := f.gate.Revise(t.Context(), approval.Person("ana"), second.ID, second.Digest, []byte(`{"n":5}`))
		f.ok(err)
		f.decide(edited, approval.Approve)
		return nil
	}
	disguised := call("search", `{}`)
	disguised.Ambiguous = true
	outcome := f.turn("c-1", noHistory, call("close", `{"n":1}`), call("unoffered", `{}`), call("close", `{"n":2}`),
		call("close", `{"n":3}`), disguised, call("search", `{ }`))

	released := outcome.Released
	if len(released) != 2 {
		t.Fatalf("released %+v", released)
	}
	if got := released[0]; got.Index != 2 || !got.Claimed || string(got.Arguments) != `{"n":5}` {
		t.Errorf("the approved call is %+v", got)
	}
	if got := released[1]; got.Index != 5 || got.Claimed || string(got.Arguments) != `{ }` {
		t.Errorf("the passthrough call is %+v", got)
	}
	f.wantStates(approval.Rejected, approval.Running, approval.Pending)
}

func TestNothingIsClaimedForAnAgentThatLostItsRight(t *testing.T) {
	f := newFixture(t, 0)
	f.afterHold = func() error { return approval.ErrUnauthenticated }
	reply := toolcall.Reply{Calls: []toolcall.Call{call("lookup", `{}`)}}
	_, err := f.begin("c-1", noHistory).Gate(t.Context(), reply)
	if !errors.Is(err, approval.ErrUnauthenticated) {
		t.Errorf("the error is %v", err)
	}
	f.wantStates(approval.Approved)
}

func TestAReplyThatCannotBeTrustedProposesNothing(t *testing.T) {
	f := newFixture(t, 0)
	calls := []toolcall.Call{call("lookup", `{}`)}
	for _, reply := range []toolcall.Reply{
		{Calls: calls, CutOff: true},
		{Calls: calls, Unsupported: errors.New("an old form")},
		{Calls: slices.Repeat(calls, 65)},
	} {
		f.wantWithheld(f.gateReply(f.begin("c-1", noHistory), reply), toolcall.Declined)
	}
	f.wantStates()
}

func TestAReferenceLeadsToALateApprovalOnce(t *testing.T) {
	f := newFixture(t, 0)
	first := f.turn("", noHistory, call("close", `{}`))
	f.wantWithheld(first, toolcall.Pending)
	f.decide(f.proposals()[0], approval.Approve)

	history := toolcall.History{AssistantTexts: []string{"Please wait." + first.Reference}}
	if news := f.news("", history); !strings.Contains(news, "call the tool again") {
		t.Errorf("the news is %q", news)
	}
	if news := f.news("", noHistory); news != "" {
		t.Errorf("another conversation's news is %q", news)
	}
	if outcome := f.turn("", history, call("close", `{}`)); len(outcome.Released) != 1 {
		t.Errorf("the outcome is %+v", outcome)
	}
	f.wantWithheld(f.turn("", history, call("close", `{}`)), toolcall.Started)
}

func TestAReferenceThatTheModelRepeatsIsRevoked(t *testing.T) {
	f := newFixture(t, 0)
	reference := f.turn("", noHistory, call("close", `{}`)).Reference
	if left := toolcall.WithoutReferences([]byte("Wait." + reference)); string(left) != "Wait." {
		t.Errorf("the model would be shown %q", left)
	}
	turn := f.begin("", noHistory)
	for _, letter := range reference {
		texts := []toolcall.Text{{Part: "0", Fragment: string(letter)}, {Part: "1", Fragment: "."}}
		f.ok(turn.RevokeReferences(t.Context(), texts))
	}
	if news := f.news("", toolcall.History{AssistantTexts: []string{reference}}); news != "" {
		t.Errorf("the reference still gives %q", news)
	}
}

func TestWhatNoLaterTurnCanFindIsCanceled(t *testing.T) {
	f := newFixture(t, 0)
	f.wantsJSON = true
	f.wantWithheld(f.turn("", noHistory, call("close", `{}`)), toolcall.Undecided)
	f.wantsJSON = false

	passing := f.turn("", noHistory, call("close", `{}`), call("search", `{}`)).Released[0]
	f.wantStates(approval.Canceled, approval.Canceled)
	if news := f.news("", resultOf(passing)); !strings.Contains(news, "close was canceled") {
		t.Errorf("the news is %q", news)
	}
}

func TestAResultEndsOnlyItsOwnProposal(t *testing.T) {
	f := newFixture(t, 0)
	first := f.turn("c-1", noHistory, call("lookup", `{}`)).Released[0]
	second := f.turn("c-2", noHistory, call("lookup", `{"n":2}`)).Released[0]
	f.begin("c-2", resultOf(first))
	f.wantStates(approval.Running, approval.Running)
	f.begin("c-2", resultOf(second))
	f.wantStates(approval.Running, approval.Succeeded)

	f.wantWithheld(f.turn("c-1", noHistory, call("lookup", `{}`)), toolcall.Started)
}

func TestTheModelHearsOnceWhyACallWasTurnedAway(t *testing.T) {
	f := newFixture(t, 0)
	f.wantWithheld(f.turn("c-1", noHistory, call("close", `{"n":"x"}`)), toolcall.Declined)
	for _, delivery := range []toolcall.Delivery{toolcall.NotDelivered, toolcall.ByModel} {
		turn := f.begin("c-1", noHistory)
		if news, err := turn.News(t.Context()); !strings.Contains(news, "invalid_arguments") {
			t.Errorf("the news is %q, %v", news, err)
		}
		turn.End(t.Context(), delivery)
	}
	if news := f.news("c-1", noHistory); news != "" {
		t.Errorf("the news after an answer is %q", news)
	}
}

func TestARepeatGetsAnOutcomeThatWasNotDelivered(t *testing.T) {
	f := newFixture(t, time.Minute)
	direct := f.broker.Direct(agent, "c-1", f.authenticate)
	propose := func() string {
		id, err := direct.Propose(t.Context(), call("send", `{}`))
		f.ok(err)
		return id
	}
	id := propose()
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	p, err := direct.Hold(ctx, id, func(approval.Proposal) { hangUp() })
	f.ok(err)
	f.decide(p, approval.Reject)

	if repeat := propose(); repeat != id {
		t.Fatalf("the repeat is %s, want %s", repeat, id)
	}
	p, err = direct.Hold(t.Context(), id, func(approval.Proposal) { t.Error("an ended proposal made progress") })
	f.ok(err)
	if p.State != approval.Rejected {
		t.Errorf("the proposal is %s", p.State)
	}
}

func TestARepeatOfWhatTheNewsShowsAsEditedGetsItsOutcome(t *testing.T) {
	f := newFixture(t, 0)
	f.turn("c-1", noHistory, call("close", `{"n":500}`))
	p := f.proposals()[0]
	for _, arguments := range []string{`{"n":50}`, `{"n":5}`} {
		edited, err := f.gate.Revise(t.Context(), approval.Person("ana"), p.ID, p.Digest, []byte(arguments))
		f.ok(err)
		p = edited
	}
	f.decide(p, approval.Approve)
	claim, err := f.gate.Claim(t.Context(), agent, p.ID)
	f.ok(err)
	report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded}
	_, err = f.gate.Report(t.Context(), agent, p.ID, report)
	f.ok(err)

	repeat := func() {
		turn := f.begin("c-1", noHistory)
		_, err := turn.News(t.Context())
		f.ok(err)
		f.gateReply(turn, toolcall.Reply{Calls: []toolcall.Call{call("close", `{"n":5}`)}})
		turn.End(t.Context(), toolcall.ByModel)
	}
	repeat()
	f.wantStates(approval.Succeeded)
	// The model has now replied knowing the outcome, so the same call is a new request.
	repeat()
	f.wantStates(approval.Succeeded, approval.Pending)
}

func TestAnUndeliveredOutcomeIsFoundByValueAndUnderItsOldKey(t *testing.T) {
	f := newFixture(t, 0)
	direct := f.broker.Direct(agent, "c-1", f.authenticate)
	id, err := direct.Propose(t.Context(), call("send", `{"n":40}`))
	f.ok(err)
	old, err := f.gate.Propose(t.Context(), agent, toolcall.NewRequest(call("send", `{"n":7.0}`), "c-1", ""))
	f.ok(err)
	_, err = f.memos.Remember(t.Context(), old.ID, time.Hour, "undelivered", "bot", "c-1", "send", `{"n":7.0}`)
	f.ok(err)
	for _, p := range f.proposals() {
		f.decide(p, approval.Approve)
		_, err = f.gate.Wait(t.Context(), agent, p.ID)
		f.ok(err)
	}
	for arguments, want := range map[string]string{`{"n": 40.0}`: id, `{"n": 7.0}`: old.ID} {
		if repeat, err := direct.Propose(t.Context(), call("send", arguments)); repeat != want {
			t.Errorf("a repeat with %s gave %s, %v; want %s", arguments, repeat, err, want)
		}
	}
}

func TestFactsAreLookedUpSideBySide(t *testing.T) {
	f := newFixture(t, 0)
	outcome := f.turn("c-1", noHistory, call("slow", `{"n":1}`), call("slow", `{"n":2}`))
	if len(outcome.Released) != 2 {
		t.Errorf("the outcome is %+v", outcome)
	}
}

func TestARetryReleasesNoneOfManyCallsAgain(t *testing.T) {
	f := newFixture(t, 0)
	var calls []toolcall.Call
	for n := range 64 {
		arguments := fmt.Appendf(nil, `{"n":%d}`, n)
		calls = append(calls, toolcall.Call{ID: fmt.Sprint(n), Name: "lookup", Arguments: arguments})
	}
	if first := f.turn("c-1", noHistory, calls...); len(first.Released) != 64 {
		t.Errorf("%d calls were released", len(first.Released))
	}
	f.wantWithheld(f.turn("c-1", noHistory, calls...), toolcall.Started)
}

func TestNewsIsBounded(t *testing.T) {
	f := newFixture(t, 0)
	var calls []toolcall.Call
	for n := range 20 {
		calls = append(calls, call("write", fmt.Sprintf(`{"text":"%d%s"}`, n, strings.Repeat("x", 6<<10))))
	}
	f.turn("c-1", noHistory, calls...)
	if news := f.news("c-1", noHistory); len(news) > 16<<10 || strings.Count(news, "Not run yet") != 20 {
		t.Errorf("the news of calls that wait has %d bytes", len(news))
	}
	for _, p := range f.proposals() {
		f.decide(p, approval.Approve)
	}
	if news := f.news("c-1", noHistory); len(news) > 64<<10 || !strings.Contains(news, string(calls[19].Arguments)) {
		t.Errorf("the news of approved calls has %d bytes, or lacks the newest", len(news))
	}
}

func TestAnOldResultIsNotTakenForThatOfALostCall(t *testing.T) {
	f := newFixture(t, 0)
	first := f.turn("c-1", noHistory, call("lookup", `{"n":1}`)).Released[0]
	first.ID = "renamed"
	f.turn("c-1", resultOf(first), call("lookup", `{"n":1}`))
	f.wantStates(approval.Succeeded, approval.Running)
	f.begin("c-1", resultOf(first))
	f.wantStates(approval.Succeeded, approval.Running)
}

func TestACallIsNewOnceItsOutcomeWasDelivered(t *testing.T) {
	f := newFixture(t, time.Minute)
	direct := f.broker.Direct(agent, "c-1", f.authenticate)
	id, err := direct.Propose(t.Context(), call("send", `{}`))
	f.ok(err)
	f.decide(f.proposals()[0], approval.Approve)
	_, err = direct.Hold(t.Context(), id, func(approval.Proposal) {})
	f.ok(err)
	_, err = direct.Propose(t.Context(), call("send", `{}`))
	f.ok(err)
	f.wantStates(approval.Succeeded, approval.Pending)
}

func TestADirectClientReachesNoClaimActionAndNoOtherScope(t *testing.T) {
	f := newFixture(t, 0)
	direct := f.broker.Direct(agent, "c-1", f.authenticate)
	f.ok(direct.CheckOffered(t.Context(), "send"))
	if direct.CheckOffered(t.Context(), "close") == nil {
		t.Error("a claim action is on offer")
	}
	f.turn("c-1", noHistory, call("close", `{}`))
	_, err := f.broker.Direct(agent, "c-2", f.authenticate).Propose(t.Context(), call("send", `{}`))
	f.ok(err)
	f.wantStates(approval.Pending, approval.Pending)
	for _, p := range f.proposals() {
		if err := direct.CheckProposal(t.Context(), p.ID); !errors.Is(err, approval.ErrNotFound) {
			t.Errorf("%s in %s gave %v", p.Action, p.Scope, err)
		}
	}
}

func TestAwait(t *testing.T) {
	f := newFixture(t, 0)
	proposed, err := f.gate.Propose(t.Context(), agent, toolcall.NewRequest(call("close", `{}`), "", ""))
	f.ok(err)
	await := func(ctx context.Context, check func(approval.Proposal) error) (approval.Proposal, error) {
		options := toolcall.AwaitOptions{Wait: toolcall.WaitAs(f.gate, agent), Check: check, Interval: time.Millisecond}
		return toolcall.Await(ctx, proposed, options)
	}

	refusal := errors.New("the check failed")
	p, err := await(t.Context(), func(approval.Proposal) error { return refusal })
	if !errors.Is(err, refusal) || p.State != approval.Pending {
		t.Errorf("a failed check gave %s, %v", p.State, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, err = await(ctx, func(approval.Proposal) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || p.State != approval.Pending {
		t.Errorf("an interruption gave %s, %v", p.State, err)
	}

	checks := 0
	p, err = await(t.Context(), func(p approval.Proposal) error {
		checks++
		if checks == 3 {
			f.decide(p, approval.Approve)
		}
		return nil
	})
	if err != nil || p.State != approval.Approved || checks != 3 {
		t.Errorf("an approval at the third check gave %s, %v after %d checks", p.State, err, checks)
	}
}
