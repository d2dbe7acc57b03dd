package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/internal/auditlog"
)

// Each process has one writer. It runs the writes that are waiting in one transaction, under a lock that all nodes
// share, and answers each caller after the commit. The commit is the slow part, so sharing it is what makes Visto fast.

const (
	maxBatch     = 128
	batchTimeout = 30 * time.Second
	// queueTimeout bounds the wait for the writer, which grows with the queue while each batch runs out of time.
	queueTimeout = 2 * batchTimeout
)

// ErrClosed means that a write was not begun.
var ErrClosed = errors.New("the database is closed")

var errQueueTimeout = errors.New("the write was not begun, because those before it are waiting for the database")

// A job is one caller's write.
type job struct {
	Hint
	write func(context.Context, *Tx) error
	done  chan error
}

// Write runs write in a transaction, and returns once that is durable. Concurrent writes share a transaction, so write
// must be quick. It must also have no effect outside the transaction: if another write in it fails, everything is
// rolled back and write is run again.
//
// If write returns an error, nothing of it is stored. Any other error may come from a commit that landed all the same.
func (s *Store) Write(ctx context.Context, write func(context.Context, *Tx) error) error {
	return s.submit(ctx, &job{write: write})
}

// Transact is [Store.Write] for a write that has a result. The result is returned only if it was committed.
func Transact[Result any](
	ctx context.Context, s *Store, hint Hint, write func(context.Context, *Tx) (Result, error),
) (Result, error) {
	var result, none Result
	keepResult := func(ctx context.Context, tx *Tx) (err error) {
		result, err = write(ctx, tx)
		return err
	}
	if err := s.submit(ctx, &job{Hint: hint, write: keepResult}); err != nil {
		return none, err
	}
	return result, nil
}

func (s *Store) submit(ctx context.Context, j *job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j.done = make(chan error, 1)
	select {
	case s.jobs <- j:
		// From here the caller waits even if ctx ends, since it must learn of a claim that was granted.
		return <-j.done
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(queueTimeout):
		return errQueueTimeout
	case <-s.stopped:
		return ErrClosed
	}
}

