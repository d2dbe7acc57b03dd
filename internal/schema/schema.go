// Package schema checks an action's arguments against its JSON Schema and
// gives them the one form in which they are stored, shown and run.
package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
)

// location is the made-up URL under which the library knows a schema.
const location = "visto:///schema"

// A Schema describes the arguments of one action.
type Schema struct {
	// JSON is the schema as it is enforced, in canonical form.
	JSON     []byte
	compiled *jsonschema.Schema
}

// Compile reads a schema for an object. Unless it says otherwise, fields that
// it does not declare are refused. An empty source admits only {}.
func Compile(source []byte) (*Schema, error) {
	if len(source) == 0 {
		source = []byte(`{"properties":{}}`)
	}
	tree, err := exactjson.Parse(source)
	if err != nil {
		return nil, err
	}
	document, ok := tree.(map[string]any)
	if !ok || (document["type"] != nil && document["type"] != "object") {
		return nil, errors.New(`it must describe an object: set "type" to "object"`)
	}
	document["type"] = "object"
	closedBy := closeObject(document)

	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader would let a $ref read local files.
	compiler.AssertFormat()
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return nil, explainSchema(err)
	}
	if compiled.DraftVersion < 2019 && closedBy == "unevaluatedProperties" {
		return nil, errors.New(
			`its draft cannot refuse undeclared fields across $ref, allOf, anyOf or oneOf: remove "$schema"`)
	}
	if err := checkRequired(compiled); err != nil {
		return nil, err
	}
	if err := checkDefaults(compiled, nil, map[*jsonschema.Schema]bool{}); err != nil {
		return nil, err
	}
	canonical, err := exactjson.Marshal(document)
	if err != nil {
		return nil, err
	}
	return &Schema{JSON: canonical, compiled: compiled}, nil
}

// checkRequired refuses a schema that requires a field which it also forbids.
func checkRequired(schema *jsonschema.Schema) error {
	onlyDeclared := schema.AdditionalProperties == false && len(schema.PatternProperties) == 0
	for _, name := range schema.Required {
		if onlyDeclared && schema.Properties[name] == nil {
			cause := fmt.Sprintf("%q is not among the properties, so no call could fit", name)
			return &Error{Path: []string{"required"}, Cause: cause}
		}
	}
	return nil
}

// closeObject makes a schema refuse undeclared fields, and returns the keyword
// that it added, if any.
func closeObject(document map[string]any) string {
	has := func(keyword string) bool {
		_, ok := document[keyword]
		return ok
	}
	if has("additionalProperties") || has("unevaluatedProperties") {
		return ""
	}
	// Providers understand additionalProperties best, but it cannot see the
	// fields that subschemas declare.
	keyword := "additionalProperties"
	if slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"}, has) {
		keyword = "unevaluatedProperties"
	}
	document[keyword] = false
	return keyword
}

// Normalize fills in defaults, validates the arguments, and returns the canonical bytes that are stored, shown, hashed
// and run. Its errors are [*approval.Error], whose text can go to the model.
func (s *Schema) Normalize(given []byte) ([]byte, error) {
	tree, err := arguments.Parse(given)
	if err != nil {
		return nil, err
	}
	if err := fillDefaults(s.compiled, tree, 1); err != nil {
		return nil, arguments.Invalid(err)
	}
	canonical, err := exactjson.Marshal(tree)
	if err != nil {
		return nil, arguments.Invalid(err)
	}
	// The defaults may have made the arguments longer than they were given.
	if err := arguments.CheckSize(canonical); err != nil {
		return nil, err
	}
	if err := s.compiled.Validate(tree); err != nil {
		return nil, arguments.Invalid(explainValue(err))
	}
	return canonical, nil
}

// unconditional returns a schema and those that always apply with it, through $ref and allOf. It leaves out the
// branches of anyOf, oneOf and if, since which of them is meant would be a guess.
func unconditional(root *jsonschema.Schema) []*jsonschema.Schema {
	parts := []*jsonschema.Schema{root}
	for i := 0; i < len(parts); i++ {
		linked := append([]*jsonschema.Schema{parts[i].Ref}, parts[i].AllOf...)
		for _, next := range linked {
			if next != nil && !slices.Contains(parts, next) {
				parts = append(parts, next)
			}
		}
	}
	return parts
}

func defaultOf(schema *jsonschema.Schema) (any, bool) {
	for _, part := range unconditional(schema) {
		if part.Default != nil {
			return *part.Default, true
		}
	}
	return nil, false
}

// itemSchema returns the schema of an array's item, in whichever draft, or nil.
func itemSchema(array *jsonschema.Schema, index int) *jsonschema.Schema {
	if index < len(array.PrefixItems) {
		return array.PrefixItems[index]
	}
	if items, ok := array.Items.(*jsonschema.Schema); ok {
		return items
	}
	return array.Items2020
}

// fillDefaults adds the schema's defaults to value, in place. The approver then sees the values that the target would
// otherwise add after the review.
func fillDefaults(schema *jsonschema.Schema, value any, depth int) error {
	if schema == nil {
		return nil
	}
	if depth > exactjson.MaxDepth+1 {
		return errors.New("the schema's defaults nest without end")
	}
	for _, part := range unconditional(schema) {
		switch value := value.(type) {
		case map[string]any:
			if err := fillObject(part, value, depth); err != nil {
				return err
			}
		case []any:
			for i, item := range value {
				if err := fillDefaults(itemSchema(part, i), item, depth+1); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func fillObject(schema *jsonschema.Schema, object map[string]any, depth int) error {
	for name, property := range schema.Properties {
		if _, given := object[name]; !given {
			if fallback, ok := defaultOf(property); ok {
				object[name] = clone(fallback)
			}
		}
	}
	others, _ := schema.AdditionalProperties.(*jsonschema.Schema)
	for name, member := range object {
		property, declared := schema.Properties[name]
		if !declared {
			property = others
		}
		if err := fillDefaults(property, member, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// clone copies a default, so that filling in the defaults inside it does not change the schema.
func clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, member := range value {
			object[name] = clone(member)
		}
		return object
	case []any:
		array := make([]any, len(value))
		for i, item := range value {
			array[i] = clone(item)
		}
		return array
	}
	return value
}

// checkDefaults finds a default that its own field would refuse, which would
// otherwise be blamed on each proposal that leaves the field out.
func checkDefaults(schema *jsonschema.Schema, path []string, seen map[*jsonschema.Schema]bool) error {
	if seen[schema] {
		return nil
	}
	seen[schema] = true
	if fallback, ok := defaultOf(schema); ok {
		if err := checkDefault(schema, clone(fallback)); err != nil {
			return &Error{Path: append(path, "default"), Cause: "the default does not fit: " + err.Error()}
		}
	}
	for _, part := range unconditional(schema) {
		for _, name := range slices.Sorted(maps.Keys(part.Properties)) {
			fieldPath := childPath(path, "properties", name)
			if err := checkDefaults(part.Properties[name], fieldPath, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkDefault(schema *jsonschema.Schema, value any) error {
	if err := fillDefaults(schema, value, 1); err != nil {
		return err
	}
	return explainValue(schema.Validate(value))
}
