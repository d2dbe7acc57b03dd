package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/store"
)

// The channels of the node that was started last are in force, as its actions are. A node sends only on those of its
// channels that are in force, and says so if its own are not the same.

// A Channel is one place that notices go to.
type Channel struct {
	// Name identifies the channel across restarts. Its first word is the channel's type, and it holds no secret.
	Name string
	// Settings is a hash of how the channel is configured, by which nodes compare their channels of one name.
	Settings string
	// Kinds are the kinds of notice that the channel gets. If there are none, it gets all.
	Kinds  []string
	Sender Sender
}

func (c Channel) deliveriesAtOnce() int {
	if _, isWebhook := c.Sender.(Webhook); isWebhook {
		return webhooksAtOnce
	}
	return messagesAtOnce
}

// Open puts this node's channels in force. Whatever is logged from then on gets its notices.
func (n *Notifier) Open(ctx context.Context) error {
	var closed []string
	err := n.Outbox.Write(ctx, func(ctx context.Context, tx *store.OutboxTx) (err error) {
		closed, err = n.replaceChannels(ctx, tx)
		return err
	})
	if err != nil {
		return err
	}
	for _, name := range closed {
		n.Logger.Warn("a channel is no longer configured, so its notices end on every node", "channel", name)
	}
	return nil
}

// replaceChannels makes the stored channels match the configured ones, and returns the names of those that it closed.
// If a channel is new and one of the same type is gone, the operator has probably corrected an address, so the new
// channel takes over the old one's notices.
func (n *Notifier) replaceChannels(ctx context.Context, tx *store.OutboxTx) ([]string, error) {
	stored, err := tx.Channels(ctx)
	if err != nil {
		return nil, err
	}
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(stored)), n.hasChannel)
	for _, channel := range n.Channels {
		_, exists := stored[channel.Name]
		channelType, _, _ := strings.Cut(channel.Name, " ")
		old := slices.IndexFunc(gone, func(name string) bool { return strings.HasPrefix(name, channelType+" ") })
		if !exists && old >= 0 {
			if err := tx.RenameChannel(ctx, gone[old], channel.Name); err != nil {
				return nil, err
			}
			gone = slices.Delete(gone, old, old+1)
		}
		if err := tx.OpenChannel(ctx, channel.Name, channel.Settings); err != nil {
			return nil, err
		}
		// A start often follows a repair. If this one notice gets through, the others are tried again too.
		if err := tx.RetryNewest(ctx, channel.Name); err != nil {
			return nil, err
		}
	}
	for _, name := range gone {
		if err := closeChannel(ctx, tx, name); err != nil {
			return nil, err
		}
	}
	return gone, nil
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

// ErrNotInForce names no channel, since anyone may ask whether a node is ready, and a name may hold an address.
var ErrNotInForce = errors.New(`another configuration was started after this node's, and its "notify" is in force. ` +
	"This node sends no notices on the channels that differ until it is restarted")

// Differing names the channels that this node and the configuration in force do not have alike.
func (n *Notifier) Differing(ctx context.Context) ([]string, error) {
	inForce, err := n.Outbox.Channels(ctx)
	if err != nil {
		return nil, err
	}
	own := map[string]string{}
	for _, channel := range n.Channels {
		own[channel.Name] = channel.Settings
	}
	either := maps.Clone(inForce)
	maps.Copy(either, own)
	isAlike := func(name string) bool { return own[name] == inForce[name] }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), isAlike), nil
}

// watchInForce logs each change in how this node's channels differ from those in force, until ctx ends.
func (n *Notifier) watchInForce(ctx context.Context) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	var logged []string
	for {
		select {
		case <-poll.C:
		case <-ctx.Done():
			return
		}
		differing, err := n.Differing(ctx)
		if err != nil || slices.Equal(differing, logged) {
			continue // The gate logs that the database cannot be read.
		}
		logged = differing
		if len(differing) == 0 {
			n.Logger.Info("this node's channels are in force again")
		} else {
			n.Logger.Error(ErrNotInForce.Error(), "channels", strings.Join(differing, ", "))
		}
	}
}

// Health returns the health of each channel in force.
func (n *Notifier) Health(ctx context.Context) ([]store.ChannelHealth, error) {
	return n.Outbox.ChannelHealth(ctx, n.Outbox.Now())
}
