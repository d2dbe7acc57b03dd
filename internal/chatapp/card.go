package chatapp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/visible"
)

const (
	// timeLayout is always in UTC, since a chat app does not say where its reader is.
	timeLayout = "2006-01-02 15:04 UTC"
	// maxResult is how much of a failure's output a card has. The inbox has the rest.
	maxResult = 500
)

// auditor is who the bot reads as, since a card in a shared channel has no one reader. It can change nothing.
var auditor = approval.Principal{Kind: approval.KindPerson, Name: "chat app", Auditor: true}

// newCards returns the two forms of a proposal's card, without buttons. Only the whole one may be given any. That is
// nil if the proposal cannot be decided in a chat app, or does not fit.
func (b *Bot) newCards(ctx context.Context, n notify.Notice) (whole *Message, brief Message, err error) {
	if n.Withdrawn {
		return nil, Message{Rows: []Row{{Value: n.Sentence}}, Preview: n.Sentence}, nil
	}
	events, err := b.Gate.Events(ctx, auditor, n.Proposal.ID)
	if err != nil {
		return nil, Message{}, err
	}
	pauses, err := b.Gate.Pauses(ctx, auditor)
	if err != nil {
		return nil, Message{}, err
	}
	view := present.New(n.Words, n.Proposal, n.Shape, events)
	view.NotePauses(n.Words, pauses)
	if !view.Chat {
		return nil, briefCard(n, view, n.Words.Say("card.decide_in_inbox")), nil
	}
	list := func(filter approval.Filter) (approval.Page, error) { return b.Gate.List(ctx, readerOf(n), filter) }
	batchWarning, err := present.BatchWarning(n.Words, n.Proposal, list)
	if err != nil {
		return nil, Message{}, err
	}
	warnings := append([]string{batchWarning}, view.Warnings.All()...)
	return b.wholeCard(n, view, warnings), briefCard(n, view, n.Words.Say("card.too_long")), nil
}

// readerOf returns whose rights bound what a card tells of other proposals. A shared channel has no one reader, so it
// is told what the groups that were asked may see.
func readerOf(n notify.Notice) approval.Principal {
	if n.Person.Name != "" {
		return n.Person.Principal
	}
	return approval.Principal{Kind: approval.KindPerson, Name: auditor.Name, Groups: n.Proposal.Groups}
}

// wholeCard has all that a decision rests on, and is nil if that does not fit. Only the conversation, which the digest
// does not cover, can be left out, and the card then says so.
func (b *Bot) wholeCard(n notify.Notice, view present.View, warnings []string) *Message {
	// The last message is the one to keep, since it may be the customer's "never mind".
	lines := len(conversationLines(view))
	for _, kept := range []int{lines, min(lines, 1), 0} {
		card := Message{Rows: proposalRows(n.Words, view, warnings, kept), URL: n.URL, Preview: n.Sentence}
		if b.service.Fits(card) {
			return &card
		}
	}
	return nil
}

// briefCard has only what any notice may carry, and the link.
func briefCard(n notify.Notice, view present.View, whyNoButtons string) Message {
	r := &rows{words: n.Words}
	r.addSentence(view.StateText)
	r.add("action", actionName(view))
	r.add("arguments", n.Shown...)
	r.add("proposer", view.Proposer)
	r.addDeadline(view)
	card := Message{Rows: r.all, URL: n.URL, Preview: n.Sentence}
	if view.State == approval.Pending {
		card.Footer = whyNoButtons
	}
	return card
}

// proposalRows puts what would run first, and what the model says of it after. Of the conversation, it has only
// the last kept lines.
func proposalRows(words lang.Words, view present.View, warnings []string, kept int) []Row {
	r := &rows{words: words}
	r.addSentence(view.StateText)
	r.add("state", view.EndingText)
	if view.Revision > 1 && view.State == approval.Pending {
		r.addSentence(words.Say("card.revised", "Revision", view.Revision))
	}
	r.add("action", actionName(view), strings.Join(strings.Fields(view.Description), " "))
	r.add("target", targetName(words, view))
	r.add("warning", warnings...)
	r.add("arguments", argumentLines(words, view)...)
	if view.Facts != nil {
		r.add("facts", factLines(view.FactFields)...)
	}
	if view.State == approval.Pending {
		r.add("changes", view.ChangedLines()...)
	}
	r.add("scope", view.Scope)
	r.add("proposer", view.Proposer)
	if view.Reason != "" {
		r.add("reason", present.Quote(view.Reason))
	}
	conversation := conversationLines(view)
	r.add("conversation", conversation[len(conversation)-kept:]...)
	if view.Reason != "" || kept > 0 {
		r.addSentence(words.Say("proposal.unchecked"))
	}
	if kept < len(conversation) {
		r.addSentence(words.Say("card.conversation_left_out"))
	}
	r.add("rule", view.Rule)
	for _, budget := range view.BudgetLines {
		r.add("budget", budget.Text)
	}
	r.add("approvals", append([]string{view.ApprovalsText, view.Void}, view.VerdictLines()...)...)
	if !slices.Contains(warnings, view.RunsText) {
		r.add("runs", view.RunsText)
	}
	r.addDeadline(view)
	r.addFailure(view)
	return r.all
}

