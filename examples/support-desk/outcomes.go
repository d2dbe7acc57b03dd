package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/visto/visto/approval"
)

// People decide long after the assistant has answered. This file brings each outcome back to its ticket.

const scopeFormat = "ticket-%d"

// followOutcomes runs until ctx ends. The tickets are in memory, so the cursor is too. An application with a database
// stores the cursor together with what it did about each notice, and goes on from there after a restart.
func (d *desk) followOutcomes(ctx context.Context) {
	var cursor int64
	for ctx.Err() == nil {
		feed, err := d.gate.Feed(ctx, assistant, cursor, 0, time.Minute)
		for _, notice := range feed.Items {
			if notice.Type == "proposal.ended" || notice.Type == "proposal.unknown" {
				err = errors.Join(err, d.tellOutcome(ctx, notice.Data))
			}
		}
		cursor = feed.Next
		if err != nil && ctx.Err() == nil {
			log.Print(err)
			time.Sleep(time.Second)
		}
	}
}

// tellOutcome puts an outcome on the ticket, and has the assistant tell the customer. If the model cannot be reached,
// the note is still there for the staff, and for the model's next turn.
func (d *desk) tellOutcome(ctx context.Context, ended approval.NoticeData) error {
	var id int
	if _, err := fmt.Sscanf(ended.Scope, scopeFormat, &id); err != nil {
		return err
	}
	p, err := d.gate.Get(ctx, assistant, ended.ID)
	if err != nil {
		return err
	}
	d.talking.Lock()
	defer d.talking.Unlock()
	if d.told[p.ID] == p.State {
		return nil
	}
	d.told[p.ID] = p.State

	// Some providers take only one system message, so the note has the user's role.
	text := fmt.Sprintf("From the approval gate, not from the customer. Tell them what became of %s %s.\n%s",
		p.Action, p.Arguments, p.Message)
	return d.converse(ctx, id, message{Role: "user", Content: text, Outcome: p.State})
}

// updateApprovers shows the conversation as it now stands to those who have yet to decide on the ticket's refunds.
func (d *desk) updateApprovers(ctx context.Context, ticket ticket) error {
	filter := approval.Filter{Scope: fmt.Sprintf(scopeFormat, ticket.ID), State: approval.Pending}
	waiting, err := d.gate.List(ctx, assistant, filter)
	if err != nil {
		return err
	}
	for _, p := range waiting.Items {
		_, err := d.gate.SetContext(ctx, assistant, p.ID, contextOf(ticket))
		// The state is wrong if it has ended since it was listed.
		if err != nil && !errors.Is(err, approval.ErrWrongState) {
			return err
		}
	}
	return nil
}

// contextOf returns the last things that the customer and the assistant said to each other.
func contextOf(ticket ticket) approval.Context {
	const mostMessages = 6
	var said []approval.ContextMessage
	for _, m := range ticket.Conversation {
		if m.Role != "tool" && m.Outcome == "" && m.Content != "" {
			// The cut keeps the whole within approval.MaxContext.
			said = append(said, approval.ContextMessage{Role: m.Role, Text: fmt.Sprintf("%.1500s", m.Content)})
		}
	}
	return approval.Context{Messages: said[max(0, len(said)-mostMessages):]}
}
