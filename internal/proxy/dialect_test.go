package proxy

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/visto/visto/internal/chatwire"
)

// Whatever a request and its reply are like, a dialect writes JSON, and no call that was not released.
func FuzzNoCallIsInAWholeReplyUnasked(f *testing.F) {
	const call = `{"id":"c","type":"function","function":{"name":"a","arguments":"{}"}}`
	f.Add(
		`{"tools":[`+call+`],"messages":[{"role":"system","content":"s"},{"role":"assistant","tool_calls":[`+call+`]},`+
			`{"role":"tool","tool_call_id":"c","content":[{"type":"text","text":"ok"}]}]}`,
		`{"choices":[{"message":{"content":"hi","tool_calls":[`+call+`]}},{"delta":{"function_call":{"name":"a"}}}]}`)
	const item = `{"type":"function_call","id":"i","call_id":"c","name":"a","arguments":"{}"}`
	f.Add(
		`{"tools":[{"type":"function","name":"a"}],"previous_response_id":"r","instructions":"s",`+
			`"input":[`+item+`,{"type":"function_call_output","call_id":"c","output":"ok"}]}`,
		`{"id":"r","status":"completed","output":[{"type":"reasoning"},`+item+`,`+
			`{"type":"message","content":[{"type":"output_text","text":"hi"}]}],"usage":{"total_tokens":1}}`)
	const block = `{"type":"tool_use","id":"c","name":"a","input":{}}`
	f.Add(
		`{"tools":[{"name":"a"}],"system":"s","thinking":{"type":"enabled"},"messages":[{"role":"assistant",`+
			`"content":[`+block+`]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"c"}]}]}`,
		`{"content":[{"type":"thinking"},{"type":"text","text":"hi"},`+block+`],"stop_reason":"tool_use"}`)

	f.Fuzz(func(t *testing.T, asked, answered string) {
		for _, dialect := range gatedRoutes {
			fields := chatwire.Parse([]byte(asked))
			if fields == nil {
				t.Skip("the proxy refuses it")
			}
			request := dialect.readRequest([]byte(asked), fields)
			if _, err := request.tools(); err != nil {
				continue
			}
			request.history(true)
			with := changes{news: "News.", providerIDs: map[string]string{"c": "theirs"}}
			if body := request.encode(with).body; !json.Valid(body) {
				t.Errorf("%T would send the provider %q", dialect, body)
			}
			for _, end := range []ending{{fixedText: "No."}, {}} {
				given := withNothingReleased(request, []byte(answered), with, end)
				if given != nil && (!json.Valid(given) || clientFindsWholeCall(dialect, given)) {
					t.Errorf("%T would give the application %q", dialect, given)
				}
			}
		}
	})
}

// withNothingReleased returns what the application would get, or nil if that is an error.
func withNothingReleased(request request, body []byte, with changes, end ending) []byte {
	reply, isObject := request.readReply(body, with)
	if !isObject {
		return nil
	}
	if !reply.hasCalls() {
		return reply.unchanged()
	}
	if _, err := reply.content(); err != nil {
		return nil
	}
	return reply.finish(end)
}

func clientFindsWholeCall(dialect dialect, body []byte) bool {
	reply := chatwire.Parse(body)
	switch dialect.(type) {
	case openAIResponses:
		return slices.ContainsFunc(reply.List("output"), isFunctionCall)
	case anthropicMessages:
		return slices.ContainsFunc(reply.List("content"), isToolUse)
	default:
		return slices.ContainsFunc(reply.List("choices"), choiceCarriesCalls)
	}
}
