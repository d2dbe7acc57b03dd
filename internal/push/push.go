// Package push sends notices to people's browsers and phones by Web Push. A push is encrypted for one browser, and
// goes only to a listed push service. It holds a link and never a way to decide.
package push

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/visible"
)

const (
	// With a pace, a device gets one push at a time, so an earlier notice cannot overtake and replace a later one.
	pace         = 200 * time.Millisecond
	pushesAtOnce = 16

	// longestLifetime is how long a push waits for a device that is off.
	longestLifetime = 72 * time.Hour
	// The standard allows a lifetime of zero, but Microsoft's service refuses it, and Apple asks for a positive one.
	shortestLifetime = time.Second
	maxTitle         = 200
)

// A Sender is a push channel. A device shows one notice for each proposal, which each push about it replaces.
type Sender struct {
	directory *identity.Directory
	client    *client
}

// NewSender returns the sender of the Visto that has a public URL.
func NewSender(directory *identity.Directory, key Key, hosts Hosts, public *url.URL) *Sender {
	return &Sender{directory: directory, client: newClient(key, hosts, public)}
}

// Traits gives each device its own deliveries, so that one that fails does not have a notice repeated on the others.
func (s *Sender) Traits() notify.Traits {
	return notify.Traits{
		Audience:  notify.People,
		Addresses: s.deviceIDs,
		Outcomes:  true,
		Replaces:  true,
		Pace:      pace,
		AtOnce:    pushesAtOnce,
	}
}

func (s *Sender) deviceIDs(ctx context.Context, person notify.Person) ([]string, error) {
	devices, err := s.directory.Credentials(ctx, identity.Person(person.Name), identity.KindPush)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, device := range devices {
		ids = append(ids, device.ID)
	}
	return ids, nil
}

// Send pushes a notice to one device, and removes the device if its push service says that it is gone.
func (s *Sender) Send(ctx context.Context, n notify.Notice) error {
	subscription, found, err := s.directory.Subscription(ctx, n.Person.Name, n.Address)
	if err != nil {
		return err
	}
	if !found {
		return &notify.Rejection{Err: errors.New("the device was removed"), Gone: true}
	}
	push, err := newDelivery(n)
	if err != nil {
		return &notify.Rejection{Err: err, Final: true}
	}
	failure := s.client.post(ctx, subscription, push)
	if rejection, ok := errors.AsType[*notify.Rejection](failure); ok && rejection.Gone {
		cookie := identity.DeviceCookie(subscription.Endpoint)
		if err := s.directory.RemoveDevice(ctx, approval.Principal{}, cookie); err != nil {
			return err
		}
	}
	return failure
}

// tagOf names the notice that a push replaces. It is a hash because the push service sees it as the topic, and has 32
// characters because a topic may have no more, and Apple wants a length that base64 can have.
func tagOf(n notify.Notice) string {
	subject := cmp.Or(n.Proposal.ID, n.Kind)
	if n.OnlyOutcomes {
		subject = "outcomes" // A silent summary must not replace one that asks for decisions.
	}
	return secret.Hash("push " + subject)[:32]
}

// alerts reports whether a device should sound. Of the outcomes, only a failure calls for anyone's attention.
func alerts(n notify.Notice) bool {
	isOutcome := notify.IsOutcome(n.Kind) || n.OnlyOutcomes
	return !isOutcome || n.Proposal.State == approval.Failed
}

func newDelivery(n notify.Notice) (delivery, error) {
	payload, err := encode(n)
	if err != nil {
		return delivery{}, err
	}
	push := delivery{payload: payload, topic: tagOf(n), lifetime: longestLifetime, urgency: webpush.UrgencyNormal}
	if alerts(n) {
		push.urgency = webpush.UrgencyHigh
	}
	if n.Proposal.State == approval.Pending {
		// A request for a decision is not worth delivering after its deadline.
		push.lifetime = min(max(time.Until(n.Proposal.ExpiresAt), shortestLifetime), longestLifetime)
	}
	return push, nil
}

// A message is what the service worker gets. Workers that are installed already read it too, so it can only grow.
type message struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Lang  string `json:"lang"`
	URL   string `json:"url"`
	Tag   string `json:"tag"`
	Alert bool   `json:"alert"`
}

// encode returns a notice's payload. If that is too long, its text is cut, and says so.
func encode(n notify.Notice) ([]byte, error) {
	m := message{
		Title: visible.Shorten(cmp.Or(n.Title, "Visto"), maxTitle),
		Lang:  n.Words.Name,
		URL:   n.URL,
		Tag:   tagOf(n),
		Alert: alerts(n),
	}
	text := n.Text()
	for limit := maxPayload; limit >= 100; limit -= 100 {
		m.Body = visible.Shorten(text, limit)
		payload, err := exactjson.Encode(m, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		if len(payload) <= maxPayload {
			return payload, nil
		}
	}
	return nil, errors.New("public_url is too long for a push")
}
