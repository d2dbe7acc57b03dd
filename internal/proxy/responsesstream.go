package proxy

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/toolcall"
)

// This file writes the one stream that the application gets in Responses, of all the replies of a turn.

// A responsesStream is a [streamedReply] in Responses. Its events add items to a response, fill them in and end them,
// and the last one repeats the whole response.
type responsesStream struct {
	typedWriter
	request *responsesRequest
	hasNews bool
	reply   responsesEvents
	// continued is set from the second reply on.
	continued bool
	// created is the response with which the first reply began. Clients refuse a stream in which its id changes.
	created chatwire.Object
	// opened is set once the application has that response, and sequence is the number of its next event.
	opened   bool
	sequence int
	// texts has what the application has been sent of each text.
	texts map[textPlace]*strings.Builder
	// ended has the items that the application has got the end of, as it got them.
	ended []endedItem

	// last is the last usable reply before this one, and earlier has the items of those before that.
	last         response
	earlier      []chatwire.Object
	earlierUsage chatwire.Object
	// gated is nil unless the stream was finished.
	gated *gatedResponse
}

// A textPlace names one of the texts of an item.
type textPlace struct {
	item    *part
	content string
}

type endedItem struct {
	part   *part
	fields chatwire.Object
}

func (s *responsesStream) flush() []byte {
	reply := &s.reply
	raw := reply.raw
	reply.raw = nil
	if s.continued {
		s.flushUpToLastText()
		return s.takePending()
	}
	s.opened = s.created != nil
	s.sequence = reply.nextSequence
	for _, item := range reply.parts {
		s.noteSent(item)
		for _, event := range item.kept {
			s.noteEvent(item, event)
		}
		item.kept = nil
	}
	return raw
}

// flushUpToLastText leaves the last text open, since a reference may have to be added to it.
func (s *responsesStream) flushUpToLastText() {
	last := s.lastMessage()
	for _, item := range s.reply.parts {
		if item == last {
			s.sendKept(item, textEnd(item.kept))
			return
		}
		s.sendKept(item, len(item.kept))
	}
}

// lastMessage returns the reply's last message that has text or may yet get some, or nil.
func (s *responsesStream) lastMessage() *part {
	for _, item := range slices.Backward(s.reply.parts) {
		if hasProse(item.fields) || item.fields.Text("type") == "message" && !item.complete {
			return item
		}
	}
	return nil
}

// textEnd returns where, in a message's events, those begin that end its last text.
func textEnd(events []chatwire.Object) int {
	end := len(events)
	for end > 0 && slices.Contains([]string{textDone, contentDone, itemDone}, events[end-1].Text("type")) {
		end--
	}
	return end
}

func (s *responsesStream) next() {
	for _, item := range s.reply.parts {
		if item.sent {
			s.sendRest(item, "")
		}
	}
	s.noteReply()
	s.continued = true
	s.needsBreak = s.textSent
	s.reply = responsesEvents{}
}

// noteReply makes the reply the last one, unless it broke off. The provider has then not stored it either.
func (s *responsesStream) noteReply() {
	if !s.reply.isUsable() {
		return
	}
	s.earlier = append(s.earlier, s.last.items...)
	s.last = s.reply.response()
	s.earlierUsage = chatwire.Sum(s.earlierUsage, s.reply.final.Object("usage"))
}

func (s *responsesStream) finish(end ending) []byte {
	lastMessage := s.lastMessage()
	for i, fields := range s.reply.response().gatedItems(end) {
		item := s.reply.parts[i]
		switch {
		case item == lastMessage && end.fixedText == "":
			s.sendRest(item, end.reference)
		case item.sent:
			s.sendRest(item, "")
		case fields != nil && s.reply.isUsable():
			s.sendRest(&part{fields: fields, kept: item.kept}, "")
		}
	}
	if end.fixedText != "" {
		s.needsBreak = s.textSent
		s.sendRest(&part{fields: ownMessage(end.fixedText + end.reference)}, "")
	}

	s.noteReply()
	s.gated = &gatedResponse{
		id:      s.created.Text("id"),
		last:    s.last,
		earlier: s.earlier,
		usage:   s.earlierUsage,
		end:     end,
	}
	slices.SortStableFunc(s.ended, func(a, b endedItem) int { return a.part.index - b.part.index })
	for _, item := range s.ended {
		s.gated.output = append(s.gated.output, item.fields)
	}
	kind := "response.completed"
	if s.last.isCutOff() {
		kind = "response.incomplete"
	}
	s.send(object(map[string]any{"type": kind, "response": s.gated.encode(s.request), "visto": end.state}))
	return s.takePending()
}

func (s *responsesStream) links() []toolcall.NewLink {
	if s.gated == nil {
		return s.request.unchangedLinks(s.created.Text("id"))
	}
	return s.gated.links(s.request)
}

// open sends the event that begins the stream, unless the application has it.
func (s *responsesStream) open() {
	if s.opened {
		return
	}
	s.opened = true
	begun := maps.Clone(s.created)
	s.request.restoreEcho(begun)
	begun.Set("status", "in_progress")
	begun.Set("output", []any{})
	s.send(object(map[string]any{"type": "response.created", "response": begun}))
}

func (s *responsesStream) send(event chatwire.Object) {
	s.open()
	event.Set("sequence_number", s.sequence)
	s.sequence++
	s.write(event)
}

