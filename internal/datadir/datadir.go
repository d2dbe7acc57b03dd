// Package datadir is the operator's way to the stored data, apart from a running node: it finds the database and the
// signing key, reads the log and the accounts, and makes and restores backups. It never changes a proposal.
package datadir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/replay"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/postgres"
	"github.com/visto/visto/sqlite"
)

// Format is the newest data format that this program opens.
func Format() int { return store.Format() }

// A Dir is a data folder and the database that goes with it.
type Dir struct {
	path        string
	postgresURL string
	keyFile     string
	// checkWAL is [checkNoStrayWAL] for the SQLite file. It runs once, before the database is first opened.
	checkWAL func() error
}

// New touches no file. The database is SQLite in the folder unless postgresURL is given, and the signing key is in the
// folder unless keyFile is given.
func New(path, postgresURL, keyFile string) *Dir {
	d := &Dir{path: path, postgresURL: postgresURL, keyFile: keyFile}
	d.checkWAL = sync.OnceValue(func() error {
		if d.isPostgres() {
			return nil
		}
		return checkNoStrayWAL(d.SQLiteFile())
	})
	return d
}

func (d *Dir) isPostgres() bool { return d.postgresURL != "" }

func (d *Dir) join(name string) string { return filepath.Join(d.path, name) }

// KeyFile holds the signing key.
func (d *Dir) KeyFile() string { return cmp.Or(d.keyFile, d.join("visto.key")) }

// SQLiteFile is the database, unless that is PostgreSQL.
func (d *Dir) SQLiteFile() string { return d.join("visto.db") }

// DraftFolder is where draft actions write.
func (d *Dir) DraftFolder() string { return d.join("drafts") }

// DatabaseName describes the database to a person, without its credentials.
func (d *Dir) DatabaseName() string {
	if d.isPostgres() {
		return "PostgreSQL"
	}
	return "SQLite in " + d.join("")
}

func (d *Dir) database() visto.Database {
	if d.isPostgres() {
		return postgres.URL(d.postgresURL)
	}
	return sqlite.File(d.SQLiteFile())
}

// Prepare makes the folder if need be, and returns the database for a gate or a node to open.
func (d *Dir) Prepare() (visto.Database, error) {
	if err := d.checkWAL(); err != nil {
		return visto.Database{}, err
	}
	if err := d.makeFolder(); err != nil {
		return visto.Database{}, err
	}
	return d.database(), nil
}

// makeFolder leaves alone the permissions of a folder that holds other things, such as ".".
// Visto's files in it are private in any case.
func (d *Dir) makeFolder() error {
	folder := d.join("")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w; choose another with --data", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) == 0 {
		// This fails on a volume that is someone else's, which can still be used.
		_ = os.Chmod(folder, 0o700) //nolint:gosec // A folder needs the execute bit.
	}
	return nil
}

// CheckExists keeps a mistyped --data from passing for an empty database.
func (d *Dir) CheckExists() error {
	if d.isPostgres() {
		return nil
	}
	if _, err := os.Stat(d.SQLiteFile()); err != nil {
		return fmt.Errorf("there is no database at %s: give the data folder with --data, or set VISTO_DATABASE_URL",
			d.SQLiteFile())
	}
	return nil
}

// checkUsable must pass before an existing database is opened.
func (d *Dir) checkUsable() error {
	if err := d.checkWAL(); err != nil {
		return err
	}
	return d.CheckExists()
}

// PublicKey comes from the key file and never from the database, which is the thing that it is used to check.
func (d *Dir) PublicKey() (auditlog.PublicKey, error) {
	key, err := store.ReadKey(d.KeyFile())
	if errors.Is(err, fs.ErrNotExist) {
		return key.Public, fmt.Errorf("there is no signing key at %s: "+
			"give the data folder with --data or, to verify, the public key with --key", d.KeyFile())
	}
	return key.Public, err
}

// inspect opens the database for reading, for as long as read runs.
func (d *Dir) inspect(ctx context.Context, read func(store.Reader) error) error {
	if err := d.checkUsable(); err != nil {
		return err
	}
	return inspect(ctx, d.database(), read)
}

