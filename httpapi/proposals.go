package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/freshstack"
	"github.com/visto/visto/internal/period"
)

const longestWait = time.Minute

func (a *api) propose(r *http.Request, by approval.Principal) (any, error) {
	request, err := readBody[approval.Request](r, maxBody)
	if err != nil {
		return nil, err
	}
	if keys := r.Header.Values("Idempotency-Key"); len(keys) > 0 {
		request.IdempotencyKey = strings.TrimSpace(keys[0])
		// An empty key usually comes from an unset variable, and its sender believes that a retry is safe.
		if request.IdempotencyKey == "" || len(keys) > 1 {
			return nil, approval.ErrInvalidRequest.Errorf("give one Idempotency-Key header that is not empty, or none")
		}
	}
	p, err := a.gate.Propose(r.Context(), by, request)
	if err != nil {
		return nil, err
	}
	if p.Existing {
		return p, nil
	}
	return created{p}, nil
}

func (a *api) list(r *http.Request, by approval.Principal) (any, error) {
	query := r.URL.Query()
	if err := checkNotEmpty(query, "scope", "batch", "proposer", "from", "to"); err != nil {
		return nil, err
	}
	from, to, err := period.Parse(query.Get("from"), query.Get("to"))
	if err != nil {
		return nil, err
	}
	forMe, err := boolParameter(query, "for_me")
	if err != nil {
		return nil, err
	}
	newestFirst, err := boolParameter(query, "newest_first")
	if err != nil {
		return nil, err
	}
	return a.gate.List(r.Context(), by, approval.Filter{
		State:       approval.State(query.Get("state")),
		Action:      query.Get("action"),
		Scope:       query.Get("scope"),
		Batch:       query.Get("batch"),
		Proposer:    query.Get("proposer"),
		From:        from,
		To:          to,
		Search:      query.Get("search"),
		ForMe:       forMe,
		NewestFirst: newestFirst,
		Limit:       limitParameter(query),
		Cursor:      query.Get("cursor"),
	})
}

func (a *api) summary(r *http.Request, by approval.Principal) (any, error) {
	query := r.URL.Query()
	if err := checkNotEmpty(query, "from", "to"); err != nil {
		return nil, err
	}
	from, to, err := period.Parse(query.Get("from"), query.Get("to"))
	if err != nil {
		return nil, err
	}
	return a.gate.Summarize(r.Context(), by, from, to, query.Get("action"))
}

// checkNotEmpty refuses an empty filter. That usually comes from an unset variable, and would match everything.
func checkNotEmpty(query url.Values, names ...string) error {
	for _, name := range names {
		if query.Has(name) && query.Get(name) == "" {
			return emptyFilter(name)
		}
	}
	return nil
}

func emptyFilter(name string) error {
	return invalid(name + " is empty: give one, or leave the parameter out")
}

func boolParameter(query url.Values, name string) (bool, error) {
	value, err := strconv.ParseBool(cmp.Or(query.Get(name), "false"))
	if err != nil {
		return false, invalid(name + " must be true or false")
	}
	return value, nil
}

// limitParameter returns 0, the gate's default, if no limit is given. For a limit that is zero or not a number it
// returns -1, which the gate refuses with a message that names the range.
func limitParameter(query url.Values) int {
	if query.Get("limit") == "" {
		return 0
	}
	limit, err := strconv.Atoi(query.Get("limit"))
	if err != nil || limit == 0 {
		return -1
	}
	return limit
}

func waitParameter(query url.Values) (time.Duration, error) {
	wait, err := time.ParseDuration(cmp.Or(query.Get("wait"), "0s"))
	if err != nil || wait < 0 || wait > longestWait {
		return 0, invalid("wait must be a duration with its unit, such as 30s, and the limit is 60s")
	}
	return wait, nil
}

func (a *api) get(r *http.Request, by approval.Principal) (any, error) {
	if r.URL.Query().Get("wait") == "" {
		return a.read(r, by)
	}
	wait, err := waitParameter(r.URL.Query())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	p, err := a.gate.Wait(ctx, by, r.PathValue("id"))
	if p.ID == "" { // When only the time is up, Wait returns the proposal as well as an error.
		return nil, err
	}
	// A server that is shutting down ends the request's context, and still wants an answer sent.
	return a.afterWait(r.WithContext(context.WithoutCancel(r.Context())), by, &p)
}

