package mandapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/visible"
)

// A Message is one entry of a conversation. It keeps the fields that Visto
// does not know, since providers want their reasoning and signatures back.
type Message = chatwire.Object

// A Call has an id that pairs it with its result, and is unique within its reply.
type Call = chatwire.Call

// A Reply is the model's turn.
type Reply struct {
	// Text is prose, whatever markup it holds.
	Text  string
	Calls []Call
	// CutOff means that the model was stopped, so that no call can be trusted to be whole.
	CutOff bool
	// Message is the reply as it goes back into the conversation.
	Message Message
}

func (c *Client) read(answer response) (Reply, error) {
	body := bytes.TrimSpace(answer.body)
	switch {
	case answer.status/100 == 3:
		return Reply{}, c.wrongAddress("a redirect")
	case answer.status != http.StatusOK:
		return Reply{}, c.explain(answer.status, errorIn(body))
	case bytes.HasPrefix(body, []byte("<")):
		return Reply{}, c.wrongAddress("a web page")
	case !bytes.HasPrefix(body, []byte("{")) && bytes.Contains(body, []byte("data:")):
		return c.readStream(body)
	}
	choice, err := c.onlyChoice(body)
	if err != nil {
		return Reply{}, err
	}
	if !choice.Has("message") {
		return Reply{}, errors.New("MandAPI's reply has no message in it")
	}
	return newReply(choice.Object("message"), choice.Text("finish_reason"))
}

// readStream puts together a reply that came as server-sent events.
func (c *Client) readStream(body []byte) (Reply, error) {
	var whole chatwire.Assembly
	var done bool
	for event, err := range sse.Read(bytes.NewReader(body), maxReply) {
		if err != nil {
			return Reply{}, fmt.Errorf("MandAPI's reply could not be read: %w", err)
		}
		if len(event.Data) == 0 {
			continue
		}
		done = string(event.Data) == chatwire.Done
		if done || !json.Valid(event.Data) {
			break
		}
		choice, err := c.onlyChoice(event.Data)
		if err != nil {
			return Reply{}, err
		}
		whole.Add(choice.Object("delta"), choice.Text("finish_reason"))
	}
	if !done && whole.FinishReason() == "" {
		return Reply{}, errors.New("MandAPI's reply broke off before its end, so nothing in it was used")
	}
	return newReply(whole.Message(), whole.FinishReason())
}

// onlyChoice returns the one choice that was asked for, even if it came as several. It also finds the errors that come
// with status 200.
func (c *Client) onlyChoice(body []byte) (chatwire.Object, error) {
	var envelope chatwire.Object
	if err := json.Unmarshal(body, &envelope); err != nil {
		return nil, c.wrongAddress("text that is not JSON")
	}
	choices := envelope.List("choices")
	for _, part := range append([]chatwire.Object{envelope}, choices...) {
		if chatwire.ReportsError(part) {
			encoded, _ := json.Marshal(chatwire.Object{"error": part["error"]})
			return nil, c.explain(http.StatusOK, errorIn(encoded))
		}
	}
	return chatwire.JoinChoices(choices), nil
}

// newReply goes by the calls that are there, whatever the finish reason says of them.
func newReply(message Message, finishReason string) (Reply, error) {
	if err := chatwire.CheckComplete(message, finishReason); err != nil {
		return Reply{}, fmt.Errorf("%w, so nothing in it was used", err)
	}
	reply := Reply{
		Text:   cmp.Or(chatwire.Prose(message), message.Text("refusal")),
		CutOff: chatwire.IsCutOff(finishReason),
	}
	reply.Message, reply.Calls = chatwire.Replay(message)
	return reply, nil
}

const maxQuoted = 500

// An apiError is the "error" member of a reply. Its message may be in any
// language, so only the code and the type are interpreted.
type apiError struct {
	message string
	// labels has the code and the type.
	labels string
}

func errorIn(body []byte) apiError {
	envelope := chatwire.Parse(body)
	if !envelope.Has("error") {
		return apiError{message: strings.TrimSpace(string(body))}
	}
	details := chatwire.Parse(envelope["error"])
	if details == nil {
		return apiError{message: envelope.Text("error")}
	}
	return apiError{message: details.Text("message"), labels: details.Text("code") + " " + details.Text("type")}
}

func (e apiError) outOfCredit() bool {
	return strings.Contains(e.labels, "insufficient_user_quota") || strings.Contains(e.labels, "insufficient_quota")
}

var mentionsTools = regexp.MustCompile(`(?i)tool|function.call`)

// mayRefuseTools reports whether a failed request could have been refused for its tools. Servers say so with 400, 404,
// 422 or 500, and in any language, so this is only good enough for a suggestion.
func mayRefuseTools(answer response) bool {
	complaint := errorIn(answer.body)
	if complaint.outOfCredit() || strings.Contains(complaint.labels, "model_not_found") {
		return false
	}
	if answer.status == http.StatusBadRequest || answer.status == http.StatusUnprocessableEntity {
		return true
	}
	isError := answer.status >= http.StatusBadRequest || chatwire.ReportsError(chatwire.Parse(answer.body))
	return isError && mentionsTools.MatchString(complaint.message)
}

// explain says what went wrong and what to do, and quotes the provider unless it sent a web page.
func (c *Client) explain(status int, e apiError) error {
	var cause string
	switch {
	case e.outOfCredit() || status == http.StatusPaymentRequired:
		cause = "the MandAPI account is out of credit: top it up and try again"
	case status == http.StatusUnauthorized:
		cause = "MandAPI refused the key, which is wrong, expired or spent: check MANDAPI_API_KEY"
	case strings.Contains(e.labels, "model_not_found"):
		cause = fmt.Sprintf("MandAPI does not offer the model %q: set MANDAPI_MODEL to one that it does",
			c.options.Model)
	case status == http.StatusNotFound:
		cause = fmt.Sprintf("MandAPI found no model %q at %s: check MANDAPI_MODEL and MANDAPI_BASE_URL",
			c.options.Model, c.endpoint)
	case status == http.StatusTooManyRequests:
		cause = "MandAPI's rate limit was reached (429): wait a little and try again"
	case status == http.StatusOK:
		cause = "MandAPI reported an error"
	default:
		cause = fmt.Sprintf("MandAPI answered %d %s", status, http.StatusText(status))
	}
	if e.message != "" && !strings.HasPrefix(e.message, "<") {
		cause += "\nIt said: " + visible.Line(visible.Shorten(c.secrets.Scrub(e.message), maxQuoted))
	}
	return errors.New(cause)
}

func (c *Client) wrongAddress(what string) error {
	return fmt.Errorf("%s answered with %s, not a chat completion: "+
		"the base URL is probably wrong, so check MANDAPI_BASE_URL", c.endpoint, what)
}

func (c *Client) explainTransport(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return fmt.Errorf("MandAPI timed out after %s; the request may still be billed, so it was not sent again",
			c.options.Timeout)
	}
	return fmt.Errorf("no answer from MandAPI: check the network and MANDAPI_BASE_URL: %w", err)
}
