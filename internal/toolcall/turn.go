package toolcall

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
)

// A Tool is one that an application offers to the model.
type Tool struct {
	Name string
	// ProviderRuns is set for a tool such as a web search, whose calls Visto has no chance to hold.
	ProviderRuns bool
}

// An Offer is the tools of one request, which [Broker.CheckTools] has found to be listed.
type Offer struct {
	gated   []string
	passing []string
	// passthrough has every tool that the operator lets pass, whether or not this request offers it.
	passthrough []string
	// runsSome is set if Visto runs any of the gated tools itself.
	runsSome bool
}

// Gates reports whether any tool on offer needs the gate.
func (o Offer) Gates() bool { return len(o.gated) > 0 }

func (o Offer) passes(call Call) bool {
	return !call.Ambiguous && slices.Contains(o.passing, call.Name)
}

// CheckTools returns an error that names the first tool which is neither in passthrough nor an action that the
// agent may propose.
func (b *Broker) CheckTools(agent approval.Principal, tools []Tool, passthrough []string) (Offer, error) {
	offer := Offer{passthrough: passthrough}
	if len(tools) == 0 {
		return offer, nil
	}
	actions := map[string]approval.Action{}
	for _, action := range b.gate.Actions(agent) {
		actions[action.Name] = action
	}
	for _, tool := range tools {
		action, isListed := actions[tool.Name]
		switch {
		case slices.Contains(passthrough, tool.Name):
			offer.passing = append(offer.passing, tool.Name)
		case tool.ProviderRuns:
			return Offer{}, fmt.Errorf("the tool %q is run by the provider, where Visto cannot hold it: "+
				"to allow that, add it to proxy.passthrough in visto.yaml: %s",
				tool.Name, passthroughLine(passthrough, tool.Name))
		case isListed:
			offer.gated = append(offer.gated, tool.Name)
			offer.runsSome = offer.runsSome || !action.Claimable
		case frameworkTool.MatchString(tool.Name):
			return Offer{}, fmt.Errorf("the tool %q is not listed, and is named like those that a framework adds for "+
				"a handoff or a final answer. If it is one, let it pass with this line under proxy in visto.yaml: %s",
				tool.Name, passthroughLine(passthrough, unlistedFrameworkTools(tools, actions, passthrough)...))
		default:
			return Offer{}, fmt.Errorf("the tool %q is neither an action that %s may propose, "+
				"nor in proxy.passthrough: list it in visto.yaml. If it changes nothing, the line under proxy is: %s",
				tool.Name, agent.Name, passthroughLine(passthrough, tool.Name))
		}
	}
	return offer, nil
}

// frameworkTool matches the names of the tools that agent frameworks add for themselves. It only chooses the words of
// an error, since a name proves nothing.
var frameworkTool = regexp.MustCompile(`^(transfer_(back_)?to_.+|final_result(_.+)?)$`)

