package visto_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/receipt"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// These tests are about losing no work and stalling on nothing.

func (f *fixture) wantValidReceipt(p approval.Proposal) {
	f.t.Helper()
	issued, err := f.Receipt(f.t.Context(), admin, p.ID)
	f.ok(err)
	key, err := auditlog.ParsePublicKey(f.PublicKey())
	f.ok(err)
	_, err = receipt.Verify(issued, key)
	f.ok(err)
}

func (f *fixture) list(filter approval.Filter) approval.Page {
	f.t.Helper()
	page, err := f.List(f.t.Context(), admin, filter)
	f.ok(err)
	return page
}

// submitMany makes proposals side by side, so that they share commits.
func (f *fixture) submitMany(count int, request func(i int) visto.Request) {
	f.t.Helper()
	var group errgroup.Group
	for i := range count {
		group.Go(func() error {
			_, err := f.Propose(f.t.Context(), bot, request(i))
			return err
		})
	}
	f.ok(group.Wait())
}

func ofAmount(i int) visto.Request { return refund(amount(fmt.Sprint(i))) }

func TestEmptyFactsAndOutputsSurviveARestart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		echoNote := func(_ context.Context, call rawCall) (any, error) {
			var arguments struct{ Note json.RawMessage }
			err := json.Unmarshal(call.Arguments, &arguments)
			return arguments.Note, err
		}
		f.action.Facts, f.respond = echoNote, echoNote
		f.open()
		for _, value := range []string{`[]`, `{}`, `""`, `null`} {
			p := f.submit(refund(`{"order":7,"note":` + value + `}`))
			f.restart()
			f.wait(f.must(f.approve(ana, p)))
			f.restart()
			p = f.wantState(p, approval.Succeeded)
			check.Equal(t, "the facts and the output", string(p.Facts)+string(p.Result.Output), value+value)
			f.wantValidReceipt(p)
			check.Contains(t, f.db.Dump(t), `{"result":{"output":`+value+`}}`)
		}
	})
}

// The first release wrote testdata/format4 with the action below. Its key guards nothing.
func TestWhatFormat4LeftOutIsRepaired(t *testing.T) {
	t.Parallel()
	db := testdb.SQLite(t)
	check.OK(t, os.CopyFS(db.Folder, os.DirFS(filepath.Join("testdata", "format4"))))
	runFixture(t, db, func(t *testing.T, f *fixture) {
		const century = 100 * 365 * 24 * time.Hour
		f.config.RejectCooldown = century
		*f.action = visto.Action{
			Name:     "refund",
			Schema:   []byte(`{"additionalProperties":true}`),
			Approval: approval.Policy{DecideWithin: century, RunWithin: century},
			Facts: func(_ context.Context, call rawCall) (any, error) {
				arguments := struct{ Facts json.RawMessage }{[]byte("1")}
				err := json.Unmarshal(call.Arguments, &arguments)
				return arguments.Facts, err
			},
		}
		f.open()

		var facts []string
		for _, p := range f.list(approval.Filter{Scope: "facts"}).Items {
			facts = append(facts, string(p.Facts))
			f.wantValidReceipt(p)
			_, err := f.Claim(t.Context(), bot, p.ID)
			f.ok(err)
		}
		check.Equal(t, "the facts", strings.Join(facts, " "), `[] {} "" null`)
		revised := f.list(approval.Filter{Scope: "revised"}).Items[0]
		check.Equal(t, "the previous arguments", string(revised.PreviousArguments), "{}")

		for _, repeat := range []struct{ scope, amount, key, state string }{
			{"revised", "1.5", "", "pending"},
			{"approved", "40", "", "approved"},
			{"rejected", "40.00", "", "rejected"},
			{"rejected-plain", "40.0", "", "rejected"},
			{"keyed", "19.90", "key", "pending"},
			{"keyed", "19.9", "key", "pending"},
		} {
			request := keyed(`{"amount":`+repeat.amount+`}`, repeat.key)
			request.Scope = repeat.scope
			if p := f.submit(request); !p.Existing || string(p.State) != repeat.state {
				t.Errorf("%v gave a proposal that is %s; it existed: %v", repeat, p.State, p.Existing)
			}
		}
		// The configuration is logged, since what came before it is not known.
		check.Contains(t, f.log(), "action_changed")
	})
}

