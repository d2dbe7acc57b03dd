// Package cli is the visto command: its flags, its questions and its output. The work is done by package service,
// package datadir and the client. Results go to standard output and everything else to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/visto/visto/internal/datadir"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/version"
	"github.com/visto/visto/internal/visible"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// An app is one run of the command.
type app struct {
	env environment
	// ownsProcess is false when the command is one of several in a process, as in tests.
	ownsProcess bool

	stdin          io.Reader
	stdout, stderr io.Writer
	interactive    bool // Standard input is a terminal.
	input          *terminal.Input
	// logQueue is set once a service has put it in the place of stderr.
	logQueue *logQueue

	// These are set when the command line has been parsed.
	flags struct{ data, config, language, server, log string }
	data  *datadir.Dir

	// These are added to when the configuration is read.
	configLanguage string
	secrets        []string
}

// Main runs the command as this process, and exits with its status.
func Main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup SIGHUP is ignored, and must stay so.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal asks for a clean end, and a second one kills.
	context.AfterFunc(ctx, stop)
	a := newApp(os.LookupEnv, os.Stdin, os.Stdout, os.Stderr)
	a.ownsProcess = true
	os.Exit(a.run(ctx, os.Args[1:]))
}

// Run carries out a command line and returns the exit status. It takes its variables from lookupEnv, which works as
// [os.LookupEnv] does, so that commands can run side by side in one process. They still share the working folder.
func Run(
	ctx context.Context, args []string, lookupEnv func(string) (string, bool),
	stdin io.Reader, stdout, stderr io.Writer,
) int {
	return newApp(lookupEnv, stdin, stdout, stderr).run(ctx, args)
}

func newApp(lookupEnv func(string) (string, bool), stdin io.Reader, stdout, stderr io.Writer) *app {
	env := readEnvironment(lookupEnv)
	interactive := isTerminal(stdin)
	return &app{
		env:         env,
		stdin:       stdin,
		stdout:      stdout,
		stderr:      stderr,
		interactive: interactive,
		input:       terminal.NewInput(stdin, stderr, interactive),
		secrets:     env.secrets(),
	}
}

func (a *app) run(ctx context.Context, args []string) int {
	defer func() {
		if a.logQueue != nil {
			a.logQueue.close()
		}
	}()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if !errors.Is(err, errReported) {
		a.report(err)
	}
	if _, failed := errors.AsType[failure](err); failed {
		return exitFailed
	}
	fmt.Fprintf(a.stderr, "See `%s --help`.\n", command.CommandPath())
	return exitUsage
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "visto",
		Short:         "A human-approval gate for actions that a language model proposes",
		Example:       "  visto demo",
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			a.data = datadir.New(a.dataFolder(), a.env.databaseURL, a.env.keyFile)
			if a.flags.language != "" && lang.Match(a.flags.language) == "" {
				return fmt.Errorf("--lang must be one of %s", strings.Join(lang.Names, ", "))
			}
			return nil
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("{{.Version}}")
	flags := root.PersistentFlags()
	flags.StringVar(&a.flags.data, "data", "", "the data `folder` (default $VISTO_DATA, or ./visto-data)")
	flags.StringVar(&a.flags.config, "config", "",
		"the configuration `file` (default $VISTO_CONFIG, or ./visto.yaml if present)")
	flags.StringVar(&a.flags.language, "lang", "",
		"the approver's `language`: en, es or pt-BR (default from the locale)")
	flags.StringVar(&a.flags.server, "server", "",
		"the service's `URL` (default $VISTO_SERVER, that of the last login, or "+defaultServer+")")

	addSection(root, "Try it:", a.demoCommand(), a.chatCommand())
	addSection(root, "Run the service:",
		a.serveCommand(), a.initCommand(), a.checkCommand(), a.userCommand(), a.agentCommand(),
		a.backupCommand(), a.restoreCommand(), a.auditCommand(), a.verifyCommand())
	addSection(root, "Use a service:",
		a.loginCommand(), a.logoutCommand(), a.reviewCommand(), a.listCommand(), a.showCommand(),
		a.approveCommand(), a.rejectCommand(), a.reviseCommand(), a.resolveCommand(), a.proposeCommand(),
		a.cancelCommand(), a.pauseCommand(), a.resumeCommand(), a.receiptCommand(), a.reportCommand(),
		a.mcpCommand())
	root.AddCommand(a.versionCommand())
	addHelpAndCompletion(root)
	completeFlag(root, "lang", lang.Names...)
	return root
}

func addSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// addHelpAndCompletion adds cobra's own commands now, so that they can have examples.
func addHelpAndCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  visto help serve"
		case "completion":
			command.Example = "  source <(visto completion bash)"
			for _, shell := range command.Commands() {
				shell.Example = "  visto completion " + shell.Name()
			}
		}
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and the newest data format that it opens",
		Example: "  visto version",
		Args:    takes(0, 0),
		RunE: does(func(context.Context, []string) error {
			_, err := fmt.Fprint(a.stdout, versionLine())
			return err
		}),
	}
}

func versionLine() string {
	return fmt.Sprintf("visto %s (data format %d, %s, %s/%s)\n",
		version.String(), datadir.Format(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// group is a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: use, Short: short, Example: commands[0].Example, Args: cobra.ArbitraryArgs}
	parent.AddCommand(commands...)
	parent.RunE = func(*cobra.Command, []string) error {
		var names []string
		for _, command := range commands {
			names = append(names, command.Name())
		}
		return fmt.Errorf("%s needs one of: %s", use, strings.Join(names, ", "))
	}
	return parent
}

func completeFlag(command *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// takes checks the number of arguments, and shows the usage if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

// A failure is an error from doing the work. Any other error, such as cobra's own, is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// A usageError is wrong usage that shows only once the work has begun.
type usageError string

func (e usageError) Error() string { return string(e) }

// errReported is a failure that the person has been told of already.
var errReported = errors.New("already reported")

// does adapts a command's work to cobra, and marks its errors as failures.
func does(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := work(command.Context(), args)
		if err == nil {
			return nil
		}
		if _, ok := errors.AsType[usageError](err); ok {
			return err
		}
		return failure{err}
	}
}

// report prints an error in the person's language, with secrets masked.
func (a *app) report(err error) {
	if err.Error() == context.Canceled.Error() {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(a.stderr, "visto:", terminal.Explain(a.words(), a.secretSet().ScrubError(err)))
}

// tell writes a line for the person, apart from the results.
func (a *app) tell(id string, pairs ...any) { fmt.Fprintln(a.stderr, a.words().Say(id, pairs...)) }

// printJSON writes one line of JSON that is also safe to look at in a terminal.
func printJSON(out io.Writer, value any) error {
	encoded, err := exactjson.Encode(value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, visible.Line(string(encoded)))
	return err
}

// items is the JSON form of a listing.
type items[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
}

// A table lines up columns, in whose cells any text stays text.
type table struct{ *tabwriter.Writer }

func newTable(out io.Writer, headings ...string) table {
	t := table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	t.row(headings...)
	return t
}

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = visible.Line(cell)
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}
