package toolcall

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/proxied"
)

// This file has one round of a turn: a reply's calls are proposed and held, and then either handed over or answered.

const (
	maxCallsPerReply = 64
	// maxRounds bounds how often the model is asked in one turn.
	maxRounds = 8
	// overtime is how far past the hold the later rounds of a turn may wait, in all, for calls that need nobody.
	overtime = 2 * time.Second

	commentsArePrivate = "\nComments are for you, and not to be repeated to the customer."
	customerMustReturn = "\nIt may not start until the customer writes again, so ask them to do that later."
	notRunAgain        = "\nThis is the answer that the same call got earlier in this turn. It was not run again."
	runsOnceApproved   = "\nIf it is approved, it runs without the customer having to ask again."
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

// An Outcome says how a turn goes on after a reply's calls. If both lists are empty, it ends with a fixed text.
type Outcome struct {
	// Released has the only calls that the application may be given, in the reply's order. They end the turn.
	Released []Released
	// Answers has a result for each of the reply's calls, with which the model must be asked again.
	Answers []string
}

// A heldCall is a call of a reply. It passes through, was turned away or has a proposal.
type heldCall struct {
	Call
	index    int
	passes   bool
	refusal  string
	proposal *tracked
	// repeated is set if the model made the same call in an earlier round.
	repeated bool
}

// A tracked proposal is one as the turn last saw it. Calls that are the same request share one.
type tracked struct {
	approval.Proposal
	// handedOver is set once this turn or an earlier one has given the call to the application's tool loop.
	handedOver bool
	// unreachable is set if the turn canceled it, undecided, because no later turn could have found it.
	unreachable bool
}

func waits(p approval.Proposal) bool {
	return p.State == approval.Pending || p.State == approval.Approved
}

func (p *tracked) waits() bool { return waits(p.Proposal) }

// runsElsewhere reports whether Visto or a worker is running the proposal.
func (p *tracked) runsElsewhere() bool { return p.State == approval.Running && !p.handedOver }

// hasRun reports whether a run by Visto or a worker has ended.
func (p *tracked) hasRun() bool {
	ended := p.State == approval.Succeeded || p.State == approval.Failed || p.State == approval.Unknown
	return ended && !p.handedOver
}

func (p *tracked) wentUndecided() bool {
	return p.unreachable || p.Ending != nil && p.Ending.Cause == approval.NotDecidedInTime
}

func proposalsOf(calls []*heldCall) []*tracked {
	var proposals []*tracked
	for _, call := range calls {
		if call.proposal != nil && !slices.Contains(proposals, call.proposal) {
			proposals = append(proposals, call.proposal)
		}
	}
	return proposals
}

// PassesThrough reports whether the reply has calls, of which none needs the gate or has to carry the scope.
func (t *Turn) PassesThrough(reply Reply) bool {
	// The gate releases nothing from other replies, and the customer would be told that a read was declined.
	canCarryScope := !reply.CutOff && len(reply.Calls) <= maxCallsPerReply
	if canCarryScope && t.wouldLoseNews() {
		return false
	}
	needsGate := func(call Call) bool { return !t.offer.passes(call) }
	return len(reply.Calls) > 0 && reply.Unsupported == nil && !slices.ContainsFunc(reply.Calls, needsGate)
}

// Gate proposes a reply's calls as one batch, and waits for the decisions and for what Visto runs. It then claims the
// approved calls that the application must run. All the rounds of a turn share one hold.
func (t *Turn) Gate(ctx context.Context, reply Reply) (Outcome, error) {
	t.rounds++
	t.forgetRefusal(ctx)
	if !t.admit(ctx, reply) {
		return Outcome{}, nil
	}
	began := time.Now()
	holding, stop := t.broker.startHold(ctx, t.holdLeft)
	defer func() {
		stop()
		t.holdLeft -= time.Since(began)
	}()

	calls, err := t.propose(ctx, reply)
	if err != nil {
		return Outcome{}, err
	}
	t.awaitUnasked(ctx, proposalsOf(calls))
	if err := t.hold(ctx, holding, proposalsOf(calls)); err != nil {
		return Outcome{}, err
	}
	released, err := t.release(ctx, calls)
	if err != nil {
		return Outcome{}, err
	}
	if len(released) > 0 {
		t.cancelUnreachable(ctx)
		t.keepRefusal(ctx, calls)
		return Outcome{Released: released}, nil
	}

	// A worker may have claimed a call first. Its result is awaited like that of a run by Visto.
	running := slices.DeleteFunc(proposalsOf(calls), func(p *tracked) bool { return !p.runsElsewhere() })
	if err := t.hold(ctx, holding, running); err != nil {
		return Outcome{}, err
	}
	if !t.AllowsText() {
		// No reference can follow, and the model must not be told that a call waits when it is about to be canceled.
		t.cancelUnreachable(ctx)
	}
	if !t.asksAgain(calls) {
		t.keepRefusal(ctx, calls)
		return Outcome{}, nil
	}
	var answers []string
	for _, call := range calls {
		answers = append(answers, call.answer())
	}
	t.answered = t.calls
	return Outcome{Answers: answers}, nil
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
	// A model that is made to call a tool again is apt to reword its last call, which would then run a second time.
	if t.forcesCall && slices.ContainsFunc(reply.Calls, t.hasProposedTool) {
		return false
	}
	return len(reply.Calls) > 0
}

func (t *Turn) hasProposedTool(call Call) bool {
	return slices.ContainsFunc(t.proposals(), func(p *tracked) bool { return p.Action == call.Name })
}

// propose adds the reply's calls to the turn. It does so even if it fails for some, since the others may run.
func (t *Turn) propose(ctx context.Context, reply Reply) ([]*heldCall, error) {
	var calls, fresh []*heldCall
	for index, call := range reply.Calls {
		held := &heldCall{Call: call, index: index, passes: t.offer.passes(call)}
		calls = append(calls, held)
		if held.passes {
			continue
		}
		held.proposal = t.findRepeated(call)
		held.repeated = held.proposal != nil
		if !held.repeated {
			fresh = append(fresh, held)
		}
	}

	reason := Reason(reply.Text, t.broker.secrets)
	batch := "batch-" + strings.ToLower(rand.Text())
	err := t.forEach(fresh, func(call *heldCall) error {
		request := NewRequest(call.Call, t.scope.name, reason)
		request.Batch = batch
		request.Context = t.context
		return t.proposeOne(proxied.Mark(ctx), call, request)
	})

	for _, call := range calls {
		t.track(call)
	}
	t.latest = calls
	return calls, err
}

// findRepeated returns the proposal of the same call in an earlier round, or nil. Whatever became of it, a model that
// insists neither runs it again nor disturbs anyone.
func (t *Turn) findRepeated(call Call) *tracked {
	for _, earlier := range t.calls {
		sameAction := earlier.proposal != nil && earlier.Name == call.Name
		if sameAction && byValue(earlier.Arguments) == byValue(call.Arguments) {
			return earlier.proposal
		}
	}
	return nil
}

// track adds a call to the turn. If the gate joined it to the proposal of another call, the two share that.
func (t *Turn) track(call *heldCall) {
	for _, known := range t.proposals() {
		if call.proposal != nil && call.proposal.ID == known.ID {
			call.proposal = known
		}
	}
	t.calls = append(t.calls, call)
}

// forEach calls do for each call, and returns the first error. Proposing and claiming both look up an action's facts,
// so the calls that have facts go side by side. The others keep their order.
func (t *Turn) forEach(calls []*heldCall, do func(*heldCall) error) error {
	failures := make([]error, len(calls))
	var slow sync.WaitGroup
	for i, call := range calls {
		if slices.Contains(t.broker.turns.WithFacts, call.Name) {
			slow.Go(func() { failures[i] = do(call) })
			continue
		}
		failures[i] = do(call)
		if failures[i] != nil {
			break
		}
	}
	slow.Wait()
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

// proposeOne gives the call a proposal, or the reason why the gate turned it away and logged it. The proposal is an
// earlier one if the outcome of the same call was never delivered.
func (t *Turn) proposeOne(ctx context.Context, call *heldCall, request approval.Request) error {
	if slices.Contains(t.offer.gated, call.Name) {
		earlier, err := t.undelivered().find(ctx, call.Call)
		if err != nil {
			return err
		}
		if earlier.ID != "" {
			call.proposal = &tracked{Proposal: earlier}
			return nil
		}
	}

	// The model may call only the tools that this request offered, whatever else the agent may propose.
	p, err := t.undelivered().propose(ctx, lifecycle.Narrowed(t.agent, t.offer.gated), request, call.Arguments)
	if message, turnedAway := TurnedAway(err); turnedAway {
		call.refusal = message
		return nil
	}
	if err != nil {
		return err
	}
	call.proposal = &tracked{Proposal: p, handedOver: p.Existing && isHandedOver(p)}
	return nil
}

// awaitUnasked gives Visto a moment to run the calls that need nobody. Without it, one long wait for a person would
// leave every later read of the turn without its result.
func (t *Turn) awaitUnasked(ctx context.Context, proposals []*tracked) {
	if t.rounds == 1 {
		return
	}
	running, stop := t.broker.startHold(ctx, t.holdLeft+overtime)
	defer stop()
	for _, p := range proposals {
		if p.Quorum == 0 && !p.Claimable {
			// The hold that follows reports any failure.
			p.Proposal, _ = Await(running, p.Proposal, AwaitOptions{Wait: WaitAs(t.broker.gate, t.agent)})
		}
	}
}

// hold waits until each proposal is ready or holding ends. It then reads the agent and the proposals again, since any
// of them may have changed meanwhile.
func (t *Turn) hold(ctx, holding context.Context, proposals []*tracked) error {
	if len(proposals) == 0 {
		return nil
	}
	options := AwaitOptions{Wait: WaitAs(t.broker.gate, t.agent)}
	for _, p := range proposals {
		// The result of a call that was handed over comes with another request, so there is nothing to wait for.
		if !p.handedOver {
			// The read below reports any failure.
			p.Proposal, _ = Await(holding, p.Proposal, options)
		}
	}
	agent, err := t.authenticate()
	if err != nil {
		return err
	}
	t.agent = agent
	for _, p := range proposals {
		if err := t.refresh(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

func (t *Turn) refresh(ctx context.Context, p *tracked) error {
	current, err := t.broker.gate.Get(ctx, t.agent, p.ID)
	if err != nil {
		return err
	}
	p.Proposal = current
	// The model will be told of edited arguments, so it may repeat the call with those.
	if p.Revision > 1 && !p.handedOver {
		return t.undelivered().add(ctx, current)
	}
	return nil
}

// asksAgain reports whether the model is to word what became of calls of which none was handed over.
func (t *Turn) asksAgain(calls []*heldCall) bool {
	// A model that has to make a call, and has no harmless tool to turn to, would be forced into another action.
	cornered := t.forcesCall && len(t.offer.passing) == 0 && len(t.proposals()) > 0
	if t.rounds >= maxRounds || cornered {
		return false
	}
	// A fixed text about these calls would hide that an earlier one, which a person approved, has run.
	approvedAndRun := func(p *tracked) bool { return p.Quorum > 0 && p.hasRun() }
	return t.broker.turns.ModelReplies ||
		slices.ContainsFunc(proposalsOf(calls), (*tracked).hasRun) ||
		slices.ContainsFunc(t.proposals(), approvedAndRun)
}

// answer returns the call's result for the model.
func (c *heldCall) answer() string {
	p := c.proposal
	switch {
	case p == nil:
		return c.refusal
	case p.unreachable:
		return "Not run: nobody decided on " + p.Action + " while this conversation could wait, so it was canceled.\n" +
			"Say that it was not done, and do not propose it again now."
	case p.waits() && p.Claimable:
		return p.Message + customerMustReturn
	case p.State == approval.Pending:
		return p.Message + runsOnceApproved
	case hasComment(p.Proposal):
		return p.Message + commentsArePrivate
	case c.repeated && p.hasRun():
		return p.Message + notRunAgain
	default:
		return p.Message
	}
}

func hasComment(p approval.Proposal) bool {
	return slices.ContainsFunc(p.Decisions, func(d approval.Decision) bool { return d.Comment != "" })
}
