package store

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

// This file has the store's part in retention and in backups.

// erasedAtOnce keeps a first, long erasure from crowding out the callers.
const erasedAtOnce = 100

// EndedBefore finds some of the proposals that ended before a time and still have their texts.
func (r Reader) EndedBefore(ctx context.Context, before time.Time) ([]string, error) {
	const query = `SELECT id FROM visto_proposals WHERE ended_at < $1 ORDER BY ended_at LIMIT $2`
	return all(ctx, r.db, scanValue[string], query, before.UnixMilli(), erasedAtOnce)
}

const emptyRecords = `UPDATE visto_log SET salt = '', details = 'null'`

// erase removes a proposal's texts from the log and the indexes. It lists the records that it emptied in the entry, so
// that the log accounts for them. The proposal's idempotency keys stay.
func (tx *Tx) erase(ctx context.Context, p storedProposal, entry auditlog.Entry) error {
	if err := tx.flush(ctx); err != nil {
		return err
	}
	emptied, err := all(ctx, tx.db, scanValue[int64], emptyRecords+` WHERE proposal = $1 RETURNING seq`, p.ID)
	if err != nil {
		return err
	}
	entry.Details[auditlog.ErasedRecords] = emptied
	tx.erased = true

	statements := []Statement{
		{SQL: `UPDATE visto_proposals SET scope = '', batch = '' WHERE seq = $1`, Args: []any{p.seq}},
		{SQL: `DELETE FROM visto_texts WHERE seq = $1`, Args: []any{p.seq}},
		{SQL: `DELETE FROM visto_search WHERE rowid = $1`, Args: []any{p.seq}},
	}
	for _, fingerprint := range p.Fingerprints {
		for _, prefix := range []string{"", rejectedPrefix, unaskedPrefix} {
			statements = append(statements, unlist(prefix+fingerprint, p.seq))
		}
	}
	return tx.send(ctx, statements...)
}

const clearCopiesAfter = time.Second

// clearCopiesSoon has the writer clear the old copies of rows, after a commit that erased something.
func (s *Store) clearCopiesSoon() {
	if s.clearCopies == nil && s.database.driver.ClearCopies != nil {
		s.clearCopies = time.After(clearCopiesAfter)
	}
}

// clearErasedCopies gives way to any reader, and tries again later. The commits stand in any case.
func (s *Store) clearErasedCopies(ctx context.Context) {
	s.clearCopies = time.After(clearCopiesAfter)
	if s.writing == nil {
		return
	}
	cleared, err := s.database.driver.ClearCopies(ctx, s.writing.conn)
	if err != nil {
		s.discardConnection()
		return
	}
	if cleared {
		s.clearCopies = nil
	}
}

// CopyTo writes a consistent copy of a SQLite database to an empty file, while others go on writing.
func CopyTo(ctx context.Context, database Database, path string) error {
	return execOnce(ctx, database, `VACUUM INTO $1`, path)
}

// MarkRestored marks a database that no gate has open as a backup. A gate that finds the mark asks again for
// everything that was open, before it does anything else.
func MarkRestored(ctx context.Context, database Database) error {
	return execOnce(ctx, database, `UPDATE visto_head SET restored = true`)
}

// execOnce runs one statement on a database whose format this build knows.
func execOnce(ctx context.Context, database Database, query string, args ...any) error {
	s, err := connect(ctx, database)
	if err != nil {
		return err
	}
	if _, err := schemaVersion(ctx, s.db); err != nil {
		return errors.Join(err, s.Close())
	}
	_, err = s.writer.ExecContext(ctx, query, args...)
	return errors.Join(err, s.Close())
}

// IsRestored reports whether the database has the mark of a backup.
func (r Reader) IsRestored(ctx context.Context) (bool, error) {
	return one(ctx, r.db, scanValue[bool], `SELECT restored FROM visto_head`)
}

// OpenProposals finds all that are open.
func (r Reader) OpenProposals(ctx context.Context) ([]string, error) {
	return all(ctx, r.db, scanValue[string], `SELECT id FROM visto_proposals WHERE state IN `+openStates)
}

// ClearRestored removes the mark. It also ends every credential that expires, such as an invitation or a session,
// since it may have been used up or ended after the backup was made.
func (tx *Tx) ClearRestored(ctx context.Context) error {
	if err := tx.exec(ctx, `DELETE FROM visto_credentials WHERE expires_at IS NOT NULL`); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE visto_head SET restored = false`)
}

// MergeLog merges a SQLite database's log into its one file. That fails while another process has it open.
func MergeLog(ctx context.Context, database Database) error {
	s, err := connect(ctx, database)
	if err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE`)
	return errors.Join(err, s.Close())
}

// IsBusy reports whether SQLite refused because another connection holds a lock.
func IsBusy(err error) bool {
	const sqliteBusy = 5
	var coded interface{ Code() int }
	// The low byte of an extended code is the kind of error.
	return errors.As(err, &coded) && coded.Code()&0xff == sqliteBusy
}
