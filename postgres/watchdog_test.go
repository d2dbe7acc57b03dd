package postgres_test

import (
	"context"
	"iter"
	"sync"
	"testing"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
	"github.com/visto/visto/postgres"
)

// A relayed store reaches its database through a relay that can go silent.
type relayed struct {
	*store.Store
	db       testdb.DB
	relay    *testdb.Relay
	warnings chan error
}

func openRelayed(t *testing.T) relayed {
	t.Helper()
	t.Parallel()
	db := testdb.Postgres(t)
	r := relayed{db: db, relay: db.Relay(t), warnings: make(chan error, 100)}
	r.Store = open(t, postgres.Impatient(r.relay.URL), db.KeyFile)
	r.WarnTo(func(_ string, err error) { r.warnings <- err })
	check.OK(t, r.Write(t.Context(), notes(1)))
	return r
}

func open(t *testing.T, database store.Database, keyFile string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), database, keyFile)
	check.OK(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

const watchedID = "watched"

func notes(count int) func(context.Context, *store.Tx) error {
	return func(_ context.Context, tx *store.Tx) error {
		for range count {
			subject := auditlog.Subject{Event: "note", Proposal: watchedID}
			if err := tx.Append(auditlog.Entry{Subject: subject}); err != nil {
				return err
			}
		}
		return nil
	}
}

func wantVerifiedSize(t *testing.T, s *store.Store, want int64) {
	t.Helper()
	head, err := auditlog.Verify(s.Log(t.Context()), s.Key().Public)
	check.OK(t, err)
	check.Equal(t, "the size of the log", head.Size, want)
}

// fillPool has every reader's connection opened, by holding that many snapshots at once.
func (r relayed) fillPool(t *testing.T) {
	t.Helper()
	for range 8 {
		next, stop := iter.Pull2(r.Log(t.Context()))
		defer stop()
		_, err, _ := next()
		check.OK(t, err)
	}
}

func TestOneSilentReaderReplacesThemAll(t *testing.T) {
	r := openRelayed(t)
	r.fillPool(t)
	r.relay.Silence()

	// The first read succeeds only if it began with a ping, and so could move to a new connection.
	if _, err := r.Checkpoint(context.WithoutCancel(t.Context())); err != nil {
		check.Fails(t, postgres.ErrSilent)(nil, err)
	}
	check.Fails(t, postgres.ErrSilent)(nil, <-r.warnings)
	r.fillPool(t)
}

func TestWritesAndWatchersOutliveSilence(t *testing.T) {
	r := openRelayed(t)
	other := open(t, r.db.Database, r.db.KeyFile)
	check.Eventually(t, "the listener", func() bool { return r.relay.Listens.Load() == 1 })
	changed, stop := r.Watch(watchedID)
	defer stop()
	r.relay.Silence()

	check.OK(t, other.Write(t.Context(), notes(1)))
	<-changed
	check.OK(t, r.Write(t.Context(), notes(1)))
	check.Eventually(t, "a new listener", func() bool { return r.relay.Listens.Load() == 2 })
	wantVerifiedSize(t, r.Store, 3)
}

func TestACallerIsToldOfSilenceAndThenSeesTheApproval(t *testing.T) {
	r := openRelayed(t)
	ctx, agent := t.Context(), approval.Agent("bot")
	config := visto.Config{Actions: []visto.Action{{Name: "close_ticket"}}, SigningKeyFile: r.db.KeyFile}
	gate, err := visto.Open(ctx, store.Shared(r.Store), config)
	check.OK(t, err)
	defer gate.Close()
	other, err := visto.Open(ctx, r.db.Database, config)
	check.OK(t, err)
	defer other.Close()
	p, err := gate.Propose(ctx, agent, visto.Request{Action: "close_ticket", Arguments: []byte(`{}`)})
	check.OK(t, err)

	r.relay.SilenceAt("COMMIT")
	answer := approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
	check.Fails(t, approval.ErrUnavailable)(gate.Decide(ctx, approval.Person("ana"), p.ID, answer))
	var deciding sync.WaitGroup
	defer deciding.Wait()
	deciding.Go(func() {
		if _, err := other.Decide(ctx, approval.Person("ana"), p.ID, answer); err != nil {
			t.Error(err)
		}
	})
	seen, err := gate.Wait(ctx, agent, p.ID)
	check.OK(t, err)
	check.Equal(t, "the state", seen.State, approval.Approved)
	check.OK(t, gate.Ping(ctx))
}

func TestASilentWriterLosesTheLock(t *testing.T) {
	t.Parallel()
	for _, statement := range []string{"the rows", "COMMIT"} {
		t.Run(statement, func(t *testing.T) {
			r := openRelayed(t)
			err := r.Write(t.Context(), func(ctx context.Context, tx *store.Tx) error {
				if statement == "COMMIT" {
					r.relay.SilenceAt(statement)
				} else {
					r.relay.Silence()
				}
				return notes(1)(ctx, tx)
			})
			check.Fails(t, postgres.ErrSilent)(nil, err)
			// The server would take longer than this to end the transaction by itself.
			r.db.Exec(t, `SET lock_timeout = '10s'; SELECT FROM visto_head FOR UPDATE`)
			check.OK(t, r.Write(t.Context(), notes(1)))
			wantVerifiedSize(t, open(t, r.db.Database, r.db.KeyFile), 2)
		})
	}
}

// slowDownWrites has each record take several times as long as an impatient watchdog needs to find silence.
func slowDownWrites(t *testing.T, db testdb.DB) {
	t.Helper()
	db.Exec(t, `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
			AS 'BEGIN PERFORM pg_sleep(1.5); RETURN NEW; END';
		CREATE TRIGGER slow BEFORE INSERT ON visto_log FOR EACH ROW EXECUTE FUNCTION slow()`)
}

func TestSlowWorkIsNotTakenForSilence(t *testing.T) {
	r := openRelayed(t)
	check.OK(t, r.Write(t.Context(), notes(150)))
	next, stop := iter.Pull2(r.Log(t.Context()))
	defer stop()
	_, err, _ := next()
	check.OK(t, err)

	slowDownWrites(t, r.db)
	check.OK(t, r.Write(t.Context(), notes(1)))

	// The export has stood still meanwhile.
	for range 150 {
		_, err, more := next()
		check.OK(t, err)
		check.Equal(t, "whether the export goes on", more, true)
	}
	check.Equal(t, "the number of warnings", len(r.warnings), 0)
}

func TestAnExportEndsOnASilentConnection(t *testing.T) {
	r := openRelayed(t)
	var last error
	for _, err := range r.Log(context.WithoutCancel(t.Context())) {
		r.relay.Silence()
		last = err
	}
	check.Fails(t, postgres.ErrSilent)(nil, last)
}

func TestClosingEndsOnSilentConnections(t *testing.T) {
	r := openRelayed(t)
	r.fillPool(t)
	r.relay.Silence()
	check.OK(t, r.Close())
}

func TestOpeningEndsOnASilentConnection(t *testing.T) {
	t.Parallel()
	for _, statement := range []string{"pg_backend_pid", "SET jit", "pg_advisory_xact_lock"} {
		t.Run(statement, func(t *testing.T) {
			t.Parallel()
			db := testdb.Postgres(t)
			relay := db.Relay(t)
			relay.SilenceAt(statement)
			check.Fails(t, postgres.ErrSilent)(store.Open(t.Context(), postgres.Impatient(relay.URL), db.KeyFile))
		})
	}
}
