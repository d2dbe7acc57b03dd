// Package chatwire reads and writes the parts of the chat-completions format
// that hold tool calls. It is lenient about form, keeps the fields that it does
// not know, and never repairs a call's arguments.
package chatwire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object whose members keep their bytes.
type Object map[string]json.RawMessage

// Parse returns nil for what is not an object.
func Parse(text []byte) Object {
	var o Object
	if err := json.Unmarshal(text, &o); err != nil {
		return nil
	}
	return o
}

// Encode writes strings, numbers and what came from [Parse], which cannot fail.
func Encode(value any) []byte {
	encoded, _ := jsonv2.Marshal(value, jsonv2.Deterministic(true), jsontext.PreserveRawStrings(true),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return encoded
}

// Has reports whether a member is there and not null.
func (o Object) Has(name string) bool { return len(o[name]) > 0 && string(o[name]) != "null" }

// Filled reports whether a member holds more than the blank that gateways send in place of nothing.
func (o Object) Filled(name string) bool {
	if !o.Has(name) {
		return false
	}
	switch raw := o[name]; raw[0] {
	case '{':
		return Parse(raw).AnyFilled()
	case '[':
		var items []json.RawMessage
		err := json.Unmarshal(raw, &items)
		return err != nil || len(items) > 0
	default:
		return !slices.Contains([]string{`""`, "false", "0"}, string(raw))
	}
}

// AnyFilled reports whether any member is [Object.Filled].
func (o Object) AnyFilled() bool {
	for name := range o {
		if o.Filled(name) {
			return true
		}
	}
	return false
}

// Text returns a member that is a string, or "".
func (o Object) Text(name string) (text string) {
	_ = json.Unmarshal(o[name], &text)
	return text
}

// Object returns a member that is an object, or an empty one.
func (o Object) Object(name string) Object {
	if member := Parse(o[name]); member != nil {
		return member
	}
	return Object{}
}

// List returns the objects in a member that is an array.
func (o Object) List(name string) (members []Object) {
	_ = json.Unmarshal(o[name], &members)
	return slices.DeleteFunc(members, func(member Object) bool { return member == nil })
}

// Set replaces a member.
func (o Object) Set(name string, value any) { o[name] = Encode(value) }

// Message returns a message that has only text.
func Message(role, content string) Object {
	return Object{"role": Encode(role), "content": Encode(content)}
}

// Prose returns a message's text, whether it comes whole or in parts.
func Prose(message Object) string {
	var text strings.Builder
	text.WriteString(message.Text("content"))
	for _, part := range message.List("content") {
		text.WriteString(part.Text("text"))
	}
	return text.String()
}

// IsCutOff reports whether the model was stopped, so that no call can be trusted to be whole.
func IsCutOff(finishReason string) bool {
	return finishReason == "length" || finishReason == "content_filter"
}

// A Call is what the model asks for, unchecked.
type Call struct {
	// ID may be empty, and providers repeat it across turns.
	ID        string
	Name      string
	Arguments json.RawMessage
}

// ReadCall reads an entry of tool_calls.
func ReadCall(raw Object) Call {
	function := raw.Object("function")
	arguments := argumentText(function)
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	return Call{ID: raw.Text("id"), Name: function.Text("name"), Arguments: []byte(arguments)}
}

// argumentText takes arguments that come as a string of JSON or as JSON itself.
func argumentText(function Object) string {
	if !function.Has("arguments") {
		return ""
	}
	// Broken Unicode is not repaired. The string is passed on with its quotes, so the gate refuses it.
	if text, err := jsontext.AppendUnquote(nil, function["arguments"]); err == nil {
		return string(text)
	}
	return string(function["arguments"])
}

// WriteCall puts a call into an entry of tool_calls, whose other fields stay.
func WriteCall(raw Object, call Call) Object {
	function := raw.Object("function")
	function.Set("name", call.Name)
	function.Set("arguments", string(call.Arguments))
	raw.Set("function", function)
	raw.Set("id", call.ID)
	raw.Set("type", "function")
	return raw
}

// Done is the data of a stream's last event.
const Done = "[DONE]"

// EventData returns the data on one line of server-sent events, or nil. Tests use it to read a stream as a simple
// client would. Visto itself reads streams with package sse.
func EventData(line []byte) []byte {
	if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
		return bytes.TrimSpace(data)
	}
	return nil
}
