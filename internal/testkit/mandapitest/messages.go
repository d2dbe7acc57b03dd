package mandapitest

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file plays a provider of the Messages protocol.

type messagesRequest struct {
	System, Tools any
	Thinking      struct {
		Binding struct {
			OnMismatch string `json:"prefix_mismatch_behavior"`
		} `json:"block_binding"`
	}
	Messages []struct {
		Role    string
		Content []object
	}
}

// MessagesReply is a turn with thinking, prose and calls, which are names and arguments in turn. It refuses a call
// without a result, a result without a call, an id that is not its own, a blank text, and thinking whose prefix has
// changed since it was signed.
func MessagesReply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		prefix, err := readMessages(r)
		if err != nil {
			failure := object{"type": "invalid_request_error", "message": err.Error()}
			Raw(http.StatusBadRequest, encode(object{"type": "error", "error": failure}))(w, r)
			return
		}
		blocks := []object{{"type": "thinking", "thinking": "Hmm.", "signature": newID(sign(prefix))}}
		if prose != "" {
			blocks = append(blocks, object{"type": "text", "text": prose})
		}
		stopReason := "end_turn"
		for i := 0; i < len(calls); i += 2 {
			stopReason = "tool_use"
			var input any = calls[i+1]
			if json.Valid([]byte(calls[i+1])) {
				input = json.RawMessage(calls[i+1])
			}
			blocks = append(blocks, object{"type": "tool_use", "id": newID("toolu"), "name": calls[i], "input": input})
		}
		if streamed {
			writeEvents(w, messageEvents(blocks, stopReason))
			return
		}
		message := object{"type": "message", "role": "assistant", "content": blocks, "stop_reason": stopReason}
		message["usage"] = object{"input_tokens": 3, "output_tokens": 4}
		Typed("application/json", encode(message))(w, r)
	}
}

func sign(prefix string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(prefix))) }

// readMessages checks a request, and returns all in it that new thinking is bound to.
func readMessages(r *http.Request) (prefix string, err error) {
	var request messagesRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return "", err
	}
	if r.Header.Get("X-Api-Key") != ServiceKey {
		return "", errors.New("the key is not in x-api-key")
	}
	dropsBlocks := request.Thinking.Binding.OnMismatch == "drop_block"
	if dropsBlocks && !strings.Contains(r.Header.Get("Anthropic-Beta"), "thinking-binding-controls-2026-08-01") {
		return "", errors.New("block_binding needs its beta")
	}
	prefix = encode(request.System) + encode(request.Tools)
	for _, message := range request.Messages {
		for _, block := range message.Content {
			signature, isThinking := block["signature"].(string)
			switch {
			case block["text"] == "":
				return "", errors.New("a text must not be empty")
			case !isThinking:
				prefix += message.Role + encode(block)
			case !strings.HasPrefix(signature, sign(prefix)) && !dropsBlocks:
				return "", errors.New("the thinking block is bound to a different conversation")
			}
		}
	}
	return prefix, request.checkCalls()
}

// checkCalls requires that the results of a message's calls are at the start of the next one.
func (r messagesRequest) checkCalls() error {
	var unanswered []any
	for _, message := range r.Messages {
		for _, block := range message.Content {
			switch {
			case block["type"] == "tool_result" && slices.Contains(unanswered, block["tool_use_id"]):
				unanswered = slices.DeleteFunc(unanswered, func(id any) bool { return id == block["tool_use_id"] })
			case block["type"] == "tool_result":
				return fmt.Errorf("no call has the id %q", block["tool_use_id"])
			case message.Role == "user" && len(unanswered) > 0:
				return fmt.Errorf("%q are unanswered", unanswered)
			case block["type"] == "tool_use":
				_, isObject := block["input"].(object)
				if !isObject || !providerID.MatchString(fmt.Sprint(block["id"])) {
					return fmt.Errorf("a malformed call: %v", block)
				}
				unanswered = append(unanswered, block["id"])
			}
		}
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("%q are unanswered", unanswered)
	}
	return nil
}

func messageEvents(blocks []object, stopReason string) []object {
	message := object{"role": "assistant", "content": []any{}, "usage": object{"input_tokens": 3, "output_tokens": 1}}
	events := []object{{"type": "message_start", "message": message}, {"type": "ping"}}
	for index, block := range blocks {
		begun, deltas := splitBlock(block)
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": begun})
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
	}
	closing := object{"type": "message_delta", "delta": object{"stop_reason": stopReason}}
	closing["usage"] = object{"output_tokens": 4}
	return append(events, closing, object{"type": "message_stop"})
}

func splitBlock(block object) (begun object, deltas []object) {
	switch block["type"] {
	case "text":
		return object{"type": "text", "text": ""}, []object{{"type": "text_delta", "text": block["text"]}}
	case "thinking":
		return object{"type": "thinking", "thinking": ""}, []object{
			{"type": "thinking_delta", "thinking": block["thinking"]},
			{"type": "signature_delta", "signature": block["signature"]},
		}
	default:
		input := fmt.Sprintf("%s", block["input"])
		return object{"type": "tool_use", "id": block["id"], "name": block["name"], "input": object{}}, []object{
			{"type": "input_json_delta", "partial_json": input[:1]},
			{"type": "input_json_delta", "partial_json": input[1:]},
		}
	}
}
