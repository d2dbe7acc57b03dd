package schema_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/schema"
)

const order = `{
	"required": ["id"],
	"properties": {
		"id": {"type": "integer"},
		"price": {"type": "number", "multipleOf": 0.01, "default": 19.90},
		"email": {"type": "string", "format": "email"},
		"note": {"type": "string"},
		"lines": {"type": "array", "items": {"$ref": "#/$defs/line"}}
	},
	"$defs": {"line": {"type": "object", "properties": {"count": {"type": "integer", "default": 1}}}}
}`

func compile(t testing.TB, source string) *schema.Schema {
	t.Helper()
	compiled, err := schema.Compile([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestDefaultsAreFilledInAtEveryDepth(t *testing.T) {
	got, err := compile(t, order).Normalize([]byte(`{"lines": [{}, {"count": 3}], "id": 9007199254740993}`))
	if want := `{"id":9007199254740993,"lines":[{"count":1},{"count":3}],"price":19.90}`; string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestBadArgumentsNameTheFieldOrTheLimit(t *testing.T) {
	compiled := compile(t, order)
	for _, c := range []struct {
		arguments string
		code      approval.Code
		want      string
	}{
		{`{}`, approval.ErrInvalidArguments, `field "id" is missing`},
		{`{"id":"7"}`, approval.ErrInvalidArguments, `field "id": got string, want integer`},
		{`{"id":7,"ID":8}`, approval.ErrInvalidArguments, `field "ID" is not declared`},
		{`{"id":7,"id":8}`, approval.ErrInvalidArguments, `field "id" is given twice`},
		{`{"id":7,"email":"x"}`, approval.ErrInvalidArguments, `field "email"`},
		{`{"id":7,"lines":[{"count":1.5}]}`, approval.ErrInvalidArguments, `field "lines.0.count"`},
		{`{"id":7,"note":"cut`, approval.ErrInvalidArguments, `cut off in field "note"`},
		{`null`, approval.ErrInvalidArguments, "must be a JSON object"},
		{`[{"id":7}]`, approval.ErrInvalidArguments, "must be a JSON object"},
		{`{"id":7,"price":1e999999999}`, approval.ErrTooLarge, `field "price"`},
		{`{"id":7,"note":"` + strings.Repeat("x", approval.MaxArguments) + `"}`, approval.ErrTooLarge, "256 KiB"},
		{`{"id":7,"lines":[{}` + strings.Repeat(",{}", 30_000) + `]}`, approval.ErrTooLarge, "256 KiB"},
	} {
		_, err := compiled.Normalize([]byte(c.arguments))
		if !errors.Is(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.50s gave %v; want %s with %q", c.arguments, err, c.code, c.want)
		}
	}
}

func TestUndeclaredFieldsAreRefusedUnlessAllowed(t *testing.T) {
	for source, allowed := range map[string]bool{
		`{"properties":{"a":{}}}`:                                    false,
		`{"allOf":[{"properties":{"a":{}}}]}`:                        false,
		`{"$ref":"#/$defs/x","$defs":{"x":{"properties":{"a":{}}}}}`: false,
		`{"additionalProperties":true}`:                              true,
	} {
		compiled := compile(t, source)
		if _, err := compiled.Normalize([]byte(`{"a":1}`)); err != nil {
			t.Errorf("%s: %v", source, err)
		}
		if _, err := compiled.Normalize([]byte(`{"a":1,"b":2}`)); (err == nil) != allowed {
			t.Errorf("%s with an undeclared field: %v", source, err)
		}
	}
}

func TestBadSchemas(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`{"required":["amout"],"properties":{"amount":{}}}`: "no call could fit",
		`{"type":"array"}`:                                                   "must describe an object",
		`{"properties":{"a":{"type":"text"}}}`:                               "properties.a.type",
		`{"properties":{"a":{"type":"integer","default":""}}}`:               "default does not fit",
		`{"properties":{"a":{"$ref":"#","default":{}}}}`:                     "without end",
		`{"$ref":"file://` + filepath.ToSlash(file) + `"}`:                   "nothing outside a schema is loaded",
		`{"$schema":"http://json-schema.org/draft-07/schema#","allOf":[{}]}`: "cannot refuse undeclared fields",
	} {
		if _, err := schema.Compile([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %q", source, err, want)
		}
	}
}

func TestDecodeRefusesWhatAGoTypeWouldChange(t *testing.T) {
	type arguments struct {
		Float  float64     `json:"float"`
		Exact  json.Number `json:"exact"`
		Small  int8        `json:"small"`
		Floats []float32   `json:"floats"`
		When   time.Time   `json:"when"`
		Tiny   float32     `json:"tiny,omitempty"`
	}
	got, err := schema.Decode[arguments]([]byte(`{"float":19.90,"exact":9007199254740993.10}`))
	if err != nil || got.Exact != "9007199254740993.10" {
		t.Errorf("got %+v, %v", got, err)
	}
	for input, want := range map[string]string{
		`{"float":9007199254740993}`: `field "float": 9007199254740993 would be rounded`,
		`{"floats":[1,16777217]}`:    `field "floats.1"`,
		`{"small":300}`:              `field "small"`,
		`{"when":"tomorrow"}`:        `field "when"`,
		`{"tiny":1e-60}`:             "rounded to 0",
		`{"other":1}`:                `field "other"`,
	} {
		if _, err := schema.Decode[arguments]([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %q", input, err, want)
		}
	}
}

func TestADerivedSchemaIsWhatTheDecoderReads(t *testing.T) {
	type arguments struct {
		Host  netip.Addr      `json:"host"`
		Count *big.Int        `json:"count"`
		Any   json.RawMessage `json:"any"`
	}
	source, err := schema.For[arguments]()
	if err != nil {
		t.Fatal(err)
	}
	const given = `{"host":"10.0.0.1","count":90071992547409930000,"any":[1]}`
	normalized, err := compile(t, string(source)).Normalize([]byte(given))
	got, decodeErr := schema.Decode[arguments](normalized)
	if err != nil || decodeErr != nil || got.Count.String() != "90071992547409930000" {
		t.Errorf("got %+v, %v, %v", got, err, decodeErr)
	}

	type Address struct{ City string }
	_, embedded := schema.For[struct {
		Address `json:"address"`
	}]()
	_, quoted := schema.For[struct {
		N []struct {
			N int `json:"n,string"`
		}
	}]()
	if embedded == nil || quoted == nil {
		t.Errorf("a tagged embedded field gave %v, and the string option %v", embedded, quoted)
	}
}

func FuzzNormalize(f *testing.F) {
	compiled := compile(f, order)
	for _, seed := range []string{`{"id":1}`, `{"id":1e400,"price":1e-400}`, `{"id":1,"lines":[{},{"x":[]}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		once, err := compiled.Normalize(input)
		if err != nil {
			if _, coded := errors.AsType[*approval.Error](err); !coded {
				t.Fatalf("%q gave an error without a code: %v", input, err)
			}
			return
		}
		if twice, err := compiled.Normalize(once); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("%q became %q and then %q, %v", input, once, twice, err)
		}
	})
}

func TestARefusedFormatSaysWhatIsMissing(t *testing.T) {
	for _, c := range []struct{ format, value, want string }{
		{format: "date-time", value: "2027-03-01T10:00:00", want: "lacks a time zone, which is Z or an offset (a"},
		{format: "date-time", value: "2027-03-01T10:00:00.123", want: "lacks a time zone"},
		{format: "date-time", value: "2027-03-01T10:00Z", want: "lacks the seconds (a"},
		{format: "date-time", value: "2027-03-01 10:00", want: "a T before the time and the seconds and a time zone"},
		{format: "date-time", value: "2027-03-01", want: "lacks the time of day and a time zone"},
		{format: "date-time", value: "10:00:00Z", want: "lacks the date (a"},
		{format: "date-time", value: "tomorrow", want: "date-time (a valid one is 2030-01-31T14:30:00-03:00)"},
		{format: "time", value: "10:00:00", want: "lacks a time zone"},
		{format: "date", value: "01/03/2027", want: "date (a valid one is 2030-01-31)"},
		{format: "duration", value: "2h", want: "a valid one is P"},
		{format: "period", value: "March", want: "a valid one is 2030"},
		{format: "uri", value: "example.com", want: "a valid one is https:"},
	} {
		compiled := compile(t, `{"properties":{"at":{"format":"`+c.format+`"}}}`)
		_, err := compiled.Normalize([]byte(`{"at":"` + c.value + `"}`))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Fatalf("%s gave %v; want %q", c.value, err, c.want)
		}
		_, example, _ := strings.Cut(strings.TrimSuffix(err.Error(), ")"), "a valid one is ")
		if _, err := compiled.Normalize([]byte(`{"at":"` + example + `"}`)); err != nil {
			t.Errorf("the example %s is refused: %v", example, err)
		}
	}
}

func TestAdoptLenientlyRenamesOnlyWhatDoesNotCompile(t *testing.T) {
	for source, want := range map[string]string{
		`{"properties":{"a":{"type":"string","nullable":true,"format":"int64","mine":1}}}`: "[]",

		`{"properties":{"a":{"items":{"anyOf":[{"pattern":"(?=x)"}]}}}}`: "[[properties a items anyOf 0 pattern]]",
		`{"properties":{"a/b ~%ñ":{"type":"string","default":1}}}`:       "[[properties a/b ~%ñ default]]",
		`{"properties":{"a":{"patternProperties":{"(?=x)":{}}}}}`:        "[[properties a patternProperties]]",

		`{"$schema":"http://json-schema.org/draft-07/schema#","title":"t",
			"patternProperties":{"(?=x)":{},"(?=y)":{}}}`: "[[patternProperties]]",
		`{"properties":{"a":{"$ref":"#/$defs/A"}},"$defs":{"A":{"type":"string","default":1}}}`: "[[$defs A default]]",
	} {
		tree, err := exactjson.Parse([]byte(source))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(schema.AdoptLeniently(tree)); got != want {
			t.Errorf("%s: renamed %s, want %s", source, got, want)
		}
		adopted, err := exactjson.Marshal(tree)
		if err != nil {
			t.Fatal(err)
		}
		after := compile(t, string(adopted)).JSON
		if want == "[]" && string(after) != string(compile(t, source).JSON) {
			t.Errorf("%s became %s, which would cancel its waiting proposals", source, after)
		}
	}
}
