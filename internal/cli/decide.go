package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/terminal"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/visible"
)

// This file has the commands with which a person decides, and the question that they are asked.

// resultPause is how long approve stays to show the result of a quick action.
const resultPause = 3 * time.Second

const commentUsage = "a `text` for the record and the model"

// These are the words that `visto review` takes in place of a decision, in each language.
var (
	skipWords = []string{"skip", "omitir", "pular"}
	quitWords = []string{"quit", "salir", "sair"}
)

// showForDecision shows the whole proposal to the person who is about to act on it.
func (a *app) showForDecision(p approval.Proposal) error {
	fmt.Fprintln(a.stderr)
	defer fmt.Fprintln(a.stderr)
	return terminal.Proposal(a.stderr, a.words(), p)
}

// askPhrase asks until it gets one of the two answers.
func (a *app) askPhrase(ctx context.Context, p approval.Proposal) (approval.Answer, error) {
	a.input.QueueWaitingLines()
	for {
		line, err := a.input.Line(ctx, a.words().Say("prompt.phrase", "Phrase", terminal.Phrase(p)))
		if err != nil {
			return approval.Answer{}, err
		}
		if answer, ok := a.readAnswer(line, p); ok {
			return answer, nil
		}
	}
}

// readAnswer tells the person if their line decides nothing.
func (a *app) readAnswer(line string, p approval.Proposal) (approval.Answer, bool) {
	answer, ok := terminal.ReadAnswer(line, p)
	if !ok {
		a.tell("prompt.unclear")
		return approval.Answer{}, false
	}
	if len(answer.Comment) > approval.MaxComment {
		a.report(approval.ErrTooLarge.Errorf(
			"the comment is longer than the limit of %d bytes: answer again", approval.MaxComment))
		return approval.Answer{}, false
	}
	return answer, true
}

// decide sends an answer on what was shown. If the proposal has changed meanwhile, it shows the difference and
// returns the new revision with [approval.ErrStaleDigest].
func (r remote) decide(
	ctx context.Context, shown approval.Proposal, answer approval.Answer,
) (approval.Proposal, error) {
	decided, refusal := r.api.Decide(ctx, shown.ID, answer)
	changedSinceShown := errors.Is(refusal, approval.ErrStaleDigest) && answer.Digest == shown.Digest
	if !changedSinceShown {
		return decided, refusal
	}
	current, err := r.api.Get(ctx, shown.ID)
	if err != nil {
		return current, err
	}
	current.PreviousArguments = shown.Arguments
	current.PreviousFacts = shown.Facts
	if err := r.showForDecision(current); err != nil {
		return current, err
	}
	return current, refusal
}

func (a *app) approveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "approve ID",
		Short: "Read a proposal and approve it",
		Long: `Shows the whole proposal and asks for a phrase that binds your approval to it.
Without a terminal, --digest names the revision that you have read.`,
		Example: `  visto approve $ID --comment "Checked with the customer"
  visto approve $ID --digest $DIGEST`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeIDs(approval.Pending),
	}
	digest := digestFlag(command, "the `digest` of the revision that you have read; nothing is asked")
	comment := command.Flags().String("comment", "", commentUsage)
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		return r.approve(ctx, args[0], digest(), *comment)
	})
}

func (r remote) approve(ctx context.Context, id, digest, comment string) error {
	if digest == "" && !r.interactive {
		return usageError("there is no terminal to ask at: " +
			"read the proposal with `visto show`, and give its digest with --digest")
	}
	p, err := r.api.Get(ctx, id)
	if err != nil {
		return err
	}
	if err := r.showForDecision(p); err != nil {
		return err
	}
	answer := approval.Answer{Verdict: approval.Approve, Digest: digest}
	if digest == "" {
		answer, err = r.askOnce(ctx, p)
		if err != nil {
			return err
		}
	}
	answer.Comment = cmp.Or(answer.Comment, comment)
	p, err = r.decide(ctx, p, answer)
	if err != nil {
		return err
	}
	if p.State == approval.Approved {
		briefly, cancel := context.WithTimeout(ctx, resultPause)
		defer cancel()
		// The decision stands whatever becomes of this wait, so its error does not matter.
		p, _ = toolcall.Await(briefly, p, toolcall.AwaitOptions{Wait: r.api.Wait})
	}
	if err := r.printOutcome(p); err != nil {
		return err
	}
	r.offerCancel(ctx, p)
	return nil
}

// askOnce gets the answer for `visto approve`, which may also be a rejection.
func (r remote) askOnce(ctx context.Context, p approval.Proposal) (approval.Answer, error) {
	if p.State != approval.Pending {
		r.offerCancel(ctx, p)
		refusal := approval.ErrWrongState.Errorf("the proposal is %s: it takes no more decisions", p.State)
		return approval.Answer{}, refusal
	}
	answer, err := r.askPhrase(ctx, p)
	if errors.Is(err, io.EOF) {
		r.tell("prompt.undecided")
		return approval.Answer{}, errReported
	}
	return answer, err
}

