package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	// A rule that names a time zone must also work where there are no zone files, as in a scratch image.
	_ "time/tzdata"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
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
		cel.OptionalTypes(),
		ext.Strings(),
		cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)
	return cel.NewEnv(options...)
})

// advice rewrites parts of CEL's messages so that they say what to do.
var advice = strings.NewReplacer(
	" (in container '')", "; the names are args, proposer and scope, as in args.amount",
	"operation cancelled: actual cost limit exceeded", fmt.Sprintf("it takes more than the limit of %d steps", maxCost),
	"no such overload", "values of different types meet (read a text with double() or timestamp())")

// A Condition is a rule's compiled expression.
type Condition struct {
	program cel.Program
	Uses    []Use
}

// Compile checks an expression and prepares it for evaluation without rounding.
func Compile(expression string) (Condition, error) {
	env, err := environment()
	if err != nil {
		return Condition{}, err
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return Condition{}, firstIssue(issues)
	}
	if err := checkLiterals(expression); err != nil {
		return Condition{}, err
	}
	var uses []Use
	ast.PostOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		uses = append(uses, usesIn(e)...)
		makeExact(e)
	}))
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return Condition{}, firstIssue(issues)
	}
	if kind := checked.OutputType(); kind != cel.BoolType && kind != cel.DynType {
		return Condition{}, errors.New("it must be true or false, as in args.amount > 100")
	}
	program, err := env.Program(checked, cel.CostLimit(maxCost))
	if err != nil {
		return Condition{}, err
	}
	return Condition{program: program, Uses: uses}, nil
}

func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	return fmt.Errorf("at character %d: %s", first.Location.Column()+1, advice.Replace(first.Message))
}

// holds evaluates the condition.
func (c Condition) holds(arguments map[string]any, proposer, scope string) (bool, error) {
	variables := map[string]any{"args": c.convert(arguments), "proposer": proposer, "scope": scope}
	value, _, err := c.program.Eval(variables)
	if err != nil {
		return false, err
	}
	result, isBoolean := value.(types.Bool)
	if !isBoolean {
		return false, errors.New("it gave neither true nor false")
	}
	return bool(result), nil
}

// convert returns the value of args for CEL. It has only the arguments that the condition reads, so that an inexact
// number in another argument does not make the rule fail.
func (c Condition) convert(arguments map[string]any) any {
	names, whole := argumentsRead(c.Uses)
	if whole {
		return exactTree(arguments)
	}
	converted := map[string]any{}
	for _, name := range names {
		if value, given := arguments[name]; given {
			converted[name] = exactTree(value)
		}
	}
	return converted
}

// A Use is a place in the arguments that a condition names. Uses are checked against the schema at start-up, so that
// a misspelt field or value does not leave a rule that never holds.
type Use struct {
	Path []string
	// Literal is the JSON of the constant that the place is compared with, if there is one.
	Literal []byte
	// Equal is true if that comparison is ==, != or in, and false if it is an ordering such as <.
	Equal bool
}

// usesIn returns the uses in one node of an expression, without those in the nodes below it.
func usesIn(e ast.Expr) []Use {
	if path, ok := pathOf(e); ok {
		return []Use{{Path: path}}
	}
	call := e.AsCall()
	operands := call.Args()
	switch call.FunctionName() {
	case operators.Equals, operators.NotEquals:
		return slices.Concat(comparisons(operands[0], true, operands[1]), comparisons(operands[1], true, operands[0]))
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return slices.Concat(comparisons(operands[0], false, operands[1]), comparisons(operands[1], false, operands[0]))
	case operators.In:
		return slices.Concat(
			comparisons(operands[0], true, operands[1].AsList().Elements()...),
			comparisons(operands[1], true, operands[0].AsList().Elements()...))
	}
	return nil
}

// comparisons returns a use for each constant among the others, if e is the value at a place in the arguments.
func comparisons(e ast.Expr, equal bool, others ...ast.Expr) []Use {
	path, ok := pathOf(e)
	// Both has(args.a) and "a" in args name a place, but give a boolean rather than its value.
	testsPresence := e.AsSelect().IsTestOnly() || e.AsCall().FunctionName() == operators.In
	if !ok || testsPresence {
		return nil
	}
	var uses []Use
	for _, other := range others {
		if other.Kind() != ast.LiteralKind || other.AsLiteral() == types.NullValue {
			continue
		}
		literal, _ := exactjson.Marshal(other.AsLiteral().Value()) // A constant that is not JSON is not checked.
		uses = append(uses, Use{Path: path, Literal: literal, Equal: equal})
	}
	return uses
}

// pathOf returns the place that an expression such as args.a.b, args["a"], args.?a or "a" in args names. The path of
// args itself is empty.
func pathOf(e ast.Expr) (path []string, ok bool) {
	if e.AsIdent() == "args" {
		return nil, true
	}
	operand, name := fieldAccess(e)
	if name == "" {
		return nil, false
	}
	path, ok = pathOf(operand)
	return append(path, name), ok
}

// fieldAccess splits an expression that names a field of something. For any other expression the name is empty.
func fieldAccess(e ast.Expr) (operand ast.Expr, name string) {
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().Operand(), e.AsSelect().FieldName()
	}
	call := e.AsCall()
	switch call.FunctionName() {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return call.Args()[0], textOf(call.Args()[1])
	case operators.In:
		if call.Args()[1].AsIdent() == "args" {
			return call.Args()[1], textOf(call.Args()[0])
		}
	}
	return nil, ""
}

func textOf(e ast.Expr) string {
	text, _ := e.AsLiteral().(types.String)
	return string(text)
}

// argumentsRead returns the top-level arguments that a condition names, and whether it also reads args as a whole, as
// size(args) does. Each args.a counts both as a use of args and as a use of a, so any further use of args is whole.
func argumentsRead(uses []Use) (names []string, whole bool) {
	usesOfArgs := 0
	for _, use := range uses {
		switch {
		case len(use.Path) == 0:
			usesOfArgs++
		case len(use.Path) == 1 && use.Literal == nil:
			names = append(names, use.Path[0])
		}
	}
	return names, usesOfArgs > len(names)
}
