package visto

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/freshstack"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/receipt"
)

// Get returns a proposal that the caller made or may decide on. An
// administrator gets any.
func (g *Gate) Get(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error) {
	p, err := g.current(ctx, by, id)
	if err != nil {
		return approval.Proposal{}, g.explain(ctx, err)
	}
	return g.view(p), nil
}

// current never returns a proposal that the next command would find expired.
func (g *Gate) current(ctx context.Context, by approval.Principal, id string) (p lifecycle.Proposal, err error) {
	if err := g.checkCaller(by); err != nil {
		return p, err
	}
	tick := change{id: id, command: lifecycle.Tick{}}
	p, unrecorded, err := g.step(ctx, g.store.Reader, g.store.Now(), tick, nil)
	switch {
	case err != nil:
		return p, err
	case !p.VisibleTo(by):
		return p, lifecycle.ErrNotFound()
	case len(unrecorded) > 0:
		return g.apply(ctx, tick)
	}
	return p, nil
}

func (g *Gate) view(p lifecycle.Proposal) approval.Proposal {
	view := p.View()
	if base := g.config.PublicURL; base != "" {
		view.URL = strings.TrimRight(base, "/") + "/proposals/" + p.ID
	}
	return view
}

// Wait returns the proposal once it is [approval.Proposal.Ready]. If ctx ends
// first, it returns the proposal as last seen, with ctx's error.
func (g *Gate) Wait(ctx context.Context, by approval.Principal, id string) (approval.Proposal, error) {
	changed, stop := g.store.Watch(id)
	defer stop()
	var p approval.Proposal
	for {
		// The read is not cut short, so that even the briefest wait has an answer.
		var err error
		freshstack.Run(func() { p, err = g.Get(context.WithoutCancel(ctx), by, id) })
		if err != nil || p.Ready() {
			return p, err
		}
		select {
		case ended := <-changed:
			if ended != nil && ended.VisibleTo(by) {
				return g.view(*ended), nil
			}
		case <-ctx.Done():
			return p, ctx.Err()
		case <-g.running.Done():
			return p, approval.ErrUnavailable.Errorf("the gate is closing; the proposal is kept")
		}
	}
}

// Receipt returns a signed statement of the proposal as it stands, with its
// decisions and result. `visto verify` checks it with [Gate.PublicKey] alone.
func (g *Gate) Receipt(ctx context.Context, by approval.Principal, id string) (json.RawMessage, error) {
	p, err := g.current(ctx, by, id)
	if err != nil {
		return nil, g.explain(ctx, err)
	}
	if p.Erased {
		return nil, &approval.Error{Code: approval.ErrWrongState, State: p.State, Detail: "its texts were erased, so no receipt can be made: use one from before"}
	}
	issued, err := receipt.Issue(p, g.store.Now(), g.store.Key())
	return issued, g.explain(ctx, err)
}

// Events returns a proposal's history, oldest first, refused attempts included.
func (g *Gate) Events(ctx context.Context, by approval.Principal, id string) ([]approval.Event, error) {
	if _, err := g.Get(ctx, by, id); err != nil {
		return nil, err
	}
	records, err := g.store.History(ctx, id)
	if err != nil {
		return nil, g.explain(ctx, err)
	}
	events := make([]approval.Event, len(records))
	for i, r := range records {
		at, _ := time.Parse(auditlog.TimeLayout, r.At) // the store has just written it so
		events[i] = approval.Event{
			Seq: r.Seq, At: at, Name: string(r.Event), Actor: r.Actor, Method: r.Method,
			Revision: r.Revision, Digest: r.Digest, State: r.State, Details: r.Details,
		}
	}
	return events, nil
}
