package toolcall

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

const (
	maxCallsPerReply = 64
	// callIDLifetime bounds how long the id of a call that was handed over leads back to its proposal.
	callIDLifetime  = 30 * 24 * time.Hour
	siblingLifetime = time.Hour
)

// A Reply is a message of the model that has calls.
type Reply struct {
	// Text is what the model wrote beside the calls.
	Text  string
	Calls []Call
	// CutOff is set if the model was stopped, so that no call can be trusted to be whole.
	CutOff bool
	// Unsupported is set if the reply has a call in a form that Visto does not gate. No call is then used.
	Unsupported error
}

// An Outcome is what the application gets in place of a reply's calls.
type Outcome struct {
	// Released has the only calls that the application may be given, in the reply's order.
	Released []Released
	// Status says why there is none, if Released is empty.
	Status Status
	// Reference, unless it is empty, must be added to the end of the text that the customer is shown.
	Reference string
}

// A Released call either passes through, or has been approved and claimed. In the second case its name and arguments
// are those that were approved, which may differ from the model's. In both cases its id may be a new one.
type Released struct {
	Call
	// Index is the call's place in [Reply.Calls].
	Index   int
	Claimed bool
}

// A Status says why no call of a reply was released.
type Status int

const (
	// Declined means that the calls will not run.
	Declined Status = iota
	// Pending means that a later turn may still get one of the calls.
	Pending
	// Started means that one of the calls was handed over before.
	Started
)

// A heldCall is a call of a reply that either passes through or has a proposal.
type heldCall struct {
	Call
	index    int
	passes   bool
	proposal approval.Proposal
}

// PassesThrough reports whether the reply has calls and none of them needs the gate.
func (t *Turn) PassesThrough(reply Reply) bool {
	needsGate := func(call Call) bool { return !t.offer.passes(call) }
	return len(reply.Calls) > 0 && reply.Unsupported == nil && !slices.ContainsFunc(reply.Calls, needsGate)
}

