package e2e

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/inbox"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	check.OK(t, err)
	return rows
}

func TestAnAuditorAtTheCommandLineAndInTheInbox(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	s.Run("user", "add", "eva", "--auditor")
	s.Tokens["eva"] = s.Run("user", "token", "eva")
	s.Restart()
	check.Contains(t, s.Run("user", "list"), "auditor")
	done := s.Approved(s.Propose("update", `{"ticket":7,"note":"=1+1"}`), approval.Succeeded)
	open := s.Propose("refund", `{"amount":19.90,"note":"Devolución"}`)
	s.Must(s.Ana.Propose(s.Context(), approval.Request{Action: "refund", Arguments: []byte(`{"order":1}`)}))
	first := done.CreatedAt.Format(time.DateOnly)

	eva := s.As("eva")
	var summary approval.Summary
	s.OK(json.Unmarshal([]byte(eva.Run("report", "--from", first, "--json")), &summary))
	check.Equal(t, "the counts", fmt.Sprint(summary.Proposals, summary.States[approval.Pending]), "3 2")
	check.Contains(t, eva.Run("report", "--action", "update"), "Proposals: 1", "BY APPROVER", "ana", "100%")
	check.Contains(t, s.As("ana").Fail("report"), "administrator or an auditor")
	check.Contains(t, eva.Start("report", "--to", "2026-02-30").Finish(2).Output(), "--to", "does not exist")
	check.Contains(t, eva.Start("list", "--csv", "--json").Finish(2).Output(), "either")
	check.Contains(t, s.Ask("GET /v1/proposals?from=yesterday", "").Body, "invalid_request", "RFC 3339")

	exported := eva.Run("list", "--proposer", "bot", "--from", first, "--csv")
	check.Equal(t, "the number of rows", len(readCSV(t, exported)), 3)
	check.Contains(t, exported, "args.amount,args.note,args.priority,args.ticket", ",'=1+1,1,7,", ",19.90,Devolución,")
	before := eva.Run("list", "--to", open.CreatedAt.Format(time.RFC3339Nano))
	check.Contains(t, before, done.ID)
	check.Lacks(t, before, open.ID)
	check.Fails(t, approval.ErrForbidden)(s.TryApprove(client.New(s.URL, s.Tokens["eva"]), open))

	b := browserOf(s, "eva").want("Waiting for you 0").read(open).want("19.90")
	check.Equal(t, "whether a decision is offered", b.has("[value=approve], [value=reject], #edit"), false)
	b.open("/history").fill("[name=proposer]", "bot").fill("[name=from]", first).submit(".filters button")
	b.want("History 2")
	link := evaluate[string](b, `document.querySelector("#csv").getAttribute("href")`)
	check.Equal(t, "the inbox's CSV", strings.TrimSpace(b.wantAnswer(200, "GET", link, nil)), exported)
	check.Contains(t, b.wantAnswer(400, "GET", "/history.csv?to=soon", nil), "RFC 3339")
	b.submit(`nav [href="/reports"]`).want("By action")
	b.wantAnswer(403, "GET", "/people", nil)
	b.wantAnswer(403, "GET", "/operations", nil)
	b.wantAnswer(403, "POST", "/operations", url.Values{"action": {""}})

	s.Run("user", "add", "boss", "--admin")
	boss := browserOf(s, "boss").open("/people").fill("[name=password]", password).submit("#confirm")
	check.Contains(t, boss.text("[data-name=eva] .pill"), "Auditor")
	boss.click("[data-name=eva] summary").click("[data-name=eva] [name=auditor]").submit("[data-name=eva] [value=save]")
	b.wantAnswer(403, "GET", "/reports", nil)
	check.Lacks(t, b.wantAnswer(200, "GET", "/history.csv", nil), done.ID)
}

func TestBecomingOnlyAnAuditorVoidsApprovalsForGood(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	p := s.Approve(s.Ana, s.Propose("careful", `{}`))
	s.Run("user", "set", "ana", "--auditor", "--group", "")
	s.Run("user", "set", "ana", "--auditor=false")
	check.Equal(t, "the state", s.Approve(s.Bea, p).State, approval.Pending)
}

// wantReported requires that a release's proposals, the erased one too, are in the report and are found by their date.
func wantReported(s *testkit.Service, proposals map[string]approval.Proposal) {
	s.Run("user", "add", "auditor", "--auditor")
	auditor := client.New(s.URL, s.Run("user", "token", "auditor"))
	from := time.Unix(1, 0)
	summary, err := auditor.Summarize(s.Context(), from, time.Time{}, "")
	s.OK(err)
	page, err := auditor.List(s.Context(), approval.Filter{From: from})
	s.OK(err)
	check.Equal(s.T, "the number of proposals since a time", page.Total, len(proposals))
	for _, p := range proposals {
		summary.States[p.State]--
	}
	for state, count := range summary.States {
		check.Equal(s.T, "the report's surplus of "+string(state), count, 0)
	}
}

