package store

import (
	"context"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

// This file has what `visto check` reads to hold a configuration against the database. Nothing here migrates, so the
// database may have an older format than this build writes.

// Waiting is the proposals that have not started, and were made under one definition of an action.
type Waiting struct {
	Action     string
	Definition string
	// EffectHash is the definition's, or "" if that is not known.
	EffectHash string
	Count      int
}

// firstFormatWithEffects is the first that has the table visto_definitions.
const firstFormatWithEffects = 7

// WaitingByDefinition counts the proposals that have not started.
func (r Reader) WaitingByDefinition(ctx context.Context) ([]Waiting, error) {
	scan := func(from row) (Waiting, error) {
		var waiting Waiting
		err := from.Scan(&waiting.Action, &waiting.Definition, &waiting.Count)
		return waiting, err
	}
	const query = `SELECT action, definition, count(*) FROM visto_proposals WHERE state IN ` + unstartedStates + `
		GROUP BY action, definition`
	found, err := all(ctx, r.db, scan, query)
	if err != nil {
		return nil, err
	}
	format, err := schemaVersion(ctx, r.db)
	if err != nil {
		return nil, err
	}
	if format < firstFormatWithEffects {
		return found, nil
	}
	for i := range found {
		found[i].EffectHash, err = r.EffectHash(ctx, found[i].Definition)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// LogSizeAt returns how many records the log had just before a time. The log is in the order of time, so a binary
// search finds that without an index.
func (r Reader) LogSizeAt(ctx context.Context, at time.Time) (int64, error) {
	high, err := r.LogSize(ctx)
	if err != nil {
		return 0, err
	}
	low := int64(0)
	for low < high {
		middle := (low + high + 1) / 2
		written, err := one(ctx, r.db, scanValue[int64], `SELECT at FROM visto_log WHERE seq = $1`, middle)
		if err != nil {
			return 0, err
		}
		if written < at.UnixMilli() {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low, nil
}

// LogPage returns the next few records after a number. Unlike [Reader.Log] it holds no snapshot, so a long reading
// does not keep the database from clearing old rows.
func (r Reader) LogPage(ctx context.Context, after int64) ([]auditlog.Record, error) {
	return recordsAfter(ctx, r.db, after, recordsPerRead)
}
