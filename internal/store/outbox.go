package store

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

// A Notice waits in the outbox.
type Notice struct {
	Channel         string
	Seq             int64
	Kind, Recipient string
	// Since is when it first fell due.
	Since time.Time
	Tries int
}

const isNotice = ` WHERE channel = $1 AND seq = $2 AND kind = $3 AND recipient = $4`

// OpenChannel makes a new channel start at the present end of the log.
func (tx *OutboxTx) OpenChannel(ctx context.Context, name string) error {
	return tx.exec(ctx, `INSERT INTO visto_channels (name, queued) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, tx.tx.head.Size)
}

// Channels returns the names of those that have been opened.
func (r Reader) Channels(ctx context.Context) ([]string, error) {
	return all(ctx, r.db, scanValue[string], `SELECT name FROM visto_channels ORDER BY name`)
}

// RenameChannel keeps its place and its notices.
func (tx *OutboxTx) RenameChannel(ctx context.Context, from, to string) error {
	names := []any{from, to}
	return tx.tx.send(ctx, Statement{`UPDATE visto_channels SET name = $2 WHERE name = $1`, names}, Statement{`UPDATE visto_outbox SET channel = $2 WHERE channel = $1`, names})
}

// CloseChannel drops its notices.
func (tx *OutboxTx) CloseChannel(ctx context.Context, name string) error {
	return tx.tx.send(ctx, Statement{`DELETE FROM visto_channels WHERE name = $1`, []any{name}}, Statement{`DELETE FROM visto_outbox WHERE channel = $1`, []any{name}})
}

// Unqueued returns the next of the log's records that a channel has not looked at.
func (r Reader) Unqueued(ctx context.Context, channel string, limit int) ([]auditlog.Record, error) {
	return all(ctx, r.db, scanRecord, `SELECT `+recordColumns+` FROM visto_log
		WHERE seq > (SELECT queued FROM visto_channels WHERE name = $1) ORDER BY seq LIMIT $2`, channel, limit)
}

// Queue adds the notices that follow from the records up to one.
func (tx *OutboxTx) Queue(ctx context.Context, channel string, upTo int64, notices []Notice) error {
	for _, n := range notices {
		err := tx.exec(ctx, `INSERT INTO visto_outbox (channel, seq, kind, recipient, since, due, tries, error) VALUES ($1, $2, $3, $4, $5, $5, 0, '')`,
			channel, n.Seq, n.Kind, n.Recipient, n.Since.UnixMilli())
		if err != nil {
			return err
		}
	}
	return tx.exec(ctx, `UPDATE visto_channels SET queued = $2 WHERE name = $1`, channel, upTo)
}

// DueNotice returns the channel's most overdue notice, or [ErrNotFound].
func (r Reader) DueNotice(ctx context.Context, channel string, now time.Time) (Notice, error) {
	scan := func(from row) (n Notice, err error) {
		var since int64
		err = from.Scan(&n.Channel, &n.Seq, &n.Kind, &n.Recipient, &since, &n.Tries)
		n.Since = fromMilliseconds(since)
		return n, err
	}
	return one(ctx, r.db, scan, `SELECT channel, seq, kind, recipient, since, tries FROM visto_outbox
		WHERE channel = $1 AND due <= $2 ORDER BY due, seq LIMIT 1`, channel, now.UnixMilli())
}

// Postpone puts a notice off, and counts a failure if there is one.
func (tx *OutboxTx) Postpone(ctx context.Context, n Notice, by time.Duration, failure string) error {
	if failure == "" {
		return tx.exec(ctx, `UPDATE visto_outbox SET due = $5`+isNotice, n.Channel, n.Seq, n.Kind, n.Recipient, tx.Time.Add(by).UnixMilli())
	}
	return tx.exec(ctx, `UPDATE visto_outbox SET due = $5, tries = tries + 1, error = $6`+isNotice,
		n.Channel, n.Seq, n.Kind, n.Recipient, tx.Time.Add(by).UnixMilli(), failure)
}

// Dequeue removes a notice.
func (tx *OutboxTx) Dequeue(ctx context.Context, n Notice) error {
	return tx.exec(ctx, `DELETE FROM visto_outbox`+isNotice, n.Channel, n.Seq, n.Kind, n.Recipient)
}

// ChannelHealth says how many of a channel's notices have failed and wait to be tried again, since when and why.
type ChannelHealth struct {
	Name    string
	Failing int
	Since   time.Time
	Error   string
}

// ChannelHealth returns that of one channel.
func (r Reader) ChannelHealth(ctx context.Context, name string) (ChannelHealth, error) {
	scan := func(from row) (h ChannelHealth, err error) {
		var since int64
		err = from.Scan(&h.Failing, &since, &h.Error)
		h.Since = fromMilliseconds(since)
		return h, err
	}
	health, err := one(ctx, r.db, scan, `SELECT count(*) OVER (), min(since) OVER (), error FROM visto_outbox
		WHERE channel = $1 AND tries > 0 ORDER BY due DESC LIMIT 1`, name)
	if health.Name = name; errors.Is(err, ErrNotFound) {
		err = nil
	}
	return health, err
}

// Record returns one of the log's.
func (r Reader) Record(ctx context.Context, seq int64) (auditlog.Record, error) {
	return one(ctx, r.db, scanRecord, `SELECT `+recordColumns+` FROM visto_log WHERE seq = $1`, seq)
}
