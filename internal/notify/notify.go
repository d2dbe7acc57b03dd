// Package notify tells applications and people about the events in the log. It follows the log, so nothing goes out
// before its commit and no channel can hold up a decision. Notices wait in a durable outbox, and one node sends each.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

const (
	sendTimeout = 20 * time.Second
	// leaseTime is how long other nodes leave a notice to the node that took it. After a crash during a send, the
	// notice is sent again when this time is up. An email may take sendTimeout for each of its stages.
	leaseTime = 4 * sendTimeout

	firstRetry        = time.Second
	longestRetry      = 5 * time.Minute
	longestRetryAfter = time.Hour // A receiver cannot ask for a longer delay than this.
	giveUpAfter       = 72 * time.Hour

	// These are the deliveries that one node has under way on a channel. Slack and mail servers allow few.
	webhooksAtOnce = 16
	messagesAtOnce = 3

	pollEvery     = time.Second
	recordsAtOnce = 200
	maxError      = 300
)

// A Sender makes one attempt to deliver a notice.
type Sender interface {
	send(context.Context, notice) error
}

// A rejection is an error with the receiver's answer on whether to try again, and how soon.
type rejection struct {
	error
	final      bool
	retryAfter time.Duration
	// overloaded means that the receiver wants no other notice either until then.
	overloaded bool
}

// A Notifier serves the channels of one node.
type Notifier struct {
	Channels  []Channel
	Outbox    store.Outbox
	PublicURL string
	// Language is for Slack, and for people who have not chosen one.
	Language string
	Secrets  *secret.Set
	Logger   *slog.Logger
	// Failed is called after each failed attempt.
	Failed func(channel string)
}

// Run sends notices until ctx ends, and returns once the deliveries under way have finished. [Notifier.Open] comes
// first.
func (n *Notifier) Run(ctx context.Context) {
	var workers sync.WaitGroup
	workers.Go(func() { n.watchInForce(ctx) })
	for _, channel := range n.Channels {
		workers.Go(func() { n.serve(ctx, channel) })
	}
	workers.Wait()
}

// serve queues and sends a channel's notices until ctx ends.
func (n *Notifier) serve(ctx context.Context, channel Channel) {
	committed, stop := n.Outbox.WatchLog()
	defer stop()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()

	var deliveries sync.WaitGroup
	defer deliveries.Wait()
	slots := channel.deliveriesAtOnce()
	finished := make(chan struct{}, slots)
	// If a shutdown interrupted a lease, a send or the write after it, the notice would be late or sent twice.
	uninterrupted := context.WithoutCancel(ctx)

	failing := false // An outage is logged only when it begins.
	for ctx.Err() == nil {
		queued, queueErr := n.queue(ctx, channel)
		for len(finished) > 0 {
			<-finished
			slots++
		}
		leased, leaseErr := n.lease(uninterrupted, channel, slots)
		slots -= len(leased)
		for _, waiting := range leased {
			deliveries.Go(func() {
				n.attempt(uninterrupted, channel, waiting)
				finished <- struct{}{}
			})
		}

		err := errors.Join(queueErr, leaseErr)
		if err != nil && !failing && ctx.Err() == nil {
			n.logError("notices are not being attended to", channel, err)
		}
		failing = err != nil
		if queued && !failing {
			continue // The log may have more records.
		}
		select {
		case <-finished:
			slots++
		case <-committed:
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

func (n *Notifier) logError(message string, channel Channel, err error) {
	n.Logger.Error(message, "channel", channel.Name, "error", n.Secrets.Scrub(err.Error()))
}

// lease returns up to limit due notices, and postpones them by leaseTime so that no other node takes them too.
func (n *Notifier) lease(ctx context.Context, channel Channel, limit int) ([]store.Notice, error) {
	if limit == 0 {
		return nil, nil
	}
	// Reading first keeps an idle channel from taking up the database's writer.
	due, err := n.Outbox.DueNotices(ctx, channel.Name, channel.Settings, n.Outbox.Now(), 1)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	var leased []store.Notice
	err = n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		due, err := tx.DueNotices(ctx, channel.Name, channel.Settings, tx.Time, limit)
		if err != nil {
			return err
		}
		for _, waiting := range due {
			if err := tx.Postpone(ctx, waiting, leaseTime, ""); err != nil {
				return err
			}
		}
		leased = due
		return nil
	})
	if err != nil {
		return nil, err
	}
	return leased, nil
}

// attempt tries once to deliver a leased notice, and stores how that went.
func (n *Notifier) attempt(ctx context.Context, channel Channel, waiting store.Notice) {
	sent, failure := n.deliver(ctx, channel, waiting)
	var err error
	switch {
	case errors.Is(failure, errPaused):
		err = n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
			return tx.Postpone(ctx, waiting, 2*pollEvery, "")
		})
	case failure != nil:
		err = n.retryLater(ctx, waiting, failure)
	default:
		err = n.dequeue(ctx, waiting, sent)
	}
	if err != nil {
		n.logError("an attempt at a notice could not be stored, so it will be repeated", channel, err)
	}
}

// deliver sends a notice, unless it is no longer wanted.
func (n *Notifier) deliver(ctx context.Context, channel Channel, waiting store.Notice) (sent bool, err error) {
	notice, wanted, err := n.buildNotice(ctx, channel, waiting)
	if err != nil || !wanted {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	if err := channel.Sender.send(ctx, notice); err != nil {
		return false, err
	}
	return true, nil
}

// dequeue removes a notice that was sent or is no longer wanted. Only one that was sent shows that the channel works.
func (n *Notifier) dequeue(ctx context.Context, waiting store.Notice, sent bool) error {
	return n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		if err := tx.Dequeue(ctx, waiting); err != nil {
			return err
		}
		if !sent {
			return nil
		}
		return tx.RecordSuccess(ctx, waiting.Channel)
	})
}

// retryLater postpones a notice after a failed attempt, and the whole channel if the receiver is overloaded. If the
// receiver's answer was final or the notice is too old, it drops the notice and records that in the log.
func (n *Notifier) retryLater(ctx context.Context, waiting store.Notice, cause error) error {
	failure := visible.Shorten(visible.Line(n.Secrets.Scrub(cause.Error())), maxError)
	answer, ok := errors.AsType[*rejection](cause)
	if !ok {
		answer = &rejection{error: cause}
	}
	retryAfter := min(answer.retryAfter, longestRetryAfter)
	backoff := min(firstRetry<<min(waiting.Tries, 16), longestRetry) // The inner min keeps the shift from overflowing.

	n.Failed(waiting.Channel)
	if waiting.Tries == 0 {
		n.Logger.Warn("a notice could not be delivered",
			"channel", waiting.Channel, "error", failure, "retrying", !answer.final)
	}
	return n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		if err := tx.RecordFailure(ctx, waiting.Channel, failure); err != nil {
			return err
		}
		if answer.overloaded {
			if err := tx.DelayChannel(ctx, waiting.Channel, max(retryAfter, firstRetry)); err != nil {
				return err
			}
		}
		if !answer.final && tx.Time.Sub(waiting.Since) < giveUpAfter {
			return tx.Postpone(ctx, waiting, max(backoff, retryAfter), failure)
		}
		if err := tx.Dequeue(ctx, waiting); err != nil {
			return err
		}
		details := auditlog.Details{"channel": waiting.Channel, "record": waiting.Seq, "error": failure}
		return tx.Log(auditlog.NoticeDropped, approval.Principal{}, details)
	})
}
