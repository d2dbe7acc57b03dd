// Package toolcall takes a model's tool calls through the gate. It knows no wire format: a surface reads the calls
// out of its protocol, gives them to this package, and writes back what it is told.
//
// There are three ways to use it:
//
//   - A [Turn] serves the proxy. The application gets a call only once it has been claimed, and the model is told the
//     outcome of one that Visto or a worker has run.
//   - A [Direct] serves MCP. Visto runs the action, and the client gets the outcome.
//   - The terminal's chat proposes by itself, with [NewRequest], and waits with [Await].
package toolcall

import (
	"context"
	"encoding/json"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

// A memo's key is its kind, the agent's name and the parts named below. Keys and values are stored data, which a
// later release must still find.
const (
	// A reference leads to the scope in which it was written.
	referenceMemo = "reference"
	// The id of a call that was handed over leads to its proposal's id.
	callMemo = "call"
	// The id of a call that the application was given leads to the scope of the calls that were withheld from it.
	siblingMemo = "sibling"
	// An id that Visto gave to a call leads to the id that the provider gave it.
	providerIDMemo = "provider-id"
	// The id of a response, an item or a signed block leads to a link.
	linkMemo = "link"
	// A scope leads to the reason why one of its calls was turned away.
	refusalMemo = "refusal"
	// A scope, an action and its arguments lead to the id of a proposal whose outcome the client has not received.
	undeliveredMemo = "undelivered"
	// Such a proposal is also marked under its id if it needs a person, who may edit its arguments.
	undeliveredIDMemo = "undelivered-id"
)

// Gate has the methods of a visto.Gate that a proposer needs. None of them decides or signs.
type Gate interface {
	Actions(by approval.Principal) []approval.Action
	Propose(ctx context.Context, by approval.Principal, request approval.Request) (approval.Proposal, error)
	Get(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error)
	List(ctx context.Context, by approval.Principal, filter approval.Filter) (approval.Page, error)
	Wait(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error)
	SetContext(ctx context.Context, by approval.Principal, id string, c approval.Context) (approval.Proposal, error)
	Cancel(ctx context.Context, by approval.Principal, id, comment string) (approval.Proposal, error)
	Claim(ctx context.Context, by approval.Principal, id string) (approval.Claim, error)
}

// TurnSettings are the operator's choices for every [Turn].
type TurnSettings struct {
	// ModelReplies has the model word a wait or a refusal too, and not only what has run.
	ModelReplies bool
	// ContextMessages is how many of a conversation's last messages are stored for approvers.
	ContextMessages int
	// ErrorPattern matches a tool's result that reports an error. It may be nil.
	ErrorPattern *regexp.Regexp
	// WithFacts names the actions whose facts are looked up, which may be slow.
	WithFacts []string
}

// Options are all that a [Broker] holds. None of them can approve a proposal or sign anything.
type Options struct {
	Gate     Gate
	Turns    TurnSettings
	Memos    store.Memos
	Refusals store.Refusals
	// Report stores the result of a call that was claimed and handed over, perhaps by another node. It supplies the
	// claim token, which is kept nowhere.
	Report func(ctx context.Context, agent approval.Principal, p approval.Proposal, report approval.Report) error
	// Hold is how long a request waits for a decision.
	Hold time.Duration
	// Stopping ends every hold early.
	Stopping context.Context
	Secrets  *secret.Set
	Logger   *slog.Logger
}

// A Broker stands between the gate and the surfaces that a model's calls arrive on. Its methods are their only way
// to the gate and the memos.
type Broker struct {
	gate     Gate
	turns    TurnSettings
	memos    store.Memos
	refusals store.Refusals
	report   func(context.Context, approval.Principal, approval.Proposal, approval.Report) error
	hold     time.Duration
	stopping context.Context
	secrets  *secret.Set
	logger   *slog.Logger
}

// New returns a broker.
func New(options Options) *Broker {
	return &Broker{
		gate:     options.Gate,
		turns:    options.Turns,
		memos:    options.Memos,
		refusals: options.Refusals,
		report:   options.Report,
		hold:     options.Hold,
		stopping: options.Stopping,
		secrets:  options.Secrets,
		logger:   options.Logger,
	}
}

// LongestHold is how long a request may wait for a decision. A surface adds it to its own deadlines.
func (b *Broker) LongestHold() time.Duration { return b.hold }

// startHold returns a context that ends when the hold is over or the service stops.
func (b *Broker) startHold(ctx context.Context, hold time.Duration) (context.Context, context.CancelFunc) {
	holding, cancel := context.WithTimeout(ctx, hold)
	unregister := context.AfterFunc(b.stopping, cancel)
	return holding, func() {
		unregister()
		cancel()
	}
}

// LogRefusal records that a chat request or a model's reply was refused before the gate could see it.
func (b *Broker) LogRefusal(ctx context.Context, agent approval.Principal, cause error) {
	detail := visible.Shorten(visible.Line(b.secrets.Scrub(cause.Error())), approval.MaxComment)
	details := auditlog.Details{"attempt": "chat", "code": string(approval.ErrInvalidRequest), "detail": detail}
	// The refusal stands even if it cannot be recorded.
	_ = b.refusals.LogRefusal(ctx, agent, details)
}

// logFailure reports a failure that does not end the request. There is none to report if err is nil, or if the client
// has hung up.
func (b *Broker) logFailure(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		b.logger.Error(what, "error", b.secrets.Scrub(err.Error()))
	}
}

// An Authenticator checks a request's credential again. It is called after a hold, during which the agent may have
// lost its right.
type Authenticator func() (approval.Principal, error)

// A Call is what a model asks for. Nothing in it has been checked.
type Call struct {
	// ID is the provider's. It may be empty, and providers repeat it across turns.
	ID        string
	Name      string
	Arguments json.RawMessage
	// Ambiguous is set if a client could read the call as one to another tool. Such a call never passes through.
	Ambiguous bool
}

// NewRequest turns a call into a request to the gate. The reason comes from [Reason].
func NewRequest(call Call, scope, reason string) approval.Request {
	return approval.Request{Action: call.Name, Arguments: call.Arguments, Scope: scope, Reason: reason}
}

// Reason makes the text that a model wrote beside its calls fit to be stored and shown to an approver.
func Reason(text string, secrets *secret.Set) string {
	return visible.Shorten(secrets.Scrub(strings.TrimSpace(text)), approval.MaxComment)
}

// TurnedAway returns what to tell the model if err is the gate's refusal of a call that the model can correct.
func TurnedAway(err error) (message string, ok bool) { return lifecycle.TurnedAway(err) }
