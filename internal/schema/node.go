package schema

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/visto/visto/internal/exactjson"
)

// A node is what the validator prepares, once, for each subschema.
type node struct {
	schema *jsonschema.Schema
	// plain has the keywords that the library checks.
	plain *jsonschema.Schema
	// requiredNames is how many names those keywords may look up in an object.
	requiredNames int

	constant          [sha256.Size]byte
	choices           map[[sha256.Size]byte]bool
	pattern           pattern
	patternProperties []patternProperty
	dependents        []dependent
	// resource is nil unless the schema has dynamic references.
	resource *resource
}

type patternProperty struct {
	pattern
	schema *jsonschema.Schema
}

// A dependent is a subschema that applies to an object which has a member of that name.
type dependent struct {
	name   string
	schema *jsonschema.Schema
}

// addNodes prepares a schema and every subschema that it leads to.
func (s *Schema) addNodes(schema *jsonschema.Schema) {
	if schema == nil || s.nodes[schema] != nil {
		return
	}
	s.nodes[schema] = newNode(schema)
	for _, next := range subschemas(schema) {
		s.addNodes(next)
	}
}

// subschemas returns the schemas that a schema names. Some of them are nil.
func subschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	found := []*jsonschema.Schema{
		s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else,
		s.PropertyNames, s.UnevaluatedProperties, s.Contains, s.Items2020, s.UnevaluatedItems,
	}
	if s.DynamicRef != nil {
		found = append(found, s.DynamicRef.Ref)
	}
	found = slices.Concat(found, s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems)
	found = slices.AppendSeq(found, maps.Values(s.Properties))
	found = slices.AppendSeq(found, maps.Values(s.PatternProperties))
	found = slices.AppendSeq(found, maps.Values(s.DependentSchemas))
	untyped := slices.AppendSeq([]any{s.AdditionalProperties, s.Items, s.AdditionalItems}, maps.Values(s.Dependencies))
	for _, keyword := range untyped {
		switch keyword := keyword.(type) {
		case *jsonschema.Schema:
			found = append(found, keyword)
		case []*jsonschema.Schema:
			found = append(found, keyword...)
		}
	}
	return found
}

func newNode(schema *jsonschema.Schema) *node {
	n := &node{schema: schema, plain: plainKeywords(schema), requiredNames: len(schema.Required)}
	if schema.Const != nil {
		n.constant = newValue(*schema.Const, nil, "").digest()
	}
	if schema.Enum != nil {
		n.choices = map[[sha256.Size]byte]bool{}
		for _, choice := range schema.Enum.Values {
			n.choices[newValue(choice, nil, "").digest()] = true
		}
	}
	if schema.Pattern != nil {
		n.pattern = newPattern(schema.Pattern)
	}
	for expression, property := range schema.PatternProperties {
		n.patternProperties = append(n.patternProperties, patternProperty{newPattern(expression), property})
	}
	for name, subschema := range schema.DependentSchemas {
		n.dependents = append(n.dependents, dependent{name, subschema})
	}
	for name, dependency := range schema.Dependencies {
		switch dependency := dependency.(type) {
		case *jsonschema.Schema:
			n.dependents = append(n.dependents, dependent{name, dependency})
		case []string:
			n.plain.Dependencies[name] = dependency
			n.requiredNames += 1 + len(dependency)
		}
	}
	for _, names := range schema.DependentRequired {
		n.requiredNames += 1 + len(names)
	}
	// A fixed order gives the same arguments the same count of steps and the same message every time.
	slices.SortFunc(n.patternProperties, func(a, b patternProperty) int {
		return strings.Compare(a.String(), b.String())
	})
	slices.SortStableFunc(n.dependents, func(a, b dependent) int { return strings.Compare(a.name, b.name) })
	return n
}

