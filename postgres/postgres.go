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
)

// An acknowledged claim must survive a crash and reach any synchronous standby, and a frozen
// node must not hold the lock for good, whatever the server's defaults are. The writer reads only by
// key, and a plan made while a table was empty would go on scanning all of it.
const writerSettings = `
	SET default_transaction_isolation = 'read committed';
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SET idle_in_transaction_session_timeout = '30s';
	SELECT set_config('synchronous_commit', 'on', false)
		WHERE current_setting('synchronous_commit') IN ('off', 'local')`

// URL is the database at a connection URL, for visto.Open. The tables, whose
// names start with visto_, are made on first use. Set Config.SigningKeyFile,
// and give every node the same key.
func URL(url string) store.Database {
	return store.NewDatabase(store.Driver{
		Connect:       func(ctx context.Context) (*sql.DB, *sql.DB, error) { return connect(ctx, url) },
		Begin:         `BEGIN`,
		ForUpdate:     ` FOR UPDATE`,
		RowsAtOnce:    64,
		Pipeline:      pipeline,
		MigrationLock: `SELECT pg_advisory_xact_lock(hashtext('visto_migrations'))`,
		Clock:         `SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint`,
		Announce:      ` RETURNING pg_notify('visto', size::text)`,
		Listen:        func(ctx context.Context, hint func(int64)) { listen(ctx, url, hint) },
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

func connect(ctx context.Context, url string) (writer, readers *sql.DB, err error) {
	config, err := parse(url)
	if err != nil {
		return nil, nil, err
	}
	writer = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, writerSettings)
		return err
	}))
	writer.SetMaxOpenConns(1)
	if err := writer.PingContext(ctx); err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	readers = stdlib.OpenDB(*config)
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	return writer, readers, nil
}

func pipeline(ctx context.Context, conn *sql.Conn, statements []store.Statement) error {
	var batch pgx.Batch
	for _, statement := range statements {
		batch.Queue(statement.SQL, statement.Args...)
	}
	return conn.Raw(func(raw any) error { return raw.(*stdlib.Conn).Conn().SendBatch(ctx, &batch).Close() })
}

// listen hints at each commit of any node. Its errors cost only speed, since the store also polls.
func listen(ctx context.Context, url string, hint func(int64)) {
	for ctx.Err() == nil {
		_ = listenOnce(ctx, url, hint)
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func listenOnce(ctx context.Context, url string, hint func(int64)) error {
	config, err := parse(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err = conn.Exec(ctx, `LISTEN visto`); err != nil {
		return err
	}
	// Commits may have been missed while nobody was listening.
	hint(math.MaxInt64)
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		size, _ := strconv.ParseInt(notification.Payload, 10, 64)
		hint(size)
	}
}
