package identity

import (
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/visible"
)

// address is whom a rate limit counts against. A reverse proxy on this machine
// is believed about the last hop; the limits by name do not depend on it.
func address(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	if last := net.ParseIP(strings.TrimSpace(hops[len(hops)-1])); last != nil && net.ParseIP(host).IsLoopback() {
		return last.String()
	}
	return host
}

// logFailure records a failed authentication. The caller is refused whether or not that works.
func (d *Directory) logFailure(r *http.Request, method string) {
	d.LogRefusal(r, approval.Principal{Method: method}, "authenticate", approval.ErrUnauthenticated)
}

// LogRefusal records that a request about accounts was turned away.
func (d *Directory) LogRefusal(r *http.Request, by approval.Principal, attempt string, cause error) {
	details := auditlog.Details{"attempt": attempt, "address": address(r)}
	code, detail, explained := strings.Cut(visible.Shorten(visible.Line(d.secrets.Scrub(cause.Error())), approval.MaxComment), ": ")
	if details["code"] = code; explained {
		details["detail"] = detail
	}
	_ = d.store.LogRefusal(r.Context(), by, details)
}

// Admit limits the work that strangers can cause, by their address.
func (d *Directory) Admit(r *http.Request) error {
	if !d.strangers.Allow(address(r), time.Now()) {
		return lang.TooManyTries
	}
	return nil
}
