package toolcall

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/visible"
)

// This file takes from a request's conversation what Visto needs: the results of calls that were handed over, the ids
// to give back to the provider, and the context for approvers.

// A History is what Visto needs from the conversation in a request. Each list is oldest first.
type History struct {
	// AssistantTexts has the text of each of the assistant's messages.
	AssistantTexts []string
	// Calls has all of the conversation's calls.
	Calls []PastCall
	// LinkIDs has the ids in the request for which there may be a [Link].
	LinkIDs []string
	// EndsWithResult is set if the last message is a tool's result and not, say, the customer's next question.
	EndsWithResult bool
	// Messages has the texts of the customer, the assistant and the tools. It is needed only if
	// [Broker.KeepsContext] says so.
	Messages []approval.ContextMessage
}

// A PastCall is a call as the application sends it back. It has only an ID if the provider keeps the conversation, so
// that the request has the result alone.
type PastCall struct {
	Call
	// Latest is set for the calls of the last message that has any.
	Latest bool
	// Result is nil if the conversation has none.
	Result *Result
}

// A Result is the application's answer to a call.
type Result struct {
	Output []byte
	// IsError is set if the wire format itself marks the result as an error.
	IsError bool
}

// ownID matches an id from newCallID, even if a client has removed or replaced its underscore.
var ownID = regexp.MustCompile(`^call[_-]?([A-Z2-7]{26})$`)

// idAsSent returns the id under which Visto would have handed a call over.
func idAsSent(id string) (sent string, isOwn bool) {
	match := ownID.FindStringSubmatch(id)
	if match == nil {
		return id, false
	}
	return "call_" + match[1], true
}

// ProviderIDs leads from each id in the conversation that Visto made to the one that the provider had given the call.
// The provider must be sent its own, since some take no other.
func (t *Turn) ProviderIDs() map[string]string { return t.providerIDs }

func (t *Turn) findProviderIDs(ctx context.Context, calls []PastCall) error {
	for _, call := range calls {
		id, isOwn := idAsSent(call.ID)
		if !isOwn {
			continue
		}
		original, err := t.broker.memos.Recall(ctx, providerIDMemo, t.agent.Name, id)
		if err != nil {
			return err
		}
		if original != "" {
			t.providerIDs[call.ID] = original
		}
	}
	return nil
}

// takeResults records each result that a proposal waits for, wherever in the conversation it is.
func (t *Turn) takeResults(ctx context.Context, history History) error {
	var unmatched []PastCall
	// An id that comes twice belongs to its newer call.
	seen := map[string]bool{}
	for _, call := range slices.Backward(history.Calls) {
		isNewest := !seen[call.ID]
		seen[call.ID] = true
		if call.Result == nil {
			continue
		}
		resumes := call.Latest && history.EndsWithResult
		if resumes {
			if err := t.resumeBySibling(ctx, call); err != nil {
				return err
			}
		}
		if slices.Contains(t.offer.passthrough, call.Name) {
			continue
		}
		p, err := t.findByID(ctx, call)
		if err != nil {
			return err
		}
		if p.ID == "" || !isNewest {
			unmatched = append(unmatched, call)
			continue
		}
		if resumes && awaitsResult(p) {
			t.scope.resume(p.Scope)
		}
		if err := t.record(ctx, p, *call.Result); err != nil {
			return err
		}
	}
	return t.matchByArguments(ctx, unmatched)
}

// resumeBySibling finds the scope that newSiblingID gave a call to carry.
func (t *Turn) resumeBySibling(ctx context.Context, call PastCall) error {
	id, isOwn := idAsSent(call.ID)
	if t.scope.resumed || !isOwn {
		return nil
	}
	name, err := t.broker.memos.Recall(ctx, siblingMemo, t.agent.Name, id)
	if err != nil {
		return err
	}
	t.scope.resume(name)
	return nil
}

// findByID returns the proposal that was handed over as this call, or one without an id.
func (t *Turn) findByID(ctx context.Context, call PastCall) (approval.Proposal, error) {
	callID, isOwn := idAsSent(call.ID)
	id, err := t.broker.memos.Recall(ctx, callMemo, t.agent.Name, callID)
	if err != nil || id == "" {
		return approval.Proposal{}, err
	}
	p, err := t.broker.gate.Get(ctx, t.agent, id)
	if err != nil {
		return approval.Proposal{}, err
	}
	inOtherScope := t.scope.given && p.Scope != t.scope.name
	hasOtherName := call.Name != "" && call.Name != p.Action
	// A result that comes without its call may be for another customer's call that the provider gave the same id.
	mayBeAnothers := call.Name == "" && !isOwn && p.Scope != t.scope.name
	if inOtherScope || hasOtherName || mayBeAnothers {
		return approval.Proposal{}, nil
	}
	// A client may round the numbers of the call that it has just run. Further back, other arguments more likely mean
	// an older call with the same id.
	if call.Name == "" || call.Latest && awaitsResult(p) || isCallOf(p, call.Call) {
		return p, nil
	}
	return approval.Proposal{}, nil
}

func isCallOf(p approval.Proposal, call Call) bool {
	return call.Name == p.Action && byValue(call.Arguments) == byValue(p.Arguments)
}

