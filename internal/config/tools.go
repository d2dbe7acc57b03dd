package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/visible"
)

const toolsHeading = `# Each call to one of these tools waits for a person. After a change, run "visto check".

proxy:
  passthrough: %s  # name read-only tools here, and delete their actions: neither gated nor recorded
  replies: model  # the model words a wait or a refusal; "fixed" gives a set text, which cannot be misreported
  context: 10  # approvers see the conversation's last messages, which are stored; 0 stores none

# An action may also have, for example: approval: {groups: [support], editable: [amount], run_within: 24h}

actions:
`

const passesThrough = ": the provider runs this itself, so it passes through"

// FromTools writes a configuration with a claim action for each of an application's tools.
// The notes say what it could not take as it was.
func FromTools(source []byte) (text []byte, notes []string, err error) {
	tools, err := parseTools(source)
	if err != nil {
		return nil, nil, err
	}
	var actions []string
	passthrough := []string{}
	for _, field := range chatwire.ProviderTools(chatwire.Parse(source)) {
		passthrough = append(passthrough, field)
		notes = append(notes, field+passesThrough)
	}
	for i, tool := range tools {
		function, _ := tool.(map[string]any)
		if wrapped, ok := function["function"].(map[string]any); ok {
			function = wrapped
		}
		name, _ := function["name"].(string)
		toolType, _ := function["type"].(string)
		if name == "" && toolType != "" && toolType != "function" && toolType != "custom" {
			passthrough = append(passthrough, toolType)
			notes = append(notes, toolType+passesThrough)
			continue
		}
		if err := lifecycle.CheckActionName(name); err != nil {
			return nil, nil, fmt.Errorf("tool %d has no name that can be used: %w", i+1, err)
		}
		action, actionNotes := claimAction(name, function)
		actions = append(actions, action)
		notes = append(notes, actionNotes...)
	}
	names, _ := exactjson.Marshal(passthrough) // A list of texts always encodes.
	return []byte(fmt.Sprintf(toolsHeading, names) + strings.Join(actions, "\n")), notes, nil
}

// parseTools takes an array of tools, or a whole request.
func parseTools(source []byte) ([]any, error) {
	tree, err := exactjson.Parse(source)
	if err != nil {
		return nil, err
	}
	if request, ok := tree.(map[string]any); ok {
		tree = request["tools"]
	}
	tools, _ := tree.([]any)
	if len(tools) == 0 {
		return nil, errors.New(`it must be a JSON array of tools, or a request that has "tools"`)
	}
	return tools, nil
}

// claimAction writes one tool as YAML. Its texts are written as JSON, which YAML reads, so that they stay text.
func claimAction(name string, function map[string]any) (text string, notes []string) {
	var out strings.Builder
	fmt.Fprintf(&out, "  %q:\n", name)
	if description, _ := function["description"].(string); description != "" {
		fmt.Fprintf(&out, "    description: %s\n", visible.Line(string(exactjson.Quote(description))))
	}
	if parameters := firstOf(function, "parameters", "input_schema", "inputSchema"); parameters != nil {
		const renamed = `%s: %s is not something that Visto could enforce, so it now starts with "x-"`
		for _, path := range schema.Adopt(parameters) {
			notes = append(notes, fmt.Sprintf(renamed, name, exactjson.Field(path...)))
		}
		encoded, _ := exactjson.Marshal(parameters) // A parsed tree always encodes.
		fmt.Fprintf(&out, "    schema: %s\n", strings.ReplaceAll(visible.JSON(encoded), "\n", "\n      "))
	}
	out.WriteString("    run: {type: claim}\n")
	return out.String(), notes
}

func firstOf(object map[string]any, names ...string) any {
	for _, name := range names {
		if object[name] != nil {
			return object[name]
		}
	}
	return nil
}