// plainKeywords copies the keywords that look at one value and compare it with no other.
func plainKeywords(s *jsonschema.Schema) *jsonschema.Schema {
	plain := &jsonschema.Schema{
		DraftVersion:      s.DraftVersion,
		Bool:              s.Bool,
		Types:             s.Types,
		Format:            s.Format,
		MinProperties:     s.MinProperties,
		MaxProperties:     s.MaxProperties,
		Required:          s.Required,
		DependentRequired: s.DependentRequired,
		Dependencies:      map[string]any{},
		MinItems:          s.MinItems,
		MaxItems:          s.MaxItems,
		MinLength:         s.MinLength,
		MaxLength:         s.MaxLength,
		Pattern:           s.Pattern,
		Minimum:           s.Minimum,
		Maximum:           s.Maximum,
		ExclusiveMinimum:  s.ExclusiveMinimum,
		ExclusiveMaximum:  s.ExclusiveMaximum,
		MultipleOf:        s.MultipleOf,
	}
	if s.Format != nil && s.Format.Name == "regex" {
		plain.Format = &jsonschema.Format{Name: "regex", Validate: checkRegexp}
	}
	return plain
}

// checkRegexp only parses, which finds every error. Compiling would expand a short text to a huge program.
func checkRegexp(tree any) error {
	text, isText := tree.(string)
	if !isText {
		return nil
	}
	_, err := syntax.Parse(text, syntax.Perl)
	return err
}

// check returns the faults of a value under the keywords that have no subschema. A fault is final if the value is of
// the wrong sort altogether, so that further faults would only distract from it.
func (n *node) check(value *value) (faults []jsonschema.ErrorKind, isFinal bool) {
	err := n.plain.Validate(value.tree)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		for _, cause := range invalid.Causes {
			faults = append(faults, cause.ErrorKind)
		}
		switch faults[0].(type) {
		case *kind.FalseSchema, *kind.Type, *kind.Format, *kind.InvalidJsonValue:
			return faults, true
		}
	}
	if n.schema.Const != nil && value.digest() != n.constant {
		return []jsonschema.ErrorKind{&kind.Const{Got: value.tree, Want: *n.schema.Const}}, true
	}
	if n.schema.Enum != nil && !n.choices[value.digest()] {
		return []jsonschema.ErrorKind{&kind.Enum{Got: value.tree, Want: n.schema.Enum.Values}}, true
	}
	return faults, false
}

// A value is one place in the arguments.
type value struct {
	tree     any
	parent   *value
	name     string // It is a member's name or an item's index.
	depth    int
	children []*value // Members are sorted by name.
	// nameBytes is the total length of the members' names.
	nameBytes int
	sum       *[sha256.Size]byte
}

func newValue(tree any, parent *value, name string) *value {
	v := &value{tree: tree, parent: parent, name: name}
	if parent != nil {
		v.depth = parent.depth + 1
	}
	switch tree := tree.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			v.children = append(v.children, newValue(tree[name], v, name))
			v.nameBytes += len(name)
		}
	case []any:
		for i, item := range tree {
			v.children = append(v.children, newValue(item, v, strconv.Itoa(i)))
		}
	}
	return v
}

func (v *value) path() []string {
	if v.parent == nil {
		return nil
	}
	return append(v.parent.path(), v.name)
}

// digest is the same for two values exactly when JSON Schema calls them equal, as it does 1 and 1.0.
func (v *value) digest() [sha256.Size]byte {
	if v.sum != nil {
		return *v.sum
	}
	var content []byte
	switch tree := v.tree.(type) {
	case map[string]any:
		content = []byte("object ")
	case []any:
		content = []byte("array ")
	case exactjson.Number:
		number := toRational(tree)
		content = fmt.Appendf(nil, "number %x/%x", number.Num(), number.Denom())
	default:
		content = fmt.Appendf(nil, "%T %v", tree, tree)
	}
	for _, child := range v.children {
		sum := child.digest()
		content = append(strconv.AppendQuote(content, child.name), sum[:]...)
	}
	v.sum = new(sha256.Sum256(content))
	return *v.sum
}
