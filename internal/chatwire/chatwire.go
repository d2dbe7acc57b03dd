// Package chatwire reads and writes the parts of the chat-completions format
// that hold tool calls. It is lenient about form, keeps the fields that it does
// not know, and never repairs a call's arguments.
package chatwire

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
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

// FillFrom adds the members of other that o lacks.
func (o Object) FillFrom(other Object) {
	for name, value := range other {
		if !o.Has(name) {
			o[name] = value
		}
	}
}

// Sum adds up two counts of usage, number by number and at any depth. Other values are taken from the later one.
func Sum(earlier, later Object) Object {
	sum := Object{}
	maps.Copy(sum, later)
	for name, value := range earlier {
		if !sum.Has(name) {
			sum[name] = value
			continue
		}
		if inner := Parse(value); inner != nil {
			sum.Set(name, Sum(inner, sum.Object(name)))
			continue
		}
		first, firstErr := strconv.ParseFloat(string(value), 64)
		second, secondErr := strconv.ParseFloat(string(sum[name]), 64)
		if total := Encode(first + second); firstErr == nil && secondErr == nil && json.Valid(total) {
			sum[name] = total
		}
	}
	return sum
}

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

// completeReasons are the finish reasons of a model that has said all that it meant to. Gateways pass on those of
// other protocols.
var completeReasons = []string{
	"stop", "tool_calls", "tool_call", "function_call", "tool_use", "end_turn", "stop_sequence", "eos", "eos_token",
}

func isComplete(finishReason string) bool {
	return slices.Contains(completeReasons, strings.ToLower(finishReason))
}

// ReportsError takes a reply, a chunk or a choice.
func ReportsError(part Object) bool {
	return part.Filled("error") || part.Text("finish_reason") == "error"
}

// CheckComplete returns an error if a message has calls that may lack their end, and is not known to be cut off.
func CheckComplete(message Object, finishReason string) error {
	calls := message.List("tool_calls")
	if len(calls) == 0 || IsCutOff(finishReason) || isComplete(finishReason) {
		return nil
	}
	if finishReason != "" {
		return fmt.Errorf("the model stopped for the reason %.64q, so its calls may be incomplete", finishReason)
	}
	// A gateway may drop the reason from a good stream, and may also end one properly after its own upstream has
	// died. So only the arguments can show that a call is whole.
	for _, call := range calls {
		if !json.Valid([]byte(argumentText(call.Object("function")))) {
			return errors.New("the model's reply broke off in the middle of a call")
		}
	}
	return nil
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

// Replay returns the model's message in the form that every provider takes back, with the fields that Visto does not
// know. It also returns the calls, each with an id that is unique within the message.
func Replay(original Object) (message Object, calls []Call) {
	message = maps.Clone(original)
	message.Set("role", "assistant")
	var entries []Object
	taken := map[string]bool{"": true}
	for _, entry := range message.List("tool_calls") {
		call := ReadCall(entry)
		if taken[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		calls = append(calls, call)

		// A call without a name, or whose arguments are not an object, would have the whole conversation refused.
		call.Name = cmp.Or(call.Name, "unnamed")
		if Parse(call.Arguments) == nil {
			call.Arguments = []byte("{}")
		}
		entries = append(entries, WriteCall(entry, call))
	}
	// Some providers refuse the empty list that they sent themselves.
	delete(message, "tool_calls")
	if len(entries) > 0 {
		message.Set("tool_calls", entries)
	}
	return message, calls
}

// ToolResult answers a call. A provider refuses a conversation in which one is unanswered.
func ToolResult(call Call, content string) Object {
	message := Message("tool", content)
	message.Set("tool_call_id", call.ID)
	return message
}

// Done is the data of a stream's last event.
const Done = "[DONE]"
