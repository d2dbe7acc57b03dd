package visto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/runqueue"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/secret"
)

// An Action is something that a model may propose. Make one with [NewAction],
// or fill in the fields to give your own JSON Schema.
//
// Changing Schema, Target, Version or Timeout cancels the action's proposals that
// have not started. That includes the labels in Schema, which approvers read.
// A change of Approval keeps them, and voids their approvals.
type Action struct {
	Name        string
	Description string
	// Schema describes an object. Top-level fields that it does not declare
	// are refused, unless it allows them.
	Schema json.RawMessage
	// SkipDefaults leaves out the fields that the model left out. Otherwise the
	// schema's defaults are filled in, and approvers are told which.
	SkipDefaults bool
	Approval     approval.Policy
	// Target tells the approver what the action acts on.
	Target string
	// Version is any text. Change it when Run comes to mean something else.
	Version string
	// Timeout is how long a run may take before its outcome is unknown:
	// 30 seconds if zero, or 5 minutes without Run.
	Timeout time.Duration
	// Concurrency is how many calls of Run each gate has under way at once: any
	// number if zero. Other proposals stay approved, and start oldest first.
	Concurrency int
	// Run performs an approved call, and its result is stored as JSON. An
	// error or a panic leaves the outcome unknown, unless [NoEffect] marks it.
	// The model is told the error's text. If Run is nil, the proposer claims
	// the action and performs it.
	Run func(ctx context.Context, call Call[json.RawMessage]) (any, error)
	// Facts, if set, looks up what an approver needs to judge the arguments, and
	// changes nothing. It is asked again just before the start: a different
	// answer voids the approval, and an error puts the start off. For arguments
	// that name nothing, return an [approval.ErrInvalidArguments]. The model
	// is told any error's text, and the call has no Digest.
	Facts func(ctx context.Context, call Call[json.RawMessage]) (any, error)

	// fits refuses arguments that the Go type given to NewAction cannot hold exactly.
	fits func(arguments []byte) error
	// invalid is what NewAction found wrong with that type. Open reports it.
	invalid error
}

// A Call is one approved proposal, handed to the function that performs it.
type Call[Arguments any] struct {
	// ID is the proposal's. Pass it downstream as an idempotency key.
	ID        string
	Digest    string
	Proposer  string
	Scope     string
	Arguments Arguments
}

// NewAction returns an action whose schema comes from the struct Arguments, as
// encoding/json reads it. A field is required unless it is tagged omitempty or
// omitzero, and its jsonschema tag is its description. A number that its field
// would round is refused; a json.Number keeps every digit.
func NewAction[Arguments, Output any](
	name, description string, run func(context.Context, Call[Arguments]) (Output, error),
) Action {
	action := Action{Name: name, Description: description}
	action.Schema, action.invalid = schema.For[Arguments]()
	action.fits = func(arguments []byte) error {
		_, err := schema.Decode[Arguments](arguments)
		return err
	}
	if run == nil {
		return action
	}
	action.Run = func(ctx context.Context, call Call[json.RawMessage]) (any, error) {
		arguments, err := schema.Decode[Arguments](call.Arguments)
		if err != nil {
			return nil, NoEffect(err)
		}
		output, err := run(ctx, Call[Arguments]{
			ID:        call.ID,
			Digest:    call.Digest,
			Proposer:  call.Proposer,
			Scope:     call.Scope,
			Arguments: arguments,
		})
		if err != nil {
			return nil, err
		}
		return output, nil
	}
	return action
}

// NoEffect marks an action's error as certain to have changed nothing, so that
// the proposal is failed and not unknown.
func NoEffect(err error) error {
	if err == nil {
		return nil
	}
	return noEffect{err}
}

type noEffect struct{ error }

func (e noEffect) Unwrap() error { return e.error }

// hadNoEffect does not look into joined errors, where the mark may stand
// beside the error of a step that did act.
func hadNoEffect(err error) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		if _, marked := err.(noEffect); marked { //nolint:errorlint // errors.As would look into joined errors
			return true
		}
	}
	return false
}

// A catalog is the listed actions, checked and compiled. It does not change once the gate is open.
type catalog struct {
	// names are in the order in which the actions were listed.
	names       []string
	actions     map[string]Action
	schemas     map[string]*schema.Schema
	definitions map[string]lifecycle.Definition
	queues      map[string]*runqueue.Queue
	// configuration is the definitions as they are logged, and compared with those of other gates.
	configuration lifecycle.Configuration
}

