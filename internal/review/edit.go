package review

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/present"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/visible"
	"github.com/visto/visto/internal/web"
)

const (
	errUnchanged lang.Refusal = "unchanged"
	errBadFields lang.Refusal = "bad_fields"
)

func (p *pages) showEditForm(r *web.Request) error {
	view, err := p.view(r, "")
	if err != nil {
		return err
	}
	if !view.Offers.Edit {
		return r.Redirect(view.Path)
	}
	return p.showInputs(r, view, p.inputs(view, view.Arguments))
}

func (p *pages) showInputs(r *web.Request, view *proposalView, inputs []input) error {
	return r.Show(p.editPage, map[string]any{"View": view, "Inputs": inputs})
}

// inputs returns a control for each editable argument, filled in from one revision's arguments.
func (p *pages) inputs(view *proposalView, arguments []byte) []input {
	values := present.Members(arguments)
	var inputs []input
	for _, name := range view.Editable {
		inputs = append(inputs, newInput(name, values[name], p.shapes[view.Action].Field(name)))
	}
	return inputs
}

// edit starts from the stored bytes of the revision that the form was made from, and replaces only the arguments
// whose text the person changed.
func (p *pages) edit(r *web.Request) error {
	digest := r.Field("digest")
	view, err := p.view(r, digest)
	if err != nil {
		return err
	}
	seen, found := view.Timeline.Revision(digest)
	if !found {
		return approval.ErrStaleDigest.Errorf("no revision has that digest")
	}
	// If the edit is refused, the form comes back as the present revision's, with what was typed.
	form := p.inputs(view, view.Arguments)
	var changed []input
	for i, in := range p.inputs(view, seen.Arguments) {
		name := "field." + in.Name
		if r.HTTP.PostForm.Has(name) && r.Field(name) != in.Text {
			in.set(r.Field(name))
			form[i] = in
			changed = append(changed, in)
		}
	}
	refusal := p.revise(r, view.ID, seen, changed)
	if refusal == nil {
		return r.Redirect(view.Path)
	}
	if !view.Offers.Edit {
		return refusal
	}
	r.Refuse(refusal)
	return p.showInputs(r, view, form)
}

func (p *pages) revise(r *web.Request, id string, seen present.Entry, changed []input) error {
	values := present.Members(seen.Arguments)
	for _, in := range changed {
		switch {
		case in.Problem != "":
			return errBadFields
		case in.value == nil:
			delete(values, in.Name)
		default:
			values[in.Name] = in.value
		}
	}
	arguments, err := exactjson.Marshal(values)
	if err != nil {
		return err
	}
	if bytes.Equal(arguments, seen.Arguments) {
		return errUnchanged // A new revision would void the approvals for nothing.
	}
	_, err = p.gate.Revise(r.Context(), r.Person, id, seen.Digest, arguments)
	return err
}

// The kinds of input. JSON is for whatever the others could not hold exactly.
const (
	asText   = "text"
	asNumber = "number"
	asChoice = "choice"
	asJSON   = "json"
)

// An input is the form's control for one editable argument.
type input struct {
	present.Label
	Kind    string
	Text    string
	Choices []choice
	// Problem is the id of a text that says what is wrong with what was typed. Limit fills its placeholder.
	Problem, Limit string

	shape schema.Shape
	// value is what was typed, as JSON. It is nil if the argument is to be left out.
	value []byte
}

type choice struct{ JSON, Label string }

// newInput returns the control for an argument. The value is nil if the argument is absent.
func newInput(name string, value []byte, shape schema.Shape) input {
	current, _ := exactjson.Parse(value) // An absent value gives nil, as null does.
	text, isText := current.(string)
	number, isNumber := current.(exactjson.Number)
	_, isBoolean := current.(bool)
	choices := shape.Choices
	if choices == nil && (isBoolean || shape.Type == "boolean") {
		choices = []any{true, false}
	}

	in := input{Label: present.LabelOf(name, shape), shape: shape}
	switch {
	case choices != nil:
		in.Kind = asChoice
		in.Text = visible.Line(string(value))
		in.Choices = choicesWith(in.Text, choices)
	case isText && !present.HasHidden(text), current == nil && shape.Type == "string":
		in.Kind = asText
		in.Text = text
	case isNumber, current == nil && (shape.Type == "number" || shape.Type == "integer"):
		in.Kind = asNumber
		in.Text = string(number)
	default:
		in.Kind = asJSON
		in.Text = visible.JSON(value)
	}
	return in
}

// choicesWith always includes the current value, so that the person can leave it alone.
func choicesWith(current string, values []any) []choice {
	var choices []choice
	for _, value := range values {
		encoded, _ := exactjson.Marshal(value) // It came from a schema's JSON, so it encodes.
		text, _ := value.(string)
		label := cmp.Or(text, string(encoded))
		choices = append(choices, choice{JSON: visible.Line(string(encoded)), Label: visible.Line(label)})
	}
	if !slices.ContainsFunc(choices, func(c choice) bool { return c.JSON == current }) {
		choices = slices.Insert(choices, 0, choice{JSON: current, Label: current})
	}
	return choices
}

// set takes what was typed, and notes what is wrong with it.
func (in *input) set(typed string) {
	in.Text = typed
	in.value, in.Problem = in.read(typed)
	if keyword, limit := in.shape.Fault(in.value); keyword != "" {
		in.Problem = "unfit." + keyword
		in.Limit = limit
	}
}

// read turns what was typed into JSON, or into nil to leave the argument out.
func (in *input) read(typed string) (value []byte, problem string) {
	if in.Kind == asText {
		return exactjson.Quote(typed), ""
	}
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return nil, ""
	}
	if in.Kind == asNumber {
		return readNumber(typed)
	}
	if _, err := exactjson.Parse([]byte(typed)); err != nil {
		return nil, "edit.not_json"
	}
	return []byte(typed), ""
}

var (
	ambiguousNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	groupedByCommas = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	groupedByOthers = regexp.MustCompile(`^-?[1-9]\d{0,2}((\.\d{3})+|(\pZ\d{3})+)(,\d+)?$`)
	pointOrSpace    = regexp.MustCompile(`[.\pZ]`)
	// plainNumber captures the sign, and the rest without its leading zeros.
	plainNumber = regexp.MustCompile(`^(-?)0*(\d+(\.\d+)?([eE][-+]?\d+)?)$`)
)

// readNumber takes a decimal point or comma, and separators of thousands. It refuses 1,234 and 1.234, since one
// reader takes each to be a thousand times what another does.
func readNumber(typed string) (value []byte, problem string) {
	typed = strings.Replace(typed, "−", "-", 1)
	typed = strings.TrimPrefix(typed, "+")
	switch {
	case ambiguousNumber.MatchString(typed):
		return nil, "edit.ambiguous_number"
	case groupedByCommas.MatchString(typed):
		typed = strings.ReplaceAll(typed, ",", "")
	case groupedByOthers.MatchString(typed):
		typed = pointOrSpace.ReplaceAllString(typed, "")
	}
	parts := plainNumber.FindStringSubmatch(strings.Replace(typed, ",", ".", 1))
	if parts == nil {
		return nil, "edit.not_a_number"
	}
	number := []byte(parts[1] + parts[2])
	if _, err := exactjson.Parse(number); err != nil { // It is out of range.
		return nil, "edit.not_a_number"
	}
	return number, ""
}
