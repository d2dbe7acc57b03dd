package proxy

import (
	"slices"

	"github.com/visto/visto/internal/chatwire"
)

// carriers are the members of a choice that can hold calls.
var carriers = []string{"message", "delta"}

func carriesCalls(message chatwire.Object) bool {
	return message.Says("tool_calls") || message.Says("function_call")
}

// hasCalls takes a reply or one chunk of a stream.
func hasCalls(reply chatwire.Object) bool {
	return slices.ContainsFunc(reply.List("choices"), func(choice chatwire.Object) bool {
		return slices.ContainsFunc(carriers, func(name string) bool { return carriesCalls(choice.Object(name)) })
	})
}

func removeCalls(choice chatwire.Object) {
	for _, name := range carriers {
		if message := choice.Object(name); choice.Has(name) {
			delete(message, "tool_calls")
			delete(message, "function_call")
			choice.Set(name, message)
		}
	}
}

func errSeveralChoices() error {
	return badReply("MandAPI's reply has tool calls among several choices, so none was used")
}

// onlyPasses reports whether every call in a message is to one of the passthrough tools.
func (t *turn) onlyPasses(message chatwire.Object) bool {
	calls := message.List("tool_calls")
	return len(calls) > 0 && !message.Says("function_call") && !slices.ContainsFunc(calls, func(call chatwire.Object) bool { return !t.passes(call) })
}

func (t *turn) passes(call chatwire.Object) bool {
	return !call.Says("custom") && slices.Contains(t.passing, call.Object("function").Text("name"))
}

// gateReply returns the body for the application, which is the original if nothing needs the gate.
func (t *turn) gateReply(reply chatwire.Object, original []byte) ([]byte, error) {
	choices := reply.List("choices")
	if len(choices) > 1 {
		return nil, errSeveralChoices()
	}
	choice := choices[0]
	message := choice.Object("message")
	if t.onlyPasses(message) && !carriesCalls(choice.Object("delta")) {
		return original, nil
	}
	if reply.Says("error") || choice.Says("error") || choice.Text("finish_reason") == "error" {
		return nil, badReply("MandAPI reported an error beside its tool calls, so none was used")
	}
	verdict, err := t.settle(message, choice.Text("finish_reason"))
	if err != nil {
		return nil, err
	}
	removeCalls(choice)
	if message = choice.Object("message"); len(verdict.calls) > 0 {
		message.Set("tool_calls", verdict.calls)
	} else {
		message.Set("content", verdict.prose) // the model's own words may say that it is done
	}
	choice.Set("message", message)
	choice.Set("finish_reason", verdict.finishReason)
	reply.Set("choices", choices)
	return chatwire.Encode(reply), nil
}
