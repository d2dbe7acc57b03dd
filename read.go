package visto

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/freshstack"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/period"
	"github.com/visto/visto/internal/receipt"
	"github.com/visto/visto/internal/store"
)

// Get returns a proposal that the caller made or may decide on. An
// administrator or an auditor gets any.
func (g *Gate) Get(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error) {
	p, err := g.current(ctx, by, id)
	if err != nil {
		return approval.Proposal{}, g.explain(ctx, err)
	}
	return g.view(p), nil
}

// current returns a proposal as the next command would find it. If time has changed it, that is stored first, so that
// a caller never sees a state that is not on record.
func (g *Gate) current(ctx context.Context, by approval.Principal, id string) (lifecycle.Proposal, error) {
	if err := g.checkCaller(by); err != nil {
		return lifecycle.Proposal{}, err
	}
	p, err := load(ctx, g.store.Reader, id)
	if err != nil {
		return lifecycle.Proposal{}, err
	}
	tick := change{id: id, command: lifecycle.Tick{}}
	world, err := g.loadWorld(ctx, g.store.Reader, g.store.Now(), p, tick)
	if err != nil {
		return lifecycle.Proposal{}, err
	}
	// This step is only a look ahead. Nothing of it is saved.
	outcome := lifecycle.Step(p, tick.command, world)
	if !outcome.Proposal.VisibleTo(by) {
		return lifecycle.Proposal{}, lifecycle.ErrNotFound()
	}
	if len(outcome.Entries) > 0 {
		return g.write(ctx, tick)
	}
	return outcome.Proposal, nil
}

func (g *Gate) view(p lifecycle.Proposal) approval.Proposal {
	view := p.View()
	view.URL = g.urlOf(p.ID)
	return view
}

func (g *Gate) urlOf(id string) string {
	if g.config.PublicURL == "" {
		return ""
	}
	return strings.TrimRight(g.config.PublicURL, "/") + "/proposals/" + id
}

// Wait returns the proposal once it is [approval.Proposal.Ready]. If ctx ends
// first, it returns the proposal as last seen, with ctx's error.
func (g *Gate) Wait(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error) {
	changed, stop := g.store.Watch(id)
	defer stop()
	if ended := g.awaitOwnRun(ctx, by, id, changed); ended != nil {
		return g.view(*ended), nil
	}
	var p approval.Proposal
	var err error
	for {
		// The read is not cut short, so that even the briefest wait has an answer.
		freshstack.Run(func() { p, err = g.Get(context.WithoutCancel(ctx), by, id) })
		if err != nil || p.Ready() {
			return p, err
		}
		select {
		case ended := <-changed:
			if ended != nil && ended.VisibleTo(by) {
				return g.view(*ended), nil
			}
		case <-ctx.Done():
			return p, ctx.Err()
		case <-g.running.Done():
			return p, approval.ErrUnavailable.Errorf("the gate is closing; the proposal is kept")
		}
	}
}

// awaitOwnRun waits while this gate is running a proposal that the caller may see. It returns the proposal if the
// commit that ended it has handed it over. Otherwise the caller has to read it.
func (g *Gate) awaitOwnRun(
	ctx context.Context, by approval.Principal, id string, changed <-chan store.Signal,
) *lifecycle.Proposal {
	found, _ := g.ownRuns.Load(id)
	own, isRunning := found.(ownRun)
	if !isRunning || g.checkCaller(by) != nil || !own.proposal.VisibleTo(by) {
		return nil
	}
	if !g.store.Now().Before(own.proposal.ResultDue) {
		// The proposal is unknown by now, although the action goes on.
		return nil
	}
	select {
	case ended := <-changed:
		return ended
	case <-own.over:
	case <-ctx.Done():
	case <-g.running.Done():
	}
	return nil
}

const (
	defaultPage = 50
	maxPage     = 500
)

// List returns a page of the proposals that [Gate.Get] would give the caller.
func (g *Gate) List(ctx context.Context, by approval.Principal, filter approval.Filter) (approval.Page, error) {
	page, err := g.list(ctx, by, filter)
	return page, g.explain(ctx, err)
}

func (g *Gate) list(ctx context.Context, by approval.Principal, filter approval.Filter) (approval.Page, error) {
	if err := g.checkCaller(by); err != nil {
		return approval.Page{}, err
	}
	if err := checkFilter(filter); err != nil {
		return approval.Page{}, err
	}
	after, extent, err := parseCursor(filter.Cursor)
	if err != nil {
		return approval.Page{}, approval.ErrInvalidRequest.Errorf(
			"the cursor must be the next_cursor of an earlier page")
	}
	filter.Limit = cmp.Or(filter.Limit, defaultPage)
	query := store.Query{Caller: by, Filter: filter, After: after, Extent: extent}
	if filter.Search != "" {
		query.Titles = g.titles()
	}
	hasDeadline := filter.State.Open() && filter.State != approval.Unknown
	if !g.recordSomeOverdue(ctx) && hasDeadline {
		// The rest are left to the sweep. They are no longer in this state, although their rows still say so.
		query.InTimeAt = g.store.Now()
	}
	listing, err := g.store.List(ctx, query)
	if err != nil {
		return approval.Page{}, err
	}
	if listing.Damaged > 0 {
		g.warn("a listing left out stored proposals", store.ErrDamaged, "count", listing.Damaged)
	}

	page := approval.Page{Items: []approval.Proposal{}, Total: listing.Total}
	for _, p := range listing.Proposals {
		if g.mayHaveChanged(p) {
			p, err = g.currentOrStored(ctx, by, p)
			if err != nil {
				return approval.Page{}, err
			}
		}
		page.Items = append(page.Items, g.view(p))
	}
	if listing.Next != 0 {
		page.NextCursor = formatCursor(listing.Next, listing.Extent)
	}
	return page, nil
}

