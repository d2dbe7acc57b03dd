package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/store"
)

// This file keeps a runaway agent from burying people. A recipient gets the first few notices of a window at once. The
// rest are held in the outbox, and one summary tells of them when the window ends. Outcomes are counted apart, so that
// they never hold up a call for a decision.
const (
	window       = time.Minute
	fewPerWindow = 5

	actionsInSummary = 3
)

// isCounted reports whether a notice counts towards a burst. An edit makes no sound, so it does not.
func isCounted(channel Channel, waiting store.Notice) bool {
	return channel.traits().Audience != Program && !isEdit(waiting.Kind) && waiting.Kind != KindSummary
}

// counterOf returns the one of a window's two counts that a kind of notice adds to.
func counterOf(current *store.Window, kind string) *int {
	if IsOutcome(kind) {
		return &current.Outcomes
	}
	return &current.Requests
}

// admit counts a notice that is about to be sent. If the recipient has had enough, it holds the notice for a summary
// instead, and reports false.
func admit(ctx context.Context, tx *store.OutboxTx, waiting store.Notice) (bool, error) {
	current, err := tx.Window(ctx, waiting)
	if err != nil {
		return false, err
	}
	if !tx.Time.Before(current.Ends) {
		current = store.Window{Ends: tx.Time.Add(window)}
	}
	count := counterOf(&current, waiting.Kind)
	if *count < fewPerWindow {
		*count++
		return true, tx.SetWindow(ctx, waiting, current)
	}
	if err := tx.Hold(ctx, waiting); err != nil {
		return false, err
	}
	return false, tx.Queue(ctx, summaryFor(waiting, current.Ends))
}

// uncount takes back what [admit] counted, for a notice that did not arrive.
func uncount(ctx context.Context, tx *store.OutboxTx, waiting store.Notice) error {
	current, err := tx.Window(ctx, waiting)
	if err != nil {
		return err
	}
	count := counterOf(&current, waiting.Kind)
	*count = max(*count-1, 0)
	return tx.SetWindow(ctx, waiting, current)
}

// summaryFor returns the summary for a notice's recipient. Its key is always the same, so only one waits at a time.
func summaryFor(waiting store.Notice, due time.Time) store.Notice {
	return store.Notice{Channel: waiting.Channel, Kind: KindSummary, Recipient: waiting.Recipient, Since: due}
}

// A burst is the held notices that one summary stands for.
type burst struct {
	held []store.Notice
	// wanted counts those of them that were still wanted. Its Ends is not set.
	wanted store.Window
}

// summarize returns the message for a summary that is due, or nil if none of the held notices is still wanted. If only
// one is, the message is that notice itself.
func (n *Notifier) summarize(ctx context.Context, channel Channel, summary store.Notice) (*message, burst, error) {
	held, err := n.Outbox.HeldNotices(ctx, summary.Channel, summary.Recipient)
	if err != nil {
		return nil, burst{}, err
	}
	covered := burst{held: held}
	var last *message
	topics := map[string]titlesByProposal{}
	for _, waiting := range held {
		composed, err := n.composeHeld(ctx, channel, waiting)
		if errors.Is(err, store.ErrDamaged) {
			n.logError("a notice is left out of a summary", channel, err)
			continue
		}
		if err != nil {
			return nil, burst{}, err
		}
		if composed == nil {
			continue
		}
		last = composed
		*counterOf(&covered.wanted, waiting.Kind)++
		topic := topicOf(composed.Notice)
		if topics[topic] == nil {
			topics[topic] = titlesByProposal{}
		}
		topics[topic][composed.Proposal.ID] = composed.Title
	}
	if covered.wanted.Requests+covered.wanted.Outcomes <= 1 {
		return last, covered, nil
	}

	notice := Notice{
		ID:      noticeID(summary, ""),
		Kind:    KindSummary,
		Person:  last.Person,
		Address: last.Address,
		Words:   last.Words,
		URL:     n.PublicURL + "/",
	}
	var sentences []string
	for _, topic := range topicsInOrder {
		if titles := topics[topic]; len(titles) > 0 {
			sentences = append(sentences, notice.Words.Say(topic, "Count", len(titles), "Actions", titles.String()))
		}
	}
	notice.Sentence = strings.Join(sentences, " ")
	delete(topics, topicExpired)
	delete(topics, topicOther)
	notice.OnlyOutcomes = len(topics) == 0
	return &message{Notice: notice}, covered, nil
}

