package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// This file has the replies of chat completions, whole and streamed.

var errSeveralChoices = badReply("MandAPI's reply has tool calls among several choices, so none was used")

// carriesCalls takes a message or a delta.
func carriesCalls(message chatwire.Object) bool {
	return message.Filled("tool_calls") || message.Filled("function_call")
}

// choiceCarriesCalls searches both the delta and the message, since a client may read either.
func choiceCarriesCalls(choice chatwire.Object) bool {
	return carriesCalls(choice.Object("message")) || carriesCalls(choice.Object("delta"))
}

func removeCalls(message chatwire.Object) {
	delete(message, "tool_calls")
	delete(message, "function_call")
}

// readChatMessage reads a message that came whole or was assembled from a stream.
func readChatMessage(message chatwire.Object, finishReason string) replyContent {
	content := replyContent{message: message}
	content.Text = chatwire.Prose(message)
	content.spoken = message.Filled("audio")
	content.CutOff = chatwire.IsCutOff(finishReason)
	if message.Filled("function_call") {
		content.Unsupported = errors.New("the model's reply had a function_call")
	}
	if err := chatwire.CheckComplete(message, finishReason); err != nil {
		content.failure = badReply(err.Error() + ", so no call in it was used")
	}
	for _, entry := range message.List("tool_calls") {
		call := chatwire.ReadCall(entry)
		content.Calls = append(content.Calls, toolcall.Call{
			ID:        call.ID,
			Name:      call.Name,
			Arguments: call.Arguments,
			Ambiguous: entry.Filled("custom"),
		})
	}
	return content
}

