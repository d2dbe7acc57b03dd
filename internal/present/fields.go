package present

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/visto/visto/internal/exactjson"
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

// Excerpt is one short line that tells the entries of a list apart. It leaves things out, so no decision may be
// offered beside it.
func Excerpt(arguments []byte, shape schema.Shape) string {
	var parts []string
	for _, field := range Fields(arguments, shape) {
		words := strings.Fields(visible.Cut(field.Text, excerptLength))
		value := cmp.Or(strings.Join(words, " "), field.Literal, "…")
		parts = append(parts, cmp.Or(field.Title, field.Name)+": "+value)
	}
	whole := strings.Join(parts, " · ")
	if short := visible.Cut(whole, excerptLength); short != whole {
		return short + "…"
	}
	return whole
}
