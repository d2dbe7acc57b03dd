package visto_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

func TestBadRequestsQueueNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		long := strings.Repeat("x", 5000)
		named := func(action string) visto.Request { return visto.Request{Action: action, Arguments: []byte(order7)} }
		with := func(request visto.Request) visto.Request {
			request.Action = "refund"
			request.Arguments = []byte(order7)
			return request
		}
		const token = "visto_agent_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		cases := []struct {
			request visto.Request
			code    approval.Code
			want    string
		}{
			{named("delete_all"), approval.ErrUnknownAction, `"delete_all"`},
			{named("Refund\x1b\x00" + credential + long), approval.ErrUnknownAction, `Refund\u001b\u0000[secret]`},
			{refund(``), approval.ErrInvalidArguments, "no JSON"},
			{refund(`{"order":1,"order":2}`), approval.ErrInvalidArguments, `"order"`},
			{refund(`{"order":1,"` + credential + `":2}`), approval.ErrInvalidArguments, "[secret]"},
			{refund(`{"order":1,"note":["\u0073` + credential[1:] + `"]}`), approval.ErrSecretInProposal, "arguments"},
			{refund(`{"order":1,"note":"` + token + `"}`), approval.ErrSecretInProposal, "arguments"},
			{with(visto.Request{Reason: credential}), approval.ErrSecretInProposal, "reason"},
			{with(visto.Request{Scope: credential}), approval.ErrSecretInProposal, "scope"},
			{with(visto.Request{Reason: long}), approval.ErrTooLarge, "4096"},
			{with(visto.Request{Scope: long}), approval.ErrTooLarge, "255"},
			{with(visto.Request{IdempotencyKey: long}), approval.ErrTooLarge, "255"},
			{with(visto.Request{Scope: "a\x00"}), approval.ErrInvalidRequest, "scope"},
			{with(visto.Request{Reason: "\xff"}), approval.ErrInvalidRequest, "UTF-8"},
		}
		for _, c := range cases {
			f.refused(c.code, c.want)(f.Propose(t.Context(), bot, c.request))
		}
		f.wantEffects()
		f.wantLog(strings.TrimSpace(strings.Repeat("refused:bot ", len(cases))))
	})
}

func keyed(arguments, key string) visto.Request {
	request := refund(arguments)
	request.IdempotencyKey = key
	return request
}

func TestAnIdempotencyKeyGivesItsProposal(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		first := f.run(keyed(`{"order":7}`, "k"))
		f.advance(1000 * time.Hour)
		again := f.submit(keyed(`{ "order": 7, "amount": 10 }`, "k"))
		if again.ID != first.ID || !again.Existing || again.Result == nil {
			t.Errorf("%+v", again)
		}
		f.refused(approval.ErrIdempotencyConflict)(f.Propose(t.Context(), bot, keyed(`{"order":8}`, "k")))
		if other := f.must(f.Propose(t.Context(), approval.Agent("other"), keyed(order7, "k"))); other.Existing {
			t.Error("a key crossed from one proposer to another")
		}
		f.wantEffects(order7)
	})
}

func TestARejectionAnswersRepeatsDuringTheCooldown(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		p = f.must(f.Revise(t.Context(), ana, p.ID, p.Digest, []byte(`{"order":7,"amount":1}`)))
		f.must(f.decide(ana, p, approval.Reject, ""))
		for _, request := range []visto.Request{
			refund(order7), refund(`{"order":7,"amount":1}`), keyed(order7, "new"),
		} {
			if again := f.submit(request); again.ID != p.ID || again.State != approval.Rejected {
				t.Errorf("%+v", again)
			}
		}
		f.advance(10 * time.Minute)
		if again := f.propose(); again.Existing || again.RepeatOf != p.ID {
			t.Errorf("%+v", again)
		}
		if again := f.submit(keyed(order7, "new")); again.ID != p.ID {
			t.Error("a key changed its answer")
		}
	})
}

func TestIdenticalRequestsJoinWithinAScope(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		var callers sync.WaitGroup
		for range 10 {
			callers.Go(func() { _, _ = f.Propose(t.Context(), bot, refund(order7)) })
		}
		callers.Wait()
		p := f.only()

		elsewhere := refund(order7)
		elsewhere.Scope = "another customer"
		if other := f.submit(elsewhere); other.Existing || other.RepeatOf != "" {
			t.Errorf("in another scope: %+v", other)
		}
		if withKey := f.submit(keyed(order7, "k")); withKey.Existing || withKey.RepeatOf != p.ID {
			t.Errorf("with a key: %+v", withKey)
		}
		f.advance(24 * time.Hour)
		if late := f.propose(); late.Existing {
			t.Errorf("it joined a proposal that is %s", late.State)
		}
	})
}

func TestOpenProposalsAreLimited(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.config.OpenPerProposer = 1
		f.open()
		p := f.propose()
		f.propose() // joining takes no room
		f.refused(approval.ErrTooManyRequests, "limit of 1")(f.Propose(t.Context(), bot, keyed(`{"order":8}`, "k")))
		f.must(f.Cancel(t.Context(), bot, p.ID, ""))
		f.submit(keyed(`{"order":8}`, "k"))
	})
}

