package sqlite

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/visto/visto/internal/testkit/check"
)

func TestAReadWithoutLocksIsNotTrustedAfterAWrite(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "visto.db")
	writable, err := connect(t.Context(), path)
	check.OK(t, err)
	defer writable.Writer.Close()
	defer writable.Readers.Close()
	_, refusal := writable.Readers.ExecContext(t.Context(), `CREATE TABLE refused (n)`)

	pools, err := connectReadOnly(path, refusal)
	check.OK(t, err)
	defer pools.Readers.Close()
	check.OK(t, pools.AfterClose())
	_, err = writable.Writer.ExecContext(t.Context(), `CREATE TABLE added (n)`)
	check.OK(t, err)
	if pools.AfterClose() == nil {
		t.Error("the write was not noticed")
	}

	check.Fails(t, sql.ErrConnDone)(connectReadOnly(path, sql.ErrConnDone))
	check.OK(t, os.WriteFile(path+"-journal", []byte("half a transaction"), 0o600))
	check.Fails(t, refusal)(connectReadOnly(path, refusal))
}
