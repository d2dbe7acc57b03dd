package review

import (
	"errors"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/web"
)

// How many other proposals are listed beside one.
const (
	maxOfBatch = 20
	maxOfScope = 5
)

// related has the other proposals that bear on one, as far as the person may see them.
type related struct {
	Batch []relatedRow
	// BatchUnlisted counts the calls of the batch that did not fit.
	BatchUnlisted int
	BatchWarning  string
	Scope         []relatedRow

	// Repeat says what became of the proposal that this one repeats.
	Repeat       string
	MayRunTwice  bool
	CanSeeRepeat bool
}

type relatedRow struct {
	ID, Title, Summary string
	State              approval.State
	CreatedAt          time.Time
}

func (p *pages) findRelated(r *web.Request, proposal approval.Proposal) (related, error) {
	var found related
	if err := p.addRepeat(r, proposal, &found); err != nil {
		return related{}, err
	}
	if err := p.addBatch(r, proposal, &found); err != nil {
		return related{}, err
	}
	if err := p.addScope(r, proposal, &found); err != nil {
		return related{}, err
	}
	return found, nil
}

func (p *pages) addRepeat(r *web.Request, proposal approval.Proposal, found *related) error {
	if proposal.RepeatOf == "" {
		return nil
	}
	earlier, err := p.gate.Get(r.Context(), r.Person, proposal.RepeatOf)
	if errors.Is(err, approval.ErrNotFound) {
		earlier.State = approval.Unknown // It went to another group, so this person cannot be told its outcome.
	} else if err != nil {
		return err
	}
	found.Repeat, found.MayRunTwice = present.RepeatText(r.Words, earlier)
	found.CanSeeRepeat = earlier.ID != ""
	return nil
}

func (p *pages) addBatch(r *web.Request, proposal approval.Proposal, found *related) error {
	if proposal.Batch == "" {
		return nil
	}
	list := func(filter approval.Filter) (approval.Page, error) { return p.gate.List(r.Context(), r.Person, filter) }
	// A batch is a label that its proposer chose, and another proposer may have chosen the same.
	page, err := list(approval.Filter{Batch: proposal.Batch, Proposer: proposal.Proposer, Limit: maxOfBatch})
	if err != nil {
		return err
	}
	for _, other := range page.Items {
		if other.ID != proposal.ID {
			found.Batch = append(found.Batch, p.newRelatedRow(r, other))
		}
	}
	found.BatchUnlisted = max(0, page.Total-1-len(found.Batch))
	found.BatchWarning, err = present.BatchWarning(r.Words, proposal, list)
	return err
}

// addScope follows addBatch, so that it can leave out what is listed there.
func (p *pages) addScope(r *web.Request, proposal approval.Proposal, found *related) error {
	if proposal.Scope == "" {
		return nil
	}
	filter := approval.Filter{Scope: proposal.Scope, NewestFirst: true, Limit: maxOfScope + len(found.Batch) + 1}
	page, err := p.gate.List(r.Context(), r.Person, filter)
	if err != nil {
		return err
	}
	for _, other := range page.Items {
		isListed := slices.ContainsFunc(found.Batch, func(row relatedRow) bool { return row.ID == other.ID })
		if other.ID != proposal.ID && !isListed && len(found.Scope) < maxOfScope {
			found.Scope = append(found.Scope, p.newRelatedRow(r, other))
		}
	}
	return nil
}

func (p *pages) newRelatedRow(r *web.Request, other approval.Proposal) relatedRow {
	shape := p.shapes[other.Action]
	return relatedRow{
		ID:        other.ID,
		Title:     present.Title(other.Action, shape),
		Summary:   present.Summary(r.Words, other.Arguments, shape),
		State:     other.State,
		CreatedAt: other.CreatedAt,
	}
}
