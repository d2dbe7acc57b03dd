package mandapitest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// This file plays a provider of the Responses protocol.

// An object is a JSON object as a stand-in reads or writes it.
type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value) // it has only strings, numbers and JSON that was decoded
	return string(encoded)
}

var lastID atomic.Int64

func newID(prefix string) string { return fmt.Sprint(prefix, "_", lastID.Add(1)) }

// writeEvents sends events that are named after their types.
func writeEvents(w http.ResponseWriter, events []object) {
	var stream strings.Builder
	for _, event := range events {
		fmt.Fprintf(&stream, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
	Typed("text/event-stream", stream.String())(w, nil)
}

// Responses is a provider that stores its responses. It refuses an id that it does not know, a call without a result,
// a result without a call, and reasoning without the item that followed it. Its zero value is ready for use.
type Responses struct {
	mu sync.Mutex
	// conversations has the input and the output of each response, with all that came before them.
	conversations map[string][]object
	items         map[string]object
	// followers has the id of the item that followed each reasoning item.
	followers map[string]any
}

// Reply is a turn with reasoning, prose and calls, which are names and arguments in turn.
func (p *Responses) Reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request responsesRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			Fault(http.StatusBadRequest, "invalid_request_error", err.Error())(w, r)
			return
		}
		response, err := p.respond(request, outputItems(prose, calls))
		if err != nil {
			Fault(http.StatusBadRequest, "invalid_request_error", err.Error())(w, r)
			return
		}
		if streamed {
			writeEvents(w, responseEvents(response))
		} else {
			Typed("application/json", encode(response))(w, r)
		}
	}
}

type responsesRequest struct {
	Instructions any
	Input        []object
	Previous     string `json:"previous_response_id"`
}

// Conversation returns all that the model has read and written up to the end of a response, as JSON.
func (p *Responses) Conversation(id string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return encode(p.conversations[id])
}

func (p *Responses) respond(request responsesRequest, output []object) (object, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.items == nil {
		p.conversations = map[string][]object{}
		p.items = map[string]object{}
		p.followers = map[string]any{}
	}
	conversation, err := p.read(request)
	if err != nil {
		return nil, err
	}
	if err := p.check(conversation); err != nil {
		return nil, err
	}

	id := newID("resp")
	p.conversations[id] = slices.Concat(conversation, output)
	for _, item := range output {
		p.items[fmt.Sprint(item["id"])] = item
	}
	if len(output) > 0 {
		p.followers[fmt.Sprint(output[0]["id"])] = output[1]["id"]
	}
	response := object{"id": id, "object": "response", "status": "completed", "output": output}
	response["usage"] = object{"total_tokens": 7}
	response["instructions"] = request.Instructions
	return response, nil
}

// read returns the previous response's conversation and the input, with each item in place of a reference to it.
func (p *Responses) read(request responsesRequest) ([]object, error) {
	earlier, isKnown := p.conversations[request.Previous]
	if request.Previous != "" && !isKnown {
		return nil, fmt.Errorf("the response %q is not found", request.Previous)
	}
	conversation := slices.Clone(earlier)
	for _, item := range request.Input {
		stored, isKnown := p.items[fmt.Sprint(item["id"])]
		if item["id"] != nil && !isKnown {
			return nil, fmt.Errorf("the item %q is not found", item["id"])
		}
		if item["type"] == "item_reference" {
			item = stored
		}
		conversation = append(conversation, item)
	}
	return conversation, nil
}

func (p *Responses) check(conversation []object) error {
	unanswered := map[any]bool{}
	for i, item := range conversation {
		switch item["type"] {
		case "reasoning":
			if i+1 == len(conversation) || conversation[i+1]["id"] != p.followers[fmt.Sprint(item["id"])] {
				return fmt.Errorf("the reasoning %q lacks the item that followed it", item["id"])
			}
		case "function_call":
			if !providerID.MatchString(fmt.Sprint(item["call_id"])) {
				return fmt.Errorf("the id %q is not one of ours", item["call_id"])
			}
			unanswered[item["call_id"]] = true
		case "function_call_output":
			if !unanswered[item["call_id"]] {
				return fmt.Errorf("no call has the id %q", item["call_id"])
			}
			delete(unanswered, item["call_id"])
		}
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("%v are unanswered", unanswered)
	}
	return nil
}

func outputItems(prose string, calls []string) []object {
	var items []object
	if prose != "" {
		content := []object{{"type": "output_text", "text": prose, "annotations": []any{}}}
		items = append(items, object{"type": "message", "id": newID("msg"), "role": "assistant", "content": content})
	}
	for i := 0; i < len(calls); i += 2 {
		items = append(items, object{
			"type": "function_call", "id": newID("fc"), "call_id": newID("call"),
			"name": calls[i], "arguments": calls[i+1],
		})
	}
	if len(items) == 0 {
		return []object{}
	}
	reasoning := object{"type": "reasoning", "id": newID("rs"), "summary": []any{}, "encrypted_content": "c2VhbGVk"}
	return slices.Insert(items, 0, reasoning)
}

func responseEvents(response object) []object {
	created := object{"id": response["id"], "output": []any{}, "instructions": response["instructions"]}
	events := []object{{"type": "response.created", "response": created}}
	output, _ := response["output"].([]object)
	for index, item := range output {
		for _, event := range itemEvents(item) {
			event["output_index"] = index
			events = append(events, event)
		}
	}
	events = append(events, object{"type": "response.completed", "response": response})
	for number, event := range events {
		event["sequence_number"] = number
	}
	return events
}

func itemEvents(item object) []object {
	begun := maps.Clone(item)
	events := []object{{"type": "response.output_item.added", "item": begun}}
	if content, isMessage := item["content"].([]object); isMessage {
		begun["content"] = []any{}
		blank := object{"type": "output_text", "text": ""}
		events = append(events,
			object{"type": "response.content_part.added", "content_index": 0, "part": blank},
			object{"type": "response.output_text.delta", "content_index": 0, "delta": content[0]["text"]},
			object{"type": "response.output_text.done", "content_index": 0, "text": content[0]["text"]},
			object{"type": "response.content_part.done", "content_index": 0, "part": content[0]})
	}
	if arguments, isCall := item["arguments"].(string); isCall {
		begun["arguments"] = ""
		events = append(events,
			object{"type": "response.function_call_arguments.delta", "delta": arguments[:1]},
			object{"type": "response.function_call_arguments.delta", "delta": arguments[1:]},
			object{"type": "response.function_call_arguments.done", "arguments": arguments})
	}
	return append(events, object{"type": "response.output_item.done", "item": item})
}
