package visto_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

var (
	bot   = approval.Agent("bot")
	ana   = approval.Person("ana", "support")
	bea   = approval.Person("bea", "support")
	admin = approval.Principal{Kind: approval.KindPerson, Name: "admin", Admin: true}
)

const credential = "sk-marker-0123456789"

type rawCall = visto.Call[json.RawMessage]

// A fixture is a gate with one action, "refund", that counts its effects.
type fixture struct {
	*visto.Gate
	t      *testing.T
	db     testdb.DB
	config visto.Config
	action *visto.Action // in config
	skew   atomic.Int64

	mu      sync.Mutex
	effects []string
	respond func(context.Context, rawCall) (any, error)
}

// onEachDatabase runs test with a fixture that is not yet open.
func onEachDatabase(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db testdb.DB) { runFixture(t, db, test) })
}

// onSQLite is for a test in which the database has no part.
func onSQLite(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	t.Parallel()
	runFixture(t, testdb.SQLite(t), test)
}

// runFixture also checks, after the test, that the log verifies and that the credential is nowhere.
func runFixture(t *testing.T, db testdb.DB, test func(*testing.T, *fixture)) {
	f := &fixture{t: t, db: db}
	f.respond = func(context.Context, rawCall) (any, error) { return "refunded", nil }
	const schema = `{"required":["order"],"properties":{"order":{"type":"integer"},"amount":{"default":10},"note":{}}}`
	f.config = visto.Config{
		Actions: []visto.Action{{
			Name:     "refund",
			Schema:   []byte(schema),
			Approval: approval.Policy{Groups: []string{"support"}, Editable: []string{"amount"}},
			Run:      f.recordEffect,
		}},
		SigningKeyFile: db.KeyFile,
		Secrets:        []string{credential},
		Logger:         slog.New(slog.DiscardHandler),
	}
	f.action = &f.config.Actions[0]
	test(t, f)
	f.log()
	if strings.Contains(db.Dump(t), credential[:12]) {
		t.Error("the credential, or its start, is in the database")
	}
}

func (f *fixture) recordEffect(ctx context.Context, call rawCall) (any, error) {
	f.mu.Lock()
	f.effects = append(f.effects, string(call.Arguments))
	f.mu.Unlock()
	return f.respond(ctx, call)
}

// open starts a gate, and leaves an earlier one running.
func (f *fixture) open() *visto.Gate {
	f.t.Helper()
	skew := func() time.Duration { return time.Duration(f.skew.Load()) }
	gate, err := visto.Open(f.t.Context(), store.WithSkew(f.db.Database, skew), f.config)
	f.ok(err)
	f.t.Cleanup(func() { _ = gate.Close() })
	f.Gate = gate
	return gate
}

func (f *fixture) restart() {
	f.t.Helper()
	f.ok(f.Close())
	f.open()
}

func (f *fixture) advance(d time.Duration) { f.skew.Add(int64(d)) }

func (f *fixture) ok(err error) {
	f.t.Helper()
	check.OK(f.t, err)
}

func (f *fixture) must(p approval.Proposal, err error) approval.Proposal {
	f.t.Helper()
	f.ok(err)
	return p
}

func refund(arguments string) visto.Request {
	return visto.Request{Action: "refund", Arguments: []byte(arguments)}
}

func (f *fixture) submit(request visto.Request) approval.Proposal {
	f.t.Helper()
	return f.must(f.Propose(f.t.Context(), bot, request))
}

func (f *fixture) propose() approval.Proposal {
	f.t.Helper()
	return f.submit(refund(`{"order":7}`))
}

func (f *fixture) tryPropose(arguments string) (approval.Proposal, error) {
	return f.Propose(f.t.Context(), bot, refund(arguments))
}

func (f *fixture) decide(
	by approval.Principal, p approval.Proposal, verdict approval.Verdict, comment string,
) (approval.Proposal, error) {
	return f.Decide(f.t.Context(), by, p.ID, approval.Answer{Verdict: verdict, Digest: p.Digest, Comment: comment})
}

func (f *fixture) approve(by approval.Principal, p approval.Proposal) (approval.Proposal, error) {
	return f.decide(by, p, approval.Approve, "")
}

func (f *fixture) wait(p approval.Proposal) approval.Proposal {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	return f.must(f.Wait(ctx, admin, p.ID))
}

// run takes a request through approval to its outcome.
func (f *fixture) run(request visto.Request) approval.Proposal {
	f.t.Helper()
	return f.wait(f.must(f.approve(ana, f.submit(request))))
}

func (f *fixture) wantState(p approval.Proposal, want approval.State) approval.Proposal {
	f.t.Helper()
	p = f.must(f.Get(f.t.Context(), admin, p.ID))
	if p.State != want {
		f.t.Fatalf("the proposal is %s; want %s\n%s", p.State, want, p.Message)
	}
	return p
}

// wantEffects closes the gate first, so that nothing is still about to run.
func (f *fixture) wantEffects(want ...string) {
	f.t.Helper()
	f.ok(f.Close())
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.effects, want) {
		f.t.Errorf("the effects are %q; want %q", f.effects, want)
	}
}

// log verifies the whole log and returns it as "event:actor" words.
func (f *fixture) log() string {
	f.t.Helper()
	s, err := store.Open(f.t.Context(), f.db.Database, f.db.KeyFile)
	f.ok(err)
	defer s.Close()
	_, err = auditlog.Verify(s.Log(f.t.Context()), s.Key().Public)
	f.ok(err)
	var words []string
	for record := range s.Log(f.t.Context()) {
		words = append(words, strings.TrimSuffix(string(record.Event)+":"+record.Actor, ":"))
	}
	return strings.Join(words, " ")
}

func (f *fixture) wantLog(want string) {
	f.t.Helper()
	if got := f.log(); got != want {
		f.t.Errorf("the log is %q; want %q", got, want)
	}
}

// refused is used as f.refused(code)(f.Method(...)).
func (f *fixture) refused(code approval.Code, parts ...string) func(any, error) {
	return func(_ any, err error) {
		f.t.Helper()
		if !errors.Is(err, code) {
			f.t.Fatalf("got %v; want %s", err, code)
		}
		check.Contains(f.t, err.Error(), parts...)
	}
}
