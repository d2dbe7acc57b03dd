package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/signin"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/visible"
)

// This file has `visto user` and `visto agent`. They work on the database, so whoever can run them is trusted as its
// operator.

// terminalUser is who the log names for what is done on the database from this terminal.
func terminalUser() approval.Principal {
	name := "uid-" + strconv.Itoa(os.Getuid())
	if current, err := user.Current(); err == nil && current.Username != "" {
		name = current.Username
	}
	return approval.Principal{Kind: approval.KindPerson, Name: name, Method: lifecycle.MethodTerminal}
}

func (a *app) userCommand() *cobra.Command {
	people := accountCommands{app: a, kind: approval.KindPerson, noun: "user", exampleName: "approver-1"}
	invite := people.command("invite NAME", "Print a link with which a person sets a password or a passkey", a.invite)
	unlink := people.command("unlink NAME", "Forget who a person is at the identity provider", people.unlink)
	own := []*cobra.Command{people.addPersonCommand(), invite, people.setPersonCommand(), unlink, people.linkCommand()}
	return group("user", "Manage the people who decide", append(own, people.commonCommands()...)...)
}

func (a *app) agentCommand() *cobra.Command {
	agents := accountCommands{app: a, kind: approval.KindAgent, noun: "agent", exampleName: "support-bot"}
	own := []*cobra.Command{agents.addAgentCommand(), agents.setAgentCommand()}
	return group("agent", "Manage the programs that propose", append(own, agents.commonCommands()...)...)
}

// accountCommands makes the commands for one kind of account.
type accountCommands struct {
	*app
	kind              approval.Kind
	noun, exampleName string
}

// accountWork is what a command does to the account that it names. It gets the arguments after the name.
type accountWork func(ctx context.Context, d *identity.Directory, ref identity.Ref, rest []string) error

// command returns a command whose argument is an account's name.
func (c accountCommands) command(use, short string, work accountWork) *cobra.Command {
	verb, _, _ := strings.Cut(use, " ")
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Example:           fmt.Sprintf("  visto %s %s %s", c.noun, verb, c.exampleName),
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: does(func(ctx context.Context, args []string) error {
			return c.withDirectory(ctx, verb, func(d *identity.Directory) error {
				return work(ctx, d, identity.Ref{Kind: c.kind, Name: args[0]}, args[1:])
			})
		}),
	}
}

// withDirectory opens the database. Only "add" may make one.
func (c accountCommands) withDirectory(ctx context.Context, verb string, use func(*identity.Directory) error) error {
	if err := c.data.CheckExists(); err != nil {
		if verb != "add" {
			return err
		}
		fmt.Fprintf(c.stderr, "Making a new database at %s.\n", c.data.SQLiteFile())
	}
	options, err := c.serviceOptions(config.Config{})
	if err != nil {
		return err
	}
	return service.WithDirectory(ctx, options, use)
}

func (c accountCommands) setCommand(short string, change func(*identity.Account)) *cobra.Command {
	set := func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
		if err := d.Change(ctx, terminalUser(), ref, change); err != nil {
			return err
		}
		fmt.Fprintf(c.stderr, "Changed %s.\n", ref.Name)
		return nil
	}
	return c.command("set NAME", short, set)
}

// personFlags are those of `user add` and `user set`.
type personFlags struct {
	groups  []string
	admin   bool
	auditor bool
	email   string
}

func (c accountCommands) addPersonFlags(command *cobra.Command, person *personFlags) {
	flags := command.Flags()
	flags.StringSliceVar(&person.groups, "group", nil, "a `group` that they decide for; may be repeated")
	flags.StringVar(&person.email, "email", "",
		"the `address` for notices, in the language of --lang (default the name, if it is an address)")
	flags.BoolVar(&person.admin, "admin", false, "let them manage accounts, and see and cancel every proposal")
	flags.BoolVar(&person.auditor, "auditor", false,
		"let them see every proposal and the reports; without a group, they can do nothing else")
	command.PostRun = func(*cobra.Command, []string) { c.warnOfUnused("group", person.groups, config.Config.Groups) }
}

