package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

// This file finds and counts proposals: for callers' listings, for the gate's own work, and for metrics.

// A Query asks for a page of the proposals that match a filter and that the caller may see.
type Query struct {
	Caller approval.Principal
	approval.Filter
	// Titles are needed only if the filter has a search.
	Titles []Title
	// After is the Next of the page before, or zero.
	After int64
	// Extent is that of the page before, if the filter has a period.
	Extent Extent
	// InTimeAt, if set, leaves out the proposals whose deadline had come by then. That makes the total slower.
	InTimeAt time.Time
}

// A Listing is a page of proposals. Next is zero on the last page.
type Listing struct {
	Proposals []lifecycle.Proposal
	// Extent has only its Total, unless the filter has a period.
	Extent
	Next int64
	// Damaged counts the page's rows that could not be read.
	Damaged int
}

// List returns a page, which ends at the filter's limit or at [pageBytes].
func (r Reader) List(ctx context.Context, q Query) (Listing, error) {
	proposers, err := r.proposersNamed(ctx, q.Proposer)
	if err != nil {
		return Listing{}, err
	}
	c := listConditions(q.Caller, q.Filter, proposers)
	c.matchSearch(q, r.database.driver)
	if !q.InTimeAt.IsZero() {
		c.add("(deadline IS NULL OR deadline + 0 > " + c.param(q.InTimeAt.UnixMilli()) + ")")
	}

	var extent Extent
	if q.From.IsZero() && q.To.IsZero() {
		extent.Total, err = r.total(ctx, c, q)
	} else {
		extent, err = r.narrowToPeriod(ctx, c, q)
	}
	if err != nil || extent.Total == 0 {
		return Listing{}, err
	}

	beyond, order := "seq > ", " ORDER BY seq"
	if q.NewestFirst {
		beyond, order = "seq < ", " ORDER BY seq DESC"
	}
	if q.After != 0 {
		c.add(beyond + c.param(q.After))
	}
	// One more than the page can hold tells whether there is a next page.
	const selectSizes = `SELECT seq, octet_length(arguments) + octet_length(body) FROM visto_proposals`
	query := selectSizes + c.where() + order + " LIMIT " + c.param(q.Limit+1)
	sizes, err := all(ctx, r.db, scanSize, query, c.args...)
	if err != nil {
		return Listing{}, err
	}
	page := fitPage(sizes[:min(len(sizes), q.Limit)], pageBytes)

	listing, err := r.readPage(ctx, page, order)
	if err != nil {
		return Listing{}, err
	}
	listing.Extent = extent
	if len(page) < len(sizes) {
		listing.Next = page[len(page)-1]
	}
	return listing, nil
}

const countProposals = `SELECT count(*) FROM visto_proposals`

func (r Reader) total(ctx context.Context, c *conditions, q Query) (int, error) {
	count := sumOfCounts
	if q.ForMe || q.Scope != "" || q.Batch != "" || q.Search != "" || !q.InTimeAt.IsZero() {
		// The table of counts does not have the columns that these need.
		count = countProposals
	}
	return one(ctx, r.db, scanValue[int], count+c.where(), c.args...)
}

func (r Reader) readPage(ctx context.Context, page []int64, order string) (Listing, error) {
	var c conditions
	c.add("seq IN " + list(&c, page))
	found, err := all(ctx, r.db, r.scanUnlessDamaged, selectProposals+c.where()+order, c.args...)
	if err != nil {
		return Listing{}, err
	}
	var listing Listing
	for _, p := range found {
		if p.ID == "" {
			listing.Damaged++
		} else {
			listing.Proposals = append(listing.Proposals, p.Proposal)
		}
	}
	return listing, nil
}

// proposersNamed returns the keys of the proposers that a name stands for: an agent or a person who is spelled so, and
// an account, which is found whatever the case. A listing and a bulk cancel both use it, so that the first shows what
// the second would take.
func (r Reader) proposersNamed(ctx context.Context, name string) ([]string, error) {
	if name == "" {
		return nil, nil
	}
	keys := []string{proposerKey(approval.KindAgent, name), proposerKey(approval.KindPerson, name)}
	account, err := r.Account(ctx, strings.TrimSpace(name))
	if errors.Is(err, ErrNotFound) {
		return keys, nil
	}
	return append(keys, proposerKey(account.Kind, account.Name)), err
}

func listConditions(caller approval.Principal, filter approval.Filter, proposers []string) *conditions {
	c := &conditions{}
	if filter.Batch != "" {
		// The second half lets the database use the index, which has only the proposals with a batch.
		c.add("batch = " + c.param(filter.Batch) + " AND batch <> ''")
	}
	c.matchByFirstIndex("scope", filter.Scope)
	c.matchByFirstIndex("state", string(filter.State))
	c.matchByFirstIndex("action", filter.Action)
	if filter.Proposer != "" {
		c.add(c.indexedIfFirst("proposer") + " IN " + list(c, proposers))
	}

	if filter.ForMe {
		c.add(c.inAudience(caller) + " AND NOT " + c.hasName("barred", strings.ToLower(caller.Name)))
	} else {
		c.visibleTo(caller)
	}
	return c
}

// keepsFew reports whether a filter keeps so few proposals, as a rule, that it is quickest to look at each of them.
func keepsFew(filter approval.Filter) bool {
	isRareState := filter.State.Open() || filter.State == approval.Failed || filter.State == approval.Expired
	return isRareState || filter.Scope != "" || filter.Batch != ""
}

// visibleTo is, in SQL, the same rule as [lifecycle.Proposal.VisibleTo].
func (c *conditions) visibleTo(caller approval.Principal) {
	self := proposerKey(caller.Kind, caller.Name)
	switch {
	case caller.Kind != approval.KindPerson:
		c.matchByFirstIndex("proposer", self)
	case !lifecycle.SeesAll(caller):
		c.add("(proposer = " + c.param(self) + " OR " + c.inAudience(caller) + ")")
	}
}

// indexedIfFirst lets only the first condition use its column's index. Left to choose, either database may pick an
// index that has it read every proposal.
func (c *conditions) indexedIfFirst(column string) string {
	if len(c.clauses) > 0 {
		return column + " || ''"
	}
	return column
}

func (c *conditions) matchByFirstIndex(column, value string) {
	c.match(c.indexedIfFirst(column), value)
}

func (c *conditions) inAudience(caller approval.Principal) string {
	if caller.Kind != approval.KindPerson || lifecycle.OnlyAudits(caller) {
		return "false"
	}
	ways := []string{"audience = ''"}
	for _, group := range caller.Groups {
		if lifecycle.CheckGroup(group) == nil {
			ways = append(ways, c.hasName("audience", group))
		}
	}
	return "(" + strings.Join(ways, " OR ") + ")"
}

// hasName looks for a name in a [nameSet]. It does not use LIKE, which ignores case in SQLite.
func (c *conditions) hasName(column, name string) string {
	return "(replace(" + column + ", " + c.param(nameSet(name)) + ", '') <> " + column + ")"
}

const (
	unstartedStates = `('pending', 'approved')`
	openStates      = `('pending', 'approved', 'running', 'unknown')`
)

// Overdue finds up to limit proposals whose deadline has come, the earliest first. A process, if not empty, narrows
// them to those that it made.
func (r Reader) Overdue(ctx context.Context, now time.Time, process string, limit int) ([]string, error) {
	var c conditions
	c.add("deadline <= " + c.param(now.UnixMilli()))
	c.match("process", process)
	query := `SELECT id FROM visto_proposals` + c.where() + ` ORDER BY deadline LIMIT ` + c.param(limit)
	return all(ctx, r.db, scanValue[string], query, c.args...)
}

// A Startable proposal is approved, and is one that the gate runs itself.
type Startable struct{ ID, Action string }

// Startable finds those with the definitions, oldest first. A process narrows them as for [Reader.Overdue].
func (r Reader) Startable(ctx context.Context, definitions []string, process string) ([]Startable, error) {
	var c conditions
	c.add("state = 'approved' AND NOT claimable AND definition IN " + list(&c, definitions))
	c.match("process", process)
	scan := func(from row) (Startable, error) {
		var p Startable
		err := from.Scan(&p.ID, &p.Action)
		return p, err
	}
	return all(ctx, r.db, scan, `SELECT id, action FROM visto_proposals`+c.where()+` ORDER BY seq`, c.args...)
}

// Unstarted finds the proposals of a selection that have not started. Those that are approved come first.
func (r Reader) Unstarted(ctx context.Context, selection approval.Cancellation) ([]string, error) {
	proposers, err := r.proposersNamed(ctx, selection.Proposer)
	if err != nil {
		return nil, err
	}
	var c conditions
	c.add("state IN " + unstartedStates + " AND proposer || '' IN " + list(&c, proposers))
	c.matchByFirstIndex("action", selection.Action)
	c.matchByFirstIndex("scope", selection.Scope)
	query := `SELECT id FROM visto_proposals` + c.where() + ` ORDER BY state, seq`
	return all(ctx, r.db, scanValue[string], query, c.args...)
}

// Outdated finds the unstarted proposals that were made under other definitions than these.
func (r Reader) Outdated(ctx context.Context, listed map[string]lifecycle.Definition) ([]string, error) {
	var hashes []string
	for _, definition := range listed {
		hashes = append(hashes, definition.Hash)
	}
	var c conditions
	c.add("state IN " + unstartedStates + " AND definition NOT IN " + list(&c, hashes))
	return all(ctx, r.db, scanValue[string], `SELECT id FROM visto_proposals`+c.where(), c.args...)
}

// UnstartedActions returns the names of the actions that have a proposal waiting.
func (r Reader) UnstartedActions(ctx context.Context) ([]string, error) {
	const query = `SELECT DISTINCT action FROM visto_proposals WHERE state IN ` + unstartedStates + ` ORDER BY action`
	return all(ctx, r.db, scanValue[string], query)
}

// Oldest returns when the oldest proposal in a state was made, or [ErrNotFound].
func (r Reader) Oldest(ctx context.Context, state approval.State) (time.Time, error) {
	const query = `SELECT at FROM visto_log WHERE seq = (SELECT min(seq) FROM visto_proposals WHERE state = $1)`
	milliseconds, err := one(ctx, r.db, scanValue[int64], query, string(state))
	return fromMilliseconds(milliseconds), err
}

// Counts are kept in a table of their own, so that a total takes no longer with a million proposals.
type countKey struct {
	proposer, action, audience string
	state                      approval.State
}

var intoCounts = &insertion{
	into:       `visto_counts (proposer, state, action, audience, n)`,
	onConflict: `ON CONFLICT (proposer, state, action, audience) DO UPDATE SET n = visto_counts.n + excluded.n`,
}

const sumOfCounts = `SELECT CAST(coalesce(sum(n), 0) AS BIGINT) FROM visto_counts`

// count adds a proposal to the counts, or with -1 takes it out.
func (tx *Tx) count(p lifecycle.Proposal, change int) {
	proposer := proposerKey(p.ProposerKind, p.Proposer)
	key := countKey{proposer: proposer, action: p.Action, audience: nameSet(p.Groups...), state: p.State}
	tx.counts[key] += change

	_, wasRead := tx.openCounts[proposer]
	if wasRead && slices.Contains(limitedStates, p.State) {
		tx.openCounts[proposer] += change
	}
}

func countRows(changes map[countKey]int) [][]any {
	var rows [][]any
	for key, change := range changes {
		if change != 0 {
			rows = append(rows, []any{key.proposer, string(key.state), key.action, key.audience, change})
		}
	}
	return rows
}

// limitedStates count against a proposer's limit. They leave out what is unknown, which only a person can end.
// Otherwise a tool that often reports an error would in time stop all of an agent's work.
var limitedStates = []approval.State{approval.Pending, approval.Approved, approval.Running}

// CountOpen counts a proposer's proposals that wait or run.
func (tx *Tx) CountOpen(ctx context.Context, by approval.Principal) (int, error) {
	proposer := proposerKey(by.Kind, by.Name)
	if open, wasRead := tx.openCounts[proposer]; wasRead {
		return open, nil
	}
	var c conditions
	c.add("proposer = " + c.param(proposer) + " AND state IN " + list(&c, limitedStates))
	open, err := one(ctx, tx.db, scanValue[int], sumOfCounts+c.where(), c.args...)
	if err != nil {
		return 0, err
	}
	for key, unsent := range tx.counts {
		if key.proposer == proposer && slices.Contains(limitedStates, key.state) {
			open += unsent
		}
	}
	tx.openCounts[proposer] = open
	return open, nil
}

// A Count is the number of an action's proposals that are in a state.
type Count struct {
	Action string
	State  approval.State
	N      int
}

// Counts returns one for each action and state.
func (r Reader) Counts(ctx context.Context) ([]Count, error) {
	scan := func(from row) (Count, error) {
		var count Count
		err := from.Scan(&count.Action, &count.State, &count.N)
		return count, err
	}
	return all(ctx, r.db, scan, `SELECT action, state, CAST(sum(n) AS BIGINT) FROM visto_counts GROUP BY action, state`)
}
