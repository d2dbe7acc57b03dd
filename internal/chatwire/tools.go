package chatwire

import (
	"regexp"
	"slices"
	"strings"
)

// This file says who runs a tool, in all three protocols. The proxy checks requests by it, and `visto init` writes a
// configuration by it, so the two agree on the names in proxy.passthrough.

// MCPToolset is the tool of Messages that goes with the field MCPServers.
const (
	MCPToolset = "mcp_toolset"
	MCPServers = "mcp_servers"
)

var (
	responsesProviderTypes = []string{"web_search", "file_search", "code_interpreter", "image_generation", "mcp"}
	// The group of messagesProviderType is the tool's name without its version.
	messagesProviderType = regexp.MustCompile(`^(web_search|web_fetch|code_execution|advisor)_\d+$`)
	anthropicClientType  = regexp.MustCompile(`^(bash|text_editor|memory|computer)_\d+$`)
)

// ProviderTools returns the fields of a request that start tools which the provider runs, without being in "tools".
func ProviderTools(request Object) []string {
	var names []string
	fields := []string{"web_search_options", MCPServers, "enable_search", "search_parameters", "plugins"}
	for _, name := range fields {
		// Even empty options turn a search on.
		if request.Filled(name) || Parse(request[name]) != nil {
			names = append(names, name)
		}
	}
	return names
}

// ResponsesProviderTool returns the name under which a tool of this type may pass through in Responses, or "" if the
// provider is not known to run it.
func ResponsesProviderTool(toolType string) string {
	if slices.Contains(responsesProviderTypes, toolType) || strings.HasPrefix(toolType, "web_search_") {
		return toolType
	}
	return ""
}

// MessagesProviderTool is [ResponsesProviderTool] for Messages. The name is taken from the type, since a request could
// call the tool anything.
func MessagesProviderTool(toolType string) string {
	if toolType == MCPToolset {
		return toolType
	}
	if match := messagesProviderType.FindStringSubmatch(toolType); match != nil {
		return match[1]
	}
	return ""
}

// IsAnthropicClientTool reports whether Anthropic defines tools of this type and the application runs them. They are
// called as functions are, but come without a schema.
func IsAnthropicClientTool(toolType string) bool { return anthropicClientType.MatchString(toolType) }
