// Package e2e tests Visto as its users meet it: the commands, the service and the inbox in a real browser.
// The tests of the chat proxy and of the MCP gateway are beside their packages.
package e2e

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/visto/visto/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.Main(closingChromium{m}, map[string]func(){"tool-server": testkit.ServeTools})
}

// closingChromium ends the browser that the tests share, after the last of them.
type closingChromium struct{ *testing.M }

func (m closingChromium) Run() int {
	defer closeChromium()
	return m.M.Run()
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testkit.QuickExit)
			return nil
		},
	})
}
