package store

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/visto/visto/internal/lifecycle"
)

const (
	// anything can be watched in place of one proposal.
	anything = "anything"
	// everyProposal is what a pause touches.
	everyProposal = "every"
)

// A Signal says that a commit may have changed a proposal. If this process has
// ended it, the signal is that proposal, which is as good as a read. Otherwise it is nil.
type Signal = *lifecycle.Proposal

type watchers struct {
	mu   sync.Mutex
	byID map[string][]chan Signal
}

// Watch signals after each commit, by any process, that may have changed the
// proposal. Watch first and read second, or a change can fall between the two.
func (s *Store) Watch(id string) (changed <-chan Signal, stop func()) {
	w, signal := &s.watchers, make(chan Signal, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID == nil {
		w.byID = map[string][]chan Signal{}
	}
	w.byID[id] = append(w.byID[id], signal)
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byID[id] = slices.DeleteFunc(w.byID[id], func(c chan Signal) bool { return c == signal })
		if len(w.byID[id]) == 0 {
			delete(w.byID, id)
		}
	}
}

func (w *watchers) wake(ids []string, committed map[string]*held) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Contains(ids, everyProposal) {
		ids = slices.Collect(maps.Keys(w.byID))
	} else if len(ids) > 0 {
		ids = append(ids, anything)
	}
	for _, id := range ids {
		var ended Signal
		if p := committed[id]; p != nil && !p.State.Open() {
			ended = &p.Proposal
		}
		for _, signal := range w.byID[id] {
			nudge(signal, ended)
		}
	}
}

func (w *watchers) idle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.byID) == 0
}

func nudge(signal chan Signal, ended Signal) {
	select {
	case signal <- ended:
	default:
	}
}

// followOthers reads the log's tail to learn what other processes changed
// meanwhile. Its cost grows with the changes, not with the waiters.
func (s *Store) followOthers(ctx context.Context) {
	driver, hinted := s.database.driver, make(chan Signal, 1)
	if driver.Listen != nil {
		hint := func(size int64) {
			if size > s.followed.Load() {
				nudge(hinted, nil)
			}
		}
		s.background.Go(func() { driver.Listen(ctx, hint) })
	}
	poll := time.NewTicker(driver.Poll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			_, _ = s.readClock(ctx) // the last reading serves until one succeeds
		case <-hinted:
		}
		// After an error followed stays where it is, and the next poll catches up.
		size, err := logSize(ctx, s.db)
		if err != nil {
			continue
		}
		seen := s.followed.Load()
		if size > seen && !s.watchers.idle() {
			ids, err := all(ctx, s.db, scanValue[string], `SELECT DISTINCT CASE WHEN event = 'resumed' THEN '`+everyProposal+`' ELSE proposal END
				FROM visto_log WHERE seq > $1 AND seq <= $2`, seen, size)
			if err != nil {
				continue
			}
			s.watchers.wake(ids, nil)
		}
		if size > seen {
			s.followed.CompareAndSwap(seen, size)
		}
	}
}
