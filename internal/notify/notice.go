package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

// This file works out what a notice says when its turn comes, and whether it is still wanted by then. The outbox holds
// only the number of a record, so nothing that has been erased meanwhile can go out.

// These limits, in bytes, keep a notice's text within what a push or a chat message takes.
const (
	maxName  = 100
	maxValue = 120
	maxShown = 1200
)

// A message is a notice that is ready to be sent.
type message struct {
	Notice
	// card is set if the message is, or edits, a card. Its Ref is empty until the card is posted.
	card *store.Card
}

// errPaused holds back an "approved" notice to a program. The application would answer it with a claim, which cannot
// succeed during a pause.
const errPaused = Later(2 * pollEvery)

// addressed returns an empty notice for a recipient, and reports whether they can still be reached there.
func (n *Notifier) addressed(ctx context.Context, channel Channel, recipient string) (Notice, bool, error) {
	notice := Notice{URL: n.PublicURL + "/", Words: lang.In(cmp.Or(n.Language, "en"))}
	if channel.traits().Audience != People {
		return notice, true, nil
	}
	name, address, _ := strings.Cut(recipient, addressSeparator)
	account, err := n.Outbox.Account(ctx, name)
	if err != nil {
		return Notice{}, false, err
	}
	notice.Person = personOf(account)
	notice.Address = address
	notice.Words = lang.In(cmp.Or(account.Language, notice.Words.Name))
	if account.Disabled {
		return notice, false, nil
	}
	addresses, err := channel.traits().Addresses(ctx, notice.Person)
	if err != nil {
		return Notice{}, false, err
	}
	return notice, slices.Contains(addresses, address), nil
}

