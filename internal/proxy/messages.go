package proxy

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// anthropicMessages is the dialect of POST /v1/messages. This file has its requests and errors.
type anthropicMessages struct{}

func (anthropicMessages) readRequest(body []byte, fields chatwire.Object) request {
	request := &messagesRequest{body: body, fields: fields}
	for _, message := range fields.List("messages") {
		request.messages = append(request.messages, blockMessage{fields: message, blocks: blocksIn(message, "content")})
	}
	return request
}

// setKey sets both headers in which Anthropic's clients have sent a key, since some gateways read only one.
func (anthropicMessages) setKey(header http.Header, key string) {
	header.Set("Authorization", "Bearer "+key)
	header.Set("X-Api-Key", key)
}

func (anthropicMessages) keepAlive() []byte {
	return appendTyped(nil, object(map[string]any{"type": "ping"}))
}

// errThread has the code on which Anthropic's tool runner, which asks for a thread by default, goes on without one.
var errThread = &apiError{
	status:  http.StatusBadRequest,
	code:    "thread_unsupported_request",
	message: `a "thread" would keep the calls that Visto withholds: send the whole conversation in "messages"`,
	routine: true,
}

func (anthropicMessages) errorBody(failure apiError) []byte {
	details := map[string]any{"type": errorType(failure.status), "message": failure.message, "code": failure.code}
	// Anthropic's SDKs look for a code here.
	details["details"] = map[string]any{"error_code": failure.code}
	body := map[string]any{"type": "error", "error": details}
	if failure.state != nil {
		body["visto"] = failure.state
	}
	return chatwire.Encode(body)
}

func errorType(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "authentication_error"
	case status == http.StatusForbidden:
		return "permission_error"
	case status == http.StatusRequestEntityTooLarge:
		return "request_too_large"
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status >= http.StatusInternalServerError:
		return "api_error"
	default:
		return "invalid_request_error"
	}
}

func (d anthropicMessages) errorEvent(failure apiError) []byte {
	return appendTyped(nil, chatwire.Parse(d.errorBody(failure)))
}

var (
	// harmlessBlocks ask nothing of the application.
	harmlessBlocks = []string{
		"text", "thinking", "redacted_thinking", "compaction", "fallback", "container_upload",
		"server_tool_use", "web_search_tool_result", "web_fetch_tool_result", "advisor_tool_result",
		"code_execution_tool_result", "bash_code_execution_tool_result", "text_editor_code_execution_tool_result",
		"mcp_tool_use", "mcp_tool_result", "mcp_tool_listing",
	}
	// otherInputBlocks may be in a request, beside the harmless ones.
	otherInputBlocks = []string{"tool_use", "tool_result", "image", "document", "search_result"}
)

// A messagesRequest is a [request] in Messages.
type messagesRequest struct {
	body     []byte
	fields   chatwire.Object
	messages []blockMessage
}

// A blockMessage is a message with the blocks of its content.
type blockMessage struct {
	fields chatwire.Object
	blocks []chatwire.Object
}

// blocksIn reads a member that is a list of blocks, or a text that stands for one.
func blocksIn(fields chatwire.Object, name string) []chatwire.Object {
	if text := fields.Text(name); text != "" {
		return []chatwire.Object{textBlock(text)}
	}
	return fields.List(name)
}

func (r *messagesRequest) tools() ([]toolcall.Tool, error) {
	if err := r.checkForm(); err != nil {
		return nil, err
	}
	var tools []toolcall.Tool
	for _, tool := range r.fields.List("tools") {
		kind := tool.Text("type")
		applicationRuns := kind == "" || kind == "custom" || chatwire.IsAnthropicClientTool(kind)
		providerTool := chatwire.MessagesProviderTool(kind)
		switch {
		case applicationRuns && isCalledByCode(tool):
			return nil, badRequest("unlisted_tool", `Visto cannot withhold a call that the provider's code waits for: `+
				`leave "allowed_callers" out of the tool %q`, tool.Text("name"))
		case applicationRuns:
			tools = append(tools, toolcall.Tool{Name: tool.Text("name")})
		case providerTool != "":
			tools = append(tools, toolcall.Tool{Name: providerTool, ProviderRuns: true})
		default:
			return nil, badRequest("unlisted_tool", `Visto does not gate tools of the type %q: `+
				`offer each with a name and an "input_schema", directly in "tools"`, kind)
		}
	}
	return append(tools, toolsStartedByFields(r.fields)...), nil
}

