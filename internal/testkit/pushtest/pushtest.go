// Package pushtest is a push service on loopback. It enforces RFC 8030 and RFC 8292, and the stricter rules that Apple
// documents, and answers with Apple's names for each fault. Like a real one, it cannot read what it is sent.
package pushtest

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/visto/visto/internal/testkit/check"
)

const (
	maxBody          = 4096
	maxTopic         = 32
	longestTokenLife = 24 * time.Hour
)

var base64URL = base64.RawURLEncoding

// A Server is the push service. It speaks only HTTPS.
type Server struct {
	// Host includes the port.
	Host string
	// Another process trusts the server by SSL_CERT_FILE=CertificateFile, and this one by using Transport.
	CertificateFile string
	Transport       http.RoundTripper

	t       testing.TB
	mu      sync.Mutex
	devices map[string]*Device
}

// A Device is a browser's subscription. Its keys are in base64url, and its endpoint has the word ENDPOINT in it.
type Device struct {
	Endpoint, P256DH, Auth, PrivateKey string

	server    *Server
	senderKey string
	pushes    []Push
	refusals  []int
}

// A Push is one that was accepted.
type Push struct {
	Header http.Header
	Body   []byte
}

// Start starts a server, which ends with the test.
func Start(t testing.TB) *Server {
	s := &Server{t: t, devices: map[string]*Device{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /push/{device}", s.receive)
	server := httptest.NewTLSServer(mux)
	t.Cleanup(server.Close)
	s.Host = server.Listener.Addr().String()
	s.Transport = server.Client().Transport
	s.CertificateFile = filepath.Join(t.TempDir(), "push.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	check.OK(t, os.WriteFile(s.CertificateFile, certificate, 0o600))
	return s
}

// Subscribe returns a device that accepts pushes only from the sender with a public key.
func (s *Server) Subscribe(senderKey string) *Device {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	check.OK(s.t, err)
	name := "ENDPOINT" + rand.Text()
	device := &Device{
		Endpoint:   "https://" + s.Host + "/push/" + name,
		P256DH:     base64URL.EncodeToString(key.PublicKey().Bytes()),
		Auth:       base64URL.EncodeToString([]byte(rand.Text()[:16])),
		PrivateKey: base64URL.EncodeToString(key.Bytes()),
		server:     s,
		senderKey:  senderKey,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.devices[name] = device
	return device
}

// Refuse has the device's next valid pushes answered with these statuses, in turn. A 429 or a 406 asks for a second's
// delay, and a redirect leads back to the endpoint.
func (d *Device) Refuse(statuses ...int) {
	d.server.mu.Lock()
	defer d.server.mu.Unlock()
	d.refusals = statuses
}

// Pushes returns those that have been accepted so far.
func (d *Device) Pushes() []Push {
	d.server.mu.Lock()
	defer d.server.mu.Unlock()
	return slices.Clone(d.pushes)
}

// Await returns a push once it has been accepted. The first has the number 1.
func (d *Device) Await(number int) Push {
	d.server.t.Helper()
	check.Eventually(d.server.t, fmt.Sprint("push ", number), func() bool { return len(d.Pushes()) >= number })
	return d.Pushes()[number-1]
}

func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	if err != nil {
		return // The sender has gone.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	device := s.devices[r.PathValue("device")]
	if device == nil {
		refuse(w, http.StatusNotFound, "BadPath")
		return
	}
	if status, reason := s.checkSender(r.Header.Get("Authorization"), device); reason != "" {
		refuse(w, status, reason)
		return
	}
	if status, reason := checkPush(r.Header, body); reason != "" {
		refuse(w, status, reason)
		return
	}
	if len(device.refusals) > 0 {
		status := device.refusals[0]
		device.refusals = device.refusals[1:]
		w.Header().Set("Location", device.Endpoint)
		// Some services repeat the endpoint in their errors.
		refuse(w, status, device.Endpoint)
		return
	}
	device.pushes = append(device.pushes, Push{Header: r.Header, Body: body})
	w.Header().Set("Location", "https://"+s.Host+"/message/"+rand.Text())
	w.WriteHeader(http.StatusCreated)
}

func refuse(w http.ResponseWriter, status int, reason string) {
	if status == http.StatusTooManyRequests || status == http.StatusNotAcceptable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"reason":%q}`, reason)
}

var vapidHeader = regexp.MustCompile(`^vapid t=([\w.-]+), ?k=([\w-]+)$`)

// checkSender applies RFC 8292. The reason is empty if the sender is in order.
func (s *Server) checkSender(authorization string, device *Device) (status int, reason string) {
	match := vapidHeader.FindStringSubmatch(authorization)
	if match == nil {
		return http.StatusUnauthorized, "BadAuthorizationHeader"
	}
	token, key := match[1], match[2]
	if key != device.senderKey {
		return http.StatusForbidden, "VapidPkHashMismatch"
	}
	publicKey := func(*jwt.Token) (any, error) {
		point, err := base64URL.DecodeString(key)
		if err != nil {
			return nil, err
		}
		return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, publicKey,
		jwt.WithValidMethods([]string{"ES256"}), jwt.WithAudience("https://"+s.Host), jwt.WithExpirationRequired())
	if err != nil || time.Until(claims.ExpiresAt.Time) > longestTokenLife {
		return http.StatusForbidden, "BadJwtToken"
	}
	if !strings.HasPrefix(claims.Subject, "https://") && !strings.HasPrefix(claims.Subject, "mailto:") {
		return http.StatusForbidden, "BadJwtToken"
	}
	return 0, ""
}

// checkPush applies RFC 8030. The reason is empty if the push is in order.
func checkPush(header http.Header, body []byte) (status int, reason string) {
	// The standard allows zero, but Apple and Microsoft do not.
	if seconds, err := strconv.ParseUint(header.Get("TTL"), 10, 31); err != nil || seconds == 0 {
		return http.StatusBadRequest, "BadTtl"
	}
	if !slices.Contains([]string{"", "very-low", "low", "normal", "high"}, header.Get("Urgency")) {
		return http.StatusBadRequest, "BadUrgency"
	}
	// Apple decodes a topic, and so refuses a length that base64 cannot have.
	topic := header.Get("Topic")
	if _, err := base64URL.DecodeString(topic); err != nil || len(topic) > maxTopic {
		return http.StatusBadRequest, "BadWebPushTopic"
	}
	if len(body) > maxBody {
		return http.StatusRequestEntityTooLarge, "PayloadTooLarge"
	}
	if len(body) > 0 && header.Get("Content-Encoding") != "aes128gcm" {
		return http.StatusBadRequest, "BadWebPushRequest"
	}
	return 0, ""
}
