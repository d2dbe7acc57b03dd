// Package sqlite keeps a gate's data in a SQLite file. It needs no C compiler.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/visto/visto/internal/store"
)

const (
	lockWait   = 10 * time.Second
	maxReaders = 4
)

// File is the database at path, for visto.Open. It is made if missing, readable
// only by its owner, and the signing key goes beside it: visto.key for visto.db.
// Several processes may share it, on a local disk.
func File(path string) store.Database {
	return store.NewDatabase(store.Driver{
		Connect: func(ctx context.Context) (*sql.DB, *sql.DB, error) {
			writer, readers, err := connect(ctx, path)
			if err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
			return writer, readers, err
		},
		InProcess:   true,
		Begin:       `BEGIN IMMEDIATE`,
		Dialect:     dialect.Replace,
		ClearCopies: emptyWAL,
		KeyFile:     strings.TrimSuffix(path, ".db") + ".key",
		Poll:        100 * time.Millisecond,
	})
}

// dialect makes a table's key its row id, and turns the comments that say WITHOUT ROWID into SQL.
var dialect = strings.NewReplacer("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY", "/* WITHOUT ROWID */", "WITHOUT ROWID")

// Every commit is synced to the disk, and secure_delete leaves no copy of an erased text in the file's free space.
const writerOptions = "&_txlock=immediate&_synchronous=FULL&_pragma=fullfsync(1)&_pragma=secure_delete(1)" +
	"&_pragma=wal_autocheckpoint(8000)"

func connect(ctx context.Context, path string) (writer, readers *sql.DB, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, nil, err
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	source := fmt.Sprintf("%s?_busy_timeout=%d", &location, lockWait.Milliseconds())

	writer, err = sql.Open("sqlite", source+writerOptions)
	if err != nil {
		return nil, nil, err
	}
	writer.SetMaxOpenConns(1)
	if err := useWAL(ctx, writer); err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	readers, err = sql.Open("sqlite", source+"&_query_only=1")
	if err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	return writer, readers, nil
}

// createPrivate sets the permissions that SQLite's side files inherit. It never
// opens an existing file: closing that would drop this process's locks on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// useWAL waits by itself, since SQLite answers "busy" at once, whatever the
// time-out, when two processes switch a new file together.
func useWAL(ctx context.Context, db *sql.DB) error {
	for giveUp := time.Now().Add(lockWait); ; time.Sleep(10 * time.Millisecond) {
		_, err := db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if !store.IsBusy(err) || time.Now().After(giveUp) {
			return err
		}
	}
}

// emptyWAL removes the old copies of rows from the write-ahead log. It does not wait for readers, since every write
// would wait with it.
func emptyWAL(ctx context.Context, conn *sql.Conn) (emptied bool, err error) {
	if _, err := conn.ExecContext(ctx, `PRAGMA busy_timeout = 0`); err != nil {
		return false, err
	}
	var busy bool
	if err := conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int)); err != nil {
		return false, err
	}
	_, err = conn.ExecContext(ctx, fmt.Sprint(`PRAGMA busy_timeout = `, lockWait.Milliseconds()))
	return !busy, err
}
