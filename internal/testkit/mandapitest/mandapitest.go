// Package mandapitest is a stand-in for MandAPI on loopback. It plays a script,
// and is as strict about requests as the strictest of the gateways.
package mandapitest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/approval"
)

// Key is the one key that the stand-in accepts. It is a marker to search for.
const Key = "sk-MARKER/4f9a2c7e1b"

// A Request is what the stand-in was asked.
type Request struct {
	Raw             string `json:"-"`
	Path            string `json:"-"`
	Model           string
	Stream          *bool
	Temperature     any
	ToolChoice      any    `json:"tool_choice"`
	ReasoningEffort string `json:"reasoning_effort"`
	Tools           []approval.Tool
	Messages        []struct {
		Role       string
		Content    any
		ToolCallID string `json:"tool_call_id"`
		ToolCalls  []struct {
			ID, Type string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
}

// ToolResults returns the content of each tool message.
func (r Request) ToolResults() (results []string) {
	for _, message := range r.Messages {
		if message.Role == "tool" {
			results = append(results, fmt.Sprint(message.Content))
		}
	}
	return results
}

func (r Request) check(header http.Header) error {
	switch {
	case !strings.HasSuffix(r.Path, "/v1/chat/completions") || strings.Contains(r.Path, "//") || strings.Count(r.Path, "/v1") > 1:
		return fmt.Errorf("the path is %s", r.Path)
	case header.Get("Authorization") != "Bearer "+Key || !strings.HasPrefix(header.Get("User-Agent"), "visto"):
		return errors.New("the key or the User-Agent is wrong")
	case r.Model == "" || r.Stream == nil || r.Temperature != nil || r.ToolChoice != nil:
		return errors.New("model and stream must be given, and temperature and tool_choice must not")
	}
	var unanswered []string
	for _, message := range r.Messages {
		if message.Role == "tool" && len(unanswered) > 0 && unanswered[0] == message.ToolCallID {
			unanswered = unanswered[1:]
		} else if message.Role == "tool" || len(unanswered) > 0 {
			return fmt.Errorf("a %s message comes while %q are unanswered", message.Role, unanswered)
		}
		for _, call := range message.ToolCalls {
			if call.ID == "" || slices.Contains(unanswered, call.ID) || call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("a malformed call: %+v", call)
			}
			unanswered = append(unanswered, call.ID)
		}
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("%q are unanswered", unanswered)
	}
	return nil
}

// A Server answers each request with the next turn of its script.
type Server struct {
	URL      string
	mu       sync.Mutex
	requests []Request
}

// Start fails the test on a bad request, and unless the script is played exactly to its end.
func Start(t *testing.T, script ...http.HandlerFunc) *Server {
	t.Helper()
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := Request{Raw: string(body), Path: r.URL.Path}
		err := json.Unmarshal(body, &request)
		if err == nil {
			err = request.check(r.Header)
		}
		s.mu.Lock()
		turn := len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if err != nil || turn >= len(script) {
			t.Errorf("request %d of %d: %v", turn+1, len(script), err)
			w.WriteHeader(http.StatusTeapot)
			return
		}
		script[turn](w, r)
	}))
	s.URL = server.URL
	t.Cleanup(func() {
		server.Close()
		if len(s.requests) < len(script) {
			t.Errorf("only %d of %d requests came", len(s.requests), len(script))
		}
	})
	return s
}

// Requests returns what has been asked so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Raw is a turn with any status and body.
func Raw(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Fault is a turn with an error in the gateway's form.
func Fault(status int, code, message string) http.HandlerFunc {
	return Raw(status, fmt.Sprintf(`{"error":{"message":%s,"type":"new_api_error","code":%q}}`, quote(message), code))
}

// Message is a turn whose assistant message has the given JSON members.
func Message(finishReason, members string) http.HandlerFunc {
	return Raw(http.StatusOK, fmt.Sprintf(`{"choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant",%s}}]}`, finishReason, members))
}

// Say is a turn of plain text.
func Say(text string) http.HandlerFunc { return Message("stop", `"content":`+quote(text)) }

// Calls is a turn of tool calls, each from [Call].
func Calls(calls ...string) http.HandlerFunc {
	return Message("tool_calls", `"content":null,"tool_calls":[`+strings.Join(calls, ",")+`]`)
}

// Call is one well-formed tool call.
func Call(id, name, arguments string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}`, id, name, quote(arguments))
}

// Stream is a turn of server-sent events, one for each delta.
func Stream(deltas ...string) http.HandlerFunc {
	var events strings.Builder
	for _, delta := range deltas {
		fmt.Fprintf(&events, "data: {\"choices\":[{\"delta\":%s}]}\r\n\r\n", delta)
	}
	return Raw(http.StatusOK, ": ping\n\n"+events.String()+"data: [DONE]\n\n")
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
