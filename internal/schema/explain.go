package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/visto/visto/internal/exactjson"
)

const (
	// maxFaults is how many invalid fields one error names.
	maxFaults = 5
	// maxKept is how many faults are kept and put into words. The rest would cost memory and never be read.
	maxKept = 100
)

var english = message.NewPrinter(language.English)

// A failure is why a value is invalid. It is either one fault or a list of causes, which other failures may share.
type failure struct {
	value  *value
	fault  jsonschema.ErrorKind
	causes []*failure
	// depth is that of the deepest value at fault, and count is how many faults there are to mend.
	depth, count int
}

func newFailure(value *value, fault jsonschema.ErrorKind) *failure {
	if required, ok := fault.(*kind.Required); ok {
		return &failure{value: value, fault: fault, depth: value.depth + 1, count: len(required.Missing)}
	}
	return &failure{value: value, fault: fault, depth: value.depth, count: 1}
}

// with adds a cause to a list of causes. Either may be nil.
func (f *failure) with(cause *failure) *failure {
	if cause == nil {
		return f
	}
	if f == nil {
		f = &failure{}
	}
	if len(f.causes) <= maxKept {
		f.causes = append(f.causes, cause)
	}
	f.depth = max(f.depth, cause.depth)
	f.count = min(f.count+cause.count, maxSteps) // Shared causes could otherwise overflow the count.
	return f
}

// closest returns the failures of the alternatives that a value was most likely meant for: those that it fits to the
// greatest depth, and then with the fewest faults. In a nested filter, that leads to the one wrong leaf.
func closest(alternatives []*failure, value *value) *failure {
	if len(alternatives) == 0 {
		return nil
	}
	compare := func(a, b *failure) int {
		return cmp.Or(cmp.Compare(b.depth, a.depth), cmp.Compare(a.count, b.count))
	}
	best := slices.MinFunc(alternatives, compare)
	fitsNone := best.depth == value.depth
	var kept *failure
	for _, alternative := range alternatives {
		if fitsNone || compare(alternative, best) == 0 {
			kept = kept.with(alternative)
		}
	}
	kept.count = best.count
	return kept
}

// faults returns the first faults within a failure, up to one more than maxKept.
func (f *failure) faults() []*failure {
	var found []*failure
	seen := map[*failure]bool{}
	for pending := []*failure{f}; len(pending) > 0 && len(found) <= maxKept; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[next] {
			continue
		}
		seen[next] = true
		if next.fault != nil {
			found = append(found, next)
		}
		for _, cause := range slices.Backward(next.causes) {
			pending = append(pending, cause)
		}
	}
	return found
}

// explain names the first few fields that failed validation. It returns nil for a nil failure.
func (f *failure) explain() error {
	if f == nil {
		return nil
	}
	var messages []string
	for _, leaf := range f.faults() {
		if len(messages) <= maxKept {
			messages = append(messages, leaf.describe()...)
		}
	}
	isComplete := len(messages) <= maxKept
	slices.Sort(messages)
	messages = slices.Compact(messages)
	more := len(messages) - maxFaults
	switch {
	case more > 0 && isComplete:
		messages = append(messages[:maxFaults], fmt.Sprintf("and %d more", more))
	case more > 0:
		messages = append(messages[:maxFaults], fmt.Sprintf("and at least %d more", more))
	}
	return errors.New(strings.Join(messages, "; "))
}

// describe returns a message for each field that one fault is about.
func (f *failure) describe() []string {
	path := f.value.path()
	field := exactjson.Field(path...)
	switch fault := f.fault.(type) {
	case *kind.Required:
		var messages []string
		for _, name := range fault.Missing[:min(len(fault.Missing), maxKept+1)] {
			messages = append(messages, exactjson.Field(childPath(path, name)...)+" is missing")
		}
		return messages
	case *kind.Format:
		return []string{field + " breaks the rule format: " + fault.Want + formatHelp(fault)}
	case *kind.FalseSchema:
		return []string{field + " is not declared"}
	case *kind.PropertyNames:
		return []string{field + " has a name that breaks the rule propertyNames"}
	case *kind.RefCycle:
		return []string{field + ": the schema's $ref leads back to itself"}
	}
	if keyword, limit := limitOf(f.fault); keyword != "" {
		return []string{fmt.Sprintf("%s breaks the rule %s: %s", field, keyword, limit)}
	}
	return []string{field + ": " + f.fault.LocalizedString(english)}
}

