package present

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/runerror"
)

// This file says what will come of a proposal, and what came of it and of those that bear on it.

// runsText leaves a pause to the warnings if the application runs the action, since the wait for that outlasts it.
func runsText(words lang.Words, p approval.Proposal) string {
	switch {
	case !hasNotStarted(p):
		return ""
	case p.Claimable && p.Proxied:
		return words.Say("proposal.waits_for_customer")
	case p.Claimable:
		return words.Say("runs.worker")
	case p.Paused:
		return words.Say("proposal.paused")
	case p.State == approval.Approved:
		return words.Say("runs.soon")
	}
	return words.Say("runs.at_once")
}

// NotePauses has the view of a pending proposal say that a pause will hold it back. The proposal itself says so only
// once it is approved, which is too late for whoever decides.
func (v *View) NotePauses(words lang.Words, pauses []approval.Pause) {
	if v.State != approval.Pending || !lifecycle.IsPaused(pauses, v.Action) {
		return
	}
	v.Warnings.Paused = words.Say("runs.paused")
	if !v.Claimable {
		v.RunsText = v.Warnings.Paused
	}
}

// ErrorText says a result's error in the reader's language. It is empty if the error is not one of Visto's own.
func ErrorText(words lang.Words, stored string) string {
	var status int
	if _, err := fmt.Sscanf(stored, runerror.TargetAnswered+" %d", &status); err == nil {
		return words.Say("failure.status", "Status", status)
	}
	gist, _, _ := strings.Cut(stored, ": ")
	switch {
	case gist == runerror.TargetUnreachable || gist == runerror.ServerUnusable:
		return words.Say("failure.unreachable")
	case stored == runerror.NoResultInTime || strings.HasSuffix(stored, context.DeadlineExceeded.Error()):
		return words.Say("failure.timeout")
	case gist == runerror.TargetSilent || gist == runerror.ServerSilent:
		return words.Say("failure.no_answer")
	case gist == runerror.Panicked:
		return words.Say("failure.panic")
	case stored == runerror.ToolChanged:
		return words.Say("failure.tool_changed")
	case stored == runerror.ToolAsked:
		return words.Say("failure.question")
	case stored == runerror.ToolFailed:
		return words.Say("failure.tool")
	case stored == runerror.Restored:
		return words.Say("failure.restored")
	}
	return ""
}

// RepeatText says what became of the earlier proposal that another repeats. It also reports whether approving the
// repeat could do the same thing twice.
func RepeatText(words lang.Words, earlier approval.Proposal) (text string, mayRunTwice bool) {
	switch {
	case earlier.State == approval.Succeeded:
		return words.Say("repeat.done"), true
	case earlier.Restored || lifecycle.Contradicted(earlier.State, earlier.Ending):
		return words.Say("repeat.maybe"), true
	case earlier.State == approval.Running || earlier.State == approval.Unknown:
		return words.Say("repeat.maybe"), true
	case hasNotStarted(earlier):
		return words.Say("repeat.open"), true
	case earlier.State == approval.Rejected:
		return words.Say("repeat.rejected"), false
	}
	return words.Say("repeat.no_effect"), false
}

// Setbacks are the states in which a call has not taken effect, or may not have. The gravest come first.
var Setbacks = []approval.State{
	approval.Rejected, approval.Failed, approval.Unknown, approval.Canceled, approval.Expired,
}

// BatchWarning warns that another call of the batch, which this one may depend on, is in one of the [Setbacks]. It is
// empty if none is, or once the proposal has started or ended. The list has to give only what the reader may see.
func BatchWarning(
	words lang.Words, p approval.Proposal, list func(approval.Filter) (approval.Page, error),
) (string, error) {
	if p.Batch == "" || !hasNotStarted(p) {
		return "", nil
	}
	isAnother := func(other approval.Proposal) bool { return other.ID != p.ID }
	for _, state := range Setbacks {
		// One of the two may be this proposal, if it has ended since it was read.
		page, err := list(approval.Filter{Batch: p.Batch, Proposer: p.Proposer, State: state, Limit: 2})
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(page.Items, isAnother) {
			return words.Say("batch."+string(state)) + " " + words.Say("batch.advice"), nil
		}
	}
	return "", nil
}
