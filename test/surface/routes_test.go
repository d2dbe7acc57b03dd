package surface

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/visto/visto/internal/testkit/check"
)

// The tests of package httpapi hold this document to the real routes and replies.
func TestTheRoutes(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromFile("../../httpapi/openapi.yaml")
	check.OK(t, err)
	var lines []string
	for name, schema := range document.Components.Schemas {
		lines = append(lines, shape(name, schema.Value, false)...)
	}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			lines = append(lines, route(method+" "+path, operation)...)
		}
	}
	hold(t, "routes.txt", lines)
}

func route(name string, operation *openapi3.Operation) (lines []string) {
	var needs []string
	if operation.Security == nil {
		needs = append(needs, "a token")
	}
	for _, parameter := range operation.Parameters {
		place := name + " " + parameter.Value.In + " " + parameter.Value.Name
		lines = append(lines, member(place, parameter.Value.Schema, true)...)
		if parameter.Value.Required {
			needs = append(needs, parameter.Value.Name)
		}
	}
	if body := operation.RequestBody; body != nil {
		lines = append(lines, member(name+" body", body.Value.Content.Get("application/json").Schema, true)...)
		if body.Value.Required {
			needs = append(needs, "a body")
		}
	}
	for status, response := range operation.Responses.Map() {
		for _, content := range response.Value.Content {
			lines = append(lines, member(name+" "+status, content.Schema, false)...)
		}
	}
	return append(lines, fmt.Sprintf("%s needs %q", name, needs))
}

func member(name string, schema *openapi3.SchemaRef, sent bool) []string {
	if schema.Ref != "" {
		return []string{name + " is " + strings.TrimPrefix(schema.Ref, "#/components/schemas/")}
	}
	return shape(name, schema.Value, sent)
}

// shape gives what a caller must send as one line, which may not grow, and
// what a reply always has as a line each, to which more may be added.
func shape(name string, schema *openapi3.Schema, sent bool) []string {
	lines := []string{name + " is " + cmp.Or(strings.Join(schema.Type.Slice(), " or "), "anything")}
	for _, value := range schema.Enum {
		lines = append(lines, fmt.Sprint(name, " may be ", value))
	}
	if sent && len(schema.Properties) > 0 {
		lines = append(lines, fmt.Sprintf("%s needs %q", name, slices.Sorted(slices.Values(schema.Required))))
	}
	for field, property := range schema.Properties {
		lines = append(lines, member(name+"."+field, property, sent)...)
		if !sent && slices.Contains(schema.Required, field) {
			lines = append(lines, name+"."+field+" is always there")
		}
	}
	if schema.Items != nil {
		lines = append(lines, member(name+"[]", schema.Items, sent)...)
	}
	return lines
}
