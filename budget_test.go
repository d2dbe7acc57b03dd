package visto_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
)

// limitRefunds adds a budget of money for each scope and day, and returns it to be changed before the gate opens.
func (f *fixture) limitRefunds(limit string) *approval.Budget {
	f.config.Budgets = []approval.Budget{{
		Name: "per-customer", Actions: []string{"refund"}, Amount: "args.amount", Per: "scope",
		Limit: limit, Within: 24 * time.Hour,
	}}
	return &f.config.Budgets[0]
}

var orders atomic.Int64

// spend is a request that repeats no other.
func spend(scope, amount string) visto.Request {
	request := refund(fmt.Sprintf(`{"amount":%s,"order":%d}`, amount, orders.Add(1)))
	request.Scope = scope
	return request
}

func TestABudgetIsExactAcrossGates(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.limitRefunds("20")
		gates := []*visto.Gate{f.open(), f.open(), f.open()}
		var group errgroup.Group
		for i := range 60 {
			group.Go(func() error {
				_, err := gates[i%3].Propose(t.Context(), bot, spend("customer-17", "5"))
				return err
			})
		}
		f.ok(group.Wait())
		check.Equal(t, "how many wait for a person", f.list(approval.Filter{State: approval.Pending}).Total, 56)
		check.Eventually(t, "four have run", func() bool {
			return f.list(approval.Filter{State: approval.Succeeded}).Total == 4
		})
		f.wantState(f.wait(f.submit(spend("customer-23", "5"))), approval.Succeeded)
	})
}

func TestWhatABudgetCounts(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.action.Approval.Exempt = true
		f.limitRefunds("0.3")
		f.open()
		madeUp := func(letter string) string { return "chat-" + strings.Repeat(letter, 26) }
		for _, c := range []struct{ scope, amount, before, state string }{
			{"a", "0.1", "0", "approved"},
			{"a", "0.2", "0.1", "approved"},
			{"a", "-5", "0.3", "approved"},
			{"a", "0.000001", "0.3", "pending"},
			{"", "0.1", "0", "approved"},
			{madeUp("a"), "1e-1", "0.1", "approved"},
			{madeUp("b"), "0.2", "0.2", "pending"},
			{"chat-17", "0.2", "0", "approved"},
		} {
			p := f.submit(spend(c.scope, c.amount))
			if use := p.Budgets[0]; use.Before != c.before || string(p.State) != c.state {
				t.Errorf("%v is %s, with %+v", c, p.State, use)
			}
		}
		for _, bad := range []string{`"5"`, `null`, `0.10000000000000000001`} {
			_, err := f.Propose(t.Context(), bot, spend("a", bad))
			check.Fails(t, approval.ErrDeniedByRule)(nil, err)
			check.Contains(t, err.Error(), "the budget per-customer could not be evaluated")
		}
	})
}

func TestABudgetThatDeniesNamesItselfAndTakesNothing(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.config.Actions = append(f.config.Actions, visto.Action{Name: "note"})
		f.config.Budgets = []approval.Budget{{
			Name: "calls", Actions: []string{"refund", "note"}, Limit: "2", Within: time.Hour,
			Over: approval.Over{Deny: "Too many calls."},
		}}
		f.open()
		first := f.propose()
		f.submit(visto.Request{Action: "note", Arguments: []byte(`{}`)})
		check.Equal(t, "the answer to a repeat", f.propose().ID, first.ID)
		first = f.must(f.revise(bot, first, amount("11")))
		for range 2 {
			_, err := f.Propose(t.Context(), bot, ofAmount(1))
			check.Fails(t, approval.ErrDeniedByRule)(nil, err)
			check.Contains(t, err.Error(), "the budget calls refuses it", "Too many calls.")
		}
		f.must(f.Cancel(t.Context(), bot, first.ID, ""))
		f.submit(ofAmount(1))
	})
}

