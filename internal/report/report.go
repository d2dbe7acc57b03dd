// Package report has the terms in which a report counts, and puts an [approval.Summary] into words and tables. The
// inbox and the terminal only lay those out. Names in them are other people's text, which whoever shows them escapes.
package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/period"
)

// The outcomes, which [approval.Tally] describes. They are stored, so a released one never changes.
const (
	Approved = "approved"
	Edited   = "edited"
	Rejected = "rejected"
	Expired  = "expired"
	Canceled = "canceled"
	Waiting  = "waiting"
	Unasked  = "unasked"
)

var (
	// Outcomes are all of them, in the order in which they are shown.
	Outcomes = []string{Approved, Edited, Rejected, Expired, Canceled, Waiting, Unasked}
	// Answers are the outcomes of which shares are given: people decided, or had all their time to do so.
	Answers = []string{Approved, Edited, Rejected, Expired}
	// Acts are the outcomes that one approver can have.
	Acts = []string{Approved, Edited, Rejected}

	// WaitRanges are the ranges in which times to a decision are counted. They are stored too.
	WaitRanges = []string{"1m", "5m", "15m", "1h", "4h", "24h", "72h", "longer"}
	waitLimits = []time.Duration{
		time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, LongWait, period.Day, 3 * period.Day,
	}
)

const (
	// LongWait is the time after which a report calls a decision late.
	LongWait = 4 * time.Hour
	// An action waits too long if at least one in lateOneIn of its proposals was decided late, or expired.
	lateOneIn = 10
	// enoughApprovals is how many it takes before "always approved" says anything.
	enoughApprovals = 20
)

// WaitRange returns the range in which a time to a decision is counted.
func WaitRange(waited time.Duration) string {
	i, _ := slices.BinarySearch(waitLimits, waited)
	return WaitRanges[i]
}

// IsLate reports whether the decisions in a range took more than [LongWait].
func IsLate(waitRange string) bool {
	return slices.Index(WaitRanges, waitRange) > slices.Index(waitLimits, LongWait)
}

// Sum adds up some of the counts.
func Sum(counts map[string]int, keys []string) int {
	total := 0
	for _, key := range keys {
		total += counts[key]
	}
	return total
}

// A Finding is something about an action that a manager should not miss.
type Finding struct {
	Action, Text string
	share        float64
}

// Slow finds the actions that wait too long, the worst first.
func Slow(words lang.Words, summary approval.Summary) []Finding {
	var findings []Finding
	for _, action := range summary.Actions {
		late := action.Outcomes[Expired]
		for waitRange, count := range action.Waits {
			if IsLate(waitRange) {
				late += count
			}
		}
		answered := Sum(action.Outcomes, Answers)
		if late == 0 || late*lateOneIn < answered {
			continue
		}
		text := words.Say("report.slow_finding", "Late", late, "Total", answered, "Share", Share(late, answered))
		findings = append(findings, Finding{Action: action.Name, Text: text, share: float64(late) / float64(answered)})
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.share, a.share) })
	return findings
}

// Unchanged finds the actions that people have only ever approved as they were proposed.
func Unchanged(words lang.Words, summary approval.Summary) []Finding {
	var findings []Finding
	for _, action := range summary.Actions {
		approved := action.Outcomes[Approved]
		if approved >= enoughApprovals && approved == Sum(action.Outcomes, Acts) {
			text := words.Say("report.unchanged_finding", "Total", approved)
			findings = append(findings, Finding{Action: action.Name, Text: text})
		}
	}
	return findings
}

// Share writes a part as a percentage. It says 0% only for none, and 100% only for all.
func Share(part, whole int) string {
	if whole == 0 {
		return none
	}
	percent := int(math.Round(100 * float64(part) / float64(whole)))
	switch {
	case percent == 0 && part > 0:
		return "<1%"
	case percent == 100 && part < whole:
		return ">99%"
	}
	return strconv.Itoa(percent) + "%"
}

// none stands for a figure that there is nothing to work out from.
const none = "–"

// MeanWait writes the mean time to a decision, in units that all three languages write alike.
func MeanWait(tally approval.Tally) string {
	if Sum(tally.Waits, WaitRanges) == 0 {
		return none
	}
	return formatWait(time.Duration(tally.MeanWaitSeconds * float64(time.Second)))
}

func formatWait(wait time.Duration) string {
	in := func(unit time.Duration) string { return strconv.Itoa(int(wait.Round(unit) / unit)) }
	switch {
	case wait < time.Minute:
		return in(time.Second) + " s"
	case wait < 2*time.Hour && wait != time.Hour:
		return in(time.Minute) + " min"
	case wait < 2*period.Day:
		return in(time.Hour) + " h"
	}
	return in(period.Day) + " d"
}

