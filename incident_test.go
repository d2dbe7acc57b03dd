package visto_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
)

// These tests are about the operator's control when something has gone wrong.

func (f *fixture) pause() {
	f.t.Helper()
	_, err := f.Pause(f.t.Context(), admin, "")
	f.ok(err)
}

func (f *fixture) resume() {
	f.t.Helper()
	_, err := f.Resume(f.t.Context(), admin, "")
	f.ok(err)
}

func (f *fixture) exemptUpTo(limit int) {
	f.action.Approval.Rules = []approval.Rule{{When: fmt.Sprint("args.amount <= ", limit), Required: new(false)}}
}

func TestAnApproverCanCancelUntilTheStart(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.open()
		f.pause()
		p := f.propose()
		check.Fails(t, approval.ErrForbidden)(f.Cancel(t.Context(), ana, p.ID, ""))
		f.must(f.approve(ana, p))
		_, err := f.decide(ana, p, approval.Reject, "")
		check.Contains(t, fmt.Sprint(err), "can be canceled until it starts")
		check.Fails(t, approval.ErrNotFound)(f.Cancel(t.Context(), approval.Person("eva", "sales"), p.ID, ""))
		check.Equal(t, "who canceled", f.must(f.Cancel(t.Context(), bea, p.ID, "no")).Ending.By, "bea")

		f.resume()
		check.Fails(t, approval.ErrWrongState)(f.Cancel(t.Context(), ana, f.run(ofAmount(1)).ID, ""))
		f.wantEffects(amount("1"))
	})
}

func TestNothingOfADisabledAgentStartsUnasked(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.open()
		s, err := store.Open(t.Context(), f.db.Database, f.db.KeyFile)
		f.ok(err)
		defer s.Close()
		accounts := identity.New(s.Accounts(), secret.NewSet())
		agent := identity.Ref{Kind: approval.KindAgent, Name: "bot"}
		f.ok(accounts.Add(t.Context(), admin, identity.Account{Kind: agent.Kind, Name: agent.Name}))

		f.pause()
		unasked := f.submit(ofAmount(1))
		approved := f.must(f.approve(ana, f.submit(ofAmount(10))))
		// Being enabled again revives nothing.
		f.ok(accounts.Disable(t.Context(), admin, agent))
		f.ok(accounts.Enable(t.Context(), admin, agent))
		f.advance(time.Second)
		ofALostAction := f.submit(ofAmount(2))
		f.wantState(ofALostAction, approval.Approved)
		f.ok(accounts.Change(t.Context(), admin, agent, func(a *identity.Account) { a.Actions = []string{"other"} }))

		f.resume()
		f.wantState(f.wait(approved), approval.Succeeded)
		for _, p := range []approval.Proposal{unasked, ofALostAction} {
			check.Equal(t, "the cause", f.wantState(p, approval.Canceled).Ending.Cause, approval.ProposerDisabled)
		}
		f.wantEffects(amount("10"))
	})
}

func TestAnAdministratorCancelsAllOfAProposer(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		ran := f.run(ofAmount(100))
		f.pause()
		f.must(f.approve(ana, f.submit(ofAmount(101))))
		f.submitMany(40, ofAmount)
		scoped := f.submit(visto.Request{Action: "refund", Arguments: []byte(order7), Scope: "customer-17"})
		others := f.must(f.Propose(t.Context(), approval.Agent("other"), refund(order7)))

		all := approval.Cancellation{Proposer: " bot ", Comment: "it ran away"}
		check.Fails(t, approval.ErrForbidden)(f.CancelAll(t.Context(), ana, all))
		check.Fails(t, approval.ErrForbidden)(f.CancelAll(t.Context(), bot, all))
		check.Fails(t, approval.ErrInvalidRequest)(f.CancelAll(t.Context(), admin, approval.Cancellation{}))
		for _, step := range []struct {
			selection approval.Cancellation
			want      int
		}{
			{approval.Cancellation{Proposer: "bot", Action: "other"}, 0},
			{approval.Cancellation{Proposer: "bot", Scope: "customer-17", Comment: "this one"}, 1},
			{all, 41},
			{all, 0},
		} {
			canceled, err := f.CancelAll(t.Context(), admin, step.selection)
			f.ok(err)
			check.Equal(t, fmt.Sprint("how many of ", step.selection), canceled, step.want)
		}
		check.Equal(t, "the comment", f.wantState(scoped, approval.Canceled).Ending.Comment, "this one")
		f.wantState(ran, approval.Succeeded)
		f.wantState(others, approval.Pending)
		f.resume()
		f.wantEffects(amount("100"))
	})
}

