// Package store keeps proposals, accounts and the log. It holds all of Visto's SQL, written once for SQLite and
// PostgreSQL, and makes no decisions.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

var (
	// ErrNotFound means that no row matches.
	ErrNotFound = errors.New("not found")
	// ErrDamaged means that a proposal's row cannot be read. Such a proposal can never be approved or run.
	ErrDamaged = errors.New("damaged")
)

// A Driver is all that differs between SQLite and PostgreSQL.
type Driver struct {
	Connect func(context.Context, Warn) (Pools, error)
	// ConnectReadOnly, if set, is tried for a caller who only reads, with the error that Connect gave.
	ConnectReadOnly func(refusal error) (Pools, error)
	// InProcess is set for a database that answers without a network.
	InProcess bool
	// KeyFile is where the signing key is kept, unless the caller says otherwise.
	KeyFile string

	// Begin is the statement that starts a write. If it does not take the lock, ForUpdate makes a SELECT take it.
	Begin     string
	ForUpdate string
	// RowsAtOnce is how many rows one INSERT should take.
	RowsAtOnce int
	// UnnumberedParams has an INSERT write its parameters as "?", which SQLite's driver binds much faster than "$1".
	UnnumberedParams bool
	// Pipeline, if set, runs statements in one round trip, and stops at the first that fails.
	Pipeline func(context.Context, *sql.Conn, []Statement) error
	// ClearCopies, if set, removes the copies of old rows that commits leave behind.
	ClearCopies func(context.Context, *sql.Conn) (cleared bool, err error)

	// CreateSearch makes the table visto_search (rowid, action, folded, trigrams), with an index of the words in its
	// last column. HasTrigrams is the condition that a row has all the words in %s, which are separated by spaces.
	CreateSearch string
	HasTrigrams  string

	// Dialect, if set, adapts a migration.
	Dialect func(script string) string
	// MigrationLock is SQL that keeps other nodes from migrating at the same time.
	MigrationLock string
	// Tables is a query for the names of the tables in the place where a migration would make them.
	Tables string

	// Clock is a query for the time in milliseconds. Without one, this machine's clock is used.
	Clock string
	// Announce is added to the UPDATE that ends each write, for [Pools.Listen] to hear.
	Announce string
	// Poll is how often to look for other processes' writes, hinted at or not.
	Poll time.Duration
}

// Pools are a driver's connections to one database.
type Pools struct {
	// Writer is for the one writer.
	Writer, Readers *sql.DB
	// Listen, if set, calls hint with the size of the log after each write of any node, until its context ends.
	Listen func(ctx context.Context, hint func(size int64))
	// AfterClose, if set, returns an error if what was read cannot be relied on.
	AfterClose func() error
}

// Warn tells the operator of a fault that no caller may get to see. The writer never calls it.
type Warn func(message string, err error)

// A Database says where a store is. It is opaque because the public API passes it along.
type Database struct {
	driver       Driver
	shared       *Store
	onlyRead     bool
	skew         func() time.Duration
	faultyCommit func(commit func() error) error
}

// NewDatabase is for the driver packages.
func NewDatabase(driver Driver) Database { return Database{driver: driver} }

// Shared returns a Database that opens as s, so that a process keeps to one writer. Each Open needs its Close.
func Shared(s *Store) Database { return Database{shared: s} }

// OnlyRead marks a database that will not be changed, so that it may be in a read-only folder.
func OnlyRead(database Database) Database {
	database.onlyRead = true
	return database
}

// WithSkew lets a test move the database's clock ahead.
func WithSkew(database Database, skew func() time.Duration) Database {
	database.skew = skew
	return database
}

// WithFaultyCommit lets a test lose a commit, or report an error for one that landed.
func WithFaultyCommit(database Database, faulty func(commit func() error) error) Database {
	database.faultyCommit = faulty
	return database
}

// A Reader queries either the committed rows or those of one transaction. It can change nothing.
type Reader struct {
	db       querier
	readers  *sql.DB
	database Database
	// clockAhead is how far the database's clock was ahead of this machine's when last read, in milliseconds.
	clockAhead *atomic.Int64
	decoded    *decodeCache
	// tx is nil outside a transaction.
	tx *Tx
}

