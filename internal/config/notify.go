package config

import (
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/schema"
)

// This file reads "notify": the channels that notices go to.

// A ChannelType says how notices are sent.
type ChannelType string

// The values of "type" under "notify".
const (
	Webhook  ChannelType = "webhook"
	Slack    ChannelType = "slack"
	Email    ChannelType = "email"
	Push     ChannelType = "push"
	Telegram ChannelType = "telegram"
)

// A Channel is one entry under "notify".
type Channel struct {
	Type ChannelType
	// Name tells it from the others across restarts, and holds no secret.
	Name string
	// Events are the kinds of notice that it wants. EventsLine is zero if the key is missing.
	Events     []string
	EventsLine int
	// Actions and Groups narrow it, unless they are empty. Show names the arguments that its notices may carry.
	Actions, Groups, Show []string

	// Endpoint is for a [Webhook].
	Endpoint Endpoint
	// URL is for [Email], and for Slack's incoming webhook. It comes from the variable URLEnv, named at URLLine.
	URL     *url.URL
	URLEnv  string
	URLLine int
	// From is for [Email].
	From string
	// Hosts is for [Push]. If it is nil, the well-known push services are allowed.
	Hosts []string

	// Token is a chat app's bot token, from the variable TokenEnv.
	Token, TokenEnv string
	// AppToken, from the variable AppTokenEnv, opens Slack's socket. Room is the id of the Slack channel to post in.
	AppToken, AppTokenEnv, Room string
	// APIURL has no slash at its end. It is empty for the chat app's own server.
	APIURL string

	entry *node
}

// IsChatApp reports whether the channel is a bot in Telegram or Slack. Slack's incoming webhook is not one.
func (c Channel) IsChatApp() bool { return c.TokenEnv != "" }

func (l *loader) channels(n *node) []Channel {
	var channels []Channel
	named := map[string]bool{}
	for _, entry := range items(n) {
		channel := l.channel(entry)
		channel.entry = entry
		channel.Actions = l.names(entry.child("actions"))
		channel.Groups = l.names(entry.child("groups"))
		channel.Show = l.names(entry.child("show"))
		if events := entry.child("events"); events != nil {
			channel.EventsLine = events.line
			for _, event := range l.texts(events) {
				// A webhook's body has this prefix, so people copy it from there.
				channel.Events = append(channel.Events, strings.TrimPrefix(event, "proposal."))
			}
		}
		if channel.Name != "" && named[channel.Name] {
			l.fail(entry, "%s is listed twice", channel.Name)
		}
		named[channel.Name] = true
		channels = append(channels, channel)
	}
	return channels
}

// names reads a list that may be left out but not left empty, since an empty one could mean either none or all.
func (l *loader) names(n *node) []string {
	if n != nil && n.kind == list && len(n.children) == 0 {
		l.fail(n, "%s is empty: name something, or remove the key", describe(n))
	}
	return l.texts(n)
}

// channel returns the zero Channel if the entry has no type or no address.
func (l *loader) channel(n *node) Channel {
	switch ChannelType(l.text(n.child("type"))) {
	case Webhook:
		return l.webhook(n)
	case Slack:
		if n.child("bot_token_env") != nil || n.child("app_token_env") != nil {
			return l.slackApp(n)
		}
		return l.slackWebhook(n)
	case Email:
		return l.email(n)
	case Push:
		return l.push(n)
	case Telegram:
		return l.telegram(n)
	}
	l.fail(n.nearest("type"), `a notice needs a "type", which is webhook, slack, email, push or telegram`)
	return Channel{}
}

// channelKeys checks that an entry has only its type's own keys, and those that every channel takes.
func (l *loader) channelKeys(n *node, own ...string) {
	l.keys(n, slices.Concat([]string{"type", "events"}, own, []string{"actions", "groups", "show"})...)
}

func (l *loader) webhook(n *node) Channel {
	l.channelKeys(n, "url", "signing_secret_env", "bearer_env")
	l.require(n, "signing_secret_env")
	endpoint := l.endpoint(n)
	withoutQuery, _, _ := strings.Cut(endpoint.URL, "?")
	return Channel{Type: Webhook, Name: "webhook " + withoutQuery, Endpoint: endpoint}
}

func (l *loader) slackWebhook(n *node) Channel {
	if n.child("url_env") == nil {
		l.fail(n, `slack needs a "url_env" for an incoming webhook, `+
			`or a "bot_token_env", an "app_token_env" and a "channel" for an app`)
		return Channel{}
	}
	l.channelKeys(n, "url_env")
	name, address := l.secretURL(n)
	if address == nil {
		return Channel{}
	}
	at := n.child("url_env")
	if address.Scheme != "https" && address.Scheme != "http" {
		l.fail(at, "%s must hold the https:// address of an incoming webhook", name)
		return Channel{}
	}
	return Channel{Type: Slack, Name: "slack " + name, URL: address, URLEnv: name, URLLine: at.line}
}

// slackChannelID does not match a person's id. Slack would post to it, but in a conversation that has another id.
var slackChannelID = regexp.MustCompile(`^[CGD][A-Z0-9]+$`)

