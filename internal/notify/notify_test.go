package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// A recorder stands in for an outside service. It keeps a line for each notice that it takes.
type recorder struct {
	traits Traits
	// answer, if it is set, is called before a notice is taken, and may refuse it.
	answer func(Notice) error

	mu    sync.Mutex
	lines []string
	texts []string
}

func (r *recorder) Traits() Traits { return r.traits }

func (r *recorder) Send(_ context.Context, n Notice) error { return r.take(n.Kind, n) }

func (r *recorder) take(what string, n Notice) error {
	if r.answer != nil {
		if err := r.answer(n); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, strings.TrimSpace(what+" "+n.Address))
	r.texts = append(r.texts, n.Text())
	return nil
}

// drain returns the lines, sorted, and the texts that have come since it was last called.
func (r *recorder) drain() (lines, texts string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.Sort(r.lines)
	lines, texts = strings.Join(r.lines, ", "), strings.Join(r.texts, "\n")
	r.lines, r.texts = nil, nil
	return lines, texts
}

type cardRecorder struct{ *recorder }

func (c cardRecorder) Post(_ context.Context, n Notice) (string, error) {
	return "card of " + n.Address, c.take("post", n)
}

func (c cardRecorder) Edit(_ context.Context, n Notice) error {
	if n.Card != "card of "+n.Address {
		return &Rejection{Err: errors.New("it is another's card"), Final: true}
	}
	if n.Withdrawn {
		return c.take("withdraw"+string(n.Proposal.Arguments), n)
	}
	return c.take(fmt.Sprintf("edit %s/%d", n.Proposal.State, len(n.Proposal.Decisions)), n)
}

func (cardRecorder) Outage() (string, time.Time) { return "", time.Time{} }

// toPeople gives each person one address, which is their name.
func toPeople() *recorder {
	byName := func(_ context.Context, person Person) ([]string, error) { return []string{person.Name}, nil }
	return &recorder{traits: Traits{Audience: People, Addresses: byName, AtOnce: 3}}
}

var (
	ana  = store.Account{Kind: approval.KindPerson, Name: "ana", Groups: []string{"support"}}
	bea  = store.Account{Kind: approval.KindPerson, Name: "bea", Groups: []string{"support"}, Language: "es"}
	mara = store.Account{Kind: approval.KindPerson, Name: "mara", Groups: []string{"managers"}, Admin: true}
	bot  = approval.Agent("bot")
)

// A fixture is a gate with the action "refund", for which ana and bea are asked, and a notifier.
type fixture struct {
	*testing.T
	db       testdb.DB
	store    *store.Store
	gate     *visto.Gate
	notifier *Notifier
	proposed int
}

func newFixture(t *testing.T, db testdb.DB, asked approval.Policy, channels ...Channel) *fixture {
	s, err := store.Open(t.Context(), db.Database, filepath.Join(t.TempDir(), "key"))
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, s.Close()) })
	asked.Groups = []string{"support"}
	refund := visto.Action{Name: "refund", Schema: []byte(`{"properties":{"amount":{}}}`), Approval: asked}
	logger := slog.New(slog.DiscardHandler)
	gate, err := visto.Open(t.Context(), store.Shared(s), visto.Config{Actions: []visto.Action{refund}, Logger: logger})
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, gate.Close()) })

	f := &fixture{T: t, db: db, store: s, gate: gate}
	f.notifier = &Notifier{
		Channels: channels,
		Actions:  map[string]Action{},
		Outbox:   s.Outbox(),
		Secrets:  secret.NewSet(),
		Logger:   logger,
		Failed:   func(string) {},
	}
	for _, account := range []store.Account{ana, bea, mara} {
		f.save(account)
	}
	check.OK(t, f.notifier.Open(t.Context()))
	return f
}

func (f *fixture) save(account store.Account) {
	check.OK(f, f.store.Accounts().Write(f.Context(), func(ctx context.Context, tx *store.AccountTx) error {
		return tx.SaveAccount(ctx, account)
	}))
}

func (f *fixture) propose() approval.Proposal {
	f.proposed++
	arguments := fmt.Appendf(nil, `{"amount":%d}`, f.proposed)
	p, err := f.gate.Propose(f.Context(), bot, approval.Request{Action: "refund", Arguments: arguments})
	check.OK(f, err)
	return p
}

func (f *fixture) decide(by store.Account, p approval.Proposal, verdict approval.Verdict) {
	answer := approval.Answer{Verdict: verdict, Digest: p.Digest}
	_, err := f.gate.Decide(f.Context(), by.Principal("test"), p.ID, answer)
	check.OK(f, err)
}

