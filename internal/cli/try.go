package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/policy"
	"github.com/visto/visto/internal/replay"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/visible"
)

// This file has the two ways in which `visto check` tries a configuration: on one sample request, and on the stored
// proposals. Neither stores or runs anything.

// trySample asks the rules as the gate would at this moment, if nothing had been taken from any budget.
func (a *app) trySample(
	ctx context.Context, actions []visto.Action, budgets []approval.Budget, args []string, sample sampleFlags,
) error {
	name := args[0]
	index := slices.IndexFunc(actions, func(action visto.Action) bool { return action.Name == name })
	if index < 0 {
		return approval.ErrUnknownAction.Errorf(
			"%q is not a listed action; a configuration is named with --config", name)
	}
	given, err := a.givenArguments(args[1:], sample.file)
	if err != nil {
		return err
	}
	if given == nil {
		given = []byte("{}")
	}
	compiled, definition, err := define(actions[index], budgets)
	if err != nil {
		return err
	}
	normalized, err := compiled.Normalize(given)
	if err != nil {
		return err
	}

	request := lifecycle.Request{Proposer: sample.proposer, Scope: sample.scope, Arguments: normalized}
	query := lifecycle.MatchQuery{Request: request, Now: time.Now()}
	if definition.ReadsFacts {
		query.Facts, err = a.fetchFacts(ctx, actions[index], request)
		if err != nil {
			return fmt.Errorf("the rules or budgets read facts, which could not be fetched: %w", err)
		}
		fmt.Fprintf(a.stderr, "The lookup gives these facts: %s\n", visible.Line(string(query.Facts)))
	}
	if readsTime(definition) {
		fmt.Fprintf(a.stderr, "This is with now as %s. At another time the answer may differ.\n",
			query.Now.UTC().Format(time.RFC3339))
	}
	match := definition.Match(query)
	if match.Refusal != nil {
		return match.Refusal
	}
	totals := map[string]*big.Rat{}
	for _, demand := range match.Demands {
		totals[demand.Account] = new(big.Rat)
	}
	charges, err := definition.Charge(match, totals, query.Now)
	if err != nil {
		return err
	}
	a.printSample(definition, match, charges)
	return nil
}

// factsTimeout is as long as the gate waits.
const factsTimeout = 10 * time.Second

// fetchFacts asks the action's lookup, which changes nothing. It masks secrets as the gate does.
func (a *app) fetchFacts(ctx context.Context, action visto.Action, request lifecycle.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, factsTimeout)
	defer cancel()
	call := visto.Call[json.RawMessage]{Proposer: request.Proposer, Scope: request.Scope, Arguments: request.Arguments}
	answer, err := action.Facts(ctx, call)
	if err != nil {
		return nil, err
	}
	// A lookup that a configuration names always answers with bytes.
	text, _ := answer.(json.RawMessage)
	if len(text) > approval.MaxFacts {
		return nil, fmt.Errorf("the answer is larger than the limit of %d KiB", approval.MaxFacts>>10)
	}
	tree, err := exactjson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the answer is not JSON: %w", err)
	}
	return exactjson.Marshal(a.secretSet().ScrubTree(tree))
}

var namesNow = regexp.MustCompile(`\bnow\b`)

// readsTime goes by the expressions' text. At worst, it causes a note that was not needed.
func readsTime(definition lifecycle.Definition) bool {
	var expressions []string
	for _, rule := range definition.Policy.Rules {
		expressions = append(expressions, rule.When)
	}
	for _, budget := range definition.Budgets {
		if slices.Contains(budget.Actions, definition.Name) {
			expressions = append(expressions, budget.Amount, budget.Per)
		}
	}
	return slices.ContainsFunc(expressions, namesNow.MatchString)
}

func (a *app) printSample(definition lifecycle.Definition, match *lifecycle.Match, charges []lifecycle.Charge) {
	fmt.Fprintln(a.stdout, visible.Line(string(match.Arguments)))
	if match.Rule > 0 {
		when := definition.Policy.Rules[match.Rule-1].When
		fmt.Fprintf(a.stdout, "Rule %d applies: %s\n", match.Rule, visible.Line(when))
	} else {
		fmt.Fprintln(a.stdout, "No rule applies")
	}
	required := policy.Under(definition.Policy, match.Rule)
	needs := describePolicy(required)
	if required.Exempt && lifecycle.IsOver(charges) {
		needs = "only what a budget adds"
	}
	fmt.Fprintln(a.stdout, "Approval:", needs)

	for _, charge := range charges {
		isCharged := func(budget approval.Budget) bool { return budget.Name == charge.Name }
		budget := definition.Budgets[slices.IndexFunc(definition.Budgets, isCharged)]
		outcome := "If the total passes that: "
		if charge.Over {
			outcome = "That alone is over the limit: "
		}
		fmt.Fprintf(a.stdout, "Budget %s: it takes %s of %s. %s%s\n",
			budget.Name, charge.Amount, describeLimit(budget), outcome, describeOver(budget.Over))
	}
	if len(charges) > 0 {
		fmt.Fprintln(a.stderr, "What other proposals have taken is not counted here, so a budget may be over already.")
	}
}

