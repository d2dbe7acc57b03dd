package proxy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// This file reads the events of a reply in Responses, and finds whatever in them may be a call.

const (
	itemAdded    = "response.output_item.added"
	itemDone     = "response.output_item.done"
	contentAdded = "response.content_part.added"
	contentDone  = "response.content_part.done"
	textDelta    = "response.output_text.delta"
	textDone     = "response.output_text.done"
	// argumentsEvent starts the types of the events that fill in a call.
	argumentsEvent = "response.function_call_arguments."
)

var (
	// harmlessEvent matches the types of the events that carry the response, an item or a piece of a harmless item.
	harmlessEvent = regexp.MustCompile(`^(error|keepalive|ping|response\.(` +
		`created|queued|in_progress|completed|incomplete|failed|` +
		`(output_item|content_part|output_text|refusal|reasoning\w*|compaction|audio|mcp_\w+|` +
		`web_search_call|file_search_call|code_interpreter_call\w*|image_generation_call)\..+))$`)
	// callWords matches an event of another type that may have to do with a call. Gateways add events of their own.
	callWords = regexp.MustCompile(`_call|call_|tool_use|arguments|"input"|\\u00`)
)

// responsesEvents is what a [responsesStream] knows of one reply.
type responsesEvents struct {
	typedEvents
	// final is the response in the last event, or nil before that.
	final chatwire.Object
	// nextSequence follows the number of the last event.
	nextSequence int
	// mentioned has every item that may be a call, from wherever in the events it was.
	mentioned []chatwire.Object
}

func (s *responsesStream) add(event sse.Event) eventInfo {
	reply := &s.reply
	var info eventInfo
	raw := event.Raw
	if fields := reply.read(event); fields != nil {
		info = s.addEvent(fields, event.Data)
		if echo := fields.Object("response"); s.hasNews && echo.Has("instructions") {
			s.request.restoreEcho(echo)
			fields.Set("response", echo)
			raw = appendTyped(nil, fields)
		}
	}
	reply.raw = append(reply.raw, raw...)
	info.hold = reply.held
	info.ends = reply.final != nil
	return info
}

func (s *responsesStream) addEvent(event chatwire.Object, data []byte) eventInfo {
	reply := &s.reply
	kind := event.Text("type")
	if number, err := strconv.Atoi(string(event["sequence_number"])); err == nil {
		reply.nextSequence = number + 1
	}
	whole := newResponse(event.Object("response"))
	if event.Has("item") {
		whole.items = append(whole.items, event.Object("item"))
	}
	for _, item := range whole.items {
		if mayBeCall(item) {
			reply.held = true
			reply.mentioned = append(reply.mentioned, item)
		}
	}
	isArguments := strings.HasPrefix(kind, argumentsEvent)
	if isArguments && event.Has("name") {
		call := object(map[string]any{"type": "function_call", "name": event["name"]})
		reply.mentioned = append(reply.mentioned, call)
	}
	if !harmlessEvent.MatchString(kind) && callWords.Match(data) {
		reply.held = true
		if !isArguments {
			reply.mentioned = append(reply.mentioned, object(map[string]any{"type": kind}))
		}
	}

	switch {
	case kind == "error" || kind == "response.failed" || event.Filled("error"):
		reply.reported = &providerError{event: withoutOutput(event, s.request)}
	case kind == "response.completed" || kind == "response.incomplete":
		reply.final = whole.fields
		// Some gateways leave out the first event.
		if s.created == nil {
			s.created = whole.fields
		}
	case kind == "response.created" && s.created == nil:
		s.created = whole.fields
	case event.Has("output_index") || event.Has("item") || event.Has("item_id"):
		s.addToItem(event)
	}

	info := eventInfo{texts: []toolcall.Text{{Part: wholeText, Fragment: whole.text() + event.Text("text")}}}
	if kind == textDelta {
		info.hasText = event.Filled("delta")
		info.texts = append(info.texts, toolcall.Text{Fragment: event.Text("delta")})
	}
	return info
}

