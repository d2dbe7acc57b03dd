package visto_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/visto/visto"

// A package may import only from the rows below its own. "." is the root.
var layers = []string{
	"cmd/visto examples/assistant examples/support-desk vistotest test/benchmarks test/faultrun test/surface internal/testkit/testdb internal/testkit/mandapitest",
	"internal/cli",
	"internal/config internal/terminal internal/service",
	"httpapi inbox client",
	"internal/chat internal/proxy internal/mcp internal/metrics internal/review internal/signin",
	"internal/web",
	"internal/mandapi internal/executor internal/identity internal/notify",
	".",
	"sqlite postgres",
	"internal/store internal/receipt",
	"internal/lifecycle",
	"internal/auditlog internal/schema",
	"internal/arguments internal/assertion internal/policy internal/httpstatus",
	"approval internal/secret",
	"internal/outbound internal/chatwire internal/exactjson internal/visible internal/lang internal/ratelimit internal/durable internal/textfile internal/version",
}

var (
	pure   = []string{"internal/lifecycle", "internal/auditlog", "internal/exactjson", "internal/policy"}
	impure = []string{"os", "net", "net/http", "database/sql", "context", "crypto/rand", "math/rand", "math/rand/v2"}
)

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	short := strings.NewReplacer(module+"/", "", module, ".").Replace
	layer := func(path string) int {
		return slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), short(path)) })
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name := short(paths[0])
		if layer(name) < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, imported := range paths[1:] {
			upward := strings.HasPrefix(imported, module) && layer(imported) <= layer(name)
			if upward || slices.Contains(pure, name) && slices.Contains(impure, imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
