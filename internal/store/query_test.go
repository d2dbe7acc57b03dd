package store

import (
	"context"
	"database/sql"
	"testing"
	"testing/synctest"

	"github.com/visto/visto/internal/testkit/check"
)

// These tests run on synctest's clock, which no real database can share.

// A stalled database never answers.
type stalled struct{}

func (stalled) QueryContext(ctx context.Context, _ string, _ ...any) (*sql.Rows, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestACallerWithoutADeadlineStillGetsAnAnswer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		withoutWriter := &Store{Reader: Reader{db: stalled{}}}
		check.Fails(t, context.DeadlineExceeded)(withoutWriter.Checkpoint(t.Context()))
		check.Fails(t, errQueueTimeout)(nil, withoutWriter.Write(t.Context(), nil))
	})
}
