package lifecycle

import (
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// A proposal's context is the proposer's unchecked word, for the approver to read. It is outside the digest and no rule
// sees it, so a change to it neither decides nor voids anything.

// maxContextChanges bounds how large one proposal's history can grow.
const maxContextChanges = 200

// SetContext replaces the context of an open proposal.
type SetContext struct {
	By      approval.Principal
	Context approval.Context
}

func (c SetContext) apply(s *step) error {
	if err := s.checkProposer(c.By, "change the context of"); err != nil {
		return err
	}
	if !s.State.Open() {
		return s.wrongState("its context can no longer be changed")
	}
	if sameContext(s.Context, c.Context) {
		return nil
	}
	if s.ContextChanges >= maxContextChanges {
		return approval.ErrTooLarge.Errorf("the proposal's context has reached the limit of %d changes",
			maxContextChanges)
	}
	s.Context = c.Context
	s.ContextChanges++
	s.record(auditlog.ContextChanged, c.By, auditlog.Details{"context": c.Context})
	return nil
}

// Join is a new request for which this proposal stands. It may bring a newer context, and changes nothing else.
type Join struct{ Propose }

func (c Join) apply(s *step) error {
	// A request with a key may be a retry, whose context is older than the one that is stored.
	if c.Request.Context != nil && c.Request.IdempotencyKey == "" {
		// The request is answered even if its context comes too late.
		_ = SetContext{By: c.By, Context: *c.Request.Context}.apply(s)
	}
	return nil
}

func sameContext(a, b approval.Context) bool {
	return slices.Equal(a.Messages, b.Messages) && slices.Equal(a.Links, b.Links)
}

// viewContext returns a copy, or nil if the context is empty.
func viewContext(c approval.Context) *approval.Context {
	if sameContext(c, approval.Context{}) {
		return nil
	}
	return &approval.Context{Messages: slices.Clone(c.Messages), Links: slices.Clone(c.Links)}
}