func (s *Store) runWriter(ctx context.Context) {
	for {
		select {
		case first := <-s.jobs:
			// Callers that are ready to run get to queue their writes first, which makes for fewer commits.
			runtime.Gosched()
			// The jobs are gathered before the lock is asked for, so that all learn together if the database is away.
			jobs := s.gather([]*job{first})
			s.writeBatch(context.WithoutCancel(ctx), &batch{jobs: jobs, mayGrow: true})
		case <-s.clearCopies:
			s.clearErasedCopies(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// A batch is the jobs that share one transaction.
type batch struct {
	jobs []*job
	// mayGrow lets the jobs that arrive while the others run join them.
	mayGrow bool
}

// gather adds the jobs that are waiting. It never waits for more.
func (s *Store) gather(jobs []*job) []*job {
	for len(jobs) < maxBatch {
		select {
		case next := <-s.jobs:
			jobs = append(jobs, next)
		default:
			return jobs
		}
	}
	return jobs
}

func (b *batch) answer(err error) {
	for _, j := range b.jobs {
		j.done <- err
	}
}

// writeBatch takes the lock, runs the jobs, commits, and answers every job.
func (s *Store) writeBatch(ctx context.Context, b *batch) {
	limited, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()

	tx, err := s.lock(limited)
	if err != nil {
		s.lastWriteFailed.Store(true)
		b.answer(err)
		return
	}
	headBefore := tx.head
	if err := s.runJobs(limited, tx, b); err != nil {
		s.rollBack(limited)
		s.retryInHalves(ctx, b, err)
		return
	}
	if err := s.saveHead(limited, tx, headBefore); err != nil {
		s.lastWriteFailed.Store(true)
		s.rollBack(limited)
		s.retryInHalves(ctx, b, err)
		return
	}
	if err := s.commit(limited); err != nil {
		// The commit may have landed all the same, so it is never tried again, and watchers are told to look.
		s.lastWriteFailed.Store(true)
		s.rollBack(limited)
		s.watchers.wake(tx.touched, nil)
		b.answer(err)
		return
	}
	if tx.head != headBefore {
		s.lastWriteFailed.Store(false)
	}
	if tx.erased {
		s.clearCopiesSoon()
	}
	s.followed.CompareAndSwap(headBefore.Size, tx.head.Size)
	s.watchers.wake(tx.touched, tx.proposals)
	s.report(tx.events)
	b.answer(nil)
}

// CheckWritable returns an error while the database takes no writes. It costs nothing unless the last write failed.
// Then it tries one that leaves nothing behind, so that a node which gets no traffic still learns of a recovery.
func (s *Store) CheckWritable(ctx context.Context) error {
	if !s.lastWriteFailed.Load() {
		return nil
	}
	// The record has a number that no real one has, and is about as large as a batch of ordinary writes.
	probe := []any{-1, 0, "", "", "", 0, "", "", "", "", "", "", "", "", strings.Repeat(" ", 64<<10)}
	statements := append(intoLog.statements([][]any{probe}, s.database.driver),
		Statement{SQL: `DELETE FROM visto_log WHERE seq = -1`})

	// A probe that is stuck must not keep the answer from the caller.
	done := make(chan error, 1)
	go func() {
		done <- s.Write(ctx, func(ctx context.Context, tx *Tx) error { return tx.send(ctx, statements...) })
	}()
	select {
	case err := <-done:
		s.lastWriteFailed.Store(err != nil)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retryInHalves is for a batch that failed before its commit, so that nothing of it is stored. Halving goes on until
// each failure is the fault of one job. A batch that ran out of time is not halved, since each part would wait
// as long.
func (s *Store) retryInHalves(ctx context.Context, b *batch, err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		s.lastWriteFailed.Store(true)
		b.answer(err)
		return
	}
	if len(b.jobs) == 1 {
		b.answer(err)
		return
	}
	half := len(b.jobs) / 2
	s.writeBatch(ctx, &batch{jobs: b.jobs[:half]})
	s.writeBatch(ctx, &batch{jobs: b.jobs[half:]})
}

func (s *Store) runJobs(ctx context.Context, tx *Tx, b *batch) error {
	for done := 0; ; done = len(b.jobs) {
		// Those that arrived during the wait for the lock join first, so that they share the first round's reads.
		if b.mayGrow {
			b.jobs = s.gather(b.jobs)
		}
		if done == len(b.jobs) {
			return nil
		}
		if err := tx.run(ctx, b.jobs[done:]); err != nil {
			return err
		}
	}
}

func (tx *Tx) run(ctx context.Context, jobs []*job) error {
	if err := tx.readAhead(ctx, jobs); err != nil {
		return err
	}
	for _, j := range jobs {
		if err := j.write(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

// lock starts a transaction and locks the one row of visto_head, which puts the writes of all nodes in one order.
func (s *Store) lock(ctx context.Context) (*Tx, error) {
	if err := s.begin(ctx); err != nil {
		return nil, err
	}
	tx := newTx(s.Reader, s.writing)
	if err := s.lockHead(ctx, tx); err != nil {
		// The connection may lead to a server that has become a standby.
		s.discardConnection()
		return nil, err
	}
	return tx, nil
}

// A signedHead is the end of the log, with the checkpoint that signs it.
type signedHead struct {
	auditlog.Head
	checkpoint string
}

// lockHead refuses a head that this key did not sign. To extend it would be to sign a log that someone with only the
// database had rewritten.
func (s *Store) lockHead(ctx context.Context, tx *Tx) error {
	var stored signedHead
	var pauses []byte
	var format int
	query := `SELECT size, hash, checkpoint, paused, actions_hash, format FROM visto_head` + s.database.driver.ForUpdate
	scan := scanInto(&stored.Size, &stored.Hash, &stored.checkpoint, &pauses, &tx.actionsHash, &format)
	if _, err := one(ctx, tx.db, scan, query); err != nil {
		return err
	}
	if err := checkFormat(format); err != nil {
		return err
	}
	signedHere := stored == s.lastSigned && stored.checkpoint != ""
	if !signedHere {
		signed, err := s.key.Public.Open(stored.checkpoint)
		if err != nil || signed != stored.Head {
			return errors.New("the log's last checkpoint does not match it: run `visto audit verify`")
		}
	}
	tx.head = stored.Head
	return jsonv2.Unmarshal(pauses, &tx.pauses)
}

// saveHead sends all that the transaction has saved, under a new checkpoint.
func (s *Store) saveHead(ctx context.Context, tx *Tx, before auditlog.Head) error {
	if tx.head == before {
		return nil
	}
	checkpoint, err := s.key.Sign(tx.head)
	if err != nil {
		return fmt.Errorf("cannot sign the log: %w", err)
	}
	s.lastSigned = signedHead{Head: tx.head, checkpoint: checkpoint}
	return tx.flush(ctx, Statement{
		SQL:  `UPDATE visto_head SET size = $1, hash = $2, checkpoint = $3` + s.database.driver.Announce,
		Args: []any{tx.head.Size, tx.head.Hash, checkpoint},
	})
}

// A connection is the writer's own, and is kept from one transaction to the next.
type connection struct {
	runner
	conn *sql.Conn
}

// begin tries a new connection if the kept one has gone, as it has after a restart of the database.
func (s *Store) begin(ctx context.Context) error {
	wasKept := s.writing != nil
	err := s.beginOnce(ctx)
	if err != nil && wasKept && !s.database.driver.InProcess {
		return s.beginOnce(ctx)
	}
	return err
}

func (s *Store) beginOnce(ctx context.Context) error {
	if s.writing == nil {
		conn, err := s.writer.Conn(ctx)
		if err != nil {
			return err
		}
		s.writing = &connection{runner: withStatements(conn, s.database.driver), conn: conn}
	}
	_, err := s.writing.ExecContext(ctx, s.database.driver.Begin)
	if err != nil {
		s.discardConnection()
	}
	return err
}

func (s *Store) commit(ctx context.Context) error {
	commit := func() error {
		_, err := s.writing.ExecContext(ctx, `COMMIT`)
		return err
	}
	if s.database.faultyCommit != nil {
		return s.database.faultyCommit(commit)
	}
	return commit()
}

// rollBack leaves no transaction open. If nothing else ends it, closing the connection does.
func (s *Store) rollBack(ctx context.Context) {
	if _, err := s.writing.ExecContext(ctx, `ROLLBACK`); err != nil {
		s.discardConnection()
	}
}

func (s *Store) discardConnection() {
	if s.writing == nil {
		return
	}
	if prepared, ok := s.writing.runner.(*statements); ok {
		// SQLite keeps its file open until the last statement is closed.
		prepared.close()
	}
	// This is how database/sql is told to close a connection rather than keep it in the pool.
	_ = s.writing.conn.Raw(func(any) error { return driver.ErrBadConn })
	s.writing = nil
}
