// Package cli is the visto command: its flags, its wiring and its output.
// Results go to standard output and everything else to standard error.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/terminal"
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
	interactive    bool // standard input is a terminal
	input          *terminal.Input

	flags struct{ data, config, language, server, log string }
	// strayLog, if set, is why the SQLite database must not be opened.
	strayLog error

	// These grow when the configuration is read.
	configLanguage string
	secrets        []string
}

// Main runs the command as this process, and exits with its status.
func Main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, stop) // the first signal asks for a clean end, and a second one kills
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
			if a.env.databaseURL == "" {
				a.strayLog = checkNoStrayLog(a.sqliteFile())
			}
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
	flags.StringVar(&a.flags.config, "config", "", "the configuration `file` (default $VISTO_CONFIG, or ./visto.yaml if present)")
	flags.StringVar(&a.flags.language, "lang", "", "the approver's `language`: en, es or pt-BR (default from the locale)")
	flags.StringVar(&a.flags.server, "server", "", "the service's `URL` (default $VISTO_SERVER, that of the last login, or "+defaultServer+")")

	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	section("Try it:", a.demoCommand(), a.chatCommand())
	section("Run the service:", a.serveCommand(), a.initCommand(), a.checkCommand(), a.userCommand(), a.agentCommand(), a.backupCommand(), a.restoreCommand(),
		a.auditCommand(), a.verifyCommand())
	section("Use a service:", a.loginCommand(), a.logoutCommand(), a.reviewCommand(), a.listCommand(), a.showCommand(), a.approveCommand(),
		a.rejectCommand(), a.reviseCommand(), a.resolveCommand(), a.proposeCommand(), a.cancelCommand(), a.pauseCommand(), a.resumeCommand(), a.receiptCommand(), a.mcpCommand())
	root.AddCommand(a.versionCommand())
	addCobrasOwn(root)
	completeFlag(root, "lang", lang.Names...)
	return root
}

// addCobrasOwn adds help and completion now, so that they can have examples.
func addCobrasOwn(root *cobra.Command) {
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

// tell writes a line for the person, apart from the results.
func (a *app) tell(id string, pairs ...any) { fmt.Fprintln(a.stderr, a.words().Say(id, pairs...)) }

func (a *app) words() lang.Words {
	return lang.In(cmp.Or(lang.Match(a.flags.language), a.env.language, a.configLanguage, "en"))
}

func (a *app) secretSet() *secret.Set { return secret.NewSet(a.secrets...) }
