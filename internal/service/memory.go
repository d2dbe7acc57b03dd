package service

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// boundGarbage keeps a crowd of waiting callers from taking twice the memory that
// it needs. Go lets garbage grow as large as what is in use; this allows
// 16 MiB, or a fifth of that if it is more.
func boundGarbage(ctx context.Context) {
	const allowance, leastPercent, mostPercent = 16 << 20, 20, 100
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for set, ticks := mostPercent, time.Tick(time.Second); ctx.Err() == nil; <-ticks {
		metrics.Read(live)
		percent := int(min(max(100*allowance/max(live[0].Value.Uint64(), 1), leastPercent), mostPercent)) //nolint:gosec // at most 100
		if percent != set {
			debug.SetGCPercent(percent)
			set = percent
		}
	}
}
