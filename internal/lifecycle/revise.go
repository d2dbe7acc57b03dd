package lifecycle

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"time"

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
	// Arguments are normalised, or else Invalid says why they could not be. Only a caller who may revise is told
	// that reason, since it gives away the action's schema.
	Arguments []byte
	Invalid   error
}

func (c Revise) apply(s *step) error {
	byProposer := s.proposedBy(c.By)
	checkCaller := s.checkApprover
	if byProposer {
		checkCaller = s.checkMayUseAction
	}
	if err := checkCaller(c.By); err != nil {
		return err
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
		return approval.ErrTooLarge.Errorf(
			"the proposal has reached the limit of %d revisions: cancel it and propose again", maxRevisions)
	}
	if c.Invalid != nil {
		return c.Invalid
	}

	s.EditedBy = ""
	if !byProposer {
		if err := checkEdit(s.Arguments, c.Arguments, s.required(definition).Editable); err != nil {
			return err
		}
		s.EditedBy = c.By.Name
	}
	// No revision runs unasked once an approver has edited the proposal, or if it may have run before a restore.
	if !byProposer || s.Restored {
		s.AlwaysAsk = true
	}
	return s.revise(c.By, c.Arguments, definition)
}

// checkEdit refuses an approver's change to any argument that is not editable.
func checkEdit(before, after []byte, editable []string) error {
	if len(editable) == 0 {
		return approval.ErrForbidden.Errorf(
			"this action has no field that an approver may change: reject it with a comment instead")
	}
	var old, edited map[string]json.RawMessage
	if exactjson.Unmarshal(before, &old) != nil || exactjson.Unmarshal(after, &edited) != nil {
		return approval.ErrInvalidArguments.Errorf("the arguments must be a JSON object")
	}
	names := slices.Concat(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(edited)))
	for _, name := range names {
		if !bytes.Equal(old[name], edited[name]) && !slices.Contains(editable, name) {
			return approval.ErrForbidden.Errorf(
				"an approver may not change %s, only %q", exactjson.Field(name), editable)
		}
	}
	return nil
}

// revise puts new arguments to the action's rules, gets their facts, and begins a revision with them.
func (s *step) revise(by approval.Principal, arguments []byte, definition Definition) error {
	rule, err := definition.Match(s.Proposer, s.Scope, arguments)
	if err != nil {
		return err
	}
	var facts []byte
	if definition.HasFacts {
		if !s.world.Facts.areOf(arguments) {
			s.askForFacts(arguments)
			return nil
		}
		if s.world.Facts.Failure != nil {
			return s.world.Facts.Failure
		}
		facts = s.world.Facts.Answer
	}

	s.Rule = rule
	required := s.required(definition)
	s.adopt(required)
	s.nextRevision(arguments, facts, required.DecideWithin)
	if s.AlwaysAsk || !required.Exempt {
		s.recordRevision(by)
		return nil
	}

	// This is the one way to approval without a person, and the record says on whose word.
	s.Quorum = 0
	s.recordRevision(by)
	authority := approval.ByConfiguration
	if s.Rule > 0 && required.Rules[s.Rule-1].Required != nil {
		authority = approval.ByRule
	}
	s.authorize(authority, required)
	s.record(auditlog.Allowed, gate, auditlog.Details{"authorized_by": s.AuthorizedBy})
	return nil
}

// askAgain voids the approvals and puts the same arguments to a person, as a new revision.
func (s *step) askAgain(definition Definition, facts []byte) {
	required := s.required(definition)
	s.adopt(required)
	s.nextRevision(s.Arguments, facts, required.DecideWithin)
	s.recordRevision(gate)
}

// adopt copies into the proposal what is required of it, for those who read it or search for it.
func (s *step) adopt(required approval.Policy) {
	s.Groups = required.Groups
	s.Quorum = required.Quorum
	s.Passkey = required.Passkey
	s.Editable = required.Editable
	s.When = ""
	if s.Rule > 0 && s.Rule <= len(required.Rules) {
		s.When = required.Rules[s.Rule-1].When
	}
}

// nextRevision is the only place where a proposal gets arguments or facts. It always leaves the proposal pending, with
// a new digest and no decisions.
func (s *step) nextRevision(arguments, facts []byte, decideWithin time.Duration) {
	s.Revision++
	s.PreviousArguments, s.Arguments = s.Arguments, arguments
	s.PreviousFacts, s.Facts = s.Facts, facts
	s.Digest = s.ComputeDigest()

	s.State = approval.Pending
	s.Decisions = nil
	s.AuthorizedBy = ""
	s.Delayed = false

	s.RevisedAt = s.world.Now
	s.ExpiresAt = s.world.Now.Add(decideWithin)
	s.DecideWithin = decideWithin.Milliseconds()

	proposer := approval.Principal{Kind: s.ProposerKind, Name: s.Proposer}
	fingerprint := Fingerprint(proposer, approval.Request{Action: s.Action, Scope: s.Scope, Arguments: arguments})
	if !slices.Contains(s.Fingerprints, fingerprint) {
		s.Fingerprints = append(slices.Clip(s.Fingerprints), fingerprint)
	}
}

// recordRevision logs all that the digest covers, so that it can be computed again from the log alone.
func (s *step) recordRevision(by approval.Principal) {
	details := s.revisionDetails()
	if s.Revision > 1 {
		s.record(auditlog.Revised, by, details)
		return
	}
	details["scope"] = s.Scope
	details["reason"] = s.Reason
	details["target"] = s.Target
	details["definition"] = s.Definition
	details["salt"] = s.Salt
	s.record(auditlog.Proposed, by, details)
}

func (s *step) revisionDetails() auditlog.Details {
	details := auditlog.Details{
		"arguments":  json.RawMessage(s.Arguments),
		"groups":     s.Groups,
		"quorum":     s.Quorum,
		"expires_at": s.ExpiresAt,
	}
	if s.Rule > 0 {
		details["rule"] = s.Rule
		details["when"] = s.When
	}
	if s.Facts != nil {
		details["facts"] = s.Facts
	}
	return details
}
