// Package metrics serves a node's Prometheus metrics. It reads nothing itself: the node hands it the numbers.
package metrics

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

const scrapeTimeout = 5 * time.Second

var (
	openProposals = describe("visto_open_proposals", "Open proposals in the database.", "action", "state")
	outcomes      = describe("visto_outcomes_total", "Proposals in the database that have ended.", "action", "state")
	oldest        = describe("visto_oldest_proposal_age_seconds", "Age of the oldest open proposal, or 0.", "state")
	paused        = describe("visto_pauses", "Pauses in force.")
	failing       = describe("visto_notices_failing", "Notices that have failed and wait to be tried again.", "channel")
	backlog       = describe("visto_notices_waiting", "Notices that are due and have not been delivered.", "channel")
	backlogAge    = describe("visto_oldest_notice_age_seconds", "Age of the oldest notice that waits, or 0.", "channel")
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

// A Snapshot is what the database holds at the time of a scrape. It is the same on every node.
type Snapshot struct {
	Counts []Count
	// Oldest has, for each open state, the age of its oldest proposal, or zero.
	Oldest   map[approval.State]time.Duration
	Pauses   int
	Channels []Channel
}

// A Channel has the number of its notices that wait, how many of those have failed, and the age of the oldest.
type Channel struct {
	Name             string
	Backlog, Failing int
	Age              time.Duration
}

// A Count is the number of an action's proposals in one state.
type Count struct {
	Action string
	State  approval.State
	N      int
}

// Metrics counts what happens on one node, and answers scrapes.
type Metrics struct {
	http.Handler
	decisions *prometheus.HistogramVec
	failures  *prometheus.CounterVec
}

// New returns the metrics of a node with the named channels. It calls read for each scrape.
func New(channels []string, read func(context.Context) (Snapshot, error)) *Metrics {
	decisions := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "visto_time_to_decision_seconds",
		Help:    "From a revision to the approval or rejection that settles it, on this node.",
		Buckets: []float64{5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600},
	}, []string{"action", "decision"})
	failures := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "visto_notice_failures_total",
		Help: "Failed attempts to deliver a notice, on this node.",
	}, []string{"channel"})
	for _, channel := range channels {
		// The series starts at zero, so that an alert sees the first failure as an increase.
		failures.WithLabelValues(channel)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector{read: read},
		decisions,
		failures,
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
	return &Metrics{Handler: handler, decisions: decisions, failures: failures}
}

// Observe takes an event of the log, and how long the proposal's revision had stood by then.
func (m *Metrics) Observe(event auditlog.Subject, waited time.Duration) {
	isDecision := event.Event == auditlog.Approved || event.Event == auditlog.Rejected
	if isDecision && event.State != approval.Pending {
		m.decisions.WithLabelValues(event.Action, string(event.Event)).Observe(waited.Seconds())
	}
}

// NoticeFailed counts one failed attempt to deliver a notice.
func (m *Metrics) NoticeFailed(channel string) { m.failures.WithLabelValues(channel).Inc() }

// A collector turns a snapshot into metrics.
type collector struct {
	read func(context.Context) (Snapshot, error)
}

func (collector) Describe(descriptions chan<- *prometheus.Desc) {
	all := []*prometheus.Desc{openProposals, outcomes, oldest, paused, failing, backlog, backlogAge}
	for _, description := range all {
		descriptions <- description
	}
}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	snapshot, err := c.read(ctx)
	if err != nil {
		// The scraper would see the error's text, which may describe the database.
		metrics <- prometheus.NewInvalidMetric(openProposals, errors.New("the database cannot be read"))
		return
	}
	for _, count := range snapshot.Counts {
		description, kind := outcomes, prometheus.CounterValue
		if count.State.Open() {
			description, kind = openProposals, prometheus.GaugeValue
		}
		metrics <- prometheus.MustNewConstMetric(description, kind, float64(count.N), count.Action, string(count.State))
	}
	for state, age := range snapshot.Oldest {
		metrics <- prometheus.MustNewConstMetric(oldest, prometheus.GaugeValue, age.Seconds(), string(state))
	}
	metrics <- prometheus.MustNewConstMetric(paused, prometheus.GaugeValue, float64(snapshot.Pauses))
	for _, channel := range snapshot.Channels {
		metrics <- prometheus.MustNewConstMetric(failing, prometheus.GaugeValue, float64(channel.Failing), channel.Name)
		metrics <- prometheus.MustNewConstMetric(backlog, prometheus.GaugeValue, float64(channel.Backlog), channel.Name)
		metrics <- prometheus.MustNewConstMetric(backlogAge, prometheus.GaugeValue, channel.Age.Seconds(), channel.Name)
	}
}
