// Package mandapitest is a stand-in for MandAPI on loopback. It plays a script of turns.
// For Visto's own client it is as strict as the strictest of the gateways. Behind the
// proxy it takes whatever an application sends.
package mandapitest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/approval"
)

// The keys are markers to search for. They differ so that a test can tell whose key was kept out.
const (
	// Key is the one key that a server from [Start] accepts.
	Key = "sk-MARKER/4f9a2c7e1b"
	// ServiceKey is the one key that a server from [StartLenient] accepts.
	ServiceKey = "sk-MARKER/of-the-service"
)

// A Request is what the stand-in was asked.
type Request struct {
	Raw             string      `json:"-"`
	Path            string      `json:"-"`
	Route           string      `json:"-"` // the method, the path and the query
	Header          http.Header `json:"-"`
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
			ID, Type  string
			Function  struct{ Name, Arguments string }
			Signature json.RawMessage `json:"extra_content"`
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

// check refuses what any of the gateways would.
func (r Request) check() error {
	switch {
	case !strings.HasSuffix(r.Path, "/v1/chat/completions"),
		strings.Contains(r.Path, "//"),
		strings.Count(r.Path, "/v1") > 1:
		return fmt.Errorf("the path is %s", r.Path)
	case r.Header.Get("Authorization") != "Bearer "+Key, !strings.HasPrefix(r.Header.Get("User-Agent"), "visto"):
		return errors.New("the key or the User-Agent is wrong")
	case r.Model == "" || r.Stream == nil || r.Temperature != nil || r.ToolChoice != nil:
		return errors.New("model and stream must be given, and temperature and tool_choice must not")
	}
	return r.checkCalls()
}

// checkCalls requires that each tool call is well formed, and is answered at once and in order.
func (r Request) checkCalls() error {
	var unanswered []string
	for _, message := range r.Messages {
		if message.Role == "tool" && len(unanswered) > 0 && unanswered[0] == message.ToolCallID {
			unanswered = unanswered[1:]
		} else if message.Role == "tool" || len(unanswered) > 0 {
			return fmt.Errorf("a %s message comes while %q are unanswered", message.Role, unanswered)
		}
		for _, call := range message.ToolCalls {
			hasOwnID := call.ID != "" && !slices.Contains(unanswered, call.ID)
			if !hasOwnID || call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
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

// providerID is the form of the ids that the turns give their calls.
var providerID = regexp.MustCompile(`^(call|toolu)_\d+$`)

// checkConversation refuses what one provider or another does: a second system message, an id that is not its own, a
// first call that is not signed, and a call that is not answered.
func (r Request) checkConversation() error {
	for i, message := range r.Messages {
		if message.Role == "system" && i > 0 {
			return errors.New("a system message must be the first")
		}
		for j, call := range message.ToolCalls {
			if !providerID.MatchString(call.ID) {
				return fmt.Errorf("the id %q is not one of ours", call.ID)
			}
			if j == 0 && call.Signature == nil {
				return errors.New("the first call is not signed")
			}
		}
	}
	return r.checkCalls()
}

// Strict is a turn that first refuses, with status 400, a conversation that some real provider would.
func Strict(turn http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			err = request.checkConversation()
		}
		if err != nil {
			Fault(http.StatusBadRequest, "invalid_request_error", err.Error())(w, r)
			return
		}
		turn(w, r)
	}
}

// A Server answers each request with the next turn of its script.
type Server struct {
	URL string

	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []Request
}

// Start fails the test on a bad request, and unless the script is played exactly to its end.
func Start(t *testing.T, script ...http.HandlerFunc) *Server {
	t.Helper()
	s := &Server{script: script}
	t.Cleanup(func() {
		if came := len(s.Requests()); came < len(script) {
			t.Errorf("only %d of %d requests came", came, len(script))
		}
	})
	s.listen(t, func(w http.ResponseWriter, r *http.Request) {
		request, err := s.record(r)
		if err == nil {
			err = request.check()
		}
		turn := s.nextTurn()
		if err != nil || turn == nil {
			t.Errorf("request %d of %d: %v", len(s.Requests()), len(script), err)
			w.WriteHeader(http.StatusTeapot)
			return
		}
		turn(w, r)
	})
	return s
}

// StartLenient takes any request that has [ServiceKey]. It answers 404 until [Server.Play] gives it turns.
func StartLenient(t *testing.T) *Server {
	s := &Server{}
	s.listen(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = s.record(r) // the proxy also passes on what is not JSON
		if r.Header.Get("Authorization") != "Bearer "+ServiceKey {
			http.NotFound(w, r)
			return
		}
		turn := s.nextTurn()
		if turn == nil {
			turn = http.NotFound
		}
		turn(w, r)
	})
	return s
}

func (s *Server) listen(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.URL = server.URL
}

// record keeps a request even if it cannot be decoded.
func (s *Server) record(r *http.Request) (Request, error) {
	body, _ := io.ReadAll(r.Body) // a body that broke off does not decode
	request := Request{Raw: string(body), Path: r.URL.Path, Route: r.Method + " " + r.URL.RequestURI()}
	request.Header = r.Header
	r.Body = io.NopCloser(bytes.NewReader(body))
	err := json.Unmarshal(body, &request)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	return request, err
}

// nextTurn returns nil at the end of the script.
func (s *Server) nextTurn() http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.script) == 0 {
		return nil
	}
	turn := s.script[0]
	s.script = s.script[1:]
	return turn
}

