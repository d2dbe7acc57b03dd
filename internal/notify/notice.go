package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

// Kinds lists every kind of notice.
var Kinds = []string{
	lifecycle.NoticePending, lifecycle.NoticeRevised, lifecycle.NoticeApproved,
	lifecycle.NoticeExpiring, lifecycle.NoticeEnded, lifecycle.NoticeUnknown,
}

// longestWarning is how long before its deadline, at most, a proposal is announced as expiring.
const longestWarning = time.Hour

// A notice is what a sender gets. It leaves Visto, so it has no arguments, facts, reason, comment or result.
type notice struct {
	id       string
	kind     string
	record   auditlog.Record
	proposer string
	scope    string
	url      string
	words    lang.Words
	address  string // Only an email has a recipient's address.
}

// text returns the notice as a sentence for people. The proposer's name is escaped, since it is the only part that
// Visto did not write or check.
func (n notice) text() string {
	state := n.words.Say("state." + string(n.record.State))
	return n.words.Say("notice."+n.kind,
		"Action", n.record.Action, "Proposer", visible.Line(n.proposer), "State", state)
}

// schedule returns the kinds of notice that a record calls for, each with the time to send it. A request for a decision
// is followed by a warning when a quarter of the time is left, or longestWarning if that is less.
func schedule(record auditlog.Record) map[string]time.Time {
	var request struct {
		Quorum    int       `json:"quorum"`
		ExpiresAt time.Time `json:"expires_at"`
	}
	// Only a record that begins a revision has these details, and one that was erased asks nobody.
	needsPerson := jsonv2.Unmarshal(record.Details, &request) == nil && request.Quorum > 0
	kind := lifecycle.NoticeKind(record.Subject, needsPerson)
	if kind == "" {
		return nil
	}
	at, _ := time.Parse(auditlog.TimeLayout, record.At) // The store wrote it in this layout.
	times := map[string]time.Time{kind: at}
	if kind == lifecycle.NoticePending || kind == lifecycle.NoticeRevised {
		warning := min(request.ExpiresAt.Sub(at)/4, longestWarning)
		times[lifecycle.NoticeExpiring] = request.ExpiresAt.Add(-warning)
	}
	return times
}

// queue puts the notices for the log's next records into the outbox, and reports whether there were such records. The
// channel's position in the log moves in the same commit, so a crash neither loses a notice nor queues one twice.
func (n *Notifier) queue(ctx context.Context, channel Channel) (found bool, err error) {
	// Reading first keeps an idle channel from taking up the database's writer.
	next, err := n.Outbox.Unqueued(ctx, channel.Name, channel.Settings, 1)
	if err != nil {
		return false, err
	}
	if len(next) == 0 {
		return false, nil
	}
	return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		records, err := tx.Unqueued(ctx, channel.Name, channel.Settings, recordsAtOnce)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			return nil // Another node has queued them meanwhile.
		}
		var notices []store.Notice
		for _, record := range records {
			made, err := noticesOf(ctx, tx, channel, record)
			if err != nil {
				return err
			}
			notices = append(notices, made...)
		}
		return tx.Queue(ctx, channel.Name, records[len(records)-1].Seq, notices)
	})
}

// noticesOf returns the notices that one record causes on one channel.
func noticesOf(
	ctx context.Context, tx *store.OutboxTx, channel Channel, record auditlog.Record,
) ([]store.Notice, error) {
	var notices []store.Notice
	for kind, at := range schedule(record) {
		subscribed := len(channel.Kinds) == 0 || slices.Contains(channel.Kinds, kind)
		if !subscribed || tx.Time.Sub(at) > giveUpAfter {
			continue
		}
		if _, isEmail := channel.Sender.(*Email); !isEmail {
			notices = append(notices, store.Notice{Seq: record.Seq, Kind: kind, Since: at})
			continue
		}
		recipients, err := emailRecipients(ctx, tx, record)
		if err != nil {
			return nil, err
		}
		for _, recipient := range recipients {
			notices = append(notices, store.Notice{Seq: record.Seq, Kind: kind, Recipient: recipient, Since: at})
		}
	}
	return notices, nil
}

