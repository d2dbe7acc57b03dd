package lifecycle

import (
	"bytes"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Grace is how long the gate has, after an action's time-out, to store the result.
const Grace = 5 * time.Second

// Claim is the proposer taking its one turn to run a claimable action.
type Claim struct {
	By        approval.Principal
	TokenHash func(revision int) string
}

func (c Claim) apply(s *step) error {
	if err := s.checkProposer(c.By, "claim"); err != nil {
		return err
	}
	if !MayPropose(c.By, s.Action) {
		return s.lostAction(c.By)
	}
	if !s.Claimable {
		return s.wrongState("the gate runs this action itself, so there is nothing to claim")
	}
	return s.claim(c.By, c.TokenHash(s.Revision))
}

// Start is the gate taking its one turn to run an action.
type Start struct{}

func (Start) apply(s *step) error {
	if s.Claimable {
		return s.wrongState("its proposer runs this action")
	}
	return s.claim(gate, "")
}

// claim is the only way into the running state. catchUp has just checked the
// digest, the deadline and the approvals again, from what is stored.
func (s *step) claim(by approval.Principal, tokenHash string) error {
	if s.State != approval.Approved {
		return s.wrongState("only an approved proposal can be claimed, and only once")
	}
	definition, err := s.definition()
	if err != nil {
		return err
	}
	if IsPaused(s.world.Pauses, s.Action) {
		return s.wrongState("an administrator has paused it; wait, and claim it once it is resumed")
	}
	if rule, err := definition.Match(s.Proposer, s.Scope, s.Arguments); err != nil || rule != s.Rule {
		s.end(approval.Canceled, gate, approval.Altered, "")
		s.refusedButKept = true
		return s.wrongState("it was not stored under the rule that applies to it")
	}
	if s.NeedsPerson() {
		if err := s.checkFacts(definition); err != nil {
			return err
		}
	}
	s.State, s.ClaimHash = approval.Running, tokenHash
	s.ResultDue = s.world.Now.Add(definition.Timeout)
	if !s.Claimable {
		s.ResultDue = s.ResultDue.Add(Grace)
	}
	s.record(auditlog.Claimed, by, auditlog.Details{"authorized_by": string(s.AuthorizedBy)})
	return nil
}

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
	if err := checkFinding(c.State); err != nil {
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

func (c Finish) apply(s *step) error { return s.takeResult(gate, c.State, c.Result) }

func (s *step) takeResult(by approval.Principal, state approval.State, result approval.Result) error {
	switch {
	case s.State == state && s.Ending == nil && s.Result != nil && s.Result.Error == result.Error && bytes.Equal(s.Result.Output, result.Output):
		return nil // sent again, after an answer that was lost
	case s.Ending != nil && s.Ending.Cause == approval.Resolved && s.Ending.LateResult == "" && !s.Erased:
		// The finding stands, but this is evidence that cannot be had again.
		s.Result, s.Ending = &result, &approval.Ending{Cause: approval.Resolved, By: s.Ending.By, Comment: s.Ending.Comment, LateResult: state}
		s.record(auditlog.LateResult, by, auditlog.Details{"state": state, "result": result})
		s.refusedButKept = true
		return s.wrongState("a person has settled it; this result is kept beside their finding")
	case s.State != approval.Running && s.State != approval.Unknown:
		return s.wrongState("it cannot take the result " + string(state))
	}
	s.finish(by, state, result)
	return nil
}

func (s *step) finish(by approval.Principal, state approval.State, result approval.Result) {
	s.State, s.Result = state, &result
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
	if err := checkFinding(c.State); err != nil {
		return err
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

func checkFinding(state approval.State) error {
	if state != approval.Succeeded && state != approval.Failed {
		return approval.ErrInvalidRequest.Errorf(`the state must be "succeeded" or "failed"`)
	}
	return nil
}

// Contradicted reports whether a late result disagrees with a person's finding.
func Contradicted(state approval.State, ending *approval.Ending) bool {
	return ending != nil && ending.LateResult != "" && ending.LateResult != approval.Unknown && ending.LateResult != state
}
