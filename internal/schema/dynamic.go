package schema

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A resource is a whole document, or a part of one that has its own $id. The target of a $dynamicRef or $recursiveRef
// depends on the resources through which it was reached.
type resource struct {
	root    *jsonschema.Schema
	anchors map[string]*jsonschema.Schema
}

// addResources gives each node its resource, if the schema has dynamic references.
func (s *Schema) addResources(compiler *jsonschema.Compiler, document any) {
	isDynamic := func(schema *jsonschema.Schema) bool { return schema.DynamicRef != nil || schema.RecursiveRef != nil }
	if !slices.ContainsFunc(slices.Collect(maps.Keys(s.nodes)), isDynamic) {
		return
	}
	s.addAnchors(compiler, document, location+"#")
	resources := map[string]*resource{}
	for schema := range s.nodes {
		if schema.ID != "" || strings.HasSuffix(schema.Location, "#") {
			resources[schema.Location] = &resource{root: schema, anchors: map[string]*jsonschema.Schema{}}
		}
	}
	for schema, node := range s.nodes {
		place := schema.Location
		for resources[place] == nil && strings.Contains(place, "/") {
			place = place[:strings.LastIndex(place, "/")]
		}
		node.resource = resources[place]
		if node.resource != nil && schema.DynamicAnchor != "" {
			node.resource.anchors[schema.DynamicAnchor] = schema
		}
	}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// addAnchors prepares the subschemas that have an $id or a $dynamicAnchor, since no keyword needs to lead to them.
func (s *Schema) addAnchors(compiler *jsonschema.Compiler, tree any, place string) {
	list, _ := tree.([]any)
	for i, item := range list {
		s.addAnchors(compiler, item, place+"/"+strconv.Itoa(i))
	}
	object, _ := tree.(map[string]any)
	if object["$id"] != nil || object["$dynamicAnchor"] != nil {
		compiled, _ := compiler.Compile(place) // A part that is in use has compiled before, so it cannot fail.
		s.addNodes(compiled)
	}
	for _, keyword := range subschemaKeywords {
		if subschema, given := object[keyword]; given {
			s.addAnchors(compiler, subschema, place+"/"+keyword)
		}
	}
	for _, keyword := range schemaMapKeywords {
		named, _ := object[keyword].(map[string]any)
		for name, subschema := range named {
			s.addAnchors(compiler, subschema, place+"/"+keyword+"/"+url.PathEscape(pointerEscapes.Replace(name)))
		}
	}
}

// A scope lists the resources that a check was reached through, from the innermost outwards. It may be nil.
type scope struct {
	resource *resource
	// schema is the subschema at which the resource was entered.
	schema *jsonschema.Schema
	outer  *scope
}

func (s *scope) length() int {
	if s == nil {
		return 0
	}
	return 1 + s.outer.length()
}

// enter returns the scope within a subschema. It leaves out the resources that cannot change a reference's target.
func (s *scope) enter(n *node) *scope {
	if n.resource == nil || (len(n.resource.anchors) == 0 && !n.resource.root.RecursiveAnchor) {
		return s
	}
	for known := s; known != nil; known = known.outer {
		if known.resource == n.resource {
			return s
		}
	}
	return &scope{resource: n.resource, schema: n.schema, outer: s}
}

// recursiveTarget returns where a $recursiveRef leads. The outermost anchor wins.
func (s *scope) recursiveTarget(target *jsonschema.Schema) *jsonschema.Schema {
	if !target.RecursiveAnchor {
		return target
	}
	for known := s; known != nil; known = known.outer {
		if known.resource.root.RecursiveAnchor {
			target = known.schema
		}
	}
	return target
}

// dynamicTarget returns where a $dynamicRef leads. The outermost anchor wins.
func (s *scope) dynamicTarget(reference *jsonschema.DynamicRef) *jsonschema.Schema {
	target := reference.Ref
	if target.DynamicAnchor != reference.Anchor {
		return target
	}
	for known := s; known != nil; known = known.outer {
		if anchored := known.resource.anchors[reference.Anchor]; anchored != nil {
			target = anchored
		}
	}
	return target
}
