// Package period reads the from and to that narrow a listing or a report, the same way on every surface.
package period

import (
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/visible"
)

// Day is the length of every day, since days are in UTC.
const Day = 24 * time.Hour

// latest is the last time that RFC 3339 can write.
var latest = time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC)

// Parse returns the time at which a period starts, and the time before which it ends. Each text is a date, an RFC 3339
// time, or empty, which gives the zero time. A period that is up to a date includes that day.
func Parse(from, to string) (start, end time.Time, err error) {
	start, err = parseOne("from", from, 0)
	if err != nil {
		return time.Time{}, time.Time{}, err
	}
	end, err = parseOne("to", to, Day)
	if err != nil {
		return time.Time{}, time.Time{}, err
	}
	return start, end, Check(start, end)
}

// Check refuses a period that can hold nothing, which is a mistake more often than it is meant.
func Check(start, end time.Time) error {
	if !end.IsZero() && !start.Before(end) {
		return approval.ErrInvalidRequest.Errorf("from must be earlier than to")
	}
	return nil
}

// parseOne adds afterDate to a date, and nothing to a time.
func parseOne(name, text string, afterDate time.Duration) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	layout, added := time.RFC3339, time.Duration(0)
	if len(text) == len(time.DateOnly) {
		layout, added = time.DateOnly, afterDate
	}
	// RFC 3339 allows its T and Z in lower case, and Go does not.
	parsed, err := time.Parse(layout, strings.ToUpper(text))
	if err != nil {
		return time.Time{}, refuse(name, text, faultOf(text, err))
	}
	if parsed.Unix() < 0 {
		return time.Time{}, refuse(name, text, "is before 1970")
	}
	parsed = parsed.Add(added).UTC()
	if parsed.After(latest) {
		return latest, nil
	}
	return parsed, nil
}

func faultOf(text string, cause error) string {
	reads := func(text string) bool {
		_, err := time.Parse(time.RFC3339, text)
		return err == nil
	}
	switch {
	case strings.HasSuffix(cause.Error(), "out of range"):
		return "does not exist: check the month, the day and the hour"
	case reads(text + "Z"), reads(text + ":00Z"):
		return "lacks its time zone"
	case reads(strings.Replace(text, " ", "+", 1)):
		return "has a space before its time zone: in a URL, write + as %2B"
	}
	return "is neither"
}

func refuse(name, text, fault string) error {
	return approval.ErrInvalidRequest.Errorf(
		`%s must be a date such as 2026-03-31 or an RFC 3339 time such as 2026-03-31T09:00:00-03:00, and "%s" %s`,
		name, visible.Shorten(visible.Line(text), 40), fault)
}
