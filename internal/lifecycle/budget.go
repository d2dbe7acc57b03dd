package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/policy"
)

// A budget is a ledger. A step reads the totals under the lock, and the store books what the step charges in the same
// commit, so no two proposals can both take the last of a budget. A total is never a variable of a rule, because the
// claim evaluates the rules again and has to get the same answer.

// A budget is an [approval.Budget] that has been checked and compiled.
type budget struct {
	approval.Budget
	amount, per policy.Expression
	limit       *big.Rat
}

// CheckBudget refuses a budget that could not work, whatever its actions are.
func CheckBudget(b approval.Budget) error {
	_, err := compileBudget(b)
	return err
}

func compileBudget(b approval.Budget) (budget, error) {
	if err := CheckActionName(b.Name); err != nil {
		return budget{}, err
	}
	if len(b.Actions) == 0 {
		return budget{}, errors.New("it must name at least one action")
	}
	if b.Within < time.Second {
		return budget{}, errors.New("its window must be at least a second, and have its unit, as in 24h")
	}
	if err := checkOver(b.Over); err != nil {
		return budget{}, err
	}
	limit, isNumber := exactjson.ParseDecimal(b.Limit)
	if !isNumber || limit.Sign() < 0 {
		return budget{}, errors.New("its limit must be a plain number that is not negative, such as 100 or 99.90")
	}
	amount, err := policy.CompileAmount(cmp.Or(b.Amount, "1"))
	if err != nil {
		return budget{}, fmt.Errorf("its amount: %w", err)
	}
	per, err := policy.CompileKey(cmp.Or(b.Per, `""`))
	if err != nil {
		return budget{}, fmt.Errorf("its per: %w", err)
	}
	b.Over.Groups = sortedSet(b.Over.Groups)
	return budget{Budget: b, amount: amount, per: per, limit: limit}, nil
}

func checkOver(over approval.Over) error {
	if over.Quorum < 0 {
		return errors.New("its quorum is negative")
	}
	asksForPeople := len(over.Groups) > 0 || over.Quorum > 0 || over.Passkey
	if over.Deny != "" && asksForPeople {
		return errors.New("it denies and also asks for groups, a quorum or a passkey: keep one of the two")
	}
	return checkGroups(over.Groups)
}

// text is the budget as the log shows it.
func (b budget) text() map[string]any {
	return map[string]any{
		"name":      b.Name,
		"amount":    b.Amount,
		"per":       b.Per,
		"limit":     exactjson.FormatDecimal(b.limit),
		"within_ms": b.Within.Milliseconds(),
		"over": map[string]any{
			"groups":  b.Over.Groups,
			"quorum":  b.Over.Quorum,
			"passkey": b.Over.Passkey,
			"deny":    b.Over.Deny != "",
		},
	}
}

// MadeUpScope starts the scope that Visto gives a conversation which has none. The rest is 26 random characters.
const MadeUpScope = "chat-"

var madeUpScope = regexp.MustCompile(`^` + MadeUpScope + `[a-z2-7]{26}$`)

// A Demand is what one request would take from one budget.
type Demand struct {
	// Account names one total: the budget's, for one value of its per.
	Account string
	Amount  *big.Rat
	Within  time.Duration
}

func (b budget) demand(input policy.Input) (Demand, error) {
	// A customer can get a new made-up scope by starting a new conversation, so all of those share one total.
	if madeUpScope.MatchString(input.Scope) {
		input.Scope = ""
	}
	amount, err := b.amount.Amount(input)
	if err != nil {
		return Demand{}, err
	}
	key, err := b.per.Key(input)
	if err != nil {
		return Demand{}, err
	}
	if amount.Sign() < 0 {
		amount = new(big.Rat)
	}
	return Demand{Account: b.Name + "\n" + key, Amount: amount, Within: b.Within}, nil
}

// A Charge is what a revision has taken from one budget. Its JSON form is part of the database's format.
type Charge struct {
	approval.BudgetUse
	Account string    `json:"account"`
	At      time.Time `json:"at"`
	// Passkey is set if the charge is over the limit, and the budget then asks for one.
	Passkey bool `json:"passkey,omitzero"`
}

