package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/replay"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

var bot, ana = approval.Agent("bot"), approval.Person("ana")

// A fixture is a gate with a clock that can be moved, and one action, "refund", which its proposer claims.
type fixture struct {
	*testing.T
	db      testdb.DB
	gate    *visto.Gate
	action  visto.Action
	budgets []approval.Budget
	skew    atomic.Int64
	orders  int
}

func newFixture(t *testing.T, db testdb.DB) *fixture {
	return &fixture{T: t, db: db, action: visto.Action{
		Name:     "refund",
		Schema:   []byte(`{"properties":{"order":{"type":"integer"},"amount":{"type":"number"}}}`),
		Approval: approval.Policy{Editable: []string{"amount"}, DecideWithin: 2 * time.Hour},
	}}
}

func (f *fixture) open(retention time.Duration) {
	if f.gate != nil {
		check.OK(f, f.gate.Close())
	}
	database := store.WithSkew(f.db.Database, func() time.Duration { return time.Duration(f.skew.Load()) })
	gate, err := visto.Open(f.Context(), database, visto.Config{
		Actions: []visto.Action{f.action}, Budgets: f.budgets, Retention: retention,
		SigningKeyFile: f.db.KeyFile, Logger: slog.New(slog.DiscardHandler),
	})
	check.OK(f, err)
	f.gate = gate
	f.Cleanup(func() { _ = gate.Close() })
}

func (f *fixture) now() time.Time { return time.Now().Add(time.Duration(f.skew.Load())) }

// advance moves the clock, and returns a time that is after every record so far and before every later one.
func (f *fixture) advance(by time.Duration) time.Time {
	f.skew.Add(int64(by))
	return f.now().Add(-time.Second)
}

func (f *fixture) exemptUpTo(amount int) {
	rule := approval.Rule{When: fmt.Sprint("args.amount <= ", amount), Required: new(false)}
	f.action.Approval.Rules = append(f.action.Approval.Rules, rule)
}

func (f *fixture) limit(limit string) {
	f.budgets = append(f.budgets, approval.Budget{
		Name: "money", Actions: []string{"refund"}, Amount: "args.amount", Per: "scope",
		Limit: limit, Within: time.Hour,
	})
}

func (f *fixture) arguments(amount any) []byte {
	f.orders++
	return fmt.Appendf(nil, `{"order":%d,"amount":%v}`, f.orders, amount)
}

func (f *fixture) tryPropose(scope string, amount any) (approval.Proposal, error) {
	request := approval.Request{Action: "refund", Scope: scope, Arguments: f.arguments(amount)}
	return f.gate.Propose(f.Context(), bot, request)
}

func (f *fixture) must(p approval.Proposal, err error) approval.Proposal {
	f.Helper()
	check.OK(f, err)
	return p
}

func (f *fixture) propose(amount int) approval.Proposal { return f.must(f.tryPropose("a", amount)) }

func (f *fixture) decide(p approval.Proposal, verdict approval.Verdict) (approval.Proposal, error) {
	return f.gate.Decide(f.Context(), ana, p.ID, approval.Answer{Verdict: verdict, Digest: p.Digest})
}

func (f *fixture) edit(by approval.Principal, p approval.Proposal, amount any) (approval.Proposal, error) {
	var old struct{ Order int }
	check.OK(f, json.Unmarshal(p.Arguments, &old))
	arguments := fmt.Appendf(nil, `{"order":%d,"amount":%v}`, old.Order, amount)
	return f.gate.Revise(f.Context(), by, p.ID, p.Digest, arguments)
}

// replay tries the action and the budgets as they now are in the fixture, whatever the gate was opened with.
func (f *fixture) replay(from time.Time) replay.Report {
	compiled, err := schema.Compile(f.action.Schema)
	check.OK(f, err)
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name: f.action.Name, Schema: compiled.JSON, Policy: f.action.Approval, HasFacts: true, Budgets: f.budgets,
	})
	check.OK(f, err)
	reader, closeStore, err := store.Inspect(f.Context(), f.db.Database)
	check.OK(f, err)
	report, err := replay.Run(f.Context(), reader, replay.Options{
		Actions:  map[string]replay.Action{f.action.Name: {Schema: compiled, Definition: definition}},
		From:     from,
		Progress: func(int64, int64) {},
	})
	check.OK(f, errors.Join(err, closeStore()))
	return report
}