func isCalledByCode(tool chatwire.Object) bool {
	var callers []string
	// The provider refuses a value that is not a list of strings.
	_ = json.Unmarshal(tool["allowed_callers"], &callers)
	return slices.ContainsFunc(callers, func(caller string) bool { return caller != "direct" })
}

// checkForm refuses what would give the model tools that Visto cannot see, or keep a withheld call at the provider.
func (r *messagesRequest) checkForm() error {
	if r.fields.Has("thread") {
		return errThread
	}
	// A resumed turn must be sent exactly as it was, and its calls can be spread over several replies or be void.
	if r.fields.Object("resumption").Text("type") == "enabled" {
		return badRequest("unsupported_protocol",
			`Visto cannot gate a turn that is resumed in a later request: leave out "resumption", or disable it`)
	}
	for _, message := range r.messages {
		for _, block := range message.blocks {
			kind := block.Text("type")
			if !slices.Contains(harmlessBlocks, kind) && !slices.Contains(otherInputBlocks, kind) {
				return badRequest("unsupported_protocol", `Visto does not take blocks of the type %q: `+
					`leave them out, and offer each tool directly in "tools"`, kind)
			}
		}
	}
	return nil
}

func (r *messagesRequest) wantsStream() bool { return r.fields.Filled("stream") }

func (r *messagesRequest) wantsJSON() bool {
	return r.fields.Object("output_config").Filled("format") || r.fields.Filled("output_format")
}

func (r *messagesRequest) forcesCall() bool {
	kind := r.fields.Object("tool_choice").Text("type")
	return kind == "any" || kind == "tool"
}

func (r *messagesRequest) readReply(body []byte, with changes) (wholeReply, bool) {
	fields := chatwire.Parse(body)
	reply := &messagesReply{body: body, fields: fields, blocks: fields.List("content"), sawMore: with.news != ""}
	return reply, fields != nil
}

func (r *messagesRequest) newStream(with changes) streamedReply {
	return &messagesStream{hasNews: with.news != ""}
}

func (*messagesRequest) mayHaveResults() bool { return true }

func (r *messagesRequest) history(withMessages bool) toolcall.History {
	var history toolcall.History
	// latest is where the calls of the last message that has any begin.
	latest := 0
	for _, message := range r.messages {
		role := message.fields.Text("role")
		if slices.ContainsFunc(message.blocks, isToolUse) {
			latest = len(history.Calls)
		}
		history.EndsWithResult = false
		var said []approval.ContextMessage
		for _, block := range message.blocks {
			switch {
			case isToolUse(block):
				history.Calls = append(history.Calls, toolcall.PastCall{Call: readToolUse(block)})
			case isThinking(block):
				history.LinkIDs = append(history.LinkIDs, signatureOf(block))
			case block.Text("type") == "tool_result" && block.Text("status") != "running":
				isError := block.Filled("is_error") || block.Text("status") == "failed"
				result := toolcall.Result{Output: outputIn(block, "content"), IsError: isError}
				addResult(history.Calls, block.Text("tool_use_id"), result)
				history.EndsWithResult = true
				said = append(said, approval.ContextMessage{Role: "tool", Text: string(result.Output)})
			}
		}
		text := textOf(message.blocks)
		if role == "assistant" {
			history.AssistantTexts = append(history.AssistantTexts, text)
		}
		if role == "user" || role == "assistant" {
			said = append(said, approval.ContextMessage{Role: role, Text: text})
		}
		if withMessages {
			history.Messages = append(history.Messages, said...)
		}
	}
	markLatest(history.Calls[latest:])
	return history
}

// A thinkingPlan says how a request is sent that has a thinking block which is stale. The newest models sign a block
// together with all that came before it, and Visto's news and rounds are not in the application's conversation.
type thinkingPlan int

const (
	// askToDrop lets the provider drop the blocks that no longer fit, so it keeps all that it can.
	askToDrop thinkingPlan = iota
	// sendAsItIs is for a provider that does not know that option, and so most likely does not need it.
	sendAsItIs
	// removeThinking is what is left.
	removeThinking

	bindingBeta = "thinking-binding-controls-2026-08-01"
)

// plan moves on to the next plan each time that the provider has refused the request.
func (r *messagesRequest) plan(with changes) (plan thinkingPlan, hasFallback bool) {
	if !r.hasStaleThinking(with) {
		return sendAsItIs, false
	}
	first := askToDrop
	if thinking := r.fields.Object("thinking"); thinking.Text("type") == "disabled" {
		first = sendAsItIs
	}
	plan = first + thinkingPlan(with.fallbacks)
	return plan, plan < removeThinking
}

