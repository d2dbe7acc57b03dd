package lifecycle_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

var (
	bot   = approval.Agent("bot")
	ana   = approval.Person("ana", "support")
	bea   = approval.Person("bea", "support")
	admin = approval.Principal{Kind: approval.KindPerson, Name: "admin", Admin: true}
)

// A scene is one proposal and the world around it.
type scene struct {
	lifecycle.Proposal
	world lifecycle.World
}

func newScene(claimable bool, policy approval.Policy) *scene {
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name: "refund", Schema: []byte(`{}`), Claimable: claimable, Policy: policy,
	})
	if err != nil {
		panic(err)
	}
	s := &scene{world: lifecycle.World{
		Now: time.Unix(1e9, 0), Process: "here", Actions: map[string]lifecycle.Definition{"refund": definition},
		Approvers: map[string]lifecycle.Rights{
			"ana": {Principal: ana}, "ANA": {Principal: ana}, "bea": {Principal: bea},
		},
		InForce:  map[string]string{"refund": definition.Hash},
		Proposer: lifecycle.Rights{Principal: bot},
		History:  lifecycle.History{OpenLimit: 1},
	}}
	return s.then(propose)
}

var propose = lifecycle.Propose{
	By: bot, ID: "p", Salt: "salt", Fingerprint: "first",
	Request: approval.Request{Action: "refund", Arguments: []byte(`{"amount":1,"order":7}`)},
}

func (s *scene) try(command lifecycle.Command) error {
	outcome := lifecycle.Step(s.Proposal, command, s.world)
	s.Proposal = outcome.Proposal
	if outcome.Question != nil {
		return errQuestion
	}
	return outcome.Refusal
}

var errQuestion = errors.New("the step has a question")

func (s *scene) then(command lifecycle.Command) *scene {
	if err := s.try(command); err != nil {
		panic(err)
	}
	return s
}

func (s *scene) decision(by approval.Principal, verdict approval.Verdict) lifecycle.Decide {
	return lifecycle.Decide{By: by, Answer: approval.Answer{Verdict: verdict, Digest: s.Digest}}
}

func (s *scene) approvedBy(by approval.Principal) *scene {
	return s.then(s.decision(by, approval.Approve))
}

func (s *scene) revision(by approval.Principal, arguments string) lifecycle.Revise {
	return lifecycle.Revise{By: by, Digest: s.Digest, Arguments: []byte(arguments)}
}

func (s *scene) after(d time.Duration) *scene {
	s.world.Now = s.world.Now.Add(d)
	return s.then(lifecycle.Tick{})
}

func (s *scene) claim() lifecycle.Command {
	if s.Claimable {
		return lifecycle.Claim{By: bot, TokenHash: func(int) string { return "token" }}
	}
	return lifecycle.Start{}
}

func (s *scene) result(state approval.State, output string) lifecycle.Command {
	result := approval.Result{Output: []byte(output)}
	if s.Claimable {
		return lifecycle.Report{By: bot, TokenHash: "token", State: state, Result: result}
	}
	return lifecycle.Finish{State: state, Result: result}
}

func sceneIn(state approval.State, claimable bool) *scene {
	s := newScene(claimable, approval.Policy{Groups: []string{"support"}, Editable: []string{"amount"}})
	switch state {
	case approval.Pending:
		return s
	case approval.Rejected:
		return s.then(s.decision(ana, approval.Reject))
	case approval.Expired:
		return s.after(24 * time.Hour)
	case approval.Canceled:
		return s.then(lifecycle.Cancel{By: bot})
	case approval.Approved:
		return s.approvedBy(ana)
	case approval.Running:
		return s.approvedBy(ana).then(s.claim())
	case approval.Unknown:
		return s.approvedBy(ana).then(s.claim()).after(time.Hour)
	default:
		return s.approvedBy(ana).then(s.claim()).then(s.result(state, "1"))
	}
}

