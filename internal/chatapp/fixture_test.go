package chatapp_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatapp"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/slacktest"
	"github.com/visto/visto/internal/testkit/standin"
	"github.com/visto/visto/internal/testkit/telegramtest"
	"github.com/visto/visto/internal/testkit/testdb"
)

func TestMain(m *testing.M) {
	chatapp.Hurry()
	testkit.Main(m, nil)
}

const actions = `
budgets:
  payouts: {actions: [pay], limit: 100, within: 24h}
actions:
  pay:
    description: Give money back.
    schema:
      title: Refund
      properties: {amount: {title: Amount, type: number}, currency: {default: MXN}}
      additionalProperties: true
    run: {type: http, url: "TARGET/pay", bearer_env: DESK_TOKEN}
    approval: {groups: [support], chat: true}
  checked:
    run: {type: http, url: "TARGET/checked"}
    facts: {url: "FACTS"}
    approval: {groups: [support], chat: true}
  careful:
    run: {type: http, url: "TARGET/careful"}
    approval: {groups: [support], quorum: 2, chat: true}
  managed:
    run: {type: http, url: "TARGET/managed"}
    approval: {groups: [managers]}
  private:
    schema: {properties: {order: {}, customer: {}}}
    run: {type: http, url: "TARGET/private"}
    approval: {groups: [support]}
notify:
`

// A card is a message as a person sees it, in either app.
type card struct {
	text string
	// buttons has the handles by their labels.
	buttons map[string]string
	// live has all that can be tapped or that notifies someone.
	live       []string
	hasPreview bool
	isReply    bool
	// native is the stand-in's own form of the message.
	native any
}

// An app is what people can do in either chat app. They are named as their accounts in the app are.
type app interface {
	server() *standin.Server
	// channel is the entry for "notify".
	channel() string
	// methods names the API's methods that post and edit.
	methods() (post, edit string)
	awaitListener()
	// messages returns those that a person can read, but for answers that only they get.
	messages(who string) []card
	// say and press return the bot's answer.
	say(who, text string) string
	sayInPublic(who, text string) string
	press(who string, c card, handle string) string
}

// A chat is a service with one chat app.
type chat struct {
	*testkit.Service
	app
	name  string
	facts *testkit.Receiver
}

// inEachApp runs a test in Telegram and in Slack, with ana linked.
func inEachApp(t *testing.T, test func(*testing.T, *chat)) {
	t.Helper()
	t.Parallel()
	for _, name := range []string{"telegram", "slack"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startChat(t, name, testdb.SQLite(t)))
		})
	}
}

func startChat(t *testing.T, name string, db testdb.DB) *chat {
	t.Helper()
	c := &chat{name: name, facts: testkit.NewReceiver(t)}
	if name == "telegram" {
		c.app = &telegramApp{Server: telegramtest.Start(t), people: map[string]telegramtest.Person{}}
	} else {
		c.app = &slackApp{Server: slacktest.Start(t), people: map[string]slacktest.Person{}}
	}
	c.Service = testkit.New(t, db)
	c.Shell = c.With("TELEGRAM_TOKEN="+telegramtest.Token, "BOT="+slacktest.BotToken, "APP="+slacktest.AppToken)
	c.Config = strings.NewReplacer("TARGET", c.Target.URL, "FACTS", c.facts.URL).Replace(actions) + c.channel()
	c.RestartWith("")
	c.awaitListener()
	c.link("ana")
	t.Cleanup(func() { check.Lacks(t, fmt.Sprint(c.messages("ana")), "MARKER") })
	return c
}

// code returns what `visto user link` prints.
func (c *chat) code(person string) string {
	c.T.Helper()
	return strings.TrimSpace(c.Start("user", "link", person, c.name).Finish(0).Stdout.String())
}

// link links a person to the chat account of the same name.
func (c *chat) link(person string) {
	c.T.Helper()
	check.Contains(c.T, c.say(person, c.code(person)), "now linked to "+person)
}

