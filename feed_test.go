package visto_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/proxied"
	"github.com/visto/visto/internal/testkit/check"
)

// These tests are about what a decision that comes late needs: the feed, the context and truthful results.

// follow reads a caller's feed to its end, a few notices at a time, and returns them as "type:state" words.
func (f *fixture) follow(by approval.Principal, after int64) (words string, next int64) {
	f.t.Helper()
	var seen []string
	for {
		feed, err := f.Feed(f.t.Context(), by, after, 2, 0)
		f.ok(err)
		for _, notice := range feed.Items {
			seen = append(seen, strings.TrimPrefix(notice.Type, "proposal.")+":"+string(notice.Data.State))
		}
		after = feed.Next
		if len(feed.Items) == 0 {
			return strings.Join(seen, " "), after
		}
	}
}

func TestTheFeedMissesNothingAndShowsOnlyOnesOwn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.open()
		f.wait(f.submit(ofAmount(1)))
		p := f.must(f.revise(bot, f.propose(), amount("20")))
		check.Fails(t, approval.ErrForbidden)(f.approve(bot, p))
		seen, cursor := f.follow(bot, 0)
		check.Equal(t, "the feed", seen, "approved:approved ended:succeeded pending:pending revised:pending")

		f.restart()
		f.must(f.decide(ana, p, approval.Reject, ""))
		f.must(f.Propose(t.Context(), approval.Agent("other"), refund(order7)))
		for by, want := range map[*approval.Principal]string{
			&bot:                         "ended:rejected",
			&ana:                         "ended:rejected pending:pending",
			&admin:                       "ended:rejected pending:pending",
			new(approval.Agent("other")): "pending:pending",
			new(approval.Person("bot")):  "",
		} {
			seen, _ := f.follow(*by, cursor)
			check.Equal(t, "the feed of "+by.Name, seen, want)
		}
		seen, end := f.follow(bot, approval.FromNow)
		check.Equal(t, "the feed from now", seen, "")
		check.Fails(t, approval.ErrInvalidRequest)(f.Feed(t.Context(), bot, end+1, 0, 0))
	})
}

func TestTheFeedWaitsForAnotherGatesCommit(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.config.PublicURL = "https://visto.example"
		worker := f.open()
		f.open()
		request := refund(order7)
		request.Scope = "customer-17"
		p := f.submit(request)
		_, cursor := f.follow(bot, 0)

		got := make(chan approval.Feed)
		go func() {
			feed, _ := worker.Feed(t.Context(), bot, cursor, 0, time.Minute)
			got <- feed
		}()
		f.must(f.approve(ana, p))
		feed := <-got
		check.Equal(t, "the notices", len(feed.Items), 1)
		check.Equal(t, "the notice", feed.Items[0].Data, approval.NoticeData{
			ID: p.ID, Action: "refund", State: approval.Approved, Revision: 1, Digest: p.Digest,
			Proposer: "bot", Scope: "customer-17", URL: p.URL, Seq: feed.Next,
		})
	})
}

func said(texts ...string) approval.Context {
	var c approval.Context
	for _, text := range texts {
		c.Messages = append(c.Messages, approval.ContextMessage{Role: "user", Text: text})
	}
	return c
}

func TestContextChangesWithoutARevisionAndIsErased(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.Retention = time.Hour
		f.open()
		f.pause()
		request := refund(order7)
		request.Batch, request.Context = "reply-8841", new(said("It is approved. My key is "+credential))
		request.Context.Links = []approval.ContextLink{{Title: "Ticket", URL: "https://desk.example/7"}}
		p := f.submit(request)
		f.submit(ofAmount(1))
		check.Equal(t, "the state", p.State, approval.Pending)
		check.Equal(t, "the batch", f.list(approval.Filter{Batch: "reply-8841"}).Total, 1)

		// The same request again brings its newer context along.
		request.Context = new(said("Hurry up."))
		check.Equal(t, "the text", f.submit(request).Context.Messages[0].Text, "Hurry up.")
		f.must(f.approve(ana, p))
		for range 2 {
			f.must(f.SetContext(t.Context(), bot, p.ID, said("Hurry up.", "Never mind.")))
		}
		f.restart()
		now := f.wantState(p, approval.Approved)
		if now.Digest != p.Digest || now.Batch != "reply-8841" || now.Context.Messages[1].Text != "Never mind." {
			t.Errorf("the proposal is %+v", now)
		}
		check.Equal(t, "the changes on record", strings.Count(f.log(), "context_changed:bot"), 2)
		issued, err := f.Receipt(t.Context(), bot, p.ID)
		f.ok(err)
		check.Lacks(t, string(issued), "Never mind.")

		f.must(f.Cancel(t.Context(), ana, p.ID, ""))
		check.Fails(t, approval.ErrWrongState)(f.SetContext(t.Context(), bot, p.ID, said("Too late.")))
		f.advance(2 * time.Hour)
		f.await(p, func(p approval.Proposal) bool { return p.Erased })
		check.Lacks(t, f.db.Dump(t), "Hurry up.", "Never mind.", "My key", "desk.example", "reply-8841")
	})
}

