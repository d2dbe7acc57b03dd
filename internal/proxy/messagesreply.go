package proxy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// This file has a reply of Messages, whether it came whole or was assembled from a stream.

func isToolUse(block chatwire.Object) bool { return block.Text("type") == "tool_use" }

func isThinking(block chatwire.Object) bool {
	return block.Text("type") == "thinking" || block.Text("type") == "redacted_thinking"
}

func hasText(block chatwire.Object) bool { return block.Text("type") == "text" && block.Filled("text") }

// blockMayBeCall is true for every block of a reply that is not known to be harmless.
func blockMayBeCall(block chatwire.Object) bool {
	return !slices.Contains(harmlessBlocks, block.Text("type"))
}

// signatureOf returns what tells a thinking block from all others.
func signatureOf(block chatwire.Object) string {
	return cmp.Or(block.Text("signature"), block.Text("data"))
}

func textOf(blocks []chatwire.Object) string {
	var text strings.Builder
	for _, block := range blocks {
		if block.Text("type") == "text" {
			text.WriteString(block.Text("text"))
		}
	}
	return text.String()
}

func readToolUse(block chatwire.Object) toolcall.Call {
	call := toolcall.Call{
		ID:        block.Text("id"),
		Name:      block.Text("name"),
		Arguments: block["input"],
		Ambiguous: block.Filled("toolset_name"),
	}
	if !block.Has("input") {
		call.Arguments = []byte("{}")
	}
	return call
}

func toolUses(blocks []chatwire.Object) []toolcall.Call {
	var calls []toolcall.Call
	for _, block := range blocks {
		if isToolUse(block) {
			calls = append(calls, readToolUse(block))
		}
	}
	return calls
}

// writeToolUse returns a copy of a block with this call in it. The fields that Visto does not know stay.
func writeToolUse(original chatwire.Object, call toolcall.Call) chatwire.Object {
	block := maps.Clone(original)
	delete(block, "toolset_name")
	block.Set("id", call.ID)
	block.Set("name", call.Name)
	block["input"] = call.Arguments
	return block
}

func stoppedEarly(stopReason string) bool {
	return slices.Contains([]string{"max_tokens", "model_context_window_exceeded", "refusal"}, stopReason)
}

func readBlocks(blocks []chatwire.Object, stopReason string) replyContent {
	content := replyContent{message: object(map[string]any{"content": blocks})}
	content.Text = textOf(blocks)
	content.Calls = toolUses(blocks)
	content.CutOff = stoppedEarly(stopReason)
	for _, block := range blocks {
		if blockMayBeCall(block) && !isToolUse(block) {
			content.Unsupported = fmt.Errorf("the model's reply had a block of the type %.64q", block.Text("type"))
		}
	}
	isComplete := slices.Contains([]string{"tool_use", "end_turn", "stop_sequence", ""}, stopReason)
	if len(content.Calls) > 0 && !isComplete && !content.CutOff {
		content.failure = badReply(fmt.Sprintf(
			"the model stopped for the reason %.64q, so its calls may be incomplete, and none was used", stopReason))
	}
	return content
}

// gatedBlocks returns the blocks as the application is to get them, with nil in place of each that it does not get.
func gatedBlocks(blocks []chatwire.Object, end ending) []chatwire.Object {
	gated := make([]chatwire.Object, len(blocks))
	callIndex := 0
	for i, block := range blocks {
		replaced := end.fixedText != "" && block.Text("type") == "text"
		if !blockMayBeCall(block) && !replaced {
			gated[i] = block
		}
		if !isToolUse(block) {
			continue
		}
		if call, ok := end.released(callIndex); ok {
			gated[i] = writeToolUse(block, call.Call)
		}
		callIndex++
	}
	return gated
}

func stopReasonWith(end ending, original string) string {
	switch {
	case len(end.calls) > 0:
		return "tool_use"
	case stoppedEarly(original), end.fixedText == "" && original != "" && original != "tool_use":
		return original
	default:
		return "end_turn"
	}
}

// staleThinking returns a link for each of the blocks that is thinking.
func staleThinking(blocks []chatwire.Object) []toolcall.NewLink {
	var links []toolcall.NewLink
	for _, block := range blocks {
		if isThinking(block) {
			links = append(links, toolcall.NewLink{Link: toolcall.Link{Stale: true}, ID: signatureOf(block)})
		}
	}
	return links
}

// afterLeadingThinking leaves out the thinking at the start of a reply, ahead of all that the gate may change.
func afterLeadingThinking(blocks []chatwire.Object) []chatwire.Object {
	for len(blocks) > 0 && isThinking(blocks[0]) {
		blocks = blocks[1:]
	}
	return blocks
}

// A messagesReply is a [wholeReply] in Messages.
type messagesReply struct {
	body   []byte
	fields chatwire.Object
	blocks []chatwire.Object
	// sawMore is set if the model was given news or a round, which later requests will not have.
	sawMore  bool
	finished bool
}

func (r *messagesReply) texts() []toolcall.Text { return []toolcall.Text{{Fragment: textOf(r.blocks)}} }

func (r *messagesReply) hasCalls() bool {
	return slices.ContainsFunc(r.blocks, blockMayBeCall) || hasChatCalls(r.fields)
}

func (r *messagesReply) content() (replyContent, error) {
	if hasChatCalls(r.fields) {
		return replyContent{}, errChatCalls
	}
	content := readBlocks(r.blocks, r.fields.Text("stop_reason"))
	if r.fields.Filled("error") {
		content.failure = errBesideCalls
	}
	return content, nil
}

func (r *messagesReply) next(body []byte) bool {
	fields := chatwire.Parse(body)
	if !fields.Has("content") || fields.Filled("error") || hasChatCalls(fields) {
		return false
	}
	if r.fields.Has("usage") {
		fields.Set("usage", chatwire.Sum(r.fields.Object("usage"), fields.Object("usage")))
	}
	r.fields = fields
	r.blocks = fields.List("content")
	r.sawMore = true
	return true
}

func (r *messagesReply) unchanged() []byte { return r.body }

func (r *messagesReply) finish(end ending) []byte {
	r.finished = true
	blocks := slices.DeleteFunc(gatedBlocks(r.blocks, end), func(block chatwire.Object) bool { return block == nil })
	if end.fixedText != "" {
		blocks = append(blocks, textBlock(end.fixedText))
	}
	// A block with only the reference would be empty in later requests, which the provider refuses.
	for _, block := range slices.Backward(blocks) {
		if end.reference != "" && hasText(block) {
			block.Set("text", block.Text("text")+end.reference)
			break
		}
	}
	r.fields.Set("content", blocks)
	r.fields.Set("stop_reason", stopReasonWith(end, r.fields.Text("stop_reason")))
	r.fields.Set("visto", end.state)
	return chatwire.Encode(r.fields)
}

func (r *messagesReply) links() []toolcall.NewLink {
	switch {
	case r.sawMore:
		return staleThinking(r.blocks)
	case r.finished:
		return staleThinking(afterLeadingThinking(r.blocks))
	default:
		return nil
	}
}
