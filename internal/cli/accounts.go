package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/terminal"
)

// accounts makes the commands for one kind of account. They work on the
// database, so whoever can run them is trusted as its operator.
type accounts struct {
	*app
	kind          approval.Kind
	noun, example string
}

type accountWork func(ctx context.Context, directory *identity.Directory, ref identity.Ref, rest []string) error

// warnOfUnused points out a likely slip, where a configuration is at hand.
func (a *app) warnOfUnused(what string, given []string, namesOf func(config.Action) []string) {
	if a.configPath() == "" {
		return
	}
	loaded, _ := a.readConfig(a.configPath()) // this shell may lack its variables
	for _, name := range given {
		uses := func(action config.Action) bool { return slices.Contains(namesOf(action), strings.TrimSpace(name)) }
		if len(loaded.Actions) > 0 && !slices.ContainsFunc(loaded.Actions, uses) {
			fmt.Fprintf(a.stderr, "Warning: no action in %s has the %s %q.\n", a.configPath(), what, name)
		}
	}
}

func (c accounts) withDirectory(ctx context.Context, verb string, use func(*identity.Directory) error) error {
	if err := c.checkDatabaseExists(); err != nil && verb != "add" {
		return err
	} else if err != nil {
		fmt.Fprintf(c.stderr, "Making a new database at %s.\n", c.sqliteFile())
	}
	options, err := c.serviceOptions(config.Config{})
	if err != nil {
		return err
	}
	return service.WithDirectory(ctx, options, use)
}

// command takes a name, and up to more further arguments.
func (c accounts) command(use, short, exampleRest string, more int, work accountWork) *cobra.Command {
	verb, _, _ := strings.Cut(use, " ")
	return &cobra.Command{
		Use: use, Short: short, Example: fmt.Sprintf("  visto %s %s %s%s", c.noun, verb, c.example, exampleRest), Args: takes(1, 1+more),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: does(func(ctx context.Context, args []string) error {
			return c.withDirectory(ctx, verb, func(d *identity.Directory) error {
				return work(ctx, d, identity.Ref{Kind: c.kind, Name: args[0]}, args[1:])
			})
		}),
	}
}

func (c accounts) change(exampleRest, short string, change func(*identity.Account)) *cobra.Command {
	return c.command("set NAME", short, exampleRest, 0, func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
		return c.confirm(d.Change(ctx, terminalUser(), ref, change), "Changed %s.", ref)
	})
}

func (c accounts) confirm(err error, format string, ref identity.Ref) error {
	if err == nil {
		fmt.Fprintf(c.stderr, format+"\n", ref.Name)
	}
	return err
}

func (c accounts) commonCommands() []*cobra.Command {
	var asJSON bool
	list := &cobra.Command{Use: "list", Short: "List them", Example: "  visto " + c.noun + " list --json", Args: takes(0, 0),
		RunE: does(func(ctx context.Context, _ []string) error {
			return c.withDirectory(ctx, "list", func(d *identity.Directory) error { return c.list(ctx, d, asJSON) })
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return []*cobra.Command{
		list,
		c.command("token NAME", "Print a new token; earlier ones stay valid", "", 0, c.printToken),
		c.command("revoke NAME [TOKEN_ID]", "Revoke one token, by its id in the list, or all tokens", "", 1,
			func(ctx context.Context, d *identity.Directory, ref identity.Ref, id []string) error {
				if slices.Contains(id, "") {
					return misuse("the token's id is empty")
				}
				return c.confirm(d.Revoke(ctx, terminalUser(), ref, identity.KindToken, cmp.Or(id...)), "Revoked tokens only, of %s. To end all access, use disable.", ref)
			}),
		c.command("disable NAME", "Lock an account out at once, and void its approvals of what has not started", "", 0,
			func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
				return c.confirm(d.Disable(ctx, terminalUser(), ref), "Disabled %s.", ref)
			}),
		c.command("enable NAME", "Let a disabled account have new credentials", "", 0,
			func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
				return c.confirm(d.Enable(ctx, terminalUser(), ref), "Enabled %s. The earlier credentials stay revoked.", ref)
			}),
	}
}

func (c accounts) printToken(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	token, err := d.NewToken(ctx, terminalUser(), ref)
	if err == nil {
		_, err = fmt.Fprintln(c.stdout, token)
	}
	return err
}

type listedAccount struct {
	identity.Account
	Tokens []identity.Credential `json:"tokens"`
}

func (c accounts) list(ctx context.Context, d *identity.Directory, asJSON bool) error {
	found, err := d.List(ctx, c.kind)
	if err != nil {
		return err
	}
	listed := make([]listedAccount, len(found))
	for i, account := range found {
		listed[i].Account = account
		if listed[i].Tokens, err = d.Credentials(ctx, identity.Ref{Kind: c.kind, Name: account.Name}, identity.KindToken); err != nil {
			return err
		}
	}
	if asJSON {
		return printJSON(c.stdout, items[listedAccount]{listed, len(listed)})
	}
	heading, none := "GROUPS", "-"
	if c.kind == approval.KindAgent {
		heading, none = "ACTIONS", "any"
	}
	table := newTable(c.stdout, "NAME", "STATUS", heading, "EMAIL", "TOKENS")
	for _, account := range listed {
		status := "active"
		if account.Disabled {
			status = "disabled"
		} else if account.Admin {
			status = "administrator"
		}
		var tokens []string
		for _, token := range account.Tokens {
			tokens = append(tokens, token.ID+" ("+token.CreatedAt.Local().Format(terminal.TimeLayout)+")")
		}
		table.row(account.Name, status, cmp.Or(strings.Join(slices.Concat(account.Groups, account.Actions), ", "), none),
			cmp.Or(account.Address(), "-"), cmp.Or(strings.Join(tokens, ", "), "-"))
	}
	return table.Flush()
}
