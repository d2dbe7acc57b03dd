package lifecycle

import (
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/assertion"
	"github.com/visto/visto/internal/auditlog"
)

// Decide is a person's verdict on the revision that they were shown.
type Decide struct {
	By approval.Principal
	approval.Answer
}

func (c Decide) apply(s *step) error {
	if err := s.checkApprover(c.By); err != nil {
		return err
	}
	if c.Verdict != approval.Approve && c.Verdict != approval.Reject {
		return approval.ErrInvalidRequest.Errorf(`the decision must be "approve" or "reject"`)
	}
	if c.Digest == "" {
		return approval.ErrInvalidRequest.Errorf("a decision needs the digest of the proposal that was shown")
	}
	if s.State != approval.Pending {
		return s.wrongState("it takes no more decisions")
	}
	if err := s.checkShown(c.Digest); err != nil {
		return err
	}
	if c.Assertion != nil {
		if _, err := assertion.Check(*c.Assertion, c.Digest, c.Verdict); err != nil {
			return s.forbid(c.By, "the passkey's signature is not valid: "+err.Error())
		}
		c.By.Method = "passkey"
	}
	if c.Verdict == approval.Reject {
		s.State = approval.Rejected
		c.store(s, auditlog.Rejected)
		return nil
	}

	definition, err := s.definition()
	if err != nil {
		return err
	}
	if s.asked(definition).Passkey && c.Assertion == nil {
		return s.forbid(c.By, "this action can be approved only with a passkey, in the inbox")
	}
	if hasDecided(s.Decisions, c.By) {
		return s.wrongState("you have approved it already, and it waits for someone else")
	}
	if s.approvals(definition)+1 >= s.asked(definition).Quorum {
		s.authorize(approval.ByPerson, definition)
	}
	c.store(s, auditlog.Approved)
	return nil
}

func (c Decide) store(s *step, event auditlog.Event) {
	s.Decisions = append(s.Decisions, approval.Decision{
		By: c.By.Name, Method: c.By.Method, Verdict: c.Verdict, Comment: c.Comment,
		Revision: s.Revision, Digest: s.Digest, At: s.world.Now, Assertion: c.Assertion,
	})
	details := auditlog.Details{"decision": string(c.Verdict), "comment": c.Comment, "expires_at": s.ExpiresAt}
	if c.Assertion != nil {
		details["assertion"] = c.Assertion
	}
	s.record(event, c.By, details)
}

// authorize starts the second clock.
func (s *step) authorize(authority approval.Authority, definition Definition) {
	s.State, s.AuthorizedBy = approval.Approved, authority
	s.ExpiresAt = s.world.Now.Add(s.asked(definition).RunWithin)
}

// approvals counts the different people who approved the present digest.
func (s *step) approvals(definition Definition) int {
	var people []string
	for _, decision := range s.Decisions {
		if s.asked(definition).Passkey && !signed(decision) {
			continue
		}
		same := func(name string) bool { return samePerson(name, decision.By) }
		if decision.Verdict == approval.Approve && decision.Digest == s.Digest && !same(s.Proposer) && !slices.ContainsFunc(people, same) {
			people = append(people, decision.By)
		}
	}
	return len(people)
}

func signed(decision approval.Decision) bool {
	if decision.Assertion == nil {
		return false
	}
	_, err := assertion.Check(*decision.Assertion, decision.Digest, decision.Verdict)
	return err == nil
}

// Cancel withdraws a proposal that has not started.
type Cancel struct {
	By      approval.Principal
	Comment string
}

func (c Cancel) apply(s *step) error {
	if !s.proposedBy(c.By) && !IsAdmin(c.By) {
		return s.forbid(c.By, "only its proposer or an administrator may cancel a proposal; an approver can reject it")
	}
	if !s.Unstarted() {
		return s.wrongState("it can no longer be canceled")
	}
	s.end(approval.Canceled, c.By, approval.Withdrawn, c.Comment)
	return nil
}