func (a *app) rejectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "reject ID",
		Short:             "Reject a proposal",
		Example:           `  visto reject $ID --comment "Wrong order number"`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeIDs(approval.Pending),
	}
	digest := digestFlag(command, "reject only the revision with this `digest` (default the present one)")
	comment := command.Flags().String("comment", "", commentUsage)
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		p, err := r.api.Get(ctx, args[0])
		if err != nil {
			return err
		}
		answer := approval.Answer{Verdict: approval.Reject, Digest: cmp.Or(digest(), p.Digest), Comment: *comment}
		rejected, err := r.decide(ctx, p, answer)
		if err != nil {
			r.offerCancel(ctx, p)
			return err
		}
		return r.printOutcome(rejected)
	})
}

func (a *app) resolveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "resolve ID",
		Short:             "Settle an unknown outcome, once you have checked what happened",
		Example:           `  visto resolve $ID --state succeeded --comment "The ticket shows the change"`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeIDs(approval.Unknown),
	}
	state := command.Flags().String("state", "", "succeeded if it took effect, or failed if it did not")
	comment := command.Flags().String("comment", "", "a `text` that says what you found")
	completeFlag(command, "state", string(approval.Succeeded), string(approval.Failed))
	return a.remoteCommand(command, func(ctx context.Context, r remote, args []string) error {
		if *state == "" || *comment == "" {
			return usageError("say what you found, with --state and --comment")
		}
		p, err := r.api.Resolve(ctx, args[0], approval.State(*state), *comment)
		if err != nil {
			return err
		}
		return r.printOutcome(p)
	})
}

func (a *app) reviewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "review",
		Short:   "Go through what waits for your decision, oldest first",
		Example: "  visto review",
		Args:    takes(0, 0),
	}
	action := command.Flags().String("action", "", "only the proposals of this `action`")
	return a.remoteCommand(command, func(ctx context.Context, r remote, _ []string) error {
		return r.review(ctx, *action)
	})
}

func (r remote) review(ctx context.Context, action string) error {
	me, err := r.api.Me(ctx)
	if err != nil {
		return err
	}
	if me.Kind != approval.KindPerson {
		return approval.ErrForbidden.Errorf(
			"%s is an agent, and only a person decides: log in with a person's token", me.Name)
	}
	var ids []string
	waiting := approval.Filter{State: approval.Pending, Action: action, ForMe: true}
	_, err = r.listEach(ctx, waiting, 0, func(p approval.Proposal) error {
		ids = append(ids, p.ID)
		return nil
	})
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		r.tell("review.empty")
	}
	for i, id := range ids {
		fmt.Fprintln(r.stderr)
		r.tell("review.position", "Position", i+1, "Total", len(ids))
		err := r.reviewOne(ctx, me, id)
		if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	unknown, err := r.api.List(ctx, approval.Filter{State: approval.Unknown, ForMe: true, Limit: 1})
	if err != nil {
		return err
	}
	if unknown.Total > 0 {
		r.tell("review.unknown", "Total", unknown.Total, "Command", "visto list --state unknown")
	}
	return nil
}

// reviewOne returns io.EOF when the person wants to stop.
func (r remote) reviewOne(ctx context.Context, me approval.Principal, id string) error {
	// The proposal is read again, since the list has aged while the person went through it.
	p, err := r.api.Get(ctx, id)
	if err != nil {
		return err
	}
	if p.State != approval.Pending {
		return r.printOutcome(p)
	}
	if err := r.showForDecision(p); err != nil {
		return err
	}
	// The one approval that a terminal cannot give is one that takes a passkey.
	if offers := present.Offer(p, present.Reader{Principal: me}); offers.Reject && !offers.Approve {
		r.tell("review.passkey", "URL", visible.Line(p.URL))
		return nil
	}
	return r.askUntilDecided(ctx, p)
}

// askUntilDecided asks again after an unclear line, and after a change to the proposal.
func (r remote) askUntilDecided(ctx context.Context, p approval.Proposal) error {
	for p.State == approval.Pending {
		line, err := r.input.Line(ctx, r.words().Say("review.prompt", "Phrase", terminal.Phrase(p)))
		if err != nil {
			return err
		}
		if slices.Contains(skipWords, strings.ToLower(line)) {
			return nil
		}
		if slices.Contains(quitWords, strings.ToLower(line)) {
			return io.EOF
		}
		answer, ok := r.readAnswer(line, p)
		if !ok {
			continue
		}
		p, err = r.decide(ctx, p, answer)
		switch {
		case err == nil:
			return r.printOutcome(p)
		case errors.Is(err, approval.ErrStaleDigest):
			r.report(err) // The new revision has been shown, and is what the next answer decides.
		case errors.Is(err, approval.ErrWrongState), errors.Is(err, approval.ErrForbidden):
			r.report(err) // The review goes on with the next proposal.
			return nil
		default:
			return err
		}
	}
	return r.printOutcome(p)
}
