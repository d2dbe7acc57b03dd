package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/visto/visto/internal/lang"
)

// Proxy has the settings of the chat proxy.
type Proxy struct {
	Passthrough []string
	// ScopeFields are the fields of a request that may name the customer. A dot leads into an object.
	ScopeFields []string
	// ModelReplies has the model word a wait or a refusal.
	ModelReplies bool
	// Context is how many of a conversation's last messages approvers see.
	Context int
	// ErrorPattern matches a tool's result that reports an error.
	ErrorPattern *regexp.Regexp
	Messages     ProxyMessages
}

// ProxyMessages are what a customer reads in place of a call.
type ProxyMessages struct {
	Pending, Queued, Declined, Undecided, Started, Done, Unfinished string
}

// defaultScopeFields has safety_identifier first, since "user" is often one value for a whole application.
var defaultScopeFields = []string{"safety_identifier", "user", "metadata.user_id"}

// defaultErrorPattern matches what SDKs, and most hand-written tool loops, send for a tool that failed.
var defaultErrorPattern = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`^\s*"?(error\b|[\w.]*(error|exception)\s*[:(])`,
	`^\s*"?(an error occurred|traceback \(most recent|tool (call |execution )?failed)`,
	`^\s*"?tool '[^']*' (failed|timed out)\b`,
	`(fix the errors and try again|please fix your mistakes)\.?"?\s*$`,
	// These look at the members that come before any nested value, in a JSON object or a printed Python dict.
	`^\s*\{[^{\[]*["'](error|is_?error)["']\s*:\s*("[^"]|'[^']|\{\s*["']|true)`,
	`^\s*\{[^{\[]*["'](ok|success)["']\s*:\s*false`,
	`^\s*\{[^{\[]*["']status["']\s*:\s*["'](error|failed|failure)["']`,
}, "|"))

func (l *loader) proxy(n *node) Proxy {
	l.keys(n, "passthrough", "messages", "replies", "context", "error_pattern", "scope_fields")
	proxy := Proxy{
		Passthrough:  l.texts(n.child("passthrough")),
		ScopeFields:  l.scopeFields(n.child("scope_fields")),
		ModelReplies: l.modelReplies(n.child("replies")),
		Context:      l.wholeNumber(n.child("context"), 0),
		ErrorPattern: l.errorPattern(n.child("error_pattern")),
		Messages:     l.proxyMessages(n.child("messages")),
	}
	for _, name := range proxy.Passthrough {
		if slices.ContainsFunc(l.config.Actions, func(action Action) bool { return action.Name == name }) {
			l.fail(n.child("passthrough"),
				"%q is an action and also passes through ungated: keep one of the two", name)
		}
	}
	return proxy
}

func (l *loader) proxyMessages(n *node) ProxyMessages {
	l.keys(n, "pending", "queued", "declined", "started", "done")
	words := lang.In(cmp.Or(l.config.Language, "en"))
	return ProxyMessages{
		Pending:   cmp.Or(l.text(n.child("pending")), words.Say("proxy.pending")),
		Queued:    cmp.Or(l.text(n.child("queued")), words.Say("proxy.queued")),
		Declined:  cmp.Or(l.text(n.child("declined")), words.Say("proxy.declined")),
		Undecided: words.Say("proxy.undecided"),
		Started:   cmp.Or(l.text(n.child("started")), words.Say("proxy.started")),
		Done:      cmp.Or(l.text(n.child("done")), words.Say("proxy.done")),
		// This takes the place of Done when all that ran needed nobody, and so may have been only a read.
		Unfinished: cmp.Or(l.text(n.child("done")), words.Say("proxy.unfinished")),
	}
}

func (l *loader) modelReplies(n *node) bool {
	replies := l.text(n)
	if n != nil && replies != "fixed" && replies != "model" {
		l.fail(n, "%s must be fixed or model", describe(n))
	}
	return replies == "model"
}

func (l *loader) errorPattern(n *node) *regexp.Regexp {
	if n == nil {
		return defaultErrorPattern
	}
	pattern, err := regexp.Compile(l.text(n))
	if err != nil {
		l.fail(n, "%s is not a regular expression: %v", describe(n), err)
		return nil
	}
	if pattern.String() == "" {
		l.fail(n, "%s is empty, which would make every result an error: leave it out for the default", describe(n))
	}
	return pattern
}

func (l *loader) scopeFields(n *node) []string {
	if n == nil {
		return defaultScopeFields
	}
	fields := l.texts(n)
	for _, field := range fields {
		if slices.Contains(strings.Split(field, "."), "") {
			l.fail(n, "%q is not the name of a field, such as user or metadata.user_id", field)
		}
	}
	return fields
}
