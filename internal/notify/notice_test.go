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
