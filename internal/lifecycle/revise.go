package lifecycle

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
)

// maxRevisions bounds how long edits can keep a proposal alive.
const maxRevisions = 100

// Revise replaces the arguments, which voids every approval.
type Revise struct {
	By     approval.Principal
	Digest string
	// Arguments are normalised, or else Invalid says why not. Only a caller
	// who may revise is told, since it gives away the action's schema.
	Arguments []byte
	Invalid   error
}

func (c Revise) apply(s *step) error {
	byApprover := !s.proposedBy(c.By)
	if byApprover {
		if err := s.checkApprover(c.By); err != nil {
			return err
		}
	} else if !MayPropose(c.By, s.Action) {
		return s.lostAction(c.By)
	}
	if !s.Unstarted() {
		return s.wrongState("it can no longer be changed")
	}
	if err := s.checkShown(c.Digest); err != nil {
		return err
	}
	definition, err := s.definition()
	if err != nil {
		return err
	}
	if s.Revision >= maxRevisions {
		return approval.ErrTooLarge.Errorf("the proposal has reached the limit of %d revisions: cancel it and propose again", maxRevisions)
	}
	if c.Invalid != nil {
		return c.Invalid
	}
	// Once an approver has had a hand in it, no revision runs unasked.
	s.AlwaysAsk = s.AlwaysAsk || byApprover || s.Restored
	if s.EditedBy = ""; byApprover {
		if err := checkEdit(s.Arguments, c.Arguments, s.asked(definition).Editable); err != nil {
			return err
		}
		s.EditedBy = c.By.Name
	}
	return s.revise(c.By, c.Arguments, definition)
}

// revise puts new arguments to the rules, and gets their facts.
func (s *step) revise(by approval.Principal, arguments []byte, definition Definition) (err error) {
	if s.Rule, err = definition.Match(s.Proposer, s.Scope, arguments); err != nil {
		return err
	}
	facts, err := s.factsFor(arguments, definition)
	if err == nil {
		s.beginRevision(by, arguments, facts, definition, s.AlwaysAsk || !s.asked(definition).Exempt)
	}
	return err
}

// askAgain voids the approvals, and leaves the arguments as they are.
func (s *step) askAgain(definition Definition, facts []byte) {
	s.beginRevision(gate, s.Arguments, facts, definition, true)
}

func checkEdit(before, after []byte, editable []string) error {
	if len(editable) == 0 {
		return approval.ErrForbidden.Errorf("this action has no field that an approver may change: reject it with a comment instead")
	}
	var old, edited map[string]json.RawMessage
	if exactjson.Unmarshal(before, &old) != nil || exactjson.Unmarshal(after, &edited) != nil {
		return approval.ErrInvalidArguments.Errorf("the arguments must be a JSON object")
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(edited))) {
		if !bytes.Equal(old[name], edited[name]) && !slices.Contains(editable, name) {
			return approval.ErrForbidden.Errorf("an approver may not change %s, only %q", exactjson.Field(name), editable)
		}
	}
	return nil
}

// BeginsRevision reports whether an entry records new arguments.
func BeginsRevision(entry auditlog.Entry) bool {
	return entry.Event == auditlog.Proposed || entry.Event == auditlog.Revised
}

// beginRevision is the only place where arguments are set, and it always
// leaves a new digest and no decisions.
func (s *step) beginRevision(by approval.Principal, arguments, facts []byte, definition Definition, needsPerson bool) {
	policy := s.asked(definition)
	s.Revision++
	s.PreviousArguments, s.Arguments = s.Arguments, arguments
	s.PreviousFacts, s.Facts = s.Facts, facts
	s.Digest, s.Delayed, s.When = s.ComputeDigest(), false, ""
	s.State, s.Decisions, s.AuthorizedBy = approval.Pending, nil, ""
	s.RevisedAt, s.ExpiresAt, s.DecideWithin = s.world.Now, s.world.Now.Add(policy.DecideWithin), policy.DecideWithin.Milliseconds()
	s.Groups, s.Quorum, s.Passkey, s.Editable = policy.Groups, policy.Quorum, policy.Passkey, policy.Editable
	if !needsPerson {
		s.Quorum = 0
	}
	proposer := approval.Principal{Kind: s.ProposerKind, Name: s.Proposer}
	fingerprint := Fingerprint(proposer, approval.Request{Action: s.Action, Scope: s.Scope, Arguments: arguments})
	if !slices.Contains(s.Fingerprints, fingerprint) {
		s.Fingerprints = append(s.Fingerprints, fingerprint)
	}

	if s.Rule > 0 {
		s.When = policy.Rules[s.Rule-1].When
	}
	event, details := auditlog.Revised, s.revisionDetails()
	if s.Revision == 1 {
		event = auditlog.Proposed
		maps.Copy(details, auditlog.Details{
			"scope": s.Scope, "reason": s.Reason, "target": s.Target, "definition": s.Definition, "salt": s.Salt,
		})
	}
	s.record(event, by, details)

	if !needsPerson {
		authority := approval.ByConfiguration
		if s.Rule > 0 && policy.Rules[s.Rule-1].Required != nil {
			authority = approval.ByRule
		}
		s.authorize(authority, definition)
		s.record(auditlog.Allowed, gate, auditlog.Details{"authorized_by": s.AuthorizedBy})
	}
}

func (s *step) revisionDetails() auditlog.Details {
	details := auditlog.Details{"arguments": json.RawMessage(s.Arguments), "groups": s.Groups, "quorum": s.Quorum, "expires_at": s.ExpiresAt}
	if s.Rule > 0 {
		details["rule"], details["when"] = s.Rule, s.When
	}
	if s.Facts != nil {
		details["facts"] = s.Facts
	}
	return details
}
