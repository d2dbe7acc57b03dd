package mcp_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// An upstream is an MCP server written by hand, so that it can send what the SDK would not. Its one tool is "edit".
type upstream struct {
	mu sync.Mutex
	// listing returns the members of the result of the nth request for the tools.
	listing func(n int) string
	// answer is the "result" or "error" member of the response to a call.
	answer   string
	listings int
	calls    []string
}

func listingOf(toolMembers string) func(int) string {
	return func(int) string { return `"tools":[{"name":"edit",` + toolMembers + `}]` }
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	u.mu.Lock()
	defer u.mu.Unlock()
	var request chatwire.Object
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || !request.Has("id") {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	answer := `"error":{"code":-32601,"message":"no such method"}`
	switch request.Text("method") {
	case "initialize":
		answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"u"}}`
	case "tools/list":
		u.listings++
		answer = `"result":{` + u.listing(u.listings) + `}`
	case "tools/call":
		u.calls = append(u.calls, string(request.Object("params")["arguments"]))
		answer = u.answer
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request["id"], answer)
}

func (u *upstream) answerWith(answer string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.answer = answer
}

// received returns the arguments of the calls so far, and the number of requests for the tools.
func (u *upstream) received() (calls string, listings int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return strings.Join(u.calls, " "), u.listings
}

// startBefore starts a service whose action "edit" needs a person, and whose action "unasked" does not.
func startBefore(t *testing.T, listing func(int) string, moreActions string) (*testkit.Service, *upstream) {
	t.Helper()
	u := &upstream{listing: listing, answer: `"result":{"content":[]}`}
	server := httptest.NewServer(u)
	t.Cleanup(server.Close)
	s := testkit.New(t, testdb.SQLite(t))
	s.Config = `
mcp_servers: {u: {url: "` + server.URL + `", bearer_env: DESK_TOKEN}}
actions:
  edit: {run: {type: mcp, server: u}, approval: {editable: [amount]}}
  unasked: {run: {type: mcp, server: u, tool: edit}, approval: {required: false}}
` + moreActions
	s.RestartWith("")
	return s, u
}

var amountListing = listingOf(`"inputSchema":{"type":"object","properties":{"amount":{}}}`)

func TestAServersDefaultsAreFilledInOnlyOnRequest(t *testing.T) {
	t.Parallel()
	listing := listingOf(`"inputSchema":{"type":"object","properties":{"amount":{},"archived":{"default":true},
		"owner":{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}}}`)
	s, u := startBefore(t, listing, "  filled: {run: {type: mcp, server: u, tool: edit}, fill_defaults: true}\n")

	callTool(s, "unasked", `{"amount":1}`)
	edited := s.Revise(s.Ana, s.Propose("edit", `{"amount":2}`), `{"amount":3}`)
	check.Equal(t, "what was filled in", len(edited.Defaulted), 0)
	s.Restart()
	s.Approved(edited, approval.Succeeded)
	filled := s.Propose("filled", `{"amount":4}`)
	check.Contains(t, s.As("ana").Run("show", filled.ID), "archived, owner")
	s.Approved(filled, approval.Succeeded)

	calls, _ := u.received()
	check.Equal(t, "the calls", calls, `{"amount":1} {"amount":3} {"amount":4,"archived":true,"owner":null}`)
}

const unenforceableSchema = `"inputSchema":{"type":"object","properties":{
	"amount":{"type":"integer","format":"int64","default":"none"},
	"name":{"type":"string","pattern":"^(?!x)","maxLength":3},
	"line":{"$ref":"#/$defs/Line"}},
	"$defs":{"Line":{"properties":{"note":{"type":"string","default":null}}}}}`

func TestWhatCannotBeEnforcedOfAServersSchemaIsRenamed(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, listingOf(unenforceableSchema), "")
	check.Contains(t, callTool(s, "unasked", `{"name":"long"}`), "maxLength")
	callTool(s, "unasked", `{"name":"x"}`)
	calls, _ := u.received()
	check.Equal(t, "the calls", calls, `{"name":"x"}`)
	check.Contains(t, listTools(s),
		`"x-pattern":"^(?!x)"`, `"x-default":"none"`, `"x-default":null`, `"format":"int64"`)
	check.Contains(t, s.Start("check").Finish(0).Output(), "is valid",
		`Warning: edit: field "properties.name.pattern"`, `"properties.amount.default"`, `"$defs.Line.properties.note.`)
}

func listTools(s *testkit.Service) string {
	const request = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	return s.Ask("POST /mcp", request, "Accept", "application/json, text/event-stream").Body
}

func TestNoErrorCodeShowsThatACallNeverBegan(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, amountListing, "")
	for _, code := range []int{-32700, -32600, -32601, -32602, -32603} {
		u.answerWith(fmt.Sprintf(`"error":{"code":%d,"message":"Invalid tools/call result"}`, code))
		answer := callTool(s, "unasked", fmt.Sprintf(`{"amount":%d}`, code))
		check.Contains(t, answer, `"state":"unknown"`, "Invalid tools/call result")
		check.Lacks(t, answer, "did not take effect")
	}
	calls, _ := u.received()
	check.Equal(t, "the number of calls", len(strings.Fields(calls)), 5)
}

// resultIn returns the result in the gateway's stream of events.
func resultIn(body string) chatwire.Object {
	_, data, _ := strings.Cut(body, "data: ")
	return chatwire.Parse([]byte(data)).Object("result")
}

