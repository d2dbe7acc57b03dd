package service

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// BoundGarbage keeps a crowd of waiting callers from taking twice the memory that it needs. Go lets garbage grow as
// large as what is in use. This allows 16 MiB, or a fifth of what is in use if that is more.
//
// It tunes the whole process until ctx ends, so a node does not start it: the program that owns the process does.
func BoundGarbage(ctx context.Context) {
	const (
		allowance    = 16 << 20
		leastPercent = 20
		mostPercent  = 100
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	current := uint64(mostPercent)
	ticks := time.Tick(time.Second)
	for ctx.Err() == nil {
		metrics.Read(live)
		inUse := max(live[0].Value.Uint64(), 1)
		percent := min(max(100*allowance/inUse, leastPercent), mostPercent)
		if percent != current {
			debug.SetGCPercent(int(percent)) //nolint:gosec // It is at most 100.
			current = percent
		}
		<-ticks
	}
}
