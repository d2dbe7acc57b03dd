package benchmarks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/inbox"
	"github.com/visto/visto/internal/period"
	"github.com/visto/visto/internal/report"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

const reportDays = 30

// BenchmarkReport has all the stored proposals in the month that it reports on. It takes about 2 GB of disk.
func BenchmarkReport(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkReport(b, testdb.SQLite(b)) })
	b.Run("postgres", func(b *testing.B) { benchmarkReport(b, testdb.Postgres(b)) })
}

func benchmarkReport(b *testing.B, db testdb.DB) {
	r := newRig(b, db)
	r.fill(1)
	today := time.Now().UTC().Truncate(period.Day)
	first := today.AddDate(0, 0, -reportDays)
	for day := range int64(reportDays) {
		fillDay(b, db, today, first.AddDate(0, 0, int(day)), (day+1)*(*stored))
	}
	db.Exec(b, `ANALYZE`)

	signedIn := func(*http.Request) (approval.Principal, error) { return administrator, nil }
	pages := httptest.NewServer(inbox.New(r.gate, inbox.Options{Person: signedIn}))
	defer pages.Close()
	from, to := first.Format(time.DateOnly), today.AddDate(0, 0, -1).Format(time.DateOnly)
	b.ReportMetric(0, "ns/op")
	for name, path := range map[string]string{
		"report":          "/reports?from=" + from + "&to=" + to,
		"report-at-noon":  "/reports?from=" + from + "T12:00:00Z&to=" + to + "T12:00:00Z",
		"history-month":   "/history?from=" + from + "&to=" + to,
		"history-one-day": "/history?state=succeeded&from=" + from + "&to=" + from,
	} {
		b.ReportMetric(p50(5, func() { fetch(b, http.MethodGet, pages.URL+path, "", "") }), "ms-"+name)
	}
	page, err := r.gate.List(b.Context(), administrator, approval.Filter{From: first, To: today})
	check.OK(b, err)
	b.ReportMetric(float64(page.Total), "proposals")
}

// fillDay copies one real proposal through a day, numbering the copies from after firstSeq. Its sums are as many rows
// as there would be with 10 actions and 20 approvers, each with every outcome in every range of waits.
func fillDay(b *testing.B, db testdb.DB, today, day time.Time, firstSeq int64) {
	perDay := (*stored + reportDays - 1) / reportDays
	numbers := func(count int64) string {
		return fmt.Sprintf(`WITH RECURSIVE numbers (i) AS
			(SELECT CAST(0 AS BIGINT) UNION ALL SELECT i + 1 FROM numbers WHERE i + 1 < %d) `, count)
	}
	seq := fmt.Sprintf("(%d + i)", firstSeq)
	const original = `(SELECT min(seq) FROM visto_proposals)`
	db.Exec(b, numbers(perDay)+fmt.Sprintf(`INSERT INTO visto_proposals
		(seq, id, action, definition, proposer, process, scope, claimable, audience, barred, state, arguments, body)
		SELECT %[1]s, 'copy' || %[1]s, action, definition, proposer, process, scope, claimable, audience, barred, state,
			arguments, replace(replace(body, id, 'copy' || %[1]s), '%s', '%s')
		FROM visto_proposals, numbers WHERE seq = `+original,
		seq, today.Format(time.DateOnly), day.Format(time.DateOnly)))
	db.Exec(b, numbers(perDay)+fmt.Sprintf(`INSERT INTO visto_log
		SELECT %[1]s, %d + i * %d, event, 'copy' || %[1]s, action, revision, digest, state, actor, actor_kind, method,
			'', '', '', 'null'
		FROM visto_log, numbers WHERE seq = `+original, seq, day.UnixMilli(), period.Day.Milliseconds()/perDay))

	for _, outcome := range report.Acts {
		for _, wait := range report.WaitRanges {
			db.Exec(b, numbers(10*21)+fmt.Sprintf(`INSERT INTO visto_sums
				SELECT %d, 'action-' || (i %% 10), CASE WHEN i < 10 THEN '' ELSE 'person-' || (i / 10) END,
					CASE WHEN i < 10 THEN 'succeeded' ELSE '' END, '%s', '%s', %d, 60000
				FROM numbers`, day.UnixMilli(), outcome, wait, perDay/240+1))
		}
	}
}
