package policy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/policy"
)

func match(t *testing.T, arguments string, rules ...approval.Rule) string {
	t.Helper()
	var conditions []policy.Expression
	for _, rule := range rules {
		condition, err := policy.Compile(rule.When)
		if err != nil {
			return "invalid: " + err.Error()
		}
		conditions = append(conditions, condition)
	}
	input, err := policy.NewInput([]byte(arguments), nil)
	if err != nil {
		t.Fatal(err)
	}
	input.Proposer, input.Scope = "bot", "customer-17"
	number, err := policy.Match(rules, conditions, input)
	if errors.Is(err, approval.ErrDeniedByRule) {
		return "refused: " + err.Error()
	}
	return fmt.Sprint(number, err)[:1]
}

func TestAConditionIsExactOrRefuses(t *testing.T) {
	long := `{"n":[0` + strings.Repeat(",0", 2000) + `]}`
	for _, c := range []struct{ when, arguments, want string }{
		{"args.n > 100", `{"n":100.01}`, "1"},
		{"args.n > 100", `{"n":100.00}`, "0"},
		{"100 < args.n", `{"n":1e3}`, "1"},
		{"args.n == 19.9", `{"n":19.90}`, "1"},
		{"args.n == 9007199254740993", `{"n":9007199254740992}`, "0"},
		{"args.n > 0.5", `{"n":9007199254740993}`, "1"},
		{"args.a + args.b > 0.3", `{"a":0.1,"b":0.2}`, "0"},
		{"args.price * args.count >= 59.7", `{"price":19.90,"count":3}`, "1"},
		{"sum(args.l.map(x, x.p)) == 0.3 && size(args) == 2", `{"l":[{"p":0.1},{"p":0.2}],"m":1}`, "1"},
		{
			`args.?n.orValue(0) == 0 && args.v.lowerAscii() == "a" && string(args.d) == "1234567.5"`,
			`{"v":"A","d":1234567.5}`, "1",
		},
		{`args[args.k] == 2 && "k" in args`, `{"k":"n","n":2}`, "1"},
		{"args.n / 2 > 2", `{"n":5}`, "1"},
		{"double(args.n) > 100", `{"n":"100.50"}`, "1"},
		{"args.l.map(x, x.p * 2).exists(p, p > 3)", `{"l":[{"p":1},{"p":1.75}]}`, "1"},
		{`proposer + "/" + scope == "bot/customer-17" && !has(args.n)`, `{"other":1e400}`, "1"},
		{`args.v == "1.00000000000000000001"`, `{"v":"x"}`, "0"},

		{"args.n > 100", `{"n":100.00000000000000000001}`, "refused"},
		{"args.n != 100", `{"n":100.00000000000000000001}`, "refused"},
		{"args.l.exists(n, n > 100)", `{"l":[100.00000000000000000001]}`, "refused"},
		{"args.l == [1001]", `{"l":[99999999999999999999]}`, "refused"},
		{"100 in args.l", `{"l":[100.00000000000000000001]}`, "refused"},
		{"args.a == args.b", `{"a":{"n":99999999999999999999},"b":{"n":88888888888888888888}}`, "refused"},
		{`args == {"n": 1}`, `{"n":99999999999999999999}`, "refused"},
		{"args.n < 100", `{"n":99999999999999999999}`, "refused"},
		{"args.n > 0", `{"n":1e-400}`, "refused"},
		{"double(args.n) > 100", `{"n":"100.00000000000000000001"}`, "refused"},
		{"double(args.n) > 100", `{"n":"NaN"}`, "refused"},
		{"args.n / 3 > 1", `{"n":10}`, "refused"},
		{"1 / args.n > 1", `{"n":0}`, "refused"},
		{"args.n > 100", `{"n":"500"}`, "refused"},
		{"args.n > 100", `{}`, "refused: rule 1 could not be evaluated"},
		{"args.n", `{"n":1}`, "refused"},
		{"args.n.all(a, args.n.all(b, a == b))", long, "refused"},

		{"args.n > 100.00000000000000000001", `{}`, "invalid"},
		{"args.n > 1e-999999999", `{}`, "invalid"},
		{"amount > 1", `{}`, "invalid: at character 1: undeclared reference to 'amount'; the names are args,"},
		{"args.n >", `{}`, "invalid"},
		{`"text"`, `{}`, "invalid"},
		{`args.v.matches("(")`, `{}`, "invalid"},
	} {
		if got := match(t, c.arguments, approval.Rule{When: c.when, Quorum: 2}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s on %.40s gave %q; want %q", c.when, c.arguments, got, c.want)
		}
	}
}

