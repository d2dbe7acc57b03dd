package proxy_test

import (
	"net/http"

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