func TestEveryStateAndCommand(t *testing.T) {
	// A dash is a refusal with wrong_state, and "=" succeeds without a change.
	const table = `
		command  pending   approved  running    unknown    succeeded  failed  rejected  expired  canceled
		propose  -         -         -          -          -          -       -         -        -
		retry    =         =         =          =          =          =       =         =        =
		approve  approved  -         -          -          -          -       -         -        -
		reject   rejected  -         -          -          -          -       -         -        -
		revise   pending   pending   -          -          -          -       -         -        -
		edit     pending   pending   -          -          -          -       -         -        -
		cancel   canceled  canceled  -          -          -          -       -         -        -
		claim    -         running   -          -          -          -       -         -        -
		succeed  -         -         succeeded  succeeded  -          -       -         -        -
		fail     -         -         failed     failed     -          -       -         -        -
		resolve  -         -         -          failed     -          -       -         -        -
		tick     =         =         =          =          =          =       =         =        =
		wait     expired   expired   unknown    =          =          =       =         =        =
		update   =         =         =          =          =          =       =         =        =
		unlist   canceled  canceled  =          =          =          =       =         =        =`
	commands := map[string]func(*scene) lifecycle.Command{
		"propose": func(*scene) lifecycle.Command { return propose },
		"retry": func(*scene) lifecycle.Command {
			return lifecycle.Retry{Fingerprint: propose.Fingerprint}
		},
		"approve": func(s *scene) lifecycle.Command { return s.decision(bea, approval.Approve) },
		"reject":  func(s *scene) lifecycle.Command { return s.decision(bea, approval.Reject) },
		"revise":  func(s *scene) lifecycle.Command { return s.revision(bot, `{"amount":1,"order":8}`) },
		"edit":    func(s *scene) lifecycle.Command { return s.revision(bea, `{"amount":2,"order":7}`) },
		"cancel":  func(*scene) lifecycle.Command { return lifecycle.Cancel{By: bot} },
		"claim":   (*scene).claim,
		"succeed": func(s *scene) lifecycle.Command { return s.result(approval.Succeeded, "2") },
		"fail":    func(s *scene) lifecycle.Command { return s.result(approval.Failed, "2") },
		"resolve": func(*scene) lifecycle.Command {
			return lifecycle.Resolve{By: bea, State: approval.Failed, Comment: "looked"}
		},
		"tick": func(*scene) lifecycle.Command { return lifecycle.Tick{} },
		"wait": func(s *scene) lifecycle.Command {
			s.world.Now = s.world.Now.AddDate(1, 0, 0)
			return lifecycle.Tick{}
		},
		"update": func(*scene) lifecycle.Command { return lifecycle.Update{} },
		"unlist": func(s *scene) lifecycle.Command {
			s.world.Actions, s.world.InForce = nil, nil
			return lifecycle.Update{}
		},
	}
	for _, line := range strings.Split(table, "\n")[2:] {
		row := strings.Fields(line)
		for i, state := range lifecycle.States {
			for _, claimable := range []bool{false, true} {
				s, want := sceneIn(state, claimable), row[i+1]
				command := commands[row[0]](s)
				outcome := lifecycle.Step(s.Proposal, command, s.world)
				next, entries, err := outcome.Proposal, outcome.Entries, outcome.Refusal

				got := string(next.State)
				refusal, ok := errors.AsType[*approval.Error](err)
				switch {
				case ok && refusal.Code == approval.ErrWrongState && refusal.State == state:
					got = "-"
				case err != nil:
					got = err.Error()
				case len(entries) == 0:
					got = "="
				}
				if s.State != state || got != want {
					t.Errorf("%s on %s gave %s; want %s", row[0], s.State, got, want)
				}
				if changed := !reflect.DeepEqual(next, s.Proposal); changed != (len(entries) > 0) {
					t.Errorf("%s on %s: changed is %v, with %d log entries", row[0], state, changed, len(entries))
				}
			}
		}
	}
}

func TestWhoMayDecide(t *testing.T) {
	atTerminal := approval.Principal{
		Kind: approval.KindPerson, Name: "os", Method: lifecycle.MethodTerminal, Groups: []string{"support"},
	}
	agentWithGroups := approval.Principal{Kind: approval.KindAgent, Name: "x", Groups: ana.Groups, Admin: true}
	withPasskey := approval.Principal{Kind: approval.KindPerson, Name: "ana", Method: "passkey"}
	support := approval.Policy{Groups: []string{"support"}}
	for name, c := range map[string]struct {
		policy    approval.Policy
		by        approval.Principal
		elsewhere bool
		want      error
	}{
		"a member":                     {support, ana, false, nil},
		"an outsider":                  {support, approval.Person("eva", "Support"), false, approval.ErrNotFound},
		"an administrator outside":     {support, admin, false, approval.ErrForbidden},
		"the agent":                    {approval.Policy{}, bot, false, approval.ErrForbidden},
		"an agent with groups":         {support, agentWithGroups, false, approval.ErrNotFound},
		"the proposer as a person":     {approval.Policy{}, approval.Person("BOT"), false, approval.ErrForbidden},
		"nobody":                       {approval.Policy{}, approval.Principal{}, false, approval.ErrNotFound},
		"the terminal":                 {approval.Policy{}, atTerminal, false, nil},
		"another process's terminal":   {approval.Policy{}, atTerminal, true, approval.ErrForbidden},
		"the terminal, with groups":    {support, atTerminal, false, approval.ErrForbidden},
		"the terminal, with a quorum":  {approval.Policy{Quorum: 2}, atTerminal, false, approval.ErrForbidden},
		"the terminal, with a passkey": {approval.Policy{Passkey: true}, atTerminal, false, approval.ErrForbidden},
		"no passkey":                   {approval.Policy{Passkey: true}, ana, false, approval.ErrForbidden},
		"a sign-in by passkey":         {approval.Policy{Passkey: true}, withPasskey, false, approval.ErrForbidden},
	} {
		s := newScene(false, c.policy)
		if c.elsewhere {
			s.world.Process = "there"
		}
		err := s.try(s.decision(c.by, approval.Approve))
		if !errors.Is(err, c.want) || (s.State == approval.Approved) != (c.want == nil) {
			t.Errorf("%s: %s, %v; want %v", name, s.State, err, c.want)
		}
	}
}

