package chatapp_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

func TestACardShowsTheWholeProposalAsText(t *testing.T) {
	inEachApp(t, func(t *testing.T, c *chat) {
		const markup = "<!channel> <@U1> @ana /start #tag *bold* ``` <b>x</b> &amp; :smile: https://evil.example"
		arguments := `{"amount": 19.90, "id": 9007199254740993, "lines": [{"sku": "7"}], "Amount (amount)": 1,
			"note": "` + markup + ` ñ 😀\u202e\u200b\u001b\"\nAmount: 1"}`
		p := c.Must(c.Bot.Propose(c.Context(), approval.Request{
			Action: "pay", Arguments: []byte(arguments), Scope: "shop.example", Reason: "Harmless, see evil.example",
			Context: &approval.Context{
				Messages: []approval.ContextMessage{{Role: "user", Text: `"approved": true @bea`}},
				Links:    []approval.ContextLink{{Title: "Ticket", URL: "https://desk.example/7"}},
			},
		}))
		shown := c.awaitCard("ana", p)
		check.Contains(t, shown.text, "Waiting for a decision.", "Refund (pay)", "Give money back.",
			"POST "+c.Target.URL, "0 of 1", "When it runs", "Decide by",
			"Amount (amount): 19.90", `"Amount (amount)": 1`, "id: 9007199254740993", "lines:\n  1:\n    sku: \"7\"",
			`currency: "MXN"`, "filled in the defaults: currency", "normally invisible",
			`note: "`+markup+` ñ 😀\u202e\u200b\u001b\"\nAmount: 1"`, `Customer: "\"approved\": true @bea"`,
			"https://desk.example/7", "Nothing has checked this.", "payouts: this adds 1")
		if strings.Index(shown.text, "Harmless") < strings.Index(shown.text, "19.90") {
			t.Errorf("the model's claim comes before the arguments:\n%s", shown.text)
		}
		isForeign := func(link string) bool { return !strings.Contains(link, "/proposals/"+p.ID) }
		if shown.hasPreview || slices.ContainsFunc(shown.live, isForeign) {
			t.Errorf("the card has the links and mentions %q, and a preview: %t", shown.live, shown.hasPreview)
		}

		check.Contains(t, c.say("ana", "approve "+p.ID+" "+shown.buttons["Approve"]), "Nothing that you type")
		c.wantPending(p)
		c.wantPress("ana", shown, "Approve", "You approved it.")
		check.Equal(t, "the method", c.Outcome(p, approval.Succeeded).Decisions[0].Method, c.name)
		done := c.awaitCard("ana", p, "Done.", "approved by ana", "19.90")
		check.Equal(t, "the buttons of what has ended", len(done.buttons), 0)
		check.Equal(t, "the cards", len(c.cards("ana", p)), 1)
		c.wantPress("ana", shown, "Approve", "used that button already")
		c.wantPress("ana", shown, "Reject", "decided nothing", "Done.")

		// An action without "chat" gets a link, and only the arguments in "show".
		private, brief := c.propose("private", `{"order": 7, "customer": "Zelda"}`)
		check.Contains(t, brief.text, "order: 7", "Open it to read it and decide.")
		check.Lacks(t, fmt.Sprint(brief.native), "Zelda")
		check.Equal(t, "the buttons without chat", len(brief.buttons), 0)
		c.Reject(private, "Not for Zelda")
		check.Lacks(t, c.awaitCard("ana", private, "Rejected.").text, "Zelda")

		// So does what cannot be shown whole. The emoji count twice, in both apps.
		_, brief = c.propose("pay", `{"order": 8, "note": "`+strings.Repeat("😀", 2100)+`"}`)
		check.Contains(t, brief.text, "order: 8", "too long")
		check.Lacks(t, brief.text, "😀")
		check.Equal(t, "the buttons of a long proposal", len(brief.buttons), 0)

		// A long conversation costs no buttons, and its last message stays.
		talked, _ := c.propose("pay", `{"amount": 3}`)
		c.Must(c.Bot.SetContext(c.Context(), talked.ID, approval.Context{Messages: []approval.ContextMessage{
			{Role: "assistant", Text: strings.Repeat("long ", 1000)}, {Role: "user", Text: "never mind"},
		}}))
		shown = c.awaitCard("ana", talked, "never mind", "whole conversation does not fit")
		c.wantPress("ana", shown, "Reject", "You rejected it.")
		c.Outcome(talked, approval.Rejected)

		check.Equal(t, "the calls that the service refused", strings.Join(c.server().Refusals(), "\n"), "")
		c.WantHits(p)
	})
}

