package proxy_test

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

// This file is about how long the model is told the news, and when it counts as heard.

func providerFailsOnNews(a *app) {
	a.want(a.send(a.reply("", "credit", crediting), m.Raw(500, "")), "DONE", "credit succeeded")
	a.proposed(1)
	a.writes("Well?")
	const overloaded = `{"type":"error","error":{"message":"overloaded"}}`
	for _, failure := range []http.HandlerFunc{
		m.Typed("application/json", overloaded),
		brokenReply(a, ""),
		brokenReply(a, "event: error\ndata: "+overloaded+"\n\n"+m.StreamEnd),
		a.reply(""),
	} {
		a.Model.Play(failure)
		a.Ask(a.format.route(), a.format.request(a.question), "Visto-Scope", a.scope)
	}
	a.want(a.send(a.reply("", "credit", crediting), a.reply("Credited.")), "Credited.", "credit succeeded")
}

func longLoopAfterRun(a *app) {
	a.scope = ""
	got := a.send(a.reply("", "credit", crediting), a.reply("", "search_orders", `{}`))
	a.proposed(1)
	for range 2 {
		got = a.ran(got.ids[0], "none").send(a.reply("", "search_orders", `{}`))
		a.want(got, "search_orders{}", "")
		check.Contains(a.t, a.told(), "Done: credit")
	}
	got = a.ran(got.ids[0], "none").send(a.reply("", "credit", crediting), a.reply("Credited."))
	a.want(got, "Credited.", "credit succeeded")
}

func cutOffAfterRun(a *app) {
	a.scope = ""
	got := a.send(a.reply("", "credit", crediting), a.reply("", "search_orders", `{}`))
	a.proposed(1)
	a.ran(got.ids[0], "none")
	cutOff := strings.NewReplacer(
		`"finish_reason":"tool_calls"`, `"finish_reason":"length"`,
		`"stop_reason":"tool_use"`, `"stop_reason":"max_tokens"`,
		`"status":"completed"`, `"status":"incomplete"`)
	a.Model.Play(func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		a.reply("", "search_orders", `{}`)(whole, r)
		m.Typed(whole.Header().Get("Content-Type"), cutOff.Replace(whole.Body.String()))(w, r)
	})
	body := a.Ask(a.format.route(), a.format.request(a.question)).Body
	check.Contains(a.t, body, "search_orders")
	check.Lacks(a.t, body, "DECLINED")
}

func retriedResultAfterRun(a *app) {
	a.scope = ""
	finish := a.start(a.reply("", "credit", crediting), a.reply("", "close_ticket", closing))
	a.Approve(a.Ana, a.proposed(2)[1])
	got := finish()
	for _, ticket := range []string{`{"ticket":2}`, ""} {
		a.ran(got.ids[0], "ok").Model.Play(m.Raw(500, ""))
		a.Ask(a.format.route(), a.format.request(a.question))
		if ticket != "" {
			finish = a.start(a.reply("", "close_ticket", ticket))
			a.Approve(a.Ana, a.proposed(1)[0])
			got = finish()
			check.Contains(a.t, a.told(), "Done: credit")
		}
	}
	a.want(a.send(a.reply("", "credit", crediting), a.reply("Credited.")), "Credited.", "credit succeeded")
}

func refusalOutlastsFailure(a *app) {
	a.want(a.send(a.reply("", "wire_money", `{}`)), "DECLINED", "")
	a.writes("Why?").Model.Play(m.Raw(500, ""))
	a.Ask(a.format.route(), a.format.request(a.question), "Visto-Scope", a.scope)
	a.want(a.send(a.reply("", "refund", `{"order":"7"}`)), "DECLINED", "")
	check.Contains(a.t, a.told(), "An earlier call was turned away", "unknown_action")
	a.writes("Why?").send(a.reply("The order is no number."))
	check.Contains(a.t, a.told(), "An earlier call was turned away", "invalid_arguments")
}

func TestAnAnswerInChatCompletionsIsHeard(t *testing.T) {
	t.Parallel()
	s := newWithCredit(t)
	s.RestartWith("")
	for _, answer := range []scenario{{"in speech", answerInSpeech}, {"to the end", hangUpAtTheEnd}} {
		a := newApp(t, s, chatFormat{}, false)
		a.scope = answer.name
		a.send(a.reply("", "credit", crediting), m.Raw(500, ""))
		p := a.Outcome(a.proposed(1)[0], approval.Succeeded)
		answer.run(a.writes("Well?"))
		check.Eventually(t, "the note of the delivery "+answer.name, func() bool {
			return !slices.Contains(a.DB.Query(t, "SELECT value FROM visto_memos"), p.ID)
		})
	}
}

func answerInSpeech(a *app) {
	a.Model.Play(m.Message("stop", `"content":null,"audio":{"id":"a","data":"AAAA","transcript":"Credited."}`))
	a.Ask(completions, a.format.request(a.question), "Visto-Scope", a.scope)
}

// hangUpAtTheEnd closes the stream on reading its last event, as the SDKs do, and before the provider has closed it.
func hangUpAtTheEnd(a *app) {
	a.streamed = true
	a.Model.Play(func(w http.ResponseWriter, r *http.Request) {
		a.reply("Credited.")(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	asked := strings.NewReader(a.format.request(a.question))
	request, err := http.NewRequestWithContext(a.Context(), http.MethodPost, a.URL+"/v1/chat/completions", asked)
	a.OK(err)
	request.Header.Set("Authorization", "Bearer "+a.Tokens["bot"])
	request.Header.Set("Visto-Scope", a.scope)
	response, err := http.DefaultClient.Do(request)
	a.OK(err)
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if lines.Text() == "data: [DONE]" {
			return
		}
	}
	a.t.Error("the stream had no end")
}
