package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/policy"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
)

type sample struct{ file, proposer, scope string }

func (a *app) checkCommand() *cobra.Command {
	var try sample
	command := &cobra.Command{
		Use:     "check [ACTION [JSON]]",
		Short:   "Check the configuration, or say what some arguments would require",
		Example: "  visto check --config production.yaml\n  visto check update_ticket '{\"ticket\": 41, \"priority\": 4}'",
		Args:    takes(0, 2),
		RunE: does(func(ctx context.Context, args []string) error {
			loaded, err := a.loadConfig()
			if err != nil {
				return err
			}
			parts, err := service.Build(ctx, loaded, a.dataPath("drafts"))
			if err != nil {
				return err
			}
			defer parts.Close()
			if len(args) > 0 {
				return a.trySample(parts.Actions, args, try)
			}
			return a.describeConfig(ctx, loaded, parts)
		}),
	}
	command.Flags().StringVar(&try.file, "file", "", fileUsage)
	command.Flags().StringVar(&try.proposer, "proposer", "", "the `name` of who proposes the sample")
	command.Flags().StringVar(&try.scope, "scope", "", "the sample's `scope`")
	return command
}

func (a *app) describeConfig(ctx context.Context, loaded config.Config, parts *service.Parts) error {
	if a.configPath() == "" {
		fmt.Fprintf(a.stderr, "There is no %s here, so this is the built-in configuration. `visto init` writes one.\n", defaultConfig)
	}
	fmt.Fprintf(a.stdout, "%s is valid.\n", cmp.Or(a.configPath(), "The built-in configuration"))
	table := newTable(a.stdout, "ACTION", "TARGET", "APPROVAL")
	for _, action := range parts.Actions {
		table.row(action.Name, cmp.Or(action.Target, "claimed by the application"), describePolicy(action.Approval))
		for i, rule := range action.Approval.Rules {
			outcome := describePolicy(policy.Under(action.Approval, i+1))
			if rule.Deny != "" {
				outcome = "refused"
			}
			table.row("", fmt.Sprintf("rule %d: %s", i+1, strings.Join(strings.Fields(rule.When), " ")), outcome)
		}
	}
	for _, name := range loaded.Proxy.Passthrough {
		table.row(name, "the application", "none: it passes through, unrecorded")
	}
	if err := table.Flush(); err != nil {
		return err
	}
	var accounts []store.Account
	if a.checkDatabaseExists() == nil {
		err := a.inspect(ctx, func(database store.Reader) (err error) {
			accounts, err = database.AllAccounts(ctx)
			return cmp.Or(err, a.warnOfCancellations(ctx, database, parts.Actions))
		})
		if err != nil {
			a.report(fmt.Errorf("it could not be held against the database: %w", err))
			return nil
		}
	}
	a.warnOfTooFewPeople(accounts, parts.Actions)
	a.warnOfMissingAddresses(accounts, parts.Channels)
	return nil
}

// define gives an action the definition that the gate would.
func define(action visto.Action) (*schema.Schema, lifecycle.Definition, error) {
	compiled, err := schema.Compile(action.Schema)
	if err != nil {
		return nil, lifecycle.Definition{}, err
	}
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name: action.Name, Schema: compiled.JSON, Target: action.Target, Version: action.Version,
		Claimable: action.Run == nil, Timeout: action.Timeout, Policy: action.Approval, HasFacts: action.Facts != nil,
	})
	return compiled, definition, err
}

// trySample asks the rules as the gate would, and stores and runs nothing.
func (a *app) trySample(actions []visto.Action, args []string, try sample) error {
	at := slices.IndexFunc(actions, func(action visto.Action) bool { return action.Name == args[0] })
	if at < 0 {
		return approval.ErrUnknownAction.Errorf("%q is not a listed action; a configuration is named with --config", args[0])
	}
	arguments, err := a.givenArguments(args[1:], try.file)
	if err != nil {
		return err
	} else if arguments == nil {
		arguments = []byte("{}")
	}
	compiled, definition, err := define(actions[at])
	if err == nil {
		arguments, err = compiled.Normalize(arguments)
	}
	if err != nil {
		return err
	}
	number, err := definition.Match(try.proposer, try.scope, arguments)
	if err != nil {
		return err
	}
	applies := "No rule applies"
	if number > 0 {
		applies = fmt.Sprintf("Rule %d applies: %s", number, visible.Line(definition.Policy.Rules[number-1].When))
	}
	_, err = fmt.Fprintf(a.stdout, "%s\n%s\nApproval: %s\n", visible.Line(string(arguments)), applies, describePolicy(policy.Under(definition.Policy, number)))
	return err
}

func describePolicy(asked approval.Policy) string {
	if asked.Exempt {
		return "none: it runs at once"
	}
	text := "1 person"
	if asked.Quorum > 1 {
		text = fmt.Sprintf("%d people", asked.Quorum)
	}
	if len(asked.Groups) > 0 {
		text += " from " + strings.Join(asked.Groups, " or ")
	}
	if asked.Passkey {
		text += ", with a passkey"
	}
	return text
}