func (l *loader) slackApp(n *node) Channel {
	l.channelKeys(n, "bot_token_env", "app_token_env", "channel", "api_url")
	l.require(n, "bot_token_env", "app_token_env", "channel")
	room := n.child("channel")
	channel := Channel{Type: Slack, Room: l.text(room), APIURL: l.apiURL(n.child("api_url"))}
	channel.TokenEnv, channel.Token = l.secret(n.child("bot_token_env"))
	channel.AppTokenEnv, channel.AppToken = l.secret(n.child("app_token_env"))
	channel.Name = "slack " + channel.TokenEnv + " " + channel.Room
	if strings.HasPrefix(channel.Token, "xapp-") {
		l.fail(n.child("bot_token_env"), "%s holds an app token: a bot token starts with xoxb-", channel.TokenEnv)
	}
	if room != nil && !slackChannelID.MatchString(channel.Room) {
		l.fail(room, `"channel" must be an id such as C0123ABCD, which Slack shows in the channel's details`)
	}
	return channel
}

func (l *loader) telegram(n *node) Channel {
	l.channelKeys(n, "token_env", "api_url")
	l.require(n, "token_env")
	channel := Channel{Type: Telegram, APIURL: l.apiURL(n.child("api_url"))}
	channel.TokenEnv, channel.Token = l.secret(n.child("token_env"))
	channel.Token = strings.TrimPrefix(channel.Token, "bot") // Telegram's addresses have this before the token.
	channel.Name = "telegram " + channel.TokenEnv
	// A token is the bot's public id, a colon and the secret. In a URL the colon may be escaped, so the secret is also
	// listed by itself, unless it is so short that it could be ordinary text.
	const distinctiveSecret = 24
	if _, private, _ := strings.Cut(channel.Token, ":"); len(private) >= distinctiveSecret {
		l.addSecret(private)
	}
	return channel
}

func (l *loader) apiURL(n *node) string {
	base := l.baseURL(n)
	if base == "" {
		return ""
	}
	address, err := url.Parse(base)
	if err != nil || address.Scheme != "https" && !outbound.IsLocal(address) {
		l.fail(n, `"api_url" must start with https://, or anyone on the way could read the token and press a button`)
	}
	return base
}

func (l *loader) email(n *node) Channel {
	l.channelKeys(n, "url_env", "from")
	from := l.text(n.child("from"))
	if _, err := mail.ParseAddress(from); err != nil {
		l.fail(n.nearest("from"), `"from" must be an email address`)
	}
	name, address := l.secretURL(n)
	if address == nil {
		return Channel{}
	}
	at := n.child("url_env")
	return Channel{Type: Email, Name: "email " + name, URL: address, URLEnv: name, URLLine: at.line, From: from}
}

// pushHost matches a name that may start with "*.", or an IPv6 address in brackets. Either may have a port.
var pushHost = regexp.MustCompile(`^((\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(:[0-9]{1,5})?$`)

func (l *loader) push(n *node) Channel {
	l.channelKeys(n, "hosts")
	channel := Channel{Type: Push, Name: "push"}
	for _, host := range l.names(n.child("hosts")) {
		host = strings.ToLower(host)
		if !pushHost.MatchString(host) {
			l.fail(n.child("hosts"), `"hosts" must list names such as push.example.com, with no scheme or path`)
		}
		channel.Hosts = append(channel.Hosts, host)
	}
	return channel
}

// checkRouting refuses an action or a group that no proposal could have, since the channel would then stay silent.
func (l *loader) checkRouting(c Config) {
	actions, groups := c.ActionNames(), c.Groups()
	for _, channel := range c.Channels {
		for _, action := range channel.Actions {
			if !slices.Contains(actions, action) {
				l.fail(channel.entry.child("actions"), `%q is not under "actions"`, action)
			}
		}
		for _, group := range channel.Groups {
			if !slices.Contains(groups, group) {
				l.fail(channel.entry.child("groups"), "no action, rule, escalation or budget asks the group %q", group)
			}
		}
	}
}

// CheckShownFields names each field under "show" that none of its channel's actions has. The parser checks that too,
// but only where it knows all their schemas, so call this after [Config.WithTools].
func (c Config) CheckShownFields() error {
	l := &loader{}
	l.checkShownFields(c)
	return c.Explain(l.problems)
}

func (l *loader) checkShownFields(c Config) {
	for _, channel := range c.Channels {
		for _, field := range channel.Show {
			mayHaveField := func(action Action) bool {
				isRouted := len(channel.Actions) == 0 || slices.Contains(channel.Actions, action.Name)
				return isRouted && mayDeclare(action, field)
			}
			if !slices.ContainsFunc(c.Actions, mayHaveField) {
				l.fail(channel.entry.child("show"), `"show": no action of this channel has an argument %q`, field)
			}
		}
	}
}

// mayDeclare is also true of an action whose schema is wrong or not known yet.
func mayDeclare(action Action, field string) bool {
	if action.Schema == nil {
		return true
	}
	compiled, err := schema.Compile(action.Schema)
	return err != nil || compiled.CheckDeclared(field) == nil
}