// A history is a random run of a gate.
type history struct {
	*fixture
	random    *rand.Rand
	proposals []approval.Proposal
	tokens    map[string]string
	denials   []time.Time
}

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func (h *history) amount() string { return pick(h.random, "0.1", "2.9", "3", "5", "5", "7", "-1") }

func (h *history) proposeAny() {
	p, err := h.tryPropose(pick(h.random, "a", "a", "b"), h.amount())
	if errors.Is(err, approval.ErrDeniedByRule) {
		h.denials = append(h.denials, h.now())
		return
	}
	h.proposals = append(h.proposals, h.must(p, err))
}

// changeAny takes one of the latest proposals a step further. Many such steps are refused, which is on record too.
func (h *history) changeAny() {
	ctx := h.Context()
	p := pick(h.random, h.proposals[max(0, len(h.proposals)-4):]...)
	p = h.must(h.gate.Get(ctx, bot, p.ID))
	var err error
	switch roll := h.random.IntN(6); {
	case roll == 0:
		_, err = h.edit(pick(h.random, bot, ana), p, h.amount())
	case roll == 1:
		_, err = h.gate.Cancel(ctx, bot, p.ID, "")
	case p.State == approval.Pending:
		_, err = h.decide(p, pick(h.random, approval.Approve, approval.Reject))
	case p.State == approval.Approved:
		var claim approval.Claim
		claim, err = h.gate.Claim(ctx, bot, p.ID)
		h.tokens[p.ID] = claim.Token
	case p.State == approval.Unknown:
		_, err = h.gate.Resolve(ctx, ana, p.ID, approval.Failed, "I looked.")
	default:
		state := pick(h.random, approval.Succeeded, approval.Failed, approval.Unknown)
		_, err = h.gate.Report(ctx, bot, p.ID, approval.Report{ClaimToken: h.tokens[p.ID], State: state})
	}
	if _, isRefusal := errors.AsType[*approval.Error](err); !isRefusal {
		check.OK(h, err)
	}
}

// refresh reads every open proposal again, which also records the deadlines that have passed.
func (h *history) refresh() {
	for i, p := range h.proposals {
		if p.State.Open() {
			h.proposals[i] = h.must(h.gate.Get(h.Context(), bot, p.ID))
		}
	}
}

func (h *history) recordedSince(from time.Time) replay.Report {
	want := replay.Report{From: from, UnaskedButRefused: []string{}}
	for _, p := range h.proposals {
		if p.CreatedAt.Before(from) {
			continue
		}
		want.Proposals++
		if p.Quorum == 0 {
			want.Unasked++
		} else {
			want.Asked++
		}
	}
	for _, at := range h.denials {
		if at.After(from) {
			want.DeniedRequests.Denied++
		}
	}
	return want
}

func TestAnUnchangedConfigurationReproducesTheRecord(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		// Each database gets a history of its own.
		seed := uint64(1)
		if db.URL != "" {
			seed = 2
		}
		h := &history{fixture: newFixture(t, db), random: rand.New(rand.NewPCG(seed, 16)), tokens: map[string]string{}}
		h.exemptUpTo(5)
		h.limit("11")
		h.budgets = append(h.budgets, approval.Budget{
			Name: "calls", Actions: []string{"refund"}, Limit: "5", Within: 20 * time.Minute,
			Over: approval.Over{Deny: "Too many."},
		})
		h.open(0)
		var starts []time.Time
		for round := range 10 {
			starts = append(starts, h.advance(pick(h.random, 7*time.Minute, 13*time.Minute, 31*time.Minute)))
			h.refresh()
			if round == 6 {
				check.OK(t, store.MarkRestored(t.Context(), db.Database))
				h.open(0)
			}
			for range 6 {
				h.proposeAny()
				h.changeAny()
				h.changeAny()
			}
		}
		h.refresh()

		if all := h.recordedSince(starts[0]); all.Unasked < 5 || all.Asked < 5 || all.DeniedRequests.Denied < 3 {
			t.Fatalf("the history is too plain to show anything: %+v", all)
		}
		for _, from := range starts {
			if got, want := h.replay(from), h.recordedSince(from); !reflect.DeepEqual(got, want) {
				t.Errorf("the replay gave\n%+v; want\n%+v", got, want)
			}
		}
	})
}

