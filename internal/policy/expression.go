package policy

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	// A rule that names a time zone must also work where there are no zone files, as in a scratch image.
	_ "time/tzdata"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"github.com/visto/visto/internal/exactjson"
)

// maxCost bounds the evaluation of one rule. CEL counts about one for each step.
const maxCost = 200_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := append(exactFunctions(),
		cel.Variable("args", cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable("proposer", cel.StringType),
		cel.Variable("scope", cel.StringType),
		cel.Variable("facts", cel.DynType),
		cel.Variable("now", cel.TimestampType),
		cel.OptionalTypes(),
		ext.Strings(),
		cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)
	return cel.NewEnv(options...)
})

// advice rewrites parts of CEL's messages so that they say what to do.
var advice = strings.NewReplacer(
	"operation cancelled: actual cost limit exceeded", fmt.Sprintf("it takes more than the limit of %d steps", maxCost),
	"no such overload", "values of different types meet (read a text with double() or timestamp())")

// An Input is what an expression can read.
type Input struct {
	arguments map[string]any
	facts     any
	Proposer  string
	Scope     string
	Now       time.Time
}

// NewInput parses the arguments and the facts, if there are any, once for all expressions.
func NewInput(arguments, facts []byte) (Input, error) {
	tree, err := exactjson.Parse(arguments)
	if err != nil {
		return Input{}, err
	}
	var input Input
	input.arguments, _ = tree.(map[string]any)
	if facts != nil {
		input.facts, err = exactjson.Parse(facts)
	}
	return input, err
}

// An Expression is a rule's condition, or a budget's amount or key, compiled for evaluation without rounding.
type Expression struct {
	program cel.Program
	// Uses are the places in the arguments that it names.
	Uses []Use
	// factUses are those in the facts.
	factUses []Use
}

// ReadsFacts reports whether the expression names the facts.
func (e Expression) ReadsFacts() bool { return len(e.factUses) > 0 }

// Compile checks a rule's condition.
func Compile(source string) (Expression, error) {
	return compile(source, "it must be true or false, as in args.amount > 100", types.BoolKind)
}

// CompileAmount checks an expression for [Expression.Amount].
func CompileAmount(source string) (Expression, error) {
	return compile(source, "it must be a number, as in args.amount", types.IntKind, types.UintKind, types.DoubleKind)
}

// CompileKey checks an expression for [Expression.Key].
func CompileKey(source string) (Expression, error) {
	return compile(source, errNoKey.Error(),
		types.StringKind, types.IntKind, types.UintKind, types.DoubleKind, types.BoolKind, types.ListKind)
}

// compile refuses, with wrongKind, an expression that is known to give none of the kinds.
func compile(source, wrongKind string, kinds ...types.Kind) (Expression, error) {
	env, err := environment()
	if err != nil {
		return Expression{}, err
	}
	parsed, issues := env.Parse(source)
	if issues.Err() != nil {
		return Expression{}, firstIssue(issues)
	}
	if err := checkLiterals(source); err != nil {
		return Expression{}, err
	}
	if err := checkZones(parsed.NativeRep()); err != nil {
		return Expression{}, err
	}
	var compiled Expression
	ast.PostOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		compiled.Uses = append(compiled.Uses, usesIn(e, "args")...)
		compiled.factUses = append(compiled.factUses, usesIn(e, "facts")...)
		makeExact(e)
	}))
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return Expression{}, firstIssue(issues)
	}
	if kind := checked.OutputType().Kind(); kind != types.DynKind && !slices.Contains(kinds, kind) {
		return Expression{}, errors.New(wrongKind)
	}
	compiled.program, err = env.Program(checked, cel.CostLimit(maxCost))
	return compiled, err
}