// titles returns what the schemas call the actions and their fields. They are sorted, so that the same search always
// makes the same query.
func (g *Gate) titles() []store.Title {
	var titles []store.Title
	for _, action := range g.names {
		shape := g.schemas[action].Shape()
		titles = append(titles, store.Title{Action: action, Text: shape.Title})
		fields := shape.FieldTitles()
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			titles = append(titles, store.Title{Action: action, Field: field, Text: fields[field]})
		}
	}
	return titles
}

// periodCursor is the cursor of a listing that has a period. It carries the extent along, which is slow to find.
// That gives no access: every page is still held to the filter and to what the caller may see.
const periodCursor = "%d_%d_%d_%d"

func formatCursor(after int64, extent store.Extent) string {
	if extent.Last == 0 {
		return strconv.FormatInt(after, 10)
	}
	return fmt.Sprintf(periodCursor, after, extent.First, extent.Last, extent.Total)
}

func parseCursor(cursor string) (after int64, extent store.Extent, err error) {
	if !strings.Contains(cursor, "_") {
		after, err = strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
		return after, extent, err
	}
	_, err = fmt.Sscanf(cursor, periodCursor, &after, &extent.First, &extent.Last, &extent.Total)
	return after, extent, err
}

// overduePerListing bounds the work that a listing does for the sweep.
const overduePerListing = 64

// recordSomeOverdue reports whether it has recorded every deadline that has passed. It returns no error, so that a
// database that takes no writes can still be listed.
func (g *Gate) recordSomeOverdue(ctx context.Context) bool {
	ids, err := g.store.Overdue(ctx, g.store.Now(), g.sweptProcess(), overduePerListing)
	if err != nil {
		return false
	}
	return g.writeEach(ctx, ids, lifecycle.Tick{}) == nil && len(ids) < overduePerListing
}

// mayHaveChanged reports whether a stored proposal may be late or paused, or have an approval that has lapsed.
func (g *Gate) mayHaveChanged(p lifecycle.Proposal) bool {
	deadline, hasDeadline := p.Deadline()
	isLate := hasDeadline && !g.store.Now().Before(deadline)
	hasApprovals := p.Unstarted() && len(p.Decisions) > 0
	return isLate || hasApprovals || p.State == approval.Approved
}

// currentOrStored gives a proposal as it last stood if the database takes no writes, or if a revision has just put it
// out of the caller's sight.
func (g *Gate) currentOrStored(
	ctx context.Context, by approval.Principal, stored lifecycle.Proposal,
) (lifecycle.Proposal, error) {
	p, err := g.current(ctx, by, stored.ID)
	if err != nil {
		return stored, ctx.Err()
	}
	return p, nil
}

// checkLimit takes zero, which stands for the default.
func checkLimit(limit int) error {
	if limit < 0 || limit > maxPage {
		return approval.ErrInvalidRequest.Errorf("the limit must be from 1 to %d", maxPage)
	}
	return nil
}

func checkFilter(filter approval.Filter) error {
	if err := checkLimit(filter.Limit); err != nil {
		return err
	}
	if filter.State != "" && !slices.Contains(lifecycle.States, filter.State) {
		return approval.ErrInvalidRequest.Errorf("the state must be one of %q", lifecycle.States)
	}
	if err := checkLabel("action", filter.Action); err != nil {
		return err
	}
	if err := checkLabel("scope", filter.Scope); err != nil {
		return err
	}
	if err := checkLabel("batch", filter.Batch); err != nil {
		return err
	}
	if err := checkLabel("proposer", filter.Proposer); err != nil {
		return err
	}
	if err := period.Check(filter.From, filter.To); err != nil {
		return err
	}
	return checkLabel("search", filter.Search)
}

// Summarize reports on the proposals that were made at from or later, and
// before to. A zero time leaves that end open, and an empty action means all.
// It is for administrators and auditors.
func (g *Gate) Summarize(
	ctx context.Context, by approval.Principal, from, to time.Time, action string,
) (approval.Summary, error) {
	if err := g.checkCaller(by); err != nil {
		return approval.Summary{}, err
	}
	if !lifecycle.SeesAll(by) {
		return approval.Summary{}, approval.ErrForbidden.Errorf("only an administrator or an auditor may see reports")
	}
	if err := checkFilter(approval.Filter{Action: action, From: from, To: to}); err != nil {
		return approval.Summary{}, err
	}
	g.recordSomeOverdue(ctx)
	summary, err := g.store.Summary(ctx, from, to, action)
	return summary, g.explain(ctx, err)
}

