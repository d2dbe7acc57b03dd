package lifecycle

import (
	"bytes"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/runerror"
)

// This file has what comes after the claim: the result, a person's finding where there was none, and what backups and
// retention do to a proposal. Nothing here leads to the approved or the running state.

// Report is the result from the proposer who claimed.
type Report struct {
	By        approval.Principal
	TokenHash string
	State     approval.State
	Result    approval.Result
}

func (c Report) apply(s *step) error {
	if err := s.checkProposer(c.By, "report on"); err != nil {
		return err
	}
	if err := checkResultState(c.State); err != nil {
		return err
	}
	if s.ClaimHash == "" {
		return s.wrongState("it has not been claimed, so it takes no result")
	}
	if c.TokenHash != s.ClaimHash {
		return s.forbid(c.By, "that is not the claim token of this proposal")
	}
	return s.takeResult(c.By, c.State, c.Result)
}

// Finish is the result of a run by the gate.
type Finish struct {
	State  approval.State
	Result approval.Result
}

func (c Finish) apply(s *step) error {
	if err := checkResultState(c.State); err != nil {
		return err
	}
	return s.takeResult(system, c.State, c.Result)
}

// checkResultState refuses any state that could make a proposal claimable again.
func checkResultState(state approval.State) error {
	if state != approval.Succeeded && state != approval.Failed && state != approval.Unknown {
		return approval.ErrInvalidRequest.Errorf(`the state must be "succeeded", "failed" or "unknown"`)
	}
	return nil
}

func (s *step) takeResult(by approval.Principal, state approval.State, result approval.Result) error {
	if s.hasResult(state, result) {
		// The sender never got the answer to its first try.
		return nil
	}
	if s.awaitsLateResult() {
		// The person's finding stands, but the result is evidence that cannot be had again.
		ending := *s.Ending
		ending.LateResult = state
		s.Ending = &ending
		s.Result = &result
		s.record(auditlog.LateResult, by, auditlog.Details{"state": state, "result": result})
		return s.wrongState("a person has settled it; this result is kept beside their finding")
	}
	if s.State != approval.Running && s.State != approval.Unknown {
		return s.wrongState("it cannot take the result " + string(state))
	}
	s.finish(by, state, result)
	return nil
}

// hasResult reports whether exactly this result is stored already.
func (s *step) hasResult(state approval.State, result approval.Result) bool {
	if s.State != state || s.Ending != nil || s.Result == nil {
		return false
	}
	return s.Result.Error == result.Error && bytes.Equal(s.Result.Output, result.Output)
}

// awaitsLateResult reports whether a person has resolved the proposal, and the run has not reported since.
func (s *step) awaitsLateResult() bool {
	return s.Ending != nil && s.Ending.Cause == approval.Resolved && s.Ending.LateResult == "" && !s.Erased
}

func (s *step) finish(by approval.Principal, state approval.State, result approval.Result) {
	s.State = state
	s.Result = &result
	s.HandedOver = by.Method == MethodProxy
	s.record(auditlog.Result, by, auditlog.Details{"result": result})
}

// Resolve is a person's finding on an unknown outcome.
type Resolve struct {
	By      approval.Principal
	State   approval.State
	Comment string
}

func (c Resolve) apply(s *step) error {
	if err := s.checkApprover(c.By); err != nil {
		return err
	}
	if c.State != approval.Succeeded && c.State != approval.Failed {
		return approval.ErrInvalidRequest.Errorf(`the state must be "succeeded" or "failed"`)
	}
	if strings.TrimSpace(c.Comment) == "" {
		return approval.ErrInvalidRequest.Errorf("a resolution needs a comment that says what you found")
	}
	if s.State != approval.Unknown {
		return s.wrongState("only an unknown outcome can be resolved")
	}
	s.end(c.State, c.By, approval.Resolved, c.Comment)
	return nil
}

// Contradicted reports whether a late result disagrees with a person's finding.
func Contradicted(state approval.State, ending *approval.Ending) bool {
	if ending == nil || ending.LateResult == "" || ending.LateResult == approval.Unknown {
		return false
	}
	return ending.LateResult != state
}

// Restore is for a proposal from a backup, which may have run after the backup was made. It needs no definition.
// Time does not act before it, because "expired" would say that nothing ran.
type Restore struct {
	// Salt goes into the proposal's new salt, so that no digest from the lost history comes back.
	Salt string
}

func (c Restore) apply(s *step) error {
	if s.State == approval.Running {
		s.Restored = true
		s.finish(system, approval.Unknown, approval.Result{Error: runerror.Restored})
		return nil
	}
	if !s.Unstarted() {
		return nil
	}
	s.Restored = true
	s.Salt = auditlog.Sum([]byte(c.Salt + s.Salt))
	s.Quorum = max(s.Quorum, 1)
	s.nextRevision(s.Arguments, s.Facts, time.Duration(s.DecideWithin)*time.Millisecond)

	details := s.revisionDetails()
	details["salt"] = s.Salt
	details["restored"] = true
	s.record(auditlog.Revised, system, details)
	return nil
}

// Erase removes the texts of a proposal that has ended. Who decided what, and when, stays.
type Erase struct{}

func (Erase) apply(s *step) error {
	if s.State.Open() || s.Erased {
		return nil
	}
	s.Erased = true
	s.Arguments, s.PreviousArguments = []byte("{}"), nil
	s.Facts, s.PreviousFacts = nil, nil
	s.Scope, s.Batch, s.Reason, s.Salt = "", "", "", ""
	s.Context = approval.Context{}
	s.Fingerprints, s.Defaulted = nil, nil
	s.Result = nil
	for i := range s.Decisions {
		s.Decisions[i].Comment = ""
	}
	if s.Ending != nil {
		ending := *s.Ending
		ending.Comment = ""
		s.Ending = &ending
	}

	// UpdatedAt goes on saying when the proposal ended.
	endedAt := s.UpdatedAt
	s.record(auditlog.Erased, system, auditlog.Details{})
	s.UpdatedAt = endedAt
	return nil
}
