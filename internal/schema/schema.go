// Package schema checks an action's arguments against its JSON Schema and
// gives them the one form in which they are stored, shown and run.
package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
)

// location is the made-up URL under which the library knows a schema.
const location = "visto:///schema"

// A Schema describes the arguments of one action.
type Schema struct {
	// SkipDefaults has [Schema.Normalize] leave out what it was not given. Set it before the first use.
	SkipDefaults bool
	// JSON is the schema as it is enforced, in canonical form.
	JSON     []byte
	compiled *jsonschema.Schema
	nodes    map[*jsonschema.Schema]*node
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
	canonical, err := exactjson.Marshal(document)
	if err != nil {
		return nil, err
	}
	s := &Schema{JSON: canonical, compiled: compiled, nodes: map[*jsonschema.Schema]*node{}}
	s.addNodes(compiled)
	s.addResources(compiler, document)
	if err := s.checkDefaults(compiled, map[*jsonschema.Schema]bool{}); err != nil {
		return nil, err
	}
	return s, nil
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
	work := &budget{}
	if !s.SkipDefaults {
		err = fillDefaults(s.compiled, tree, work)
	}
	if errors.Is(err, errEndlessDefaults) {
		return nil, arguments.Invalid(err)
	}
	if err != nil {
		return nil, err
	}
	canonical, err := exactjson.Marshal(tree)
	if err != nil {
		return nil, arguments.Invalid(err)
	}
	// The defaults may have made the arguments longer than they were given.
	if err := arguments.CheckSize(canonical); err != nil {
		return nil, err
	}
	failure, err := s.validate(s.compiled, tree, work)
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, arguments.Invalid(failure.explain())
	}
	return canonical, nil
}

// unconditional returns a schema and those that always apply with it, through $ref and allOf. It leaves out the
// branches of anyOf, oneOf and if, since which of them is meant would be a guess.
func unconditional(root *jsonschema.Schema) []*jsonschema.Schema {
	parts := []*jsonschema.Schema{root}
	seen := map[*jsonschema.Schema]bool{root: true}
	for i := 0; i < len(parts); i++ {
		linked := append([]*jsonschema.Schema{parts[i].Ref}, parts[i].AllOf...)
		for _, next := range linked {
			if next != nil && !seen[next] {
				seen[next] = true
				parts = append(parts, next)
			}
		}
	}
	return parts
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
