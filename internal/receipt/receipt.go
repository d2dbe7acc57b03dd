// Package receipt issues and checks signed statements of a proposal. The
// format is specified in docs/formats.md.
package receipt

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/assertion"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
)

const format = "visto-receipt-v1"

// A Receipt is the gate's statement of a proposal at one moment.
type Receipt struct {
	Format   string    `json:"format"`
	IssuedAt time.Time `json:"issued_at"`
	// Key only says which key to look for. A verifier trusts its own copy, never this one.
	Key      string            `json:"key"`
	Proposal approval.Proposal `json:"proposal"`
	// Definition and Salt are the inputs of the digest that the proposal does not show.
	Definition string `json:"definition"`
	Salt       string `json:"salt"`
}

type envelope struct {
	Receipt   json.RawMessage `json:"receipt"`
	Signature string          `json:"signature"`
}

// statement returns the text that is signed for a receipt in canonical form.
func statement(canonical []byte) string { return format + "\n" + auditlog.Sum(canonical) + "\n" }

// Issue returns a signed receipt as JSON.
func Issue(p lifecycle.Proposal, now time.Time, key auditlog.Key) ([]byte, error) {
	// A receipt is shown to others, and the conversation is no part of what was approved.
	p.Context = approval.Context{}
	body, err := exactjson.Marshal(Receipt{
		Format:     format,
		IssuedAt:   now.UTC().Truncate(time.Second),
		Key:        key.Public.String(),
		Proposal:   p.View(),
		Definition: p.Definition,
		Salt:       p.Salt,
	})
	if err != nil {
		return nil, err
	}
	signature, err := key.SignText(statement(body))
	if err != nil {
		return nil, err
	}
	return exactjson.Marshal(envelope{Receipt: body, Signature: signature})
}

// Verify checks the gate's signature, the digest and each passkey's signature.
func Verify(text []byte, key auditlog.PublicKey) (r Receipt, err error) {
	var signed envelope
	if err := exactjson.Unmarshal(text, &signed); err != nil {
		return r, err
	}
	stated, err := key.Read(signed.Signature)
	if err != nil {
		return r, err
	}
	body, err := exactjson.Canonical(signed.Receipt)
	if err != nil || stated != statement(body) {
		return r, errors.New("it was changed after it was signed")
	}
	if err := jsonv2.Unmarshal(body, &r); err != nil {
		return r, exactjson.Explain(err)
	}
	p := r.Proposal
	hashed := lifecycle.Proposal{
		ID:         p.ID,
		Action:     p.Action,
		Arguments:  p.Arguments,
		Facts:      p.Facts,
		Revision:   p.Revision,
		Proposer:   p.Proposer,
		Scope:      p.Scope,
		Definition: r.Definition,
		Salt:       r.Salt,
	}
	if hashed.ComputeDigest() != p.Digest {
		return r, errors.New("its arguments are not those of its digest")
	}
	for _, decision := range p.Decisions {
		if err := checkDecision(decision, p); err != nil {
			return r, fmt.Errorf("the decision of %s: %w", decision.By, err)
		}
	}
	return r, nil
}

func checkDecision(decision approval.Decision, p approval.Proposal) error {
	switch {
	case decision.Digest != p.Digest:
		return errors.New("it names another digest")
	case decision.Assertion != nil:
		_, err := assertion.Check(*decision.Assertion, p.Digest, decision.Verdict)
		return err
	case p.Passkey && decision.Verdict == approval.Approve:
		return errors.New("it lacks the passkey's signature")
	}
	return nil
}
