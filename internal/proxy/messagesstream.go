package proxy

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

const (
	blockStart = "content_block_start"
	blockDelta = "content_block_delta"
	blockStop  = "content_block_stop"
)

// A messagesStream is a [streamedReply] in Messages. Its events start a message, then start, fill in and stop each of
// its blocks, and end with the stop reason and the usage.
type messagesStream struct {
	typedWriter
	hasNews bool
	reply   messagesEvents
	// continued is set from the second reply on.
	continued bool
	// started is the message with which the first reply began, and opened is set once the application has it.
	started chatwire.Object
	opened  bool
	// stopped has the blocks whose end the application has.
	stopped []*part
	// earlierUsage is the sum of the replies before this one.
	earlierUsage chatwire.Object
	// stale has the links for the thinking of the replies before this one.
	stale    []toolcall.NewLink
	finished bool
}

// messagesEvents is what a [messagesStream] knows of one reply.
type messagesEvents struct {
	typedEvents
	// fragments has what the deltas have added to each member of each block.
	fragments map[blockMember]*strings.Builder
	usage     chatwire.Object
	// closing is the delta with the stop reason, or nil before that. ended is set by the last event.
	closing chatwire.Object
	ended   bool
	// reports has what the provider says, beside the stop reason, of its own changes to the request.
	reports chatwire.Object
}

type blockMember struct {
	block *part
	name  string
}

func (s *messagesStream) add(event sse.Event) eventInfo {
	reply := &s.reply
	reply.raw = append(reply.raw, event.Raw...)
	var info eventInfo
	if fields := reply.read(event); fields != nil {
		info = s.addEvent(fields, event.Data)
	}
	info.hold = reply.held
	info.ends = reply.closing != nil || reply.ended
	return info
}

func (s *messagesStream) addEvent(event chatwire.Object, data []byte) eventInfo {
	reply := &s.reply
	kind := event.Text("type")
	message := event.Object("message")
	// These are the places where a client looks for blocks, apart from the start of one.
	misplaced := slices.Concat(message.List("content"), event.Object("delta").List("content"))
	if kind != blockStart && event.Has("content_block") {
		misplaced = append(misplaced, event.Object("content_block"))
	}
	if slices.ContainsFunc(misplaced, blockMayBeCall) {
		// Nothing of the event is kept, since a later reply that fails still has its open blocks ended.
		reply.refuse()
		return eventInfo{}
	}

	text := textOf(misplaced)
	switch kind {
	case "message_start":
		if s.started == nil {
			s.started = message
		}
		reply.usage = message.Object("usage")
	case blockStart:
		block := reply.begin(event["index"], event.Object("content_block"))
		reply.held = reply.held || blockMayBeCall(block.fields)
		block.kept = append(block.kept, event)
		text = textOf([]chatwire.Object{block.fields})
	case blockDelta, blockStop:
		reply.addToBlock(event)
		text = event.Object("delta").Text("text")
	case "message_delta":
		reply.closing = event.Object("delta")
		reply.reports = reportsIn(event)
		// These counts are totals, which replace those at the start.
		usage := event.Object("usage")
		usage.FillFrom(reply.usage)
		reply.usage = usage
	case "message_stop":
		reply.ended = true
	case "error":
		reply.reported = &providerError{event: appendTyped(nil, object(map[string]any{
			"type": "error", "error": event.Object("error"),
		}))}
	default:
		if callWords.Match(data) {
			reply.refuse()
		}
	}
	return eventInfo{hasText: text != "", texts: []toolcall.Text{{Fragment: text}}}
}

// reportsIn returns only the members that are known, since a client might find a call in another.
func reportsIn(event chatwire.Object) chatwire.Object {
	reports := chatwire.Object{}
	for _, name := range []string{"context_management", "input_transformations"} {
		if event.Has(name) {
			reports[name] = event[name]
		}
	}
	return reports
}