func (r *messagesRequest) hasStaleThinking(with changes) bool {
	for _, link := range with.links {
		if link.Stale {
			return true
		}
	}
	// The news goes ahead of a reply that the model is to continue.
	return with.news != "" && hasThinking(r.messages[lastUserMessage(r.messages)+1:])
}

func hasThinking(messages []blockMessage) bool {
	return slices.ContainsFunc(messages, func(m blockMessage) bool { return slices.ContainsFunc(m.blocks, isThinking) })
}

// lastUserMessage returns -1 if there is none.
func lastUserMessage(messages []blockMessage) int {
	for i, message := range slices.Backward(messages) {
		if message.fields.Text("role") == "user" {
			return i
		}
	}
	return -1
}

func (r *messagesRequest) encode(with changes) upstreamMessage {
	plan, hasFallback := r.plan(with)
	encoded := upstreamMessage{body: r.body, hasFallback: hasFallback}
	if with.isEmpty() && plan == sendAsItIs {
		return encoded
	}
	fields := maps.Clone(r.fields)
	messages := slices.Clone(r.messages)
	if with.news != "" {
		addNews(fields, messages, with.news)
	}
	for _, round := range with.rounds {
		messages = append(messages, replayBlocks(round)...)
	}
	var written []chatwire.Object
	for _, message := range messages {
		if fields := message.forProvider(with.providerIDs, plan == removeThinking); fields != nil {
			written = append(written, fields)
		}
	}
	fields.Set("messages", written)

	if plan == askToDrop {
		thinking := fields.Object("thinking")
		// A model that has thought without being asked to thinks adaptively.
		thinking.FillFrom(object(map[string]any{"type": "adaptive"}))
		binding := thinking.Object("block_binding")
		binding.Set("prefix_mismatch_behavior", "drop_block")
		thinking.Set("block_binding", binding)
		fields.Set("thinking", thinking)
		encoded.header = http.Header{"Anthropic-Beta": {bindingBeta}}
	}
	encoded.body = chatwire.Encode(fields)
	return encoded
}

// addNews adds the news to the system prompt. That would make all earlier thinking stale, so in a conversation that has
// some the news goes at the end of the last user message.
func addNews(fields chatwire.Object, messages []blockMessage, news string) {
	at := lastUserMessage(messages)
	switch {
	case hasThinking(messages) && at >= 0:
		messages[at] = newBlockMessage("user", append(slices.Clone(messages[at].blocks), textBlock(news)))
	case len(fields.List("system")) > 0:
		fields.Set("system", append(fields.List("system"), textBlock(news)))
	default:
		fields.Set("system", strings.TrimPrefix(fields.Text("system")+"\n\n"+news, "\n\n"))
	}
}

func newBlockMessage(role string, blocks []chatwire.Object) blockMessage {
	return blockMessage{fields: object(map[string]any{"role": role, "content": blocks}), blocks: blocks}
}

// forProvider returns the message with the provider's ids, or nil if nothing is left of it without its thinking.
func (m blockMessage) forProvider(providerIDs map[string]string, withoutThinking bool) chatwire.Object {
	if m.fields.Text("content") != "" || len(m.blocks) == 0 {
		return m.fields
	}
	var blocks []chatwire.Object
	for _, original := range m.blocks {
		if withoutThinking && isThinking(original) {
			continue
		}
		block := maps.Clone(original)
		replaceID(block, "id", providerIDs)
		replaceID(block, "tool_use_id", providerIDs)
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		return nil
	}
	fields := maps.Clone(m.fields)
	fields.Set("content", blocks)
	return fields
}

// replayBlocks returns a reply whose calls Visto answers, and the message with the answers.
func replayBlocks(round round) []blockMessage {
	original := round.message.List("content")
	calls := replayable(toolUses(original))
	var blocks, results []chatwire.Object
	for _, block := range original {
		// The provider refuses a blank text, even one that it sent itself.
		if block.Text("type") == "text" && strings.TrimSpace(block.Text("text")) == "" {
			continue
		}
		if isToolUse(block) {
			call, answer := calls[len(results)], round.answers[len(results)]
			block = writeToolUse(block, call)
			result := map[string]any{"type": "tool_result", "tool_use_id": call.ID, "content": answer}
			results = append(results, object(result))
		}
		blocks = append(blocks, block)
	}
	return []blockMessage{newBlockMessage("assistant", blocks), newBlockMessage("user", results)}
}
