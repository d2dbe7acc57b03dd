package proxy

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// A turn is one request on a gated route, on its way to the model and back.
type turn struct {
	*exchange
	request request
	offer   toolcall.Offer
	calls   *toolcall.Turn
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
	news, err := t.calls.News(x.r.Context())
	if err != nil {
		return err
	}
	// With nothing to tell, the request is not encoded again.
	if news != "" {
		body = t.request.withNews(news)
	}
	response, err := x.forward(toolcall.WithoutReferences(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return t.relay(response)
}

func (x *exchange) beginTurn(body []byte) (*turn, error) {
	request, ok := x.dialect.readRequest(body)
	if !ok {
		return nil, badRequest("invalid_request", "the request must be a JSON object")
	}
	offer, err := x.checkTools(request)
	if err != nil {
		x.Calls.LogRefusal(x.r.Context(), x.agent, err)
		return nil, err
	}
	scope, err := x.givenScope(request)
	if err != nil {
		return nil, err
	}
	options := toolcall.TurnOptions{Agent: x.agent, Authenticate: x.authenticate, Offer: offer, Scope: scope}
	if offer.Gates() || request.mayHaveResults() {
		options.History = request.history()
	}
	calls, err := x.Calls.BeginTurn(x.r.Context(), options)
	if err != nil {
		return nil, err
	}
	return &turn{exchange: x, request: request, offer: offer, calls: calls}, nil
}

func (x *exchange) checkTools(request request) (toolcall.Offer, error) {
	tools, err := request.tools()
	if err != nil {
		return toolcall.Offer{}, err
	}
	offer, err := x.Calls.CheckTools(x.agent, tools, x.Passthrough)
	if err != nil {
		return toolcall.Offer{}, badRequest("unlisted_tool", "%v", err)
	}
	return offer, nil
}

// givenScope returns the scope that the application names in a header or else in the request, or "".
func (x *exchange) givenScope(request request) (string, error) {
	values := x.r.Header.Values("Visto-Scope")
	if len(values) == 0 {
		return request.customer(), nil
	}
	if len(values) > 1 || strings.TrimSpace(values[0]) == "" {
		return "", badRequest("invalid_request", "give one Visto-Scope header that is not empty, or none")
	}
	return values[0], nil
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
	reply, ok := t.dialect.readReply(body)
	switch {
	case ok:
		body, err = t.gateWhole(reply, body)
		if err != nil {
			return err
		}
	case succeeded:
		// Some servers stream without being asked, and do not say so.
		return t.relayStream(bytes.NewReader(body))
	}
	t.sendWhole(response.StatusCode, body)
	return nil
}

// gateWhole returns the body for the application, which is the original if nothing in it needs the gate.
func (t *turn) gateWhole(reply wholeReply, original []byte) ([]byte, error) {
	if err := t.calls.RevokeReferences(t.r.Context(), reply.texts()); err != nil {
		return nil, err
	}
	if !reply.hasCalls() {
		return original, nil
	}
	found, err := reply.calls()
	if err != nil {
		return nil, err
	}
	if t.passesUnchanged(found) {
		return original, nil
	}
	replacement, err := t.gate(found)
	if err != nil {
		return nil, err
	}
	return reply.rewrite(replacement), nil
}

// relayStream passes events on until the first sign of a call. It holds all that follows until the stream has ended
// and the calls have been through the gate.
func (t *turn) relayStream(body io.Reader) error {
	s := &stream{turn: t, reply: t.dialect.newStream()}
	for event, err := range sse.Read(body, maxBody) {
		if err != nil {
			s.brokeOff = true
			break
		}
		if err := s.take(event); err != nil {
			return err
		}
	}
	if s.holding {
		return s.gateHeld()
	}
	t.sendEvents(s.unsent)
	if s.brokeOff {
		return errBrokeOff
	}
	return nil
}

// A stream is the state of relayStream.
type stream struct {
	*turn
	reply  streamedReply
	unsent []byte
	// holding is set from the first sign of a call, and is never cleared.
	holding bool
	// started is set once events may be sent, which fixes the response's status.
	started  bool
	brokeOff bool
}

// take passes an event on, or adds it to those that are held.
func (s *stream) take(event sse.Event) error {
	info := s.reply.add(event)
	if err := s.calls.RevokeReferences(s.r.Context(), info.texts); err != nil {
		return err
	}
	if len(s.unsent) > maxBody {
		return errBrokeOff
	}
	s.unsent = append(s.unsent, event.Raw...)
	if info.hold {
		s.holding = true
	}
	if s.holding {
		return nil
	}
	// An application that cannot take a text gets an error in place of a withheld call. So its status stays open
	// until the model turns out to be writing text.
	if !s.started {
		s.started = info.hasText || !s.offer.Gates() || s.request.allowsText()
	}
	if s.started {
		s.sendEvents(s.unsent)
		s.unsent = s.unsent[:0]
	}
	return nil
}

// gateHeld ends a stream of which events were held.
func (s *stream) gateHeld() error {
	found, err := s.reply.calls()
	if reported, ok := errors.AsType[*providerError](err); ok {
		s.sendEvents(reported.event)
		return nil
	}
	if err != nil {
		return err
	}
	if s.brokeOff {
		return errBrokeOff
	}
	if s.passesUnchanged(found) {
		s.sendEvents(s.unsent)
		return nil
	}
	replacement, err := s.gate(found)
	if err != nil {
		return err
	}
	s.sendEvents(s.reply.rewrite(s.unsent, replacement))
	return nil
}

func (t *turn) passesUnchanged(found replyCalls) bool {
	return !found.irregular && t.calls.PassesThrough(found.Reply)
}

// gate takes a reply's calls through the gate, and returns what the application gets in their place.
func (t *turn) gate(found replyCalls) (replacement, error) {
	if found.failure != nil {
		return replacement{}, found.failure
	}
	allowsText := t.request.allowsText()
	outcome, err := t.calls.Gate(t.r.Context(), found.Reply, allowsText)
	if err != nil {
		return replacement{}, err
	}
	if len(outcome.Released) > 0 {
		return replacement{calls: outcome.Released}, nil
	}
	code, text := t.wording(outcome.Status)
	if !allowsText {
		return replacement{}, &apiError{status: http.StatusUnprocessableEntity, code: code, message: text}
	}
	return replacement{text: text + outcome.Reference}, nil
}

// wording returns the error code and the customer's text for a reply from which no call was released.
func (s Settings) wording(status toolcall.Status) (code, text string) {
	switch status {
	case toolcall.Pending:
		return "approval_pending", s.Pending
	case toolcall.Started:
		return "already_started", s.Started
	default:
		return "approval_declined", s.Declined
	}
}
