package policy

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/visto/visto/internal/exactjson"
)

// This file keeps rules from rounding: 100.00000000000000001 must never count as "at most 100".
//
// CEL has only int64 and float64. Here a float64 stands for the shortest decimal that parses to it, and is used only
// when that decimal is exactly the number meant. Such floats compare as their decimals do. Any other number becomes an
// error as soon as a rule looks at it, and the proposal is refused.

// maxFloat bounds the floats in use. CEL compares a float with an integer by rounding the integer to a float, which
// cannot change the answer for a float below this bound.
const maxFloat = 1 << 53

// fromRational returns the CEL value that is exactly the number, or a CEL error if there is none.
func fromRational(number *big.Rat) ref.Val {
	if number.IsInt() && number.Num().IsInt64() {
		return types.Int(number.Num().Int64())
	}
	nearest, _ := number.Float64()
	if math.Abs(nearest) < maxFloat && standsFor(nearest, number) {
		return types.Double(nearest)
	}
	return types.NewErr("a number has more digits than can be compared exactly")
}

// standsFor reports whether the shortest decimal of a finite float is exactly the number.
func standsFor(float float64, number *big.Rat) bool {
	return toRational(types.Double(float)).Cmp(number) == 0
}

// toRational returns the number that a CEL value stands for, or nil if it is not a number.
func toRational(value ref.Val) *big.Rat {
	switch value := value.(type) {
	case types.Int:
		return new(big.Rat).SetInt64(int64(value))
	case types.Uint:
		return new(big.Rat).SetUint64(uint64(value))
	case types.Double:
		number, _ := new(big.Rat).SetString(strconv.FormatFloat(float64(value), 'e', -1, 64))
		return number
	}
	return nil
}

func fromDigits(digits string) ref.Val {
	exact, isNumber := exactjson.ParseDecimal(digits)
	if !isNumber {
		return types.NewErr("a text is not a plain number of at most %d digits", exactjson.MaxDigits)
	}
	return fromRational(exact)
}

// exactTree converts the numbers in a parsed JSON value for CEL. If one of them cannot be exact, the whole list or
// object becomes that error, since CEL would take the number to be equal to whatever it was compared with.
func exactTree(value any) any {
	switch value := value.(type) {
	case exactjson.Number:
		return fromDigits(string(value))
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = exactTree(item)
			if failure, failed := items[i].(*types.Err); failed {
				return failure
			}
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			members[name] = exactTree(member)
			if failure, failed := members[name].(*types.Err); failed {
				return failure
			}
		}
		return members
	}
	return value
}

// floatLiteral captures the floats in an expression. It also matches strings and names, without capturing them, so
// that the digits inside those are skipped.
var floatLiteral = regexp.MustCompile(
	`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'` + `|(\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)` + `|\w+`)

// checkLiterals refuses a float that CEL's parser would round. It reads the source, since the parsed expression no
// longer has the digits.
func checkLiterals(expression string) error {
	for _, match := range floatLiteral.FindAllStringSubmatch(expression, -1) {
		literal := match[1]
		if literal != "" && !isExactLiteral(literal) {
			return fmt.Errorf("%s has more digits than can be compared exactly", literal)
		}
	}
	return nil
}

func isExactLiteral(literal string) bool {
	nearest, _ := strconv.ParseFloat(literal, 64) // An overflow gives infinity, which is refused next.
	if math.Abs(nearest) >= maxFloat {
		return false
	}
	// A long literal that parses to zero may be like 1e-999999999, which is too costly to compute exactly.
	if nearest == 0 && len(literal) >= 8 {
		return false
	}
	written, ok := new(big.Rat).SetString(literal)
	return ok && standsFor(nearest, written)
}

// arithmetic has the exact form of each operator that could round.
var arithmetic = map[string]func(result, a, b *big.Rat) *big.Rat{
	operators.Add:      (*big.Rat).Add,
	operators.Subtract: (*big.Rat).Sub,
	operators.Multiply: (*big.Rat).Mul,
	operators.Divide:   (*big.Rat).Quo,
}

