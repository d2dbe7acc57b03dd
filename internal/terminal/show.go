// Package terminal shows proposals to a person at a terminal and reads their answers. Package present says what to
// show, and this one lays it out.
package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/visible"
)

// TimeLayout is how a terminal shows a time.
const TimeLayout = "2006-01-02 15:04:05 MST"

// Proposal prints the whole of a proposal. What would run comes first, and what the model says of it comes after.
func Proposal(out io.Writer, words lang.Words, p approval.Proposal, events ...approval.Event) error {
	view := present.New(words, p, schema.Shape{}, events)
	target := p.Target
	if target == "" && p.Claimable {
		target = words.Say("proposal.target_is_proposer")
	}

	t := &table{words: words}
	t.add("action", p.Action, strings.Join(strings.Fields(p.Description), " "))
	t.add("target", target)
	t.addJSON("arguments", p.Arguments)
	t.addJSON("facts", p.Facts)
	t.add("changes", view.ChangedLines()...)
	t.add("warning", view.NumberNotes()...)
	t.add("warning", view.Void)
	t.add("warning", view.Warnings.Restored)
	t.add("warning", view.Warnings.Erased)
	t.add("warning", view.Warnings.Repeat)
	t.add("warning", view.Warnings.Defaulted)
	t.add("warning", view.Warnings.WaitsForCustomer)
	t.add("warning", view.Warnings.NewMessages)
	t.add("scope", p.Scope)
	t.add("proposer", p.Proposer)
	if p.Reason != "" {
		t.add("reason", present.Quote(p.Reason), words.Say("proposal.unchecked"))
	}
	t.add("conversation", conversationLines(words, view)...)
	t.add("rule", p.Rule)
	for _, budget := range view.BudgetLines {
		t.add("budget", budget.Text)
	}
	t.add("approvals", approvalLines(view)...)
	if p.State != approval.Pending {
		t.add("state", stateLine(view))
	}
	if view.DeadlineLabel != "" {
		t.addRow(view.DeadlineLabel, p.ExpiresAt.Local().Format(TimeLayout))
	}
	t.addResult(view)
	t.add("history", historyLines(view.Timeline)...)
	t.add("proposal", p.ID+", "+words.Say("proposal.revision", "Revision", p.Revision))
	t.add("digest", p.Digest)
	return t.print(out)
}

// Outcome says what has become of a proposal that was shown before.
func Outcome(out io.Writer, words lang.Words, p approval.Proposal) error {
	view := present.New(words, p, schema.Shape{}, nil)
	t := &table{words: words, title: p.Action + ": " + stateLine(view)}
	if p.State == approval.Pending || p.Quorum == 0 {
		t.add("approvals", approvalLines(view)...)
	}
	t.addResult(view)
	return t.print(out)
}

// Explain puts an error into words. A refusal's details are in English, so in another language its gist comes first.
func Explain(words lang.Words, err error) string {
	if refusal, ok := errors.AsType[lang.Refusal](err); ok {
		return words.Say("refusal." + string(refusal))
	}
	text := visible.Prose(err.Error())
	if refusal, ok := errors.AsType[*approval.Error](err); ok {
		return withGist(words, words.Say("refusal."+string(refusal.Code)), text)
	}
	return text
}

// withGist puts the gist, if there is one, before an English text. In English that would say the same thing twice.
func withGist(words lang.Words, gist, english string) string {
	if gist == "" || words.Name == "en" {
		return english
	}
	return gist + " (" + english + ")"
}

func stateLine(view present.View) string {
	line := view.StateText
	if view.Warnings.Paused != "" {
		line += " " + view.Warnings.Paused
	}
	if view.EndingText != "" {
		line += " " + view.EndingText
	}
	return line
}

func conversationLines(words lang.Words, view present.View) []string {
	if view.Context == nil {
		return nil
	}
	var lines []string
	for _, message := range view.Conversation {
		speaker := message.Speaker
		if message.New {
			speaker += " (" + words.Say("proposal.new_message") + ")"
		}
		lines = append(lines, speaker+": "+present.Quote(message.Text))
	}
	for _, link := range view.Context.Links {
		lines = append(lines, present.Quote(link.Title)+" "+link.URL)
	}
	return append(lines, words.Say("proposal.unchecked"))
}

