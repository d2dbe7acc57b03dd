package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/sse"
)

const (
	// loopHeader marks what Visto sends, so that it knows its own requests.
	loopHeader = "Visto-Proxy"
	// maxReply leaves room for several images in base64.
	maxReply = 4 * maxBody
)

// droppedHeaders belong to one hop, or are between the application and Visto. An Idempotency-Key would let Go's
// transport send a request twice.
var droppedHeaders = []string{
	"Accept-Encoding", "Alt-Svc", "Api-Key", "Authorization", "Connection", "Content-Length", "Cookie", "Expect",
	"Forwarded", "Idempotency-Key", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Set-Cookie",
	"Strict-Transport-Security", "Te", "Trailer", "Transfer-Encoding", "Upgrade", "Visto-Scope", "X-Api-Key",
	"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Idempotency-Key", "X-Real-Ip",
}

var errNoKey = &apiError{
	status:  http.StatusServiceUnavailable,
	code:    "no_upstream_key",
	message: "MANDAPI_API_KEY is not set for `visto serve`: set it there, and restart it",
}

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 15 * time.Second,
	}
}

// roundTrip sends a request to the provider, once.
func (x *exchange) roundTrip(message upstreamMessage) (*http.Response, error) {
	request, err := x.upstreamRequest(message)
	if err != nil {
		return nil, err
	}
	response, err := x.transport.RoundTrip(request)
	if err != nil {
		return nil, &apiError{
			status:  http.StatusBadGateway,
			code:    "upstream_unreachable",
			message: "Visto got no answer from the provider at its MANDAPI_BASE_URL: " + err.Error(),
		}
	}
	// A client would follow a redirect past the gate, and an encoded body cannot be searched for calls.
	if response.StatusCode/100 == 3 || response.Header.Get("Content-Encoding") != "" {
		refusal := badReply("MandAPI answered with a redirect or an unknown encoding: check Visto's MANDAPI_BASE_URL")
		return nil, errors.Join(refusal, response.Body.Close())
	}
	if response.StatusCode == http.StatusUnauthorized {
		x.Logger.Warn(
			"the provider refused Visto's own key: check MANDAPI_API_KEY and MANDAPI_BASE_URL for `visto serve`")
	}
	return response, nil
}

// upstreamRequest is the application's request with the provider's address and the real key.
func (x *exchange) upstreamRequest(message upstreamMessage) (*http.Request, error) {
	if x.Key == "" {
		return nil, errNoKey
	}
	path := strings.TrimPrefix(x.r.URL.Path, "/v1")
	// An escaped model name could otherwise lead to a route that is closed.
	if slices.Contains(strings.Split(path, "/"), "..") {
		return nil, errUnsupportedProtocol
	}
	address := *x.Upstream
	address.Path = x.Upstream.Path + path
	address.RawPath = x.Upstream.EscapedPath() + strings.TrimPrefix(x.r.URL.EscapedPath(), "/v1")
	address.RawQuery = x.r.URL.RawQuery
	body := bytes.NewReader(message.body)
	request, err := http.NewRequestWithContext(x.r.Context(), x.r.Method, address.String(), body)
	if err != nil {
		return nil, err
	}
	x.copyHeaders(request.Header, x.r.Header)
	for name, values := range message.header {
		// Some gateways read only the first line of a header that is a list.
		request.Header.Set(name, strings.Join(slices.Concat(request.Header[name], values), ","))
	}
	x.dialect.setKey(request.Header, x.Key)
	request.Header.Set("User-Agent", strings.TrimSpace("visto "+request.UserAgent()))
	request.Header.Set(loopHeader, "1")
	return request, nil
}

// copyHeaders also leaves out any header that holds a secret.
func (p *proxy) copyHeaders(to, from http.Header) {
	for name, values := range from {
		if !slices.Contains(droppedHeaders, name) && !slices.ContainsFunc(values, p.Secrets.In) {
			to[name] = values
		}
	}
}

func readWhole(response *http.Response) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil || len(body) > maxReply {
		message := fmt.Sprintf("MandAPI's reply broke off, or is larger than the limit of %d MiB", maxReply>>20)
		return nil, badReply(message)
	}
	return body, nil
}

func contentIs(response *http.Response, kind string) bool {
	return strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), kind)
}

// pass serves a route that cannot carry a tool call. Text is scrubbed, since it may quote the key. Sound and pictures
// are passed on as they come.
func (x *exchange) pass() error {
	body, err := x.readBody()
	if err != nil {
		return err
	}
	if err := x.refuseTools(body); err != nil {
		return err
	}
	response, err := x.roundTrip(upstreamMessage{body: body})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.copyHeaders(x.w.Header(), response.Header)

	succeeded := response.StatusCode == http.StatusOK
	isText := contentIs(response, "json") || contentIs(response, "text/")
	if succeeded && contentIs(response, "event-stream") {
		return x.passEvents(response.Body)
	}
	if succeeded && !isText {
		x.passBinary(response.Body)
		return nil
	}
	reply, err := readWhole(response)
	if err != nil {
		return err
	}
	x.sendWhole(response.StatusCode, reply)
	return nil
}

// refuseTools lets a request on a route without a gate offer only tools that pass through. Some gateways read every
// request as they read a chat completion, tools included.
func (x *exchange) refuseTools(body []byte) error {
	offer, err := x.checkTools(chatCompletions{}.readRequest(body, chatwire.Parse(body)))
	if err != nil {
		return err
	}
	if offer.Gates() {
		x.Calls.LogRefusal(x.r.Context(), x.agent, errUnsupportedProtocol)
		return errUnsupportedProtocol
	}
	return nil
}

func (x *exchange) passEvents(body io.Reader) error {
	for event, err := range sse.Read(body, maxBody) {
		if err != nil {
			return errBrokeOff
		}
		x.sendEvents(event.Raw)
	}
	return nil
}

func (x *exchange) passBinary(body io.Reader) {
	if _, err := io.Copy(flushWriter{x}, body); err != nil {
		// Unless the connection is broken, half a recording would look like a whole one.
		panic(http.ErrAbortHandler)
	}
}

// A flushWriter sends each write to the application at once.
type flushWriter struct{ exchange *exchange }

func (w flushWriter) Write(data []byte) (int, error) {
	w.exchange.flush(data)
	return len(data), nil
}
