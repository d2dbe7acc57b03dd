// Package httpstatus gives each error code its status, and answers with it, for every surface on HTTP.
package httpstatus

import (
	"cmp"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

var statuses = map[approval.Code]int{
	approval.ErrInvalidRequest:      http.StatusBadRequest,
	approval.ErrUnauthenticated:     http.StatusUnauthorized,
	approval.ErrForbidden:           http.StatusForbidden,
	approval.ErrNotFound:            http.StatusNotFound,
	approval.ErrStaleDigest:         http.StatusConflict,
	approval.ErrWrongState:          http.StatusConflict,
	approval.ErrIdempotencyConflict: http.StatusConflict,
	approval.ErrTooLarge:            http.StatusRequestEntityTooLarge,
	approval.ErrUnknownAction:       http.StatusUnprocessableEntity,
	approval.ErrInvalidArguments:    http.StatusUnprocessableEntity,
	approval.ErrSecretInProposal:    http.StatusUnprocessableEntity,
	approval.ErrDeniedByRule:        http.StatusUnprocessableEntity,
	approval.ErrTooManyRequests:     http.StatusTooManyRequests,
}

// Of returns the HTTP status for a code. It is 503 for [approval.ErrUnavailable] and for an unknown code.
func Of(code approval.Code) int { return cmp.Or(statuses[code], http.StatusServiceUnavailable) }

// Refuse answers in plain text, for a route that has no format for errors.
func Refuse(w http.ResponseWriter, refusal *approval.Error) {
	if refusal.Code == approval.ErrUnauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, refusal.Detail, Of(refusal.Code))
}

// A problem is an error in the form of RFC 9457.
type problem struct {
	Type   string         `json:"type"`
	Title  string         `json:"title"`
	Status int            `json:"status"`
	Code   approval.Code  `json:"code"`
	Detail string         `json:"detail"`
	State  approval.State `json:"state,omitempty"`
}

// WriteProblem answers with a refusal in the form that the API has for errors.
func WriteProblem(w http.ResponseWriter, status int, refusal *approval.Error) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "60")
	}
	answer := problem{
		Type:   "about:blank",
		Title:  http.StatusText(status),
		Status: status,
		Code:   refusal.Code,
		Detail: refusal.Detail,
		State:  refusal.State,
	}
	body, _ := exactjson.Encode(answer, jsontext.AllowInvalidUTF8(true)) // Only invalid UTF-8 could fail.
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// Writing fails only if the caller has gone.
	_, _ = w.Write(append(body, '\n'))
}
