package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/toolcall"
)

// A localApprover takes an agent's requests to the person at this terminal, through a gate in this process.
// The demo and a chat without a server use it.
type localApprover struct {
	*app
	gate  *visto.Gate
	agent approval.Principal
	ask   func(context.Context, approval.Proposal) (approval.Answer, error)
}

func localAgent(name string) approval.Principal {
	return approval.Principal{Kind: approval.KindAgent, Name: name, Method: "process"}
}

// openGuest opens a gate in this process, which touches only the proposals that this command makes.
func (a *app) openGuest(ctx context.Context, loaded config.Config) (*service.Guest, error) {
	options, err := a.serviceOptions(loaded)
	if err != nil {
		return nil, err
	}
	return service.OpenGuest(ctx, options)
}

// proposeAndWait returns the proposal once it has ended or its outcome is unknown.
func (l localApprover) proposeAndWait(ctx context.Context, request approval.Request) (approval.Proposal, error) {
	p, err := l.gate.Propose(ctx, l.agent, request)
	if err != nil {
		return p, err
	}
	// From here an interruption cancels the proposal, and never abandons it, so the wait outlasts ctx.
	p, err = toolcall.Await(context.WithoutCancel(ctx), p, toolcall.AwaitOptions{
		Wait:  toolcall.WaitAs(l.gate, l.agent),
		Check: func(p approval.Proposal) error { return l.decideOrCancel(ctx, p) },
		// A change of facts brings a proposal back for another decision, so it is looked at again and again.
		Interval: time.Second,
	})
	if err != nil {
		return p, err
	}
	return p, terminal.Outcome(l.stderr, l.words(), p)
}

// decideOrCancel gets a decision on a pending proposal. It cancels one that gets none, or that was interrupted.
func (l localApprover) decideOrCancel(ctx context.Context, p approval.Proposal) error {
	var reason string
	switch {
	case p.State == approval.Pending:
		reason = l.decide(ctx, p)
	case p.State == approval.Approved && ctx.Err() != nil:
		reason = "interrupted before it could start"
	}
	if reason == "" {
		return nil
	}
	_, err := l.gate.Cancel(context.WithoutCancel(ctx), l.agent, p.ID, reason)
	if errors.Is(err, approval.ErrWrongState) {
		return nil // It has started or ended meanwhile, which its outcome will say.
	}
	return err
}

// decide shows the proposal, asks, and stores the answer. It returns the reason to cancel, or "" if there is none.
func (l localApprover) decide(ctx context.Context, p approval.Proposal) string {
	if err := l.showForDecision(p); err != nil {
		return "it could not be shown"
	}
	if present.NeedsService(p) {
		l.tell("prompt.needs_service")
		return "this action cannot be decided at a terminal"
	}
	err := l.askAndStore(ctx, p)
	switch {
	case err == nil:
		return ""
	case errors.Is(err, approval.ErrWrongState):
		return "" // It has ended meanwhile, which its outcome will say.
	case errors.Is(err, io.EOF):
		return "the input was closed before a decision"
	case ctx.Err() != nil:
		return "interrupted before a decision"
	}
	l.report(err)
	return "no decision could be stored"
}

func (l localApprover) askAndStore(ctx context.Context, p approval.Proposal) error {
	answer, err := l.ask(ctx, p)
	if err != nil {
		return err
	}
	_, err = l.gate.Decide(ctx, terminalUser(), p.ID, answer)
	return err
}