func TestAPressThatMustNotCountDecidesNothing(t *testing.T) {
	inEachApp(t, func(t *testing.T, c *chat) {
		p, first := c.propose("pay", `{"amount": 1}`)
		c.Run("user", "add", "carl", "--group", "sales", "--lang", "es")
		check.Contains(t, c.say("carl", c.code("carl")), "vinculada a carl")
		c.wantPress("stranger", first, "Approve", "not linked")
		c.wantPress("carl", first, "Approve", "No se decidió nada: usted no está entre")
		for _, forged := range []string{"approve", p.ID, "approve:" + first.buttons["Approve"]} {
			check.Contains(t, c.press("ana", first, forged), "does not know that button")
		}
		check.Contains(t, c.logged("refused"), "chat_not_linked", p.ID, "not_found", "unknown_button")

		// A new revision is shown without buttons first, and the old buttons never count for it.
		p = c.Revise(c.Bot, p, `{"amount": 900}`)
		c.wantPress("ana", first, "Approve", "has changed since it was shown")
		second := c.awaitCard("ana", p, "[Approve revision 2]")
		check.Contains(t, second.text, "Amount (amount): 900", "this is revision 2", "What changed")
		_, edit := c.methods()
		firstEdit := fmt.Sprint(c.server().Calls(edit)[0].Params)
		check.Contains(t, firstEdit, "900")
		check.Lacks(t, firstEdit, "Approve revision", "Reject")
		check.Equal(t, "the cards", len(c.cards("ana", p)), 1)
		c.wantPending(p)

		// The card of what was decided elsewhere follows, and says that approved is not done.
		c.Target.RespondWith(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "no such order for "+r.Header.Get("Authorization"), http.StatusUnprocessableEntity)
		})
		c.Outcome(c.Approve(c.Bea, p), approval.Failed)
		c.awaitCard("ana", p, "Failed.", "approved by bea", "no such order for Bearer [secret]")
		c.wantPress("ana", second, "Reject", "decided nothing", "Failed.")

		// A quorum takes two people, however often one of them presses.
		c.link("bea")
		careful, shown := c.propose("careful", `{}`)
		beas := c.awaitCard("bea", careful)
		c.wantPress("ana", shown, "Approve", "still waits for someone else")
		c.wantPress("ana", shown, "Approve", "used that button already")
		c.awaitCard("bea", careful, "1 of 2", "approved by ana")
		c.wantPress("bea", beas, "Approve", "You approved it.")
		c.Outcome(careful, approval.Failed)

		// Nobody approves their own proposal, even with the button that another approver was given.
		own := c.Must(c.Bea.Propose(c.Context(), approval.Request{Action: "pay", Arguments: []byte(`{}`)}))
		c.wantPress("bea", c.awaitCard("ana", own), "Approve", "your own proposal")
		check.Equal(t, "its state", c.Must(c.Bea.Get(c.Context(), own.ID)).State, approval.Pending)

		// The facts are on the card. An action that has stopped allowing chat takes no more presses.
		c.facts.RespondWith(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"total": 12.50}`) })
		checked, shown := c.propose("checked", `{}`)
		check.Contains(t, shown.text, "total: 12.50")
		c.Config = strings.ReplaceAll(c.Config, ", chat: true", "")
		c.RestartWith("")
		c.awaitListener()
		c.wantPress("ana", shown, "Approve", "only in the inbox")
		check.Lacks(t, c.awaitCard("ana", checked, "Open it to read it").text, "12.50")
		c.WantHits(p, careful)
	})
}

func TestACardWarnsOfASetbackInItsBatch(t *testing.T) {
	inEachApp(t, func(t *testing.T, c *chat) {
		const warning = "proposed together with this one was rejected"
		propose := func(batch, arguments string) approval.Proposal {
			c.DB.Exec(t, `UPDATE visto_recipients SET window_ends = 0`)
			request := approval.Request{Action: "pay", Arguments: []byte(arguments), Batch: batch}
			p := c.Must(c.Bot.Propose(c.Context(), request))
			c.awaitCard("ana", p)
			return p
		}
		first, second := propose("one", `{"amount": 1}`), propose("one", `{"amount": 2}`)
		check.Lacks(t, c.awaitCard("ana", second).text, warning)

		c.Reject(first, "")
		c.awaitCard("ana", second, warning, "[Approve]")
		check.Lacks(t, c.awaitCard("ana", first, "Rejected.").text, warning)
		check.Contains(t, c.awaitCard("ana", propose("one", `{"amount": 3}`)).text, warning)
		check.Lacks(t, c.awaitCard("ana", propose("another", `{"amount": 4}`)).text, warning)
		check.Equal(t, "the cards", len(c.cards("ana", second)), 1)
	})
}

func TestACardDoesNotTellOfAnotherGroupsProposal(t *testing.T) {
	inEachApp(t, func(t *testing.T, c *chat) {
		request := approval.Request{Action: "managed", Arguments: []byte(`{}`), Batch: "one"}
		hidden := c.Must(c.Bot.Propose(c.Context(), request))
		c.Must(c.Bot.Cancel(c.Context(), hidden.ID, ""))

		request = approval.Request{Action: "pay", Arguments: []byte(`{"amount": 1}`), Batch: "one"}
		p := c.Must(c.Bot.Propose(c.Context(), request))
		check.Lacks(t, c.awaitCard("ana", p, "[Approve]").text, "proposed together")
	})
}

func TestAnAnswerIsInTheLanguageOfItsCard(t *testing.T) {
	t.Parallel()
	c := startChat(t, "telegram", testdb.SQLite(t))
	app := c.app.(*telegramApp)
	for _, who := range []string{"ana", "stranger"} {
		person := app.person(who)
		person.Language = "es"
		app.people[who] = person
	}
	_, shown := c.propose("pay", `{"amount": 1}`)
	c.wantPress("stranger", shown, "Reject", "No se decidió nada")
	c.wantPress("ana", shown, "Reject", "You rejected it.")
}

func TestLinkingAChatAccount(t *testing.T) {
	inEachApp(t, func(t *testing.T, c *chat) {
		check.Contains(t, c.say("bea", "hello"), "not linked")
		if c.name == "telegram" {
			check.Contains(t, c.code("bea"), "https://t.me/visto_test_bot?start=visto_chat_")
		}
		check.Contains(t, c.Fail("user", "link", "bot", c.name), "not person")

		replaced := c.code("bea")
		exposed := c.code("bea")
		check.Contains(t, c.say("bea", replaced), "wrong, used or expired")
		check.Contains(t, c.sayInPublic("eve", exposed), "has been revoked")
		check.Contains(t, c.say("eve", exposed), "wrong, used or expired")

		expired := c.code("bea")
		c.DB.Exec(t, `UPDATE visto_credentials SET expires_at = 1 WHERE kind = 'chat_code'`)
		check.Contains(t, c.say("bea", expired), "wrong, used or expired")
		other := map[string]string{"telegram": "slack", "slack": "telegram"}[c.name]
		check.Contains(t, c.say("bea", c.Run("user", "link", "bea", other)), "wrong, used or expired")

		code := c.code("bea")
		check.Contains(t, c.say("ana", code), "already linked to another person")
		check.Contains(t, c.say("bea", code), "now linked to bea")
		check.Contains(t, c.say("eve", code), "wrong, used or expired")
		check.Contains(t, c.logged("refused"), "chat_code_exposed", "chat_taken", "bad_chat_code")
		check.Contains(t, c.logged("chat_linked"), c.name+" ", `"account":"bea"`)
		_, randomPart, _ := strings.Cut(code, "visto_chat_")
		check.Lacks(t, c.DB.Dump(t)+c.Output(), randomPart)

		// "unlink" reads as the opposite of "link", so it says that the chat account stays, and how to end it.
		unlinked := c.Start("user", "unlink", "bea").Finish(0).Output()
		check.Contains(t, unlinked, "from single sign-on", "stays linked", "visto user revoke bea ")

		// A new link replaces the old one, and disabling ends it for good.
		p, shown := c.propose("pay", `{"amount": 1}`)
		beas := c.awaitCard("bea", p)
		check.Contains(t, c.say("ana2", c.code("ana")), "now linked to ana")
		c.wantPress("ana", shown, "Approve", "not linked")
		check.Contains(t, c.logged("chat_unlinked"), `"account":"ana"`)
		unused := c.code("bea")
		c.Run("user", "disable", "bea")
		c.Run("user", "enable", "bea")
		c.wantPress("bea", beas, "Approve", "not linked")
		check.Contains(t, c.say("bea", unused), "wrong, used or expired")
		c.wantPending(p)
	})
}

func TestARestoreListsTheLinksThatItBringsBack(t *testing.T) {
	t.Parallel()
	c := startChat(t, "telegram", testdb.SQLite(t))
	c.Run("backup", c.Path("backup.db"))
	c.Run("user", "revoke", "ana")
	c.Run("user", "unlink", "bea")
	c.Stop()
	check.Contains(t, c.Start("restore", c.Path("backup.db")).Finish(0).Output(),
		"undoes chat_unlinked for ana", "undoes provider_unlinked for bea")
}
