// Package lifecycle holds the rules: who may do what to a proposal, and what follows. It has no I/O, clock or
// randomness. [Step] is the only way in which a proposal changes.
//
//	pending  -> approved | rejected | expired | canceled | pending (next revision)
//	approved -> running  | expired  | canceled | pending (next revision)
//	running  -> succeeded | failed | unknown
//	unknown  -> succeeded | failed
package lifecycle

import (
	"math/big"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/runerror"
)

// States are all that there are.
var States = []approval.State{
	approval.Pending, approval.Approved, approval.Running, approval.Unknown,
	approval.Succeeded, approval.Failed, approval.Rejected, approval.Expired, approval.Canceled,
}

// A Command is something that a caller, or the gate itself, wants done to one proposal.
type Command interface {
	// apply returns the reason if the command is refused.
	apply(*step) error
}

// World is all that a step knows besides the proposal and the command. Leaving an action, an approver, a passkey or
// the facts out of it can only stop a command, and never lets one through.
type World struct {
	Now time.Time
	// Process tells this gate from others on the same database.
	Process string
	// Actions are those that this process lists, by name.
	Actions map[string]Definition
	// InForce has the [Definition.FullHash] of each action in the configuration that was started last.
	InForce map[string]string
	Pauses  []approval.Pause

	// Proposer has the present rights of the proposer. It is needed only where no person has approved.
	Proposer Rights
	// Approvers has the present rights of the people who have approved, by name. The approval of someone who is
	// missing does not count: a step that needs it asks a [Question].
	Approvers map[string]Rights
	// Passkeys are the enrolled ones among those that signed the proposal's decisions or the command.
	Passkeys []Passkey
	// Match and Facts are nil until a [Question] has asked for them.
	Match *Match
	Facts *Facts

	// Totals are what other proposals hold of each account that Match has a demand on.
	Totals map[string]*big.Rat
	// EffectHash is that of the definition under which the proposal was made, if that is known.
	EffectHash string

	// History is what a new request, or a revision, is compared with.
	History History
}

// An Outcome is all that a step decides. At most one of Refusal, Question and AnsweredBy is set. If none is, the
// command was carried out.
type Outcome struct {
	// Proposal is the proposal as it now stands.
	Proposal Proposal
	// Entries say how it changed, and must be committed with it. Without entries nothing has changed. There can be
	// some even when the command is refused: an approval that comes too late leaves an expired proposal.
	Entries []auditlog.Entry

	// Refusal says why the command was not carried out.
	Refusal error
	// Question is what has to be found out before the command is tried again.
	Question *Question
	// AnsweredBy is the id of an earlier proposal that stands for a new request, so that none was made.
	AnsweredBy string
}

// Done reports whether the command was carried out.
func (o Outcome) Done() bool { return o.Refusal == nil && o.Question == nil && o.AnsweredBy == "" }

// A Question is something too slow to find out while the database is locked, since it runs the application's code or
// the operator's rules. It is asked only after the caller's rights have been checked, so a stranger cannot cause a
// lookup. One of its fields is set.
type Question struct {
	// Approvers names the people whose present rights are needed in [World.Approvers].
	Approvers []string
	// MatchOf is what has to be put to the action's rules and budgets, for [World.Match].
	MatchOf *MatchQuery
	// FactsOf is the proposal, with the arguments whose facts are needed in [World.Facts].
	FactsOf *Proposal
}

// Step applies a command to a proposal. For a new request, p is the zero Proposal.
func Step(p Proposal, command Command, world World) Outcome {
	// Time acts before the command does, so no guarantee rests on a sweeper being punctual. The exception is a
	// proposal from a backup, which must not be called expired when it may have run.
	before := step{Proposal: p, world: world}
	if _, restoring := command.(Restore); !restoring {
		before.catchUp()
	}

	// The command works on a copy, which is kept only if it has a log entry to show for its changes.
	after := before.clone()
	refusal := command.apply(&after)
	kept := before
	if len(after.entries) > len(before.entries) {
		kept = after
	}

	kept.Paused = kept.State == approval.Approved && IsPaused(world.Pauses, kept.Action)
	return Outcome{
		Proposal:   kept.Proposal,
		Entries:    kept.entries,
		Refusal:    refusal,
		Question:   after.question,
		AnsweredBy: after.answeredBy,
	}
}

