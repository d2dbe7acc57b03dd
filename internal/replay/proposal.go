package replay

import (
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/policy"
	"github.com/visto/visto/internal/runerror"
)

// This file follows one proposal through its records, and works out what would have become of it.

// A verdict is what the configuration does to a request, or the reason why that is not known.
type verdict int

const (
	asked verdict = iota
	unasked
	denied

	erased
	noFacts
	invalidArguments
	unlistedAction
)

func (v verdict) isJudged() bool { return v <= denied }

// A proposal is what the replay remembers of one, between its records.
type proposal struct {
	// request has no arguments, since each revision brings its own.
	request lifecycle.Request
	// isInPeriod is false for an earlier proposal, which takes from the budgets and is not counted.
	isInPeriod bool

	// These say what really happened.
	recorded  verdict
	state     approval.State
	ending    *approval.Ending
	restored  bool
	lastEvent auditlog.Event

	// These say what would have happened.
	verdict   verdict
	alwaysAsk bool
	charges   []lifecycle.Charge
	entries   []*entry
	// ranAs is the number of a revision that would have run at once, and that in fact waited for a person. What
	// happened to the proposal from then on would not have happened.
	ranAs int
	// isListed is set once it is in [Report.UnaskedButRefused].
	isListed bool
}

// track begins to follow a proposal, from the record in which it was proposed.
func (r *replay) track(first event) *proposal {
	p := &proposal{request: first.request(), isInPeriod: r.isInPeriod(first), state: first.State}
	r.proposals[first.Proposal] = p
	return p
}

func (e event) request() lifecycle.Request {
	return lifecycle.Request{Kind: e.ActorKind, Proposer: e.Actor, Scope: e.details.Scope, Action: e.Action}
}

// isByGate reports whether the record is of a revision that the gate began by itself.
func (e event) isByGate() bool { return e.Event == auditlog.Revised && e.Actor == "" }

// followRevision handles a revision after the first. Who made it, and why, says whether the gate put it to the rules,
// and whether it could then run unasked.
func (r *replay) followRevision(p *proposal, e event) {
	byGate := e.isByGate()
	byApprover := !byGate && (e.ActorKind != p.request.Kind || e.Actor != p.request.Proposer)
	isRedefined := e.details.Definition != ""
	isAskedAgain := byGate && !isRedefined && p.lastEvent == auditlog.ApprovalVoided
	p.state, p.lastEvent = e.State, e.Event
	p.restored = p.restored || e.details.Restored

	if p.ranAs > 0 && byApprover {
		r.listAsRefused(p, e)
	}
	if p.ranAs > 0 || p.verdict == denied || !p.verdict.isJudged() {
		return
	}
	if e.details.Restored || isAskedAgain {
		// The same request goes to a person, and keeps what it has taken.
		p.verdict, p.recorded = asked, asked
		return
	}
	if byApprover || p.restored || isRedefined && p.verdict == asked {
		p.alwaysAsk = true
	}
	r.revise(p, e)
}

// revise puts a revision to the rules, and books what it takes in place of what the last one took.
func (r *replay) revise(p *proposal, e event) {
	p.recorded = unasked
	if e.details.Quorum > 0 {
		p.recorded = asked
	}
	isFirst, byGate := e.Revision == 1, e.isByGate()

	judged := r.judge(p, e)
	if judged.verdict == denied && !isFirst && !byGate {
		// Only the change would have been refused, and the proposal would have stayed as it was.
		return
	}
	// What was put to a person never comes to run unasked because its facts or its rules have changed.
	mustAsk := p.alwaysAsk || byGate && p.verdict == asked
	if judged.verdict == unasked && mustAsk {
		judged.verdict = asked
	}
	if judged.verdict == unasked && p.recorded == asked {
		p.ranAs = e.Revision
	}
	p.verdict, p.charges = judged.verdict, judged.charges
	if byGate && len(judged.demands) > 0 {
		r.ledger.rebook(p.entries, judged.demands)
		return
	}
	hold(p.entries, false)
	p.entries = r.ledger.book(judged.demands)
}

// A judgment is what the configuration says about one revision.
type judgment struct {
	verdict verdict
	demands []lifecycle.Demand
	charges []lifecycle.Charge
}

