package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

type visitor struct {
	*desk
	t    *testing.T
	skew *atomic.Int64
}

func open(t *testing.T, model model) visitor {
	skew := new(atomic.Int64)
	database := store.WithSkew(testdb.SQLite(t).Database, func() time.Duration { return time.Duration(skew.Load()) })
	d, err := openDesk(t.Context(), database, model)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.gate.Close() })
	return visitor{desk: d, t: t, skew: skew}
}

// visit posts the form if there is one, and returns the page that it leads to.
func (v visitor) visit(name, path string, form ...string) string {
	values, method := url.Values{}, http.MethodGet
	for pair := range slices.Chunk(form, 2) {
		values[pair[0]], method = pair[1:], http.MethodPost
	}
	request := httptest.NewRequestWithContext(v.t.Context(), method, path, strings.NewReader(values.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.AddCookie(&http.Cookie{Name: "staff", Value: name})
	response := httptest.NewRecorder()
	v.routes().ServeHTTP(response, request)
	if response.Code == http.StatusSeeOther {
		return v.visit(name, response.Header().Get("Location"))
	}
	return response.Body.String()
}

func (v visitor) want(page string, parts ...string) {
	v.t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			v.t.Fatalf("%q is not in:\n%s", part, page)
		}
	}
}

func (v visitor) latest() approval.Proposal {
	page, _ := v.gate.List(v.t.Context(), assistant, approval.Filter{NewestFirst: true})
	return page.Items[0]
}

func (v visitor) approve(name string) string {
	return v.visit(name, "/approvals/proposals/"+v.latest().ID, "decision", "approve", "digest", v.latest().Digest)
}

func TestTheDesk(t *testing.T) {
	v := open(t, scripted)
	v.want(v.visit("", "/tickets/41/messages", "text", "Refund 4,50"), "scripted model", "allowed by rule",
		"Draft: refund 4.50.")
	v.want(v.visit("", "/tickets/42/messages", "text", "Refund 240"), "waiting for a person")
	v.want(v.approve("staff-1"), "1 of 2", "damaged", "args.amount &gt; 100")

	v.visit("", "/tickets/42/order", "status", "delivered")
	v.approve("staff-2")
	for v.latest().State == approval.Approved {
		time.Sleep(time.Millisecond)
	}
	v.want(v.visit("staff-2", "/approvals/proposals/"+v.latest().ID), "<del>damaged</del>", "<ins>delivered</ins>",
		"0 of 2")
	if ticket, _ := v.tickets.get(42); len(ticket.Drafts) > 0 {
		t.Fatal("it ran on facts that nobody had seen")
	}
	v.approve("staff-1")
	v.approve("lead")
	_, _ = v.gate.Wait(t.Context(), assistant, v.latest().ID)
	v.want(v.visit("", "/"), "Draft: refund 240.")
}

func TestEachLateOutcomeReachesTheTicketAndTheModelOnce(t *testing.T) {
	v := open(t, scripted)
	// The scripted model repeats what it is told, so the page shows what reached it.
	awaitPage := func(parts ...string) {
		t.Helper()
		check.Eventually(t, parts[0], func() bool { return strings.Contains(v.visit("", "/"), parts[0]) })
		v.want(v.visit("", "/"), parts...)
	}
	v.visit("", "/tickets/41/messages", "text", "Refund 3")

	v.visit("", "/tickets/41/messages", "text", "Refund 20")
	v.visit("", "/tickets/41/messages", "text", "Never mind")
	said := v.latest().Context.Messages
	check.Equal(t, "the last that the approver reads", said[len(said)-1].Text, "Never mind")
	v.visit("staff-1", "/approvals/proposals/"+v.latest().ID,
		"decision", "reject", "digest", v.latest().Digest, "comment", "Offer a voucher")
	awaitPage("Offer a voucher", "is now: rejected")

	v.visit("", "/tickets/41/messages", "text", "Refund 30")
	v.skew.Add(int64(25 * time.Hour))
	awaitPage("expired before anyone decided", "is now: expired")

	v.visit("", "/tickets/41/messages", "text", "Refund 40")
	v.approve("staff-1")
	awaitPage("was approved by a person and ran", "is now: succeeded", "Draft: refund 40.")
	check.Equal(t, "the notes", strings.Count(v.visit("", "/"), "is now:"), 3)
}

func TestOnMandAPI(t *testing.T) {
	call := m.Call("c", "prepare_refund_draft", `{"ticket": 42, "amount": 1}`)
	standIn := m.Start(t, m.Calls(call), m.Say("I cannot."))
	t.Setenv("MANDAPI_BASE_URL", standIn.URL+"/v1/")
	t.Setenv("MANDAPI_API_KEY", m.Key)
	v := open(t, chooseModel())
	v.want(v.visit("", "/tickets/41/messages", "text", "Refund ticket 42"), "on MandAPI", "I cannot.")
	v.want(standIn.Requests()[1].ToolResults()[0], "another customer's ticket")
}
