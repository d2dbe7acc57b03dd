package mcp

import (
	"encoding/json"

	"github.com/visto/visto/internal/exactjson"
)

// offeredSchema means the same as an action's, in the form that MCP clients take.
func offeredSchema(enforced json.RawMessage) json.RawMessage {
	tree, _ := exactjson.Parse(enforced) // the gate has compiled it
	adaptProperties(tree)
	offered, _ := exactjson.Marshal(tree)
	return offered
}

// adaptProperties spells out true and false, at which the TypeScript client refuses the whole
// list, and drops x-mcp-header, with which clients would have to repeat an argument as a header.
func adaptProperties(schema any) {
	object, _ := schema.(map[string]any)
	delete(object, "x-mcp-header")
	properties, _ := object["properties"].(map[string]any)
	for name, property := range properties {
		switch property {
		case true:
			properties[name] = map[string]any{}
		case false:
			properties[name] = map[string]any{"not": map[string]any{}}
		default:
			adaptProperties(property)
		}
	}
}
