package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

// credit is an action with one rule. It goes at the end of the service's configuration.
func credit(s *testkit.Service, rule string) string {
	return `  credit:
    schema: {properties: {order: {type: integer}, amount: {type: number}}}
    run: {type: http, url: "` + s.Target.URL + `"}
    approval:
      groups: [support]
      rules: [` + rule + "]\n"
}

const smallCredits = `{when: args.amount <= 5, required: false}`

func creditBudget(over string) string {
	return `budgets:
  per-customer: {actions: [credit], amount: args.amount, per: scope, limit: 20, within: 24h, over: ` + over + "}\n"
}

func creditOf(order, amount int) approval.Request {
	arguments := fmt.Appendf(nil, `{"order":%d,"amount":%d}`, order, amount)
	return approval.Request{Action: "credit", Scope: "customer-17", Arguments: arguments}
}

type replayed struct {
	Proposals, Unasked, Asked, Denied, Changed int
	UnaskedButRefused                          []string `json:"unasked_but_refused"`
}

func replayOf(s *testkit.Service) string {
	var report replayed
	s.OK(json.Unmarshal([]byte(s.Run("check", "--replay", "30d", "--json")), &report))
	return fmt.Sprint(report)
}

func TestThreeNodesRunExactlyWhatABudgetAllows(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.Postgres(t))
	s.RestartWith(credit(s, smallCredits) + creditBudget("{groups: [support]}"))
	nodes := []*testkit.Node{s.Node, s.StartNode(testkit.AnyPort), s.StartNode(testkit.AnyPort)}
	ctx := s.Context()
	var group errgroup.Group
	for order := range 60 {
		group.Go(func() error {
			_, err := nodes[order%3].Bot.Propose(ctx, creditOf(order, 5))
			return err
		})
	}
	s.OK(group.Wait())
	s.AwaitIn(approval.Pending, 56)
	ran := s.AwaitIn(approval.Succeeded, 4)
	check.Equal(t, "the replay", replayOf(s), fmt.Sprint(replayed{Proposals: 60, Unasked: 4, Asked: 56}))
	s.WantHits(ran...)
}

func TestABudgetThatDeniesNamesItself(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	s.RestartWith(credit(s, smallCredits) + creditBudget("deny"))
	s.Must(s.Bot.Propose(s.Context(), creditOf(1, 20)))
	s.Restart()
	answer := s.Ask("POST /v1/proposals", `{"action":"credit","scope":"customer-17","arguments":{"amount":0.01}}`)
	check.Equal(t, "the status", answer.Status, http.StatusUnprocessableEntity)
	check.Contains(t, answer.Body, "denied_by_rule", "the budget per-customer refuses it")
	check.Contains(t, s.Fail("check", "credit", `{"amount":21}`), "the budget per-customer refuses it")
	s.WantHits()
}

func TestAnApproverSeesTheTotalAndWhyTheyAreAsked(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	s.RestartWith(credit(s, smallCredits) + creditBudget("{groups: [finance]}"))
	check.Contains(t, s.Start("check").Finish(0).Output(), "20 in 24h",
		"the budget per-customer can need 1 person from finance, and the number who could approve is 0")
	check.Contains(t, s.Start("check", "credit", `{"amount":5}`).Finish(0).Output(),
		"it takes 5 of 20 in 24h. If the total passes that: 1 person from finance", "is not counted here")
	s.Run("user", "set", "bea", "--group", "finance")

	s.Must(s.Bot.Propose(s.Context(), creditOf(1, 18)))
	p := s.Must(s.Bot.Propose(s.Context(), creditOf(2, 5)))
	reasons := []string{"this adds 5 to a total of 18", "That passes the limit", "finance"}
	check.Contains(t, strings.Join(strings.Fields(s.As("bea").Run("show", p.ID)), " "), reasons...)
	browserOf(s, "bea").read(p).want(reasons...).inspect("over-budget").approve()
	s.WantHits(s.Outcome(p, approval.Succeeded))
}