// sendRest sends what the application lacks of an item, with the reference at the end of its text.
func (s *responsesStream) sendRest(item *part, reference string) {
	if slices.ContainsFunc(s.ended, func(ended endedItem) bool { return ended.part == item }) {
		return
	}
	if !item.sent && (len(item.kept) == 0 || item.kept[0].Text("type") != itemAdded) {
		item.kept = eventsOf(item.fields)
	}
	s.sendKept(item, textEnd(item.kept))
	if reference != "" {
		s.sendReference(item, reference)
	}
	if len(item.kept) == 0 || item.kept[len(item.kept)-1].Text("type") != itemDone {
		item.kept = append(item.kept, object(map[string]any{"type": itemDone, "item": item.fields}))
	}
	s.sendKept(item, len(item.kept))
}

func (s *responsesStream) sendReference(item *part, reference string) {
	for index, content := range slices.Backward(item.fields.List("content")) {
		if !content.Filled("text") {
			continue
		}
		// The text of a provider that sends no fragments has to go ahead of the reference.
		if s.texts[textPlace{item, strconv.Itoa(index)}] == nil {
			reference = content.Text("text") + reference
		}
		s.sendToItem(item, textEvent(textDelta, item.fields, index, "delta", reference))
		return
	}
}

// sendKept sends the first of the events that are kept for an item.
func (s *responsesStream) sendKept(item *part, count int) {
	for _, event := range item.kept[:count] {
		s.sendToItem(item, event)
	}
	item.kept = item.kept[count:]
}

// sendToItem gives an event the item's place in the application's stream. An event that repeats a text gets it as it
// was sent.
func (s *responsesStream) sendToItem(item *part, event chatwire.Object) {
	s.noteSent(item)
	event.Set("output_index", item.index)
	sent := s.texts[textPlace{item, string(event["content_index"])}]
	switch kind := event.Text("type"); {
	case kind == textDelta:
		event.Set("delta", s.setApart(event.Text("delta")))
	case kind == textDone && sent != nil:
		event.Set("text", sent.String())
	case kind == contentDone && sent != nil:
		content := event.Object("part")
		content.Set("text", sent.String())
		event.Set("part", content)
	case kind == itemDone:
		event.Set("item", s.withSentTexts(item, event.Object("item")))
	}
	s.noteEvent(item, event)
	s.send(event)
}

func (s *responsesStream) withSentTexts(item *part, fields chatwire.Object) chatwire.Object {
	contents := fields.List("content")
	for index := 0; ; index++ {
		sent := s.texts[textPlace{item, strconv.Itoa(index)}]
		if sent == nil && index >= len(contents) {
			return fields
		}
		if index == len(contents) {
			// The message broke off before the provider repeated its text.
			contents = append(contents, outputText(""))
		}
		if sent != nil {
			contents[index].Set("text", sent.String())
			fields.Set("content", contents)
		}
	}
}

// noteEvent remembers what the application has got of an item.
func (s *responsesStream) noteEvent(item *part, event chatwire.Object) {
	switch event.Text("type") {
	case textDelta:
		place := textPlace{item, string(event["content_index"])}
		if s.texts[place] == nil {
			s.texts[place] = &strings.Builder{}
		}
		_, _ = s.texts[place].WriteString(event.Text("delta")) // A builder never fails.
		s.textSent = s.textSent || event.Filled("delta")
	case itemDone:
		s.ended = append(s.ended, endedItem{part: item, fields: event.Object("item")})
	}
}

// eventsOf returns the events in which a provider would have sent an item.
func eventsOf(item chatwire.Object) []chatwire.Object {
	begun := maps.Clone(item)
	var filling []chatwire.Object
	switch item.Text("type") {
	case "function_call":
		begun.Set("status", "in_progress")
		begun.Set("arguments", "")
		id := item.Text("id")
		delta := map[string]any{"type": argumentsEvent + "delta", "item_id": id, "delta": item["arguments"]}
		done := map[string]any{
			"type": argumentsEvent + "done", "item_id": id, "name": item["name"], "arguments": item["arguments"],
		}
		filling = append(filling, object(delta), object(done))
	case "message":
		begun.Set("status", "in_progress")
		begun.Set("content", []any{})
		for index, content := range item.List("content") {
			filling = append(filling, contentEvents(item, index, content)...)
		}
	}
	first := object(map[string]any{"type": itemAdded, "item": begun})
	last := object(map[string]any{"type": itemDone, "item": item})
	return slices.Concat([]chatwire.Object{first}, filling, []chatwire.Object{last})
}

func contentEvents(message chatwire.Object, index int, content chatwire.Object) []chatwire.Object {
	done := textEvent(contentDone, message, index, "part", content)
	if content.Text("type") != "output_text" {
		return []chatwire.Object{textEvent(contentAdded, message, index, "part", content), done}
	}
	return []chatwire.Object{
		textEvent(contentAdded, message, index, "part", outputText("")),
		textEvent(textDelta, message, index, "delta", content.Text("text")),
		textEvent(textDone, message, index, "text", content.Text("text")),
		done,
	}
}

// textEvent returns an event about one of a message's texts, with one more member.
func textEvent(kind string, message chatwire.Object, index int, name string, value any) chatwire.Object {
	event := object(map[string]any{"type": kind, "item_id": message.Text("id"), "content_index": index, name: value})
	if kind == textDelta || kind == textDone {
		event.Set("logprobs", []any{})
	}
	return event
}
