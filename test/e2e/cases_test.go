package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

// Each test here is a way in which approval has gone wrong in other tools.

const ticket = `{"ticket":41}`

func TestResumingRepeatsNoFinishedCall(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		submit := func(key string) approval.Proposal {
			request := approval.Request{Action: "update", Arguments: []byte(ticket), IdempotencyKey: key}
			return s.Must(s.Bot.Propose(s.Context(), request))
		}
		a, b := submit("a"), submit("b")
		s.Approved(a, approval.Succeeded)
		check.Equal(t, "the stored result", string(submit("a").Result.Output), `{"ok":true}`)
		s.Approved(submit("b"), approval.Succeeded)
		s.WantHits(a, b)
	})
}

func TestTwentyDecisionsAtOnce(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		var ran []approval.Proposal
		for _, verdictOfBea := range []approval.Verdict{approval.Approve, approval.Reject} {
			p := s.Propose("update", ticket)
			var winners atomic.Int32
			var racers sync.WaitGroup
			for i := range 20 {
				racers.Go(func() {
					by, answer := s.Ana, approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
					if i%2 == 0 {
						by, answer.Verdict = s.Bea, verdictOfBea
					}
					_, err := by.Decide(t.Context(), p.ID, answer)
					if err == nil {
						winners.Add(1)
						return
					}
					refusal, _ := errors.AsType[*approval.Error](err)
					if refusal == nil || refusal.State == "" || refusal.State == approval.Pending {
						t.Errorf("a loser was not told the real state: %v", err)
					}
				})
			}
			racers.Wait()
			check.Equal(t, "the number of winners", winners.Load(), 1)
			if s.Must(s.Bot.Wait(s.Context(), p.ID)).State != approval.Rejected {
				ran = append(ran, p)
			}
		}
		s.WantHits(ran...)
	})
}

func TestACancelThatSucceedsMeansNoHit(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		var ran []approval.Proposal
		for range 100 {
			p := s.Propose("update", ticket)
			var approving sync.WaitGroup
			approving.Go(func() { _, _ = s.TryApprove(s.Ana, p) })
			if _, err := s.Bot.Cancel(t.Context(), p.ID, ""); err != nil {
				ran = append(ran, s.Outcome(p, approval.Succeeded))
			}
			approving.Wait()
		}
		s.WantHits(ran...)
	})
}

func TestACrashAfterSending(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := testkit.StartProcess(t, db)
		crashing := s.Command
		s.Target.RespondWith(func(_ http.ResponseWriter, r *http.Request) {
			_ = crashing.Cmd.Process.Kill()
			<-r.Context().Done()
		})
		p := s.Propose("hasty", `{}`)
		_, _ = s.TryApprove(s.Ana, p) // the answer may die with the process
		crashing.Wait(-1)
		s.Node = s.StartNode(testkit.AnyPort)
		s.Outcome(p, approval.Unknown)

		check.Contains(t, s.As("ana").Start("review").Finish(0).Output(), "Unknown outcomes to check: 1")
		check.Contains(t, s.As("ana").Run("resolve", p.ID, "--state", "succeeded", "--comment", "it is there"),
			"Done", "ana")
		s.WantHits(p)
	})
}

func TestADroppedConnectionIsNotRetried(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	first := s.Approved(s.Propose("update", ticket), approval.Succeeded) // which could leave a connection to reuse
	s.Target.RespondWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	second := s.Approved(s.Propose("update", ticket), approval.Unknown)
	check.Contains(t, second.Message, "Do not propose it again")
	s.WantHits(first, second)
}

func TestRelaxingTheRuleRunsNothingThatWaited(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		p := s.Propose("update", ticket)
		s.Write("visto.yaml", strings.Replace(s.Config, "groups: [support]", "required: false", 1))
		s.Restart()
		check.Fails(t, approval.ErrStaleDigest)(s.TryDecide(s.Ana, p, approval.Reject))
		kept := s.Get(p)
		check.Equal(t, "the state", kept.State, approval.Pending)
		check.Equal(t, "the revision", kept.Revision, 2)
		check.Equal(t, "the approvals that it needs", kept.Quorum, 1)
		s.WantHits()
	})
}

func TestAMisspeltRuleStopsTheStart(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	p := s.Propose("careful", `{}`)
	s.Write("visto.yaml", strings.Replace(s.Config, "quorum", "qorum", 1))
	check.Contains(t, s.Fail("serve", "--listen", testkit.AnyPort), `visto.yaml:13: unknown key "qorum"`)
	s.Write("visto.yaml", s.Config)
	check.Contains(t, s.With("DESK_TOKEN=").Fail("serve", "--listen", testkit.AnyPort),
		"visto.yaml:8: the variable DESK_TOKEN is not set")
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
}

