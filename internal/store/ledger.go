package store

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
)

// This file keeps the budgets' ledger. Beside the entries it keeps each account's running total, and where the window
// began when that was last read. A check then reads only the entries that have left the window since, so its cost does
// not grow with the number that are in it. Sums are made in Go, because SQLite has no exact decimals.

// BudgetAccount lets an account be found again, and tells nothing of the customer to whoever lacks the signing key.
func (s *Store) BudgetAccount(name string) string {
	return hex.EncodeToString(s.key.Derive("visto-budget-v1\n" + name)[:16])
}

// A runningTotal is the sum of an account's entries that are later than since, in milliseconds.
type runningTotal struct {
	since int64
	sum   *big.Rat
}

// Totals returns, by account, what the proposals other than p hold within each demand's window.
func (tx *Tx) Totals(
	ctx context.Context, demands []lifecycle.Demand, p lifecycle.Proposal,
) (map[string]*big.Rat, error) {
	totals := map[string]*big.Rat{}
	for _, demand := range demands {
		start := tx.Time.Add(-demand.Within).UnixMilli()
		sum, err := tx.totalSince(ctx, demand.Account, start)
		if err != nil {
			return nil, err
		}
		for _, own := range p.Held() {
			if own.Account != demand.Account || own.At.UnixMilli() <= start {
				continue
			}
			amount, err := parseAmount(own.Amount)
			if err != nil {
				return nil, err
			}
			sum.Sub(sum, amount)
		}
		totals[demand.Account] = sum
	}
	return totals, nil
}

// totalSince moves an account's window to a new start. That is earlier than the last only if the operator has made the
// window longer, or if the clock was set back.
func (tx *Tx) totalSince(ctx context.Context, account string, start int64) (*big.Rat, error) {
	total, err := tx.readTotal(ctx, account)
	if err != nil {
		return nil, err
	}
	const query = `SELECT amount FROM visto_ledger WHERE account = $1 AND at > $2 AND at <= $3`
	between, err := all(ctx, tx.db, scanAmount, query, account, min(start, total.since), max(start, total.since))
	if err != nil || len(between) == 0 {
		return total.sum, err
	}
	for _, amount := range between {
		if start > total.since {
			total.sum.Sub(total.sum, amount)
		} else {
			total.sum.Add(total.sum, amount)
		}
	}
	total.since = start
	return total.sum, tx.send(ctx, total.save(account))
}

func (tx *Tx) readTotal(ctx context.Context, account string) (runningTotal, error) {
	var since int64
	var text string
	const query = `SELECT since, total FROM visto_totals WHERE account = $1`
	_, err := one(ctx, tx.db, scanInto(&since, &text), query, account)
	if errors.Is(err, ErrNotFound) {
		return runningTotal{sum: new(big.Rat)}, nil
	}
	if err != nil {
		return runningTotal{}, err
	}
	sum, err := parseAmount(text)
	return runningTotal{since: since, sum: sum}, err
}

func (t runningTotal) save(account string) Statement {
	return Statement{
		SQL: `INSERT INTO visto_totals (account, since, total) VALUES ($1, $2, $3)
			ON CONFLICT (account) DO UPDATE SET since = excluded.since, total = excluded.total`,
		Args: []any{account, t.since, exactjson.FormatDecimal(t.sum)},
	}
}

// book brings the ledger in line with what a proposal holds after a step.
func (tx *Tx) book(ctx context.Context, seq int64, before, after []lifecycle.Charge) error {
	isSame := func(a, b lifecycle.Charge) bool {
		return a.Account == b.Account && a.At.Equal(b.At) && a.Amount == b.Amount
	}
	if slices.EqualFunc(before, after, isSame) {
		return nil
	}
	for _, charge := range before {
		removal := Statement{
			SQL:  `DELETE FROM visto_ledger WHERE account = $1 AND at = $2 AND seq = $3`,
			Args: []any{charge.Account, charge.At.UnixMilli(), seq},
		}
		if err := tx.changeLedger(ctx, removal, charge, (*big.Rat).Sub); err != nil {
			return err
		}
	}
	for _, charge := range after {
		addition := Statement{
			SQL:  `INSERT INTO visto_ledger (account, at, seq, amount) VALUES ($1, $2, $3, $4)`,
			Args: []any{charge.Account, charge.At.UnixMilli(), seq, charge.Amount},
		}
		if err := tx.changeLedger(ctx, addition, charge, (*big.Rat).Add); err != nil {
			return err
		}
	}
	return nil
}

// changeLedger adds or removes an entry, and applies its amount to the running total if that covers the entry's time.
func (tx *Tx) changeLedger(
	ctx context.Context, entry Statement, charge lifecycle.Charge, apply func(result, sum, amount *big.Rat) *big.Rat,
) error {
	amount, err := parseAmount(charge.Amount)
	if err != nil {
		return err
	}
	total, err := tx.readTotal(ctx, charge.Account)
	if err != nil {
		return err
	}
	if charge.At.UnixMilli() > total.since {
		apply(total.sum, total.sum, amount)
	}
	return tx.send(ctx, entry, total.save(charge.Account))
}

func scanAmount(from row) (*big.Rat, error) {
	text, err := scanValue[string](from)
	if err != nil {
		return nil, err
	}
	return parseAmount(text)
}

func parseAmount(text string) (*big.Rat, error) {
	amount, ok := new(big.Rat).SetString(text)
	if !ok {
		return nil, fmt.Errorf("the ledger has %.40q in place of an amount", text)
	}
	return amount, nil
}
