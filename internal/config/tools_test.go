package config_test

import (
	"strings"
	"testing"

	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/testkit/check"
)

func TestEachFormOfToolListGivesTheSameActions(t *testing.T) {
	const schema = `{"type":"object","properties":{"amount":{"type":"number","default":19.90}}}`
	const refund = `"name":"refund","description":"Pays back."`
	for form, c := range map[string]struct{ tools, passing, leftOut string }{
		"chat completions": {
			tools: `[{"type":"function","function":{` + refund + `,"parameters":` + schema + `}},
				{"type":"function","function":{"name":"ping"}}, {"type":"custom","custom":{"name":"sql"}},
				{"type":"web_search","web_search":{"enable":true}}]`,
			passing: "web_search",
			leftOut: "sql",
		},
		"Responses": {
			tools: `{"input":"hi","tools":[{"type":"function",` + refund + `,"strict":true,"parameters":` + schema + `},
				{"type":"namespace","name":"net","tools":[{"type":"function","name":"ping","parameters":null}]},
				{"type":"mcp","server_label":"a"}, {"type":"mcp","server_label":"b"}, {"type":"web_search_preview"},
				{"type":"custom","name":"sql"}, {"type":"local_shell"}, {"type":"apply_patch"}, {"type":"x_search"}]}`,
			passing: "mcp web_search_preview",
			leftOut: "sql local_shell apply_patch x_search",
		},
		"Messages": {
			tools: `[{"type":"custom",` + refund + `,"input_schema":` + schema + `},
				{"type":"bash_20250124","name":"ping"}, {"type":"web_search_20250305","name":"web_search"},
				{"type":"mcp_toolset"}, {"type":"teleport_20300101","name":"teleport"}]`,
			passing: "web_search mcp_servers mcp_toolset",
			leftOut: "teleport",
		},
	} {
		t.Run(form, func(t *testing.T) {
			text, notes, err := config.FromTools([]byte(c.tools))
			if err != nil {
				t.Fatal(err)
			}
			written, err := config.Parse("visto.yaml", text, withToken)
			if err != nil {
				t.Fatal(err)
			}
			if len(written.Actions) != 2 {
				t.Fatalf("want two actions in:\n%s", text)
			}
			first := written.Actions[0]
			check.Equal(t, "the actions", first.Name+" "+written.Actions[1].Name, "refund ping")
			check.Equal(t, "the description", first.Description, "Pays back.")
			check.Contains(t, string(first.Schema), `"default":19.90`)
			check.Equal(t, "whether defaults are skipped", first.SkipDefaults, true)
			check.Equal(t, "what passes through", strings.Join(written.Proxy.Passthrough, " "), c.passing)
			for name := range strings.FieldsSeq(c.leftOut) {
				check.Contains(t, strings.Join(notes, "\n"), name+": Visto gates only functions")
			}
		})
	}
}
