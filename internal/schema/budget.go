package schema

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

const (
	// maxSteps bounds the work on one set of arguments, and with it the memory. Work is counted rather than timed, so
	// that a busy machine gives the same answer as an idle one. BenchmarkNormalize shows how long the limit takes.
	maxSteps = 1_000_000
	// stepCost is the cost of a step, which is applying one subschema to one small value. A cost of 1 is about that
	// of one instruction of a regular expression.
	stepCost = 32
)

var errTooManySteps = approval.ErrTooLarge.Errorf(
	"the arguments are too complex: checking them against the schema takes more than the limit of %d steps", maxSteps)

// A budget counts the work done on one set of arguments.
type budget struct{ spent int64 }

// spend counts work that is about to be done, and reports whether it may be.
func (b *budget) spend(cost int) bool {
	b.spent += int64(cost)
	return !b.isSpent()
}

func (b *budget) isSpent() bool { return b.spent > maxSteps*stepCost }

// cost returns the cost of applying a subschema to a value, without that of the subschemas within it.
func (n *node) cost(value *value) int {
	switch tree := value.tree.(type) {
	case map[string]any:
		lookups := len(tree) + n.requiredNames + len(n.dependents)
		return stepCost + 4*lookups + value.nameBytes/64
	case []any:
		return stepCost + len(tree)
	case string:
		return stepCost + len(tree)/8 + n.pattern.cost(tree) + formatCost(n.schema.Format, tree)
	case exactjson.Number:
		return stepCost + numberCost(n.schema, string(tree))
	}
	return stepCost
}

// numberCost is the cost of the exact arithmetic that a schema does on a number.
func numberCost(schema *jsonschema.Schema, digits string) int {
	cost := 2 * len(digits)
	if len(digits) > 20 || strings.ContainsAny(digits, "eE") {
		cost += 4 * stepCost
	}
	if schema.MultipleOf != nil {
		return 2 * (stepCost + cost)
	}
	return cost
}

var (
	caseFlag = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	// wideRange matches the end of a range of characters that may lie beyond ASCII.
	wideRange = regexp.MustCompile(`-(\\x|[^\x00-\x7f])`)
)

func formatCost(format *jsonschema.Format, text string) int {
	if format == nil {
		return 0
	}
	if format.Name != "regex" {
		return stepCost + 2*len(text)
	}
	// Parsing a regular expression copies a table for each Unicode class. Without regard to case, it also goes
	// through every character of a range.
	classes := strings.Count(text, `\p`) + strings.Count(text, `\P`)
	steps := 2*len(text) + 500*classes
	if caseFlag.MatchString(text) {
		steps += 20_000 * len(wideRange.FindAllStringIndex(text, -1))
	}
	return stepCost * min(steps, maxSteps+1)
}

// A pattern is a regular expression whose cost is known. The zero pattern costs nothing.
type pattern struct {
	jsonschema.Regexp
	// width is the most instructions that can run for one character of a text.
	width int
}

func (p pattern) cost(text string) int {
	return int(min(int64(p.width)*int64(len(text)+1), maxSteps*stepCost+1))
}

func newPattern(expression jsonschema.Regexp) pattern {
	// Neither call can fail, since the library has made both to compile the expression.
	parsed, _ := syntax.Parse(expression.String(), syntax.Perl)
	program, _ := syntax.Compile(parsed.Simplify())
	if program.StartCond()&syntax.EmptyBeginText == 0 {
		return pattern{expression, len(program.Inst)}
	}
	// An expression such as ^.{0,1000}$ is long but fast, as most of its instructions run at one offset only.
	offsets := map[uint32]int{}
	findOffsets(program, uint32(program.Start), 0, offsets)
	counts := map[int]int{}
	widest := 0
	for _, offset := range offsets {
		counts[offset]++
		if offset != anyOffset {
			widest = max(widest, counts[offset])
		}
	}
	return pattern{expression, counts[anyOffset] + widest}
}

// anyOffset marks an instruction that can run at more than one offset in a text.
const anyOffset = -1

// findOffsets records the offset in a text at which an instruction, and each one after it, can run.
func findOffsets(program *syntax.Prog, index uint32, offset int, offsets map[uint32]int) {
	if known, seen := offsets[index]; seen {
		if known == offset || known == anyOffset {
			return
		}
		offset = anyOffset
	}
	offsets[index] = offset
	instruction := program.Inst[index]
	switch instruction.Op {
	case syntax.InstMatch, syntax.InstFail:
		return
	case syntax.InstAlt, syntax.InstAltMatch:
		findOffsets(program, instruction.Arg, offset, offsets)
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		if offset != anyOffset {
			offset++
		}
	}
	findOffsets(program, instruction.Out, offset, offsets)
}
