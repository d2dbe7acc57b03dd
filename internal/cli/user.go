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
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/signin"
)

func (a *app) userCommand() *cobra.Command {
	people := accounts{a, approval.KindPerson, "user", "approver-1"}
	var groups []string
	var admin bool
	var email string
	add := people.command("add NAME", "Add a person", " --group support", 0, func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
		err := d.Add(ctx, terminalUser(), identity.Account{Kind: ref.Kind, Name: ref.Name, Groups: groups, Admin: admin, Email: email, Language: lang.Match(a.flags.language)})
		if err == nil {
			fmt.Fprintf(a.stderr, "Added %s. For the inbox, run `visto user invite %[1]s`; for the command line, `visto user token %[1]s`.\n", ref.Name)
		}
		return err
	})
	var set *cobra.Command
	set = people.change(` --group support --group finance
  visto user set approver-1 --group "" --admin=false`, "Replace a person's groups, or make them an administrator", func(account *identity.Account) {
		if set.Flags().Changed("group") {
			account.Groups = groups
		}
		if set.Flags().Changed("admin") {
			account.Admin = admin
		}
		if set.Flags().Changed("email") {
			account.Email = email
		}
		account.Language = cmp.Or(lang.Match(a.flags.language), account.Language)
	})
	for _, command := range []*cobra.Command{add, set} {
		command.Flags().StringSliceVar(&groups, "group", nil, "a `group` that they decide for; may be repeated")
		command.PostRun = func(*cobra.Command, []string) {
			a.warnOfUnused("group", groups, func(action config.Action) []string {
				named := slices.Clone(action.Approval.Groups)
				for _, rule := range action.Approval.Rules {
					named = append(named, rule.Groups...)
				}
				return named
			})
		}
		command.Flags().StringVar(&email, "email", "", "the `address` for notices, in the language of --lang (default the name, if it is an address)")
		command.Flags().BoolVar(&admin, "admin", false, "let them manage accounts, and see and cancel every proposal")
	}
	set.PreRunE = func(*cobra.Command, []string) error {
		if !slices.ContainsFunc([]string{"group", "admin", "email", "lang"}, set.Flags().Changed) {
			return misuse("say what to change, with --group, --admin, --email or --lang")
		}
		return nil
	}
	invite := people.command("invite NAME", "Print a link with which a person sets a password or a passkey", "", 0, a.invite)
	unlink := people.command("unlink NAME", "Forget who a person is at the identity provider", "", 0,
		func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
			return people.confirm(d.Unlink(ctx, terminalUser(), ref), "Unlinked %s.", ref)
		})
	return group("user", "Manage the people who decide", append([]*cobra.Command{add, invite, set, unlink}, people.commonCommands()...)...)
}

func (a *app) invite(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
	// Only the address is needed, so a credential that this shell lacks does no harm.
	loaded, err := a.readConfig(a.configPath())
	if loaded.Listen == "" {
		return err
	}
	if strings.TrimSpace(ref.Name) == "" {
		return misuse("the name is empty")
	}
	token, err := d.Invite(ctx, terminalUser(), identity.Invitation{Name: ref.Name})
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Give %s this link, privately. It works once, within %.0f hours.\n", ref.Name, identity.InvitationLifetime.Hours())
	if loaded.PublicURL == "" {
		fmt.Fprintln(a.stderr, "It opens only on this machine. For a phone or another computer, set public_url in the configuration, or name the file that has it with --config.")
	}
	_, err = fmt.Fprintln(a.stdout, signin.InvitationURL(cmp.Or(loaded.PublicURL, service.LocalURL(loaded.Listen)), token))
	return err
}
