package visto_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// These tests keep the code in the shape that docs/architecture.md describes. Packages are named without "internal/",
// and the root package is "visto".

const module = "github.com/visto/visto"

// Any package may import these. They hold no power, and may import only one another.
const tools = `approval arguments chatwire durable exactjson freshstack httpstatus lang outbound period proxied
	ratelimit report runerror secret spreadsheet sse textfile version visible`

// allowedImports lists what else each package may import from this module.
var allowedImports = map[string]string{
	"cmd/visto": "cli",
	"cli": `visto assertion auditlog chat client config datadir executor identity lifecycle mandapi mcp policy present
		receipt replay schema service signin terminal toolcall`,
	"service": `visto auditlog chatapp chatapp/slack chatapp/telegram config executor httpapi identity lifecycle mcp
		metrics notify proxy push review schema signin store toolcall web`,
	"config":  "lifecycle policy schema",
	"datadir": "visto auditlog lifecycle postgres replay sqlite store",
	"replay":  "auditlog lifecycle policy schema store",

	// The surfaces. None of them may ever import the store.
	"httpapi":  "visto",
	"client":   "",
	"inbox":    "visto review web",
	"review":   "visto lifecycle present schema web",
	"signin":   "identity lifecycle web",
	"web":      "",
	"terminal": "present schema",
	"proxy":    "toolcall",
	"mcp":      "executor lifecycle toolcall",
	"chat":     "mandapi toolcall",
	"metrics":  "auditlog",

	// The chat apps keep handles and a lease, in the store's narrow types.
	"chatapp":          "visto auditlog identity lifecycle notify present store",
	"chatapp/telegram": "chatapp identity lifecycle notify store",
	"chatapp/slack":    "chatapp identity lifecycle notify",

	// What the surfaces share.
	"toolcall": "auditlog lifecycle store",
	"present":  "auditlog lifecycle schema",

	// The outside world.
	"executor": "visto",
	"identity": "assertion auditlog lifecycle store",
	"notify":   "auditlog lifecycle present schema store",
	"push":     "identity notify",
	"mandapi":  "",

	// The core.
	"visto":     "auditlog lifecycle receipt runqueue schema store",
	"store":     "auditlog lifecycle",
	"sqlite":    "store",
	"postgres":  "store",
	"receipt":   "assertion auditlog lifecycle",
	"lifecycle": "assertion auditlog policy",
	"assertion": "",
	"auditlog":  "",
	"policy":    "",
	"schema":    "",
	"runqueue":  "",

	// What users build on.
	"vistotest":             "visto sqlite store",
	"examples/assistant":    "visto sqlite",
	"examples/support-desk": "visto inbox sqlite",
}

// The pure packages have no I/O, clock or randomness.
const (
	purePackages  = "auditlog exactjson lifecycle policy"
	impureImports = "context crypto/rand database/sql math/rand math/rand/v2 net net/http os"
)

func isIn(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

type sourceFile struct {
	pkg string
	*ast.File
}

// productSource parses every Go file that is not part of the tests.
func productSource(t *testing.T) []sourceFile {
	t.Helper()
	var files []sourceFile
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (isHidden || isIn("test testkit testdata node_modules", entry.Name())) {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		files = append(files, sourceFile{shortName(path.Join(module, filepath.ToSlash(filepath.Dir(name)))), file})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func shortName(importPath string) string {
	if importPath == module {
		return "visto"
	}
	return strings.TrimPrefix(strings.TrimPrefix(importPath, module+"/"), "internal/")
}

func TestEachPackageImportsOnlyWhatIsListed(t *testing.T) {
	t.Parallel()
	for _, file := range productSource(t) {
		allowed, isListed := allowedImports[file.pkg]
		if !isListed && !isIn(tools, file.pkg) {
			t.Errorf("%s is not listed", file.pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			isOurs := strings.HasPrefix(imported, module)
			switch {
			case isOurs && !isIn(allowed+" "+tools, shortName(imported)):
				t.Errorf("%s may not import %s", file.pkg, imported)
			case isOurs && spec.Name != nil:
				t.Errorf("%s renames %s, which would hide its uses from the next test", file.pkg, imported)
			case isIn(purePackages, file.pkg) && isIn(impureImports, imported):
				t.Errorf("%s is pure, and may not import %s", file.pkg, imported)
			case imported == "database/sql" && !isIn("store sqlite postgres", file.pkg):
				t.Errorf("%s may not run SQL", file.pkg)
			}
		}
	}
}

// A use is a selector such as "lifecycle.Step", or an assignment such as "s.State = approval.Running".
type use struct{ text, pkg, function string }

func usesIn(file sourceFile) []use {
	var uses []use
	for _, declaration := range file.Decls {
		function := ""
		if declared, ok := declaration.(*ast.FuncDecl); ok {
			function = declared.Name.Name
		}
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				uses = append(uses, use{types.ExprString(node), file.pkg, function})
			case *ast.AssignStmt:
				for i := range min(len(node.Lhs), len(node.Rhs)) {
					text := types.ExprString(node.Lhs[i]) + " = " + types.ExprString(node.Rhs[i])
					uses = append(uses, use{text, file.pkg, function})
				}
			}
			return true
		})
	}
	return uses
}

func TestOnlyTheWritePathHasThePower(t *testing.T) {
	t.Parallel()
	var uses []use
	for _, file := range productSource(t) {
		uses = append(uses, usesIn(file)...)
	}
	// Each use is known by how its text ends. The powers that a whole package holds are listed by package.
	for ending, want := range map[string]string{
		"lifecycle.Step":              "visto.current visto.step",
		".Save":                       "visto.transact",
		"s.State = approval.Approved": "lifecycle.authorize",
		"s.authorize":                 "lifecycle.approve lifecycle.beginRevision",
		"s.State = approval.Running":  "lifecycle.claim",
		"g.actions[p.Action].Run":     "visto.perform",
		".Decide":                     "chatapp cli examples/assistant httpapi review visto vistotest",
		"g.perform":                   "visto.run",
		"g.run":                       "visto.claimAndRun visto.commit",
		"jsonv2.Marshal":              "chatwire exactjson notify web",
		"store.Open":                  "service visto",
		"store.Store":                 "service visto",
		"store.Tx":                    "visto",
		"store.ClaimToken":            "service visto",
	} {
		users := map[string]bool{}
		for _, use := range uses {
			if !strings.HasSuffix(use.text, ending) {
				continue
			}
			if strings.Contains(want, ".") {
				users[fmt.Sprintf("%s.%s", use.pkg, use.function)] = true
			} else {
				users[use.pkg] = true
			}
		}
		if got := strings.Join(slices.Sorted(maps.Keys(users)), " "); got != want {
			t.Errorf("%s is used by %q; want %q", ending, got, want)
		}
	}
}
