package visto

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/proxied"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

// Each method here that changes a proposal checks its caller's input, turns it into one command, and hands that to
// [Gate.write].

// Propose checks a request and stores it for a decision. It returns an
// existing proposal instead, marked Existing, when the first of these holds:
//
//  1. The proposer has used the idempotency key before.
//  2. An identical request was rejected within the cooldown.
//  3. There is no key, and an identical proposal that needs a person is open.
//
// Identical means the same proposer, scope and action, and the arguments of
// any of the proposal's revisions. Numbers compare by value, so 40 is 40.0.
func (g *Gate) Propose(ctx context.Context, by approval.Principal, request Request) (approval.Proposal, error) {
	if err := g.checkCaller(by); err != nil {
		return approval.Proposal{}, err
	}
	// The record of a refusal names the action, but only a listed one: any other name is the model's text.
	subject := lifecycle.Proposal{Action: g.definitions[request.Action].Name}
	arrivedAt := g.store.Now()
	given := request.Arguments
	request, err := g.admitRequest(by, request)
	if err != nil {
		return approval.Proposal{}, g.refuse(ctx, by, "propose", subject, err)
	}

	// What can be slow is done before the lock is taken.
	asked := lifecycle.NewRequest(by, request)
	var known answers
	if !g.definitions[request.Action].ReadsFacts {
		known.match = g.match(lifecycle.MatchQuery{Request: asked})
	}
	propose := lifecycle.Propose{
		By:          by,
		Request:     request,
		Fingerprint: lifecycle.Fingerprint(asked),
		Defaulted:   g.schemas[request.Action].Defaulted(given, request.Arguments),
		ID:          uuid.Must(uuid.NewV7()).String(),
		Salt:        rand.Text(),
		ArrivedAt:   arrivedAt,
		Proxied:     proxied.IsMarked(ctx),
	}
	p, err := g.write(ctx, change{command: propose, answers: known, memos: store.MemosOf(ctx)})
	if err != nil {
		p.Action = request.Action
		return approval.Proposal{}, g.refuse(ctx, by, "propose", p, err)
	}
	view := g.view(p)
	view.Existing = p.ID != propose.ID
	return view, nil
}

// Revise replaces the arguments of the revision with that digest. The new
// revision has no approvals. The proposer may change any field, and an
// approver only the editable ones. Like a new request, a revision is warned of
// if it repeats another proposal, and it is refused if that was just rejected.
func (g *Gate) Revise(
	ctx context.Context, by approval.Principal, id, digest string, arguments json.RawMessage,
) (approval.Proposal, error) {
	return g.attempt(ctx, by, "revise", func() (lifecycle.Proposal, error) {
		p, err := load(ctx, g.store.Reader, id)
		if err != nil {
			return p, err
		}
		// Validation can be slow, so it is done before the lock is taken.
		revise := lifecycle.Revise{By: by, Digest: digest}
		if _, isListed := g.definitions[p.Action]; isListed {
			revise.Arguments, revise.Invalid = g.admitArguments(p.Action, arguments)
			revise.Defaulted = g.schemas[p.Action].Defaulted(arguments, revise.Arguments)
			revise.Fingerprint = lifecycle.Fingerprint(p.Request(revise.Arguments))
		}
		return g.write(ctx, change{id: id, command: revise})
	})
}

// SetContext replaces what the approver reads beside an open proposal, as when
// the customer has written again. It is for the proposer. It makes no revision
// and voids no approval; to stop the action, use [Gate.Cancel].
func (g *Gate) SetContext(
	ctx context.Context, by approval.Principal, id string, replacement approval.Context,
) (approval.Proposal, error) {
	return g.attempt(ctx, by, "context", func() (lifecycle.Proposal, error) {
		admitted, err := g.admitContext(replacement)
		if err != nil {
			return lifecycle.Proposal{}, err
		}
		return g.write(ctx, change{id: id, command: lifecycle.SetContext{By: by, Context: admitted}})
	})
}

// Decide stores a person's answer. Its digest must be the one that came with
// what they were shown, never one fetched afresh. One rejection ends a
// proposal; enough approvals let it start.
func (g *Gate) Decide(
	ctx context.Context, by approval.Principal, id string, answer approval.Answer,
) (approval.Proposal, error) {
	return g.attempt(ctx, by, "decide", func() (lifecycle.Proposal, error) {
		comment, err := g.admitComment(answer.Comment)
		if err != nil {
			return lifecycle.Proposal{}, err
		}
		answer.Comment = comment
		return g.write(ctx, change{id: id, command: lifecycle.Decide{By: by, Answer: answer}})
	})
}

