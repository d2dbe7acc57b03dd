package proxy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

const responses = "POST /v1/responses"

// A memory is how an application gives the model its earlier replies.
type memory int

const (
	byItems memory = iota
	byItemReferences
	byPreviousID
)

// previousPrefix starts an entry that stands for all the entries up to it.
const previousPrefix = `"previous_response_id":`

type responsesFormat struct {
	provider *m.Responses
	memory   memory
}

func newResponsesFormat(memory memory) responsesFormat {
	return responsesFormat{provider: &m.Responses{}, memory: memory}
}

func (responsesFormat) route() string { return responses }

func (responsesFormat) request(q question) string {
	var tools []string
	for _, name := range offered {
		tools = append(tools, fmt.Sprintf(`{"type":"function","name":%q}`, name))
	}
	fields := fmt.Sprintf(`"instructions":"Be brief.","stream":%t,"tools":[%s]`, q.streamed, strings.Join(tools, ","))
	if q.wantsJSON {
		fields += `,"text":{"format":{"type":"json_object"}}`
	}
	if q.forcesCall {
		fields += `,"tool_choice":"required"`
	}
	input := q.history
	previous := ""
	for i, entry := range slices.Backward(q.history) {
		if strings.HasPrefix(entry, previousPrefix) {
			previous = "," + entry
			input = q.history[i+1:]
			break
		}
	}
	return "{" + fields + previous + `,"input":[` + strings.Join(input, ",") + "]}"
}

func (responsesFormat) user(text string) string { return chatFormat{}.user(text) }

func (responsesFormat) call(id, name string) string {
	return fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":"{}"}`, id, name)
}

func (responsesFormat) result(callID, output string) string {
	return fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, callID, output)
}

func (f responsesFormat) reply(streamed bool, prose string, calls ...string) http.HandlerFunc {
	return f.provider.Reply(streamed, prose, calls...)
}

type responseBody struct {
	ID, Instructions string
	Output           []json.RawMessage
	Error            struct{ Code string }
	Visto            turnState
	Usage            struct {
		Tokens int `json:"total_tokens"`
	}
}

type outputItem struct {
	Type, ID, Name, Arguments string
	CallID                    string `json:"call_id"`
	Content                   []struct{ Text string }
}

func (item outputItem) text() string {
	var text strings.Builder
	for _, content := range item.Content {
		text.WriteString(content.Text)
	}
	return text.String()
}

func (f responsesFormat) read(t *testing.T, response testkit.Response) answer {
	t.Helper()
	var whole responseBody
	if strings.HasPrefix(response.Body, "{") {
		check.OK(t, json.Unmarshal([]byte(response.Body), &whole))
	} else {
		whole = readResponseEvents(t, response.Body)
	}
	got := answer{tokens: whole.Usage.Tokens, errorCode: whole.Error.Code, state: whole.Visto}
	if got.errorCode != "" {
		return got
	}
	check.Lacks(t, response.Body, "From Visto")
	var entries []string
	for _, raw := range whole.Output {
		var item outputItem
		check.OK(t, json.Unmarshal(raw, &item))
		got.text += item.text()
		if item.Type == "function_call" {
			got.calls = strings.TrimSpace(got.calls + " " + item.Name + item.Arguments)
			got.ids = append(got.ids, item.CallID)
		} else if f.memory == byItemReferences {
			raw = fmt.Appendf(nil, `{"type":"item_reference","id":%q}`, item.ID)
		}
		entries = append(entries, string(raw))
	}
	got.entries = []string{strings.Join(entries, ",")}
	if f.memory == byPreviousID {
		got.entries = []string{fmt.Sprintf("%s%q", previousPrefix, whole.ID)}
	}
	return got
}

// typedEvents returns the data of each event, and fails the test unless the event is named after its type.
func typedEvents(t *testing.T, stream string) (all [][]byte) {
	t.Helper()
	var name string
	for line := range strings.Lines(stream) {
		if value, isName := strings.CutPrefix(line, "event: "); isName {
			name = strings.TrimSpace(value)
		}
		if data, isData := strings.CutPrefix(line, "data: "); isData {
			var event struct{ Type string }
			check.OK(t, json.Unmarshal([]byte(data), &event))
			check.Equal(t, "the event's name", name, event.Type)
			all = append(all, []byte(data))
		}
	}
	return all
}