// rows collects a card's rows. Every line of a value is escaped here, so none can hide anything or start another line.
type rows struct {
	words lang.Words
	all   []Row
}

// addSentence adds a text of Visto's own, which must quote nobody.
func (r *rows) addSentence(sentence string) { r.all = append(r.all, Row{Label: sentence}) }

// add adds a row under the text whose id is "label." and then labelID. It leaves out the empty lines, and the row too
// if it has no others.
func (r *rows) add(labelID string, lines ...string) {
	var escaped []string
	for _, line := range lines {
		if line != "" {
			escaped = append(escaped, visible.Line(line))
		}
	}
	if len(escaped) > 0 {
		r.all = append(r.all, Row{Label: r.words.Say("label." + labelID), Value: strings.Join(escaped, "\n")})
	}
}

func (r *rows) addDeadline(view present.View) {
	if view.DeadlineLabel != "" {
		r.all = append(r.all, Row{Label: view.DeadlineLabel, Value: view.ExpiresAt.UTC().Format(timeLayout)})
	}
}

// addFailure says what went wrong with a run. The output of one that succeeded stays in the inbox.
func (r *rows) addFailure(view present.View) {
	if view.Result == nil || view.State == approval.Succeeded {
		return
	}
	r.add("error", visible.Shorten(cmp.Or(view.ErrorText, view.Result.Error), maxResult))
	r.add("output", visible.Shorten(string(view.Result.Output), maxResult))
}

func actionName(view present.View) string {
	if view.Title == view.Action {
		return view.Action
	}
	return view.Title + " (" + view.Action + ")"
}

func targetName(words lang.Words, view present.View) string {
	if view.Target == "" && view.Claimable {
		return words.Say("proposal.target_is_proposer")
	}
	return view.Target
}

func argumentLines(words lang.Words, view present.View) []string {
	if len(view.Fields) == 0 {
		return []string{words.Say("page.no_arguments")}
	}
	return fieldLines(view.Fields, "")
}

func factLines(facts present.Field) []string {
	if len(facts.Fields) == 0 {
		return []string{fieldValue(facts)}
	}
	return fieldLines(facts.Fields, "")
}

// fieldLines gives each field one line, and indents those within it. A text is always quoted, so that it cannot pass
// for a number or, where the screen wraps it, for a further field.
func fieldLines(fields []present.Field, indent string) []string {
	var lines []string
	for _, field := range fields {
		start := indent + fieldName(field) + ":"
		if len(field.Fields) == 0 {
			lines = append(lines, start+" "+fieldValue(field))
		} else {
			lines = slices.Concat(lines, []string{start}, fieldLines(field.Fields, indent+"  "))
		}
	}
	return lines
}

// fieldName quotes a name that could be read as more than a name. A title never replaces the name, since the model can
// give a field of its own the name that another has as its title.
func fieldName(field present.Field) string {
	name := field.Name
	if name == "" || strings.ContainsAny(name, ` :"\()`) {
		name = present.Quote(name)
	}
	if field.Title == "" {
		return name
	}
	return field.Title + " (" + name + ")"
}

func fieldValue(field present.Field) string {
	if field.Literal == "" {
		return present.Quote(field.Text)
	}
	return field.Plain()
}

// conversationLines has a line for each link and then for each message, so that the newest message is the last.
func conversationLines(view present.View) []string {
	if view.Context == nil {
		return nil
	}
	var lines []string
	for _, link := range view.Context.Links {
		lines = append(lines, present.Quote(link.Title)+" "+link.URL)
	}
	for _, message := range view.Conversation {
		lines = append(lines, message.Speaker+": "+present.Quote(message.Text))
	}
	return lines
}
