package review

import (
	"fmt"
	"strconv"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/period"
	"github.com/visto/visto/internal/report"
)

// This file works out the reports' charts. Every length is a percentage and every label is ordinary text, so a chart
// fits any screen without a script. The style sheet has a colour for each class.

// A chart has either bars, which lie one below the other, or columns.
type chart struct {
	Legend  []legendEntry
	Bars    []bar
	Columns *columns
}

type legendEntry struct{ Class, Label string }

type bar struct {
	Label, Value string
	Parts        []part
}

// A part is a stretch of a bar or a column.
type part struct{ Class, Start, Length string }

type columns struct {
	All   []column
	Width string
	// Highest is the number at the top of the scale, and First and Last are the dates at its ends.
	Highest     int
	First, Last string
	DaysInEach  int
}

type column struct {
	Left, Title string
	Parts       []part
}

func percent(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/whole) }

// stack lays counts end to end, on a scale whose whole length stands for full.
func stack(counts map[string]int, classes []string, full int) []part {
	var parts []part
	start := 0
	for _, class := range classes {
		if counts[class] > 0 {
			parts = append(parts, part{
				Class:  class,
				Start:  percent(float64(start), float64(full)),
				Length: percent(float64(counts[class]), float64(full)),
			})
			start += counts[class]
		}
	}
	return parts
}

func plainBar(label, class string, count, full int) bar {
	parts := stack(map[string]int{class: count}, []string{class}, full)
	return bar{Label: label, Value: strconv.Itoa(count), Parts: parts}
}

func legendOf(words lang.Words, outcomes []string) []legendEntry {
	var legend []legendEntry
	for _, outcome := range outcomes {
		legend = append(legend, legendEntry{Class: outcome, Label: words.Say("outcome." + outcome)})
	}
	return legend
}

// shareChart divides a bar among some outcomes, for each tally that has any of them.
func shareChart(words lang.Words, tallies []approval.Tally, outcomes []string) chart {
	var bars []bar
	for _, tally := range tallies {
		if total := report.Sum(tally.Outcomes, outcomes); total > 0 {
			parts := stack(tally.Outcomes, outcomes, total)
			bars = append(bars, bar{Label: tally.Name, Value: strconv.Itoa(total), Parts: parts})
		}
	}
	return chart{Legend: legendOf(words, outcomes), Bars: bars}
}

func waitChart(summary approval.Summary) chart {
	decided := report.Sum(summary.Waits, report.WaitRanges)
	var bars []bar
	for i, waitRange := range report.WaitRanges {
		class := "plain"
		if report.IsLate(waitRange) {
			class = "late"
		}
		bars = append(bars, plainBar(report.RangeLabel(i), class, summary.Waits[waitRange], decided))
	}
	return chart{Bars: bars}
}

func stateChart(words lang.Words, summary approval.Summary) chart {
	var bars []bar
	for _, state := range lifecycle.States {
		if count := summary.States[state]; count > 0 {
			bars = append(bars, plainBar(words.Say("brief."+string(state)), "plain", count, summary.Proposals))
		}
	}
	return chart{Bars: bars}
}

// budgetChart compares numbers of proposals, since each budget's amounts have a unit of their own.
func budgetChart(words lang.Words, totals []approval.BudgetTotal) chart {
	var bars []bar
	for _, total := range totals {
		counts := map[string]int{"plain": total.Proposals - total.Over, "over": total.Over}
		parts := stack(counts, []string{"plain", "over"}, total.Proposals)
		bars = append(bars, bar{Label: total.Name, Value: strconv.Itoa(total.Proposals), Parts: parts})
	}
	legend := []legendEntry{{"plain", words.Say("report.within")}, {"over", words.Say("report.over")}}
	return chart{Legend: legend, Bars: bars}
}

const (
	// mostColumns still fit on a phone. A longer period puts several days into each.
	mostColumns = 62
	// leastColumns keeps the column of a single day from filling the chart.
	leastColumns = 7
)

// dayChart leaves a gap for a day on which nothing was proposed.
func dayChart(words lang.Words, days []approval.Tally) chart {
	if len(days) == 0 {
		return chart{}
	}
	last := dateOf(days[len(days)-1])
	daysBeforeLast := func(day approval.Tally) int { return int(last.Sub(dateOf(day)) / period.Day) }
	length := max(daysBeforeLast(days[0])+1, leastColumns)
	daysInEach := (length + mostColumns - 1) / mostColumns
	counts := make([]map[string]int, (length+daysInEach-1)/daysInEach)
	for i := range counts {
		counts[i] = map[string]int{}
	}
	highest := 0
	for _, day := range days {
		inColumn := counts[len(counts)-1-daysBeforeLast(day)/daysInEach]
		for outcome, count := range day.Outcomes {
			inColumn[outcome] += count
		}
		highest = max(highest, report.Sum(inColumn, report.Outcomes))
	}

	startOf := func(i int) string { return last.AddDate(0, 0, 1-(len(counts)-i)*daysInEach).Format(time.DateOnly) }
	const filled = 0.8 // The rest of a column's place is the gap between two.
	drawn := &columns{
		Width:      percent(filled, float64(len(counts))),
		Highest:    highest,
		First:      startOf(0),
		Last:       last.Format(time.DateOnly),
		DaysInEach: daysInEach,
	}
	for i, inColumn := range counts {
		drawn.All = append(drawn.All, column{
			Left:  percent(float64(i)+(1-filled)/2, float64(len(counts))),
			Title: fmt.Sprintf("%s: %d", startOf(i), report.Sum(inColumn, report.Outcomes)),
			Parts: stack(inColumn, report.Outcomes, highest),
		})
	}
	return chart{Legend: legendOf(words, report.Outcomes), Columns: drawn}
}

func dateOf(day approval.Tally) time.Time {
	date, _ := time.Parse(time.DateOnly, day.Name) // The store has just written it in this layout.
	return date
}
