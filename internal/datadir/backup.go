package datadir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/durable"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/sqlite"
)

// A backup may hold an approval that has been acted on since. So every backup carries a mark, and a gate that finds
// the mark asks for a fresh decision on all that was open before it runs anything.

// Backup copies the SQLite database to a new file, also while a node is using it.
func (d *Dir) Backup(ctx context.Context, path string) error {
	if d.isPostgres() {
		return errors.New("back PostgreSQL up with pg_dump or its own archiving, " +
			"and after restoring run `visto restore --in-place`")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists already, and was left as it is: name another file", path)
	}
	if err := d.checkUsable(); err != nil {
		return err
	}
	return prepareThenMove(ctx, path, func(temporary string) error {
		if err := store.CopyTo(ctx, store.OnlyRead(d.database()), temporary); err != nil {
			return err
		}
		return store.MarkRestored(ctx, sqlite.File(temporary))
	})
}

// prepareThenMove has prepare fill a temporary database, and moves that to path.
// A crash leaves either nothing at path or the whole database.
func prepareThenMove(ctx context.Context, path string, prepare func(temporary string) error) error {
	folder, err := os.MkdirTemp(filepath.Dir(path), ".visto-")
	if err != nil {
		return fmt.Errorf("%s must be a folder that exists and can be written to: %w", filepath.Dir(path), err)
	}
	defer os.RemoveAll(folder)
	temporary := filepath.Join(folder, "draft.db")
	if err := os.WriteFile(temporary, nil, 0o600); err != nil {
		return err
	}
	if err := prepare(temporary); err != nil {
		return err
	}
	if err := store.MergeLog(ctx, sqlite.File(temporary)); err != nil {
		return err
	}
	return durable.Move(temporary, path)
}

// checkNoStrayWAL finds a backup that was copied over a crashed database. SQLite would apply that database's
// write-ahead log to it, which could remove its mark. This must come before the process opens the database, since
// closing any descriptor of a file drops the process's locks on it.
func checkNoStrayWAL(path string) error {
	// In SQLite's file header, this byte is 1 in a backup and 2 in a database that has its own write-ahead log.
	const journalModeOffset, rollbackJournal = 18, 1
	if wal, err := os.Stat(path + "-wal"); err != nil || wal.Size() == 0 {
		return nil //nolint:nilerr // There is no write-ahead log.
	}
	var mode [1]byte
	if file, err := os.Open(path); err == nil {
		// SQLite will report a file that cannot be read.
		_, _ = file.ReadAt(mode[:], journalModeOffset)
		_ = file.Close()
	}
	if mode[0] == rollbackJournal {
		return fmt.Errorf("%s is a backup, and %[1]s-wal is left over from another database: "+
			"remove that, or use `visto restore` with the backup", path)
	}
	return nil
}

// RestoreOptions are for the gate that a restore opens briefly.
type RestoreOptions struct {
	Secrets []string
	Logger  *slog.Logger
}

// Restored is what the operator should know after a restore.
type Restored struct {
	// Undone are the changes to accounts that came after the backup, and so may give someone their rights back.
	Undone []AccountChange
	// Replaced is the new name of the database that was there, if there was one.
	Replaced string
}

// An AccountChange is a record of the log that concerns an account.
type AccountChange struct {
	Event       auditlog.Event
	Account, At string
}

// RestoreInPlace is for a database that was restored by other means. It makes all that was open need a fresh decision.
func (d *Dir) RestoreInPlace(ctx context.Context, options RestoreOptions) error {
	if err := d.checkUsable(); err != nil {
		return err
	}
	if err := d.checkNotInUse(ctx); err != nil {
		return err
	}
	if err := d.makeFolder(); err != nil {
		return err
	}
	return d.askAgain(ctx, d.database(), options)
}

// Restore verifies a backup and puts it in place of the SQLite database. Even with an error, the result says whether
// the present database has been renamed.
func (d *Dir) Restore(ctx context.Context, backup string, options RestoreOptions) (Restored, error) {
	var restored Restored
	if d.isPostgres() {
		return restored, errors.New("restore PostgreSQL with its own tools, " +
			"and then run `visto restore --in-place` before any node starts")
	}
	// A stray write-ahead log beside the present database is no obstacle, since both are about to be renamed.
	if err := checkNoStrayWAL(backup); err != nil {
		return restored, err
	}
	if err := d.makeFolder(); err != nil {
		return restored, err
	}
	if err := d.checkNotInUse(ctx); err != nil {
		return restored, err
	}
	err := prepareThenMove(ctx, d.SQLiteFile(), func(temporary string) (err error) {
		restored, err = d.prepareRestore(ctx, backup, temporary, options)
		return err
	})
	return restored, err
}

