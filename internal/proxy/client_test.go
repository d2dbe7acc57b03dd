package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/mandapitest"
)

// This file is the application's side of the proxy. It reads replies with its own
// few lines, so that a mistake in Visto's reader cannot hide the same one in its writer.

const completions = "POST /v1/chat/completions"

type message struct {
	Role      string     `json:"role"`
	Content   string     `json:"content"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	Calls     []toolCall `json:"tool_calls,omitempty"`
}

type toolCall struct {
	Index     int             `json:"index,omitempty"`
	ID        string          `json:"id"`
	Type      string          `json:"type"`
	Extra     json.RawMessage `json:"extra,omitempty"`
	Signature json.RawMessage `json:"extra_content,omitempty"`
	Function  struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func (m message) encode() string {
	encoded, _ := json.Marshal(m) // it has only strings and JSON that was decoded
	return string(encoded)
}

// calls lists each call's name and arguments.
func (m message) calls() string {
	var calls []string
	for _, call := range m.Calls {
		calls = append(calls, call.Function.Name+call.Function.Arguments)
	}
	return strings.Join(calls, " ")
}

// add takes the next part of a streamed message.
func (m *message) add(delta message) {
	m.Content += delta.Content
	for _, fragment := range delta.Calls {
		if fragment.Index < len(m.Calls) {
			m.Calls[fragment.Index].Function.Arguments += fragment.Function.Arguments
			continue
		}
		fragment.Index = 0 // a whole message has no indexes
		m.Calls = append(m.Calls, fragment)
	}
}

// read returns the assistant's message in a response, streamed or not.
func read(t *testing.T, response testkit.Response) message {
	t.Helper()
	type completion struct {
		Choices []struct{ Message, Delta message }
	}
	if strings.HasPrefix(response.Body, "{") {
		var whole completion
		check.OK(t, json.Unmarshal([]byte(response.Body), &whole))
		if len(whole.Choices) == 0 {
			t.Fatalf("there is no message in %s", response.Body)
		}
		return whole.Choices[0].Message
	}
	joined := message{Role: "assistant"}
	for line := range strings.Lines(response.Body) {
		data, isData := strings.CutPrefix(line, "data:")
		if !isData || strings.TrimSpace(data) == "[DONE]" {
			continue
		}
		var chunk completion
		check.OK(t, json.Unmarshal([]byte(data), &chunk))
		for _, choice := range chunk.Choices {
			joined.add(choice.Delta)
		}
	}
	return joined
}

// conversation is a request that offers the claim action close_ticket and the tool search_orders.
// Its messages are a role and a text in turn, or "json" and a whole message.
func conversation(fields string, messages ...string) string {
	const tools = `[{"type":"function","function":{"name":"close_ticket"}}, ` +
		`{"type":"function","function":{"name":"search_orders"}}]`
	var list []string
	for i := 0; i+1 < len(messages); i += 2 {
		if messages[i] == "json" {
			list = append(list, messages[i+1])
		} else {
			list = append(list, message{Role: messages[i], Content: messages[i+1]}.encode())
		}
	}
	return `{"model": "m", ` + fields + `"tools": ` + tools + `, "messages": [` + strings.Join(list, ",") + `]}`
}

// toolResult is the message with which an application answers a call.
func toolResult(id, content string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%q}`, id, content)
}

// complete sends a conversation, and returns the assistant's message.
func complete(s *testkit.Service, body string, headers ...string) message {
	s.T.Helper()
	return read(s.T, s.Ask(completions, body, headers...))
}

// askLater asks in the background, for a test that decides meanwhile.
func askLater(ctx context.Context, s *testkit.Service, body string, headers ...string) func() testkit.Response {
	answered := make(chan testkit.Response, 1)
	go func() {
		response, _ := s.TryAsk(ctx, completions, body, headers...) // the test may hang up
		answered <- response
	}()
	return func() testkit.Response { return <-answered }
}

// askModel goes straight to the stand-in.
func askModel(s *testkit.Service, body string) string {
	address := s.Model.URL + "/v1/chat/completions"
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, address, strings.NewReader(body))
	s.OK(err)
	response, err := testkit.Send(request, "Authorization", "Bearer "+mandapitest.ServiceKey)
	s.OK(err)
	return response.Body
}

// streamedAndNot runs test both ways. It gives it the request's field that asks for a stream, or "".
func streamedAndNot(t *testing.T, test func(t *testing.T, streamed bool, stream string)) {
	t.Parallel()
	t.Run("whole", func(t *testing.T) { test(t, false, "") })
	t.Run("streamed", func(t *testing.T) { test(t, true, `"stream": true, `) })
}

// restartWith restarts the service with more keys under "proxy", and more lines.
func restartWith(s *testkit.Service, proxyKeys string, lines ...string) {
	s.T.Helper()
	s.Write("visto.yaml", strings.Replace(s.Config, "proxy: {", "proxy: {"+proxyKeys+", ", 1)+strings.Join(lines, "\n"))
	s.Restart()
}