func TestConcurrencyIsTakenBeforeTheClaim(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		began, mayEnd := make(chan string), make(chan struct{})
		f.respond = func(_ context.Context, call rawCall) (any, error) {
			began <- call.ID
			<-mayEnd
			return "refunded", nil
		}
		f.open()
		_, err := f.Pause(t.Context(), admin, "")
		f.ok(err)
		var queued []approval.Proposal
		for i := range 6 {
			queued = append(queued, f.submit(ofAmount(i)))
		}
		for _, p := range slices.Backward(queued) {
			f.must(f.approve(ana, p))
		}

		f.action.Concurrency = 2
		f.restart()
		_, err = f.Resume(t.Context(), admin, "")
		f.ok(err)
		first := []string{<-began, <-began}
		slices.Sort(first)
		check.Equal(t, "the first two", strings.Join(first, " "), queued[0].ID+" "+queued[1].ID)

		// One that is approved now waits its turn as well.
		queued = append(queued, f.must(f.approve(ana, f.submit(ofAmount(6)))))
		for i, p := range queued[2:] {
			check.Equal(t, "those that wait", f.list(approval.Filter{State: approval.Approved}).Total, 5-i)
			mayEnd <- struct{}{}
			check.Equal(t, "the next to start", <-began, p.ID)
		}
		close(mayEnd)
		for _, p := range queued {
			f.wantState(f.wait(p), approval.Succeeded)
		}
	})
}

func TestAProposalWhoseFactsAreDownHoldsNoSlot(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		var down atomic.Pointer[string]
		f.action.Concurrency = 1
		f.action.Facts = func(_ context.Context, call rawCall) (any, error) {
			if id := down.Load(); id != nil && *id == call.ID {
				return nil, os.ErrDeadlineExceeded
			}
			return 1, nil
		}
		f.open()
		stuck := f.propose()
		down.Store(&stuck.ID)
		f.must(f.approve(ana, stuck))
		f.wantState(f.run(ofAmount(1)), approval.Succeeded)
		down.Store(nil)
		f.wantState(f.wait(stuck), approval.Succeeded)
	})
}

func TestNumbersAreTheSameRequestByValue(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.submit(keyed(amount("40.0"), "key"))
		for _, request := range []visto.Request{refund(amount("40")), keyed(amount("4e1"), "key")} {
			check.Equal(t, "the proposal", f.submit(request).ID, p.ID)
		}
		f.wait(f.must(f.approve(ana, p)))
		f.restart()

		again := f.submit(refund(amount("40.00")))
		check.Equal(t, "what it repeats", again.RepeatOf, p.ID)
		f.must(f.decide(ana, again, approval.Reject, ""))
		check.Equal(t, "the answer in the cooldown", f.submit(refund(amount("400e-1"))).ID, again.ID)
		check.Equal(t, "what another amount repeats", f.submit(refund(amount("40.01"))).RepeatOf, "")

		// The warning is of the one that was paid, and not of the newer one that was rejected.
		f.advance(time.Hour)
		check.Equal(t, "what it repeats", f.submit(refund(amount("40"))).RepeatOf, p.ID)
		f.wantEffects(amount("40.0"))
	})
}

func TestARevisionIsComparedLikeANewRequest(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		paid := f.run(ofAmount(1))
		rejected := f.must(f.decide(ana, f.submit(ofAmount(2)), approval.Reject, ""))
		p := f.submit(ofAmount(3))
		for _, by := range []approval.Principal{bot, bea} {
			_, err := f.revise(by, p, amount("2.0"))
			check.Fails(t, approval.ErrWrongState)(nil, err)
			check.Contains(t, err.Error(), "just rejected", rejected.ID)

			p = f.must(f.revise(by, p, amount("1.0")))
			check.Equal(t, "what it repeats", p.RepeatOf, paid.ID)
			p = f.must(f.revise(by, p, amount("3")))
			check.Equal(t, "what it repeats once changed back", p.RepeatOf, "")
		}
		f.advance(time.Hour)
		p = f.must(f.revise(bot, p, amount("2")))
		check.Equal(t, "what it repeats after the cooldown", p.RepeatOf, rejected.ID)
	})
}

func TestARepeatedRequestReadsFewOfItsPredecessors(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		s, err := store.Open(t.Context(), f.db.Database, f.db.KeyFile)
		f.ok(err)
		defer s.Close()
		fingerprint := lifecycle.Fingerprint(lifecycle.NewRequest(bot, refund(order7)))
		read := func() int {
			same, err := store.Transact(t.Context(), s, store.Hint{},
				func(ctx context.Context, tx *store.Tx) ([]lifecycle.Earlier, error) {
					return tx.SameRequests(ctx, fingerprint)
				})
			f.ok(err)
			return len(same)
		}
		oldest := f.propose()
		second := f.submit(keyed(order7, "second"))
		f.submitMany(70, func(i int) visto.Request { return keyed(order7, fmt.Sprint(i)) })
		check.Equal(t, "how many of 72 are read", read(), 32)

		// A rejection is found however many newer proposals there are.
		f.must(f.decide(ana, second, approval.Reject, ""))
		check.Equal(t, "the answer", f.submit(keyed(order7, "new")).ID, second.ID)

		// So is one that is open, and those that have ended are not read a second time.
		f.advance(time.Hour)
		for _, p := range f.list(approval.Filter{State: approval.Pending, Limit: 100}).Items[1:] {
			f.must(f.Cancel(t.Context(), bot, p.ID, ""))
		}
		check.Equal(t, "the answer", f.propose().ID, oldest.ID)
		check.Equal(t, "the rows left in the index", strings.Count(f.db.Dump(t), "\n"+fingerprint+"\n"), 3)
	})
}

