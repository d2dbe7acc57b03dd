package visto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/runerror"
	"github.com/visto/visto/internal/runqueue"
	"github.com/visto/visto/internal/store"
)

// This file claims and runs the approved proposals of the actions that the gate runs itself.

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 15 * time.Second
)

// beginWork reports whether the gate may still start something. If so, Close waits for a call of g.work.Done.
func (g *Gate) beginWork() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running.Err() != nil {
		return false
	}
	g.work.Add(1)
	return true
}

// start has an approved proposal claimed and run in the background, once its action has a free slot. Calling it twice
// does no harm, on one gate or on two, since only one claim is ever granted.
func (g *Gate) start(action, id string) {
	if queue := g.queues[action]; queue != nil && !g.isDamaged(id) {
		queue.Add(id)
		g.fillSlots(queue)
	}
}

func (g *Gate) freeSlot(queue *runqueue.Queue) {
	queue.FreeSlot()
	g.fillSlots(queue)
}

// fillSlots gives each free slot to the oldest proposal that waits.
func (g *Gate) fillSlots(queue *runqueue.Queue) {
	for g.beginWork() {
		id, ok := queue.Next()
		if !ok {
			g.work.Done()
			return
		}
		go func() {
			defer g.work.Done()
			g.claimAndRun(queue, id)
		}()
	}
}

// claimAndRun is given a slot, and gives it back. If the claim fails, the proposal stays approved and a sweep queues
// it again. That goes on until the approval expires.
func (g *Gate) claimAndRun(queue *runqueue.Queue, id string) {
	p, err := g.write(g.running, change{id: id, command: lifecycle.Start{}})
	if err == nil {
		queue.Forget(id)
		g.run(g.noteRun(&p))
		return
	}
	g.freeSlot(queue)

	switch {
	case errors.Is(err, store.ErrDamaged):
		g.noteDamaged(id, err)
	case !isRefusal(err):
		// If a claim landed despite the error, nobody runs the action, and the proposal becomes unknown.
		g.warn("an approved action could not be started", err, "proposal", id)
	case !errors.Is(err, approval.ErrUnavailable):
		// It has been claimed elsewhere, paused or ended.
		queue.Forget(id)
		return
	}
	// Something is down, such as the application's facts. The longer that has lasted, the less often it is tried. The
	// proposal holds no slot meanwhile, so it keeps no other waiting.
	pause := time.Second
	if !p.UpdatedAt.IsZero() {
		pause = min(g.store.Now().Sub(p.UpdatedAt), longestRetry)
	}
	time.AfterFunc(pause, func() { queue.Forget(id) })
}

// An ownRun is a proposal that this gate has claimed, until its result is stored. It lets [Gate.Wait] skip a read that
// could only say "running", and has no part in what may run.
type ownRun struct {
	proposal *lifecycle.Proposal
	over     chan struct{}
}

func (g *Gate) noteRun(claimed *lifecycle.Proposal) ownRun {
	own := ownRun{proposal: claimed, over: make(chan struct{})}
	g.ownRuns.Store(claimed.ID, own)
	return own
}

// run takes a proposal whose claim this gate has just committed, and frees its slot. A crash from here on leaves it
// running, and then unknown. Nothing runs it again.
func (g *Gate) run(own ownRun) {
	p := own.proposal
	defer close(own.over)
	defer g.ownRuns.Delete(p.ID)

	ctx := context.WithoutCancel(g.running)
	timeout := g.definitions[p.Action].Timeout
	finished := make(chan lifecycle.Finish, 1)
	go func() { finished <- g.perform(ctx, *p, timeout) }()

	select {
	case finish := <-finished:
		g.freeSlot(g.queues[p.Action])
		g.storeResult(ctx, p.ID, finish)
	case <-time.After(timeout + lifecycle.Grace):
		// The function ignores its context. Neither the queue nor Close may hang on it, but its result is still wanted.
		g.freeSlot(g.queues[p.Action])
		go func() { g.storeResult(ctx, p.ID, <-finished) }()
	}
}

// perform is the only caller of an action's function. Unless the function says otherwise, the outcome is unknown.
func (g *Gate) perform(ctx context.Context, p lifecycle.Proposal, timeout time.Duration) (finish lifecycle.Finish) {
	finish.State = approval.Unknown
	defer func() {
		if cause := recover(); cause != nil {
			finish.Result = g.admitResult(nil, fmt.Errorf("%s: %v", runerror.Panicked, cause))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	output, err := g.actions[p.Action].Run(ctx, callOf(p))
	if err == nil {
		finish.State = approval.Succeeded
	} else if hadNoEffect(err) {
		finish.State = approval.Failed
	}
	finish.Result = g.admitResult(encodeOutput(output), err)
	return finish
}

func callOf(p lifecycle.Proposal) Call[json.RawMessage] {
	return Call[json.RawMessage]{
		ID:        p.ID,
		Digest:    p.Digest,
		Proposer:  p.Proposer,
		Scope:     p.Scope,
		Arguments: slices.Clone(p.Arguments),
	}
}

// encodeOutput cannot refuse, since the action has run whatever it returned.
func encodeOutput(output any) []byte {
	if output == nil {
		return nil
	}
	encoded, err := encodeValue(output)
	if err != nil {
		return []byte("the output cannot be written as JSON: " + err.Error())
	}
	return encoded
}

// longestResultRetry is short, so that a result is stored soon after the database is back.
const longestResultRetry = 2 * time.Second

// storeResult tries for as long as the gate is open, because a result is the one thing that cannot be had again. It is
// taken even if the proposal has become unknown meanwhile.
func (g *Gate) storeResult(ctx context.Context, id string, finish lifecycle.Finish) {
	err := g.tryResult(ctx, id, finish)
	if err == nil {
		return
	}
	g.warn("a result could not be stored, and is kept until it can be", err, "proposal", id, "state", finish.State)
	g.unstoredResults.Add(1)
	defer g.unstoredResults.Add(-1)

	for pause := firstRetry; err != nil && g.running.Err() == nil; pause = min(2*pause, longestResultRetry) {
		select {
		case <-time.After(pause):
		case <-g.running.Done():
			// The gate is closing, so the next try is the last.
		}
		err = g.tryResult(ctx, id, finish)
	}
	if err != nil {
		g.warn("a result is lost as the gate closes, so the outcome will be unknown", err,
			"proposal", id, "state", finish.State)
	}
}

// tryResult returns an error only if another try could succeed.
func (g *Gate) tryResult(ctx context.Context, id string, finish lifecycle.Finish) error {
	_, err := g.write(ctx, change{id: id, command: finish})
	if errors.Is(err, store.ErrDamaged) {
		g.noteDamaged(id, err)
		return nil
	}
	if isRefusal(err) {
		// A person has resolved the proposal meanwhile, and the result is kept beside their finding.
		return nil
	}
	return err
}
