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

// This file lets one table of scenarios run on every wire format. A dialect joins it with an entry in formats.

var formats = map[string]format{
	"chat completions": chatFormat{},
	"responses":        newResponsesFormat(byItems),
	"messages":         messagesFormat{},
}

// A format plays both the application and the provider of one wire format.
type format interface {
	route() string
	request(question) string
	// user, call and result return entries of a conversation.
	user(text string) string
	call(id, name string) string
	result(callID, output string) string
	// reply is a turn of a provider that refuses what real ones do. The calls are names and arguments in turn.
	reply(streamed bool, prose string, calls ...string) http.HandlerFunc
	// read fails the test unless the response is one well-formed reply, or an error.
	read(*testing.T, testkit.Response) answer
}

// A question is a request with instructions for the model, which offers the tools in offered.
type question struct {
	streamed, wantsJSON, forcesCall bool
	history                         []string
}

var offered = []string{"refund", "credit", "close_ticket", "search_orders"}

// An answer is what an application makes of a response.
type answer struct {
	text string
	// calls has the name and the arguments of each call, and ids their ids.
	calls string
	ids   []string
	// entries are what the application adds to the conversation.
	entries []string
	// tokens is the usage. Each of the provider's replies takes 7.
	tokens    int
	errorCode string
	state     turnState
}

type turnState struct {
	Proposals []struct{ ID, Action, State string }
}

func (s turnState) String() string {
	var states []string
	for _, p := range s.Proposals {
		states = append(states, p.Action+" "+p.State)
	}
	return strings.Join(states, ", ")
}

// An app is an application in one conversation with a customer.
type app struct {
	*testkit.Service
	question
	t      *testing.T
	format format
	// scope is sent as a header, unless it is empty.
	scope string
	// known is how many of the service's proposals the scenario has taken.
	known int
}

// newApp starts a conversation without a scope.
func newApp(t *testing.T, s *testkit.Service, format format, streamed bool) *app {
	before, err := s.Bot.List(s.Context(), approval.Filter{Limit: 1})
	s.OK(err)
	a := &app{Service: s, t: t, format: format, known: before.Total}
	a.streamed = streamed
	return a.writes("A-PRIVATE-WORD")
}

func (a *app) reply(prose string, calls ...string) http.HandlerFunc {
	return a.format.reply(a.streamed, prose, calls...)
}

// start sends the conversation in the background, and has the provider play the script.
func (a *app) start(script ...http.HandlerFunc) (finish func() answer) {
	a.Model.Play(script...)
	var headers []string
	if a.scope != "" {
		headers = []string{"Visto-Scope", a.scope}
	}
	ctx, body := a.Context(), a.format.request(a.question)
	answered := make(chan testkit.Response, 1)
	go func() {
		response, _ := a.TryAsk(ctx, a.format.route(), body, headers...) // no response reads as no reply
		answered <- response
	}()
	return func() answer {
		a.t.Helper()
		response := <-answered
		got := a.format.read(a.t, response)
		if response.Status == http.StatusUnprocessableEntity {
			check.Equal(a.t, "whether to retry", response.Header.Get("X-Should-Retry"), "false")
		}
		a.history = append(a.history, got.entries...)
		return got
	}
}

func (a *app) send(script ...http.HandlerFunc) answer {
	a.t.Helper()
	return a.start(script...)()
}

// writes adds the customer's next message.
func (a *app) writes(text string) *app {
	a.history = append(a.history, a.format.user(text))
	return a
}

func (a *app) ran(callID, output string) *app {
	a.history = append(a.history, a.format.result(callID, output))
	return a
}

// proposed waits for that many more proposals, and returns them.
func (a *app) proposed(count int) []approval.Proposal {
	a.known += count
	return a.AwaitIn("", a.known)[a.known-count:]
}

// told is the last request to the model.
func (a *app) told() string { return a.Model.Last().Raw }

// hits counts the requests that the target has got for a proposal.
func (a *app) hits(p approval.Proposal) (count int) {
	for _, hit := range a.Target.Hits() {
		if hit.Header.Get("Idempotency-Key") == p.ID {
			count++
		}
	}
	return count
}

// want compares the text, the calls or the error's code, and the state of the proposals.
func (a *app) want(got answer, content, state string) {
	a.t.Helper()
	check.Equal(a.t, "the answer", got.text+got.calls+got.errorCode, content)
	check.Equal(a.t, "the state", got.state.String(), state)
}

type chatFormat struct{}

func (chatFormat) route() string { return completions }

func (chatFormat) request(q question) string {
	var tools []string
	for _, name := range offered {
		tools = append(tools, fmt.Sprintf(`{"type":"function","function":{"name":%q}}`, name))
	}
	fields := fmt.Sprintf(`"model":"m","stream":%t,"tools":[%s]`, q.streamed, strings.Join(tools, ","))
	if q.wantsJSON {
		fields += `,"response_format":{"type":"json_object"}`
	}
	if q.forcesCall {
		fields += `,"tool_choice":"required"`
	}
	const instructions = `{"role":"system","content":[{"type":"text","text":"Be brief."}]}`
	return "{" + fields + `,"messages":[` + instructions + "," + strings.Join(q.history, ",") + "]}"
}

func (chatFormat) user(text string) string { return message{Role: "user", Content: text}.encode() }

func (chatFormat) call(id, name string) string {
	call := toolCall{ID: id, Type: "function", Signature: []byte("{}")}
	call.Function.Name = name
	call.Function.Arguments = "{}"
	return message{Role: "assistant", Calls: []toolCall{call}}.encode()
}

func (chatFormat) result(callID, output string) string { return toolResult(callID, output) }

func (chatFormat) reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	return m.Strict(m.Reply(streamed, prose, calls...))
}

func (chatFormat) read(t *testing.T, response testkit.Response) answer {
	t.Helper()
	last, ended := strings.CutSuffix(response.Body, "\n\ndata: [DONE]\n\n")
	if at := strings.LastIndex(last, "data: "); at >= 0 {
		last = last[at+len("data: "):]
	}
	var top struct {
		Error struct{ Code string }
		Visto turnState
		Usage struct {
			Tokens int `json:"total_tokens"`
		}
	}
	check.OK(t, json.Unmarshal([]byte(last), &top))
	got := answer{tokens: top.Usage.Tokens, errorCode: top.Error.Code, state: top.Visto}
	if got.errorCode != "" {
		return got
	}
	check.Equal(t, "whether the reply has its end", ended || strings.HasPrefix(response.Body, "{"), true)
	for _, once := range []string{`"role"`, `"finish_reason":"`, `"usage"`} {
		check.Equal(t, "the count of "+once, strings.Count(response.Body, once), 1)
	}
	reply := read(t, response)
	got.text = reply.Content
	got.calls = reply.calls()
	got.entries = []string{reply.encode()}
	for _, call := range reply.Calls {
		got.ids = append(got.ids, call.ID)
	}
	return got
}
