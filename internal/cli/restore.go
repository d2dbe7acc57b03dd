package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/service"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/visible"
	"github.com/visto/visto/sqlite"
)

const afterRestore = `Restored %s.
Whatever was open needs a fresh decision, and warns that it may already have run.
What happened after the backup is gone: revoke again any token or account that was revoked since,
and tell applications not to resend requests from that time, whose idempotency keys are forgotten.
`

func (a *app) restoreCommand() *cobra.Command {
	var inPlace bool
	command := &cobra.Command{
		Use: "restore [FILE]", Short: "Put a backup in place, and make all that was open need a fresh decision",
		Long:    "Stop the service first. The present database is kept beside the restored one.\nAfter restoring by other means, as with PostgreSQL, run this with --in-place.",
		Example: "  visto restore visto-backup.db\n  visto restore --in-place", Args: takes(0, 1),
		RunE: does(func(ctx context.Context, args []string) (err error) {
			switch {
			case inPlace == (len(args) > 0):
				return misuse("give either a backup's file or --in-place")
			case inPlace:
				err = a.restoreInPlace(ctx)
			case a.env.databaseURL != "":
				return errors.New("restore PostgreSQL with its own tools, and then run `visto restore --in-place` before any node starts")
			default:
				err = a.restore(ctx, args[0])
			}
			if err == nil {
				fmt.Fprintf(a.stderr, afterRestore, a.databaseName())
			}
			return err
		}),
	}
	command.Flags().BoolVar(&inPlace, "in-place", false, "the database has been restored already")
	return command
}

// askAgain has a gate do the work, which it does whenever it finds the mark.
func (a *app) askAgain(ctx context.Context, database visto.Database) error {
	if err := store.MarkRestored(ctx, database); err != nil {
		return err
	}
	options, err := a.serviceOptions(config.Config{})
	if err != nil {
		return err
	}
	options.Database = database
	gate, err := service.OpenGuest(ctx, options)
	if err != nil {
		return err
	}
	return gate.Close()
}

func (a *app) restoreInPlace(ctx context.Context) error {
	if err := cmp.Or(a.strayLog, a.checkDatabaseExists()); err != nil {
		return err
	}
	if err := a.checkNotInUse(ctx); err != nil {
		return err
	}
	return a.askAgain(ctx, a.database())
}

func (a *app) checkNotInUse(ctx context.Context) error {
	if a.env.databaseURL == "" && a.checkDatabaseExists() == nil && store.IsBusy(store.Settle(ctx, a.database())) {
		return errors.New("the database is in use: stop `visto serve` first")
	}
	return nil
}

func (a *app) restore(ctx context.Context, backup string) error {
	a.strayLog = nil // which is about to be moved aside
	if err := cmp.Or(checkNoStrayLog(backup), a.makeDataFolder()); err != nil {
		return err
	}
	if err := a.checkNotInUse(ctx); err != nil {
		return err
	}
	return prepareThenMove(ctx, a.sqliteFile(), func(draft string) error {
		if err := copyFile(backup, draft); err != nil {
			return err
		}
		// A copy of a folder that was in use has its latest commits in this file.
		if err := copyFile(backup+"-wal", draft+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		head, err := a.verifyBackup(ctx, draft)
		if err != nil {
			return fmt.Errorf("%s cannot be restored, and nothing was changed: %w", backup, err)
		}
		if err := a.askAgain(ctx, sqlite.File(draft)); err != nil {
			return err
		}
		a.warnOfUndoneChanges(ctx, head)
		return a.moveDatabaseAside(ctx)
	})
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

func (a *app) verifyBackup(ctx context.Context, path string) (head auditlog.Head, err error) {
	key, err := a.publicKey("")
	if err != nil {
		return head, fmt.Errorf("put the signing key that goes with it at %s first", a.keyFile())
	}
	log, closeStore, err := store.Inspect(ctx, sqlite.File(path))
	if err != nil {
		return head, err
	}
	if _, head, err = storedCheckpoint(ctx, log, key); err == nil {
		_, err = auditlog.Verify(log.Log(ctx), key, head)
	}
	return head, errors.Join(err, closeStore())
}

// warnOfUndoneChanges names who may get rights back, if the present database can still be read.
func (a *app) warnOfUndoneChanges(ctx context.Context, backup auditlog.Head) {
	_ = a.inspect(ctx, func(log store.Reader) error {
		records, err := log.RecordsAfter(ctx, backup.Size, auditlog.AccountDisabled, auditlog.AccountChanged, auditlog.TokenRevoked, auditlog.PasskeyRevoked, auditlog.PasswordSet)
		for _, record := range records {
			var details struct{ Account string }
			_ = json.Unmarshal(record.Details, &details)
			fmt.Fprintln(a.stderr, visible.Line(fmt.Sprintf("Warning: this undoes %s for %s, at %s.", record.Event, details.Account, record.At)))
		}
		return err
	})
}

// moveDatabaseAside keeps even a damaged database, whose log may say what ran after
// the backup. Its side files go too, even without it: SQLite would apply them to the backup.
func (a *app) moveDatabaseAside(ctx context.Context) error {
	exists := a.checkDatabaseExists() == nil
	if err := a.checkNotInUse(ctx); err != nil {
		return err
	}
	aside := a.dataPath("visto-replaced-" + time.Now().UTC().Format("20060102-150405.000") + ".db")
	for _, suffix := range []string{"-shm", "-wal", ""} {
		if err := os.Rename(a.sqliteFile()+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if exists {
		fmt.Fprintf(a.stderr, "The database that was there is now %s.\n", aside)
	}
	return nil
}
