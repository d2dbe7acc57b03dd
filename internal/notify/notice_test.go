package notify

import (
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

func (f *fixture) revise(p approval.Proposal, amount string) approval.Proposal {
	p, err := f.gate.Revise(f.Context(), bot, p.ID, p.Digest, []byte(`{"amount":`+amount+`}`))
	check.OK(f, err)
	return p
}

func TestARevisionSilencesARequestOnlyIfItIsAnnouncedItself(t *testing.T) {
	t.Parallel()
	everything := &recorder{traits: Traits{Audience: Room}}
	onlyPending := &recorder{traits: Traits{Audience: Room}}
	f := newFixture(t, testdb.SQLite(t), approval.Policy{},
		Channel{Name: "everything", Sender: everything},
		Channel{Name: "pending", Sender: onlyPending, Kinds: []string{"pending"}, Show: []string{"amount"}})
	f.revise(f.propose(), "20")
	f.want(everything, "revised")
	check.Lacks(t, f.want(onlyPending, "pending"), "amount")
}

func TestAVoidApprovalIsAnnouncedEvenIfAnotherRevisionFollows(t *testing.T) {
	t.Parallel()
	chat, channel := toCards()
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	p := f.propose()
	f.want(chat, "post ana, post bea")
	f.decide(ana, p, approval.Approve)
	f.want(chat, "edit approved/1 ana, edit approved/1 bea")
	f.revise(f.revise(p, "20"), "30")
	f.want(chat, "edit pending/0 ana, edit pending/0 bea, revised ana, revised bea")
}

func TestCardsAreEditedWhenAnUnknownCallOfTheirBatchSucceeds(t *testing.T) {
	t.Parallel()
	chat, channel := toCards()
	channel.Kinds = []string{"pending"}
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	propose := func(amount string) approval.Proposal {
		request := approval.Request{Action: "refund", Arguments: []byte(`{"amount":` + amount + `}`), Batch: "one"}
		p, err := f.gate.Propose(t.Context(), bot, request)
		check.OK(t, err)
		return p
	}
	report := func(p approval.Proposal, token string, state approval.State) {
		_, err := f.gate.Report(t.Context(), bot, p.ID, approval.Report{ClaimToken: token, State: state})
		check.OK(t, err)
	}
	// These calls are decided before a card can be posted for them, so only the waiting one has cards.
	run := func(amount string, state approval.State) (approval.Proposal, string) {
		p := propose(amount)
		f.decide(ana, p, approval.Approve)
		claim, err := f.gate.Claim(t.Context(), bot, p.ID)
		check.OK(t, err)
		report(p, claim.Token, state)
		return p, claim.Token
	}
	const edits = "edit pending/0 ana, edit pending/0 bea"
	propose("1")
	f.want(chat, "post ana, post bea")
	run("2", approval.Succeeded)
	f.want(chat, "")

	resolved, _ := run("3", approval.Unknown)
	f.want(chat, edits)
	_, err := f.gate.Resolve(t.Context(), ana.Principal("test"), resolved.ID, approval.Succeeded, "It was paid.")
	check.OK(t, err)
	f.want(chat, edits)

	late, token := run("4", approval.Unknown)
	f.want(chat, edits)
	report(late, token, approval.Succeeded)
	f.want(chat, edits)
}

func TestAShownArgumentReadsAsItDoesInAList(t *testing.T) {
	t.Parallel()
	room := &recorder{traits: Traits{Audience: Room}}
	channel := Channel{Name: "room", Sender: room, Show: []string{"amount"}}
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	f.notifier.Language = "es"
	p := f.propose()
	for amount, shown := range map[string]string{`12.500`: `12.500 (= 12.5)`, `true`: `Sí`, `"true"`: `"true"`} {
		p = f.revise(p, amount)
		check.Contains(t, f.want(room, "revised"), "amount: "+shown)
	}
}
