package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
)

// reserveID returns the id under which a call is handed over. It is the provider's
// own, unless that is empty or taken: then a result could land on another customer's proposal.
func (t *turn) reserveID(ctx context.Context, id, proposal string) (string, error) {
	for ; ; id = "call_" + rand.Text() {
		if id == "" {
			continue
		}
		if kept, err := t.Calls.Memos.Remember(ctx, proposal, memoLifetime, "call", t.agent.Name, id); kept || err != nil {
			return id, err
		}
	}
}

// recordResults takes the tool messages that answer the conversation's latest calls.
// They can only end a run that was claimed, and never approve or start one.
func (t *turn) recordResults() error {
	for i, message := range slices.Backward(t.messages) {
		if message.Text("role") != "assistant" || !message.Says("tool_calls") {
			continue
		}
		for _, raw := range message.List("tool_calls") {
			call := chatwire.ReadCall(raw)
			answers := func(m chatwire.Object) bool { return m.Text("role") == "tool" && m.Text("tool_call_id") == call.ID }
			if at := slices.IndexFunc(t.messages[i:], answers); at >= 0 {
				if err := t.takeAnswer(call, t.messages[i+at]); err != nil {
					return err
				}
			}
		}
		break
	}
	return nil
}

func (t *turn) takeAnswer(call chatwire.Call, answer chatwire.Object) error {
	if !slices.Contains(t.Passthrough, call.Name) {
		return t.recordResult(call, answer)
	} else if t.scope.resumed {
		return nil
	}
	name, err := t.Calls.Memos.Recall(t.r.Context(), "sibling", t.agent.Name, call.ID)
	t.resume(name)
	return err
}

// resume gives a request that has no scope the made-up one of the calls which it answers.
func (t *turn) resume(scope string) {
	if !t.scope.resumed && strings.HasPrefix(scope, madeUpScope) && t.messages[len(t.messages)-1].Text("role") == "tool" {
		t.scope.name, t.scope.resumed = scope, true
	}
}

func (t *turn) recordResult(call chatwire.Call, answer chatwire.Object) error {
	ctx := context.WithoutCancel(t.r.Context()) // the action has run, whether or not the caller stays
	id, err := t.Calls.Memos.Recall(ctx, "call", t.agent.Name, call.ID)
	if id == "" {
		return err
	}
	p, err := t.Calls.Gate.Get(ctx, t.agent, id)
	if err != nil || p.Action != call.Name || t.scope.given && p.Scope != t.scope.name || !awaitsResult(p) {
		return err
	}
	t.resume(p.Scope)
	output := []byte(chatwire.Prose(answer))
	if len(output) == 0 && answer.Says("content") {
		output = answer["content"]
	}
	report := approval.Report{State: approval.Succeeded, Output: output}
	if err = t.Calls.Report(ctx, t.agent, p, report); errors.Is(err, approval.ErrWrongState) {
		return nil
	}
	return err
}

func awaitsResult(p approval.Proposal) bool {
	settled := p.Ending != nil && p.Ending.Cause == approval.Resolved && p.Ending.LateResult == ""
	return p.State == approval.Running || p.State == approval.Unknown || settled
}
