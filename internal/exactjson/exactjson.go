// Package exactjson reads JSON strictly and writes it in one canonical form:
// RFC 8785, except that every number keeps the digits it was written with.
package exactjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// These limits keep hostile input from making validation slow.
const (
	MaxDepth    = 32
	MaxDigits   = 100
	MaxExponent = 400
)

// Number is a JSON number as it was written.
type Number = json.Number

// A LimitError means that the input is JSON, but past one of the limits.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Parse reads one value as a tree of map[string]any, []any, string, [Number],
// bool and nil. It refuses whatever two parsers might read differently:
// duplicate keys, invalid UTF-8, lone surrogates and trailing text.
func Parse(data []byte) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	value, err := parseValue(decoder)
	if err != nil {
		return nil, explainIn(data, err)
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return value, nil
}

func parseValue(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if decoder.StackDepth() > MaxDepth {
		place := field(decoder.StackPointer())
		return nil, LimitError(fmt.Sprintf("%s is nested deeper than the limit of %d levels", place, MaxDepth))
	}
	switch token.Kind() {
	case '{':
		return parseObject(decoder)
	case '[':
		return parseArray(decoder)
	case '"':
		return token.String(), nil
	case '0':
		number := Number(token.String())
		if !withinBounds(number) {
			message := fmt.Sprintf("%s is past the limit for a number: %d digits and an exponent within ±%d",
				field(decoder.StackPointer()), MaxDigits, MaxExponent)
			return nil, LimitError(message)
		}
		return number, nil
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

func parseObject(decoder *jsontext.Decoder) (any, error) {
	object := map[string]any{}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := parseValue(decoder)
		if err != nil {
			return nil, err
		}
		object[name] = value
	}
	_, err := decoder.ReadToken() // This is the closing brace.
	return object, err
}

func parseArray(decoder *jsontext.Decoder) (any, error) {
	array := []any{}
	for decoder.PeekKind() != ']' {
		item, err := parseValue(decoder)
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	_, err := decoder.ReadToken() // This is the closing bracket.
	return array, err
}

func withinBounds(number Number) bool {
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(string(number)), "e")
	digits := len(mantissa) - strings.Count(mantissa, "-") - strings.Count(mantissa, ".")
	if digits > MaxDigits {
		return false
	}
	if !hasExponent {
		return true
	}
	if len(exponent) > MaxDigits { // Leading zeros can make a small exponent long.
		return false
	}
	power, err := strconv.Atoi(exponent)
	return err == nil && -MaxExponent <= power && power <= MaxExponent
}

var numbersAsWritten = jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(n Number) ([]byte, error) {
	return []byte(n), nil
}))

// Encode writes one of Visto's own structs, with its fields in their order. A field that is tagged omitempty is left
// out only if its Go value is empty. By itself jsonv2 would also leave out raw JSON that is [], {}, "" or null, and so
// lose such facts and outputs.
func Encode(value any, options ...jsonv2.Options) ([]byte, error) {
	return jsonv2.Marshal(value, append(options, omitByGoValue)...)
}

// EncodeText is [Encode] for a caller who needs a string, and saves it a copy.
func EncodeText(value any) (string, error) {
	var text strings.Builder
	err := jsonv2.MarshalWrite(&text, value, omitByGoValue)
	return text.String(), err
}

var omitByGoValue = jsonv1.OmitEmptyWithLegacySemantics(true)

// Marshal writes a value in the canonical form.
func Marshal(value any) ([]byte, error) {
	data, err := Encode(value, numbersAsWritten)
	if err != nil {
		return nil, err
	}
	return Canonical(data)
}

// Canonical rewrites JSON text in the canonical form.
func Canonical(data []byte) ([]byte, error) {
	return jsontext.AppendFormat(nil, data, jsontext.ReorderRawObjects(true))
}

// Quote writes text as a canonical JSON string, with U+FFFD for invalid UTF-8.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // The error only says that invalid UTF-8 was replaced.
	return quoted
}

// Unmarshal fills a struct from JSON, refusing unknown and duplicate fields.
func Unmarshal(data []byte, into any) error {
	return Explain(jsonv2.Unmarshal(data, into, jsonv2.RejectUnknownMembers(true)))
}

// Explain rewords a decoding error for whoever wrote the JSON. Any other error, and nil, is returned as it is.
func Explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("%s is given twice", field(syntax.JSONPointer))
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("the JSON is cut off in %s", field(syntax.JSONPointer))
		}
		return fmt.Errorf("not valid JSON at byte %d, in %s: %w",
			syntax.ByteOffset, field(syntax.JSONPointer), syntax.Err)
	}
	if semantic, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		if errors.Is(err, jsonv2.ErrUnknownName) {
			return fmt.Errorf("%s is not known", field(semantic.JSONPointer))
		}
		if semantic.GoType != nil && semantic.GoType.Kind() == reflect.String {
			return fmt.Errorf("%s must be a string", field(semantic.JSONPointer))
		}
		return fmt.Errorf("%s has the wrong type or form", field(semantic.JSONPointer))
	}
	if errors.Is(err, io.EOF) {
		return errors.New("there is no JSON value")
	}
	return err
}

// hints say how to fix a common mistake, by the byte at which the parser stopped.
var hints = map[byte]string{
	',':  "remove the extra comma",
	'/':  "JSON has no comments",
	'#':  "JSON has no comments",
	'\'': "use double quotes",
}

// explainIn is like [Explain], and adds the line number within text and a hint for a common mistake.
func explainIn(text []byte, err error) error {
	explained := Explain(err)
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || syntax.ByteOffset >= int64(len(text)) {
		return explained
	}
	if bytes.ContainsRune(bytes.TrimSpace(text), '\n') {
		line := bytes.Count(text[:syntax.ByteOffset], []byte("\n")) + 1
		explained = fmt.Errorf("line %d: %w", line, explained)
	}
	hint := hints[text[syntax.ByteOffset]]
	if hint != "" && !errors.Is(err, jsontext.ErrDuplicateName) {
		explained = fmt.Errorf("%w; %s", explained, hint)
	}
	return explained
}

func field(pointer jsontext.Pointer) string {
	return Field(slices.Collect(pointer.Tokens())...)
}

// Field names a place in a value, for a message.
func Field(path ...string) string {
	if len(path) == 0 {
		return "the top level"
	}
	return "field " + string(Quote(strings.Join(path, ".")))
}
