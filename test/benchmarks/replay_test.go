package benchmarks

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/replay"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// copyRecords repeats the four records of the first proposal, a second apart. A replay does not verify the chain.
const copyRecords = numbers + `INSERT INTO visto_log (seq, at, proposal, event, action, revision, digest, state,
		actor, actor_kind, method, details_hash, hash, salt, details)
	SELECT seq + 4 * n, at + 1000 * n, proposal || n, event, action, revision, digest, state,
		actor, actor_kind, method, details_hash, hash, salt, details
	FROM numbers, visto_log WHERE seq <= 5 AND proposal <> ''`

// BenchmarkReplay measures the live heap twice at each size: with a budget whose window is a small part of the history,
// and with one whose window holds all of it.
func BenchmarkReplay(b *testing.B) {
	db := testdb.Postgres(b)
	r := newUnaskedRig(b, db)
	check.OK(b, r.runUnasked())
	check.OK(b, r.gate.Close())
	b.ReportMetric(0, "ns/op")
	copied := 1
	for _, size := range []int{10_000, 100_000} {
		db.Exec(b, copyRecords, copied, size-1)
		db.Exec(b, `UPDATE visto_head SET size = (SELECT max(seq) FROM visto_log)`)
		db.Exec(b, `ANALYZE visto_log`)
		copied = size
		for name, window := range map[string]time.Duration{"1h": time.Hour, "30d": 30 * 24 * time.Hour} {
			start := time.Now()
			b.ReportMetric(r.heapOfReplay(window, size), fmt.Sprintf("MiB-%s@%d", name, size))
			b.ReportMetric(time.Since(start).Seconds(), fmt.Sprintf("s-%s@%d", name, size))
		}
	}
}

// heapOfReplay returns the most MiB that were live, at each tenth of a replay of all the proposals.
func (r *rig) heapOfReplay(window time.Duration, proposals int) float64 {
	compiled, err := schema.Compile(r.actions[0].Schema)
	check.OK(r, err)
	definition, err := lifecycle.Define(lifecycle.Definition{
		Name:   "refund",
		Schema: compiled.JSON,
		Policy: approval.Policy{Rules: []approval.Rule{{When: "args.order > 0", Required: new(false)}}},
		Budgets: []approval.Budget{
			{Name: "calls", Actions: []string{"refund"}, Per: "scope", Limit: "1000000", Within: window},
		},
	})
	check.OK(r, err)

	var peak uint64
	measure := func(read, total int64) {
		if read%(total/10) != 0 {
			return
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		peak = max(peak, stats.HeapAlloc)
	}
	report, err := replay.Run(r.Context(), r.store.Reader, replay.Options{
		Actions:  map[string]replay.Action{"refund": {Schema: compiled, Definition: definition}},
		From:     time.Now().Add(-time.Hour),
		Progress: measure,
	})
	check.OK(r, err)
	check.Equal(r, "how many need nobody", report.Unasked, proposals)
	return float64(peak) / (1 << 20)
}
