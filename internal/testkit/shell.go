// Package testkit runs Visto's commands and its service for a test.
//
// They run inside the test's own process, which is quick. A test asks for a real
// process only where that is the point: a signal, a kill, a terminal, a limit, or
// the working folder. Its package then needs [Main].
package testkit

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/cli"
	"github.com/visto/visto/internal/testkit/check"
)

// QuickExit keeps the race detector from sleeping for a second when a process ends.
const QuickExit = "GORACE=atexit_sleep_ms=0"

// Main is a TestMain that puts the test binary on the PATH as visto, and as each of the other programs.
func Main(m testscript.TestingM, others map[string]func()) {
	programs := map[string]func(){"visto": cli.Main}
	maps.Copy(programs, others)
	testscript.Main(m, programs)
}

// A Shell runs commands in a folder of its own, with none of the developer's settings.
type Shell struct {
	T      *testing.T
	Folder string

	env          []string
	useProcesses bool
}

// NewShell returns a shell in an empty folder. Each variable is given as NAME=value.
func NewShell(t *testing.T, variables ...string) Shell {
	s := Shell{T: t, Folder: t.TempDir()}
	return s.With("PATH="+os.Getenv("PATH"), "HOME="+s.Folder, QuickExit).With(variables...)
}

// With returns a copy of the shell that has more variables.
func (s Shell) With(variables ...string) Shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

// In returns a copy of the shell that works in another folder.
func (s Shell) In(folder string) Shell {
	s.Folder = folder
	return s
}

// WithProcesses returns a copy of the shell in which each command is a real process.
func (s Shell) WithProcesses() Shell {
	s.useProcesses = true
	return s
}

// OK ends the test on an error.
func (s Shell) OK(err error) {
	s.T.Helper()
	check.OK(s.T, err)
}

// Path names a file in the shell's folder. A command that is not a process has no
// working folder of its own, so a file in its arguments must be named this way.
func (s Shell) Path(name string) string { return filepath.Join(s.Folder, name) }

// Write makes or replaces a file in the shell's folder, and returns its path.
func (s Shell) Write(name, text string) string {
	s.T.Helper()
	s.OK(os.WriteFile(s.Path(name), []byte(text), 0o600))
	return s.Path(name)
}

// Read returns a file in the shell's folder.
func (s Shell) Read(name string) string {
	s.T.Helper()
	text, err := os.ReadFile(s.Path(name))
	s.OK(err)
	return string(text)
}

// Run returns the standard output of a visto command that has to succeed.
func (s Shell) Run(args ...string) string {
	s.T.Helper()
	return strings.TrimSpace(s.Start(args...).Finish(0).Stdout.String())
}

// Fail returns all the output of a visto command that has to exit with status 1.
func (s Shell) Fail(args ...string) string {
	s.T.Helper()
	return s.Start(args...).Finish(1).Output()
}

// Drafts returns the content of each draft in the default data folder.
func (s Shell) Drafts() []string {
	s.T.Helper()
	paths, err := filepath.Glob(s.Path("visto-data/drafts/*"))
	s.OK(err)
	var contents []string
	for _, path := range paths {
		content, _ := os.ReadFile(path) // a draft that is being written is renamed meanwhile
		contents = append(contents, string(content))
	}
	return contents
}

// Records returns the whole log.
func (s Shell) Records() []auditlog.Record {
	s.T.Helper()
	var records []auditlog.Record
	for line := range strings.Lines(s.Run("audit", "export")) {
		var record auditlog.Record
		s.OK(jsonv2.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}

// WantLog compares the log with the names of its events, separated by spaces.
func (s Shell) WantLog(want string) {
	s.T.Helper()
	var events []string
	for _, record := range s.Records() {
		events = append(events, string(record.Event))
	}
	check.Equal(s.T, "the log", strings.Join(events, " "), want)
}

// WantInNoFile searches everything under the shell's folder.
func (s Shell) WantInNoFile(marker string) {
	s.T.Helper()
	s.OK(filepath.WalkDir(s.Folder, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // A folder reads as nothing.
		if bytes.Contains(content, []byte(marker)) {
			s.T.Errorf("%s is in %s", marker, path)
		}
		return err
	}))
}

// CopyWithPackages copies files into the shell's folder, beside the npm packages that
// scripts/test installs. The test's package must be two folders below the root.
func (s Shell) CopyWithPackages(files ...string) {
	s.T.Helper()
	check.Program(s.T, "node")
	packages, err := filepath.Abs("../../.tools/npm/node_modules")
	s.OK(err)
	_, err = os.Stat(filepath.Join(packages, "openai"))
	check.Installed(s.T, err)
	s.OK(os.Symlink(packages, s.Path("node_modules")))
	for _, file := range files {
		text, err := os.ReadFile(file)
		s.OK(err)
		s.Write(filepath.Base(file), string(text))
	}
}
