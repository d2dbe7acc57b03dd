package schema

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/visto/visto/internal/exactjson"
)

// maxFaults is how many invalid fields one error names.
const maxFaults = 5

var english = message.NewPrinter(language.English)

// explainValue names the first few fields that failed validation.
func explainValue(err error) error {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var faults []string
	for _, leaf := range leaves(failure) {
		faults = append(faults, describe(leaf)...)
	}
	slices.Sort(faults)
	faults = slices.Compact(faults)
	if more := len(faults) - maxFaults; more > 0 {
		faults = append(faults[:maxFaults], fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(faults, "; "))
}

// describe returns a message for each field that one validation error is about.
func describe(leaf *jsonschema.ValidationError) []string {
	field := exactjson.Field(leaf.InstanceLocation...)
	switch fault := leaf.ErrorKind.(type) {
	case *kind.Required:
		return describeMembers(leaf.InstanceLocation, fault.Missing, "is missing")
	case *kind.AdditionalProperties:
		return describeMembers(leaf.InstanceLocation, fault.Properties, "is not declared")
	case *kind.FalseSchema:
		return []string{field + " is not declared"}
	}
	if keyword, limit := limitOf(leaf.ErrorKind); keyword != "" {
		return []string{fmt.Sprintf("%s breaks the rule %s: %s", field, keyword, limit)}
	}
	return []string{field + ": " + leaf.ErrorKind.LocalizedString(english)}
}

func describeMembers(objectPath, names []string, problem string) []string {
	var messages []string
	for _, name := range names {
		messages = append(messages, exactjson.Field(childPath(objectPath, name)...)+" "+problem)
	}
	return messages
}

// limitOf returns the keyword and the limit that a value broke, if the keyword has a limit. It writes numbers digit for
// digit, whereas the library's own messages round and group them.
func limitOf(fault jsonschema.ErrorKind) (keyword, limit string) {
	digits := func(number *big.Rat) string {
		decimals, _ := number.FloatPrec()
		return number.FloatString(decimals)
	}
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
	case *kind.Format:
		return "format", fault.Want
	}
	return "", ""
}

// leaves returns the innermost causes of a validation error, which are the ones that name a field.
func leaves(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	var found []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		found = append(found, leaves(cause)...)
	}
	return found
}

// explainSchema names the place where a schema is not valid JSON Schema.
func explainSchema(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			leaf := leaves(failure)[0]
			return &Error{Path: leaf.InstanceLocation, Cause: leaf.ErrorKind.LocalizedString(english)}
		}
	}
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("it refers to %s, and nothing outside a schema is loaded: copy that part into $defs",
			load.URL)
	}
	return errors.New(strings.ReplaceAll(err.Error(), location, ""))
}

// An Error is a fault at one place in a schema.
type Error struct {
	Path  []string
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", exactjson.Field(e.Path...), e.Cause) }
