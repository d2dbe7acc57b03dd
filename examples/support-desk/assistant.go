package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
)

type refund struct {
	Ticket int         `json:"ticket" jsonschema:"The ticket's number."`
	Amount json.Number `json:"amount" jsonschema:"How much to give back."`
}

// actions lists all that the assistant can ask for, and says who has to agree.
func (t *tickets) actions() []visto.Action {
	draft := visto.NewAction("prepare_refund_draft", "Put a draft of a refund on a ticket. No money moves.", t.addDraft)
	draft.Facts = t.refundFacts
	draft.Approval = approval.Policy{
		Groups:   []string{"support"},
		Editable: []string{"amount"},
		Rules: []approval.Rule{
			{When: "scope != 'ticket-' + string(args.ticket)", Deny: "That is another customer's ticket."},
			{When: "args.amount <= 0", Deny: "A refund is more than zero."},
			{When: "args.amount <= 5", Required: new(false)},
			{When: "args.amount > 100", Quorum: 2},
		},
	}
	return []visto.Action{draft}
}

// addDraft runs once the refund is approved.
func (t *tickets) addDraft(_ context.Context, call visto.Call[refund]) (string, error) {
	text := fmt.Sprintf("Draft: refund %s.", call.Arguments.Amount)
	err := t.change(call.Arguments.Ticket, func(ticket *ticket) { ticket.Drafts = append(ticket.Drafts, text) })
	if err != nil {
		return "", visto.NoEffect(err)
	}
	return text, nil
}

// refundFacts returns what the approver sees beside the arguments. A change in the facts voids an approval, so they
// hold only what bears on the decision, and not the ticket's messages.
func (t *tickets) refundFacts(_ context.Context, call visto.Call[json.RawMessage]) (any, error) {
	var asked refund
	if err := json.Unmarshal(call.Arguments, &asked); err != nil {
		return nil, err
	}
	ticket, err := t.get(asked.Ticket)
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"customer":        ticket.Customer,
		"order_status":    ticket.OrderStatus,
		"paid":            ticket.Paid,
		"earlier_refunds": len(ticket.Drafts),
	}, nil
}

const maxRounds = 4

var assistant = approval.Agent("desk-assistant")

// answer returns the messages that follow the customer's. It does not wait for
// a person: the model is told that the call is pending, the action runs whenever it is approved, and
// followOutcomes brings the news.
func (d *desk) answer(ctx context.Context, ticket ticket) (added []message, err error) {
	instructions := fmt.Sprintf("You answer ticket %d, briefly. The order is %s, and %s was paid. "+
		"Say that something was done only when its tool result says so.", ticket.ID, ticket.OrderStatus, ticket.Paid)
	history := slices.Concat([]message{{Role: "system", Content: instructions}}, ticket.Conversation)
	for range maxRounds {
		reply, err := d.model.ask(ctx, slices.Concat(history, added), d.gate.Tools(assistant))
		if err != nil {
			return added, err
		}
		added = append(added, reply)
		if len(reply.ToolCalls) == 0 {
			return added, nil
		}
		for _, call := range reply.ToolCalls {
			result := d.propose(ctx, ticket, call, reply.Content)
			added = append(added, message{Role: "tool", ToolCallID: call.ID, Content: result})
		}
	}
	return added, errors.New("the model kept calling tools")
}

// propose hands one of the model's calls to the gate, and returns the tool result for the model.
func (d *desk) propose(ctx context.Context, ticket ticket, call toolCall, reason string) string {
	p, err := d.gate.Propose(ctx, assistant, visto.Request{
		Action:    call.Function.Name,
		Arguments: []byte(cmp.Or(call.Function.Arguments, "{}")),
		Scope:     fmt.Sprintf(scopeFormat, ticket.ID),
		Reason:    reason,
		Context:   new(contextOf(ticket)),
	})
	if err != nil {
		return "Error: " + err.Error()
	}
	if p.State == approval.Approved {
		// A rule has approved it, so the result is a moment away.
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		p, err = d.gate.Wait(ctx, assistant, p.ID)
		if p.Message == "" { // When only the time is up, Wait still returns the proposal, whose message says so.
			return "Error: " + err.Error()
		}
	}
	d.told[p.ID] = p.State
	return p.Message
}

// converse adds a message to a ticket, and then the assistant's answer. The caller holds d.talking.
func (d *desk) converse(ctx context.Context, id int, said message) error {
	if err := d.tickets.addMessages(id, said); err != nil {
		return err
	}
	ticket, err := d.tickets.get(id)
	if err != nil {
		return err
	}
	if err := d.updateApprovers(ctx, ticket); err != nil {
		return err
	}
	added, answerErr := d.answer(ctx, ticket)
	// The messages are kept even after an error, since the model must know what it has proposed.
	if err := d.tickets.addMessages(id, added...); err != nil {
		return err
	}
	return answerErr
}
