package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// A limit on the size of the process's files stands in for the end of the disk.
func TestAFullDisk(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	p := s.Propose("update", ticket)
	journal, err := os.Stat(filepath.Join(s.DB.Folder, "visto.db-wal"))
	s.OK(err)
	limit := func(size uint64) {
		s.OK(unix.Prlimit(s.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(uint64(journal.Size()) + 100)
	for range 3 {
		check.Fails(t, approval.ErrUnavailable)(s.TryApprove(s.Ana, p))
		check.Fails(t, approval.ErrUnavailable)(s.TryPropose("careful", `{"a":"`+strings.Repeat("x", 9000)+`"}`))
	}
	s.Expect(`could not be completed.*disk`)
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
	check.Equal(t, "the number of hits", len(s.Target.Hits()), 0)

	limit(unix.RLIM_INFINITY)
	s.WantHits(s.Approved(p, approval.Succeeded))
}
