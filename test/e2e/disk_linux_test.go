package e2e

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// fillDisk has a limit on the size of the process's files stand in for the end of the disk.
func fillDisk(s *testkit.Service) (free func()) {
	s.T.Helper()
	journal, err := os.Stat(filepath.Join(s.DB.Folder, "visto.db-wal"))
	s.OK(err)
	limit := func(size uint64) {
		s.OK(unix.Prlimit(s.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(uint64(journal.Size()) + 100)
	return func() { limit(unix.RLIM_INFINITY) }
}

func wantNotReady(s *testkit.Service, why string) {
	s.T.Helper()
	response := s.Ask("GET /readyz", "")
	check.Equal(s.T, "the status of /readyz", response.Status, http.StatusServiceUnavailable)
	check.Contains(s.T, response.Body, why)
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	p := s.Propose("update", ticket)
	freeDisk := fillDisk(s)
	for range 3 {
		check.Fails(t, approval.ErrUnavailable)(s.TryApprove(s.Ana, p))
		check.Fails(t, approval.ErrUnavailable)(s.TryPropose("careful", `{"a":"`+strings.Repeat("x", 9000)+`"}`))
	}
	s.Expect(`could not be completed.*disk`)
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
	check.Equal(t, "the number of hits", len(s.Target.Hits()), 0)
	wantNotReady(s, "writes to the database fail")

	// No write is needed for the node to learn of it.
	freeDisk()
	check.Equal(t, "the status of /readyz", s.Ask("GET /readyz", "").Status, http.StatusOK)
	s.WantHits(s.Approved(p, approval.Succeeded))
}

func TestAResultOutlastsAFullDisk(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	diskIsFull := make(chan struct{})
	s.Target.RespondWith(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-diskIsFull:
		case <-t.Context().Done():
		}
		_, _ = io.WriteString(w, `{"confirmation":7}`)
	})
	p := s.Approve(s.Ana, s.Propose("update", ticket))
	s.Target.Await(1)
	freeDisk := fillDisk(s)
	close(diskIsFull)

	s.Expect(`a result could not be stored, and is kept`)
	check.Eventually(t, "/readyz to tell of the result", func() bool {
		return strings.Contains(s.Ask("GET /readyz", "").Body, "wait in this node's memory")
	})
	wantNotReady(s, "writes to the database fail")
	check.Equal(t, "the state", s.Get(p).State, approval.Running)

	freeDisk()
	s.Outcome(p, approval.Succeeded)
	check.Eventually(t, "/readyz to recover", func() bool { return s.Ask("GET /readyz", "").Status == http.StatusOK })
	s.Restart()
	p = s.Get(p)
	check.Equal(t, "the output", string(p.Result.Output), `{"confirmation":7}`)
	s.WantHits(p)
}

// A readOnlyCopy has some files of a data folder, and runs commands that cannot write there.
type readOnlyCopy struct {
	testkit.Shell
	program string
}

// openFolder makes a folder that any user can enter.
func openFolder(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	check.OK(t, os.Chmod(filepath.Dir(folder), 0o755))
	check.OK(t, os.Chmod(folder, 0o755))
	return folder
}

// programForAnyone copies visto out of the test's private folder.
func programForAnyone(t *testing.T) string {
	t.Helper()
	private, err := exec.LookPath("visto")
	check.OK(t, err)
	program := filepath.Join(openFolder(t), "visto")
	// If this process wrote the file, a child that another test starts meanwhile could keep it open, and busy.
	check.OK(t, exec.CommandContext(t.Context(), "install", "-m", "755", private, program).Run())
	return program
}

func copyReadOnly(s *testkit.Service, program string, names ...string) readOnlyCopy {
	s.T.Helper()
	folder := openFolder(s.T)
	copied := readOnlyCopy{Shell: s.In(folder).With("VISTO_DATA=" + folder), program: program}
	for _, name := range append(names, "visto.key") {
		s.OK(os.Chmod(copied.Write(name, s.Data().Read(name)), 0o444))
	}
	s.OK(os.Chmod(folder, 0o555))
	s.T.Cleanup(func() { _ = os.Chmod(folder, 0o755) })
	return copied
}

// run gives up root, whom no permissions stop.
func (c readOnlyCopy) run(status int, args ...string) string {
	c.T.Helper()
	const nobody = 65534
	command := c.Prepare(c.program, args...)
	if os.Getuid() == 0 {
		command.Cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return strings.TrimSpace(c.Launch(command).Finish(status).Output())
}

func TestAReadOnlyFolderCanBeAudited(t *testing.T) {
	t.Parallel()
	// In this process, to read the database's files would drop the service's locks on them.
	s := testkit.StartProcess(t, testdb.SQLite(t))
	program := programForAnyone(t)
	p := s.Propose("update", ticket)
	verified, exported := s.Run("audit", "verify"), s.Run("audit", "export")
	check.Lacks(t, s.Data().Read("visto.db"), p.ID)

	crashed := copyReadOnly(s, program, "visto.db", "visto.db-wal", "visto.db-shm")
	withoutIndex := copyReadOnly(s, program, "visto.db", "visto.db-wal")
	unreadable := copyReadOnly(s, program, "visto.db", "visto.db-wal")
	s.Stop()
	stopped := copyReadOnly(s, program, "visto.db")
	for _, folder := range []readOnlyCopy{crashed, withoutIndex, stopped} {
		check.Contains(t, folder.run(0, "audit", "verify"), verified)
		check.Equal(t, "the export", folder.run(0, "audit", "export"), exported)
	}

	s.OK(os.Chmod(unreadable.Path("visto.db-wal"), 0))
	check.Contains(t, unreadable.run(1, "audit", "verify"), "the latest commits cannot be read")

	backups := s.In(openFolder(t))
	s.OK(os.Chmod(backups.Folder, fs.ModePerm))
	withoutIndex.run(0, "backup", backups.Path("visto.db"))
	check.Contains(t, backups.With("VISTO_DATA="+backups.Folder).Run("audit", "export"), p.ID)
}
