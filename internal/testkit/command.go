package testkit

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/visto/visto/internal/cli"
)

// commandLimit ends a command that hangs, so that its test fails with its output.
const commandLimit = 3 * time.Minute

// A Command is a running command, in the test's process or in one of its own.
type Command struct {
	// Cmd is nil unless the command is a real process.
	Cmd            *exec.Cmd
	Stdin          io.WriteCloser
	Stdout, Stderr *Stream

	t      *testing.T
	args   []string
	cancel context.CancelFunc
	exited chan struct{}
	status int // set before exited is closed
	seen   int // how much of Stderr has been matched by Expect
}

// A Stream is a command's output, which a test can wait on.
type Stream struct {
	mu   sync.Mutex
	text bytes.Buffer
	grew chan struct{}
}

func (s *Stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return s.text.Write(data)
}

func (s *Stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// newCommand returns a context that outlives the test's, since the closing checks run commands too.
func (s Shell) newCommand(args []string) (context.Context, *Command) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.T.Context()), commandLimit)
	s.T.Cleanup(cancel)
	return ctx, &Command{
		Stdout: &Stream{grew: make(chan struct{}, 1)},
		Stderr: &Stream{grew: make(chan struct{}, 1)},
		t:      s.T,
		args:   args,
		cancel: cancel,
		exited: make(chan struct{}),
	}
}

// Start starts a visto command.
func (s Shell) Start(args ...string) *Command {
	s.T.Helper()
	if s.useProcesses {
		return s.Exec("visto", args...)
	}
	ctx, c := s.newCommand(args)
	stdin, keyboard, err := os.Pipe()
	s.OK(err)
	c.Stdin = keyboard
	variables := s.variables()
	lookupEnv := func(name string) (string, bool) {
		value, isSet := variables[name]
		return value, isSet
	}
	go func() {
		defer close(c.exited)
		defer stdin.Close()
		defer keyboard.Close()
		c.status = cli.Run(ctx, args, lookupEnv, stdin, c.Stdout, c.Stderr)
	}()
	s.T.Cleanup(c.end)
	return c
}

// variables is the environment of a command that is not a process. It also names
// the files that a process would find in its working folder.
func (s Shell) variables() map[string]string {
	variables := map[string]string{"VISTO_DATA": s.Path("visto-data")}
	if _, err := os.Stat(s.Path("visto.yaml")); err == nil {
		variables["VISTO_CONFIG"] = s.Path("visto.yaml")
	}
	for _, variable := range s.env {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	return variables
}

// Exec starts a program as a real process.
func (s Shell) Exec(program string, args ...string) *Command {
	s.T.Helper()
	return s.Launch(s.Prepare(program, args...))
}

// Prepare is the first half of [Shell.Exec], for a test that changes the process's streams.
func (s Shell) Prepare(program string, args ...string) *Command {
	ctx, c := s.newCommand(append([]string{program}, args...))
	c.Cmd = exec.CommandContext(ctx, program, args...)
	c.Cmd.Dir = s.Folder
	c.Cmd.Env = s.env
	c.Cmd.Stdout = c.Stdout
	c.Cmd.Stderr = c.Stderr
	c.Cmd.WaitDelay = time.Second
	return c
}

// Launch is the second half of [Shell.Exec].
func (s Shell) Launch(c *Command) *Command {
	s.T.Helper()
	if c.Stdin == nil {
		stdin, err := c.Cmd.StdinPipe()
		s.OK(err)
		c.Stdin = stdin
	}
	s.OK(c.Cmd.Start())
	go func() {
		defer close(c.exited)
		_ = c.Cmd.Wait() // the status says how it ended
		c.status = c.Cmd.ProcessState.ExitCode()
	}()
	s.T.Cleanup(c.end)
	return c
}

// end stops whatever the test has left running.
func (c *Command) end() {
	c.cancel()
	<-c.exited
}

// Interrupt does what Ctrl-C would. The command may have ended already.
func (c *Command) Interrupt() {
	if c.Cmd == nil {
		c.cancel()
		return
	}
	_ = c.Cmd.Process.Signal(os.Interrupt)
}

// Stop interrupts the command and requires a clean exit. A service exits only once
// its running actions have finished, so what its target has received is then final.
func (c *Command) Stop() {
	c.t.Helper()
	c.Interrupt()
	c.Wait(0)
}

// Expect waits for more of standard error to match, and returns the match's last group.
func (c *Command) Expect(pattern string) string {
	c.t.Helper()
	expression := regexp.MustCompile(pattern)
	exited := false
	for {
		unseen := c.Stderr.String()[c.seen:]
		if at := expression.FindStringSubmatchIndex(unseen); at != nil {
			c.seen += at[1]
			return unseen[at[len(at)-2]:at[len(at)-1]]
		}
		if exited {
			c.t.Fatalf("%v ended without %s:\n%s", c.args, pattern, c.Output())
		}
		select {
		case <-c.Stderr.grew:
		case <-c.exited:
			exited = true
		}
	}
}

// AwaitOutput waits until standard output has the text.
func (c *Command) AwaitOutput(text string) {
	c.t.Helper()
	for !strings.Contains(c.Stdout.String(), text) {
		select {
		case <-c.Stdout.grew:
		case <-c.exited:
			c.t.Fatalf("%v ended without %s:\n%s", c.args, text, c.Output())
		}
	}
}

// Phrase waits for the next prompt, and returns the phrase that would approve.
func (c *Command) Phrase() string {
	c.t.Helper()
	return c.Expect(`"(approve [0-9a-f]{6})"`)
}

// Send writes to standard input.
func (c *Command) Send(text string) *Command {
	_, _ = io.WriteString(c.Stdin, text) // a command that has ended shows in its exit status
	return c
}

// Answer replies to each prompt in turn. PHRASE stands for the one that the prompt names.
func (c *Command) Answer(answers ...string) *Command {
	c.t.Helper()
	for _, answer := range answers {
		c.Send(strings.ReplaceAll(answer, "PHRASE", c.Phrase()) + "\n")
	}
	return c
}

// Finish closes the input, and then is [Command.Wait].
func (c *Command) Finish(status int) *Command {
	c.t.Helper()
	_ = c.Stdin.Close()
	return c.Wait(status)
}

// Wait requires the command to exit with the status.
func (c *Command) Wait(status int) *Command {
	c.t.Helper()
	<-c.exited
	if c.status != status {
		c.t.Fatalf("%v exited with %d; want %d\n%s", c.args, c.status, status, c.Output())
	}
	return c
}

// Output is standard error followed by standard output.
func (c *Command) Output() string { return c.Stderr.String() + c.Stdout.String() }
