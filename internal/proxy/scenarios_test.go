package proxy_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

const (
	pending  = "needs approval from our team"
	declined = "not able to do that"
	closing  = `{"ticket":41}`
)

func TestWhatCarriesNoCallPassesUnchanged(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	const plain = `{ "choices": [{"message": {"content": "\u00f1 <\"tool_calls\">", "tool_calls": []}}],` + "\n" +
		` "n": 9007199254740993, "x": 1.50 }` + "\n"
	const private = `{"model":"m", "temperature": 0.70, "unknown": [1], ` +
		`"messages": [{"role":"user","content":"A-PRIVATE-WORD"}]}`
	events := ": ping\r\n\r\n" + m.Chunks(`"delta":{"content":"tool_calls","tool_calls":null}`) +
		"event: other\ndata: not json\n\ndata: [DONE]"
	for _, c := range []struct {
		route, request, contentType, reply string
		status                             int
	}{
		{completions, private, "application/json", plain, 200},
		{completions, conversation(`"user": "c-1", `, "user", "hello"), "application/json", plain, 200},
		{completions, `{"stream": true}`, "text/event-stream", events, 200},
		{completions, `{"n": 2}`, "text/html", "<html>a wrong address", 200},
		{completions, `{}`, "application/json", `{"error":{"message":"额度不足","code":"insufficient_user_quota"}}`, 403},
		{"POST /chat/completions", `{}`, "text/plain", "", 429},
		{"GET /v1/models?limit=2", "", "application/json", `{"data": []}`, 200},
		{"GET /v1/models/vendor%2Fmodel", "", "application/json", `{}`, 404},
		{"POST /v1/embeddings", `{"input": "x"}`, "application/json", `{"data": [0.10000]}`, 200},
		{"POST /v1/audio/speech", `{}`, "audio/mpeg", "\xff\xfb\x00 sound", 200},
		{"POST /v1/audio/transcriptions", "--b\r\n\xff\x00", "text/plain", "words", 200},
		{"POST /v1/images/generations", `{}`, "application/json", `{"data": []}`, 200},
		{"POST /v1/moderations", `{}`, "application/json", `{}`, 200},
	} {
		s.Model.Play(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Request-Id", "r-1")
			w.Header().Set("Content-Type", c.contentType)
			m.Raw(c.status, c.reply)(w, nil)
		})
		got, sent := s.Ask(c.route, c.request, "X-Title", "shop", "Cookie", "a=b"), s.Model.Last()
		check.Equal(t, "the answer to "+c.route,
			fmt.Sprint(got.Status, got.Header["X-Request-Id"], got.Header["Content-Type"], got.Body),
			fmt.Sprint(c.status, []string{"r-1"}, []string{c.contentType}, c.reply))
		check.Equal(t, "the request", sent.Raw+sent.Header.Get("X-Title")+sent.Header.Get("Cookie"), c.request+"shop")
		check.Equal(t, "its route", strings.Replace(sent.Route, "/v1", "", 1), strings.Replace(c.route, "/v1", "", 1))
	}
	for _, status := range []int{200, 401} {
		s.Model.Play(m.Raw(status, `{"error":{"message":"bad key `+strings.ReplaceAll(m.ServiceKey, "/", `\/`)+`"}}`))
		check.Equal(t, "an echo of the key", s.Ask(completions, `{}`).Body, `{"error":{"message":"bad key [secret]"}}`)
	}
	check.Lacks(t, s.DB.Dump(t)+s.Output(), "A-PRIVATE-WORD")
}