func approvalLines(view present.View) []string {
	return append([]string{view.ApprovalsText}, view.VerdictLines()...)
}

func historyLines(timeline present.Timeline) []string {
	var lines []string
	for _, entry := range timeline {
		line := entry.At.Local().Format(TimeLayout) + "  " + entry.Text
		if entry.Actor != "" {
			line += " (" + entry.Actor + ")"
		}
		if entry.Via != "" {
			line += " " + entry.Via
		}
		lines = append(lines, line)
	}
	return lines
}

const (
	// continued starts each further piece of a line that was wrapped.
	continued = "  │"
	// minValueWidth holds however narrow the terminal is.
	minValueWidth = 20
)

// A table is labelled values, one below the other. All that it prints is escaped and wrapped here, so no value can
// move the cursor or, by running past the screen's edge, seem to start a row of its own.
type table struct {
	words lang.Words
	title string
	rows  []row
}

type row struct {
	label string
	lines []string
}

// add adds a row under the text whose id is "label." and then labelID.
func (t *table) add(labelID string, lines ...string) {
	t.addRow(t.words.Say("label."+labelID), lines...)
}

// addRow leaves out the empty lines, and the row too if it has no others.
func (t *table) addRow(label string, lines ...string) {
	var escaped []string
	for _, line := range lines {
		if line != "" {
			escaped = append(escaped, visible.Line(line))
		}
	}
	if len(escaped) > 0 {
		t.rows = append(t.rows, row{label: label, lines: escaped})
	}
}

func (t *table) addJSON(labelID string, value []byte) {
	if len(value) > 0 {
		t.add(labelID, strings.Split(visible.JSONLines(value), "\n")...)
	}
}

func (t *table) addResult(view present.View) {
	if view.Result != nil {
		t.add("error", withGist(t.words, view.ErrorText, view.Result.Error))
		t.addJSON("output", view.Result.Output)
	}
	t.add("warning", view.Warnings.OutputCut)
	t.add("warning", view.Warnings.Contradicted)
	if view.Ending != nil && view.Ending.Comment != "" {
		t.add("comment", present.Quote(view.Ending.Comment))
	}
}

func (t *table) print(out io.Writer) error {
	var columns int
	if file, ok := out.(*os.File); ok {
		columns, _, _ = term.GetSize(int(file.Fd())) // A file that is not a terminal gives 0.
	}
	_, err := io.WriteString(out, t.layOut(columns))
	return err
}

// digest matches the one value that is never wrapped, because people copy it whole.
var digest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// layOut wraps the values to fit a number of columns, unless that is 0.
func (t *table) layOut(columns int) string {
	labelWidth := 0
	for _, row := range t.rows {
		labelWidth = max(labelWidth, utf8.RuneCountInString(row.label))
	}
	valueWidth := max(minValueWidth, columns-labelWidth-4)

	var text strings.Builder
	if t.title != "" {
		text.WriteString(visible.Line(t.title) + "\n")
	}
	for _, row := range t.rows {
		label := row.label
		for _, line := range row.lines {
			pieces := []string{line}
			if columns > 0 && !digest.MatchString(line) {
				pieces = wrap(line, valueWidth)
			}
			for _, piece := range pieces {
				fmt.Fprintf(&text, "  %-*s  %s\n", labelWidth, label, piece)
				label = ""
			}
		}
	}
	return text.String()
}

// wrap drops nothing, and breaks after a space where it can.
func wrap(line string, width int) []string {
	var pieces []string
	prefix := ""
	for {
		end := fittingLength(line, width-utf8.RuneCountInString(prefix))
		if end == len(line) {
			return append(pieces, prefix+line)
		}
		if space := strings.LastIndexByte(line[:end], ' '); space > end/2 {
			end = space + 1
		}
		pieces = append(pieces, prefix+line[:end])
		line = line[end:]
		prefix = continued
	}
}

// fittingLength returns how many bytes of a line fit into a number of cells. It takes any character beyond the Latin
// ones to be two cells wide, which errs towards short lines.
func fittingLength(line string, cells int) int {
	const lastLatin = '\u024f'
	for i, r := range line {
		cells--
		if r > lastLatin {
			cells--
		}
		if cells < 0 {
			return i
		}
	}
	return len(line)
}
