package postgres_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
	"github.com/visto/visto/postgres"
)

// asDataRole returns the URL for a new role that may read and change the rows of the tables that exist.
func asDataRole(t *testing.T, db testdb.DB) string {
	t.Helper()
	role, password := db.Schema, rand.Text()
	db.Exec(t, fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD '%[2]s';
		GRANT USAGE ON SCHEMA %[3]s TO %[1]s;
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %[3]s TO %[1]s`, role, password, db.Schema))
	t.Cleanup(func() { db.Exec(t, fmt.Sprintf(`DROP OWNED BY %[1]s; DROP ROLE %[1]s`, role)) })
	address, err := url.Parse(db.URL)
	check.OK(t, err)
	address.User = url.UserPassword(role, password)
	return address.String()
}

func wantRefusal(t *testing.T, url, keyFile string, parts ...string) {
	t.Helper()
	s, err := store.Open(t.Context(), postgres.URL(url), keyFile)
	if err == nil {
		_ = s.Close()
		t.Fatal("the database was opened")
	}
	check.Contains(t, err.Error(), parts...)
}

func TestDataRightsAreEnoughUnlessAMigrationIsDue(t *testing.T) {
	t.Parallel()
	db := testdb.Postgres(t)
	check.OK(t, open(t, db.Database, db.KeyFile).Close())
	limited := asDataRole(t, db)
	s := open(t, postgres.URL(limited), db.KeyFile)
	check.OK(t, s.Write(t.Context(), notes(1)))
	wantVerifiedSize(t, s, 1)
	check.OK(t, s.Close())

	db.Exec(t, `DELETE FROM visto_migrations WHERE version = $1`, store.Format())
	wantRefusal(t, limited, db.KeyFile, fmt.Sprint("needs a migration to format ", store.Format()), "start Visto once")

	empty := testdb.Postgres(t)
	wantRefusal(t, asDataRole(t, empty), empty.KeyFile, "has format 0 and needs a migration")
}

// startPooler returns a URL that leads to the database through PgBouncer.
func startPooler(t *testing.T, db testdb.DB, settings string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	check.Installed(t, err)
	server, err := pgconn.ParseConfig(db.URL)
	check.OK(t, err)

	// A socket's path has to be short, and PgBouncer refuses to run as root.
	folder, err := os.MkdirTemp("/tmp", "visto-pooler") //nolint:usetesting // See above.
	check.OK(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	if os.Getuid() == 0 {
		settings += "\nuser = nobody"
		check.OK(t, exec.CommandContext(t.Context(), "chown", "nobody", folder).Run())
	}
	target := fmt.Sprintf("host=%s port=%d dbname=%s user=%s connect_query='SET search_path = %s'",
		server.Host, server.Port, server.Database, server.User, db.Schema)
	if server.Password != "" {
		target += " password=" + server.Password
	}
	// The usual reset of a session would lose the test's schema.
	settings += "\nserver_reset_query = DEALLOCATE ALL"
	config := fmt.Sprintf("[databases]\nvisto = %s\n[pgbouncer]\nunix_socket_dir = %s\nauth_type = any\n%s\n",
		target, folder, settings)
	configFile := filepath.Join(folder, "pgbouncer.ini")
	check.OK(t, os.WriteFile(configFile, []byte(config), 0o600))

	pooler := exec.CommandContext(t.Context(), program, configFile)
	check.OK(t, pooler.Start())
	t.Cleanup(func() { _ = pooler.Wait() })
	address := "postgres://visto@/visto?port=6432&host=" + folder
	check.Eventually(t, "PgBouncer", func() bool {
		conn, err := pgconn.Connect(t.Context(), address)
		return err == nil && conn.Close(t.Context()) == nil
	})
	return address
}

// warmUp leaves the pooler with several sessions to choose from.
func warmUp(t *testing.T, address string) {
	t.Helper()
	for range 2 {
		conn, err := pgconn.Connect(t.Context(), address)
		check.OK(t, err)
		defer conn.Close(t.Context())
		check.OK(t, conn.Exec(t.Context(), "BEGIN").Close())
		defer func() { check.OK(t, conn.Exec(t.Context(), "COMMIT").Close()) }()
	}
}

func TestAPoolerMustBeInSessionMode(t *testing.T) {
	t.Parallel()
	db := testdb.Postgres(t)
	const cause, cure = "a pooler in transaction or statement mode", "pool_mode = session"
	wantRefusal(t, startPooler(t, db, "pool_mode = transaction"), db.KeyFile, cause, cure)
	wantRefusal(t, startPooler(t, db, "pool_mode = statement"), db.KeyFile, cause, cure)
	rotating := startPooler(t, db, "pool_mode = transaction\nserver_round_robin = 1")
	warmUp(t, rotating)
	wantRefusal(t, rotating, db.KeyFile, cause, cure)

	s := open(t, postgres.Impatient(startPooler(t, db, "pool_mode = session")), db.KeyFile)
	slowDownWrites(t, db)
	check.OK(t, s.Write(t.Context(), notes(1)))
	wantVerifiedSize(t, s, 1)
}
