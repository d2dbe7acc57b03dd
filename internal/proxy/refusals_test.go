package proxy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

// This file has what Responses and Messages refuse, and what they leave alone.

func TestWhatCouldCarryAnUngatedCallIsRefused(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	s.RestartWith("")
	const handoffs = `{"tools":[{"type":"function","name":"transfer_to_billing"},` +
		`{"type":"function","name":"close_ticket"},{"type":"function","name":"final_result"}]}`
	for _, c := range []struct{ route, body, want string }{
		{responses, `{"conversation":"conv_1"}`, `use "previous_response_id"`},
		{responses, `{"background":true}`, `leave out "background"`},
		{responses, `{"prompt":{"id":"p"}}`, `send its "instructions"`},
		{responses, `{"tools":[{"type":"namespace","name":"search_orders"}]}`, `type "namespace": offer each`},
		{responses, `{"tools":[{"type":"tool_search"}]}`, `type "tool_search"`},
		{responses, `{"tools":[{"type":"custom","name":"search_orders"}]}`, `type "custom"`},
		{responses, `{"tools":[{"type":"shell"}]}`, `type "shell"`},
		{responses, `{"tools":[{"type":"mcp"}]}`, `passthrough: ["search_orders", "mcp"]`},
		{responses, `{"input":[{"type":"additional_tools"}]}`, `type "additional_tools"`},
		{responses, handoffs, `passthrough: ["search_orders", "transfer_to_billing", "final_result"]`},
		{"GET /v1/responses", "", "WebSocket"},
		{"GET /v1/responses/resp_1/input_items", "", "go on with previous_response_id"},
		{"POST /v1/conversations", "{}", "go on with previous_response_id"},
		{messages, `{"thread":{}}`, "send the whole conversation"},
		{messages, `{"resumption":{"type":"enabled"}}`, `leave out "resumption"`},
		{messages, `{"mcp_servers":[{}]}`, `"mcp_servers" is run by the provider`},
		{messages, `{"tools":[{"name":"wire_money"}]}`, `passthrough: ["search_orders", "wire_money"]`},
		{messages, `{"tools":[{"type":"bash_20250124","name":"bash"}]}`, `"bash" is neither an action`},
		{messages, `{"tools":[{"type":"web_search_20250305","name":"search_orders"}]}`, `"web_search" is run by`},
		{messages, `{"tools":[{"type":"tool_search_tool_regex"}]}`, `type "tool_search_tool_regex"`},
		{messages, `{"tools":[{"name":"close_ticket","allowed_callers":["code"]}]}`, `leave "allowed_callers" out`},
		{messages, `{"messages":[{"content":[{"type":"tool_addition"}]}]}`, `type "tool_addition"`},
		{messages + "/count_tokens", `{"mcp_servers":[{}]}`, "is run by the provider"},
		{messages + "/batches", `{}`, "it is closed"},
		{"POST /v1/v1/messages", `{}`, "without /v1"},
	} {
		got := s.Ask(c.route, c.body)
		var failure struct {
			Type  string
			Error struct{ Message string }
		}
		s.OK(json.Unmarshal([]byte(got.Body), &failure))
		check.Contains(t, fmt.Sprint(got.Status, " ", failure.Error.Message), "400 ", c.want)
		check.Equal(t, "whether it has Anthropic's form", failure.Type == "error", strings.HasPrefix(c.route, messages))
	}
	check.Contains(t, s.Ask(messages, `{}`, "Authorization", "Bearer wrong").Body, `"type":"authentication_error"`)
	check.Contains(t, s.Ask(messages, `{"thread":{}}`).Body, `"details":{"error_code":"thread_unsupported_request"}`)
	check.Equal(t, "the requests that went on", len(s.Model.Requests()), 0)

	const (
		item  = `{"type":"function_call","call_id":"a","name":"close_ticket","arguments":"{\"ticket\":41}"}`
		added = `{"type":"response.output_item.added","output_index":0,"item":` + item + `}`
		use   = `{"type":"tool_use","id":"a","name":"close_ticket","input":{"ticket":41}}`
		start = `{"type":"content_block_start","index":0,"content_block":` + use + `}`
	)
	passing := strings.NewReplacer("close_ticket", "search_orders").Replace
	completed := `{"type":"response.completed","response":{"output":[` + passing(item) + `]}}`
	stream := func(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }
	for format, replies := range map[format][]string{
		responsesFormat{}: {
			`{"status":"incomplete","output":[` + item + `]}`,
			`{"status":"failed","output":[` + item + `]}`,
			`{"output":[{"type":"custom_tool_call","name":"close_ticket"}]}`,
			stream(added),
			stream(added, `{"type":"response.failed","response":{"output":[`+item+`]}}`),
			stream(added, completed),
			stream(`{"type":"response.created","response":{"output":[`+item+`]}}`, completed),
			stream(`{"type":"response.new_call.done","name":"close_ticket"}`, completed),
			stream(strings.Replace(added, ",", ",\ndata: ", 1), completed),
		},
		messagesFormat{}: {
			`{"stop_reason":"max_tokens","content":[` + use + `]}`,
			`{"stop_reason":"pause_turn","content":[` + use + `]}`,
			`{"content":[{"type":"new_use","name":"close_ticket"}]}`,
			stream(start),
			stream(start, `{"type":"message_stop"}`),
			stream(start, `{"type":"error","error":{"type":"overloaded_error"}}`),
			stream(`{"type":"message_start","message":{"content":[`+use+`]}}`, `{"type":"message_stop"}`),
		},
	} {
		for _, reply := range replies {
			s.Model.Play(m.Raw(200, reply))
			before := len(s.Model.Requests())
			check.Lacks(t, s.Ask(format.route(), format.request(question{})).Body, "close_ticket")
			check.Equal(t, "the requests to the model", len(s.Model.Requests())-before, 1)
		}
	}
	s.Model.Play(m.Raw(200, `{"content":[`+use+`]}`))
	check.Contains(t, s.Ask(messages+"/count_tokens", `{}`).Body, "other than a count")
	s.AwaitIn("", 0)
}

func TestAReplyWithoutAGatedCallKeepsItsBytes(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	s.RestartWith("")
	for _, format := range formats {
		for _, streamed := range []bool{false, true} {
			for _, calls := range [][]string{nil, {"search_orders", `{"q": 1.50}`}} {
				provider := &recorder{turn: format.reply(streamed, "function_call, tool_use and ñ", calls...)}
				s.Model.Play(provider.serve)
				request := " " + format.request(question{streamed: streamed, history: []string{format.user("Hi.")}})
				got := s.Ask(format.route(), request, "Authorization", "", "X-Api-Key", s.Tokens["bot"])
				check.Equal(t, "the reply", fmt.Sprint(got.Status, got.Body), fmt.Sprint(200, provider.body()))
				check.Equal(t, "the request", s.Model.Last().Raw, request)
			}
		}
	}
	s.AwaitIn("", 0)
}

// A recorder keeps the body of a provider's turn.
type recorder struct {
	turn http.HandlerFunc
	sent atomic.Pointer[string]
}

func (r *recorder) serve(w http.ResponseWriter, request *http.Request) {
	recorded := httptest.NewRecorder()
	r.turn(recorded, request)
	body := recorded.Body.String()
	r.sent.Store(&body)
	m.Typed(recorded.Header().Get("Content-Type"), body)(w, request)
}

func (r *recorder) body() string { return *r.sent.Load() }