func TestAnEditIsInTheStructuredContentToo(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, amountListing, "")
	for members, want := range map[string]string{
		`"structuredContent":{"price":19.90}`:                     `{"price":19.90,"visto_note":"Done:`,
		`"structuredContent":{"visto_note":"nothing changed"}`:    `{"visto_note":"Done:`,
		`"structuredContent":[19.90]`:                             `{"result":[19.90],"visto_note":"Done:`,
		`"structuredContent":{"error":"no funds"},"isError":true`: `{"error":"no funds","visto_note":"Failed:`,
	} {
		u.answerWith(`"result":{"content":[{"type":"text","text":"ok"}],` + members + `}`)
		p := s.Approve(s.Ana, s.Revise(s.Ana, s.Propose("edit", `{"amount":500}`), `{"amount":5}`))
		result := resultIn(callTool(s, "visto_wait", `{"id":"`+p.ID+`"}`, "Visto-Scope", p.Scope))
		const edit = `edited the arguments to: {\"amount\":5}`
		check.Contains(t, string(result["structuredContent"]), want, edit)
		check.Contains(t, string(result["content"]), `"ok"`, edit)
	}
}

func TestBinaryContentArrivesWholeOrAsANote(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, amountListing, "")
	data := func(kib int) string { return base64.StdEncoding.EncodeToString(make([]byte, kib<<10)) }
	image := func(kib int) string { return `{"data":"` + data(kib) + `","mimeType":"image/png","type":"image"}` }
	file := `{"type":"resource","resource":{"uri":"file:///a","mimeType":"application/pdf","blob":"` + data(900) + `"}}`
	for _, c := range []struct {
		content, more string
		want          []string
	}{
		{content: image(3) + "," + image(900), want: []string{data(3), `left out 900 KiB of \"image/png\"`}},
		{content: file, more: `,"isError":true`, want: []string{`left out 900 KiB of \"application/pdf\"`}},
		{content: image(450), more: `,"structuredContent":` + image(450), want: []string{data(450)}},
	} {
		u.answerWith(`"result":{"content":[{"type":"text","text":"a chart"},` + c.content + `]` + c.more + `}`)
		result := resultIn(callTool(s, "unasked", `{}`))
		check.Equal(t, "the first part", result.List("content")[0].Text("text"), "a chart")
		check.Contains(t, string(result["content"]), c.want...)
	}
}

func TestAListOfToolsThatGoesRoundEnds(t *testing.T) {
	t.Parallel()
	for name, listing := range map[string]func(int) string{
		"the same cursor": func(n int) string { return amountListing(n) + `,"nextCursor":"a"` },
		"new cursors":     func(n int) string { return amountListing(n) + fmt.Sprintf(`,"nextCursor":"%d"`, n) },
		"an empty page first": func(n int) string {
			if n%2 == 1 {
				return `"tools":[],"nextCursor":"a"`
			}
			return amountListing(n) + `,"nextCursor":"a"`
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, u := startBefore(t, listing, "")
			_, before := u.received()
			callTool(s, "unasked", `{}`)
			calls, after := u.received()
			check.Equal(t, "the calls", calls, `{}`)
			check.Equal(t, "the number of requests for the tools", after-before, 2)
		})
	}
}

func TestAClientCanShortenTheHold(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, amountListing, "")
	s.RestartWith("hold: 10m\n")
	for _, preference := range []string{"wait=0", `respond-async, Wait = "0"; other`} {
		check.Contains(t, callTool(s, "edit", `{}`, "Prefer", preference), `"state":"pending"`)
	}
	s.RestartWith("hold: 0s\n")
	for _, preference := range []string{"wait=600", "wait=-1", "wait=99999999999999999999", "wait=soon"} {
		check.Contains(t, callTool(s, "edit", `{}`, "Prefer", preference), `"state":"pending"`)
	}
	s.Approved(s.AwaitIn(approval.Pending, 1)[0], approval.Succeeded)
	check.Lacks(t, callTool(s, "edit", `{}`, "Prefer", "wait=0"), "pending")
	calls, _ := u.received()
	check.Equal(t, "the calls", calls, `{}`)
}

func TestTheRelayAsksForAShorterHold(t *testing.T) {
	t.Parallel()
	s, _ := startBefore(t, amountListing, "")
	s.RestartWith("hold: 10m\n")
	relay := s.As("bot").Start("mcp", "--hold", "0s")
	relay.Send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"edit"}}` + "\n")
	check.Contains(t, relay.Finish(0).Output(), `"state":"pending"`)
}

func TestTitlesAndHintsArePassedOnAndRelaxNothing(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, listingOf(`"inputSchema":{"properties":{"amount":{}}},
		"title":"Edit `+testkit.DeskToken+`",
		"annotations":{"readOnlyHint":true,"destructiveHint":false,"title":"Block `+testkit.DeskToken+`"}`), "")
	tool := resultIn(listTools(s)).List("tools")[0]
	check.Equal(t, "the title", tool.Text("title"), "Edit [secret]")
	check.Contains(t, string(tool["annotations"]), `"readOnlyHint":true`, `"destructiveHint":false`, "Block [secret]")
	check.Contains(t, callTool(s, "edit", `{}`, "Prefer", "wait=0"), `"state":"pending"`)
	calls, _ := u.received()
	check.Equal(t, "the calls", calls, "")
}

func TestAModelIsNotToldPartOfAnImage(t *testing.T) {
	t.Parallel()
	s, u := startBefore(t, amountListing, "")
	data := base64.StdEncoding.EncodeToString(make([]byte, 100<<10))
	u.answerWith(`"result":{"content":[{"type":"image","mimeType":"image/png","data":"` + data + `"},
		{"type":"text","text":"a chart"}]}`)
	p := s.Approved(s.Propose("edit", `{}`), approval.Succeeded)
	check.Contains(t, p.Message, "binary data, left out", "a chart")
	check.Contains(t, string(p.Result.Output), data)
}
