package visto_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/runerror"
	"github.com/visto/visto/internal/testkit/check"
)

func TestOnlyACertainFailureIsFailed(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		declined := visto.NoEffect(errors.New("declined"))
		cases := []struct {
			respond func(context.Context) error
			want    approval.State
		}{
			{func(context.Context) error { return declined }, approval.Failed},
			{func(context.Context) error { return fmt.Errorf("card: %w", declined) }, approval.Failed},
			{func(context.Context) error { return errors.Join(declined, errors.New("half done")) }, approval.Unknown},
			{func(context.Context) error { return errors.New("broken") }, approval.Unknown},
			{func(context.Context) error { panic("with " + credential) }, approval.Unknown},
			{func(context.Context) error {
				runtime.Goexit()
				return nil
			}, approval.Unknown},
			{func(ctx context.Context) error {
				<-ctx.Done()
				return ctx.Err()
			}, approval.Unknown},
		}
		f.action.Timeout = 50 * time.Millisecond
		f.respond = func(ctx context.Context, call rawCall) (any, error) {
			return nil, cases[len(call.Scope)].respond(ctx)
		}
		f.open()
		var effects []string
		for i, c := range cases {
			request := refund(order7)
			request.Scope = strings.Repeat("x", i)
			if p := f.run(request); p.State != c.want {
				t.Errorf("case %d is %s; want %s", i, p.State, c.want)
			}
			effects = append(effects, order7)
		}
		f.restart()
		f.wantEffects(effects...)
	})
}

func TestAPanicIsStoredInTheWordsThatAreTranslated(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.respond = func(context.Context, rawCall) (any, error) { panic("no such order") }
		f.open()
		check.Equal(t, "the error", f.run(refund(order7)).Result.Error, runerror.Panicked+": no such order")
	})
}

func TestAPersonSettlesAnUnknownOutcome(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.respond = func(context.Context, rawCall) (any, error) { return nil, errors.New("dropped") }
		f.open()
		p := f.run(refund(order7))
		check.Contains(t, p.Message, "unknown", "Do not propose it again")
		if again := f.propose(); again.ID != p.ID {
			t.Error("asking again made a new proposal")
		}
		f.refused(approval.ErrForbidden)(f.Resolve(t.Context(), bot, p.ID, approval.Failed, "surely not"))
		f.refused(approval.ErrInvalidRequest, "comment")(f.Resolve(t.Context(), ana, p.ID, approval.Failed, " "))
		p = f.must(f.Resolve(t.Context(), ana, p.ID, approval.Succeeded, "it is in the ledger"))
		check.Contains(t, p.Message, "Done", "it is in the ledger")
		f.wantEffects(order7)
	})
}

func TestALateResultSettlesAnUnknownOutcome(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		finish := make(chan struct{})
		f.respond = func(context.Context, rawCall) (any, error) {
			f.advance(time.Minute)
			<-finish
			return "late", nil
		}
		f.open()
		f.wantState(f.run(refund(order7)), approval.Unknown)
		close(finish)
		f.restart()
		f.wantState(f.only(), approval.Succeeded)
		f.wantEffects(order7)
	})
}

func TestAResultAfterAFindingIsKeptBesideIt(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.open()
		ctx, p := t.Context(), f.must(f.approve(ana, f.propose()))
		narrowed := bot
		narrowed.Actions = []string{"other"}
		f.refused(approval.ErrForbidden)(f.Claim(ctx, narrowed, p.ID))
		f.refused(approval.ErrForbidden)(f.Revise(ctx, narrowed, p.ID, p.Digest, p.Arguments))
		claim, err := f.Claim(ctx, bot, p.ID)
		f.ok(err)
		f.advance(time.Hour)
		f.must(f.Resolve(ctx, ana, p.ID, approval.Failed, "not in the ledger"))
		late := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded, Output: []byte(`"R-77"`)}
		for range 2 {
			f.refused(approval.ErrWrongState)(f.Report(ctx, bot, p.ID, late))
		}
		check.Contains(t, f.wantState(p, approval.Failed).Message, "disputed", "R-77", "Do not propose it again")
		check.Contains(t, f.log(), "resolved:ana late_result:bot refused:bot refused:bot")
	})
}

