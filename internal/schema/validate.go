package schema

import (
	"crypto/sha256"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// This file applies a schema's subschemas to a value. The library can do that too, but it cannot be stopped, and it
// repeats its work for every alternative that leads to the same $ref, which takes exponential time and memory on a
// recursive schema. Here it checks only the keywords in plainKeywords. A test holds the two to the same verdicts.

// A validator checks one value.
type validator struct {
	nodes  map[*jsonschema.Schema]*node
	budget *budget
	// results has the result of each $ref that was followed. Only a $ref lets two paths lead to the same subschema.
	results map[resultKey]result
	// cycles counts the references that led back to themselves.
	cycles int
}

type resultKey struct {
	schema *jsonschema.Schema
	value  *value
	scope  *scope
	tracks bool
}

// A result is what one subschema says about one value.
type result struct {
	failure *failure // It is nil if the value is valid.
	// evaluated says which members or items were checked. It is nil unless an "unevaluated" keyword needs to know.
	evaluated []bool
}

// A check is one subschema being applied to one value.
type check struct {
	*validator
	result
	schema *jsonschema.Schema
	value  *value
	scope  *scope
	outer  *check // It is the enclosing check of the same value, if there is one.
}

// validate returns why a value does not fit a part of the schema, or nil if it fits.
func (s *Schema) validate(part *jsonschema.Schema, tree any, budget *budget) (*failure, error) {
	v := &validator{nodes: s.nodes, budget: budget, results: map[resultKey]result{}}
	found := v.apply(part, newValue(tree, nil, ""), nil, nil)
	// A result means nothing once the budget is spent, since "not" turns an abandoned check into a success.
	if budget.isSpent() {
		return nil, errTooManySteps
	}
	return found.failure, nil
}

func (v *validator) apply(schema *jsonschema.Schema, value *value, scope *scope, outer *check) result {
	node := v.nodes[schema]
	if !v.budget.spend(node.cost(value) + scope.length()) {
		return result{}
	}
	c := check{validator: v, schema: schema, value: value, scope: scope.enter(node), outer: outer}
	hasUnevaluated := schema.UnevaluatedProperties != nil || schema.UnevaluatedItems != nil
	if hasUnevaluated || (outer != nil && outer.evaluated != nil) {
		c.evaluated = make([]bool, len(value.children))
	}
	c.run(node)
	return c.result
}

func (c *check) run(node *node) {
	if c.isCycle() {
		c.cycles++
		c.fail(&kind.RefCycle{URL: c.schema.Location})
		return
	}
	faults, isFinal := node.check(c.value)
	if !isFinal && c.schema.Ref != nil {
		c.require(c.follow(c.schema.Ref))
	}
	for _, fault := range faults {
		c.fail(fault)
	}
	ignoresOtherKeywords := c.schema.Ref != nil && c.schema.DraftVersion < 2019
	if isFinal || ignoresOtherKeywords {
		return
	}
	if c.schema.RecursiveRef != nil {
		c.require(c.follow(c.scope.recursiveTarget(c.schema.RecursiveRef)))
	}
	if c.schema.DynamicRef != nil {
		c.require(c.follow(c.scope.dynamicTarget(c.schema.DynamicRef)))
	}
	c.checkCombinations()
	switch object := c.value.tree.(type) {
	case map[string]any:
		c.checkDependents(node, object)
		c.checkMembers(node)
		c.checkUnevaluated(c.schema.UnevaluatedProperties)
	case []any:
		c.checkItems()
		c.checkUnique()
		c.checkContains()
		c.checkUnevaluated(c.schema.UnevaluatedItems)
	}
}

// isCycle reports whether references have led back to a subschema without moving on to another value.
func (c *check) isCycle() bool {
	for outer := c.outer; outer != nil; outer = outer.outer {
		c.budget.spend(1)
		if outer.schema == c.schema {
			return true
		}
	}
	return false
}

// try applies another subschema to the same value.
func (c *check) try(schema *jsonschema.Schema) result {
	return c.apply(schema, c.value, c.scope, c)
}

// follow is like try for the target of a reference, and does the work only once.
func (c *check) follow(target *jsonschema.Schema) result {
	key := resultKey{schema: target, value: c.value, scope: c.scope, tracks: c.evaluated != nil}
	if known, ok := c.results[key]; ok {
		return known
	}
	cycles := c.cycles
	found := c.try(target)
	if c.cycles == cycles { // The result of a cycle depends on where the cycle was entered.
		c.budget.spend(stepCost)
		c.results[key] = found
	}
	return found
}

// accept reports whether a result for the same value is valid. If so, what it evaluated counts for this check too.
func (c *check) accept(other result) bool {
	if other.failure != nil {
		return false
	}
	for i, isEvaluated := range other.evaluated {
		if isEvaluated {
			c.markEvaluated(i)
		}
	}
	return true
}

// require fails the check unless a result for the same value is valid.
func (c *check) require(other result) {
	if !c.accept(other) {
		c.add(other.failure)
	}
}

// requireChild fails the check unless a member or item fits a subschema.
func (c *check) requireChild(index int, schema *jsonschema.Schema) {
	c.markEvaluated(index)
	c.add(c.apply(schema, c.value.children[index], c.scope, nil).failure)
}

func (c *check) markEvaluated(index int) {
	if c.evaluated != nil {
		c.evaluated[index] = true
	}
}

func (c *check) fail(fault jsonschema.ErrorKind) {
	c.budget.spend(stepCost)
	c.add(newFailure(c.value, fault))
}

func (c *check) add(cause *failure) {
	c.failure = c.failure.with(cause)
}

func (c *check) checkCombinations() {
	if c.schema.Not != nil && c.try(c.schema.Not).failure == nil {
		c.fail(&kind.Not{})
	}
	for _, part := range c.schema.AllOf {
		c.require(c.try(part))
	}
	c.checkAnyOf()
	c.checkOneOf()
	if c.schema.If == nil {
		return
	}
	branch := c.schema.Else
	if c.accept(c.try(c.schema.If)) {
		branch = c.schema.Then
	}
	if branch != nil {
		c.require(c.try(branch))
	}
}

func (c *check) checkAnyOf() {
	var failures []*failure
	for _, alternative := range c.schema.AnyOf {
		found := c.try(alternative)
		if !c.accept(found) {
			failures = append(failures, found.failure)
			continue
		}
		if !slices.Contains(c.evaluated, false) {
			return // A later alternative matters only for what else it evaluates.
		}
	}
	if len(failures) == len(c.schema.AnyOf) {
		c.add(closest(failures, c.value))
	}
}

func (c *check) checkOneOf() {
	var failures []*failure
	var matched []int
	for i, alternative := range c.schema.OneOf {
		found := c.try(alternative)
		if !c.accept(found) {
			failures = append(failures, found.failure)
			continue
		}
		matched = append(matched, i)
		if len(matched) > 1 {
			c.fail(&kind.OneOf{Subschemas: matched})
			return
		}
	}
	if len(matched) == 0 {
		c.add(closest(failures, c.value))
	}
}

func (c *check) checkDependents(node *node, object map[string]any) {
	for _, dependent := range node.dependents {
		if _, given := object[dependent.name]; given {
			c.require(c.try(dependent.schema))
		}
	}
}

func (c *check) checkMembers(node *node) {
	for i, member := range c.value.children {
		if c.budget.isSpent() {
			return
		}
		property, declared := c.schema.Properties[member.name]
		if declared {
			c.requireChild(i, property)
		}
		for _, pattern := range node.patternProperties {
			if c.budget.spend(stepCost/4+pattern.cost(member.name)) && pattern.MatchString(member.name) {
				declared = true
				c.requireChild(i, pattern.schema)
			}
		}
		if !declared {
			c.checkAdditional(i)
		}
		if c.schema.PropertyNames != nil {
			c.checkName(member)
		}
	}
}

func (c *check) checkName(member *value) {
	// The name is a new value each time, so its digest may have to be computed again.
	c.budget.spend(stepCost + len(member.name))
	name := newValue(member.name, nil, "")
	if c.apply(c.schema.PropertyNames, name, nil, nil).failure != nil {
		c.add(newFailure(member, &kind.PropertyNames{Property: member.name}))
	}
}

func (c *check) checkAdditional(index int) {
	switch additional := c.schema.AdditionalProperties.(type) {
	case *jsonschema.Schema:
		c.requireChild(index, additional)
	case bool:
		c.markEvaluated(index)
		if !additional {
			c.budget.spend(stepCost / 2)
			c.add(newFailure(c.value.children[index], &kind.FalseSchema{}))
		}
	}
}

func (c *check) checkItems() {
	// Drafts before 2020 give a list of schemas in "items", and the schema of the rest in "additionalItems".
	listed, _ := c.schema.Items.([]*jsonschema.Schema)
	rest, _ := c.schema.AdditionalItems.(*jsonschema.Schema)
	for i := range c.value.children {
		schema := itemSchema(c.schema, i)
		switch {
		case schema != nil:
			c.requireChild(i, schema)
		case i < len(listed):
			c.requireChild(i, listed[i])
		case rest != nil:
			c.requireChild(i, rest)
		case c.schema.AdditionalItems == true:
			c.markEvaluated(i)
		case c.schema.AdditionalItems == false:
			c.fail(&kind.AdditionalItems{Count: len(c.value.children) - i})
			return
		}
	}
}

// checkUnique compares digests. The library's own hash ignores signs, so lists of 1 and -1 take it quadratic time.
func (c *check) checkUnique() {
	if !c.schema.UniqueItems || !c.budget.spend(len(c.value.children)*stepCost/4) {
		return
	}
	seen := map[[sha256.Size]byte]int{}
	for i, item := range c.value.children {
		if earlier, isRepeated := seen[item.digest()]; isRepeated {
			c.fail(&kind.UniqueItems{Duplicates: [2]int{earlier, i}})
			return
		}
		seen[item.digest()] = i
	}
}

func (c *check) checkContains() {
	if c.schema.Contains == nil {
		return
	}
	var matched []int
	for i, item := range c.value.children {
		if c.apply(c.schema.Contains, item, c.scope, nil).failure != nil {
			continue
		}
		matched = append(matched, i)
		if c.schema.DraftVersion >= 2020 {
			c.markEvaluated(i)
		}
	}
	least, most := c.schema.MinContains, c.schema.MaxContains
	if least == nil && len(matched) == 0 {
		c.fail(&kind.Contains{})
	}
	if least != nil && len(matched) < *least {
		c.fail(&kind.MinContains{Got: matched, Want: *least})
	}
	if most != nil && len(matched) > *most {
		c.fail(&kind.MaxContains{Got: matched, Want: *most})
	}
}

func (c *check) checkUnevaluated(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	for i, isEvaluated := range c.evaluated {
		if !isEvaluated {
			c.requireChild(i, schema)
		}
	}
}
