package benchmarks

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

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

func (r *rig) fillUnasked(upTo int64) {
	var group errgroup.Group
	group.SetLimit(128)
	for range upTo - r.orders.Load() {
		group.Go(r.runUnasked)
	}
	check.OK(r, group.Wait())
}

// BenchmarkBudget times a proposal that runs at once, with few and with many entries in its budget's window.
func BenchmarkBudget(b *testing.B) {
	r := newUnaskedRig(b, testdb.SQLite(b),
		approval.Budget{Name: "all", Actions: []string{"refund"}, Limit: "1000000", Within: 24 * time.Hour})
	b.ReportMetric(0, "ns/op")
	for _, size := range []int64{100, 100_000} {
		r.fillUnasked(size)
		took := p50(100, func() { check.OK(b, r.runUnasked()) })
		b.ReportMetric(took, fmt.Sprintf("ms-p50@%d", size))
	}
}
