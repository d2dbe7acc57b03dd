package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/period"
	"github.com/visto/visto/internal/report"
	"github.com/visto/visto/internal/visible"
)

// This file has `visto report`, and the flags for a period, which `visto list` has too.

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report",
		Short:   "Sum up a period: outcomes, times to a decision, approvers and budgets",
		Example: "  visto report --from 2026-03-01 --to 2026-03-31",
		Args:    takes(0, 0),
	}
	readPeriod := periodFlags(command)
	action := command.Flags().String("action", "", "only those of this `action`")
	return a.remoteCommand(command, func(ctx context.Context, r remote, _ []string) error {
		from, to, err := readPeriod()
		if err != nil {
			return err
		}
		summary, err := r.api.Summarize(ctx, from, to, *action)
		if err != nil {
			return err
		}
		if r.asJSON {
			return printJSON(r.stdout, summary)
		}
		return r.printSummary(summary)
	})
}

// periodFlags adds --from and --to, and returns the function that reads them.
func periodFlags(command *cobra.Command) func() (from, to time.Time, err error) {
	from := command.Flags().String("from", "", "only those proposed since this `date` in UTC, or RFC 3339 time")
	to := command.Flags().String("to", "", "only those proposed up to and on this `date` in UTC, or before this time")
	return func() (time.Time, time.Time, error) {
		if err := checkNotEmpty(command, "from", "to"); err != nil {
			return time.Time{}, time.Time{}, err
		}
		start, end, err := period.Parse(*from, *to)
		if err != nil {
			return time.Time{}, time.Time{}, usageError("--" + err.Error())
		}
		return start, end, nil
	}
}

// checkNotEmpty refuses an empty filter. That usually comes from an unset variable, and would match everything.
func checkNotEmpty(command *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := command.Flags().Lookup(name)
		if flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return usageError("--" + name + " is empty")
		}
	}
	return nil
}

func (r remote) printSummary(summary approval.Summary) error {
	if summary.Proposals == 0 {
		r.tell("list.empty")
		return nil
	}
	words := r.words()
	fmt.Fprintf(r.stdout, "%s: %d\n", words.Say("report.proposals"), summary.Proposals)
	fmt.Fprintf(r.stdout, "%s: %s\n", words.Say("report.mean_wait"), report.MeanWait(summary.Tally))
	r.printFindings(words.Say("report.slow"), report.Slow(words, summary))
	r.printFindings(words.Say("report.unchanged"), report.Unchanged(words, summary))
	for _, part := range []report.Table{
		report.Actions(words, summary),
		report.Days(words, summary.Days),
		report.Waits(words, summary),
		report.Approvers(words, summary),
		report.Budgets(words, summary),
		report.States(words, summary, lifecycle.States),
	} {
		if len(part.Rows) == 0 {
			continue
		}
		fmt.Fprintf(r.stdout, "\n%s\n", strings.ToUpper(part.Title))
		table := newTable(r.stdout, part.Headings...)
		for _, row := range part.Rows {
			table.row(row...)
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (r remote) printFindings(title string, findings []report.Finding) {
	if len(findings) > 0 {
		fmt.Fprintf(r.stdout, "\n%s\n", strings.ToUpper(title))
	}
	for _, finding := range findings {
		fmt.Fprintf(r.stdout, "%s: %s\n", visible.Line(finding.Action), finding.Text)
	}
}
