package proxy

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"time"

	"github.com/visto/visto/internal/chatwire"
)

// A reference restores a scope when it comes back in an assistant's message. Only
// Visto may put one there: the model is not shown those that Visto wrote, and
// one that it utters, as at the bidding of someone who has seen it, is revoked.

const (
	// memoLifetime bounds how long a reference, or a call's id, leads back to its proposal.
	memoLifetime    = 30 * 24 * time.Hour
	referenceLength = len("V-") + 16 // base32, so 80 bits
	referencesTried = 8
)

var (
	reference        = regexp.MustCompile(`V-[A-Z2-7]{16}`)
	writtenReference = regexp.MustCompile(` \(Ref\. V-[A-Z2-7]{16}\)`)
)

func (t *turn) withReference(text string) (string, error) {
	if t.scope.given {
		return text, nil
	}
	code := ("V-" + rand.Text())[:referenceLength]
	if _, err := t.Calls.Memos.Remember(t.r.Context(), t.scope.name, memoLifetime, "reference", t.agent.Name, code); err != nil {
		return "", err
	}
	t.scope.justReferenced, t.scope.lasts = !t.scope.lasts, true
	return text + " (Ref. " + code + ")", nil
}

// restoreScope tries the newest references first.
func (t *turn) restoreScope() (string, error) {
	var codes []string
	for _, message := range slices.Backward(t.messages) {
		if message.Text("role") == "assistant" {
			codes = append(codes, reference.FindAllString(chatwire.Prose(message), referencesTried)...)
		}
	}
	for _, code := range codes[:min(len(codes), referencesTried)] {
		if name, err := t.Calls.Memos.Recall(t.r.Context(), "reference", t.agent.Name, code); name != "" || err != nil {
			return name, err
		}
	}
	return "", nil
}

// revokeUttered comes before the model's words are passed on.
func (t *turn) revokeUttered(words string) error {
	ctx := context.WithoutCancel(t.r.Context())
	for _, code := range reference.FindAllString(words, -1) {
		name, err := t.Calls.Memos.Recall(ctx, "reference", t.agent.Name, code)
		if name != "" {
			err = t.Calls.Memos.ForgetKey(ctx, "reference", t.agent.Name, code)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// carryScope lets the request that answers a passthrough call hear what became of
// its siblings. Only an id of Visto's own making is safe to know it by.
func (t *turn) carryScope(passing chatwire.Object) error {
	id := "call_" + rand.Text()
	passing.Set("id", id)
	_, err := t.Calls.Memos.Remember(t.r.Context(), t.scope.name, time.Hour, "sibling", t.agent.Name, id)
	return err
}
