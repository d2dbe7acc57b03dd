// Package httpstatus gives each error code its status, for every surface on HTTP.
package httpstatus

import (
	"cmp"
	"net/http"

	"github.com/visto/visto/approval"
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