func newCatalog(actions []Action, budgets []approval.Budget, secrets *secret.Set) (catalog, error) {
	if err := checkBudgets(budgets, actions, secrets); err != nil {
		return catalog{}, err
	}
	c := catalog{
		actions:     map[string]Action{},
		schemas:     map[string]*schema.Schema{},
		definitions: map[string]lifecycle.Definition{},
		queues:      map[string]*runqueue.Queue{},
	}
	var texts []lifecycle.ActionText
	for _, action := range actions {
		if err := c.add(action, budgets, secrets); err != nil {
			return catalog{}, fmt.Errorf("action %q: %w", action.Name, err)
		}
		definition := c.definitions[action.Name]
		text, err := definition.Text()
		if err != nil {
			return catalog{}, err
		}
		// A rule may quote a secret.
		text, err = scrubJSON(text, secrets)
		if err != nil {
			text = exactjson.Quote("the definition cannot be shown: " + err.Error())
		}
		texts = append(texts, lifecycle.ActionText{Name: action.Name, Hash: definition.FullHash, Text: text})
	}
	c.configuration = lifecycle.NewConfiguration(texts)
	return c, nil
}

func (c *catalog) add(action Action, budgets []approval.Budget, secrets *secret.Set) error {
	if slices.Contains(c.names, action.Name) {
		return errors.New("it is listed twice")
	}
	if action.invalid != nil {
		return action.invalid
	}
	if action.Concurrency < 0 {
		return errors.New("its Concurrency is negative")
	}
	compiled, err := schema.Compile(action.Schema)
	if err != nil {
		return fmt.Errorf("its schema: %w", err)
	}
	compiled.SkipDefaults = action.SkipDefaults
	// `visto check` opens no gate, so define in internal/cli has to list the same fields.
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name:        action.Name,
		Description: action.Description,
		Schema:      compiled.JSON,
		Target:      action.Target,
		Version:     action.Version,
		Claimable:   action.Run == nil,
		Timeout:     action.Timeout,
		Policy:      action.Approval,
		HasFacts:    action.Facts != nil,
		Budgets:     budgets,
	})
	if err != nil {
		return err
	}
	if err := checkFields(definition, compiled); err != nil {
		return err
	}
	shown := []string{definition.Description, definition.Target, string(definition.Schema)}
	if secrets.In(strings.Join(shown, "\n")) {
		return errors.New("its description, target or schema holds a secret, which approvers would see")
	}
	c.names = append(c.names, action.Name)
	c.actions[action.Name] = action
	c.schemas[action.Name] = compiled
	c.definitions[action.Name] = definition
	c.queues[action.Name] = runqueue.New(action.Concurrency)
	return nil
}

// checkBudgets refuses a misspelt action, which the budget would then not limit.
func checkBudgets(budgets []approval.Budget, actions []Action, secrets *secret.Set) error {
	names := map[string]bool{}
	for _, budget := range budgets {
		if err := lifecycle.CheckBudget(budget); err != nil {
			return fmt.Errorf("budget %q: %w", budget.Name, err)
		}
		if secrets.In(budget.Name + "\n" + budget.Over.Deny) {
			return errors.New("a budget's name, or its reason for denying, holds a secret")
		}
		if names[budget.Name] {
			return fmt.Errorf("budget %q: it is listed twice", budget.Name)
		}
		names[budget.Name] = true
		for _, name := range budget.Actions {
			if !slices.ContainsFunc(actions, func(action Action) bool { return action.Name == name }) {
				return fmt.Errorf("budget %q: %q is not a listed action", budget.Name, name)
			}
		}
	}
	return nil
}

// checkFields refuses a policy that names an argument which the schema rules out. A misspelt rule would never apply.
func checkFields(definition lifecycle.Definition, compiled *schema.Schema) error {
	editable, named := definition.Fields()
	if err := compiled.CheckDeclared(editable...); err != nil {
		return err
	}
	for _, use := range named {
		if err := compiled.CheckPossible(use.Path, use.Literal, use.Equal); err != nil {
			return err
		}
	}
	return nil
}

// Actions returns what the caller may propose, with the schemas as enforced.
func (g *Gate) Actions(by approval.Principal) []approval.Action {
	actions := []approval.Action{}
	for _, name := range g.names {
		if !lifecycle.MayPropose(by, name) {
			continue
		}
		definition := g.definitions[name]
		actions = append(actions, approval.Action{
			Name:        name,
			Description: definition.Description,
			Schema:      slices.Clone(definition.Schema),
			Claimable:   definition.Claimable,
		})
	}
	return actions
}

// Tools is [Gate.Actions] as the tools of an OpenAI-style chat request.
func (g *Gate) Tools(by approval.Principal) []approval.Tool { return approval.Tools(g.Actions(by)) }
