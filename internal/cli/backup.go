package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/visto/visto/internal/durable"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/sqlite"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Copy the SQLite database, also while serving", Example: "  visto backup visto-backup.db", Args: takes(1, 1),
		RunE: does(func(ctx context.Context, args []string) error { return a.backup(ctx, args[0]) }),
	}
}

func (a *app) backup(ctx context.Context, path string) error {
	if a.env.databaseURL != "" {
		return errors.New("back PostgreSQL up with pg_dump or its own archiving, and after restoring run `visto restore --in-place`")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists already, and was left as it is: name another file", path)
	}
	if err := cmp.Or(a.strayLog, a.checkDatabaseExists()); err != nil {
		return err
	}
	err := prepareThenMove(ctx, path, func(draft string) error {
		if err := store.CopyTo(ctx, a.database(), draft); err != nil {
			return err
		}
		return store.MarkRestored(ctx, sqlite.File(draft))
	})
	if err == nil {
		fmt.Fprintf(a.stderr, "Wrote %s. Restoring it also needs the signing key, %s: keep a copy of that somewhere else.\n", path, a.keyFile())
	}
	return err
}

// prepareThenMove leaves, after a crash, either nothing at path or the whole database.
func prepareThenMove(ctx context.Context, path string, prepare func(draft string) error) error {
	folder, err := os.MkdirTemp(filepath.Dir(path), ".visto-")
	if err != nil {
		return fmt.Errorf("%s must be a folder that exists and can be written to: %w", filepath.Dir(path), err)
	}
	defer os.RemoveAll(folder)
	draft := filepath.Join(folder, "draft.db")
	if err = os.WriteFile(draft, nil, 0o600); err == nil {
		err = prepare(draft)
	}
	if err == nil {
		err = store.Settle(ctx, sqlite.File(draft))
	}
	if err != nil {
		return err
	}
	return durable.Move(draft, path)
}

// checkNoStrayLog finds a backup that was copied over a crashed database. SQLite would
// apply that one's write-ahead log to it, and so could take off its mark. This must come
// before the process opens the database, since closing the file drops its locks.
func checkNoStrayLog(path string) error {
	const journalModeAt, rollback = 18, 1
	if log, err := os.Stat(path + "-wal"); err != nil || log.Size() == 0 {
		return nil //nolint:nilerr // there is none
	}
	var mode [1]byte
	if file, err := os.Open(path); err == nil {
		_, _ = file.ReadAt(mode[:], journalModeAt) // what cannot be read is SQLite's to report
		_ = file.Close()
	}
	if mode[0] == rollback {
		return fmt.Errorf("%s is a backup, and %[1]s-wal is left over from another database: remove that, or use `visto restore` with the backup", path)
	}
	return nil
}
