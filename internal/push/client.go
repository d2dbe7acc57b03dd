package push

import (
	"context"
	"crypto/ecdh"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/notify"
)

const (
	// Every push is padded to recordSize, so its length tells the push service nothing. The standard allows 4,096
	// bytes, but Firefox on Android gets only about 2,800.
	recordSize = 2560
	// maxPayload leaves room for the encryption's header, delimiter and tag (RFC 8291, section 4).
	maxPayload = recordSize - 86 - 1 - 16

	// Apple asks that a token be renewed at most once an hour. The library makes each valid for twelve.
	tokenReuse = 2 * time.Hour
)

// A Key identifies this Visto to the push services (RFC 8292). They accept pushes to a subscription only from the key
// that it was made with.
type Key struct {
	// Public is in base64url, as browsers take it.
	Public  string
	private string
}

// NewKey returns the key that follows from 32 secret bytes.
func NewKey(seed []byte) Key {
	for {
		key, err := ecdh.P256().NewPrivateKey(seed)
		if err == nil {
			encode := base64.RawURLEncoding.EncodeToString
			return Key{Public: encode(key.PublicKey().Bytes()), private: encode(key.Bytes())}
		}
		// About one seed in four thousand million is too large a number for the curve.
		next := sha256.Sum256(seed)
		seed = next[:]
	}
}

// A client encrypts pushes (RFC 8291) and posts them (RFC 8030).
type client struct {
	key   Key
	hosts Hosts
	// contact tells a push service who is sending. Apple refuses a push without one.
	contact   string
	transport http.RoundTripper

	mu sync.Mutex
	// tokens has the Authorization header for each push service's host. All are dropped at renewAt.
	tokens  map[string]string
	renewAt time.Time
}

func newClient(key Key, hosts Hosts, public *url.URL) *client {
	return &client{key: key, hosts: hosts, contact: "https://" + public.Host, transport: http.DefaultTransport}
}

// A delivery is one push.
type delivery struct {
	payload []byte
	// A push replaces one with the same topic that the device has not fetched yet.
	topic string
	// lifetime is how long the push service keeps the push for a device that is off.
	lifetime time.Duration
	urgency  webpush.Urgency
}

// post sends one push. An error that comes of the push service's answer is a [notify.Rejection].
func (c *client) post(ctx context.Context, to identity.Subscription, push delivery) error {
	// The list of hosts may have changed since the device subscribed.
	if err := c.hosts.Check(to); err != nil {
		return &notify.Rejection{Err: err, Final: true}
	}
	subscription := &webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.P256DH, Auth: to.Auth}}
	response, err := webpush.SendNotificationWithContext(ctx, push.payload, subscription, &webpush.Options{
		HTTPClient:      c,
		RecordSize:      recordSize,
		Subscriber:      c.contact,
		VAPIDPublicKey:  c.key.Public,
		VAPIDPrivateKey: c.key.private,
		Topic:           push.topic,
		TTL:             int(push.lifetime.Seconds()),
		Urgency:         push.urgency,
	})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	return readRejection(response)
}

// Do sends the library's request. Unlike an [http.Client], a transport follows no redirect, and does not put the
// endpoint into its errors.
func (c *client) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", c.reuseToken(request.URL.Host, request.Header.Get("Authorization")))
	request.Header.Set("User-Agent", "visto")
	return c.transport.RoundTrip(request)
}

// reuseToken returns the token that is in use for a host, or starts to use the fresh one.
func (c *client) reuseToken(host, fresh string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now().Round(0) // This is the wall clock, which also runs while the machine is suspended.
	if now.After(c.renewAt) {
		c.tokens = map[string]string{}
		c.renewAt = now.Add(tokenReuse)
	}
	if c.tokens[host] == "" {
		c.tokens[host] = fresh
	}
	return c.tokens[host]
}

// reasonCode matches a cause as Apple names it, such as BadJwtToken. Any other text may repeat the endpoint.
var reasonCode = regexp.MustCompile(`^([A-Z][a-z]+){1,6}$`)

func readRejection(response *http.Response) *notify.Rejection {
	status := response.StatusCode
	err := fmt.Errorf("%s answered %d %s", response.Request.URL.Host, status, http.StatusText(status))
	var body struct {
		Reason string `json:"reason"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<10)).Decode(&body) // Not every service answers in JSON.
	if reasonCode.MatchString(body.Reason) {
		err = fmt.Errorf("%w (%s)", err, body.Reason)
	}
	// Microsoft's service answers 406 where the standard has 429.
	isThrottled := status == http.StatusTooManyRequests || status == http.StatusNotAcceptable
	switch {
	case status == http.StatusNotFound, status == http.StatusGone:
		return &notify.Rejection{Err: err, Gone: true}
	case isThrottled, status == http.StatusRequestTimeout, status/100 == 5:
		// Only this device waits, since the others may be at another service.
		return &notify.Rejection{Err: err, RetryAfter: notify.ReadRetryAfter(response.Header.Get("Retry-After"))}
	}
	return &notify.Rejection{Err: err, Final: true}
}
