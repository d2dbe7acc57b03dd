package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

func TestMetricsAndLogsHoldNoArguments(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		hooks := testkit.NewReceiver(t)
		hooks.Down.Store(true)
		s.Write("visto.yaml", s.Config+webhook(hooks, ""))
		s.Stop()
		s.Node = s.StartNode(testkit.AnyPort, "--log-format", "json")
		done := s.Approved(s.Propose("update", `{"ticket": 41, "note": "PRIVATE-WORD"}`), approval.Succeeded)
		s.Propose("update", ticket)
		check.Fails(t, approval.ErrInvalidArguments)(s.TryPropose("update", `{"ticket": "PRIVATE-WORD"}`))
		s.Expect(`"msg":"a notice could not be delivered`)
		check.Equal(t, "the status without a token", fetch(t, http.MethodGet, s.URL+"/metrics", ""),
			http.StatusUnauthorized)
		metrics := s.Ask("GET /metrics", "").Body
		check.Contains(t, metrics,
			`visto_open_proposals{action="update",state="pending"} 1`,
			`visto_outcomes_total{action="update",state="succeeded"} 1`,
			`visto_oldest_proposal_age_seconds{state="unknown"} 0`,
			`visto_time_to_decision_seconds_count{action="update",decision="approved"} 1`,
			"visto_notices_failing{")
		check.Lacks(t, metrics,
			`visto_oldest_proposal_age_seconds{state="pending"} 0`+"\n",
			`visto_notice_failures_total{channel="webhook `+hooks.URL+`"} 0`)
		check.Contains(t, s.Output(),
			`"msg":"approved","proposal":"`+done.ID+`","action":"update","state":"approved","actor":"ana"}`)
		s.Stop()
		check.Contains(t, s.Output(), `"code":"invalid_arguments","proposal":"","action":"update","actor":"bot"}`)
		check.Lacks(t, metrics+s.Output(), "PRIVATE-WORD")
		for line := range strings.Lines(s.Output()) {
			check.Equal(t, "whether this is JSON: "+line, json.Valid([]byte(line)), true)
		}
	})
}

func TestRetentionErasesTextsAndTheLogStillVerifies(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		const private = "PRIVATE-WORD"
		s.Target.RespondWith(m.Typed("application/json", `{"echo": "`+private+`"}`))
		request := approval.Request{
			Action:         "update",
			Arguments:      []byte(`{"ticket":41,"note":"` + private + `"}`),
			Scope:          private,
			Reason:         private,
			IdempotencyKey: private,
		}
		p := s.Must(s.Bot.Propose(s.Context(), request))
		p = s.Must(s.Bot.Revise(s.Context(), p.ID, p.Digest, []byte(`{"ticket":42,"note":"`+private+`"}`)))
		answer := approval.Answer{Verdict: approval.Approve, Digest: p.Digest, Comment: private}
		s.Must(s.Ana.Decide(s.Context(), p.ID, answer))
		s.Outcome(p, approval.Succeeded)
		open := s.Propose("update", `{"ticket":1,"note":"still needed"}`)
		s.Write("checkpoint.txt", s.Run("audit", "checkpoint"))

		s.RestartWith("retention: 1s\n")
		check.Eventually(t, "the erasure", func() bool { return s.Get(p).Erased })
		again := s.Must(s.Bot.Propose(s.Context(), request))
		check.Contains(t, again.ID+again.Message+again.Decisions[0].By, p.ID+"Done", "erased", "ana")
		request.Arguments = []byte(ticket)
		check.Fails(t, approval.ErrIdempotencyConflict)(s.Bot.Propose(s.Context(), request))
		check.Contains(t, string(s.Get(open).Arguments), "still needed")
		check.Eventually(t, "the database's files to lose it", func() bool {
			files := s.Data()
			return s.DB.URL != "" || !strings.Contains(files.Read("visto.db")+files.Read("visto.db-wal"), private)
		})
		s.WantHits(p)

		export := s.Run("audit", "export")
		check.Lacks(t, strings.ToUpper(s.DB.Dump(t)+export), private)
		s.Data().WantInNoFile(private)
		s.Write("log.jsonl", export)
		check.Contains(t, s.Run("audit", "verify", s.Path("log.jsonl"), "--checkpoint", s.Path("checkpoint.txt")),
			"The log verifies")

		// Details that are blanked with no erasure on record are found out.
		lines := strings.Split(export, "\n")
		var first map[string]json.RawMessage
		s.OK(json.Unmarshal([]byte(lines[1]), &first))
		first["details"], first["salt"] = []byte("null"), []byte(`""`)
		blanked, _ := json.Marshal(first)
		lines[1] = string(blanked)
		s.Write("log.jsonl", strings.Join(lines, "\n"))
		check.Contains(t, s.Fail("audit", "verify", s.Path("log.jsonl")), "record 2: its details")
	})
}
