// Package proxied tells the gate that a request is a model's call which the chat proxy holds. An application retries
// such a call with no idempotency key, so it also joins an identical proposal that is open and needed no approval.
//
// The mark travels in the context because Propose is public, and only the proxy may set it.
package proxied

import "context"

type key struct{}

// Mark returns a context whose requests count as the proxy's.
func Mark(ctx context.Context) context.Context {
	return context.WithValue(ctx, key{}, true)
}

// IsMarked reports whether the context comes from [Mark].
func IsMarked(ctx context.Context) bool {
	return ctx.Value(key{}) != nil
}