// gateWithAPast has had ten days of work, in which refunds were slow and every ticket was closed as proposed.
func gateWithAPast(t *testing.T) *visto.Gate {
	db, ctx := testdb.SQLite(t), t.Context()
	var skew atomic.Int64
	run := func(context.Context, visto.Call[json.RawMessage]) (any, error) { return true, nil }
	schema := []byte(`{"properties":{"amount":{},"n":{}}}`)
	small := approval.Rule{When: "args.amount < 10", Required: new(false)}
	gate, err := visto.Open(ctx,
		store.WithSkew(db.Database, func() time.Duration { return time.Duration(skew.Load()) }),
		visto.Config{
			Actions: []visto.Action{
				{Name: "close_ticket", Schema: schema, Run: run},
				{Name: "refund", Schema: schema, Run: run, Approval: approval.Policy{
					Editable: []string{"amount"}, Rules: []approval.Rule{small},
				}},
			},
			Budgets: []approval.Budget{{
				Name: "refunds-in-all", Actions: []string{"refund"},
				Amount: "args.amount", Limit: "60", Within: time.Hour,
			}},
		})
	check.OK(t, err)
	t.Cleanup(func() { _ = gate.Close() })

	bot, people := approval.Agent("bot"), []approval.Principal{approval.Person("ana"), approval.Person("<b>josé")}
	must := func(p approval.Proposal, err error) approval.Proposal {
		t.Helper()
		check.OK(t, err)
		return p
	}
	arguments := func(n, amount int) []byte { return fmt.Appendf(nil, `{"amount":%d.5,"n":%d}`, amount, n) }
	propose := func(action string, n, amount int) approval.Proposal {
		return must(gate.Propose(ctx, bot, visto.Request{Action: action, Arguments: arguments(n, amount)}))
	}
	decide := func(by approval.Principal, p approval.Proposal, verdict approval.Verdict, after time.Duration) {
		skew.Add(int64(after))
		must(gate.Decide(ctx, by, p.ID, approval.Answer{Verdict: verdict, Digest: p.Digest}))
		must(gate.Wait(ctx, bot, p.ID))
	}
	for day := range 10 {
		skew.Store(int64(time.Duration(day-11) * 24 * time.Hour))
		for i := range 1 + day%4 {
			decide(people[i%2], propose("close_ticket", 10*day+i, 0), approval.Approve, time.Duration(i)*4*time.Minute)
		}
		p := propose("refund", day, 5+day*8)
		switch day % 5 {
		case 0:
			must(gate.Wait(ctx, bot, propose("refund", day, 1).ID))
		case 1:
			decide(people[0], p, approval.Reject, 5*time.Hour)
		case 2:
			p = must(gate.Revise(ctx, people[1], p.ID, p.Digest, arguments(day, 12)))
			decide(people[1], p, approval.Approve, 2*time.Hour)
		default:
			decide(people[0], p, approval.Approve, 40*time.Minute)
		}
	}
	skew.Store(int64(-6 * time.Hour))
	propose("refund", 99, 30)
	skew.Store(0)
	return gate
}

func TestTheReportShowsWhatWaitsAndWhatIsAlwaysApproved(t *testing.T) {
	t.Parallel()
	manager := approval.Principal{Kind: approval.KindPerson, Name: "manager", Admin: true}
	signedIn := func(*http.Request) (approval.Principal, error) { return manager, nil }
	server := httptest.NewServer(inbox.New(gateWithAPast(t), inbox.Options{Prefix: "/approvals", Person: signedIn}))
	t.Cleanup(server.Close)

	b := newBrowser(t, server.URL+"/approvals").open("/reports").inspect("report")
	check.Contains(t, b.text("#slow"), "refund: 3 of 9 (33%)")
	check.Contains(t, b.text("#unchanged"), "close_ticket: 23 approved")
	check.Lacks(t, b.text("#slow"), "close_ticket")
	check.Lacks(t, b.text("#unchanged"), "refund")
	check.Contains(t, b.text("#approvers table"), "<b>josé")
	check.Contains(t, b.text("#budgets table"), "refunds-in-all")
	const drawn = `[...document.querySelectorAll(".chart")].filter(c => c.querySelector("rect").getBBox().width).length`
	check.Equal(t, "the number of charts that show something", evaluate[int](b, drawn), 6)

	b.submit("#still-waiting a").want("History 1").inspect("history-by-time")
	b.open("/reports").submit("#slow a")
	check.Lacks(t, b.text("#actions"), "close_ticket")
	b.open("/reports?from=2020-01-02&to=2020-01-01").want("from must be earlier than to")
	b.open("/reports").submit("[value=es]").want("Espera demasiado").inspect("report-es")
	check.Lacks(t, b.submit("[value=pt-BR]").want("Espera demais").text("body"), "report.", "outcome.")
}