func (c accountCommands) addPersonCommand() *cobra.Command {
	var person personFlags
	add := func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
		account := identity.Account{
			Kind:     ref.Kind,
			Name:     ref.Name,
			Groups:   person.groups,
			Admin:    person.admin,
			Auditor:  person.auditor,
			Email:    person.email,
			Language: lang.Match(c.flags.language),
		}
		if err := d.Add(ctx, terminalUser(), account); err != nil {
			return err
		}
		fmt.Fprintf(c.stderr, "Added %s. For the inbox, run `visto user invite %[1]s`; "+
			"for the command line, `visto user token %[1]s`.\n", ref.Name)
		return nil
	}
	command := c.command("add NAME", "Add a person", add)
	command.Example += " --group support"
	c.addPersonFlags(command, &person)
	return command
}

func (c accountCommands) setPersonCommand() *cobra.Command {
	var person personFlags
	var command *cobra.Command
	command = c.setCommand("Replace a person's groups, role or email", func(account *identity.Account) {
		if command.Flags().Changed("group") {
			account.Groups = person.groups
		}
		if command.Flags().Changed("admin") {
			account.Admin = person.admin
		}
		if command.Flags().Changed("auditor") {
			account.Auditor = person.auditor
		}
		if command.Flags().Changed("email") {
			account.Email = person.email
		}
		account.Language = cmp.Or(lang.Match(c.flags.language), account.Language)
	})
	command.Example += ` --group support --group finance
  visto user set approver-1 --group "" --admin=false`
	c.addPersonFlags(command, &person)
	command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.ContainsFunc([]string{"group", "admin", "auditor", "email", "lang"}, command.Flags().Changed) {
			return usageError("say what to change, with --group, --admin, --auditor, --email or --lang")
		}
		return nil
	}
	return command
}

func (a *app) invite(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	// Only the address is needed, so it does no harm if this shell lacks a credential that the file names.
	loaded, err := a.readConfig(a.configPath())
	if loaded.Listen == "" {
		return err
	}
	if strings.TrimSpace(ref.Name) == "" {
		return usageError("the name is empty")
	}
	token, err := d.Invite(ctx, terminalUser(), identity.Invitation{Name: ref.Name})
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Give %s this link, privately. It works once, within %.0f hours.\n",
		ref.Name, identity.InvitationLifetime.Hours())
	publicURL := loaded.PublicURL
	if publicURL == "" {
		publicURL = service.LocalURL(cmp.Or(a.data.Address(), loaded.Listen))
		fmt.Fprintln(a.stderr, "It opens only on this machine. For a phone or another computer, "+
			"set public_url in the configuration, or name the file that has it with --config.")
	}
	_, err = fmt.Fprintln(a.stdout, signin.InvitationURL(publicURL, token))
	return err
}

func (c accountCommands) unlink(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	ref.Name = strings.TrimSpace(ref.Name)
	if err := d.Unlink(ctx, terminalUser(), ref); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "Unlinked %s from single sign-on. "+
		"Their sessions, their devices' notices and any unused invitation have ended.\n", ref.Name)

	// The command's name reads as the opposite of `user link`, which it is not.
	links, err := d.Credentials(ctx, ref, identity.KindChat)
	if err != nil {
		return err
	}
	for _, link := range links {
		fmt.Fprintf(c.stderr, "%s stays linked, and can still decide. To end that, run `visto user revoke %s %s`.\n",
			visible.Line(link.Label), ref.Name, link.ID)
	}
	return nil
}

func (c accountCommands) addActionFlag(command *cobra.Command, actions *[]string) {
	// To a StringSlice, an unset shell variable would mean "no limit", so this is a StringArray.
	command.Flags().StringArrayVar(actions, "action", nil,
		"an `action` that it may propose; may be repeated (default any)")
	command.PostRun = func(*cobra.Command, []string) { c.warnOfUnused("name", *actions, config.Config.ActionNames) }
}

