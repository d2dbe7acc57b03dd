package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// This file and model.go are the assistant as it was before Visto, and know nothing of it.

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type assistant struct {
	model   func(ctx context.Context, history []message, tools any) (message, error)
	tools   any
	runTool func(ctx context.Context, name string, arguments json.RawMessage) (result string, err error)
}

func (a assistant) answer(ctx context.Context, customer string) (string, error) {
	history := []message{{Role: "user", Content: customer}}
	for range 5 {
		reply, err := a.model(ctx, history, a.tools)
		if err != nil {
			return "", err
		}
		if len(reply.ToolCalls) == 0 {
			return reply.Content, nil
		}
		history = append(history, reply)
		for _, call := range reply.ToolCalls {
			result, err := a.runTool(ctx, call.Function.Name, []byte(call.Function.Arguments))
			if err != nil {
				result = "Error: " + err.Error()
			}
			history = append(history, message{Role: "tool", ToolCallID: call.ID, Content: result})
		}
	}
	return "", errors.New("the model kept calling tools")
}

type draft struct {
	RequestID string `json:"request_id" jsonschema:"The customer request that the draft answers."`
	Text      string `json:"text" jsonschema:"The text of the reply."`
}

// saveDraft is the assistant's one tool.
func saveDraft(folder, name string, d draft) (string, error) {
	path := filepath.Join(folder, name+".txt")
	if err := os.WriteFile(path, []byte(d.RequestID+"\n\n"+d.Text+"\n"), 0o600); err != nil {
		return "", err
	}
	return "Saved as " + path, nil
}
