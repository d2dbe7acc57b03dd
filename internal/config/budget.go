package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/policy"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/secret"
)

// defaultDenial is what the model is told under "over: deny", which gives no reason of its own.
const defaultDenial = "Its limit would be passed."

// budgets reads the entries under "budgets". The actions and the secrets have been read already.
func (l *loader) budgets(n *node) []approval.Budget {
	var budgets []approval.Budget
	for _, entry := range l.entries(n) {
		budgets = append(budgets, l.budget(entry))
	}
	return budgets
}

func (l *loader) budget(n *node) approval.Budget {
	problemsBefore := len(l.problems)
	l.keys(n, "actions", "amount", "per", "limit", "within", "over")
	l.require(n, "actions", "limit", "within")
	budget := approval.Budget{
		Name:    n.key,
		Actions: l.budgetActions(n.child("actions")),
		Amount:  l.expression(n.child("amount"), policy.CompileAmount),
		Per:     l.expression(n.child("per"), policy.CompileKey),
		Limit:   l.limit(n.child("limit")),
		Within:  l.duration(n.child("within"), time.Second),
		Over:    l.over(n.child("over")),
	}
	if len(l.problems) > problemsBefore {
		return budget
	}
	if secret.NewSet(l.config.Secrets...).In(budget.Name + "\n" + budget.Over.Deny) {
		l.fail(n, "this budget's name, or its reason for denying, holds a secret")
		return budget
	}
	if err := lifecycle.CheckBudget(budget); err != nil {
		l.fail(n, "budget %q: %v", budget.Name, err)
	}
	return budget
}

func (l *loader) budgetActions(n *node) []string {
	names := l.texts(n)
	for _, name := range names {
		if slices.ContainsFunc(l.config.Actions, func(action Action) bool { return action.Name == name }) {
			continue
		}
		if strings.Contains(name, ",") {
			l.fail(n, "%q is not one action: put several in square brackets, as in [first, second]", name)
		} else {
			l.fail(n, `%q is not under "actions", so the budget would not limit it`, name)
		}
	}
	return names
}

// A compiler checks one kind of expression.
type compiler func(source string) (policy.Expression, error)

// expression refuses an empty text, which the gate would take for the default.
func (l *loader) expression(n *node, compile compiler) string {
	if n == nil {
		return ""
	}
	if n.kind == list {
		l.fail(n, `%s is an expression: put a list in quotes, as in "[scope, args.order]"`, describe(n))
		return ""
	}
	source := strings.TrimSpace(n.text)
	if n.kind == null || n.kind == mapping || source == "" {
		l.fail(n, "%s must be an expression, such as args.amount or scope", describe(n))
		return ""
	}
	if _, err := compile(source); err != nil {
		l.fail(n, "%s: %v", describe(n), err)
	}
	return source
}

// mayBeThousands matches a number such as 1.000, which is a thousand in Spanish and Portuguese, and one in YAML.
var mayBeThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d\d0$`)

func (l *loader) limit(n *node) string {
	if n == nil {
		return ""
	}
	written := strings.TrimSpace(n.text)
	limit, isNumber := exactjson.ParseDecimal(written)
	if !isNumber || limit.Sign() < 0 {
		l.fail(n, `"limit" must be a plain number from 0 up, without separators or a currency, such as 1000 or 99.90`)
		return ""
	}
	if mayBeThousands.MatchString(written) {
		l.fail(n, `"limit": %s could be %s or %s: write the one that you mean`,
			written, exactjson.FormatDecimal(limit), strings.ReplaceAll(written, ".", ""))
	}
	return written
}

func (l *loader) over(n *node) approval.Over {
	if n == nil {
		return approval.Over{}
	}
	if n.kind == text && n.text == "deny" {
		return approval.Over{Deny: defaultDenial}
	}
	if n.kind != mapping {
		l.fail(n, `"over" must be deny, or keys such as {groups: [finance]}; leave it out to ask a person`)
		return approval.Over{}
	}
	l.keys(n, "groups", "quorum", "passkey", "deny")
	asked := l.requirements(n, nil)
	return approval.Over{
		Groups:  asked.Groups,
		Quorum:  asked.Quorum,
		Passkey: asked.Passkey != nil && *asked.Passkey,
		Deny:    l.denial(n.child("deny")),
	}
}

// denial refuses an empty reason, with which the budget would ask a person and not deny.
func (l *loader) denial(n *node) string {
	if n == nil {
		return ""
	}
	reason := strings.TrimSpace(n.text)
	isText := n.kind == text || n.kind == number || n.kind == oddNumber
	if !isText || reason == "" {
		l.fail(n, `"deny" must be the reason, such as "Too many today."; or write over: deny`)
	}
	return reason
}

// checkBudgetsOf holds each budget's expressions against those of its actions that are given. An MCP action is given a
// second time once its schema is known.
func (l *loader) checkBudgetsOf(actions []Action) {
	for i, budget := range l.config.Budgets {
		entry := l.config.budgetEntries.children[i]
		for _, action := range actions {
			if !slices.Contains(budget.Actions, action.Name) {
				continue
			}
			if err := checkReads(budget.Amount, policy.CompileAmount, action); err != nil {
				l.fail(entry.nearest("amount"), `"amount": %v`, err)
			}
			if err := checkReads(budget.Per, policy.CompileKey, action); err != nil {
				l.fail(entry.nearest("per"), `"per": %v`, err)
			}
		}
	}
}

// checkReads refuses an expression that reads what an action cannot have.
func checkReads(source string, compile compiler, action Action) error {
	expression, err := compile(source)
	if err != nil {
		return nil //nolint:nilerr // It was left out, or its problem has been reported.
	}
	if expression.ReadsFacts() && action.Facts == nil {
		return fmt.Errorf(`it reads facts, but the action %q has no "facts" with a url for them`, action.Name)
	}
	if action.Schema == nil {
		return nil
	}
	arguments, err := schema.Compile(action.Schema)
	if err != nil {
		return err
	}
	for _, use := range expression.Uses {
		if err := arguments.CheckPossible(use.Path, use.Literal, use.Equal); err != nil {
			return fmt.Errorf("in the action %q, %w", action.Name, err)
		}
	}
	return nil
}
