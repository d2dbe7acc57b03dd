package surface

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/visto/visto/internal/testkit/check"
)

var add = flag.Bool("add", false, "add what is new to the lists; nothing is ever removed")

func hold(t *testing.T, file string, present []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	check.OK(t, err)
	released := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(present, line) {
			t.Errorf("this was released, and is gone or has changed: %s", line)
		}
	}
	if *add {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, present...))))
		check.OK(t, os.WriteFile("testdata/"+file, []byte(strings.Join(all, "\n")+"\n"), 0o600))
		return
	}
	for _, line := range present {
		if !slices.Contains(released, line) {
			t.Errorf("this is new; to promise it for good, run `go test ./test/surface -add`: %s", line)
		}
	}
}
