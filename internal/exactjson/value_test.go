package exactjson

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestByValueRewritesOnlyNumbers(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":40.0,"b":["40.0",4E+1,-0.0,0.0500],"c":1e-2}`: `{"a":40,"b":["40.0",40,0,0.05],"c":0.01}`,
		`[9007199254740993,19.9,-7,100]`:                    `[9007199254740993,19.9,-7,100]`,
		`[10e399,1.50e-400]`:                                `[1e400,15e-401]`,
		`[1.0,1e99999,1.0`:                                  `[1,1e99999,1`,
		``:                                                  ``,
	} {
		if got := string(ByValue([]byte(text))); got != want {
			t.Errorf("%s became %s; want %s", text, got, want)
		}
	}
}

func TestNumbersAreWrittenAlikeExactlyIfTheyAreEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	written := map[string]string{}
	for range 5000 {
		number := pick("", "-") + pick("0", "1", "10", "15", "100") + pick("", ".0", ".5", ".50", ".015") +
			pick("", fmt.Sprint("e", random.IntN(7)-3),
				fmt.Sprint("E", 98+random.IntN(5)), fmt.Sprint("e-", 98+random.IntN(5)))
		rewritten := string(ByValue([]byte(number)))
		value, _ := new(big.Rat).SetString(number)
		same, _ := new(big.Rat).SetString(rewritten)
		if value.Cmp(same) != 0 {
			t.Fatalf("%s became %s", number, rewritten)
		}
		if earlier, seen := written[value.String()]; seen && earlier != rewritten {
			t.Fatalf("%s became %s, and an equal number %s", number, rewritten, earlier)
		}
		written[value.String()] = rewritten
	}
}

// Two numbers make the same request exactly if they are equal, and a budget keeps every digit of either.
func FuzzNumbersCompareByValue(f *testing.F) {
	f.Add("40", "4.0e1")
	f.Add("-0.0", "0")
	f.Add("10e399", "1.50e-400")
	f.Fuzz(func(t *testing.T, a, b string) {
		first, isNumber := ParseDecimal(a)
		second, isOtherNumber := ParseDecimal(b)
		if !isNumber || !isOtherNumber {
			return
		}
		shortest := func(number string) string { return string(ByValue([]byte(strings.TrimSpace(number)))) }
		if same := shortest(a) == shortest(b); same != (first.Cmp(second) == 0) {
			t.Errorf("%q and %q became %s and %s", a, b, shortest(a), shortest(b))
		}
		for _, text := range []string{shortest(a), FormatDecimal(first)} {
			if value, ok := new(big.Rat).SetString(text); !ok || value.Cmp(first) != 0 {
				t.Errorf("%q became %s", a, text)
			}
		}
	})
}
