package cli

import (
	"context"
	"crypto/sha256"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/textfile"
	"github.com/visto/visto/internal/visible"
)

// This file has what the commands that talk to a service have in common.

// A remote is one run of a command that talks to a service.
type remote struct {
	*app
	api    *client.Client
	asJSON bool
}

type remoteWork func(ctx context.Context, r remote, args []string) error

// remoteCommand gives a command its work, a connection to do it with, and the flag --json.
func (a *app) remoteCommand(command *cobra.Command, work remoteWork) *cobra.Command {
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = does(func(ctx context.Context, args []string) error {
		api, err := a.connect()
		if err != nil {
			return err
		}
		if strings.Contains(command.Use, " ID") && len(args) > 0 {
			args[0] = pastedID(args[0])
		}
		return work(ctx, remote{app: a, api: api, asJSON: *asJSON}, args)
	})
	return command
}

// pastedID takes a proposal's id as people paste it, which may be as the inbox's link.
func pastedID(text string) string {
	link, _, _ := strings.Cut(strings.TrimSpace(text), "?")
	return strings.ToLower(path.Base(link))
}

// printOutcome prints the result of a command that changed a proposal.
func (r remote) printOutcome(p approval.Proposal) error {
	if r.asJSON {
		return printJSON(r.stdout, p)
	}
	return terminal.Outcome(r.stdout, r.words(), p)
}

// offerCancel tells a person who may cancel an approved proposal how to do that.
func (r remote) offerCancel(ctx context.Context, p approval.Proposal) {
	if p.State != approval.Approved || r.asJSON {
		return
	}
	me, err := r.api.Me(ctx) // The offer is a convenience, so an error only leaves it out.
	if err == nil && present.Offer(p, present.Reader{Principal: me}).Cancel {
		r.tell("cancel.offer", "Command", "visto cancel "+visible.Line(p.ID))
	}
}

// A listed says how many proposals a listing gave, and how many match its filter.
type listed struct{ count, total int }

// listEach calls use for limit proposals, or for all if that is zero. It holds only one page at a time, since together
// they may not fit in memory.
func (r remote) listEach(
	ctx context.Context, filter approval.Filter, limit int, use func(approval.Proposal) error,
) (listed, error) {
	const pageSize = 200
	var found listed
	for {
		filter.Limit = pageSize
		if limit > 0 {
			filter.Limit = min(pageSize, limit-found.count)
		}
		page, err := r.api.List(ctx, filter)
		if err != nil {
			return found, err
		}
		for _, p := range page.Items {
			if err := use(p); err != nil {
				return found, err
			}
		}
		found.count += len(page.Items)
		found.total = page.Total
		if page.NextCursor == "" || limit > 0 && found.count >= limit {
			return found, nil
		}
		filter.Cursor = page.NextCursor
	}
}

const fileUsage = "read the arguments from this `file`, or - for standard input"

// givenArguments returns nil if there are none, on the command line or in a file. Empty ones are not nil.
func (a *app) givenArguments(inline []string, file string) ([]byte, error) {
	switch {
	case len(inline) > 0 && file != "":
		return nil, usageError("give the arguments on the command line or with --file, not both")
	case len(inline) > 0 && strings.HasSuffix(inline[0], ".json"):
		return nil, usageError("to read the arguments from a file, write --file " + inline[0])
	case len(inline) > 0:
		return append([]byte{}, inline[0]...), nil
	case file == "":
		return nil, nil
	}
	text, err := a.readFile(file)
	if err != nil {
		return nil, err
	}
	return append([]byte{}, text...), nil
}

// readFile reads standard input for the name "-".
func (a *app) readFile(name string) ([]byte, error) {
	if name == "-" {
		return textfile.ReadAll(a.stdin)
	}
	return textfile.Read(name)
}

// digestFlag adds --digest, which takes a digest with or without its "sha256:".
// The function that it returns gives the digest in full, or "" without the flag.
func digestFlag(command *cobra.Command, usage string) func() string {
	digest := command.Flags().String("digest", "", usage)
	command.PreRunE = func(*cobra.Command, []string) error {
		if command.Flags().Changed("digest") && len(strings.TrimSpace(*digest)) < 2*sha256.Size {
			return usageError("--digest takes the whole digest, as `visto show` prints it")
		}
		return nil
	}
	return func() string {
		if !command.Flags().Changed("digest") {
			return ""
		}
		return "sha256:" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(*digest)), "sha256:")
	}
}

// completeFrom offers the service's own suggestions for a command's first argument.
func (a *app) completeFrom(suggest func(context.Context, *client.Client) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		api, err := a.connect()
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(command.Context(), 3*time.Second)
		defer cancel()
		return suggest(ctx, api), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeIDs(states ...approval.State) cobra.CompletionFunc {
	return a.completeFrom(func(ctx context.Context, api *client.Client) (ids []string) {
		for _, state := range states {
			page, _ := api.List(ctx, approval.Filter{State: state}) // A failure offers nothing.
			for _, p := range page.Items {
				ids = append(ids, cobra.CompletionWithDesc(visible.Line(p.ID), visible.Line(p.Action)))
			}
		}
		return ids
	})
}

func (a *app) completeActions() cobra.CompletionFunc {
	return a.completeFrom(func(ctx context.Context, api *client.Client) (names []string) {
		actions, _ := api.Actions(ctx) // A failure offers nothing.
		for _, action := range actions {
			names = append(names, visible.Line(action.Name))
		}
		return names
	})
}
