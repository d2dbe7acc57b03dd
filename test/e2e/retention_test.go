package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
)

func TestRetentionErasesTextsAndTheLogStillVerifies(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		const private = "PRIVATE-WORD"
		s.respondWith(typed("application/json", `{"echo": "`+private+`"}`))
		request := approval.Request{Action: "update", Arguments: []byte(`{"ticket":41,"note":"` + private + `"}`), Scope: private, Reason: private, IdempotencyKey: private}
		p := s.must(s.bot.Propose(s.ctx(), request))
		p = s.must(s.bot.Revise(s.ctx(), p.ID, p.Digest, []byte(`{"ticket":42,"note":"`+private+`"}`)))
		s.must(s.ana.Decide(s.ctx(), p.ID, approval.Answer{Verdict: approval.Approve, Digest: p.Digest, Comment: private}))
		s.outcome(p, approval.Succeeded)
		open := s.propose("update", `{"ticket":1,"note":"still needed"}`)
		s.write("checkpoint.txt", s.run("audit", "checkpoint"))

		s.restartWith("retention: 1s\n")
		eventually(t, "the erasure", func() bool { return s.now(p).Erased })
		again := s.must(s.bot.Propose(s.ctx(), request))
		wantContains(t, again.ID+again.Message+again.Decisions[0].By, p.ID+"Done", "erased", "ana")
		request.Arguments = []byte(ticket)
		wantCode(t, approval.ErrIdempotencyConflict)(s.bot.Propose(s.ctx(), request))
		wantContains(t, string(s.now(open).Arguments), "still needed")
		eventually(t, "the database's files to lose it", func() bool {
			files := shell{t: t, folder: s.db.Folder}
			return s.db.URL != "" || !strings.Contains(files.read("visto.db")+files.read("visto.db-wal"), private)
		})
		s.wantHits(p)

		export := s.run("audit", "export")
		wantWithout(t, strings.ToUpper(s.db.Dump(t)+export), private)
		shell{t: t, folder: s.db.Folder}.wantInNoFile(private)
		s.write("log.jsonl", export)
		wantContains(t, s.run("audit", "verify", "log.jsonl", "--checkpoint", "checkpoint.txt"), "The log verifies")

		// Details that are blanked with no erasure on record are found out.
		lines := strings.Split(export, "\n")
		var first map[string]json.RawMessage
		s.ok(json.Unmarshal([]byte(lines[1]), &first))
		first["details"], first["salt"] = []byte("null"), []byte(`""`)
		blanked, _ := json.Marshal(first)
		lines[1] = string(blanked)
		s.write("log.jsonl", strings.Join(lines, "\n"))
		wantContains(t, s.start("audit", "verify", "log.jsonl").finish(1).output(), "record 2: its details")
	})
}
