package present

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/visible"
)

// A Label names a value. Title and Description come from the action's schema, and may be empty.
type Label struct{ Name, Title, Description string }

// LabelOf returns the label of the value that has a name and a shape.
func LabelOf(name string, shape schema.Shape) Label {
	return Label{Name: name, Title: shape.Title, Description: shape.Description}
}

// A Field is one value of a proposal, for reading. One of Text, Literal and Fields holds the value, unless it is the
// empty text.
type Field struct {
	Label
	Text    string
	Literal string // a number, true, false, null, [] or {}
	Fields  []Field

	// Word is shown in place of the Literal true, false or null. Note is shown beside a number that could be misread.
	// Only the fields of a [View] have them.
	Word, Note string
	// Level is set, counting from 1, for a field that lies too deep to be indented any further.
	Level int
}

// Plain returns a value that has no Fields as one text.
func (f Field) Plain() string {
	if f.Note != "" {
		return f.Literal + " (" + f.Note + ")"
	}
	return cmp.Or(f.Word, f.Literal, f.Text)
}

// Direction is that of the field's text: "ltr" or "rtl".
func (f Field) Direction() string { return visible.Direction(f.Text) }

// IsShort reports whether the value fits beside its label.
func (f Field) IsShort() bool {
	const longest = 24
	return f.Fields == nil && len(f.Text) <= longest && !strings.Contains(f.Text, "\n")
}

// indentedLevels is how many levels of nesting leave room for a value on a phone.
const indentedLevels = 3

// describe fills in the Word, Note and Level of a field that is at some level, and of all the fields within it.
func describe(words lang.Words, field Field, level int) Field {
	field.Word = wordFor(words, field.Literal)
	field.Note = NumberNote(words, field.Literal)
	if level > indentedLevels {
		field.Level = level
	}
	for i, child := range field.Fields {
		field.Fields[i] = describe(words, child, level+1)
	}
	return field
}

func wordFor(words lang.Words, literal string) string {
	if literal == "true" || literal == "false" || literal == "null" {
		return words.Say("value." + literal)
	}
	return ""
}

// Literal returns a JSON value as a person reads it, with true, false and null as words. A text keeps its quotes.
func Literal(words lang.Words, literal string) string {
	return cmp.Or(wordFor(words, literal), Number(literal))
}

// looksGrouped matches a number whose decimal point many readers take for a separator of thousands.
var looksGrouped = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// withoutThreeDecimals writes such a number with fewer decimals or with more, which nobody takes for thousands.
func withoutThreeDecimals(digits string) string {
	if !strings.HasSuffix(digits, "0") {
		return digits + "0"
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

// Number returns a number's exact digits and, if they could be misread, a form that cannot, as in "12.500 (= 12.5)".
func Number(digits string) string {
	if !looksGrouped.MatchString(digits) {
		return digits
	}
	return digits + " (= " + withoutThreeDecimals(digits) + ")"
}

// NumberNote says how to read a number such as 12.500. It is empty for a number that cannot be misread.
func NumberNote(words lang.Words, digits string) string {
	if !looksGrouped.MatchString(digits) {
		return ""
	}
	local := strings.Replace(withoutThreeDecimals(digits), ".", words.Say("value.decimal_mark"), 1)
	return words.Say("value.decimals", "Number", local)
}

// numberNotes returns the numbers among the fields that have a Note, each with it.
func numberNotes(fields []Field) []string {
	var notes []string
	for _, field := range fields {
		if field.Note != "" {
			notes = append(notes, field.Plain())
		}
		notes = append(notes, numberNotes(field.Fields)...)
	}
	return notes
}

// Fields returns the arguments in the schema's order. The schema only adds labels: what it does not declare is shown
// all the same.
func Fields(arguments []byte, shape schema.Shape) []Field {
	return parseField(arguments, shape).Fields
}

func parseField(value []byte, shape schema.Shape) Field {
	tree, err := exactjson.Parse(value)
	if err != nil {
		// A damaged record is still shown whole.
		return Field{Fields: []Field{{Text: string(value)}}}
	}
	return newField("", tree, shape)
}

func newField(name string, value any, shape schema.Shape) Field {
	field := Field{Label: LabelOf(name, shape)}
	switch value := value.(type) {
	case string:
		field.Text = value
		return field
	case map[string]any:
		names := slices.Collect(maps.Keys(value))
		for _, name := range shape.Order(names) {
			field.Fields = append(field.Fields, newField(name, value[name], shape.Field(name)))
		}
	case []any:
		for i, item := range value {
			field.Fields = append(field.Fields, newField(strconv.Itoa(i+1), item, shape.Item(i)))
		}
	}
	if len(field.Fields) == 0 {
		literal, _ := exactjson.Marshal(value) // A parsed tree always encodes.
		field.Literal = string(literal)
	}
	return field
}

// Members returns the exact bytes of each member of a JSON object. For anything else, the map is empty.
func Members(object []byte) map[string]json.RawMessage {
	var members map[string]json.RawMessage
	err := exactjson.Unmarshal(object, &members)
	if err != nil || members == nil {
		return map[string]json.RawMessage{}
	}
	return members
}

// HasHidden reports whether a text has a character that is normally invisible.
func HasHidden(text string) bool {
	return slices.ContainsFunc(visible.Pieces(text), func(piece visible.Piece) bool { return piece.Text == "" })
}

func anyHidden(fields []Field) bool {
	for _, field := range fields {
		if HasHidden(field.Name) || HasHidden(field.Text) || anyHidden(field.Fields) {
			return true
		}
	}
	return false
}

const excerptLength = 160

// Summary is one short line that tells the entries of a list apart. It leaves things out, so no decision may be
// offered beside it.
func Summary(words lang.Words, arguments []byte, shape schema.Shape) string {
	var parts []string
	for _, field := range Fields(arguments, shape) {
		text := strings.Join(strings.Fields(visible.Cut(field.Text, excerptLength)), " ")
		value := cmp.Or(text, Literal(words, field.Literal), "…")
		parts = append(parts, cmp.Or(field.Title, field.Name)+": "+value)
	}
	whole := strings.Join(parts, " · ")
	if short := visible.Cut(whole, excerptLength); short != whole {
		return short + "…"
	}
	return whole
}
