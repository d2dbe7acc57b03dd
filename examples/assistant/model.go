package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"
)

// endpointPath matches the part of the endpoint that people often include in the base URL.
var endpointPath = regexp.MustCompile(`(/v1(/chat/completions)?)?/*$`)

func askMandAPI(ctx context.Context, history []message, tools any) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	body, err := json.Marshal(map[string]any{
		"model":    cmp.Or(os.Getenv("MANDAPI_MODEL"), "claude-sonnet-5"),
		"messages": history,
		"tools":    tools,
		"stream":   false,
	})
	if err != nil {
		return message{}, err
	}
	base := endpointPath.ReplaceAllString(cmp.Or(os.Getenv("MANDAPI_BASE_URL"), "https://api.mandapi.com"), "")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+"/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(os.Getenv("MANDAPI_API_KEY")))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "visto-example")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return message{}, fmt.Errorf("MandAPI answered %d", response.StatusCode)
	}
	var completion struct{ Choices []struct{ Message message } }
	err = json.NewDecoder(response.Body).Decode(&completion)
	if err != nil || len(completion.Choices) == 0 {
		return message{}, errors.New("MandAPI's answer is not a chat completion")
	}
	return completion.Choices[0].Message, nil
}

// askScript stands in for a model: it asks for one draft, and repeats the result.
func askScript(_ context.Context, history []message, _ any) (message, error) {
	if last := history[len(history)-1]; last.Role == "tool" {
		return message{Role: "assistant", Content: "(Scripted model) I was told: " + last.Content}, nil
	}
	call := toolCall{ID: "call_1", Type: "function"}
	call.Function.Name = "prepare_local_draft"
	call.Function.Arguments = `{"request_id": "R-17", "text": "We are tracing your order and will write again today."}`
	return message{Role: "assistant", ToolCalls: []toolCall{call}}, nil
}