// signIn returns a function that reads a page of the inbox as a person.
func (c *chat) signIn(person string) func(path string) string {
	jar, err := cookiejar.New(nil)
	c.OK(err)
	browser := &http.Client{Jar: jar}
	ask := func(method, path string, form url.Values) string {
		request, err := http.NewRequestWithContext(c.Context(), method, c.URL+path, strings.NewReader(form.Encode()))
		c.OK(err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := browser.Do(request)
		c.OK(err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		c.OK(err)
		return string(page)
	}
	invitation, err := url.Parse(strings.TrimSpace(c.Start("user", "invite", person).Finish(0).Stdout.String()))
	c.OK(err)
	const password = "a long enough password"
	ask(http.MethodPost, invitation.RequestURI(), url.Values{"new_password": {password}, "again": {password}})
	return func(path string) string { return ask(http.MethodGet, path, nil) }
}

// propose returns a new proposal and ana's card for it. No test's proposals count as a burst.
func (c *chat) propose(action, arguments string) (approval.Proposal, card) {
	c.T.Helper()
	c.DB.Exec(c.T, `UPDATE visto_recipients SET window_ends = 0`)
	p := c.Propose(action, arguments)
	return p, c.awaitCard("ana", p)
}

// cards returns all of a person's cards for a proposal.
func (c *chat) cards(who string, p approval.Proposal) []card {
	return slices.DeleteFunc(c.messages(who), func(m card) bool { return m.isReply || !strings.Contains(m.text, p.ID) })
}

// awaitCard waits until a person's newest card for a proposal has all of the parts, in its text or its buttons.
func (c *chat) awaitCard(who string, p approval.Proposal, parts ...string) card {
	c.T.Helper()
	var newest card
	c.server().Await("a card with "+strings.Join(parts, ", "), func() bool {
		cards := c.cards(who, p)
		if len(cards) == 0 {
			return false
		}
		newest = cards[len(cards)-1]
		labels := slices.Collect(maps.Keys(newest.buttons))
		return standin.HasAll(newest.text+"["+strings.Join(labels, "][")+"]", parts)
	})
	return newest
}

// wantPress presses a button, and checks what the person is told.
func (c *chat) wantPress(who string, on card, label string, told ...string) {
	c.T.Helper()
	if on.buttons[label] == "" {
		c.T.Fatalf("the card has no button %q, but %v:\n%s", label, on.buttons, on.text)
	}
	check.Contains(c.T, c.press(who, on, on.buttons[label]), told...)
}

// wantPending requires that nobody has decided.
func (c *chat) wantPending(p approval.Proposal) {
	c.T.Helper()
	p = c.Get(p)
	if p.State != approval.Pending || len(p.Decisions) > 0 {
		c.T.Fatalf("the proposal is %s, with %v; want no decision", p.State, p.Decisions)
	}
}

// logged returns the details of the log's records of one event.
func (c *chat) logged(event string) string {
	var details []string
	for _, record := range c.Records() {
		if string(record.Event) == event {
			details = append(details, record.Method+" "+string(record.Details))
		}
	}
	return strings.Join(details, "\n")
}

type telegramApp struct {
	*telegramtest.Server
	people map[string]telegramtest.Person
}

func (a *telegramApp) server() *standin.Server      { return a.Server.Server }
func (a *telegramApp) methods() (post, edit string) { return "sendMessage", "editMessageText" }
func (a *telegramApp) awaitListener()               { a.AwaitPoll() }

func (a *telegramApp) channel() string {
	return `  - {type: telegram, token_env: TELEGRAM_TOKEN, show: [order], api_url: "` + a.URL + `"}`
}

func (a *telegramApp) person(who string) telegramtest.Person {
	if _, exists := a.people[who]; !exists {
		a.people[who] = a.Person(who)
	}
	return a.people[who]
}

func (a *telegramApp) messages(who string) []card {
	var cards []card
	for _, m := range a.person(who).Messages() {
		buttons := map[string]string{}
		for _, button := range m.Buttons {
			buttons[button.Text] = button.Data
		}
		cards = append(cards, card{
			text: m.Text, buttons: buttons, live: m.Links, hasPreview: m.HasPreview, isReply: m.ReplyTo != 0, native: m,
		})
	}
	return cards
}

func (a *telegramApp) say(who, text string) string { return a.sayIn(a.person(who).ID, who, text) }

func (a *telegramApp) sayInPublic(who, text string) string { return a.sayIn(-100123, who, text) }

// sayIn knows the answer from a card by its having no entities.
func (a *telegramApp) sayIn(chat int64, who, text string) string {
	before := len(a.Messages())
	a.person(who).SendIn(chat, text)
	a.AwaitConfirmed()
	for _, m := range a.Messages()[before:] {
		if m.Chat == chat && len(m.Entities) == 0 {
			return m.Text
		}
	}
	return ""
}

func (a *telegramApp) press(who string, c card, handle string) string {
	return a.person(who).Forge(c.native.(telegramtest.Message), handle).Answer().Text
}

type slackApp struct {
	*slacktest.Server
	people map[string]slacktest.Person
}

func (a *slackApp) server() *standin.Server      { return a.Server.Server }
func (a *slackApp) methods() (post, edit string) { return "chat.postMessage", "chat.update" }
func (a *slackApp) awaitListener()               { a.AwaitConnections(1) }

func (a *slackApp) channel() string {
	return `  - {type: slack, bot_token_env: BOT, app_token_env: APP, channel: ` + slacktest.Channel +
		`, show: [order], api_url: "` + a.URL + `"}`
}

func (a *slackApp) person(who string) slacktest.Person {
	if _, exists := a.people[who]; !exists {
		a.people[who] = a.Person(who)
	}
	return a.people[who]
}

func (a *slackApp) messages(string) []card {
	var cards []card
	for _, m := range a.Messages() {
		if m.Channel != slacktest.Channel {
			continue
		}
		buttons := map[string]string{}
		for _, button := range m.Buttons {
			buttons[button.Text] = button.Value
		}
		live := slices.Concat(m.Links, m.Mentions)
		cards = append(cards, card{
			text: m.Text, buttons: buttons, live: live, hasPreview: m.HasPreview, isReply: m.Thread != "", native: m,
		})
	}
	return cards
}

func (a *slackApp) say(who, text string) string { return a.person(who).Command("/visto", text).Reply() }

func (a *slackApp) sayInPublic(who, text string) string {
	return a.answerTo(who, func() { a.person(who).SendIn(slacktest.Channel, text) })
}

func (a *slackApp) press(who string, c card, handle string) string {
	button := slacktest.Button{ActionID: "approve", Value: handle}
	return a.answerTo(who, func() { a.person(who).Forge(c.native.(slacktest.Message), button) })
}

// answerTo returns the next message that only this person gets.
func (a *slackApp) answerTo(who string, act func()) string {
	person := a.person(who)
	before := len(person.Messages())
	act()
	a.Await("an answer to "+who, func() bool { return len(person.Messages()) > before })
	return person.Messages()[before].Text
}
