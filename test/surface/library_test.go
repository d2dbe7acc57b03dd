package surface

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/visto/visto"

var notPublic = regexp.MustCompile(`/(internal|cmd|examples)/`)

func TestTheGoAPI(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", module+"/...").Output()
	ok(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var lines []string
	for path := range compiled {
		if notPublic.MatchString(path) {
			continue
		}
		public, err := packages.Import(path)
		ok(t, err)
		for _, name := range public.Scope().Names() {
			if token.IsExported(name) {
				lines = append(lines, describe(public.Name()+"."+name, public.Scope().Lookup(name))...)
			}
		}
	}
	hold(t, "library.txt", lines)
}

// parameterName is left out, since no caller depends on one.
var parameterName = regexp.MustCompile(`([(]|, )\w+ ([^\s,)])`)

func written(of types.Type) string {
	text := types.TypeString(of, (*types.Package).Name)
	start := max(strings.Index(text, "("), 0)
	return text[:start] + parameterName.ReplaceAllString(text[start:], "$1$2")
}

func describe(name string, object types.Object) (lines []string) {
	named, isNamed := object.Type().(*types.Named)
	if constant, is := object.(*types.Const); is && !strings.HasPrefix(name, "approval.Max") { // a limit may be raised
		return []string{fmt.Sprintf("%s %s = %s", name, written(constant.Type()), constant.Val().ExactString())}
	} else if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return []string{name + " " + written(types.Unalias(object.Type()))}
	}
	if types.Comparable(named) {
		lines = append(lines, name+" is comparable")
	}
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method := selection.Obj(); method.Exported() && len(selection.Index()) == 1 {
			lines = append(lines, fmt.Sprintf("%s.%s (%s) %s", name, method.Name(), written(method.Type().(*types.Signature).Recv().Type()), written(method.Type())))
		}
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return append(lines, name+" is "+written(named.Underlying()))
	}
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() && field.Embedded() {
			lines = append(lines, name+" embeds "+written(field.Type()))
		} else if field.Exported() {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), written(field.Type()), reflect.StructTag(fields.Tag(i)).Get("json"))))
		}
	}
	return append(lines, name+" is a struct: "+written(named))
}
