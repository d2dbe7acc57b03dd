package config_test

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
)

const sample = `language: es
actions:
  refund:
    description: >
      Devolución
      de un pedido.
    schema:
      properties:
        amount: {type: number, default: 19.90, maximum: 123456789012345678901234567890}
        country: {enum: [no, "007", "1"]}
    run: {type: draft}
    approval: &careful
      groups: finance
      quorum: 2
      decide_within: 1h 30m
  close:
    run: {type: draft}
    approval:
      <<: *careful
      quorum: 3
`

func withToken(name string) string { return map[string]string{"TOKEN": "hunter2hunter2"}[name] }

func TestAFileLoadsTheSameHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	saved := map[string]string{
		"plain": sample, "Notepad": "\ufeff" + windows, "PowerShell": utf16, "marked": "---\n" + sample + "...\n",
	}
	for name, text := range saved {
		path := filepath.Join(t.TempDir(), "visto.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded, err := config.Load(path, withToken)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		refund, closing := loaded.Actions[0], loaded.Actions[1]
		const schema = `{"additionalProperties":false,"properties":{` +
			`"amount":{"default":19.90,"maximum":123456789012345678901234567890,"type":"number"},` +
			`"country":{"enum":["no","007","1"]}},"type":"object"}`
		policy := approval.Policy{Groups: []string{"finance"}, Quorum: 3, DecideWithin: 90 * time.Minute}
		if loaded.Language != "es" || refund.Description != "Devolución de un pedido." ||
			string(refund.Schema) != schema || !reflect.DeepEqual(closing.Approval, policy) {
			t.Errorf("%s: %q, %s, %+v", name, refund.Description, refund.Schema, closing.Approval)
		}
	}
}

func TestAProblemHasItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"language", "idioma", `:1: unknown key "idioma"`},
		{"language: es", "language: fr", ":1: \"language\" must be one of"},
		{"quorum: 2", "qourum: 2", `:14: unknown key "qourum"`},
		{"quorum: 2", "quorum: 0", ":14: \"quorum\" must be a whole number"},
		{"quorum: 2", "quorum: 010", ":14: \"quorum\" must be a whole number"},
		{"quorum: 2", "required: no", ":14: \"required\" must be true or false"},
		{"quorum: 2", "editable: [amuont]", `:14: "editable": the schema has no field "amuont"`},
		{"quorum: 2", "groups: [x]", `:14: `},
		{"groups: finance", "groups:", `:13: "groups" must be a list`},
		{"groups: finance", "groups: []", `:13: "groups" is empty`},
		{"groups: finance", "groups: finance, legal", `:13: "finance, legal" is not a group's name`},
		{"groups: finance", "required: false", `:3: action "refund": it needs no approval and also`},
		{"1h 30m", "2w", ":15: \"decide_within\" must be a duration"},
		{"1h 30m", "1d-1h", ":15: \"decide_within\" must be a duration"},
		{"1h 30m", "1d 2", ":15: \"decide_within\" must be a duration"},
		{"1h 30m", "999999d", ":15: \"decide_within\" must be a duration"},
		{"type: draft", "type: draft, concurrency: 0", `:11: "concurrency" must be a whole number`},
		{"type: draft", "type: claim, concurrency: 2", `:11: unknown key "concurrency"`},
		{"1h 30m", "0s", ":15: \"decide_within\" must be at least"},
		{
			"maximum", "maximun",
			`:9: the schema of "refund": field "properties.amount.maximun": not a JSON Schema keyword`,
		},
		{
			"type: number", "format: e-mail",
			`:9: the schema of "refund": field "properties.amount.format": that format would not be checked`,
		},
		{"groups: finance", "groups: [“finance”]", `:13: "“finance”" is not a group's name`},
		{
			"type: draft", "type: http, url: 'http://localhost/?k=hunter2hunter2', bearer_env: TOKEN",
			`:3: action "refund": its description, url or schema holds a secret`,
		},
		{
			"type: draft", "type: http, url: 'http://localhost', bearer_env: sk_live_pasted",
			`:11: the variable that "bearer_env" names is not set`,
		},
		{
			"type: draft", "type: http, url: 'http://localhost', signing_secret_env: TOKEN",
			`:11: TOKEN: a signing secret is 24 bytes or more`,
		},
		{"19.90", "19,90", `:9: the schema of "refund": field "properties.amount.90"`},
		{"type: number", "type: float", `:9: the schema of "refund": field "properties.amount.type"`},
		{`"007"`, "007", ":10: 007 could be a number or a text"},
		{"type: draft", "type: shell", `:11: "run" needs a "type"`},
		{"  close:", "  close it:", `:16: action "close it": a name takes`},
		{"  close:", "---\nclose:", ":17: a second document"},
		{
			"    run:", "\trun:",
			":11: not valid YAML: found character '\t' that cannot start any token; indent with spaces",
		},
		{
			"language: es", "language: es: MX",
			":1: not valid YAML: mapping value is not allowed in this context; put a text that has a colon in quotes",
		},
		{"type: draft", "type: http, url: 'http://localhost/orders/{order}'", `:11: "url" is used as it stands`},
		{"ó", "\xf3", ":5: this is not UTF-8"},
		{sample, "# nothing\n", ":1: no action is listed"},
	} {
		_, err := config.Parse("visto.yaml", []byte(strings.Replace(sample, c.from, c.to, 1)), withToken)
		if err == nil || !strings.Contains(err.Error(), "visto.yaml"+c.want) {
			t.Errorf("with %q: %v; want %s", c.to, err, c.want)
		}
	}
}

