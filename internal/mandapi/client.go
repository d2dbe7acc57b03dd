// Package mandapi asks MandAPI, an OpenAI-compatible gateway, for chat
// completions. It reads replies leniently, but never repairs a call's arguments.
package mandapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
)

// The defaults.
const (
	DefaultBaseURL = "https://api.mandapi.com"
	DefaultModel   = "claude-sonnet-5"
	DefaultTimeout = 120 * time.Second
)

const (
	maxReply         = 32 << 20
	rateLimitRetries = 3
	longestPause     = 30 * time.Second
)

// Options set up a [Client]. Only the key is needed.
type Options struct {
	Key, BaseURL, Model string
	Timeout             time.Duration
	// FirstPause follows a first "429" that names no time, and then doubles.
	FirstPause time.Duration
}

// A Client talks to one model, one request at a time.
type Client struct {
	options  Options
	endpoint *url.URL
	secrets  *secret.Set
	http     *http.Client
	// reasoningOff is remembered once the model has asked for it.
	reasoningOff bool
	// hasAnswered is set once a request has succeeded, after which its tools cannot be the cause of a failure.
	hasAnswered bool
}

// New checks the options and connects to nothing.
func New(options Options) (*Client, error) {
	options.Model = cmp.Or(strings.TrimSpace(options.Model), DefaultModel)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.FirstPause = cmp.Or(options.FirstPause, time.Second)
	key, err := Key(options.Key)
	if err != nil {
		return nil, err
	}
	options.Key = key
	base, err := BaseURL(options.BaseURL)
	if err != nil {
		return nil, err
	}
	// No redirect is followed, so that the key goes to one address only.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		options:  options,
		endpoint: base.JoinPath("chat", "completions"),
		secrets:  secret.NewSet(options.Key),
		http:     &http.Client{Timeout: options.Timeout, CheckRedirect: noRedirects},
	}, nil
}

// Key returns the key as it goes in a header.
func Key(text string) (string, error) {
	key := strings.TrimSpace(text)
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("MANDAPI_API_KEY has a space or an unusual character in it: " +
			"copy the key again, by itself")
	}
	return key, nil
}

// versioned matches a path that names its version, such as /v1, /api/paas/v4 or /v1beta/openai.
var versioned = regexp.MustCompile(`/v\d+((alpha|beta)\d*)?(/(.+/)?(openai|compat|openapi))?$`)

// BaseURL returns the address below which the routes are. It adds /v1 unless the base names a version.
func BaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(cmp.Or(strings.TrimSpace(text), DefaultBaseURL))
	if err != nil || !isPlainAddress(base) {
		return nil, fmt.Errorf("MANDAPI_BASE_URL must be a plain address such as %s, with no password or query",
			DefaultBaseURL)
	}
	base.Path = strings.TrimRight(base.Path, "/")
	base.Path = strings.TrimSuffix(base.Path, "/chat/completions")
	if !versioned.MatchString(base.Path) {
		base.Path += "/v1"
	}
	return base, nil
}

func isPlainAddress(address *url.URL) bool {
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Host != "" && address.User == nil && address.RawQuery == ""
}

// A request has no temperature or tool_choice, which some models refuse. It always has "stream", since some servers
// stream unless they are told not to.
type request struct {
	Model           string          `json:"model"`
	Messages        []Message       `json:"messages"`
	Tools           []approval.Tool `json:"tools,omitempty"`
	Stream          bool            `json:"stream"`
	ReasoningEffort string          `json:"reasoning_effort,omitempty"`
}

// Complete returns the model's next message. Errors have the key masked.
func (c *Client) Complete(ctx context.Context, messages []Message, tools []approval.Tool) (Reply, error) {
	answer, err := c.ask(ctx, request{Model: c.options.Model, Messages: messages, Tools: tools})
	if err != nil {
		return Reply{}, c.secrets.ScrubError(err)
	}
	reply, err := c.read(answer)
	if err == nil {
		c.hasAnswered = true
		return reply, nil
	}
	if len(tools) > 0 && !c.hasAnswered && mayRefuseTools(answer) {
		err = fmt.Errorf("%w\nIf this model cannot call tools, try: visto chat --calls json", err)
	}
	return Reply{}, c.secrets.ScrubError(err)
}

// ask tries again without reasoning if a request with tools is refused. Some models take tools only that way, and
// their complaint cannot be recognized, because gateways reword it.
func (c *Client) ask(ctx context.Context, body request) (response, error) {
	if c.reasoningOff {
		body.ReasoningEffort = "none"
		return c.postWithBackoff(ctx, body)
	}
	first, err := c.postWithBackoff(ctx, body)
	if err != nil {
		return response{}, err
	}
	if first.status != http.StatusBadRequest || len(body.Tools) == 0 {
		return first, nil
	}
	body.ReasoningEffort = "none"
	second, err := c.postWithBackoff(ctx, body)
	if err != nil {
		return response{}, err
	}
	if second.status == http.StatusBadRequest {
		// Reasoning was not the cause, so the first complaint is the one to report.
		return first, nil
	}
	c.reasoningOff = second.status == http.StatusOK
	return second, nil
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// postWithBackoff repeats only a request that was turned away for its rate.
// Any other may have been billed.
func (c *Client) postWithBackoff(ctx context.Context, body request) (response, error) {
	for retry := 0; ; retry++ {
		answer, err := c.post(ctx, body)
		if err != nil {
			return response{}, err
		}
		rateLimited := answer.status == http.StatusTooManyRequests && !errorIn(answer.body).outOfCredit()
		if !rateLimited || retry == rateLimitRetries {
			return answer, nil
		}
		pause := c.options.FirstPause << retry
		if seconds, err := strconv.ParseUint(answer.header.Get("Retry-After"), 10, 31); err == nil {
			pause = time.Duration(seconds) * time.Second
		}
		if pause > longestPause {
			return answer, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return response{}, ctx.Err()
		}
	}
}

func (c *Client) post(ctx context.Context, body request) (response, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return response{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(encoded))
	if err != nil {
		return response{}, err
	}
	req.Header.Set("Authorization", "Bearer "+c.options.Key)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "visto")
	res, err := c.http.Do(req)
	if err != nil {
		return response{}, c.explainTransport(ctx, err)
	}
	defer res.Body.Close()
	received, err := io.ReadAll(io.LimitReader(res.Body, maxReply+1))
	if err != nil {
		return response{}, c.explainTransport(ctx, err)
	}
	if len(received) > maxReply {
		return response{}, fmt.Errorf("MandAPI's reply is larger than the limit of %d MiB", maxReply>>20)
	}
	return response{status: res.StatusCode, header: res.Header, body: received}, nil
}
