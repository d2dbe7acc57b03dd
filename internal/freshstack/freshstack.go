// Package freshstack keeps waiting callers small. A database query doubles the stack of the goroutine that runs it,
// and a goroutine that then waits for minutes keeps that memory. With thousands of waiters it adds up.
package freshstack

import "sync"

// Run calls f on a goroutine of its own, and returns when f has returned.
func Run(f func()) {
	var done sync.WaitGroup
	done.Go(f)
	done.Wait()
}