func TestWhatWouldHaveRunKeepsItsAmountAndIsListed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	f.action.Approval.Rules = []approval.Rule{{When: "args.amount == 1", Deny: "Too little."}}
	f.open(0)
	from := f.advance(time.Minute)
	rejected := f.must(f.decide(f.propose(5), approval.Reject))
	edited := f.must(f.edit(ana, f.propose(4), 2))
	f.must(f.decide(edited, approval.Reject))
	check.Fails(t, approval.ErrDeniedByRule)(f.tryPropose("a", 1))
	// The three above have taken all 10, so this one is asked about. Being rejected, it gives its 2 back.
	f.must(f.decide(f.propose(2), approval.Reject))
	f.propose(0)
	f.propose(100)

	f.action.Approval.Rules = []approval.Rule{{When: "args.amount > 50", Deny: "Too much."}}
	f.exemptUpTo(5)
	f.limit("10")
	want := replay.Report{
		From: from, Proposals: 5, Counts: replay.Counts{Unasked: 3, Asked: 1, Denied: 1}, Changed: 4,
		UnaskedButRefused: []string{rejected.ID, edited.ID}, DeniedRequests: replay.Counts{Unasked: 1},
	}
	if got := f.replay(from); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v; want\n%+v", got, want)
	}
}

func TestALateResultTakesTheAmountAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	f.exemptUpTo(5)
	f.limit("5")
	f.open(0)
	from := f.advance(time.Minute)
	p := f.propose(5)
	claim, err := f.gate.Claim(t.Context(), bot, p.ID)
	check.OK(t, err)
	f.advance(10 * time.Minute)
	f.must(f.gate.Resolve(t.Context(), ana, p.ID, approval.Failed, "I saw no refund."))
	f.must(f.gate.Cancel(t.Context(), bot, f.propose(5).ID, ""))
	report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded}
	check.Fails(t, approval.ErrWrongState)(f.gate.Report(t.Context(), bot, p.ID, report))
	f.propose(5)

	got := f.replay(from)
	check.Equal(t, "the counts", got.Counts, replay.Counts{Unasked: 2, Asked: 1})
	check.Equal(t, "how many differ", got.Changed, 0)
}

func TestARestoreKeepsTheAmountOnlyOfARunThatItInterrupts(t *testing.T) {
	t.Parallel()
	for state, want := range map[approval.State]replay.Counts{
		approval.Running: {Unasked: 1, Asked: 1},
		approval.Unknown: {Unasked: 2},
	} {
		f := newFixture(t, testdb.SQLite(t))
		f.exemptUpTo(5)
		f.limit("5")
		f.open(0)
		from := f.advance(time.Minute)
		p := f.propose(5)
		claim, err := f.gate.Claim(t.Context(), bot, p.ID)
		check.OK(t, err)
		if state == approval.Unknown {
			f.must(f.gate.Report(t.Context(), bot, p.ID, approval.Report{ClaimToken: claim.Token, State: state}))
		}
		check.OK(t, store.MarkRestored(t.Context(), f.db.Database))
		f.open(0)
		f.must(f.gate.Resolve(t.Context(), ana, p.ID, approval.Failed, "I saw no refund."))
		f.propose(5)

		got := f.replay(from)
		check.Equal(t, "the counts if it was "+string(state), got.Counts, want)
		check.Equal(t, "how many differ", got.Changed, 0)
	}
}

