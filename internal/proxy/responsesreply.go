package proxy

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// This file has a response of Responses, whether it came whole or was assembled from a stream, and what the application
// gets in its place.

func isFunctionCall(item chatwire.Object) bool { return item.Text("type") == "function_call" }

// mayBeCall is true for every output item that is not known to be harmless.
func mayBeCall(item chatwire.Object) bool { return !slices.Contains(harmlessItems, item.Text("type")) }

func readFunctionCall(item chatwire.Object) toolcall.Call {
	// The name and the arguments have the form of a function in chat completions.
	read := chatwire.ReadCall(object(map[string]any{"function": item}))
	return toolcall.Call{
		ID:        item.Text("call_id"),
		Name:      read.Name,
		Arguments: read.Arguments,
		Ambiguous: item.Filled("namespace"),
	}
}

// writeFunctionCall returns a copy of an item with this call in it. The fields that Visto does not know stay.
func writeFunctionCall(original chatwire.Object, call toolcall.Call) chatwire.Object {
	item := maps.Clone(original)
	delete(item, "namespace")
	item.Set("call_id", call.ID)
	item.Set("name", call.Name)
	item.Set("arguments", string(call.Arguments))
	return item
}

func outputText(text string) chatwire.Object {
	return object(map[string]any{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": []any{}})
}

// ownMessage returns an item with a text of Visto's.
func ownMessage(text string) chatwire.Object {
	return object(map[string]any{
		"type":    "message",
		"id":      ownItemPrefix + strings.ToLower(rand.Text()),
		"role":    "assistant",
		"status":  "completed",
		"content": []chatwire.Object{outputText(text)},
	})
}

func hasProse(item chatwire.Object) bool {
	return item.Text("type") == "message" && chatwire.Prose(item) != ""
}

// withReference returns a copy of a message with the reference at the end of its text. It gets no message or part of
// its own, since some frameworks show only the last.
func withReference(original chatwire.Object, reference string) chatwire.Object {
	item := maps.Clone(original)
	contents := item.List("content")
	for _, content := range slices.Backward(contents) {
		if content.Filled("text") {
			content.Set("text", content.Text("text")+reference)
			item.Set("content", contents)
			break
		}
	}
	return item
}

// A response is one reply of the model, with the items of its output.
type response struct {
	fields chatwire.Object
	items  []chatwire.Object
}

func newResponse(fields chatwire.Object) response {
	return response{fields: fields, items: fields.List("output")}
}

func (r response) calls() []toolcall.Call {
	var calls []toolcall.Call
	for _, item := range r.items {
		if isFunctionCall(item) {
			calls = append(calls, readFunctionCall(item))
		}
	}
	return calls
}

func (r response) text() string {
	var text strings.Builder
	for _, item := range r.items {
		if item.Text("type") == "message" {
			text.WriteString(chatwire.Prose(item))
		}
	}
	return text.String()
}

func (r response) hasFailed() bool {
	status := r.fields.Text("status")
	return r.fields.Filled("error") || status != "" && status != "completed" && status != "incomplete"
}

func (r response) isCutOff() bool { return r.fields.Text("status") == "incomplete" }

func (r response) content() replyContent {
	content := replyContent{message: object(map[string]any{"output": r.items})}
	content.Text = r.text()
	content.Calls = r.calls()
	content.CutOff = r.isCutOff()
	for _, item := range r.items {
		if mayBeCall(item) && !isFunctionCall(item) {
			content.Unsupported = fmt.Errorf("the model's reply had an item of the type %.64q", item.Text("type"))
		}
		if isFunctionCall(item) && item.Text("status") == "incomplete" {
			content.CutOff = true
		}
	}
	if r.hasFailed() {
		content.failure = errBesideCalls
	}
	return content
}

// gatedItems returns the items as the application is to get them, with nil in place of each that it does not get.
func (r response) gatedItems(end ending) []chatwire.Object {
	gated := make([]chatwire.Object, len(r.items))
	callIndex := 0
	for i, item := range r.items {
		replaced := end.fixedText != "" && item.Text("type") == "message"
		if !mayBeCall(item) && !replaced {
			gated[i] = item
		}
		if !isFunctionCall(item) {
			continue
		}
		if call, ok := end.released(callIndex); ok {
			gated[i] = writeFunctionCall(item, call.Call)
			r.keepReasoning(gated, i)
		}
		callIndex++
	}
	return gated
}

// keepReasoning gives the released call at this index the item id of a withheld call, if it takes that call's place
// behind a reasoning item. The provider takes reasoning back only ahead of the id that followed it.
func (r response) keepReasoning(gated []chatwire.Object, index int) {
	first := index
	for first > 0 && gated[first-1] == nil && isFunctionCall(r.items[first-1]) {
		first--
	}
	if first > 0 && r.items[first-1].Text("type") == "reasoning" && r.items[first].Has("id") {
		gated[index]["id"] = r.items[first]["id"]
	}
}

// A gatedResponse is the one response that the application gets for a turn in which a reply was gated.
type gatedResponse struct {
	// id is the one that the application knows, and last is the provider's last usable response.
	id   string
	last response
	// earlier has the items of the provider's other responses, some of which a stream has passed on.
	earlier []chatwire.Object
	output  []chatwire.Object
	usage   chatwire.Object
	end     ending
}

func (g gatedResponse) encode(request *responsesRequest) chatwire.Object {
	fields := maps.Clone(g.last.fields)
	request.restoreEcho(fields)
	// Some gateways repeat the text in a field that the SDKs would otherwise compute.
	delete(fields, "output_text")
	fields.Set("id", g.id)
	fields.Set("output", g.output)
	if len(g.usage) > 0 {
		fields.Set("usage", g.usage)
	}
	fields.Set("visto", g.end.state)
	return fields
}

func (g gatedResponse) links(request *responsesRequest) []toolcall.NewLink {
	links := g.staleReasoning()
	if !request.isStored() {
		return links
	}
	chain := toolcall.NewLink{ID: g.id, Continues: true}
	if id := g.last.fields.Text("id"); id != g.id {
		chain.ProviderID = id
	}
	for index, call := range g.last.calls() {
		_, isReleased := g.end.released(index)
		if !isReleased && call.ID != "" {
			chain.Withheld = append(chain.Withheld, call.ID)
		}
	}
	links = append(links, chain)

	// Some clients send a message back as its id alone, which then has to stand for its reference and a fixed text.
	if g.end.fixedText == "" && g.end.reference == "" {
		return links
	}
	for _, item := range slices.Backward(g.output) {
		if hasProse(item) {
			link := toolcall.Link{FixedText: g.end.fixedText}
			return append(links, toolcall.NewLink{Link: link, ID: item.Text("id"), Continues: g.end.reference != ""})
		}
	}
	return links
}

// staleReasoning returns a link for each reasoning item that the application gets without the item that followed it.
func (g gatedResponse) staleReasoning() []toolcall.NewLink {
	original := slices.Concat(g.earlier, g.last.items)
	var links []toolcall.NewLink
	for _, item := range g.output {
		id := item.Text("id")
		if item.Text("type") == "reasoning" && idAfter(g.output, id) != idAfter(original, id) {
			links = append(links, toolcall.NewLink{Link: toolcall.Link{Stale: true}, ID: id})
		}
	}
	return links
}

// idAfter returns the id of the first item after the one with this id that is not more reasoning, or "".
func idAfter(items []chatwire.Object, id string) string {
	passed := false
	for _, item := range items {
		if passed && item.Text("type") != "reasoning" {
			return item.Text("id")
		}
		passed = passed || item.Text("id") == id
	}
	return ""
}

// unchangedLinks is for a response that needed no gate. It only passes the scope along the chain.
func (r *responsesRequest) unchangedLinks(id string) []toolcall.NewLink {
	if !r.isStored() {
		return nil
	}
	return []toolcall.NewLink{{ID: id, Continues: true}}
}

// A responsesReply is a [wholeReply] in Responses.
type responsesReply struct {
	request *responsesRequest
	body    []byte
	hasNews bool
	last    response
	// earlierUsage is the sum of the replies before the last.
	earlierUsage chatwire.Object
	// gated is nil unless the reply was finished.
	gated *gatedResponse
}

func (r *responsesReply) texts() []toolcall.Text { return []toolcall.Text{{Fragment: r.last.text()}} }

func (r *responsesReply) hasCalls() bool {
	return slices.ContainsFunc(r.last.items, mayBeCall) || hasChatCalls(r.last.fields)
}

func (r *responsesReply) content() (replyContent, error) {
	if hasChatCalls(r.last.fields) {
		return replyContent{}, errChatCalls
	}
	return r.last.content(), nil
}

func (r *responsesReply) next(body []byte) bool {
	next := newResponse(chatwire.Parse(body))
	if len(next.items) == 0 || next.hasFailed() || hasChatCalls(next.fields) {
		return false
	}
	r.earlierUsage = chatwire.Sum(r.earlierUsage, r.last.fields.Object("usage"))
	r.last = next
	return true
}

func (r *responsesReply) unchanged() []byte {
	if !r.hasNews || !r.last.fields.Has("instructions") {
		return r.body
	}
	r.request.restoreEcho(r.last.fields)
	return chatwire.Encode(r.last.fields)
}

func (r *responsesReply) finish(end ending) []byte {
	output := slices.DeleteFunc(r.last.gatedItems(end), func(item chatwire.Object) bool { return item == nil })
	if end.fixedText != "" {
		output = append(output, ownMessage(end.fixedText))
	}
	for i, item := range slices.Backward(output) {
		if end.reference != "" && hasProse(item) {
			output[i] = withReference(item, end.reference)
			break
		}
	}
	r.gated = &gatedResponse{
		id:     r.last.fields.Text("id"),
		last:   r.last,
		output: output,
		usage:  chatwire.Sum(r.earlierUsage, r.last.fields.Object("usage")),
		end:    end,
	}
	return chatwire.Encode(r.gated.encode(r.request))
}

func (r *responsesReply) links() []toolcall.NewLink {
	if r.gated == nil {
		return r.request.unchangedLinks(r.last.fields.Text("id"))
	}
	return r.gated.links(r.request)
}
