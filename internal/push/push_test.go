package push

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/pushtest"
)

var testKey = NewKey(bytes.Repeat([]byte{7}, 32))

// Check only reads a URL, so this test connects to nothing.
func TestOnlyListedHostsAreAccepted(t *testing.T) {
	hosts := Hosts{"push.example", "*.wild.example", "other.example:8443", "[::1]:8443"}
	valid := identity.Subscription{P256DH: testKey.Public, Auth: "AAAAAAAAAAAAAAAAAAAAAA"}
	for endpoint, want := range map[string]bool{
		"https://push.example/ENDPOINT":                     true,
		"https://PUSH.example:443/ENDPOINT":                 true,
		"https://eu.web.push.example/?token=ENDPOINT":       true,
		"https://a.wild.example/ENDPOINT":                   true,
		"https://other.example:8443/ENDPOINT":               true,
		"https://[::1]:8443/ENDPOINT":                       true,
		"https://wild.example/ENDPOINT":                     false,
		"http://push.example/ENDPOINT":                      false,
		"https://push.example:8443/ENDPOINT":                false,
		"https://other.example/ENDPOINT":                    false,
		"https://notpush.example/ENDPOINT":                  false,
		"https://push.example.evil.example/ENDPOINT":        false,
		"https://push.example@evil.example/ENDPOINT":        false,
		"https://ENDPOINT@push.example/":                    false,
		"https://evil.example/.push.example":                false,
		"https://evil.example#.push.example":                false,
		`https://evil.example\.push.example/ENDPOINT`:       false,
		"https://[::1%25.push.example]/ENDPOINT":            false,
		"https://.push.example/ENDPOINT":                    false,
		"https://127.0.0.1/ENDPOINT":                        false,
		"https:push.example/ENDPOINT":                       false,
		"https://push.example/ENDPOINT\n":                   false,
		"https://push.example/" + strings.Repeat("x", 2048): false,
		"": false,
	} {
		valid.Endpoint = endpoint
		err := hosts.Check(valid)
		check.Equal(t, "accepting "+endpoint, err == nil, want)
		if err != nil {
			check.Lacks(t, err.Error(), "ENDPOINT")
		}
	}

	const endpoint = "https://push.example/"
	for name, subscription := range map[string]identity.Subscription{
		"no keys":       {Endpoint: endpoint},
		"a short auth":  {Endpoint: endpoint, P256DH: valid.P256DH, Auth: "AAAA"},
		"off the curve": {Endpoint: endpoint, P256DH: "B" + strings.Repeat("A", 86), Auth: valid.Auth},
	} {
		check.Equal(t, "accepting "+name, hosts.Check(subscription) == nil, false)
	}
}

// A change of key would end every subscription.
func TestKeyFollowsFromItsSeed(t *testing.T) {
	check.Equal(t, "the key", testKey.Public[:24], "BB4YUy_UdUwC8wQdnHXOszuD")
	tooLarge := bytes.Repeat([]byte{0xff}, 32)
	check.Equal(t, "the key of a seed beyond the curve", NewKey(tooLarge), NewKey(tooLarge))
}

func startService(t *testing.T) (*client, *pushtest.Device, identity.Subscription) {
	server := pushtest.Start(t)
	c := newClient(testKey, Hosts{server.Host}, &url.URL{Host: "visto.example"})
	c.transport = server.Transport
	device := server.Subscribe(testKey.Public)
	return c, device, identity.Subscription{Endpoint: device.Endpoint, P256DH: device.P256DH, Auth: device.Auth}
}

func TestAnswersOfAPushService(t *testing.T) {
	c, device, subscription := startService(t)
	post := func() notify.Rejection {
		t.Helper()
		err := c.post(t.Context(), subscription, delivery{payload: []byte("{}"), lifetime: time.Minute})
		rejection, ok := errors.AsType[*notify.Rejection](err)
		if !ok {
			t.Fatalf("got %v; want a rejection", err)
		}
		check.Lacks(t, err.Error(), "ENDPOINT", device.Auth, device.P256DH)
		return *rejection
	}
	for status, want := range map[int]notify.Rejection{
		http.StatusNotFound:              {Gone: true},
		http.StatusGone:                  {Gone: true},
		http.StatusTooManyRequests:       {RetryAfter: time.Second},
		http.StatusNotAcceptable:         {RetryAfter: time.Second},
		http.StatusServiceUnavailable:    {},
		http.StatusRequestEntityTooLarge: {Final: true},
		http.StatusTemporaryRedirect:     {Final: true},
	} {
		device.Refuse(status)
		got := post()
		got.Err = nil
		check.Equal(t, http.StatusText(status), got, want)
	}

	c.hosts = Hosts{"push.example"}
	check.Contains(t, post().Err.Error(), `is not among the push channel's "hosts"`)
	check.Equal(t, "the number of pushes", len(device.Pushes()), 0)
}