// readResponseEvents requires what the SDKs do, and that the fragments add up to the response at the end.
func readResponseEvents(t *testing.T, stream string) (last responseBody) {
	t.Helper()
	var id, kind string
	var begun []outputItem
	var fragments []string
	var ended []json.RawMessage
	for number, data := range typedEvents(t, stream) {
		var event struct {
			Type, Delta string
			Number      int `json:"sequence_number"`
			Index       int `json:"output_index"`
			Item        json.RawMessage
			Response    responseBody
		}
		check.OK(t, json.Unmarshal(data, &event))
		if event.Type == "error" {
			check.OK(t, json.Unmarshal(data, &last))
			return last
		}
		kind, last = event.Type, event.Response
		check.Equal(t, "the event's number", event.Number, number)
		check.Equal(t, "whether it creates the response", kind == "response.created", number == 0)
		switch {
		case kind == "response.created":
			id = last.ID
		case kind == "response.output_item.added":
			check.Equal(t, "the new item's index", event.Index, len(begun))
			begun = append(begun, outputItem{})
			fragments = append(fragments, "")
			check.OK(t, json.Unmarshal(event.Item, &begun[event.Index]))
		case kind == "response.output_item.done":
			var item outputItem
			check.OK(t, json.Unmarshal(event.Item, &item))
			check.Equal(t, "the item", item.ID+item.Arguments+item.text(), begun[event.Index].ID+fragments[event.Index])
			ended = append(ended, event.Item)
		case strings.HasSuffix(kind, ".delta"):
			fragments[event.Index] += event.Delta
		}
	}
	check.Equal(t, "the last event", kind+" "+last.ID, "response.completed "+id)
	check.Equal(t, "the output", fmt.Sprintf("%s", last.Output), fmt.Sprintf("%s", ended))
	check.Equal(t, "the items that ended", len(ended), len(begun))
	return last
}

func TestAConversationThatTheProviderStoresGoesOn(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, _ string) {
		t.Parallel()
		s := newWithCredit(t)
		for _, memory := range []memory{byPreviousID, byItemReferences} {
			format := newResponsesFormat(memory)
			restartWith(s, texts, "hold: 1m")
			scoped := newApp(t, s, format, streamed)
			scoped.scope = fmt.Sprint("customer-", memory)
			runInTime(scoped)
			for _, scenario := range []func(*app){handOverAfterRun, firstCallWithheld, editedCall} {
				scenario(newApp(t, s, format, streamed))
			}
			a := newApp(t, s, format, streamed)
			a.want(a.send(a.reply("", "credit", crediting), m.Raw(500, "")), "DONE", "credit succeeded")
			a.proposed(1)

			restartWith(s, texts, "hold: 0s")
			check.Contains(t, a.writes("Close it.").send(a.reply("", "close_ticket", closing)).text, "PENDING")
			p := a.Approve(a.Ana, a.proposed(1)[0])
			s.Restart()
			a.want(a.writes("Hello?").send(a.reply("Hello.")), "Hello.", "")

			// Another customer's request may name the same response, but keeps its own scope.
			other := *a
			other.history = slices.Clone(a.history)
			other.scope = "another customer"
			other.writes("Well?").send(a.reply("What?"))
			check.Lacks(t, a.told(), "From Visto")

			got := a.writes("Well?").send(a.reply("", "close_ticket", closing))
			a.want(got, "close_ticket"+closing, "close_ticket running")
			a.want(a.ran(got.ids[0], "ok").send(a.reply("Closed.")), "Closed.", "")
			a.Outcome(p, approval.Succeeded)
			lateApproval(newApp(t, s, format, streamed))
		}
		check.Lacks(t, s.DB.Dump(t), "A-PRIVATE-WORD")
	})
}

func editedCall(a *app) {
	finish := a.start(a.reply("", "close_ticket", closing))
	p := a.Approve(a.Ana, a.Revise(a.Ana, a.proposed(1)[0], `{"ticket":9007199254740993}`))
	got := finish()
	a.want(got, `close_ticket{"ticket":9007199254740993}`, "close_ticket running")

	// Another conversation's result for a call with the same id is not this one's.
	other := newApp(a.t, a.Service, a.format, a.streamed)
	other.ran(got.ids[0], "ANOTHER").send(a.reply("Refused."))
	check.Equal(a.t, "the state after another's result", a.Get(p).State, approval.Running)

	a.want(a.ran(got.ids[0], "ok").send(a.reply("Closed.")), "Closed.", "")
	check.Contains(a.t, a.told(), "An approver edited")
	a.Outcome(p, approval.Succeeded)
}

func TestAChainKeepsWhatVistoRanAndSharesNoScopeByChance(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	restartWith(s, texts, "hold: 1m")
	format := newResponsesFormat(byPreviousID)

	// The application knows the stream by its first reply's id, and the provider by its last.
	base := newApp(t, s, format, true)
	base.send(base.reply("", "credit", crediting), base.reply("Credited."))
	restartWith(s, texts, "hold: 0s")
	first, second := *base, *base
	second.history = slices.Clone(base.history)
	first.writes("Close it.").send(base.reply("", "close_ticket", closing))
	var sent struct {
		Previous string `json:"previous_response_id"`
	}
	s.OK(json.Unmarshal([]byte(base.told()), &sent))
	check.Contains(t, format.provider.Conversation(sent.Previous), "Done: credit", "Credited.")
	second.writes("Hello.").send(base.reply("Hello."))
	check.Lacks(t, base.told(), "From Visto")

	// A provider gives two customers' responses the same id.
	const call = `{"type":"function_call","call_id":"c","name":"close_ticket","arguments":"{\"ticket\":41}"}`
	same := m.Typed("application/json", `{"id":"same","output":[`+call+`]}`)
	for range 2 {
		base = newApp(t, s, format, false)
		check.Contains(t, base.send(same).text, "PENDING")
	}
	base.writes("Well?").send(m.Typed("application/json", `{"output":[]}`))
	check.Contains(t, base.told(), "kept this call from the application")
	check.Lacks(t, base.told(), "From Visto")
}

