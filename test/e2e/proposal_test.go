package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// isOnScreen reports whether all of an element is within the window.
func (b *browser) isOnScreen(selector string) bool {
	const script = `{ const box = document.querySelector(%s).getBoundingClientRect();
		box.height > 0 && box.top >= 0 && box.bottom <= innerHeight + 1 }`
	return evaluate[bool](b, script, selector)
}

// texts returns the text of each element that a selector finds, with a bar between them.
func (b *browser) texts(selector string) string {
	return evaluate[string](b, `[...document.querySelectorAll(%s)].map(e => e.innerText).join("|")`, selector)
}

func TestGoingBackNeverHidesARevision(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	b := browserOf(s, "ana").do(chromedp.EmulateViewport(360, 640))
	var p approval.Proposal
	for _, how := range []string{"back", "reload", "back without scripts"} {
		if how == "back without scripts" {
			b.withoutScripts()
		}
		// The tick that is given for the second revision must not be restored for the third.
		p = s.Propose("refund", `{"amount": 2000}`)
		b.read(p)
		p = s.Revise(s.Bot, p, `{"amount": 20}`)
		b.read(p).click("#confirm")
		if how != "reload" {
			b.open("/history")
		}
		p = s.Revise(s.Bot, p, `{"amount": 2000}`)
		if how == "reload" {
			b.load(chromedp.Reload())
		} else {
			evaluate[bool](b, `history.back(), true`)
		}
		b.await(fmt.Sprintf(`[name="confirm.%s"]`, p.Digest)).click("[value=approve]")
		check.Equal(t, how+": the change at the decision", b.texts("#decide :is(del, ins)"), "20|2000")
		check.Equal(t, how+": whether it is in view", b.isOnScreen("#decide ins"), true)
		check.Equal(t, how+": whether the box is empty", b.has("#confirm:invalid"), true)
	}

	form := url.Values{"decision": {"approve"}, "digest": {p.Digest}, "has_box": {b.value("[name=has_box]")}}
	check.Contains(t, b.wantAnswer(403, "POST", "/proposals/"+p.ID, form), "Nothing was approved")
	check.Equal(t, "the number of hits", len(s.Target.Hits()), 0)
	b.click("#confirm").approve()
	s.WantHits(s.Outcome(p, approval.Succeeded))
}

const reviewedActions = `
  repay:
    schema:
      required: [amount]
      properties:
        amount: {type: number}
        day: {type: string, format: date}
        gift: {type: boolean}
        letter: {type: string}
        lines: {type: array, items: {properties: {count: {type: integer}}}}
    run: {type: http, url: "TARGET/repay"}
    facts: {url: "FACTS"}
    approval:
      groups: [support]
      editable: [amount, day, gift, letter, lines]
      rules: [{when: "args.amount > 1000", groups: [finance]}]
budgets:
  daily: {actions: [repay], amount: args.amount, per: scope, limit: 500, within: 24h, over: {groups: [finance]}}
`

