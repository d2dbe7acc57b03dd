package proxy

import (
	"bytes"
	"errors"
	"net/http"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// A turn is one request on a gated route, on its way to the model and back.
type turn struct {
	*exchange
	request request
	changes changes
	offer   toolcall.Offer
	calls   *toolcall.Turn
	// delivery is what the application has been told.
	delivery toolcall.Delivery
}

// serveTurn checks the request's tools, records the results that it brings, adds the news, asks the model and gates
// the reply.
func (x *exchange) serveTurn() error {
	body, err := x.readBody()
	if err != nil {
		return err
	}
	t, err := x.beginTurn(body)
	if err != nil {
		return err
	}
	defer func() {
		t.calls.End(x.r.Context(), t.delivery)
		x.state = t.currentState()
	}()
	t.changes.news, err = t.calls.News(x.r.Context())
	if err != nil {
		return err
	}
	response, err := t.ask()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.copyHeaders(x.w.Header(), response.Header)
	return t.relay(response)
}

// serveCount serves a route that only counts the tokens of a request. The provider checks that request as it would the
// real one, so it gets the same changes, apart from the news.
func (x *exchange) serveCount() error {
	body, err := x.readBody()
	if err != nil {
		return err
	}
	t, err := x.beginTurn(body)
	if err != nil {
		return err
	}
	response, err := t.ask()
	if err != nil {
		return err
	}
	defer response.Body.Close()
	count, err := readWhole(response)
	if err != nil {
		return err
	}
	// A gateway that does not know the route may take it for a question to the model.
	reply, isObject := t.request.readReply(count, t.changes)
	if isObject && reply.hasCalls() || !isObject && response.StatusCode/100 == 2 {
		return badReply("MandAPI answered with something other than a count of tokens")
	}
	x.copyHeaders(x.w.Header(), response.Header)
	x.sendWhole(response.StatusCode, count)
	return nil
}

func (x *exchange) beginTurn(body []byte) (*turn, error) {
	fields := chatwire.Parse(body)
	if fields == nil {
		return nil, badRequest("invalid_request", "the request must be a JSON object")
	}
	request := x.dialect.readRequest(body, fields)
	offer, err := x.checkTools(request)
	if err != nil {
		return nil, err
	}
	scope, err := x.givenScope(fields)
	if err != nil {
		return nil, err
	}
	options := toolcall.TurnOptions{
		Agent:        x.agent,
		Authenticate: x.authenticate,
		Offer:        offer,
		Scope:        scope,
		ForcesCall:   request.forcesCall(),
		WantsJSON:    request.wantsJSON(),
	}
	if offer.Gates() || request.mayHaveResults() {
		options.History = request.history(offer.Gates() && x.Calls.KeepsContext())
	}
	calls, err := x.Calls.BeginTurn(x.r.Context(), options)
	if err != nil {
		return nil, err
	}
	known := changes{providerIDs: calls.ProviderIDs(), links: calls.Links()}
	return &turn{exchange: x, request: request, changes: known, offer: offer, calls: calls}, nil
}

// checkTools puts a refusal on record.
func (x *exchange) checkTools(request request) (toolcall.Offer, error) {
	tools, err := request.tools()
	if refusal, ok := errors.AsType[*apiError](err); ok && refusal.routine {
		return toolcall.Offer{}, err
	}
	if err != nil {
		x.Calls.LogRefusal(x.r.Context(), x.agent, err)
		return toolcall.Offer{}, err
	}
	offer, err := x.Calls.CheckTools(x.agent, tools, x.Passthrough)
	if err != nil {
		x.Calls.LogRefusal(x.r.Context(), x.agent, err)
		return toolcall.Offer{}, badRequest("unlisted_tool", "%v", err)
	}
	return offer, nil
}

// givenScope returns the scope that the application names in a header or else in the request, or "".
func (x *exchange) givenScope(fields chatwire.Object) (string, error) {
	values := x.r.Header.Values("Visto-Scope")
	if len(values) > 1 || len(values) == 1 && strings.TrimSpace(values[0]) == "" {
		return "", badRequest("invalid_request", "give one Visto-Scope header that is not empty, or none")
	}
	if len(values) == 1 {
		return values[0], nil
	}
	for _, path := range x.ScopeFields {
		if id := idAt(fields, path); strings.TrimSpace(id) != "" {
			return id, nil
		}
	}
	return "", nil
}

// idAt follows a path such as metadata.user_id. It also takes an id that is not a string, such as a number.
func idAt(fields chatwire.Object, path string) string {
	name, rest, isNested := strings.Cut(path, ".")
	switch {
	case !fields.Has(name):
		return ""
	case isNested:
		return idAt(fields.Object(name), rest)
	case fields[name][0] == '"':
		return fields.Text(name)
	default:
		return string(fields[name])
	}
}

// ask sends the request to the provider. It sends it again only if the provider has refused it, and the dialect has
// another way to write Visto's changes.
func (t *turn) ask() (*http.Response, error) {
	for {
		message := t.request.encode(t.changes)
		message.body = toolcall.WithoutReferences(message.body)
		response, err := t.roundTrip(message)
		if err != nil {
			return nil, err
		}
		if response.StatusCode != http.StatusBadRequest || !message.hasFallback {
			return response, nil
		}
		if err := response.Body.Close(); err != nil {
			return nil, err
		}
		t.changes.fallbacks++
	}
}

// relay looks into every reply, even to a request without tools, since a model may call a tool that nobody offered.
func (t *turn) relay(response *http.Response) error {
	succeeded := response.StatusCode/100 == 2
	isStream := contentIs(response, "event-stream") || t.request.wantsStream() && !contentIs(response, "json")
	if succeeded && isStream {
		return t.relayStream(response.Body)
	}
	body, err := readWhole(response)
	if err != nil {
		return err
	}
	reply, ok := t.request.readReply(body, t.changes)
	switch {
	case ok:
		body, err = t.gateWhole(reply, succeeded)
		if err != nil {
			return err
		}
		t.calls.KeepLinks(t.r.Context(), reply.links(), t.delivery)
	case succeeded:
		// Some servers stream without being asked, and do not say so.
		return t.relayStream(bytes.NewReader(body))
	}
	t.sendWhole(response.StatusCode, body)
	return nil
}

// gateWhole returns the body for the application, which is the original if nothing in it needs the gate.
func (t *turn) gateWhole(reply wholeReply, succeeded bool) ([]byte, error) {
	if err := t.calls.RevokeReferences(t.r.Context(), reply.texts()); err != nil {
		return nil, err
	}
	if !reply.hasCalls() {
		if succeeded {
			t.noteAnswer(reply.content)
		}
		return reply.unchanged(), nil
	}
	content, err := reply.content()
	if err != nil {
		return nil, err
	}
	if t.passesUnchanged(content) {
		t.noteHandOver()
		return reply.unchanged(), nil
	}
	// The application would send its request again on seeing the status, after the calls had run.
	if !succeeded {
		return nil, errBesideCalls
	}
	ending, err := t.gateRounds(content, func() (replyContent, error) { return t.nextWhole(reply) })
	if err != nil {
		return nil, err
	}
	return reply.finish(ending), nil
}

// nextWhole asks the model again, and moves reply on to its answer.
func (t *turn) nextWhole(reply wholeReply) (replyContent, error) {
	response, err := t.askAgain()
	if err != nil {
		return replyContent{}, err
	}
	defer response.Body.Close()
	body, err := readWhole(response)
	if err != nil {
		return replyContent{}, err
	}
	if !reply.next(body) {
		return replyContent{}, errBrokeOff
	}
	if err := t.calls.RevokeReferences(t.r.Context(), reply.texts()); err != nil {
		return replyContent{}, err
	}
	return reply.content()
}

// askAgain sends the request with the rounds so far. The application keeps the headers of the first reply.
func (t *turn) askAgain() (*http.Response, error) {
	response, err := t.ask()
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		return nil, errors.Join(badReply("MandAPI answered "+response.Status), response.Body.Close())
	}
	return response, nil
}

