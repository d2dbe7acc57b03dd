package postgres

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/visto/visto/internal/store"
)

// A connection can go silent without being closed, as when a firewall forgets it. A time-out cannot tell that from a
// slow query, such as a search or a migration. So while a query waits, a watchdog asks the server over a new connection
// whether it is working on it.

const (
	// checkEvery is how long a query waits before the server is asked about it, and how long the server has to answer.
	checkEvery = 4 * time.Second
	// maxMisses is above one because a check can fall just after the server has sent its answer.
	maxMisses = 2
)

// A silentError is a [net.Error] that counts as a time-out. pgx would report any other as "conn closed".
type silentError struct{}

func (silentError) Error() string   { return "a connection to PostgreSQL went silent" }
func (silentError) Timeout() bool   { return true }
func (silentError) Temporary() bool { return false }

// A watchdog watches the queries on all the connections of one store.
type watchdog struct {
	every time.Duration
	warn  store.Warn
	// unwatched is for the watchdog's own connections. A place in turn is needed to open one, so there is one at most.
	unwatched *pgx.ConnConfig
	turn      chan struct{}
	// silences counts the times that the open connections have been given up.
	silences atomic.Int64
}

// watched returns a copy of config whose connections have a watchdog. Each must first be passed to [identify].
func watched(config *pgx.ConnConfig, every time.Duration, warn store.Warn) *pgx.ConnConfig {
	dog := &watchdog{every: every, warn: warn, unwatched: config, turn: make(chan struct{}, 1)}
	copied := config.Copy()
	copied.Tracer = queryTracer{}
	copied.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := config.DialFunc(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &socket{Conn: conn, dog: dog, silencesBefore: dog.silences.Load()}, nil
	}
	return copied
}

// A socket is a network connection with what its watchdog knows of it.
type socket struct {
	net.Conn
	dog *watchdog
	// silencesBefore is the watchdog's count from when the socket was opened.
	silencesBefore int64
	// pid is the server's process for this connection.
	pid      atomic.Int64
	lastRead atomic.Pointer[time.Time]
	isSilent atomic.Bool
}

func socketOf(conn *pgx.Conn) *socket {
	raw := conn.PgConn().Conn()
	if encrypted, ok := raw.(*tls.Conn); ok {
		raw = encrypted.NetConn()
	}
	return raw.(*socket)
}

func (s *socket) Read(into []byte) (int, error) {
	n, err := s.Conn.Read(into)
	if n > 0 {
		s.lastRead.Store(new(time.Now()))
	}
	if err != nil && s.isSilent.Load() {
		return n, silentError{}
	}
	return n, err
}

// quietFor is how long ago the server last sent something. It has always sent its greeting.
func (s *socket) quietFor() time.Duration { return time.Since(*s.lastRead.Load()) }

// identify tells the watchdog which of the server's processes to ask about.
func identify(ctx context.Context, conn *pgx.Conn) error {
	pid, err := serverProcess(ctx, conn)
	if err != nil {
		return err
	}
	socketOf(conn).pid.Store(pid)
	return nil
}

// serverProcess asks the server, since a pooler makes up the number in its greeting. It prepares no statement, which
// would fail behind a pooler in transaction mode.
func serverProcess(ctx context.Context, conn *pgx.Conn) (int64, error) {
	var pid int64
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	return pid, err
}

// checkBeforeReuse has a pool drop a connection that is, or probably is, dead. When one has gone silent, those that
// were open with it usually have too, and to find that out for each in turn would take minutes.
func checkBeforeReuse(ctx context.Context, conn *pgx.Conn) error {
	s := socketOf(conn)
	if s.silencesBefore < s.dog.silences.Load() {
		return driver.ErrBadConn
	}
	if s.quietFor() > time.Second && ping(ctx, conn) != nil {
		return driver.ErrBadConn
	}
	return nil
}

// ping is a query, because pgx does not trace its own Ping.
func ping(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `-- ping`)
	return err
}

// queryTracer has every query watched, also those with which pgx begins and ends a transaction.
type queryTracer struct{}

type stopKey struct{}

func (queryTracer) TraceQueryStart(ctx context.Context, conn *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return context.WithValue(ctx, stopKey{}, socketOf(conn).watch(ctx))
}

func (queryTracer) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	if stop, ok := ctx.Value(stopKey{}).(func()); ok {
		stop()
	}
}

// watch closes the socket if it goes silent before stop is called. A quick query costs only a timer.
func (s *socket) watch(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	timer := time.AfterFunc(s.dog.every, func() {
		if s.dog.awaitSilence(ctx, s) {
			s.dog.abandon(context.WithoutCancel(ctx), s)
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}

// awaitSilence returns false when ctx ends, which it does with the query.
func (d *watchdog) awaitSilence(ctx context.Context, s *socket) bool {
	for misses := 0; ; {
		if s.quietFor() < d.every || d.isWorking(ctx, s) {
			misses = 0
		} else {
			misses++
		}
		if misses == maxMisses {
			return ctx.Err() == nil
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(d.every):
		}
	}
}

// sessionByPID finds a process only if it is this role's. After a fail-over the number may be anyone's.
const sessionByPID = ` FROM pg_stat_activity WHERE pid = $1 AND usename = session_user`

// isWorking reports whether the socket's process exists and waits for something other than this client, if anything.
func (d *watchdog) isWorking(ctx context.Context, s *socket) bool {
	const query = `SELECT count(*) > 0` + sessionByPID + ` AND wait_event_type IS DISTINCT FROM 'Client'`
	isWorking, err := d.ask(ctx, query, s.pid.Load())

	// A server that has no room for the question is busy, and the query is left to its deadline.
	const tooManyConnections = "53300"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == tooManyConnections {
		return true
	}
	return isWorking
}

// abandon fails the socket's query, and ends the transaction that it leaves on the server, which may hold the lock
// that all writes need. If the server cannot be told, its own time-outs in [writerSettings] do that.
func (d *watchdog) abandon(ctx context.Context, s *socket) {
	isFirst := d.silences.CompareAndSwap(s.silencesBefore, s.silencesBefore+1)
	s.isSilent.Store(true)
	_ = s.Close()

	// A younger transaction is another client's, to whom a pooler has given the process.
	const query = `SELECT count(pg_terminate_backend(pid)) > 0` + sessionByPID +
		` AND wait_event_type = 'Client' AND xact_start < now() - make_interval(secs => $2)`
	_, _ = d.ask(ctx, query, s.pid.Load(), d.every.Seconds())
	if isFirst {
		d.warn("the database's connections are being replaced", silentError{})
	}
}

// ask runs a query on a new connection.
func (d *watchdog) ask(ctx context.Context, query string, args ...any) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, checkEvery)
	defer cancel()
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}

	conn, err := pgx.ConnectConfig(ctx, d.unwatched)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	// The URL may switch to a role that cannot see the sessions of the one that signed in.
	if _, err := conn.Exec(ctx, `SET ROLE NONE`); err != nil {
		return false, err
	}
	var answer bool
	err = conn.QueryRow(ctx, query, args...).Scan(&answer)
	return answer, err
}