// withoutOutput returns an event that reports an error, with nothing in it that could be a call.
func withoutOutput(original chatwire.Object, request *responsesRequest) []byte {
	event := maps.Clone(original)
	delete(event, "item")
	if event.Text("type") != "response.failed" {
		event.Set("type", "error")
	}
	if event.Has("response") {
		failed := event.Object("response")
		failed.Set("output", []any{})
		request.restoreEcho(failed)
		event.Set("response", failed)
	}
	return appendTyped(nil, event)
}

func (s *responsesStream) addToItem(event chatwire.Object) {
	reply := &s.reply
	kind := event.Text("type")
	if !event.Has("output_index") {
		event["output_index"] = reply.inferIndex(event)
	}
	// Some gateways leave out an index that is zero.
	if slices.Contains([]string{contentAdded, textDelta, textDone, contentDone}, kind) {
		event.FillFrom(chatwire.Object{"content_index": []byte("0")})
	}
	item := reply.partAt(event["output_index"])
	// Some gateways send an item only once it is done.
	if kind == itemAdded || kind == itemDone && item == nil {
		item = reply.begin(event["output_index"], event.Object("item"))
	}
	if item == nil {
		reply.failure = errBrokeOff
		return
	}
	if kind == itemDone {
		if event.Object("item").Text("type") != item.fields.Text("type") {
			reply.failure = errBrokeOff
			return
		}
		item.fields = event.Object("item")
		item.complete = true
	}
	// A call is written anew from its item, so none of its events is needed.
	carriesCall := event.Has("response") || event.Has("item") && mayBeCall(event.Object("item"))
	if !mayBeCall(item.fields) && harmlessEvent.MatchString(kind) && !carriesCall {
		item.kept = append(item.kept, event)
	}
}

// inferIndex is for an event without an index. Some gateways leave out only one that is zero. llama.cpp leaves out all
// of them, so its items are known by their ids, and some of its versions give a call no id but its call_id.
func (r *responsesEvents) inferIndex(event chatwire.Object) []byte {
	item := event.Object("item")
	id := cmp.Or(event.Text("item_id"), item.Text("id"), item.Text("call_id"))
	kind := event.Text("type")
	anyOpen := false
	for _, p := range slices.Backward(r.parts) {
		isNamed := id != "" && (id == p.fields.Text("id") || id == p.fields.Text("call_id"))
		if isNamed && kind != itemAdded {
			return []byte(p.place)
		}
		anyOpen = anyOpen || !p.complete
	}
	if kind == itemAdded || kind == itemDone && !anyOpen {
		return []byte(strconv.Itoa(len(r.parts)))
	}
	return []byte("0")
}

func (s *responsesStream) content() (replyContent, error) {
	reply := &s.reply
	if err := reply.err(); err != nil {
		return replyContent{}, err
	}
	if reply.final == nil {
		return replyContent{}, errBrokeOff
	}
	// The last event completes the items that the events before it left open, or left out.
	for i, repeated := range reply.final.List("output") {
		if i == len(reply.parts) {
			reply.parts = append(reply.parts, &part{fields: repeated})
		}
		if item := reply.parts[i]; !item.complete && item.fields.Text("type") == repeated.Text("type") {
			item.fields = repeated
			item.complete = true
		}
	}
	whole := reply.response()
	isBroken := func(item *part) bool { return mayBeCall(item.fields) && !item.complete }
	if whole.hasFailed() || !whole.isCutOff() && slices.ContainsFunc(reply.parts, isBroken) {
		reply.failure = errBrokeOff
		return replyContent{}, reply.failure
	}
	content := whole.content()
	for _, item := range reply.mentioned {
		isSame := func(call toolcall.Call) bool { return call.Name == item.Text("name") }
		if !isFunctionCall(item) || item.Filled("namespace") || !slices.ContainsFunc(content.Calls, isSame) {
			content.irregular = true
		}
	}
	return content, nil
}

func (r *responsesEvents) response() response {
	whole := response{fields: r.final}
	for _, item := range r.parts {
		whole.items = append(whole.items, item.fields)
	}
	return whole
}

func (r *responsesEvents) isUsable() bool { return r.final != nil && r.err() == nil }