func TestDurationsInDays(t *testing.T) {
	for text, hours := range map[string]time.Duration{"90d": 2160, "1.5d": 36, "2d 6h": 54, "1d60m": 25} {
		parsed, err := config.Parse("visto.yaml", []byte(sample+"retention: "+text), withToken)
		if err != nil || parsed.Retention != hours*time.Hour {
			t.Errorf("%s gave %s, %v", text, parsed.Retention, err)
		}
	}
}

func TestConcurrencyIsForWhatVistoRuns(t *testing.T) {
	for run, want := range map[string]int{
		"type: draft":                         32,
		"type: http, url: 'http://localhost'": 32,
		"type: mcp, server: desk":             32,
		"type: claim":                         0,

		"type: draft, concurrency: 1":                         1,
		"type: http, url: 'http://localhost', concurrency: 2": 2,
		"type: mcp, server: desk, concurrency: 3":             3,
	} {
		source := "mcp_servers: {desk: {url: 'http://localhost'}}\nactions: {close: {run: {" + run + "}}}"
		parsed, err := config.Parse("visto.yaml", []byte(source), withToken)
		if err != nil {
			t.Fatal(err)
		}
		if got := parsed.Actions[0].Run.Concurrency; got != want {
			t.Errorf("%s gave %d; want %d", run, got, want)
		}
	}
}

func TestAnMCPActionIsCheckedAgainstItsTool(t *testing.T) {
	const source = `mcp_servers:
  desk: {url: "http://localhost/mcp", bearer_env: TOKEN}
actions:
  refund:
    run: {type: mcp, server: desk}
    approval:
      editable: [amount]
      rules:
        - {when: args.amount > 50, quorum: 2}
`
	parsed, err := config.Parse("visto.yaml", []byte(source), withToken)
	if err != nil {
		t.Fatal(err)
	}
	fits := []byte(`{"properties":{"amount":{"type":"number"}}}`)
	completed, err := parsed.WithTools(map[string]config.Tool{"refund": {Description: "Pays back.", Schema: fits}})
	if err != nil {
		t.Fatal(err)
	}
	refund := completed.Actions[0]
	if refund.Description != "Pays back." || !strings.Contains(string(refund.Schema), `"amount"`) {
		t.Errorf("the action did not take its tool's description and schema: %q, %s", refund.Description, refund.Schema)
	}

	other := []byte(`{"properties":{"sum":{"type":"number"}}}`)
	for want, tool := range map[string]config.Tool{
		`:4: action "refund": its MCP server's schema`:     {Schema: []byte(`{"type":"float"}`)},
		`:4: action "refund": its description, url or`:     {Schema: fits, Description: "Use hunter2hunter2."},
		`:5: action "refund": the MCP server "desk": EOF`:  {Err: io.EOF},
		`:7: "editable": the schema has no field "amount"`: {Schema: other},
		`:9: "when": `: {Schema: other},
	} {
		_, err := parsed.WithTools(map[string]config.Tool{"refund": tool})
		if err == nil || !strings.Contains(err.Error(), "visto.yaml"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzEveryProblemHasItsLine(f *testing.F) {
	f.Add([]byte(sample))
	f.Add(config.Starter)
	f.Add([]byte("actions: {a: &a {run: {type: claim}, approval: {rules: [{when: 'args.n > 1', quorum: 2}]}, " +
		"schema: {properties: {n: {}}}}, b: {<<: *a}}"))
	placed := regexp.MustCompile(`^visto\.yaml:\d+: \S`)
	f.Fuzz(func(t *testing.T, source []byte) {
		loaded, err := config.Parse("visto.yaml", source, withToken)
		if err != nil && !placed.MatchString(err.Error()) {
			t.Errorf("the problem has no place: %v", err)
		} else if err == nil && len(loaded.Actions)+len(loaded.Proxy.Passthrough) == 0 {
			t.Error("a file that lists nothing was accepted")
		}
	})
}