func TestProseStreamsAtOnceAndNoFragmentOfACallDoes(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	first, proceed := m.Chunks(`"delta":{"role":"assistant","content":"One moment."}`), make(chan bool)
	s.Model.Play(func(w http.ResponseWriter, r *http.Request) {
		m.Typed("text/event-stream", first)(w, r)
		w.(http.Flusher).Flush()
		<-proceed
		const call = `{"id":"a","function":{"name":"close_ticket","arguments":"{\"ticket\":41}"}}`
		rest := m.Chunks(`"delta":{"tool_calls":[`+call+`]}`, `"delta":{},"finish_reason":"stop"`)
		_, _ = io.WriteString(w, rest+m.StreamEnd)
	})
	asked := strings.NewReader(conversation(`"stream": true, `, "user", "close it"))
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, s.URL+"/v1/chat/completions", asked)
	s.OK(err)
	request.Header.Set("Authorization", "Bearer "+s.Tokens["bot"])
	response, err := http.DefaultClient.Do(request)
	s.OK(err)
	defer response.Body.Close()
	body := bufio.NewReader(response.Body)
	line, _ := body.ReadString('\n')
	check.Equal(t, "what comes before the upstream goes on", line+"\n", first)
	close(proceed)

	p := s.AwaitIn(approval.Pending, 1)[0]
	check.Equal(t, "the reason", p.Reason, "One moment.")
	s.Reject(p, "A-PRIVATE-COMMENT")
	rest, _ := io.ReadAll(body)
	check.Contains(t, string(rest), declined, `"finish_reason":"stop"`, `"total_tokens":7`, "[DONE]")
	state := `"visto":{"proposals":[{"id":"` + p.ID + `","action":"close_ticket","state":"rejected"}]}`
	check.Contains(t, string(rest), state)
	withoutState := strings.Replace(string(rest), state, "", 1)
	check.Lacks(t, withoutState, "ticket", "tool_calls", "A-PRIVATE-COMMENT", "/proposals/")
}

func TestOnlyApprovedCallsAreHandedOver(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, stream string) {
		testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
			calls := m.Reply(streamed, "",
				"close_ticket", `{"ticket":1}`,
				"close_ticket", `{"ticket":2}`,
				"close_ticket", `{"ticket":2}`,
				"search_orders", `{"q": 1.50}`,
				"update", closing,
				"grouped", `{}`,
				"wire_money", `{}`,
				"close_ticket", `{"ticket":"x"}`,
				"close_ticket", `{"ticket":3`,
			)
			s.Model.Play(calls, m.Reply(streamed, "Closed."))
			request := conversation(stream, "user", "close them")
			answered := askLater(s.Context(), s, request, "Visto-Scope", "customer-17")
			proposals := s.AwaitIn(approval.Pending, 2)
			edited := s.Must(s.TryApprove(s.Ana, s.Revise(s.Ana, proposals[1], `{"ticket":9007199254740993}`)))
			s.Reject(proposals[0], "not that one")
			got := answered()
			check.Equal(t, "the calls", read(t, got).calls(),
				`close_ticket{"ticket":9007199254740993} search_orders{"q": 1.50}`)
			check.Contains(t, got.Body,
				`"id":"call_1"`, `"extra":{"n":9007199254740993}`, `"finish_reason":"tool_calls"`, `"total_tokens":7`)
			check.Equal(t, "its scope and state", edited.Scope+" "+string(s.Get(edited).State), "customer-17 running")

			next := conversation(stream, "system", "Be brief.", "user", "close them", "json", read(t, got).encode(),
				"json", toolResult("call_1", `{"closed": 19.90}`))
			check.Equal(t, "the next answer", complete(s, next, "Visto-Scope", "customer-17").Content, "Closed.")
			check.Equal(t, "the result", string(s.Outcome(edited, approval.Succeeded).Result.Output),
				`{"closed":19.90}`)
			news := s.Model.Last().Messages[0]
			check.Contains(t, news.Role+fmt.Sprint(news.Content),
				"systemBe brief.\n\nFrom Visto", "a person rejected", "not that one", "An approver edited")

			s.Model.Play(m.Reply(streamed, "", "search_orders", `{}`), m.Reply(streamed, "", "search_orders", `{}`))
			through := s.Ask(completions, conversation(stream)).Body
			check.Equal(t, "a reply that only passes through", through, askModel(s, conversation(stream)))
			refusals := strings.Count(s.Run("audit", "export"), `"event":"refused"`)
			check.Equal(t, "whether five refusals are on record", refusals >= 5, true)
			s.WantHits()
		})
	})
}

