package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/visto/visto/approval"
)

// A limit on the size of the process's files stands in for the end of the disk.
func TestAFullDisk(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		p := s.propose("update", ticket)
		journal, err := os.Stat(filepath.Join(s.db.Folder, "visto.db-wal"))
		s.ok(err)
		limit := func(size uint64) {
			s.ok(unix.Prlimit(s.command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
		}
		limit(uint64(journal.Size()) + 100)
		for range 3 {
			wantCode(t, approval.ErrUnavailable)(s.approve(s.ana, p))
			wantCode(t, approval.ErrUnavailable)(s.bot.Propose(s.ctx(), approval.Request{Action: "careful", Arguments: []byte(`{"a":"` + strings.Repeat("x", 9000) + `"}`)}))
		}
		s.expect(`could not be completed.*disk`)
		wantEqual(t, "the state", s.now(p).State, approval.Pending)
		wantEqual(t, "the number of hits", len(s.received()), 0)

		limit(unix.RLIM_INFINITY)
		s.wantHits(s.approved(p, approval.Succeeded))
	})
}
