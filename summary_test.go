package visto_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/period"
	"github.com/visto/visto/internal/testkit/check"
)

var auditor = approval.Principal{Kind: approval.KindPerson, Name: "auditor", Auditor: true}

// startDay moves the clock to the start of the next day, and returns that time to within a moment.
func (f *fixture) startDay() time.Time {
	now := time.Now().Add(time.Duration(f.skew.Load()))
	start := now.UTC().Truncate(period.Day).Add(period.Day)
	f.advance(start.Sub(now) + time.Second)
	return start
}

func (f *fixture) summarize(from, to time.Time, action string) approval.Summary {
	f.t.Helper()
	summary, err := f.Summarize(f.t.Context(), auditor, from, to, action)
	f.ok(err)
	return summary
}

// nonZero writes the counts that are not zero.
func nonZero[Key comparable](counts map[Key]int) string {
	kept := map[Key]int{}
	for key, count := range counts {
		if count != 0 {
			kept[key] = count
		}
	}
	return fmt.Sprint(kept)
}

func TestASummaryCountsEachOutcomeAndOutlastsRetention(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.Retention = 30 * period.Day
		f.exemptUpTo(1)
		f.limitRefunds("100")
		f.open()
		first := f.startDay()
		f.wait(f.submit(spend("customer-17", "0.1")))
		approved := f.submit(spend("customer-17", "10.2"))
		edited := f.submit(spend("customer-17", "30"))
		rejected := f.submit(spend("customer-17", "90"))
		f.submit(spend("customer-23", "7"))
		f.must(f.Cancel(t.Context(), bot, f.submit(spend("customer-23", "8")).ID, ""))

		f.advance(10 * time.Minute)
		f.wait(f.must(f.approve(ana, approved)))
		f.advance(5 * time.Hour)
		var arguments map[string]any
		f.ok(json.Unmarshal(edited.Arguments, &arguments))
		lower := fmt.Appendf(nil, `{"amount":20,"order":%v}`, arguments["order"])
		edited = f.must(f.Revise(t.Context(), ana, edited.ID, edited.Digest, lower))
		f.wait(f.must(f.approve(bea, edited)))
		f.must(f.decide(bea, rejected, approval.Reject, "No."))
		f.advance(2 * period.Day)
		f.submit(spend("customer-17", "2"))

		summary := f.summarize(time.Time{}, time.Time{}, "")
		check.Equal(t, "the proposals", summary.Proposals, 7)
		check.Equal(t, "the states", nonZero(summary.States),
			"map[canceled:1 expired:1 pending:1 rejected:1 succeeded:3]")
		check.Equal(t, "the outcomes", nonZero(summary.Outcomes),
			"map[approved:1 canceled:1 edited:1 expired:1 rejected:1 unasked:1 waiting:1]")
		check.Equal(t, "the waits", nonZero(summary.Waits), "map[15m:1 24h:2]")
		check.Equal(t, "the mean wait in hours", fmt.Sprintf("%.1f", summary.MeanWaitSeconds/3600), "3.5")
		check.Equal(t, "the budgets", fmt.Sprint(summary.Budgets), "[{per-customer 7 2 32.3 30.3}]")
		var lines []string
		for _, tally := range slices.Concat(summary.Days[1:], summary.Approvers) {
			lines = append(lines, tally.Name+" "+nonZero(tally.Outcomes)+" "+nonZero(tally.Waits))
		}
		check.Equal(t, "the last day and the approvers", fmt.Sprint(lines), fmt.Sprint([]string{
			first.AddDate(0, 0, 2).Format(time.DateOnly) + " map[waiting:1] map[]",
			"ana map[approved:1 edited:1] map[15m:1]",
			"bea map[approved:1 rejected:1] map[24h:2]",
		}))
		check.Equal(t, "the proposals of another action", f.summarize(first, time.Time{}, "other").Proposals, 0)

		before := f.summarize(first, first.Add(period.Day), "refund")
		f.advance(40 * period.Day)
		f.await(edited, func(p approval.Proposal) bool { return p.Erased })
		f.restart()
		for _, end := range []time.Time{first.Add(period.Day), first.Add(time.Hour)} {
			if after := f.summarize(first, end, "refund"); !reflect.DeepEqual(after, before) {
				t.Errorf("after erasure the summary is %v; it was %v", after, before)
			}
		}
	})
}

