package toolcall

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
)

// A scope keeps one customer's proposals apart from another's. If the application names none, Visto generates one.
// A later request finds a generated scope again by a reference, or by the id of a call that it answers.
type scope struct {
	name string
	// given is set if the application named the scope.
	given bool
	// lasts is set if a later request can be in this scope too.
	lasts bool
	// resumed is set if an earlier request may have been in this scope.
	resumed bool
	// justReferenced is set if the scope lasts only because of a reference in the reply that is about to be sent.
	justReferenced bool
}

const generatedPrefix = lifecycle.MadeUpScope

// NewScope returns a random scope, for a conversation that was given none.
func NewScope() string { return generatedPrefix + strings.ToLower(rand.Text()) }

func (t *Turn) findScope(ctx context.Context, given string, assistantTexts []string) error {
	given = strings.TrimSpace(given)
	if given != "" {
		t.scope = scope{name: t.broker.scopeName(given), given: true, lasts: true, resumed: true}
		return nil
	}
	restored, err := t.restoreScope(ctx, assistantTexts)
	if err != nil {
		return err
	}
	if restored != "" {
		t.scope = scope{name: restored, lasts: true, resumed: true}
	} else {
		t.scope = scope{name: NewScope()}
	}
	return nil
}

// scopeName hashes a name that the gate would refuse, because the application must go on working with the customer
// ids that it sends today.
func (b *Broker) scopeName(given string) string {
	printable := utf8.ValidString(given) && !strings.ContainsFunc(given, unicode.IsControl)
	if len(given) > approval.MaxLabel || !printable || b.secrets.In(given) {
		return "user-" + secret.Hash(given)[:32]
	}
	return given
}

// resume gives a request that has no scope the generated scope of a call that it answers.
func (s *scope) resume(name string) {
	if !s.resumed && strings.HasPrefix(name, generatedPrefix) {
		s.name = name
		s.resumed = true
	}
}

// A reference is a code that Visto adds to the text for a customer who has to wait. It restores the scope when it
// comes back in an assistant's message. Only Visto may put one there, so the model is never shown those that Visto
// wrote, and one that the model repeats, perhaps for someone who has seen it, is revoked.
const (
	referenceLength = len("V-") + 16 // Sixteen letters of base32 hold 80 bits.
	referencesTried = 8
	// referenceLifetime bounds how long a reference leads back to its scope.
	referenceLifetime = 30 * 24 * time.Hour
)

var (
	referenceCode = regexp.MustCompile(`V-[A-Z2-7]{16}`)
	referenceNote = regexp.MustCompile(` \(Ref\. V-[A-Z2-7]{16}\)`)
)

// newReference returns a note with a new reference, which makes the scope last. A given scope needs none.
func (t *Turn) newReference(ctx context.Context) (string, error) {
	if t.scope.given {
		return "", nil
	}
	code := ("V-" + rand.Text())[:referenceLength]
	_, err := t.broker.memos.Remember(ctx, t.scope.name, referenceLifetime, referenceMemo, t.agent.Name, code)
	if err != nil {
		return "", err
	}
	t.scope.justReferenced = !t.scope.lasts
	t.scope.lasts = true
	return " (Ref. " + code + ")", nil
}

// restoreScope returns the scope of the newest reference that is still valid, or "".
func (t *Turn) restoreScope(ctx context.Context, assistantTexts []string) (string, error) {
	var codes []string
	for _, text := range slices.Backward(assistantTexts) {
		codes = append(codes, referenceCode.FindAllString(text, referencesTried)...)
	}
	for _, code := range codes[:min(len(codes), referencesTried)] {
		name, err := t.broker.memos.Recall(ctx, referenceMemo, t.agent.Name, code)
		if err != nil {
			return "", err
		}
		if name != "" {
			return name, nil
		}
	}
	return "", nil
}

// WithoutReferences removes the notes that Visto wrote from a request that is on its way to the model.
func WithoutReferences(request []byte) []byte { return referenceNote.ReplaceAll(request, nil) }

// A Text is some of what the model wrote.
type Text struct {
	// Part tells apart the texts of a reply that has several. Fragments with the same Part continue one another.
	Part     string
	Fragment string
}

// RevokeReferences revokes every reference that the model's texts contain, or complete. It must be called before they
// are passed on to the application.
func (t *Turn) RevokeReferences(ctx context.Context, texts []Text) error {
	for _, text := range texts {
		joined := t.textEnds[text.Part] + text.Fragment
		t.textEnds[text.Part] = joined[max(0, len(joined)-referenceLength+1):]
		for _, code := range referenceCode.FindAllString(joined, -1) {
			// Hanging up must not save a reference from being revoked.
			if err := t.revoke(context.WithoutCancel(ctx), code); err != nil {
				return err
			}
		}
	}
	return nil
}

// revoke reads first, so that a code which the model invented costs no write.
func (t *Turn) revoke(ctx context.Context, code string) error {
	name, err := t.broker.memos.Recall(ctx, referenceMemo, t.agent.Name, code)
	if err != nil {
		return err
	}
	if name == "" {
		return nil
	}
	return t.broker.memos.ForgetKey(ctx, referenceMemo, t.agent.Name, code)
}
