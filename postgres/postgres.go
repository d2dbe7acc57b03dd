// Package postgres keeps a gate's data in PostgreSQL, which several nodes can share.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/visto/visto/internal/store"
)

const (
	maxReaders     = 8
	connectTimeout = 10 * time.Second
	// maxIdleTime is shorter than the time after which firewalls forget an idle connection.
	maxIdleTime = time.Minute
)

// An acknowledged claim must survive a crash and reach any synchronous standby, and a node that is frozen
// or cut off must not hold the lock for long, whatever the server's defaults are. The writer reads only by
// key, and a plan made while a table was empty would go on scanning all of it.
const writerSettings = `
	SET default_transaction_isolation = 'read committed';
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SET idle_in_transaction_session_timeout = '15s';
	SET tcp_keepalives_idle = 5;
	SET tcp_keepalives_interval = 5;
	SET tcp_user_timeout = 15000;
	SELECT set_config('synchronous_commit', 'on', false)
		WHERE current_setting('synchronous_commit') IN ('off', 'local')`

// The index needs no extension. Every search reads its list of pending entries, so that list is kept short.
const createSearch = `
	CREATE TABLE visto_search (
		rowid BIGINT PRIMARY KEY, action TEXT NOT NULL, folded TEXT NOT NULL, trigrams TSVECTOR NOT NULL
	);
	CREATE INDEX visto_search_by_trigram ON visto_search USING gin (trigrams) WITH (gin_pending_list_limit = 512)`

// URL is the database at a connection URL, for visto.Open. The tables, whose
// names start with visto_, are made on first use. Set Config.SigningKeyFile,
// and give every node the same key.
func URL(url string) store.Database { return database(url, checkEvery) }

func database(url string, checkEvery time.Duration) store.Database {
	return store.NewDatabase(store.Driver{
		Connect: func(ctx context.Context, warn store.Warn) (store.Pools, error) {
			config, err := parse(url)
			if err != nil {
				return store.Pools{}, err
			}
			return connect(ctx, watched(config, checkEvery, warn))
		},
		Begin:         `BEGIN`,
		ForUpdate:     ` FOR UPDATE`,
		RowsAtOnce:    64,
		Pipeline:      pipeline,
		CreateSearch:  createSearch,
		HasTrigrams:   `trigrams @@ CAST(replace(%s, ' ', '&') AS TSQUERY)`,
		MigrationLock: `SELECT pg_advisory_xact_lock(hashtext('visto_migrations'))`,
		Tables:        `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`,
		Clock:         `SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint`,
		Announce:      ` RETURNING pg_notify('visto', size::text)`,
		Poll:          time.Second,
	})
}

func parse(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || url == "" {
		// The parser's error quotes the URL, and cannot find the password in a broken one.
		return nil, errors.New("the PostgreSQL URL cannot be used: " +
			"write postgres://user:password@host:5432/database, " +
			"percent-encode the password, and check its options and the files that they name")
	}
	// Even readers use only a primary, since a standby may not know of a revocation yet.
	config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	return config, nil
}

func connect(ctx context.Context, config *pgx.ConnConfig) (store.Pools, error) {
	// This comes first, or the writer's settings would stay on sessions that a pooler gives to others.
	if err := checkOwnSessions(ctx, config); err != nil {
		return store.Pools{}, err
	}
	return store.Pools{
		Writer:  openPool(config, 1, setUpWriter),
		Readers: openPool(config, maxReaders, identify),
		Listen:  func(ctx context.Context, hint func(int64)) { listen(ctx, config, hint) },
	}, nil
}

func openPool(config *pgx.ConnConfig, size int, setUp func(context.Context, *pgx.Conn) error) *sql.DB {
	setUpOrClose := func(ctx context.Context, conn *pgx.Conn) error {
		if err := setUp(ctx, conn); err != nil {
			return errors.Join(err, conn.Close(ctx))
		}
		return nil
	}
	// The pool's own ping would not be watched, so checkBeforeReuse sends one in its place.
	never := func(context.Context, stdlib.ShouldPingParams) bool { return false }
	pool := stdlib.OpenDB(*config,
		stdlib.OptionAfterConnect(setUpOrClose),
		stdlib.OptionShouldPing(never),
		stdlib.OptionResetSession(checkBeforeReuse),
	)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(maxIdleTime)
	return pool
}

func setUpWriter(ctx context.Context, conn *pgx.Conn) error {
	if err := identify(ctx, conn); err != nil {
		return err
	}
	_, err := conn.Exec(ctx, writerSettings)
	return err
}

var errSharedSessions = errors.New("the URL leads to a pooler in transaction or statement mode, " +
	"which loses the settings that make a commit durable: connect to PostgreSQL directly, " +
	"or put the pooler in session mode (pool_mode = session in PgBouncer)")

// checkOwnSessions refuses a pooler that shares the server's sessions among its clients. No pooler tells its mode, so
// two connections take turns, and each must keep a process of its own.
func checkOwnSessions(ctx context.Context, config *pgx.ConnConfig) error {
	first, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer first.Close(ctx)
	firstPID, err := serverProcess(ctx, first)
	if err != nil {
		return err
	}
	if firstPID == int64(first.PgConn().PID()) {
		// The server itself sent the greeting.
		return nil
	}

	second, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer second.Close(ctx)
	// The turns are uneven, so that a pooler which takes its sessions in rotation cannot keep in step with them.
	for _, conn := range []*pgx.Conn{second, first, first, second, second, first, second, first} {
		pid, err := serverProcess(ctx, conn)
		if err != nil {
			return err
		}
		if (pid == firstPID) != (conn == first) {
			return errSharedSessions
		}
	}
	return nil
}

func pipeline(ctx context.Context, conn *sql.Conn, statements []store.Statement) error {
	var batch pgx.Batch
	for _, statement := range statements {
		queued := batch.Queue(statement.SQL, statement.Args...)
		if statement.EachRow != nil {
			queued.Query(func(rows pgx.Rows) error { return readRows(rows, statement) })
		}
	}
	return conn.Raw(func(raw any) error {
		pgxConn := raw.(*stdlib.Conn).Conn()
		stop := socketOf(pgxConn).watch(ctx)
		defer stop()
		return pgxConn.SendBatch(ctx, &batch).Close()
	})
}

func readRows(rows pgx.Rows, query store.Statement) error {
	for rows.Next() {
		if err := query.EachRow(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// listen hints at each commit of any node. Its errors cost only speed, since the store also polls.
func listen(ctx context.Context, config *pgx.ConnConfig, hint func(int64)) {
	for ctx.Err() == nil {
		_ = listenOnce(ctx, config, hint)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func listenOnce(ctx context.Context, config *pgx.ConnConfig, hint func(int64)) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if err := identify(ctx, conn); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, `LISTEN visto`); err != nil {
		return err
	}
	// Commits may have been missed while nobody was listening.
	hint(math.MaxInt64)
	for {
		if err := hintOrPing(ctx, conn, hint); err != nil {
			return err
		}
	}
}

// hintOrPing waits a while for a notification. If none comes, a ping tells a quiet database from a silent connection.
func hintOrPing(ctx context.Context, conn *pgx.Conn, hint func(int64)) error {
	waiting, cancel := context.WithTimeout(ctx, socketOf(conn).dog.every)
	defer cancel()
	notification, err := conn.WaitForNotification(waiting)
	if errors.Is(err, context.DeadlineExceeded) {
		return ping(ctx, conn)
	}
	if err != nil {
		return err
	}
	size, _ := strconv.ParseInt(notification.Payload, 10, 64)
	hint(size)
	return nil
}