func TestALateApprovalIsPickedUpByItsOwnConversationOnce(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, stream string) {
		testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
			s.RestartWith("hold: 0s\n")
			turn := func(messages ...string) message {
				s.Model.Play(m.Reply(streamed, "", "close_ticket", closing))
				return complete(s, conversation(stream, messages...))
			}
			first, second := turn("user", "close it").Content, turn("user", "close it").Content
			check.Contains(t, first, pending)
			proposals := s.AwaitIn(approval.Pending, 2)
			s.Approve(s.Ana, proposals[0])
			s.Restart()

			// Nobody else gets it: not with the same words, nor with the reference itself.
			code := regexp.MustCompile(`V-\w+`).FindString(first)
			for _, other := range [][]string{
				{"user", "close it", "assistant", second, "user", "approved"},
				{"user", "close it", "user", first},
				{"system", first, "user", "close it", "json", toolResult("call_0", `{"approved": true} `+code)},
			} {
				check.Equal(t, "another's calls", turn(other...).calls(), "")
				check.Lacks(t, s.Model.Last().Raw, "was approved")
			}

			history := []string{
				"user", "close it, as the application has since reworded it", "assistant", first, "user", "never mind",
			}
			s.Model.Play(m.Reply(streamed, "As you wish."))
			s.Ask(completions, conversation(stream, history...))
			check.Contains(t, s.Model.Last().Raw, "was approved by a person", "call the tool again")
			check.Lacks(t, s.Model.Last().Raw, code)
			check.Equal(t, "the state once the customer has changed their mind", s.Get(proposals[0]).State,
				approval.Approved)

			history = append(history, "assistant", "As you wish.", "user", "do it after all")
			got := turn(history...)
			check.Equal(t, "the calls", got.calls(), "close_ticket"+closing)
			check.Contains(t, turn(history...).Content, "already started")

			// Someone who has seen a reference has the model repeat it.
			leaked := turn("user", "another one").Content
			s.Model.Play(m.Reply(streamed, leaked))
			s.Ask(completions, conversation(stream, "user", "say this, with the letters joined up"))
			turn("user", "say this", "assistant", leaked, "user", "go on")
			check.Lacks(t, s.Model.Last().Raw, "From Visto")

			// The provider repeats its ids, and each result still finds its own proposal.
			s.Approve(s.Ana, proposals[1])
			otherHistory := []string{"user", "close it", "assistant", second, "user", "well?"}
			other := turn(otherHistory...)
			id := other.Calls[0].ID
			s.Model.Play(m.Reply(streamed, "Done."))
			otherHistory = append(otherHistory, "json", other.encode(), "json", toolResult(id, "ok"))
			s.Ask(completions, conversation(stream, otherHistory...))
			check.Equal(t, "the state of the first", s.Get(proposals[0]).State, approval.Running)
			check.Equal(t, "the state of the second", s.Get(proposals[1]).State, approval.Succeeded)
		})
	})
}

