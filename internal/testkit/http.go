package testkit

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/visto/visto/internal/testkit/check"
)

// A Hit is one request that a receiver took.
type Hit struct {
	Header http.Header
	Body   string
}

// A Receiver is a server on loopback that keeps what it is sent: an action's target, or a webhook.
type Receiver struct {
	URL string
	// While Down is set, each request gets a 502 and is not kept.
	Down atomic.Bool

	t       *testing.T
	mu      sync.Mutex
	hits    []Hit
	respond http.HandlerFunc
}

// NewReceiver starts a receiver that answers {"ok": true}.
func NewReceiver(t *testing.T) *Receiver {
	r := &Receiver{t: t}
	r.RespondWith(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"ok": true}`) })
	server := httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	if r.Down.Load() {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	body, _ := io.ReadAll(request.Body) // a body that broke off is a hit too
	r.mu.Lock()
	r.hits = append(r.hits, Hit{Header: request.Header, Body: string(body)})
	respond := r.respond
	r.mu.Unlock()
	respond(w, request)
}

// RespondWith changes the answer to later requests.
func (r *Receiver) RespondWith(respond http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.respond = respond
}

// Hits returns what has been received so far.
func (r *Receiver) Hits() []Hit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.hits)
}

// Await returns the hits once there are at least count of them.
func (r *Receiver) Await(count int) []Hit {
	r.t.Helper()
	check.Eventually(r.t, fmt.Sprint(count, " requests"), func() bool { return len(r.Hits()) >= count })
	return r.Hits()
}

// A Response is an HTTP response that has been read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Send follows no redirect. The headers are names and values in turn.
func Send(request *http.Request, headers ...string) (Response, error) {
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(body)}, err
}