// calculate applies an arithmetic operator without rounding.
func calculate(operator string, a, b ref.Val) ref.Val {
	x, y := toRational(a), toRational(b)
	if x == nil || y == nil {
		return calculateOther(operator, a, b)
	}
	if operator == operators.Divide && y.Sign() == 0 {
		return types.NewErr("division by zero")
	}
	return fromRational(arithmetic[operator](new(big.Rat), x, y))
}

// calculateOther does what CEL does with operands that are not both numbers, such as joining two strings.
func calculateOther(operator string, a, b ref.Val) ref.Val {
	if a, ok := a.(traits.Adder); ok && operator == operators.Add {
		return a.Add(b)
	}
	if a, ok := a.(traits.Subtractor); ok && operator == operators.Subtract {
		return a.Subtract(b)
	}
	if a, ok := a.(traits.Multiplier); ok && operator == operators.Multiply {
		return a.Multiply(b)
	}
	if a, ok := a.(traits.Divider); ok && operator == operators.Divide {
		return a.Divide(b)
	}
	return types.NoSuchOverloadErr()
}

// exactPrefix starts the name of each exact function. Its space keeps an expression from naming one directly.
const exactPrefix = "exact "

// makeExact replaces a call that could round with a call to one of [exactFunctions].
func makeExact(e ast.Expr) {
	call := e.AsCall()
	if couldRound(call) {
		e.SetKindCase(ast.NewExprFactory().NewCall(e.ID(), exactPrefix+call.FunctionName(), call.Args()...))
	}
}

func couldRound(call ast.CallExpr) bool {
	name := call.FunctionName()
	if _, isArithmetic := arithmetic[name]; isArithmetic {
		// A macro such as map builds its list with +, which has nothing to round.
		return call.Args()[1].Kind() != ast.ListKind
	}
	return name == overloads.TypeConvertDouble || name == overloads.TypeConvertString
}

// exactFunctions declares the functions that [makeExact] puts into an expression, and sum.
func exactFunctions() []cel.EnvOption {
	functions := []cel.EnvOption{
		unaryFunction(exactPrefix+overloads.TypeConvertDouble, toNumber),
		unaryFunction(exactPrefix+overloads.TypeConvertString, toText),
		unaryFunction("sum", sum),
	}
	for operator := range arithmetic {
		apply := func(a, b ref.Val) ref.Val { return calculate(operator, a, b) }
		functions = append(functions, binaryFunction(exactPrefix+operator, apply))
	}
	return functions
}

func unaryFunction(name string, apply func(ref.Val) ref.Val) cel.EnvOption {
	operands := []*cel.Type{cel.DynType}
	return cel.Function(name, cel.Overload(name, operands, cel.DynType, cel.UnaryBinding(apply)))
}

func binaryFunction(name string, apply func(a, b ref.Val) ref.Val) cel.EnvOption {
	operands := []*cel.Type{cel.DynType, cel.DynType}
	return cel.Function(name, cel.Overload(name, operands, cel.DynType, cel.BinaryBinding(apply)))
}

func toNumber(value ref.Val) ref.Val {
	if text, isText := value.(types.String); isText {
		return fromDigits(string(text))
	}
	if number := toRational(value); number != nil {
		return fromRational(number)
	}
	return types.NoSuchOverloadErr()
}

func toText(value ref.Val) ref.Val {
	if number, isDecimal := value.(types.Double); isDecimal {
		return types.String(strconv.FormatFloat(float64(number), 'f', -1, 64))
	}
	return value.ConvertToType(types.StringType)
}

func sum(value ref.Val) ref.Val {
	// CEL charges the same for a call however long its list is, so the cost limit alone would not bound this loop.
	const maxItems = 1000
	list, isList := value.(traits.Lister)
	if !isList || list.Size().(types.Int) > maxItems {
		return types.NewErr("sum takes a list of at most %d numbers", maxItems)
	}
	total := new(big.Rat)
	for items := list.Iterator(); items.HasNext() == types.True; {
		number := toRational(items.Next())
		if number == nil {
			return types.NoSuchOverloadErr()
		}
		total.Add(total, number)
	}
	return fromRational(total)
}
