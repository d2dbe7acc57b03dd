package proxy

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/visible"
)

const (
	maxGatedCalls = 64
	maxRefusal    = 1 << 10
)

// A verdict is what the application gets in place of a reply's calls: some of them, or else prose.
type verdict struct {
	calls        []chatwire.Object
	prose        string
	finishReason string
}

// A call either passes through, or has a proposal.
type call struct {
	raw        chatwire.Object
	passes     bool
	proposal   approval.Proposal
	handedOver bool
}

// settle takes a reply's calls through the gate.
func (t *turn) settle(message chatwire.Object, finishReason string) (v verdict, err error) {
	var calls []*call
	// Unless the scope can be found again, nobody will ever come for what is left.
	defer func() {
		if !t.scope.lasts || t.r.Context().Err() != nil && t.scope.justReferenced {
			t.cancel(calls)
		}
	}()
	if !chatwire.IsCutOff(finishReason) {
		finishReason = "stop"
		if calls, err = t.propose(message); err != nil {
			return v, err
		}
	}
	t.hold(calls)
	if v.calls, err = t.release(calls); err != nil {
		return v, err
	} else if len(v.calls) == 0 {
		v.finishReason = finishReason
		v.prose, err = t.excuse(calls)
		return v, err
	}
	v.finishReason = "tool_calls"
	onlyPassing := !slices.ContainsFunc(calls, func(c *call) bool { return c.handedOver })
	if !t.scope.lasts && onlyPassing && len(v.calls) < len(message.List("tool_calls")) {
		err = t.carryScope(v.calls[0])
	}
	return v, err
}

// excuse is for a reply that has no call left.
func (t *turn) excuse(calls []*call) (string, error) {
	anyIn := func(states ...approval.State) bool {
		return slices.ContainsFunc(calls, func(c *call) bool { return slices.Contains(states, c.proposal.State) })
	}
	code, text := "approval_declined", t.Declined
	if anyIn(approval.Pending, approval.Approved) && (t.scope.lasts || t.allowsProse()) {
		code, text = "approval_pending", t.Pending
	} else if anyIn(approval.Running, approval.Unknown, approval.Succeeded) {
		code, text = "already_started", t.Started
	}
	if !t.allowsProse() {
		return "", &fault{http.StatusUnprocessableEntity, code, text}
	} else if code == "approval_pending" {
		return t.withReference(text)
	}
	return text, nil
}

// propose leaves out each call that the gate turns away, which logs it.
func (t *turn) propose(message chatwire.Object) (calls []*call, err error) {
	agent := lifecycle.Narrowed(t.agent, t.gated)
	reason := visible.Shorten(t.Secrets.Scrub(strings.TrimSpace(chatwire.Prose(message))), approval.MaxComment)
	raws := message.List("tool_calls")
	if message.Says("function_call") || len(raws) > maxGatedCalls {
		_ = t.onRecord(errors.New("the model's reply had a function_call, or more than 64 calls"))
		return nil, nil
	}
	for _, raw := range raws {
		if t.passes(raw) {
			calls = append(calls, &call{raw: raw, passes: true})
			continue
		}
		asked := chatwire.ReadCall(raw)
		p, err := t.Calls.Gate.Propose(t.r.Context(), agent, approval.Request{Action: asked.Name, Arguments: asked.Arguments, Scope: t.scope.name, Reason: reason})
		if err == nil {
			p, err = t.unlessRunning(p)
			calls = append(calls, &call{raw: raw, proposal: p})
		} else if why, turnedAway := lifecycle.TurnedAway(err); turnedAway {
			_, err = t.Calls.Memos.Remember(t.r.Context(), visible.Shorten(why, maxRefusal), time.Hour, "refusal", t.agent.Name, t.scope.name)
		}
		if err != nil {
			return calls, err
		}
	}
	return calls, nil
}

// unlessRunning keeps a client's retry from releasing twice what needs no
// approval, to which the gate's own repeat rules do not apply.
func (t *turn) unlessRunning(p approval.Proposal) (approval.Proposal, error) {
	if p.Quorum > 0 || !t.scope.resumed {
		return p, nil
	}
	running, err := t.Calls.Gate.List(t.r.Context(), t.agent, approval.Filter{Scope: p.Scope, Action: p.Action, State: approval.Running})
	for _, earlier := range running.Items {
		if bytes.Equal(earlier.Arguments, p.Arguments) {
			_, err = t.Calls.Gate.Cancel(t.r.Context(), t.agent, p.ID, "it repeats a call that was handed over and has no result yet")
			return earlier, err
		}
	}
	return p, err
}

func (t *turn) hold(calls []*call) {
	ctx, cancel := context.WithTimeout(t.r.Context(), t.Calls.Hold)
	defer cancel()
	defer context.AfterFunc(t.Calls.Stopping, cancel)()
	for _, c := range calls {
		if !c.passes && c.proposal.State != approval.Running { // which an earlier request has claimed
			_, _ = t.Calls.Gate.Wait(ctx, t.agent, c.proposal.ID) // release reads it again, and reports any fault
		}
	}
}

// release claims last of all, since a claim that is not delivered cannot be had again.
func (t *turn) release(calls []*call) (released []chatwire.Object, err error) {
	ctx := t.r.Context()
	// The agent may have lost its right while it waited.
	agent, err := t.Caller(t.r)
	if err != nil {
		return nil, err
	}
	t.agent = agent
	for _, c := range calls {
		if c.passes {
			continue
		}
		now, err := t.Calls.Gate.Get(ctx, t.agent, c.proposal.ID)
		if err != nil {
			return nil, err
		}
		c.proposal = now
	}
	claimed := false
	for _, c := range calls {
		if c.passes {
			released = append(released, c.raw)
		} else if c.proposal.State == approval.Approved && !c.proposal.Paused {
			handed, err := t.claim(ctx, c)
			if err == nil {
				released, claimed = append(released, handed), true
			} else if !claimed && !errors.Is(err, approval.ErrWrongState) && !errors.Is(err, approval.ErrUnavailable) {
				return nil, err
			}
		}
	}
	return released, nil
}

func (t *turn) claim(ctx context.Context, c *call) (chatwire.Object, error) {
	id, err := t.reserveID(ctx, c.raw.Text("id"), c.proposal.ID)
	if err != nil {
		return nil, err
	}
	// From here a crash, or a reply that is lost, leaves the proposal running and then unknown.
	claim, err := t.Calls.Gate.Claim(ctx, t.agent, c.proposal.ID)
	if err != nil {
		return nil, err
	}
	c.proposal.State, c.handedOver = approval.Running, true
	delete(c.raw, "custom")
	return chatwire.WriteCall(c.raw, chatwire.Call{ID: id, Name: claim.Action, Arguments: claim.Arguments}), nil
}

func (t *turn) cancel(calls []*call) {
	for _, c := range calls {
		if state := c.proposal.State; state == approval.Pending || state == approval.Approved {
			// One that cannot be canceled expires in time.
			_, _ = t.Calls.Gate.Cancel(context.WithoutCancel(t.r.Context()), t.agent, c.proposal.ID, "nobody approved it while the conversation could wait; it may be proposed again, by itself")
		}
	}
}
