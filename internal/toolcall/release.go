package toolcall

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/visto/visto/approval"
)

// This file claims the calls that the application's tool loop must run, and gives each the id that it is handed over
// with.

const (
	// callIDLifetime bounds how long the id of a call that was handed over leads back to its proposal.
	callIDLifetime  = 30 * 24 * time.Hour
	siblingLifetime = time.Hour
	// providerIDLifetime bounds how long the provider gets its own id back, in a conversation that is taken up again.
	providerIDLifetime = 365 * 24 * time.Hour
	// maxProviderID leaves room for the ids in which a gateway keeps a signature.
	maxProviderID = 16 << 10
)

// A Released call either passes through, or has been approved and claimed. In the second case its name and arguments
// are those that were approved, which may differ from the model's. In both cases its id may be a new one.
type Released struct {
	Call
	// Index is the call's place in [Reply.Calls].
	Index   int
	Claimed bool
}

// release claims the approved calls. It comes last, since a claim that is not delivered cannot be had again.
func (t *Turn) release(ctx context.Context, calls []*heldCall) ([]Released, error) {
	var approved []*heldCall
	passing := 0
	for i, call := range calls {
		if call.passes {
			passing++
		}
		sharesProposal := func(other *heldCall) bool { return other.proposal == call.proposal }
		isFirst := !slices.ContainsFunc(calls[:i], sharesProposal)
		if call.proposal != nil && isFirst && mayBeClaimed(call.proposal.Proposal) {
			approved = append(approved, call)
		}
	}
	carriesScope := t.mustCarryScope(len(approved) + passing)
	claimed := make([]Call, len(calls))
	err := t.forEach(approved, func(call *heldCall) (err error) {
		claimed[call.index], err = t.claim(ctx, call, providerID(call, calls), carriesScope)
		return err
	})

	var released []Released
	anyClaimed := false
	for _, call := range calls {
		if call.passes {
			released = append(released, Released{Call: call.Call, Index: call.index})
		} else if claimed[call.index].ID != "" {
			released = append(released, Released{Call: claimed[call.index], Index: call.index, Claimed: true})
			anyClaimed = true
		}
	}
	// An error would lose the claims that were made, so the calls that failed are only left out.
	if anyClaimed {
		return released, nil
	}
	if err != nil {
		return nil, err
	}

	if len(released) > 0 && t.mustCarryScope(len(released)) {
		released[0].ID, err = t.newSiblingID(ctx, providerID(calls[released[0].Index], calls))
		if err != nil {
			return nil, err
		}
	}
	return released, nil
}

// mustCarryScope reports whether, if that many calls are released, an id has to lead the next request to the scope. The
// model would otherwise not hear what became of the other calls.
func (t *Turn) mustCarryScope(released int) bool {
	withholdsSome := released < len(t.calls) && !t.scope.lasts
	return withholdsSome || t.wouldLoseNews()
}

// wouldLoseNews reports whether the model knows of a call only from news that the tool loop's next request would not
// find. It would then make that call again.
func (t *Turn) wouldLoseNews() bool {
	isWithheld := func(p approval.Proposal) bool { return !t.shown[p.ID] }
	return !t.scope.lasts && slices.ContainsFunc(t.inNews, isWithheld)
}

func mayBeClaimed(p approval.Proposal) bool {
	return p.Claimable && p.State == approval.Approved && !p.Paused
}

// providerID returns the id by which the provider knows a call, or "" if that does not tell it from an earlier call of
// the reply.
func providerID(call *heldCall, calls []*heldCall) string {
	if slices.ContainsFunc(calls[:call.index], func(other *heldCall) bool { return other.ID == call.ID }) {
		return ""
	}
	return call.ID
}

// claim returns the call as it was approved. It returns one without an id if someone else has claimed it, or if it
// cannot start now.
func (t *Turn) claim(ctx context.Context, call *heldCall, providerID string, carriesScope bool) (Call, error) {
	p := call.proposal
	id, err := t.reserveID(ctx, providerID, p.ID, carriesScope)
	if err != nil {
		return Call{}, err
	}
	// From here a crash, or a reply that is lost, leaves the proposal running and then unknown.
	claim, err := t.broker.gate.Claim(ctx, t.agent, p.ID)
	if errors.Is(err, approval.ErrWrongState) || errors.Is(err, approval.ErrUnavailable) {
		return Call{}, t.refresh(ctx, p)
	}
	if err != nil {
		return Call{}, err
	}
	p.State = approval.Running
	p.handedOver = true
	// The application sees the outcome for itself. If the memo stays, one repeat of the call gets the stored outcome.
	err = t.undelivered().remove(ctx, p.Proposal)
	t.broker.logFailure(ctx, "the handing over of a call could not be stored", err)
	return Call{ID: id, Name: claim.Action, Arguments: claim.Arguments}, nil
}

// reserveID returns the id under which a call is handed over. It is the provider's own unless that is empty or taken,
// in which case the result could be recorded on another customer's proposal.
//
// The provider's id leads to the scope only until the result is recorded. That is not enough to carry the scope, since
// the application sends the result again if the provider fails.
func (t *Turn) reserveID(ctx context.Context, providerID, proposalID string, carriesScope bool) (string, error) {
	newID := t.newCallID
	if carriesScope {
		newID = t.newSiblingID
	} else if providerID != "" {
		reserved, err := t.broker.memos.Remember(ctx, proposalID, callIDLifetime, callMemo, t.agent.Name, providerID)
		if err != nil {
			return "", err
		}
		if reserved {
			return providerID, nil
		}
	}
	id, err := newID(ctx, providerID)
	if err != nil {
		return "", err
	}
	if _, err := t.broker.memos.Remember(ctx, proposalID, callIDLifetime, callMemo, t.agent.Name, id); err != nil {
		return "", err
	}
	return id, nil
}

// newSiblingID returns an id for a call that leads back to the scope. The provider's id would not be safe for that,
// since another customer's call may have the same one.
func (t *Turn) newSiblingID(ctx context.Context, providerID string) (string, error) {
	id, err := t.newCallID(ctx, providerID)
	if err != nil {
		return "", err
	}
	_, err = t.broker.memos.Remember(ctx, t.scope.name, siblingLifetime, siblingMemo, t.agent.Name, id)
	if err != nil {
		return "", err
	}
	return id, nil
}

// newCallID returns a random id, which later requests to the provider replace with the provider's own.
func (t *Turn) newCallID(ctx context.Context, providerID string) (string, error) {
	id := "call_" + rand.Text()
	isStorable := len(providerID) <= maxProviderID && !strings.ContainsFunc(providerID, unicode.IsControl)
	if providerID == "" || !isStorable || t.broker.secrets.In(providerID) {
		return id, nil
	}
	_, err := t.broker.memos.Remember(ctx, providerID, providerIDLifetime, providerIDMemo, t.agent.Name, id)
	if err != nil {
		return "", err
	}
	return id, nil
}
