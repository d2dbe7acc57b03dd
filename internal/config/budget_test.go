package config_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/testkit/check"
)

const budgets = `actions:
  refund:
    schema: {properties: {amount: {type: number}}}
    run: {type: http, url: "http://localhost", bearer_env: TOKEN}
  close: {run: {type: claim}}
budgets:
  money:
    actions: [refund]
    amount: args.amount
    per: scope
    limit: 99.90
    within: 7d
    over: {groups: [finance], quorum: 2, passkey: true}
  calls: {actions: [refund, close], limit: 10, within: 10m, over: deny}
`

func TestBudgetsAreRead(t *testing.T) {
	parsed, err := config.Parse("visto.yaml", []byte(budgets), withToken)
	check.OK(t, err)
	want := []approval.Budget{
		{
			Name: "money", Actions: []string{"refund"}, Amount: "args.amount", Per: "scope", Limit: "99.90",
			Within: 7 * 24 * time.Hour, Over: approval.Over{Groups: []string{"finance"}, Quorum: 2, Passkey: true},
		},
		{
			Name: "calls", Actions: []string{"refund", "close"}, Limit: "10",
			Within: 10 * time.Minute, Over: approval.Over{Deny: "Its limit would be passed."},
		},
	}
	if !reflect.DeepEqual(parsed.Budgets, want) {
		t.Errorf("got %+v", parsed.Budgets)
	}
}

func TestABudgetsProblemHasItsLineAndCause(t *testing.T) {
	const over = "{groups: [finance], quorum: 2, passkey: true}"
	for _, c := range []struct{ from, to, want string }{
		{"  money:", "  my money:", `:7: budget "my money": a name takes`},
		{"[refund]", "[refnud]", `:8: "refnud" is not under "actions"`},
		{"[refund]", "refund, close", `:8: "refund, close" is not one action`},
		{"[refund]", "[]", `:7: budget "money": it must name at least one action`},
		{"[refund]", "[refund, close]", `:9: "amount": in the action "close", the schema has no field "amount"`},
		{"args.amount", "args.amuont", `:9: "amount": in the action "refund", the schema has no field "amuont"`},
		{"args.amount", "amount", `:9: "amount": at character 1: undeclared reference`},
		{"args.amount", "args.amount > 1", `:9: "amount": it must be a number`},
		{"args.amount", "facts.total", `:9: "amount": it reads facts, but the action "refund" has no "facts"`},
		{"args.amount", `""`, `:9: "amount" must be an expression`},
		{"per: scope", "per:", `:10: "per" must be an expression`},
		{"per: scope", "per: [scope, proposer]", `:10: "per" is an expression: put a list in quotes`},
		{"per: scope", "per: args.customer", `:10: "per": in the action "refund", the schema has no field`},
		{"per: scope", "by: scope", `:10: unknown key "by"`},
		{"99.90", "1,000", `:11: "limit" must be a plain number`},
		{"99.90", "1_000", `:11: "limit" must be a plain number`},
		{"99.90", "$100", `:11: "limit" must be a plain number`},
		{"99.90", "-1", `:11: "limit" must be a plain number`},
		{"99.90", "", `:11: "limit" must be a plain number`},
		{"99.90", "1.500", `:11: "limit": 1.500 could be 1.5 or 1500`},
		{"limit: 10,", "limit: 1,000,", `:14: unknown key "000"; if a number has a comma in it`},
		{"    within: 7d\n", "", `:7: "money" needs a "within"`},
		{"7d", "24", `:12: "within" must be a duration`},
		{over, "", `:13: "over" must be deny, or keys`},
		{over, "finance", `:13: "over" must be deny, or keys`},
		{over, "{groups: []}", `:13: "groups" is empty`},
		{over, "{required: false}", `:13: unknown key "required"`},
		{over, "{deny: true}", `:13: "deny" must be the reason`},
		{over, `{deny: ""}`, `:13: "deny" must be the reason`},
		{over, "{deny: No., quorum: 2}", `:7: budget "money": it denies and also asks`},
		{over, "{deny: Ask hunter2hunter2.}", `:7: this budget's name, or its reason for denying, holds a secret`},
	} {
		_, err := config.Parse("visto.yaml", []byte(strings.Replace(budgets, c.from, c.to, 1)), withToken)
		if err == nil || !strings.Contains(err.Error(), "visto.yaml"+c.want) {
			t.Errorf("with %q: %v; want %s", c.to, err, c.want)
		}
	}
}

func TestTheManualsRulesAndBudgetsAreValid(t *testing.T) {
	for _, page := range []string{"../../docs/rules.md", "../../docs/budgets.md"} {
		text, err := os.ReadFile(page)
		check.OK(t, err)
		blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(text), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no example", page)
		}
		for _, block := range blocks {
			source := block[1]
			if !strings.HasPrefix(source, "actions:") {
				const rest = "run: {type: claim}\nschema: {properties: {amount: {type: number}}}\n"
				source = "actions:\n  refund:" + strings.ReplaceAll("\n"+rest+source, "\n", "\n    ")
			}
			anyToken := func(string) string { return "hunter2hunter2" }
			if _, err := config.Parse(page, []byte(source), anyToken); err != nil {
				t.Errorf("%v in\n%s", err, source)
			}
		}
	}
}
