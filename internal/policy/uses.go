package policy

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/visto/visto/internal/exactjson"
)

// A Use is a place in the arguments that a condition names. Uses are checked against the schema at start-up, so that
// a misspelt field or value does not leave a rule that never holds.
type Use struct {
	Path []string
	// Literal is the JSON of the constant that the place is compared with, if there is one.
	Literal []byte
	// Equal is true if that comparison is ==, != or in, and false if it is an ordering such as <.
	Equal bool
}

// usesIn returns the uses of args or facts in one node of an expression, without those in the nodes below it.
func usesIn(e ast.Expr, variable string) []Use {
	if path, ok := pathOf(e, variable); ok {
		return []Use{{Path: path}}
	}
	call := e.AsCall()
	operands := call.Args()
	switch call.FunctionName() {
	case operators.Equals, operators.NotEquals:
		return slices.Concat(
			comparisons(variable, operands[0], true, operands[1]),
			comparisons(variable, operands[1], true, operands[0]))
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return slices.Concat(
			comparisons(variable, operands[0], false, operands[1]),
			comparisons(variable, operands[1], false, operands[0]))
	case operators.In:
		return slices.Concat(
			comparisons(variable, operands[0], true, operands[1].AsList().Elements()...),
			comparisons(variable, operands[1], true, operands[0].AsList().Elements()...))
	}
	return nil
}

// comparisons returns a use for each constant among the others, if e is the value at a place in the arguments.
func comparisons(variable string, e ast.Expr, equal bool, others ...ast.Expr) []Use {
	path, ok := pathOf(e, variable)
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
func pathOf(e ast.Expr, variable string) (path []string, ok bool) {
	if e.AsIdent() == variable {
		return nil, true
	}
	operand, name := fieldAccess(e, variable)
	if name == "" {
		return nil, false
	}
	path, ok = pathOf(operand, variable)
	return append(path, name), ok
}

// fieldAccess splits an expression that names a field of something. For any other expression the name is empty.
func fieldAccess(e ast.Expr, variable string) (operand ast.Expr, name string) {
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().Operand(), e.AsSelect().FieldName()
	}
	call := e.AsCall()
	switch call.FunctionName() {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return call.Args()[0], textOf(call.Args()[1])
	case operators.In:
		if call.Args()[1].AsIdent() == variable {
			return call.Args()[1], textOf(call.Args()[0])
		}
	}
	return nil, ""
}

func textOf(e ast.Expr) string {
	text, _ := e.AsLiteral().(types.String)
	return string(text)
}

// membersRead returns the top-level members that an expression names, and whether it also reads args as a whole, as
// size(args) does. Each args.a counts both as a use of args and as a use of a, so any further use of args is whole.
func membersRead(uses []Use) (names []string, whole bool) {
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
