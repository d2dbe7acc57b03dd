// Package runqueue bounds how many proposals of one action a gate runs at once. A slot is taken before the claim, so a
// proposal that has to wait for one stays approved, and a crash loses nothing of it.
package runqueue

import (
	"slices"
	"sync"
)

// A Queue has one action's slots, and the proposals that wait for one.
type Queue struct {
	// limit is the number of slots, or zero for any number.
	limit int

	mu   sync.Mutex
	busy int
	// waiting is in the order of the ids, which begin with the time at which the proposal was made.
	waiting []string
	// known has the proposals that have been added and not forgotten, so that none is queued twice.
	known map[string]bool
}

// New returns a queue with a number of slots, or with zero one that never makes a proposal wait.
func New(limit int) *Queue { return &Queue{limit: limit, known: map[string]bool{}} }

func (q *Queue) hasFreeSlot() bool { return q.limit == 0 || q.busy < q.limit }

// Add queues an approved proposal, unless the queue knows it already.
func (q *Queue) Add(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.known[id] {
		return
	}
	q.known[id] = true
	at, _ := slices.BinarySearch(q.waiting, id)
	q.waiting = slices.Insert(q.waiting, at, id)
}

// Next takes a slot for the oldest proposal that waits. It reports false if none waits or no slot is free.
func (q *Queue) Next() (id string, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 || !q.hasFreeSlot() {
		return "", false
	}
	id = q.waiting[0]
	q.waiting = q.waiting[1:]
	q.busy++
	return id, true
}

// Forget lets a proposal that came from [Queue.Next] be added again.
func (q *Queue) Forget(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.known, id)
}

// takeSlot is for a proposal that has only just been approved. It fails if that would pass one that is waiting.
func (q *Queue) takeSlot() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) > 0 || !q.hasFreeSlot() {
		return false
	}
	q.busy++
	return true
}

// FreeSlot gives back a slot that came from [Queue.Next] or [Reservation.Take].
func (q *Queue) FreeSlot() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.busy--
}

// A Reservation is one write's slot, for the claim that shares its commit. The zero Reservation never gets one.
type Reservation struct {
	// Queues are those of all actions, by name.
	Queues map[string]*Queue
	// Held is the queue whose slot has been taken, if any.
	Held *Queue
}

// Take reports whether the write has a slot for the action. It never waits, and a transaction that is run again gets
// the same slot, so it may be called while the database is locked.
func (r *Reservation) Take(action string) bool {
	queue := r.Queues[action]
	if r.Held == nil && queue != nil && queue.takeSlot() {
		r.Held = queue
	}
	return r.Held != nil
}