func TestAnUnknownTimeZoneIsFoundBeforeAnyProposal(t *testing.T) {
	for zone, want := range map[string]string{
		`"America/Sao_Paulo"`: "1",
		`"-03:00"`:            "1",
		`args.zone`:           "1",
		`"America/Sao Paulo"`: `invalid: "America/Sao Paulo" is not a time zone`,
		`"UTC-03:00"`:         `invalid: "UTC-03:00" is not a time zone`,
	} {
		rule := approval.Rule{When: "[1].all(n, now.getDayOfWeek(" + zone + ") >= 0)", Quorum: 2}
		if got := match(t, `{"zone":"UTC"}`, rule); !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %q; want %q", zone, got, want)
		}
	}
}

func TestARuleOfTheFirstReleaseStillStartsWithAnUnknownZone(t *testing.T) {
	if _, err := policy.Compile(`timestamp(args.at).getHours("America/Sao Paulo") > 17`); err != nil {
		t.Error(err)
	}
}

func TestNowIsInUTCOnEveryMachine(t *testing.T) {
	key, err := policy.CompileKey("string(now)")
	if err != nil {
		t.Fatal(err)
	}
	evening := time.Date(2026, time.March, 31, 21, 0, 0, 0, time.FixedZone("Bogota", -5*60*60))
	if got, err := key.Key(policy.Input{Now: evening}); got != `"2026-04-01T02:00:00Z"` {
		t.Errorf("now is %s, %v", got, err)
	}
}

func TestPassingALimitNamesIt(t *testing.T) {
	ones := func(count int) string { return `{"n":[1` + strings.Repeat(",1", count-1) + `]}` }
	for _, c := range []struct{ when, arguments, want string }{
		{"sum(args.n) == 1000", ones(1000), "1"},
		{"sum(args.n) > 0", ones(1001), "sum takes a list of at most 1000 numbers"},
		{"args.n.all(a, args.n.all(b, a == b))", ones(1000), "the limit of 200000 steps"},
		{`"%.101f".format([args.n]) == ""`, `{"n":0.5}`, "100"},
		{strings.Repeat(" ", 100_000) + "true", `{}`, "limit 100000"},
		{strings.Repeat("(", 250) + "true" + strings.Repeat(")", 250), `{}`, "limit exceeded: 250"},
	} {
		got := match(t, c.arguments, approval.Rule{When: c.when, Quorum: 2})
		if isRefusal := len(got) > 1; isRefusal == (c.want == "1") || !strings.Contains(got, c.want) {
			t.Errorf("%.40s on %.40s gave %.200q; want %q", c.when, c.arguments, got, c.want)
		}
	}
}

func TestADenialWinsAndThenTheFirstMatch(t *testing.T) {
	rules := []approval.Rule{
		{When: "args.n > 10", Quorum: 2},
		{When: "args.n > 5", Quorum: 3},
		{When: "args.n > 99 || args.x > 0", Deny: "Too much."},
	}
	for arguments, want := range map[string]string{
		`{"n":1,"x":0}`:  "0",
		`{"n":6,"x":0}`:  "2",
		`{"n":11,"x":0}`: "1",
		`{"n":100}`:      "Too much.",
		`{"n":11}`:       "could not be evaluated",
	} {
		if got := match(t, arguments, rules...); !strings.Contains(got, want) {
			t.Errorf("%s gave %q; want %q", arguments, got, want)
		}
	}
}