// startWithFacts returns a service with the action "repay", whose facts have the total that is stored in the result.
func startWithFacts(t *testing.T) (*testkit.Service, *atomic.Int64) {
	t.Helper()
	total := new(atomic.Int64)
	facts := testkit.NewReceiver(t)
	facts.RespondWith(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"total": %d}`, total.Load()) })
	s := testkit.New(t, testdb.SQLite(t))
	s.RestartWith(strings.NewReplacer("TARGET", s.Target.URL, "FACTS", facts.URL).Replace(reviewedActions))
	return s, total
}

func TestVoidApprovalsAndEditsAreExplained(t *testing.T) {
	t.Parallel()
	s, total := startWithFacts(t)
	p := s.Propose("repay", `{"amount": 12.500, "gift": true, "letter": "Dear Sir,\r\nSorry."}`)
	b := browserOf(s, "ana").read(p)
	check.Lacks(t, b.text("main"), "invisible")
	total.Store(77)
	b.approve().want("facts changed, so the approval by ana is void and nothing ran").inspect("proposal-void")
	check.Equal(t, "the change in the facts", b.texts("#decide :is(del, ins)"), "0|77")

	b.submit("[value=es]").want("12.500", "es decir, 12,5", "Sí").submit("#edit").want("Según la aplicación", "77")
	b.fill(`[name="field.amount"]`, "").fill(`[name="field.day"]`, "mañana")
	b.fill(`[name="field.lines"]`, `[{"count": 1.5}]`).submit("#save").inspectLayout("edit-es")
	check.Equal(t, "what to type", b.texts("label .bad"), "Complete este campo; es obligatorio.|"+
		"Escríbalo así: 2030-01-31|1 › count: Escriba un número entero, como 12.")
	check.Equal(t, "the choices", b.texts("option"), "Sí|No")
	b.submit("[value=en]")

	p = s.Get(p)
	path := "/proposals/" + p.ID
	edit := url.Values{"digest": {p.Digest}, "field.letter": {"Dear Madam,\r\nSorry."}}
	for range 2 {
		b.wantAnswer(303, "POST", path+"/edit", edit)
	}
	p = s.Get(p)
	check.Equal(t, "the revision after a double click", p.Revision, 3)
	check.Contains(t, string(p.Arguments), `"Dear Madam,\r\nSorry."`)

	late := s.Propose("refund", `{"amount": 1}`)
	b.read(late).submit("#edit").fill(`[name="field.note"]`, "My careful note")
	s.Must(s.TryDecide(s.Bea, late, approval.Reject))
	b.submit("#save").want("Your change was not saved", "rejected by bea", "My careful note")

	large := s.Propose("repay", `{"amount": 600}`)
	b.read(large).want("0 so far; it needs 1 from support, and 1 from finance").approve()
	s.Revise(s.Bea, s.Get(large), `{"amount": 700}`)
	b.read(large).want("bea changed the proposal, so the approval by ana is void and nothing ran")
	b.submit("#edit").fill(`[name="field.amount"]`, "2000").submit("#save")
	b.want("Your change is saved", "sends this proposal to finance").inspectLayout("edit-handed-over")
	s.WantHits()
}

func TestAProposalIsShownWithItsSurroundings(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	asked := approval.ContextMessage{Role: "user", Text: "Please refund me"}
	propose := func(action, arguments, batch string) approval.Proposal {
		return s.Must(s.Bot.Propose(s.Context(), approval.Request{
			Action: action, Arguments: []byte(arguments), Scope: "customer-17", Batch: batch,
			Context: &approval.Context{Messages: []approval.ContextMessage{asked}},
		}))
	}
	earlier := s.Approved(propose("refund", `{"order": 7001}`, ""), approval.Succeeded)
	s.Reject(propose("refund", `{"order": 7002}`, "turn-2"), "")
	p := propose("close_ticket", ticket, "turn-2")
	s.Must(s.Bot.SetContext(s.Context(), p.ID, approval.Context{
		Messages: []approval.ContextMessage{asked, {Role: "user", Text: "Never mind"}},
	}))

	s.Run("user", "set", "ana", "--admin")
	b := browserOf(s, "ana").read(p).inspect("proposal-surroundings")
	b.want("together with this one was rejected", "has gone on since", "Nothing has checked this", "its worker")
	check.Equal(t, "what is new", b.texts(".new blockquote"), "Never mind")
	check.Contains(t, b.text("#batch"), "7002", "Rejected")
	check.Contains(t, b.text("#scope"), "7001", "Done")
	const isBeside = `document.querySelector("#conversation").offsetLeft > innerWidth / 2`
	check.Equal(t, "whether the conversation is beside the arguments", evaluate[bool](b, isBeside), true)

	s.As("ana").Run("pause", "close_ticket")
	b.read(p).want("This action is paused", "its worker").approve()
	b.read(p).want("It is paused", "its worker", "Take the approval back").inspect("proposal-paused")
	b.submit("#cancel button").want("ana withdrew it")
	b.wantAnswer(303, "POST", "/proposals/"+p.ID, url.Values{"cancel": {"yes"}})
	b.read(propose("refund", `{"order": 7001}`, "")).want("has been done already")
	b.do(chromedp.EmulateViewport(360, 720))
	check.Equal(t, "whether Approve is on a phone's first screen", b.isOnScreen("[value=approve]"), true)

	// The result of a slow action appears by itself, in the reader's language.
	release := make(chan struct{})
	s.Target.RespondWith(func(w http.ResponseWriter, _ *http.Request) {
		<-release
		w.WriteHeader(http.StatusBadGateway)
	})
	slow := s.Approve(s.Bea, s.Propose("update", ticket))
	b.read(slow).submit("[value=pt-BR]")
	close(release)
	s.Outcome(slow, approval.Unknown)
	b.refresh().await("#result").want("O destino respondeu com o código 502")
	check.Lacks(t, b.text("main"), "Bad Gateway")
	for range 2 {
		b.wantAnswer(303, "POST", "/proposals/"+slow.ID, url.Values{"finding": {"failed"}, "comment": {"Not there"}})
	}
	s.WantHits(earlier, slow)
}

func TestAwkwardArgumentsAreReadableOnAPhone(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	nested := strings.Repeat(`{"inner": `, 24) + `"a sentence that lies at the very bottom"` + strings.Repeat("}", 24)
	arguments := `{"a": "iPhone الجديد وصل مكسورا", "b": {"x": %d, "y": 2, "z": %d}, "c": ` + nested + `}`
	p := s.Revise(s.Bot, s.Propose("careful", fmt.Sprintf(arguments, 1, 3)), fmt.Sprintf(arguments, 10, 30))
	b := browserOf(s, "ana").read(p).inspect("proposal-awkward").do(chromedp.EmulateViewport(360, 640))
	check.Equal(t, "whether a first-time reader has to tick", b.has("#confirm"), false)
	check.Equal(t, "what is marked", b.texts("del, ins"), "1|10|3|30")
	check.Equal(t, "what runs from right to left", b.texts(".value:dir(rtl)"), "iPhone الجديد وصل مكسورا")
	const innermostWidth = `[...document.querySelectorAll("#arguments p.value")].at(-1).offsetWidth`
	check.Equal(t, "whether the innermost value has room", evaluate[int](b, innermostWidth) > 240, true)

	check.Equal(t, "whether Approve comes before the arguments end", b.isOnScreen("[value=approve]"), false)
	for b.await("#read-on"); !b.isOnScreen("[value=approve]") && b.has("#read-on"); {
		evaluate[bool](b, `document.getElementById("read-on").click(), true`)
	}
	const haveEnded = `document.querySelector("#arguments").getBoundingClientRect().bottom < innerHeight`
	check.Equal(t, "whether they have ended by then", evaluate[bool](b, haveEnded), true)
}