func TestALooserRuleIsReplayedAndKeepsTheQueue(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	s.RestartWith(credit(s, smallCredits))
	waiting := s.Must(s.Bot.Propose(s.Context(), creditOf(1, 8)))
	rejected := s.Must(s.Bot.Propose(s.Context(), creditOf(2, 9)))
	s.Reject(rejected, "Not this one.")
	s.Stop()

	s.Write("visto.yaml", s.Config+credit(s, `{when: args.amount <= 10, required: false}`))
	stored := s.DB.Dump(t)
	want := replayed{Proposals: 2, Unasked: 2, Changed: 2, UnaskedButRefused: []string{rejected.ID}}
	check.Equal(t, "the replay", replayOf(s), fmt.Sprint(want))
	text := s.Start("check", "--replay", "1h").Finish(0)
	check.Contains(t, text.Stdout.String(), "rejected or edited: 1", "visto show "+rejected.ID)
	check.Contains(t, text.Stderr.String(), "(100%)")
	check.Equal(t, "the database after a replay", s.DB.Dump(t), stored)
	check.Contains(t, s.Start("check", "--replay", "30").Finish(2).Output(), "such as 12h or 30d")
	warnings := s.Start("check").Finish(0).Output()
	check.Contains(t, warnings, "keeps 1 of")
	check.Lacks(t, warnings, "cancels")

	s.Node = s.StartNode(testkit.AnyPort)
	kept := s.Get(waiting)
	check.Equal(t, "its state", kept.State, approval.Pending)
	check.Equal(t, "its revision", kept.Revision, 2)
	check.Fails(t, approval.ErrStaleDigest)(s.TryApprove(s.Ana, waiting))
	s.WantHits(s.Approved(kept, approval.Succeeded))
}

func TestRulesSeeTheHourAndTheFacts(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	lookup := testkit.NewReceiver(t)
	lookup.RespondWith(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"total": 30}`) })
	// Working hours are this hour and the next in Bogotá, which is always five hours behind UTC.
	hour := time.Now().UTC().Add(-5 * time.Hour).Hour()
	rules := func(zone string) string {
		const format = `{when: args.amount > facts.total, deny: More than the order.}, ` +
			`{when: 'now.getHours("%s") in [%d, %d]', required: false}`
		return credit(s, fmt.Sprintf(format, zone, hour, (hour+1)%24)) + `    facts: {url: "` + lookup.URL + "\"}\n"
	}

	s.RestartWith(rules("America/Bogota"))
	inHours := s.Outcome(s.Propose("credit", `{"amount":30}`), approval.Succeeded)
	check.Equal(t, "the lookups, with the one before the run", len(lookup.Hits()), 2)
	check.Contains(t, s.Start("check", "credit", `{"amount":30}`).Finish(0).Output(),
		`{"total":30}`, "with now as", "Rule 2 applies")
	check.Contains(t, s.Fail("check", "credit", `{"amount":31}`), "More than the order.")

	s.RestartWith(rules("Asia/Tokyo"))
	check.Equal(t, "the state out of hours", s.Propose("credit", `{"amount":30}`).State, approval.Pending)
	lookups := len(lookup.Hits())
	check.Equal(t, "the replay", replayOf(s), fmt.Sprint(replayed{Proposals: 2, Asked: 2, Changed: 1}))
	check.Equal(t, "the lookups after a replay", len(lookup.Hits()), lookups)
	s.WantHits(inHours)
}

func TestAChatKeepsABudgetThatAlsoHasAClaimAction(t *testing.T) {
	t.Parallel()
	s, _ := withModel(testkit.NewShell(t),
		m.Reply(false, "", "note", `{}`), m.Reply(false, "It was refused."))
	s.Write("visto.yaml", `actions:
  note: {run: {type: draft}, approval: {required: false}}
  close: {run: {type: claim}}
budgets:
  both: {actions: [note, close], limit: 0, within: 1h, over: deny}
  closing: {actions: [close], limit: 1, within: 1h}
`)
	s.Start("chat", "--config", s.Path("visto.yaml")).Send("Make a note.\n").Finish(0)
	records := s.Records()
	check.Contains(t, string(records[len(records)-1].Details), "the budget both refuses it")
}
