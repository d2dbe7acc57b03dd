package visto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/visible"
)

// Everything from outside passes through this file before the rules see it: what callers send, what the application
// answers, and what actions return. Here it is bounded, put in its final form, and kept free of secrets.

func (g *Gate) checkCaller(by approval.Principal) error {
	hasKind := by.Kind == approval.KindPerson || by.Kind == approval.KindAgent
	hasName := strings.TrimSpace(by.Name) != ""
	isStorable := g.admitLabel("name", by.Name) == nil && g.admitLabel("method", by.Method) == nil
	if !hasKind || !hasName || !isStorable {
		return approval.ErrUnauthenticated.Errorf(
			"the caller must be a person or an agent with a name, which is no secret")
	}
	return nil
}

// admitRequest returns the request with its arguments in their final form.
func (g *Gate) admitRequest(by approval.Principal, request Request) (Request, error) {
	// The step checks this again. It comes first here so that only a caller with the right learns of the schema.
	if _, err := lifecycle.Admit(by, request.Action, g.definitions); err != nil {
		return Request{}, err
	}
	if err := g.admitLabel("scope", request.Scope); err != nil {
		return Request{}, err
	}
	if err := g.admitLabel("batch", request.Batch); err != nil {
		return Request{}, err
	}
	if err := g.admitLabel("idempotency key", request.IdempotencyKey); err != nil {
		return Request{}, err
	}
	if err := checkText("reason", request.Reason, approval.MaxComment); err != nil {
		return Request{}, err
	}
	if err := g.refuseSecret("reason", request.Reason); err != nil {
		return Request{}, err
	}
	if request.Context != nil {
		admitted, err := g.admitContext(*request.Context)
		if err != nil {
			return Request{}, err
		}
		request.Context = &admitted
	}
	normalized, err := g.admitArguments(request.Action, request.Arguments)
	if err != nil {
		return Request{}, err
	}
	request.Arguments = normalized
	return request, nil
}

// admitArguments returns the bytes that are then stored, shown, hashed and run. Nothing changes them afterwards.
func (g *Gate) admitArguments(action string, given []byte) ([]byte, error) {
	normalized, err := g.schemas[action].Normalize(given)
	if err != nil {
		return nil, err
	}
	if err := g.refuseSecret("arguments", string(normalized)); err != nil {
		return nil, err
	}
	if fits := g.actions[action].fits; fits != nil {
		if err := fits(normalized); err != nil {
			return nil, arguments.Invalid(err)
		}
	}
	return normalized, nil
}

// admitContext returns a copy with its secrets masked. A customer may paste one, and that must not stop the request.
func (g *Gate) admitContext(given approval.Context) (approval.Context, error) {
	encoded, err := exactjson.Encode(given)
	if err != nil {
		return approval.Context{}, approval.ErrInvalidRequest.Errorf("the context is not valid UTF-8")
	}
	if len(encoded) > approval.MaxContext {
		return approval.Context{}, approval.ErrTooLarge.Errorf(
			"the context takes %d bytes as JSON, and the limit is %d: send fewer messages",
			len(encoded), approval.MaxContext)
	}
	var admitted approval.Context
	for i, message := range given.Messages {
		if !slices.Contains([]string{"user", "assistant", "tool"}, message.Role) {
			return approval.Context{}, approval.ErrInvalidRequest.Errorf(
				`the role of message %d in the context must be "user", "assistant" or "tool"`, i+1)
		}
		message.Text = g.secrets.Scrub(message.Text)
		admitted.Messages = append(admitted.Messages, message)
	}
	for i, link := range given.Links {
		if !isWebAddress(link.URL) {
			return approval.Context{}, approval.ErrInvalidRequest.Errorf(
				"link %d in the context must start with https:// or http://, and have no user name or password", i+1)
		}
		link.Title = g.secrets.Scrub(link.Title)
		link.URL = g.secrets.Scrub(link.URL)
		admitted.Links = append(admitted.Links, link)
	}
	return admitted, nil
}

// isWebAddress refuses a link that could run a script, or pass for one to another host.
func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	return (address.Scheme == "https" || address.Scheme == "http") && address.Host != "" && address.User == nil
}

func (g *Gate) admitComment(comment string) (string, error) {
	if err := checkText("comment", comment, approval.MaxComment); err != nil {
		return "", err
	}
	return g.secrets.Scrub(comment), nil
}