func (r *messagesEvents) addToBlock(event chatwire.Object) {
	delta := event.Object("delta")
	block := r.partAt(event["index"])
	if block == nil || block.complete {
		r.failure = errBrokeOff
		r.held = r.held || delta.Has("partial_json")
		return
	}
	// A delta must not turn a block into a call, or one call into another.
	if delta.Has("name") || delta.Has("input") || delta.Has("id") {
		r.refuse()
		return
	}
	block.kept = append(block.kept, event)
	block.complete = event.Text("type") == blockStop
	for name := range delta {
		switch name {
		case "type":
		case "citation":
			block.fields.Set("citations", append(block.fields.List("citations"), delta.Object(name)))
		case "text", "thinking", "content", "partial_json":
			r.addFragment(blockMember{block, name}, delta.Text(name))
		default:
			block.fields[name] = delta[name]
		}
	}
}

func (r *messagesEvents) addFragment(member blockMember, fragment string) {
	if r.fragments == nil {
		r.fragments = map[blockMember]*strings.Builder{}
	}
	if r.fragments[member] == nil {
		r.fragments[member] = &strings.Builder{}
	}
	_, _ = r.fragments[member].WriteString(fragment) // A builder never fails.
}

// blocks returns the blocks with their fragments put together. An input that is not JSON becomes a string, which the
// gate refuses.
func (r *messagesEvents) blocks() []chatwire.Object {
	var blocks []chatwire.Object
	for _, p := range r.parts {
		block := maps.Clone(p.fields)
		for _, name := range []string{"text", "thinking", "content"} {
			if added := r.fragments[blockMember{p, name}]; added != nil {
				block.Set(name, block.Text(name)+added.String())
			}
		}
		input := r.input(p)
		if json.Valid([]byte(input)) {
			block["input"] = []byte(input)
		} else if input != "" {
			block.Set("input", input)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// input returns the text that the deltas have given a call's input.
func (r *messagesEvents) input(block *part) string {
	added := r.fragments[blockMember{block, "partial_json"}]
	if added == nil {
		return ""
	}
	return strings.TrimSpace(added.String())
}

func (s *messagesStream) flush() []byte {
	reply := &s.reply
	raw := reply.raw
	reply.raw = nil
	if s.continued {
		s.flushUpToLastText()
		return s.takePending()
	}
	s.opened = s.started != nil
	for _, block := range reply.parts {
		s.noteSent(block)
		s.textSent = s.textSent || reply.hasText(block)
		if block.complete && len(block.kept) > 0 {
			s.stopped = append(s.stopped, block)
		}
		block.kept = nil
	}
	return raw
}

// flushUpToLastText leaves the last text open, since a reference may have to be added to it.
func (s *messagesStream) flushUpToLastText() {
	last := s.reply.lastText()
	for _, block := range s.reply.parts {
		s.sendKept(block)
		if block == last || !block.complete {
			return
		}
		s.stop(block)
	}
}

func (r *messagesEvents) hasText(block *part) bool {
	added := r.fragments[blockMember{block, "text"}]
	return hasText(block.fields) || added != nil && added.Len() > 0
}

// lastText returns nil if the reply has no text.
func (r *messagesEvents) lastText() *part {
	for _, block := range slices.Backward(r.parts) {
		if r.hasText(block) {
			return block
		}
	}
	return nil
}

func (s *messagesStream) content() (replyContent, error) {
	reply := &s.reply
	if err := reply.err(); err != nil {
		return replyContent{}, err
	}
	stopReason := reply.closing.Text("stop_reason")
	if stopReason == "" && !reply.ended {
		return replyContent{}, errBrokeOff
	}
	// A gateway may end a stream properly after its own upstream has died. Without a stop reason, only its input can
	// show that a call is whole.
	for _, block := range reply.parts {
		if stopReason == "" && blockMayBeCall(block.fields) && !json.Valid([]byte(reply.input(block))) {
			return replyContent{}, errBrokeOff
		}
	}
	return readBlocks(reply.blocks(), stopReason), nil
}

func (s *messagesStream) next() {
	for _, block := range s.reply.parts {
		if block.sent {
			s.sendKept(block)
			s.stop(block)
		}
	}
	s.finished = true
	s.stale = s.links()
	s.continued = true
	s.needsBreak = s.textSent
	s.earlierUsage = chatwire.Sum(s.earlierUsage, s.reply.usage)
	s.reply = messagesEvents{}
}

func (s *messagesStream) finish(end ending) []byte {
	s.finished = true
	reply := &s.reply
	lastText := reply.lastText()
	for i, fields := range gatedBlocks(reply.blocks(), end) {
		block := reply.parts[i]
		if isToolUse(fields) {
			block = &part{kept: toolUseEvents(fields)}
		} else if !block.sent && (fields == nil || !block.complete && end.fixedText != "") {
			continue
		}
		s.sendKept(block)
		if block == lastText && end.fixedText == "" && end.reference != "" {
			s.sendToBlock(block, textDeltaEvent(end.reference))
		}
		s.stop(block)
	}
	if end.fixedText != "" {
		s.needsBreak = s.textSent
		start := object(map[string]any{"type": blockStart, "content_block": textBlock("")})
		block := &part{kept: []chatwire.Object{start, textDeltaEvent(end.fixedText + end.reference)}}
		s.sendKept(block)
		s.stop(block)
	}

	closing := object(map[string]any{"stop_reason": stopReasonWith(end, reply.closing.Text("stop_reason"))})
	closing.Set("stop_sequence", nil)
	closing.FillFrom(reply.closing)
	usage := chatwire.Sum(s.earlierUsage, reply.usage)
	usage.FillFrom(object(map[string]any{"output_tokens": 0}))
	last := object(map[string]any{"type": "message_delta", "delta": closing, "usage": usage})
	last.FillFrom(reply.reports)
	s.send(last)
	s.send(object(map[string]any{"type": "message_stop", "visto": end.state}))
	return s.takePending()
}

func (s *messagesStream) links() []toolcall.NewLink {
	switch {
	case s.hasNews || s.continued:
		return slices.Concat(s.stale, staleThinking(s.reply.blocks()))
	case s.finished:
		return staleThinking(afterLeadingThinking(s.reply.blocks()))
	default:
		return nil
	}
}

// send first sends the event that begins the stream, unless the application has it.
func (s *messagesStream) send(event chatwire.Object) {
	if !s.opened {
		s.opened = true
		message := object(map[string]any{"content": []any{}})
		message.FillFrom(s.started)
		s.write(object(map[string]any{"type": "message_start", "message": message}))
	}
	s.write(event)
}

// sendKept sends the events that are kept for a block, apart from the one that stops it.
func (s *messagesStream) sendKept(block *part) {
	for _, event := range block.kept {
		if event.Text("type") != blockStop {
			s.sendToBlock(block, event)
		}
	}
	block.kept = nil
}

func (s *messagesStream) stop(block *part) {
	if !slices.Contains(s.stopped, block) {
		s.stopped = append(s.stopped, block)
		s.sendToBlock(block, object(map[string]any{"type": blockStop}))
	}
}

// sendToBlock gives an event the block's place in the application's stream.
func (s *messagesStream) sendToBlock(block *part, event chatwire.Object) {
	s.noteSent(block)
	event.Set("index", block.index)
	if delta := event.Object("delta"); delta.Has("text") {
		delta.Set("text", s.setApart(delta.Text("text")))
		event.Set("delta", delta)
	}
	s.send(event)
}

func textDeltaEvent(text string) chatwire.Object {
	return object(map[string]any{"type": blockDelta, "delta": map[string]any{"type": "text_delta", "text": text}})
}

// toolUseEvents returns the events in which a provider would have sent a call.
func toolUseEvents(block chatwire.Object) []chatwire.Object {
	begun := maps.Clone(block)
	begun.Set("input", chatwire.Object{})
	delta := map[string]any{"type": "input_json_delta", "partial_json": string(block["input"])}
	return []chatwire.Object{
		object(map[string]any{"type": blockStart, "content_block": begun}),
		object(map[string]any{"type": blockDelta, "delta": delta}),
	}
}
