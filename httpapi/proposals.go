package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/freshstack"
)

const longestWait = time.Minute

func (a *api) propose(r *http.Request, by approval.Principal) (any, error) {
	request, err := readBody[approval.Request](r, maxBody)
	if err != nil {
		return nil, err
	}
	if keys := r.Header.Values("Idempotency-Key"); len(keys) > 0 {
		// An empty key is an unset variable, whose sender believes that a retry is safe.
		if request.IdempotencyKey = strings.TrimSpace(keys[0]); request.IdempotencyKey == "" || len(keys) > 1 {
			return nil, approval.ErrInvalidRequest.Errorf("give one Idempotency-Key header that is not empty, or none")
		}
	}
	p, err := a.gate.Propose(r.Context(), by, request)
	if p.Existing {
		return p, err
	}
	return created{p}, err
}

func (a *api) list(r *http.Request, by approval.Principal) (any, error) {
	query := r.URL.Query()
	if query.Has("scope") && query.Get("scope") == "" { // an unset variable, which would list every customer's
		return nil, invalid("scope is empty: give one, or leave the parameter out")
	}
	filter := approval.Filter{
		State: approval.State(query.Get("state")), Action: query.Get("action"), Scope: query.Get("scope"),
		Search: query.Get("search"), Cursor: query.Get("cursor"),
	}
	for name, flag := range map[string]*bool{"for_me": &filter.ForMe, "newest_first": &filter.NewestFirst} {
		var err error
		if *flag, err = strconv.ParseBool(cmp.Or(query.Get(name), "false")); err != nil {
			return nil, invalid(name + " must be true or false")
		}
	}
	if limit := query.Get("limit"); limit != "" {
		if filter.Limit, _ = strconv.Atoi(limit); filter.Limit == 0 {
			filter.Limit = -1 // which the gate refuses, naming the range
		}
	}
	return a.gate.List(r.Context(), by, filter)
}

func (a *api) get(r *http.Request, by approval.Principal) (any, error) {
	if r.URL.Query().Get("wait") == "" {
		return a.read(r, by)
	}
	wait, err := time.ParseDuration(r.URL.Query().Get("wait"))
	if err != nil || wait < 0 || wait > longestWait {
		return nil, approval.ErrInvalidRequest.Errorf("wait must be a duration with its unit, such as 30s, and the limit is 60s")
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	p, err := a.gate.Wait(ctx, by, r.PathValue("id"))
	if p.ID == "" {
		return nil, err
	}
	// A server that is shutting down ends the request's context, and still wants an answer sent.
	return a.afterWait(r.WithContext(context.WithoutCancel(r.Context())), by, &p)
}

func (a *api) read(r *http.Request, by approval.Principal) (any, error) {
	return a.gate.Get(r.Context(), by, r.PathValue("id"))
}

// afterWait authenticates again, since the caller may have lost the right meanwhile.
func (a *api) afterWait(r *http.Request, before approval.Principal, p *approval.Proposal) (any, error) {
	now, err := a.authenticate(r)
	if err != nil || p.Ready() && reflect.DeepEqual(now, before) {
		return p, err
	}
	var current any
	freshstack.Run(func() { current, err = a.read(r, now) })
	return current, err
}

func (a *api) events(r *http.Request, by approval.Principal) (any, error) {
	events, err := a.gate.Events(r.Context(), by, r.PathValue("id"))
	return items[approval.Event]{events}, err
}

func (a *api) receipt(r *http.Request, by approval.Principal) (any, error) {
	return a.gate.Receipt(r.Context(), by, r.PathValue("id"))
}

func (a *api) revise(r *http.Request, by approval.Principal) (any, error) {
	body, err := readBody[struct {
		Digest    string  `json:"digest"`
		Arguments rawJSON `json:"arguments"`
	}](r, maxBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Revise(r.Context(), by, r.PathValue("id"), body.Digest, body.Arguments)
}

func (a *api) decide(r *http.Request, by approval.Principal) (any, error) {
	answer, err := readBody[approval.Answer](r, maxBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Decide(r.Context(), by, r.PathValue("id"), answer)
}

func (a *api) cancel(r *http.Request, by approval.Principal) (any, error) {
	body, err := readBody[struct {
		Comment string `json:"comment"`
	}](r, maxBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Cancel(r.Context(), by, r.PathValue("id"), body.Comment)
}

func (a *api) claim(r *http.Request, by approval.Principal) (any, error) {
	if _, err := readBody[struct{}](r, maxBody); err != nil {
		return nil, err
	}
	return a.gate.Claim(r.Context(), by, r.PathValue("id"))
}

func (a *api) report(r *http.Request, by approval.Principal) (any, error) {
	report, err := readBody[approval.Report](r, maxReportBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Report(r.Context(), by, r.PathValue("id"), report)
}

func (a *api) resolve(r *http.Request, by approval.Principal) (any, error) {
	body, err := readBody[struct {
		State   approval.State `json:"state"`
		Comment string         `json:"comment"`
	}](r, maxBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Resolve(r.Context(), by, r.PathValue("id"), body.State, body.Comment)
}
