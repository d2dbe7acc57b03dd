package approval

// A Summary is the report on the proposals that were made in a period, as they now stand.
type Summary struct {
	Tally
	// Days has the days, in UTC, on which something was proposed. Each list is in the order of its names.
	Days      []Tally       `json:"days"`
	Actions   []Tally       `json:"actions"`
	Approvers []Tally       `json:"approvers"`
	Budgets   []BudgetTotal `json:"budgets"`
}

// A Tally counts some proposals.
type Tally struct {
	// Name is the date, the action or the approver. It is empty for the whole period.
	Name      string `json:"name,omitempty"`
	Proposals int    `json:"proposals"`
	// States has a count for each state. An approver's tally has none.
	States map[State]int `json:"states,omitempty"`
	// Outcomes counts each proposal under what people made of it: "approved" as it was proposed, "edited" by an
	// approver and then approved, "rejected", "expired" or "canceled" with no decision, "waiting", or "unasked".
	// An approver's tally counts what that person did.
	Outcomes map[string]int `json:"outcomes"`
	// Waits counts each decision under the first of "1m", "5m", "15m", "1h", "4h", "24h" and "72h" within which it
	// followed the proposal, or else under "longer".
	Waits           map[string]int `json:"waits"`
	MeanWaitSeconds float64        `json:"mean_wait_seconds"`
}

// A BudgetTotal is what a period's proposals took from a budget, over all the values of its Per.
type BudgetTotal struct {
	Name      string `json:"name"`
	Proposals int    `json:"proposals"`
	// Over counts those that passed the limit.
	Over int `json:"over"`
	// Amount is what they have not given back, and Succeeded the part of it that is known to have taken effect.
	// Both are exact decimals.
	Amount    string `json:"amount"`
	Succeeded string `json:"succeeded"`
}