func (t *turn) passesUnchanged(content replyContent) bool {
	return !content.irregular && t.calls.PassesThrough(content.Reply)
}

// gateRounds takes a reply's calls through the gate. For as long as Visto answers them itself, it gets the model's next
// reply from nextReply and does the same with that.
func (t *turn) gateRounds(content replyContent, nextReply func() (replyContent, error)) (ending, error) {
	for {
		if content.failure != nil {
			return t.endAfterFailure(content.failure)
		}
		outcome, err := t.calls.Gate(t.r.Context(), content.Reply)
		if err != nil {
			return t.endAfterFailure(err)
		}
		if len(outcome.Released) > 0 {
			t.noteHandOver()
			return ending{calls: outcome.Released, state: t.currentState()}, nil
		}
		if len(outcome.Answers) == 0 {
			return t.endWithFixedText()
		}
		t.changes.rounds = append(t.changes.rounds, round{message: content.message, answers: outcome.Answers})
		content, err = nextReply()
		if err != nil {
			return t.endAfterFailure(err)
		}
		if content.failure == nil && !content.hasCalls() {
			return t.endWithModelText(content)
		}
	}
}

func (t *turn) endWithModelText(content replyContent) (ending, error) {
	if !content.hasAnswer() {
		return t.endWithFixedText()
	}
	conclusion := t.calls.Conclude(t.r.Context())
	t.noteDelivery(toolcall.ByModel)
	return ending{reference: conclusion.Reference, state: t.currentState()}, nil
}