func TestDeadlinesAreExclusive(t *testing.T) {
	policy := approval.Policy{DecideWithin: time.Minute, RunWithin: time.Second}
	s := newScene(false, policy).after(time.Minute - time.Millisecond)
	s.approvedBy(ana).after(time.Second - time.Millisecond)
	if s.State != approval.Approved || s.after(time.Millisecond).State != approval.Expired {
		t.Errorf("the proposal is %s", s.State)
	}
}

func TestAnApproversEditIsLimitedAndNeverRunsUnasked(t *testing.T) {
	s := newScene(true, approval.Policy{Exempt: true, Editable: []string{"amount"}})
	for _, arguments := range []string{
		`{"amount":1,"order":8}`, `{"amount":1}`, `{"amount":1,"extra":0,"order":7}`, `{"amount":1,"order":7.0}`,
	} {
		if err := s.try(s.revision(ana, arguments)); !errors.Is(err, approval.ErrForbidden) {
			t.Errorf("%s: %v", arguments, err)
		}
	}
	if s.then(s.revision(bot, `{"amount":5,"order":7}`)); s.AuthorizedBy != approval.ByConfiguration {
		t.Errorf("the proposer's revision is %s", s.State)
	}
	s.then(s.revision(ana, `{"amount":9,"order":7}`))
	if s.State != approval.Pending || s.approvedBy(ana).AuthorizedBy != approval.ByPerson {
		t.Errorf("the approver's revision is %s, on the word of %s", s.State, s.AuthorizedBy)
	}
}

func TestARestoredProposalCountsTheApprovalsThatItNeeds(t *testing.T) {
	small := approval.Rule{When: "args.amount < 5", Required: new(false)}
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name: "refund", Schema: []byte(`{}`), Policy: approval.Policy{Quorum: 2, Rules: []approval.Rule{small}},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := newScene(false, approval.Policy{})
	s.world.Actions["refund"], s.world.InForce["refund"] = definition, definition.Hash
	s.world.Match = definition.Match(lifecycle.MatchQuery{Request: s.Request(s.Arguments)})
	s.Proposal = lifecycle.Proposal{}

	s.then(propose).then(lifecycle.Restore{Salt: "new"}).approvedBy(ana)
	if s.State != approval.Pending || s.Quorum != 2 {
		t.Errorf("after one approval it is %s, with a quorum of %d", s.State, s.Quorum)
	}
}

func TestALapsedApprovalStopsCounting(t *testing.T) {
	s := newScene(false, approval.Policy{Groups: []string{"support"}, Quorum: 2}).approvedBy(ana)
	s.world.Approvers["ana"] = lifecycle.Rights{Principal: approval.Person("ana", "sales")}
	if s.approvedBy(bea); s.State != approval.Pending || len(s.Decisions) != 1 {
		t.Fatalf("%s with %v", s.State, s.Decisions)
	}
	s.world.Approvers["ana"] = lifecycle.Rights{Principal: ana}
	s.approvedBy(ana).world.Approvers["bea"] = lifecycle.Rights{}
	err := s.try(s.claim())
	if !errors.Is(err, approval.ErrWrongState) || s.State != approval.Pending || s.Revision != 2 {
		t.Errorf("%s at revision %d, %v", s.State, s.Revision, err)
	}
}

func TestAnApproverWhoIsMissingFromTheWorldCountsForNothing(t *testing.T) {
	s := newScene(false, approval.Policy{Quorum: 2}).approvedBy(ana)
	known := s.world.Approvers

	s.world.Approvers = nil
	if err := s.try(s.decision(bea, approval.Approve)); !errors.Is(err, errQuestion) || s.State != approval.Pending {
		t.Errorf("the second approval left it %s: %v", s.State, err)
	}
	s.world.Approvers = known
	s.approvedBy(bea)

	s.world.Approvers = map[string]lifecycle.Rights{"bea": known["bea"]}
	outcome := lifecycle.Step(s.Proposal, s.claim(), s.world)
	if outcome.Done() || len(outcome.Entries) > 0 || !slices.Equal(outcome.Question.Approvers, []string{"ana"}) {
		t.Errorf("the claim gave %+v", outcome)
	}
}

