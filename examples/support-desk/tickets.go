package main

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/visto/visto/approval"
)

type ticket struct {
	ID           int
	Customer     string
	OrderStatus  string
	Paid         json.Number
	Conversation []message
	Drafts       []string
}

type tickets struct {
	mu  sync.Mutex
	all []ticket
}

func newTickets() *tickets {
	return &tickets{all: []ticket{
		{ID: 41, Customer: "customer-17", OrderStatus: "lost", Paid: "59.90"},
		{ID: 42, Customer: "customer-23", OrderStatus: "damaged", Paid: "240.00"},
	}}
}

func (t *tickets) list() []ticket {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.all)
}

func (t *tickets) get(id int) (found ticket, err error) {
	err = t.change(id, func(ticket *ticket) { found = *ticket })
	return found, err
}

func (t *tickets) addMessages(id int, messages ...message) error {
	return t.change(id, func(ticket *ticket) { ticket.Conversation = slices.Concat(ticket.Conversation, messages) })
}

func (t *tickets) change(id int, change func(*ticket)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.all, func(ticket ticket) bool { return ticket.ID == id })
	if at < 0 {
		return approval.ErrInvalidArguments.Errorf("there is no ticket %d", id)
	}
	change(&t.all[at])
	return nil
}
