package lifecycle

import (
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Tick asks for nothing, and so only brings a proposal up to date.
type Tick struct{}

func (Tick) apply(*step) error { return nil }

// Retire cancels a proposal that has not started, if its action has changed.
type Retire struct{}

func (Retire) apply(s *step) error {
	if _, err := s.definition(); err != nil && s.Unstarted() {
		s.end(approval.Canceled, gate, approval.DefinitionChanged, "")
	}
	return nil
}

// catchUp applies what has happened since the proposal was stored. It runs
// before every command, so no guarantee rests on a sweeper being on time.
func (s *step) catchUp() {
	deadline, timed := s.Deadline()
	late := timed && !s.world.Now.Before(deadline)
	switch {
	case s.Unstarted() && !s.intact():
		s.end(approval.Canceled, gate, approval.Altered, "")
	case late && s.State == approval.Pending:
		s.end(approval.Expired, gate, approval.NotDecidedInTime, "")
	case late && s.State == approval.Approved:
		s.end(approval.Expired, gate, approval.NotStartedInTime, "")
	case late:
		s.finish(gate, approval.Unknown, approval.Result{Error: "no result arrived in time"})
	case s.Unstarted():
		s.voidLapsedApprovals()
	}
}

// intact takes nothing stored on trust: the digest must follow from the bytes,
// and the approved state from approvals of that digest.
func (s *step) intact() bool {
	if s.ComputeDigest() != s.Digest {
		return false
	}
	definition, err := s.definition()
	if err != nil {
		return true // not this process's to judge, nor to approve or claim
	}
	exempt := s.asked(definition).Exempt && s.AuthorizedBy != approval.ByPerson && !s.NeedsPerson()
	return s.Claimable == definition.Claimable &&
		(s.State != approval.Approved || exempt || s.approvals(definition) >= s.asked(definition).Quorum)
}

// voidLapsedApprovals drops the approvals of people who have lost the right.
func (s *step) voidLapsedApprovals() {
	lapsed := func(d approval.Decision) bool {
		now, known := s.world.Approvers[d.By]
		return known && d.Method != MethodTerminal && !s.inAudience(now)
	}
	definition, err := s.definition()
	if err != nil || !slices.ContainsFunc(s.Decisions, lapsed) {
		return
	}
	for _, decision := range s.Decisions {
		if lapsed(decision) {
			s.record(auditlog.ApprovalVoided, gate, auditlog.Details{"approver": decision.By})
		}
	}
	s.Decisions = slices.DeleteFunc(slices.Clone(s.Decisions), lapsed)
	if s.State == approval.Approved {
		s.askAgain(definition, s.Facts)
	}
}
