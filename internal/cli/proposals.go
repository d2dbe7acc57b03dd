package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/arguments"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/spreadsheet"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/visible"
)

// This file has the commands that read, make and change proposals on a service. Decisions are in decide.go, and
// the commands that stop things are in stop.go.

func (a *app) listCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the proposals that you may see, oldest first",
		Example: "  visto list --state pending\n  visto list --from 2026-03-01 --to 2026-03-31 --csv > march.csv",
		Args:    takes(0, 0),
	}
	var filter approval.Filter
	flags := command.Flags()
	flags.StringVar((*string)(&filter.State), "state", "", "only those in this `state`")
	flags.StringVar(&filter.Action, "action", "", "only those of this `action`")
	flags.StringVar(&filter.Scope, "scope", "", "only those in this `scope`")
	flags.StringVar(&filter.Search, "search", "", "only those with these `words` in them")
	flags.StringVar(&filter.Proposer, "proposer", "", "only those of the agent or person with this `name`")
	readPeriod := periodFlags(command)
	asCSV := flags.Bool("csv", false, "print CSV for a spreadsheet, with a column for each argument")
	limit := flags.Uint16("limit", 0, "at most this `number` (default all)")
	var states []string
	for _, state := range lifecycle.States {
		states = append(states, string(state))
	}
	completeFlag(command, "state", states...)
	return a.remoteCommand(command, func(ctx context.Context, r remote, _ []string) error {
		if err := checkNotEmpty(command, "proposer"); err != nil {
			return err
		}
		from, to, err := readPeriod()
		if err != nil {
			return err
		}
		filter.From, filter.To = from, to
		switch {
		case r.asJSON && *asCSV:
			return usageError("give either --json or --csv")
		case r.asJSON:
			return r.listAsJSON(ctx, filter, int(*limit))
		case *asCSV:
			return r.listAsCSV(ctx, filter, int(*limit))
		}
		return r.listAsTable(ctx, filter, int(*limit))
	})
}

func (r remote) listAsCSV(ctx context.Context, filter approval.Filter, limit int) error {
	return spreadsheet.Proposals(r.stdout, func(use func(approval.Proposal) error) error {
		_, err := r.listEach(ctx, filter, limit, use)
		return err
	})
}

// listAsJSON prints the form of [items], one proposal at a time. After an error the JSON is left unfinished, so that no
// program takes it for the whole list.
func (r remote) listAsJSON(ctx context.Context, filter approval.Filter, limit int) error {
	const start = `{"items":[`
	before := start
	found, err := r.listEach(ctx, filter, limit, func(p approval.Proposal) error {
		encoded, err := exactjson.Encode(p)
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(r.stdout, before, visible.Line(string(encoded)))
		before = ","
		return err
	})
	if err != nil {
		return err
	}
	if found.count == 0 {
		fmt.Fprint(r.stdout, start)
	}
	_, err = fmt.Fprintf(r.stdout, "],\"total\":%d}\n", found.total)
	return err
}

func (r remote) listAsTable(ctx context.Context, filter approval.Filter, limit int) error {
	// A table keeps its rows until it is flushed, to line them up.
	const rowsAtOnce = 10_000
	var headings []string
	for _, label := range []string{"proposal", "state", "action", "proposer", "created", "scope"} {
		headings = append(headings, strings.ToUpper(r.words().Say("label."+label)))
	}
	table := newTable(r.stdout, headings...)
	rows := 0
	found, err := r.listEach(ctx, filter, limit, func(p approval.Proposal) error {
		created := p.CreatedAt.Local().Format(terminal.TimeLayout)
		table.row(p.ID, string(p.State), p.Action, p.Proposer, created, p.Scope)
		rows++
		if rows%rowsAtOnce == 0 {
			return table.Flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	if found.count == 0 {
		r.tell("list.empty")
		return nil
	}
	err = table.Flush()
	r.tell("list.count", "Shown", found.count, "Total", found.total)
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
		if err := terminal.Proposal(r.stdout, r.words(), p, events...); err != nil {
			return err
		}
		r.offerCancel(ctx, p)
		return nil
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