func TestErrorsNameTheCauseAndNotTheEndpoint(t *testing.T) {
	c, _, subscription := startService(t)
	c.key = NewKey(bytes.Repeat([]byte{8}, 32))
	err := c.post(t.Context(), subscription, delivery{})
	check.Contains(t, err.Error(), "answered 403 Forbidden (VapidPkHashMismatch)")

	c.transport = http.DefaultTransport // It does not trust the stand-in.
	err = c.post(t.Context(), subscription, delivery{})
	check.Contains(t, err.Error(), "certificate")
	check.Lacks(t, err.Error(), "ENDPOINT")
}

func TestPushesFitAndKeepTheirPriority(t *testing.T) {
	c, device, subscription := startService(t)
	send := func(n notify.Notice) pushtest.Push {
		t.Helper()
		push, err := newDelivery(n)
		check.OK(t, err)
		check.OK(t, c.post(t.Context(), subscription, push))
		return device.Await(len(device.Pushes()))
	}
	n := notify.Notice{
		Kind:     lifecycle.NoticePending,
		Proposal: approval.Proposal{ID: "p1", State: approval.Pending, ExpiresAt: time.Now().Add(time.Hour)},
		Title:    strings.Repeat("ñ", 5000),
		Sentence: "It needs a decision.",
		Shown:    []string{strings.Repeat(`"`, 900), strings.Repeat(`\`, 900)},
	}
	request := send(n)
	var got message
	check.OK(t, json.Unmarshal([]byte(device.Decrypt(request)), &got))
	check.Contains(t, got.Body, "It needs a decision.\n\"", "(cut)")
	check.Equal(t, "a request's urgency", request.Header.Get("Urgency"), "high")
	check.Equal(t, "a request's topic", request.Header.Get("Topic"), got.Tag)
	lifetime, err := time.ParseDuration(request.Header.Get("TTL") + "s")
	check.OK(t, err)
	check.Equal(t, "a request's lifetime", lifetime.Round(time.Hour), time.Hour)

	n.Proposal.ExpiresAt = time.Now()
	check.Equal(t, "the lifetime at the deadline", send(n).Header.Get("TTL"), "1")

	n.Kind = lifecycle.NoticeEnded
	n.Shown = nil
	n.Proposal.State = approval.Rejected
	end := send(n)
	check.Equal(t, "the end's topic", end.Header.Get("Topic"), got.Tag)
	check.Equal(t, "the end's urgency", end.Header.Get("Urgency"), "normal")
	check.Equal(t, "the padded length", len(end.Body), len(request.Body))
	check.Equal(t, "the token", end.Header.Get("Authorization"), request.Header.Get("Authorization"))

	n.Proposal.State = approval.Failed
	check.Equal(t, "a failure's urgency", send(n).Header.Get("Urgency"), "high")

	asking := send(notify.Notice{Kind: notify.KindSummary}).Header
	telling := send(notify.Notice{Kind: notify.KindSummary, OnlyOutcomes: true}).Header
	check.Equal(t, "the summaries' urgencies", asking.Get("Urgency")+" "+telling.Get("Urgency"), "high normal")
	check.Equal(t, "one summary's replacing the other", asking.Get("Topic") == telling.Get("Topic"), false)
}

// A recordingTransport takes every push, and connects to nothing.
type recordingTransport struct{ last *url.URL }

func (r *recordingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	r.last = request.URL
	return &http.Response{StatusCode: http.StatusCreated, Body: http.NoBody}, nil
}

// Whatever subscription is accepted can be pushed to, and the push goes to a listed host.
func FuzzSubscription(f *testing.F) {
	const auth = "AAAAAAAAAAAAAAAAAAAAAA"
	f.Add("https://eu.push.example:443/a?b#c", testKey.Public+"=", auth+"==")
	f.Add("https://push.example/", testKey.Public, auth+"\n")
	f.Add("https://push.example/", testKey.Public+"=====", auth)
	f.Add("https://push.example@evil.example/", testKey.Public, auth)
	f.Add("https://[::1%25.push.example]/", testKey.Public, auth)
	f.Fuzz(func(t *testing.T, endpoint, p256dh, auth string) {
		subscription := identity.Subscription{Endpoint: endpoint, P256DH: p256dh, Auth: auth}
		hosts := Hosts{"push.example"}
		if err := hosts.Check(subscription); err != nil {
			return
		}
		transport := &recordingTransport{}
		c := newClient(testKey, hosts, &url.URL{Host: "visto.example"})
		c.transport = transport
		check.OK(t, c.post(t.Context(), subscription, delivery{}))
		host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(transport.last.Host), ":443"), ":")
		if transport.last.Scheme != "https" || !strings.HasSuffix("."+host, ".push.example") {
			t.Errorf("a push went to %s", transport.last)
		}
	})
}