// Cancel withdraws a proposal. If it returns no error, the action never runs.
// It is for the proposer and administrators and, once the proposal is approved,
// for its approvers too.
func (g *Gate) Cancel(ctx context.Context, by approval.Principal, id, comment string) (approval.Proposal, error) {
	return g.attempt(ctx, by, "cancel", func() (lifecycle.Proposal, error) {
		comment, err := g.admitComment(comment)
		if err != nil {
			return lifecycle.Proposal{}, err
		}
		return g.write(ctx, change{id: id, command: lifecycle.Cancel{By: by, Comment: comment}})
	})
}

// CancelAll cancels those of a proposer's proposals that have not started, and
// returns how many. It is for administrators. After an error some may have been
// canceled, and it is safe to call again.
func (g *Gate) CancelAll(ctx context.Context, by approval.Principal, selection approval.Cancellation) (int, error) {
	if err := g.checkCaller(by); err != nil {
		return 0, err
	}
	canceled, err := g.cancelAll(ctx, by, selection)
	if err != nil {
		return canceled, g.refuse(ctx, by, "cancel", lifecycle.Proposal{}, err)
	}
	return canceled, nil
}

func (g *Gate) cancelAll(ctx context.Context, by approval.Principal, selection approval.Cancellation) (int, error) {
	if err := lifecycle.CheckMayCancelAll(by); err != nil {
		return 0, err
	}
	selection, err := g.admitCancellation(selection)
	if err != nil {
		return 0, err
	}
	ids, err := g.store.Unstarted(ctx, selection)
	if err != nil {
		return 0, err
	}
	var canceled atomic.Int64
	err = g.forEach(ctx, ids, writesAtOnce, func(id string) error {
		_, err := g.write(ctx, change{id: id, command: lifecycle.Cancel{By: by, Comment: selection.Comment}})
		if errors.Is(err, approval.ErrWrongState) {
			// It has started or ended since it was found.
			return nil
		}
		if err == nil {
			canceled.Add(1)
		}
		return err
	})
	return int(canceled.Load()), err
}

// Claim gives the proposer its one permission to run an approved action that
// has no Run function. After any error, do not act.
func (g *Gate) Claim(ctx context.Context, by approval.Principal, id string) (approval.Claim, error) {
	tokenHash := func(revision int) string { return secret.Hash(g.store.ClaimToken(id, revision)) }
	p, err := g.attempt(ctx, by, "claim", func() (lifecycle.Proposal, error) {
		return g.write(ctx, change{id: id, command: lifecycle.Claim{By: by, TokenHash: tokenHash}})
	})
	if err != nil {
		return approval.Claim{}, err
	}
	return approval.Claim{
		Token:     g.store.ClaimToken(id, p.Revision),
		Action:    p.Action,
		Arguments: p.Arguments,
		Digest:    p.Digest,
	}, nil
}

// Report stores the result of a claimed action. It is safe to repeat, and it
// also settles an outcome that has meanwhile become unknown.
func (g *Gate) Report(
	ctx context.Context, by approval.Principal, id string, report approval.Report,
) (approval.Proposal, error) {
	return g.attempt(ctx, by, "report", func() (lifecycle.Proposal, error) {
		command := lifecycle.Report{
			By:        by,
			TokenHash: secret.Hash(report.ClaimToken),
			State:     report.State,
			Result:    g.admitResult(report.Output, nil),
		}
		return g.write(ctx, change{id: id, command: command})
	})
}

// Resolve settles an unknown outcome as Succeeded or Failed, on the word of an
// approver who has checked. Nothing runs again.
func (g *Gate) Resolve(
	ctx context.Context, by approval.Principal, id string, state approval.State, comment string,
) (approval.Proposal, error) {
	return g.attempt(ctx, by, "resolve", func() (lifecycle.Proposal, error) {
		comment, err := g.admitComment(comment)
		if err != nil {
			return lifecycle.Proposal{}, err
		}
		return g.write(ctx, change{id: id, command: lifecycle.Resolve{By: by, State: state, Comment: comment}})
	})
}

// Pause keeps an action, or with "" every action, from starting on any gate of
// this database. Proposals, decisions and deadlines go on, and so does what is
// already running. It is for administrators, and returns the pauses in force.
func (g *Gate) Pause(ctx context.Context, by approval.Principal, action string) ([]approval.Pause, error) {
	return g.changePauses(ctx, by, "pause", func(world lifecycle.World) (lifecycle.PauseChange, error) {
		return lifecycle.Pause(world, by, action)
	})
}

