package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/exactjson"
)

// The keywords of JSON Schema are grouped here by what their value is.
var (
	// subschemaKeywords take a schema or a list of schemas.
	subschemaKeywords = strings.Fields(`additionalItems additionalProperties allOf anyOf contains contentSchema else if
		items not oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties`)
	// schemaMapKeywords take an object whose members are schemas.
	schemaMapKeywords = strings.Fields(`$defs definitions dependencies dependentSchemas patternProperties properties`)
	// valueKeywords take anything else.
	valueKeywords = strings.Fields(`$anchor $comment $dynamicAnchor $dynamicRef $id $ref $schema const contentEncoding
		contentMediaType default dependentRequired deprecated description enum examples exclusiveMaximum
		exclusiveMinimum format maxContains maxItems maxLength maxProperties maximum minContains minItems minLength
		minProperties minimum multipleOf pattern readOnly required title type uniqueItems writeOnly`)
)

// formats are the values of "format" that the validator checks.
var formats = strings.Fields(`date date-time duration email hostname ipv4 ipv6 iri iri-reference json-pointer period
	regex relative-json-pointer semver time uri uri-reference uri-template uuid`)

// CheckKeywords refuses a keyword that JSON Schema would ignore. Whoever typed "maximun" believes that a limit is in
// force. The path says where tree is within the whole schema.
func CheckKeywords(tree any, path ...string) error {
	switch tree := tree.(type) {
	case []any:
		for i, item := range tree {
			if err := CheckKeywords(item, childPath(path, strconv.Itoa(i))...); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, keyword := range slices.Sorted(maps.Keys(tree)) {
			if err := checkKeyword(keyword, tree[keyword], childPath(path, keyword)); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkKeyword(keyword string, value any, path []string) error {
	switch {
	case slices.Contains(subschemaKeywords, keyword):
		return CheckKeywords(value, path...)
	case slices.Contains(schemaMapKeywords, keyword):
		schemas, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(schemas)) {
			if err := CheckKeywords(schemas[name], childPath(path, name)...); err != nil {
				return err
			}
		}
	case keyword == "format" && !slices.Contains(formats, fmt.Sprint(value)):
		known := strings.Join(formats, ", ")
		return &Error{Path: path, Cause: "that format would not be checked; the known ones are " + known}
	case !slices.Contains(valueKeywords, keyword) && !strings.HasPrefix(keyword, "x-"):
		const cause = `not a JSON Schema keyword; check the spelling, or start a note of your own with "x-"`
		return &Error{Path: path, Cause: cause}
	}
	return nil
}

// childPath returns a longer path that shares no memory with the given one.
func childPath(path []string, steps ...string) []string { return slices.Concat(path, steps) }

// Adopt changes, in place, a schema that was written for a model provider, since providers check little. It puts "x-"
// before each keyword that Visto would refuse, and returns the paths of those keywords. It stops at the first error
// that a person has to fix.
func Adopt(tree any) (renamed [][]string) { return renameRefused(tree, checkTree) }

// AdoptLeniently is [Adopt] for an MCP server's schema, in which unknown keywords and formats may stay. It leaves a
// schema that compiles as it is, since the digests of waiting proposals cover that schema.
func AdoptLeniently(tree any) (renamed [][]string) { return renameRefused(tree, checkCompiles) }

func renameRefused(tree any, check func(tree any) error) (renamed [][]string) {
	for {
		refused, ok := errors.AsType[*Error](check(tree))
		if !ok || len(refused.Path) == 0 {
			return renamed
		}
		last := len(refused.Path) - 1
		parent := objectAt(tree, refused.Path[:last])
		keyword := refused.Path[last]
		value, found := parent[keyword]
		isField := last > 0 && refused.Path[last-1] == "properties"
		// Renaming a misspelt type or a broken field would hide the mistake.
		if !found || keyword == "type" || isField {
			return renamed
		}
		delete(parent, keyword)
		typeName, hasOneType := parent["type"].(string)
		if keyword == "nullable" && value == true && hasOneType {
			allowNull(parent, typeName)
			continue
		}
		parent["x-"+keyword] = value
		renamed = append(renamed, refused.Path)
	}
}

// checkTree returns the first reason why Visto would refuse a parsed schema.
func checkTree(tree any) error {
	if err := CheckKeywords(tree); err != nil {
		return err
	}
	return checkCompiles(tree)
}

func checkCompiles(tree any) error {
	source, err := exactjson.Marshal(tree)
	if err != nil {
		return err
	}
	_, err = Compile(source)
	return err
}

// allowNull says in JSON Schema what OpenAPI says with "nullable": true.
func allowNull(schema map[string]any, typeName string) {
	schema["type"] = []any{typeName, "null"}
	if choices, ok := schema["enum"].([]any); ok {
		schema["enum"] = append(choices, nil)
	}
}

// objectAt returns the object at a path of member names and array indexes, or nil.
func objectAt(tree any, path []string) map[string]any {
	for _, step := range path {
		switch node := tree.(type) {
		case map[string]any:
			tree = node[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(node) {
				return nil
			}
			tree = node[i]
		default:
			return nil
		}
	}
	object, _ := tree.(map[string]any)
	return object
}
