package visto_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
)

func amount(n string) string { return `{"amount":` + n + `,"order":7}` }

func (f *fixture) revise(by approval.Principal, p approval.Proposal, arguments string) (approval.Proposal, error) {
	return f.Revise(f.t.Context(), by, p.ID, p.Digest, []byte(arguments))
}

// await reads a proposal again until the condition holds.
func (f *fixture) await(p approval.Proposal, holds func(approval.Proposal) bool) approval.Proposal {
	f.t.Helper()
	check.Eventually(f.t, "a change to the proposal", func() bool {
		p = f.must(f.Get(f.t.Context(), admin, p.ID))
		return holds(p)
	})
	return p
}

func TestRulesApplyToEveryRevision(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Rules = []approval.Rule{
			{When: "args.amount > 100", Quorum: 2},
			{When: "args.amount < 5 && proposer == 'bot'", Required: new(false)},
			{When: "args.amount > 1000", Deny: "Too much."},
		}
		f.open()
		denied := refund(amount("1000.01"))
		denied.IdempotencyKey = "key"
		f.refused(approval.ErrDeniedByRule, "Too much.")(f.Propose(t.Context(), bot, denied))
		f.refused(approval.ErrDeniedByRule, "could not be evaluated")(f.tryPropose(amount(`"1"`)))

		denied.Arguments = []byte(amount("100"))
		p := f.submit(denied) // a refusal has not used the key up
		p = f.must(f.revise(ana, p, amount("100.01")))
		check.Contains(t, fmt.Sprint(p.Quorum, " ", p.Rule), "2 args.amount > 100")
		f.wantState(f.must(f.approve(ana, p)), approval.Pending)
		f.refused(approval.ErrDeniedByRule)(f.revise(ana, p, amount("5000")))

		// Neither an approver's edit, nor the proposer's echo of it, runs unasked.
		p = f.wantState(f.must(f.revise(ana, p, amount("1"))), approval.Pending)
		p = f.wantState(f.must(f.revise(bot, p, amount("1"))), approval.Pending)
		p = f.wantState(f.must(f.revise(bot, p, amount("1"))), approval.Pending)
		f.wait(f.must(f.approve(bea, p)))

		small := f.wait(f.submit(refund(amount("2"))))
		check.Contains(t, fmt.Sprint(small.AuthorizedBy, len(small.Decisions), small.Message),
			"rule0Done: refund was allowed by rule")
		check.Contains(t, f.db.Dump(t), `"rule":2`, `"authorized_by":"rule"`)

		// A rule's number in the database is not taken on trust.
		forged := f.submit(refund(amount("500")))
		f.db.Exec(t, `UPDATE visto_proposals SET body = replace(body, '"rule":1', '"rule":0') WHERE id = $1`, forged.ID)
		f.wantState(f.wait(f.must(f.approve(ana, forged))), approval.Canceled)
		f.wantEffects(amount("1"), amount("2"))
	})
}

func TestARuleThatCannotWorkStopsTheStart(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		for want, rule := range map[string]approval.Rule{
			`no field "amuont"`:    {When: "has(args.amuont)", Quorum: 2},
			`no field "ordr"`:      {When: "'ordr' in args", Quorum: 2},
			`be like "7"`:          {When: "args.order in [1, '7']", Quorum: 2},
			`be like "5"`:          {When: "'5' < args.order", Quorum: 2},
			"rule 1: at character": {When: "args.amount >", Quorum: 2},
			"either deny":          {When: "true"},
			"keep one":             {When: "true", Quorum: 2, Required: new(false)},
		} {
			f.action.Approval.Rules = []approval.Rule{rule}
			_, err := visto.Open(t.Context(), f.db.Database, f.config)
			check.Contains(t, fmt.Sprint(err), want)
		}
	})
}

func TestChangedFactsVoidAnApproval(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		var paid, lookups atomic.Int64
		var down atomic.Bool
		f.action.Facts = func(context.Context, rawCall) (any, error) {
			lookups.Add(1)
			if down.Load() {
				return nil, errors.New("no answer to " + credential)
			}
			return map[string]any{"paid": paid.Load(), "echo": credential}, nil
		}
		f.open()
		p := f.propose()
		check.Contains(t, string(p.Facts), `{"echo":"[secret]","paid":0}`)
		f.propose()
		f.refused(approval.ErrNotFound)(f.revise(approval.Agent("other"), p, amount("1")))
		if lookups.Load() != 1 {
			t.Errorf("a repeat or a stranger caused a lookup")
		}

		paid.Add(1)
		changed := f.await(f.must(f.approve(ana, p)), func(p approval.Proposal) bool { return p.Revision == 2 })
		check.Equal(t, "the state", changed.State, approval.Pending)
		check.Contains(t, string(changed.PreviousFacts), `"paid":0`)
		check.Contains(t, string(changed.Facts), `"paid":1`)
		check.Contains(t, changed.Message, "facts changed")
		f.refused(approval.ErrStaleDigest)(f.approve(ana, p))

		down.Store(true)
		f.refused(approval.ErrUnavailable, "facts could not be fetched")(f.tryPropose(amount("3")))
		before := lookups.Load()
		p = f.await(f.must(f.approve(ana, changed)), func(approval.Proposal) bool { return lookups.Load() > before+2 })
		check.Contains(t, p.Message, "waits for its facts")
		down.Store(false)
		f.wantState(f.wait(p), approval.Succeeded)

		late := f.submit(refund(amount("4")))
		down.Store(true)
		f.must(f.approve(ana, late))
		f.advance(time.Hour)
		f.wantState(late, approval.Expired)
		down.Store(false)

		unsteady := f.submit(refund(amount("5")))
		for unsteady.State == approval.Pending {
			paid.Add(1)
			approved := f.must(f.approve(ana, unsteady))
			unsteady = f.await(approved, func(p approval.Proposal) bool { return p.State != approval.Approved })
		}
		check.Contains(t, fmt.Sprint(unsteady.Revision, unsteady.Message), "4Not run", "changed after every approval")

		altered := f.submit(refund(amount("6")))
		f.db.Exec(t, `UPDATE visto_proposals SET body = replace(body, '"paid":', '"owed":') WHERE id = $1`, altered.ID)
		f.wantState(altered, approval.Canceled)
		f.wantEffects(order7)
	})
}

