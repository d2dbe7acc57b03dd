package present_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/schema"
)

// revised returns the view of a proposal to which bot has given each of the arguments in turn.
func revised(arguments ...string) present.View {
	p := refund()
	var events []approval.Event
	kind := auditlog.Proposed
	for i, next := range arguments {
		events = append(events, event(kind, "bot", i+1, `{"arguments":`+next+`}`))
		p.Arguments, p.PreviousArguments, p.Digest = []byte(next), p.Arguments, events[i].Digest
		kind = auditlog.Revised
	}
	return viewOf(p, events...)
}

// spots writes each change on a line, with what is marked in brackets.
func spots(changes present.Changes) []string {
	write := func(marked *present.Marked) string {
		if marked == nil {
			return "absent"
		}
		var text strings.Builder
		for _, span := range marked.Spans {
			if span.Changed {
				span.Text = "[" + span.Text + "]"
			}
			text.WriteString(span.Text)
		}
		return text.String()
	}
	var lines []string
	for _, comparison := range changes.Comparisons {
		for _, change := range comparison.Arguments {
			place := []string{fmt.Sprint(comparison.Since)}
			for _, label := range change.Path {
				place = append(place, label.Name)
			}
			lines = append(lines, strings.Join(place, " ")+": "+write(change.Before)+" → "+write(change.After))
		}
	}
	return lines
}

func changesIn(view present.View) present.Changes {
	return view.ChangesFor(english, "ana", "", schema.Shape{})
}

func TestChangesAreSinceWhatTheReaderSaw(t *testing.T) {
	p := refund()
	p.Digest = "digest4"
	p.Arguments = []byte(`{"amount":2001}`)
	view := viewOf(p,
		event(auditlog.Proposed, "bot", 1, `{"arguments":{"amount":10}}`),
		event(auditlog.Revised, "bot", 2, `{"arguments":{"amount":20}}`),
		event(auditlog.Approved, "ana", 2, `{}`),
		event(auditlog.Revised, "bot", 3, `{"arguments":{"amount":2000}}`),
		event(auditlog.Refused, "ana", 3, `{}`),
		event(auditlog.Revised, "bot", 4, `{"arguments":{"amount":2001}}`),
	)
	since := func(reader, seen string) int {
		return view.ChangesFor(english, reader, seen, schema.Shape{}).Comparisons[0].Since
	}
	want(t, "for a newcomer", since("eva", ""), 1)
	want(t, "for someone who approved", since("ana", ""), 2)
	want(t, "for a page that was open", since("ana", "digest3"), 3)
	want(t, "for a made-up digest", since("ana", "other"), 2)
	want(t, "the void approval", view.Void,
		"bot changed the proposal, so the approval by ana is void and nothing ran. It needs a new decision.")

	back := changesIn(revised(`{"amount":2000}`, `{"amount":20}`, `{"amount":2000}`))
	want(t, "a value that was changed back", spots(back), []string{"2 amount: [20] → [2000]"})
	want(t, "the last change by others", back.LastByOthers, 3)
	want(t, "a revision that changed nothing", changesIn(revised(`{"a":1}`, `{"a":1}`)), present.Changes{})

	var many []string
	for i := range 9 {
		many = append(many, fmt.Sprintf(`{"a":%d}`, i))
	}
	often := changesIn(revised(many...))
	want(t, "many revisions", []any{len(often.Comparisons), often.Incomplete}, []any{5, true})
}

func TestOnesOwnEditCoversNobodyElsesChange(t *testing.T) {
	p := refund()
	p.Arguments = []byte(`{"amount":2000,"note":"x"}`)
	first := event(auditlog.Proposed, "bot", 1, `{"arguments":{"amount":20}}`)
	byBot := event(auditlog.Revised, "bot", 2, `{"arguments":{"amount":2000}}`)
	own := event(auditlog.Revised, "ana", 3, `{"arguments":{"amount":2000,"note":"x"}}`)
	want(t, "after one's own edit", changesIn(viewOf(p, first, own)).LastByOthers, 0)
	want(t, "after the agent's and one's own", changesIn(viewOf(p, first, byBot, own)).LastByOthers, 2)
}

func TestAChangeMarksOnlyWhatDiffers(t *testing.T) {
	view := revised(
		`{"end":"a\nb","list":[1,2],"order":"41","same":1,"text":"We refund 9 today, or 8 now",`+
			`"to":{"a":1,"b":2,"c":3}}`,
		`{"added":true,"end":"a\r\nb","list":[1,5,2],"order":41,"same":1,"text":"We refund 90 today, or 80 now",`+
			`"to":{"a":7,"b":2,"c":null}}`)
	want(t, "changes", spots(changesIn(view)), []string{
		"1 added: absent → [Yes]",
		`1 end: ["a\nb"] → ["a\r\nb"]`,
		"1 list: [ 1, 2 ] → [ 1,[ 5,] 2 ]",
		`1 order: ["41"] → [41]`,
		"1 text: We refund [9] today, or [8] now → We refund [90] today, or [80] now",
		"1 to a: [1] → [7]",
		"1 to c: [3] → [No value]",
	})

	filler := strings.Repeat("so ", 500)
	long := revised(`{"a":"one `+filler+`two"}`, `{"a":"uno `+filler+`dos"}`)
	const near = " so so so so so so … so so so so so so "
	want(t, "a long text", spots(changesIn(long)), []string{"1 a: [one]" + near + "[two] → [uno]" + near + "[dos]"})
	want(t, "its length in a terminal", len(strings.Join(long.ChangedLines(), "")) < 150, true)
}