// Resume lifts the pause of an action, or with "" every pause.
func (g *Gate) Resume(ctx context.Context, by approval.Principal, action string) ([]approval.Pause, error) {
	return g.resume(ctx, by, func(world lifecycle.World) (lifecycle.PauseChange, error) {
		return lifecycle.Resume(world, by, action)
	})
}

// LiftPause lifts one of the pauses that [Gate.Pauses] gave, and no other. It is for a screen, whose reader must not
// lift a pause that was set after they looked.
func (g *Gate) LiftPause(ctx context.Context, by approval.Principal, pause approval.Pause) ([]approval.Pause, error) {
	return g.resume(ctx, by, func(world lifecycle.World) (lifecycle.PauseChange, error) {
		return lifecycle.LiftPause(world, by, pause)
	})
}

type pauseRule func(lifecycle.World) (lifecycle.PauseChange, error)

func (g *Gate) resume(ctx context.Context, by approval.Principal, rule pauseRule) ([]approval.Pause, error) {
	pauses, err := g.changePauses(ctx, by, "resume", rule)
	if err != nil {
		return nil, err
	}
	// What has waited is queued at once, so that nothing approved later passes it. If this fails, a sweep does it.
	_ = g.startApproved(ctx)
	return pauses, nil
}

func (g *Gate) changePauses(
	ctx context.Context, by approval.Principal, what string, rule pauseRule,
) ([]approval.Pause, error) {
	if err := g.checkCaller(by); err != nil {
		return nil, err
	}
	write := func(ctx context.Context, tx *store.Tx) ([]approval.Pause, error) {
		before, err := tx.Pauses(ctx)
		if err != nil {
			return nil, err
		}
		changed, err := rule(lifecycle.World{Now: tx.Time, Actions: g.definitions, Pauses: before})
		if err != nil {
			return nil, err
		}
		return changed.Pauses, tx.SavePauses(ctx, changed)
	}
	pauses, err := store.Transact(ctx, g.store, store.Hint{}, write)
	if err != nil {
		return nil, g.refuse(ctx, by, what, lifecycle.Proposal{}, err)
	}
	return pauses, nil
}

// attempt runs what a caller asked for, and puts a refusal on record.
func (g *Gate) attempt(
	ctx context.Context, by approval.Principal, what string, do func() (lifecycle.Proposal, error),
) (approval.Proposal, error) {
	if err := g.checkCaller(by); err != nil {
		return approval.Proposal{}, err
	}
	p, err := do()
	if err != nil {
		return approval.Proposal{}, g.refuse(ctx, by, what, p, err)
	}
	return g.view(p), nil
}

// refuse returns the error for the caller. If the cause is a refusal, and not a fault of the gate's, it is logged.
func (g *Gate) refuse(
	ctx context.Context, by approval.Principal, what string, p lifecycle.Proposal, cause error,
) error {
	refusal, ok := errors.AsType[*approval.Error](cause)
	if !ok {
		return g.explain(ctx, cause)
	}
	refusal = g.scrubRefusal(refusal)
	details := auditlog.Details{"attempt": what, "code": string(refusal.Code), "detail": refusal.Detail}
	if denial, isDenial := errors.AsType[*lifecycle.Denial](cause); isDenial {
		denial.AddTo(details)
	}
	if err := g.store.LogRefusal(ctx, p.Subject(auditlog.Refused).By(by), details); err != nil {
		g.warn("a refusal could not be logged", err)
	}
	return refusal
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*approval.Error](err)
	return ok
}

// explain makes an error fit to hand to a caller. A database's own error is for the operator alone.
func (g *Gate) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*approval.Error](err); ok {
		return g.scrubRefusal(refusal)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	if errors.Is(err, store.ErrClosed) {
		return approval.ErrUnavailable.Errorf("the gate is closed, and nothing was stored")
	}
	g.warn("a request could not be completed", err)
	return approval.ErrUnavailable.Errorf("the gate could not complete the request, " +
		"and a change may or may not be stored: read the proposal before trying again")
}

// scrubRefusal is needed because a refusal may quote the caller's input.
func (g *Gate) scrubRefusal(refusal *approval.Error) *approval.Error {
	scrubbed := *refusal
	scrubbed.Detail = visible.Shorten(visible.Line(g.secrets.Scrub(refusal.Detail)), approval.MaxComment)
	return &scrubbed
}