// prepareRestore makes temporary into the restored database, and only then moves the present one out of its way.
func (d *Dir) prepareRestore(ctx context.Context, backup, temporary string, options RestoreOptions) (Restored, error) {
	if err := copyFile(backup, temporary); err != nil {
		return Restored{}, err
	}
	// A copy of a folder that was in use has its latest commits in this file.
	if err := copyFile(backup+"-wal", temporary+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Restored{}, err
	}
	head, err := d.verifyBackup(ctx, temporary)
	if err != nil {
		return Restored{}, fmt.Errorf("%s cannot be restored, and nothing was changed: %w", backup, err)
	}
	if err := d.askAgain(ctx, sqlite.File(temporary), options); err != nil {
		return Restored{}, err
	}
	undone := d.accountChangesAfter(ctx, head)
	replaced, err := d.renameDatabase(ctx)
	return Restored{Undone: undone, Replaced: replaced}, err
}

func (d *Dir) checkNotInUse(ctx context.Context) error {
	if d.isPostgres() || d.CheckExists() != nil {
		return nil //nolint:nilerr // A database that does not exist is not in use.
	}
	// Any other error means a damaged database, which is what a restore is for.
	if err := store.MergeLog(ctx, d.database()); store.IsBusy(err) {
		return errors.New("the database is in use: stop `visto serve` first")
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// verifyBackup checks the backup's whole log, and returns its head.
func (d *Dir) verifyBackup(ctx context.Context, path string) (auditlog.Head, error) {
	key, err := d.PublicKey()
	if err != nil {
		return auditlog.Head{}, fmt.Errorf("put the signing key that goes with it at %s first", d.KeyFile())
	}
	var head auditlog.Head
	err = inspect(ctx, sqlite.File(path), func(reader store.Reader) error {
		_, stored, err := storedCheckpoint(ctx, reader, key)
		if err != nil {
			return err
		}
		head = stored
		_, err = auditlog.Verify(reader.Log(ctx), key, stored)
		return err
	})
	return head, err
}

// askAgain sets the mark and opens a gate, which voids the old approvals whenever it finds the mark.
func (d *Dir) askAgain(ctx context.Context, database visto.Database, options RestoreOptions) error {
	if err := store.MarkRestored(ctx, database); err != nil {
		return err
	}
	gate, err := visto.Open(ctx, database, visto.Config{
		Guest:          true,
		SigningKeyFile: d.KeyFile(),
		Secrets:        options.Secrets,
		Logger:         options.Logger,
	})
	if err != nil {
		return err
	}
	return gate.Close()
}

// accountChangesAfter reads the present database. It ignores errors, since that database may well be damaged.
func (d *Dir) accountChangesAfter(ctx context.Context, backup auditlog.Head) []AccountChange {
	if d.CheckExists() != nil {
		return nil
	}
	var changes []AccountChange
	_ = inspect(ctx, d.database(), func(reader store.Reader) error {
		records, err := reader.RecordsAfter(ctx, backup.Size, auditlog.AccountDisabled, auditlog.AccountChanged,
			auditlog.TokenRevoked, auditlog.PasskeyRevoked, auditlog.PasswordSet, auditlog.ProviderUnlinked,
			auditlog.ChatUnlinked, auditlog.PushRevoked)
		for _, record := range records {
			var details struct {
				Account string `json:"account"`
			}
			_ = jsonv2.Unmarshal(record.Details, &details)
			changes = append(changes, AccountChange{Event: record.Event, Account: details.Account, At: record.At})
		}
		return err
	})
	return changes
}

// renameDatabase keeps even a damaged database, whose log may say what ran after the backup. It returns the new name,
// or "" if there was no database. The side files go too, even without it: SQLite would apply them to the backup.
func (d *Dir) renameDatabase(ctx context.Context) (string, error) {
	exists := d.CheckExists() == nil
	if err := d.checkNotInUse(ctx); err != nil {
		return "", err
	}
	name := d.join("visto-replaced-" + time.Now().UTC().Format("20060102-150405.000") + ".db")
	for _, suffix := range []string{"-shm", "-wal", ""} {
		err := os.Rename(d.SQLiteFile()+suffix, name+suffix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if !exists {
		return "", nil
	}
	return name, nil
}
