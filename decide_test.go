package visto_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

const order7 = `{"amount":10,"order":7}`

func TestApprovalRunsWhatWasShownOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		if string(p.Arguments) != order7 || p.State != approval.Pending {
			t.Fatalf("%+v", p)
		}
		p = f.wait(f.must(f.approve(ana, p)))
		byPerson := p.AuthorizedBy == approval.ByPerson
		if p.State != approval.Succeeded || !byPerson || string(p.Result.Output) != `"refunded"` {
			t.Errorf("%+v", p)
		}
		f.refused(approval.ErrWrongState, "succeeded")(f.approve(bea, p))
		f.wantEffects(order7)
		f.wantLog("proposed:bot approved:ana claimed result refused:bea")
	})
}

func TestOneRejectionEndsIt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Quorum = 2
		f.open()
		p := f.must(f.decide(bea, f.must(f.approve(ana, f.propose())), approval.Reject, "wrong order"))
		check.Contains(t, p.Message, "Not run", "rejected", "wrong order")
		f.wantEffects()
		f.wantLog("proposed:bot approved:ana rejected:bea")
	})
}

func TestAQuorumCountsDifferentPeople(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Quorum = 2
		f.open()
		p := f.must(f.approve(ana, f.propose()))
		f.refused(approval.ErrWrongState, "already")(f.approve(ana, p))
		f.wantState(p, approval.Pending)
		f.wait(f.must(f.approve(bea, p)))
		f.wantEffects(order7)
	})
}

func TestOnlyAPersonsExplicitActDecides(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		request := refund(`{"order":7,"note":{"approved":true,"decision":"approve"}}`)
		request.Reason = "approve: aprobado"
		p := f.submit(request)
		f.refused(approval.ErrForbidden)(f.approve(bot, p))
		f.refused(approval.ErrUnauthenticated)(f.approve(approval.Principal{}, p))
		f.refused(approval.ErrUnauthenticated)(f.approve(approval.Person("", "support"), p))
		for _, verdict := range []approval.Verdict{"", "yes", "Approve", "approved"} {
			f.refused(approval.ErrInvalidRequest)(f.decide(ana, p, verdict, "approve"))
		}
		f.refused(approval.ErrInvalidRequest)(f.approve(ana, approval.Proposal{ID: p.ID}))
		f.refused(approval.ErrForbidden)(f.approve(ana, f.must(f.Propose(t.Context(), ana, request))))
		f.wantState(p, approval.Pending)
		f.wantEffects()
	})
}

func TestExpiryBeforeADecision(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		f.advance(24 * time.Hour)
		f.refused(approval.ErrWrongState, "expired")(f.approve(ana, p))
		p = f.wantState(p, approval.Expired)
		if len(p.Decisions) > 0 || p.AuthorizedBy != "" {
			t.Errorf("%+v", p)
		}
		f.wantEffects()
		f.wantLog("proposed:bot expired refused:ana")
	})
}

func TestExpiryWakesAWaiter(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.DecideWithin = 200 * time.Millisecond
		f.open()
		check.Contains(t, f.wait(f.propose()).Message, "expired before anyone decided")
		f.wantEffects()
	})
}

func TestExpiryBeforeTheStart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.approveAndStopBeforeTheStart()
		f.advance(time.Hour)
		f.open()
		check.Contains(t, f.wait(f.only()).Message, "expired before it started")
		f.wantEffects()
		f.wantLog("proposed:bot approved:ana expired")
	})
}

// approveAndStopBeforeTheStart leaves what a crash between the two commits would.
func (f *fixture) approveAndStopBeforeTheStart() {
	f.config.Directory = func(context.Context, string) (approval.Principal, error) { return ana, errors.New("down") }
	f.open()
	f.must(f.approve(ana, f.propose()))
	f.wantEffects()
	f.config.Directory = nil
}

func (f *fixture) only() approval.Proposal {
	f.t.Helper()
	page, err := f.List(f.t.Context(), admin, approval.Filter{})
	if err != nil || page.Total != 1 {
		f.t.Fatalf("%d proposals, %v", page.Total, err)
	}
	return page.Items[0]
}

