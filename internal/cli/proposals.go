package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/visible"
)

// This file has the commands that read, make, change and pause proposals on a service. Decisions are in decide.go.

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the proposals that you may see, oldest first",
		Example: "  visto list --state pending",
		Args:    takes(0, 0),
	}
	var filter approval.Filter
	flags := command.Flags()
	flags.StringVar((*string)(&filter.State), "state", "", "only those in this `state`")
	flags.StringVar(&filter.Action, "action", "", "only those of this `action`")
	flags.StringVar(&filter.Scope, "scope", "", "only those in this `scope`")
	flags.StringVar(&filter.Search, "search", "", "only those with these `words` in them")
	limit := flags.Uint16("limit", 0, "at most this `number` (default all)")
	var states []string
	for _, state := range lifecycle.States {
		states = append(states, string(state))
	}
	completeFlag(command, "state", states...)
	return a.remoteCommand(command, func(ctx context.Context, r remote, _ []string) error {
		found, err := r.listAll(ctx, filter, int(*limit))
		if err != nil {
			return err
		}
		return r.printList(found)
	})
}

func (r remote) printList(found items[approval.Proposal]) error {
	if r.asJSON {
		return printJSON(r.stdout, found)
	}
	if len(found.Items) == 0 {
		r.tell("list.empty")
		return nil
	}
	var headings []string
	for _, label := range []string{"proposal", "state", "action", "proposer", "created", "scope"} {
		headings = append(headings, strings.ToUpper(r.words().Say("label."+label)))
	}
	table := newTable(r.stdout, headings...)
	for _, p := range found.Items {
		created := p.CreatedAt.Local().Format(terminal.TimeLayout)
		table.row(p.ID, string(p.State), p.Action, p.Proposer, created, p.Scope)
	}
	err := table.Flush()
	r.tell("list.count", "Shown", len(found.Items), "Total", found.Total)
	return err
}

func (a *app) showCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "show ID",
		Short:             "Show a whole proposal and its history",
		Example:           "  visto show $ID --json",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeIDs(approval.Pending, approval.Approved, approval.Running, approval.Unknown),
	}
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		p, err := r.api.Get(ctx, args[0])
		if err != nil {
			return err
		}
		if r.asJSON {
			return printJSON(r.stdout, p)
		}
		events, err := r.api.Events(ctx, p.ID)
		if err != nil {
			return err
		}
		return terminal.Proposal(r.stdout, r.words(), p, events...)
	})
}

func (a *app) receiptCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "receipt ID",
		Short:             "Print a signed receipt of a proposal, with its decisions and result",
		Example:           "  visto receipt $ID > receipt.json",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		issued, err := r.api.Receipt(ctx, args[0])
		if err != nil {
			return err
		}
		return printJSON(r.stdout, issued)
	})
}

func (a *app) proposeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "propose ACTION [JSON]",
		Short:             "Propose an action, and print the proposal's id",
		Example:           `  visto propose prepare_local_draft '{"request_id": "R-17"}' --scope customer-17`,
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeActions(),
	}
	var request approval.Request
	flags := command.Flags()
	file := flags.String("file", "", fileUsage)
	wait := flags.Bool("wait", false, "wait for the outcome, and exit with 1 unless it succeeded or is ready to claim")
	flags.StringVar(&request.Scope, "scope", "", "the customer, ticket or conversation")
	flags.StringVar(&request.Reason, "reason", "", "a `text` for the approver")
	flags.StringVar(&request.IdempotencyKey, "idempotency-key", "", "a `key` that makes a retry give the same proposal")
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		if flags.Changed("idempotency-key") && strings.TrimSpace(request.IdempotencyKey) == "" {
			return usageError("--idempotency-key is empty")
		}
		given, err := a.givenArguments(args[1:], *file)
		if err != nil {
			return err
		}
		if given == nil {
			given = []byte("{}")
		}
		request.Action = args[0]
		request.Arguments = given
		return r.propose(ctx, request, *wait)
	})
}

func (r remote) propose(ctx context.Context, request approval.Request, wait bool) error {
	p, err := r.api.Propose(ctx, request)
	if err != nil {
		return err
	}
	if !r.asJSON {
		fmt.Fprintln(r.stdout, visible.Line(p.ID))
	}
	if wait {
		p, err = toolcall.Await(ctx, p, toolcall.AwaitOptions{Wait: r.api.Wait})
		if err != nil {
			return err
		}
	}
	if r.asJSON {
		err = printJSON(r.stdout, p)
	} else {
		err = terminal.Outcome(r.stderr, r.words(), p)
	}
	if err != nil {
		return err
	}
	if wait && p.State != approval.Succeeded && p.State != approval.Approved {
		return errReported
	}
	return nil
}

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "cancel ID",
		Short:             "Withdraw a proposal that has not started",
		Example:           `  visto cancel $ID --comment "The customer changed their mind"`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeIDs(approval.Pending, approval.Approved),
	}
	comment := command.Flags().String("comment", "", commentUsage)
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		p, err := r.api.Cancel(ctx, args[0], *comment)
		if err != nil {
			return err
		}
		return r.printOutcome(p)
	})
}

func (a *app) reviseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "revise ID [JSON]",
		Short: "Change a proposal's arguments, which voids its approvals",
		Example: `  visto revise $ID --set text="We will write again today."
  visto revise $ID --file arguments.json`,
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeIDs(approval.Pending, approval.Approved),
	}
	digest := digestFlag(command, "change only the revision with this `digest` (default the present one)")
	file := command.Flags().String("file", "", fileUsage)
	changes := command.Flags().StringArray("set", nil, "change one `field=value` and keep the others; may be repeated")
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		revised, err := a.givenArguments(args[1:], *file)
		if err != nil {
			return err
		}
		givesAll, givesSome := revised != nil, len(*changes) > 0
		if givesAll == givesSome {
			return usageError("give either all the new arguments, or single fields with --set")
		}
		p, err := r.api.Get(ctx, args[0])
		if err != nil {
			return err
		}
		if givesSome {
			revised, err = setFields(p.Arguments, *changes)
			if err != nil {
				return err
			}
		}
		p, err = r.api.Revise(ctx, p.ID, cmp.Or(digest(), p.Digest), revised)
		if err != nil {
			return err
		}
		if r.asJSON {
			return printJSON(r.stdout, p)
		}
		return terminal.Proposal(r.stdout, r.words(), p)
	})
}

// setFields keeps a text field text, whatever it looks like. Any other value
// is JSON if it reads as JSON, and the schema has the last word.
func setFields(current []byte, changes []string) ([]byte, error) {
	fields, err := arguments.Parse(current)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		name, text, ok := strings.Cut(change, "=")
		if !ok {
			return nil, usageError("--set takes field=value")
		}
		_, isText := fields[name].(string)
		value, err := exactjson.Parse([]byte(text))
		if err != nil || isText {
			value = text
		}
		fields[name] = value
	}
	return exactjson.Marshal(fields)
}

func (a *app) pauseCommand() *cobra.Command {
	return a.pauseChangeCommand("pause", "Stop one action, or all, from starting on any node", (*client.Client).Pause)
}

func (a *app) resumeCommand() *cobra.Command {
	return a.pauseChangeCommand("resume", "Lift one action's pause, or every pause", (*client.Client).Resume)
}

// A pauseChange pauses or resumes one action, or all for "", and returns the pauses in force.
type pauseChange func(api *client.Client, ctx context.Context, action string) ([]approval.Pause, error)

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
		pauses, err := change(r.api, ctx, action)
		if err != nil {
			return err
		}
		return r.printPauses(pauses)
	})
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
