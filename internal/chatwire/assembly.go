package chatwire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// An Assembly puts a streamed message together from its deltas.
type Assembly struct {
	// texts has the members that are strings, which grow with each delta.
	texts map[string]*strings.Builder
	// arrays has the members that are arrays, which grow too.
	arrays map[string][]json.RawMessage
	// others has the remaining members, each with its last value.
	others       Object
	calls        []*partialCall
	finishReason string
}

// A partialCall is one fragment of a call, or all of its fragments so far.
type partialCall struct {
	index, id, name string
	arguments       []byte
	// others and function keep the members of the call and of its function, including those that Visto does not know.
	others, function Object
	// follows is the call before this one, if that has the same name and no other id.
	follows *partialCall
}

func (c *partialCall) hasArguments() bool { return len(bytes.TrimSpace(c.arguments)) > 0 }

// isWhole looks at the last byte first, so that a long call is not parsed again for each of its fragments.
func (c *partialCall) isWhole() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && json.Valid(c.arguments)
}

// onlyRepeats reports whether what looked like the start of a call was the end of the one before. Some providers send
// the name with every fragment, even an empty last one, and some end by sending the whole call again.
func (c *partialCall) onlyRepeats() bool {
	if c.follows == nil {
		return false
	}
	return !c.hasArguments() || c.id != "" && c.id == c.follows.id && bytes.Equal(c.arguments, c.follows.arguments)
}

// Add takes the next delta, and the finish reason that came with it, if any.
func (a *Assembly) Add(delta Object, finishReason string) {
	// That the model finished its prose, in a choice of its own, says nothing of a call that comes afterwards.
	if delta.Filled("tool_calls") && isComplete(a.finishReason) {
		a.finishReason = ""
	}
	a.finishReason = worseReason(a.finishReason, finishReason)

	if a.texts == nil {
		a.texts = map[string]*strings.Builder{}
		a.arrays = map[string][]json.RawMessage{}
		a.others = Object{}
	}
	for name, value := range delta {
		switch {
		case !delta.Has(name) || name == "role":
			// Some providers repeat the role in every delta, so it must not be joined like a text.
		case name == "tool_calls":
			for _, fragment := range delta.List(name) {
				a.addCall(fragment)
			}
		case value[0] == '"':
			if a.texts[name] == nil {
				a.texts[name] = &strings.Builder{}
			}
			_, _ = a.texts[name].WriteString(delta.Text(name))
		case value[0] == '[':
			var items []json.RawMessage
			_ = json.Unmarshal(value, &items) // It is an array that was parsed once already.
			a.arrays[name] = append(a.arrays[name], items...)
		default:
			a.others[name] = value
		}
	}
}

func (a *Assembly) addCall(fragment Object) {
	function := fragment.Object("function")
	next := &partialCall{
		id:        fragment.Text("id"),
		name:      function.Text("name"),
		arguments: []byte(argumentText(function)),
		others:    Object{},
		function:  Object{},
	}
	if fragment.Has("index") {
		next.index = string(fragment["index"])
	}
	call := a.findCall(next)
	if call == nil {
		call = next
		a.calls = append(a.calls, call)
	} else {
		call.id = cmp.Or(call.id, next.id)
		call.name = cmp.Or(call.name, next.name)
		call.arguments = append(call.arguments, next.arguments...)
	}
	maps.Copy(call.function, function)
	for name, value := range fragment {
		if name != "index" && fragment.Has(name) {
			call.others[name] = value
		}
	}
}

// findCall returns the call that a fragment belongs to, or nil if it starts
// one. Indexes may be missing or all alike, and ids and names may be repeated.
func (a *Assembly) findCall(next *partialCall) *partialCall {
	sameID := func(call *partialCall) bool { return next.id != "" && call.id == next.id }
	knownID := slices.ContainsFunc(a.calls, sameID)
	for _, call := range slices.Backward(a.calls) {
		otherIndex := next.index != "" && call.index != next.index
		belongsElsewhere := knownID && !sameID(call)
		if otherIndex || belongsElsewhere {
			continue
		}
		if next.name == "" || call.name == "" {
			return call
		}
		// A fragment with a name either starts a call or repeats the name of the call that it continues.
		anotherID := next.id != "" && !sameID(call)
		if next.name != call.name || anotherID {
			return nil
		}
		if call.isWhole() && (next.hasArguments() || next.id == "") {
			next.follows = call
			return nil
		}
		return call
	}
	return nil
}

// FinishReason returns why the model stopped, or "".
func (a *Assembly) FinishReason() string { return a.finishReason }

// HasCalls reports whether any fragment of a call has come.
func (a *Assembly) HasCalls() bool { return len(a.calls) > 0 }

// Message returns the message as assembled so far.
func (a *Assembly) Message() Object {
	message := Object{"content": json.RawMessage("null")}
	maps.Copy(message, a.others)
	for name, text := range a.texts {
		message.Set(name, text.String())
	}
	for name, items := range a.arrays {
		message.Set(name, items)
	}
	var calls []Object
	for _, call := range a.calls {
		if call.onlyRepeats() {
			// A signature may come with the last fragment.
			call.follows.others.FillFrom(call.others)
			continue
		}
		call.others.Set("id", call.id)
		call.function.Set("name", call.name)
		call.function.Set("arguments", string(call.arguments))
		call.others.Set("function", call.function)
		calls = append(calls, call.others)
	}
	message.Set("tool_calls", calls)
	return message
}

// JoinChoices makes one choice of those that came where one was asked for. Some gateways put the prose in one and each
// call in another.
func JoinChoices(choices []Object) Object {
	if len(choices) == 1 {
		return choices[0]
	}
	joined := Object{}
	finishReason := ""
	for _, choice := range choices {
		for _, part := range []string{"message", "delta"} {
			if choice.Has(part) {
				joined.Set(part, joinMessages(joined.Object(part), choice.Object(part)))
			}
		}
		joined.FillFrom(choice)
		finishReason = worseReason(finishReason, choice.Text("finish_reason"))
	}
	joined.Set("index", 0)
	joined.Set("finish_reason", finishReason)
	return joined
}

func joinMessages(first, second Object) Object {
	if second.Filled("tool_calls") {
		first.Set("tool_calls", append(first.List("tool_calls"), second.List("tool_calls")...))
	}
	if prose := Prose(first) + Prose(second); prose != "" {
		first.Set("content", prose)
	}
	first.FillFrom(second)
	return first
}

// worseReason returns the later of two finish reasons, unless the earlier one says that something is incomplete.
func worseReason(earlier, later string) string {
	if earlier != "" && !isComplete(earlier) {
		return earlier
	}
	return cmp.Or(later, earlier)
}
