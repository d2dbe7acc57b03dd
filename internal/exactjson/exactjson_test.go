package exactjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/visto/visto/internal/exactjson"
)

func TestCanonicalForm(t *testing.T) {
	for input, want := range map[string]string{
		" {\"b\": 1,\r\n \"a\": [true, null]} ":       `{"a":[true,null],"b":1}`,
		`[9007199254740993, 19.90, -0, 1E+2, 1e-400]`: `[9007199254740993,19.90,-0,1E+2,1e-400]`,
		`"\u00f1\/<\u001B\u2028\ud83d\ude00"`:         "\"ñ/<\\u001b\u2028😀\"",
		`{"\uff5e":1,"😀":2}`:                          `{"😀":2,"～":1}`,
	} {
		tree, err := exactjson.Parse([]byte(input))
		if err != nil {
			t.Fatalf("%s: %v", input, err)
		}
		if got, err := exactjson.Marshal(tree); string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", input, got, err, want)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for _, c := range []struct {
		input, want string
		limit       bool
	}{
		{`{"a":{"b":1,"\u0062":2}}`, `field "a.b" is given twice`, false},
		{`{"a":"cut`, `cut off in field "a"`, false},
		{`{"a":1,}`, "not valid JSON", false},
		{`{"a":NaN}`, `field "a"`, false},
		{"{\"a\":\"\xff\"}", "UTF-8", false},
		{`{"a":"\ud800"}`, "surrogate", false},
		{`{} {}`, "more text", false},
		{``, "no JSON value", false},
		{nest(33), "32 levels", true},
		{`{"n":` + strings.Repeat("9", 101) + `}`, `field "n" is past the limit`, true},
		{`1e401`, "±400", true},
		{`1e-99999999999999999999`, "±400", true},
	} {
		_, err := exactjson.Parse([]byte(c.input))
		_, limit := errors.AsType[exactjson.LimitError](err)
		if err == nil || !strings.Contains(err.Error(), c.want) || limit != c.limit {
			t.Errorf("%q gave %v; want %q", c.input, err, c.want)
		}
	}
	for _, atLimit := range []string{nest(32), "-0." + strings.Repeat("9", 99), "1e400"} {
		if _, err := exactjson.Parse([]byte(atLimit)); err != nil {
			t.Errorf("%s: %v", atLimit, err)
		}
	}
}

// Whatever is admitted must mean the same to another parser, before and after.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.50,"x"],"A":null}`, `{"a":1,"a":2}`, `"\ud83d\ude00"`, `-0e+00`, `[[[`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		tree, err := exactjson.Parse(input)
		if err != nil {
			return
		}
		canonical, err := exactjson.Marshal(tree)
		if direct, _ := exactjson.Canonical(input); err != nil || !bytes.Equal(direct, canonical) {
			t.Fatalf("%q has two canonical forms: %q and %q, %v", input, direct, canonical, err)
		}
		for _, text := range [][]byte{input, canonical} {
			var other any
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			if err := decoder.Decode(&other); err != nil || !reflect.DeepEqual(tree, other) {
				t.Fatalf("%q is %#v here and %#v to encoding/json, %v", text, tree, other, err)
			}
		}
	})
}

func TestASlipHasItsLineAndCure(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":   "line 2: .*extra comma",
		"[\n1,\n// two\n2]": "line 3: .*no comments",
		"{'a': 1}":          "^not valid.*double quotes",
	} {
		if _, err := exactjson.Parse([]byte(text)); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: %v; want %s", text, err, want)
		}
	}
}