// writeChatCalls returns the entries of tool_calls for the released calls of a message. Each keeps the fields that
// Visto does not know, such as the provider's signature.
func writeChatCalls(message chatwire.Object, released []toolcall.Released) []chatwire.Object {
	original := message.List("tool_calls")
	var entries []chatwire.Object
	for _, call := range released {
		entry := original[call.Index]
		if call.Claimed {
			delete(entry, "custom")
			entry = chatwire.WriteCall(entry, chatwire.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
		} else if call.ID != entry.Text("id") {
			entry.Set("id", call.ID)
		}
		entries = append(entries, entry)
	}
	if len(released) > 0 && released[0].Index > 0 {
		moveSignature(original[0], entries[0])
	}
	return entries
}

// moveSignature gives the first call that is released the unknown fields of a first call that is withheld. Gemini signs
// only the first call of a reply, and refuses a conversation in which the first is not signed.
func moveSignature(withheld, released chatwire.Object) {
	unknown := func(object chatwire.Object, known ...string) chatwire.Object {
		maps.DeleteFunc(object, func(name string, _ json.RawMessage) bool { return slices.Contains(known, name) })
		return object
	}
	if inFunction := unknown(withheld.Object("function"), "name", "arguments"); len(inFunction) > 0 {
		function := released.Object("function")
		function.FillFrom(inFunction)
		released.Set("function", function)
	}
	released.FillFrom(unknown(withheld, "id", "index", "type", "function", "custom"))
}

func finishReasonWith(end ending, original string) string {
	switch {
	case len(end.calls) > 0:
		return "tool_calls"
	case chatwire.IsCutOff(original):
		return original
	default:
		return "stop"
	}
}

// A chatReply is a [wholeReply] in chat completions.
type chatReply struct {
	// wantsSeveral is set if the application asked for several choices. Otherwise all that come make up one reply.
	wantsSeveral bool
	body         []byte
	fields       chatwire.Object
	choices      []chatwire.Object
}

func (r *chatReply) texts() []toolcall.Text {
	var texts []toolcall.Text
	for i, choice := range r.choices {
		texts = append(texts, choiceText(r.wantsSeveral, strconv.Itoa(i), choice.Object("message")))
	}
	return texts
}

// choiceText returns the text of a message or a delta. Choices that make up one reply continue one another.
func choiceText(wantsSeveral bool, index string, message chatwire.Object) toolcall.Text {
	if !wantsSeveral {
		index = ""
	}
	return toolcall.Text{Part: index, Fragment: chatwire.Prose(message)}
}

func (r *chatReply) hasCalls() bool { return slices.ContainsFunc(r.choices, choiceCarriesCalls) }

func (r *chatReply) content() (replyContent, error) {
	if r.wantsSeveral && len(r.choices) > 1 {
		return replyContent{}, errSeveralChoices
	}
	choice := chatwire.JoinChoices(r.choices)
	content := readChatMessage(choice.Object("message"), choice.Text("finish_reason"))
	content.irregular = carriesCalls(choice.Object("delta")) || len(r.choices) > 1 && r.hasCalls()
	if r.fields.Filled("error") || slices.ContainsFunc(r.choices, chatwire.ReportsError) {
		content.failure = errBesideCalls
	}
	return content, nil
}

func (r *chatReply) next(body []byte) bool {
	fields := chatwire.Parse(body)
	choices := fields.List("choices")
	if len(choices) == 0 || fields.Filled("error") || slices.ContainsFunc(choices, chatwire.ReportsError) {
		return false
	}
	if r.fields.Has("usage") {
		fields.Set("usage", chatwire.Sum(r.fields.Object("usage"), fields.Object("usage")))
	}
	r.fields = fields
	r.choices = choices
	return true
}

func (r *chatReply) unchanged() []byte { return r.body }

// links returns none, since a request in chat completions names no part of an earlier reply.
func (*chatReply) links() []toolcall.NewLink { return nil }

func (*chatStream) links() []toolcall.NewLink { return nil }

func (r *chatReply) finish(end ending) []byte {
	choice := chatwire.JoinChoices(r.choices)
	if choice.Has("delta") {
		delta := choice.Object("delta")
		removeCalls(delta)
		choice.Set("delta", delta)
	}
	message := choice.Object("message")
	entries := writeChatCalls(message, end.calls)
	removeCalls(message)
	switch {
	case len(entries) > 0:
		message.Set("tool_calls", entries)
	case end.fixedText != "":
		message.Set("content", end.fixedText+end.reference)
	case end.reference != "":
		message.Set("content", chatwire.Prose(message)+end.reference)
	}
	choice.Set("message", message)
	choice.Set("finish_reason", finishReasonWith(end, choice.Text("finish_reason")))
	r.fields.Set("choices", []chatwire.Object{choice})
	r.fields.Set("visto", end.state)
	return chatwire.Encode(r.fields)
}

// A chatStream is a [streamedReply] in chat completions. Each event's data is a chunk, which has a delta of the
// message for each choice.
type chatStream struct {
	// wantsSeveral is set if the application asked for several choices. Otherwise all that come make up one reply.
	wantsSeveral bool
	reply        chatEvents
	// continued is set from the second reply on.
	continued bool
	// id is that of the first reply. A client takes a chunk with another one for the start of a new completion.
	id json.RawMessage
	// roleSent is set once the application has the role. Some clients would join a second one to it.
	roleSent bool
	// textSent is set once the customer has some text, and needsBreak while the next must be set apart from it.
	textSent, needsBreak bool
	// lastChunk is the last that had a choice, and usageChunk the last that had only the usage. New chunks take their
	// other fields from these.
	lastChunk, usageChunk chatwire.Object
	// earlierUsage is the sum of the replies before this one.
	earlierUsage chatwire.Object
}

// chatEvents is what a [chatStream] knows of one reply.
type chatEvents struct {
	// raw has the events that are kept, and chunks has those of them that are chunks.
	raw    []byte
	chunks []chatChunk

	assembly chatwire.Assembly
	usage    chatwire.Object
	done     bool
	// held is set from the first event that has a call, or might have one.
	held bool
	// irregular is set if calls came in a choice's message and not in its delta, or in a choice after the first.
	irregular bool
	// failure is why the reply cannot be used.
	failure  error
	reported *providerError
}

// A chatChunk is a chunk with the deltas of its choices.
type chatChunk struct {
	fields chatwire.Object
	deltas []chatwire.Object
}

// mayHideCall matches text in which a client might find a call: the names of the fields that hold one, an escape that
// could spell those names, and the start of a chunk.
var mayHideCall = regexp.MustCompile(`tool_calls|function_call|\\u00|data:\s*\{`)

func (s *chatStream) add(event sse.Event) eventInfo {
	reply := &s.reply
	reply.raw = append(reply.raw, event.Raw...)

	// Data on several lines is never read as a chunk, since some clients join the lines and others read each alone.
	var chunk chatwire.Object
	if !bytes.Contains(event.Data, []byte("\n")) {
		chunk = chatwire.Parse(event.Data)
	}

	var info eventInfo
	unread := event.Other
	switch {
	case chunk != nil:
		info = s.addChunk(chunk)
	case string(event.Data) == chatwire.Done:
		reply.done = true
	case (reply.held || s.continued) && len(event.Data) > 0:
		// This may have been a fragment of a call, or of a text that is passed on only as it is understood.
		reply.failure = errBrokeOff
	default:
		unread = event.Raw
	}
	// A client might make sense of what Visto cannot, so Visto does not pass it on.
	if mayHideCall.Match(unread) {
		reply.held = true
		reply.failure = errBrokeOff
	}
	info.hold = reply.held
	info.ends = reply.assembly.FinishReason() != "" && !reply.done && !info.hasText
	info.final = reply.done && !s.continued
	return info
}

func (s *chatStream) addChunk(fields chatwire.Object) eventInfo {
	reply := &s.reply
	var info eventInfo
	chunk := chatChunk{fields: fields}
	choices := fields.List("choices")
	for _, choice := range choices {
		delta := s.addChoice(choice)
		chunk.deltas = append(chunk.deltas, delta)
		info.texts = append(info.texts, choiceText(s.wantsSeveral, string(choice["index"]), delta))
		if delta.Filled("content") {
			info.hasText = true
		}
	}
	if fields.Filled("error") && (reply.held || s.continued) {
		delete(fields, "choices")
		reply.reported = &providerError{event: sse.Append(nil, chatwire.Encode(fields))}
		return info
	}
	if fields.Filled("error") {
		// The event is passed on, and the reply has failed even if its stream goes on to a proper end.
		reply.failure = errBrokeOff
	}
	reply.chunks = append(reply.chunks, chunk)

	if fields.Has("usage") {
		// A provider that sends the usage more than once sends the total so far.
		reply.usage = fields.Object("usage")
	}
	if len(choices) > 0 {
		s.lastChunk = fields
	} else if fields.Has("usage") {
		s.usageChunk = fields
	}
	return info
}

// addChoice returns what the choice adds to the message.
func (s *chatStream) addChoice(choice chatwire.Object) chatwire.Object {
	reply := &s.reply
	delta := choice.Object("delta")
	// The first choice has index 0, which does not count as filled.
	isFirst := !choice.Filled("index")
	inDelta := carriesCalls(delta)
	inMessage := carriesCalls(choice.Object("message"))
	if inDelta || inMessage {
		reply.held = true
	}
	if inMessage || inDelta && !isFirst {
		reply.irregular = true
	}
	switch {
	case reply.held && !isFirst && s.wantsSeveral:
		reply.failure = errSeveralChoices
	case chatwire.ReportsError(choice):
		reply.failure = errBrokeOff
	case inMessage && !reply.assembly.HasCalls():
		// The provider sent its whole reply as one event.
		delta = choice.Object("message")
	}
	reply.assembly.Add(delta, choice.Text("finish_reason"))
	return delta
}

func (s *chatStream) flush() []byte {
	events := s.reply.raw
	if s.continued {
		events = s.appendKept(nil, true)
	} else {
		for _, chunk := range s.reply.chunks {
			for _, delta := range chunk.deltas {
				s.noteSent(delta)
			}
		}
	}
	s.reply.raw = nil
	s.reply.chunks = nil
	return events
}

func (s *chatStream) noteSent(delta chatwire.Object) {
	s.roleSent = s.roleSent || delta.Filled("role")
	s.textSent = s.textSent || delta.Filled("content")
}

func (s *chatStream) content() (replyContent, error) {
	reply := &s.reply
	switch {
	case reply.reported != nil:
		return replyContent{}, reply.reported
	case reply.failure != nil:
		return replyContent{}, reply.failure
	case !reply.done && reply.assembly.FinishReason() == "":
		return replyContent{}, errBrokeOff
	}
	content := readChatMessage(reply.assembly.Message(), reply.assembly.FinishReason())
	content.irregular = reply.irregular
	return content, nil
}

func (s *chatStream) next() {
	if !s.continued {
		s.id = s.lastChunk["id"]
	}
	s.continued = true
	s.needsBreak = s.textSent
	s.earlierUsage = chatwire.Sum(s.earlierUsage, s.reply.usage)
	s.reply = chatEvents{}
}

// finish writes the deltas that are kept, then the ending, the finish reason and the usage.
func (s *chatStream) finish(end ending) []byte {
	events := s.appendKept(nil, end.fixedText == "")
	delta := chatwire.Object{}
	if len(end.calls) > 0 {
		entries := writeChatCalls(s.reply.assembly.Message(), end.calls)
		for i, entry := range entries {
			entry.Set("index", i)
		}
		delta.Set("tool_calls", entries)
	} else {
		s.needsBreak = s.textSent && end.fixedText != ""
		delta.Set("content", end.fixedText+end.reference)
	}
	events = s.appendDelta(events, s.lastChunk, delta)

	choice := s.lastChunk.List("choices")[0]
	delete(choice, "message")
	delete(choice, "error")
	choice.Set("index", 0)
	choice.Set("delta", chatwire.Object{})
	choice.Set("finish_reason", finishReasonWith(end, s.reply.assembly.FinishReason()))
	last := s.newChunk(s.lastChunk)
	last.Set("choices", []chatwire.Object{choice})
	if s.usageChunk != nil {
		events = sse.Append(events, chatwire.Encode(last))
		last = s.newChunk(s.usageChunk)
	}
	if usage := chatwire.Sum(s.earlierUsage, s.reply.usage); len(usage) > 0 {
		last.Set("usage", usage)
	}
	last.Set("visto", end.state)
	events = sse.Append(events, chatwire.Encode(last))
	return sse.Append(events, []byte(chatwire.Done))
}

// appendKept adds the deltas that are kept, without their calls.
func (s *chatStream) appendKept(events []byte, withText bool) []byte {
	for _, chunk := range s.reply.chunks {
		for _, delta := range chunk.deltas {
			removeCalls(delta)
			if !withText {
				delete(delta, "content")
			}
			events = s.appendDelta(events, chunk.fields, delta)
		}
	}
	return events
}

// appendDelta adds an event that is a copy of the chunk with only this delta, unless the delta has nothing new.
func (s *chatStream) appendDelta(events []byte, chunk, delta chatwire.Object) []byte {
	delete(delta, "role")
	if !delta.AnyFilled() {
		return events
	}
	if !s.roleSent {
		delta.Set("role", "assistant")
	}
	if s.needsBreak && delta.Filled("content") {
		delta.Set("content", "\n\n"+chatwire.Prose(delta))
		s.needsBreak = false
	}
	s.noteSent(delta)
	chunk = s.newChunk(chunk)
	chunk.Set("choices", []map[string]any{{"index": 0, "delta": delta, "finish_reason": nil}})
	return sse.Append(events, chatwire.Encode(chunk))
}

// newChunk returns a copy of a chunk that belongs to the application's stream. The usage is counted once, at the end.
func (s *chatStream) newChunk(original chatwire.Object) chatwire.Object {
	chunk := chatwire.Object{}
	maps.Copy(chunk, original)
	delete(chunk, "usage")
	if s.id != nil {
		chunk["id"] = s.id
	}
	return chunk
}
