// Package metrics serves Prometheus metrics, and logs each event without its texts.
package metrics

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/store"
)

const scrapeTimeout = 5 * time.Second

var (
	openProposals = prometheus.NewDesc("visto_open_proposals", "Open proposals in the database.", []string{"action", "state"}, nil)
	outcomes      = prometheus.NewDesc("visto_outcomes_total", "Proposals in the database that have ended.", []string{"action", "state"}, nil)
	oldest        = prometheus.NewDesc("visto_oldest_proposal_age_seconds", "Age of the oldest open proposal, or 0.", []string{"state"}, nil)
	paused        = prometheus.NewDesc("visto_pauses", "Pauses in force.", nil, nil)
	undelivered   = prometheus.NewDesc("visto_notices_failing", "Notices that have failed and wait to be tried again.", []string{"channel"}, nil)
)

type collector struct {
	store    *store.Store
	notifier *notify.Notifier
}

// New starts to observe the store and the notifier, and returns the handler.
func New(s *store.Store, notifier *notify.Notifier, logger *slog.Logger) http.Handler {
	decisions := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "visto_time_to_decision_seconds", Help: "From a revision to the approval or rejection that settles it, on this node.",
		Buckets: []float64{5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600},
	}, []string{"action", "decision"})
	failures := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "visto_notice_failures_total", Help: "Failed attempts to deliver a notice, on this node.",
	}, []string{"channel"})
	for _, channel := range notifier.Channels {
		failures.WithLabelValues(channel.Name)
	}
	notifier.Failed = func(channel string) { failures.WithLabelValues(channel).Inc() }
	s.Observe(func(event store.Event) {
		if event.Code != "" {
			logger.Warn("refused; `visto audit export` says why", "code", event.Code, "proposal", event.Proposal, "action", event.Action, "actor", event.Actor)
			return
		}
		logger.Info(string(event.Event), "proposal", event.Proposal, "action", event.Action, "state", event.State, "actor", event.Actor)
		if (event.Event == auditlog.Approved || event.Event == auditlog.Rejected) && event.State != approval.Pending {
			decisions.WithLabelValues(event.Action, string(event.Event)).Observe(event.Waited.Seconds())
		}
	})
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s, notifier}, decisions, failures, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
}

func (collector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{openProposals, outcomes, oldest, paused, undelivered} {
		descriptions <- description
	}
}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	gauge := func(description *prometheus.Desc, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
	}
	counts, countsErr := c.store.Counts(ctx)
	for _, count := range counts {
		if count.State.Open() {
			gauge(openProposals, float64(count.N), count.Action, string(count.State))
		} else {
			metrics <- prometheus.MustNewConstMetric(outcomes, prometheus.CounterValue, float64(count.N), count.Action, string(count.State))
		}
	}
	pauses, pausesErr := c.store.Pauses(ctx)
	gauge(paused, float64(len(pauses)))
	channels, channelsErr := c.notifier.Health(ctx)
	for _, channel := range channels {
		gauge(undelivered, float64(channel.Failing), channel.Name)
	}
	if errors.Join(countsErr, pausesErr, channelsErr, c.ages(ctx, gauge)) != nil {
		metrics <- prometheus.NewInvalidMetric(openProposals, errors.New("the database cannot be read"))
	}
}

func (c collector) ages(ctx context.Context, gauge func(*prometheus.Desc, float64, ...string)) error {
	for _, state := range lifecycle.States {
		if !state.Open() {
			continue
		}
		switch made, err := c.store.Oldest(ctx, state); {
		case errors.Is(err, store.ErrNotFound):
			gauge(oldest, 0, string(state))
		case err != nil:
			return err
		default:
			gauge(oldest, time.Since(made).Seconds(), string(state))
		}
	}
	return nil
}
