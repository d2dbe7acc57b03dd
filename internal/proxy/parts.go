package proxy

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// This file has what the dialects share. Most of it is for Responses and Messages, in which a reply is a list of parts,
// called items in the one and blocks in the other, and each event of a stream has a type.

// object returns the JSON object with these members.
func object(members map[string]any) chatwire.Object {
	built := chatwire.Object{}
	for name, value := range members {
		built.Set(name, value)
	}
	return built
}

func textBlock(text string) chatwire.Object {
	return object(map[string]any{"type": "text", "text": text})
}

// toolsStartedByFields returns the tools that the provider runs because of a field other than "tools".
func toolsStartedByFields(request chatwire.Object) []toolcall.Tool {
	var tools []toolcall.Tool
	for _, field := range chatwire.ProviderTools(request) {
		tools = append(tools, toolcall.Tool{Name: field, ProviderRuns: true})
	}
	return tools
}

var errChatCalls = badReply("MandAPI answered with tool calls in the form of chat completions, so none was used: " +
	"check that it serves this route")

// hasChatCalls is for a whole reply from a gateway that has left it in the form of chat completions. The other two
// dialects find no call there, and would pass it on.
func hasChatCalls(reply chatwire.Object) bool {
	return slices.ContainsFunc(reply.List("choices"), choiceCarriesCalls)
}

// outputIn returns a tool's result, which is a member that has text or else some other JSON.
func outputIn(result chatwire.Object, name string) []byte {
	text := chatwire.Prose(chatwire.Object{"content": result[name]})
	if text == "" && result.Filled(name) {
		return result[name]
	}
	return []byte(text)
}

// addResult gives a result to the newest call with its id, unless that has one already. It reports whether there is
// such a call.
func addResult(calls []toolcall.PastCall, id string, result toolcall.Result) (found bool) {
	for i, call := range slices.Backward(calls) {
		if call.ID != id {
			continue
		}
		if call.Result == nil {
			calls[i].Result = &result
		}
		return true
	}
	return false
}

func markLatest(calls []toolcall.PastCall) {
	for i := range calls {
		calls[i].Latest = true
	}
}

// replaceID gives the provider its own id back, if the member has one that Visto made.
func replaceID(part chatwire.Object, name string, providerIDs map[string]string) {
	if id, ok := providerIDs[part.Text(name)]; ok {
		part.Set(name, id)
	}
}

// replayable returns the calls of a round in a form that the provider takes back: each with a name, an id of its own
// and an object for its arguments.
func replayable(calls []toolcall.Call) []toolcall.Call {
	calls = slices.Clone(calls)
	taken := map[string]bool{"": true}
	for i := range calls {
		call := &calls[i]
		if taken[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		if call.Name == "" {
			call.Name = "unnamed"
		}
		if chatwire.Parse(call.Arguments) == nil {
			call.Arguments = []byte("{}")
		}
	}
	return calls
}

// released returns the reply's call at this index as the application is to get it, and reports whether it does.
func (e ending) released(index int) (toolcall.Released, bool) {
	at := slices.IndexFunc(e.calls, func(call toolcall.Released) bool { return call.Index == index })
	if at < 0 {
		return toolcall.Released{}, false
	}
	return e.calls[at], true
}

// wholeText is the [toolcall.Text.Part] of a text that an event repeats whole, and that no fragment continues.
const wholeText = "whole"

// A part is an item or a block of a reply that comes as events.
type part struct {
	// fields is the part as far as it has come, and place is the index that the provider's events give it.
	fields chatwire.Object
	place  string
	// kept has its events that have not been sent.
	kept []chatwire.Object
	// complete is set once the provider has ended it.
	complete bool
	// sent is set once the application has its first event, and index is then its place in the application's stream.
	sent  bool
	index int
}

// typedEvents is what a stream knows of one reply.
type typedEvents struct {
	// raw has the bytes of the events that are kept.
	raw   []byte
	parts []*part
	// held is set from the first event that has a call, or might have one.
	held bool
	// failure is why the reply cannot be used. A first reply that is not held is passed on all the same.
	failure  error
	reported *providerError
}

// read returns an event's data, or nil if that is not a JSON object.
func (r *typedEvents) read(event sse.Event) chatwire.Object {
	// Data on several lines is never read, since some clients join the lines and others read each alone.
	var fields chatwire.Object
	if !bytes.Contains(event.Data, []byte("\n")) {
		fields = chatwire.Parse(event.Data)
	}
	unread := event.Other
	if fields == nil {
		unread = event.Raw
	}
	// A client might find an object where Visto does not, so Visto does not pass it on.
	if bytes.Contains(unread, []byte("{")) {
		r.refuse()
	}
	if fields == nil && len(event.Data) > 0 && string(event.Data) != chatwire.Done {
		r.failure = errBrokeOff
	}
	return fields
}

// refuse holds the reply for good.
func (r *typedEvents) refuse() {
	r.held = true
	r.failure = errBrokeOff
}

// begin adds a part.
func (r *typedEvents) begin(place json.RawMessage, fields chatwire.Object) *part {
	if r.partAt(place) != nil {
		r.failure = errBrokeOff
	}
	added := &part{fields: fields, place: string(place)}
	r.parts = append(r.parts, added)
	return added
}

// partAt returns nil if no part has begun at this index.
func (r *typedEvents) partAt(place json.RawMessage) *part {
	for _, p := range slices.Backward(r.parts) {
		if p.place == string(place) {
			return p
		}
	}
	return nil
}

func (r *typedEvents) err() error {
	if r.reported != nil {
		return r.reported
	}
	return r.failure
}

// typedWriter writes the events that Visto makes or changes.
type typedWriter struct {
	// pending has the events that are written and not yet returned.
	pending []byte
	// sentParts has the parts of all the replies that the application has begun to get.
	sentParts []*part
	// textSent is set once the customer has some text, and needsBreak while the next must be set apart from it.
	textSent, needsBreak bool
}

func (w *typedWriter) write(event chatwire.Object) { w.pending = appendTyped(w.pending, event) }

// appendTyped adds an event that is named after its type, as both protocols' clients expect.
func appendTyped(stream []byte, event chatwire.Object) []byte {
	name := strings.Join(strings.Fields(event.Text("type")), "")
	return sse.AppendNamed(stream, name, chatwire.Encode(event))
}

func (w *typedWriter) takePending() []byte {
	events := w.pending
	w.pending = nil
	return events
}

// noteSent gives a part the next index, unless it has one. Clients refuse a stream with a gap in its indexes.
func (w *typedWriter) noteSent(p *part) {
	if !p.sent {
		p.sent = true
		p.index = len(w.sentParts)
		w.sentParts = append(w.sentParts, p)
	}
}

// setApart returns a fragment of text as it is sent. The first of a new reply starts a paragraph.
func (w *typedWriter) setApart(fragment string) string {
	if fragment == "" {
		return ""
	}
	w.textSent = true
	if !w.needsBreak {
		return fragment
	}
	w.needsBreak = false
	return "\n\n" + fragment
}
