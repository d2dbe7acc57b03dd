package testdb

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/visto/visto/internal/testkit/check"
)

// A Relay stands between Visto and the test's PostgreSQL, as a firewall would.
type Relay struct {
	// URL leads to the database through the relay.
	URL string
	// Listens counts the LISTEN statements that have been passed on.
	Listens atomic.Int64

	// A connection is silent once silences has grown past what it was when the connection opened.
	silences  atomic.Int64
	silenceAt atomic.Pointer[string]
}

// Relay starts one on loopback.
func (db DB) Relay(t *testing.T) *Relay {
	t.Helper()
	server, err := pgconn.ParseConfig(db.URL)
	check.OK(t, err)
	network, address := pgconn.NetworkAddress(server.Host, server.Port)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check.OK(t, err)

	relay := &Relay{URL: db.URLAt(t, listener.Addr().String())}
	var accepting sync.WaitGroup
	var opened []net.Conn
	accepting.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial(network, address) //nolint:noctx // It also serves the test's cleanup.
			if err != nil {
				_ = client.Close()
				continue
			}
			opened = append(opened, client, upstream)
			silencesBefore := relay.silences.Load()
			go relay.pass(client, upstream, silencesBefore)
			go relay.pass(upstream, client, silencesBefore)
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		accepting.Wait()
		for _, conn := range opened {
			_ = conn.Close()
		}
	})
	return relay
}

// URLAt is the database's URL with another host and port, and without TLS.
func (db DB) URLAt(t *testing.T, address string) string {
	t.Helper()
	moved, err := url.Parse(db.URL)
	check.OK(t, err)
	moved.Host = address
	query := moved.Query()
	query.Del("host")
	query.Del("port")
	query.Set("sslmode", "disable")
	moved.RawQuery = query.Encode()
	return moved.String()
}

// Silence has the connections that are open pass on nothing more, not even that one end has closed. New ones work.
func (r *Relay) Silence() { r.silences.Add(1) }

// SilenceAt calls [Relay.Silence] when the text is next about to be passed on.
func (r *Relay) SilenceAt(text string) { r.silenceAt.Store(&text) }

func (r *Relay) pass(from, to net.Conn, silencesBefore int64) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		data := buffer[:n]
		if text := r.silenceAt.Load(); text != nil && bytes.Contains(data, []byte(*text)) {
			r.silenceAt.Store(nil)
			r.Silence()
		}
		if r.silences.Load() > silencesBefore {
			return
		}
		if err != nil {
			_ = to.Close()
			return
		}
		if bytes.Contains(data, []byte("LISTEN visto")) {
			r.Listens.Add(1)
		}
		// If the other end has gone, the other direction finds that out.
		_, _ = to.Write(data)
	}
}
