package notify

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/store"
)

// This file follows the log, and decides which notices each record causes, for whom and when.

// A Channel is one place that notices go to.
type Channel struct {
	// Name identifies the channel across restarts. Its first word is the channel's type, and it holds no secret.
	Name string
	// Settings is a hash of how the channel is configured, by which nodes compare their channels of one name.
	Settings string
	// Kinds are the kinds of notice that the channel has asked for, if it has asked.
	Kinds []string
	// Actions and Groups narrow the channel, unless they are empty.
	Actions, Groups []string
	// Show names the arguments that its notices carry.
	Show   []string
	Sender Sender
}

func (c Channel) traits() Traits { return c.Sender.Traits() }

// subscribes reports whether the channel gets a kind of notice about a record.
func (c Channel) subscribes(kind string, record auditlog.Header) bool {
	traits := c.traits()
	forProgram := traits.Audience == Program
	if len(c.Kinds) > 0 {
		return slices.Contains(c.Kinds, kind) || !forProgram && slices.Contains(c.Kinds, followsFrom[kind])
	}
	if kind == KindUnstarted {
		// No setting turns this kind on, so a program that does not know it would get it after an upgrade.
		return !forProgram
	}
	hasFailed := record.Event == auditlog.Result && record.State == approval.Failed
	return !IsOutcome(kind) || traits.Outcomes || hasFailed
}

// followsFrom gives, for some kinds, another kind with which people get them too.
var followsFrom = map[string]string{
	KindReminder:              lifecycle.NoticePending,
	lifecycle.NoticeEscalated: lifecycle.NoticePending,
	KindUnstarted:             lifecycle.NoticeExpiring,
}

func (c Channel) coversAction(action string) bool {
	return len(c.Actions) == 0 || slices.Contains(c.Actions, action)
}

func (c Channel) coversGroups(groups []string) bool {
	return len(c.Groups) == 0 || overlap(c.Groups, groups)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// details are what the notifier reads of a record's details.
type details struct {
	Quorum    int       `json:"quorum"`
	ExpiresAt time.Time `json:"expires_at"`
	Groups    []string  `json:"groups"`
}

// detailsOf returns none for a record that was erased, which then asks nobody.
func detailsOf(record auditlog.Record) details {
	var read details
	if err := jsonv2.Unmarshal(record.Details, &read); err != nil {
		return details{}
	}
	return read
}

func timeOf(record auditlog.Record) time.Time {
	at, _ := time.Parse(auditlog.TimeLayout, record.At) // The store wrote it in this layout.
	return at
}

// queue puts the notices for the log's next records into the outbox, and reports whether there were such records. The
// channel's position in the log moves in the same commit, so a crash neither loses a notice nor queues one twice.
func (n *Notifier) queue(ctx context.Context, channel Channel) (found bool, err error) {
	records, err := n.Outbox.Unqueued(ctx, channel.Name, channel.Settings, recordsAtOnce)
	if err != nil || len(records) == 0 {
		return false, err
	}
	var notices []store.Notice
	for _, record := range records {
		caused, err := n.causedBy(ctx, channel, record)
		if errors.Is(err, store.ErrDamaged) {
			// To try again would keep every later notice from the channel, for as long as the row stays as it is.
			n.logError("a stored proposal cannot be read, so no notice tells of it", channel, err)
			continue
		}
		if err != nil {
			return true, err
		}
		notices = append(notices, caused...)
	}
	first, last := records[0].Seq, records[len(records)-1].Seq
	return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		moved, err := tx.MoveOn(ctx, channel.Name, channel.Settings, first, last)
		if err != nil || !moved {
			return err
		}
		if err := queueEdits(ctx, tx, channel, records); err != nil {
			return err
		}
		return tx.Queue(ctx, notices...)
	})
}

// causedBy returns a record's own notices and timers, and the edits that it causes in its batch.
func (n *Notifier) causedBy(ctx context.Context, channel Channel, record auditlog.Record) ([]store.Notice, error) {
	notices, err := n.noticesOf(ctx, channel, record)
	if err != nil {
		return nil, err
	}
	edits, err := n.batchEdits(ctx, channel, record)
	return append(notices, edits...), err
}

// queueEdits queues an edit of each card whose proposal the records have changed.
func queueEdits(ctx context.Context, tx *store.OutboxTx, channel Channel, records []auditlog.Record) error {
	if _, hasCards := channel.Sender.(CardSender); !hasCards {
		return nil
	}
	for _, record := range records {
		if record.Proposal == "" || record.Event == auditlog.Proposed || record.Event == auditlog.Refused {
			continue
		}
		cards, err := tx.Cards(ctx, channel.Name, record.Proposal)
		if err != nil {
			return err
		}
		for _, card := range cards {
			if err := tx.Queue(ctx, editOf(card, record.Seq, tx.Time)); err != nil {
				return err
			}
		}
	}
	return nil
}

func editOf(card store.Card, seq int64, due time.Time) store.Notice {
	return store.Notice{Channel: card.Channel, Seq: seq, Kind: KindChanged, Recipient: card.Recipient, Since: due}
}

