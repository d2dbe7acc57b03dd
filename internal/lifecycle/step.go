// Package lifecycle holds the rules: who may do what to a proposal, and what
// follows. It has no I/O, clock or randomness; [Step] is the only way in.
//
//	pending  -> approved | rejected | expired | canceled | pending (next revision)
//	approved -> running  | expired  | canceled | pending (next revision)
//	running  -> succeeded | failed | unknown
//	unknown  -> succeeded | failed
package lifecycle

import (
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/policy"
)

// States are all that there are.
var States = []approval.State{
	approval.Pending, approval.Approved, approval.Running, approval.Unknown,
	approval.Succeeded, approval.Failed, approval.Rejected, approval.Expired, approval.Canceled,
}

// World is all that a step knows besides the proposal and the command.
type World struct {
	Now time.Time
	// Actions are those that this process lists, by name.
	Actions map[string]Definition
	// Process tells this gate from others on the same database.
	Process string
	// Approvers gives the present rights of those who have approved, by name;
	// the zero Principal has none. Whoever is absent keeps the right they had.
	Approvers map[string]approval.Principal
	Pauses    []approval.Pause
	// Facts is nil until a step has answered [NeedsFacts].
	Facts *Facts
}

// A Command is something that a caller, or the gate itself, wants done.
type Command interface {
	apply(*step) error
}

// Step returns what a proposal becomes, and the log entries that must be
// committed with it. Time acts before the command does, so both results hold
// even when the command is refused: a late approval leaves an expired proposal.
func Step(p Proposal, command Command, world World) (Proposal, []auditlog.Entry, error) {
	before := step{Proposal: p, world: world}
	if _, restoring := command.(Restore); !restoring {
		before.catchUp()
	}

	after := before
	after.Decisions, after.Fingerprints = slices.Clone(before.Decisions), slices.Clone(before.Fingerprints)
	err := command.apply(&after)
	if err != nil && !after.refusedButKept {
		after = before
	}
	after.Paused = after.State == approval.Approved && IsPaused(world.Pauses, after.Action)
	return after.Proposal, after.log, err
}

type step struct {
	Proposal
	world World
	log   []auditlog.Entry
	// refusedButKept is for a command that is refused, and has brought something that must not be lost.
	refusedButKept bool
}

// gate is the actor of what nobody asked for.
var gate approval.Principal

func (s *step) record(event auditlog.Event, by approval.Principal, details auditlog.Details) {
	s.UpdatedAt = s.world.Now
	s.log = append(s.log, auditlog.Entry{Subject: s.Subject(event).By(by), Details: details})
}

func (s *step) end(state approval.State, by approval.Principal, cause approval.Cause, comment string) {
	s.State = state
	s.Ending = &approval.Ending{Cause: cause, By: by.Name, Comment: comment}
	event := auditlog.Event(state)
	if cause == approval.Resolved {
		event = auditlog.Resolved
	}
	s.record(event, by, auditlog.Details{"cause": cause, "comment": comment})
}

// definition returns the proposal's action, if this process defines it the same way.
func (s *step) definition() (Definition, error) {
	definition, listed := s.world.Actions[s.Action]
	if !listed || definition.Hash != s.Definition {
		return definition, s.wrongState("it was made under another definition of " + s.Action + "; propose it again")
	}
	return definition, nil
}

// asked is what the present revision requires.
func (s *step) asked(definition Definition) approval.Policy {
	return policy.Under(definition.Policy, s.Rule)
}

func (s *step) wrongState(why string) error {
	refusal := approval.ErrWrongState.Errorf("the proposal is %s: %s", s.State, why)
	refusal.State = s.State
	return refusal
}

// checkShown refuses a command that was meant for another revision.
func (s *step) checkShown(digest string) error {
	if digest != s.Digest {
		return approval.ErrStaleDigest.Errorf("that is not the digest of the proposal as it stands, at revision %d: read it again", s.Revision)
	}
	return nil
}
