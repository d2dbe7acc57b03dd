package spreadsheet

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
)

// export returns the cells of each row by their headings.
func export(t *testing.T, proposals ...approval.Proposal) []map[string]string {
	t.Helper()
	var out strings.Builder
	check.OK(t, Proposals(&out, func(use func(approval.Proposal) error) error {
		for _, p := range proposals {
			check.OK(t, use(p))
		}
		return nil
	}))
	body, hasMark := strings.CutPrefix(out.String(), "\xef\xbb\xbf")
	check.Equal(t, "whether it has a byte order mark", hasMark, true)
	check.Lacks(t, body, ";")
	records, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	check.OK(t, err)
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func TestTextStaysTextAndNumbersKeepTheirDigits(t *testing.T) {
	for argument, want := range map[string]string{
		`"=1+1"`: `'=1+1`, `" @SUM(A1)"`: `' @SUM(A1)`, `"-5"`: `'-5`, `"+52 55"`: `'+52 55`, `"\t=1"`: `\t=1`,
		`"a;=1"`: `a\u003b=1`, `"a\n=1"`: `a\n=1`, `"a\u202eb"`: `a\u202eb`, `"'a"`: `''a`,
		`"007"`: `'007`, `"1e5"`: `'1e5`, `"3/4"`: `'3/4`, `"12:30 pm"`: `'12:30 pm`, `"R$ 5"`: `'R$ 5`,
		`"MAR-12"`: `'MAR-12`, `"2 dic"`: `'2 dic`, `"TRUE"`: `'TRUE`,
		`"Devolución, \"año\" 🙂"`: `Devolución, "año" 🙂`, `"R-17"`: `R-17`, `"3 boxes"`: `3 boxes`,
		`19.90`: `19.90`, `-5`: `-5`, `9007199254740993`: `'9007199254740993`, `1e400`: `'1e400`,
		`true`: `true`, `null`: `null`, `[{"n":1.50}]`: `[{"n":1.50}]`,
	} {
		row := export(t, approval.Proposal{Arguments: []byte(`{"=a":` + argument + `}`)})[0]
		check.Equal(t, "the cell of "+argument, row["args.=a"], want)
	}
	decisions := []approval.Decision{{By: "@ana", Verdict: approval.Reject, Comment: "=1"}}
	row := export(t, approval.Proposal{Arguments: []byte(`{}`), Scope: "0017", Reason: "=1", Decisions: decisions})[0]
	check.Equal(t, "the texts", row["scope"]+row["reason"]+row["rejected_by"]+row["comments"], "'0017'=1'@ana'=1")
}

func TestArgumentsPastTheLastColumnAreKept(t *testing.T) {
	var proposals []approval.Proposal
	for i := range maxArgumentColumns + 1 {
		proposals = append(proposals, approval.Proposal{Arguments: fmt.Appendf(nil, `{"id":%d,"n%d":1.50}`, i, i)})
	}
	rows := export(t, proposals...)
	check.Equal(t, "the first row", rows[0]["args.id"]+" "+rows[0]["args.n0"]+rows[0]["args.n1"], "0 1.50")
	check.Equal(t, "the rest of the last row", rows[maxArgumentColumns]["other_args"], `{"n200":1.50}`)
}
