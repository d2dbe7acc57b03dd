package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
)

func TestMetricsAndLogsHoldNoArguments(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		hooks := newReceiver(t)
		hooks.down.Store(true)
		s.write("visto.yaml", s.config+hooks.webhook(""))
		s.stop()
		s.node = s.startNode("127.0.0.1:0", "--log-format", "json")
		done := s.approved(s.propose("update", `{"ticket": 41, "note": "PRIVATE-WORD"}`), approval.Succeeded)
		s.propose("update", ticket)
		wantCode(t, approval.ErrInvalidArguments)(s.bot.Propose(s.ctx(), approval.Request{Action: "update", Arguments: []byte(`{"ticket": "PRIVATE-WORD"}`)}))
		s.expect(`"msg":"a notice could not be delivered`)
		wantEqual(t, "the status without a token", s.fetch(http.MethodGet, s.url+"/metrics", ""), http.StatusUnauthorized)
		metrics := s.ask("GET /metrics", "").body
		wantContains(t, metrics, `visto_open_proposals{action="update",state="pending"} 1`, `visto_outcomes_total{action="update",state="succeeded"} 1`,
			`visto_oldest_proposal_age_seconds{state="unknown"} 0`, `visto_time_to_decision_seconds_count{action="update",decision="approved"} 1`, "visto_notices_failing{")
		wantWithout(t, metrics, `visto_oldest_proposal_age_seconds{state="pending"} 0`+"\n", `visto_notice_failures_total{channel="webhook `+hooks.url+`"} 0`)
		wantContains(t, s.output(), `"msg":"approved","proposal":"`+done.ID+`","action":"update","state":"approved","actor":"ana"}`)
		s.stop()
		wantContains(t, s.output(), `"code":"invalid_arguments","proposal":"","action":"update","actor":"bot"}`)
		wantWithout(t, metrics+s.output(), "PRIVATE-WORD")
		for line := range strings.Lines(s.output()) {
			wantEqual(t, "whether this is JSON: "+line, json.Valid([]byte(line)), true)
		}
	})
}
