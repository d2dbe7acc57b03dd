// Package policy chooses what an action's rules require of one request, and evaluates what it takes from a budget.
// It has no I/O, clock or randomness, and a rule's cost is bounded.
package policy

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/visto/visto/approval"
)

// Match returns the number, counted from 1, of the first rule that holds, or 0 if none does. It tries every rule, so
// one that denies or cannot be evaluated refuses the proposal wherever it stands in the list.
func Match(rules []approval.Rule, conditions []Expression, input Input) (int, error) {
	first := 0
	var failure error // It is returned only after the loop, since a later rule's denial gives the better reason.
	for i, rule := range rules {
		number := i + 1
		holds, err := conditions[i].holds(input)
		if err != nil && failure == nil {
			failure = approval.ErrDeniedByRule.Errorf("rule %d could not be evaluated, so the proposal is refused: %s",
				number, err)
		}
		if !holds {
			continue
		}
		if rule.Deny != "" {
			return 0, approval.ErrDeniedByRule.Errorf("rule %d refuses it, and no person was asked: %s",
				number, rule.Deny)
		}
		if first == 0 {
			first = number
		}
	}
	return first, failure
}

// Under returns the policy as changed by the rule with the number that [Match] gave. With 0 it is unchanged.
func Under(policy approval.Policy, number int) approval.Policy {
	if number < 1 || number > len(policy.Rules) {
		return policy
	}
	rule := policy.Rules[number-1]
	if asksForPeople(rule) {
		policy.Exempt = false
	}
	if len(rule.Groups) > 0 {
		policy.Groups = rule.Groups
	}
	if rule.Editable != nil {
		policy.Editable = rule.Editable
	}
	if rule.Passkey != nil {
		policy.Passkey = *rule.Passkey
	}
	if rule.Required != nil {
		policy.Exempt = !*rule.Required
	}
	policy.Quorum = cmp.Or(rule.Quorum, policy.Quorum)
	policy.DecideWithin = cmp.Or(rule.DecideWithin, policy.DecideWithin)
	policy.RunWithin = cmp.Or(rule.RunWithin, policy.RunWithin)
	return policy
}

// CheckOutcome refuses a rule that says nothing, or two things that cannot both hold.
func CheckOutcome(rule approval.Rule) error {
	denies := rule.Deny != ""
	if denies == changesPolicy(rule) { // A rule must do exactly one of the two.
		return errors.New("it must either deny, with a reason, or change what is required, such as the quorum")
	}
	exempts := rule.Required != nil && !*rule.Required
	if exempts && asksForPeople(rule) {
		return errors.New("it needs no approval and also asks for groups, a quorum or a passkey: keep one of the two")
	}
	return CheckAmounts(rule.Quorum, rule.DecideWithin, rule.RunWithin)
}

// CheckAmounts refuses a negative quorum or duration. It also refuses a duration under a millisecond, which is what
// Go makes of a number that was written without its unit.
func CheckAmounts(quorum int, durations ...time.Duration) error {
	tooShort := func(d time.Duration) bool { return d != 0 && d < time.Millisecond }
	if quorum < 0 || slices.ContainsFunc(durations, tooShort) {
		return errors.New("a quorum or a duration is negative, or lacks its unit, as in 30 * time.Second")
	}
	return nil
}

func asksForPeople(rule approval.Rule) bool {
	needsPasskey := rule.Passkey != nil && *rule.Passkey
	return len(rule.Groups) > 0 || rule.Quorum > 0 || needsPasskey
}

func changesPolicy(rule approval.Rule) bool {
	return asksForPeople(rule) || rule.Passkey != nil || rule.Required != nil || rule.Editable != nil ||
		rule.DecideWithin != 0 || rule.RunWithin != 0
}
