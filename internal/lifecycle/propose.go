package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
)

// Propose turns the zero Proposal into a new one, unless an earlier proposal stands for the same request.
type Propose struct {
	By approval.Principal
	// Request has its arguments normalised. Its idempotency key, if it has one, has not been used before.
	Request approval.Request
	ID      string
	Salt    string
}

func (c Propose) apply(s *step) error {
	if s.State != "" {
		return s.wrongState("it exists already")
	}
	definition, err := Admit(c.By, c.Request.Action, s.world.Actions)
	if err != nil {
		return err
	}
	s.answeredBy = s.findAnswer(c.Request, definition)
	if s.answeredBy != "" {
		return nil
	}
	if history := s.world.History; history.Open >= history.OpenLimit {
		return approval.ErrTooManyRequests.Errorf(
			"%s has reached the limit of %d open proposals (open_per_proposer): wait for some to end, or cancel them",
			c.By.Name, history.OpenLimit)
	}
	s.Proposal = Proposal{
		ID:           c.ID,
		Salt:         c.Salt,
		Process:      s.world.Process,
		CreatedAt:    s.world.Now,
		Proposer:     c.By.Name,
		ProposerKind: c.By.Kind,
		Scope:        c.Request.Scope,
		Reason:       c.Request.Reason,
		RepeatOf:     s.findRepeated(),
		Action:       definition.Name,
		Description:  definition.Description,
		Target:       definition.Target,
		Definition:   definition.Hash,
		Claimable:    definition.Claimable,
	}
	return s.revise(c.By, c.Request.Arguments, definition)
}

// Admit returns the action's definition, if it is listed and the caller may propose it.
func Admit(caller approval.Principal, action string, listed map[string]Definition) (Definition, error) {
	definition, isListed := listed[action]
	if !isListed {
		names := slices.Sorted(maps.Keys(listed))
		allowed := slices.DeleteFunc(names, func(name string) bool { return !MayPropose(caller, name) })
		return Definition{}, approval.ErrUnknownAction.Errorf(
			"%s is not a listed action; the listed ones are %q", exactjson.Quote(action), allowed)
	}
	if !MayPropose(caller, action) {
		return Definition{}, approval.ErrForbidden.Errorf("here %s may propose only %q", caller.Name, caller.Actions)
	}
	return definition, nil
}

// Recent is how long after its end a proposal makes the same request count as a repeat.
const Recent = 24 * time.Hour

// Fingerprint is equal for requests that are the same: those with one proposer, scope, action and normalised arguments.
func Fingerprint(by approval.Principal, request approval.Request) string {
	text := fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s", by.Kind, by.Name, request.Scope, request.Action, request.Arguments)
	return auditlog.Sum(text)
}

// History is what a proposer has asked for before.
type History struct {
	// Same has the open and recent proposals that were the same request and needed a person, newest first.
	Same []Earlier
	// Cooldown is how long a rejected proposal stands for the same request.
	Cooldown time.Duration
	// Open is the number of the proposer's open proposals, of which there may be OpenLimit.
	Open, OpenLimit int
}

// Earlier is as much of an earlier proposal as a new request is compared with.
type Earlier struct {
	ID         string
	State      approval.State
	Definition string
	EndedAt    time.Time
	Deadline   time.Time
}

// findAnswer returns the id of the earlier proposal that stands for a request, or "".
func (s *step) findAnswer(request approval.Request, definition Definition) string {
	history := s.world.History
	// A model that asks again and again gets the same rejection, and nobody is disturbed.
	for _, earlier := range history.Same {
		if earlier.State == approval.Rejected && s.world.Now.Sub(earlier.EndedAt) < history.Cooldown {
			return earlier.ID
		}
	}
	// With a new key, the proposer says that it means a second one.
	if request.IdempotencyKey != "" {
		return ""
	}
	for _, earlier := range history.Same {
		hasStarted := earlier.State == approval.Running || earlier.State == approval.Unknown
		isInTime := earlier.State.Open() && s.world.Now.Before(earlier.Deadline)
		canStart := isInTime && earlier.Definition == definition.Hash
		if hasStarted || canStart {
			return earlier.ID
		}
	}
	return ""
}

// findRepeated returns the id of the earlier proposal that approvers are warned of, or "".
func (s *step) findRepeated() string {
	for _, earlier := range s.world.History.Same {
		if earlier.State.Open() || s.world.Now.Sub(earlier.EndedAt) < Recent {
			return earlier.ID
		}
	}
	return ""
}

// Retry is a request that comes with the idempotency key of this proposal. It changes nothing.
type Retry struct {
	Fingerprint string
	// AsFirstSent means that the request is the one that the key first came with. Once the proposal is erased, that
	// is all there is to go by.
	AsFirstSent bool
}

func (c Retry) apply(s *step) error {
	if !c.AsFirstSent && !slices.Contains(s.Fingerprints, c.Fingerprint) {
		return approval.ErrIdempotencyConflict.Errorf(
			"that idempotency key belongs to proposal %s, whose action, scope or arguments differ: use a new key", s.ID)
	}
	return nil
}
