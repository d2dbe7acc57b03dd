package toolcall

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/approval"
)

// A WaitFunc returns a proposal once it is ready. If ctx ends first, it returns the proposal as last seen, with ctx's
// error. The Wait method of a client.Client is one, and [WaitAs] makes one from a gate in this process.
type WaitFunc func(ctx context.Context, id string) (approval.Proposal, error)

// WaitAs returns a function that waits on the gate in the agent's name.
func WaitAs(gate Gate, agent approval.Principal) WaitFunc {
	return func(ctx context.Context, id string) (approval.Proposal, error) {
		return gate.Wait(ctx, agent, id)
	}
}

// AwaitOptions tell [Await] how to follow a proposal. Only Wait is required.
type AwaitOptions struct {
	Wait WaitFunc
	// Check is given the proposal, as last seen, before each wait, and never one that is ready. It may report
	// progress, ask a person for a decision or cancel the proposal. An error from it ends Await.
	Check func(approval.Proposal) error
	// Interval is the longest time between two calls of Check. If it is zero, Check is called at most once.
	Interval time.Duration
}

// Await follows a proposal that was just made or read until it is [approval.Proposal.Ready]. Every way in for a model
// waits with this one loop.
//
// It always returns the proposal as last seen, even with an error. If ctx ends first, the error is ctx's and the
// proposal stays open, because Await cancels nothing. A caller that must see the end even after an interruption
// passes a context that is never canceled, and cancels the proposal in Check.
func Await(ctx context.Context, p approval.Proposal, options AwaitOptions) (approval.Proposal, error) {
	for !p.Ready() {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		if options.Check != nil {
			if err := options.Check(p); err != nil {
				return p, err
			}
		}
		seen, err := options.waitOnce(ctx, p.ID)
		if seen.ID != "" {
			p = seen
		}
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

// waitOnce waits for at most one interval, whose end is not an error.
func (o AwaitOptions) waitOnce(ctx context.Context, id string) (approval.Proposal, error) {
	if o.Interval == 0 {
		return o.Wait(ctx, id)
	}
	interval, cancel := context.WithTimeout(ctx, o.Interval)
	defer cancel()
	p, err := o.Wait(interval, id)
	if errors.Is(err, context.DeadlineExceeded) && interval.Err() != nil {
		return p, ctx.Err()
	}
	return p, err
}
