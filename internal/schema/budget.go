package schema

import (
	"math/big"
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
	operations := 0
	if schema.Types != nil {
		operations++
	}
	for _, limit := range []*big.Rat{schema.Minimum, schema.Maximum, schema.ExclusiveMinimum, schema.ExclusiveMaximum} {
		if limit != nil {
			operations++
		}
	}
	if schema.MultipleOf != nil {
		operations += 2
	}
	if len(digits) > 20 || strings.ContainsAny(digits, "eE") {
		return operations * (4*stepCost + 2*len(digits))
	}
	return operations * (stepCost + len(digits))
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

// A pattern is a regular expression with the most that it can cost, since a match cannot be stopped halfway. The
// length of its program alone would overstate that: ^.{0,1000}$ runs only a few instructions for each character.
type pattern struct {
	jsonschema.Regexp
	// costs has the cost of a text by its length. Each byte past the last of those lengths adds byteCost.
	costs    []int64
	byteCost int64
}

func (p pattern) cost(text string) int {
	if p.Regexp == nil {
		return 0
	}
	listed := min(len(text), len(p.costs)-1)
	cost := p.costs[listed] + p.byteCost*int64(len(text)-listed)
	return int(min(cost, maxSteps*stepCost+1))
}

func newPattern(expression jsonschema.Regexp) pattern {
	// Neither call can fail, since the library has made both to compile the expression.
	parsed, _ := syntax.Parse(expression.String(), syntax.Perl)
	program, _ := syntax.Compile(parsed.Simplify())
	start := anyOffset
	if program.StartCond()&syntax.EmptyBeginText != 0 {
		start = 0
	}
	offsets := map[int]int{}
	findOffsets(program, program.Start, start, offsets)

	p := pattern{Regexp: expression}
	var total int64
	for _, group := range byFirstOffset(program) {
		for _, index := range group {
			cost := int64(1)
			if len(program.Inst[index].Rune) > 16 { // A large class of characters, such as \pL, takes a search.
				cost = 2
			}
			if offsets[index] == anyOffset {
				p.byteCost += cost
			} else {
				total += cost
			}
		}
		total += p.byteCost
		p.costs = append(p.costs, total)
	}
	return p
}

// successors returns the instructions that can run after one, and whether a character is read in between.
func successors(instruction syntax.Inst) (next []int, reads bool) {
	switch instruction.Op {
	case syntax.InstMatch, syntax.InstFail:
		return nil, false
	case syntax.InstAlt, syntax.InstAltMatch:
		return []int{int(instruction.Out), int(instruction.Arg)}, false
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		return []int{int(instruction.Out)}, true
	}
	return []int{int(instruction.Out)}, false
}

// anyOffset marks an instruction that can run at more than one offset in a text.
const anyOffset = -1

// findOffsets records the offset in a text at which an instruction, and each one after it, can run.
func findOffsets(program *syntax.Prog, index int, offset int, offsets map[int]int) {
	if known, seen := offsets[index]; seen {
		if known == offset || known == anyOffset {
			return
		}
		offset = anyOffset
	}
	offsets[index] = offset
	next, reads := successors(program.Inst[index])
	if reads && offset != anyOffset {
		offset++
	}
	for _, successor := range next {
		findOffsets(program, successor, offset, offsets)
	}
}

// byFirstOffset groups a program's instructions by the first offset in a text at which they can run.
func byFirstOffset(program *syntax.Prog) [][]int {
	var groups [][]int
	seen := map[int]bool{}
	for current := []int{program.Start}; len(current) > 0; {
		var group, later []int
		for i := 0; i < len(current); i++ {
			index := current[i]
			if seen[index] {
				continue
			}
			seen[index] = true
			group = append(group, index)
			next, reads := successors(program.Inst[index])
			if reads {
				later = append(later, next...)
			} else {
				current = append(current, next...)
			}
		}
		groups = append(groups, group)
		current = later
	}
	return groups
}