func TestListingShowsWhatGetShows(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		for i, groups := range [][]string{nil, {"sup"}, {"Support", "50%_off"}} {
			action := visto.Action{Name: fmt.Sprint("a", i), Approval: approval.Policy{Groups: groups}}
			f.config.Actions = append(f.config.Actions, action)
		}
		f.open()
		all := []string{f.propose().ID}
		for i, by := range []approval.Principal{bot, approval.Agent("other"), ana} {
			request := visto.Request{Action: fmt.Sprint("a", i), Arguments: []byte(`{}`)}
			all = append(all, f.must(f.Propose(t.Context(), by, request)).ID)
		}
		for _, caller := range []approval.Principal{
			bot, ana, bea, admin, approval.Person("bot"), approval.Agent("ana"),
			approval.Person("x", "%", "50%_off,Support"), approval.Person("y", "50%_off"),
		} {
			want := slices.DeleteFunc(slices.Clone(all), func(id string) bool {
				_, err := f.Get(t.Context(), caller, id)
				return err != nil
			})
			var got []string
			for filter := (approval.Filter{Limit: 2, Cursor: "0"}); filter.Cursor != ""; {
				page, err := f.List(t.Context(), caller, filter)
				if err != nil || page.Total != len(want) {
					t.Fatalf("%s: %d in all, %v; want %d", caller.Name, page.Total, err, len(want))
				}
				for _, p := range page.Items {
					got = append(got, p.ID)
				}
				filter.Cursor = page.NextCursor
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s lists %v and can get %v", caller.Name, got, want)
			}
		}
		f.advance(24 * time.Hour)
		page, err := f.List(t.Context(), admin, approval.Filter{State: approval.Expired, Action: "refund"})
		if err != nil || page.Total != 1 {
			t.Errorf("%d have expired, %v", page.Total, err)
		}
		for _, filter := range []approval.Filter{{State: "open"}, {Limit: 501}, {Cursor: "x"}, {Scope: "\x00"}} {
			f.refused(approval.ErrInvalidRequest)(f.List(t.Context(), admin, filter))
		}
	})
}

func TestOpenRefusesBadActions(t *testing.T) {
	for want, actions := range map[string][]visto.Action{
		"listed twice":       {{Name: "a"}, {Name: "a"}},
		"a name takes":       {{Name: "a b"}},
		`no field "text"`:    {{Name: "a", Approval: approval.Policy{Editable: []string{"text"}}}},
		"keep one":           {{Name: "a", Approval: approval.Policy{Exempt: true, Quorum: 2}}},
		"not a group's name": {{Name: "a", Approval: approval.Policy{Groups: []string{""}}}},
		"describe an object": {visto.NewAction[string, string]("a", "", nil)},
		"holds a secret":     {{Name: "a", Target: "https://example.com/?key=" + credential}},
	} {
		config := visto.Config{Actions: actions, Secrets: []string{credential}}
		_, err := visto.Open(t.Context(), testdb.SQLite(t).Database, config)
		check.Contains(t, fmt.Sprint(err), want)
	}
}

func TestOpenRefusesSlipsInTheConfig(t *testing.T) {
	t.Parallel()
	asking := func(policy approval.Policy) []visto.Action { return []visto.Action{{Name: "a", Approval: policy}} }
	for _, c := range []struct {
		config visto.Config
		want   string
	}{
		{visto.Config{Retention: 90}, "its unit"},
		{visto.Config{RejectCooldown: 10}, "its unit"},
		{visto.Config{OpenPerProposer: -1}, "negative"},
		{visto.Config{PublicURL: "approvals"}, "must start with"},
		{visto.Config{Actions: asking(approval.Policy{DecideWithin: 30})}, "its unit"},
		{
			visto.Config{Actions: asking(approval.Policy{Rules: []approval.Rule{{When: "true", RunWithin: 30}}})},
			"its unit",
		},
		{visto.Config{Actions: []visto.Action{visto.NewAction[*struct{}, any]("a", "", nil)}}, "not a pointer"},
	} {
		_, err := visto.Open(t.Context(), testdb.SQLite(t).Database, c.config)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v; want %q", c.config, err, c.want)
		}
	}
}

func TestDefaultsAreFilledInAndNamedUnlessSkipped(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Editable = nil
		f.action.Schema = []byte(`{"properties": {
			"archived": {"default": true}, "lines": {"items": {"properties": {"count": {"default": 1}}}}}}`)
		const given = `{"lines":[{"count":1},{}]}`
		f.open()
		filled := f.submit(refund(given))
		check.Equal(t, "the arguments", string(filled.Arguments), `{"archived":true,"lines":[{"count":1},{"count":1}]}`)

		f.action.SkipDefaults = true
		f.restart()
		filled = f.wantState(filled, approval.Pending)
		check.Equal(t, "what was filled in", strings.Join(filled.Defaulted, " "), "archived lines.1.count")
		check.Equal(t, "what is filled in now", len(f.run(refund(given)).Defaulted), 0)
		f.wantEffects(given)
	})
}
