package proxy

import (
	"net/http"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// A dialect reads and writes one wire format. It is given bytes and returns values, so it can reach neither the gate
// nor the application. Its one duty to safety is to report whatever a client might take for a call.
type dialect interface {
	// readRequest is given a request's body, and the same parsed.
	readRequest(body []byte, fields chatwire.Object) request
	// setKey puts the provider's key in a request's header.
	setKey(header http.Header, key string)
	errorBody(apiError) []byte
	errorEvent(apiError) []byte
	// keepAlive returns an event that every client of this format ignores.
	keepAlive() []byte
}

// A request is an application's request to the model.
type request interface {
	// tools returns an error if the request could lead to a call that Visto cannot gate.
	tools() ([]toolcall.Tool, error)
	// mayHaveResults is a quick test, which spares a request without tools the reading of its history.
	mayHaveResults() bool
	// history leaves out [toolcall.History.Messages] unless they are asked for.
	history(withMessages bool) toolcall.History
	wantsStream() bool
	wantsJSON() bool
	forcesCall() bool
	// encode returns the request's body with Visto's changes. With nothing to change, it keeps its bytes.
	encode(changes) upstreamMessage

	// readReply takes a reply that came whole, to the request with these changes. It reports false if the body is not
	// a JSON object.
	readReply(body []byte, with changes) (wholeReply, bool)
	// newStream starts on a reply that comes as events.
	newStream(with changes) streamedReply
}

// An upstreamMessage is what the provider is sent.
type upstreamMessage struct {
	body []byte
	// header is added to the application's headers.
	header http.Header
	// hasFallback is set if the request can be written in another way, should the provider refuse this one.
	hasFallback bool
}

// changes are what Visto does to a request on its way to the provider.
type changes struct {
	// news is a text from Visto to the model.
	news string
	// providerIDs leads from the ids of calls and results in the request to those that must take their place.
	providerIDs map[string]string
	// links has what Visto remembers about other ids in the request.
	links map[string]toolcall.Link
	// rounds go at the end of the conversation.
	rounds []round
	// fallbacks counts the ways to write the request that the provider has refused.
	fallbacks int
}

// isEmpty leaves out the links, since not all of them change a request.
func (c changes) isEmpty() bool { return c.news == "" && len(c.providerIDs) == 0 && len(c.rounds) == 0 }

// A round is a reply that the application does not get, because Visto answers its calls.
type round struct {
	// message is the reply's [replyContent.message].
	message chatwire.Object
	// answers has a result for each of its calls, in their order.
	answers []string
}

// A wholeReply is a reply of the model that came in one piece. If the model is asked again, it becomes the next one.
type wholeReply interface {
	texts() []toolcall.Text
	// hasCalls is a quick test, which spares a reply without calls any further reading.
	hasCalls() bool
	content() (replyContent, error)
	// next replaces the reply with the one that follows it, and adds up their usage. If the body is not a reply, it
	// reports false and changes nothing.
	next(body []byte) bool
	// finish returns the reply with this ending, and with no other call.
	finish(ending) []byte
	// unchanged returns a reply that needs no gate.
	unchanged() []byte
	// links returns what a later request needs to know of the reply, as the application gets it.
	links() []toolcall.NewLink
}

// A streamedReply is a reply of the model that comes as events. If the model is asked again, it goes on with the events
// of the next reply, and makes one stream of them all.
type streamedReply interface {
	// add takes the next event, and keeps it.
	add(sse.Event) eventInfo
	// flush returns the events that are kept, which are then sent. Those of the first reply must keep their bytes.
	// Those of a later reply must continue the stream, and must not end it.
	flush() []byte
	// content is used once the provider's stream has ended. It returns an error unless that was complete and fully
	// understood. The error is a *providerError if the provider sent one.
	content() (replyContent, error)
	// next drops the events that are kept, and gets ready for those of the next reply.
	next()
	// finish returns the rest of the stream with this ending, with the usage of all the replies, and with no other
	// call. It may follow next directly.
	finish(ending) []byte
	// links returns what a later request needs to know of the stream, once its last events are written.
	links() []toolcall.NewLink
}

// An eventInfo is what the proxy must know about an event before it passes it on.
type eventInfo struct {
	// hold is set if the event has a part of a call, or might have one.
	hold bool
	// ends is set if a client may stop reading at this event, although a call may still follow.
	ends bool
	// final is set if the event is passed on at once, although clients hang up as soon as they have read it.
	final bool
	// hasText is set if the event has something that the customer would read.
	hasText bool
	texts   []toolcall.Text
}

// replyContent is what a dialect found in a reply.
type replyContent struct {
	toolcall.Reply
	// message is what the dialect needs to give the reply back to the provider.
	message chatwire.Object
	// irregular is set if there are calls in an unusual place, where a client may find others than these. The reply
	// is then rewritten even if all of these pass through.
	irregular bool
	// spoken is set if the model has answered with sound, which comes in place of a text.
	spoken bool
	// failure is set if the provider reported an error beside the calls, or if they may be incomplete. None of them is
	// then proposed.
	failure error
}

func (c replyContent) hasCalls() bool { return len(c.Calls) > 0 || c.Unsupported != nil || c.irregular }

func (c replyContent) hasAnswer() bool { return c.spoken || strings.TrimSpace(c.Text) != "" }

// An ending is what the application gets at the end of a turn in which a reply was gated: some of the last reply's
// calls, a fixed text, or else the model's own text.
type ending struct {
	calls []toolcall.Released
	// fixedText replaces what has not been sent of the model's text, which may say that the action is done.
	fixedText string
	// reference goes at the very end of the text.
	reference string
	// state goes under the name "visto" at the top level of the reply, or of a stream's last event.
	state *turnState
}

// A turnState tells the application what became of the calls that it was not given, as well as of those that it was.
type turnState struct {
	Proposals []toolcall.Summary `json:"proposals"`
}

// A providerError is an error that the provider sent in a stream. The application gets it in place of the held events.
type providerError struct {
	// event has no call in it.
	event []byte
}

func (*providerError) Error() string { return "the provider reported an error in its stream" }
