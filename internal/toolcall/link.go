package toolcall

import (
	"context"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/internal/exactjson"
)

// This file is for protocols in which a request names parts of earlier replies: a response that the provider has
// stored, an item of it, or a signed block. What the provider knows under such an id may differ from what the
// application was given.

// staleLifetime bounds how long reasoning is known to be stale, in a conversation that is taken up again.
const staleLifetime = 365 * 24 * time.Hour

// A Link is what Visto remembers about an id in a reply. It holds nothing that the customer or the model wrote. It is
// stored data, which a later release must still read.
type Link struct {
	// ProviderID is the id under which the provider has the conversation, if that is another one.
	ProviderID string `json:"provider_id,omitzero"`
	// Withheld has the ids of the calls that the provider expects results for, and the application does not know.
	Withheld []string `json:"withheld,omitzero"`
	// FixedText is set for a message that Visto wrote, which the provider has never seen.
	FixedText string `json:"fixed_text,omitzero"`
	// Stale is set for reasoning that is tied to something which the application's conversation lacks.
	Stale bool `json:"stale,omitzero"`
}

// A NewLink is a link for an id in the reply that the application is about to get.
type NewLink struct {
	Link
	ID string
	// Continues is set if a request that names the id is a later one of the same conversation, and so has its scope.
	Continues bool
}

// A storedLink has a scope only if that is a generated one, which no request can name by itself.
type storedLink struct {
	Link  `json:",inline"`
	Scope string `json:"scope,omitzero"`
}

// Links returns what is remembered about the ids in [History.LinkIDs].
func (t *Turn) Links() map[string]Link { return t.links }

// findLinks also gives a request that has no scope that of the newest link with one.
func (t *Turn) findLinks(ctx context.Context, ids []string) error {
	for _, id := range slices.Backward(ids) {
		stored, found, err := t.recallLink(ctx, id)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		t.links[id] = stored.Link
		if stored.Scope != "" && !t.scope.resumed {
			t.scope = scope{name: stored.Scope, lasts: true, resumed: true}
		}
	}
	return nil
}

func (t *Turn) recallLink(ctx context.Context, id string) (stored storedLink, found bool, err error) {
	value, err := t.broker.memos.Recall(ctx, linkMemo, t.agent.Name, id)
	if err != nil || value == "" {
		return storedLink{}, false, err
	}
	if err := jsonv2.Unmarshal([]byte(value), &stored); err != nil {
		return storedLink{}, false, err
	}
	return stored, true, nil
}

// KeepLinks must be called before the end of the reply is sent, since the next request may follow at once. It cannot
// fail, since something may have run.
func (t *Turn) KeepLinks(ctx context.Context, links []NewLink, delivery Delivery) {
	for _, link := range links {
		stored := storedLink{Link: link.Link}
		if link.Continues && t.hasMoreToTell(delivery) {
			stored.Scope = t.scope.name
		}
		saysNothing := stored.Scope == "" && link.ProviderID == "" && len(link.Withheld) == 0 &&
			link.FixedText == "" && !link.Stale
		if link.ID == "" || saysNothing {
			continue
		}
		err := t.keepLink(ctx, link.ID, stored)
		t.broker.logFailure(ctx, "what a later request needs to know of a reply could not be stored", err)
	}
}

// hasMoreToTell reports whether a later request needs this turn's generated scope. A reply that leaves nothing open
// does not pass its scope on, so an application may start all of its conversations from one such reply.
func (t *Turn) hasMoreToTell(delivery Delivery) bool {
	if t.scope.given {
		return false
	}
	isOpen := func(p *tracked) bool { return p.State.Open() }
	return t.scope.lasts || len(t.calls) > 0 && delivery != ByModel || slices.ContainsFunc(t.proposals(), isOpen)
}

func (t *Turn) keepLink(ctx context.Context, id string, stored storedLink) error {
	isNew, err := t.rememberLink(ctx, id, stored)
	if err != nil || isNew {
		return err
	}
	// The provider has used the id before. If that was in another conversation, the id must lead to neither's scope.
	earlier, _, err := t.recallLink(ctx, id)
	if err != nil {
		return err
	}
	if earlier.Scope != stored.Scope {
		stored.Scope = ""
	}
	if err := t.broker.memos.ForgetKey(ctx, linkMemo, t.agent.Name, id); err != nil {
		return err
	}
	_, err = t.rememberLink(ctx, id, stored)
	return err
}

func (t *Turn) rememberLink(ctx context.Context, id string, stored storedLink) (isNew bool, err error) {
	value, err := exactjson.Encode(stored)
	if err != nil {
		return false, err
	}
	lifetime := referenceLifetime
	if stored.Stale {
		lifetime = staleLifetime
	}
	return t.broker.memos.Remember(ctx, t.broker.secrets.Scrub(string(value)), lifetime, linkMemo, t.agent.Name, id)
}
