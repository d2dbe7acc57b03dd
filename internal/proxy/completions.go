package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// chatCompletions is the dialect of POST /v1/chat/completions.
type chatCompletions struct{}

func (chatCompletions) readRequest(body []byte) (request, bool) {
	fields := chatwire.Parse(body)
	return &chatRequest{body: body, fields: fields}, fields != nil
}

func (chatCompletions) readReply(body []byte) (wholeReply, bool) {
	fields := chatwire.Parse(body)
	return &chatReply{fields: fields, choices: fields.List("choices")}, fields != nil
}

func (chatCompletions) newStream() streamedReply { return &chatStream{} }

func (chatCompletions) errorBody(failure apiError) []byte {
	details := map[string]any{"message": failure.message, "type": "visto_error", "param": nil, "code": failure.code}
	return chatwire.Encode(map[string]any{"error": details})
}

func (d chatCompletions) errorEvent(failure apiError) []byte {
	return sse.Append(nil, d.errorBody(failure))
}

// A chatRequest is a [request] in chat completions.
type chatRequest struct {
	body   []byte
	fields chatwire.Object
	// parsedMessages is nil until the messages are needed.
	parsedMessages []chatwire.Object
}

func (r *chatRequest) messages() []chatwire.Object {
	if r.parsedMessages == nil {
		r.parsedMessages = r.fields.List("messages")
	}
	return r.parsedMessages
}

func (r *chatRequest) tools() ([]toolcall.Tool, error) {
	if r.fields.Filled("functions") || r.fields.Filled("function_call") {
		return nil, badRequest("unsupported_functions",
			`Visto does not gate the old "functions" field: offer them as "tools"`)
	}
	offered := r.fields.List("tools")
	if len(offered) > 0 && r.fields.Filled("n") && string(r.fields["n"]) != "1" {
		return nil, badRequest("unsupported_choices",
			`with tools, "n" must be 1: the application could act on any of the choices`)
	}
	var tools []toolcall.Tool
	for _, tool := range offered {
		switch kind := tool.Text("type"); kind {
		case "function", "":
			tools = append(tools, toolcall.Tool{Name: tool.Object("function").Text("name")})
		case "custom":
			name := tool.Object("custom").Text("name")
			return nil, badRequest("unlisted_tool",
				"Visto does not gate custom tools, such as %q: offer it as a function", name)
		default:
			tools = append(tools, toolcall.Tool{Name: kind, ProviderRuns: true})
		}
	}
	return tools, nil
}

func (r *chatRequest) customer() string { return cmp.Or(r.idIn("user"), r.idIn("safety_identifier")) }

// idIn also takes an id that is not a string, such as a number.
func (r *chatRequest) idIn(field string) string {
	if r.fields.Has(field) && r.fields[field][0] != '"' {
		return string(r.fields[field])
	}
	return r.fields.Text(field)
}

func (r *chatRequest) mayHaveResults() bool { return bytes.Contains(r.body, []byte(`"tool_call_id"`)) }

func (r *chatRequest) history() toolcall.History {
	var history toolcall.History
	messages := r.messages()
	latestCalls := -1
	for i, message := range messages {
		role := message.Text("role")
		history.EndsWithResult = role == "tool"
		if role != "assistant" {
			continue
		}
		history.AssistantTexts = append(history.AssistantTexts, chatwire.Prose(message))
		if message.Filled("tool_calls") {
			latestCalls = i
		}
	}
	if latestCalls >= 0 {
		history.Results = chatResults(messages[latestCalls], messages[latestCalls+1:])
	}
	return history
}

// chatResults pairs each call in a message with the first of the later messages that answers it.
func chatResults(message chatwire.Object, later []chatwire.Object) []toolcall.Result {
	var results []toolcall.Result
	for _, entry := range message.List("tool_calls") {
		call := chatwire.ReadCall(entry)
		at := slices.IndexFunc(later, func(answer chatwire.Object) bool {
			return answer.Text("role") == "tool" && answer.Text("tool_call_id") == call.ID
		})
		if at < 0 {
			continue
		}
		output := []byte(chatwire.Prose(later[at]))
		if len(output) == 0 && later[at].Filled("content") {
			output = later[at]["content"]
		}
		results = append(results, toolcall.Result{CallID: call.ID, Name: call.Name, Output: output})
	}
	return results
}

func (r *chatRequest) wantsStream() bool { return r.fields.Filled("stream") }

func (r *chatRequest) allowsText() bool {
	mode := r.fields.Text("tool_choice")
	choice := r.fields.Object("tool_choice")
	forcesCall := mode == "required" || mode == "any" ||
		choice.Has("function") || choice.Object("allowed_tools").Text("mode") == "required"
	wantsJSON := strings.HasPrefix(r.fields.Object("response_format").Text("type"), "json")
	return !forcesCall && !wantsJSON
}