// Play replaces what is left of the script.
func (s *Server) Play(script ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Last returns the latest request.
func (s *Server) Last() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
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
	const body = `{"error":{"message":%s,"type":"new_api_error","code":%q}}`
	return Raw(status, fmt.Sprintf(body, quote(message), code))
}

// Message is a turn whose assistant message has the given JSON members.
func Message(finishReason, members string) http.HandlerFunc {
	const body = `{"choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant",%s}}]}`
	return Raw(http.StatusOK, fmt.Sprintf(body, finishReason, members))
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

// Typed is a turn with a content type and any body.
func Typed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// Chunks is a part of a stream, with one event for the JSON members of each choice.
func Chunks(choices ...string) string {
	const chunk = `{"id":"r1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,%s}]}`
	var events strings.Builder
	for _, choice := range choices {
		fmt.Fprintf(&events, "data: "+chunk+"\n\n", choice)
	}
	return events.String()
}

// StreamEnd is what follows the last of the [Chunks].
const StreamEnd = `data: {"id":"r1","choices":[],"usage":{"total_tokens":7}}` + "\n\ndata: [DONE]\n\n"

// Reply is a turn with prose and calls, which are names and arguments in turn. It has all the
// fields that a client library needs, and some that Visto does not know and has to keep.
func Reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	finishReason := "stop"
	if len(calls) > 0 {
		finishReason = "tool_calls"
	}
	if streamed {
		return Typed("text/event-stream", streamedReply(finishReason, prose, calls))
	}
	var list []string
	for i := 0; i < len(calls); i += 2 {
		list = append(list, "{"+callMembers(i/2, calls[i], calls[i+1])+"}")
	}
	const body = `{"id":"r1", "choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant","content":%s,` +
		`"reasoning_content":"hmm","tool_calls":[%s]}}],"usage":{"total_tokens":7}}`
	return Typed("application/json", fmt.Sprintf(body, finishReason, quote(prose), strings.Join(list, ",")))
}

// streamedReply sends the arguments of each call in two fragments.
func streamedReply(finishReason, prose string, calls []string) string {
	const fragment = `"delta":{"tool_calls":[{"index":%d,%s}]}`
	choices := []string{`"delta":{"role":"assistant","content":""}`, `"delta":{"content":` + quote(prose) + `}`}
	for i := 0; i < len(calls); i += 2 {
		index, name, arguments := i/2, calls[i], calls[i+1]
		first := fmt.Sprintf(fragment, index, callMembers(index, name, arguments[:1]))
		rest := fmt.Sprintf(fragment, index, `"function":{"arguments":`+quote(arguments[1:])+`}`)
		choices = append(choices, first, rest)
	}
	choices = append(choices, `"delta":{},"finish_reason":"`+finishReason+`"`)
	return Chunks(choices...) + StreamEnd
}

func callMembers(index int, name, arguments string) string {
	const members = `"id":"call_%d","type":"function","extra":{"n":9007199254740993},` +
		`"function":{"name":%q,"arguments":%s}`
	// Only the first call is signed, as by Gemini.
	signature := ""
	if index == 0 {
		signature = `,"extra_content":{"google":{"thought_signature":"c2lnbmVk"}}`
	}
	return fmt.Sprintf(members, index, name, quote(arguments)) + signature
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