// matchByArguments is for calls whose ids the client has changed, which come newest first. Within a scope, a call is
// also known by its name and arguments.
func (t *Turn) matchByArguments(ctx context.Context, calls []PastCall) error {
	if len(calls) == 0 || !t.scope.resumed {
		return nil
	}
	recent, err := t.listRecent(ctx)
	if err != nil {
		return err
	}
	results := map[sameCall][]Result{}
	for _, call := range calls {
		key := sameCall{action: call.Name, arguments: byValue(call.Arguments)}
		results[key] = append(results[key], *call.Result)
	}
	proposals := map[sameCall][]approval.Proposal{}
	for _, p := range recent {
		key := sameCall{action: p.Action, arguments: byValue(p.Arguments)}
		if len(results[key]) == 0 || t.shown[p.ID] {
			continue
		}
		handedOver, err := t.wasHandedOver(ctx, p)
		if err != nil {
			return err
		}
		if handedOver {
			proposals[key] = append(proposals[key], p)
		}
	}
	for key, same := range proposals {
		// With fewer results than proposals, the newest may never have reached the application. They must not take the
		// results of earlier calls.
		same = same[max(0, len(same)-len(results[key])):]
		for i, p := range same {
			if err := t.record(ctx, p, results[key][i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// sameCall is equal for calls that are the same request.
type sameCall struct{ action, arguments string }

// wasHandedOver tells a call that went to the application's tool loop from one that a worker claimed, whose outcome is
// still to be delivered.
func (t *Turn) wasHandedOver(ctx context.Context, p approval.Proposal) (bool, error) {
	hasStarted := p.Result != nil || awaitsResult(p)
	if !p.Claimable || !p.Proxied || !hasStarted {
		return false, nil
	}
	id, err := t.undelivered().recall(ctx, p.Action, p.Arguments)
	return id != p.ID, err
}

// record stores a result, if the proposal waits for one. An error does not prove that the action had no effect, so it
// leaves the outcome unknown, for a person to check.
func (t *Turn) record(ctx context.Context, p approval.Proposal, result Result) error {
	t.shown[p.ID] = true
	if !awaitsResult(p) {
		return nil
	}
	report := approval.Report{State: approval.Succeeded, Output: result.Output}
	pattern := t.broker.turns.ErrorPattern
	if result.IsError || pattern != nil && pattern.Match(result.Output) {
		report.State = approval.Unknown
	}
	err := t.broker.report(ctx, t.agent, p, report)
	// The state is wrong if another request has recorded a result since the proposal was read.
	if errors.Is(err, approval.ErrWrongState) {
		return nil
	}
	return err
}

func awaitsResult(p approval.Proposal) bool {
	// An error that was recorded comes back in every later request.
	if p.Erased || p.Result != nil && len(p.Result.Output) > 0 {
		return false
	}
	if p.State == approval.Running || p.State == approval.Unknown {
		return true
	}
	// A person may have resolved an unknown outcome. A result that comes after that is still kept, once.
	return p.Ending != nil && p.Ending.Cause == approval.Resolved && p.Ending.LateResult == ""
}

// KeepsContext reports whether the operator wants approvers to see the conversation.
func (b *Broker) KeepsContext() bool { return b.turns.ContextMessages > 0 }

const (
	// maxContextText keeps one long message from crowding out the others. Even if every byte of it needs an escape,
	// it fits in a context.
	maxContextText = 8 << 10
	// contextOverhead is more than the JSON around a message's text takes.
	contextOverhead = 64
)

// newContext returns as many of the last messages as the operator wants and the gate takes, or nil if there are none.
func (b *Broker) newContext(messages []approval.ContextMessage) *approval.Context {
	var kept []approval.ContextMessage
	room := approval.MaxContext - contextOverhead
	for _, message := range slices.Backward(messages) {
		if len(kept) == b.turns.ContextMessages {
			break
		}
		// Whoever has a reference can enter its scope, so none is stored.
		text := referenceCode.ReplaceAllString(referenceNote.ReplaceAllString(message.Text, ""), "")
		text = strings.ToValidUTF8(b.secrets.Scrub(strings.TrimSpace(text)), "\uFFFD")
		if text == "" {
			continue
		}
		message.Text = visible.Shorten(text, maxContextText)
		room -= len(exactjson.Quote(message.Text)) + contextOverhead
		if room < 0 {
			break
		}
		kept = append(kept, message)
	}
	if len(kept) == 0 {
		return nil
	}
	slices.Reverse(kept)
	return &approval.Context{Messages: kept}
}

// updateContext shows the approvers of a proposal that waits what the customer has written since, such as "never mind".
func (t *Turn) updateContext(ctx context.Context, p approval.Proposal) {
	if t.context == nil || !p.Proxied || !waits(p) {
		return
	}
	_, err := t.broker.gate.SetContext(ctx, t.agent, p.ID, *t.context)
	// The state is wrong if the proposal has ended since it was read.
	if !errors.Is(err, approval.ErrWrongState) {
		t.broker.logFailure(ctx, "a proposal's context could not be updated", err)
	}
}
