package proxy

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// chatCompletions is the dialect of POST /v1/chat/completions. This file has its requests and errors.
type chatCompletions struct{}

func (chatCompletions) readRequest(body []byte, fields chatwire.Object) request {
	return &chatRequest{body: body, fields: fields}
}

func (chatCompletions) setKey(header http.Header, key string) {
	header.Set("Authorization", "Bearer "+key)
}

func (chatCompletions) keepAlive() []byte { return []byte(": keep-alive\n\n") }

func (chatCompletions) errorBody(failure apiError) []byte {
	details := map[string]any{"message": failure.message, "type": "visto_error", "param": nil, "code": failure.code}
	body := map[string]any{"error": details}
	if failure.state != nil {
		body["visto"] = failure.state
	}
	return chatwire.Encode(body)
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
	if len(offered) > 0 && r.wantsSeveral() {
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
	return append(tools, toolsStartedByFields(r.fields)...), nil
}

func (r *chatRequest) wantsSeveral() bool {
	return r.fields.Filled("n") && string(r.fields["n"]) != "1"
}

func (r *chatRequest) wantsStream() bool { return r.fields.Filled("stream") }

func (r *chatRequest) wantsJSON() bool {
	return strings.HasPrefix(r.fields.Object("response_format").Text("type"), "json")
}

func (r *chatRequest) forcesCall() bool {
	mode := r.fields.Text("tool_choice")
	choice := r.fields.Object("tool_choice")
	return mode == "required" || mode == "any" ||
		choice.Has("function") || choice.Object("allowed_tools").Text("mode") == "required"
}

func (r *chatRequest) readReply(body []byte, _ changes) (wholeReply, bool) {
	fields := chatwire.Parse(body)
	reply := &chatReply{wantsSeveral: r.wantsSeveral(), body: body, fields: fields, choices: fields.List("choices")}
	return reply, fields != nil
}

func (r *chatRequest) newStream(changes) streamedReply {
	return &chatStream{wantsSeveral: r.wantsSeveral()}
}

func (r *chatRequest) mayHaveResults() bool { return bytes.Contains(r.body, []byte(`"tool_call_id"`)) }

func (r *chatRequest) history(withMessages bool) toolcall.History {
	var history toolcall.History
	// latest is where the calls of the last message that has any begin.
	latest := 0
	for _, message := range r.messages() {
		role := message.Text("role")
		history.EndsWithResult = role == "tool"
		if role == "assistant" {
			history.AssistantTexts = append(history.AssistantTexts, chatwire.Prose(message))
		}
		if role == "assistant" && message.Filled("tool_calls") {
			latest = len(history.Calls)
			history.Calls = append(history.Calls, readPastCalls(message)...)
		}
		if role == "tool" {
			result := toolcall.Result{Output: outputIn(message, "content")}
			addResult(history.Calls, message.Text("tool_call_id"), result)
		}
		if withMessages && (role == "user" || role == "assistant" || role == "tool") {
			said := approval.ContextMessage{Role: role, Text: chatwire.Prose(message)}
			history.Messages = append(history.Messages, said)
		}
	}
	markLatest(history.Calls[latest:])
	return history
}

func readPastCalls(message chatwire.Object) []toolcall.PastCall {
	var calls []toolcall.PastCall
	for _, entry := range message.List("tool_calls") {
		read := chatwire.ReadCall(entry)
		call := toolcall.Call{ID: read.ID, Name: read.Name, Arguments: read.Arguments}
		calls = append(calls, toolcall.PastCall{Call: call})
	}
	return calls
}

func (r *chatRequest) encode(with changes) upstreamMessage {
	if with.isEmpty() {
		return upstreamMessage{body: r.body}
	}
	var messages []chatwire.Object
	for _, message := range r.messages() {
		messages = append(messages, withProviderIDs(message, with.providerIDs))
	}
	if with.news != "" {
		messages = withNews(messages, with.news, "text")
	}
	for _, round := range with.rounds {
		message, calls := chatwire.Replay(round.message)
		messages = append(messages, message)
		for i, call := range calls {
			messages = append(messages, chatwire.ToolResult(call, round.answers[i]))
		}
	}
	fields := maps.Clone(r.fields)
	fields.Set("messages", messages)
	return upstreamMessage{body: chatwire.Encode(fields)}
}

// withProviderIDs returns a copy of a message, with the ids of its calls or of its result replaced.
func withProviderIDs(original chatwire.Object, ids map[string]string) chatwire.Object {
	message := maps.Clone(original)
	if len(ids) == 0 {
		return message
	}
	if id, ok := ids[message.Text("tool_call_id")]; ok {
		message.Set("tool_call_id", id)
	}
	entries := message.List("tool_calls")
	for _, entry := range entries {
		if id, ok := ids[entry.Text("id")]; ok {
			entry.Set("id", id)
		}
	}
	if len(entries) > 0 {
		message.Set("tool_calls", entries)
	}
	return message
}

func instructs(message chatwire.Object) bool {
	role := message.Text("role")
	return role == "system" || role == "developer"
}

// withNews adds the news to the end of the application's instructions. It adds a system message only if there is none,
// since some providers take no second one. partType is the protocol's name for a part that is text.
func withNews(messages []chatwire.Object, news, partType string) []chatwire.Object {
	at := slices.IndexFunc(messages, instructs)
	if at < 0 {
		return slices.Insert(messages, 0, chatwire.Message("system", news))
	}
	for at+1 < len(messages) && instructs(messages[at+1]) {
		at++
	}
	message := messages[at]
	if parts := message.List("content"); len(parts) > 0 {
		part := object(map[string]any{"type": partType, "text": "\n\n" + news})
		message.Set("content", append(parts, part))
	} else {
		message.Set("content", message.Text("content")+"\n\n"+news)
	}
	return messages
}