// compose returns the message for a queued notice, or nil if that is no longer wanted.
func (n *Notifier) compose(ctx context.Context, channel Channel, waiting store.Notice) (*message, error) {
	notice, reachable, err := n.addressed(ctx, channel, waiting.Recipient)
	if err != nil {
		return nil, err
	}
	record, err := n.Outbox.Record(ctx, waiting.Seq)
	if err != nil {
		return nil, err
	}
	// The card is read before the proposal, so that it never claims to show a change that it does not.
	card, err := n.cardOf(ctx, channel, record.Proposal, waiting.Recipient)
	if err != nil {
		return nil, err
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	notice.ID = noticeID(waiting, record.Hash)
	notice.Kind = waiting.Kind
	notice.Record = record.Header
	notice.URL = n.PublicURL + "/proposals/" + p.ID
	notice.Proposal = p.View()
	notice.Proposal.URL = notice.URL
	notice.Card = card.stored.Ref

	mayKnow := reachable && channel.mayCarry(notice)
	if isEdit(waiting.Kind) {
		return n.composeEdit(channel, notice, card, mayKnow), nil
	}
	if !mayKnow || channel.isMoot(notice) {
		return nil, nil
	}
	if err := n.checkNotPaused(ctx, channel, notice); err != nil {
		return nil, err
	}
	if notice.Kind == lifecycle.NoticeRevised && notice.Card != "" {
		// The card's edit says enough, unless someone believes that they have already approved.
		voided, err := n.hasVoidedApprovals(ctx, record)
		if err != nil || !voided {
			return nil, err
		}
	}
	composed := &message{Notice: n.worded(channel, notice, detailsOf(record).Groups)}
	if card.isPossible && notice.Card == "" && asksForDecision(notice.Kind) {
		composed.card = card.updated()
	}
	return composed, nil
}

// hasVoidedApprovals reports whether the revision before the one that a record begins had any approval.
func (n *Notifier) hasVoidedApprovals(ctx context.Context, revised auditlog.Record) (bool, error) {
	history, err := n.Outbox.History(ctx, revised.Proposal)
	if err != nil {
		return false, err
	}
	isVoided := func(record auditlog.Record) bool {
		return record.Event == auditlog.Approved && record.Revision == revised.Revision-1
	}
	return slices.ContainsFunc(history, isVoided), nil
}

// composeEdit returns nil if there is no card, or an earlier edit has shown this change too.
func (n *Notifier) composeEdit(channel Channel, notice Notice, card cardState, mayKnow bool) *message {
	isShown := notice.Kind == KindChanged && card.stored.Shown >= notice.Record.Seq
	if notice.Card == "" || isShown {
		return nil
	}
	notice.Kind = KindChanged
	if mayKnow {
		return &message{Notice: n.worded(channel, notice, nil), card: card.updated()}
	}
	p := notice.Proposal
	notice.Withdrawn = true
	notice.Proposal = approval.Proposal{ID: p.ID, Action: p.Action, State: p.State}
	notice.Person = Person{}
	notice.Sentence = notice.Words.Say("notice.withdrawn")
	return &message{Notice: notice, card: card.updated()}
}

// A cardState is what is known of one recipient's card for a proposal.
type cardState struct {
	// isPossible is false on a channel that has no cards.
	isPossible bool
	// stored has no Ref if no card has been posted.
	stored store.Card
	// lastSeq is the number of the proposal's last record.
	lastSeq int64
}

// updated returns the card as it will be once it shows the proposal as it stands.
func (c cardState) updated() *store.Card {
	card := c.stored
	card.Shown = c.lastSeq
	return &card
}

func (n *Notifier) cardOf(ctx context.Context, channel Channel, proposal, recipient string) (cardState, error) {
	if _, hasCards := channel.Sender.(CardSender); !hasCards {
		return cardState{}, nil
	}
	lastSeq, err := n.Outbox.LastSeq(ctx, proposal)
	if err != nil {
		return cardState{}, err
	}
	cards, err := n.Outbox.Cards(ctx, channel.Name, proposal)
	if err != nil {
		return cardState{}, err
	}
	stored := store.Card{Channel: channel.Name, Proposal: proposal, Recipient: recipient}
	for _, card := range cards {
		if card.Recipient == recipient {
			stored = card
		}
	}
	return cardState{isPossible: true, stored: stored, lastSeq: lastSeq}, nil
}

// mayCarry reports whether the notice's proposal is still one for the channel, and for the person if there is one.
func (c Channel) mayCarry(notice Notice) bool {
	p := notice.Proposal
	switch c.traits().Audience {
	case Room:
		return c.coversAction(p.Action) && c.coversGroups(p.Groups)
	case People:
		isTheirs := c.concerns(notice.Person.Principal, notice.Kind, p)
		return isTheirs && c.coversAction(p.Action) && c.coversGroups(p.Groups)
	case Program:
	}
	return c.coversAction(p.Action)
}

// isMoot reports whether what a notice says has been overtaken. To a program, a notice that stands for a record is
// history, which it gets in any case.
func (c Channel) isMoot(notice Notice) bool {
	p, kind, traits := notice.Proposal, notice.Kind, c.traits()
	sameRevision := p.Revision == notice.Record.Revision
	undecided := p.State == approval.Pending && sameRevision
	switch {
	case kind == KindUnstarted:
		return p.State != approval.Approved || !sameRevision
	case kind == KindReminder || kind == lifecycle.NoticeExpiring:
		return !undecided
	case traits.Audience == Program:
		return false
	case kind == lifecycle.NoticePending && notice.Card != "":
		return true // A reminder has posted the card while this notice was being retried.
	case asksForDecision(kind):
		// A later revision's own notice takes this one's place. But a channel may not get those, and where there is a
		// card, one is sent only for the revision that voided an approval.
		isReplaced := !sameRevision && notice.Card == "" && c.subscribes(lifecycle.NoticeRevised, notice.Record)
		return p.State != approval.Pending || isReplaced
	case kind == lifecycle.NoticeApproved && traits.Replaces:
		// It could take the place of the later notice.
		return p.State != approval.Approved && p.State != approval.Running
	}
	// People hear only of the proposals that need a person, and of unknown outcomes.
	return p.Quorum == 0 && kind != lifecycle.NoticeUnknown
}

func (n *Notifier) checkNotPaused(ctx context.Context, channel Channel, notice Notice) error {
	invitesClaim := notice.Kind == lifecycle.NoticeApproved && notice.Proposal.State == approval.Approved
	if !invitesClaim || channel.traits().Audience != Program {
		return nil
	}
	pauses, err := n.Outbox.Pauses(ctx)
	if err != nil {
		return err
	}
	if lifecycle.IsPaused(pauses, notice.Proposal.Action) {
		return errPaused
	}
	return nil
}

// worded returns the notice with its texts. The groups are those that an escalation has added.
func (n *Notifier) worded(channel Channel, notice Notice, groups []string) Notice {
	p := notice.Proposal
	state := notice.Record.State
	if notice.Kind == KindChanged {
		state = p.State
	}
	notice.Shape = n.Actions[p.Action].Shape
	notice.Title = n.line(present.Title(p.Action, notice.Shape), maxName)
	notice.Sentence = notice.Words.Say("notice."+notice.Kind,
		"Action", notice.Title,
		"Proposer", n.line(p.Proposer, maxName),
		"State", notice.Words.Say("state."+string(state)),
		"Groups", n.line(strings.Join(groups, ", "), maxName))

	// Another revision's arguments must not pass for those of the record that the notice tells of.
	if len(channel.Show) == 0 || p.Erased || notice.Kind != KindChanged && p.Revision != notice.Record.Revision {
		return notice
	}
	arguments := present.Members(p.Arguments)
	notice.shownArguments = map[string]json.RawMessage{}
	room := maxShown
	for _, field := range channel.Show {
		value, given := arguments[field]
		if !given {
			continue
		}
		notice.shownArguments[field] = value
		// A text keeps its quotes, so that it cannot pass for Visto's own words or for another field.
		text := present.Literal(notice.Words, string(value))
		line := n.line(cmp.Or(notice.Shape.Field(field).Title, field), maxName) + ": " + n.line(text, maxValue)
		if room > 0 {
			notice.Shown = append(notice.Shown, visible.Shorten(line, room))
		}
		room -= len(line)
	}
	return notice
}

// line makes one short line of a text that Visto did not write.
func (n *Notifier) line(text string, limit int) string {
	return visible.Shorten(visible.Line(n.Secrets.Scrub(text)), limit)
}

// noticeID is the same for every attempt at a notice. Reminders and summaries differ from one another only in their
// time.
func noticeID(waiting store.Notice, recordHash string) string {
	identity := fmt.Sprintf("%q %q %q %q", waiting.Channel, recordHash, waiting.Kind, waiting.Recipient)
	if waiting.Kind == KindReminder || waiting.Kind == KindSummary {
		identity += " " + waiting.Since.UTC().Format(auditlog.TimeLayout)
	}
	return "msg_" + secret.Hash(identity)[:32]
}