// limitOf returns the keyword and the limit that a value broke, if the keyword has a limit. It writes numbers digit for
// digit, whereas the library's own messages round and group them.
func limitOf(fault jsonschema.ErrorKind) (keyword, limit string) {
	switch fault := fault.(type) {
	case *kind.Minimum:
		return "minimum", digits(fault.Want)
	case *kind.Maximum:
		return "maximum", digits(fault.Want)
	case *kind.ExclusiveMinimum:
		return "exclusiveMinimum", digits(fault.Want)
	case *kind.ExclusiveMaximum:
		return "exclusiveMaximum", digits(fault.Want)
	case *kind.MinLength:
		return "minLength", strconv.Itoa(fault.Want)
	case *kind.MaxLength:
		return "maxLength", strconv.Itoa(fault.Want)
	}
	return "", ""
}

func digits(number *big.Rat) string {
	decimals, _ := number.FloatPrec()
	return number.FloatString(decimals)
}

// formatExamples has a valid value for each format whose name does not tell a person how to write one.
var formatExamples = map[string]string{
	"date-time": "2030-01-31T14:30:00-03:00",
	"date":      "2030-01-31",
	"time":      "14:30:00-03:00",
	"duration":  "P1DT2H30M",
	"period":    "2030-01-31T14:30:00Z/P1D",
	"email":     "name@example.com",
	"hostname":  "example.com",
	"uri":       "https://example.com/page",
	"iri":       "https://example.com/page",
	"uuid":      "123e4567-e89b-12d3-a456-426614174000",
	"semver":    "1.2.3",
}

// formatHelp says what a value lacks, where that is plain, and gives an example. It never quotes the value.
func formatHelp(fault *kind.Format) string {
	example, hasExample := formatExamples[fault.Want]
	if !hasExample {
		return ""
	}
	text, _ := fault.Got.(string)
	if missing := missingFromTime(text, fault.Want); len(missing) > 0 {
		return fmt.Sprintf(", since it lacks %s (a valid one is %s)", strings.Join(missing, " and "), example)
	}
	return fmt.Sprintf(" (a valid one is %s)", example)
}

// looseTime matches a date and a time, any part of which may be left out.
var looseTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)?([Tt ]?)(\d\d:\d\d)?(:\d\d(?:\.\d+)?)?([Zz]|[+-]\d\d:\d\d)?$`)

func missingFromTime(text, format string) (missing []string) {
	if format != "date-time" && format != "time" {
		return nil
	}
	parts := looseTime.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	date, separator, clock, seconds, zone := parts[1], parts[2], parts[3], parts[4], parts[5]
	if format == "date-time" && date == "" {
		missing = append(missing, "the date")
	}
	if format == "date-time" && date != "" && clock != "" && !strings.EqualFold(separator, "T") {
		missing = append(missing, "a T before the time")
	}
	if clock == "" {
		missing = append(missing, "the time of day")
	} else if seconds == "" {
		missing = append(missing, "the seconds")
	}
	if zone == "" {
		missing = append(missing, "a time zone, which is Z or an offset")
	}
	return missing
}

// explainSchema names the place where a schema is not valid JSON Schema.
func explainSchema(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return innermost(failure)
		}
	}
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("it refers to %s, and nothing outside a schema is loaded: copy that part into $defs",
			load.URL)
	}
	return errors.New(strings.ReplaceAll(err.Error(), location, ""))
}

// innermost returns the first of a failure's innermost causes, since only those name a place.
func innermost(failure *jsonschema.ValidationError) *Error {
	for len(failure.Causes) > 0 {
		cause := failure.Causes[0]
		if name, isBadName := cause.ErrorKind.(*kind.PropertyNames); isBadName && len(cause.InstanceLocation) > 0 {
			// The library goes on writing to this one location, so only its length can be trusted.
			depth := min(len(cause.InstanceLocation)-1, len(failure.InstanceLocation))
			path := childPath(failure.InstanceLocation[:depth], "patternProperties")
			return &Error{Path: path, Cause: fmt.Sprintf("%q is not a Go regular expression", name.Property)}
		}
		failure = cause
	}
	return &Error{Path: failure.InstanceLocation, Cause: failure.ErrorKind.LocalizedString(english)}
}

// An Error is a fault at one place in a schema.
type Error struct {
	Path  []string
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", exactjson.Field(e.Path...), e.Cause) }