func TestAProposalSharesNothingWithTheGate(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		p.Groups[0], p.Editable[0] = "sales", "order"
		if next := f.submit(refund(`{"order":8}`)); next.Groups[0] != "support" || next.Editable[0] != "amount" {
			t.Errorf("the policy became %q, %q", next.Groups, next.Editable)
		}
	})
}

func TestClaimAndReport(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Run = nil
		f.open()
		ctx, p := t.Context(), f.propose()
		f.refused(approval.ErrWrongState)(f.Claim(ctx, bot, p.ID))
		f.wantState(f.wait(f.must(f.approve(ana, p))), approval.Approved)
		f.refused(approval.ErrForbidden)(f.Claim(ctx, ana, p.ID))
		f.refused(approval.ErrNotFound)(f.Claim(ctx, approval.Agent("other"), p.ID))

		claim, err := f.Claim(ctx, bot, p.ID)
		if err != nil || string(claim.Arguments) != order7 || claim.Digest != p.Digest {
			t.Fatalf("%+v, %v", claim, err)
		}
		f.refused(approval.ErrWrongState, "only once")(f.Claim(ctx, bot, p.ID))
		f.refused(approval.ErrForbidden)(f.Report(ctx, bot, p.ID, approval.Report{State: approval.Succeeded}))

		f.advance(5 * time.Minute)
		f.wantState(p, approval.Unknown)
		output := fmt.Appendf(nil, `{"n":19.90,"t":%q}`, claim.Token)
		report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded, Output: output}
		f.must(f.Report(ctx, bot, p.ID, report))
		p = f.must(f.Report(ctx, bot, p.ID, report))
		check.Equal(t, "the output", string(p.Result.Output), `{"n":19.90,"t":"[secret]"}`)
		report.State = approval.Failed
		f.refused(approval.ErrWrongState)(f.Report(ctx, bot, p.ID, report))
		if strings.Contains(f.db.Dump(t), claim.Token) {
			t.Error("the claim token is stored")
		}
	})
}

func TestAnApprovalOutlivesARestart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.approveAndStopBeforeTheStart()
		f.action.Description = "Better wording voids nothing."
		f.open()
		f.wantState(f.wait(f.only()), approval.Succeeded)
		f.wantEffects(order7)
	})
}

func TestArgumentsEditedInTheDatabaseDoNotRun(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.approveAndStopBeforeTheStart()
		f.db.Exec(t, `UPDATE visto_proposals SET arguments = '{"amount":1000,"order":7}'`)
		f.open()
		check.Contains(t, f.wait(f.only()).Message, "altered")
		f.wantEffects()
		f.wantLog("proposed:bot approved:ana canceled")
	})
}

func TestAnotherDefinitionNeitherApprovesNorRuns(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.open()
		p := f.propose()
		f.action.Approval, f.config.Guest = approval.Policy{Exempt: true}, true
		f.restart()
		f.refused(approval.ErrWrongState, "another definition")(f.approve(ana, p))
		f.wantState(p, approval.Pending)

		f.config.Guest = false
		f.restart()
		f.wantState(p, approval.Pending)

		f.action.Version = "2"
		f.restart()
		check.Contains(t, f.wantState(p, approval.Canceled).Message, "definition changed")
		f.wantEffects()
	})
}

func TestAGuestRunsOnlyItsOwn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.approveAndStopBeforeTheStart()
		f.config.Guest = true
		f.open()
		f.run(refund(`{"order":8}`))
		f.wantEffects(`{"amount":10,"order":8}`)
	})
}

func TestAnExemptActionIsRecordedAsSuch(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.action.Approval.Exempt = true
		f.open()
		first, second := f.propose(), f.propose()
		p := f.wait(first)
		if p.AuthorizedBy != approval.ByConfiguration || len(p.Decisions) > 0 || strings.Contains(p.Message, "person") {
			t.Errorf("%+v", p)
		}
		f.wait(second)
		f.wantEffects(order7, order7)
	})
}

