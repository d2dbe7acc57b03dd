package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/identity"
)

func (a *app) agentCommand() *cobra.Command {
	agents := accounts{a, approval.KindAgent, "agent", "support-bot"}
	var actions []string
	var anyAction bool
	add := agents.command("add NAME", "Add a program, and print its token", " --action prepare_local_draft", 0,
		func(ctx context.Context, d *identity.Directory, ref identity.Ref, _ []string) error {
			if err := d.Add(ctx, terminalUser(), identity.Account{Kind: ref.Kind, Name: ref.Name, Actions: actions}); err != nil {
				return err
			}
			return agents.printToken(ctx, d, ref, nil)
		})
	set := agents.change(" --action close_ticket", "Replace the actions that an agent may propose", func(account *identity.Account) { account.Actions = actions })
	for _, command := range []*cobra.Command{add, set} {
		command.PostRun = func(*cobra.Command, []string) {
			a.warnOfUnused("name", actions, func(action config.Action) []string { return []string{action.Name} })
		}
		// Not a StringSlice, to which an unset variable would mean "no limit".
		command.Flags().StringArrayVar(&actions, "action", nil, "an `action` that it may propose; may be repeated (default any)")
	}
	set.Flags().BoolVar(&anyAction, "any-action", false, "let it propose every listed action")
	set.MarkFlagsOneRequired("action", "any-action")
	set.MarkFlagsMutuallyExclusive("action", "any-action")
	return group("agent", "Manage the programs that propose", append([]*cobra.Command{add, set}, agents.commonCommands()...)...)
}