func TestEachChangeOfADefinitionIsLoggedWithItsText(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.open()
		f.action.Description, f.action.Concurrency = "Better words.", 3
		f.restart()
		f.wantLog("")

		f.exemptUpTo(5000)
		f.action.Approval.Rules[0].When += " && scope != '" + credential + "'"
		f.action.Version = "run --password=unknown-to-visto"
		f.restart()
		f.wantLog("action_changed")
		check.Contains(t, f.db.Dump(t), `"when":"args.amount <= 5"`, `"when":"args.amount <= 5000 && scope != '`)
		check.Lacks(t, f.db.Dump(t), "unknown-to-visto")

		f.action.Name = "renamed"
		f.restart()
		f.wantLog("action_changed action_changed action_changed")
	})
}

func TestTheConfigurationStartedLastIsInForce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.Actions = append(f.config.Actions, visto.Action{Name: "note"})
		f.action = &f.config.Actions[0]
		note := visto.Request{Action: "note", Arguments: []byte(`{}`)}
		f.exemptUpTo(5000)
		f.config.Retention = time.Hour
		old := f.open()
		ended := f.must(f.Cancel(t.Context(), bot, f.submit(note).ID, ""))
		f.pause()
		waiting := f.submit(ofAmount(1))

		// A guest changes nothing, whatever its actions.
		f.exemptUpTo(0)
		f.config.Retention = 0
		f.config.Guest = true
		f.open()
		f.ok(old.Ping(t.Context()))
		f.wantState(waiting, approval.Approved)

		f.config.Guest = false
		f.open()
		f.resume()
		f.wantState(waiting, approval.Pending)
		f.ok(f.Ping(t.Context()))
		check.Contains(t, fmt.Sprint(old.Ping(t.Context())), "another configuration", "restarted: refund")
		check.Fails(t, approval.ErrUnavailable)(old.Propose(t.Context(), bot, ofAmount(100)))
		p := f.submit(ofAmount(100))
		approve := approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
		check.Fails(t, approval.ErrUnavailable)(old.Decide(t.Context(), ana, p.ID, approve))
		f.must(old.Propose(t.Context(), bot, note))

		// The old gate's sweep expires the proposal, and would by then have erased the other.
		f.ok(f.Close())
		f.Gate = old
		f.advance(25 * time.Hour)
		check.Eventually(t, "the sweep has run", func() bool { return strings.Contains(f.log(), "expired") })
		check.Equal(t, "whether it was erased", f.wantState(ended, approval.Canceled).Erased, false)
		f.wantEffects()
	})
}

func TestDeniedArgumentsAreLoggedAndErased(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Rules = []approval.Rule{{When: "args.amount > 100", Deny: "Too much."}}
		f.config.Retention = time.Hour
		f.open()
		request := visto.Request{Action: "refund", Arguments: []byte(amount("8841")), Scope: "customer-17"}
		check.Fails(t, approval.ErrDeniedByRule)(f.Propose(t.Context(), bot, request))
		long := `{"amount":8843,"note":"` + strings.Repeat("x", 20<<10) + `the end","order":7}`
		check.Fails(t, approval.ErrDeniedByRule)(f.tryPropose(long))
		p := f.propose()
		check.Fails(t, approval.ErrDeniedByRule)(f.revise(bot, p, amount("8842")))
		f.must(f.Cancel(t.Context(), bot, p.ID, ""))
		texts := []string{`"arguments":` + amount("8841"), amount("8842"), `\"amount\":8843`, "customer-17"}
		check.Contains(t, f.db.Dump(t), texts...)
		check.Lacks(t, f.db.Dump(t), "the end")

		f.advance(2 * time.Hour)
		check.Eventually(t, "both are erased", func() bool { return strings.Count(f.log(), "erased") == 2 })
		check.Lacks(t, f.db.Dump(t), texts...)
	})
}

func TestOneKindOfRefusalCannotCrowdOutAnother(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.must(f.Propose(t.Context(), ana, refund(order7)))
		for range 65 {
			check.Fails(t, approval.ErrInvalidArguments)(f.Propose(t.Context(), ana, refund(`{}`)))
		}
		check.Fails(t, approval.ErrForbidden)(f.approve(ana, p))
		f.ok(f.Close())
		f.wantLog("proposed:ana " + strings.Repeat("refused:ana ", 61) + "refusals_unlogged")
		check.Contains(t, f.db.Dump(t),
			"nobody decides on their own proposal", `{"attempt":"propose","code":"invalid_arguments","count":5}`)
	})
}