func TestAGatewaysLooseStreamIsGatedAndMadeWhole(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	s.RestartWith("")
	const (
		said = `{"type":"message","id":"m","content":[{"type":"output_text","text":"One moment."}]}`
		call = `{"type":"function_call","id":"f","call_id":"c","name":"credit","arguments":"{}"}`
	)
	// An index of zero is left out, the message ends after the call, and the last event repeats no output.
	var first strings.Builder
	for number, members := range []string{
		`"response.created","response":{"id":"r"}`,
		`"response.output_item.added","item":{"type":"message","id":"m"}`,
		`"response.output_text.delta","item_id":"m","delta":"One moment."`,
		`"response.output_item.done","output_index":1,"item":` + call,
		`"response.output_item.done","item":` + said,
		`"response.completed","response":{"id":"r","output":[]}`,
	} {
		name := strings.Split(members, `"`)[1]
		fmt.Fprintf(&first, "event: %s\ndata: {\"sequence_number\":%d,\"type\":%s}\n\n", name, number, members)
	}
	// The second reply is only its last event.
	second := `data: {"type":"response.completed","response":{"id":"r2","output":[` +
		strings.NewReplacer(`"m"`, `"m2"`, "One moment.", "Credited.").Replace(said) + "]}}\n\n"
	a := newApp(t, s, newResponsesFormat(byItems), true)
	got := a.send(m.Typed("text/event-stream", first.String()), m.Typed("text/event-stream", second))
	a.want(got, "One moment.\n\nCredited.", "credit succeeded")
}

func TestNewsJoinsASystemMessageInTheInput(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, "hold: 0s\n")
	const request = `{"user":"c","tools":[{"type":"function","name":"close_ticket"}],` +
		`"input":[{"role":"system","content":[{"type":"input_text","text":"Be brief."}]}]}`
	provider := &m.Responses{}
	s.Model.Play(provider.Reply(false, "", "close_ticket", closing), provider.Reply(false, "Soon."))
	s.Ask(responses, request)
	check.Contains(t, s.Ask(responses, request).Body, "Soon.")
	check.Contains(t, s.Model.Last().Raw, `"Be brief.","type":"input_text"},{"text":"\n\nFrom Visto`)
	check.Lacks(t, s.Model.Last().Raw, `"instructions"`, `"type":"text"`)
}

// withoutIndexes returns a stream as llama.cpp sends it. No event has an index or a number, and all the items begin
// before the first of them ends.
func withoutIndexes(text string, calls ...string) http.HandlerFunc {
	said := fmt.Sprintf(`{"type":"message","id":"m","content":[{"type":"output_text","text":%q}]}`, text)
	items := append([]string{`{"type":"reasoning","id":"rs","summary":[]}`, said}, calls...)
	events := []string{
		`"response.created","response":{"id":"r"}`,
		`"response.output_item.added","item":` + items[0],
		`"response.output_item.added","item":{"type":"message","id":"m"}`,
		fmt.Sprintf(`"response.output_text.delta","item_id":"m","delta":%q`, text),
	}
	for _, call := range calls {
		events = append(events, `"response.output_item.added","item":`+call)
	}
	for _, item := range items {
		events = append(events, `"response.output_item.done","item":`+item)
	}
	events = append(events, `"response.completed","response":{"id":"r","output":[`+strings.Join(items, ",")+`]}`)
	return m.Typed("text/event-stream", `data: {"type":`+strings.Join(events, "}\n\ndata: {\"type\":")+"}\n\n")
}

func TestAStreamWithoutIndexesIsGated(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	restartWith(s, texts, "hold: 1m")
	const (
		credit    = `{"type":"function_call","id":"f1","call_id":"c1","name":"credit","arguments":"{}"}`
		withoutID = `{"type":"function_call","call_id":"c2","name":"credit","arguments":"{}"}`
	)
	s.Model.Play(withoutIndexes("One moment.", credit, withoutID), withoutIndexes("Credited."))
	body := s.Ask(responses, responsesFormat{}.request(question{streamed: true})).Body
	check.Lacks(t, body, "function_call", `"error"`)

	_, last, _ := strings.Cut(body, "event: response.completed\ndata: ")
	check.Contains(t, last, `"One moment."`, `"\n\nCredited.`, `"state":"succeeded"`)
	check.Contains(t, s.Model.Last().Raw, `"call_id":"c1","output"`, `"call_id":"c2","output"`)
}
