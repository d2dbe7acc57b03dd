package visto

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/runqueue"
	"github.com/visto/visto/internal/store"
)

// This file is the one path by which a proposal changes: lock, load, step, save with the log records, commit, and only
// then start anything. It decides nothing. Who may do what is up to [lifecycle.Step].

// A change is one command for one proposal, with the answers to the questions that it has raised so far.
type change struct {
	// id is empty for a [lifecycle.Propose].
	id      string
	command lifecycle.Command
	answers answers
	// memos, if set, gives the memos that are stored along with the change.
	memos store.MemoFunc
}

// written is what one transaction did.
type written struct {
	lifecycle.Outcome
	// claimed is set if the same transaction also claimed the proposal, for this gate to run.
	claimed *lifecycle.Proposal
}

// maxQuestions leaves room for the approvers, the rules and the facts, and for one revision while they are asked.
const maxQuestions = 6

// write carries out a change. If the error is a refusal, it still returns the proposal as it stands.
func (g *Gate) write(ctx context.Context, c change) (lifecycle.Proposal, error) {
	for asked := 0; ; asked++ {
		outcome, err := g.commit(ctx, c)
		if err != nil {
			return lifecycle.Proposal{}, err
		}
		if outcome.Question == nil {
			return outcome.Proposal, outcome.Refusal
		}
		if asked == maxQuestions {
			return outcome.Proposal, approval.ErrStaleDigest.Errorf(
				"the proposal changed while its facts or approvers were being looked up: read it again")
		}
		// The lock has been released, so neither the application's code nor a slow rule holds up another write.
		c.answers, err = g.ask(ctx, *outcome.Question, c.answers)
		if err != nil {
			return outcome.Proposal, err
		}
	}
}

// commit runs one transaction for a change, and starts the action if that is now due.
func (g *Gate) commit(ctx context.Context, c change) (lifecycle.Outcome, error) {
	hint, err := hintFor(c)
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	// A gate that is closing still takes decisions, but claims nothing that it would then have to abandon.
	var slot runqueue.Reservation
	if g.beginWork() {
		defer g.work.Done()
		slot.Queues = g.queues
	}
	result, err := store.Transact(ctx, g.store, hint, func(ctx context.Context, tx *store.Tx) (written, error) {
		return g.transact(ctx, tx, c, &slot)
	})
	if slot.Held != nil && result.claimed == nil {
		g.freeSlot(slot.Held)
	}
	if err != nil {
		// The commit may have landed all the same. If it held a claim, nobody runs the action, and the proposal
		// becomes unknown.
		return lifecycle.Outcome{}, err
	}

	if result.claimed != nil {
		own := g.noteRun(result.claimed)
		g.work.Go(func() { g.run(own) })
	} else if isDueToStart(result.Outcome) {
		// A crash here leaves the proposal approved, and the next sweep of any gate starts it.
		g.start(result.Proposal.Action, result.Proposal.ID)
	}
	return result.Outcome, nil
}

// transact is the part of a change that runs under the lock. Its only effect outside the transaction is on slot.
func (g *Gate) transact(ctx context.Context, tx *store.Tx, c change, slot *runqueue.Reservation) (written, error) {
	outcome, err := g.stepUnderLock(ctx, tx, c)
	if err != nil {
		return written{}, err
	}
	// A refused command is saved too, since time may have changed the proposal before the command was looked at.
	if err := tx.Save(ctx, outcome); err != nil {
		return written{}, err
	}
	if c.memos != nil && outcome.Done() {
		for _, memo := range c.memos(outcome.Proposal.View()) {
			if _, err := tx.SaveMemo(ctx, memo); err != nil {
				return written{}, err
			}
		}
	}
	if !isDueToStart(outcome) || !slot.Take(outcome.Proposal.Action) {
		return written{Outcome: outcome}, nil
	}

	// The claim shares the approval's commit, and still gets every check that it would get in a commit of its own.
	start := change{id: outcome.Proposal.ID, command: lifecycle.Start{}, answers: answers{match: c.answers.match}}
	claim, err := g.stepUnderLock(ctx, tx, start)
	if err != nil {
		return written{}, err
	}
	if !claim.Done() {
		// A question has to be answered first, or the claim is refused. Either is left to [Gate.start].
		return written{Outcome: outcome}, nil
	}
	if err := tx.Save(ctx, claim); err != nil {
		return written{}, err
	}
	return written{Outcome: outcome, claimed: &claim.Proposal}, nil
}

