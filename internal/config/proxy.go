package config

import (
	"cmp"
	"slices"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/proxy"
)

func (l *loader) proxy(n *node) proxy.Settings {
	l.keys(n, "passthrough", "messages")
	messages, words := n.child("messages"), lang.In(cmp.Or(l.config.Language, "en"))
	l.keys(messages, "pending", "declined", "started")
	settings := proxy.Settings{
		Passthrough: l.texts(n.child("passthrough")),
		Pending:     cmp.Or(l.text(messages.child("pending")), words.Say("proxy.pending")),
		Declined:    cmp.Or(l.text(messages.child("declined")), words.Say("proxy.declined")),
		Started:     cmp.Or(l.text(messages.child("started")), words.Say("proxy.started")),
	}
	for _, name := range settings.Passthrough {
		if slices.ContainsFunc(l.config.Gate.Actions, func(action visto.Action) bool { return action.Name == name }) {
			l.fail(n.child("passthrough"), "%q is an action and also passes through ungated: keep one of the two", name)
		}
	}
	return settings
}