// A Store is an open database with its signing key. Its own methods read what is committed, and every change goes
// through [Store.Write].
type Store struct {
	Reader
	writer     *sql.DB
	listen     func(ctx context.Context, hint func(size int64))
	afterClose func() error
	key        auditlog.Key
	jobs       chan *job

	// Only the writer's goroutine touches these three.
	writing    *connection
	lastSigned signedHead
	// clearCopies fires while the database may still have copies of erased texts.
	clearCopies <-chan time.Time

	watchers watchers
	// followed is how far into the log the watchers have been told.
	followed atomic.Int64
	observer atomic.Pointer[Observer]
	warnTo   atomic.Pointer[Warn]

	refusals refusalLimits
	// lastWriteFailed is about the database, and not about a write that failed for a reason of its own.
	lastWriteFailed atomic.Bool

	// users counts the calls of Open that have not had their Close.
	users      atomic.Int32
	stopped    <-chan struct{}
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open connects, migrates, and makes the signing key if the log is new.
func Open(ctx context.Context, database Database, keyFile string) (*Store, error) {
	if database.shared != nil {
		database.shared.users.Add(1)
		return database.shared, nil
	}
	s, err := connect(ctx, database)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx, cmp.Or(keyFile, database.driver.KeyFile)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// start makes a connected store ready for writes.
func (s *Store) start(ctx context.Context, keyFile string) error {
	if err := s.setUp(ctx, keyFile); err != nil {
		return err
	}
	size, err := s.LogSize(ctx)
	if err != nil {
		return err
	}
	if err := s.readClock(ctx); err != nil {
		return err
	}
	s.followed.Store(size)
	s.jobs = make(chan *job)

	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stopped, s.stop = running.Done(), stop
	s.background.Go(func() { s.runWriter(running) })
	s.background.Go(func() { s.followOthers(running) })
	s.background.Go(func() { s.keepIndexing(running) })
	s.background.Go(func() { s.logUnloggedEachMinute(running) })
	return nil
}

// Inspect opens an existing store for reading only, which needs no signing key.
func Inspect(ctx context.Context, database Database) (reader Reader, closeStore func() error, err error) {
	s, err := connect(ctx, OnlyRead(database))
	if err != nil {
		return Reader{}, nil, err
	}
	if _, err := schemaVersion(ctx, s.db); err != nil {
		return Reader{}, nil, errors.Join(err, s.Close())
	}
	return s.Reader, s.Close, nil
}

func connect(ctx context.Context, database Database) (*Store, error) {
	if database.driver.Connect == nil {
		return nil, errors.New("no database was given: use sqlite.File or postgres.URL")
	}
	s := &Store{stop: func() {}}
	pools, err := database.driver.Connect(ctx, s.warn)
	if err != nil && database.onlyRead && database.driver.ConnectReadOnly != nil {
		pools, err = database.driver.ConnectReadOnly(err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	s.Reader = Reader{
		db:         withStatements(pools.Readers, database.driver),
		readers:    pools.Readers,
		database:   database,
		clockAhead: new(atomic.Int64),
		decoded:    new(decodeCache),
	}
	s.writer = pools.Writer
	s.listen = pools.Listen
	s.afterClose = pools.AfterClose
	s.users.Store(1)
	return s, nil
}

// Close lets the batch that is being written finish, and disconnects.
func (s *Store) Close() error {
	if s.users.Add(-1) != 0 {
		return nil
	}
	s.logUnlogged(context.Background())
	s.stop()
	s.background.Wait()
	s.discardConnection()
	if err := errors.Join(s.readers.Close(), s.writer.Close()); err != nil {
		return err
	}
	if s.afterClose != nil {
		return s.afterClose()
	}
	return nil
}

// Now is the time on the clock that all of the database's nodes share. A write goes by [Tx.Time] instead, which is
// read from that clock after the lock is taken.
func (r Reader) Now() time.Time { return r.timeAt(time.Now().UnixMilli() + r.clockAhead.Load()) }

// readClock brings [Reader.Now] into line with the database's clock.
func (r Reader) readClock(ctx context.Context) error {
	if r.database.driver.Clock == "" {
		return nil
	}
	_, err := one(ctx, r.db, r.scanClock, r.database.driver.Clock)
	return err
}

// scanClock returns the database's time, and notes how far that is from this machine's.
func (r Reader) scanClock(from row) (time.Time, error) {
	milliseconds, err := scanValue[int64](from)
	if err != nil {
		return time.Time{}, err
	}
	r.clockAhead.Store(milliseconds - time.Now().UnixMilli())
	return r.timeAt(milliseconds), nil
}

func (r Reader) timeAt(milliseconds int64) time.Time {
	if r.database.skew != nil {
		milliseconds += r.database.skew().Milliseconds()
	}
	return fromMilliseconds(milliseconds)
}

func fromMilliseconds(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }
