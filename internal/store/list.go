package store

import (
	"context"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

// This file finds and counts proposals: for callers' listings, for the gate's own work, and for metrics.

// A Listing is a page of proposals. Next is zero on the last page.
type Listing struct {
	Proposals []lifecycle.Proposal
	Total     int
	Next      int64
}

// List returns the proposals after a position that match the filter and that the caller may see.
func (r Reader) List(
	ctx context.Context, caller approval.Principal, filter approval.Filter, after int64,
) (Listing, error) {
	c := listConditions(caller, filter)

	count := sumOfCounts
	if filter.ForMe || filter.Scope != "" || filter.Search != "" {
		// The table of counts does not have the columns that these need.
		count = `SELECT count(*) FROM visto_proposals`
	}
	total, err := one(ctx, r.db, scanValue[int], count+c.where(), c.args...)
	if err != nil || total == 0 {
		return Listing{}, err
	}

	beyond, order := "seq > ", " ORDER BY seq"
	if filter.NewestFirst {
		beyond, order = "seq < ", " ORDER BY seq DESC"
	}
	if after != 0 {
		c.add(beyond + c.param(after))
	}
	// One more than the page holds tells whether there is a next page.
	query := selectProposals + c.where() + order + " LIMIT " + c.param(filter.Limit+1)
	found, err := all(ctx, r.db, r.scanProposal, query, c.args...)
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Total: total}
	if len(found) > filter.Limit {
		found = found[:filter.Limit]
		listing.Next = found[filter.Limit-1].seq
	}
	for _, p := range found {
		listing.Proposals = append(listing.Proposals, p.Proposal)
	}
	return listing, nil
}

// listConditions has, in SQL, the same rule as [lifecycle.Proposal.VisibleTo].
func listConditions(caller approval.Principal, filter approval.Filter) *conditions {
	c := &conditions{}
	c.matchByFirstIndex("scope", filter.Scope)
	c.matchByFirstIndex("state", string(filter.State))
	c.matchByFirstIndex("action", filter.Action)

	self := proposerKey(caller.Kind, caller.Name)
	switch {
	case filter.ForMe:
		c.add(c.inAudience(caller) + " AND NOT " + c.hasName("barred", strings.ToLower(caller.Name)))
	case caller.Kind != approval.KindPerson:
		c.matchByFirstIndex("proposer", self)
	case !lifecycle.IsAdmin(caller):
		c.add("(proposer = " + c.param(self) + " OR " + c.inAudience(caller) + ")")
	}

	for word := range strings.FieldsSeq(searchable(filter.Search)) {
		pattern := "%" + likeEscaper.Replace(word) + "%"
		texts := "SELECT seq FROM visto_texts t WHERE folded LIKE " + c.param(pattern) + " ESCAPE '!'"
		if filter.Scope != "" || filter.State.Open() {
			// There are few such proposals, so it is quicker to look at the text of each.
			c.add("EXISTS (" + texts + " AND t.seq = visto_proposals.seq)")
		} else {
			c.add("seq IN (" + texts + ")")
		}
	}
	return c
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// matchByFirstIndex lets only the first condition use its column's index. Left to choose, either database may pick an
// index that has it read every proposal.
func (c *conditions) matchByFirstIndex(column, value string) {
	if len(c.clauses) > 0 {
		column += " || ''"
	}
	c.match(column, value)
}

func (c *conditions) inAudience(caller approval.Principal) string {
	if caller.Kind != approval.KindPerson {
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

// searchable removes case and accents, so that "devolucion" finds "Devolución".
func searchable(text string) string {
	fold := func(r rune) rune {
		if r == 0 || unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}
	return strings.Map(fold, norm.NFD.String(text))
}

const (
	unstartedStates = `('pending', 'approved')`
	openStates      = `('pending', 'approved', 'running', 'unknown')`
)

// Overdue finds the proposals whose deadline has come. A process, if not empty, narrows them to those that it made.
func (r Reader) Overdue(ctx context.Context, now time.Time, process string) ([]string, error) {
	var c conditions
	c.add("deadline <= " + c.param(now.UnixMilli()))
	c.match("process", process)
	return r.ids(ctx, c)
}

// Startable finds the approved proposals that the gate runs itself. A process narrows them as for [Reader.Overdue].
func (r Reader) Startable(
	ctx context.Context, listed map[string]lifecycle.Definition, process string,
) ([]string, error) {
	var c conditions
	c.add("state = 'approved' AND NOT claimable AND definition IN " + list(&c, hashes(listed)))
	c.match("process", process)
	return r.ids(ctx, c)
}

// Outdated finds the unstarted proposals that were made under other definitions than these.
func (r Reader) Outdated(ctx context.Context, listed map[string]lifecycle.Definition) ([]string, error) {
	var c conditions
	c.add("state IN " + unstartedStates + " AND definition NOT IN " + list(&c, hashes(listed)))
	return r.ids(ctx, c)
}

func hashes(listed map[string]lifecycle.Definition) []string {
	var hashes []string
	for _, definition := range listed {
		hashes = append(hashes, definition.Hash)
	}
	return hashes
}

func (r Reader) ids(ctx context.Context, c conditions) ([]string, error) {
	return all(ctx, r.db, scanValue[string], `SELECT id FROM visto_proposals`+c.where(), c.args...)
}

// UnstartedActions returns the names of the actions that have a proposal waiting.
func (r Reader) UnstartedActions(ctx context.Context) ([]string, error) {
	const query = `SELECT DISTINCT action FROM visto_proposals WHERE state IN ` + unstartedStates + ` ORDER BY action`
	return all(ctx, r.db, scanValue[string], query)
}

// Oldest returns when the oldest proposal in a state was made, or [ErrNotFound].
func (r Reader) Oldest(ctx context.Context, state approval.State) (time.Time, error) {
	p, err := one(ctx, r.db, r.scanProposal, selectProposals+` WHERE state = $1 ORDER BY seq LIMIT 1`, string(state))
	return p.CreatedAt, err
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
	if wasRead && p.State.Open() {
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

// CountOpen counts a proposer's open proposals.
func (tx *Tx) CountOpen(ctx context.Context, by approval.Principal) (int, error) {
	proposer := proposerKey(by.Kind, by.Name)
	if open, wasRead := tx.openCounts[proposer]; wasRead {
		return open, nil
	}
	open, err := one(ctx, tx.db, scanValue[int], sumOfCounts+` WHERE proposer = $1 AND state IN `+openStates, proposer)
	if err != nil {
		return 0, err
	}
	for key, unsent := range tx.counts {
		if key.proposer == proposer && key.state.Open() {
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