// work does what a node would, one step at a time, until nothing is due.
func (f *fixture) work() {
	for _, channel := range f.notifier.Channels {
		for {
			queued, err := f.notifier.queue(f.Context(), channel)
			check.OK(f, err)
			leased, err := f.notifier.lease(f.Context(), channel, 3)
			check.OK(f, err)
			for _, waiting := range leased {
				f.notifier.attempt(f.Context(), channel, waiting)
			}
			if !queued && len(leased) == 0 {
				break
			}
		}
	}
}

// want requires that, once all work is done, a recorder has got exactly these lines. It returns their texts.
func (f *fixture) want(from *recorder, lines string) string {
	f.Helper()
	f.work()
	got, texts := from.drain()
	check.Equal(f, "what was sent", got, lines)
	return texts
}

// skipTo makes the entries of one kind due.
func (f *fixture) skipTo(kind string) {
	f.work()
	f.db.Exec(f, "UPDATE visto_outbox SET due = $1, since = $1 WHERE kind = $2", f.store.Now().UnixMilli(), kind)
}

// toCards has a pace so short that it is over within the database's millisecond.
func toCards() (*recorder, Channel) {
	chat := toPeople()
	chat.traits.Pace = time.Nanosecond
	return chat, Channel{Name: "chat", Sender: cardRecorder{chat}}
}

func TestACardFollowsItsProposal(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		chat, channel := toCards()
		channel.Kinds = []string{"pending", "revised"}
		f := newFixture(t, db, approval.Policy{Quorum: 2}, channel)
		p := f.propose()
		f.want(chat, "post ana, post bea")

		p, err := f.gate.Revise(t.Context(), bot, p.ID, p.Digest, []byte(`{"amount":20}`))
		check.OK(t, err)
		f.want(chat, "edit pending/0 ana, edit pending/0 bea")
		f.decide(ana, p, approval.Approve)
		f.want(chat, "edit pending/1 ana, edit pending/1 bea")
		p, err = f.gate.Revise(t.Context(), bot, p.ID, p.Digest, []byte(`{"amount":30}`))
		check.OK(t, err)
		f.want(chat, "edit pending/0 ana, edit pending/0 bea, revised ana, revised bea")

		// One edit does for two changes, and whoever has left the group is shown nothing more.
		f.save(store.Account{Kind: approval.KindPerson, Name: "bea"})
		f.decide(ana, p, approval.Approve)
		_, err = f.gate.Cancel(t.Context(), bot, p.ID, "")
		check.OK(t, err)
		f.want(chat, "edit canceled/1 ana, withdraw bea")
		cards, err := f.store.Cards(t.Context(), channel.Name, p.ID)
		check.OK(t, err)
		check.Equal(t, "the cards that are kept", len(cards), 0)
	})
}

func TestAChangeWhileACardIsPostedIsNotLost(t *testing.T) {
	t.Parallel()
	chat, channel := toCards()
	chat.traits.Audience = Room
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	p := f.propose()
	chat.answer = func(Notice) error {
		chat.answer = nil
		f.decide(ana, p, approval.Reject)
		_, err := f.notifier.queue(t.Context(), channel)
		return err
	}
	f.want(chat, "edit rejected/1, post")
}

func TestADamagedProposalHoldsUpNoOtherNotice(t *testing.T) {
	t.Parallel()
	chat, channel := toCards()
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	damaged := f.propose()
	f.decide(ana, damaged, approval.Reject)
	f.db.Exec(t, `UPDATE visto_proposals SET body = '{' WHERE id = $1`, damaged.ID)
	f.propose()
	f.want(chat, "post ana, post bea")
}

func TestARecipientWithAPaceHasOneDeliveryAtATime(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		chat, channel := toCards()
		chat.traits.Pace = time.Hour
		f := newFixture(t, db, approval.Policy{}, channel)
		f.propose()
		f.propose()
		_, err := f.notifier.queue(t.Context(), channel)
		check.OK(t, err)
		leased, err := f.notifier.lease(t.Context(), channel, 4)
		check.OK(t, err)
		f.want(chat, "") // Another node finds both recipients taken.
		for _, waiting := range leased {
			f.notifier.attempt(t.Context(), channel, waiting)
		}
		f.want(chat, "post ana, post bea")
		db.Exec(t, "UPDATE visto_recipients SET free_at = 0")
		f.want(chat, "post ana, post bea")
	})
}