func (r *replay) judge(p *proposal, e event) judgment {
	action, isListed := r.Actions[e.Action]
	if e.isErased {
		return judgment{verdict: erased}
	}
	if !isListed {
		return judgment{verdict: unlistedAction}
	}
	definition := action.Definition
	if definition.ReadsFacts && e.details.Facts == nil {
		return judgment{verdict: noFacts}
	}
	query := lifecycle.MatchQuery{Request: p.request, Now: e.at}
	var err error
	query.Arguments, err = action.Schema.Normalize(e.details.Arguments)
	if err != nil {
		return judgment{verdict: invalidArguments}
	}
	if definition.ReadsFacts {
		query.Facts = e.details.Facts
	}

	match := definition.Match(query)
	if match.Refusal != nil {
		return judgment{verdict: denied}
	}
	if !p.isInPeriod {
		// The totals from before the period are not whole, so no budget may deny what was in fact let in.
		return judgment{verdict: asked, demands: match.Demands}
	}
	totals := r.ledger.totals(match.Demands, p.entries)
	var charges []lifecycle.Charge
	if e.isByGate() {
		charges, err = definition.Recharge(match, totals, e.at, p.charges)
	} else {
		charges, err = definition.Charge(match, totals, e.at)
	}
	if err != nil {
		return judgment{verdict: denied}
	}

	judged := judgment{verdict: asked, demands: match.Demands, charges: charges}
	if policy.Under(definition.Policy, match.Rule).Exempt && !lifecycle.IsOver(charges) {
		judged.verdict = unasked
	}
	return judged
}

// follow handles a record of a proposal that begins no revision.
func (r *replay) follow(p *proposal, e event) {
	p.state, p.lastEvent = e.State, e.Event
	if e.Event == auditlog.Result && e.details.Result.Error == runerror.Restored {
		p.restored = true
	}
	if e.Event == auditlog.LateResult {
		p.ending = &approval.Ending{LateResult: e.details.LateResult}
	}
	if e.Event == auditlog.Rejected && p.ranAs > 0 {
		r.listAsRefused(p, e)
	}

	// A proposal that would have run keeps its amount, though it was in fact rejected or left to expire. Only a run of
	// the very same revision shows that it would have had no effect.
	hasFailedAlike := p.state == approval.Failed && e.Revision == p.ranAs
	if p.ranAs == 0 || hasFailedAlike {
		hold(p.entries, p.keepsAmounts())
	}

	// After a person has found that a run failed, its own result may still come and say otherwise.
	awaitsLateResult := e.Event == auditlog.Resolved && p.state == approval.Failed
	if !p.state.Open() && !awaitsLateResult {
		r.count(p)
		delete(r.proposals, e.Proposal)
	}
}

// keepsAmounts asks the gate's own rule whether a proposal that stands like this one would keep a charge.
func (p *proposal) keepsAmounts() bool {
	alike := lifecycle.Proposal{State: p.state, Ending: p.ending, Restored: p.restored, Charges: []lifecycle.Charge{{}}}
	return len(alike.Held()) > 0
}

func (r *replay) listAsRefused(p *proposal, e event) {
	if !p.isListed {
		p.isListed = true
		r.report.UnaskedButRefused = append(r.report.UnaskedButRefused, e.Proposal)
	}
}

// retryDenied judges a request that was denied at the time. If it would now be let in, it keeps what it takes, since
// nothing says how it would have ended.
func (r *replay) retryDenied(e event) {
	isDenial := e.details.Attempt == "propose" && e.details.Code == approval.ErrDeniedByRule
	if !isDenial || !r.isInPeriod(e) {
		return
	}
	counts := &r.report.DeniedRequests
	counts.Unjudged.NotLogged += e.details.Count + e.details.UnloggedBefore
	if e.Event == auditlog.RefusalsUnlogged {
		return
	}
	if e.details.Arguments == nil {
		counts.Unjudged.NotLogged++
		return
	}
	judged := r.judge(&proposal{request: e.request(), isInPeriod: true}, e)
	r.ledger.book(judged.demands)
	counts.add(judged.verdict)
}

func (r *replay) isBudgeted(action string) bool {
	limitsIt := func(budget approval.Budget) bool { return slices.Contains(budget.Actions, action) }
	return slices.ContainsFunc(r.Actions[action].Definition.Budgets, limitsIt)
}
