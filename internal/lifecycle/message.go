package lifecycle

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/visible"
)

// maxOutputInMessage keeps one result from filling a model's context.
const maxOutputInMessage = 64 << 10

// message tells a model what happened. Other people's text is quoted as JSON,
// so it cannot pass for the gate's own words.
func (p Proposal) message() string {
	headline, advice := p.headlineAndAdvice()
	parts := []string{headline}
	add := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }

	if p.Restored && p.State != approval.Succeeded {
		add("Warning: this comes from a backup, and may already have run after that was made. " +
			"Do not say that it was not done.")
	}
	switch {
	case p.Erased:
		add("Its arguments and result have since been erased.")
	case p.EditedBy != "":
		add("An approver edited the arguments to: %s.", p.Arguments)
	case p.Revision > 1:
		add("It was revised, and its arguments are: %s.", p.Arguments)
	}
	for _, charge := range p.Charges {
		if charge.Over && p.State == approval.Pending {
			add("It passes the limit of the budget %s.", charge.Name)
		}
	}
	if p.FactChanges > 0 && p.State == approval.Pending {
		add("The application's facts changed after it was approved, which voided that approval.")
	}
	for _, decision := range p.Decisions {
		if decision.Comment != "" {
			add("The approver's comment: %s.", exactjson.Quote(decision.Comment))
		}
	}
	if p.Ending != nil && p.Ending.Comment != "" {
		add("Comment: %s.", exactjson.Quote(p.Ending.Comment))
	}
	if result := p.Result; result != nil {
		if result.Error != "" {
			add("Error: %s.", exactjson.Quote(result.Error))
		}
		if len(result.Output) > 0 {
			add("Output: %s", shortOutput(string(result.Output)))
		}
	}
	return strings.Join(append(parts, advice), "\n")
}

// binaryMember matches the base64 in which MCP carries an image, a sound or a file.
var binaryMember = regexp.MustCompile(`"(data|blob)":"[A-Za-z0-9+/]{1000,}={0,2}"`)

// shortOutput leaves out binary data before it cuts. A part of that is of no use to a model, and would push out the
// text that follows it.
func shortOutput(output string) string {
	if len(output) > maxOutputInMessage {
		output = binaryMember.ReplaceAllString(output, `"$1":"[binary data, left out]"`)
	}
	return visible.Shorten(output, maxOutputInMessage)
}

// What the model is advised to do next.
const (
	adviceNotDone  = "Do not say that it is done."
	adviceWait     = "Do not say that it is done, and do not propose it again."
	adviceNoRepeat = "Do not repeat it."
	adviceCheck    = "Do not propose it again. A person has to check what happened."
	adviceAskAgain = "Propose it again only if it is still wanted."
)

// headlineAndAdvice returns the first and the last line of a message.
func (p Proposal) headlineAndAdvice() (headline, advice string) {
	authorized := p.Action + " was approved by a person"
	if !p.NeedsPerson() {
		authorized = p.Action + " was allowed by " + string(p.AuthorizedBy)
	}
	var cause approval.Cause
	if p.Ending != nil {
		cause = p.Ending.Cause
	}
	switch {
	case p.State == approval.Pending:
		return "Not run yet: " + p.Action + " is waiting for a person's decision.", adviceWait
	case p.Paused:
		return "Not run yet: " + authorized + ", but an administrator has paused it.", adviceWait
	case p.State == approval.Approved && p.Delayed:
		return "Not run yet: " + authorized + ", and waits for its facts, which could not be fetched.", adviceNotDone
	case p.State == approval.Approved:
		return "Not run yet: " + authorized + " and has not started.", adviceNotDone
	case p.State == approval.Running:
		return "Running: " + authorized + " and has no result yet.", adviceWait
	case p.State == approval.Unknown && p.HandedOver:
		return "Outcome unknown: " + authorized + ", and the application ran it and answered with an error. " +
			"It may or may not have taken effect.", adviceCheck
	case p.State == approval.Unknown:
		return "Outcome unknown: " + authorized + " and started, but may or may not have taken effect.", adviceCheck
	case Contradicted(p.State, p.Ending):
		const disputed = "Outcome disputed: a person found that %s %s, and it later reported that it %s."
		return fmt.Sprintf(disputed, p.Action, p.State, p.Ending.LateResult), adviceCheck
	case p.State == approval.Succeeded && cause == approval.Resolved:
		return "Done: " + authorized + ", and a person has confirmed that it took effect.", adviceNoRepeat
	case p.State == approval.Succeeded && p.HandedOver:
		return "Ran: " + authorized + ", and the application ran it.",
			"Only the application's answer says what came of it. Do not repeat it."
	case p.State == approval.Succeeded:
		return "Done: " + authorized + " and ran.", adviceNoRepeat
	case p.State == approval.Failed:
		return "Failed: " + authorized + ", but did not take effect.",
			"Say that it was not done. Another attempt needs a new proposal."
	case p.State == approval.Rejected:
		return "Not run: a person rejected " + p.Action + ".",
			"Say that it was not done, and do not propose the same again."
	case cause == approval.NotDecidedInTime:
		return "Not run: " + p.Action + " expired before anyone decided.", adviceAskAgain
	case cause == approval.NotStartedInTime:
		return "Not run: " + authorized + ", but that expired before it started.", adviceAskAgain
	case cause == approval.DefinitionChanged:
		return "Not run: " + p.Action + " was canceled because the action's definition changed.", adviceAskAgain
	case cause == approval.FactsUnsteady:
		return "Not run: " + p.Action + " was canceled because its facts changed after every approval.",
			"An operator should check that the lookup leaves out what always changes, such as the time."
	case cause == approval.ProposerDisabled:
		return "Not run: " + p.Action + " was canceled because its proposer was disabled or lost the right to it.",
			"Say that it was not done."
	case cause == approval.DeniedByRule:
		return "Not run: " + p.Action + " was canceled because, after a change of its facts or rules, it is refused.",
			"Say that it was not done, and do not propose the same again."
	case cause == approval.Altered:
		return "Not run: " + p.Action + " was canceled because its stored copy had been altered.",
			"An operator should look into it."
	}
	return "Not run: " + p.Action + " was canceled.",
		"Say that it was not done. Do not propose it again unless the customer or the comment calls for it."
}

// WithoutOutput is a proposal's message for a model that gets the output by another way.
func WithoutOutput(message string) string {
	before, output, found := strings.Cut(message, "\nOutput: ")
	if !found {
		return message
	}
	// The advice is the last line, and it stays.
	advice := output[strings.LastIndexByte(output, '\n'):]
	return before + advice
}

// TurnedAway words the refusal of a call that no person has seen, and that the model can mend.
func TurnedAway(err error) (message string, ok bool) {
	mendable := []approval.Code{
		approval.ErrUnknownAction, approval.ErrInvalidArguments, approval.ErrTooLarge,
		approval.ErrSecretInProposal, approval.ErrForbidden, approval.ErrDeniedByRule,
	}
	refusal, ok := errors.AsType[*approval.Error](err)
	if !ok || !slices.Contains(mendable, refusal.Code) {
		return "", false
	}
	return fmt.Sprintf("Error (%s): not run, because %s", refusal.Code, refusal.Detail), true
}