func (c accountCommands) addAgentCommand() *cobra.Command {
	var actions []string
	add := func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
		account := identity.Account{Kind: ref.Kind, Name: ref.Name, Actions: actions}
		if err := d.Add(ctx, terminalUser(), account); err != nil {
			return err
		}
		return c.printToken(ctx, d, ref, nil)
	}
	command := c.command("add NAME", "Add a program, and print its token", add)
	command.Example += " --action prepare_local_draft"
	c.addActionFlag(command, &actions)
	return command
}

func (c accountCommands) setAgentCommand() *cobra.Command {
	var actions []string
	command := c.setCommand("Replace the actions that an agent may propose", func(account *identity.Account) {
		account.Actions = actions
	})
	command.Example += " --action close_ticket"
	c.addActionFlag(command, &actions)
	// An empty list means any action. This flag only makes the operator say so.
	command.Flags().Bool("any-action", false, "let it propose every listed action")
	command.MarkFlagsOneRequired("action", "any-action")
	command.MarkFlagsMutuallyExclusive("action", "any-action")
	return command
}

// warnOfUnused points out a name that no action in the configuration has, which is likely a typing mistake.
func (a *app) warnOfUnused(what string, given []string, namesOf func(config.Config) []string) {
	path := a.configPath()
	if path == "" {
		return
	}
	loaded, _ := a.readConfig(path) // This shell may lack the variables that the file names.
	if len(loaded.Actions) == 0 {
		return
	}
	used := namesOf(loaded)
	for _, name := range given {
		if !slices.Contains(used, strings.TrimSpace(name)) {
			fmt.Fprintf(a.stderr, "Warning: no action in %s has the %s %q.\n", path, what, name)
		}
	}
}

// commonCommands are the same for people and agents.
func (c accountCommands) commonCommands() []*cobra.Command {
	revoking := "Revoke one credential, by its id in the list, or all tokens, chat accounts and devices' notices"
	disabling := "Lock a person out at once, and void their approvals of what has not started"
	if c.kind == approval.KindAgent {
		revoking = "Revoke one token, by its id in the list, or all tokens"
		disabling = "Lock an agent out at once, and let nothing of its start that no person has approved"
	}
	revoke := c.command("revoke NAME [ID]", revoking, c.revoke)
	revoke.Args = takes(1, 2)
	return []*cobra.Command{
		c.listAccountsCommand(),
		c.command("token NAME", "Print a new token; earlier ones stay valid", c.printToken),
		revoke,
		c.command("disable NAME", disabling, c.disable),
		c.command("enable NAME", "Let a disabled account have new credentials", c.enable),
	}
}

func (c accountCommands) printToken(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	token, err := d.NewToken(ctx, terminalUser(), ref)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, token)
	return err
}

func (c accountCommands) revoke(ctx context.Context, d *identity.Directory, ref identity.Ref, rest []string) error {
	if len(rest) > 0 {
		return c.revokeOne(ctx, d, ref, rest[0])
	}
	for _, kind := range []string{identity.KindToken, identity.KindChat, identity.KindPush} {
		if err := d.Revoke(ctx, terminalUser(), ref, kind, ""); err != nil {
			return err
		}
	}
	revoked := "tokens, chat accounts and devices' notices"
	if c.kind == approval.KindAgent {
		revoked = "tokens"
	}
	fmt.Fprintf(c.stderr, "Revoked %s only, of %s. To end all access, use disable.\n", revoked, ref.Name)
	return nil
}

func (c accountCommands) revokeOne(ctx context.Context, d *identity.Directory, ref identity.Ref, id string) error {
	if id == "" {
		return usageError("the id is empty")
	}
	account, err := d.Account(ctx, ref)
	if err != nil {
		return err
	}
	credentials, err := d.Credentials(ctx, ref, identity.ListedKinds...)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(credentials, func(credential identity.Credential) bool { return credential.ID == id })
	if i < 0 {
		return approval.ErrNotFound.Errorf(
			"%s has no token with that id, nor any other credential: see `visto %s list`", account.Name, c.noun)
	}
	kind := credentials[i].Kind
	if err := d.Revoke(ctx, terminalUser(), ref, kind, id); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "Revoked %s %s of %s. To end all access, use disable.\n", kind, id, account.Name)
	if kind == identity.KindPasskey {
		fmt.Fprintln(c.stderr, "Their sessions, their devices' notices and any unused invitation have ended too.")
	}
	return nil
}

