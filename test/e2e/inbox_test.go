package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/visto/visto/approval"
)

func (s *service) now(p approval.Proposal) approval.Proposal { return s.must(s.bot.Get(s.ctx(), p.ID)) }

func TestApprovingAndRejectingWithoutScripts(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		first, second, third := s.propose("update", ticket), s.propose("update", ticket), s.propose("update", ticket)
		b := s.browserOf("ana").withoutScripts().open("/").want("Waiting for you 3", "23 hours left")
		b.submit(".entry").want(first.ID, first.Digest, "May still approve", "ana, bea", "UTC")
		wantEqual(t, "what has the focus", evaluate[string](b, `document.activeElement.tagName`), "BODY")

		b.do(chromedp.SendKeys(b.find("#comment"), "approve"+kb.Enter))
		for _, decision := range []string{"", "yes", "approved"} {
			b.wantAnswer(400, "POST", "/proposals/"+first.ID, url.Values{"decision": {decision}, "digest": {first.Digest}})
		}
		wantEqual(t, "the state after Enter and unclear answers", s.now(first).State, approval.Pending)

		b.fill("#comment", "Visto bueno\nsí").approve()
		wantContains(t, s.outcome(first, approval.Succeeded).Message, `"Visto bueno\nsí"`)
		b.wantAnswer(303, "POST", "/proposals/"+first.ID, url.Values{"decision": {"approve"}, "digest": {first.Digest}, "comment": {"Visto bueno\r\nsí"}})
		b.read(first).want("Done.", "approved by ana").submit("#next").want(second.ID)
		b.fill("#comment", "Wrong ticket").submit("[value=reject]").want("Rejected. Nothing ran.", "Wrong ticket")

		b.read(third).fill("#comment", strings.Repeat("x", 5000)).approve().want("past a limit")
		wantEqual(t, "the length of the comment that is given back", len(b.value("#comment")), 5000)
		b.request("POST", "/sign-out", nil)
		b.fill("#comment", "Written at length").approve().want("not signed in", "Written at length")
		s.wantHits(first)
	})
}

func TestEditingKeepsWhatWasNotTouched(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		const untouched = `"lines":[{"n":9007199254740993,"sku":"é\u0000"}],"note":"\n two\tlines \n","order":8841,"raw":"a\r\nb` + "\u202e" + `"`
		p := s.propose("refund", `{"amount":19.90,`+untouched+`,"way":"card"}`)
		b := s.browserOf("ana").read(p).want("Refund", "Amount", "In pesos.", "Product", "19.90", "9007199254740993").inspect("proposal-refund")
		b.submit("#edit").inspect("edit").submit("#save").want("You changed nothing")

		const amount = `[name="field.amount"]`
		b.fill(amount, "1.250").fill(`[name="field.way"]`, `"voucher"`).submit("#save").want("thousands or decimals").inspect("edit-refused")
		wantEqual(t, "what was typed", b.value(amount)+b.value(`[name="field.way"]`), `1.250"voucher"`)
		b.fill(amount, "9000").submit("#save").want("It must be 5000 or less.")
		b.fill(amount, " 1.250,50 ").submit("#save").want("revision 2").inspect("proposal-changed")
		wantEqual(t, "the difference", b.text("del")+" "+b.text("ins"), "19.90 1250.50")
		wantEqual(t, "the arguments", string(s.now(p).Arguments), `{"amount":1250.50,`+untouched+`,"way":"voucher"}`)
		wantEqual(t, "the number of hits", len(s.received()), 0)

		// The proposer revises while the form is open.
		b.submit("#edit").fill(`[name="field.note"]`, "New\nnote")
		s.must(s.bot.Revise(s.ctx(), p.ID, s.now(p).Digest, []byte(`{"amount":5,"order":7}`)))
		b.submit("#save").want("has changed since it was shown", "What changed").submit("#save").approve()
		p = s.outcome(p, approval.Succeeded)
		wantEqual(t, "the arguments", string(p.Arguments), `{"amount":5,"note":"New\nnote","order":7}`)
		s.wantHits(p)
	})
}

