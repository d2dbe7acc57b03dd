package chatwire

import (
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
	// others has the remaining members. Arrays grow, and any other value is replaced.
	others Object
	calls  []*partialCall
}

// A partialCall is one fragment of a call, or all of its fragments so far.
type partialCall struct {
	index, id, name string
	arguments       []byte
	// others and function keep the members of the call and of its function, including those that Visto does not know.
	others, function Object
}

// Add takes the next delta.
func (a *Assembly) Add(delta Object) {
	if a.texts == nil {
		a.texts = map[string]*strings.Builder{}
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
			a.others.Set(name, append(a.others.List(name), delta.List(name)...))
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
		startsOver := json.Valid(call.arguments) && (len(next.arguments) > 0 || next.id == "")
		if next.name != call.name || anotherID || startsOver {
			return nil
		}
		return call
	}
	return nil
}

// Message returns the message as assembled so far.
func (a *Assembly) Message() Object {
	message := Object{"content": json.RawMessage("null")}
	maps.Copy(message, a.others)
	for name, text := range a.texts {
		message.Set(name, text.String())
	}
	var calls []Object
	for _, call := range a.calls {
		call.others.Set("id", call.id)
		call.function.Set("name", call.name)
		call.function.Set("arguments", string(call.arguments))
		call.others.Set("function", call.function)
		calls = append(calls, call.others)
	}
	message.Set("tool_calls", calls)
	return message
}
