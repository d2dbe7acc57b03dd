package proxy

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/visible"
)

// A fault is an error of the proxy's own, as OpenAI's clients read one.
type fault struct {
	status        int
	code, message string
}

func (f *fault) Error() string { return f.message }

func badRequest(code, format string, args ...any) error {
	return &fault{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func badReply(cause string) error {
	return &fault{http.StatusBadGateway, "bad_upstream_reply", cause}
}

func (p *proxy) fail(x *exchange, err error) {
	f, ok := errors.AsType[*fault](err)
	if refusal, coded := errors.AsType[*approval.Error](err); coded {
		f = &fault{httpstatus.Of(refusal.Code), string(refusal.Code), refusal.Detail}
	} else if !ok {
		p.Logger.Error("a request to the chat proxy failed", "error", p.Secrets.Scrub(err.Error()))
		f = &fault{http.StatusServiceUnavailable, string(approval.ErrUnavailable), "Visto cannot answer just now: try again"}
	}
	body := chatwire.Encode(map[string]any{"error": map[string]any{
		"message": visible.Shorten(visible.Line(p.Secrets.Scrub(f.message)), approval.MaxComment), "type": "visto_error", "param": nil, "code": f.code,
	}})
	if x.streaming {
		x.event(body)
		return
	}
	header := x.w.Header()
	clear(header)
	header.Set("Content-Type", "application/json")
	if f.code != string(approval.ErrUnavailable) && f.status != http.StatusBadGateway {
		header.Set("X-Should-Retry", "false")
	}
	x.w.WriteHeader(f.status)
	x.write(body)
}

// write passes over an error: the caller has gone, which ends the request's context.
func (x *exchange) write(data []byte) { _, _ = x.w.Write(data) }

// send writes a part of a stream at once.
func (x *exchange) send(data []byte) {
	x.streaming = true
	x.write(data)
	_ = http.NewResponseController(x.w).Flush()
}

func (x *exchange) event(data []byte) { x.send(fmt.Appendf(nil, "data: %s\n\n", data)) }
