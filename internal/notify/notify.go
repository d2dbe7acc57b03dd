// Package notify tells applications and people what the log records. It follows
// the log, so nothing goes out before its commit and no channel can hold up a
// decision. Notices wait in a durable outbox, and one node sends each.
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
	// lease keeps other nodes off a notice. After a crash in mid-send it is sent again when this is up.
	lease        = 4 * sendTimeout // an email has that long for each of its stages
	firstRetry   = time.Second
	longestRetry = 5 * time.Minute
	giveUpAfter  = 72 * time.Hour
	pollEvery    = time.Second
	maxError     = 300
)

// A Channel is one place that notices go to.
type Channel struct {
	// Name tells it from the others across restarts, and holds no secret.
	Name string
	// Kinds are those that it wants; none means all.
	Kinds  []string
	Sender Sender
}

// A Sender delivers one notice, once.
type Sender interface {
	send(context.Context, notice) error
}

// A refusal is a receiver's own word on whether to try again, and how soon.
type refusal struct {
	error
	final bool
	pause time.Duration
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
	// Failed hears of each failed attempt.
	Failed func(channel string)
}

// Start returns once the channels have their place in the log. Wait returns after ctx has ended.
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

// openChannels takes a new channel that stands where one of its type has gone
// to be the same one, with a corrected address, and gives it that one's notices.
func (n *Notifier) openChannels(ctx context.Context, tx *store.OutboxTx) error {
	known, err := tx.Channels(ctx)
	gone := slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return slices.ContainsFunc(n.Channels, func(channel Channel) bool { return channel.Name == name })
	})
	for _, channel := range n.Channels {
		kind, _, _ := strings.Cut(channel.Name, " ")
		at := slices.IndexFunc(gone, func(name string) bool { return strings.HasPrefix(name, kind+" ") })
		switch {
		case err != nil || slices.Contains(known, channel.Name):
		case at >= 0:
			err = tx.RenameChannel(ctx, gone[at], channel.Name)
			gone = slices.Delete(gone, at, at+1)
		default:
			err = tx.OpenChannel(ctx, channel.Name)
		}
	}
	for _, name := range gone {
		if err == nil {
			err = errors.Join(tx.CloseChannel(ctx, name), tx.Log(auditlog.NoticeDropped, approval.Principal{}, auditlog.Details{"channel": name, "error": "the channel is no longer configured"}))
		}
	}
	return err
}

// Health returns that of each channel.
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

func (n *Notifier) serve(ctx context.Context, channel Channel) {
	committed, stop := n.Outbox.WatchLog()
	defer stop()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for failing := false; ctx.Err() == nil; {
		queued, queueErr := n.queue(ctx, channel)
		sent, sendErr := n.sendNext(ctx, channel)
		err := errors.Join(queueErr, sendErr)
		if err != nil && !failing && ctx.Err() == nil {
			n.Logger.Error("notices are not being attended to", "channel", channel.Name, "error", n.Secrets.Scrub(err.Error()))
		}
		if failing = err != nil; !failing && (queued || sent) {
			continue
		}
		select {
		case <-committed:
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

func (n *Notifier) sendNext(ctx context.Context, channel Channel) (found bool, err error) {
	waiting, err := n.take(ctx, channel)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// Stopping in mid-send would have it sent twice.
	ctx = context.WithoutCancel(ctx)
	notice, wanted, failure := n.compose(ctx, channel, waiting)
	if wanted {
		sending, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		failure = channel.Sender.send(sending, notice)
	}
	if errors.Is(failure, errNotYet) {
		return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error { return tx.Postpone(ctx, waiting, 2*pollEvery, "") })
	} else if failure == nil {
		return true, n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error { return tx.Dequeue(ctx, waiting) })
	}
	return true, n.retryLater(ctx, waiting, failure)
}

func (n *Notifier) take(ctx context.Context, channel Channel) (waiting store.Notice, err error) {
	if _, err := n.Outbox.DueNotice(ctx, channel.Name, n.Outbox.Now()); err != nil { // an idle channel leaves the writer alone
		return waiting, err
	}
	err = n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) (err error) {
		if waiting, err = tx.DueNotice(ctx, channel.Name, tx.Time); err != nil {
			return err
		}
		return tx.Postpone(ctx, waiting, lease, "")
	})
	return waiting, err
}

func (n *Notifier) retryLater(ctx context.Context, waiting store.Notice, cause error) error {
	failure := visible.Shorten(visible.Line(n.Secrets.Scrub(cause.Error())), maxError)
	said, ok := errors.AsType[*refusal](cause)
	if !ok {
		said = &refusal{}
	}
	if n.Failed(waiting.Channel); waiting.Tries == 0 {
		n.Logger.Warn("a notice could not be delivered", "channel", waiting.Channel, "error", failure, "retrying", !said.final)
	}
	return n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) error {
		if !said.final && tx.Time.Sub(waiting.Since) < giveUpAfter {
			backOff := min(firstRetry<<min(waiting.Tries, 16), longestRetry)
			return tx.Postpone(ctx, waiting, max(backOff, min(said.pause, time.Hour)), failure)
		}
		if err := tx.Dequeue(ctx, waiting); err != nil {
			return err
		}
		return tx.Log(auditlog.NoticeDropped, approval.Principal{}, auditlog.Details{
			"channel": waiting.Channel, "record": waiting.Seq, "error": failure,
		})
	})
}