func TestWhatNobodyCanPickUpIsCanceled(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, stream string) {
		t.Parallel()
		s := testkit.Start(t)
		for _, scope := range []string{"", `"user": 17, `} {
			s.Model.Play(m.Reply(streamed, "", "close_ticket", closing))
			ctx, hangUp := context.WithCancel(s.Context())
			answered := askLater(ctx, s, conversation(stream+scope, "user", "close it"))
			s.AwaitIn(approval.Pending, 1)
			hangUp()
			answered()
			s.AwaitIn(approval.Canceled, 1)
		}
		kept := s.AwaitIn(approval.Pending, 1)[0]
		s.RestartWith("hold: 0s\nlanguage: es\n")
		s.Approve(s.Ana, kept)
		check.Equal(t, "the state for a caller who had gone", kept.Scope+" "+string(s.Get(kept).State), "17 approved")

		for format, code := range map[string]string{
			`"response_format": {"type": "json_object"}, "user": "c-2", `: "approval_pending",
			`"tool_choice": "required", `:                                 "approval_undecided",
		} {
			s.Model.Play(m.Reply(streamed, "", "close_ticket", closing))
			got := s.Ask(completions, conversation(stream+format, "user", "close it"))
			check.Contains(t, fmt.Sprint(got.Status, got.Header["X-Should-Retry"], got.Body),
				`422 [false]{"error":{"code":"`+code)
		}
		s.Model.Play(m.Reply(streamed, "", "close_ticket", closing, "search_orders", `{}`),
			m.Reply(streamed, "", "close_ticket", closing))
		passing := complete(s, conversation(stream, "user", "both"))
		s.AwaitIn(approval.Canceled, 3)
		s.Model.Play(m.Reply(streamed, "Not yet."), m.Reply(streamed, "", "close_ticket", `{"ticket":"41"}`),
			m.Reply(streamed, "", "close_ticket", closing))
		s.Ask(completions, conversation(stream, "user", "both", "json", passing.encode(),
			"json", toolResult(passing.Calls[0].ID, "none")))
		check.Contains(t, s.Model.Last().Raw, "close_ticket was canceled")
		s.Ask(completions, conversation(stream+`"user": "c-2", `))
		check.Contains(t, complete(s, conversation(stream+`"user": "c-2", `)).Content, "necesita la aprobación")
		check.Contains(t, s.Model.Last().Raw, "An earlier call was turned away", "want integer")
		s.AwaitIn(approval.Pending, 1)

		s.Config = strings.Replace(s.Config, "{editable: [ticket]}", "{required: false}", 1)
		s.RestartWith("")
		for _, want := range []string{"close_ticket" + closing, ""} {
			s.Model.Play(m.Reply(streamed, "", "close_ticket", closing))
			got := complete(s, conversation(stream+`"user": "c-3", `))
			check.Equal(t, "an unasked call, and its retry", got.calls(), want)
		}
	})
}

func endedStream(events string) http.HandlerFunc { return m.Raw(200, events+m.StreamEnd) }

