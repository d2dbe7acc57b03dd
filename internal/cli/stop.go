package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/visible"
)

// This file has the commands that keep proposals from starting: cancel, pause and resume.

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cancel ID",
		Short: "Withdraw a proposal that has not started, or all of one proposer's",
		Long: `Its proposer or an administrator can withdraw a proposal until it starts. An
approver can from its approval until it starts, and before that rejects it.

With --proposer in place of an ID, an administrator withdraws all of that
proposer's proposals that have not started.`,
		Example: `  visto cancel $ID --comment "The customer changed their mind"
  visto cancel --proposer support-bot --action refund`,
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeIDs(approval.Pending, approval.Approved),
	}
	var selection approval.Cancellation
	flags := command.Flags()
	flags.StringVar(&selection.Comment, "comment", "", commentUsage)
	flags.StringVar(&selection.Proposer, "proposer", "", "cancel all of the agent or person with this `name`")
	flags.StringVar(&selection.Action, "action", "", "with --proposer, only those of this `action`")
	flags.StringVar(&selection.Scope, "scope", "", "with --proposer, only those in this `scope`")
	command.PreRunE = checkCancelUsage
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		if len(args) == 0 {
			return r.cancelAll(ctx, selection)
		}
		p, err := r.api.Cancel(ctx, args[0], selection.Comment)
		if err != nil {
			return err
		}
		return r.printOutcome(p)
	})
}

func checkCancelUsage(command *cobra.Command, args []string) error {
	flags := command.Flags()
	if len(args) == 0 && !flags.Changed("proposer") {
		return usageError("give a proposal's ID, or --proposer NAME")
	}
	for _, name := range []string{"proposer", "action", "scope"} {
		if !flags.Changed(name) {
			continue
		}
		if len(args) > 0 {
			return usageError("give either a proposal's ID or --" + name + ", not both")
		}
		// An unset shell variable must not widen what is canceled.
		if strings.TrimSpace(flags.Lookup(name).Value.String()) == "" {
			return usageError("--" + name + " is empty")
		}
	}
	return nil
}

func (r remote) cancelAll(ctx context.Context, selection approval.Cancellation) error {
	canceled, err := r.api.CancelAll(ctx, selection)
	if err != nil {
		return err
	}
	if r.asJSON {
		return printJSON(r.stdout, map[string]int{"canceled": canceled})
	}
	text := r.words().Say("cancel.count", "Name", selection.Proposer, "Total", canceled)
	_, err = fmt.Fprintln(r.stdout, visible.Line(text))
	return err
}

func (a *app) pauseCommand() *cobra.Command {
	return a.pauseChangeCommand("pause", "Stop one action, or all, from starting on any node", remote.pause)
}

func (a *app) resumeCommand() *cobra.Command {
	return a.pauseChangeCommand("resume", "Lift one action's pause, or every pause", remote.resume)
}

// A pauseChange pauses or resumes one action, or all for "".
type pauseChange func(r remote, ctx context.Context, action string) error

func (a *app) pauseChangeCommand(verb, short string, change pauseChange) *cobra.Command {
	command := &cobra.Command{
		Use:               verb + " [ACTION]",
		Short:             short,
		Example:           fmt.Sprintf("  visto %s\n  visto %[1]s update_ticket", verb),
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeActions(),
	}
	named := command.Flags().String("action", "", "the `action`, which may also be given by itself")
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		action := *named
		if len(args) > 0 && args[0] != "" {
			action = args[0]
		}
		action = strings.TrimSpace(action)
		// An unset shell variable must not pause or resume everything.
		if action == "" && (len(args) > 0 || command.Flags().Changed("action")) {
			return usageError("the action's name is empty; leave it out to mean all")
		}
		return change(r, ctx, action)
	})
}

func (r remote) pause(ctx context.Context, action string) error {
	pauses, err := r.api.Pause(ctx, action)
	if err != nil {
		return err
	}
	return r.printPauses(pauses)
}

// resume says which pauses it lifted, and then which remain.
func (r remote) resume(ctx context.Context, action string) error {
	before, err := r.api.Pauses(ctx)
	if err != nil {
		return err
	}
	remaining, err := r.api.Resume(ctx, action)
	if err != nil {
		return err
	}
	if r.asJSON {
		return r.printPauses(remaining)
	}
	isOther := func(pause approval.Pause) bool { return action != "" && pause.Action != action }
	lifted := slices.DeleteFunc(before, isOther)
	if len(lifted) == 0 && action != "" {
		fmt.Fprintln(r.stdout, visible.Line(r.words().Say("pause.was_not", "Action", action)))
	}
	for _, pause := range lifted {
		text := r.words().Say("pause.resumed_one", "Action", pause.Action)
		if pause.Action == "" {
			text = r.words().Say("pause.resumed_all")
		}
		fmt.Fprintln(r.stdout, visible.Line(text))
	}
	return r.printPauses(remaining)
}

func (r remote) printPauses(pauses []approval.Pause) error {
	if r.asJSON {
		return printJSON(r.stdout, items[approval.Pause]{Items: pauses, Total: len(pauses)})
	}
	if len(pauses) == 0 {
		fmt.Fprintln(r.stdout, r.words().Say("pause.none"))
	}
	for _, pause := range pauses {
		id := "pause.one"
		if pause.Action == "" {
			id = "pause.all"
		}
		text := r.words().Say(id, "Action", pause.Action, "Name", pause.By)
		fmt.Fprintln(r.stdout, visible.Line(text), pause.At.Local().Format(terminal.TimeLayout))
	}
	return nil
}
