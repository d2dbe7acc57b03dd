package store

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/internal/lifecycle"
)

// The configuration that was started last is in force, for every node. This file keeps what the gate needs of it.

// ActionsInForce returns the definition's hash of each action in force, by name. It takes the caller's own
// configuration, which is nearly always the one in force, to save reading the rest.
func (r Reader) ActionsInForce(ctx context.Context, own lifecycle.Configuration) (map[string]string, error) {
	hash, err := r.actionsHash(ctx)
	if err != nil {
		return nil, err
	}
	if hash == own.Hash {
		return own.Hashes, nil
	}
	scan := func(from row) (lifecycle.ActionText, error) {
		var action lifecycle.ActionText
		err := from.Scan(&action.Name, &action.Hash)
		return action, err
	}
	actions, err := all(ctx, r.db, scan, `SELECT name, hash FROM visto_actions`)
	if err != nil {
		return nil, err
	}
	return lifecycle.NewConfiguration(actions).Hashes, nil
}

// actionsHash is "" until a configuration has been put in force. A write has it already, from the row that it locked.
func (r Reader) actionsHash(ctx context.Context) (string, error) {
	if r.tx != nil {
		return r.tx.actionsHash, nil
	}
	return one(ctx, r.db, scanValue[string], `SELECT actions_hash FROM visto_head`)
}

// Retention returns the one in force, which is zero if texts are kept for good.
func (r Reader) Retention(ctx context.Context) (time.Duration, error) {
	milliseconds, err := one(ctx, r.db, scanValue[int64], `SELECT retention FROM visto_head`)
	return time.Duration(milliseconds) * time.Millisecond, err
}

// PutInForce replaces the configuration in force, and logs each action that this adds, changes or removes.
func (tx *Tx) PutInForce(ctx context.Context, next lifecycle.Configuration, retention time.Duration) error {
	if err := tx.exec(ctx, `UPDATE visto_head SET retention = $1`, retention.Milliseconds()); err != nil {
		return err
	}
	if tx.actionsHash == next.Hash {
		return nil
	}
	if err := tx.logChanges(ctx, next); err != nil {
		return err
	}
	statements := []Statement{
		{SQL: `UPDATE visto_head SET actions_hash = $1`, Args: []any{next.Hash}},
		{SQL: `DELETE FROM visto_actions`},
	}
	for _, action := range next.Actions {
		statements = append(statements, Statement{
			SQL:  `INSERT INTO visto_actions (name, hash, definition) VALUES ($1, $2, $3)`,
			Args: []any{action.Name, action.Hash, string(action.Text)},
		})
	}
	tx.actionsHash = next.Hash
	return tx.send(ctx, statements...)
}

func (tx *Tx) logChanges(ctx context.Context, next lifecycle.Configuration) error {
	hasProposals, err := one(ctx, tx.db, scanValue[bool], `SELECT EXISTS (SELECT 1 FROM visto_proposals)`)
	if err != nil {
		return err
	}
	if tx.actionsHash == "" && !hasProposals {
		// The first configuration of a new database changes nothing. Its texts are logged when they are replaced.
		return nil
	}
	scan := func(from row) (lifecycle.ActionText, error) {
		var action lifecycle.ActionText
		err := from.Scan(&action.Name, &action.Hash, (*[]byte)(&action.Text))
		return action, err
	}
	before, err := all(ctx, tx.db, scan, `SELECT name, hash, definition FROM visto_actions`)
	if err != nil {
		return err
	}
	return tx.Append(next.ChangesFrom(lifecycle.NewConfiguration(before))...)
}

// NoteDefinitions keeps what a later change of the approval settings alone is recognised by.
func (tx *Tx) NoteDefinitions(ctx context.Context, listed map[string]lifecycle.Definition) error {
	var statements []Statement
	for _, definition := range listed {
		statements = append(statements, Statement{
			SQL:  `INSERT INTO visto_definitions (hash, effect) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
			Args: []any{definition.Hash, definition.EffectHash},
		})
	}
	return tx.send(ctx, statements...)
}

// EffectHash returns that of a definition which has been in force, or "".
func (r Reader) EffectHash(ctx context.Context, definition string) (string, error) {
	effect, err := one(ctx, r.db, scanValue[string], `SELECT effect FROM visto_definitions WHERE hash = $1`, definition)
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return effect, err
}