func inspect(ctx context.Context, database visto.Database, read func(store.Reader) error) error {
	reader, closeStore, err := store.Inspect(ctx, database)
	if err != nil {
		return err
	}
	err = read(reader)
	return errors.Join(err, closeStore())
}

// ReadLog passes the whole log to read, oldest record first.
func (d *Dir) ReadLog(ctx context.Context, read func(iter.Seq2[auditlog.Record, error]) error) error {
	return d.inspect(ctx, func(reader store.Reader) error { return read(reader.Log(ctx)) })
}

// Checkpoint returns the log's signed head, once the key in the key file has verified it.
func (d *Dir) Checkpoint(ctx context.Context) (string, error) {
	var checkpoint string
	err := d.inspect(ctx, func(reader store.Reader) error {
		key, err := d.PublicKey()
		if err != nil {
			return err
		}
		checkpoint, _, err = storedCheckpoint(ctx, reader, key)
		return err
	})
	return checkpoint, err
}

// VerifyLog checks the log against the stored checkpoint and against one that was kept elsewhere.
func (d *Dir) VerifyLog(ctx context.Context, key auditlog.PublicKey, kept auditlog.Head) (auditlog.Head, error) {
	var head auditlog.Head
	err := d.inspect(ctx, func(reader store.Reader) error {
		_, stored, err := storedCheckpoint(ctx, reader, key)
		if err != nil {
			return err
		}
		head, err = auditlog.Verify(reader.Log(ctx), key, kept, stored)
		return err
	})
	return head, err
}

func storedCheckpoint(ctx context.Context, reader store.Reader, key auditlog.PublicKey) (string, auditlog.Head, error) {
	checkpoint, err := reader.Checkpoint(ctx)
	if err != nil {
		return "", auditlog.Head{}, fmt.Errorf("cannot read the log's checkpoint: %w", err)
	}
	head, err := key.Open(checkpoint)
	if err != nil {
		return "", auditlog.Head{}, fmt.Errorf("the checkpoint in the database is wrong: %w", err)
	}
	return checkpoint, head, nil
}

// An Account is a person or an agent.
type Account struct {
	Name string
	// Principal is who they would be to the gate.
	Principal approval.Principal
	// Address is where a person's email goes, if anywhere.
	Address string
}

// Accounts returns all people and agents.
func (d *Dir) Accounts(ctx context.Context) ([]Account, error) {
	var accounts []Account
	err := d.inspect(ctx, func(reader store.Reader) error {
		stored, err := reader.AllAccounts(ctx)
		if err != nil {
			return err
		}
		for _, a := range stored {
			accounts = append(accounts, Account{Name: a.Name, Principal: a.Principal(""), Address: a.Address()})
		}
		return nil
	})
	return accounts, err
}

// Outdated counts the waiting proposals whose action has changed, by what a start would do to them.
type Outdated struct {
	// Revised are those of which only the approval settings have changed. They stay, as new revisions.
	Revised  int
	Canceled int
}

// CountOutdated holds the waiting proposals against some definitions, which are given by action name.
func (d *Dir) CountOutdated(ctx context.Context, definitions map[string]lifecycle.Definition) (Outdated, error) {
	var outdated Outdated
	err := d.inspect(ctx, func(reader store.Reader) error {
		found, err := reader.WaitingByDefinition(ctx)
		if err != nil {
			return err
		}
		for _, waiting := range found {
			definition, isListed := definitions[waiting.Action]
			if waiting.Definition == definition.Hash {
				continue
			}
			if isListed && waiting.EffectHash == definition.EffectHash {
				outdated.Revised += waiting.Count
			} else {
				outdated.Canceled += waiting.Count
			}
		}
		return nil
	})
	return outdated, err
}

// Replay says what a configuration would have done to the stored proposals.
func (d *Dir) Replay(ctx context.Context, options replay.Options) (replay.Report, error) {
	var report replay.Report
	err := d.inspect(ctx, func(reader store.Reader) error {
		var err error
		report, err = replay.Run(ctx, reader, options)
		return err
	})
	return report, err
}