func TestFactsThatARuleReadAreCheckedAgainBeforeTheRun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		var total atomic.Int64
		f.action.Facts = func(context.Context, rawCall) (any, error) {
			return json.RawMessage(fmt.Sprintf(`{"total":%d,"inexact":0.10000000000000000001}`, total.Load())), nil
		}
		f.action.Approval.Rules = []approval.Rule{
			{When: "args.amount > facts.total", Deny: "More than the order."},
			{When: "args.amount * 10 <= facts.total", Required: new(false)},
		}
		f.open()
		check.Fails(t, approval.ErrDeniedByRule)(f.tryPropose(order7))

		for _, c := range []struct {
			before, after int64
			state         approval.State
		}{
			{100, 100, approval.Succeeded},
			{100, 200, approval.Succeeded},
			{100, 50, approval.Pending},
			{100, 5, approval.Canceled},
			// What a person was asked about does not come to run unasked.
			{50, 100, approval.Pending},
		} {
			f.pause()
			total.Store(c.before)
			p := f.submit(spend("", "10"))
			if p.State == approval.Pending {
				f.must(f.approve(ana, p))
			}
			total.Store(c.after)
			f.restart()
			f.resume()
			p = f.await(p, func(p approval.Proposal) bool { return p.State == c.state })
			if c.state == approval.Canceled {
				check.Equal(t, "the cause", p.Ending.Cause, approval.DeniedByRule)
				check.Contains(t, p.Message, "More than the order.")
			} else {
				check.Contains(t, string(p.Facts), fmt.Sprint(`"total":`, c.after))
			}
		}
		f.ok(f.Close())
		check.Equal(t, "the runs", len(f.effects), 2)
	})
}

func TestNowIsWhenTheRevisionWasMade(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		closing := time.Now().Add(30 * time.Minute).UTC().Format(time.RFC3339)
		f.action.Approval.Rules = []approval.Rule{{When: "now < timestamp('" + closing + "')", Required: new(false)}}
		f.open()
		f.pause()
		early, revised := f.submit(ofAmount(1)), f.submit(ofAmount(2))
		f.advance(45 * time.Minute)
		f.restart()
		f.wantState(f.must(f.revise(bot, revised, amount("3"))), approval.Pending)
		f.resume()
		f.wantState(f.wait(early), approval.Succeeded)
	})
}

func TestAChangeOfRulesKeepsTheQueue(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.open()
		f.pause()
		unasked, nowAsked := f.submit(ofAmount(1)), f.submit(ofAmount(4))
		pending, approved := f.submit(ofAmount(20)), f.must(f.approve(ana, f.submit(ofAmount(30))))
		denied := f.submit(ofAmount(900))

		f.action.Approval.Groups = []string{"support", "sales"}
		f.action.Approval.Rules = []approval.Rule{
			{When: "args.amount > 500", Deny: "Too much."},
			{When: "args.amount != 4", Required: new(false)},
		}
		f.restart()
		f.resume()
		check.Equal(t, "the revision that ran", f.wantState(f.wait(unasked), approval.Succeeded).Revision, 2)
		check.Equal(t, "the cause", f.wantState(denied, approval.Canceled).Ending.Cause, approval.DeniedByRule)
		for _, before := range []approval.Proposal{nowAsked, pending, approved} {
			p := f.wantState(before, approval.Pending)
			if p.Revision != 2 || len(p.Decisions) > 0 || len(p.Groups) != 2 {
				t.Errorf("the proposal is %+v", p)
			}
			f.wantValidReceipt(p)
			check.Fails(t, approval.ErrStaleDigest)(f.approve(ana, before))
		}
		pending = f.must(f.revise(bot, f.wantState(pending, approval.Pending), amount("20")))
		f.wantState(f.wait(f.must(f.approve(ana, pending))), approval.Succeeded)

		f.action.Target = "another ledger"
		f.restart()
		check.Equal(t, "the cause", f.wantState(approved, approval.Canceled).Ending.Cause, approval.DefinitionChanged)
		f.wantEffects(amount("1"), amount("20"))
	})
}
