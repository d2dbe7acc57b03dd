package chatapp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lang"
)

const (
	// handleGrace is how long a handle is kept after its proposal's deadline, so that a late press is told why.
	handleGrace = 7 * 24 * time.Hour
	// handleTimeout bounds the work for one event, which a shutdown does not interrupt.
	handleTimeout = 10 * time.Second
)

// The first parts of the memos' keys.
const (
	memoHandle   = "chat handle"
	memoUsed     = "chat handle used"
	memoRevision = "chat revision shown"
)

// The ways in which a press is refused before it reaches the gate.
const (
	errUnknownButton lang.Refusal = "unknown_button"
	errButtonUsed    lang.Refusal = "button_used"
)

// A binding is what a button stands for. The button itself carries only a random handle, since a user's app can send
// back any data that it likes. A handle permits nothing: the gate judges whoever presses it.
type binding struct {
	Proposal string           `json:"proposal"`
	Digest   string           `json:"digest"`
	Verdict  approval.Verdict `json:"verdict"`
	// KeepUntil is when the handle is forgotten, and with it the record of who has used it.
	KeepUntil time.Time `json:"keep_until"`
}

// newHandle returns a handle that works only in one chat. It is stored before it is sent, so no button lacks one.
func (b *Bot) newHandle(ctx context.Context, chat string, p approval.Proposal, v approval.Verdict) (string, error) {
	bound := binding{Proposal: p.ID, Digest: p.Digest, Verdict: v, KeepUntil: p.ExpiresAt.Add(handleGrace)}
	value, err := exactjson.Encode(bound)
	if err != nil {
		return "", err
	}
	handle := rand.Text()
	lifetime := bound.KeepUntil.Sub(b.Now())
	_, err = b.Memos.Remember(ctx, string(value), lifetime, memoHandle, b.service.Name(), chat, handle)
	if err != nil {
		return "", err
	}
	return handle, nil
}

func (b *Bot) findBinding(ctx context.Context, chat, handle string) (binding, error) {
	value, err := b.Memos.Recall(ctx, memoHandle, b.service.Name(), chat, handle)
	if err != nil {
		return binding{}, err
	}
	if value == "" {
		return binding{}, errUnknownButton
	}
	var bound binding
	if err := jsonv2.Unmarshal([]byte(value), &bound); err != nil {
		return binding{}, err
	}
	return bound, nil
}

// handle is the bot's [Handler].
func (b *Bot) handle(ctx context.Context, event Event) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handleTimeout)
	defer cancel()
	if event.IsPress {
		return b.answerPress(ctx, event)
	}
	answer := b.answerText(ctx, event)
	if answer == "" || !b.typed.Allow(event.User.ID, time.Now()) {
		return ""
	}
	return answer
}

// words chooses the language for an answer. The account is zero for someone who is not linked. Only then does their
// app's language count, since it is not known when a card is posted, and an answer should match its card.
func (b *Bot) words(account identity.Account, event Event) lang.Words {
	chosen := account.Language
	if account.Name == "" {
		chosen = lang.Match(event.Language)
	}
	return lang.In(cmp.Or(chosen, b.Language, "en"))
}

func (b *Bot) answerPress(ctx context.Context, event Event) string {
	account, err := b.Directory.ChatAccount(ctx, event.User)
	words := b.words(account, event)
	if err != nil {
		return b.refuse(ctx, words, event, approval.Principal{}, err)
	}
	person := account.Principal(b.service.Name())
	p, err := b.decide(ctx, person, event)
	if err != nil {
		return b.refuse(ctx, words, event, person, err)
	}
	switch p.State {
	case approval.Rejected:
		return words.Say("press.rejected")
	case approval.Pending:
		return words.Say("press.counted")
	default:
		return words.Say("press.approved")
	}
}

