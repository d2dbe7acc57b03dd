package lifecycle_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
)

func TestMain(m *testing.M) {
	// Defaults only: -rapid.seed=0 on the command line explores afresh.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

// The test keeps its own account of who approved which bytes and when, and
// holds every granted claim against it.
func TestNothingRunsUnapprovedOrTwice(t *testing.T) {
	callers := []approval.Principal{
		ana, bea, bot, approval.Person("ANA", "support"), approval.Person("bot", "support"),
		approval.Person("eva"), admin,
	}
	var runsSeen int
	rapid.Check(t, func(t *rapid.T) {
		policy := approval.Policy{
			Groups: []string{"support"}, Quorum: rapid.IntRange(1, 2).Draw(t, "quorum"), Editable: []string{"amount"},
			DecideWithin: time.Hour, RunWithin: 10 * time.Minute,
		}
		s := newScene(rapid.Bool().Draw(t, "claimable"), policy)
		digests, shown := []string{s.Digest}, string(s.Arguments)
		approvers := map[string]string{} // person → the name that they used
		var approvedAt time.Time
		var runs int
		var stopped bool
		caller := func(t *rapid.T) approval.Principal { return rapid.SampledFrom(callers).Draw(t, "caller") }

		approve := func(t *rapid.T) {
			decision := s.decision(caller(t), approval.Approve)
			decision.Digest = digests[len(digests)-1-rapid.IntRange(0, len(digests)-1).Draw(t, "revisions back")]
			err := s.try(decision)
			if person := map[string]string{"ana": "ana", "ANA": "ana", "bea": "bea"}[decision.By.Name]; err == nil {
				if person == "" || decision.Digest != s.Digest {
					t.Fatalf("%s approved %s", decision.By.Name, decision.Digest)
				}
				approvers[person], approvedAt = decision.By.Name, s.world.Now
			}
		}
		claim := func(t *rapid.T) {
			if s.try(s.claim()) != nil {
				return
			}
			standing := 0
			for _, name := range approvers {
				if s.world.Approvers[name].Kind == approval.KindPerson {
					standing++
				}
			}
			runs, runsSeen = runs+1, runsSeen+1
			late := s.world.Now.Sub(approvedAt) >= policy.RunWithin
			if runs > 1 || stopped || standing < policy.Quorum || string(s.Arguments) != shown || late {
				t.Fatalf("run %d of %s; stopped %v, approvers %v", runs, s.Arguments, stopped, approvers)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"approve": approve, "approve again": approve, "approve once more": approve,
			"claim": claim, "claim again": claim,
			"revise": func(t *rapid.T) {
				arguments := fmt.Sprintf(`{"amount":%d,"order":7}`, rapid.IntRange(1, 2).Draw(t, "amount"))
				if s.try(s.revision(caller(t), arguments)) == nil {
					if slices.Contains(digests, s.Digest) {
						t.Fatal("a digest came back")
					}
					shown, approvers = arguments, map[string]string{}
				}
			},
			"stop": func(t *rapid.T) {
				commands := []lifecycle.Command{s.decision(caller(t), approval.Reject), lifecycle.Cancel{By: caller(t)}}
				if s.try(rapid.SampledFrom(commands).Draw(t, "how")) == nil {
					if stopped = true; runs > 0 {
						t.Fatal("it was stopped after it ran")
					}
				}
			},
			"settle": func(t *rapid.T) {
				commands := []lifecycle.Command{
					s.result(approval.Failed, "1"),
					lifecycle.Resolve{By: caller(t), State: approval.Failed, Comment: "no"},
				}
				if s.try(rapid.SampledFrom(commands).Draw(t, "how")) == nil && runs == 0 {
					t.Fatal("it has a result and never ran")
				}
			},
			"wait": func(t *rapid.T) {
				s.world.Now = s.world.Now.Add(time.Duration(rapid.IntRange(0, 15).Draw(t, "minutes")) * time.Minute)
			},
			"disable": func(t *rapid.T) { s.world.Approvers[caller(t).Name] = lifecycle.Rights{} },
			"": func(*rapid.T) {
				if !slices.Contains(digests, s.Digest) {
					digests = append(digests, s.Digest)
				}
			},
		})
	})
	if runsSeen < 20 {
		t.Errorf("only %d histories reached a run, which shows little", runsSeen)
	}
}
