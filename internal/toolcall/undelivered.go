package toolcall

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/store"
)

const (
	// An outcome that was not delivered answers a repeat of its call for this long. What ran without approval is often
	// a read, whose result soon goes stale.
	undeliveredLifetime       = 7 * 24 * time.Hour
	undeliveredExemptLifetime = 10 * time.Minute

	// claimPrefix comes before the id of a claim action's proposal. Memos are removed by their value, and the bare id
	// is also the value of the memo that leads from the call's id to the proposal, which has to stay.
	claimPrefix = "claim:"
)

// undelivered has the proposals of one agent and scope whose outcomes the client has not received. The gate joins a
// repeated call to a proposal only while that is open. This covers the time from its end until the client knows.
type undelivered struct {
	broker *Broker
	agent  approval.Principal
	scope  string
}

// propose puts a call to the gate, and marks its outcome as undelivered in the same commit. If that took a second
// commit, a crash between the two would let a repeat of the call run the action again.
func (u undelivered) propose(
	ctx context.Context, by approval.Principal, request approval.Request, called json.RawMessage,
) (approval.Proposal, error) {
	memos := func(p approval.Proposal) []store.Memo {
		if !p.State.Open() || isHandedOver(p) {
			return nil
		}
		return u.memos(p, called)
	}
	return u.broker.gate.Propose(store.WithMemos(ctx, memos), by, request)
}

// isHandedOver is for a proposal whose outcome is not marked as undelivered. If that has been claimed, it went to the
// application's tool loop.
func isHandedOver(p approval.Proposal) bool { return p.Claimable && p.State.Open() && !waits(p) }

// add marks a proposal that exists already, under its present arguments.
func (u undelivered) add(ctx context.Context, p approval.Proposal) error {
	memo := u.memo(p, byValue(p.Arguments))
	_, err := u.broker.memos.Remember(context.WithoutCancel(ctx), memo.Value, memo.Lifetime, memo.Key...)
	return err
}

// followEdit is add for a proposal that may have been edited between two requests, and may have been delivered since.
func (u undelivered) followEdit(ctx context.Context, p approval.Proposal) error {
	if p.Revision == 1 {
		return nil
	}
	marked, err := u.broker.memos.Recall(ctx, u.idKey(p)...)
	if err != nil || marked == "" {
		return err
	}
	return u.add(ctx, p)
}

// memos make the proposal the answer to a later call with its present arguments, or with those of the call. The two
// differ once defaults are filled in or an approver has edited them.
func (u undelivered) memos(p approval.Proposal, called json.RawMessage) []store.Memo {
	asCalled, present := byValue(called), byValue(p.Arguments)
	memos := []store.Memo{u.memo(p, present)}
	if asCalled != present {
		memos = append(memos, u.memo(p, asCalled))
	}
	if p.Quorum > 0 {
		memos = append(memos, store.Memo{Key: u.idKey(p), Value: memoValue(p), Lifetime: undeliveredLifetime})
	}
	return memos
}

func (u undelivered) memo(p approval.Proposal, arguments string) store.Memo {
	lifetime := undeliveredLifetime
	if p.Quorum == 0 {
		lifetime = undeliveredExemptLifetime
	}
	return store.Memo{Key: u.key(p.Action, arguments), Value: memoValue(p), Lifetime: lifetime}
}

// find returns the proposal that is marked as the answer to this call, or one without an id.
func (u undelivered) find(ctx context.Context, call Call) (approval.Proposal, error) {
	id, err := u.recall(ctx, call.Name, call.Arguments)
	if err != nil || id == "" {
		return approval.Proposal{}, err
	}
	p, err := u.broker.gate.Get(ctx, u.agent, id)
	if err != nil {
		return approval.Proposal{}, err
	}
	// Nobody said no to a proposal that expired or was canceled, so the call may be proposed again.
	if p.State == approval.Expired || p.State == approval.Canceled {
		return approval.Proposal{}, u.remove(ctx, p)
	}
	return p, nil
}

func (u undelivered) recall(ctx context.Context, action string, arguments json.RawMessage) (id string, err error) {
	value, err := u.broker.memos.Recall(ctx, u.key(action, byValue(arguments))...)
	if err != nil {
		return "", err
	}
	if value != "" {
		return strings.TrimPrefix(value, claimPrefix), nil
	}
	// The first release stored its keys with the digits that the model wrote.
	return u.broker.memos.Recall(ctx, u.key(action, string(canonical(arguments)))...)
}

// remove notes that the client has the proposal's outcome, so that a repeat of the call is a new request.
func (u undelivered) remove(ctx context.Context, p approval.Proposal) error {
	return u.broker.memos.Forget(ctx, memoValue(p))
}

func (u undelivered) key(action, arguments string) []string {
	return []string{undeliveredMemo, u.agent.Name, u.scope, action, arguments}
}

func (u undelivered) idKey(p approval.Proposal) []string {
	return []string{undeliveredIDMemo, u.agent.Name, p.ID}
}

func memoValue(p approval.Proposal) string {
	if p.Claimable {
		return claimPrefix + p.ID
	}
	return p.ID
}

// byValue returns the form in which the gate compares arguments, where 40 is 40.0.
func byValue(arguments json.RawMessage) string {
	return string(exactjson.ByValue(canonical(arguments)))
}

func canonical(arguments json.RawMessage) []byte {
	// Arguments that are not JSON match no proposal, and are refused when they are proposed.
	text, _ := exactjson.Canonical(arguments)
	return text
}
