package store

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
)

// This file tells the rest of the process of commits: those of its own writer, and those of other processes.

// These stand in place of a proposal's id.
const (
	// anything is watched by those who want to hear of every addition to the log.
	anything = "anything"
	// everyProposal is what a change of the pauses touches.
	everyProposal = "every"
)

// A Signal says that a commit may have changed a proposal. If this process has ended the proposal, the signal is that
// proposal, which saves reading it. Otherwise it is nil.
type Signal = *lifecycle.Proposal

type watchers struct {
	mu   sync.Mutex
	byID map[string][]chan Signal
}

// Watch signals after each commit, by any process, that may have changed the proposal. Watch first and read second, or
// a change can fall between the two.
func (s *Store) Watch(id string) (changed <-chan Signal, stop func()) {
	signals := make(chan Signal, 1)
	s.watchers.add(id, signals)
	return signals, func() { s.watchers.remove(id, signals) }
}

func (w *watchers) add(id string, signals chan Signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID == nil {
		w.byID = map[string][]chan Signal{}
	}
	w.byID[id] = append(w.byID[id], signals)
}

func (w *watchers) remove(id string, signals chan Signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.byID[id] = slices.DeleteFunc(w.byID[id], func(other chan Signal) bool { return other == signals })
	if len(w.byID[id]) == 0 {
		delete(w.byID, id)
	}
}

func (w *watchers) isEmpty() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.byID) == 0
}

// wake signals to those who watch the ids. After a commit by this process, committed has the proposals.
func (w *watchers) wake(ids []string, committed map[string]*txProposal) {
	if len(ids) == 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Contains(ids, everyProposal) {
		ids = slices.Collect(maps.Keys(w.byID))
	} else {
		ids = append(ids, anything)
	}
	for _, id := range ids {
		var ended Signal
		if p := committed[id]; p != nil && !p.State.Open() {
			ended = &p.Proposal
		}
		for _, signals := range w.byID[id] {
			signalOnce(signals, ended)
		}
	}
}

// signalOnce never waits. If a signal is unread, its reader is going to look anyway.
func signalOnce(signals chan Signal, signal Signal) {
	select {
	case signals <- signal:
	default:
	}
}

// followOthers learns from the end of the log what other processes have changed. Its cost grows with the changes, and
// not with the number of watchers.
func (s *Store) followOthers(ctx context.Context) {
	hinted := make(chan Signal, 1)
	if s.listen != nil {
		hint := func(size int64) {
			if size > s.followed.Load() {
				signalOnce(hinted, nil)
			}
		}
		s.background.Go(func() { s.listen(ctx, hint) })
	}
	poll := time.NewTicker(s.database.driver.Poll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			// If this fails, the last reading serves until one succeeds.
			_ = s.readClock(ctx)
		case <-hinted:
		}
		// If this fails, s.followed stays where it is, and the next poll catches up.
		_ = s.followLog(ctx)
	}
}

func (s *Store) followLog(ctx context.Context) error {
	size, err := s.LogSize(ctx)
	if err != nil {
		return err
	}
	seen := s.followed.Load()
	if size <= seen {
		return nil
	}
	if !s.watchers.isEmpty() {
		const query = `SELECT DISTINCT CASE WHEN event = $3 THEN $4 ELSE proposal END
			FROM visto_log WHERE seq > $1 AND seq <= $2`
		ids, err := all(ctx, s.db, scanValue[string], query, seen, size, string(auditlog.Resumed), everyProposal)
		if err != nil {
			return err
		}
		s.watchers.wake(ids, nil)
	}
	s.followed.CompareAndSwap(seen, size)
	return nil
}

// WarnTo sends the store's warnings to warn, in place of [slog.Default].
func (s *Store) WarnTo(warn Warn) { s.warnTo.Store(&warn) }

func (s *Store) warn(message string, err error) {
	warn := s.warnTo.Load()
	if warn == nil {
		slog.Error(message, "error", err)
		return
	}
	(*warn)(message, err)
}

// An Observer hears of this process's proposals and refusals. It runs in the writer, so it must never wait for
// anything, not even for a line to be written to standard error.
type Observer func(Event)

// An Event is what an [Observer] hears. It has none of a proposal's texts.
type Event struct {
	auditlog.Subject
	// Waited is how long the proposal's revision had stood.
	Waited time.Duration
	// Code is set for a refusal.
	Code string
}

// Observe sets the one observer.
func (s *Store) Observe(observer Observer) { s.observer.Store(&observer) }

func (s *Store) report(events []Event) {
	observer := s.observer.Load()
	if observer == nil {
		return
	}
	for _, event := range events {
		(*observer)(event)
	}
}
