package visto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

// This file has what the gate does with no caller waiting: it runs approved actions, and sweeps for passed deadlines.

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 15 * time.Second
	// resultAttempts take about 25 seconds.
	resultAttempts = 9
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

// start claims and runs an approved proposal in the background. Calling it twice does no harm, on one gate or on two,
// since only one claim is ever granted.
func (g *Gate) start(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running.Err() != nil || g.starting[id] {
		return
	}
	g.starting[id] = true
	g.work.Go(func() {
		g.claimAndRun(id)

		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.starting, id)
	})
}

// claimAndRun keeps trying while the application's directory or facts do not answer. The approval's expiry ends that.
func (g *Gate) claimAndRun(id string) {
	for pause := firstRetry; ; pause = min(2*pause, longestRetry) {
		p, err := g.write(g.running, change{id: id, command: lifecycle.Start{}})
		switch {
		case err == nil:
			g.run(p)
			return
		case errors.Is(err, errDirectory):
			g.warn("an approved action has to wait", err, "proposal", id)
		case errors.Is(err, approval.ErrUnavailable):
			// Its facts could not be fetched, which has been logged.
		case isRefusal(err):
			return
		default:
			// If the claim landed despite the error, nobody runs the action, and the proposal becomes unknown.
			g.warn("an approved action could not be started", err, "proposal", id)
			return
		}
		select {
		case <-time.After(pause):
		case <-g.running.Done():
			return
		}
	}
}

// run takes a proposal whose claim this gate has just committed. A crash from here on leaves it running, and then
// unknown. Nothing runs it again.
func (g *Gate) run(p lifecycle.Proposal) {
	ctx := context.WithoutCancel(g.running)
	timeout := g.definitions[p.Action].Timeout
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		g.storeResult(ctx, p.ID, g.perform(ctx, p, timeout))
	}()
	select {
	case <-finished:
	case <-time.After(timeout + lifecycle.Grace):
		// Close must not hang on a function that ignores its context.
	}
}

// perform is the only caller of an action's function. Unless the function says otherwise, the outcome is unknown.
func (g *Gate) perform(ctx context.Context, p lifecycle.Proposal, timeout time.Duration) (finish lifecycle.Finish) {
	finish.State = approval.Unknown
	defer func() {
		if cause := recover(); cause != nil {
			finish.Result = g.admitResult(nil, fmt.Errorf("the action panicked: %v", cause))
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

// storeResult retries, because a result is the one thing that cannot be had again.
func (g *Gate) storeResult(ctx context.Context, id string, finish lifecycle.Finish) {
	for attempt := 1; ; attempt++ {
		_, err := g.write(ctx, change{id: id, command: finish})
		// A refusal means that a person has resolved the proposal meanwhile. The result is kept beside their finding.
		if err == nil || isRefusal(err) {
			return
		}
		if attempt == resultAttempts {
			g.warn("a result could not be stored, so the outcome will be unknown", err,
				"proposal", id, "state", finish.State)
			return
		}
		time.Sleep(firstRetry << (attempt - 1))
	}
}

const (
	sweepEvery = 500 * time.Millisecond
	// writesAtOnce is enough to share commits, and few enough to leave room for callers.
	writesAtOnce = 32
)

// sweep does what nobody is asking for, until the gate closes. No guarantee rests on it, since every step applies the
// time itself.
func (g *Gate) sweep() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	wasFailing := false
	for {
		err := g.sweepOnce(g.running)
		if err != nil && !wasFailing && g.running.Err() == nil {
			g.warn("deadlines and approved actions are not being attended to", err)
		}
		wasFailing = err != nil
		select {
		case <-g.running.Done():
			return
		case <-ticker.C:
		}
	}
}

func (g *Gate) sweepOnce(ctx context.Context) error {
	if err := g.recordOverdue(ctx); err != nil {
		return err
	}
	if err := g.startApproved(ctx); err != nil {
		return err
	}
	return g.eraseOld(ctx)
}

// sweptProcess is the process whose proposals this gate looks after, or "" for those of all.
func (g *Gate) sweptProcess() string {
	if g.config.Guest {
		return g.process
	}
	return ""
}

func (g *Gate) recordOverdue(ctx context.Context) error {
	ids, err := g.store.Overdue(ctx, g.store.Now(), g.sweptProcess())
	if err != nil {
		return err
	}
	return g.writeEach(ctx, ids, lifecycle.Tick{})
}

// startApproved starts what was approved during a pause, or on a gate that then stopped.
func (g *Gate) startApproved(ctx context.Context) error {
	pauses, err := g.store.Pauses(ctx)
	if err != nil {
		return err
	}
	isPaused := func(name string, _ lifecycle.Definition) bool { return lifecycle.IsPaused(pauses, name) }
	unpaused := maps.Clone(g.definitions)
	maps.DeleteFunc(unpaused, isPaused)
	ids, err := g.store.Startable(ctx, unpaused, g.sweptProcess())
	if err != nil {
		return err
	}
	for _, id := range ids {
		g.start(id)
	}
	return nil
}

func (g *Gate) eraseOld(ctx context.Context) error {
	if g.config.Retention == 0 || g.config.Guest {
		return nil
	}
	ids, err := g.store.EndedBefore(ctx, g.store.Now().Add(-g.config.Retention))
	if err != nil {
		return err
	}
	return g.writeEach(ctx, ids, lifecycle.Erase{})
}

// writeEach gives the same command to each of some proposals.
func (g *Gate) writeEach(ctx context.Context, ids []string, command lifecycle.Command) error {
	var group errgroup.Group
	group.SetLimit(writesAtOnce)
	for _, id := range ids {
		group.Go(func() error {
			_, err := g.write(ctx, change{id: id, command: command})
			return err
		})
	}
	return group.Wait()
}
