package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
)

// pathOf returns a proposal's path. Dots and the empty id become "_", which names no proposal, so that an id such as
// ".." cannot reach another route.
func pathOf(id string) string {
	segment := strings.ReplaceAll(url.PathEscape(id), ".", "_")
	return "/v1/proposals/" + cmp.Or(segment, "_")
}

func (c *Client) post(ctx context.Context, id, route string, body any) (approval.Proposal, error) {
	return fetch[approval.Proposal](ctx, c, call{path: pathOf(id) + route, body: body})
}

// Propose asks for an action to be run. With an idempotency key it is safe to repeat.
func (c *Client) Propose(ctx context.Context, request approval.Request) (p approval.Proposal, err error) {
	// Broken JSON cannot be put into a request, so it is refused here with the error that the service would give.
	if _, err := arguments.Parse(request.Arguments); err != nil {
		return p, err
	}
	status, err := c.do(ctx, call{path: "/v1/proposals", body: request, idempotencyKey: request.IdempotencyKey}, &p)
	p.Existing = status == http.StatusOK // A new proposal is answered with 201.
	return p, err
}

// Get returns a proposal as it stands.
func (c *Client) Get(ctx context.Context, id string) (approval.Proposal, error) {
	return fetch[approval.Proposal](ctx, c, call{path: pathOf(id)})
}

// Wait returns the proposal once it is [approval.Proposal.Ready], and keeps
// waiting while the service cannot be reached. If ctx ends first, it returns
// the proposal as last seen, with ctx's error.
func (c *Client) Wait(ctx context.Context, id string) (last approval.Proposal, err error) {
	// The first request is brief, so that there is a proposal to return even if ctx ends soon.
	const firstWait, laterWait = "100ms", "50s"
	for wait := firstWait; ; wait = laterWait {
		nextTry := time.After(time.Second)
		p, err := fetch[approval.Proposal](ctx, c, call{path: pathOf(id) + "?wait=" + wait})
		if err != nil && !errors.Is(err, approval.ErrUnavailable) {
			return last, err
		}
		if err == nil {
			last = p
			if p.Ready() {
				return p, nil
			}
			if wait == firstWait {
				continue
			}
		}
		// A service that answers or fails at once must not be asked in a tight loop.
		select {
		case <-nextTry:
		case <-ctx.Done():
			if err != nil {
				return last, fmt.Errorf("%w, after: %s", ctx.Err(), err.Error())
			}
			return last, ctx.Err()
		}
	}
}

// List returns a page of the proposals that the caller may see.
func (c *Client) List(ctx context.Context, filter approval.Filter) (approval.Page, error) {
	query := url.Values{
		"state":        {string(filter.State)},
		"action":       {filter.Action},
		"scope":        {filter.Scope},
		"batch":        {filter.Batch},
		"proposer":     {filter.Proposer},
		"from":         {formatTime(filter.From)},
		"to":           {formatTime(filter.To)},
		"search":       {filter.Search},
		"for_me":       {strconv.FormatBool(filter.ForMe)},
		"newest_first": {strconv.FormatBool(filter.NewestFirst)},
		"cursor":       {filter.Cursor},
	}
	if filter.Limit != 0 {
		query.Set("limit", strconv.Itoa(filter.Limit))
	}
	return fetch[approval.Page](ctx, c, call{path: "/v1/proposals?" + encodeGiven(query)})
}

