package present_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/schema"
)

var english = lang.In("en")

// refund returns a proposal by bot that waits for two people from finance.
func refund() approval.Proposal {
	return approval.Proposal{
		Action:    "refund",
		Arguments: []byte(`{"amount":20}`),
		State:     approval.Pending,
		Proposer:  "bot",
		Groups:    []string{"finance"},
		Quorum:    2,
		Editable:  []string{"amount"},
	}
}

func viewOf(p approval.Proposal, events ...approval.Event) present.View {
	return present.New(english, p, schema.Shape{}, events)
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v; want %+v", what, got, want)
	}
}

func TestWhatIsOffered(t *testing.T) {
	ana := present.Reader{Principal: approval.Person("ana", "finance")}
	admin := present.Reader{Principal: approval.Person("root")}
	admin.Admin = true
	everything := present.Offers{Approve: true, Reject: true, Edit: true}

	p := refund()
	want(t, "an approver", present.Offer(p, ana), everything)
	want(t, "another group", present.Offer(p, present.Reader{Principal: approval.Person("eva")}), present.Offers{})
	want(t, "an administrator", present.Offer(p, admin), present.Offers{Cancel: true})
	want(t, "the agent", present.Offer(p, present.Reader{Principal: approval.Agent("bot")}),
		present.Offers{Cancel: true})

	p = refund()
	p.Proposer = "ana"
	want(t, "one's own proposal", present.Offer(p, ana), present.Offers{Cancel: true})

	p = refund()
	p.Decisions = []approval.Decision{{By: "ana", Verdict: approval.Approve}}
	want(t, "after approving", present.Offer(p, ana), present.Offers{Edit: true})

	p = refund()
	p.Editable = nil
	want(t, "nothing editable", present.Offer(p, ana), present.Offers{Approve: true, Reject: true})

	p = refund()
	p.Passkey = true
	want(t, "no passkey here", present.Offer(p, ana), present.Offers{Reject: true, Edit: true})
	want(t, "with a passkey", present.Offer(p, present.Reader{Principal: ana.Principal, CanUsePasskey: true}),
		everything)

	for state, offers := range map[approval.State]present.Offers{
		approval.Approved:  {Edit: true, Cancel: true},
		approval.Running:   {},
		approval.Unknown:   {Resolve: true},
		approval.Succeeded: {},
		approval.Rejected:  {},
	} {
		p = refund()
		p.State = state
		want(t, string(state), present.Offer(p, ana), offers)
		want(t, "an administrator, when "+string(state), present.Offer(p, admin),
			present.Offers{Cancel: state == approval.Approved})
	}
}

func TestWhoMayStillApprove(t *testing.T) {
	p := refund()
	p.Decisions = []approval.Decision{{By: "ana", Verdict: approval.Approve, Comment: "fine"}}
	people := []approval.Principal{approval.Person("ana", "finance"), approval.Person("eva")}
	want(t, "nobody left", present.StillMayApprove(p, people), present.Approvers{TooFew: true})

	for i := range 10 {
		people = append(people, approval.Person(fmt.Sprint("clerk", i), "finance"))
	}
	want(t, "one left", present.StillMayApprove(p, people[:3]), present.Approvers{Names: []string{"clerk0"}})
	many := present.StillMayApprove(p, people)
	want(t, "named and unnamed", []int{len(many.Names), many.Others}, []int{8, 2})

	view := viewOf(p)
	want(t, "approvals", view.ApprovalsText, "1 of 2, from finance")
	want(t, "verdicts", view.Verdicts, []present.Verdict{{Text: "approved by ana", Comment: "fine"}})
}

func TestABudgetSaysItsTotalAndWhomItAdds(t *testing.T) {
	p := refund()
	p.Quorum = 1
	p.Decisions = []approval.Decision{{By: "ana", Verdict: approval.Approve}}
	p.Budgets = []approval.BudgetUse{
		{Name: "calls", Amount: "1", Before: "3", Limit: "10", WithinSeconds: 600},
		{
			Name: "money", Amount: "5", Before: "99.9", Limit: "100", WithinSeconds: 7 * 24 * 3600,
			Over: true, Groups: []string{"finance"}, Quorum: 1,
		},
	}
	view := viewOf(p)
	want(t, "the budgets", view.BudgetLines, []present.BudgetLine{
		{Text: "calls: this adds 1 to a total of 3; the limit is 10 in 10 min."},
		{Over: true, Text: "money: this adds 5 to a total of 99.9; the limit is 100 in 7 d. " +
			"That passes the limit. Approvals needed for it: 1, from finance."},
	})
	want(t, "that it still waits", strings.HasPrefix(view.ApprovalsText, "1 of 2"), true)
}

