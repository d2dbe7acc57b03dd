package approval

import "time"

// A Budget limits a sum or a count over one or more actions, in a rolling window. A proposal takes its amount when it
// is made or revised. It gives the amount back if it ends without effect, and keeps it if its outcome is unknown.
type Budget struct {
	// Name is shown to approvers. The totals are kept under it, so a new name starts from zero.
	Name    string
	Actions []string
	// Amount is a CEL expression with the names that a [Rule] has, such as "args.amount". If it is empty, each proposal
	// counts as 1. A negative amount counts as 0.
	Amount string
	// Per is a CEL expression, such as "scope", whose values each have a total of their own. If it is empty, there is
	// one total for all.
	Per string
	// Limit is a decimal, such as "100" or "99.90". A total may reach it, but not pass it.
	Limit  string
	Within time.Duration
	Over   Over
}

// Over is what a proposal needs if it would pass a budget's limit, on top of what its action's policy requires. The
// zero Over asks one of the action's approvers.
type Over struct {
	// Groups are the action's, if there are none.
	Groups  []string
	Quorum  int
	Passkey bool
	// Deny is the reason for refusing the proposal instead, which the model is told.
	Deny string
}

// A BudgetUse is what a revision took from a budget. The numbers are exact decimals.
type BudgetUse struct {
	Name   string `json:"name"`
	Amount string `json:"amount"`
	// Before is the total that other proposals had taken within the window.
	Before        string `json:"before"`
	Limit         string `json:"limit"`
	WithinSeconds int64  `json:"within_seconds"`
	// Over means that the amount passes the limit. Quorum people of Groups then have to be among those who approve.
	Over   bool     `json:"over,omitzero"`
	Groups []string `json:"groups,omitempty"`
	Quorum int      `json:"quorum,omitzero"`
}