func unlistedFrameworkTools(tools []Tool, actions map[string]approval.Action, passthrough []string) []string {
	var names []string
	for _, tool := range tools {
		_, isAction := actions[tool.Name]
		if frameworkTool.MatchString(tool.Name) && !isAction && !slices.Contains(passthrough, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// passthroughLine returns the line of visto.yaml that lets more tools pass, beside those that pass already.
func passthroughLine(passthrough []string, more ...string) string {
	var quoted []string
	for _, name := range slices.Concat(passthrough, more) {
		quoted = append(quoted, strconv.Quote(name))
	}
	return "passthrough: [" + strings.Join(quoted, ", ") + "]"
}

// TurnOptions describe one request of an application.
type TurnOptions struct {
	Agent        approval.Principal
	Authenticate Authenticator
	Offer        Offer
	// Scope is the application's name for the customer, or empty if it gave none.
	Scope   string
	History History
	// ForcesCall and WantsJSON say what the application has asked the model for.
	ForcesCall, WantsJSON bool
}

// A Turn is one request of an application, on its way to the model and back. The proxy calls, in this order:
//
//  1. [Broker.BeginTurn], and [Turn.News], [Turn.ProviderIDs] and [Turn.Links] for the request to the model.
//  2. For each reply, [Turn.RevokeReferences] on its text and [Turn.Gate] on its calls.
//  3. [Turn.Conclude], if the application is to get a text.
//  4. [Turn.KeepLinks], if it is to get a reply.
//  5. [Turn.End], whatever happened.
type Turn struct {
	broker       *Broker
	agent        approval.Principal
	authenticate Authenticator
	offer        Offer
	scope        scope
	forcesCall   bool
	wantsJSON    bool
	// context is what approvers see of the conversation. It is nil unless the operator has asked for it.
	context *approval.Context
	// providerIDs leads from the ids in the conversation that Visto made to those that the provider made.
	providerIDs map[string]string
	// links has what is remembered about other ids in the conversation.
	links map[string]Link
	// shown has the ids of the proposals whose calls and results are in the conversation.
	shown map[string]bool
	// inNews has the proposals that the news told of.
	inNews []approval.Proposal
	// refusalInNews is set if the news told why a call was turned away, and that is still stored.
	refusalInNews bool
	// textEnds has, for each part of the model's reply, enough of its end to complete a reference.
	textEnds map[string]string

	// rounds counts the replies that have been through the gate, and holdLeft is what they have left of the hold.
	rounds   int
	holdLeft time.Duration
	// calls has the calls of all those replies, and latest those of the last reply that had any.
	calls, latest []*heldCall
	// answered has the calls whose outcomes the model has been given.
	answered []*heldCall
}

// BeginTurn finds the request's scope and records the results that it brings. A result can only end a run that was
// claimed. It never approves or starts one.
func (b *Broker) BeginTurn(ctx context.Context, options TurnOptions) (*Turn, error) {
	t := &Turn{
		broker:       b,
		agent:        options.Agent,
		authenticate: options.Authenticate,
		offer:        options.Offer,
		forcesCall:   options.ForcesCall,
		wantsJSON:    options.WantsJSON,
		context:      b.newContext(options.History.Messages),
		providerIDs:  map[string]string{},
		links:        map[string]Link{},
		shown:        map[string]bool{},
		textEnds:     map[string]string{},
		holdLeft:     b.hold,
	}
	if err := t.findScope(ctx, options.Scope, options.History.AssistantTexts); err != nil {
		return nil, err
	}
	if err := t.findLinks(ctx, options.History.LinkIDs); err != nil {
		return nil, err
	}
	if err := t.findProviderIDs(ctx, options.History.Calls); err != nil {
		return nil, err
	}
	// The actions have run, so their results are recorded even if the application hangs up.
	if err := t.takeResults(context.WithoutCancel(ctx), options.History); err != nil {
		return nil, err
	}
	return t, nil
}

// AllowsText reports whether the application can take a sentence, and with it a reference, in place of what it asked
// for.
func (t *Turn) AllowsText() bool { return !t.forcesCall && !t.wantsJSON }

// ExpectsRounds reports whether the configuration makes it likely that a gated call has the model asked again.
func (t *Turn) ExpectsRounds() bool {
	return t.offer.runsSome || t.offer.Gates() && t.broker.turns.ModelReplies
}

func (t *Turn) undelivered() undelivered {
	return undelivered{broker: t.broker, agent: t.agent, scope: t.scope.name}
}

// proposals returns the proposals of the turn's calls, each once, oldest first.
func (t *Turn) proposals() []*tracked { return proposalsOf(t.calls) }

// A Summary tells the application how a proposal stands.
type Summary struct {
	ID     string         `json:"id"`
	Action string         `json:"action"`
	State  approval.State `json:"state"`
}

// Summaries returns the turn's proposals as they were last seen. It returns nil only if no reply was gated.
func (t *Turn) Summaries() []Summary {
	if t.rounds == 0 {
		return nil
	}
	summaries := []Summary{}
	for _, p := range t.proposals() {
		summaries = append(summaries, Summary{ID: p.ID, Action: p.Action, State: p.State})
	}
	return summaries
}

// MayTakeEffect reports whether a call of this turn has run, or can run, without the application's tool loop. From
// then on, an error that makes the application send its request again could make the call run twice.
func (t *Turn) MayTakeEffect() bool {
	return slices.ContainsFunc(t.proposals(), func(p *tracked) bool {
		runsByItself := !p.Claimable && p.State.Open()
		return runsByItself || p.hasRun() || p.runsElsewhere()
	})
}

// A Status says how the calls of a turn stand, when none of them is handed over.
type Status int

const (
	// Declined means that the calls will not run, or have failed.
	Declined Status = iota
	// Undecided means that they will not run because nobody decided in time.
	Undecided
	// Pending means that a later turn may still get one of the calls.
	Pending
	// Queued means that Visto runs one of the calls if it is approved, with no further turn.
	Queued
	// Started means that one of the calls has started, and it cannot be said that all is done.
	Started
	// Done means that the calls have run and succeeded.
	Done
	// DoneUnasked is Done for calls that needed nobody. They may be mere reads, with the real work still to come.
	DoneUnasked
)

// A Conclusion is for a turn that ends with a text.
type Conclusion struct {
	// Status chooses the text, if the model has not written one.
	Status Status
	// Reference, unless it is empty, must be added to the end of the text that the customer is shown.
	Reference string
}

// Conclude cannot fail, since something may have run. If no reference can be stored, what would need one is canceled.
func (t *Turn) Conclude(ctx context.Context) Conclusion {
	var conclusion Conclusion
	hasNewsToCome := func(p *tracked) bool { return p.State.Open() && !p.handedOver }
	if t.AllowsText() && slices.ContainsFunc(t.proposals(), hasNewsToCome) {
		reference, err := t.newReference(ctx)
		t.broker.logFailure(ctx, "a reference could not be stored", err)
		conclusion.Reference = reference
	}
	t.cancelUnreachable(ctx)
	conclusion.Status = t.status()
	return conclusion
}

// status goes by the last reply's calls. Of the earlier ones it leaves out what ended with no person involved, which
// is mostly the reads that led up to them.
func (t *Turn) status() Status {
	latest := proposalsOf(t.latest)
	proposals := slices.DeleteFunc(t.proposals(), func(p *tracked) bool {
		return p.Quorum == 0 && !p.State.Open() && !slices.Contains(latest, p)
	})
	some := func(test func(*tracked) bool) bool { return slices.ContainsFunc(proposals, test) }
	anyRefused := slices.ContainsFunc(t.latest, func(call *heldCall) bool { return call.refusal != "" })
	allSucceeded := !anyRefused && !some(func(p *tracked) bool { return p.State != approval.Succeeded })
	switch {
	case some(func(p *tracked) bool { return p.waits() && p.Claimable }):
		return Pending
	case some((*tracked).waits):
		return Queued
	case allSucceeded && some(func(p *tracked) bool { return p.Quorum > 0 }):
		return Done
	case allSucceeded && len(proposals) > 0:
		return DoneUnasked
	case some(func(p *tracked) bool { return p.State.Open() || p.State == approval.Succeeded }):
		return Started
	case some((*tracked).wentUndecided):
		return Undecided
	default:
		return Declined
	}
}

// A Delivery says how much the application has been told of the outcomes that a turn knows.
type Delivery int

const (
	// NotDelivered means that it got calls or an error, or has hung up.
	NotDelivered Delivery = iota
	// ByFixedText means that it learned which of the turn's calls will not run, but no output and no news.
	ByFixedText
	// ByModel means that it got the answer of a model that had read the news and the outcomes of earlier rounds.
	ByModel
)

// End must be called once the application has been answered, or has hung up. From then on, a repeat of a call whose
// outcome was delivered is a new request.
func (t *Turn) End(ctx context.Context, delivery Delivery) {
	if delivery == NotDelivered {
		t.cancelUnreachable(ctx)
		return
	}
	var told []approval.Proposal
	if delivery == ByModel {
		told = slices.Clone(t.inNews)
	}
	for _, p := range t.proposals() {
		modelKnew := delivery == ByModel && slices.Contains(proposalsOf(t.answered), p)
		if modelKnew || !p.hasRun() {
			told = append(told, p.Proposal)
		}
	}
	// A client may hang up as soon as it has read the end of the reply.
	ctx = context.WithoutCancel(ctx)
	t.forgetRefusal(ctx)
	for _, p := range told {
		if !p.State.Open() {
			err := t.undelivered().remove(ctx, p)
			t.broker.logFailure(ctx, "the delivery of a call's outcome could not be stored", err)
		}
	}
}

// cancelUnreachable cancels the proposals that only a later turn could start, if no later request can find their scope.
func (t *Turn) cancelUnreachable(ctx context.Context) {
	referenceLost := t.scope.justReferenced && ctx.Err() != nil
	if t.scope.lasts && !referenceLost {
		return
	}
	const comment = "nobody approved it while the conversation could wait; it may be proposed again, by itself"
	for _, p := range t.proposals() {
		if !p.Claimable || !p.waits() {
			continue
		}
		canceled, err := t.broker.gate.Cancel(context.WithoutCancel(ctx), t.agent, p.ID, comment)
		if err != nil {
			// A proposal that cannot be canceled has been claimed by a worker, or expires in time.
			continue
		}
		p.unreachable = p.State == approval.Pending
		p.Proposal = canceled
	}
}
