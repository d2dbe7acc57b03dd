// Package vistotest opens a real gate for a test, with a person to decide and
// a clock that can be moved ahead:
//
//	gate := vistotest.Open(t, refund)
//	p, err := gate.Propose(t.Context(), approval.Agent("bot"), request)
//	gate.Approve("approver-1", p)
//	p, err = gate.Wait(t.Context(), approval.Agent("bot"), p.ID)
package vistotest

import (
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/sqlite"
)

// A Gate is a [visto.Gate] on a SQLite file that lasts as long as the test.
type Gate struct {
	*visto.Gate
	t    testing.TB
	skew atomic.Int64
}

// Open returns a gate with the actions, or ends the test.
func Open(t testing.TB, actions ...visto.Action) *Gate {
	t.Helper()
	g := &Gate{t: t}
	file := sqlite.File(filepath.Join(t.TempDir(), "visto.db"))
	database := store.WithSkew(file, func() time.Duration { return time.Duration(g.skew.Load()) })
	gate, err := visto.Open(t.Context(), database, visto.Config{Actions: actions})
	if err != nil {
		t.Fatalf("vistotest: %v", err)
	}
	g.Gate = gate
	t.Cleanup(func() {
		if err := g.Close(); err != nil {
			t.Errorf("vistotest: %v", err)
		}
	})
	return g
}

// Approve has the named person, a member of the action's groups, approve p as
// it is given. A refusal ends the test.
func (g *Gate) Approve(person string, p approval.Proposal) approval.Proposal {
	g.t.Helper()
	return g.decide(person, p, approval.Answer{Verdict: approval.Approve, Digest: p.Digest})
}

// Reject is like [Gate.Approve], with the other verdict.
func (g *Gate) Reject(person string, p approval.Proposal, comment string) approval.Proposal {
	g.t.Helper()
	return g.decide(person, p, approval.Answer{Verdict: approval.Reject, Digest: p.Digest, Comment: comment})
}

func (g *Gate) decide(person string, p approval.Proposal, answer approval.Answer) approval.Proposal {
	g.t.Helper()
	decided, err := g.Decide(g.t.Context(), approval.Person(person, p.Groups...), p.ID, answer)
	if err != nil {
		g.t.Fatalf("vistotest: %s could not %s: %v", person, answer.Verdict, err)
	}
	return decided
}

// Advance moves the gate's clock ahead.
func (g *Gate) Advance(d time.Duration) { g.skew.Add(int64(d)) }