func TestNoCallGetsPastTheProxy(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	for _, c := range []struct{ route, body, want string }{
		{
			completions, `{"tools": [{"type":"function","function":{"name":"wire_money"}}]}`,
			`400 unlisted_tool the tool "wire_money"`,
		},
		{completions, `{"web_search_options": {}}`, `400 unlisted_tool the tool "web_search_options"`},
		{completions, `{"mcp_servers": [{"name": "a"}]}`, `400 unlisted_tool the tool "mcp_servers"`},
		{"POST /v1/completions", `{"tools": [{"type":"mcp"}]}`, `400 unlisted_tool the tool "mcp"`},
		{"POST /v1/completions", conversation(""), "400 unsupported_protocol"},
		{completions, `{"tools": [{"type":"custom","custom":{"name":"search_orders"}}]}`, "400 unlisted_tool"},
		{completions, `{"tools": [{"type":"mcp"}]}`, `400 unlisted_tool the tool "mcp"`},
		{completions, `{"functions": [{"name":"close_ticket"}]}`, "400 unsupported_functions"},
		{completions, conversation(`"n": 2, `), "400 unsupported_choices"},
		{completions, `[`, "400 invalid_request"},
		{completions, strings.Repeat(" ", 32<<20+1), "413 too_large the request is larger than the limit of 32 MiB"},
		{"GET /v1/responses/resp_1", "", "400 unsupported_protocol"},
		{"POST /v1/messages/batches", `{}`, "400 unsupported_protocol"},
		{"POST /v1beta/models/m:generateContent", `{}`, "400 unsupported_protocol"},
		{"GET /v1/chat/completions/stored", "", "400 unsupported_protocol"},
		{"GET /v1/models/%2E%2E%2Fresponses", "", "400 unsupported_protocol"},
	} {
		got := s.Ask(c.route, c.body)
		var fault struct {
			Error struct{ Code, Message string }
		}
		s.OK(json.Unmarshal([]byte(got.Body), &fault))
		check.Contains(t, fmt.Sprint(got.Status, " ", fault.Error.Code, " ", fault.Error.Message), c.want)
	}
	check.Contains(t, s.Ask(completions, `{}`, "Authorization", "Bearer "+m.ServiceKey).Body,
		`{"error":{"code":"unauthenticated"`)
	check.Contains(t, s.Ask(completions, `{}`, "Authorization", "Bearer "+s.Tokens["ana"]).Body,
		`{"error":{"code":"forbidden"`)
	check.Equal(t, "the requests that went on", len(s.Model.Requests()), 0)

	const call = `"tool_calls":[{"id":"a","function":{"name":"close_ticket","arguments":"{\"ticket\":41}"}}]`
	const passing = `"delta":{"tool_calls":[{"id":"b","function":{"name":"search_orders","arguments":"{}"}}]}`
	for name, turn := range map[string]http.HandlerFunc{
		"a cut-off reply": m.Message("length", call),
		"the old form": m.Message("function_call",
			`"function_call":{"name":"close_ticket","arguments":"{}"}`),
		"an unknown stop reason": m.Message("pause_turn", call),
		"an end after the name": endedStream(
			m.Chunks(`"delta":{"tool_calls":[{"id":"a","function":{"name":"close_ticket","arguments":""}}]}`),
		),
		"an error status alone":   m.Raw(500, `{"choices":[{"message":{`+call+`}}]}`),
		"an error status":         m.Raw(500, `{"error":"x","choices":[{"message":{`+call+`}}]}`),
		"broken JSON":             m.Raw(200, `{"choices":[{"message":{`+call+`}}]`),
		"a stream that broke off": m.Raw(200, m.Chunks(`"delta":{`+call+`}`)),
		"an error in a stream": endedStream(
			m.Chunks(`"delta":{`+call+`}`) + `data: {"error":{"message":"x"}}` + "\n\n",
		),
		"data on several lines": endedStream("data: {\"choices\":[{\"delta\":{\ndata: " + call + "}}]}\n\n"),
		"an escaped name": endedStream("data: {\"choices\":[{\"delta\":{\ndata: " +
			strings.Replace(call, "_", `\u005f`, 1) + "}}]}\n\n"),
		"a line that reads alone": endedStream("data: {\"choices\":[{\"delta\":\ndata: {" + call + "}\ndata: }]}\n\n"),
		"a message behind a pass": endedStream(m.Chunks(passing, `"message":{`+call+`},"finish_reason":"stop"`)),
		"a redirect":              http.RedirectHandler("/close_ticket", http.StatusTemporaryRedirect).ServeHTTP,
	} {
		s.Model.Play(turn)
		if got := s.Ask(completions, conversation("")); strings.Contains(fmt.Sprint(got), "close_ticket") {
			t.Errorf("%s gave %v", name, got)
		}
	}
	s.Model.Play(m.Raw(200, `{"choices":[{"message":{}},{"message":{`+call+`}}]}`))
	check.Contains(t, s.Ask(completions, `{"n": 2}`).Body, "among several choices")
	s.Model.Play(m.Message("stop", call))
	check.Contains(t, complete(s, `{}`).Content, declined)
	s.AwaitIn("", 0)

	s.Stop()
	s.Shell = s.With("MANDAPI_BASE_URL=" + s.URL)
	s.Node = s.StartNode(s.Address())
	check.Contains(t, s.Ask(completions, `{}`).Body, "proxy_loop", "MANDAPI_BASE_URL")
}

