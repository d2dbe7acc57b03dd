package proxy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

const messages = "POST /v1/messages"

type messagesFormat struct{}

func (messagesFormat) route() string { return messages }

func (messagesFormat) request(q question) string {
	var tools []string
	for _, name := range offered {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"input_schema":{}}`, name))
	}
	fields := fmt.Sprintf(`"system":"Be brief.","stream":%t,"tools":[%s]`, q.streamed, strings.Join(tools, ","))
	if q.wantsJSON {
		fields += `,"output_config":{"format":{"type":"json_schema"}}`
	}
	if q.forcesCall {
		fields += `,"tool_choice":{"type":"any"}`
	}
	return "{" + fields + `,"messages":[` + strings.Join(q.history, ",") + "]}"
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  string          `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	Answers   string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
}

func blockEntry(role string, blocks ...block) string {
	encoded, _ := json.Marshal(map[string]any{"role": role, "content": blocks}) // it has only strings and JSON
	return string(encoded)
}

func (messagesFormat) user(text string) string {
	return blockEntry("user", block{Type: "text", Text: text})
}

func (messagesFormat) call(id, name string) string {
	return blockEntry("assistant", block{Type: "tool_use", ID: id, Name: name, Input: []byte("{}")})
}

func (messagesFormat) result(callID, output string) string {
	return blockEntry("user", block{Type: "tool_result", Answers: callID, Content: output})
}

func (messagesFormat) reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	return m.MessagesReply(streamed, prose, calls...)
}

type messageBody struct {
	Content    []block
	StopReason string `json:"stop_reason"`
	Error      struct{ Type, Code string }
	Visto      turnState
	Usage      struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (messagesFormat) read(t *testing.T, response testkit.Response) answer {
	t.Helper()
	var whole messageBody
	if strings.HasPrefix(response.Body, "{") {
		check.OK(t, json.Unmarshal([]byte(response.Body), &whole))
	} else {
		whole = readMessageEvents(t, response.Body)
	}
	got := answer{tokens: whole.Usage.Input + whole.Usage.Output, errorCode: whole.Error.Code, state: whole.Visto}
	if whole.Error.Type != "" {
		return got
	}
	for _, block := range whole.Content {
		got.text += block.Text
		if block.Type == "tool_use" {
			got.calls = strings.TrimSpace(got.calls + " " + block.Name + string(block.Input))
			got.ids = append(got.ids, block.ID)
		}
	}
	check.Equal(t, "whether it stopped for calls", whole.StopReason == "tool_use", got.calls != "")
	got.entries = []string{blockEntry("assistant", whole.Content...)}
	return got
}

// readMessageEvents requires one message, whose blocks come one after another with no gap in their indexes.
func readMessageEvents(t *testing.T, stream string) (whole messageBody) {
	t.Helper()
	var order []string
	stopped := 0
	for _, data := range typedEvents(t, stream) {
		var event struct {
			Type    string
			Index   int
			Message json.RawMessage
			Block   block `json:"content_block"`
			Delta   struct {
				Text, Thinking, Signature string
				Input                     string `json:"partial_json"`
				StopReason                string `json:"stop_reason"`
			}
		}
		check.OK(t, json.Unmarshal(data, &event))
		if strings.HasPrefix(event.Type, "content_block") {
			check.Equal(t, "the block's index", event.Index, stopped)
		} else if event.Type != "ping" {
			order = append(order, event.Type)
			check.OK(t, json.Unmarshal(data, &whole))
		}
		switch event.Type {
		case "error":
			return whole
		case "message_start":
			check.OK(t, json.Unmarshal(event.Message, &whole))
		case "content_block_start":
			event.Block.Input = nil
			whole.Content = append(whole.Content, event.Block)
		case "content_block_delta":
			block := &whole.Content[event.Index]
			block.Text += event.Delta.Text
			block.Thinking += event.Delta.Thinking
			block.Signature += event.Delta.Signature
			block.Input = append(block.Input, event.Delta.Input...)
		case "content_block_stop":
			stopped++
		case "message_delta":
			whole.StopReason = event.Delta.StopReason
		}
	}
	check.Equal(t, "the events", strings.Join(order, " "), "message_start message_delta message_stop")
	check.Equal(t, "the blocks that stopped", stopped, len(whole.Content))
	return whole
}

func TestSignedThinkingSurvives(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, _ string) {
		t.Parallel()
		s := newWithCredit(t)
		s.RestartWith("")
		a := newApp(t, s, messagesFormat{}, streamed)

		// The news of an edit leaves all that the earlier thinking is bound to as it was.
		finish := a.start(a.reply("", "close_ticket", closing))
		p := a.Approve(a.Ana, a.Revise(a.Ana, a.proposed(1)[0], `{"ticket":2}`))
		failed := strings.Replace(a.format.result(finish().ids[0], "No."), `"type"`, `"is_error":true,"type"`, 1)
		a.history = append(a.history, failed)
		a.want(a.send(a.reply("It failed.")), "It failed.", "")
		check.Contains(t, a.told(), `"system":"Be brief."`, "An approver edited", `"signature"`)
		check.Lacks(t, a.told(), "drop_block")
		a.Outcome(p, approval.Unknown)

		// The thinking in that reply is bound to the news, which the conversation does not have.
		s.Restart()
		a.want(a.writes("Oh.").send(a.reply("Sorry.")), "Sorry.", "")
		check.Equal(t, "the thinking blocks", strings.Count(a.told(), `"signature"`), 2)
		s.Model.Play(m.Typed("application/json", `{"input_tokens": 5}`))
		count := s.Ask(messages+"/count_tokens", a.format.request(a.question), "Anthropic-Beta", "other")
		check.Equal(t, "the count", count.Body, `{"input_tokens": 5}`)
		check.Contains(t, s.Model.Last().Header.Get("Anthropic-Beta")+a.told(), "other,thinking-binding", "drop_block")

		// A gateway does not know the option, and its provider insists.
		unknown := m.Fault(http.StatusBadRequest, "invalid_request_error", "block_binding is not permitted")
		a.want(a.writes("Well.").send(unknown, a.reply("Refused."), a.reply("Yes.")), "Yes.", "")
		check.Lacks(t, a.told(), `"signature"`, "drop_block")
		before := len(s.Model.Requests())
		a.send(unknown, unknown, unknown, unknown)
		check.Equal(t, "the requests for one that is always refused", len(s.Model.Requests())-before, 3)
	})
}

