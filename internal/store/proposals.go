package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
)

// A storedProposal is a proposal with its place in the order: the number of its first log record.
type storedProposal struct {
	lifecycle.Proposal
	seq int64
}

// Save stores the outcome of a step: the proposal, and the log entries that say how it came to be so. It is the only
// way in which a proposal is written. Unless the proposal is new, this transaction must have read it.
func (tx *Tx) Save(ctx context.Context, outcome lifecycle.Outcome) error {
	if len(outcome.Entries) == 0 {
		return nil
	}
	next := outcome.Proposal
	stored := tx.proposals[next.ID]
	if stored == nil {
		stored = &txProposal{storedProposal: storedProposal{seq: tx.head.Size + 1}}
		tx.proposals[next.ID] = stored
	} else {
		tx.count(stored.Proposal, -1)
		if err := tx.sums.add(stored.Proposal, -1); err != nil {
			return err
		}
	}
	tx.count(next, 1)
	if err := tx.sums.add(next, 1); err != nil {
		return err
	}
	if err := tx.book(ctx, stored.seq, stored.Held(), next.Held()); err != nil {
		return err
	}

	for _, entry := range outcome.Entries {
		tx.events = append(tx.events, Event{Subject: entry.Subject, Waited: tx.Time.Sub(next.RevisedAt)})
		if entry.Event.BeginsRevision() {
			stored.newFingerprints = true
			stored.newText = true
		}
		if entry.Event == auditlog.Rejected {
			stored.newFingerprints = true
		}
		if entry.Event == auditlog.Erased {
			if err := tx.erase(ctx, stored.storedProposal, entry); err != nil {
				return err
			}
		}
	}
	if !bytes.Equal(stored.Arguments, next.Arguments) {
		stored.newArguments = true
	}
	if !slices.Equal(approvers(stored.Proposal), approvers(next)) {
		stored.newText = true
	}
	if !stored.changed {
		stored.changed = true
		tx.changed = append(tx.changed, stored)
	}
	stored.Proposal = next
	return tx.Append(outcome.Entries...)
}

var intoProposals = &insertion{
	into: `visto_proposals (seq, id, action, definition, proposer, process, scope, batch, claimable,
		audience, barred, state, deadline, ended_at, arguments, body)`,
	onConflict: `ON CONFLICT (seq) DO UPDATE SET definition = excluded.definition,
		audience = excluded.audience, barred = excluded.barred,
		state = excluded.state, deadline = excluded.deadline, ended_at = excluded.ended_at,
		body = excluded.body,
		arguments = CASE excluded.arguments WHEN '' THEN visto_proposals.arguments ELSE excluded.arguments END`,
}

// proposalRow has the proposal in its last two columns. The others repeat parts of it, for searching. The
// arguments can be large, so they are left empty unless they have changed, and the stored ones then stay.
func (tx *Tx) proposalRow(p *txProposal) ([]any, error) {
	body, err := exactjson.EncodeText(&p.Proposal)
	if err != nil {
		return nil, err
	}
	tx.decoded.keep(p.storedProposal, body)

	arguments := ""
	if p.newArguments {
		arguments = string(p.Arguments)
	}

	var deadline, endedAt any
	if at, hasDeadline := p.Deadline(); hasDeadline {
		deadline = at.UnixMilli()
	}
	if !p.State.Open() && !p.Erased {
		endedAt = p.UpdatedAt.UnixMilli()
	}
	return []any{
		p.seq, p.ID, p.Action, p.Definition, proposerKey(p.ProposerKind, p.Proposer), p.Process, p.Scope, p.Batch,
		p.Claimable, nameSet(p.Groups...), cannotAct(p.Proposal), string(p.State), deadline, endedAt,
		arguments, body,
	}, nil
}

func proposerKey(kind approval.Kind, name string) string { return string(kind) + ":" + name }

// nameSet writes names so that SQL can look for one of them. No name has a line break.
func nameSet(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "\n" + strings.Join(names, "\n") + "\n"
}