const (
	// kindBatchChanged is an edit of a card whose own proposal has not changed. A sender gets it as [KindChanged].
	kindBatchChanged = "batch changed"
	// maxBatchEdits bounds the proposals whose cards one record changes, since other notices wait behind the edits.
	maxBatchEdits = 20
)

// isEdit reports whether a kind of entry in the outbox edits a card.
func isEdit(kind string) bool { return kind == KindChanged || kind == kindBatchChanged }

// changesBatchWarning reports whether a record is a setback, or the success of a call whose outcome was unknown.
func (n *Notifier) changesBatchWarning(ctx context.Context, record auditlog.Record) (bool, error) {
	// Other records, such as a refusal, only repeat a state that the proposal already had.
	if lifecycle.NoticeKind(record.Subject, false) == "" {
		return false, nil
	}
	if record.State != approval.Succeeded {
		return slices.Contains(present.Setbacks, record.State), nil
	}
	history, err := n.Outbox.History(ctx, record.Proposal)
	wasUnknown := func(earlier auditlog.Record) bool { return earlier.State == approval.Unknown }
	return slices.ContainsFunc(history, wasUnknown), err
}

// batchEdits returns the edits with which cards come to warn of a setback, or cease to: one for each undecided call of
// the record's batch, and each of its recipients. They do not depend on a stored card, since one may be on its way.
func (n *Notifier) batchEdits(ctx context.Context, channel Channel, record auditlog.Record) ([]store.Notice, error) {
	if _, hasCards := channel.Sender.(CardSender); !hasCards {
		return nil, nil
	}
	isChanged, err := n.changesBatchWarning(ctx, record)
	if err != nil || !isChanged {
		return nil, err
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil || p.Batch == "" {
		return nil, err
	}
	undecided, err := n.Outbox.List(ctx, store.Query{
		Caller: approval.Principal{Kind: p.ProposerKind, Name: p.Proposer},
		Filter: approval.Filter{Batch: p.Batch, Proposer: p.Proposer, State: approval.Pending, Limit: maxBatchEdits},
	})
	if err != nil {
		return nil, err
	}
	var edits []store.Notice
	for _, other := range undecided.Proposals {
		seq, err := n.Outbox.LastSeq(ctx, other.ID)
		if err != nil {
			return nil, err
		}
		last, err := n.Outbox.Record(ctx, seq)
		if err != nil {
			return nil, err
		}
		theirs, err := n.fanOut(ctx, channel, kindBatchChanged, last, n.Outbox.Now())
		if err != nil {
			return nil, err
		}
		edits = append(edits, theirs...)
	}
	return edits, nil
}

// noticesOf returns the notices and timers that one record causes on one channel.
func (n *Notifier) noticesOf(ctx context.Context, channel Channel, record auditlog.Record) ([]store.Notice, error) {
	kind := lifecycle.NoticeKind(record.Subject, detailsOf(record).Quorum > 0)
	at := timeOf(record)
	if kind == "" || !channel.coversAction(record.Action) {
		return nil, nil
	}
	timers := n.timersOf(channel, kind, record)
	if !channel.subscribes(kind, record.Header) || n.Outbox.Now().Sub(at) > giveUpAfter {
		return timers, nil
	}
	notices, err := n.fanOut(ctx, channel, kind, record, at)
	return append(notices, timers...), err
}

// A timer is an entry in the outbox whose kind is timerPrefix and the kind of a notice that only time causes. That
// notice's recipients are chosen when the timer is due, since an escalation or a new account may add to them.
const timerPrefix = "timer "

// longestWarning is how long before its deadline, at most, a proposal is announced as about to expire.
const longestWarning = time.Hour

// timersOf returns the timers that a record starts, given the kind of its own notice. A warning comes when a quarter
// of the time is left, or longestWarning if that is less.
func (n *Notifier) timersOf(channel Channel, kind string, record auditlog.Record) []store.Notice {
	at, deadline := timeOf(record), detailsOf(record).ExpiresAt
	warnAt := deadline.Add(-min(deadline.Sub(at)/4, longestWarning))
	times := map[string]time.Time{}
	switch kind {
	case lifecycle.NoticePending, lifecycle.NoticeRevised:
		times[lifecycle.NoticeExpiring] = warnAt
		if every := n.Actions[record.Action].RemindEvery; every > 0 {
			times[KindReminder] = at.Add(every)
		}
	case lifecycle.NoticeApproved:
		if !deadline.IsZero() {
			times[KindUnstarted] = warnAt
		}
	}
	var timers []store.Notice
	for timed, due := range times {
		if channel.subscribes(timed, record.Header) {
			timer := store.Notice{Channel: channel.Name, Seq: record.Seq, Kind: timerPrefix + timed, Since: due}
			timers = append(timers, timer)
		}
	}
	return timers
}

// startReminders gives a timer to each undecided proposal that has none, because it was made before its action had
// reminders or before there was this channel.
func (n *Notifier) startReminders(ctx context.Context, tx *store.OutboxTx, channel Channel) error {
	if !channel.subscribes(KindReminder, auditlog.Header{}) {
		return nil
	}
	for name, action := range n.Actions {
		if action.RemindEvery == 0 || !channel.coversAction(name) {
			continue
		}
		revisions, err := tx.UndecidedRevisions(ctx, name)
		if err != nil {
			return err
		}
		due := tx.Time.Add(action.RemindEvery)
		for _, seq := range revisions {
			timer := store.Notice{Channel: channel.Name, Seq: seq, Kind: timerPrefix + KindReminder, Since: due}
			if err := tx.Queue(ctx, timer); err != nil {
				return err
			}
		}
	}
	return nil
}

// expand returns what takes the place of a timer that is due: its notices and, for a reminder, the next timer.
func (n *Notifier) expand(ctx context.Context, channel Channel, timer store.Notice) ([]store.Notice, error) {
	kind := strings.TrimPrefix(timer.Kind, timerPrefix)
	record, err := n.Outbox.Record(ctx, timer.Seq)
	if err != nil {
		return nil, err
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	every := n.Actions[record.Action].RemindEvery
	if !p.Unstarted() || p.Revision != record.Revision || kind == KindReminder && every == 0 {
		return nil, nil
	}
	notices, err := n.fanOut(ctx, channel, kind, record, timer.Since)
	if err != nil {
		return nil, err
	}
	if kind == KindReminder {
		// Counting from now makes one reminder of all that were missed while no node ran.
		timer.Since = n.Outbox.Now().Add(every)
		notices = append(notices, timer)
	}
	return notices, nil
}

// fanOut returns a notice of one kind for each of its recipients.
func (n *Notifier) fanOut(
	ctx context.Context, channel Channel, kind string, record auditlog.Record, since time.Time,
) ([]store.Notice, error) {
	recipients, err := n.recipients(ctx, channel, kind, record)
	if err != nil {
		return nil, err
	}
	var notices []store.Notice
	for _, recipient := range recipients {
		notice := store.Notice{Channel: channel.Name, Seq: record.Seq, Kind: kind, Recipient: recipient, Since: since}
		notices = append(notices, notice)
	}
	return notices, nil
}

// recipients returns who gets a notice. A program or a room is the one recipient "".
func (n *Notifier) recipients(
	ctx context.Context, channel Channel, kind string, record auditlog.Record,
) ([]string, error) {
	audience := channel.traits().Audience
	if audience == Program && len(channel.Groups) == 0 {
		return []string{""}, nil
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	if kind == lifecycle.NoticePending || kind == lifecycle.NoticeRevised {
		p.Groups = detailsOf(record).Groups // The groups that an escalation has added since then get its notice.
	}
	// People hear only of the proposals that need a person, and of unknown outcomes.
	isForPeople := p.NeedsPerson() || kind == lifecycle.NoticeUnknown
	if !channel.coversGroups(p.Groups) || audience != Program && !isForPeople {
		return nil, nil
	}
	if audience == Room && kind == lifecycle.NoticeEscalated && !channel.coversGroups(detailsOf(record).Groups) {
		return nil, nil
	}
	if audience != People {
		return []string{""}, nil
	}
	return n.approvers(ctx, channel, kind, record, p.View())
}

// approvers returns the recipients on a channel for [People].
func (n *Notifier) approvers(
	ctx context.Context, channel Channel, kind string, record auditlog.Record, p approval.Proposal,
) ([]string, error) {
	accounts, err := n.Outbox.AllAccounts(ctx)
	if err != nil {
		return nil, err
	}
	added := detailsOf(record).Groups
	var recipients []string
	for _, account := range accounts {
		if !channel.concerns(account.Principal(""), kind, p) {
			continue
		}
		if kind == lifecycle.NoticeEscalated && !overlap(account.Groups, added) {
			continue
		}
		if IsOutcome(kind) && account.Name == record.Actor && !channel.traits().Replaces {
			continue // They know what they have done.
		}
		theirs, err := channel.recipientsFor(ctx, account)
		if err != nil {
			return nil, err
		}
		recipients = append(recipients, theirs...)
	}
	return recipients, nil
}

// concerns reports whether a kind of notice is for a person. A call for a decision goes only to those whose decision is
// missing.
func (c Channel) concerns(person approval.Principal, kind string, p approval.Proposal) bool {
	if !c.coversGroups(person.Groups) {
		return false
	}
	if asksForDecision(kind) {
		return lifecycle.Awaits(p, person)
	}
	return lifecycle.IsApprover(p, person)
}

// addressSeparator stands between the name and the address in a recipient. No name has it.
const addressSeparator = "\n"

// recipientsFor returns a recipient for each of a person's addresses.
func (c Channel) recipientsFor(ctx context.Context, account store.Account) ([]string, error) {
	addresses, err := c.traits().Addresses(ctx, personOf(account))
	if err != nil {
		return nil, err
	}
	var recipients []string
	for _, address := range addresses {
		recipients = append(recipients, strings.TrimSuffix(account.Name+addressSeparator+address, addressSeparator))
	}
	return recipients, nil
}

func personOf(account store.Account) Person {
	return Person{Principal: account.Principal(""), Email: account.Address()}
}
