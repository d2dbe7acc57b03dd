package visto

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/store"
)

// reviewRestored comes before anything can start. A crash in it leaves the mark, and the next gate begins again.
func (g *Gate) reviewRestored(ctx context.Context) error {
	ids, restored, err := g.store.Unreviewed(ctx)
	if err != nil || !restored {
		return err
	}
	g.config.Logger.Warn("the database comes from a backup, so what was open needs a fresh decision", "count", len(ids))
	if err := g.applyToAll(ctx, ids, lifecycle.Restore{Salt: rand.Text()}); err != nil {
		return err
	}
	return g.store.Write(ctx, func(ctx context.Context, tx *store.Tx) error {
		return errors.Join(tx.ClearRestored(ctx), tx.Append(auditlog.Entry{Subject: auditlog.Subject{Event: auditlog.Restored}, Details: auditlog.Details{"open": len(ids)}}))
	})
}

func (g *Gate) retireOutdated(ctx context.Context) error {
	if g.config.Guest {
		return nil
	}
	ids, err := g.store.Outdated(ctx, g.definitions)
	if err != nil {
		return err
	}
	if len(ids) > 0 {
		g.config.Logger.Warn("canceling proposals whose action has changed or is no longer listed", "count", len(ids))
	}
	return g.applyToAll(ctx, ids, lifecycle.Retire{})
}
