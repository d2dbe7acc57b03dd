package cli

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/sqlite"
)

func (a *app) demoCommand() *cobra.Command {
	var action string
	var web bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Approve or reject one proposal, with no key or network",
		Long: `Shows a proposal to prepare a reply draft, and asks. Only "approve" writes the
draft, to drafts/ in the data folder. The last line of output is JSON whose
status is draft_prepared_locally or not_executed.

With --web it starts the inbox on a throwaway folder, and prints a link to it.`,
		Example: "  visto demo\n  visto demo --web\n  visto demo --action send_refund   # not listed, so it is refused",
		Args:    takes(0, 0),
		RunE: does(func(ctx context.Context, _ []string) error {
			if web {
				return a.webDemo(ctx)
			}
			return a.demo(ctx, action)
		}),
	}
	command.Flags().StringVar(&action, "action", config.DraftAction, "the `name` of the action to propose")
	command.Flags().BoolVar(&web, "web", false, "decide in the inbox, in a browser")
	command.MarkFlagsMutuallyExclusive("action", "web")
	return command
}

type demoDraft struct {
	RequestID string `json:"request_id"`
	Text      string `json:"text"`
}

type demoResult struct {
	Status    string         `json:"status"`
	Proposal  string         `json:"proposal"`
	State     approval.State `json:"state"`
	RequestID string         `json:"request_id,omitempty"`
	Text      string         `json:"text,omitempty"`
	Path      string         `json:"path,omitempty"`
}

func (a *app) demoConfig() (config.Config, error) {
	builtIn, err := a.readConfig("")
	if err == nil {
		builtIn.Actions[0].Description = a.words().Say("demo.description")
	}
	return builtIn, err
}

func (a *app) demo(ctx context.Context, action string) (err error) {
	builtIn, err := a.demoConfig()
	if err != nil {
		return err
	}
	options, err := a.serviceOptions(builtIn)
	if err != nil {
		return err
	}
	options.Database = sqlite.File(a.sqliteFile())
	guest, err := service.OpenGuest(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, guest.Close()) }()

	arguments, err := json.Marshal(demoDraft{RequestID: "demo-001", Text: a.words().Say("demo.text")})
	if err != nil {
		return err
	}
	if action == config.DraftAction {
		a.tell("demo.intro")
	}
	p, err := desk{a, guest.Gate, localAgent("visto-demo"), a.askOneWord}.settle(ctx, approval.Request{
		Action: action, Arguments: arguments, Reason: a.words().Say("demo.reason"), Scope: "demo-" + strings.ToLower(rand.Text()[:12]),
	})
	if err != nil {
		return err
	}
	a.tell("demo.record", "Command", "visto audit export"+a.dataFlag())
	return a.printDemoResult(p)
}

// askOneWord is the demo's alone: nowhere else is the input known to hold no customer's text.
func (a *app) askOneWord(ctx context.Context, p approval.Proposal) (approval.Answer, error) {
	line, err := a.input.Line(ctx, a.words().Say("demo.prompt"))
	if line == "approve" {
		return approval.Answer{Verdict: approval.Approve, Digest: p.Digest}, err
	}
	return approval.Answer{Verdict: approval.Reject, Digest: p.Digest}, err
}

func (a *app) printDemoResult(p approval.Proposal) error {
	result := demoResult{Status: "not_executed", Proposal: p.ID, State: p.State}
	if p.State == approval.Unknown {
		return errReported
	}
	if p.State == approval.Succeeded {
		var draft demoDraft
		var output executor.DraftOutput
		if err := errors.Join(exactjson.Unmarshal(p.Arguments, &draft), exactjson.Unmarshal(p.Result.Output, &output)); err != nil {
			return fmt.Errorf("cannot read the draft's result: %w", err)
		}
		result.Status, result.Path, result.RequestID, result.Text = output.Status, output.Path, draft.RequestID, draft.Text
	}
	if err := printJSON(a.stdout, result); err != nil || p.State != approval.Failed {
		return err
	}
	return errReported
}