func (c accountCommands) disable(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	if err := d.Disable(ctx, terminalUser(), ref); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "Disabled %s.\n", ref.Name)
	if c.kind == approval.KindAgent {
		fmt.Fprintf(c.stderr, afterDisablingAgent, ref.Name)
	}
	return nil
}

const afterDisablingAgent = `Its tokens are revoked, and what needed no approval is canceled instead of started.
Its other proposals still wait, and Visto runs those that people approve.
To cancel them all, as an administrator: visto cancel --proposer %s
`

func (c accountCommands) enable(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	if err := d.Enable(ctx, terminalUser(), ref); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "Enabled %s. The earlier credentials stay revoked.\n", ref.Name)
	return nil
}

func (c accountCommands) listAccountsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "list",
		Short:   "List them",
		Example: "  visto " + c.noun + " list --json",
		Args:    takes(0, 0),
		RunE: does(func(ctx context.Context, _ []string) error {
			return c.withDirectory(ctx, "list", func(d *identity.Directory) error { return c.list(ctx, d, asJSON) })
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

type listedAccount struct {
	identity.Account
	Tokens []identity.Credential `json:"tokens"`
	// Others are a person's passkeys, sessions and the rest.
	Others []identity.Credential `json:"other_credentials,omitempty"`
}

func (c accountCommands) list(ctx context.Context, d *identity.Directory, asJSON bool) error {
	accounts, err := d.List(ctx, c.kind)
	if err != nil {
		return err
	}
	listed := make([]listedAccount, len(accounts))
	for i, account := range accounts {
		ref := identity.Ref{Kind: c.kind, Name: account.Name}
		credentials, err := d.Credentials(ctx, ref, identity.ListedKinds...)
		if err != nil {
			return err
		}
		listed[i] = listedAccount{Account: account, Tokens: []identity.Credential{}}
		for _, credential := range credentials {
			if credential.Kind == identity.KindToken {
				listed[i].Tokens = append(listed[i].Tokens, credential)
			} else {
				listed[i].Others = append(listed[i].Others, credential)
			}
		}
	}
	if asJSON {
		return printJSON(c.stdout, items[listedAccount]{Items: listed, Total: len(listed)})
	}
	return c.printAccounts(listed)
}

func (c accountCommands) printAccounts(accounts []listedAccount) error {
	heading, none := "GROUPS", "-"
	if c.kind == approval.KindAgent {
		heading, none = "ACTIONS", "any"
	}
	table := newTable(c.stdout, "NAME", "STATUS", heading, "EMAIL", "TOKENS")
	for _, account := range accounts {
		status := "active"
		switch {
		case account.Disabled:
			status = "disabled"
		case account.Admin:
			status = "administrator"
		case account.Auditor:
			status = "auditor"
		}
		var tokens []string
		for _, token := range account.Tokens {
			tokens = append(tokens, token.ID+" ("+token.CreatedAt.Local().Format(terminal.TimeLayout)+")")
		}
		rights := cmp.Or(strings.Join(slices.Concat(account.Groups, account.Actions), ", "), none)
		table.row(account.Name, status, rights, cmp.Or(account.Address(), "-"), cmp.Or(strings.Join(tokens, ", "), "-"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return c.printOtherCredentials(accounts)
}

// printOtherCredentials adds a second table, if anyone has more than tokens.
func (c accountCommands) printOtherCredentials(accounts []listedAccount) error {
	if !slices.ContainsFunc(accounts, func(account listedAccount) bool { return len(account.Others) > 0 }) {
		return nil
	}
	fmt.Fprintln(c.stdout)
	table := newTable(c.stdout, "NAME", "CREDENTIAL", "ID", "SINCE", "LABEL")
	for _, account := range accounts {
		for _, other := range account.Others {
			since := other.CreatedAt.Local().Format(terminal.TimeLayout)
			table.row(account.Name, other.Kind, other.ID, since, cmp.Or(visible.Line(other.Label), "-"))
		}
	}
	return table.Flush()
}