// checkZones refuses an unknown time zone in a call such as now.getHours("America/Bogota"). The expression would fail
// for every proposal, and starting with it would cancel those that wait.
func checkZones(parsed *ast.AST) error {
	root := ast.NavigateAST(parsed)
	isNow := func(e ast.NavigableExpr) bool { return e.AsIdent() == "now" }
	if len(ast.MatchDescendants(root, isNow)) == 0 {
		// The first release had no now, and a file that it took must still start.
		return nil
	}
	for _, e := range ast.MatchDescendants(root, ast.KindMatcher(ast.CallKind)) {
		call := e.AsCall()
		takesZone := call.IsMemberFunction() && strings.HasPrefix(call.FunctionName(), "get") && len(call.Args()) == 1
		if !takesZone {
			continue
		}
		// A zone that is not a constant gives the empty text, which stands for UTC.
		zone := textOf(call.Args()[0])
		hour := types.Timestamp{}.Receive(overloads.TimeGetHours, "", []ref.Val{types.String(zone)})
		if types.IsError(hour) {
			return fmt.Errorf(`%q is not a time zone: write one as in "America/Sao_Paulo" or "-03:00"`, zone)
		}
	}
	return nil
}

func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	message := advice.Replace(first.Message)
	if strings.HasPrefix(message, "undeclared reference") {
		message += "; the names are args, facts, now, proposer and scope, as in args.amount"
	}
	return fmt.Errorf("at character %d: %s", first.Location.Column()+1, message)
}

func (e Expression) evaluate(input Input) (ref.Val, error) {
	value, _, err := e.program.Eval(map[string]any{
		"args":     convert(input.arguments, e.Uses),
		"facts":    convert(input.facts, e.factUses),
		"proposer": input.Proposer,
		"scope":    input.Scope,
		"now":      input.Now.UTC(),
	})
	if err != nil {
		return nil, errors.New(advice.Replace(err.Error()))
	}
	return value, nil
}

// holds evaluates a condition.
func (e Expression) holds(input Input) (bool, error) {
	value, err := e.evaluate(input)
	if err != nil {
		return false, err
	}
	result, isBoolean := value.(types.Bool)
	if !isBoolean {
		return false, errors.New("it gave neither true nor false")
	}
	return bool(result), nil
}

// Amount evaluates an expression that gives a number.
func (e Expression) Amount(input Input) (*big.Rat, error) {
	value, err := e.evaluate(input)
	if err != nil {
		return nil, err
	}
	number := toRational(value)
	if number == nil {
		return nil, errors.New("its amount is not a number (read a text with double())")
	}
	return number, nil
}

// Key evaluates an expression that tells one total from another. Values that a target may well take for the same, such
// as 17, 17.0 and "17", give the same key.
func (e Expression) Key(input Input) (string, error) {
	value, err := e.evaluate(input)
	if err != nil {
		return "", err
	}
	return keyOf(value)
}

var errNoKey = errors.New("it must be a text, a number or a list of those, as in scope")

func keyOf(value ref.Val) (string, error) {
	if number := toRational(value); number != nil {
		return strconv.Quote(exactjson.FormatDecimal(number)), nil
	}
	switch value := value.(type) {
	case types.String, types.Bool:
		return strconv.Quote(fmt.Sprint(value.Value())), nil
	case traits.Lister:
		var keys []string
		for items := value.Iterator(); items.HasNext() == types.True; {
			key, err := keyOf(items.Next())
			if err != nil {
				return "", err
			}
			keys = append(keys, key)
		}
		return "[" + strings.Join(keys, ",") + "]", nil
	}
	return "", errNoKey
}

// convert returns the arguments or the facts for CEL. Of an object it keeps only the members that the expression
// reads, so that an inexact number in another member does not make it fail.
func convert(value any, uses []Use) any {
	names, whole := membersRead(uses)
	object, isObject := value.(map[string]any)
	if len(uses) > 0 && (whole || !isObject) {
		return exactTree(value)
	}
	converted := map[string]any{}
	for _, name := range names {
		if member, given := object[name]; given {
			converted[name] = exactTree(member)
		}
	}
	return converted
}
