package proxy

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// openAIResponses is the dialect of POST /v1/responses. This file has its requests and errors. Its key, its whole
// errors and its keep-alive are those of chat completions.
type openAIResponses struct{ chatCompletions }

func (openAIResponses) readRequest(body []byte, fields chatwire.Object) request {
	items := fields.List("input")
	if text := fields.Text("input"); text != "" {
		items = []chatwire.Object{chatwire.Message("user", text)}
	}
	return &responsesRequest{body: body, fields: fields, items: items}
}

// errorEvent has the error both at its top level, as the protocol says, and under "error", where the SDKs look.
func (d openAIResponses) errorEvent(failure apiError) []byte {
	event := chatwire.Parse(d.errorBody(failure))
	event.Set("type", "error")
	event.Set("sequence_number", 0)
	event.FillFrom(event.Object("error"))
	return appendTyped(nil, event)
}

const (
	// ownItemPrefix starts the id of a message that Visto wrote.
	ownItemPrefix = "msg_visto"
	// withheldOutput answers a call that only the provider has stored. It says nothing of the outcome, which the news
	// tells only within the call's scope.
	withheldOutput = "Visto, the approval gate, kept this call from the application. Its note in your instructions " +
		"says what became of the call. If there is no note, do not assume that it ran."
)

var (
	// harmlessItems ask nothing of the application. The one exception, mcp_approval_request, needs a tool that the
	// operator has let through.
	harmlessItems = []string{
		"message", "reasoning", "compaction", "web_search_call", "file_search_call", "code_interpreter_call",
		"image_generation_call", "mcp_call", "mcp_list_tools", "mcp_approval_request",
	}
	// otherInputItems may be in a request, beside the harmless ones.
	otherInputItems = []string{
		"function_call", "function_call_output", "item_reference", "mcp_approval_response", "compaction_trigger",
	}
)

// itemType also knows the two kinds of input item that may leave their type out.
func itemType(item chatwire.Object) string {
	switch {
	case item.Has("type"):
		return item.Text("type")
	case item.Has("role"):
		return "message"
	default:
		return "item_reference"
	}
}

// A responsesRequest is a [request] in Responses.
type responsesRequest struct {
	body   []byte
	fields chatwire.Object
	items  []chatwire.Object
}

func (r *responsesRequest) tools() ([]toolcall.Tool, error) {
	if err := r.checkForm(); err != nil {
		return nil, err
	}
	var tools []toolcall.Tool
	for _, tool := range r.fields.List("tools") {
		kind := tool.Text("type")
		providerTool := chatwire.ResponsesProviderTool(kind)
		switch {
		case kind == "function":
			tools = append(tools, toolcall.Tool{Name: tool.Text("name")})
		case providerTool != "":
			tools = append(tools, toolcall.Tool{Name: providerTool, ProviderRuns: true})
		default:
			return nil, badRequest("unlisted_tool",
				`Visto does not gate tools of the type %q: offer each as a function, directly in "tools"`, kind)
		}
	}
	return append(tools, toolsStartedByFields(r.fields)...), nil
}

// checkForm refuses what would give the model tools that Visto cannot see, or show the application a withheld call.
func (r *responsesRequest) checkForm() error {
	switch {
	case r.fields.Filled("conversation"):
		return badRequest("unsupported_protocol", `a stored "conversation" would keep the calls that Visto withholds: `+
			`use "previous_response_id", or send the conversation in "input"`)
	case r.fields.Filled("background"):
		return badRequest("unsupported_protocol",
			`Visto cannot gate a response that is fetched later: leave out "background"`)
	case r.fields.Filled("prompt"):
		return badRequest("unsupported_protocol",
			`a stored "prompt" may have tools that Visto cannot see: send its "instructions" and "tools" instead`)
	}
	for _, item := range r.items {
		kind := itemType(item)
		if !slices.Contains(harmlessItems, kind) && !slices.Contains(otherInputItems, kind) {
			return badRequest("unsupported_protocol", `Visto does not take input items of the type %q: `+
				`leave them out, and offer each tool as a function, directly in "tools"`, kind)
		}
	}
	return nil
}

func (r *responsesRequest) wantsStream() bool { return r.fields.Filled("stream") }

func (r *responsesRequest) wantsJSON() bool {
	return strings.HasPrefix(r.fields.Object("text").Object("format").Text("type"), "json")
}

func (r *responsesRequest) forcesCall() bool {
	choice := r.fields.Object("tool_choice")
	return r.fields.Text("tool_choice") == "required" ||
		choice.Text("type") == "function" || choice.Text("mode") == "required"
}

// isStored reports whether the provider keeps the response, so that a later request can name it or its items.
func (r *responsesRequest) isStored() bool { return string(r.fields["store"]) != "false" }

func (r *responsesRequest) previousID() string { return r.fields.Text("previous_response_id") }

func (r *responsesRequest) readReply(body []byte, with changes) (wholeReply, bool) {
	fields := chatwire.Parse(body)
	reply := &responsesReply{request: r, body: body, hasNews: with.news != "", last: newResponse(fields)}
	return reply, fields != nil
}

func (r *responsesRequest) newStream(with changes) streamedReply {
	return &responsesStream{request: r, hasNews: with.news != "", texts: map[textPlace]*strings.Builder{}}
}

func (*responsesRequest) mayHaveResults() bool { return true }