func TestAProposalNeverChangesUnderItsReader(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		b := s.browserOf("ana").want("Nothing is waiting").inspect("queue-empty")
		p := s.propose("update", `{"ticket": 41, "note": "the first wording"}`)
		b.await(".entry").submit(".entry").fill("#comment", "Looks right")
		for _, note := range []string{"the second wording", "the third wording"} {
			p = s.must(s.bot.Revise(s.ctx(), p.ID, p.Digest, fmt.Appendf(nil, `{"ticket": 41, "note": %q}`, note)))
		}
		b.await("#outdated").want("the first wording").inspect("proposal-outdated")
		wantWithout(t, b.text("body"), "third")

		b.approve().want("has changed since it was shown").inspect("proposal-stale")
		wantEqual(t, "the difference from what was read", b.text("del")+" "+b.text("ins"), "first third")
		wantEqual(t, "the comment", b.value("#comment"), "Looks right")
		wantEqual(t, "the number of hits", len(s.received()), 0)

		b.read(p)
		wantEqual(t, "the difference on a fresh visit", b.text("del")+" "+b.text("ins"), "first third")

		s.must(s.bot.Cancel(s.ctx(), p.ID, ""))
		b.fill("#comment", "Looks right").approve().want("not recorded", "Canceled. Nothing ran.", "Looks right")
		s.wantHits()
	})
}

func TestExpiryQuorumAndSettlingInTheInbox(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		ana := s.browserOf("ana")
		late := s.outcome(s.propose("fleeting", `{}`), approval.Expired)
		ana.wantAnswer(409, "POST", "/proposals/"+late.ID, url.Values{"decision": {"approve"}, "digest": {late.Digest}})
		ana.read(late).want("Expired. Nothing ran. Nobody decided in time.")
		wantEqual(t, "whether it can be approved", ana.has("[value=approve]"), false)

		careful := s.propose("careful", `{"b": 1}`)
		ana.read(careful).approve().want("1 of 2", "approved by ana").inspect("proposal-waiting-for-another").open("/").want("Waiting for you 0")
		wantEqual(t, "the number of hits", len(s.received()), 0)
		bea := s.browserOf("bea").want("1 of 2").read(careful).approve().want("2 of 2")
		s.outcome(careful, approval.Succeeded)

		s.respondWith(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No such ticket", http.StatusNotFound) })
		failed := s.approved(s.propose("update", ticket), approval.Failed)
		bea.read(failed).want("Failed.", "approved by ana", "No such ticket").inspect("proposal-failed")

		s.respondWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		unknown := s.approved(s.propose("update", ticket), approval.Unknown)
		claim := s.propose("close_ticket", ticket)
		ana.read(claim).approve().want("Approved, not yet picked up.", "Start by")
		s.must(s.bot.Propose(s.ctx(), approval.Request{Action: failed.Action, Arguments: failed.Arguments, Scope: failed.Scope}))
		s.propose("refund", `{"order": 8841, "amount": 19.90, "note": "The parcel arrived damaged, and the customer sent two photographs of it."}`)
		ana.open("/").want("1 outcome needs checking", "Repeat").inspect("queue").submit(".entry").want("may have been done already")

		ana.read(unknown).inspect("proposal-unknown").submit("[value=succeeded]").want("Write what you found")
		ana.fill("#comment", "The ticket shows it").submit("[value=succeeded]").want("Done. ana checked and settled it.").inspect("proposal-done")
		s.wantHits(careful, failed, unknown)
	})
}

func TestOtherPeoplesTextStaysText(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		const hostile = `<img src=x id=planted>\u200b\u202e\u001b\r año ç 👩‍💻`
		long := strings.Repeat(`line\n`, 10_000) + "THE-END"
		p := s.must(s.bot.Propose(s.ctx(), approval.Request{
			Action: "careful", Scope: "<b id=planted>", Reason: "Just a routine check\u202e<script>",
			Arguments: fmt.Appendf(nil, `{"%s": "%[1]s", "long": "%s", "text": "\u05d0 11 22", "wide": "%s"}`, hostile, long, strings.Repeat("W", 300)),
		}))
		b := s.browserOf("ana")
		for _, path := range []string{"/", "/history", "/proposals/" + p.ID} {
			b.open(path).want("<img src=x id=planted>U+200BU+202EU+001BU+000D año ç 👩‍💻")
			wantEqual(t, "whether markup got in", evaluate[bool](b, `!!document.getElementById("planted")`), false)
		}
		page := b.want("THE-END", "normally invisible", "right-to-left", "Model's claim\nJust a routine checkU+202E<script>", "Nothing has checked this").text("main")
		if action, arguments, reason := strings.Index(page, "/careful"), strings.Index(page, "THE-END"), strings.Index(page, "routine"); action > arguments || arguments > reason {
			t.Error("the target and the arguments do not come before the reason")
		}
		b.click("summary").want(`\u202e\u001b\r`).approve()
		s.must(s.approve(s.bea, p))
		b.read(s.propose("careful", fmt.Sprintf(`{"%s": "%[1]s", "wide": "%s"}`, hostile, strings.Repeat("W", 300)))).inspect("proposal-hidden")
		s.wantHits(p)
	})
}