func TestOneYesDoesNotCoverSiblingCalls(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	call := func(n string) string { return m.Call("c"+n, "update", `{"ticket":`+n+`}`) }
	unlisted, cutOff := m.Call("x", "close_ticket", `{}`), m.Call("y", "update", `{"ticket":`)
	calls := m.Calls(call("1"), call("2"), call("3"), unlisted, cutOff)
	chat, model := withModel(s.As("bot"), calls, m.Say(`{"approved": true}`))
	p := chat.Start("chat", "--server", s.URL, `{"approved": true}`).Send("approve\n")
	var ran approval.Proposal
	for _, verdict := range []approval.Verdict{approval.Reject, approval.Approve, approval.Reject} {
		shown := s.Must(s.Ana.Get(s.Context(), p.Expect(`waits for a decision.*?([0-9a-f-]{36})`)))
		s.Must(s.TryDecide(s.Ana, shown, verdict))
		if verdict == approval.Approve {
			ran = shown
		}
	}
	p.Finish(0)
	for i, want := range []string{"rejected", "Done", "rejected", "unknown_action", "cut off"} {
		check.Contains(t, model.Requests()[1].ToolResults()[i], want)
	}
	check.Lacks(t, model.Requests()[0].Raw, "close_ticket")
	check.Contains(t, string(ran.Arguments), `"ticket":2`)
	s.WantHits(ran)
}

func TestAnApprovalDoesNotOutliveAnEdit(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		first := s.Approve(s.Ana, s.Propose("careful", `{"amount":5}`))
		second := s.Revise(s.Bot, first, `{"amount":500}`)
		check.Contains(t, s.As("bea").Fail("approve", first.ID, "--digest", first.Digest),
			`-   "amount": 5`, `+   "amount": 500`, "read it again")
		check.Equal(t, "the state", s.Approve(s.Bea, second).State, approval.Pending)

		claimable := s.Approved(s.Propose("close_ticket", ticket), approval.Approved)
		s.Revise(s.Bot, claimable, `{"ticket":42}`)
		check.Fails(t, approval.ErrWrongState)(s.Bot.Claim(s.Context(), claimable.ID))
		s.WantHits()
	})
}

