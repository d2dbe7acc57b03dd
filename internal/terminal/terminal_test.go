package terminal

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
)

func TestALongValueCannotForgeARow(t *testing.T) {
	forgedRow := strings.Repeat(" ", 3200) + "  Action  harmless"
	value := `"text": "We refund 9000.` + forgedRow + strings.Repeat("漢", 90) + `"`
	s := &table{words: lang.In("en")}
	s.add("arguments", value)
	lines := strings.Split(strings.TrimSuffix(s.layOut(80), "\n"), "\n")
	pieces := []string{strings.TrimPrefix(lines[0], "  Arguments  ")}
	for _, line := range lines[1:] {
		rest, behindBar := strings.CutPrefix(line, strings.Repeat(" ", 13)+continued)
		pieces = append(pieces, rest)
		if !behindBar || utf8.RuneCountInString(line)+strings.Count(line, "漢") > 80 {
			t.Errorf("a line is %q", line)
		}
	}
	if whole := strings.Join(pieces, ""); whole != value {
		t.Errorf("wrapping changed the value to %q", whole)
	}
}

func TestOnlyAPlainRejectionRejects(t *testing.T) {
	for line, want := range map[string]bool{
		"reject": true, "Rechazar: no": true, "rejeitar, caro": true, "reject too curt": true,
		"reject? not sure": false, "rejected": false, "reject-all": false, "": false,
	} {
		if _, got := ReadAnswer(line, approval.Proposal{}); got != want {
			t.Errorf("%q decides: %v", line, got)
		}
	}
}

func TestARunsErrorIsSaidOnce(t *testing.T) {
	failed := approval.Proposal{
		State:  approval.Failed,
		Result: &approval.Result{Error: "the target answered 404 Not Found"},
	}
	for language, wanted := range map[string]string{
		"en": "the target answered 404 Not Found",
		"es": "El destino respondió con el código 404. (the target answered 404 Not Found)",
	} {
		var out strings.Builder
		if err := Outcome(&out, lang.In(language), failed); err != nil {
			t.Fatal(err)
		}
		_, row, _ := strings.Cut(out.String(), "  Error  ")
		if got := strings.TrimSpace(row); got != wanted {
			t.Errorf("the error in %s is %q; want %q", language, got, wanted)
		}
	}
}
