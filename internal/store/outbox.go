package store

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

// A Notice waits in the outbox until it is delivered.
type Notice struct {
	Channel string
	// Seq is the number of the log record that it tells of.
	Seq             int64
	Kind, Recipient string
	// Since is when it first fell due.
	Since time.Time
	Tries int
}

// whereNotice takes the first four parameters, which [Notice.key] gives.
const whereNotice = ` WHERE channel = $1 AND seq = $2 AND kind = $3 AND recipient = $4`

func (n Notice) key(further ...any) []any {
	return append([]any{n.Channel, n.Seq, n.Kind, n.Recipient}, further...)
}

// Channels returns the names of those that have been opened.
func (r Reader) Channels(ctx context.Context) ([]string, error) {
	return all(ctx, r.db, scanValue[string], `SELECT name FROM visto_channels ORDER BY name`)
}

// OpenChannel makes a new channel start at the present end of the log.
func (tx *OutboxTx) OpenChannel(ctx context.Context, name string) error {
	const query = `INSERT INTO visto_channels (name, queued) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	return tx.whole.exec(ctx, query, name, tx.whole.head.Size)
}

// RenameChannel keeps the channel's place in the log, and its notices.
func (tx *OutboxTx) RenameChannel(ctx context.Context, from, to string) error {
	return tx.whole.send(ctx,
		Statement{SQL: `UPDATE visto_channels SET name = $2 WHERE name = $1`, Args: []any{from, to}},
		Statement{SQL: `UPDATE visto_outbox SET channel = $2 WHERE channel = $1`, Args: []any{from, to}},
	)
}

// CloseChannel removes a channel with its notices.
func (tx *OutboxTx) CloseChannel(ctx context.Context, name string) error {
	return tx.whole.send(ctx,
		Statement{SQL: `DELETE FROM visto_channels WHERE name = $1`, Args: []any{name}},
		Statement{SQL: `DELETE FROM visto_outbox WHERE channel = $1`, Args: []any{name}},
	)
}

// Unqueued returns the next of the log's records that a channel has not looked at.
func (r Reader) Unqueued(ctx context.Context, channel string, limit int) ([]auditlog.Record, error) {
	queued, err := all(ctx, r.db, scanValue[int64], `SELECT queued FROM visto_channels WHERE name = $1`, channel)
	if err != nil || len(queued) == 0 {
		return nil, err
	}
	return recordsAfter(ctx, r.db, queued[0], limit)
}

// Queue adds the notices that follow from the log up to a record, and moves the channel on to that record.
func (tx *OutboxTx) Queue(ctx context.Context, channel string, upTo int64, notices []Notice) error {
	const insert = `INSERT INTO visto_outbox (channel, seq, kind, recipient, since, due, tries, error)
		VALUES ($1, $2, $3, $4, $5, $5, 0, '')`
	for _, n := range notices {
		if err := tx.whole.exec(ctx, insert, channel, n.Seq, n.Kind, n.Recipient, n.Since.UnixMilli()); err != nil {
			return err
		}
	}
	return tx.whole.exec(ctx, `UPDATE visto_channels SET queued = $2 WHERE name = $1`, channel, upTo)
}

// DueNotice returns the channel's most overdue notice, or [ErrNotFound].
func (r Reader) DueNotice(ctx context.Context, channel string, now time.Time) (Notice, error) {
	const query = `SELECT channel, seq, kind, recipient, since, tries FROM visto_outbox
		WHERE channel = $1 AND due <= $2 ORDER BY due, seq LIMIT 1`
	return one(ctx, r.db, scanNotice, query, channel, now.UnixMilli())
}

func scanNotice(from row) (Notice, error) {
	var n Notice
	var since int64
	err := from.Scan(&n.Channel, &n.Seq, &n.Kind, &n.Recipient, &since, &n.Tries)
	n.Since = fromMilliseconds(since)
	return n, err
}

// Postpone puts a notice off, and counts a failure if there is one.
func (tx *OutboxTx) Postpone(ctx context.Context, n Notice, by time.Duration, failure string) error {
	due := tx.Time.Add(by).UnixMilli()
	if failure == "" {
		return tx.whole.exec(ctx, `UPDATE visto_outbox SET due = $5`+whereNotice, n.key(due)...)
	}
	const query = `UPDATE visto_outbox SET due = $5, tries = tries + 1, error = $6` + whereNotice
	return tx.whole.exec(ctx, query, n.key(due, failure)...)
}

// Dequeue removes a notice.
func (tx *OutboxTx) Dequeue(ctx context.Context, n Notice) error {
	return tx.whole.exec(ctx, `DELETE FROM visto_outbox`+whereNotice, n.key()...)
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
	const query = `SELECT count(*) OVER (), min(since) OVER (), error FROM visto_outbox
		WHERE channel = $1 AND tries > 0 ORDER BY due DESC LIMIT 1`
	health := ChannelHealth{Name: name}
	var since int64
	_, err := one(ctx, r.db, scanInto(&health.Failing, &since, &health.Error), query, name)
	if errors.Is(err, ErrNotFound) {
		return health, nil
	}
	health.Since = fromMilliseconds(since)
	return health, err
}