func TestSummariesAndListingsAgreeWithTheProposalsOfAnyPeriod(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		random := rand.New(rand.NewPCG(16, 5))
		f.exemptUpTo(2)
		f.limitRefunds("40")
		f.action.Approval.DecideWithin = 100 * period.Day
		f.open()
		start := f.startDay()
		for range 30 {
			// Now and then the clock is set back, so that the order of the proposals is not that of their times.
			f.advance(time.Duration(random.IntN(12)-3) * time.Hour)
			proposer := []approval.Principal{bot, bot, bea}[random.IntN(3)]
			amount := fmt.Sprintf("%d.%d", random.IntN(9), random.IntN(10))
			p := f.must(f.Propose(t.Context(), proposer, spend("customer-17", amount)))
			if choice := random.IntN(3); p.State != approval.Pending {
				f.wait(p)
			} else if choice == 0 {
				f.wait(f.must(f.approve(ana, p)))
			} else if choice == 1 {
				f.must(f.decide(ana, p, approval.Reject, ""))
			}
		}
		f.restart()
		all := f.list(approval.Filter{}).Items
		times := []time.Time{start, start.Add(period.Day), start.Add(3 * period.Day)}
		for _, p := range all[:20] {
			times = append(times, p.CreatedAt.Add(time.Duration(random.IntN(2))*time.Microsecond))
		}
		slices.SortFunc(times, time.Time.Compare)
		for range 12 {
			i := random.IntN(len(times) - 1)
			from, to := times[i], times[i+1+random.IntN(len(times)-1-i)]
			isOutside := func(p approval.Proposal) bool { return p.CreatedAt.Before(from) || !p.CreatedAt.Before(to) }
			within := slices.DeleteFunc(slices.Clone(all), isOutside)
			f.wantSummaryOf(within, f.summarize(from, to, "refund"))
			f.wantListed(within, approval.Filter{From: from, To: to})

			within = slices.DeleteFunc(within, func(p approval.Proposal) bool { return p.Proposer != "bot" })
			slices.Reverse(within)
			f.wantListed(within, approval.Filter{From: from, To: to, Proposer: "bot", NewestFirst: true})

			within = slices.DeleteFunc(within, func(p approval.Proposal) bool { return p.State != approval.Pending })
			waiting := approval.Filter{From: from, To: to, Proposer: "bot", NewestFirst: true, State: approval.Pending}
			f.wantListed(within, waiting)
		}
		bots, beas := f.list(approval.Filter{Proposer: "bot"}), f.list(approval.Filter{Proposer: "bea"})
		check.Equal(t, "the totals of the two proposers", bots.Total+beas.Total, len(all))
	})
}

func (f *fixture) wantSummaryOf(proposals []approval.Proposal, summary approval.Summary) {
	f.t.Helper()
	states, days := map[approval.State]int{}, map[string]int{}
	held := new(big.Rat)
	for _, p := range proposals {
		states[p.State]++
		days[p.CreatedAt.Format(time.DateOnly)]++
		if p.State != approval.Rejected {
			amount, _ := exactjson.ParseDecimal(p.Budgets[0].Amount)
			held.Add(held, amount)
		}
	}
	check.Equal(f.t, "the states", nonZero(summary.States), nonZero(states))
	check.Equal(f.t, "the number of days", len(summary.Days), len(days))
	for _, day := range summary.Days {
		check.Equal(f.t, "the proposals of "+day.Name, day.Proposals, days[day.Name])
	}
	check.Equal(f.t, "the number of budgets", len(summary.Budgets), min(len(proposals), 1))
	for _, total := range summary.Budgets {
		check.Equal(f.t, "the amount", total.Amount, exactjson.FormatDecimal(held))
	}
}

func (f *fixture) wantListed(proposals []approval.Proposal, filter approval.Filter) {
	f.t.Helper()
	filter.Limit = 5
	var listed []approval.Proposal
	for {
		page := f.list(filter)
		check.Equal(f.t, "the total", page.Total, len(proposals))
		listed = append(listed, page.Items...)
		if page.NextCursor == "" {
			break
		}
		filter.Cursor = page.NextCursor
	}
	if !slices.EqualFunc(listed, proposals, func(a, b approval.Proposal) bool { return a.ID == b.ID }) {
		f.t.Errorf("%+v lists other proposals than the %d that match it", filter, len(proposals))
	}
}

func TestAnAuditorSeesAllAndDoesNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		open := f.config.Actions[0]
		open.Name, open.Approval = "open", approval.Policy{Editable: []string{"amount"}}
		f.config.Actions = append(f.config.Actions, open)
		f.open()
		grouped := f.propose()
		request := refund(order7)
		request.Action = "open"
		ungrouped := f.submit(request)

		page, err := f.List(ctx, auditor, approval.Filter{})
		f.ok(err)
		check.Equal(t, "how many the auditor sees", page.Total, 2)
		page, err = f.List(ctx, auditor, approval.Filter{ForMe: true})
		f.ok(err)
		check.Equal(t, "how many wait for the auditor", page.Total, 0)
		forbidden := f.refused(approval.ErrForbidden)
		for _, p := range []approval.Proposal{grouped, ungrouped} {
			_, err := f.Receipt(ctx, auditor, p.ID)
			f.ok(err)
			forbidden(f.approve(auditor, p))
			forbidden(f.decide(auditor, p, approval.Reject, ""))
			forbidden(f.Revise(ctx, auditor, p.ID, p.Digest, []byte(`{"amount":1,"order":7}`)))
			forbidden(f.Cancel(ctx, auditor, p.ID, ""))
			forbidden(f.Claim(ctx, auditor, p.ID))
			forbidden(f.Resolve(ctx, auditor, p.ID, approval.Failed, "I looked."))
		}
		forbidden(f.Propose(ctx, auditor, request))
		forbidden(f.Pause(ctx, auditor, ""))
		forbidden(f.CancelAll(ctx, auditor, approval.Cancellation{Proposer: "bot"}))

		pretender := approval.Principal{Kind: approval.KindAgent, Name: "other", Auditor: true}
		f.refused(approval.ErrNotFound)(f.Get(ctx, pretender, grouped.ID))
		for _, caller := range []approval.Principal{bot, ana, pretender} {
			forbidden(f.Summarize(ctx, caller, time.Time{}, time.Time{}, ""))
		}

		// An approver who also audits keeps their rights, and gains none over what they now see.
		manager := approval.Person("manager", "sales")
		manager.Auditor = true
		forbidden(f.approve(manager, grouped))
		f.wantState(f.wait(f.must(f.approve(manager, ungrouped))), approval.Succeeded)
	})
}
