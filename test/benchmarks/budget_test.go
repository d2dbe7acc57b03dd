package benchmarks

import (
	"fmt"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// newUnaskedRig has an action that runs at once, under some budgets.
func newUnaskedRig(b *testing.B, db testdb.DB, budgets ...approval.Budget) *rig {
	r := newRig(b, db)
	check.OK(b, r.gate.Close())
	r.actions[0].Approval.Exempt = true
	var err error
	r.gate, err = visto.Open(b.Context(), store.Shared(r.store), visto.Config{Actions: r.actions, Budgets: budgets})
	check.OK(b, err)
	return r
}

func (r *rig) runUnasked() error {
	p, err := r.gate.Propose(r.Context(), bot, r.request())
	if err != nil {
		return err
	}
	return succeeded(r.gate.Wait(r.Context(), bot, p.ID))
}

// numbers is the start of a statement that reads the table "numbers", which has n from $1 to $2.
const numbers = `WITH RECURSIVE numbers (n) AS (
	SELECT CAST($1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < $2) `

// newLedgerRig puts entries straight into a budget's ledger, so that nothing else differs between two sizes.
func newLedgerRig(b *testing.B, db testdb.DB, entries int) *rig {
	budget := approval.Budget{Name: "all", Actions: []string{"refund"}, Limit: "1000000", Within: 24 * time.Hour}
	r := newUnaskedRig(b, db, budget)
	check.OK(b, r.runUnasked())
	db.Exec(b, numbers+`INSERT INTO visto_ledger (account, at, seq, amount)
		SELECT account, at - n, -n, amount FROM numbers, visto_ledger`, 2, entries)
	db.Exec(b, `UPDATE visto_totals SET total = $1`, fmt.Sprint(entries))
	return r
}

// BenchmarkBudget times a proposal that runs at once, with few and with many entries in its budget's window.
func BenchmarkBudget(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { compareLedgers(b, testdb.SQLite) })
	b.Run("postgres", func(b *testing.B) { compareLedgers(b, testdb.Postgres) })
}

// compareLedgers has the two sizes take turns, so that other work on the machine slows both alike.
func compareLedgers(b *testing.B, newDB func(testing.TB) testdb.DB) {
	rigs := map[int]*rig{}
	for _, entries := range []int{100, 100_000} {
		rigs[entries] = newLedgerRig(b, newDB(b), entries)
	}
	took := map[int][]time.Duration{}
	for range 100 {
		for entries, r := range rigs {
			start := time.Now()
			check.OK(b, r.runUnasked())
			took[entries] = append(took[entries], time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	for entries, times := range took {
		b.ReportMetric(median(times), fmt.Sprintf("ms-p50@%d", entries))
	}
}
