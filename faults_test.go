package visto_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/store"
)

// faultyCommits returns a way to make the next commit report an error, with or without landing.
func (f *fixture) faultyCommits() (failNext func(lands bool)) {
	var next atomic.Pointer[bool]
	f.db.Database = store.WithFaultyCommit(f.db.Database, func(commit func() error) error {
		lands := next.Swap(nil)
		if lands == nil {
			return commit()
		}
		if *lands {
			f.ok(commit())
		}
		return errors.New("the connection broke")
	})
	return func(lands bool) { next.Store(&lands) }
}

func TestACommitThatIsLost(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		failNext := f.faultyCommits()
		f.respond = func(context.Context, rawCall) (any, error) {
			failNext(false)
			return "refunded", nil
		}
		f.open()
		failNext(false)
		f.refused(approval.ErrUnavailable, "may or may not be stored")(f.Propose(t.Context(), bot, refund(order7)))
		p := f.propose()
		failNext(false)
		f.refused(approval.ErrUnavailable)(f.approve(ana, p))
		f.wantState(p, approval.Pending)
		f.wantState(f.wait(f.must(f.approve(ana, p))), approval.Succeeded)
		f.wantEffects(order7)
		f.wantLog("proposed:bot approved:ana claimed result")
	})
}

func TestACommitThatLandsAndReportsAnError(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		failNext := f.faultyCommits()
		f.respond = func(context.Context, rawCall) (any, error) {
			failNext(true)
			return "refunded", nil
		}
		f.open()
		request := refund(order7)
		request.IdempotencyKey = "key"
		failNext(true)
		f.refused(approval.ErrUnavailable)(f.Propose(t.Context(), bot, request))
		p := f.submit(request)

		// The claim landed with the approval. Nobody can know that, so nobody runs it.
		failNext(true)
		f.refused(approval.ErrUnavailable)(f.approve(ana, p))
		f.refused(approval.ErrWrongState)(f.approve(ana, p))
		f.restart()
		f.advance(time.Minute)
		f.wantState(p, approval.Unknown)

		f.wantState(f.run(refund(amount("1"))), approval.Succeeded)
		f.wantEffects(amount("1"))
		f.wantLog("proposed:bot approved:ana claimed refused:ana result proposed:bot approved:ana claimed result")
	})
}

func TestAClaimWhoseCommitIsInDoubtIsNeverGranted(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		failNext := f.faultyCommits()
		f.action.Run = nil
		f.open()
		p := f.must(f.approve(ana, f.propose()))
		for _, lands := range []bool{false, true} {
			failNext(lands)
			f.refused(approval.ErrUnavailable)(f.Claim(t.Context(), bot, p.ID))
		}
		f.refused(approval.ErrWrongState)(f.Claim(t.Context(), bot, p.ID))
		f.advance(time.Hour)
		f.wantState(p, approval.Unknown)
	})
}