func (r *responsesRequest) history(withMessages bool) toolcall.History {
	history := toolcall.History{LinkIDs: r.linkIDs()}
	// latest is where the calls of the last reply that has any begin. A result or a question ends a reply.
	latest := 0
	inReply := false
	for _, item := range r.items {
		kind := itemType(item)
		said := approval.ContextMessage{Role: item.Text("role")}
		history.EndsWithResult = kind == "function_call_output"
		switch {
		case kind == "function_call":
			if !inReply {
				latest = len(history.Calls)
			}
			inReply = true
			history.Calls = append(history.Calls, toolcall.PastCall{Call: readFunctionCall(item)})
		case kind == "function_call_output":
			inReply = false
			id := item.Text("call_id")
			result := toolcall.Result{Output: outputIn(item, "output")}
			if !addResult(history.Calls, id, result) {
				// The call is in a response that the provider has stored.
				history.Calls = append(history.Calls, toolcall.PastCall{Call: toolcall.Call{ID: id}, Result: &result})
			}
			said = approval.ContextMessage{Role: "tool", Text: string(result.Output)}
		case said.Role == "assistant":
			said.Text = chatwire.Prose(item)
			history.AssistantTexts = append(history.AssistantTexts, said.Text)
		case said.Role == "user":
			inReply = false
			said.Text = chatwire.Prose(item)
		}
		if withMessages && said.Text != "" {
			history.Messages = append(history.Messages, said)
		}
	}
	markLatest(history.Calls[latest:])
	return history
}

func (r *responsesRequest) linkIDs() []string {
	ids := []string{r.previousID()}
	for _, item := range r.items {
		if kind := itemType(item); kind == "item_reference" || kind == "reasoning" {
			ids = append(ids, item.Text("id"))
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

func (r *responsesRequest) encode(with changes) upstreamMessage {
	if with.isEmpty() && !r.differsFromProvider(with.links) {
		return upstreamMessage{body: r.body}
	}
	previous := with.links[r.previousID()]
	items := r.answerWithheld(previous.Withheld)
	for _, original := range r.items {
		if item := itemForProvider(original, with); item != nil {
			items = append(items, item)
		}
	}
	// A round is sent as input, and not named by its id, since the provider may not store it.
	for _, round := range with.rounds {
		items = append(items, r.replay(round)...)
	}

	fields := maps.Clone(r.fields)
	switch {
	case with.news == "":
	case !r.fields.Filled("instructions") && r.previousID() == "" && slices.ContainsFunc(items, instructs):
		// A gateway would make a second system message of the instructions, which some models refuse.
		items = withNews(items, with.news, "input_text")
	default:
		// The instructions are not inherited along a chain, so old news does not pile up there.
		fields.Set("instructions", strings.TrimPrefix(r.fields.Text("instructions")+"\n\n"+with.news, "\n\n"))
	}
	if len(items) > 0 {
		fields.Set("input", items)
	}
	if previous.ProviderID != "" {
		fields.Set("previous_response_id", previous.ProviderID)
	}
	return upstreamMessage{body: chatwire.Encode(fields)}
}

// differsFromProvider reports whether the request names something that the provider knows otherwise, or not at all.
func (r *responsesRequest) differsFromProvider(links map[string]toolcall.Link) bool {
	for _, link := range links {
		if link.ProviderID != "" || len(link.Withheld) > 0 || link.Stale {
			return true
		}
	}
	return bytes.Contains(r.body, []byte(`"`+ownItemPrefix))
}

// answerWithheld returns a result for each call of the previous response that the application was not given.
func (r *responsesRequest) answerWithheld(callIDs []string) []chatwire.Object {
	var outputs []chatwire.Object
	for _, id := range callIDs {
		answers := func(item chatwire.Object) bool { return item.Text("call_id") == id }
		if !slices.ContainsFunc(r.items, answers) {
			outputs = append(outputs, functionOutput(id, withheldOutput))
		}
	}
	return outputs
}

func functionOutput(callID, output string) chatwire.Object {
	return object(map[string]any{"type": "function_call_output", "call_id": callID, "output": output})
}

// itemForProvider returns a copy of an input item that the provider will take, or nil if it must be left out.
func itemForProvider(original chatwire.Object, with changes) chatwire.Object {
	id := original.Text("id")
	link := with.links[id]
	if link.Stale {
		return nil
	}
	if !strings.HasPrefix(id, ownItemPrefix) {
		item := maps.Clone(original)
		replaceID(item, "call_id", with.providerIDs)
		return item
	}
	text := chatwire.Prose(original)
	if text == "" {
		text = link.FixedText
	}
	if text == "" {
		return nil
	}
	return chatwire.Message("assistant", text)
}

// replay returns the items of a reply whose calls Visto answers, and then the answers.
func (r *responsesRequest) replay(round round) []chatwire.Object {
	reply := newResponse(round.message)
	calls := replayable(reply.calls())
	// A provider that stores nothing takes reasoning back only with its content. Without the reasoning, it refuses the
	// ids of the items that followed.
	isLost := func(item chatwire.Object) bool {
		return itemType(item) == "reasoning" && !r.isStored() && !item.Filled("encrypted_content")
	}
	anyLost := slices.ContainsFunc(reply.items, isLost)

	var items, outputs []chatwire.Object
	for _, item := range slices.DeleteFunc(reply.items, isLost) {
		if isFunctionCall(item) {
			call := calls[len(outputs)]
			item = writeFunctionCall(item, call)
			outputs = append(outputs, functionOutput(call.ID, round.answers[len(outputs)]))
		}
		if anyLost && (isFunctionCall(item) || itemType(item) == "message") {
			delete(item, "id")
		}
		items = append(items, item)
	}
	return append(items, outputs...)
}

// restoreEcho undoes Visto's changes in the fields of a request that a response repeats. The news has approvers'
// comments, and an application may show the whole response to its customer.
func (r *responsesRequest) restoreEcho(response chatwire.Object) {
	for _, name := range []string{"instructions", "previous_response_id"} {
		if !response.Has(name) {
			continue
		}
		response.Set(name, nil)
		if r.fields.Has(name) {
			response[name] = r.fields[name]
		}
	}
}