// RangeLabel names the range with an index in [WaitRanges].
func RangeLabel(i int) string {
	if i == 0 || i == len(waitLimits) {
		return limitLabel(i)
	}
	return formatWait(waitLimits[i-1]) + " – " + formatWait(waitLimits[i])
}

func limitLabel(i int) string {
	if i == len(waitLimits) {
		return "> " + formatWait(waitLimits[i-1])
	}
	return "≤ " + formatWait(waitLimits[i])
}

// waitOfMost names the range by the end of which nine in ten of the decisions had been made.
func waitOfMost(tally approval.Tally) string {
	decided := Sum(tally.Waits, WaitRanges)
	if decided == 0 {
		return none
	}
	i := 0
	for 10*Sum(tally.Waits, WaitRanges[:i+1]) < 9*decided {
		i++
	}
	return limitLabel(i)
}

// A Table is one part of a report. The first cell of each row names it.
type Table struct {
	Title    string
	Headings []string
	Rows     [][]string
}

func newTable(words lang.Words, title string, headings ...string) Table {
	table := Table{Title: words.Say(title)}
	for _, heading := range headings {
		table.Headings = append(table.Headings, words.Say(heading))
	}
	return table
}

func outcomeHeadings(outcomes []string) []string {
	var headings []string
	for _, outcome := range outcomes {
		headings = append(headings, "outcome."+outcome)
	}
	return headings
}

// Days has the number of each outcome on each day, the latest first.
func Days(words lang.Words, days []approval.Tally) Table {
	headings := append([]string{"report.day", "report.proposals"}, outcomeHeadings(Outcomes)...)
	table := newTable(words, "report.by_day", headings...)
	for _, day := range slices.Backward(days) {
		row := []string{day.Name, strconv.Itoa(day.Proposals)}
		for _, outcome := range Outcomes {
			row = append(row, strconv.Itoa(day.Outcomes[outcome]))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// Actions has the shares and the times to a decision of each action.
func Actions(words lang.Words, summary approval.Summary) Table {
	return shares(words, "report.by_action", "label.action", summary.Actions, Answers)
}

// Approvers has the same for each person.
func Approvers(words lang.Words, summary approval.Summary) Table {
	return shares(words, "report.by_approver", "report.approver", summary.Approvers, Acts)
}

func shares(words lang.Words, title, name string, tallies []approval.Tally, outcomes []string) Table {
	headings := append([]string{name, "report.proposals"}, outcomeHeadings(outcomes)...)
	table := newTable(words, title, append(headings, "report.mean_wait", "report.wait_of_most")...)
	for _, tally := range tallies {
		row := []string{tally.Name, strconv.Itoa(tally.Proposals)}
		for _, outcome := range outcomes {
			row = append(row, Share(tally.Outcomes[outcome], Sum(tally.Outcomes, outcomes)))
		}
		table.Rows = append(table.Rows, append(row, MeanWait(tally), waitOfMost(tally)))
	}
	return table
}

// Waits has the number of decisions in each of the [WaitRanges].
func Waits(words lang.Words, summary approval.Summary) Table {
	table := newTable(words, "report.waits", "report.wait", "report.decisions", "report.share")
	decided := Sum(summary.Waits, WaitRanges)
	if decided == 0 {
		return table
	}
	for i, waitRange := range WaitRanges {
		count := summary.Waits[waitRange]
		table.Rows = append(table.Rows, []string{RangeLabel(i), strconv.Itoa(count), Share(count, decided)})
	}
	return table
}

// States has the number of proposals in each of the states that has any.
func States(words lang.Words, summary approval.Summary, order []approval.State) Table {
	table := newTable(words, "report.states", "label.state", "report.proposals", "report.share")
	for _, state := range order {
		if count := summary.States[state]; count > 0 {
			label := words.Say("brief." + string(state))
			table.Rows = append(table.Rows, []string{label, strconv.Itoa(count), Share(count, summary.Proposals)})
		}
	}
	return table
}

// Budgets has each budget's totals.
func Budgets(words lang.Words, summary approval.Summary) Table {
	table := newTable(words, "report.budgets",
		"label.budget", "report.taken", "report.spent", "report.proposals", "report.over")
	for _, total := range summary.Budgets {
		row := []string{total.Name, total.Amount, total.Succeeded}
		table.Rows = append(table.Rows, append(row, strconv.Itoa(total.Proposals), strconv.Itoa(total.Over)))
	}
	return table
}
