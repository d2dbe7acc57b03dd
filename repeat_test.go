package visto_test

import (
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/testkit/check"
)

func TestARepeatJoinsAProposalThatIsDueToEscalate(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.escalateToManagers()
		f.open()
		p := f.propose()
		// The repeat comes before any sweep has seen the new time.
		f.advance(3 * time.Hour)
		check.Equal(t, "what the repeat gets", f.propose().ID, p.ID)
	})
}

func TestAnApproverIsWarnedOfARepeatOfWhatRanUnasked(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		f.exemptUpTo(5)
		f.limitRefunds("10")
		f.config.Retention = 48 * time.Hour
		f.open()

		// What needs nobody is never joined, even while it waits.
		f.pause()
		first := f.submit(ofAmount(5))
		second := f.submit(ofAmount(5))
		check.Equal(t, "the second is the first", second.ID == first.ID, false)
		f.resume()
		f.wantState(f.wait(first), approval.Succeeded)
		f.wantState(f.wait(second), approval.Succeeded)

		isPaid := func(id string) bool { return id == first.ID || id == second.ID }
		overBudget := f.wantState(f.submit(ofAmount(5)), approval.Pending)
		check.Equal(t, "a request repeats one that was paid", isPaid(overBudget.RepeatOf), true)
		f.must(f.Cancel(t.Context(), bot, overBudget.ID, ""))

		edited := f.must(f.revise(ana, f.submit(ofAmount(50)), amount("5.0")))
		check.Equal(t, "an edit repeats one that was paid", isPaid(edited.RepeatOf), true)
		f.must(f.Cancel(t.Context(), bot, edited.ID, ""))

		// A fingerprint would let someone try guesses at the erased arguments.
		fingerprint := lifecycle.Fingerprint(lifecycle.NewRequest(bot, refund(string(first.Arguments))))
		check.Contains(t, f.db.Dump(t), "unasked "+fingerprint)
		f.advance(49 * time.Hour)
		f.restart()
		check.Eventually(t, "the fingerprint is erased", func() bool {
			return !strings.Contains(f.db.Dump(t), fingerprint)
		})
	})
}
