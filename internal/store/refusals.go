package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/ratelimit"
)

// These many refusals of one kind are logged in a minute, so that a caller in a loop cannot fill the disk. Each kind
// has a limit of its own, so that a flood of invalid calls cannot hide an attempt at self-approval.
const (
	refusalsPerCaller = 60
	refusalsPerKind   = 600
)

// A refusalKind is what was attempted and why it was refused. Both are Visto's own words, so there are few kinds.
type refusalKind struct{ attempt, code string }

// refusalLimits decides which refusals are logged, and counts the others.
type refusalLimits struct {
	mu       sync.Mutex
	limits   map[refusalKind]*ratelimit.Limit
	unlogged map[refusalKind]int
}

// admit reports whether to log a refusal. If so, it also returns how many of its kind were left out before it.
func (l *refusalLimits) admit(kind refusalKind, caller string) (admitted bool, unlogged int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.limits == nil {
		l.limits = map[refusalKind]*ratelimit.Limit{}
		l.unlogged = map[refusalKind]int{}
	}
	if l.limits[kind] == nil {
		l.limits[kind] = &ratelimit.Limit{PerKey: refusalsPerCaller, Total: refusalsPerKind}
	}
	if !l.limits[kind].Allow(caller, time.Now()) {
		l.unlogged[kind]++
		return false, 0
	}
	unlogged = l.unlogged[kind]
	delete(l.unlogged, kind)
	return true, unlogged
}

func (l *refusalLimits) takeUnlogged() map[refusalKind]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := maps.Clone(l.unlogged)
	clear(l.unlogged)
	return taken
}

// countUnlogged adds refusals whose record, or whose count, could not be written.
func (l *refusalLimits) countUnlogged(kind refusalKind, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unlogged[kind] += count
}

// LogRefusal records a refused attempt, unless there have been too many of its kind. Those are counted, either in the
// next record of the kind or in a record of their own within a minute.
func (s *Store) LogRefusal(ctx context.Context, subject auditlog.Subject, details auditlog.Details) error {
	kind := refusalKind{attempt: fmt.Sprint(details["attempt"]), code: fmt.Sprint(details["code"])}
	admitted, unlogged := s.refusals.admit(kind, subject.Actor)
	if !admitted {
		return nil
	}
	if unlogged > 0 {
		details["unlogged_before"] = unlogged
	}
	subject.Event = auditlog.Refused
	s.report([]Event{{Subject: subject, Code: kind.code}})

	// A caller must not be able to stay off the record by hanging up.
	err := s.append(context.WithoutCancel(ctx), auditlog.Entry{Subject: subject, Details: details})
	if err != nil {
		s.refusals.countUnlogged(kind, unlogged+1)
	}
	return err
}

// logUnloggedEachMinute leaves at most a minute's counts to be lost in a crash.
func (s *Store) logUnloggedEachMinute(ctx context.Context) {
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.logUnlogged(ctx)
		}
	}
}

// logUnlogged records how many refusals of each kind have been left out. What it cannot write is kept for next time.
func (s *Store) logUnlogged(ctx context.Context) {
	counts := s.refusals.takeUnlogged()
	var entries []auditlog.Entry
	for kind, count := range counts {
		entries = append(entries, auditlog.Entry{
			Subject: auditlog.Subject{Event: auditlog.RefusalsUnlogged},
			Details: auditlog.Details{"attempt": kind.attempt, "code": kind.code, "count": count},
		})
	}
	if len(entries) == 0 || s.append(ctx, entries...) == nil {
		return
	}
	for kind, count := range counts {
		s.refusals.countUnlogged(kind, count)
	}
}

func (s *Store) append(ctx context.Context, entries ...auditlog.Entry) error {
	return s.Write(ctx, func(_ context.Context, tx *Tx) error { return tx.Append(entries...) })
}

// refusedRequestsBefore has the same condition as the index visto_log_refused_requests.
const refusedRequestsBefore = `SELECT seq FROM visto_log
	WHERE event = 'refused' AND proposal = '' AND action <> '' AND salt <> '' AND at < $1 ORDER BY at LIMIT $2`

// EraseRefusedRequests erases the texts of some of the requests that were refused before a time, and so never became a
// proposal with a retention of its own.
func (s *Store) EraseRefusedRequests(ctx context.Context, before time.Time) error {
	// Looking first leaves the writer alone while there is nothing to erase.
	due, err := all(ctx, s.db, scanValue[int64], refusedRequestsBefore, before.UnixMilli(), 1)
	if err != nil || len(due) == 0 {
		return err
	}
	return s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		const query = emptyRecords + ` WHERE seq IN (` + refusedRequestsBefore + `) RETURNING seq`
		emptied, err := all(ctx, tx.db, scanValue[int64], query, before.UnixMilli(), erasedAtOnce)
		if err != nil || len(emptied) == 0 {
			return err
		}
		slices.Sort(emptied)
		subject := auditlog.Subject{Event: auditlog.Erased}
		tx.erased = true
		return tx.Append(auditlog.Entry{Subject: subject, Details: auditlog.Details{auditlog.ErasedRecords: emptied}})
	})
}
