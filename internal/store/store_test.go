package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/testdb"
)

func open(t *testing.T, db testdb.DB) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), db.Database, db.KeyFile)
	if err != nil {
		t.Error(err)
		return nil
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func note(_ context.Context, tx *store.Tx) error {
	return tx.Append(auditlog.Entry{Subject: auditlog.Subject{Event: "note"}})
}

func wantVerifiedSize(t *testing.T, s *store.Store, want int64) {
	t.Helper()
	if head, err := auditlog.Verify(s.Log(t.Context()), s.Key().Public); err != nil || head.Size != want {
		t.Errorf("the log has %d records, %v; want %d", head.Size, err, want)
	}
}

func TestWritesShareCommitsButNotFailures(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s, broken := open(t, db), errors.New("broken")
		transactions := map[*store.Tx]bool{}
		var writers sync.WaitGroup
		for i := range 300 {
			writers.Go(func() {
				var want error
				if i%100 == 99 {
					want = broken
				}
				err := s.Write(t.Context(), func(ctx context.Context, tx *store.Tx) error {
					transactions[tx] = true
					return errors.Join(note(ctx, tx), want)
				})
				if !errors.Is(err, want) {
					t.Errorf("write %d: %v; want %v", i, err, want)
				}
			})
		}
		writers.Wait()
		wantVerifiedSize(t, s, 297)
		if len(transactions) >= 300 {
			t.Errorf("300 writes took %d transactions", len(transactions))
		}
	})
}

func TestFirstStartsAgreeOnOneLog(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		var nodes sync.WaitGroup
		for range 6 {
			nodes.Go(func() {
				if s := open(t, db); s != nil {
					if err := s.Write(t.Context(), note); err != nil {
						t.Error(err)
					}
				}
			})
		}
		nodes.Wait()
		wantVerifiedSize(t, open(t, db), 6)
	})
}

func TestOpenRefuses(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		open(t, db)
		other := testdb.SQLite(t)
		open(t, other)
		missing := filepath.Join(db.Folder, "missing.key")
		for _, keyFile := range []string{other.KeyFile, missing} {
			_, err := store.Open(t.Context(), db.Database, keyFile)
			if err == nil || !strings.Contains(err.Error(), "is signed with the key") {
				t.Errorf("with %s: %v", keyFile, err)
			}
		}
		if _, err := os.Stat(missing); err == nil {
			t.Error("a second key was made")
		}
		db.Exec(t, `INSERT INTO visto_migrations (version) VALUES (999)`)
		_, err := store.Open(t.Context(), db.Database, db.KeyFile)
		if err == nil || !strings.Contains(err.Error(), "use a newer Visto") {
			t.Errorf("with a newer format: %v", err)
		}
	})
}

func TestANodeThatIsLeftRunningAcrossAnUpgradeWritesNothing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := open(t, db)
		db.Exec(t, `UPDATE visto_head SET format = 999`)
		if err := s.Write(t.Context(), note); err == nil || !strings.Contains(err.Error(), "use a newer Visto") {
			t.Errorf("with a newer format: %v", err)
		}
	})
}

func TestARewrittenHeadIsNeverSigned(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := open(t, db)
		if err := errors.Join(s.Write(t.Context(), note), s.Write(t.Context(), note)); err != nil {
			t.Fatal(err)
		}
		db.Exec(t, `DELETE FROM visto_log WHERE seq = 2`)
		db.Exec(t, `UPDATE visto_head SET size = 1, hash = (SELECT hash FROM visto_log)`)
		if err := s.Write(t.Context(), note); err == nil || !strings.Contains(err.Error(), "audit verify") {
			t.Errorf("the log was extended: %v", err)
		}
		if _, err := auditlog.Verify(s.Log(t.Context()), s.Key().Public); err == nil {
			t.Error("the log verifies")
		}
	})
}

func TestRefusalsAreLoggedAtABoundedRate(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := open(t, db)
		for actor := range strings.FieldsSeq(strings.Repeat("loop ", 100) + "other") {
			if err := s.LogRefusal(t.Context(), auditlog.Subject{Actor: actor}, auditlog.Details{}); err != nil {
				t.Fatal(err)
			}
		}
		wantVerifiedSize(t, s, 61)
		if !strings.Contains(db.Dump(t), `{"unlogged_before":40}`) {
			t.Error("the log does not say how many were left out")
		}
	})
}

func TestTheLogIsReadAsItStoodAtTheStart(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := open(t, db)
		err := s.Write(t.Context(), func(ctx context.Context, tx *store.Tx) (err error) {
			for range 250 {
				err = errors.Join(err, note(ctx, tx))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		erasedMeanwhile := func(yield func(auditlog.Record, error) bool) {
			for record, err := range s.Log(t.Context()) {
				if record.Seq == 1 {
					db.Exec(t, `UPDATE visto_log SET salt = '', details = 'null'`)
				}
				if !yield(record, err) {
					return
				}
			}
		}
		if head, err := auditlog.Verify(erasedMeanwhile, s.Key().Public); err != nil || head.Size != 250 {
			t.Errorf("the log has %d records, %v", head.Size, err)
		}
	})
}