func TestABurstBecomesOneSummary(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		room := &recorder{traits: Traits{Audience: Room, Outcomes: true}}
		program := &recorder{traits: Traits{Audience: Program}}
		f := newFixture(t, db, approval.Policy{},
			Channel{Name: "room", Sender: room}, Channel{Name: "hook", Sender: program})
		times := func(count int, line string) string { return strings.Join(slices.Repeat([]string{line}, count), ", ") }
		var last approval.Proposal
		for range 12 {
			last = f.propose()
		}
		f.want(room, times(5, "pending"))
		f.want(program, times(12, "pending"))
		f.decide(ana, last, approval.Reject)
		f.want(room, "ended")
		health, err := f.notifier.Health(t.Context())
		check.OK(t, err)
		check.Equal(t, "the backlog", health[1].Backlog, 0)

		// A summary that fails is tried again, and what is held while it is on its way gets the next one.
		room.answer = func(Notice) error { return errors.New("it is down") }
		f.skipTo(KindSummary)
		f.want(room, "")
		room.answer = func(Notice) error {
			room.answer = nil
			f.propose()
			f.work()
			return nil
		}
		f.skipTo(KindSummary)
		check.Equal(t, "the summary", f.want(room, "summary"), "6 proposals need a decision: refund (6).")

		// The burst goes on, so nothing goes out at once.
		f.propose()
		f.want(room, "")
		f.skipTo(KindSummary)
		check.Contains(t, f.want(room, "summary"), "2 proposals")

		// It is over. A notice that is held alone goes out as itself.
		for range 4 {
			f.propose()
		}
		f.want(room, times(3, "pending"))
		f.skipTo(KindSummary)
		f.want(room, "pending")
		f.skipTo(KindSummary)
		f.want(room, "")
	})
}

func TestRemindersGoToThoseWhoseDecisionIsMissing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		people := toPeople()
		program := &recorder{traits: Traits{Audience: Program, Outcomes: true}}
		f := newFixture(t, db, approval.Policy{Quorum: 2},
			Channel{Name: "people", Sender: people}, Channel{Name: "hook", Sender: program})
		p := f.propose()
		f.skipTo(timerPrefix + KindReminder)
		f.want(people, "pending ana, pending bea")

		// A restart turns reminders on.
		f.notifier.Actions["refund"] = Action{RemindEvery: time.Hour}
		check.OK(t, f.notifier.Open(t.Context()))
		f.skipTo(timerPrefix + KindReminder)
		f.want(people, "reminder ana, reminder bea")
		f.decide(ana, p, approval.Approve)
		f.skipTo(timerPrefix + KindReminder)
		check.Contains(t, f.want(people, "reminder bea"), "todavía necesita una decisión")

		f.decide(bea, p, approval.Approve)
		f.skipTo(timerPrefix + KindReminder)
		f.skipTo(timerPrefix + "expiring")
		f.want(people, "")
		f.skipTo(timerPrefix + KindUnstarted)
		check.Contains(t, f.want(people, "unstarted ana, unstarted bea"), "was approved but has not started")
		f.want(program, "approved, pending, reminder, reminder")
	})
}

func TestAnEscalationReachesTheAddedGroups(t *testing.T) {
	t.Parallel()
	people := toPeople()
	managers := &recorder{traits: Traits{Audience: Room}}
	support := &recorder{traits: Traits{Audience: Room}}
	escalating := approval.Policy{EscalateAfter: time.Millisecond, EscalateTo: []string{"managers"}}
	f := newFixture(t, testdb.SQLite(t), escalating,
		Channel{Name: "people", Sender: people},
		Channel{Name: "managers", Sender: managers, Groups: []string{"managers"}},
		Channel{Name: "support", Sender: support, Groups: []string{"support"}})
	p := f.propose()
	check.Eventually(t, "the escalation", func() bool {
		stored, err := f.store.Proposal(t.Context(), p.ID)
		return err == nil && stored.Escalated
	})
	check.Contains(t, f.want(people, "escalated mara, pending ana, pending bea"), "Now managers may decide it too.")
	f.want(managers, "escalated")
	f.want(support, "pending")
	f.skipTo(timerPrefix + "expiring")
	f.want(people, "expiring ana, expiring bea, expiring mara")
	f.want(managers, "expiring")
}

