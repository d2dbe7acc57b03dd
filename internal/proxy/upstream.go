package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
)

// loopHeader marks what Visto sends, so that it knows its own requests.
const loopHeader = "Visto-Proxy"

// keptBack are the headers that belong to one hop, or are the application's
// business with Visto. An Idempotency-Key would let Go's transport send a request twice.
var keptBack = strings.Fields(`Accept-Encoding Alt-Svc Api-Key Authorization Connection Content-Length Cookie Expect Forwarded
	Idempotency-Key Keep-Alive Proxy-Authenticate Proxy-Authorization Set-Cookie Strict-Transport-Security Te Trailer Transfer-Encoding
	Upgrade Visto-Scope X-Api-Key X-Forwarded-For X-Forwarded-Host X-Forwarded-Proto X-Idempotency-Key X-Real-Ip`)

func (p *proxy) copyHeaders(to, from http.Header) {
	for name, values := range from {
		if !slices.Contains(keptBack, name) && !slices.ContainsFunc(values, p.Secrets.In) {
			to[name] = values
		}
	}
}

func readBody(x *exchange) ([]byte, error) {
	tooLarge := approval.ErrTooLarge.Errorf("the request is larger than the limit of %d MiB", maxBody>>20)
	if x.r.ContentLength > maxBody {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, maxBody))
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return nil, tooLarge
	} else if err != nil {
		return nil, approval.ErrInvalidRequest.Errorf("the request did not arrive whole")
	}
	return body, nil
}

// forward sends the request on with the real key, once, and puts the reply's headers in place.
func (p *proxy) forward(x *exchange, body []byte) (*http.Response, error) {
	if p.Key == "" {
		return nil, &fault{http.StatusServiceUnavailable, "no_upstream_key", "MANDAPI_API_KEY is not set for `visto serve`: set it there, and restart it"}
	}
	path := strings.TrimPrefix(x.r.URL.Path, "/v1")
	if slices.Contains(strings.Split(path, "/"), "..") { // which an escaped model name could hold
		return nil, refuseProtocol(x)
	}
	address := *p.Upstream
	address.Path, address.RawPath = address.Path+path, address.EscapedPath()+strings.TrimPrefix(x.r.URL.EscapedPath(), "/v1")
	address.RawQuery = x.r.URL.RawQuery
	request, err := http.NewRequestWithContext(x.r.Context(), x.r.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	p.copyHeaders(request.Header, x.r.Header)
	request.Header.Set("Authorization", "Bearer "+p.Key)
	request.Header.Set("User-Agent", strings.TrimSpace("visto "+request.UserAgent()))
	request.Header.Set(loopHeader, "1")
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return nil, &fault{http.StatusBadGateway, "upstream_unreachable", "Visto got no answer from the provider at its MANDAPI_BASE_URL: " + err.Error()}
	}
	if response.StatusCode/100 == 3 || response.Header.Get("Content-Encoding") != "" {
		// A client would follow the one past the gate, and the other cannot be read.
		return nil, errors.Join(badReply("MandAPI answered with a redirect or an unknown encoding: check Visto's MANDAPI_BASE_URL"), response.Body.Close())
	}
	if response.StatusCode == http.StatusUnauthorized {
		p.Logger.Warn("the provider refused Visto's own key: check MANDAPI_API_KEY and MANDAPI_BASE_URL for `visto serve`")
	}
	p.copyHeaders(x.w.Header(), response.Header)
	return response, nil
}

func readReply(response *http.Response) ([]byte, error) {
	const maxReply = 4 * maxBody // several images in base64
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil || len(body) > maxReply {
		return nil, badReply(fmt.Sprintf("MandAPI's reply broke off, or is larger than the limit of %d MiB", maxReply>>20))
	}
	return body, nil
}

func (p *proxy) scrub(text []byte) []byte { return []byte(p.Secrets.Scrub(string(text))) }

func (p *proxy) relayWhole(x *exchange, status int, body []byte) {
	x.w.WriteHeader(status)
	x.write(p.scrub(body))
}

func contentIs(response *http.Response, kind string) bool {
	return strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), kind)
}

// pass scrubs text, which may quote the key, and lets sound and pictures flow as they come.
func (p *proxy) pass(x *exchange) error {
	body, err := readBody(x)
	if err != nil {
		return err
	}
	response, err := p.forward(x, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	succeeded := response.StatusCode == http.StatusOK
	switch {
	case succeeded && contentIs(response, "event-stream"):
		return eachLine(response.Body, func(line []byte) { x.send(p.scrub(line)) })
	case succeeded && !contentIs(response, "json") && !contentIs(response, "text/"):
		if _, err := io.Copy(flushing{x}, response.Body); err != nil {
			panic(http.ErrAbortHandler) // or half a recording would pass for a whole one
		}
		return nil
	}
	if body, err = readReply(response); err == nil {
		p.relayWhole(x, response.StatusCode, body)
	}
	return err
}

type flushing struct{ *exchange }

func (f flushing) Write(data []byte) (int, error) {
	f.send(data)
	return len(data), nil
}
