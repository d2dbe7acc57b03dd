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

	"github.com/visto/visto/internal/testkit/check"
)

const module = "github.com/visto/visto"

var notPublic = regexp.MustCompile(`/(internal|cmd|examples|test)/`)

func TestTheGoAPI(t *testing.T) {
	const format = "{{.ImportPath}} {{.Export}}"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", format, module+"/...").Output()
	check.OK(t, err)
	compiled := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) }
	packages := importer.ForCompiler(token.NewFileSet(), "gc", open)
	var lines []string
	for path := range compiled {
		if notPublic.MatchString(path) {
			continue
		}
		public, err := packages.Import(path)
		check.OK(t, err)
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

// describe gives one line for each thing about an exported name that a program may rely on.
func describe(name string, object types.Object) (lines []string) {
	constant, isConstant := object.(*types.Const)
	if isConstant && !strings.HasPrefix(name, "approval.Max") { // a limit may be raised
		return []string{fmt.Sprintf("%s %s = %s", name, written(constant.Type()), constant.Val().ExactString())}
	}
	_, isType := object.(*types.TypeName)
	named, isNamed := object.Type().(*types.Named)
	if !isType || !isNamed {
		return []string{name + " " + written(types.Unalias(object.Type()))}
	}
	if types.Comparable(named) {
		lines = append(lines, name+" is comparable")
	}
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method := selection.Obj(); method.Exported() && len(selection.Index()) == 1 {
			receiver := written(method.Type().(*types.Signature).Recv().Type())
			lines = append(lines, fmt.Sprintf("%s.%s (%s) %s", name, method.Name(), receiver, written(method.Type())))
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
			tag := reflect.StructTag(fields.Tag(i)).Get("json")
			line := fmt.Sprintf("%s.%s %s %s", name, field.Name(), written(field.Type()), tag)
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return append(lines, name+" is a struct: "+written(named))
}
