// Package ratelimit bounds how often something happens in a minute.
package ratelimit

import (
	"sync"
	"time"
)

// A Limit allows PerKey events a minute for each key and Total for all
// together, which also bounds its memory.
type Limit struct {
	PerKey int
	Total  int

	mu     sync.Mutex
	since  time.Time
	counts map[string]int
	total  int
}

// Allow counts an event and reports whether it is within the limit.
func (l *Limit) Allow(key string, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil || now.Sub(l.since) >= time.Minute {
		l.since = now
		l.counts = map[string]int{}
		l.total = 0
	}
	if l.counts[key] >= l.PerKey || l.total >= l.Total {
		return false
	}
	l.counts[key]++
	l.total++
	return true
}
