package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/visto/visto/internal/secret"
)

func memoKey(parts []string) string { return secret.Hash(fmt.Sprintf("%q", parts)) }

// Remember keeps a short value under a key, unless the key is taken.
func (m Memos) Remember(ctx context.Context, value string, lifetime time.Duration, key ...string) (kept bool, err error) {
	err = m.store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		if err := tx.exec(ctx, `DELETE FROM visto_memos WHERE expires_at <= $1`, tx.Time.UnixMilli()); err != nil {
			return err
		}
		_, err := one(ctx, tx.db, scanValue[string], `INSERT INTO visto_memos (key_hash, value, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT DO NOTHING RETURNING value`, memoKey(key), value, tx.Time.Add(lifetime).UnixMilli())
		if kept = err == nil; errors.Is(err, ErrNotFound) {
			return nil
		}
		return err
	})
	return kept && err == nil, err
}

// Recall returns the value under a key, or "".
func (m Memos) Recall(ctx context.Context, key ...string) (string, error) {
	value, err := one(ctx, m.store.db, scanValue[string], `SELECT value FROM visto_memos WHERE key_hash = $1 AND expires_at > $2`,
		memoKey(key), m.store.Now().UnixMilli())
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return value, err
}

// ForgetKey removes what is under a key.
func (m Memos) ForgetKey(ctx context.Context, key ...string) error {
	return m.store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		return tx.exec(ctx, `DELETE FROM visto_memos WHERE key_hash = $1`, memoKey(key))
	})
}

// Forget removes a value, under all of its keys.
func (m Memos) Forget(ctx context.Context, value string) error {
	return m.store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		return tx.exec(ctx, `DELETE FROM visto_memos WHERE value = $1`, value)
	})
}
