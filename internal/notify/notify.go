// Package notify tells applications and people about the events in the log. It follows the log, so nothing goes out
// before its commit and no channel can hold up a decision. Notices wait in a durable outbox, and one node sends each.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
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

	pollEvery     = time.Second
	recordsAtOnce = 200
	maxError      = 300
)

// A Channel is one place that notices go to.
type Channel struct {
	// Name identifies the channel across restarts. Its first word is the channel's type, and it holds no secret.
	Name string
	// Kinds are the kinds of notice that the channel gets. If there are none, it gets all.
	Kinds  []string
	Sender Sender
}

// A Sender makes one attempt to deliver a notice.
type Sender interface {
	send(context.Context, notice) error
}

// A rejection is an error with the receiver's answer on whether to try again, and how soon.
type rejection struct {
	error
	final      bool
	retryAfter time.Duration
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

// Start stores each channel's position in the log, and then sends notices in the background until ctx ends. The
// function that it returns waits for that work to stop.
func (n *Notifier) Start(ctx context.Context) (wait func(), err error) {
	var workers sync.WaitGroup
	if err := n.Outbox.Write(context.WithoutCancel(ctx), n.openChannels); err != nil {
		return workers.Wait, err
	}
	for _, channel := range n.Channels {
		workers.Go(func() { n.serve(ctx, channel) })
	}
	return workers.Wait, nil
}

// openChannels makes the stored channels match the configured ones. If a channel is new and one of the same type is
// gone, the operator has probably corrected an address, so the new channel takes over the old one's notices.
func (n *Notifier) openChannels(ctx context.Context, tx *store.OutboxTx) error {
	stored, err := tx.Channels(ctx)
	if err != nil {
		return err
	}
	gone := slices.DeleteFunc(slices.Clone(stored), n.hasChannel)
	for _, channel := range n.Channels {
		if slices.Contains(stored, channel.Name) {
			continue
		}
		channelType, _, _ := strings.Cut(channel.Name, " ")
		old := slices.IndexFunc(gone, func(name string) bool { return strings.HasPrefix(name, channelType+" ") })
		if old < 0 {
			if err := tx.OpenChannel(ctx, channel.Name); err != nil {
				return err
			}
			continue
		}
		if err := tx.RenameChannel(ctx, gone[old], channel.Name); err != nil {
			return err
		}
		gone = slices.Delete(gone, old, old+1)
	}
	for _, name := range gone {
		if err := closeChannel(ctx, tx, name); err != nil {
			return err
		}
	}
	return nil
}

func (n *Notifier) hasChannel(name string) bool {
	return slices.ContainsFunc(n.Channels, func(channel Channel) bool { return channel.Name == name })
}

func closeChannel(ctx context.Context, tx *store.OutboxTx, name string) error {
	if err := tx.CloseChannel(ctx, name); err != nil {
		return err
	}
	details := auditlog.Details{"channel": name, "error": "the channel is no longer configured"}
	return tx.Log(auditlog.NoticeDropped, approval.Principal{}, details)
}

// Health returns the health of each channel.
func (n *Notifier) Health(ctx context.Context) (all []store.ChannelHealth, err error) {
	for _, channel := range n.Channels {
		health, err := n.Outbox.ChannelHealth(ctx, channel.Name)
		if err != nil {
			return nil, err
		}
		all = append(all, health)
	}
	return all, nil
}

// serve queues and sends a channel's notices until ctx ends.
func (n *Notifier) serve(ctx context.Context, channel Channel) {
	committed, stop := n.Outbox.WatchLog()
	defer stop()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	failing := false // An outage is logged only when it begins.
	for ctx.Err() == nil {
		queued, queueErr := n.queue(ctx, channel)
		sent, sendErr := n.sendNext(ctx, channel)
		err := errors.Join(queueErr, sendErr)
		if err != nil && !failing && ctx.Err() == nil {
			n.Logger.Error("notices are not being attended to",
				"channel", channel.Name, "error", n.Secrets.Scrub(err.Error()))
		}
		failing = err != nil
		if !failing && (queued || sent) {
			continue // There may be more to do at once.
		}
		select {
		case <-committed:
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

// sendNext makes one attempt at the channel's next notice, and reports whether one was due.
func (n *Notifier) sendNext(ctx context.Context, channel Channel) (found bool, err error) {
	waiting, err := n.leaseNext(ctx, channel)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// If a shutdown interrupted the send or the write after it, the notice would be sent twice.
	ctx = context.WithoutCancel(ctx)
	failure := n.deliver(ctx, channel, waiting)
	if failure != nil && !errors.Is(failure, errPaused) {
		return true, n.retryLater(ctx, waiting, failure)
	}
	return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		if errors.Is(failure, errPaused) {
			return tx.Postpone(ctx, waiting, 2*pollEvery, "")
		}
		return tx.Dequeue(ctx, waiting)
	})
}

// deliver sends a notice. It returns nil without sending if the notice is no longer wanted.
func (n *Notifier) deliver(ctx context.Context, channel Channel, waiting store.Notice) error {
	notice, wanted, err := n.buildNotice(ctx, channel, waiting)
	if err != nil {
		return err
	}
	if !wanted {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return channel.Sender.send(ctx, notice)
}

// leaseNext returns the channel's next due notice, and postpones it by leaseTime so that no other node takes it too.
func (n *Notifier) leaseNext(ctx context.Context, channel Channel) (store.Notice, error) {
	// Reading first keeps an idle channel from taking up the database's writer.
	if _, err := n.Outbox.DueNotice(ctx, channel.Name, n.Outbox.Now()); err != nil {
		return store.Notice{}, err
	}
	var leased store.Notice
	err := n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		due, err := tx.DueNotice(ctx, channel.Name, tx.Time)
		if err != nil {
			return err
		}
		leased = due
		return tx.Postpone(ctx, due, leaseTime, "")
	})
	return leased, err
}

// retryLater postpones a notice after a failed attempt. If the receiver's answer was final or the notice is too old, it
// drops the notice and records that in the log.
func (n *Notifier) retryLater(ctx context.Context, waiting store.Notice, cause error) error {
	failure := visible.Shorten(visible.Line(n.Secrets.Scrub(cause.Error())), maxError)
	delay := min(firstRetry<<min(waiting.Tries, 16), longestRetry) // The inner min keeps the shift from overflowing.
	final := false
	if rejected, ok := errors.AsType[*rejection](cause); ok {
		final = rejected.final
		delay = max(delay, min(rejected.retryAfter, longestRetryAfter))
	}
	n.Failed(waiting.Channel)
	if waiting.Tries == 0 {
		n.Logger.Warn("a notice could not be delivered",
			"channel", waiting.Channel, "error", failure, "retrying", !final)
	}
	return n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		if !final && tx.Time.Sub(waiting.Since) < giveUpAfter {
			return tx.Postpone(ctx, waiting, delay, failure)
		}
		if err := tx.Dequeue(ctx, waiting); err != nil {
			return err
		}
		details := auditlog.Details{"channel": waiting.Channel, "record": waiting.Seq, "error": failure}
		return tx.Log(auditlog.NoticeDropped, approval.Principal{}, details)
	})
}