// Gate proposes a reply's calls, waits for the decisions until the hold ends, and claims the calls that are approved.
// allowsText says whether the application can show the customer a text, and with it a reference, in place of a call.
func (t *Turn) Gate(ctx context.Context, reply Reply, allowsText bool) (Outcome, error) {
	calls, err := t.propose(ctx, reply)
	defer t.cancelUnreachable(ctx, calls)
	if err != nil {
		return Outcome{}, err
	}
	t.hold(ctx, calls)
	if err := t.refresh(ctx, calls); err != nil {
		return Outcome{}, err
	}
	released, err := t.release(ctx, calls)
	if err != nil {
		return Outcome{}, err
	}
	if len(released) == 0 {
		return t.explain(ctx, calls, allowsText)
	}

	// The request that brings a claimed call's result finds the scope by that call's id. If only passthrough calls
	// are left, one of them has to carry the scope, or the model would never hear what became of the others.
	anyClaimed := slices.ContainsFunc(released, func(call Released) bool { return call.Claimed })
	if !t.scope.lasts && !anyClaimed && len(released) < len(reply.Calls) {
		released[0].ID, err = t.newSiblingID(ctx)
		if err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{Released: released}, nil
}

// propose leaves out each call that the gate turns away, and the gate logs those. With an error, it returns the calls
// that were proposed before it.
func (t *Turn) propose(ctx context.Context, reply Reply) ([]*heldCall, error) {
	if !t.admit(ctx, reply) {
		return nil, nil
	}

	// The model may call only the tools that this request offered, whatever else the agent may propose.
	agent := lifecycle.Narrowed(t.agent, t.offer.gated)
	reason := Reason(reply.Text, t.broker.secrets)
	var calls []*heldCall
	for index, call := range reply.Calls {
		if t.offer.passes(call) {
			calls = append(calls, &heldCall{Call: call, index: index, passes: true})
			continue
		}
		p, err := t.broker.gate.Propose(ctx, agent, NewRequest(call, t.scope.name, reason))
		if message, turnedAway := TurnedAway(err); turnedAway {
			if err := t.keepRefusal(ctx, message); err != nil {
				return calls, err
			}
			continue
		}
		if err != nil {
			return calls, err
		}
		held := &heldCall{Call: call, index: index, proposal: p}
		calls = append(calls, held)
		if err := t.replaceIfRunning(ctx, held); err != nil {
			return calls, err
		}
	}
	return calls, nil
}

// admit reports whether any call of the reply may be proposed, and logs a reply that it refuses for its form.
func (t *Turn) admit(ctx context.Context, reply Reply) bool {
	switch {
	case reply.CutOff:
		return false
	case reply.Unsupported != nil:
		t.broker.LogRefusal(ctx, t.agent, reply.Unsupported)
		return false
	case len(reply.Calls) > maxCallsPerReply:
		t.broker.LogRefusal(ctx, t.agent, fmt.Errorf("the model's reply had more than %d calls", maxCallsPerReply))
		return false
	}
	return true
}

// replaceIfRunning cancels the call's new proposal in favor of an identical one that is running. This keeps a client's
// retry from releasing twice what needs no approval, to which the gate's own rules on repeats do not apply.
func (t *Turn) replaceIfRunning(ctx context.Context, call *heldCall) error {
	p := call.proposal
	if p.Quorum > 0 || !t.scope.resumed {
		return nil
	}
	filter := approval.Filter{Scope: p.Scope, Action: p.Action, State: approval.Running}
	running, err := t.broker.gate.List(ctx, t.agent, filter)
	if err != nil {
		return err
	}
	for _, earlier := range running.Items {
		if bytes.Equal(earlier.Arguments, p.Arguments) {
			const comment = "it repeats a call that was handed over and has no result yet"
			call.proposal = earlier
			_, err := t.broker.gate.Cancel(ctx, t.agent, p.ID, comment)
			return err
		}
	}
	return nil
}

// hold waits until every call is decided or the hold ends.
func (t *Turn) hold(ctx context.Context, calls []*heldCall) {
	holding, stop := t.broker.startHold(ctx)
	defer stop()
	options := AwaitOptions{Wait: WaitAs(t.broker.gate, t.agent)}
	for _, call := range calls {
		// A running proposal was claimed by an earlier request, so there is no decision to wait for.
		if call.passes || call.proposal.State == approval.Running {
			continue
		}
		// The proposal is read again after the hold, which reports any failure.
		_, _ = Await(holding, call.proposal, options)
	}
}

// refresh reads the agent and the proposals again, since any of them may have changed during the hold.
func (t *Turn) refresh(ctx context.Context, calls []*heldCall) error {
	agent, err := t.authenticate()
	if err != nil {
		return err
	}
	t.agent = agent
	for _, call := range calls {
		if call.passes {
			continue
		}
		current, err := t.broker.gate.Get(ctx, t.agent, call.proposal.ID)
		if err != nil {
			return err
		}
		call.proposal = current
	}
	return nil
}

// release claims the approved calls. It comes last, since a claim that is not delivered cannot be had again.
func (t *Turn) release(ctx context.Context, calls []*heldCall) ([]Released, error) {
	var released []Released
	anyClaimed := false
	for _, call := range calls {
		if call.passes {
			released = append(released, Released{Call: call.Call, Index: call.index})
			continue
		}
		if !mayBeClaimed(call.proposal) {
			continue
		}
		claimed, err := t.claim(ctx, call)
		switch {
		case err == nil:
			released = append(released, Released{Call: claimed, Index: call.index, Claimed: true})
			anyClaimed = true
		case errors.Is(err, approval.ErrWrongState), errors.Is(err, approval.ErrUnavailable):
			// Someone else has claimed it, or it cannot start now. The call is left out.
		case anyClaimed:
			// An error would lose the claims that were already made. The call is left out.
		default:
			return nil, err
		}
	}
	return released, nil
}

func mayBeClaimed(p approval.Proposal) bool { return p.State == approval.Approved && !p.Paused }

// claim returns the call as it was approved.
func (t *Turn) claim(ctx context.Context, call *heldCall) (Call, error) {
	id, err := t.reserveID(ctx, call.ID, call.proposal.ID)
	if err != nil {
		return Call{}, err
	}
	// From here a crash, or a reply that is lost, leaves the proposal running and then unknown.
	claim, err := t.broker.gate.Claim(ctx, t.agent, call.proposal.ID)
	if err != nil {
		return Call{}, err
	}
	call.proposal.State = approval.Running
	return Call{ID: id, Name: claim.Action, Arguments: claim.Arguments}, nil
}

// reserveID returns the id under which a call is handed over. It is the provider's own unless that is empty or taken,
// in which case the result could be recorded on another customer's proposal.
func (t *Turn) reserveID(ctx context.Context, id, proposalID string) (string, error) {
	if id == "" {
		id = newCallID()
	}
	for {
		reserved, err := t.broker.memos.Remember(ctx, proposalID, callIDLifetime, callMemo, t.agent.Name, id)
		if err != nil {
			return "", err
		}
		if reserved {
			return id, nil
		}
		id = newCallID()
	}
}

// newSiblingID returns an id for a passthrough call that leads back to the scope. The provider's id would not be safe
// for that, since another customer's call may have the same one.
func (t *Turn) newSiblingID(ctx context.Context) (string, error) {
	id := newCallID()
	_, err := t.broker.memos.Remember(ctx, t.scope.name, siblingLifetime, siblingMemo, t.agent.Name, id)
	if err != nil {
		return "", err
	}
	return id, nil
}

func newCallID() string { return "call_" + rand.Text() }

// explain returns the outcome of a reply from which no call was released.
func (t *Turn) explain(ctx context.Context, calls []*heldCall, allowsText bool) (Outcome, error) {
	anyIn := func(states ...approval.State) bool {
		return slices.ContainsFunc(calls, func(call *heldCall) bool {
			return slices.Contains(states, call.proposal.State)
		})
	}
	waiting := anyIn(approval.Pending, approval.Approved)
	switch {
	case waiting && allowsText:
		reference, err := t.newReference(ctx)
		if err != nil {
			return Outcome{}, err
		}
		return Outcome{Status: Pending, Reference: reference}, nil
	case waiting && t.scope.lasts:
		return Outcome{Status: Pending}, nil
	case anyIn(approval.Running, approval.Unknown, approval.Succeeded):
		return Outcome{Status: Started}, nil
	default:
		return Outcome{Status: Declined}, nil
	}
}

// cancelUnreachable cancels the proposals that have not started if no later request can find their scope, since nobody
// would ever claim them.
func (t *Turn) cancelUnreachable(ctx context.Context, calls []*heldCall) {
	referenceLost := t.scope.justReferenced && ctx.Err() != nil
	if t.scope.lasts && !referenceLost {
		return
	}
	const comment = "nobody approved it while the conversation could wait; it may be proposed again, by itself"
	for _, call := range calls {
		if call.proposal.State == approval.Pending || call.proposal.State == approval.Approved {
			// A proposal that cannot be canceled expires in time.
			_, _ = t.broker.gate.Cancel(context.WithoutCancel(ctx), t.agent, call.proposal.ID, comment)
		}
	}
}
