package review

import (
	"cmp"
	"testing"
)

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	const ambiguous, none = "edit.ambiguous_number", "edit.not_a_number"
	for typed, want := range map[string]string{
		"19.90": "19.90", "19,90": "19.90", " +7 ": "7", "−3,5": "-3.5", "007": "7", "0,125": "0.125", "1e3": "1e3",
		"1,234.56": "1234.56", "1.234,56": "1234.56", "1\u00a0234,5": "1234.5", "1 234": "1234",
		"1.234.567": "1234567", "1,234,567": "1234567",
		"1234.567": "1234.567", "9007199254740993": "9007199254740993", "1.2340": "1.2340",
		"1,234": ambiguous, "-12.500": ambiguous,
		"$5": none, "1,23,4": none, "true": none, `"5"`: none, "1e999": none, "1 2": none, "": "",
	} {
		in := input{Kind: asNumber}
		value, problem := in.read(typed)
		if cmp.Or(problem, string(value)) != want {
			t.Errorf("%q gave %q, %q; want %q", typed, value, problem, want)
		}
	}
}