// composeHeld is [Notifier.compose] for a notice that was held. If that would have been the recipient's first word of a
// proposal that has expired meanwhile, it tells of the expiry, so that a burst cannot make a proposal pass unheard of.
func (n *Notifier) composeHeld(ctx context.Context, channel Channel, held store.Notice) (*message, error) {
	composed, err := n.compose(ctx, channel, held)
	if err != nil || composed != nil {
		return composed, err
	}
	isFirstWord := held.Kind == lifecycle.NoticePending || held.Kind == lifecycle.NoticeEscalated
	if !isFirstWord || channel.subscribes(lifecycle.NoticeEnded, auditlog.Header{}) {
		return nil, nil
	}
	record, err := n.Outbox.Record(ctx, held.Seq)
	if err != nil {
		return nil, err
	}
	history, err := n.Outbox.History(ctx, record.Proposal)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(history, func(later auditlog.Record) bool { return later.State == approval.Expired })
	if at < 0 {
		return nil, nil
	}
	held.Kind = lifecycle.NoticeEnded
	held.Seq = history[at].Seq
	return n.compose(ctx, channel, held)
}

// A summary has a sentence for each of these topics, which are the ids of their texts.
const (
	topicUndecided = "notice.summary_undecided"
	topicUnknown   = "notice.summary_unknown"
	topicUnstarted = "notice.summary_unstarted"
	topicFailed    = "notice.summary_failed"
	topicExpired   = "notice.summary_expired"
	topicOther     = "notice.summary_other"
)

var topicsInOrder = []string{topicUndecided, topicUnknown, topicUnstarted, topicFailed, topicExpired, topicOther}

func topicOf(notice Notice) string {
	switch {
	case asksForDecision(notice.Kind):
		return topicUndecided
	case notice.Kind == lifecycle.NoticeUnknown:
		return topicUnknown
	case notice.Kind == KindUnstarted:
		return topicUnstarted
	case notice.Proposal.State == approval.Failed:
		return topicFailed
	case notice.Proposal.State == approval.Expired:
		return topicExpired
	}
	return topicOther
}

// titlesByProposal has the title of each proposal's action, by the proposal's id.
type titlesByProposal map[string]string

// String names the most frequent actions, as in "Refund (40), Close ticket (2)".
func (t titlesByProposal) String() string {
	counts := map[string]int{}
	for _, title := range t {
		counts[title]++
	}
	byCount := func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	var parts []string
	for i, title := range slices.SortedFunc(maps.Keys(counts), byCount) {
		if i == actionsInSummary {
			parts = append(parts, "…")
			break
		}
		parts = append(parts, fmt.Sprintf("%s (%d)", title, counts[title]))
	}
	return strings.Join(parts, ", ")
}

// endBurst removes the notices that a summary stood for, and starts the next window. While a burst goes on, that window
// starts full, so that the recipient gets only one summary after another. Call it once the summary is dequeued.
func endBurst(ctx context.Context, tx *store.OutboxTx, summary store.Notice, covered burst) error {
	for _, waiting := range covered.held {
		if err := tx.Dequeue(ctx, waiting); err != nil {
			return err
		}
	}
	next := covered.wanted
	next.Ends = tx.Time.Add(window)
	if err := tx.SetWindow(ctx, summary, next); err != nil {
		return err
	}
	// What was held while the summary was on its way found that summary in the outbox, and so queued none.
	later, err := tx.HeldNotices(ctx, summary.Channel, summary.Recipient)
	if err != nil || len(later) == 0 {
		return err
	}
	return tx.Queue(ctx, summaryFor(summary, next.Ends))
}
