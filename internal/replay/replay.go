// Package replay says what a configuration would have done to the stored proposals of a period. It reads the log in
// order, puts each revision to the same pure rules that the gate uses, and keeps the budgets' totals in memory. It
// changes nothing, and asks no application for facts: it uses those that were logged.
//
// Nobody can know what people would have decided, so a proposal that is still put to a person is taken to go as it
// really went. One that would now run at once is taken to have run.
package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/store"
)

// An Action is one of the configuration that is tried.
type Action struct {
	Schema     *schema.Schema
	Definition lifecycle.Definition
}

// Options say what to replay, and under what.
type Options struct {
	// Actions are by name.
	Actions map[string]Action
	// From is the start of the period, which ends at the present end of the log.
	From time.Time
	// Progress is told how many records have been read, and how many there are to read.
	Progress func(read, total int64)
}

// Counts divide some requests by what the configuration would have done to them.
type Counts struct {
	Unasked  int      `json:"unasked"`
	Asked    int      `json:"asked"`
	Denied   int      `json:"denied"`
	Unjudged Unjudged `json:"unjudged"`
}

// Unjudged counts the requests that could not be put to the rules, by the reason.
type Unjudged struct {
	Erased           int `json:"erased"`
	NoFacts          int `json:"no_facts"`
	InvalidArguments int `json:"invalid_arguments"`
	UnlistedAction   int `json:"unlisted_action"`
	// NotLogged is only for denied requests, which are logged at a bounded rate and up to a bounded length.
	NotLogged int `json:"not_logged,omitzero"`
}

// Total is the number of requests that could not be judged.
func (u Unjudged) Total() int {
	return u.Erased + u.NoFacts + u.InvalidArguments + u.UnlistedAction + u.NotLogged
}

// Total is the number of requests, judged or not.
func (c Counts) Total() int { return c.Unasked + c.Asked + c.Denied + c.Unjudged.Total() }

// A Report is the outcome of a replay. Its JSON form is what `visto check --replay --json` prints.
type Report struct {
	From time.Time `json:"from"`
	// Proposals is how many were stored in the period. Counts has each of them once, by its last revision.
	Proposals int `json:"proposals"`
	Counts
	// Changed is how many of the judged proposals would have been treated otherwise than they were.
	Changed int `json:"changed"`
	// UnaskedButRefused has the ids of those that would have run unasked, and that a person rejected or edited.
	UnaskedButRefused []string `json:"unasked_but_refused"`
	// DeniedRequests are those that a rule or a budget denied at the time, so that no proposal was stored.
	DeniedRequests Counts `json:"denied_requests"`
	// UnjudgedBefore counts the proposals from just before the period whose amounts are missing from the totals.
	UnjudgedBefore int `json:"unjudged_before,omitzero"`
}