func TestStateAndWarnings(t *testing.T) {
	view := viewOf(refund())
	want(t, "a plain proposal", view.Warnings, present.Warnings{})
	want(t, "its deadline", view.DeadlineLabel, "Decide by")

	p := refund()
	p.Arguments = []byte("{\"to\":[{\"name\":\"a\u200bb \u05d0\"}]}")
	p.State = approval.Failed
	p.Ending = &approval.Ending{Cause: approval.Resolved, By: "ana\x1b", LateResult: approval.Succeeded}
	p.Result = &approval.Result{Truncated: true}
	p.RepeatOf = "earlier"
	p.Restored, p.Erased, p.Paused = true, true, true
	p.Defaulted = []string{"to.0.name"}
	view = viewOf(p)
	// These are the warnings that only a proposal which has not started can have.
	proxied := refund()
	proxied.Proxied, proxied.Claimable = true, true
	proxied.Context = &approval.Context{Messages: []approval.ContextMessage{{Role: "user", Text: "Never mind."}}}
	unstarted := viewOf(proxied, event(auditlog.Proposed, "bot", 1, `{}`)).Warnings
	view.Warnings.WaitsForCustomer, view.Warnings.NewMessages = unstarted.WaitsForCustomer, unstarted.NewMessages
	for field, text := range reflect.ValueOf(view.Warnings).Fields() {
		if !strings.HasSuffix(text.String(), ".") || !slices.Contains(view.Warnings.All(), text.String()) {
			t.Errorf("the warning %s is %q", field.Name, text)
		}
	}
	want(t, "the ending", view.EndingText, `ana\u001b checked and settled it.`)
	want(t, "the deadline", view.DeadlineLabel, "")
}

func TestAPauseDoesNotHideWhatElseARunWaitsFor(t *testing.T) {
	p := refund()
	p.Claimable, p.Proxied = true, true
	pending := viewOf(p)
	pending.NotePauses(english, []approval.Pause{{Action: p.Action}})
	p.State, p.Paused = approval.Approved, true
	for _, view := range []present.View{pending, viewOf(p)} {
		want(t, "that it tells of the pause", strings.Contains(view.Warnings.Paused, "paused"), true)
		want(t, "who runs it", view.RunsText, english.Say("proposal.waits_for_customer"))
	}
}

func TestFieldsShowEverythingExactly(t *testing.T) {
	compiled, err := schema.Compile([]byte(`{"type":"object","properties":{"amount":{"title":"Amount"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	arguments := []byte(`{"amount":20.10,"undeclared":["<b>",{}]}`)
	want(t, "fields", present.Fields(arguments, compiled.Shape()), []present.Field{
		{Label: present.Label{Name: "amount", Title: "Amount"}, Literal: "20.10"},
		{Label: present.Label{Name: "undeclared"}, Fields: []present.Field{
			{Label: present.Label{Name: "1"}, Text: "<b>"},
			{Label: present.Label{Name: "2"}, Literal: "{}"},
		}},
	})
	want(t, "the excerpt", present.Summary(english, arguments, compiled.Shape()), "Amount: 20.10 · undeclared: …")
	want(t, "a damaged record", present.Fields([]byte(`{"a":`), schema.Shape{}), []present.Field{{Text: `{"a":`}})
}

func event(kind auditlog.Event, actor string, revision int, details string) approval.Event {
	return approval.Event{
		Name:     string(kind),
		Actor:    actor,
		Revision: revision,
		Digest:   fmt.Sprint("digest", revision),
		Details:  []byte(details),
	}
}

func TestRefusalsCannotBuryTheTimeline(t *testing.T) {
	events := slices.Repeat([]approval.Event{event(auditlog.Refused, "bot", 1, `{}`)}, 50)
	events = append(events,
		event(auditlog.Refused, "eva", 1, `not JSON`),
		event(auditlog.Rejected, "ana", 1, `{"comment":"too much"}`))
	var got []string
	for _, entry := range viewOf(refund(), events...).Timeline.Folded() {
		got = append(got, fmt.Sprintf("%s %s %d %s", entry.Kind, entry.Actor, entry.Times, entry.Comment))
	}
	want(t, "timeline", got, []string{"refused bot 50 ", "refused eva 1 ", "rejected ana 1 too much"})
}
