package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/cli"
)

// TestMain puts this program on the PATH as visto, so that every test here
// runs it as a real process.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"visto": cli.Main, "tool-server": serveTools})
}

const quickExit = "GORACE=atexit_sleep_ms=0"

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, quickExit)
		return nil
	}})
}

// A shell runs commands in a folder of its own, with none of the developer's settings.
type shell struct {
	t      *testing.T
	folder string
	env    []string
}

func newShell(t *testing.T, env ...string) shell {
	folder := t.TempDir()
	return shell{t, folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, quickExit}}.with(env...)
}

func (s shell) with(env ...string) shell {
	s.env = append(append([]string{}, s.env...), env...)
	return s
}

func (s shell) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) write(name, text string) {
	s.t.Helper()
	s.ok(os.WriteFile(filepath.Join(s.folder, name), []byte(text), 0o600))
}

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.folder, name))
	s.ok(err)
	return string(text)
}

// A stream is a process's output, which a test can wait on.
type stream struct {
	mu   sync.Mutex
	text bytes.Buffer
	read int
	grew chan struct{}
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return s.text.Write(data)
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

type process struct {
	t              *testing.T
	command        *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr *stream
	exited         chan struct{}
}

func (s shell) prepare(program string, args ...string) *process {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	s.t.Cleanup(cancel)
	p := &process{t: s.t, command: exec.CommandContext(ctx, program, args...), exited: make(chan struct{})}
	p.stdout, p.stderr = &stream{grew: make(chan struct{}, 1)}, &stream{grew: make(chan struct{}, 1)}
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = s.folder, s.env, p.stdout, p.stderr
	p.command.WaitDelay = time.Second
	return p
}

func (s shell) launch(p *process) *process {
	s.t.Helper()
	if p.stdin == nil {
		var err error
		p.stdin, err = p.command.StdinPipe()
		s.ok(err)
	}
	s.ok(p.command.Start())
	go func() { _ = p.command.Wait(); close(p.exited) }()
	s.t.Cleanup(func() { <-p.exited })
	return p
}

func (s shell) start(args ...string) *process {
	s.t.Helper()
	return s.launch(s.prepare("visto", args...))
}

// run returns the standard output of a command that has to succeed.
func (s shell) run(args ...string) string {
	s.t.Helper()
	return strings.TrimSpace(s.start(args...).finish(0).stdout.String())
}

// expect waits for more of standard error to match, and returns the match's last group.
func (p *process) expect(pattern string) string {
	p.t.Helper()
	for exited := false; ; {
		unread := p.stderr.String()[p.stderr.read:]
		if at := regexp.MustCompile(pattern).FindStringSubmatchIndex(unread); at != nil {
			p.stderr.read += at[1]
			return unread[at[len(at)-2]:at[len(at)-1]]
		} else if exited {
			p.t.Fatalf("%v ended without %s:\n%s", p.command.Args, pattern, p.output())
		}
		select {
		case <-p.stderr.grew:
		case <-p.exited:
			exited = true
		}
	}
}

// awaitOutput is [process.expect] for standard output.
func (p *process) awaitOutput(text string) {
	p.t.Helper()
	for !strings.Contains(p.stdout.String(), text) {
		select {
		case <-p.stdout.grew:
		case <-p.exited:
			p.t.Fatalf("%v ended without %s:\n%s", p.command.Args, text, p.output())
		}
	}
}

func (p *process) phrase() string { p.t.Helper(); return p.expect(`"(approve [0-9a-f]{6})"`) }

func (p *process) send(text string) *process {
	_, _ = io.WriteString(p.stdin, text) // a process that has ended shows in its exit status
	return p
}

// answer replies to each prompt in turn. PHRASE stands for the one that it names.
func (p *process) answer(answers ...string) *process {
	p.t.Helper()
	for _, answer := range answers {
		p.send(strings.ReplaceAll(answer, "PHRASE", p.phrase()) + "\n")
	}
	return p
}

// finish closes the input and waits for the exit.
func (p *process) finish(status int) *process {
	p.t.Helper()
	_ = p.stdin.Close()
	return p.wait(status)
}

func (p *process) wait(status int) *process {
	p.t.Helper()
	<-p.exited
	if got := p.command.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("%v exited with %d; want %d\n%s", p.command.Args, got, status, p.output())
	}
	return p
}

func (p *process) output() string { return p.stderr.String() + p.stdout.String() }

func (s shell) drafts() (contents []string) {
	paths, _ := filepath.Glob(filepath.Join(s.folder, "visto-data", "drafts", "*"))
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		contents = append(contents, string(content))
	}
	return contents
}

func (s shell) records() (records []auditlog.Record) {
	s.t.Helper()
	for line := range strings.Lines(s.run("audit", "export")) {
		var record auditlog.Record
		s.ok(json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}

func (s shell) wantLog(want string) {
	s.t.Helper()
	var events []string
	for _, record := range s.records() {
		events = append(events, string(record.Event))
	}
	wantEqual(s.t, "the log", strings.Join(events, " "), want)
}

func (s shell) wantInNoFile(marker string) {
	s.t.Helper()
	s.ok(filepath.WalkDir(s.folder, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(marker)) {
			s.t.Errorf("%s is in %s", marker, path)
		}
		return err
	}))
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v; want %#v", what, got, want)
	}
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func wantWithout(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.3000s", part, text)
		}
	}
}

// doWithout skips the test for lack of something, which in CI is a failure.
func doWithout(t *testing.T, lack error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(lack)
	}
	t.Skip(lack, "(scripts/test installs it)")
}

func needProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		doWithout(t, err)
	}
}
