package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// The services here are real processes, since a restore must see another process's locks on the database.

// backUp returns a way to put the backup in place, as each database's operator would.
func backUp(s *testkit.Service) (restore func()) {
	if s.DB.URL == "" {
		s.Run("backup", s.Path("backup.db"))
		return func() {
			output := s.Start("restore", s.Path("backup.db")).Finish(0).Output()
			check.Contains(s.T, output, "fresh decision", "visto-replaced-")
		}
	}
	check.Contains(s.T, s.Fail("backup", s.Path("backup.db")), "pg_dump")
	s.PostgresTool("pg_dump", "--schema", s.DB.Schema, "--format", "custom", "--file", "backup.dump")
	return func() {
		s.PostgresTool("pg_restore", "--clean", "backup.dump")
		s.Run("restore", "--in-place")
	}
}

func TestABackupBringsBackNoApproval(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := testkit.StartProcess(t, db)
		done, pending := s.Approved(s.Propose("update", ticket), approval.Succeeded), s.Propose("update", ticket)
		spent := s.Approve(s.Ana, s.Propose("close_ticket", ticket))
		running := s.Approve(s.Ana, s.Propose("close_ticket", ticket))
		_, err := s.Bot.Claim(s.Context(), running.ID)
		s.OK(err)
		s.Run("user", "set", "ana", "--admin")
		s.As("ana").Run("pause", "hasty")
		held := s.Approve(s.Bea, s.Propose("hasty", `{}`))

		stop := make(chan bool)
		var busy sync.WaitGroup
		busy.Go(func() {
			for {
				select {
				case <-stop:
					return
				default:
					request := approval.Request{Action: "fleeting", Arguments: []byte(`{}`), Scope: rand.Text()}
					_, _ = s.Bot.Propose(s.Context(), request)
				}
			}
		})
		restore := backUp(s)
		close(stop)
		busy.Wait()

		_, err = s.Bot.Claim(s.Context(), spent.ID)
		s.OK(err)
		s.Approved(pending, approval.Succeeded)
		if s.DB.URL == "" {
			check.Contains(t, s.Fail("restore", s.Path("backup.db")), "in use")
		}
		s.Stop()
		restore()
		s.Restart()

		s.As("ana").Run("resume")
		check.Fails(t, approval.ErrWrongState)(s.Bot.Claim(s.Context(), spent.ID))
		check.Fails(t, approval.ErrStaleDigest)(s.TryApprove(s.Ana, pending))
		for _, p := range []approval.Proposal{pending, spent, held} {
			check.Contains(t, string(s.Get(p).State)+s.Get(p).Message, "pendingNot run yet", "may already have run")
		}
		check.Contains(t, s.As("ana").Run("show", spent.ID), "may already have run")
		s.Outcome(running, approval.Unknown)
		s.WantHits(s.Outcome(done, approval.Succeeded), pending, s.Approved(s.Get(held), approval.Succeeded))
	})
}

func TestWhatIsNoBackupIsRefusedAndOneCopiedByHandIsSafe(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	p := s.Approve(s.Ana, s.Propose("close_ticket", ticket))
	s.Run("backup", s.Path("backup.db"))
	check.Contains(t, s.Fail("backup", s.Path("backup.db")), "exists already")
	s.Stop()
	whole := s.Read("backup.db")
	altered := strings.ReplaceAll(whole, `"ticket":41`, `"ticket":42`)
	for _, broken := range []string{"", "not a database", whole[:len(whole)/2], altered} {
		s.Write("broken.db", broken)
		check.Contains(t, s.Fail("restore", s.Path("broken.db")), "nothing was changed")
	}
	check.Contains(t, s.Fail("restore", s.Path("backup.db"), "--data", t.TempDir()), "signing key")

	s.OK(os.WriteFile(filepath.Join(s.DB.Folder, "visto.db"), []byte(whole), 0o600))
	s.Restart()
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
}

func TestRestoringHeedsSQLitesSideFile(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	data := s.Data()
	p := s.Approve(s.Ana, s.Propose("close_ticket", ticket))
	s.Write("snapshot.db", data.Read("visto.db"))
	s.Write("snapshot.db-wal", data.Read("visto.db-wal"))
	later := s.Propose("update", ticket)
	leftOver := data.Read("visto.db-wal")
	s.Stop()
	s.OK(os.Remove(data.Path("visto.db")))
	data.Write("visto.db-wal", leftOver)

	s.Run("restore", s.Path("snapshot.db"))
	s.Restart()
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
	check.Fails(t, approval.ErrNotFound)(s.Bot.Get(s.Context(), later.ID))
}

func TestSlipsInARestoreBringNothingBackUnseen(t *testing.T) {
	t.Parallel()
	s := testkit.StartProcess(t, testdb.SQLite(t))
	data := s.Data()
	p := s.Approve(s.Ana, s.Propose("close_ticket", ticket))
	s.Run("backup", s.Path("backup.db"))
	s.Run("user", "disable", "bea")
	check.Contains(t, s.Fail("restore", "--in-place"), "in use")
	check.Equal(t, "the state", s.Get(p).State, approval.Approved)
	leftOver := data.Read("visto.db-wal")
	s.Stop()
	check.Contains(t, s.Start("restore", s.Path("backup.db")).Finish(0).Output(),
		"undoes account_disabled for bea", "Restored SQLite in "+data.Folder, "chat account or device")

	data.Write("visto.db", s.Read("backup.db"))
	data.Write("visto.db-wal", leftOver)
	for _, command := range []string{"serve --listen 127.0.0.1:0", "audit verify", "restore --in-place", "demo"} {
		check.Contains(t, s.Fail(strings.Fields(command)...), "left over from another database")
	}
	s.Run("restore", s.Path("backup.db"))
	s.Restart()
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
}