// cannotAct names those for whom the proposal is not waiting: its proposer, and whoever has approved it already.
func cannotAct(p lifecycle.Proposal) string {
	names := []string{p.Proposer}
	if p.State == approval.Pending {
		for _, decision := range p.Decisions {
			names = append(names, decision.By)
		}
	}
	return strings.ToLower(nameSet(names...))
}

// Proposal returns the proposal with the id, or [ErrNotFound].
func (r Reader) Proposal(ctx context.Context, id string) (lifecycle.Proposal, error) {
	if r.tx != nil && r.tx.proposals[id] != nil {
		return r.tx.proposals[id].Proposal, nil
	}
	p, err := one(ctx, r.db, r.scanProposal, selectProposals+` WHERE id = $1`, id)
	if err != nil {
		return lifecycle.Proposal{}, err
	}
	if r.tx != nil {
		r.tx.proposals[id] = &txProposal{storedProposal: p}
	}
	return p.Proposal, nil
}

const selectProposals = `SELECT seq, id, arguments, body FROM visto_proposals`

// scanUnlessDamaged is for a query with many rows, which one bad row must not stop. It gives that row no id.
func (r Reader) scanUnlessDamaged(from row) (storedProposal, error) {
	p, err := r.scanProposal(from)
	if errors.Is(err, ErrDamaged) {
		return storedProposal{seq: p.seq}, nil
	}
	return p, err
}

func (r Reader) scanProposal(from row) (storedProposal, error) {
	var seq int64
	var id, body string
	var arguments []byte
	if err := from.Scan(&seq, &id, &arguments, &body); err != nil {
		return storedProposal{}, err
	}
	p, err := r.decodeBody(seq, body)
	if err != nil {
		return storedProposal{seq: seq}, fmt.Errorf("stored proposal %d is %w: %w", seq, ErrDamaged, err)
	}
	if p.ID != id {
		return storedProposal{seq: seq}, fmt.Errorf("stored proposal %d is %w: it has another's id", seq, ErrDamaged)
	}
	p.Arguments = arguments
	return storedProposal{Proposal: p, seq: seq}, nil
}

func (r Reader) decodeBody(seq int64, body string) (lifecycle.Proposal, error) {
	if cached, found := r.decoded.find(seq, body); found {
		return cached, nil
	}
	var p lifecycle.Proposal
	err := jsonv2.Unmarshal([]byte(body), &p)
	return p, err
}

const (
	decodeCacheSlots = 256
	longestCached    = 4 << 10
)

// A decodeCache saves decoding a body that this process has just written. It answers only for the very bytes that were
// read from the database, so what is stored still has the last word.
type decodeCache struct {
	mu    sync.Mutex
	slots [decodeCacheSlots]decodedBody
}

type decodedBody struct {
	body     string
	proposal lifecycle.Proposal
}

func (c *decodeCache) keep(p storedProposal, body string) {
	if len(body) > longestCached {
		return
	}
	// These two are not in the body.
	p.Arguments = nil
	p.Paused = false

	c.mu.Lock()
	defer c.mu.Unlock()
	c.slots[p.seq%decodeCacheSlots] = decodedBody{body: body, proposal: p.Proposal}
}

func (c *decodeCache) find(seq int64, body string) (lifecycle.Proposal, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	slot := &c.slots[max(seq, 0)%decodeCacheSlots]
	if body == "" || slot.body != body {
		return lifecycle.Proposal{}, false
	}
	return slot.proposal, true
}

// Pauses returns those in force. A write has them already, from the row that it locked.
func (r Reader) Pauses(ctx context.Context) ([]approval.Pause, error) {
	if r.tx != nil {
		return r.tx.pauses, nil
	}
	return one(ctx, r.db, scanJSON[[]approval.Pause], `SELECT paused FROM visto_head`)
}

// SavePauses replaces the pauses, and logs that.
func (tx *Tx) SavePauses(ctx context.Context, change lifecycle.PauseChange) error {
	encoded, err := exactjson.EncodeText(change.Pauses)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `UPDATE visto_head SET paused = $1`, encoded); err != nil {
		return err
	}
	tx.pauses = change.Pauses
	tx.touched = append(tx.touched, everyProposal)
	return tx.Append(change.Entry)
}