// Held returns the charges that the proposal has not given back.
func (p Proposal) Held() []Charge {
	mayHaveHadEffect := p.State.Open() || p.State == approval.Succeeded || p.Restored || Contradicted(p.State, p.Ending)
	if !mayHaveHadEffect {
		return nil
	}
	return p.Charges
}

// Charge sets a match's demands against the totals that other proposals have taken, by account. It returns a refusal
// if a budget denies, or could not be evaluated.
func (d Definition) Charge(match *Match, totals map[string]*big.Rat, now time.Time) ([]Charge, error) {
	if match.BudgetFailure != nil {
		return nil, match.BudgetFailure
	}
	var charges []Charge
	for i, b := range d.budgets {
		charge, err := b.charge(match.Demands[i], totals, now)
		if err != nil {
			return nil, err
		}
		charges = append(charges, b.withApprovers(charge, policy.Under(d.Policy, match.Rule)))
	}
	return charges, nil
}

// Recharge is [Definition.Charge] for a revision that the gate begins by itself, after the rules or the facts have
// changed. That is no new request, so an earlier charge stands unless its account or its amount has changed, and a
// budget that is newer than the proposal takes nothing. Otherwise a change of rules would put the whole queue into one
// window, and a budget that denies would cancel most of it.
func (d Definition) Recharge(
	match *Match, totals map[string]*big.Rat, now time.Time, earlier []Charge,
) ([]Charge, error) {
	if match.BudgetFailure != nil {
		return nil, match.BudgetFailure
	}
	var charges []Charge
	for i, b := range d.budgets {
		found := slices.IndexFunc(earlier, func(charge Charge) bool { return charge.Name == b.Name })
		if found < 0 {
			continue
		}
		charge, demand := earlier[found], match.Demands[i]
		if charge.Account != demand.Account || charge.Amount != exactjson.FormatDecimal(demand.Amount) {
			var err error
			charge, err = b.charge(demand, totals, now)
			if err != nil {
				return nil, err
			}
		}
		charges = append(charges, b.withApprovers(charge, policy.Under(d.Policy, match.Rule)))
	}
	return charges, nil
}

func (b budget) charge(demand Demand, totals map[string]*big.Rat, now time.Time) (Charge, error) {
	before := totals[demand.Account]
	if before == nil {
		return Charge{}, approval.ErrUnavailable.Errorf("the total of the budget %s is not known", b.Name)
	}
	charge := Charge{Account: demand.Account, At: now, BudgetUse: approval.BudgetUse{
		Name:          b.Name,
		Amount:        exactjson.FormatDecimal(demand.Amount),
		Before:        exactjson.FormatDecimal(before),
		Limit:         exactjson.FormatDecimal(b.limit),
		WithinSeconds: int64(b.Within / time.Second),
		Over:          new(big.Rat).Add(before, demand.Amount).Cmp(b.limit) > 0,
	}}
	if charge.Over && b.Over.Deny != "" {
		return Charge{}, approval.ErrDeniedByRule.Errorf("the budget %s refuses it, and no person was asked: %s",
			b.Name, b.Over.Deny)
	}
	return charge, nil
}

// withApprovers says who has to approve a charge that is over. If the budget names no groups, they are the policy's.
func (b budget) withApprovers(charge Charge, required approval.Policy) Charge {
	if !charge.Over {
		return charge
	}
	charge.Groups = b.Over.Groups
	if len(charge.Groups) == 0 {
		charge.Groups = required.Groups
	}
	charge.Quorum = max(b.Over.Quorum, 1)
	charge.Passkey = b.Over.Passkey
	return charge
}

// IsOver reports whether any of the charges passes its budget's limit.
func IsOver(charges []Charge) bool {
	return slices.ContainsFunc(charges, func(charge Charge) bool { return charge.Over })
}

func viewCharges(charges []Charge) []approval.BudgetUse {
	var uses []approval.BudgetUse
	for _, charge := range charges {
		use := charge.BudgetUse
		use.Groups = slices.Clone(use.Groups)
		uses = append(uses, use)
	}
	return uses
}
