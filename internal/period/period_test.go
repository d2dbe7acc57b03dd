package period

import (
	"testing"
	"time"

	"github.com/visto/visto/internal/testkit/check"
)

func TestADateAsToIncludesItsDay(t *testing.T) {
	for _, row := range [][4]string{
		{"2026-03-31", "2026-03-31", "2026-03-31T00:00:00Z", "2026-04-01T00:00:00Z"},
		{"2026-03-31t22:00:00.5-03:00", " 2026-04-02T00:00:00z", "2026-04-01T01:00:00.5Z", "2026-04-02T00:00:00Z"},
		{"", "9999-12-31", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"},
	} {
		start, end, err := Parse(row[0], row[1])
		check.OK(t, err)
		check.Equal(t, "the start", start.Format(time.RFC3339Nano), row[2])
		check.Equal(t, "the end", end.Format(time.RFC3339Nano), row[3])
	}
}

func TestAWrongPeriodIsToldItsCause(t *testing.T) {
	for to, cause := range map[string]string{
		"31/03/2026":                `to must be a date such as 2026-03-31`,
		"last week":                 `"last week" is neither`,
		"2026-02-30":                "does not exist",
		"2026-03-31T09:00:00":       "lacks its time zone",
		"2026-03-31T09:00":          "lacks its time zone",
		"2026-03-31T09:00:00 02:00": "write + as %2B",
		"0001-01-01T00:00:00Z":      "before 1970",
		"2025-12-31":                "from must be earlier than to",
		"\x1b[2J":                   `\u001b`,
	} {
		_, _, err := Parse("2026-01-01", to)
		if err == nil {
			t.Fatalf("%q was taken", to)
		}
		check.Contains(t, err.Error(), cause)
	}
}
