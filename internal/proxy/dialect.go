package proxy

import (
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// A dialect reads and writes one wire format. It is given bytes and returns values, so it can reach neither the gate
// nor the application. Its one duty to safety is to report whatever a client might take for a call.
type dialect interface {
	// readRequest reports false if the body is not a JSON object.
	readRequest(body []byte) (request, bool)
	// readReply takes a reply that came whole. It reports false if the body is not a JSON object.
	readReply(body []byte) (wholeReply, bool)
	// newStream starts on a reply that comes as events.
	newStream() streamedReply
	errorBody(apiError) []byte
	errorEvent(apiError) []byte
}

// A request is an application's request to the model.
type request interface {
	// tools returns an error if the request could lead to a call that Visto cannot gate.
	tools() ([]toolcall.Tool, error)
	// customer returns the application's id for its customer, or "".
	customer() string
	// mayHaveResults is a quick test, which spares a request without tools the reading of its history.
	mayHaveResults() bool
	history() toolcall.History
	wantsStream() bool
	// allowsText reports whether the application can take a sentence in place of what it asked for.
	allowsText() bool
	// withNews returns the request's body with a text from Visto to the model.
	withNews(news string) []byte
}

// A wholeReply is a reply of the model that came in one piece.
type wholeReply interface {
	texts() []toolcall.Text
	hasCalls() bool
	// calls is used only if hasCalls is true.
	calls() (replyCalls, error)
	// rewrite returns the reply with the replacement, and with no other call.
	rewrite(replacement) []byte
}

// A streamedReply is a reply of the model that comes as events.
type streamedReply interface {
	// add takes the next event.
	add(sse.Event) eventInfo
	// calls is used at the end of a stream of which an event was held. It returns an error unless the stream was
	// complete and fully understood. The error is a *providerError if the provider sent one.
	calls() (replyCalls, error)
	// rewrite is given the events that were not sent. It returns the rest of the stream with the replacement, and
	// with no other call.
	rewrite(unsent []byte, with replacement) []byte
}

// An eventInfo is what the proxy must know about an event before it passes it on.
type eventInfo struct {
	// hold is set if the event has a part of a call, or might have one.
	hold bool
	// hasText is set if the event has something that the customer would read.
	hasText bool
	texts   []toolcall.Text
}

// replyCalls are the calls that a dialect found in a reply.
type replyCalls struct {
	toolcall.Reply
	// irregular is set if there are calls in an unusual place, where a client may find others than these. The reply
	// is then rewritten even if all of these pass through.
	irregular bool
	// failure is set if the provider reported an error beside the calls. None of them is then proposed.
	failure error
}

// A replacement is what the application gets in place of a reply's calls: some of them, or else a text.
type replacement struct {
	calls []toolcall.Released
	// text also replaces the model's own, which may say that the action is done.
	text string
}

// A providerError is an error that the provider sent in a stream. The application gets it in place of the held events.
type providerError struct {
	// event has no call in it.
	event []byte
}

func (*providerError) Error() string { return "the provider reported an error in its stream" }