func (g *Gate) admitCancellation(selection approval.Cancellation) (approval.Cancellation, error) {
	selection.Proposer = strings.TrimSpace(selection.Proposer)
	if selection.Proposer == "" {
		return selection, approval.ErrInvalidRequest.Errorf("name the proposer whose proposals are to be canceled")
	}
	filter := approval.Filter{Proposer: selection.Proposer, Action: selection.Action, Scope: selection.Scope}
	if err := checkFilter(filter); err != nil {
		return selection, err
	}
	var err error
	selection.Comment, err = g.admitComment(selection.Comment)
	return selection, err
}

func (g *Gate) admitLabel(part, text string) error {
	if err := checkLabel(part, text); err != nil {
		return err
	}
	return g.refuseSecret(part, text)
}

// refuseSecret refuses rather than masks, because what is shown would then no longer be what was meant to run.
func (g *Gate) refuseSecret(part, text string) error {
	if g.secrets.In(text) {
		return approval.ErrSecretInProposal.Errorf(
			"there is a credential in the %s: leave it out, and let the action supply it", part)
	}
	return nil
}

// checkLabel is for a short text that proposals are found by.
func checkLabel(part, text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return approval.ErrInvalidRequest.Errorf("the %s has a control character or a line break: remove it", part)
	}
	return checkText(part, text, approval.MaxLabel)
}

func checkText(part, text string, limit int) error {
	if len(text) > limit {
		return approval.ErrTooLarge.Errorf("the %s takes %d bytes, and the limit is %d", part, len(text), limit)
	}
	if !utf8.ValidString(text) {
		return approval.ErrInvalidRequest.Errorf("the %s is not valid UTF-8", part)
	}
	return nil
}

// answers are what has been found out for a step's questions.
type answers struct {
	approvers map[string]lifecycle.Rights
	match     *lifecycle.Match
	facts     *lifecycle.Facts
}

// ask puts a step's question to the rules or to the application, and adds the answer to those that are known.
func (g *Gate) ask(ctx context.Context, question lifecycle.Question, known answers) (answers, error) {
	if question.MatchOf != nil {
		known.match = g.match(*question.MatchOf)
		return known, nil
	}
	if question.FactsOf != nil {
		known.facts = g.fetchFacts(ctx, *question.FactsOf)
		return known, nil
	}
	approvers := map[string]lifecycle.Rights{}
	maps.Copy(approvers, known.approvers)
	for _, name := range question.Approvers {
		person, err := g.askDirectory(ctx, name)
		if err != nil {
			// The cause is not wrapped, or an application's *approval.Error would pass for a refusal by the gate.
			return answers{}, fmt.Errorf("%w: %s", errDirectory, err.Error())
		}
		approvers[name] = lifecycle.Rights{Principal: person}
	}
	known.approvers = approvers
	return known, nil
}

// match evaluates an action's rules and budgets. What they give may be stored, so it is made fit for that.
func (g *Gate) match(query lifecycle.MatchQuery) *lifecycle.Match {
	if query.Now.IsZero() {
		query.Now = g.store.Now()
	}
	match := g.definitions[query.Action].Match(query)
	for i, demand := range match.Demands {
		// An account's name may be a customer's, and the ledger outlasts retention.
		match.Demands[i].Account = g.store.BudgetAccount(demand.Account)
	}
	if refusal, ok := errors.AsType[*approval.Error](match.Refusal); ok {
		match.Refusal = g.scrubRefusal(refusal)
	}
	if refusal, ok := errors.AsType[*approval.Error](match.BudgetFailure); ok {
		match.BudgetFailure = g.scrubRefusal(refusal)
	}
	return match
}

var errDirectory = errors.New("Config.Directory could not look up an approver")

func (g *Gate) askDirectory(ctx context.Context, name string) (approval.Principal, error) {
	person, err := callApplication(ctx, func(ctx context.Context) (approval.Principal, error) {
		return g.config.Directory(ctx, name)
	})
	if err != nil {
		return approval.Principal{}, err
	}
	// This would count as having no rights, and so void approvals because of a slip in the application.
	if person.Kind == "" && (person.Name != "" || len(person.Groups) > 0) {
		return approval.Principal{}, errors.New("it gave a Principal without a Kind: use approval.Person")
	}
	return person, nil
}

