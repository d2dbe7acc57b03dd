package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/wneessen/go-mail"

	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/outbound"
)

// A Webhook sends notices to an application, signed according to Standard Webhooks.
type Webhook struct{ outbound.Endpoint }

func (w Webhook) send(ctx context.Context, n notice) error {
	return post(ctx, w.Endpoint, n.id, lifecycle.NewNotice(n.kind, n.record.Header, n.proposer, n.scope, n.url))
}

// Slack sends notices to one of Slack's incoming webhooks.
type Slack struct{ URL string }

// slackText escapes the three characters with which a text could mention someone or make a link.
var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (s Slack) send(ctx context.Context, n notice) error {
	return post(ctx, outbound.Endpoint{URL: s.URL}, n.id, map[string]any{
		"text":         slackText.Replace(n.text() + "\n" + n.url),
		"mrkdwn":       false,
		"unfurl_links": false,
		"unfurl_media": false,
	})
}

func post(ctx context.Context, endpoint outbound.Endpoint, id string, payload any) error {
	// Sorting the keys gives every attempt the same body, and invalid UTF-8 must not keep a notice from going out.
	body, err := jsonv2.Marshal(payload, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true),
		jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	if err != nil {
		return err
	}
	request, err := endpoint.Request(ctx, id, body)
	if err != nil {
		return err
	}
	response, err := http.DefaultTransport.RoundTrip(request) // Unlike a client, a transport follows no redirect.
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	status := response.StatusCode
	retryAfter := readRetryAfter(response.Header.Get("Retry-After"))
	return &rejection{
		error:      fmt.Errorf("it answered %d %s", status, http.StatusText(status)),
		final:      status == http.StatusGone,
		retryAfter: retryAfter,
		overloaded: status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable && retryAfter > 0,
	}
}

// readRetryAfter takes a number of seconds or a date. It returns zero for anything else.
func readRetryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	seconds, _ := strconv.ParseUint(header, 10, 31)
	return time.Duration(seconds) * time.Second
}

// Email sends a separate message to each person who may decide.
type Email struct {
	from    string
	host    string
	options []mail.Option
}

// defaultPorts has the schemes that [NewEmail] accepts.
var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// NewEmail reads smtp://user:password@host:port, which must offer STARTTLS
// unless it is on this machine, or smtps:// for TLS from the start.
func NewEmail(address *url.URL, from string) (*Email, error) {
	defaultPort, knownScheme := defaultPorts[address.Scheme]
	port, err := strconv.Atoi(cmp.Or(address.Port(), defaultPort))
	if err != nil || !knownScheme || address.Hostname() == "" {
		return nil, errors.New(
			"it must be like smtp://user:password@host:587, or smtps://, with the password percent-encoded")
	}
	options := []mail.Option{mail.WithPort(port), mail.WithTimeout(sendTimeout), mail.WithoutNoop(), mail.WithoutRset()}
	// Only these two mechanisms are tried, since servers also offer some that a given account cannot use.
	authentication := mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin)
	switch {
	case address.Scheme == "smtps":
		options = append(options, mail.WithSSL())
	case outbound.IsLocal(address):
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
		authentication = mail.WithSMTPAuth(mail.SMTPAuthPlainNoEnc)
	}
	if user := address.User; user != nil {
		password, _ := user.Password()
		options = append(options, authentication, mail.WithUsername(user.Username()), mail.WithPassword(password))
	}
	// The library appends the port to the host, so an IPv6 address has to keep its brackets.
	host := strings.TrimSuffix(net.JoinHostPort(address.Hostname(), ""), ":")
	return &Email{from: from, host: host, options: options}, nil
}

func (e *Email) send(ctx context.Context, n notice) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(message.From(e.from), message.To(n.address)); err != nil {
		return err
	}
	message.Subject(n.text())
	message.SetMessageIDWithValue(n.id + "@visto.invalid")
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader(mail.HeaderContentLang, n.words.Name)
	message.SetBodyString(mail.TypeTextPlain, n.text()+"\n\n"+n.url+"\n\n"+n.words.Say("notice.footer")+"\n")
	client, err := mail.NewClient(e.host, append(greeting(n.url), e.options...)...)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() {
		return nil // An error in closing the connection must not have the message sent again.
	}
	return &rejection{error: err, final: isUnknownRecipient(err)}
}

// isUnknownRecipient reports whether the server refused the recipient permanently. A status of 5.7.x does not count:
// it is about the sender's rights, which the operator can fix.
func isUnknownRecipient(err error) bool {
	failure, ok := errors.AsType[*mail.SendError](err)
	if !ok || failure.Reason != mail.ErrSMTPRcptTo {
		return false
	}
	return failure.ErrorCode()/100 == 5 && !strings.HasPrefix(failure.EnhancedStatusCode(), "5.7.")
}

// greeting makes the client introduce itself by the host name in the link, if that is a full domain name. Strict relays
// refuse the default, which in a container is a made-up name.
func greeting(link string) []mail.Option {
	public, err := url.Parse(link)
	if err != nil {
		return nil
	}
	host := public.Hostname()
	if !strings.Contains(host, ".") || net.ParseIP(host) != nil {
		return nil
	}
	return []mail.Option{mail.WithHELO(host)}
}
