package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/visto/visto/approval"
)

// backUp returns a way to put the backup in place, as each database's operator would.
func (s *service) backUp() (restore func()) {
	if s.db.URL == "" {
		s.run("backup", "backup.db")
		return func() {
			wantContains(s.t, s.start("restore", "backup.db").finish(0).output(), "fresh decision", "visto-replaced-")
		}
	}
	wantContains(s.t, s.start("backup", "backup.db").finish(1).output(), "pg_dump")
	s.postgresTool("pg_dump", "--schema", s.db.Schema, "--format", "custom", "--file", "backup.dump")
	return func() {
		s.postgresTool("pg_restore", "--clean", "backup.dump")
		s.run("restore", "--in-place")
	}
}

func TestABackupBringsBackNoApproval(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		done, pending := s.approved(s.propose("update", ticket), approval.Succeeded), s.propose("update", ticket)
		spent, running := s.must(s.approve(s.ana, s.propose("close_ticket", ticket))), s.must(s.approve(s.ana, s.propose("close_ticket", ticket)))
		_, err := s.bot.Claim(s.ctx(), running.ID)
		s.ok(err)
		s.run("user", "set", "ana", "--admin")
		s.as("ana").run("pause", "hasty")
		held := s.must(s.approve(s.bea, s.propose("hasty", `{}`)))

		stop := make(chan bool)
		var busy sync.WaitGroup
		busy.Go(func() {
			for {
				select {
				case <-stop:
					return
				default:
					_, _ = s.bot.Propose(s.ctx(), approval.Request{Action: "fleeting", Arguments: []byte(`{}`), Scope: rand.Text()})
				}
			}
		})
		restore := s.backUp()
		close(stop)
		busy.Wait()

		_, err = s.bot.Claim(s.ctx(), spent.ID)
		s.ok(err)
		s.approved(pending, approval.Succeeded)
		if s.db.URL == "" {
			wantContains(t, s.start("restore", "backup.db").finish(1).output(), "in use")
		}
		s.stop()
		restore()
		s.restart()

		s.as("ana").run("resume")
		wantCode(t, approval.ErrWrongState)(s.bot.Claim(s.ctx(), spent.ID))
		wantCode(t, approval.ErrStaleDigest)(s.approve(s.ana, pending))
		for _, p := range []approval.Proposal{pending, spent, held} {
			wantContains(t, string(s.now(p).State)+s.now(p).Message, "pendingNot run yet", "may already have run")
		}
		wantContains(t, s.as("ana").run("show", spent.ID), "may already have run")
		s.outcome(running, approval.Unknown)
		s.wantHits(s.outcome(done, approval.Succeeded), pending, s.approved(s.now(held), approval.Succeeded))
	})
}

func TestWhatIsNoBackupIsRefusedAndOneCopiedByHandIsSafe(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		p := s.must(s.approve(s.ana, s.propose("close_ticket", ticket)))
		s.run("backup", "backup.db")
		wantContains(t, s.start("backup", "backup.db").finish(1).output(), "exists already")
		s.stop()
		whole := s.read("backup.db")
		for _, broken := range []string{"", "not a database", whole[:len(whole)/2], strings.ReplaceAll(whole, `"ticket":41`, `"ticket":42`)} {
			s.write("broken.db", broken)
			wantContains(t, s.start("restore", "broken.db").finish(1).output(), "nothing was changed")
		}
		wantContains(t, s.start("restore", "backup.db", "--data", t.TempDir()).finish(1).output(), "signing key")

		s.ok(os.WriteFile(filepath.Join(s.db.Folder, "visto.db"), []byte(whole), 0o600))
		s.restart()
		wantEqual(t, "the state", s.now(p).State, approval.Pending)
	})
}

func TestRestoringHeedsSQLitesSideFile(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		data := shell{t: t, folder: s.db.Folder}
		p := s.must(s.approve(s.ana, s.propose("close_ticket", ticket)))
		s.write("snapshot.db", data.read("visto.db"))
		s.write("snapshot.db-wal", data.read("visto.db-wal"))
		later := s.propose("update", ticket)
		leftOver := data.read("visto.db-wal")
		s.stop()
		s.ok(os.Remove(filepath.Join(data.folder, "visto.db")))
		data.write("visto.db-wal", leftOver)

		s.run("restore", "snapshot.db")
		s.restart()
		wantEqual(t, "the state", s.now(p).State, approval.Pending)
		wantCode(t, approval.ErrNotFound)(s.bot.Get(s.ctx(), later.ID))
	})
}

func TestSlipsInARestoreBringNothingBackUnseen(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		data := shell{t: t, folder: s.db.Folder}
		p := s.must(s.approve(s.ana, s.propose("close_ticket", ticket)))
		s.run("backup", "backup.db")
		s.run("user", "disable", "bea")
		wantContains(t, s.start("restore", "--in-place").finish(1).output(), "in use")
		wantEqual(t, "the state", s.now(p).State, approval.Approved)
		leftOver := data.read("visto.db-wal")
		s.stop()
		wantContains(t, s.start("restore", "backup.db").finish(0).output(), "undoes account_disabled for bea", "Restored SQLite in "+data.folder)

		data.write("visto.db", s.read("backup.db"))
		data.write("visto.db-wal", leftOver)
		for _, command := range []string{"serve --listen 127.0.0.1:0", "audit verify", "restore --in-place", "demo"} {
			wantContains(t, s.start(strings.Fields(command)...).finish(1).output(), "left over from another database")
		}
		s.run("restore", "backup.db")
		s.restart()
		wantEqual(t, "the state", s.now(p).State, approval.Pending)
	})
}