// decide puts a linked person's press to the gate. A card in a shared channel is for several people, so a handle works
// once for each of them.
func (b *Bot) decide(ctx context.Context, person approval.Principal, event Event) (approval.Proposal, error) {
	bound, err := b.findBinding(ctx, event.Chat, event.Handle)
	if err != nil {
		return approval.Proposal{}, err
	}
	used, err := b.Memos.Recall(ctx, memoUsed, event.Handle, person.Name)
	if err != nil {
		return approval.Proposal{}, err
	}
	if used != "" {
		return approval.Proposal{}, errButtonUsed
	}
	answer := approval.Answer{Verdict: bound.Verdict, Digest: bound.Digest, Chat: true}
	p, err := b.Gate.Decide(ctx, person, bound.Proposal, answer)
	if err != nil {
		return approval.Proposal{}, err
	}
	// The handle is marked only now, so that a crash cannot lose the press. A crash here leaves it unmarked, and then
	// the gate refuses the repeat, since the person has decided.
	_, err = b.Memos.Remember(ctx, "used", bound.KeepUntil.Sub(b.Now()), memoUsed, event.Handle, person.Name)
	if err != nil {
		b.warn("a button could not be marked as used", err)
	}
	return p, nil
}

// refuse says why an event had no effect, and logs a refusal that the gate has not seen. The answer quotes nothing of
// the proposal, since whoever gets it may have no right to read that.
func (b *Bot) refuse(ctx context.Context, words lang.Words, event Event, by approval.Principal, cause error) string {
	if refusal, ok := errors.AsType[lang.Refusal](cause); ok {
		b.logRefusal(ctx, event, by, refusal)
		return words.Say("refusal." + string(refusal))
	}
	refusal, fromGate := errors.AsType[*approval.Error](cause)
	if !fromGate {
		b.warn("what a person did in a chat app could not be carried out", cause)
		return words.Say("refusal.unavailable")
	}
	switch {
	case refusal.Code == approval.ErrForbidden || refusal.Code == approval.ErrNotFound:
		return words.Say("press.forbidden")
	case refusal.Code == approval.ErrWrongState && refusal.State == approval.Pending:
		return words.Say("press.already_counted")
	case refusal.Code == approval.ErrWrongState:
		return words.Say("press.too_late") + " " + words.Say("state."+string(refusal.State))
	default:
		return words.Say("refusal." + string(refusal.Code))
	}
}

func (b *Bot) logRefusal(ctx context.Context, event Event, by approval.Principal, refusal lang.Refusal) {
	by.Method = b.service.Name()
	details := auditlog.Details{"attempt": "link", "code": string(refusal), "chat_user": event.User.ID}
	if event.IsPress {
		details["attempt"] = "decide"
		if bound, err := b.findBinding(ctx, event.Chat, event.Handle); err == nil {
			details["proposal"] = bound.Proposal
		}
	}
	_ = b.Refusals.LogRefusal(ctx, by, details) // The user is refused whether or not this works.
}

// linkCode finds a code wherever it is in a text: after /start, alone, or in a whole link that was pasted.
var linkCode = regexp.MustCompile(`visto_` + identity.KindChat + `_[A-Z2-7]{26,}`)

// answerText links the account if the text has a code. It does nothing else, whatever the text says.
func (b *Bot) answerText(ctx context.Context, event Event) string {
	code := linkCode.FindString(event.Text)
	if code == "" && !event.Private {
		return ""
	}
	// The account only chooses the words, so a failure to find it does no harm.
	known, _ := b.Directory.ChatAccount(ctx, event.User)
	words := b.words(known, event)
	if code == "" && known.Name == "" {
		return words.Say("link.how")
	}
	if code == "" {
		return words.Say("link.typing_decides_nothing")
	}

	if !event.Private {
		// Others have seen the code, and the sender may be one of them.
		if err := b.Directory.RevokeChatCode(ctx, code); err != nil {
			return b.refuse(ctx, words, event, approval.Principal{}, err)
		}
		return b.refuse(ctx, words, event, approval.Principal{}, identity.ErrChatCodeExposed)
	}
	account, err := b.Directory.LinkChat(ctx, event.User, code)
	if err != nil {
		return b.refuse(ctx, words, event, approval.Principal{}, err)
	}
	return b.words(account, event).Say("link.done", "Name", account.Name)
}