func TestBeingOverOnlyAddsToWhatTheRulesRequire(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		fin, both := approval.Person("fin", "finance"), approval.Person("both", "finance", "support")
		rights := map[string]approval.Principal{"ana": ana, "bea": bea, "fin": fin, "both": both}
		f.config.Directory = func(_ context.Context, name string) (approval.Principal, error) {
			return rights[name], nil
		}
		f.action.Run = nil
		f.exemptUpTo(5)
		f.action.Approval.Rules = append(f.action.Approval.Rules, approval.Rule{When: "args.amount > 100", Quorum: 2})
		f.limitRefunds("0").Over.Groups = []string{"finance"}
		f.open()
		for _, c := range []struct {
			amount    string
			approvers []approval.Principal
		}{
			{"5", []approval.Principal{fin}},
			{"50", []approval.Principal{fin, ana}},
			{"50", []approval.Principal{ana, bea, fin}},
			{"50", []approval.Principal{both}},
			{"500", []approval.Principal{fin, both, ana}},
		} {
			p := f.submit(spend("a", c.amount))
			for _, approver := range c.approvers {
				f.wantState(p, approval.Pending)
				f.must(f.approve(approver, p))
			}
			f.restart()
			_, err := f.Claim(t.Context(), bot, p.ID)
			f.ok(err)
		}
		check.Fails(t, approval.ErrNotFound)(f.approve(ana, f.submit(spend("a", "5"))))

		// Leaving the one group voids an approval that counted for both.
		p := f.must(f.approve(both, f.submit(spend("a", "50"))))
		rights["both"] = approval.Person("both", "support")
		check.Fails(t, approval.ErrWrongState)(f.Claim(t.Context(), bot, p.ID))
		f.must(f.approve(ana, f.wantState(p, approval.Pending)))
		f.wantState(p, approval.Pending)
	})
}

func TestAChangeOfRulesTakesNothingFromABudget(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		calls := approval.Budget{
			Name: "calls", Actions: []string{"refund"}, Limit: "1", Within: time.Minute,
			Over: approval.Over{Deny: "Too many calls."},
		}
		f.limitRefunds("25")
		f.config.Budgets = append(f.config.Budgets, calls)
		f.open()
		var queue []approval.Proposal
		for range 3 {
			queue = append(queue, f.submit(spend("a", "10")))
			f.advance(2 * time.Minute)
		}

		calls.Name = "new-calls"
		f.config.Budgets = append(f.config.Budgets, calls)
		f.action.Approval.Groups = []string{"sales"}
		f.restart()
		want := []string{"0 false []", "10 false []", "20 true [sales]"}
		for i, p := range queue {
			p = f.wantState(p, approval.Pending)
			check.Equal(t, "the revision", p.Revision, 2)
			check.Equal(t, "how many budgets it draws on", len(p.Budgets), 2)
			money := p.Budgets[1]
			check.Equal(t, "its charge", fmt.Sprintf("%s %t %s", money.Before, money.Over, money.Groups), want[i])
		}
		check.Equal(t, "the total", f.submit(spend("a", "1")).Budgets[2].Before, "30")
	})
}

func TestTotalsOutlastRetentionAndNameNobody(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.Retention = time.Hour
		budget := f.limitRefunds("100")
		f.open()
		paid := f.run(spend("customer-17", "60"))
		f.advance(2 * time.Hour)
		f.await(paid, func(p approval.Proposal) bool { return p.Erased })
		check.Lacks(t, f.db.Dump(t), "customer-17")
		waiting := f.must(f.Propose(t.Context(), bot, spend("customer-17", "1")))
		check.Equal(t, "the total", waiting.Budgets[0].Before, "60")

		// A new limit or window voids nothing, is logged, and stops a gate that has the old one.
		for within, want := range map[time.Duration]string{time.Hour: "1", 48 * time.Hour: "61"} {
			old := f.Gate
			budget.Within = within
			f.open()
			check.Fails(t, approval.ErrUnavailable)(old.Propose(t.Context(), bot, spend("customer-17", "1")))
			check.Equal(t, "the total", f.submit(spend("customer-17", "0")).Budgets[0].Before, want)
		}
		check.Equal(t, "the digest", f.wantState(waiting, approval.Pending).Digest, waiting.Digest)
		check.Contains(t, f.db.Dump(t), `"within_ms":172800000`)
	})
}

