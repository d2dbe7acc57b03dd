package lifecycle

import (
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Restore is for a proposal from a backup, which may have run since. It needs
// no definition, and time does not act first: "expired" would say that nothing ran.
type Restore struct {
	// Salt goes into a new one, so that no digest from the lost history comes back.
	Salt string
}

func (c Restore) apply(s *step) error {
	switch {
	case s.State == approval.Running:
		s.Restored = true
		s.finish(gate, approval.Unknown, approval.Result{Error: "the database was restored from a backup made while it was running"})
	case s.Unstarted():
		s.Restored, s.Salt, s.Quorum, s.Delayed = true, auditlog.Sum([]byte(c.Salt+s.Salt)), max(s.Quorum, 1), false
		s.Revision++
		s.PreviousArguments, s.PreviousFacts, s.Digest = s.Arguments, s.Facts, s.ComputeDigest()
		s.State, s.Decisions, s.AuthorizedBy = approval.Pending, nil, ""
		s.RevisedAt, s.ExpiresAt = s.world.Now, s.world.Now.Add(time.Duration(s.DecideWithin)*time.Millisecond)
		details := s.revisionDetails()
		details["salt"], details["restored"] = s.Salt, true
		s.record(auditlog.Revised, gate, details)
	}
	return nil
}

// Erase removes the texts of a proposal that has ended. Who decided what, and when, stays.
type Erase struct{}

func (Erase) apply(s *step) error {
	if s.State.Open() || s.Erased {
		return nil
	}
	s.Erased, s.Arguments = true, []byte("{}")
	s.Scope, s.Reason, s.Salt = "", "", ""
	s.PreviousArguments, s.Facts, s.PreviousFacts, s.Fingerprints, s.Result = nil, nil, nil, nil, nil
	for i := range s.Decisions {
		s.Decisions[i].Comment = ""
	}
	if s.Ending != nil {
		s.Ending = &approval.Ending{Cause: s.Ending.Cause, By: s.Ending.By, LateResult: s.Ending.LateResult}
	}
	ended := s.UpdatedAt
	s.record(auditlog.Erased, gate, auditlog.Details{})
	s.UpdatedAt = ended
	return nil
}