// isDueToStart reports whether a step has left an approved proposal that the gate runs itself.
func isDueToStart(outcome lifecycle.Outcome) bool {
	p := outcome.Proposal
	return outcome.Done() && p.State == approval.Approved && !p.Claimable && !p.Paused
}

func (g *Gate) stepUnderLock(ctx context.Context, tx *store.Tx, c change) (lifecycle.Outcome, error) {
	if propose, isNew := c.command.(lifecycle.Propose); isNew {
		return g.stepRequest(ctx, tx, propose, c.answers)
	}
	return g.stepStored(ctx, tx, c)
}

// stepStored loads a proposal and puts the command to the rules. It saves nothing.
func (g *Gate) stepStored(ctx context.Context, tx *store.Tx, c change) (lifecycle.Outcome, error) {
	p, err := load(ctx, tx.Reader, c.id)
	if isRefusal(err) {
		return lifecycle.Outcome{Refusal: err}, nil
	}
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	return g.step(ctx, tx, p, c)
}

func (g *Gate) step(ctx context.Context, tx *store.Tx, p lifecycle.Proposal, c change) (lifecycle.Outcome, error) {
	world, err := g.loadWorld(ctx, tx.Reader, tx.Time, p, c)
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	if world.History, err = g.loadHistory(ctx, tx, c.command); err != nil {
		return lifecycle.Outcome{}, err
	}
	if world.Match != nil {
		if world.Totals, err = tx.Totals(ctx, world.Match.Demands, p); err != nil {
			return lifecycle.Outcome{}, err
		}
	}
	return lifecycle.Step(p, c.command, world), nil
}

// stepRequest puts a new request to the rules. The outcome has a new proposal, or the earlier one that stands for it.
func (g *Gate) stepRequest(
	ctx context.Context, tx *store.Tx, propose lifecycle.Propose, known answers,
) (lifecycle.Outcome, error) {
	key := propose.Request.IdempotencyKey
	if key == "" {
		return g.stepNewRequest(ctx, tx, propose, known)
	}

	requestHash := g.store.RequestHash(propose.Fingerprint)
	use, err := tx.KeyUse(ctx, propose.By, key)
	if err == nil {
		byDigits := lifecycle.FingerprintByDigits(lifecycle.NewRequest(propose.By, propose.Request))
		asFirstSent := use.Request == requestHash || use.Request == g.store.RequestHash(byDigits)
		retry := lifecycle.Retry{Fingerprint: propose.Fingerprint, AsFirstSent: asFirstSent}
		return g.stepStored(ctx, tx, change{id: use.Proposal, command: retry})
	}
	if !errors.Is(err, store.ErrNotFound) {
		return lifecycle.Outcome{}, err
	}

	outcome, err := g.stepNewRequest(ctx, tx, propose, known)
	if err != nil || !outcome.Done() {
		return outcome, err
	}
	err = tx.SaveKeyUse(ctx, propose.By, key, store.KeyUse{Proposal: outcome.Proposal.ID, Request: requestHash})
	return outcome, err
}

func (g *Gate) stepNewRequest(
	ctx context.Context, tx *store.Tx, propose lifecycle.Propose, known answers,
) (lifecycle.Outcome, error) {
	outcome, err := g.step(ctx, tx, lifecycle.Proposal{}, change{command: propose, answers: known})
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	if outcome.AnsweredBy != "" {
		join := lifecycle.Join{Propose: propose}
		return g.stepStored(ctx, tx, change{id: outcome.AnsweredBy, command: join})
	}
	return outcome, nil
}

// hintFor says what a change will read. An id that cannot be one is refused here, before it reaches a query.
func hintFor(c change) (store.Hint, error) {
	if propose, isNew := c.command.(lifecycle.Propose); isNew {
		return store.Hint{Fingerprint: propose.Fingerprint}, nil
	}
	return store.Hint{Proposal: c.id}, checkID(c.id)
}

func checkID(id string) error {
	if uuid.Validate(id) != nil {
		return lifecycle.ErrNotFound()
	}
	return nil
}

func load(ctx context.Context, from store.Reader, id string) (lifecycle.Proposal, error) {
	if err := checkID(id); err != nil {
		return lifecycle.Proposal{}, err
	}
	p, err := from.Proposal(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return lifecycle.Proposal{}, lifecycle.ErrNotFound()
	}
	return p, err
}

