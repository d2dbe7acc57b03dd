package lifecycle

import (
	"bytes"
	"maps"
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
	if c.Chat && !s.Chat {
		return s.forbid(c.By, "this proposal cannot be decided in a chat app: open it in the inbox")
	}
	if c.Verdict != approval.Approve && c.Verdict != approval.Reject {
		return approval.ErrInvalidRequest.Errorf(`the decision must be "approve" or "reject"`)
	}
	if c.Digest == "" {
		return approval.ErrInvalidRequest.Errorf("a decision needs the digest of the proposal that was shown")
	}
	if s.State == approval.Approved {
		return s.wrongState("it takes no more decisions, but it can be canceled until it starts")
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
		if !s.isEnrolled(c.By.Name, *c.Assertion) {
			return s.forbid(c.By, "that passkey is not one that you have enrolled with this service")
		}
		c.By.Method = "passkey"
	}
	if c.Verdict == approval.Reject {
		s.State = approval.Rejected
		s.Decisions = append(s.Decisions, c.decision(s))
		c.record(s, auditlog.Rejected)
		return nil
	}
	return c.approve(s)
}

func (c Decide) approve(s *step) error {
	definition, err := s.definition()
	if err != nil {
		return err
	}
	required := s.required(definition)
	if required.Passkey && c.Assertion == nil {
		return s.forbid(c.By, "this action can be approved only with a passkey, in the inbox")
	}
	if names := s.unknownApprovers(); len(names) > 0 {
		s.question = &Question{Approvers: names}
		return nil
	}
	if hasDecided(s.Decisions, c.By) {
		return s.wrongState("you have approved it already, and it waits for someone else")
	}
	if len(required.needs) > 1 {
		s.noteGroups(c.By, required)
	}
	// A restore has no definition to read, so it asks for one person even where the action's quorum is higher.
	s.Quorum = required.leastPeople()
	s.Decisions = append(s.Decisions, c.decision(s))
	if s.hasQuorum(required) {
		s.authorize(approval.ByPerson, required)
	}
	c.record(s, auditlog.Approved)
	return nil
}

func (c Decide) decision(s *step) approval.Decision {
	return approval.Decision{
		By:        c.By.Name,
		Method:    c.By.Method,
		Verdict:   c.Verdict,
		Comment:   c.Comment,
		Revision:  s.Revision,
		Digest:    s.Digest,
		At:        s.world.Now,
		Assertion: c.Assertion,
	}
}

func (c Decide) record(s *step, event auditlog.Event) {
	details := auditlog.Details{"decision": string(c.Verdict), "comment": c.Comment, "expires_at": s.ExpiresAt}
	if c.Assertion != nil {
		details["assertion"] = c.Assertion
	}
	if groups := s.ApprovedAs[c.By.Name]; len(groups) > 0 {
		details["groups"] = groups
	}
	s.record(event, c.By, details)
}

// noteGroups keeps those of an approver's groups that one of the needs asks for.
func (s *step) noteGroups(approver approval.Principal, required requirement) {
	var groups []string
	for _, need := range required.needs {
		for _, group := range need.groups {
			if slices.Contains(approver.Groups, group) {
				groups = append(groups, group)
			}
		}
	}
	approvedAs := map[string][]string{}
	maps.Copy(approvedAs, s.ApprovedAs)
	approvedAs[approver.Name] = sortedSet(groups)
	s.ApprovedAs = approvedAs
}

// authorize is the only way into the approved state. It starts the second clock, for the time left to start.
func (s *step) authorize(authority approval.Authority, required requirement) {
	s.State = approval.Approved
	s.AuthorizedBy = authority
	s.ExpiresAt = s.world.Now.Add(required.RunWithin)
}

// hasQuorum reports whether each of the needs has its number of approvers.
func (s *step) hasQuorum(required requirement) bool {
	approvers := s.approvers(required)
	for _, need := range required.needs {
		fitting := 0
		for _, name := range approvers {
			// With one need, nobody who does not fit it can approve in the first place.
			if len(required.needs) == 1 || inAudience(need.groups, approval.Person(name, s.ApprovedAs[name]...)) {
				fitting++
			}
		}
		if fitting < need.quorum {
			return false
		}
	}
	return true
}