func (a *api) read(r *http.Request, by approval.Principal) (any, error) {
	return a.gate.Get(r.Context(), by, r.PathValue("id"))
}

// afterWait authenticates again, since the caller may have lost the right to see the proposal during the wait. It
// reads the proposal again unless the wait ended with a final answer for an unchanged caller.
func (a *api) afterWait(r *http.Request, before approval.Principal, p *approval.Proposal) (any, error) {
	now, err := a.authenticate(r)
	if err != nil {
		return nil, err
	}
	if p.Ready() && reflect.DeepEqual(now, before) {
		return p, nil
	}
	var current any
	freshstack.Run(func() { current, err = a.read(r, now) })
	return current, err
}

func (a *api) feed(r *http.Request, by approval.Principal) (any, error) {
	query := r.URL.Query()
	wait, err := waitParameter(query)
	if err != nil {
		return nil, err
	}
	after := approval.FromNow
	if query.Has("after") {
		// An empty one is refused too. It usually comes from a lost cursor, and would skip all that came since.
		after, err = strconv.ParseInt(query.Get("after"), 10, 64)
		if err != nil || after < 0 {
			return nil, invalid("after must be the next of an earlier reply, or 0, or be left out to start now")
		}
	}
	feed, err := a.gate.Feed(r.Context(), by, after, limitParameter(query), wait)
	// A server that is shutting down ends the request's context, and still wants an answer sent.
	isStopping := r.Context().Err() != nil && feed.Next != approval.FromNow
	if err != nil && !isStopping {
		return nil, err
	}
	if wait == 0 {
		return feed, nil
	}

	// The caller may have lost the right to see these during the wait.
	now, err := a.authenticate(r.WithContext(context.WithoutCancel(r.Context())))
	if err != nil {
		return nil, err
	}
	if len(feed.Items) == 0 || reflect.DeepEqual(now, by) {
		return feed, nil
	}
	return a.gate.Feed(r.Context(), now, feed.Items[0].Data.Seq-1, limitParameter(query), 0)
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
		Digest    string          `json:"digest"`
		Arguments json.RawMessage `json:"arguments"`
	}](r, maxBody)
	if err != nil {
		return nil, err
	}
	return a.gate.Revise(r.Context(), by, r.PathValue("id"), body.Digest, body.Arguments)
}

func (a *api) setContext(r *http.Request, by approval.Principal) (any, error) {
	body, err := readBody[struct {
		Context *approval.Context `json:"context"`
	}](r, maxBody)
	if err != nil {
		return nil, err
	}
	if body.Context == nil {
		return nil, invalid(`the body needs a "context", with "messages" or "links"; an empty one removes it`)
	}
	return a.gate.SetContext(r.Context(), by, r.PathValue("id"), *body.Context)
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

func (a *api) cancelAll(r *http.Request, by approval.Principal) (any, error) {
	selection, err := readCancellation(r)
	if err != nil {
		return nil, err
	}
	// A client that gives up waiting still wants the rest canceled.
	canceled, err := a.gate.CancelAll(context.WithoutCancel(r.Context()), by, selection)
	return map[string]int{"canceled": canceled}, err
}

// readCancellation refuses an empty filter, as [checkNotEmpty] does. Here it would cancel more than was meant.
func readCancellation(r *http.Request) (approval.Cancellation, error) {
	body, err := readBody[struct {
		Proposer string  `json:"proposer"`
		Action   *string `json:"action"`
		Scope    *string `json:"scope"`
		Comment  string  `json:"comment"`
	}](r, maxBody)
	if err != nil {
		return approval.Cancellation{}, err
	}
	action, err := optionalFilter("action", body.Action)
	if err != nil {
		return approval.Cancellation{}, err
	}
	scope, err := optionalFilter("scope", body.Scope)
	if err != nil {
		return approval.Cancellation{}, err
	}
	return approval.Cancellation{Proposer: body.Proposer, Action: action, Scope: scope, Comment: body.Comment}, nil
}

func optionalFilter(name string, given *string) (string, error) {
	if given == nil {
		return "", nil
	}
	if *given == "" {
		return "", emptyFilter(name)
	}
	return *given, nil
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