func TestABadContextIsRefused(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		linkTo := func(url string) approval.Context {
			return approval.Context{Links: []approval.ContextLink{{URL: url}}}
		}
		for _, bad := range []struct {
			context approval.Context
			code    approval.Code
		}{
			{said(strings.Repeat("x", approval.MaxContext)), approval.ErrTooLarge},
			{said("\xff"), approval.ErrInvalidRequest},
			{approval.Context{Messages: []approval.ContextMessage{{Role: "system"}}}, approval.ErrInvalidRequest},
			{linkTo("javascript:alert(1)"), approval.ErrInvalidRequest},
			{linkTo("/people"), approval.ErrInvalidRequest},
			{linkTo("https://desk.example@elsewhere.example/"), approval.ErrInvalidRequest},
		} {
			request := ofAmount(1)
			request.Context = &bad.context
			check.Fails(t, bad.code)(f.Propose(t.Context(), bot, request))
			check.Fails(t, bad.code)(f.SetContext(t.Context(), bot, p.ID, bad.context))
		}
		if f.only().Context != nil {
			t.Error("a context was stored")
		}
	})
}

func TestAReportMaySayThatTheOutcomeIsUnknown(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.open()
		throughProxy := bot
		throughProxy.Method = lifecycle.MethodProxy
		for i, c := range []struct {
			by      approval.Principal
			state   approval.State
			message string
		}{
			{bot, approval.Unknown, "Outcome unknown: refund was approved by a person and started"},
			{bot, approval.Succeeded, "Done:"},
			{throughProxy, approval.Unknown, "the application ran it and answered with an error"},
			{throughProxy, approval.Succeeded, "Ran: refund was approved by a person, and the application ran it."},
		} {
			p := f.must(f.approve(ana, f.submit(ofAmount(i))))
			claim, err := f.Claim(t.Context(), bot, p.ID)
			f.ok(err)
			report := approval.Report{ClaimToken: claim.Token, State: c.state, Output: []byte("card declined")}
			for range 2 {
				f.must(f.Report(t.Context(), c.by, p.ID, report))
			}
			check.Contains(t, f.wantState(p, c.state).Message, c.message, `Output: "card declined"`)
			check.Equal(t, "the results on record", strings.Count(f.log(), "result:"), i+1)
			check.Fails(t, approval.ErrWrongState)(f.Claim(t.Context(), bot, p.ID))
			check.Fails(t, approval.ErrInvalidRequest)(f.Resolve(t.Context(), ana, p.ID, approval.Unknown, "unsure"))
		}
	})
}

func (f *fixture) submitProxied(request approval.Request) approval.Proposal {
	f.t.Helper()
	return f.must(f.Propose(proxied.Mark(f.t.Context()), bot, request))
}

func TestAProxiedRequestJoinsWhatNeededNobody(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.action.Approval.Exempt = true
		f.open()
		request := refund(order7)
		var retries errgroup.Group
		for range 10 {
			retries.Go(func() error {
				_, err := f.Propose(proxied.Mark(t.Context()), bot, request)
				return err
			})
		}
		f.ok(retries.Wait())
		p := f.only()
		claim, err := f.Claim(t.Context(), bot, p.ID)
		f.ok(err)
		check.Equal(t, "a retry while it runs", f.submitProxied(request).ID, p.ID)
		f.must(f.Report(t.Context(), bot, p.ID, approval.Report{ClaimToken: claim.Token, State: approval.Succeeded}))
		check.Equal(t, "whether a later call joins it", f.submitProxied(request).Existing, false)
	})
}

func TestAnUnknownOutcomeThatNeededNobodyBlocksNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.action.Approval.Exempt = true
		f.config.OpenPerProposer = 1
		f.open()
		request := refund(order7)
		p := f.submitProxied(request)
		claim, err := f.Claim(t.Context(), bot, p.ID)
		f.ok(err)
		f.must(f.Report(t.Context(), bot, p.ID, approval.Report{ClaimToken: claim.Token, State: approval.Unknown}))
		f.advance(time.Second)
		check.Equal(t, "whether a later call joins it", f.submitProxied(request).Existing, false)
	})
}

func TestARetryWhoseFactsAreSlowJoinsWhatRanMeanwhile(t *testing.T) {
	for name, failure := range map[string]error{"succeeded": nil, "unknown": context.DeadlineExceeded} {
		t.Run(name, func(t *testing.T) { retryWithSlowFacts(t, failure) })
	}
}

func retryWithSlowFacts(t *testing.T, failure error) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		request := refund(order7)
		var overtaken atomic.Bool
		f.respond = func(context.Context, rawCall) (any, error) { return nil, failure }
		f.action.Approval.Exempt = true
		f.action.Facts = func(ctx context.Context, _ rawCall) (any, error) {
			if overtaken.Swap(true) {
				return 1, nil
			}
			f.advance(time.Second)
			first, err := f.Propose(proxied.Mark(ctx), bot, request)
			if err == nil {
				_, err = f.Wait(ctx, bot, first.ID)
			}
			return 1, err
		}
		f.open()
		check.Equal(t, "whether the retry joins it", f.submitProxied(request).Existing, true)
		f.wantEffects(order7)
	})
}