// The test works out each total by itself, from the proposals as they stand.
func TestTheLedgerFollowsTheProposals(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.action.Approval.DecideWithin = 30 * time.Hour
		f.exemptUpTo(5)
		f.limitRefunds("30")
		f.open()
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		anyAmount := func() string { return pick("0.1", "4.75", "5", "19.90", "-3") }

		// takenAt is on the test's own clock, which moves in steps of five hours, and never to the window's very edge.
		takenAt := map[string]time.Duration{}
		held := func(scope, except string) string {
			total := new(big.Rat)
			for _, p := range f.list(approval.Filter{Scope: scope, Limit: 500}).Items {
				inWindow := time.Duration(f.skew.Load())-takenAt[p.ID] < 24*time.Hour
				if p.ID != except && inWindow && (p.State.Open() || p.State == approval.Succeeded || p.Restored) {
					amount, _ := exactjson.ParseDecimal(p.Budgets[0].Amount)
					total.Add(total, amount)
				}
			}
			return exactjson.FormatDecimal(total)
		}
		var made []approval.Proposal
		took := func(p approval.Proposal, want string) {
			t.Helper()
			check.Equal(t, "the total before "+string(p.Arguments), p.Budgets[0].Before, want)
			takenAt[p.ID] = time.Duration(f.skew.Load())
			made = append(made, p)
		}

		for range 120 {
			step := pick("propose", "propose", "propose", "revise", "reject", "cancel", "run", "run", "wait", "reopen")
			if step == "propose" || len(made) == 0 {
				scope := pick("a", "b")
				want := held(scope, "")
				took(f.submit(spend(scope, anyAmount())), want)
				continue
			}
			recent := made[max(0, len(made)-4):]
			p := f.must(f.Get(t.Context(), bot, recent[random.IntN(len(recent))].ID))
			// A step that the proposal's state rules out is refused, and must then change no total either.
			switch step {
			case "revise":
				want := held(p.Scope, p.ID)
				if revised, err := f.revise(bot, p, string(spend("", anyAmount()).Arguments)); err == nil {
					took(revised, want)
				}
			case "reject":
				_, _ = f.decide(ana, p, approval.Reject, "")
			case "cancel":
				_, _ = f.Cancel(t.Context(), bot, p.ID, "")
			case "run":
				_, _ = f.approve(ana, p)
				claim, _ := f.Claim(t.Context(), bot, p.ID)
				state := approval.State(pick("succeeded", "failed", "unknown"))
				_, _ = f.Report(t.Context(), bot, p.ID, approval.Report{ClaimToken: claim.Token, State: state})
				_, _ = f.Resolve(t.Context(), ana, p.ID, approval.State(pick("failed", "")), "I looked.")
			case "wait":
				f.advance(5 * time.Hour)
			case "reopen":
				f.ok(f.Close())
				if pick("restart", "restore") == "restore" {
					f.ok(store.MarkRestored(t.Context(), f.db.Database))
				}
				f.open()
			}
		}
		check.Contains(t, f.log(), "revised:bot", "rejected", "canceled", "expired", "resolved", "restored")
	})
}

func TestOpenRefusesABudgetThatCannotWork(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		for want, change := range map[string]func(*approval.Budget){
			`"refnud" is not a listed action`: func(b *approval.Budget) { b.Actions = []string{"refnud"} },
			"at least one action":             func(b *approval.Budget) { b.Actions = nil },
			"amuont":                          func(b *approval.Budget) { b.Amount = "args.amuont" },
			"its amount: it must be a number": func(b *approval.Budget) { b.Amount = "scope" },
			"its per: it must be a text":      func(b *approval.Budget) { b.Per = "now" },
			"no lookup":                       func(b *approval.Budget) { b.Per = "facts.customer" },
			"its limit":                       func(b *approval.Budget) { b.Limit = "1,000" },
			"its window":                      func(b *approval.Budget) { b.Within = 24 },
			"keep one of the two":             func(b *approval.Budget) { b.Over.Deny, b.Over.Quorum = "No.", 2 },
			"holds a secret":                  func(b *approval.Budget) { b.Over.Deny = credential },
		} {
			change(f.limitRefunds("100"))
			_, err := visto.Open(t.Context(), f.db.Database, f.config)
			check.Contains(t, fmt.Sprint(err), want)
		}
	})
}
