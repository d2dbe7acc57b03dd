package schema

import (
	"bytes"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
)

var (
	errEndlessDefaults = errors.New("the schema's defaults nest without end")
	errLargeDefaults   = approval.ErrTooLarge.Errorf(
		"with the schema's defaults, the arguments take more than the limit of %d KiB", approval.MaxArguments>>10)
)

// A filler adds a schema's defaults to one value.
type filler struct {
	budget *budget
	// added is at most the number of bytes that the defaults have added so far.
	added int
	// filled has the value of added when a subschema was last applied to an object or array. Applying it again can
	// change nothing while that value stays the same.
	filled map[fillKey]int
	// defaults has the defaults of each subschema's properties, by name.
	defaults map[*jsonschema.Schema]map[string]any
}

type fillKey struct {
	schema  *jsonschema.Schema
	address uintptr
}

// fillDefaults adds the schema's defaults to value, in place. The approver then sees the values that the target would
// otherwise add after the review.
func fillDefaults(schema *jsonschema.Schema, value any, budget *budget) error {
	f := filler{budget: budget, filled: map[fillKey]int{}, defaults: map[*jsonschema.Schema]map[string]any{}}
	return f.fill(schema, value, 1)
}

func (f *filler) fill(schema *jsonschema.Schema, value any, depth int) error {
	if schema == nil {
		return nil
	}
	if depth > exactjson.MaxDepth+1 {
		return errEndlessDefaults
	}
	object, isObject := value.(map[string]any)
	array, _ := value.([]any)
	if !isObject && len(array) == 0 {
		return nil
	}
	key := fillKey{schema, reflect.ValueOf(value).Pointer()}
	if added, seen := f.filled[key]; seen && added == f.added {
		return nil
	}
	f.filled[key] = f.added
	for _, part := range unconditional(schema) {
		if !f.budget.spend(stepCost + 4*len(part.AllOf) + 8*len(object) + 2*len(array)) {
			return errTooManySteps
		}
		if isObject {
			if err := f.fillObject(part, object, depth); err != nil {
				return err
			}
		}
		for i, item := range array {
			if err := f.fill(itemSchema(part, i), item, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *filler) fillObject(schema *jsonschema.Schema, object map[string]any, depth int) error {
	defaults, err := f.defaultsOf(schema)
	if err != nil {
		return err
	}
	for name, fallback := range defaults {
		f.budget.spend(4)
		if _, given := object[name]; given {
			continue
		}
		f.added += len(name) + len(`"":`)
		object[name] = f.clone(fallback)
		if f.added > approval.MaxArguments {
			return errLargeDefaults
		}
	}
	others, _ := schema.AdditionalProperties.(*jsonschema.Schema)
	if len(schema.Properties) == 0 && others == nil {
		return nil
	}
	// A fixed order gives the same arguments the same count of steps every time.
	for _, name := range slices.Sorted(maps.Keys(object)) {
		f.budget.spend(8 + len(name)/16)
		property, declared := schema.Properties[name]
		if !declared {
			property = others
		}
		if err := f.fill(property, object[name], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *filler) defaultsOf(schema *jsonschema.Schema) (map[string]any, error) {
	if known, ok := f.defaults[schema]; ok {
		return known, nil
	}
	defaults := map[string]any{}
	for name, property := range schema.Properties {
		parts := unconditional(property)
		if !f.budget.spend(len(parts) * stepCost / 4) {
			return nil, errTooManySteps
		}
		if owner := firstWithDefault(parts); owner != nil {
			defaults[name] = *owner.Default
		}
	}
	f.defaults[schema] = defaults
	return defaults, nil
}

func firstWithDefault(parts []*jsonschema.Schema) *jsonschema.Schema {
	for _, part := range parts {
		if part.Default != nil {
			return part
		}
	}
	return nil
}

// clone copies a default, so that filling in the defaults inside it does not change the schema.
func (f *filler) clone(value any) any {
	f.added++
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, member := range value {
			f.added += len(name)
			object[name] = f.clone(member)
		}
		return object
	case []any:
		array := make([]any, len(value))
		for i, item := range value {
			array[i] = f.clone(item)
		}
		return array
	case string:
		f.added += len(value)
	case exactjson.Number:
		f.added += len(value) - 1
	}
	return value
}

// checkDefaults finds a default that its own field would refuse, which would
// otherwise be blamed on each proposal that leaves the field out.
func (s *Schema) checkDefaults(schema *jsonschema.Schema, seen map[*jsonschema.Schema]bool) error {
	if seen[schema] {
		return nil
	}
	seen[schema] = true
	parts := unconditional(schema)
	if owner := firstWithDefault(parts); owner != nil {
		if err := s.checkDefault(schema, *owner.Default); err != nil {
			path := childPath(pathOf(owner), "default")
			return &Error{Path: path, Cause: "the default does not fit: " + err.Error()}
		}
	}
	for _, part := range parts {
		for _, name := range slices.Sorted(maps.Keys(part.Properties)) {
			if err := s.checkDefaults(part.Properties[name], seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// pathOf returns the place where a subschema is written, which may be far from the $ref that leads to it.
func pathOf(schema *jsonschema.Schema) []string {
	_, fragment, _ := strings.Cut(schema.Location, "#")
	pointer, _ := url.PathUnescape(fragment) // The library has escaped it.
	return slices.Collect(jsontext.Pointer(pointer).Tokens())
}

func (s *Schema) checkDefault(schema *jsonschema.Schema, fallback any) error {
	value := new(filler).clone(fallback)
	work := &budget{}
	if err := fillDefaults(schema, value, work); err != nil {
		return err
	}
	failure, err := s.validate(schema, value, work)
	if err != nil {
		return err
	}
	return failure.explain()
}

// maxDefaulted bounds the list of [Defaulted], where a long array has a default in each item.
const maxDefaulted = 50

// Defaulted names the first places at which [Schema.Normalize] added a value, such as "lines.0.quantity".
func (s *Schema) Defaulted(given, normalized []byte) []string {
	if s.SkipDefaults || !bytes.Contains(s.JSON, []byte(`"default"`)) {
		return nil
	}
	// Normalize has read the one and written the other.
	before, _ := arguments.Parse(given)
	after, _ := exactjson.Parse(normalized)
	return appendAdded(nil, "", before, after)
}

func appendAdded(added []string, prefix string, before, after any) []string {
	switch before := before.(type) {
	case map[string]any:
		members, _ := after.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if given, wasGiven := before[name]; wasGiven {
				added = appendAdded(added, prefix+name+".", given, members[name])
			} else if len(added) < maxDefaulted {
				added = append(added, prefix+name)
			}
		}
	case []any:
		items, _ := after.([]any)
		for i := range min(len(before), len(items)) {
			added = appendAdded(added, prefix+strconv.Itoa(i)+".", before[i], items[i])
		}
	}
	return added
}