// endAfterFailure returns the error only while it is harmless for the application to send its request again.
func (t *turn) endAfterFailure(cause error) (ending, error) {
	harmless := len(t.changes.rounds) == 0 && !t.calls.MayTakeEffect()
	// An agent that has lost its right is told nothing more, and no client retries that.
	lostRight := errors.Is(cause, approval.ErrUnauthenticated) || errors.Is(cause, approval.ErrForbidden)
	if harmless || lostRight || t.hungUp() {
		return ending{}, cause
	}
	t.Logger.Warn("a turn of the chat proxy could not be completed, so it ends with a fixed text",
		"error", t.Secrets.Scrub(cause.Error()))
	return t.endWithFixedText()
}

// endWithFixedText returns an error, which clients do not retry, if the application cannot take a text.
func (t *turn) endWithFixedText() (ending, error) {
	conclusion := t.calls.Conclude(t.r.Context())
	t.noteDelivery(toolcall.ByFixedText)
	code, text := t.Messages.wording(conclusion.Status)
	if !t.calls.AllowsText() {
		return ending{}, &apiError{status: http.StatusUnprocessableEntity, code: code, message: text}
	}
	// The operator's own text for a call that will not run also covers one that expired.
	if conclusion.Status == toolcall.Undecided {
		text = t.Messages.Declined
	}
	return ending{fixedText: text, reference: conclusion.Reference, state: t.currentState()}, nil
}

// noteDelivery comes before the end of the reply is sent, since a client may hang up as soon as it has read that.
func (t *turn) noteDelivery(delivery toolcall.Delivery) {
	if !t.hungUp() {
		t.delivery = delivery
	}
}

// noteAnswer is for a first reply without calls, which is read only if there was news to deliver. A provider may fail
// after it has sent status 200. The application then asks again, and a repeat of a call must still get its outcome.
func (t *turn) noteAnswer(read func() (replyContent, error)) {
	if t.changes.news == "" {
		return
	}
	content, err := read()
	if err == nil && content.failure == nil && content.hasAnswer() {
		t.noteDelivery(toolcall.ByModel)
	}
}

// noteHandOver is for a reply that ends with calls. The model then has more to say, unless the application always makes
// it answer with a call.
func (t *turn) noteHandOver() {
	if t.request.forcesCall() {
		t.noteDelivery(toolcall.ByModel)
	}
}

// currentState returns nil if no reply was gated.
func (t *turn) currentState() *turnState {
	summaries := t.calls.Summaries()
	if summaries == nil {
		return nil
	}
	return &turnState{Proposals: summaries}
}

// wording returns the error code and the customer's text for a turn from which no call was released.
func (m Messages) wording(status toolcall.Status) (code, text string) {
	switch status {
	case toolcall.Pending:
		return "approval_pending", m.Pending
	case toolcall.Queued:
		return "approval_pending", m.Queued
	case toolcall.Started:
		return "already_started", m.Started
	case toolcall.Done:
		return "already_done", m.Done
	case toolcall.DoneUnasked:
		return "already_done", m.Unfinished
	case toolcall.Undecided:
		return "approval_undecided", m.Undecided
	default:
		return "approval_declined", m.Declined
	}
}