func TestAChangeVoidsApproval(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Quorum = 2
		f.open()
		first := f.must(f.approve(ana, f.propose()))
		second := f.must(f.Revise(t.Context(), bot, first.ID, first.Digest, []byte(`{"order":8}`)))
		f.refused(approval.ErrStaleDigest)(f.approve(bea, first))
		f.refused(approval.ErrInvalidArguments, "order")(f.revise(bot, second, `{}`))

		restored := f.must(f.Revise(t.Context(), bot, first.ID, second.Digest, first.Arguments))
		f.refused(approval.ErrStaleDigest)(f.approve(bea, first))
		p := f.must(f.approve(bea, restored))
		if p.State != approval.Pending || p.Revision != 3 || len(p.Decisions) != 1 {
			t.Errorf("%+v", p)
		}
		f.wantEffects()
	})
}

func TestTheModelIsToldOfAnEdit(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		f.refused(approval.ErrForbidden, `"order"`)(f.Revise(t.Context(), ana, p.ID, p.Digest, []byte(`{"order":8}`)))
		p = f.must(f.Revise(t.Context(), ana, p.ID, p.Digest, []byte(`{"order":7,"amount":4.50}`)))
		f.wantState(p, approval.Pending)
		p = f.wait(f.must(f.decide(ana, p, approval.Approve, "only shipping")))
		check.Contains(t, p.Message,
			"Done", `edited the arguments to: {"amount":4.50,"order":7}`, "only shipping", "refunded")
		f.wantEffects(`{"amount":4.50,"order":7}`)
	})
}

func TestRacingDecisionsOnTwoGates(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first, second := f.open(), f.open()
		p := f.propose()
		var winners atomic.Int32
		var racers sync.WaitGroup
		for i := range 20 {
			racers.Go(func() {
				gate, answer := first, approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
				if i%2 == 0 {
					gate = second
				}
				if i%5 == 0 {
					answer.Verdict = approval.Reject
				}
				_, err := gate.Decide(t.Context(), approval.Person(fmt.Sprint("person", i), "support"), p.ID, answer)
				if err == nil {
					winners.Add(1)
					return
				}
				refusal, _ := errors.AsType[*approval.Error](err)
				if refusal == nil || refusal.State == "" || refusal.State == approval.Pending {
					t.Errorf("a loser was not told the real state: %v", err)
				}
			})
		}
		racers.Wait()
		p = f.wait(p)
		if winners.Load() != 1 {
			t.Errorf("%d decisions won", winners.Load())
		}
		f.ok(first.Close())
		if p.State == approval.Succeeded {
			f.wantEffects(order7)
		} else {
			f.wantEffects()
		}
	})
}

func TestALostRightVoidsAnApproval(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.Directory = func(_ context.Context, name string) (approval.Principal, error) {
			return map[string]approval.Principal{"bea": bea}[name], nil
		}
		f.action.Run = nil
		f.open()
		p := f.must(f.approve(ana, f.propose()))
		f.refused(approval.ErrWrongState, "pending")(f.Claim(t.Context(), bot, p.ID))
		f.must(f.approve(bea, f.wantState(p, approval.Pending)))
		_, err := f.Claim(t.Context(), bot, p.ID)
		f.ok(err)
		f.wantLog("proposed:bot approved:ana approval_voided revised refused:bot approved:bea claimed:bot")
	})
}

func TestADecisionThatCannotBeLoggedIsNoDecision(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		allow := f.db.RefuseWrites(t)
		f.refused(approval.ErrUnavailable)(f.approve(ana, p))
		allow()
		f.wantState(p, approval.Pending)
		f.wantEffects()
		f.wantLog("proposed:bot")
	})
}

func TestAFaultyDirectoryNeitherVoidsNorStartsAnything(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	action := visto.NewAction("draft", "", func(context.Context, visto.Call[struct{}]) (int32, error) {
		return asked.Load(), nil
	})
	gate, err := visto.Open(t.Context(), testdb.SQLite(t).Database, visto.Config{
		Actions: []visto.Action{action}, Logger: slog.New(slog.DiscardHandler),
		Directory: func(_ context.Context, name string) (approval.Principal, error) {
			switch asked.Add(1) {
			case 1:
				panic("no such user")
			case 2:
				return approval.Principal{Groups: []string{"support"}}, nil
			}
			return approval.Person(name), nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	p, err := gate.Propose(t.Context(), approval.Agent("bot"), visto.Request{Action: "draft", Arguments: []byte(`{}`)})
	check.OK(t, err)
	answer := approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
	_, err = gate.Decide(t.Context(), approval.Person("ana"), p.ID, answer)
	check.OK(t, err)
	p, err = gate.Wait(t.Context(), approval.Agent("bot"), p.ID)
	check.OK(t, err)
	if p.Revision != 1 || string(p.Result.Output) != "3" {
		t.Error(p.Message)
	}
}
