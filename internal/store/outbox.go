package store

import (
	"context"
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

// Channels returns the settings of each channel that is in force, by name.
func (r Reader) Channels(ctx context.Context) (map[string]string, error) {
	type channel struct{ name, settings string }
	scan := func(from row) (channel, error) {
		var c channel
		err := from.Scan(&c.name, &c.settings)
		return c, err
	}
	channels, err := all(ctx, r.db, scan, `SELECT name, settings FROM visto_channels`)
	if err != nil {
		return nil, err
	}
	settings := map[string]string{}
	for _, c := range channels {
		settings[c.name] = c.settings
	}
	return settings, nil
}

// OpenChannel puts a channel's settings in force. A new channel starts at the present end of the log.
func (tx *OutboxTx) OpenChannel(ctx context.Context, name, settings string) error {
	const query = `INSERT INTO visto_channels (name, settings, queued) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET settings = excluded.settings`
	return tx.whole.exec(ctx, query, name, settings, tx.whole.head.Size)
}

// RenameChannel keeps the channel's place in the log, and its notices. A wait that the old receiver asked for ends.
func (tx *OutboxTx) RenameChannel(ctx context.Context, from, to string) error {
	return tx.whole.send(ctx,
		Statement{SQL: `UPDATE visto_channels SET name = $2, waits_until = 0 WHERE name = $1`, Args: []any{from, to}},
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

// Unqueued returns the next of the log's records that a channel has not looked at. It returns none unless the channel
// is in force with these settings.
func (r Reader) Unqueued(ctx context.Context, channel, settings string, limit int) ([]auditlog.Record, error) {
	const query = `SELECT queued FROM visto_channels WHERE name = $1 AND settings = $2`
	queued, err := all(ctx, r.db, scanValue[int64], query, channel, settings)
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

// DueNotices returns the channel's most overdue notices. It returns none while the channel waits, or unless it is in
// force with these settings.
func (r Reader) DueNotices(ctx context.Context, channel, settings string, now time.Time, limit int) ([]Notice, error) {
	const query = `SELECT channel, seq, kind, recipient, since, tries FROM visto_outbox
		WHERE channel = $1 AND due <= $2
		AND EXISTS (SELECT 1 FROM visto_channels WHERE name = $1 AND waits_until <= $2 AND settings = $3)
		ORDER BY due, seq LIMIT $4`
	return all(ctx, r.db, scanNotice, query, channel, now.UnixMilli(), settings, limit)
}

func scanNotice(from row) (Notice, error) {
	var n Notice
	var since int64
	err := from.Scan(&n.Channel, &n.Seq, &n.Kind, &n.Recipient, &since, &n.Tries)
	n.Since = fromMilliseconds(since)
	return n, err
}

// Postpone puts a notice off, and counts a failure if there is one. A notice has an error only while it waits for
// another try, and none while a node is sending it.
func (tx *OutboxTx) Postpone(ctx context.Context, n Notice, by time.Duration, failure string) error {
	due := tx.Time.Add(by).UnixMilli()
	if failure == "" {
		return tx.whole.exec(ctx, `UPDATE visto_outbox SET due = $5, error = ''`+whereNotice, n.key(due)...)
	}
	const query = `UPDATE visto_outbox SET due = $5, tries = tries + 1, error = $6` + whereNotice
	return tx.whole.exec(ctx, query, n.key(due, failure)...)
}

// Dequeue removes a notice.
func (tx *OutboxTx) Dequeue(ctx context.Context, n Notice) error {
	return tx.whole.exec(ctx, `DELETE FROM visto_outbox`+whereNotice, n.key()...)
}

// DelayChannel keeps every node from sending on a channel for a time. It never shortens a wait.
func (tx *OutboxTx) DelayChannel(ctx context.Context, name string, by time.Duration) error {
	const query = `UPDATE visto_channels SET waits_until = $2 WHERE name = $1 AND waits_until < $2`
	return tx.whole.exec(ctx, query, name, tx.Time.Add(by).UnixMilli())
}

// RecordFailure keeps a channel's last failure, which outlasts the notice that met it.
func (tx *OutboxTx) RecordFailure(ctx context.Context, name, failure string) error {
	const query = `UPDATE visto_channels
		SET error = $2, failing_since = CASE WHEN error = '' THEN $3 ELSE failing_since END WHERE name = $1`
	return tx.whole.exec(ctx, query, name, failure, tx.Time.UnixMilli())
}

// RecordSuccess clears a channel's failure, and makes its failed notices due at once. That happens only once to each
// notice. Otherwise those that the receiver always refuses would all be sent again after every success.
//
// It does nothing while the channel waits, since the delivery then began before the receiver asked for that.
func (tx *OutboxTx) RecordSuccess(ctx context.Context, name string) error {
	now := tx.Time.UnixMilli()
	const clearFailure = `UPDATE visto_channels SET error = '', failing_since = 0
		WHERE name = $1 AND error <> '' AND waits_until <= $2 RETURNING name`
	recovered, err := all(ctx, tx.db, scanValue[string], clearFailure, name, now)
	if err != nil || len(recovered) == 0 {
		return err
	}
	const retry = `UPDATE visto_outbox SET due = $2, retried_early = 1
		WHERE channel = $1 AND due > $2 AND error <> '' AND retried_early = 0`
	return tx.whole.exec(ctx, retry, name, now)
}

// RetryNewest makes the channel's newest failed notice due at once.
func (tx *OutboxTx) RetryNewest(ctx context.Context, name string) error {
	const query = `UPDATE visto_outbox SET due = $2 WHERE channel = $1 AND due > $2 AND error <> ''
		AND seq = (SELECT max(seq) FROM visto_outbox WHERE channel = $1 AND error <> '')`
	return tx.whole.exec(ctx, query, name, tx.Time.UnixMilli())
}

// ChannelHealth says how a channel stands.
type ChannelHealth struct {
	Name string
	// Error is the last failure since a delivery succeeded, if there is one, and Since is the time of the first.
	Error string
	Since time.Time
	// WaitsUntil is zero unless the receiver has asked for a wait that has not yet ended.
	WaitsUntil time.Time
	// Backlog counts the notices that should have gone out by now, and Age is that of the oldest. Failing counts those
	// of them that have been tried.
	Backlog int
	Age     time.Duration
	Failing int
}

// ChannelHealth returns that of each channel in force.
func (r Reader) ChannelHealth(ctx context.Context, now time.Time) ([]ChannelHealth, error) {
	const query = `SELECT name, c.error, failing_since, waits_until,
			count(o.seq), coalesce(min(o.since), $1), count(CASE WHEN o.tries > 0 THEN 1 END)
		FROM visto_channels c LEFT JOIN visto_outbox o ON o.channel = name AND o.since <= $1
		GROUP BY name, c.error, failing_since, waits_until ORDER BY name`
	scan := func(from row) (ChannelHealth, error) {
		var health ChannelHealth
		var since, waitsUntil, oldest int64
		err := from.Scan(&health.Name, &health.Error, &since, &waitsUntil, &health.Backlog, &oldest, &health.Failing)
		health.Since = fromMilliseconds(since)
		health.Age = time.Duration(now.UnixMilli()-oldest) * time.Millisecond
		if waitsUntil > now.UnixMilli() {
			health.WaitsUntil = fromMilliseconds(waitsUntil)
		}
		return health, err
	}
	return all(ctx, r.db, scan, query, now.UnixMilli())
}
