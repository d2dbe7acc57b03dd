package exactjson

import (
	"fmt"
	"math/big"
	"math/rand/v2"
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
