package proxy

import (
	"cmp"
	"crypto/rand"
	"strings"
	"unicode"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
)

const madeUpScope = "chat-"

// A scope keeps one customer's proposals from another's.
type scope struct {
	name string
	// given is set if the application named it.
	given bool
	// lasts is set if a later request can have it too.
	lasts bool
	// resumed is set if an earlier request may have had it.
	resumed bool
	// justReferenced is set if that rests on this very reply arriving.
	justReferenced bool
}

func (t *turn) findScope() error {
	named, inHeader := t.r.Header["Visto-Scope"]
	if inHeader && (len(named) > 1 || strings.TrimSpace(named[0]) == "") {
		return badRequest("invalid_request", "give one Visto-Scope header that is not empty, or none")
	}
	name := strings.TrimSpace(cmp.Or(t.r.Header.Get("Visto-Scope"), t.customerIn("user"), t.customerIn("safety_identifier")))
	if name != "" {
		if len(name) > approval.MaxLabel || strings.ContainsFunc(name, unicode.IsControl) || name != strings.ToValidUTF8(name, "") || t.Secrets.In(name) {
			name = "user-" + secret.Hash(name)[:32] // the application works today, and should go on working
		}
		t.scope = scope{name: name, given: true, lasts: true, resumed: true}
		return nil
	}
	restored, err := t.restoreScope()
	t.scope = scope{name: cmp.Or(restored, madeUpScope+strings.ToLower(rand.Text())), lasts: restored != "", resumed: restored != ""}
	return err
}

func (t *turn) customerIn(field string) string {
	if raw := t.request[field]; t.request.Has(field) && raw[0] != '"' {
		return string(raw) // a numeric id
	}
	return t.request.Text(field)
}