// withNews puts the news after the leading system messages, since some providers take one nowhere else.
func (r *chatRequest) withNews(news string) []byte {
	messages := slices.Clone(r.messages())
	start := slices.IndexFunc(messages, func(message chatwire.Object) bool {
		role := message.Text("role")
		return role != "system" && role != "developer"
	})
	fields := maps.Clone(r.fields)
	fields.Set("messages", slices.Insert(messages, max(start, 0), chatwire.Message("system", news)))
	return chatwire.Encode(fields)
}

var errSeveralChoices = badReply("MandAPI's reply has tool calls among several choices, so none was used")

// carriesCalls takes a message or a delta.
func carriesCalls(message chatwire.Object) bool {
	return message.Filled("tool_calls") || message.Filled("function_call")
}

func removeCalls(message chatwire.Object) {
	delete(message, "tool_calls")
	delete(message, "function_call")
}

func reportsError(choice chatwire.Object) bool {
	return choice.Filled("error") || choice.Text("finish_reason") == "error"
}

// readChatCalls reads a message that came whole or was assembled from a stream.
func readChatCalls(message chatwire.Object, finishReason string) toolcall.Reply {
	reply := toolcall.Reply{Text: chatwire.Prose(message), CutOff: chatwire.IsCutOff(finishReason)}
	if message.Filled("function_call") {
		reply.Unsupported = errors.New("the model's reply had a function_call")
	}
	for _, entry := range message.List("tool_calls") {
		call := chatwire.ReadCall(entry)
		reply.Calls = append(reply.Calls, toolcall.Call{
			ID:        call.ID,
			Name:      call.Name,
			Arguments: call.Arguments,
			Ambiguous: entry.Filled("custom"),
		})
	}
	return reply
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
	return entries
}

func finishReasonWith(with replacement, original string) string {
	switch {
	case len(with.calls) > 0:
		return "tool_calls"
	case chatwire.IsCutOff(original):
		return original
	default:
		return "stop"
	}
}

// A chatReply is a [wholeReply] in chat completions. A client may read a choice's delta as well as its message, so
// both are searched for calls.
type chatReply struct {
	fields  chatwire.Object
	choices []chatwire.Object
}

func (r *chatReply) texts() []toolcall.Text {
	var texts []toolcall.Text
	for i, choice := range r.choices {
		texts = append(texts, toolcall.Text{Part: strconv.Itoa(i), Fragment: chatwire.Prose(choice.Object("message"))})
	}
	return texts
}

func (r *chatReply) hasCalls() bool {
	return slices.ContainsFunc(r.choices, func(choice chatwire.Object) bool {
		return carriesCalls(choice.Object("message")) || carriesCalls(choice.Object("delta"))
	})
}

func (r *chatReply) calls() (replyCalls, error) {
	if len(r.choices) > 1 {
		return replyCalls{}, errSeveralChoices
	}
	choice := r.choices[0]
	found := replyCalls{
		Reply:     readChatCalls(choice.Object("message"), choice.Text("finish_reason")),
		irregular: carriesCalls(choice.Object("delta")),
	}
	if r.fields.Filled("error") || reportsError(choice) {
		found.failure = badReply("MandAPI reported an error beside its tool calls, so none was used")
	}
	return found, nil
}

func (r *chatReply) rewrite(with replacement) []byte {
	choice := r.choices[0]
	if choice.Has("delta") {
		delta := choice.Object("delta")
		removeCalls(delta)
		choice.Set("delta", delta)
	}
	message := choice.Object("message")
	entries := writeChatCalls(message, with.calls)
	removeCalls(message)
	if len(entries) > 0 {
		message.Set("tool_calls", entries)
	} else {
		message.Set("content", with.text)
	}
	choice.Set("message", message)
	choice.Set("finish_reason", finishReasonWith(with, choice.Text("finish_reason")))
	r.fields.Set("choices", r.choices)
	return chatwire.Encode(r.fields)
}

// A chatStream is a [streamedReply] in chat completions. Each event's data is a chunk, which has a delta of the
// message for each choice.
type chatStream struct {
	assembly     chatwire.Assembly
	finishReason string
	done         bool
	// held is set from the first event that has a call, or might have one.
	held bool
	// textSent is set if the customer got text before that event.
	textSent bool
	hasRole  bool
	// callsInMessage is set if calls came in a choice's message and not in its delta.
	callsInMessage bool
	// failure is why the calls cannot be used.
	failure  error
	reported *providerError
}

// mayHideCall matches text in which a client might find a call: the names of the fields that hold one, an escape that
// could spell those names, and the start of a chunk.
var mayHideCall = regexp.MustCompile(`tool_calls|function_call|\\u00|data:\s*\{`)