// emailRecipients returns the names of the proposal's approvers who have an email address. Nobody is told of their own
// act, unless it is a revision, which waits for a new decision.
func emailRecipients(ctx context.Context, tx *store.OutboxTx, record auditlog.Record) ([]string, error) {
	p, err := tx.Proposal(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	accounts, err := tx.AllAccounts(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, account := range accounts {
		if account.Name == record.Actor && record.Event != auditlog.Revised {
			continue
		}
		if account.Address() != "" && lifecycle.IsApprover(p.View(), account.Principal("")) {
			names = append(names, account.Name)
		}
	}
	return names, nil
}

// errPaused holds back an "approved" notice to a webhook. The application would answer it with a claim, which cannot
// succeed during a pause.
var errPaused = errors.New("the action is paused")

// buildNotice loads what a queued notice says. Time has passed since it was queued, so it also reports whether the
// notice is still wanted.
func (n *Notifier) buildNotice(ctx context.Context, channel Channel, waiting store.Notice) (notice, bool, error) {
	record, err := n.Outbox.Record(ctx, waiting.Seq)
	if err != nil {
		return notice{}, false, err
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil {
		return notice{}, false, err
	}
	_, forProgram := channel.Sender.(Webhook)
	if forProgram && waiting.Kind == lifecycle.NoticeApproved && p.State == approval.Approved {
		if err := n.checkNotPaused(ctx, p.Action); err != nil {
			return notice{}, false, err
		}
	}
	undecided := p.State == approval.Pending && p.Revision == record.Revision
	if asksForDecision(waiting.Kind, forProgram) && !undecided {
		return notice{}, false, nil
	}
	// People hear only of the proposals that need a person, and of unknown outcomes.
	if !forProgram && !p.NeedsPerson() && waiting.Kind != lifecycle.NoticeUnknown {
		return notice{}, false, nil
	}
	var person store.Account
	if waiting.Recipient != "" {
		person, err = n.Outbox.Account(ctx, waiting.Recipient)
		if err != nil {
			return notice{}, false, err
		}
		if !stillConcerns(person, waiting.Kind, p.View()) {
			return notice{}, false, nil
		}
	}
	return notice{
		id:       noticeID(waiting, record),
		kind:     waiting.Kind,
		record:   record,
		proposer: p.Proposer,
		scope:    p.Scope,
		url:      n.PublicURL + "/proposals/" + p.ID,
		words:    lang.In(cmp.Or(person.Language, n.Language, "en")),
		address:  person.Address(),
	}, true, nil
}

func (n *Notifier) checkNotPaused(ctx context.Context, action string) error {
	pauses, err := n.Outbox.Pauses(ctx)
	if err != nil {
		return err
	}
	if lifecycle.IsPaused(pauses, action) {
		return errPaused
	}
	return nil
}

// asksForDecision reports whether a notice is pointless once its revision has been decided. To a program, "pending" and
// "revised" are history, which it gets in any case.
func asksForDecision(kind string, forProgram bool) bool {
	if kind == lifecycle.NoticePending || kind == lifecycle.NoticeRevised {
		return !forProgram
	}
	return kind == lifecycle.NoticeExpiring
}

// stillConcerns reports whether a person should still get an email. A warning of expiry goes only to those whose
// decision is missing.
func stillConcerns(person store.Account, kind string, p approval.Proposal) bool {
	if person.Address() == "" {
		return false
	}
	if kind == lifecycle.NoticeExpiring {
		return lifecycle.Awaits(p, person.Principal(""))
	}
	return lifecycle.IsApprover(p, person.Principal(""))
}

// noticeID is the same for every attempt at a notice, so that a receiver can recognise a repeat.
func noticeID(waiting store.Notice, record auditlog.Record) string {
	identity := fmt.Sprintf("%q %q %q %q", waiting.Channel, record.Hash, waiting.Kind, waiting.Recipient)
	return "msg_" + secret.Hash(identity)[:32]
}
