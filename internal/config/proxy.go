package config

import (
	"cmp"
	"slices"

	"github.com/visto/visto/internal/lang"
)

// Proxy has the settings of the chat proxy.
type Proxy struct {
	Passthrough []string
	// These are what a customer reads in place of a call.
	Pending, Declined, Started string
}

func (l *loader) proxy(n *node) Proxy {
	l.keys(n, "passthrough", "messages")
	messages := n.child("messages")
	l.keys(messages, "pending", "declined", "started")
	words := lang.In(cmp.Or(l.config.Language, "en"))
	proxy := Proxy{
		Passthrough: l.texts(n.child("passthrough")),
		Pending:     cmp.Or(l.text(messages.child("pending")), words.Say("proxy.pending")),
		Declined:    cmp.Or(l.text(messages.child("declined")), words.Say("proxy.declined")),
		Started:     cmp.Or(l.text(messages.child("started")), words.Say("proxy.started")),
	}
	for _, name := range proxy.Passthrough {
		if slices.ContainsFunc(l.config.Actions, func(action Action) bool { return action.Name == name }) {
			l.fail(n.child("passthrough"),
				"%q is an action and also passes through ungated: keep one of the two", name)
		}
	}
	return proxy
}