func (s *chatStream) add(event sse.Event) eventInfo {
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
		s.done = true
	case s.held && len(event.Data) > 0:
		// This may have been a fragment of a call.
		s.failure = errBrokeOff
	default:
		unread = event.Raw
	}
	// A client might make sense of what Visto cannot, so Visto does not pass it on.
	if mayHideCall.Match(unread) {
		s.held = true
		s.failure = errBrokeOff
	}
	info.hold = s.held
	return info
}

func (s *chatStream) addChunk(chunk chatwire.Object) eventInfo {
	var info eventInfo
	for _, choice := range chunk.List("choices") {
		delta := s.addChoice(choice)
		info.texts = append(info.texts, toolcall.Text{Part: string(choice["index"]), Fragment: chatwire.Prose(delta)})
		if !s.held && delta.Filled("content") {
			info.hasText = true
			s.textSent = true
		}
	}
	if s.held && chunk.Filled("error") {
		delete(chunk, "choices")
		s.reported = &providerError{event: sse.Append(nil, chatwire.Encode(chunk))}
	}
	return info
}

// addChoice returns what the choice adds to the message.
func (s *chatStream) addChoice(choice chatwire.Object) chatwire.Object {
	delta := choice.Object("delta")
	if delta.Filled("role") {
		s.hasRole = true
	}
	if carriesCalls(delta) {
		s.held = true
	}
	inMessage := carriesCalls(choice.Object("message"))
	if inMessage {
		s.held = true
		s.callsInMessage = true
	}
	switch {
	case s.held && choice.Filled("index"):
		// The first choice has index 0, which does not count as filled.
		s.failure = errSeveralChoices
	case reportsError(choice):
		s.failure = errBrokeOff
	case inMessage && len(s.assembly.Message().List("tool_calls")) == 0:
		// The provider sent its whole reply as one event.
		delta = choice.Object("message")
	}
	s.assembly.Add(delta)
	s.finishReason = cmp.Or(choice.Text("finish_reason"), s.finishReason)
	return delta
}

func (s *chatStream) calls() (replyCalls, error) {
	switch {
	case s.reported != nil:
		return replyCalls{}, s.reported
	case s.failure != nil:
		return replyCalls{}, s.failure
	case !s.done && s.finishReason == "":
		return replyCalls{}, errBrokeOff
	}
	return replyCalls{Reply: readChatCalls(s.assembly.Message(), s.finishReason), irregular: s.callsInMessage}, nil
}

// rewrite writes the unsent deltas without their calls, then the replacement, the finish reason, and the chunks that
// have no choice, such as the usage. New chunks take their other fields from the last chunk that had a choice.
func (s *chatStream) rewrite(unsent []byte, with replacement) []byte {
	var events, withoutChoice []byte
	var lastChunk, lastChoice chatwire.Object
	// These bytes were read once already, so reading them cannot fail.
	for event := range sse.Read(bytes.NewReader(unsent), maxBody) {
		chunk := chatwire.Parse(event.Data)
		if chunk == nil {
			continue
		}
		choices := chunk.List("choices")
		if len(choices) == 0 {
			withoutChoice = sse.Append(withoutChoice, chatwire.Encode(chunk))
			continue
		}
		lastChunk, lastChoice = chunk, choices[0]
		delta := lastChoice.Object("delta")
		removeCalls(delta)
		if len(with.calls) == 0 {
			delete(delta, "content")
		}
		if delta.AnyFilled() {
			events = appendDelta(events, chunk, delta)
		}
	}
	events = appendDelta(events, lastChunk, s.deltaOf(with))

	delete(lastChoice, "message")
	lastChoice.Set("delta", chatwire.Object{})
	lastChoice.Set("finish_reason", finishReasonWith(with, s.finishReason))
	lastChunk.Set("choices", []chatwire.Object{lastChoice})
	events = sse.Append(events, chatwire.Encode(lastChunk))
	events = append(events, withoutChoice...)
	return sse.Append(events, []byte(chatwire.Done))
}

func (s *chatStream) deltaOf(with replacement) chatwire.Object {
	delta := chatwire.Object{}
	if !s.hasRole {
		delta.Set("role", "assistant")
	}
	switch {
	case len(with.calls) > 0:
		entries := writeChatCalls(s.assembly.Message(), with.calls)
		for i, entry := range entries {
			entry.Set("index", i)
		}
		delta.Set("tool_calls", entries)
	case s.textSent:
		delta.Set("content", "\n\n"+with.text)
	default:
		delta.Set("content", with.text)
	}
	return delta
}

// appendDelta adds an event that is a copy of the chunk with only this delta.
func appendDelta(events []byte, chunk, delta chatwire.Object) []byte {
	chunk = maps.Clone(chunk)
	// The usage is counted once, at the end.
	delete(chunk, "usage")
	chunk.Set("choices", []map[string]any{{"index": 0, "delta": delta, "finish_reason": nil}})
	return sse.Append(events, chatwire.Encode(chunk))
}