// fetchFacts never fails. A failed lookup is an answer too, and the step decides what follows from it.
func (g *Gate) fetchFacts(ctx context.Context, p lifecycle.Proposal) *lifecycle.Facts {
	facts, err := g.lookUpFacts(ctx, p)
	if err == nil {
		return &lifecycle.Facts{Arguments: p.Arguments, Answer: facts}
	}
	cause := g.scrubText(err.Error())
	code := approval.ErrUnavailable
	if errors.Is(err, approval.ErrInvalidArguments) {
		code = approval.ErrInvalidArguments
	}
	if code == approval.ErrUnavailable && !p.Delayed {
		g.warn("facts could not be fetched", errors.New(visible.Shorten(cause, approval.MaxLabel)), "proposal", p.ID)
	}
	failure := code.Errorf("the facts could not be fetched: %s", visible.Shorten(cause, 2*approval.MaxLabel))
	return &lifecycle.Facts{Arguments: p.Arguments, Failure: failure}
}

// lookUpFacts refuses an answer that is too long. If it were cut, a change in the missing part would go unseen.
func (g *Gate) lookUpFacts(ctx context.Context, p lifecycle.Proposal) ([]byte, error) {
	call := callOf(p)
	call.Digest = ""
	answer, err := callApplication(ctx, func(ctx context.Context) (any, error) {
		return g.actions[p.Action].Facts(ctx, call)
	})
	if err != nil {
		return nil, err
	}
	encoded, err := encodeValue(answer)
	if err != nil {
		return nil, err
	}
	if len(encoded) > approval.MaxFacts {
		return nil, fmt.Errorf("the answer is larger than the limit of %d KiB", approval.MaxFacts>>10)
	}
	facts, err := scrubJSON(encoded, g.secrets)
	if err != nil {
		return nil, fmt.Errorf("the answer is not JSON: %w", err)
	}
	return facts, nil
}

// scrubJSON returns strict JSON in its canonical form, with the secrets in its decoded strings masked.
func scrubJSON(text []byte, secrets *secret.Set) ([]byte, error) {
	tree, err := exactjson.Parse(text)
	if err != nil {
		return nil, err
	}
	return exactjson.Marshal(secrets.ScrubTree(tree))
}

const lookupTimeout = 10 * time.Second

// callApplication gives a lookup a time limit, and turns its panic into an error.
func callApplication[Answer any](
	ctx context.Context, lookUp func(context.Context) (Answer, error),
) (answer Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the lookup panicked: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return lookUp(ctx)
}

// encodeValue writes one of the application's values as JSON. What is JSON already keeps its bytes.
func encodeValue(value any) ([]byte, error) {
	if raw, isRaw := value.(json.RawMessage); isRaw {
		return raw, nil
	}
	return json.Marshal(value)
}

const (
	// longestParsed bounds the work on an output that will be cut anyway.
	longestParsed = 4 * approval.MaxOutput
	// droppedTail is always cut from the end of an output that is too long. Whoever read the output may have stopped
	// in the middle of a secret, and half a secret is not recognised.
	droppedTail = 16 << 10
)

// admitResult makes what an action gave back fit to store. It is scrubbed first and cut second, so that no cut hides a
// secret from the scrubbing.
func (g *Gate) admitResult(output []byte, failure error) approval.Result {
	var result approval.Result
	if failure != nil {
		result.Error = visible.Shorten(g.scrubText(failure.Error()), approval.MaxComment)
	}
	if len(output) > 0 {
		result.Output, result.Truncated = g.admitOutput(output[:min(len(output), longestParsed)])
	}
	return result
}

// admitOutput returns JSON. An output that is not strict JSON, or that is too long, becomes a JSON string.
func (g *Gate) admitOutput(output []byte) (stored []byte, truncated bool) {
	stored, err := scrubJSON(output, g.secrets)
	if err == nil {
		if len(stored) > approval.MaxOutput {
			return quoteStart(string(stored)), true
		}
		return stored, false
	}
	text := g.scrubText(string(output))
	stored = exactjson.Quote(text)
	if len(output) > approval.MaxOutput || len(stored) > approval.MaxOutput {
		return quoteStart(text), true
	}
	return stored, false
}

// quoteStart quotes as much of a long text as fits in an output, escapes included.
func quoteStart(text string) []byte {
	const room = approval.MaxOutput - len(`""`)
	text = visible.Cut(text, max(0, len(text)-droppedTail))
	for {
		quoted := exactjson.Quote(text)
		if len(quoted) <= approval.MaxOutput {
			return quoted
		}
		// The text shrinks in proportion, which is enough unless its escapes are mostly near the start.
		text = visible.Cut(text, int(int64(len(text))*int64(room)/int64(len(quoted))))
	}
}

// scrubText also replaces invalid UTF-8, which cannot be stored.
func (g *Gate) scrubText(text string) string { return string([]rune(g.secrets.Scrub(text))) }