func TestOutputsAreScrubbedAndThenCut(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		escaped := `\u0073` + credential[1:]
		cases := []struct {
			output, want string
			cut          bool
		}{
			{
				output: `{"` + escaped + `":["` + credential + `"], "id":9007199254740993}`,
				want:   `{"[secret]":["[secret]"],"id":9007199254740993}`,
			},
			{output: "not JSON \xff\x00 " + escaped, want: `"not JSON ` + "\ufffd" + `\u0000 [secret]"`},
			{output: strings.Repeat("x", approval.MaxOutput-15) + credential, want: `"xxxx`, cut: true},
			{output: `["` + strings.Repeat(`\"ñ`, approval.MaxOutput/3) + `"]`, want: `"[\"\\\"ñ`, cut: true},
		}
		if f.db.URL != "" {
			cases = cases[:2] // Cutting a megabyte is slow, and is done before any database has a part.
		}
		f.config.Secrets = append(f.config.Secrets, "unused-secret")
		f.action.Timeout = time.Hour // under the race detector, scrubbing a megabyte is slow
		f.respond = func(_ context.Context, call rawCall) (any, error) {
			return json.RawMessage(cases[len(call.Scope)].output), visto.NoEffect(errors.New("Bearer " + credential))
		}
		f.open()
		for i, c := range cases {
			request := refund(order7)
			request.Scope = strings.Repeat("x", i)
			result := f.wait(f.must(f.decide(ana, f.submit(request), approval.Approve, "use "+credential))).Result
			output := result.Output
			if !strings.HasPrefix(string(output), c.want) || len(output) > approval.MaxOutput || !json.Valid(output) {
				t.Errorf("case %d: %.80s (%d bytes)", i, output, len(output))
			}
			check.Equal(t, fmt.Sprintf("whether case %d is cut", i), result.Truncated, c.cut)
			check.Equal(t, "the error", result.Error, "Bearer [secret]")
		}
	})
}

func TestTypedActions(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		type arguments struct {
			Order  int64       `json:"order" jsonschema:"The order's number."`
			Amount json.Number `json:"amount"`
			Rate   float64     `json:"rate,omitempty"`
		}
		echo := func(_ context.Context, call visto.Call[arguments]) (arguments, error) { return call.Arguments, nil }
		*f.action = visto.NewAction("refund", "Refund.", echo)
		f.open()
		tools, _ := json.Marshal(f.Tools(bot))
		check.Contains(t, string(tools),
			`[{"type":"function","function":{"name":"refund","description":"Refund.","parameters":{`,
			`"required":["order","amount"]`, `The order's number.`)

		f.refused(approval.ErrInvalidArguments, `"amount" is missing`)(f.tryPropose(`{"order":1}`))
		const inexact = `{"order":1,"amount":1,"rate":9007199254740993}`
		f.refused(approval.ErrInvalidArguments, "rounded")(f.tryPropose(inexact))
		const exact = `{"amount":19.90,"order":9007199254740993}`
		if p := f.run(refund(exact)); string(p.Result.Output) != exact {
			t.Errorf("the action got %s", p.Result.Output)
		}
	})
}

func TestWaitingOnTheGateThatRunsTheAction(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		finish := make(chan struct{})
		f.respond = func(context.Context, rawCall) (any, error) {
			<-finish
			return "refunded", nil
		}
		f.open()
		p := f.must(f.approve(ana, f.propose()))

		f.refused(approval.ErrNotFound)(f.Wait(t.Context(), approval.Agent("another"), p.ID))
		f.refused(approval.ErrUnauthenticated)(f.Wait(t.Context(), approval.Principal{Admin: true}, p.ID))

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		seen, err := f.Wait(ended, bot, p.ID)
		if !errors.Is(err, context.Canceled) || seen.State != approval.Running {
			t.Errorf("a wait that was cut short gave %q and %v; want the running proposal", seen.State, err)
		}

		// The deadline for the result ends a wait, although the action goes on.
		f.advance(time.Hour)
		if got := f.wait(p).State; got != approval.Unknown {
			t.Errorf("after the deadline the wait gave %s; want unknown", got)
		}
		if got := f.wait(p).State; got != approval.Unknown {
			t.Errorf("a second wait gave %s; want unknown", got)
		}
		close(finish)
	})
}
