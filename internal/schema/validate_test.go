package schema_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

// withX returns a schema for the one field x, which is described by the definition f.
func withX(f string, definitions ...string) string {
	definitions = append(definitions, `"f":`+f)
	return `{"properties":{"x":{"$ref":"#/$defs/f"}},"$defs":{` + strings.Join(definitions, ",") + `}}`
}

func filter(combinator, closedBy string) string {
	branch := func(properties string) string {
		return `{"type":"object","required":["op"],"` + closedBy + `":false,"properties":{` + properties + `}}`
	}
	const operands = `"of":{"type":"array","items":{"$ref":"#/$defs/f"}}`
	branches := []string{
		branch(`"op":{"const":"and"},` + operands),
		branch(`"op":{"const":"or"},` + operands),
		branch(`"op":{"const":"not"},` + operands),
		branch(`"op":{"enum":["eq","lt"]},"value":{"type":"integer"}`),
	}
	return withX(`{"` + combinator + `":[` + strings.Join(branches, ",") + `]}`)
}

func nest(depth int, before, leaf, after string) string {
	return strings.Repeat(before, depth) + leaf + strings.Repeat(after, depth)
}

// list joins count texts, in which INDEX stands for the index.
func list(count int, text string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(text, "INDEX", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

// doubling returns a schema in which each of 40 definitions names the next one, written as NEXT, twice.
func doubling(definition, last string) string {
	definitions := []string{`"40":` + last}
	for i := range 40 {
		next := fmt.Sprintf(`"$ref":"#/$defs/%d"`, i+1)
		definitions = append(definitions, fmt.Sprintf(`"%d":%s`, i, strings.ReplaceAll(definition, "NEXT", next)))
	}
	return withX(`{"$ref":"#/$defs/0"}`, definitions...)
}

// signs returns distinct lists that differ only in the signs of their numbers.
func signs(count int) string {
	lists := make([]string, count)
	for i := range lists {
		lists[i] = "[" + strings.NewReplacer("0", "1,", "1", "-1,").Replace(fmt.Sprintf("%012b", i)) + "0]"
	}
	return strings.Join(lists, ",")
}

// A costlyCase is a value for x that takes a naive validator too long. It is valid if want is empty.
type costlyCase struct{ name, schema, x, want string }

const (
	tooComplex = "the limit of 1000000 steps"
	twiceOver  = `{"title":"T","allOf":[
		{"properties":{"a":{"$ref":"#/$defs/f"},"n":{"default":1}}},
		{"properties":{"a":{"$ref":"#/$defs/f"}}}]}`
)

func costlyCases() []costlyCase {
	deep := func(leaf string) string { return nest(15, `{"of":[`, leaf, `],"op":"not"}`) }
	good, bad := deep(`{"op":"eq","value":1}`), deep(`{"op":"eq","value":"1"}`)
	wrongLeaf := `invalid: field "x.` + strings.Repeat("of.0.", 15) + `value": got string, want integer`
	longText := `"` + strings.Repeat("a", 250_000) + `"`
	const recursion = `{"items":{"$ref":"#/$defs/f"}}`
	return []costlyCase{
		{name: "anyOf", schema: filter("anyOf", "additionalProperties"), x: good},
		{name: "oneOf", schema: filter("oneOf", "unevaluatedProperties"), x: good},
		{name: "anyOf with a wrong leaf", schema: filter("anyOf", "additionalProperties"), x: bad, want: wrongLeaf},
		{name: "oneOf with a wrong leaf", schema: filter("oneOf", "additionalProperties"), x: bad, want: wrongLeaf},
		{name: "defaults under allOf", schema: withX(twiceOver), x: nest(30, `{"a":`, `{}`, `}`)},
		{
			name:   "if and not",
			schema: withX(`{"if":` + recursion + `,"then":{"not":{"not":` + recursion + `}}}`),
			x:      nest(30, `[`, `1`, `]`),
		},
		{
			name:   "references that double",
			schema: doubling(`{"allOf":[{NEXT},{NEXT}]}`, `{"type":"string"}`),
			x:      `1`,
			want:   "want string",
		},
		{
			name:   "cycles that double, under not",
			schema: doubling(`{"not":{"allOf":[{NEXT},{NEXT}]}}`, `{"$ref":"#/$defs/0"}`),
			x:      `1`,
			want:   tooComplex,
		},
		{name: "unique items", schema: withX(`{"uniqueItems":true}`), x: "[" + signs(1000) + "]"},
		{
			name:   "a long enum",
			schema: withX(`{"items":{"enum":[` + list(1500, "INDEX") + `]}}`),
			x:      "[" + list(1500, "1499") + "]",
		},
		{
			name:   "a long but fast pattern",
			schema: withX(`{"items":{"pattern":"^.{0,1000}$"}}`),
			x:      "[" + list(50, `"`+strings.Repeat("a", 1000)+`"`) + "]",
		},
		{
			name:   "a long pattern on short texts",
			schema: withX(`{"items":{"pattern":"^[^@]{1,64}@[^@]{1,255}$"}}`),
			x:      "[" + list(3000, `"customer-INDEX@example.com"`) + "]",
		},
		{name: "a slow pattern", schema: withX(`{"pattern":"a{1000}b"}`), x: longText, want: tooComplex},
		{
			name:   "a slow pattern for names",
			schema: withX(`{"patternProperties":{"^a*a{1000}b":{}}}`),
			x:      `{` + longText + `:1}`,
			want:   tooComplex,
		},
		{name: "a regex that expands", schema: withX(`{"format":"regex"}`), x: `"` + list(2000, "a{1000}") + `"`},
		{
			name:   "a regex that is slow to parse",
			schema: withX(`{"format":"regex"}`),
			x:      `"(?i)` + list(9000, `[B-\\x{1E942}]`) + `"`,
			want:   tooComplex,
		},
		{
			name:   "a long default in many items",
			schema: withX(`{"items":{"properties":{"a":{"default":` + longText + `}}}}`),
			x:      "[" + list(5000, "{}") + "]",
			want:   "256 KiB",
		},
		{
			name:   "many faults under a long name",
			schema: withX(`{"additionalProperties":{"items":{"type":"string"}}}`),
			x:      `{"` + strings.Repeat("a", 20_000) + `":[` + list(8000, "1") + `]}`,
			want:   "and at least 96 more",
		},
	}
}

// allocatedBy returns the bytes that a function allocates in all, which bounds both its memory and its work. The tests
// of this package do not run in parallel, so nothing else is counted.
func allocatedBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCostlyArgumentsAreAnsweredWithBoundedWork(t *testing.T) {
	const maxAllocated = 128 << 20
	for _, c := range costlyCases() {
		compiled := compile(t, c.schema)
		var err error
		allocated := allocatedBy(func() { _, err = compiled.Normalize([]byte(`{"x":` + c.x + `}`)) })
		if allocated > maxAllocated {
			t.Errorf("%s allocated %d MiB", c.name, allocated>>20)
		}
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gave %.300v; want %q", c.name, err, c.want)
		}
		if c.want == tooComplex && !errors.Is(err, approval.ErrTooLarge) {
			t.Errorf("%s gave %.300v; want too_large", c.name, err)
		}
	}
}

func TestARecursiveSchemaHasDefaultsAndAShapeAtEveryDepth(t *testing.T) {
	compiled := compile(t, withX(twiceOver))
	got, err := compiled.Normalize([]byte(`{"x":` + nest(30, `{"a":`, `{}`, `}`) + `}`))
	if want := `{"x":` + nest(30, `{"a":`, `{"n":1}`, `,"n":1}`) + `}`; string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	shape := compiled.Shape().Field("x")
	for depth := range 30 {
		if allocated := allocatedBy(func() { shape = shape.Field("a") }); allocated > 1<<20 || shape.Title != "T" {
			t.Fatalf("at depth %d, the title is %q and took %d bytes", depth, shape.Title, allocated)
		}
	}
}

// generator makes small random schemas and values, which share their names so that they often bear on each other.
type generator struct{ *rand.Rand }

func (g generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

var (
	scalars   = strings.Fields(`null true 1 1.0 -1 2.5 "a" "ab" "1" [] {}`)
	composite = strings.Fields(`[V] [V,V] [V,V,V] {"a":V} {"b":V} {"a":V,"b":V} {"a":V,"ab":V}`)
	plain     = strings.Fields(`"type":"object" "type":"array" "type":["integer","string"] "const":1 "const":[1.0]
		"enum":["a",-1,{"a":1},null] "minimum":1 "maximum":1 "exclusiveMinimum":1 "exclusiveMaximum":1 "multipleOf":1
		"minLength":2 "maxLength":1 "pattern":"^a" "format":"date" "required":["a"] "minProperties":2 "maxProperties":1
		"minItems":2 "maxItems":1 "uniqueItems":true "dependentRequired":{"a":["b"]} "dependencies":{"a":["b"]}
		"$ref":"#/$defs/f" "$ref":"#/$defs/g" "$dynamicRef":"#/$defs/g"`)
	applying = strings.Fields(`"not":@ "allOf":[@,@] "anyOf":[@,@] "oneOf":[@,@] "if":@,"then":@,"else":@
		"properties":{"a":@} "properties":{"a":@,"b":@} "patternProperties":{"^a":@} "additionalProperties":@
		"propertyNames":@ "dependentSchemas":{"a":@} "dependencies":{"b":@} "unevaluatedProperties":@
		"unevaluatedProperties":false "items":@ "prefixItems":[@] "contains":@ "unevaluatedItems":@
		"contains":@,"minContains":0,"maxContains":1 "contains":@,"minContains":2 "unevaluatedItems":false`)
)

func (g generator) value(depth int) string {
	if depth == 0 || g.IntN(4) == 0 {
		return g.pick(scalars)
	}
	text := g.pick(composite)
	for range strings.Count(text, "V") {
		text = strings.Replace(text, "V", g.value(depth-1), 1)
	}
	return text
}

// schema returns a schema of the given draft. It uses each keyword once in an object, as strict JSON demands.
func (g generator) schema(depth int, draft string) string {
	if g.IntN(8) == 0 {
		return g.pick([]string{"true", "true", "false"})
	}
	var keywords []string
	used := map[string]bool{}
	for range 1 + g.IntN(depth+1) {
		text := g.pick(plain)
		if depth > 0 && g.IntN(4) > 0 {
			text = g.pick(applying)
		}
		if draft != draft2020 && strings.HasPrefix(text, `"prefixItems"`) {
			text = g.pick([]string{`"items":[@]`, `"items":[@],"additionalItems":@`})
		}
		keyword, _, _ := strings.Cut(text, ":")
		if used[keyword] {
			continue
		}
		used[keyword] = true
		for range strings.Count(text, "@") {
			text = strings.Replace(text, "@", g.schema(depth-1, draft), 1)
		}
		keywords = append(keywords, text)
	}
	return "{" + strings.Join(keywords, ",") + "}"
}

const (
	draft7    = "http://json-schema.org/draft-07/schema#"
	draft2019 = "https://json-schema.org/draft/2019-09/schema"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// compareWithLibrary fails the test if the library's own validator gives another verdict on a value for x. It returns
// how many of the values are valid.
func compareWithLibrary(t *testing.T, source string, values ...string) (valid int) {
	t.Helper()
	compiled := compile(t, source)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("visto:///schema", parse(t, string(compiled.JSON))); err != nil {
		t.Fatal(err)
	}
	library := compiler.MustCompile("visto:///schema")
	for _, x := range values {
		arguments := `{"x":` + x + `}`
		_, got := compiled.Normalize([]byte(arguments))
		want := library.Validate(parse(t, arguments))
		if (got == nil) != (want == nil) {
			t.Fatalf("%s on %s gave %v; the library gives %v", source, arguments, got, want)
		}
		if got == nil {
			valid++
		}
	}
	return valid
}

func parse(t *testing.T, text string) any {
	t.Helper()
	tree, err := exactjson.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestVerdictsAreThoseOfTheLibrary(t *testing.T) {
	const schemas, valuesEach = 150, 20
	g := generator{rand.New(rand.NewPCG(1, 2))}
	valid := 0
	for range schemas {
		draft := g.pick([]string{draft7, draft2019, draft2020, draft2020})
		source := withX(g.schema(2, draft), `"g":`+g.schema(2, draft))
		var values []string
		for range valuesEach {
			values = append(values, g.value(2))
		}
		valid += compareWithLibrary(t, `{"$schema":"`+draft+`",`+source[1:], values...)
	}
	if share := 100 * valid / (schemas * valuesEach); share < 20 || share > 80 {
		t.Errorf("%d%% of the values are valid, so one of the verdicts is hardly tested", share)
	}
}

func TestDynamicReferencesLeadToTheOutermostAnchor(t *testing.T) {
	dynamic := withX(`{"$id":"urn:texts","$ref":"urn:list","$defs":{"a/b":{"$dynamicAnchor":"item","type":"string"}}}`,
		`"list":{"$id":"urn:list","items":{"$dynamicRef":"#item"},"$defs":{"any":{"$dynamicAnchor":"item"}}}`)
	recursive := withX(`{"$id":"urn:short","$recursiveAnchor":true,"$ref":"urn:tree","maxItems":1}`,
		`"tree":{"$id":"urn:tree","$recursiveAnchor":true,"items":{"$recursiveRef":"#"}}`)
	for source, values := range map[string][]string{
		dynamic: {`["a"]`, `[1]`},
		`{"$schema":"` + draft2019 + `",` + recursive[1:]: {`[[1]]`, `[[1,2]]`},
		withX(`{"$ref":"` + draft2020 + `"}`):             {`{"not":{"type":"string"}}`, `{"not":{"type":"text"}}`},
	} {
		if valid := compareWithLibrary(t, source, values...); valid != 1 {
			t.Errorf("%s admits %d of %s; want one", source, valid, values)
		}
	}
}

// BenchmarkNormalize times the costly cases, and large arguments that come near the limit of steps or pass it.
func BenchmarkNormalize(b *testing.B) {
	items := func(schema string) string { return withX(`{"items":` + schema + `}`) }
	each := func(combinator, schema string) string {
		return items(`{"` + combinator + `":[` + list(200, schema) + `]}`)
	}
	zeros := "[" + list(130_000, "0") + "]"
	objects := "[" + list(20_000, `{"a":INDEX}`) + "]"
	fractions := "[" + list(24_000, "INDEXe-400") + "]"
	leaves := `{"op":"or","of":[` + list(10_000, `{"op":"eq","value":INDEX}`) + `]}`
	text := `"` + strings.Repeat("a", 250_000) + `"`
	large := []costlyCase{
		{name: "most numbers", schema: items(`{"type":"integer","minimum":0,"multipleOf":1}`), x: zeros},
		{name: "widest filter", schema: filter("anyOf", "additionalProperties"), x: leaves},
		{name: "unique fractions", schema: withX(`{"uniqueItems":true}`), x: fractions},
		{name: "slowest pattern", schema: withX(`{"pattern":"\\pL{60}b"}`), x: text},
		{name: "longest pattern", schema: withX(`{"pattern":"[a-z]{120}b"}`), x: text},
		{name: "limit by faults", schema: each("allOf", `{"type":"string"}`), x: zeros},
		{name: "limit by numbers", schema: each("allOf", `{"type":"integer","minimum":0}`), x: zeros},
		{name: "limit by fractions", schema: each("allOf", `{"minimum":0.5,"multipleOf":0.3}`), x: fractions},
		{name: "limit by objects", schema: each("oneOf", `{"properties":{"a":{"const":INDEX}}}`), x: objects},
		{name: "limit by defaults", schema: each("allOf", `{"properties":{"a":{"default":1}}}`), x: objects},
		{name: "limit by references", schema: doubling(`{"items":{NEXT},"allOf":[{NEXT}]}`, `{}`), x: zeros},
	}
	for _, c := range append(costlyCases(), large...) {
		b.Run(c.name, func(b *testing.B) {
			compiled := compile(b, c.schema)
			arguments := []byte(`{"x":` + c.x + `}`)
			b.ReportAllocs()
			var err error
			for b.Loop() {
				_, err = compiled.Normalize(arguments)
			}
			b.Logf("%.90v", err)
		})
	}
}