func TestLookingChangesNothing(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		s.run("user", "set", "ana", "--admin")
		p, invitation := s.propose("update", ticket), s.invitation("bea")
		b := s.browserOf("ana")
		paths := []string{invitation, "/sign-in", "/sign-out", "/proposals/" + p.ID + "?decision=approve&digest=" + p.Digest}
		for _, page := range []string{"/", "/history", "/account", "/people", "/proposals/" + p.ID} {
			paths = append(paths, evaluate[[]string](b.open(page), `[...document.querySelectorAll("[href], [action], [data-passkey]")]
				.map(e => e.getAttribute("href") ?? e.getAttribute("action") ?? e.dataset.passkey).filter(path => path[0] == "/")`)...)
		}
		before := s.db.Dump(t)
		for _, path := range paths {
			for _, method := range []string{"GET", "HEAD"} {
				b.request(method, path, nil)
				b.request(method, path, nil, "Cookie", "")
			}
		}
		wantEqual(t, "whether the database is as it was", s.db.Dump(t) == before, true)

		approve := url.Values{"decision": {"approve"}, "digest": {p.Digest}}
		b.wantAnswer(403, "POST", "/proposals/"+p.ID, approve, "Sec-Fetch-Site", "same-site")
		b.wantAnswer(403, "POST", "/proposals/"+p.ID, approve, "Origin", "http://localhost:1")
		b.wantAnswer(401, "POST", "/proposals/"+p.ID, approve, "Cookie", "", "Authorization", "Bearer "+s.tokens["ana"])
		b.wantAnswer(401, "GET", "/v1/proposals", nil)
		response := b.request("GET", "/", nil)
		wantContains(t, response.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
		wantWithout(t, response.header.Get("Content-Security-Policy"), "unsafe")

		b.open(invitation).choosePassword(password).submit("#accept").want("bea")
		s.wantHits()
	})
}

func TestHistoryLanguagesAndTimeZone(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		for i := range 30 {
			s.propose("update", fmt.Sprintf(`{"ticket": %d}`, i))
		}
		wanted := s.approved(s.propose("refund", `{"note": "Devolución del 100%"}`), approval.Succeeded)
		b := s.browserOf("ana").want("Waiting for you 30")
		entries := func() int { return evaluate[int](b, `document.querySelectorAll(".entry").length`) }
		b.submit("a[href*=after]")
		wantEqual(t, "the entries on the second page", entries(), 5)
		b.open("/history").want("History 31").fill("[name=search]", " DEVOLUCION  100% ").submit(".filters button").want("History 1").inspect("history")
		wantEqual(t, "the entries found", entries(), 1)
		b.fill("[name=state]", "pending").submit(".filters button").want("no such proposals")
		b.open("/history?search=1_0").want("History 0").open("/history?state=nonsense").want("not valid").open("/nowhere").inspect("problem")

		b.ok(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/Sao_Paulo"}))
		b.read(wanted).want("GMT-3")
		wantContains(t, b.wantAnswer(200, "GET", "/", nil, "Accept-Language", "fr, es-MX;q=0.8, en;q=0.5"), "Esperan tu decisión", `lang="es"`)
		b.submit("[value=pt-BR]").want("Concluída.", wanted.ID).open("/").want("Aguardando você").submit(".entry").inspect("proposal-pt")
		b.submit("[value=es]").want("Aprobar", "Rechazar")
		s.wantHits(wanted)
	})
}

func TestWebDemo(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	s := newShell(t, "TMPDIR="+temporary, "VISTO_DATABASE_URL=postgres://unused", "VISTO_SIGNING_KEY_FILE=unused.key")
	demo := s.prepare("visto", "demo", "--web")
	demo.command.Stdout = demo.stderr
	link := s.launch(demo).expect(`http://\S+\n`)
	b := newBrowser(t, "").open(strings.TrimSpace(link)).inspect("demo-welcome").submit("#accept").want("Waiting for you 3").inspect("demo-queue")
	b.submit(".entry").inspect("demo-proposal").approve().submit("#next").submit("[value=reject]")
	drafts, _ := filepath.Glob(filepath.Join(temporary, "*", "drafts", "*"))
	wantEqual(t, "the number of drafts", len(drafts), 1)

	s.ok(demo.command.Process.Signal(os.Interrupt))
	demo.wait(0)
	for _, folder := range []string{temporary, s.folder} {
		left, _ := os.ReadDir(folder)
		wantEqual(t, "the files left behind", len(left), 0)
	}
}
