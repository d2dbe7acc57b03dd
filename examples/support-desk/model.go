package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/visto/visto/approval"
)

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Reasoning  string     `json:"reasoning_content,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Outcome is set on a note of what became of a proposal.
	Outcome approval.State `json:"-"`
}

type toolCall struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type model struct {
	name string
	ask  func(context.Context, []message, []approval.Tool) (message, error)
}

var scripted = model{name: "a scripted model, not a real one", ask: askScript}

func chooseModel() model {
	key := strings.TrimSpace(os.Getenv("MANDAPI_API_KEY"))
	if key == "" {
		return scripted
	}
	name := cmp.Or(os.Getenv("MANDAPI_MODEL"), "claude-sonnet-5")
	base := cmp.Or(os.Getenv("MANDAPI_BASE_URL"), "https://api.mandapi.com")
	base, _, _ = strings.Cut(strings.TrimRight(base, "/"), "/v1")
	ask := func(ctx context.Context, messages []message, tools []approval.Tool) (message, error) {
		question := map[string]any{"model": name, "messages": messages, "tools": tools, "stream": false}
		return post(ctx, base+"/v1/chat/completions", key, question)
	}
	return model{name: name + " on MandAPI", ask: ask}
}

func post(ctx context.Context, url, key string, question any) (reply message, err error) {
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(question); err != nil {
		return reply, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, &body)
	if err != nil {
		return reply, err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "visto-support-desk")
	client := http.Client{Timeout: 2 * time.Minute}
	response, err := client.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	var completion struct{ Choices []struct{ Message message } }
	err = json.NewDecoder(response.Body).Decode(&completion)
	if err != nil || len(completion.Choices) == 0 {
		return reply, fmt.Errorf("MandAPI answered %s, with no completion", response.Status)
	}
	return completion.Choices[0].Message, nil
}

var number = regexp.MustCompile(`(?:0|[1-9]\d*)(?:[.,]\d+)?`)

// askScript asks to refund the first number in the customer's message, and then repeats the result.
func askScript(_ context.Context, messages []message, _ []approval.Tool) (message, error) {
	last := messages[len(messages)-1]
	if last.Role == "tool" || last.Outcome != "" {
		return message{Role: "assistant", Content: "(Scripted) I was told: " + last.Content}, nil
	}
	amount := strings.Replace(number.FindString(last.Content), ",", ".", 1)
	if amount == "" {
		return message{Role: "assistant", Content: `(Scripted) Write an amount, as in "Please refund 59.90".`}, nil
	}
	call := toolCall{ID: "call_1", Type: "function"}
	call.Function.Name = "prepare_refund_draft"
	id := number.FindString(messages[0].Content) // The first number in the system message is the ticket's.
	call.Function.Arguments = fmt.Sprintf(`{"ticket": %s, "amount": %s}`, id, amount)
	reply := message{Role: "assistant", Content: "(Scripted) The customer asked for it.", ToolCalls: []toolCall{call}}
	return reply, nil
}
