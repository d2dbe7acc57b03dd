package lifecycle

import (
	"cmp"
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
	Request     approval.Request
	Fingerprint string
	// Defaulted names the arguments that came from the schema's defaults.
	Defaulted []string
	ID        string
	Salt      string
	// ArrivedAt is when the request came, which slow facts can put well before the write.
	ArrivedAt time.Time
	// Proxied says that the chat proxy holds the request.
	Proxied bool
}

func (c Propose) apply(s *step) error {
	if s.State != "" {
		return s.wrongState("it exists already")
	}
	definition, err := Admit(c.By, c.Request.Action, s.world.Actions)
	if err != nil {
		return err
	}
	if err := s.world.checkInForce(definition.Name); err != nil {
		return err
	}
	s.answeredBy = s.findAnswer(c, definition)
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
		Defaulted:    c.Defaulted,
		Batch:        c.Request.Batch,
		Proxied:      c.Proxied,
		Action:       definition.Name,
		Description:  definition.Description,
		Target:       definition.Target,
		Claimable:    definition.Claimable,
	}
	if c.Request.Context != nil {
		s.Context = *c.Request.Context
	}
	return s.revise(c.By, c.Request.Arguments, c.Fingerprint, definition)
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
	if OnlyAudits(caller) {
		return Definition{}, approval.ErrForbidden.Errorf("%s is an auditor, who may only look", caller.Name)
	}
	if !MayPropose(caller, action) {
		return Definition{}, approval.ErrForbidden.Errorf("here %s may propose only %q", caller.Name, caller.Actions)
	}
	return definition, nil
}

// Recent is how long after its end a proposal makes the same request count as a repeat.
const Recent = 24 * time.Hour

// A Request is all that makes two requests the same or different. Its arguments are normalised.
type Request struct {
	Kind      approval.Kind
	Proposer  string
	Scope     string
	Action    string
	Arguments []byte
}

// NewRequest returns what matters of a caller's request.
func NewRequest(by approval.Principal, request approval.Request) Request {
	return Request{
		Kind:      by.Kind,
		Proposer:  by.Name,
		Scope:     request.Scope,
		Action:    request.Action,
		Arguments: request.Arguments,
	}
}

// Fingerprint is the one meaning of "the same request": requests are the same if their fingerprints are equal. Numbers
// count by their value, since a model that wrote 40 will write 40.0 the next time.
func Fingerprint(request Request) string {
	request.Arguments = exactjson.ByValue(request.Arguments)
	return FingerprintByDigits(request)
}

// FingerprintByDigits is the fingerprint as data format 4 had it. Idempotency keys from then still hold it.
func FingerprintByDigits(r Request) string {
	return auditlog.Sum(fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s", r.Kind, r.Proposer, r.Scope, r.Action, r.Arguments))
}

// History is what a proposer has asked for before.
type History struct {
	// Same has earlier proposals that were the same request. Those that needed a person or came through the proxy are
	// first, and each kind is newest first.
	Same []Earlier
	// Cooldown is how long a rejected proposal stands for the same request.
	Cooldown time.Duration
	// Open is the number of the proposer's proposals that wait or run, of which there may be OpenLimit.
	Open, OpenLimit int
}

// Earlier is as much of an earlier proposal as a new request is compared with.
type Earlier struct {
	ID         string
	State      approval.State
	Definition string
	EndedAt    time.Time
	Deadline   time.Time
	// UnaskedAt is when the proposal was made, if it needed nobody and its outcome is unknown. Otherwise it is zero.
	UnaskedAt time.Time
	// OnlyWarns is set if it needed nobody and did not come through the proxy. It then stands for no request, but a
	// budget or a rule may put its repeat to a person, who has to know of it.
	OnlyWarns bool
}

// IsUnderWay reports whether the proposal has started and has no known outcome yet, or still has time to start.
func (e Earlier) IsUnderWay(now time.Time) bool {
	return e.hasStarted() || e.State.Open() && now.Before(e.Deadline)
}

func (e Earlier) hasStarted() bool { return e.State == approval.Running || e.State == approval.Unknown }

// findAnswer returns the id of the earlier proposal that stands for a request, or "".
func (s *step) findAnswer(c Propose, definition Definition) string {
	// A model that asks again and again gets the same rejection, and nobody is disturbed.
	if rejected := s.findRejected(); rejected != "" {
		return rejected
	}
	// With a new key, the proposer says that it means a second one.
	if c.Request.IdempotencyKey != "" {
		return ""
	}
	return s.findEarlier(func(e Earlier) bool {
		if e.OnlyWarns {
			return false
		}
		if !e.UnaskedAt.IsZero() {
			// This is often a read that failed. Nobody hurries to settle it, so it must not block every later one.
			return !e.UnaskedAt.Before(c.ArrivedAt)
		}
		if c.Proxied && e.ranUntilAfter(c.ArrivedAt) {
			return true
		}
		return e.hasStarted() || e.IsUnderWay(s.world.Now) && e.Definition == definition.Hash
	})
}

// ranUntilAfter reports whether a request that came at that time cannot have known the outcome, and so is a retry.
func (e Earlier) ranUntilAfter(arrival time.Time) bool {
	return (e.State == approval.Succeeded || e.State == approval.Failed) && e.EndedAt.After(arrival)
}

// findRejected returns the id of a proposal whose rejection of the same request still holds, or "".
func (s *step) findRejected() string {
	return s.findEarlier(func(e Earlier) bool {
		return e.State == approval.Rejected && s.world.Now.Sub(e.EndedAt) < s.world.History.Cooldown
	})
}

// findRepeated returns the id of the earlier proposal that approvers are warned of, or "". One that has had its effect,
// or may yet have it, comes before a newer one that came to nothing.
func (s *step) findRepeated() string {
	isRecent := func(e Earlier) bool { return e.State.Open() || s.world.Now.Sub(e.EndedAt) < Recent }
	hasEffect := func(e Earlier) bool {
		return e.IsUnderWay(s.world.Now) || e.State == approval.Succeeded && isRecent(e)
	}
	return cmp.Or(s.findEarlier(hasEffect), s.findEarlier(isRecent))
}

// findEarlier returns the id of the newest proposal with the same request, other than this one, that passes a test.
func (s *step) findEarlier(passes func(Earlier) bool) string {
	for _, earlier := range s.world.History.Same {
		if earlier.ID != s.ID && passes(earlier) {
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
