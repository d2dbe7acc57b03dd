package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
)

// unasked is an action that needs no approval. It goes at the end of the service's configuration.
func unasked(target *testkit.Receiver) string {
	return `  unasked: {run: {type: http, url: "` + target.URL + `"}, approval: {required: false}}` + "\n"
}

func TestAResumeStartsNoMoreThanTheConcurrencyOldestFirst(t *testing.T) {
	t.Parallel()
	const slots, count = 8, 40
	s := testkit.Start(t)
	var busy atomic.Int64
	finishOne := make(chan struct{})
	s.Target.RespondWith(func(w http.ResponseWriter, r *http.Request) {
		defer busy.Add(-1)
		if busy.Add(1) > slots {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		select {
		case <-finishOne:
		case <-r.Context().Done():
		}
	})
	s.Run("user", "set", "ana", "--admin")
	s.As("ana").Run("pause", "refund")
	var approved []approval.Proposal
	for range count {
		approved = append(approved, s.Approve(s.Ana, s.Propose("refund", `{}`)))
	}

	// Changing the concurrency voids nothing.
	s.Config = strings.Replace(s.Config, `/refunds"`, fmt.Sprint(`/refunds", concurrency: `, slots), 1)
	s.RestartWith("")
	check.Contains(t, s.As("ana").Run("resume", "refund"), "Resumed refund.", "Nothing is paused.")
	for finished := range count {
		started := min(finished+slots, count)
		isNewest := func(hit testkit.Hit) bool { return hit.Header.Get("Idempotency-Key") == approved[started-1].ID }
		hits := s.Target.Await(started)
		if len(hits) != started || !slices.ContainsFunc(hits, isNewest) {
			t.Fatalf("after %d finished, %d have started; want the oldest %d", finished, len(hits), started)
		}
		finishOne <- struct{}{}
	}
	s.AwaitIn(approval.Succeeded, count)
	check.Contains(t, s.As("ana").Run("resume", "refund"), "refund was not paused.")
	s.WantHits(approved...)
}

func TestAnApproverCancelsFromTheApprovalUntilTheStart(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	s.Run("user", "set", "bea", "--admin")
	s.As("bea").Run("pause")

	p := s.Propose("update", ticket)
	ana := s.As("ana")
	check.Lacks(t, ana.Start("show", p.ID).Finish(0).Output(), "visto cancel")
	check.Contains(t, ana.Fail("cancel", p.ID), "reject it")
	s.Approve(s.Ana, p)
	check.Contains(t, ana.Start("show", p.ID).Finish(0).Output(), "visto cancel "+p.ID)
	check.Contains(t, ana.Fail("reject", p.ID), "visto cancel "+p.ID)
	check.Contains(t, ana.Run("cancel", p.ID), "ana withdrew it.")

	b := browserOf(s, "ana").read(s.Propose("update", ticket))
	check.Equal(t, "whether a pending proposal can be withdrawn", b.has("#cancel"), false)
	b.approve().want("It is paused", "It has not started.").inspect("proposal-paused")
	b.submit("[name=cancel]").want("Canceled. Nothing ran.", "ana withdrew it.")

	check.Contains(t, s.As("bea").Run("resume"), "Resumed every action.")
	ran := s.Approved(s.Propose("update", ticket), approval.Succeeded)
	check.Equal(t, "whether what ran can be withdrawn", b.read(ran).has("#cancel"), false)
	s.WantHits(ran)
}

func TestARunawayAgentIsDisabledAndItsProposalsCanceled(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	s.RestartWith(unasked(s.Target))
	s.Run("user", "set", "ana", "--admin")
	admin := s.As("ana")
	admin.Run("pause", "unasked")
	allowed := s.Propose("unasked", `{}`)
	wanted, scoped := s.Propose("update", ticket), s.Propose("update", ticket)
	for _, action := range []string{"refund", "refund", "careful", "hasty", "signed"} {
		s.Propose(action, `{}`)
	}

	check.Contains(t, s.Start("agent", "disable", "bot").Finish(0).Output(), "visto cancel --proposer bot")
	admin.Run("resume")
	check.Contains(t, admin.Run("show", allowed.ID), "Canceled.", "its proposer was disabled")
	browserOf(s, "ana").read(allowed).want("its proposer was disabled")
	s.Approve(s.Ana, wanted)
	s.Target.Await(1)

	check.Contains(t, s.As("bea").Fail("cancel", "--proposer", "bot"), "only an administrator")
	check.Contains(t, admin.Run("cancel", "--proposer", "bot", "--scope", scoped.Scope), "canceled: 1.")
	check.Contains(t, admin.Run("cancel", "--proposer", "bot", "--action", "refund"), "canceled: 2.")
	check.Equal(t, "the answer", admin.Run("cancel", "--proposer", "bot", "--json"), `{"canceled":3}`)
	check.Equal(t, "what waits", admin.Run("list", "--state", "pending", "--json"), `{"items":[],"total":0}`)
	s.WantHits(wanted)
}