func TestAResultIsKeptUntilTheDatabaseTakesIt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		began, mayEnd := make(chan struct{}), make(chan struct{})
		f.respond = func(context.Context, rawCall) (any, error) {
			close(began)
			<-mayEnd
			return "confirmed", nil
		}
		f.open()
		p := f.must(f.approve(ana, f.propose()))
		<-began
		allow := f.db.RefuseWrites(t)
		close(mayEnd)
		check.Eventually(t, "the gate says that a result waits", func() bool {
			err := f.Ping(t.Context())
			return err != nil && strings.Contains(err.Error(), "writes to the database fail, and 1 results wait")
		})
		f.advance(time.Hour)
		allow()
		p = f.await(p, func(p approval.Proposal) bool { return p.State == approval.Succeeded })
		check.Equal(t, "the output", string(p.Result.Output), `"confirmed"`)
		check.Eventually(t, "the gate is ready", func() bool { return f.Ping(t.Context()) == nil })
	})
}

func TestPingLearnsOfARecoveryWithoutTraffic(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		allow := f.db.RefuseWrites(t)
		check.Fails(t, approval.ErrUnavailable)(f.tryPropose(order7))
		check.Contains(t, fmt.Sprint(f.Ping(t.Context())), "writes to the database fail")
		allow()
		f.ok(f.Ping(t.Context()))
		f.wantLog("")
	})
}

func TestAPageEndsAtItsByteBudget(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		var want []string
		for i := range 3 {
			want = append(want, f.submit(ofAmount(i)).ID)
		}
		// The proposals are made large behind the gate's back, which is much quicker.
		padding := `{"padding":"` + strings.Repeat("x", 900<<10) + `",`
		f.db.Exec(t, `UPDATE visto_proposals SET body = $1 || substr(body, 2)`, padding)

		first := f.list(approval.Filter{})
		second := f.list(approval.Filter{Cursor: first.NextCursor})
		var got []string
		for _, p := range slices.Concat(first.Items, second.Items) {
			got = append(got, p.ID)
		}
		if len(first.Items) != 2 || first.Total != 3 || second.NextCursor != "" || !slices.Equal(got, want) {
			t.Errorf("the pages have %d and %d of %d", len(first.Items), len(second.Items), first.Total)
		}
	})
}

func TestAListingRecordsOnlySomeExpiries(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		f.submitMany(100, ofAmount)
		f.advance(23 * time.Hour)
		inTime := f.submit(ofAmount(100))

		// A guest records none of another gate's expiries, as if the sweep had not got to them yet. Its own
		// proposals are made to look overdue for ever, so that it always finds more than a listing may record.
		f.config.Guest = true
		f.restart()
		f.submitMany(70, func(i int) visto.Request { return ofAmount(200 + i) })
		f.db.Exec(t, `UPDATE visto_proposals SET deadline = 1 WHERE seq > 101`)
		f.advance(2 * time.Hour)

		page := f.list(approval.Filter{State: approval.Pending})
		if page.Total != 1 || len(page.Items) != 1 || page.Items[0].ID != inTime.ID {
			t.Errorf("%d are pending, and %d are listed", page.Total, len(page.Items))
		}
		check.Equal(t, "the expiries that the listing recorded", strings.Count(f.log(), "expired"), 0)
		for _, p := range f.list(approval.Filter{Limit: 5}).Items {
			check.Equal(t, "the state that is shown", p.State, approval.Expired)
		}
		check.Equal(t, "the expiries that were shown, and so recorded", strings.Count(f.log(), "expired"), 5)
	})
}

func TestADamagedProposalStopsNothingElse(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		damaged := f.submit(ofAmount(1))
		late := f.submit(ofAmount(2))
		f.ok(f.Close())
		f.db.Exec(t, `UPDATE visto_proposals SET body = '{', definition = 'other' WHERE id = $1`, damaged.ID)
		f.advance(25 * time.Hour)

		f.open()
		check.Eventually(t, "the sweep has recorded the other expiry", func() bool {
			return strings.Contains(f.log(), "expired")
		})
		page := f.list(approval.Filter{})
		if len(page.Items) != 1 || page.Items[0].ID != late.ID {
			t.Errorf("%d are listed", len(page.Items))
		}
		check.Fails(t, approval.ErrUnavailable)(f.approve(ana, damaged))
		f.wantState(f.run(ofAmount(3)), approval.Succeeded)
	})
}
