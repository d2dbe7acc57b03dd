package store

import (
	"context"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// Only the gate holds a [Store], and with it the power to save a proposal and to sign. Every other part of a service
// gets one of the narrow types: [Reader], [Accounts], [Outbox], [Memos] or [Refusals].

// A narrowTx is the part of a write that any narrow type may use.
type narrowTx struct {
	Reader
	// Time is that of the whole write.
	Time time.Time
	tx   *Tx
}

func narrow(tx *Tx) narrowTx { return narrowTx{Reader: tx.Reader, Time: tx.Time, tx: tx} }

func (n narrowTx) exec(ctx context.Context, query string, args ...any) error {
	return n.tx.exec(ctx, query, args...)
}

// Log adds a record to the log. It cannot name a proposal.
func (n narrowTx) Log(event auditlog.Event, by approval.Principal, details auditlog.Details) error {
	return n.tx.Append(auditlog.Entry{Subject: auditlog.Subject{Event: event}.By(by), Details: details})
}

// Accounts can change people, agents and their credentials.
type Accounts struct {
	Reader
	Refusals
	store *Store
}

// An AccountTx is a write to the accounts.
type AccountTx struct{ narrowTx }

// Accounts returns the store's accounts.
func (s *Store) Accounts() Accounts {
	return Accounts{Reader: s.Reader, Refusals: s.Refusals(), store: s}
}

// Write works as [Store.Write] does.
func (a Accounts) Write(ctx context.Context, write func(context.Context, *AccountTx) error) error {
	return a.store.Write(ctx, func(ctx context.Context, tx *Tx) error { return write(ctx, &AccountTx{narrow(tx)}) })
}

// An Outbox can change the notices that wait to be sent.
type Outbox struct {
	Reader
	store *Store
}

// An OutboxTx is a write to the outbox.
type OutboxTx struct{ narrowTx }

// Outbox returns the store's outbox.
func (s *Store) Outbox() Outbox { return Outbox{Reader: s.Reader, store: s} }

// Write works as [Store.Write] does.
func (o Outbox) Write(ctx context.Context, write func(context.Context, *OutboxTx) error) error {
	return o.store.Write(ctx, func(ctx context.Context, tx *Tx) error { return write(ctx, &OutboxTx{narrow(tx)}) })
}

// WatchLog signals after each commit that has added to the log.
func (o Outbox) WatchLog() (grew <-chan Signal, stop func()) { return o.store.Watch(anything) }

// Memos keeps short values for a later request, on any node. A memo permits nothing.
type Memos struct{ store *Store }

// Memos returns the store's memos.
func (s *Store) Memos() Memos { return Memos{store: s} }

// Refusals can put on record an attempt that was refused before it reached the gate.
type Refusals struct{ store *Store }

// Refusals returns the store's log of refusals.
func (s *Store) Refusals() Refusals { return Refusals{store: s} }