func TestValuesReadPlainlyInEachLanguage(t *testing.T) {
	p := refund()
	p.Arguments = []byte(`{"a":12.500,"b":-1.234,"c":1234.500,"d":0.125,"e":true,` +
		`"f":"Visto مرحبا بك","g":"x\r\ny"}`)
	view := present.New(lang.In("pt-BR"), p, schema.Shape{}, nil)
	var shown []string
	for _, field := range view.Fields[:5] {
		shown = append(shown, field.Plain())
	}
	const why = ": o ponto marca decimais, não milhares)"
	want(t, "values", shown,
		[]string{"12.500 (ou seja, 12,5" + why, "-1.234 (ou seja, -1,2340" + why, "1234.500", "0.125", "Sim"})
	want(t, "notes for a terminal", view.NumberNotes(), shown[:2])
	want(t, "directions", view.Fields[5].Direction()+view.Fields[6].Direction(), "rtlltr")
	want(t, "a warning about CRLF", view.Warnings.Hidden, "")
	want(t, "a list's line", present.Summary(lang.In("es"), []byte(`{"a":12.000,"b":false}`), schema.Shape{}),
		"a: 12.000 (= 12) · b: No")
}

func TestNewMessagesAreFoundInAWindowThatMoves(t *testing.T) {
	const first = `{"context":{"messages":[{"role":"user","text":"a"},{"role":"user","text":"b"}]}}`
	for texts, wanted := range map[string]string{"ab": "", "abc": "c", "bcd": "cd", "ba": "a", "xb": "xb", "b": ""} {
		p := refund()
		p.Context = &approval.Context{}
		for _, text := range texts {
			p.Context.Messages = append(p.Context.Messages, approval.ContextMessage{Role: "user", Text: string(text)})
		}
		var got []string
		for _, message := range viewOf(p, event(auditlog.Proposed, "bot", 1, first)).Conversation {
			if message.New {
				got = append(got, message.Text)
			}
		}
		want(t, "what is new in "+texts, strings.Join(got, ""), wanted)
	}
}

func TestABudgetsGroupIsNeededAsWell(t *testing.T) {
	p := refund()
	p.Digest, p.Quorum, p.Groups = "digest1", 1, []string{"finance", "support"}
	p.Budgets = []approval.BudgetUse{{Name: "money", Over: true, Groups: []string{"finance"}, Quorum: 1}}
	proposed := event(auditlog.Proposed, "bot", 1,
		`{"arguments":{},"needs":[{"groups":["support"],"quorum":1},{"groups":["finance"],"quorum":1}]}`)
	want(t, "with events", viewOf(p, proposed).ApprovalsText, "0 so far; it needs 1 from support, and 1 from finance")
	want(t, "without", viewOf(p).ApprovalsText,
		"0 so far; it needs any approvals that the action itself asks for, and 1 from finance")
}

// The errors are spelt out as releases have stored them, so a change of wording fails here.
func TestVistosOwnErrorsAreTranslated(t *testing.T) {
	spanish := lang.In("es")
	for _, own := range []struct{ text, stored string }{
		{"unreachable", "the target could not be reached: context deadline exceeded"},
		{"unreachable", "the MCP server could not be used: EOF"},
		{"timeout", "the target was reached and gave no answer: context deadline exceeded"},
		{"timeout", "no result arrived in time"},
		{"no_answer", "the target was reached and gave no answer: EOF"},
		{"no_answer", "the MCP server gave no result: EOF"},
		{"tool_changed", "the MCP server has changed this tool's schema: restart Visto to adopt it"},
		{"question", "the MCP server asked a question, which Visto does not answer"},
		{"tool", "the tool reported an error"},
		{"panic", "the action panicked: no such order"},
		{"restored", "the database was restored from a backup made while it was running"},
	} {
		want(t, own.stored, present.ErrorText(spanish, own.stored), spanish.Say("failure."+own.text))
	}
	want(t, "a status", present.ErrorText(spanish, "the target answered 404 Not Found"),
		"El destino respondió con el código 404.")
	want(t, "the application's own", present.ErrorText(spanish, "the target answered rudely"), "")
}

func TestTheTimelineNamesChatAppsAndEscalation(t *testing.T) {
	pressed := event(auditlog.Approved, "ana", 1, `{}`)
	pressed.Method = "telegram"
	timeline := viewOf(refund(), event(auditlog.Escalated, "", 1, `{"groups":["managers"]}`), pressed).Timeline
	want(t, "the escalation", timeline[0].Text, "Escalated: managers may decide too")
	want(t, "the button", timeline[1].Via, "in Telegram")
}
