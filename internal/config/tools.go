package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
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

const (
	passesThrough = ": the provider runs this itself, so it passes through"
	isANamespace  = `: the proxy refuses a namespace, so offer its functions directly in "tools"`
	notAFunction  = ": Visto gates only functions, so this is left out, and the proxy refuses a request that offers it"
)

// chatProviderType matches the types of the tools that providers are known to run themselves in chat completions. The
// proxy lets the operator list any type there, but another may be one that the application runs, as it does a shell.
var chatProviderType = regexp.MustCompile(`^(web_search|web_fetch|x_search|google_search|file_search|retrieval|` +
	`code_interpreter|code_execution|advisor|image_generation|mcp)(_|$)`)

// FromTools writes a configuration with a claim action for each of an application's tools, in the form of chat
// completions, Responses or Messages. The notes say what it could not take as it was.
func FromTools(source []byte) (text []byte, notes []string, err error) {
	tools, notes, err := parseTools(source)
	if err != nil {
		return nil, nil, err
	}
	var actions []string
	passthrough := append([]string{}, chatwire.ProviderTools(chatwire.Parse(source))...)
	providerTool := providerToolRule(source)
	for i, tool := range tools {
		name, _ := tool["name"].(string)
		toolType, _ := tool["type"].(string)
		// In Messages "custom" is a function, and in the other two it is a tool that takes free text.
		isFunction := toolType == "" || toolType == "function" || toolType == "custom" && tool["input_schema"] != nil
		if chatwire.IsAnthropicClientTool(toolType) {
			isFunction = true
			tool["input_schema"] = map[string]any{"type": "object", "additionalProperties": true}
		}
		// A toolset is never offered without this field, which a bare list of tools does not show.
		if toolType == chatwire.MCPToolset && !slices.Contains(passthrough, chatwire.MCPServers) {
			passthrough = append(passthrough, chatwire.MCPServers)
		}
		passingName := providerTool(toolType)
		switch {
		case isFunction:
			if err := lifecycle.CheckActionName(name); err != nil {
				return nil, nil, fmt.Errorf("tool %d has no name that can be used: %w", i+1, err)
			}
			action, actionNotes := claimAction(name, tool)
			actions = append(actions, action)
			notes = append(notes, actionNotes...)
		case passingName == "":
			notes = append(notes, cmp.Or(name, toolType)+notAFunction)
		case !slices.Contains(passthrough, passingName):
			passthrough = append(passthrough, passingName)
		}
	}
	for _, name := range passthrough {
		notes = append(notes, name+passesThrough)
	}
	names, _ := exactjson.Marshal(passthrough) // A list of texts always encodes.
	return []byte(fmt.Sprintf(toolsHeading, names) + strings.Join(actions, "\n")), notes, nil
}

// providerToolRule tells the protocol from the form of the tools, or else from the request around them. The function
// that it returns gives a provider's tool its name in proxy.passthrough, and any other tool "".
func providerToolRule(source []byte) func(toolType string) string {
	request := chatwire.Parse(source)
	if request == nil {
		request = chatwire.Object{"tools": source}
	}
	tools := request.List("tools")
	isWrapped := func(tool chatwire.Object) bool { return tool.Has(cmp.Or(tool.Text("type"), "function")) }
	isOfMessages := func(tool chatwire.Object) bool {
		toolType := tool.Text("type")
		isTyped := chatwire.IsAnthropicClientTool(toolType) || chatwire.MessagesProviderTool(toolType) != ""
		return isTyped || tool.Has("input_schema")
	}
	switch {
	case slices.ContainsFunc(tools, isWrapped):
		return chatProviderTool
	case slices.ContainsFunc(tools, isOfMessages):
		return chatwire.MessagesProviderTool
	case request.Has("messages"):
		return chatProviderTool
	default:
		return chatwire.ResponsesProviderTool
	}
}

func chatProviderTool(toolType string) string {
	if chatProviderType.MatchString(toolType) {
		return toolType
	}
	return ""
}

// parseTools takes an array of tools, or a whole request.
func parseTools(source []byte) (tools []map[string]any, notes []string, err error) {
	tree, err := exactjson.Parse(source)
	if err != nil {
		return nil, nil, err
	}
	if request, ok := tree.(map[string]any); ok {
		tree = request["tools"]
	}
	tools, notes = flattenTools(tree)
	if len(tools) == 0 {
		return nil, nil, errors.New(`it must be a JSON array of tools, or a request that has "tools"`)
	}
	return tools, notes, nil
}

// flattenTools returns each tool with its name, type and schema side by side. Chat completions put those in a member
// that is named after the type, and Responses may put tools in a namespace.
func flattenTools(list any) (tools []map[string]any, notes []string) {
	entries, _ := list.([]any)
	for _, entry := range entries {
		tool, _ := entry.(map[string]any)
		toolType, _ := tool["type"].(string)
		if toolType == "namespace" {
			members, _ := flattenTools(tool["tools"])
			tools = append(tools, members...)
			notes = append(notes, fmt.Sprint(tool["name"])+isANamespace)
			continue
		}
		if inner, isWrapped := tool[cmp.Or(toolType, "function")].(map[string]any); isWrapped {
			tool = inner
			tool["type"] = toolType
		}
		tools = append(tools, tool)
	}
	return tools, notes
}

// claimAction writes one tool as YAML. Its texts are written as JSON, which YAML reads, so that they stay text.
func claimAction(name string, function map[string]any) (text string, notes []string) {
	var out strings.Builder
	fmt.Fprintf(&out, "  %q:\n", name)
	if description, _ := function["description"].(string); description != "" {
		fmt.Fprintf(&out, "    description: %s\n", visible.Line(string(exactjson.Quote(description))))
	}
	if parameters := firstOf(function, "parameters", "input_schema", "inputSchema"); parameters != nil {
		notes = renamedNotes(name, schema.Adopt(parameters))
		encoded, _ := exactjson.Marshal(parameters) // A parsed tree always encodes.
		fmt.Fprintf(&out, "    schema: %s\n", strings.ReplaceAll(visible.JSON(encoded), "\n", "\n      "))
		// The application has never been given a field that the model left out.
		out.WriteString("    fill_defaults: false\n")
	}
	out.WriteString("    run: {type: claim}\n")
	return out.String(), notes
}

// renamedNotes tells the operator which keywords of an action's schema are not in force.
func renamedNotes(action string, renamed [][]string) (notes []string) {
	const format = `%s: %s is not something that Visto could enforce, so it now starts with "x-"`
	for _, path := range renamed {
		notes = append(notes, fmt.Sprintf(format, action, exactjson.Field(path...)))
	}
	return notes
}

func firstOf(object map[string]any, names ...string) any {
	for _, name := range names {
		if object[name] != nil {
			return object[name]
		}
	}
	return nil
}
