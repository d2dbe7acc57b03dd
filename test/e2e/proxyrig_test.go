package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
)

const upstreamKey = "sk-MARKER/of-the-service"

// A model is the stand-in for MandAPI behind a service. It plays its turns in order.
type model struct {
	mu       sync.Mutex
	turns    []http.HandlerFunc
	requests []hit
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	r.Header.Set("Path", r.Method+" "+r.URL.RequestURI())
	m.requests = append(m.requests, hit{r.Header, string(body)})
	turn := http.NotFound
	if len(m.turns) > 0 && r.Header.Get("Authorization") == "Bearer "+upstreamKey {
		turn, m.turns = m.turns[0], m.turns[1:]
	}
	m.mu.Unlock()
	turn(w, r)
}

func (m *model) plays(turns ...http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turns = turns
}

func (m *model) last() hit {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests[len(m.requests)-1]
}

func typed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func chunks(choices ...string) string {
	var events strings.Builder
	for _, choice := range choices {
		fmt.Fprintf(&events, `data: {"id":"r1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,%s}]}`+"\n\n", choice)
	}
	return events.String()
}

const streamEnd = `data: {"id":"r1","choices":[],"usage":{"total_tokens":7}}` + "\n\ndata: [DONE]\n\n"

// reply is a turn with prose and calls, each a name and its arguments. A streamed one has them in fragments.
func reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	quote, finish := func(text string) []byte { return chatwire.Encode(text) }, "stop"
	choices := []string{`"delta":{"role":"assistant","content":""}`, fmt.Sprintf(`"delta":{"content":%s}`, quote(prose))}
	var whole []string
	for i := 0; i < len(calls); i += 2 {
		const start = `"id":"call_%d","type":"function","extra":{"n":9007199254740993},"function":{"name":%q,"arguments":%s}`
		arguments := calls[i+1]
		whole, finish = append(whole, fmt.Sprintf("{"+start+"}", i/2, calls[i], quote(arguments))), "tool_calls"
		choices = append(choices,
			fmt.Sprintf(`"delta":{"tool_calls":[{"index":%[1]d,`+strings.Replace(start, "%d", "%[1]d", 1)+`}]}`, i/2, calls[i], quote(arguments[:1])),
			fmt.Sprintf(`"delta":{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i/2, quote(arguments[1:])))
	}
	if streamed {
		return typed("text/event-stream", chunks(append(choices, `"delta":{},"finish_reason":"`+finish+`"`)...)+streamEnd)
	}
	return typed("application/json", fmt.Sprintf(`{"id":"r1", "choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant","content":%s,`+
		`"reasoning_content":"hmm","tool_calls":[%s]}}],"usage":{"total_tokens":7}}`, finish, quote(prose), strings.Join(whole, ",")))
}

// call sends a request as the agent, unless the headers say otherwise.
func (s *service) call(ctx context.Context, route, body string, headers ...string) (answer, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.tokens["bot"])
	request.Header.Set("Content-Type", "application/json")
	return send(request, headers)
}

func (s *service) ask(route, body string, headers ...string) answer {
	s.t.Helper()
	got, err := s.call(s.ctx(), route, body, headers...)
	s.ok(err)
	return got
}

const completions = "POST /v1/chat/completions"

// conversation is a request that offers the claim action close_ticket. Its messages are role and text in turn, or "json" and a whole message.
func conversation(fields string, messages ...string) string {
	var list []string
	for i := 0; i < len(messages); i += 2 {
		if messages[i] == "json" {
			list = append(list, messages[i+1])
		} else {
			list = append(list, string(chatwire.Encode(chatwire.Message(messages[i], messages[i+1]))))
		}
	}
	return `{"model": "m", ` + fields + `"tools": [{"type":"function","function":{"name":"close_ticket"}}, {"type":"function","function":{"name":"search_orders"}}], ` +
		`"messages": [` + strings.Join(list, ",") + `]}`
}

// message is what the application makes of an answer, streamed or not.
func (a answer) message() chatwire.Object {
	if choices := chatwire.Parse([]byte(a.body)).List("choices"); len(choices) > 0 {
		return choices[0].Object("message")
	}
	var whole chatwire.Assembly
	for line := range strings.Lines(a.body) {
		for _, choice := range chatwire.Parse(chatwire.EventData([]byte(line))).List("choices") {
			whole.Add(choice.Object("delta"))
		}
	}
	message := whole.Message()
	message.Set("role", "assistant")
	return message
}

func (a answer) calls() string {
	var calls []string
	for _, raw := range a.message().List("tool_calls") {
		call := chatwire.ReadCall(raw)
		calls = append(calls, call.Name+string(call.Arguments))
	}
	return strings.Join(calls, " ")
}

func (a answer) prose() string { return chatwire.Prose(a.message()) }

// awaitIn waits until that many proposals are in a state, and returns them.
func (s *service) awaitIn(state approval.State, count int) []approval.Proposal {
	s.t.Helper()
	for ctx := s.ctx(); ; time.Sleep(10 * time.Millisecond) {
		page, err := s.bot.List(ctx, approval.Filter{State: state})
		if s.ok(err); page.Total == count {
			return page.Items
		}
	}
}

func (s *service) reject(p approval.Proposal, comment string) {
	s.t.Helper()
	s.must(s.ana.Decide(s.ctx(), p.ID, approval.Answer{Verdict: approval.Reject, Digest: p.Digest, Comment: comment}))
}

// withPackages copies files into the shell's folder, beside the npm packages that scripts/test installs.
func (s shell) withPackages(files ...string) {
	s.t.Helper()
	needProgram(s.t, "node")
	packages, err := filepath.Abs("../../.tools/npm/node_modules")
	s.ok(err)
	if _, err := os.Stat(filepath.Join(packages, "openai")); err != nil {
		doWithout(s.t, err)
	}
	s.ok(os.Symlink(packages, filepath.Join(s.folder, "node_modules")))
	for _, file := range files {
		text, err := os.ReadFile(file)
		s.ok(err)
		s.write(filepath.Base(file), string(text))
	}
}