func TestEachAddressIsTriedByItself(t *testing.T) {
	t.Parallel()
	people := toPeople()
	people.traits.Addresses = func(_ context.Context, person Person) ([]string, error) {
		return map[string][]string{"ana": {"phone", "lost", "busy"}, "mara": {"tablet"}}[person.Name], nil
	}
	answers := map[string]error{"lost": &Rejection{Err: errors.New("gone"), Gone: true}, "busy": Later(time.Hour)}
	people.answer = func(n Notice) error { return answers[n.Address] }
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, Channel{Name: "push", Sender: people})
	f.propose()
	f.want(people, "pending phone")
	health, err := f.notifier.Health(t.Context())
	check.OK(t, err)
	check.Equal(t, "the channel's failure", health[0].Error, "")
	people.answer = nil
	f.skipTo("pending")
	f.want(people, "pending busy")

	check.OK(t, f.notifier.Test(t.Context(), mara.Principal("test"), "push"))
	f.want(people, "test tablet")
	unreachable := bea.Principal("test")
	check.Fails(t, approval.ErrForbidden)(nil, f.notifier.Test(t.Context(), unreachable, "push"))
	unreachable.Admin = true
	check.Fails(t, ErrNoAddress)(nil, f.notifier.Test(t.Context(), unreachable, "push"))
}

func TestANoticeThatWaitedShowsNothingErasedOrRevised(t *testing.T) {
	t.Parallel()
	program := &recorder{traits: Traits{Audience: Program}}
	channel := Channel{Name: "hook", Sender: program, Show: []string{"amount"}}
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, channel)
	p := f.propose()
	p, err := f.gate.Revise(t.Context(), bot, p.ID, p.Digest, []byte(`{"amount":20}`))
	check.OK(t, err)
	check.Equal(t, "the lines with an amount", strings.Count(f.want(program, "pending, revised"), "amount: 20"), 1)

	p.Erased = true
	notice := Notice{Kind: KindChanged, Proposal: p, Words: lang.In("en")}
	check.Lacks(t, f.notifier.worded(channel, notice, nil).Text(), "amount")
}

func TestAProposalThatExpiresInABurstIsStillToldOf(t *testing.T) {
	t.Parallel()
	room := &recorder{traits: Traits{Audience: Room}}
	brief := approval.Policy{DecideWithin: time.Millisecond}
	f := newFixture(t, testdb.SQLite(t), brief, Channel{Name: "room", Sender: room, Kinds: []string{"pending"}})
	proposals := []approval.Proposal{f.propose(), f.propose()}
	_, err := f.notifier.queue(t.Context(), f.notifier.Channels[0])
	check.OK(t, err)
	// They are held as in a burst. That is done here by hand, so that it cannot come after their deadline.
	check.OK(t, f.notifier.Outbox.Write(t.Context(), func(ctx context.Context, tx *store.OutboxTx) error {
		due, err := tx.DueNotices(ctx, "room", "", tx.Time, len(proposals))
		if err != nil {
			return err
		}
		return errors.Join(tx.Hold(ctx, due[0]), tx.Hold(ctx, due[1]), tx.Queue(ctx, summaryFor(due[0], tx.Time)))
	}))
	for _, p := range proposals {
		_, err := f.gate.Wait(t.Context(), bot, p.ID)
		check.OK(t, err)
	}
	check.Equal(t, "the summary", f.want(room, "summary"), "2 proposals have expired: refund (2).")
}

func TestAChannelThatMovesEditsNoCardWhereItWas(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		chat, channel := toCards()
		chat.traits.Audience = Room
		channel.Name = "slack public"
		f := newFixture(t, db, approval.Policy{}, channel)
		p := f.propose()
		f.want(chat, "post")

		f.notifier.Channels[0].Name = "slack private"
		check.OK(t, f.notifier.Open(t.Context()))
		db.Exec(t, "UPDATE visto_recipients SET free_at = 0")
		_, err := f.gate.Revise(t.Context(), bot, p.ID, p.Digest, []byte(`{"amount":20}`))
		check.OK(t, err)
		f.want(chat, "post")
	})
}

func TestADamagedProposalIsLeftOutOfASummary(t *testing.T) {
	t.Parallel()
	room := &recorder{traits: Traits{Audience: Room}}
	f := newFixture(t, testdb.SQLite(t), approval.Policy{}, Channel{Name: "room", Sender: room})
	damage := func(p approval.Proposal) { f.db.Exec(t, `UPDATE visto_proposals SET body = '{' WHERE id = $1`, p.ID) }
	damage(f.propose())
	f.propose()
	f.want(room, "pending")

	// The last three of these are held for a summary.
	var last approval.Proposal
	for range 7 {
		last = f.propose()
	}
	f.want(room, "pending, pending, pending, pending")
	damage(last)
	f.skipTo(KindSummary)
	check.Contains(t, f.want(room, "summary"), "2 proposals")
}
