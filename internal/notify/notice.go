package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

// The kinds of notice.
const (
	pending  = "pending"
	revised  = "revised"
	approved = "approved"
	expiring = "expiring"
	ended    = "ended"
	unknown  = "unknown"
)

// Kinds are all that there are.
var Kinds = []string{pending, revised, approved, expiring, ended, unknown}

const (
	recordsAtOnce  = 200
	longestWarning = time.Hour
)

// A notice is what a sender gets. It has no arguments, facts, reason, comment or result.
type notice struct {
	id, kind             string
	record               auditlog.Record
	proposer, scope, url string
	words                lang.Words
	address              string // the recipient's, for email
}

// text is for people. The proposer's name is the only part that Visto did not write or check.
func (n notice) text() string {
	return n.words.Say("notice."+n.kind, "Action", n.record.Action, "Proposer", visible.Line(n.proposer), "State", n.words.Say("state."+string(n.record.State)))
}

// due returns the kinds of notice that a record calls for, each with its time.
func due(record auditlog.Record) map[string]time.Time {
	at, _ := time.Parse(auditlog.TimeLayout, record.At) // the store has just written it so
	var asked struct {
		Quorum    int       `json:"quorum"`
		ExpiresAt time.Time `json:"expires_at"`
	}
	switch event := record.Event; {
	case event == auditlog.Proposed || event == "revised":
		if json.Unmarshal(record.Details, &asked) != nil || asked.Quorum == 0 {
			return nil
		}
		warning := min(asked.ExpiresAt.Sub(at)/4, longestWarning)
		return map[string]time.Time{map[auditlog.Event]string{auditlog.Proposed: pending, auditlog.Revised: revised}[event]: at, expiring: asked.ExpiresAt.Add(-warning)}
	case (event == auditlog.Approved || event == auditlog.Allowed) && record.State == approval.Approved:
		return map[string]time.Time{approved: at}
	case event == auditlog.Result && record.State == approval.Unknown:
		return map[string]time.Time{unknown: at}
	case slices.Contains([]auditlog.Event{auditlog.Result, auditlog.Resolved, auditlog.Rejected, auditlog.Expired, auditlog.Canceled}, event):
		return map[string]time.Time{ended: at}
	}
	return nil
}

// queue moves a channel on through the log, in the same commit as the notices that it makes.
func (n *Notifier) queue(ctx context.Context, channel Channel) (moved bool, err error) {
	if next, err := n.Outbox.Unqueued(ctx, channel.Name, 1); len(next) == 0 {
		return false, err
	}
	return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		records, err := tx.Unqueued(ctx, channel.Name, recordsAtOnce)
		if len(records) == 0 {
			return err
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

func noticesOf(ctx context.Context, tx *store.OutboxTx, channel Channel, record auditlog.Record) (notices []store.Notice, err error) {
	for kind, at := range due(record) {
		if len(channel.Kinds) > 0 && !slices.Contains(channel.Kinds, kind) || tx.Time.Sub(at) > giveUpAfter {
			continue
		}
		recipients := []string{""}
		if _, personal := channel.Sender.(*Email); personal {
			if recipients, err = approvers(ctx, tx, record); err != nil {
				return nil, err
			}
		}
		for _, recipient := range recipients {
			notices = append(notices, store.Notice{Seq: record.Seq, Kind: kind, Recipient: recipient, Since: at})
		}
	}
	return notices, nil
}

// approvers leaves out whoever did the thing that is told of.
func approvers(ctx context.Context, tx *store.OutboxTx, record auditlog.Record) (names []string, err error) {
	p, err := tx.Proposal(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	accounts, err := tx.AllAccounts(ctx)
	for _, account := range accounts {
		if account.Address() != "" && lifecycle.IsApprover(p.View(), account.Principal("")) && (account.Name != record.Actor || record.Event == auditlog.Revised) {
			names = append(names, account.Name)
		}
	}
	return names, err
}

// errNotYet holds back the word to claim until a claim can succeed.
var errNotYet = errors.New("the action is paused")

// compose reports whether the notice is still worth sending.
func (n *Notifier) compose(ctx context.Context, channel Channel, waiting store.Notice) (_ notice, wanted bool, err error) {
	record, err := n.Outbox.Record(ctx, waiting.Seq)
	if err != nil {
		return notice{}, false, err
	}
	p, err := n.Outbox.Proposal(ctx, record.Proposal)
	if err != nil {
		return notice{}, false, err
	}
	_, forProgram := channel.Sender.(Webhook)
	asksForDecision := waiting.Kind == expiring || !forProgram && (waiting.Kind == pending || waiting.Kind == revised)
	wanted = (forProgram || p.NeedsPerson() || waiting.Kind == unknown) && (!asksForDecision || p.State == approval.Pending && p.Revision == record.Revision)
	if forProgram && waiting.Kind == approved && p.State == approval.Approved {
		if pauses, err := n.Outbox.Pauses(ctx); err != nil || lifecycle.IsPaused(pauses, p.Action) {
			return notice{}, false, cmp.Or(err, errNotYet)
		}
	}
	var person store.Account
	if waiting.Recipient != "" {
		if person, err = n.Outbox.Account(ctx, waiting.Recipient); err != nil {
			return notice{}, false, err
		}
		mayAct := map[bool]func(approval.Proposal, approval.Principal) bool{false: lifecycle.IsApprover, true: lifecycle.Awaits}[waiting.Kind == expiring]
		wanted = wanted && person.Address() != "" && mayAct(p.View(), person.Principal(""))
	}
	return notice{
		id:   "msg_" + secret.Hash(fmt.Sprintf("%q %q %q %q", waiting.Channel, record.Hash, waiting.Kind, waiting.Recipient))[:32],
		kind: waiting.Kind, record: record, proposer: p.Proposer, scope: p.Scope, url: n.PublicURL + "/proposals/" + p.ID,
		words: lang.In(cmp.Or(person.Language, n.Language, "en")), address: person.Address(),
	}, wanted, nil
}