// messageEvents streams a message. Each event is given from its type on, and without its closing brace.
func messageEvents(events ...string) http.HandlerFunc {
	events = append([]string{`"message_start","message":{"content":[]}`}, events...)
	return m.Typed("text/event-stream", `data: {"type":`+strings.Join(events, "}\n\ndata: {\"type\":")+"}\n\n")
}

func TestAMisplacedCallInALaterReplyIsNotPassedOn(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	restartWith(s, texts, "hold: 1m")
	const call = `{"type":"tool_use","id":"t","name":"STRAY","input":{}}`
	first := messageEvents(
		`"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"credit","input":{}}`,
		`"content_block_stop","index":0`,
		`"message_delta","delta":{"stop_reason":"tool_use"}`)
	for _, stray := range []string{
		`"message_delta","delta":{"stop_reason":"tool_use","content":[` + call + `]}`,
		`"content_block_delta","index":0,"delta":` + call,
		`"content_block_delta","index":0,"content_block":` + call,
	} {
		const said = `"content_block_start","index":0,"content_block":{"type":"text","text":"So"}`
		s.Model.Play(first, messageEvents(said, stray))
		body := s.Ask(messages, `{"stream":true,"tools":[{"name":"credit"}],"messages":[]}`).Body
		check.Contains(t, body, "DONE", "message_stop")
		check.Lacks(t, body, "STRAY")
	}
}

func TestAGatedStreamKeepsWhatTheProviderReports(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	restartWith(s, texts, "hold: 1m")
	const reports = `"context_management":{"applied_edits":[]},"input_transformations":[]`
	s.Model.Play(m.MessagesReply(true, "", "credit", "{}"), messageEvents(
		`"content_block_start","index":0,"content_block":{"type":"text","text":"So"}`,
		`"content_block_stop","index":0`,
		`"message_delta","delta":{"stop_reason":"end_turn"},`+reports))
	body := s.Ask(messages, `{"stream":true,"tools":[{"name":"credit"}],"messages":[]}`).Body
	check.Contains(t, body, `"visto"`, `"context_management":{"applied_edits":[]}`, `"input_transformations":[]`)
}

func TestCallsInTheFormOfChatCompletionsAreNotPassedOn(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	restartWith(s, texts, "hold: 1m")
	stray := m.Typed("application/json", `{"content":[],"output":[{"type":"message"}],`+
		`"choices":[{"message":{"tool_calls":[`+m.Call("STRAY", "close_ticket", closing)+`]}}]}`)
	const request = `{"tools":[{"type":%q,"name":"credit"}]}`
	for route, c := range map[string]struct{ toolType, runs string }{
		responses: {toolType: "function", runs: `{"output":[{"type":"function_call","name":"credit"}]}`},
		messages:  {toolType: "custom", runs: `{"content":[{"type":"tool_use","name":"credit"}]}`},
	} {
		s.Model.Play(stray, m.Typed("application/json", c.runs), stray)
		for _, want := range []string{"bad_upstream_reply", "DONE"} {
			body := s.Ask(route, fmt.Sprintf(request, c.toolType)).Body
			check.Contains(t, body, want)
			check.Lacks(t, body, "STRAY")
		}
	}
}
