// Package client calls a Visto service. Its methods are those of visto.Gate,
// with a token in place of the principal, and its errors are the same
// [*approval.Error]. A service that cannot be reached is [approval.ErrUnavailable].
package client

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

// requestTimeout is longer than the longest wait that the service allows.
const requestTimeout = 90 * time.Second

// A Client is safe for concurrent use.
type Client struct {
	// Transport is http.DefaultTransport if nil. It must not repeat a POST.
	Transport http.RoundTripper

	server string
	token  string
}

// New returns a client of the service at a URL such as http://localhost:8470.
func New(server, token string) *Client {
	return &Client{
		server: strings.TrimRight(strings.TrimSpace(server), "/"),
		token:  strings.TrimSpace(token),
	}
}

// A call is one request to the service.
type call struct {
	path           string
	body           any // nil for a GET
	idempotencyKey string
}

// fetch makes a call and returns the answer as a T.
func fetch[T any](ctx context.Context, c *Client, call call) (T, error) {
	var value T
	_, err := c.do(ctx, call, &value)
	return value, err
}

// do makes a call and decodes a successful answer into the given value. Any other answer becomes an error.
func (c *Client) do(ctx context.Context, call call, into any) (status int, err error) {
	request, err := c.request(ctx, call)
	if err != nil {
		return 0, approval.ErrInvalidRequest.Errorf("the request cannot be sent: %v", err)
	}
	status, body, err := c.send(request)
	if err != nil && ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err != nil {
		return 0, approval.ErrUnavailable.Errorf("no answer from Visto at %s: check that it is running there (%v)",
			c.server, err)
	}
	if status/100 != 2 {
		return 0, c.errorFrom(status, body)
	}
	if err := jsonv2.Unmarshal(body, into); err != nil {
		return 0, c.errorFrom(status, body)
	}
	return status, nil
}

func (c *Client) send(request *http.Request) (status int, body []byte, err error) {
	httpClient := http.Client{
		Transport: c.Transport,
		Timeout:   requestTimeout,
		// Following a redirect could send the token to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

// errorFrom returns the service's own error if the body is one, and otherwise says that something else answered.
func (c *Client) errorFrom(status int, body []byte) error {
	var refusal approval.Error
	if err := jsonv2.Unmarshal(body, &refusal); err == nil && refusal.Code != "" {
		return &refusal
	}
	code := approval.ErrInvalidRequest
	if status >= http.StatusInternalServerError {
		code = approval.ErrUnavailable // A reverse proxy answers so while the service restarts.
	}
	return code.Errorf("%s answered with status %d, and not as Visto does: check the address", c.server, status)
}

func (c *Client) request(ctx context.Context, call call) (*http.Request, error) {
	method := http.MethodGet
	var body []byte
	if call.body != nil {
		encoded, err := exactjson.Encode(call.body)
		if err != nil {
			return nil, err
		}
		method = http.MethodPost
		body = encoded
	}
	request, err := http.NewRequestWithContext(ctx, method, c.server+call.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "visto")
	if call.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", call.idempotencyKey)
	}
	return request, nil
}

type items[T any] struct {
	Items []T `json:"items"`
}

// Me returns the principal to whom the token belongs.
func (c *Client) Me(ctx context.Context) (approval.Principal, error) {
	return fetch[approval.Principal](ctx, c, call{path: "/v1/me"})
}

// Actions returns what the caller may propose. [approval.Tools] describes them to a model.
func (c *Client) Actions(ctx context.Context) ([]approval.Action, error) {
	actions, err := fetch[items[approval.Action]](ctx, c, call{path: "/v1/actions"})
	return actions.Items, err
}

// Pause keeps an action, or with "" every action, from starting. It returns the pauses in force.
func (c *Client) Pause(ctx context.Context, action string) ([]approval.Pause, error) {
	return c.pauses(ctx, call{path: "/v1/pause", body: map[string]string{"action": action}})
}

// Resume lifts the pause of an action, or with "" every pause.
func (c *Client) Resume(ctx context.Context, action string) ([]approval.Pause, error) {
	return c.pauses(ctx, call{path: "/v1/resume", body: map[string]string{"action": action}})
}

// Pauses returns the pauses in force.
func (c *Client) Pauses(ctx context.Context) ([]approval.Pause, error) {
	return c.pauses(ctx, call{path: "/v1/pause"})
}

func (c *Client) pauses(ctx context.Context, call call) ([]approval.Pause, error) {
	pauses, err := fetch[items[approval.Pause]](ctx, c, call)
	return pauses.Items, err
}