// replay tries the configuration on the proposals of a period that ends now.
func (a *app) replay(ctx context.Context, period string, asJSON bool) error {
	length, err := config.ParseDuration(period)
	if err != nil || length <= 0 {
		return usageError("--replay takes a duration in s, m, h or d, such as 12h or 30d")
	}
	from := time.Now().Add(-length).UTC().Truncate(time.Millisecond)
	actions, err := a.actionsToReplay(ctx)
	if err != nil {
		return err
	}
	progress := &replayProgress{app: a}
	report, err := a.data.Replay(ctx, replay.Options{Actions: actions, From: from, Progress: progress.show})
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(a.stdout, report)
	}
	return a.printReplay(report)
}

func (a *app) actionsToReplay(ctx context.Context) (map[string]replay.Action, error) {
	loaded, err := a.loadConfig()
	if err != nil {
		return nil, err
	}
	a.noteBuiltIn()
	parts, err := service.Build(ctx, loaded, a.data.DraftFolder())
	if err != nil {
		return nil, err
	}
	defer parts.Close()
	actions := map[string]replay.Action{}
	for _, action := range parts.Actions {
		compiled, definition, err := define(action, loaded.Budgets)
		if err != nil {
			return nil, err
		}
		actions[action.Name] = replay.Action{Schema: compiled, Definition: definition}
	}
	return actions, nil
}

// replayProgress writes a line at the start, at the end, and once a second in between.
type replayProgress struct {
	*app
	shownAt time.Time
}

func (p *replayProgress) show(read, total int64) {
	if read < total && time.Since(p.shownAt) < time.Second {
		return
	}
	p.shownAt = time.Now()
	fmt.Fprintf(p.stderr, "Read %d of %d log records (%d%%).\n", read, total, 100*read/total)
}

func (a *app) printReplay(report replay.Report) error {
	fmt.Fprintf(a.stdout, "What this configuration would have done since %s:\n\n", report.From.Format(time.RFC3339))
	stored, denied := report.Counts, report.DeniedRequests
	table := newTable(a.stdout, "", "PROPOSALS", "REQUESTS THAT WERE DENIED")
	row := func(label string, proposals, requests int) {
		table.row(label, strconv.Itoa(proposals), strconv.Itoa(requests))
	}
	rowIfAny := func(label string, proposals, requests int) {
		if proposals+requests > 0 {
			row("not judged: "+label, proposals, requests)
		}
	}
	row("needs nobody", stored.Unasked, denied.Unasked)
	row("asks a person", stored.Asked, denied.Asked)
	row("denied", stored.Denied, denied.Denied)
	rowIfAny("erased", stored.Unjudged.Erased, denied.Unjudged.Erased)
	rowIfAny("no facts were logged", stored.Unjudged.NoFacts, denied.Unjudged.NoFacts)
	rowIfAny("the schema refuses it", stored.Unjudged.InvalidArguments, denied.Unjudged.InvalidArguments)
	rowIfAny("its action is not listed", stored.Unjudged.UnlistedAction, denied.Unjudged.UnlistedAction)
	rowIfAny("not logged in full", stored.Unjudged.NotLogged, denied.Unjudged.NotLogged)
	row("in all", stored.Total(), denied.Total())
	if err := table.Flush(); err != nil {
		return err
	}

	fmt.Fprintf(a.stdout, "\nProposals that would have been treated otherwise than they were: %d\n", report.Changed)
	if report.UnjudgedBefore > 0 {
		fmt.Fprintf(a.stdout, "Proposals from just before the period that are missing from the budgets' totals, "+
			"since they could not be judged: %d\n", report.UnjudgedBefore)
	}
	fmt.Fprintf(a.stdout, "Proposals that would have needed nobody, and that a person rejected or edited: %d\n",
		len(report.UnaskedButRefused))
	for _, id := range report.UnaskedButRefused {
		fmt.Fprintln(a.stdout, "  visto show", visible.Line(id))
	}
	return nil
}