// approvers names the different people, other than the proposer, who have approved the present digest.
func (s *step) approvers(required requirement) []string {
	var people []string
	for _, decision := range s.Decisions {
		if decision.Verdict != approval.Approve || decision.Digest != s.Digest {
			continue
		}
		if required.Passkey && !isSigned(decision) {
			continue
		}
		isApprover := func(name string) bool { return samePerson(name, decision.By) }
		if !isApprover(s.Proposer) && !slices.ContainsFunc(people, isApprover) {
			people = append(people, decision.By)
		}
	}
	return people
}

func isSigned(decision approval.Decision) bool {
	if decision.Assertion == nil {
		return false
	}
	_, err := assertion.Check(*decision.Assertion, decision.Digest, decision.Verdict)
	return err == nil
}

// A Passkey is one that a person has enrolled, and that has not been removed.
type Passkey struct {
	Owner        string
	CredentialID []byte
	PublicKey    []byte
}

func (s *step) isEnrolled(name string, signed approval.Assertion) bool {
	return slices.ContainsFunc(s.world.Passkeys, func(passkey Passkey) bool {
		return passkey.Owner == name &&
			bytes.Equal(passkey.CredentialID, signed.CredentialID) &&
			bytes.Equal(passkey.PublicKey, signed.PublicKey)
	})
}

// unknownApprovers names the people who have approved and whose present rights the world does not give. Nothing may
// be approved or claimed on their word. Whoever decided at the terminal has no account that could have changed.
func (s *step) unknownApprovers() []string {
	var names []string
	for _, decision := range s.Decisions {
		_, known := s.world.Approvers[decision.By]
		if !known && decision.Method != MethodTerminal {
			names = append(names, decision.By)
		}
	}
	return names
}

// hasLapsed reports whether an approver is known to have lost the right, or the passkey, that they approved with.
func (s *step) hasLapsed(decision approval.Decision) bool {
	if decision.Assertion != nil && !s.isEnrolled(decision.By, *decision.Assertion) {
		return true
	}
	approver, known := s.world.Approvers[decision.By]
	if !known || approver.Untracked || decision.Method == MethodTerminal {
		return false
	}
	held := approver.heldSince(decision.At)
	hasLeft := func(group string) bool { return !slices.Contains(held.Groups, group) }
	return !inAudience(s.Groups, held) || slices.ContainsFunc(s.ApprovedAs[decision.By], hasLeft)
}

// voidLapsedApprovals drops the approvals that have lapsed. If the proposal was approved, it needs a new decision.
func (s *step) voidLapsedApprovals() {
	definition, err := s.definition()
	if err != nil {
		return
	}
	var standing []approval.Decision
	for _, decision := range s.Decisions {
		if s.hasLapsed(decision) {
			s.record(auditlog.ApprovalVoided, system, auditlog.Details{"approver": decision.By})
		} else {
			standing = append(standing, decision)
		}
	}
	if len(standing) == len(s.Decisions) {
		return
	}
	s.Decisions = standing
	if s.State == approval.Approved {
		s.askAgain(definition)
	}
}

// Cancel withdraws a proposal that has not started.
type Cancel struct {
	By      approval.Principal
	Comment string
}

func (c Cancel) apply(s *step) error {
	if !s.proposedBy(c.By) && !IsAdmin(c.By) {
		if err := s.checkApprover(c.By); err != nil {
			return err
		}
		// A rejection, unlike a cancellation, tells the model not to ask again.
		if s.State == approval.Pending {
			return s.forbid(c.By, "an approver can cancel a proposal once it is approved; until then, reject it")
		}
	}
	if !s.Unstarted() {
		return s.wrongState("it can no longer be canceled")
	}
	s.end(approval.Canceled, c.By, approval.Withdrawn, c.Comment)
	return nil
}