// A step is an [Outcome] in the making.
type step struct {
	Proposal
	world World

	entries    []auditlog.Entry
	question   *Question
	answeredBy string
}

// clone copies the decisions, which commands change in place, since other goroutines may be reading the original.
func (s *step) clone() step {
	copied := *s
	copied.Decisions = slices.Clone(s.Decisions)
	return copied
}

// catchUp applies what has happened since the proposal was stored.
func (s *step) catchUp() {
	hasExpired := !s.world.Now.Before(s.ExpiresAt)
	switch {
	case s.Unstarted() && !s.intact():
		s.end(approval.Canceled, system, approval.Altered, "")
	case s.State == approval.Pending && hasExpired:
		s.end(approval.Expired, system, approval.NotDecidedInTime, "")
	case s.State == approval.Approved && hasExpired:
		s.end(approval.Expired, system, approval.NotStartedInTime, "")
	case s.State == approval.Running && !s.world.Now.Before(s.ResultDue):
		s.finish(system, approval.Unknown, approval.Result{Error: runerror.NoResultInTime})
	case s.State == approval.Approved && !s.NeedsPerson() && !s.proposerKeepsRight():
		// Only the trust in its proposer allowed it.
		s.end(approval.Canceled, system, approval.ProposerDisabled, "")
	case s.Unstarted():
		s.voidLapsedApprovals()
		s.escalateIfDue()
	}
}

// intact catches a stored proposal whose arguments or state were edited. The digest must follow from the stored bytes,
// and the approved state from approvals of that digest. It cannot tell a decision that was forged in the database.
func (s *step) intact() bool {
	if s.ComputeDigest() != s.Digest {
		return false
	}
	definition, err := s.definition()
	if err != nil {
		// This process cannot judge the proposal. For the same reason it can neither approve nor claim it.
		return true
	}
	if s.Claimable != definition.Claimable {
		return false
	}
	if s.State != approval.Approved {
		return true
	}
	required := s.required(definition)
	if required.Exempt && s.AuthorizedBy != approval.ByPerson && !s.NeedsPerson() {
		return true
	}
	return s.hasQuorum(required)
}

// Tick asks for nothing, and so only brings a proposal up to date.
type Tick struct{}

func (Tick) apply(*step) error { return nil }

// system is the actor of what nobody asked for, such as an expiry.
var system approval.Principal

// record adds a log entry, which describes the proposal as it stands at this moment.
func (s *step) record(event auditlog.Event, by approval.Principal, details auditlog.Details) {
	s.UpdatedAt = s.world.Now
	s.entries = append(s.entries, auditlog.Entry{Subject: s.Subject(event).By(by), Details: details})
}

// end gives a proposal a final state for a cause other than a rejection or a result.
func (s *step) end(state approval.State, by approval.Principal, cause approval.Cause, comment string) {
	s.State = state
	s.Ending = &approval.Ending{Cause: cause, By: by.Name, Comment: comment}

	event := auditlog.Canceled
	if state == approval.Expired {
		event = auditlog.Expired
	}
	if cause == approval.Resolved {
		event = auditlog.Resolved
	}
	s.record(event, by, auditlog.Details{"cause": cause, "comment": comment})
}

// definition returns the proposal's action, if it is in force, and defined as when the proposal was made.
func (s *step) definition() (Definition, error) {
	if err := s.world.checkInForce(s.Action); err != nil {
		return Definition{}, err
	}
	definition, listed := s.world.Actions[s.Action]
	if !listed || definition.Hash != s.Definition {
		return Definition{}, s.wrongState("it was made under another definition of " + s.Action + "; propose it again")
	}
	return definition, nil
}

func (s *step) wrongState(why string) error {
	refusal := approval.ErrWrongState.Errorf("the proposal is %s: %s", s.State, why)
	refusal.State = s.State
	return refusal
}

// checkShown refuses a command that was meant for another revision.
func (s *step) checkShown(digest string) error {
	if digest != s.Digest {
		return approval.ErrStaleDigest.Errorf(
			"that is not the digest of the proposal as it stands, at revision %d: read it again", s.Revision)
	}
	return nil
}