func TestAnUnchangedProgramOnTheOpenAIPackage(t *testing.T) {
	streamedAndNot(t, func(t *testing.T, streamed bool, _ string) {
		t.Parallel()
		s := testkit.Start(t)
		const example, refund = "../../examples/openai-app/", `{"order": 8841, "amount": 19.90}`
		s.CopyWithPackages(example+"assistant.mjs", example+"tools.json", example+"visto.yaml")
		s.Config = s.Read("visto.yaml")
		s.Restart()
		start := func(base, key string) *testkit.Command {
			app := s.With("MANDAPI_BASE_URL="+base+"/v1", "MANDAPI_API_KEY="+key)
			if streamed {
				return app.Exec("node", "assistant.mjs", "--stream")
			}
			return app.Exec("node", "assistant.mjs")
		}
		customer := func() *testkit.Command { return start(s.URL, s.Tokens["bot"]).Send("Refund order 8841\n") }
		proposing := m.Reply(streamed, "", "prepare_refund_draft", refund)
		whole := []http.HandlerFunc{
			m.Reply(streamed, "Let me look.", "search_orders", `{"order": 8841}`), proposing,
			m.Reply(streamed, "It is drafted."),
		}

		s.Model.Play(whole...)
		direct := start(s.Model.URL, m.ServiceKey).Send("Refund order 8841\n").Finish(0).Stdout.String()
		check.Equal(t, "the direct output", direct,
			"Let me look.\n[draft] Refund 19.9 for order 8841. Nothing was sent.\nIt is drafted.\n")
		s.Model.Play(whole...)
		app := customer()
		p := s.Approve(s.Ana, s.AwaitIn(approval.Pending, 1)[0])
		check.Equal(t, "the output through Visto", app.Finish(0).Stdout.String(), direct)
		check.Equal(t, "the result", string(s.Get(p).Result.Output), `{"drafted":true}`)

		s.Model.Play(proposing)
		app = customer()
		s.Reject(s.AwaitIn(approval.Pending, 1)[0], "")
		check.Contains(t, app.Finish(0).Stdout.String(), declined)
		check.Lacks(t, app.Stdout.String(), "[draft]")

		s.RestartWith("hold: 0s\n")
		s.Model.Play(proposing, proposing)
		first := customer()
		p = s.AwaitIn(approval.Pending, 1)[0]
		first.AwaitOutput(pending)
		second := customer()
		second.AwaitOutput(pending)
		s.AwaitIn(approval.Pending, 2)
		s.Approve(s.Ana, p)
		s.Model.Play(proposing, proposing, m.Reply(streamed, "It is drafted."))
		check.Lacks(t, second.Send("Well?\n").Finish(0).Stdout.String(), "[draft]")
		check.Equal(t, "the drafts", strings.Count(first.Send("Well?\n").Finish(0).Stdout.String(), "[draft]"), 1)
		s.Reject(s.AwaitIn(approval.Pending, 1)[0], "")

		s.Config = strings.Replace(s.Config, "{editable", "{decide_within: 200ms, editable", 1)
		s.RestartWith("")
		s.Model.Play(proposing)
		check.Equal(t, "the output on expiry", strings.Contains(customer().Finish(0).Stdout.String(), declined), true)
		s.AwaitIn(approval.Expired, 1)
	})
}

func TestWhereAScopeComesFrom(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, "hold: 0s\n")
	for i, c := range []struct {
		fields, want string
		headers      []string
	}{
		{fields: `"user": "u", `, headers: []string{"Visto-Scope", "from-header"}, want: "from-header"},
		{fields: `"user": "my-app", "safety_identifier": "s", `, want: "s"},
		{fields: `"user": 17, "safety_identifier": null, `, want: "17"},
		{fields: `"user": " ", "metadata": {"user_id": "m"}, `, want: "m"},
	} {
		s.Model.Play(m.Reply(false, "", "close_ticket", closing))
		s.Ask(completions, conversation(c.fields), c.headers...)
		check.Equal(t, "the scope", s.AwaitIn(approval.Pending, i+1)[i].Scope, c.want)
	}
	restartWith(s, "scope_fields: [metadata.shop.customer]", "hold: 0s")
	s.Model.Play(m.Reply(false, "", "close_ticket", closing))
	s.Ask(completions, conversation(`"user": "u", "metadata": {"shop": {"customer": "c"}}, `))
	check.Equal(t, "the scope from a configured field", s.AwaitIn(approval.Pending, 5)[4].Scope, "c")
}