// Feed returns the next notices of the proposals that the caller may see. It is
// how a worker learns of approvals and endings, on any gate of the database.
// Pass the Next of the last feed as after, and nothing is missed, even across
// restarts. Zero starts at the beginning, and [approval.FromNow] at the present.
//
// If there is no notice yet, it waits for one for up to wait, and then returns
// an empty feed. It returns at most limit notices: 50 if zero, and 500 at most.
// Even with an error, Next says where to go on from.
func (g *Gate) Feed(
	ctx context.Context, by approval.Principal, after int64, limit int, wait time.Duration,
) (approval.Feed, error) {
	feed := approval.Feed{Items: []approval.Notice{}, Next: after}
	if err := g.checkCaller(by); err != nil {
		return feed, err
	}
	if err := checkLimit(limit); err != nil {
		return feed, err
	}
	grew, stop := g.store.Outbox().WatchLog()
	defer stop()
	timeUp := time.NewTimer(wait)
	defer timeUp.Stop()
	for {
		var err error
		freshstack.Run(func() { err = g.fillFeed(ctx, by, &feed, cmp.Or(limit, defaultPage)) })
		if err != nil || len(feed.Items) > 0 {
			return feed, g.explain(ctx, err)
		}
		select {
		case <-grew:
		case <-timeUp.C:
			return feed, nil
		case <-ctx.Done():
			return feed, ctx.Err()
		case <-g.running.Done():
			return feed, approval.ErrUnavailable.Errorf("the gate is closing; ask again, and nothing is missed")
		}
	}
}

// recordsPerQuery keeps each query short where the caller may see little of a long log.
const recordsPerQuery = 10_000

// fillFeed moves a feed on through the log, until it is full or has reached the end.
func (g *Gate) fillFeed(ctx context.Context, by approval.Principal, feed *approval.Feed, limit int) error {
	end, err := g.store.LogSize(ctx)
	if err != nil {
		return err
	}
	if feed.Next == approval.FromNow {
		feed.Next = end
	}
	if feed.Next < 0 || feed.Next > end {
		return approval.ErrInvalidRequest.Errorf("after must be from 0 to %d, where the log ends. "+
			"If the database was restored or replaced, start again from 0", end)
	}
	for feed.Next < end {
		upTo := min(feed.Next+recordsPerQuery, end)
		changes, err := g.store.Changes(ctx, by, feed.Next, upTo, maxPage)
		if err != nil {
			return err
		}
		for _, change := range changes {
			feed.Next = change.Seq
			if kind := lifecycle.NoticeKind(change.Subject, change.NeedsPerson); kind != "" {
				url := g.urlOf(change.Proposal)
				notice := lifecycle.NewNotice(kind, change.Header, change.Proposer, change.Scope, url)
				feed.Items = append(feed.Items, notice)
			}
			if len(feed.Items) == limit {
				return nil
			}
		}
		if len(changes) < maxPage {
			feed.Next = upTo
		}
	}
	return nil
}

// Events returns a proposal's history, oldest first, refused attempts included.
func (g *Gate) Events(ctx context.Context, by approval.Principal, id string) ([]approval.Event, error) {
	if _, err := g.Get(ctx, by, id); err != nil {
		return nil, err
	}
	records, err := g.store.History(ctx, id)
	if err != nil {
		return nil, g.explain(ctx, err)
	}
	events := make([]approval.Event, len(records))
	for i, r := range records {
		// The store has just written the time in this layout.
		at, _ := time.Parse(auditlog.TimeLayout, r.At)
		events[i] = approval.Event{
			Seq:      r.Seq,
			At:       at,
			Name:     string(r.Event),
			Actor:    r.Actor,
			Method:   r.Method,
			Revision: r.Revision,
			Digest:   r.Digest,
			State:    r.State,
			Details:  r.Details,
		}
	}
	return events, nil
}

// Receipt returns a signed statement of the proposal as it stands, with its
// decisions and result. `visto verify` checks it with [Gate.PublicKey] alone.
func (g *Gate) Receipt(ctx context.Context, by approval.Principal, id string) (json.RawMessage, error) {
	p, err := g.current(ctx, by, id)
	if err != nil {
		return nil, g.explain(ctx, err)
	}
	if p.Erased {
		return nil, &approval.Error{
			Code:   approval.ErrWrongState,
			State:  p.State,
			Detail: "its texts were erased, so no receipt can be made: use one from before",
		}
	}
	issued, err := receipt.Issue(p, g.store.Now(), g.store.Key())
	return issued, g.explain(ctx, err)
}

// Pauses returns those in force.
func (g *Gate) Pauses(ctx context.Context, by approval.Principal) ([]approval.Pause, error) {
	if err := g.checkCaller(by); err != nil {
		return nil, err
	}
	pauses, err := g.store.Pauses(ctx)
	return pauses, g.explain(ctx, err)
}
