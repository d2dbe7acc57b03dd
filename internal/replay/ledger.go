package replay

import (
	"math/big"
	"time"

	"github.com/visto/visto/internal/lifecycle"
)

// A ledger keeps in memory what the store's ledger keeps in the database. It forgets an entry once that has left its
// budget's window, and an account once it has no entry.
type ledger struct {
	now      time.Time
	accounts map[string]*account
	// queues has the entries by the length of their window, oldest first.
	queues map[time.Duration][]*entry
}

type account struct {
	name    string
	total   big.Rat
	entries int
}

// An entry is what one revision takes from one account.
type entry struct {
	// account is nil once the entry has left its window.
	account *account
	at      time.Time
	demand  lifecycle.Demand
	// isHeld says whether the amount is in the account's total.
	isHeld bool
}

func newLedger() *ledger {
	return &ledger{accounts: map[string]*account{}, queues: map[time.Duration][]*entry{}}
}

// advance moves every window so that it ends now.
func (l *ledger) advance(now time.Time) {
	l.now = now
	for window, queue := range l.queues {
		start := now.Add(-window)
		for len(queue) > 0 && !queue[0].at.After(start) {
			l.forget(queue[0])
			queue = queue[1:]
		}
		l.queues[window] = queue
	}
}

func (l *ledger) forget(old *entry) {
	old.hold(false)
	old.account.entries--
	if old.account.entries == 0 {
		delete(l.accounts, old.account.name)
	}
	old.account = nil
}

// totals returns, by account, what is held apart from a proposal's own entries.
func (l *ledger) totals(demands []lifecycle.Demand, own []*entry) map[string]*big.Rat {
	totals := map[string]*big.Rat{}
	for _, demand := range demands {
		total := new(big.Rat)
		if known := l.accounts[demand.Account]; known != nil {
			total.Set(&known.total)
		}
		for _, e := range own {
			if e.isHeld && e.account.name == demand.Account {
				total.Sub(total, e.demand.Amount)
			}
		}
		totals[demand.Account] = total
	}
	return totals
}

// book takes what is demanded, and returns the new entries.
func (l *ledger) book(demands []lifecycle.Demand) []*entry {
	var entries []*entry
	for _, demand := range demands {
		from := l.accounts[demand.Account]
		if from == nil {
			from = &account{name: demand.Account}
			l.accounts[demand.Account] = from
		}
		from.entries++
		booked := &entry{account: from, at: l.now, demand: demand}
		booked.hold(true)
		l.queues[demand.Within] = append(l.queues[demand.Within], booked)
		entries = append(entries, booked)
	}
	return entries
}

// rebook replaces those of a proposal's entries whose demand has changed. The others keep their time, as they do in
// [lifecycle.Definition.Recharge]. Both lists have one item for each budget, unless the proposal is older than every
// window and so has no entries.
func (l *ledger) rebook(entries []*entry, demands []lifecycle.Demand) {
	for i, old := range entries {
		if old.demand.Account != demands[i].Account || old.demand.Amount.Cmp(demands[i].Amount) != 0 {
			old.hold(false)
			entries[i] = l.book(demands[i : i+1])[0]
		}
	}
}

// hold gives the amounts of some entries back, or takes them again.
func hold(entries []*entry, isHeld bool) {
	for _, e := range entries {
		e.hold(isHeld)
	}
}

func (e *entry) hold(isHeld bool) {
	if e.account == nil || e.isHeld == isHeld {
		return
	}
	e.isHeld = isHeld
	if isHeld {
		e.account.total.Add(&e.account.total, e.demand.Amount)
	} else {
		e.account.total.Sub(&e.account.total, e.demand.Amount)
	}
}