func TestARightThatWasGivenBackRevivesNoApproval(t *testing.T) {
	later := time.Unix(1e9, 0).Add(time.Second)
	for name, now := range map[string]lifecycle.Rights{
		"disabled":          {Principal: ana, DisabledAt: later},
		"out of the group":  {Principal: ana, LeftAt: map[string]time.Time{"support": later}},
		"without any right": {},
	} {
		s := sceneIn(approval.Approved, false)
		s.world.Approvers["ana"] = now
		if err := s.try(s.claim()); !errors.Is(err, approval.ErrWrongState) || s.State != approval.Pending {
			t.Errorf("%s: %s, %v", name, s.State, err)
		}
	}
}

func TestStoredStateIsNotTakenOnTrust(t *testing.T) {
	for name, alter := range map[string]func(*scene){
		"arguments":  func(s *scene) { s.Arguments = []byte(`{"amount":100,"order":7}`) },
		"scope":      func(s *scene) { s.Scope = "other" },
		"no votes":   func(s *scene) { s.Decisions, s.Quorum = nil, 0 },
		"one twice":  func(s *scene) { s.Decisions[1].By = "ANA" },
		"old digest": func(s *scene) { s.Decisions[1].Digest = "sha256:other" },
		"exemption":  func(s *scene) { s.Decisions, s.AuthorizedBy = nil, approval.ByConfiguration },
		"claimable":  func(s *scene) { s.Claimable = true },
	} {
		s := newScene(false, approval.Policy{Quorum: 2}).approvedBy(ana).approvedBy(bea)
		alter(s)
		if err := s.try(s.claim()); err == nil || s.State != approval.Canceled || s.Ending.Cause != approval.Altered {
			t.Errorf("%s: %s, %v", name, s.State, err)
		}
	}
}

func TestOnlyARejectionIsWordedAsAPersonsNo(t *testing.T) {
	var seen []string
	for _, state := range lifecycle.States {
		message := sceneIn(state, false).View().Message
		if strings.Contains(message, "rejected") != (state == approval.Rejected) ||
			strings.HasPrefix(message, "Done") != (state == approval.Succeeded) ||
			slices.Contains(seen, message) {
			t.Errorf("%s: %s", state, message)
		}
		seen = append(seen, message)
	}
}

func TestNoResultMakesAStartedProposalClaimableAgain(t *testing.T) {
	for _, claimable := range []bool{false, true} {
		for _, from := range []approval.State{approval.Running, approval.Unknown} {
			for _, to := range []approval.State{approval.Pending, approval.Approved, approval.Running, ""} {
				s := sceneIn(from, claimable)
				for _, command := range []lifecycle.Command{
					s.result(to, "1"),
					lifecycle.Resolve{By: bea, State: to, Comment: "looked"},
				} {
					if err := s.try(command); !errors.Is(err, approval.ErrInvalidRequest) || s.State != from {
						t.Errorf("%T took it from %s to %s: %v", command, from, s.State, err)
					}
				}
			}
		}
	}
}

// A step runs under the database's lock, where a slow rule would hold up every other write.
func TestAStepAsksForTheRulesAndNeverEvaluatesThem(t *testing.T) {
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name: "refund", Schema: []byte(`{}`),
		Policy: approval.Policy{Rules: []approval.Rule{{When: "args.amount < 5", Required: new(false)}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := newScene(false, approval.Policy{})
	s.Proposal = lifecycle.Proposal{}
	s.world.Actions["refund"], s.world.InForce["refund"] = definition, definition.Hash

	for _, next := range []func() lifecycle.Command{
		func() lifecycle.Command { return propose },
		func() lifecycle.Command { return s.revision(bot, `{"amount":2}`) },
		s.claim,
	} {
		// What the rules said of other arguments is no answer.
		s.world.Match = definition.Match(lifecycle.MatchQuery{Request: s.Request([]byte(`{"amount":3}`))})
		command := next()
		outcome := lifecycle.Step(s.Proposal, command, s.world)
		if outcome.Question == nil || outcome.Question.MatchOf == nil || len(outcome.Entries) > 0 {
			t.Fatalf("%T gave %+v", command, outcome)
		}
		s.world.Match = definition.Match(*outcome.Question.MatchOf)
		s.then(command)
	}
	if s.State != approval.Running || s.AuthorizedBy != approval.ByRule {
		t.Errorf("the proposal is %s, on the word of %s", s.State, s.AuthorizedBy)
	}
}