// Summarize reports on the proposals that were made at from or later, and before to. A zero time leaves that end open,
// and an empty action means all. It is for administrators and auditors.
func (c *Client) Summarize(ctx context.Context, from, to time.Time, action string) (approval.Summary, error) {
	query := url.Values{"from": {formatTime(from)}, "to": {formatTime(to)}, "action": {action}}
	return fetch[approval.Summary](ctx, c, call{path: "/v1/report?" + encodeGiven(query)})
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// encodeGiven leaves out the parameters that are empty.
func encodeGiven(query url.Values) string {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return query.Encode()
}

// Feed returns the next notices of the proposals that the caller may see. Pass the Next of the last feed as after, and
// nothing is missed. Zero starts at the beginning, and [approval.FromNow] at the present. If there is no notice yet, it
// waits for one for up to wait, which may be a minute. A limit of zero means 50 notices. Even with an error, Next
// says where to go on from.
func (c *Client) Feed(ctx context.Context, after int64, limit int, wait time.Duration) (approval.Feed, error) {
	query := url.Values{"wait": {wait.String()}}
	if after != approval.FromNow {
		query.Set("after", strconv.FormatInt(after, 10))
	}
	if limit != 0 {
		query.Set("limit", strconv.Itoa(limit))
	}
	feed, err := fetch[approval.Feed](ctx, c, call{path: "/v1/events?" + query.Encode()})
	if err != nil {
		return approval.Feed{Next: after}, err
	}
	return feed, nil
}

// Events returns a proposal's history, oldest first.
func (c *Client) Events(ctx context.Context, id string) ([]approval.Event, error) {
	events, err := fetch[items[approval.Event]](ctx, c, call{path: pathOf(id) + "/events"})
	return events.Items, err
}

// Receipt returns a signed statement of the proposal, for `visto verify`.
func (c *Client) Receipt(ctx context.Context, id string) (json.RawMessage, error) {
	return fetch[json.RawMessage](ctx, c, call{path: pathOf(id) + "/receipt"})
}

// Revise replaces the arguments of the revision with that digest, and voids every approval.
func (c *Client) Revise(ctx context.Context, id, digest string, revised json.RawMessage) (approval.Proposal, error) {
	if _, err := arguments.Parse(revised); err != nil {
		return approval.Proposal{}, err
	}
	return c.post(ctx, id, "/revisions", map[string]any{"digest": digest, "arguments": revised})
}

// SetContext replaces what the approver reads beside an open proposal. It voids no approval.
func (c *Client) SetContext(ctx context.Context, id string, replacement approval.Context) (approval.Proposal, error) {
	return c.post(ctx, id, "/context", map[string]any{"context": replacement})
}

// Decide gives a person's answer, with the digest of what they were shown.
func (c *Client) Decide(ctx context.Context, id string, answer approval.Answer) (approval.Proposal, error) {
	return c.post(ctx, id, "/decisions", answer)
}

// Cancel withdraws a proposal. If it returns no error, the action never runs.
func (c *Client) Cancel(ctx context.Context, id, comment string) (approval.Proposal, error) {
	return c.post(ctx, id, "/cancel", map[string]any{"comment": comment})
}

// CancelAll cancels those of a proposer's proposals that have not started, and returns how many. It is for
// administrators, and is safe to repeat.
func (c *Client) CancelAll(ctx context.Context, selection approval.Cancellation) (int, error) {
	reply, err := fetch[struct {
		Canceled int `json:"canceled"`
	}](ctx, c, call{path: "/v1/cancel", body: selection})
	return reply.Canceled, err
}

// Claim takes the one permission to run an approved claim action. After any error, do not act.
func (c *Client) Claim(ctx context.Context, id string) (approval.Claim, error) {
	claim, err := fetch[approval.Claim](ctx, c, call{path: pathOf(id) + "/claim", body: struct{}{}})
	if err != nil {
		return claim, err
	}
	if claim.Token == "" {
		return claim, approval.ErrUnavailable.Errorf("%s answered without a claim token: check the address", c.server)
	}
	return claim, nil
}

// Report gives the result of a claimed action. It is safe to repeat.
func (c *Client) Report(ctx context.Context, id string, report approval.Report) (approval.Proposal, error) {
	report.Output = asJSON(report.Output)
	return c.post(ctx, id, "/result", report)
}

// asJSON turns an output that is not JSON into a JSON string, which is how the gate itself would store it.
func asJSON(output json.RawMessage) json.RawMessage {
	if len(output) == 0 {
		return nil
	}
	if _, err := exactjson.Canonical(output); err != nil {
		return exactjson.Quote(string(output))
	}
	return output
}

// Resolve records an unknown outcome as Succeeded or Failed.
func (c *Client) Resolve(
	ctx context.Context, id string, state approval.State, comment string,
) (approval.Proposal, error) {
	return c.post(ctx, id, "/resolution", map[string]any{"state": state, "comment": comment})
}
