// Package spreadsheet writes CSV that is safe to open in a spreadsheet, although a model or a customer wrote its texts.
package spreadsheet

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/visible"
)

// Safe keeps a cell from being run as a formula. Where the list separator is a semicolon, as in Spain and Brazil, one
// inside a cell would start another, so it is escaped the way JSON escapes it.
func Safe(cell string) string {
	cell = strings.ReplaceAll(visible.Line(cell), ";", `\u003b`)
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

// readAsValue matches a text that a spreadsheet would turn into a number, an amount, a date, a time or a truth value.
var readAsValue = regexp.MustCompile(`(?i)^\s*(` + strings.Join([]string{
	`(r?\p{Sc}|[(.,\s])*\d[-+\d\s.,:/%()e\p{Sc}]*([ap]m)?`,
	`(\d+[-/ ]?)?(` + months + `)[-/ .,\d]*\d`,
	`\d+[-/ ]?(` + months + `)`,
	`true|false|verdadero|verdadeiro|falso`,
}, "|") + `)\s*$`)

const months = `(jan|ene|feb|fev|mar|apr|abr|may|mai|jun|jul|aug|ago|sep|set|oct|out|nov|dec|dic|dez)\pL{0,7}`

// text is [Safe], and also keeps a text such as 007 from being changed. One that starts with an apostrophe gets
// another, so that a program can always take the first one off.
func text(cell string) string {
	if readAsValue.MatchString(cell) || strings.HasPrefix(cell, "'") {
		cell = "'" + cell
	}
	return Safe(cell)
}

// exactDigits is how many digits of a number a spreadsheet keeps.
const exactDigits = 15

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// value writes one argument. A number stays a number, so that it can be added up, unless it would be rounded.
func value(raw json.RawMessage) string {
	if plainNumber.Match(raw) {
		digits := strings.TrimLeft(strings.Replace(string(raw), ".", "", 1), "-0")
		if len(digits) > exactDigits {
			return "'" + string(raw)
		}
		return string(raw)
	}
	parsed, _ := exactjson.Parse(raw) // What cannot be parsed is written as it is.
	switch parsed := parsed.(type) {
	case string:
		return text(parsed)
	case bool:
		return string(raw)
	}
	return text(string(raw))
}

// A Listing calls use for each of some proposals, and stops at the first error.
type Listing func(use func(approval.Proposal) error) error

const (
	// byteOrderMark is what makes Excel read the file as UTF-8, and so keep its accents.
	byteOrderMark = "\ufeff"
	headings      = "id created_at action state proposer scope batch reason revision authorized_by approved_by " +
		"rejected_by decided_at comments cause erased"
	// maxArgumentColumns bounds the memory and the width, since a schema may let a model make up names.
	maxArgumentColumns = 200
)

// Proposals writes a row for each proposal, with a column for each argument. It goes through the listing twice, first
// to find the columns, and keeps no proposal in memory. It writes nothing if the first time fails.
func Proposals(out io.Writer, each Listing) error {
	names, err := argumentNames(each)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, byteOrderMark); err != nil {
		return err
	}
	header := strings.Fields(headings)
	for _, name := range names {
		header = append(header, Safe("args."+name))
	}
	table := csv.NewWriter(out)
	if err := table.Write(append(header, "other_args")); err != nil {
		return err
	}
	err = each(func(p approval.Proposal) error {
		return table.Write(append(proposalCells(p), argumentCells(p, names)...))
	})
	if err != nil {
		return err
	}
	table.Flush()
	return table.Error()
}

func argumentNames(each Listing) ([]string, error) {
	names := map[string]bool{}
	err := each(func(p approval.Proposal) error {
		members, _ := argumentsOf(p)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if len(names) < maxArgumentColumns && len(name) <= approval.MaxLabel {
				names[strings.Clone(name)] = true
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(names)), err
}

// argumentsOf reports false for arguments that were damaged in the database.
func argumentsOf(p approval.Proposal) (map[string]json.RawMessage, bool) {
	var members map[string]json.RawMessage
	if err := exactjson.Unmarshal(p.Arguments, &members); err != nil {
		return nil, false
	}
	return members, true
}

func proposalCells(p approval.Proposal) []string {
	var approvers, rejecters, comments []string
	var decidedAt, cause string
	for _, decision := range p.Decisions {
		if decision.Verdict == approval.Approve {
			approvers = append(approvers, decision.By)
		} else {
			rejecters = append(rejecters, decision.By)
		}
		comments = append(comments, decision.Comment)
		decidedAt = formatTime(decision.At)
	}
	if p.Ending != nil {
		cause = string(p.Ending.Cause)
		comments = append(comments, p.Ending.Comment)
	}
	comments = slices.DeleteFunc(comments, func(comment string) bool { return comment == "" })
	join := func(texts []string) string { return text(strings.Join(texts, " | ")) }
	return []string{
		text(p.ID), formatTime(p.CreatedAt), text(p.Action), text(string(p.State)), text(p.Proposer), text(p.Scope),
		text(p.Batch), text(p.Reason), strconv.Itoa(p.Revision), text(string(p.AuthorizedBy)), join(approvers),
		join(rejecters), decidedAt, join(comments), text(cause), strconv.FormatBool(p.Erased),
	}
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// argumentCells ends with the arguments that have no column, as one JSON object, so that none is left out.
func argumentCells(p approval.Proposal, names []string) []string {
	members, isReadable := argumentsOf(p)
	cells := make([]string, len(names))
	if !isReadable {
		return append(cells, text(string(p.Arguments)))
	}
	for i, name := range names {
		if raw, isGiven := members[name]; isGiven {
			cells[i] = value(raw)
			delete(members, name)
		}
	}
	if len(members) == 0 {
		return append(cells, "")
	}
	others, _ := exactjson.Marshal(members) // What has just been parsed always encodes.
	return append(cells, text(string(others)))
}