// Run replays the log. Its memory grows with the proposals that are open at one time, and with those that lie within
// one budget's window, but not with the length of the period.
func Run(ctx context.Context, reader store.Reader, options Options) (Report, error) {
	// What was taken just before the period counts against its first proposals.
	start, err := reader.LogSizeAt(ctx, options.From.Add(-longestWindow(options.Actions)))
	if err != nil {
		return Report{}, err
	}
	end, err := reader.LogSize(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &replay{
		Options:   options,
		reader:    reader,
		ledger:    newLedger(),
		proposals: map[string]*proposal{},
		report:    Report{From: options.From, UnaskedButRefused: []string{}},
	}
	for position := start; position < end; {
		records, err := reader.LogPage(ctx, position)
		if err != nil {
			return Report{}, err
		}
		if len(records) == 0 {
			return Report{}, fmt.Errorf("the log ends early, at record %d: run `visto audit verify`", position)
		}
		for _, record := range records {
			if err := r.apply(ctx, record); err != nil {
				return Report{}, fmt.Errorf("record %d: %w", record.Seq, err)
			}
			position = record.Seq
		}
		options.Progress(min(position, end)-start, end-start)
	}
	for _, p := range r.proposals {
		r.count(p)
	}
	return r.report, nil
}

func longestWindow(actions map[string]Action) time.Duration {
	var longest time.Duration
	for _, action := range actions {
		for _, budget := range action.Definition.Budgets {
			longest = max(longest, budget.Within)
		}
	}
	return longest
}

// A replay is one run through the log.
type replay struct {
	Options
	reader store.Reader
	ledger *ledger
	// proposals has, by id, those that a later record may still change.
	proposals map[string]*proposal
	report    Report
}

// An event is a record of the log, with its time and the details that matter here.
type event struct {
	auditlog.Subject
	at       time.Time
	isErased bool
	details  details
}

// details has parts of several kinds of record, as docs/formats.md lists them.
type details struct {
	// These describe a revision, or a request that was denied.
	Arguments  json.RawMessage `json:"arguments"`
	Facts      json.RawMessage `json:"facts"`
	Scope      string          `json:"scope"`
	Quorum     int             `json:"quorum"`
	Definition string          `json:"definition"`
	Restored   bool            `json:"restored"`

	// These describe a refusal, or count those that were not logged.
	Attempt        string        `json:"attempt"`
	Code           approval.Code `json:"code"`
	Count          int           `json:"count"`
	UnloggedBefore int           `json:"unlogged_before"`

	// Result says why an outcome is unknown.
	Result approval.Result `json:"result"`
	// LateResult is the state that a run reported after a person had resolved it.
	LateResult approval.State `json:"state"`
}

func readEvent(record auditlog.Record) (event, error) {
	at, err := time.Parse(auditlog.TimeLayout, record.At)
	if err != nil {
		return event{}, err
	}
	e := event{Subject: record.Subject, at: at, isErased: record.Salt == ""}
	switch record.Event {
	case auditlog.Proposed, auditlog.Revised, auditlog.LateResult, auditlog.Refused, auditlog.RefusalsUnlogged:
		err = jsonv2.Unmarshal(record.Details, &e.details)
	case auditlog.Result:
		// A result can be long, so only one that a restore may have given is read.
		if record.State == approval.Unknown {
			err = jsonv2.Unmarshal(record.Details, &e.details)
		}
	default:
		// The others say all that matters in their subject.
	}
	return e, err
}

func (r *replay) apply(ctx context.Context, record auditlog.Record) error {
	e, err := readEvent(record)
	if err != nil {
		return err
	}
	r.ledger.advance(e.at)

	switch e.Event {
	case auditlog.Refused, auditlog.RefusalsUnlogged:
		r.retryDenied(e)
	case auditlog.Proposed:
		p := r.track(e)
		r.revise(p, e)
	case auditlog.Revised:
		p, err := r.find(ctx, e.Proposal)
		if err != nil {
			return err
		}
		r.followRevision(p, e)
	default:
		if p := r.proposals[e.Proposal]; p != nil {
			r.follow(p, e)
		}
	}
	return nil
}

// find also finds a proposal that was made before the replay's first record. Its revision may take from a budget.
func (r *replay) find(ctx context.Context, id string) (*proposal, error) {
	if p := r.proposals[id]; p != nil {
		return p, nil
	}
	history, err := r.reader.History(ctx, id)
	if err != nil {
		return nil, err
	}
	first, err := readEvent(history[0])
	if err != nil {
		return nil, err
	}
	return r.track(first), nil
}

func (r *replay) isInPeriod(e event) bool { return e.at.UnixMilli() >= r.From.UnixMilli() }

// count adds a proposal to the report, once nothing more will happen to it.
func (r *replay) count(p *proposal) {
	if !p.isInPeriod {
		if !p.verdict.isJudged() && r.isBudgeted(p.request.Action) {
			r.report.UnjudgedBefore++
		}
		return
	}
	r.report.Proposals++
	r.report.add(p.verdict)
	if p.verdict.isJudged() && p.verdict != p.recorded {
		r.report.Changed++
	}
}

func (c *Counts) add(v verdict) {
	switch v {
	case unasked:
		c.Unasked++
	case asked:
		c.Asked++
	case denied:
		c.Denied++
	case erased:
		c.Unjudged.Erased++
	case noFacts:
		c.Unjudged.NoFacts++
	case invalidArguments:
		c.Unjudged.InvalidArguments++
	case unlistedAction:
		c.Unjudged.UnlistedAction++
	}
}
