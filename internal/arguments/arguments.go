// Package arguments holds what is required of any action's arguments, whatever its schema.
package arguments

import (
	"errors"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

// Parse reads arguments as a strict JSON object within the limits. Its errors are [*approval.Error], whose text can
// go to the model.
func Parse(given []byte) (map[string]any, error) {
	if err := CheckSize(given); err != nil {
		return nil, err
	}
	tree, err := exactjson.Parse(given)
	if _, pastLimit := errors.AsType[exactjson.LimitError](err); pastLimit {
		return nil, approval.ErrTooLarge.Errorf("the arguments are too large: %v", err)
	}
	if err != nil {
		return nil, Invalid(err)
	}
	switch tree := tree.(type) {
	case map[string]any:
		return tree, nil
	case string:
		return nil, Invalid(errors.New("the top level must be a JSON object, and is a string: parse it first"))
	default:
		return nil, Invalid(errors.New("the top level must be a JSON object"))
	}
}

// CheckSize refuses arguments that are too long.
func CheckSize(given []byte) error {
	if len(given) > approval.MaxArguments {
		return approval.ErrTooLarge.Errorf("the arguments take %d bytes, and the limit is %d KiB",
			len(given), approval.MaxArguments>>10)
	}
	return nil
}

// Invalid returns the error that refuses arguments for the given cause.
func Invalid(cause error) error {
	return approval.ErrInvalidArguments.Errorf("the arguments are invalid: %v", cause)
}
