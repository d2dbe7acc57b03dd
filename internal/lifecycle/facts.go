package lifecycle

import (
	"bytes"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// maxFactChanges keeps a lookup that never answers the same twice, as one with
// a timestamp does, from asking people for ever.
const maxFactChanges = 3

// Facts are what the application has just answered about one set of arguments.
type Facts struct {
	Arguments, Answer []byte
	Failure           *approval.Error
}

// NeedsFacts is how a step asks to be tried again with [World.Facts]. It comes
// after every other check, so only a caller with the right causes a lookup.
type NeedsFacts struct {
	Proposal
	Arguments []byte
}

func (*NeedsFacts) Error() string { return "the facts are needed" }

// Unwrap makes it a refusal, should the arguments change again while the facts are fetched.
func (*NeedsFacts) Unwrap() error {
	return approval.ErrStaleDigest.Errorf("the proposal changed while its facts were being fetched: read it again")
}

func (s *step) factsFor(arguments []byte, definition Definition) ([]byte, error) {
	switch fetched := s.world.Facts; {
	case !definition.HasFacts:
		return nil, nil
	case fetched == nil || !bytes.Equal(fetched.Arguments, arguments):
		return nil, &NeedsFacts{s.Proposal, arguments}
	case fetched.Failure != nil:
		return nil, fetched.Failure
	default:
		return fetched.Answer, nil
	}
}

// checkFacts lets an approval stand only while the application still says what the approver read.
func (s *step) checkFacts(definition Definition) error {
	facts, err := s.factsFor(s.Arguments, definition)
	if failed := s.world.Facts; err != nil && failed != nil && failed.Failure != nil {
		if s.refusedButKept = !s.Delayed; !s.Delayed {
			s.Delayed = true
			s.record(auditlog.Delayed, gate, auditlog.Details{"detail": failed.Failure.Detail})
		}
		return approval.ErrUnavailable.Errorf("nothing was claimed, so try again: %s", failed.Failure.Detail)
	}
	if err != nil || bytes.Equal(facts, s.Facts) {
		return err
	}
	s.refusedButKept = true
	if s.FactChanges++; s.FactChanges > maxFactChanges {
		s.end(approval.Canceled, gate, approval.FactsUnsteady, "")
		return s.wrongState("its facts changed after every approval")
	}
	s.askAgain(definition, facts)
	return s.wrongState("its facts changed after it was approved, so it needs a new decision")
}