func TestTheLoggedFactsAndTimesAreUsed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	var total atomic.Int64
	f.action.Facts = func(context.Context, visto.Call[json.RawMessage]) (any, error) {
		return map[string]int64{"total": total.Load()}, nil
	}
	f.action.Approval.Rules = []approval.Rule{{When: "args.amount < facts.total", Required: new(false)}}
	f.open(0)
	from := f.advance(time.Minute)
	total.Store(10)
	stillSmall, noLongerSmall := f.propose(1), f.propose(5)
	wasLarge := f.must(f.decide(f.propose(20), approval.Approve))
	total.Store(3)
	_, err := f.gate.Claim(t.Context(), bot, stillSmall.ID)
	check.OK(t, err)
	check.Fails(t, approval.ErrWrongState)(f.gate.Claim(t.Context(), bot, noLongerSmall.ID))
	total.Store(30)
	check.Fails(t, approval.ErrWrongState)(f.gate.Claim(t.Context(), bot, wasLarge.ID))
	later := f.advance(time.Minute)
	f.propose(1)

	got := f.replay(from)
	check.Equal(t, "the counts", got.Counts, replay.Counts{Unasked: 2, Asked: 2})
	check.Equal(t, "how many differ", got.Changed, 0)

	when := fmt.Sprintf("now > timestamp(%q)", later.Format(time.RFC3339))
	f.action.Approval.Rules = []approval.Rule{{When: when, Deny: "Closed."}}
	check.Equal(t, "the counts by the time", f.replay(from).Counts, replay.Counts{Asked: 3, Denied: 1})
}

func TestNewFactsTakeAgainOnlyWhatTheyChange(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	var price atomic.Int64
	f.action.Facts = func(context.Context, visto.Call[json.RawMessage]) (any, error) {
		return map[string]int64{"price": price.Load()}, nil
	}
	f.exemptUpTo(5)
	f.limit("10")
	f.budgets[0].Amount = "facts.price"
	f.budgets = append(f.budgets, approval.Budget{
		Name: "calls", Actions: []string{"refund"}, Limit: "1", Within: time.Minute,
		Over: approval.Over{Deny: "Too many."},
	})
	f.open(0)
	from := f.advance(time.Minute)
	price.Store(1)
	first := f.propose(1)
	f.advance(2 * time.Minute)
	second := f.propose(1)
	f.advance(2 * time.Minute)

	price.Store(6)
	_, err := f.gate.Claim(t.Context(), bot, first.ID)
	check.OK(t, err)
	check.Fails(t, approval.ErrWrongState)(f.gate.Claim(t.Context(), bot, second.ID))
	check.Equal(t, "the second", f.must(f.gate.Get(t.Context(), bot, second.ID)).State, approval.Pending)
	check.Equal(t, "the total", f.propose(1).Budgets[1].Before, "12")

	got := f.replay(from)
	check.Equal(t, "the counts", got.Counts, replay.Counts{Unasked: 1, Asked: 2})
	check.Equal(t, "how many differ", got.Changed, 0)
}

func TestItSaysWhatItCouldNotJudge(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testdb.SQLite(t))
	f.open(0)
	from := f.advance(time.Minute)
	old := f.must(f.decide(f.propose(1), approval.Reject))
	later := f.advance(30 * time.Minute)
	f.propose(2)
	f.propose(200)
	f.open(10 * time.Minute)
	check.Eventually(t, "it is erased", func() bool { return f.must(f.gate.Get(t.Context(), bot, old.ID)).Erased })

	f.limit("10")
	f.action.Schema = []byte(`{"properties":{"order":{},"amount":{"maximum":100}}}`)
	want := replay.Counts{Asked: 1, Unjudged: replay.Unjudged{Erased: 1, InvalidArguments: 1}}
	check.Equal(t, "the counts", f.replay(from).Counts, want)
	check.Equal(t, "those missing from before", f.replay(later).UnjudgedBefore, 1)

	f.budgets[0].Per = "facts.customer"
	check.Equal(t, "without facts", f.replay(from).Unjudged, replay.Unjudged{Erased: 1, NoFacts: 2})

	f.action.Name = "other"
	check.Equal(t, "without the action", f.replay(from).Unjudged, replay.Unjudged{Erased: 1, UnlistedAction: 2})
}