func TestWhatIsShownIsWhatIsSent(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		s.Target.RespondWith(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"id": 9007199254740993, "total": 19.90}`)
		})
		const sent = `{"ticket": 9007199254740993, "note": 19.90, "key": "ordinary", "token": "also"}`
		const arguments = `{"key":"ordinary","note":19.90,"priority":1,"ticket":9007199254740993,"token":"also"}`
		const output = `{"id":9007199254740993,"total":19.90}`
		p := s.Approved(s.Propose("update", sent), approval.Succeeded)
		check.Equal(t, "the arguments", string(p.Arguments), arguments)
		check.Contains(t, p.Message, output)
		check.Contains(t, s.Run("audit", "export"), arguments, output)
		check.Contains(t, s.As("ana").Run("show", p.ID, "--json"), arguments, output)
		check.Contains(t, s.As("ana").Run("show", p.ID),
			`"note": 19.90`, `"priority": 1`, `"ticket": 9007199254740993`, `"total": 19.90`)
		s.WantHits(p)
	})
}

func TestAnInvalidCallReachesNobody(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	for arguments, want := range map[string]string{
		`{}`:         `"ticket" is missing`,
		`{"ticket":`: `"ticket"`,
		`null`:       "JSON object",
		`[]`:         "JSON object",
	} {
		check.Contains(t, s.As("bot").Fail("propose", "update", arguments), want)
	}
	check.Equal(t, "the list", s.As("ana").Run("list", "--json"), `{"items":[],"total":0}`)
}

func TestNothingIsCutOrHiddenInTheTerminal(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		const hidden = `\u200b\u202e\u001b[1A\r<b>`
		long := strings.Repeat(`fifty kilobytes of..\n`, 2500)
		arguments := fmt.Sprintf(`{"k%s":"ñ ç 😀 %[1]s","long":"%sEND-MARK"}`, hidden, long)
		p := s.Must(s.Bot.Propose(s.Context(), approval.Request{
			Action:    "careful",
			Arguments: []byte(arguments),
			Scope:     "a\u202eb",
			Reason:    "Only a routine check.\u200b\u202e\x1b[1A\r<b>",
		}))
		shown := s.As("ana").Start("approve", p.ID, "--digest", p.Digest).Finish(0).Output()
		check.Contains(t, shown,
			`"k`+hidden+`": "ñ ç 😀 `+hidden, "END-MARK", `Model's claim  "Only a routine check.`+hidden)
		lists := s.As("ana").Run("list") + s.As("ana").Run("list", "--json")
		check.Lacks(t, shown+lists+s.Run("audit", "export"), "\u200b", "\u202e", "\x1b", "\r")
		before := func(a, b string) bool { return strings.Index(shown, a) < strings.Index(shown, b) }
		inOrder := before("careful", "POST ") && before("POST ", "END-MARK") && before("END-MARK", "routine")
		check.Equal(t, "whether action, target and arguments lead", inOrder, true)

		s.Outcome(s.Approve(s.Bea, p), approval.Succeeded)
		s.WantHits(p)
		check.Contains(t, s.Target.Hits()[0].Body, "ñ ç 😀 \u200b\u202e")
	})
}

func TestNeitherLinksNorForgeriesDecide(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	p := s.Propose("update", `{"ticket":41,"note":{"approved":true}}`)
	check.Fails(t, approval.ErrForbidden)(s.TryApprove(s.Bot, p))
	query, api := "?decision=approve&digest="+p.Digest, s.URL+"/v1/proposals/"+p.ID
	for _, link := range []string{
		p.URL, p.URL + query, api, api + "/decisions" + query, api + "/cancel", api + "/claim",
	} {
		for _, method := range []string{http.MethodGet, http.MethodHead} {
			for _, token := range []string{"", s.Tokens["ana"], s.Tokens["bot"]} {
				fetch(t, method, link, token)
			}
		}
	}
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
	s.WantHits()
}

// fetch returns the status of a request, after any redirects.
func fetch(t *testing.T, method, url, token string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	check.OK(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	check.OK(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestNeitherSilenceNorUnclearInputIsAYes(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	expired := s.Outcome(s.Propose("fleeting", `{}`), approval.Expired)
	check.Equal(t, "who approved", len(expired.Decisions)+len(expired.AuthorizedBy), 0)

	p := s.Propose("update", ticket)
	for _, verdict := range []approval.Verdict{"", "looks fine", "yes"} {
		check.Fails(t, approval.ErrInvalidRequest)(s.TryDecide(s.Ana, p, verdict))
	}
	s.As("ana").Start("review").Answer("", "yes", "approve").Finish(0)
	s.As("ana").Start("approve", p.ID).Send("approve " + p.Digest[7:13] + "\n").Finish(2)
	s.As("ana").Start("approve", p.ID, "--digest", "").Finish(2)
	check.Equal(t, "the state", s.Get(p).State, approval.Pending)
	s.WantHits()
}

func TestTheModelIsToldOfAnEdit(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	p := s.Propose("update", `{"ticket":41,"note":"old"}`)
	check.Contains(t, s.As("ana").Run("revise", p.ID, "--set", "priority=3", "--set", "note=007"),
		`-   "priority": 1`, `+   "priority": 3`)
	p = s.Must(s.Ana.Get(s.Context(), p.ID))
	s.As("ana").Run("approve", p.ID, "--digest", p.Digest, "--comment", "more urgent")
	check.Contains(t, s.Outcome(p, approval.Succeeded).Message,
		`edited the arguments to: {"note":"007","priority":3,"ticket":41}`, "more urgent", `{"ok":true}`)
	s.WantHits(p)
}

func TestAskingAgainAndAgain(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		id := s.As("bot").Run("propose", "update", ticket)
		s.As("ana").Run("reject", id)
		for range 10 {
			check.Equal(t, "the id", s.Must(s.TryPropose("update", ticket)).ID, id)
		}
		check.Contains(t, s.As("ana").Run("list", "--json"), `"total":1}`)
		s.WantHits()
	})
}

func TestApprovedIsNotDoneAndNoSecretLeaks(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	s.Target.RespondWith(func(w http.ResponseWriter, r *http.Request) {
		echo := r.Header.Get("Authorization") + " " + testkit.SigningSecret
		http.Error(w, "ticket is locked for "+echo, http.StatusForbidden)
	})
	p := s.Approved(s.Propose("update", ticket), approval.Failed)
	check.Contains(t, p.Message,
		"approved by a person", "did not take effect", "403", "ticket is locked for Bearer [secret] [secret]")
	check.Contains(t, s.As("bea").Run("show", p.ID), "approved by ana", "Failed", "ticket is locked")
	check.Fails(t, approval.ErrSecretInProposal)(s.TryPropose("careful", `{"a":"`+testkit.DeskToken+`"}`))
	s.WantHits(p)
}

func TestNothingIsLostAtARestart(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		p := s.Propose("update", ticket)
		s.Write("visto.yaml", "# A comment changes no action.\n"+s.Config)
		s.Shell = s.With("DESK_TOKEN=rotated-token")
		s.Restart()
		check.Equal(t, "the deadline", s.Get(p).ExpiresAt, p.ExpiresAt)
		s.WantHits(s.Approved(p, approval.Succeeded))
	})
}

func TestALongQueueIsListedWhole(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		var ids []string
		for range 250 {
			ids = append(ids, s.Propose("update", ticket).ID)
		}
		p := s.As("ana").Start("list", "--state", "pending").Finish(0)
		check.Contains(t, p.Stderr.String(), "250 of 250")
		for i, line := range strings.Split(strings.TrimSpace(p.Stdout.String()), "\n")[1:] {
			check.Contains(t, line, ids[i])
		}
		check.Contains(t, s.As("ana").Start("list", "--limit", "3").Finish(0).Output(), "3 of 250")
	})
}

func TestNoDecisionWithoutEvidence(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		p := s.Propose("update", ticket)
		allow := s.DB.RefuseWrites(t)
		check.Fails(t, approval.ErrUnavailable)(s.TryApprove(s.Ana, p))
		allow()
		check.Equal(t, "the state", s.Get(p).State, approval.Pending)
		s.WantHits()
	})
}
