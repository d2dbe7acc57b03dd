package vistotest_test

import (
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/vistotest"
)

func TestDecidingAndMovingTheClock(t *testing.T) {
	gate := vistotest.Open(t, visto.Action{Name: "close", Approval: approval.Policy{Groups: []string{"support"}}})
	agent := approval.Agent("bot")
	propose := func(scope string) approval.Proposal {
		request := visto.Request{Action: "close", Arguments: []byte(`{}`), Scope: scope}
		p, err := gate.Propose(t.Context(), agent, request)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	if p := gate.Reject("approver-1", propose("a"), "no"); p.State != approval.Rejected {
		t.Errorf("the proposal is %s", p.State)
	}
	p := gate.Approve("approver-1", propose("b"))
	gate.Advance(time.Hour)
	later, err := gate.Get(t.Context(), agent, p.ID)
	if p.State != approval.Approved || later.State != approval.Expired {
		t.Errorf("the proposal was %s and is %s, %v", p.State, later.State, err)
	}
}
