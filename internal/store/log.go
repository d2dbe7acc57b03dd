package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Refusals logged in a minute, so that a caller in a loop cannot fill the disk.
const (
	refusalsPerCaller = 60
	refusalsInAll     = 600
)

const (
	recordColumns  = `seq, at, event, proposal, action, revision, digest, state, actor, actor_kind, method, details_hash, hash, salt, details`
	recordsPerRead = 100
)

var intoLog = &insertion{into: `visto_log (` + recordColumns + `)`}

// Append adds entries to the log.
func (tx *Tx) Append(entries ...auditlog.Entry) error {
	for _, entry := range entries {
		r, err := tx.head.Append(entry, tx.Time, rand.Text())
		if err != nil {
			return err
		}
		tx.records = append(tx.records, []any{
			r.Seq, tx.Time.UnixMilli(), string(r.Event), r.Proposal, r.Action, int64(r.Revision), r.Digest, string(r.State),
			r.Actor, string(r.ActorKind), r.Method, r.DetailsHash, r.Hash, r.Salt, string(r.Details),
		})
		tx.touched = append(tx.touched, r.Proposal)
	}
	return nil
}

// LogRefusal works as [Store.LogRefusal] does, for an attempt that concerns no proposal.
func (r Refusals) LogRefusal(ctx context.Context, by approval.Principal, details auditlog.Details) error {
	return r.store.LogRefusal(ctx, auditlog.Subject{}.By(by), details)
}

// LogRefusal records a refused attempt, unless there have been too many. The
// next one that is recorded says how many were left out.
func (s *Store) LogRefusal(ctx context.Context, subject auditlog.Subject, details auditlog.Details) error {
	if !s.refusals.Allow(subject.Actor, time.Now()) {
		s.unlogged.Add(1)
		return nil
	}
	if unlogged := s.unlogged.Swap(0); unlogged > 0 {
		details["unlogged_before"] = unlogged
	}
	subject.Event = auditlog.Refused
	s.report([]Event{{Subject: subject, Code: fmt.Sprint(details["code"])}})
	// A caller who hangs up does not thereby stay off the record.
	return s.Write(context.WithoutCancel(ctx), func(_ context.Context, tx *Tx) error {
		return tx.Append(auditlog.Entry{Subject: subject, Details: details})
	})
}

func scanRecord(from row) (r auditlog.Record, err error) {
	var at int64
	err = from.Scan(&r.Seq, &at, &r.Event, &r.Proposal, &r.Action, &r.Revision, &r.Digest, &r.State,
		&r.Actor, &r.ActorKind, &r.Method, &r.DetailsHash, &r.Hash, &r.Salt, (*[]byte)(&r.Details))
	r.At = fromMilliseconds(at).Format(auditlog.TimeLayout)
	return r, err
}

// History returns one proposal's records.
func (r Reader) History(ctx context.Context, id string) ([]auditlog.Record, error) {
	return all(ctx, r.db, scanRecord, `SELECT `+recordColumns+` FROM visto_log WHERE proposal = $1 ORDER BY seq`, id)
}

// Checkpoint returns the signed head of the log, unchecked.
func (r Reader) Checkpoint(ctx context.Context) (string, error) {
	return one(ctx, r.db, scanValue[string], `SELECT checkpoint FROM visto_head`)
}

func logSize(ctx context.Context, db querier) (int64, error) {
	return one(ctx, db, scanValue[int64], `SELECT size FROM visto_head`)
}

// RecordsAfter returns the later records of some events.
func (r Reader) RecordsAfter(ctx context.Context, seq int64, events ...auditlog.Event) ([]auditlog.Record, error) {
	list, args := inList(events)
	return all(ctx, r.db, scanRecord, fmt.Sprintf(`SELECT %s FROM visto_log WHERE event IN %s AND seq > $%d ORDER BY seq`, recordColumns, list, len(args)+1), append(args, seq)...)
}

// Log yields the whole log, with its checkpoint on the last record. It reads one
// snapshot, since an erasure changes earlier records. No write waits for it.
func (r Reader) Log(ctx context.Context) iter.Seq2[auditlog.Record, error] {
	return func(yield func(auditlog.Record, error) bool) {
		snapshot, err := r.readers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err == nil {
			defer func() { _ = snapshot.Rollback() }()
			err = readLog(ctx, snapshot, yield)
		}
		if err != nil {
			yield(auditlog.Record{}, err)
		}
	}
}

func readLog(ctx context.Context, db querier, yield func(auditlog.Record, error) bool) error {
	// The end comes from the rows, so that one put outside the chain is seen.
	var last int64
	checkpoint, err := one(ctx, db, func(from row) (checkpoint string, err error) {
		err = from.Scan(&checkpoint, &last)
		return checkpoint, err
	}, `SELECT checkpoint, (SELECT coalesce(max(seq), 0) FROM visto_log) FROM visto_head`)
	for after := int64(math.MinInt64); err == nil; {
		var records []auditlog.Record
		records, err = all(ctx, db, scanRecord, `SELECT `+recordColumns+` FROM visto_log WHERE seq > $1 ORDER BY seq LIMIT $2`, after, recordsPerRead)
		for _, record := range records {
			if after = record.Seq; after == last {
				record.Checkpoint = checkpoint
			}
			if !yield(record, nil) {
				return nil
			}
		}
		if len(records) < recordsPerRead {
			break
		}
	}
	return err
}
