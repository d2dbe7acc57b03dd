package schema

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/visto/visto/internal/exactjson"
)

// For derives a schema from a Go type.
func For[T any]() ([]byte, error) {
	if reflect.TypeFor[T]().Kind() == reflect.Pointer {
		return nil, errors.New("its arguments must be a struct, not a pointer to one")
	}
	special := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.Number](): {Type: "number"},
		reflect.TypeFor[big.Int]():     {Type: "integer"},
		reflect.TypeFor[time.Time]():   {Type: "string", Format: "date-time"},
		reflect.TypeFor[[]byte]():      {Type: "string", ContentEncoding: "base64"},
	}
	if err := findSpecialTypes(reflect.TypeFor[T](), special, map[reflect.Type]bool{}); err != nil {
		return nil, err
	}
	derived, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: special})
	if err != nil {
		return nil, err
	}
	return json.Marshal(derived)
}

// findSpecialTypes walks t for the types that encoding/json does not decode field by field, which the derived schema
// would describe wrongly. It adds a schema for each to special, or returns an error if there can be none.
func findSpecialTypes(t reflect.Type, special map[reflect.Type]*jsonschema.Schema, seen map[reflect.Type]bool) error {
	if seen[t] || special[t] != nil {
		return nil
	}
	seen[t] = true
	switch {
	case t.Kind() == reflect.Pointer:
		return findSpecialTypes(t.Elem(), special, seen)
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		special[t] = &jsonschema.Schema{}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		special[t] = &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map:
		return findSpecialTypes(t.Elem(), special, seen)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if isIgnored(field) {
				continue
			}
			if hasUnsupportedTag(field) {
				return fmt.Errorf("no schema can be derived for %s.%s: "+
					`use neither the "string" option, nor a tag on an embedded field`, t, field.Name)
			}
			if err := findSpecialTypes(field.Type, special, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// isIgnored reports whether encoding/json skips the field.
func isIgnored(field reflect.StructField) bool {
	return field.Tag.Get("json") == "-" || (!field.IsExported() && !field.Anonymous)
}

func hasUnsupportedTag(field reflect.StructField) bool {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if field.Anonymous && name != "" {
		return true
	}
	return slices.Contains(strings.Split(options, ","), "string")
}

// Decode reads normalised arguments into a Go type, unless that would drop a field or change a number.
func Decode[T any](arguments []byte) (T, error) {
	value, err := decode[T](arguments)
	if err != nil {
		return value, explainDecoding[T](arguments, err)
	}
	// Encoding the value again shows whether its type rounded a number that the approver saw.
	encoded, err := json.Marshal(&value)
	if err != nil {
		return value, err
	}
	shown, err := exactjson.Parse(arguments)
	if err != nil {
		return value, err
	}
	decoded, err := exactjson.Parse(encoded)
	if err != nil {
		return value, err
	}
	return value, checkNumbers(shown, decoded)
}

// decode uses encoding/json, since T is the application's type and was written for that package.
func decode[T any](arguments []byte) (value T, err error) {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&value)
	return value, err
}

// explainDecoding adds the field's name to a decoding error. An error from a type's own UnmarshalJSON does not say
// where it arose, so each member is decoded alone until one fails.
func explainDecoding[T any](arguments []byte, err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s does not fit in %s", exactjson.Field(mismatch.Field), mismatch.Value, mismatch.Type)
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(arguments, &members) // If there are no members, err is returned as it is.
	for _, name := range slices.Sorted(maps.Keys(members)) {
		alone := fmt.Appendf(nil, "{%s:%s}", exactjson.Quote(name), members[name])
		if _, err := decode[T](alone); err != nil {
			return fmt.Errorf("%s: %w", exactjson.Field(name), err)
		}
	}
	return err
}

// checkNumbers returns an error if a number in shown has another value at the same place in decoded.
func checkNumbers(shown, decoded any, path ...string) error {
	switch shown := shown.(type) {
	case map[string]any:
		object, isObject := decoded.(map[string]any)
		for name, member := range shown {
			kept, present := object[name]
			if isObject && !present { // The encoder left it out as empty, so a number there became zero.
				kept = exactjson.Number("0")
			}
			if err := checkNumbers(member, kept, append(path, name)...); err != nil {
				return err
			}
		}
	case []any:
		array, _ := decoded.([]any)
		for i := range min(len(shown), len(array)) {
			if err := checkNumbers(shown[i], array[i], append(path, strconv.Itoa(i))...); err != nil {
				return err
			}
		}
	case exactjson.Number:
		if number, ok := decoded.(exactjson.Number); ok && toRational(shown).Cmp(toRational(number)) != 0 {
			return fmt.Errorf("%s: %s would be rounded to %s", exactjson.Field(path...), shown, number)
		}
	}
	return nil
}

func toRational(number exactjson.Number) *big.Rat {
	value, _ := new(big.Rat).SetString(string(number)) // exactjson.Parse has checked its form and size.
	return value
}