// loadWorld reads what the rules need to know. In a write it reads under the lock, so nothing starts on the word of
// someone whose disabling, or whose passkey's removal, has been committed, nor under a configuration since replaced.
func (g *Gate) loadWorld(
	ctx context.Context, from store.Reader, now time.Time, p lifecycle.Proposal, c change,
) (lifecycle.World, error) {
	world := lifecycle.World{
		Now:     now,
		Process: g.process,
		Actions: g.definitions,
		Match:   c.answers.match,
		Facts:   c.answers.facts,
	}
	if p.ID != "" && !p.Unstarted() {
		// The rest bears only on whether a proposal may start.
		return world, nil
	}
	var err error
	if world.InForce, err = g.actionsInForce(ctx, from); err != nil {
		return lifecycle.World{}, err
	}
	if world.Pauses, err = from.Pauses(ctx); err != nil {
		return lifecycle.World{}, err
	}
	if _, isUpdate := c.command.(lifecycle.Update); isUpdate {
		if world.EffectHash, err = from.EffectHash(ctx, p.Definition); err != nil {
			return lifecycle.World{}, err
		}
	}
	if p.State == approval.Approved && !p.NeedsPerson() {
		if world.Proposer, err = loadRights(ctx, from, p.ProposerKind, p.Proposer); err != nil {
			return lifecycle.World{}, err
		}
	}
	if world.Approvers, err = g.loadApprovers(ctx, from, p, c.answers); err != nil {
		return lifecycle.World{}, err
	}
	if world.Passkeys, err = loadPasskeys(ctx, from, p, c.command); err != nil {
		return lifecycle.World{}, err
	}
	return world, nil
}

// actionsInForce returns the hashes that this gate goes by. A guest keeps to its own proposals and its own actions.
func (g *Gate) actionsInForce(ctx context.Context, from store.Reader) (map[string]string, error) {
	if g.config.Guest {
		return g.configuration.Hashes, nil
	}
	return from.ActionsInForce(ctx, g.configuration)
}

// loadApprovers gives the present rights of those who have approved. If the application has a directory, that alone
// knows them, and those whom it has not been asked about are left out. Otherwise the service's accounts do.
func (g *Gate) loadApprovers(
	ctx context.Context, from store.Reader, p lifecycle.Proposal, known answers,
) (map[string]lifecycle.Rights, error) {
	if g.config.Directory != nil {
		return known.approvers, nil
	}
	approvers := map[string]lifecycle.Rights{}
	for _, decision := range p.Decisions {
		rights, err := loadRights(ctx, from, approval.KindPerson, decision.By)
		if err != nil {
			return nil, err
		}
		approvers[decision.By] = rights
	}
	return approvers, nil
}

func loadRights(ctx context.Context, from store.Reader, kind approval.Kind, name string) (lifecycle.Rights, error) {
	account, err := from.Account(ctx, name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return lifecycle.Rights{}, err
	}
	if account.Kind != kind {
		// Accounts are never deleted, so this is a caller whom an embedding application authenticated.
		return lifecycle.Rights{Untracked: true}, nil
	}
	return lifecycle.Rights{
		Principal:  account.Principal(""),
		DisabledAt: account.DisabledAt,
		LeftAt:     account.LeftAt,
	}, nil
}

// loadPasskeys finds the enrolled passkeys among those that signed the stored decisions, or the one being made.
func loadPasskeys(
	ctx context.Context, from store.Reader, p lifecycle.Proposal, command lifecycle.Command,
) ([]lifecycle.Passkey, error) {
	decisions := p.Decisions
	if decide, isDecision := command.(lifecycle.Decide); isDecision {
		decisions = append([]approval.Decision{{By: decide.By.Name, Assertion: decide.Assertion}}, decisions...)
	}
	var passkeys []lifecycle.Passkey
	for _, decision := range decisions {
		if decision.Assertion == nil {
			continue
		}
		passkey, isEnrolled, err := from.Passkey(ctx, decision.By, decision.Assertion.CredentialID)
		if err != nil {
			return nil, err
		}
		if isEnrolled {
			passkeys = append(passkeys, passkey)
		}
	}
	return passkeys, nil
}

// loadHistory finds what a new request or a revision is compared with.
func (g *Gate) loadHistory(ctx context.Context, tx *store.Tx, command lifecycle.Command) (lifecycle.History, error) {
	history := lifecycle.History{Cooldown: g.config.RejectCooldown, OpenLimit: g.config.OpenPerProposer}
	var err error
	switch command := command.(type) {
	case lifecycle.Propose:
		if history.Open, err = tx.CountOpen(ctx, command.By); err != nil {
			return lifecycle.History{}, err
		}
		history.Same, err = tx.SameRequests(ctx, command.Fingerprint)
	case lifecycle.Revise:
		history.Same, err = tx.SameRequests(ctx, command.Fingerprint)
	}
	return history, err
}
