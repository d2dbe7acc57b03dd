package surface

import (
	"regexp"
	"strings"
	"testing"

	"github.com/visto/visto/internal/cli"
)

var (
	subcommand = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	option     = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
)

func TestTheCommandsAndTheirHelp(t *testing.T) { hold(t, "commands.txt", commandsUnder(t, "visto")) }

func commandsUnder(t *testing.T, command string) []string {
	var help strings.Builder
	args := strings.Fields(command + " --help")[1:]
	noVariables := func(string) (string, bool) { return "", false }
	if status := cli.Run(t.Context(), args, noVariables, strings.NewReader(""), &help, &help); status != 0 {
		t.Fatalf("%s --help exits with %d", command, status)
	}
	_, rest, _ := strings.Cut(help.String(), "\nExamples:\n")
	example, rest, _ := strings.Cut(rest, "\n\n")
	if !strings.Contains(example, command) {
		t.Errorf("%s --help has no example", command)
	}
	lines := []string{command}
	own, _, _ := strings.Cut(rest, "Global Flags:")
	for _, found := range option.FindAllStringSubmatch(own, -1) {
		if found[1] != "--help" {
			lines = append(lines, command+" "+found[1])
		}
	}
	for _, found := range subcommand.FindAllStringSubmatch(own, -1) {
		lines = append(lines, commandsUnder(t, command+" "+found[1])...)
	}
	return lines
}
