package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client that gives up may say so in a request of its own and leave the first
// one open. Without sessions the library cannot pair the two, so this does.
type callsInFlight struct {
	mu     sync.Mutex
	visits map[*visit]string
}

// follow keeps the visit among those that a cancellation can reach, until done
// is called. Two clients of one agent may use the same id, which only ends a hold early.
func (c *callsInFlight) follow(v *visit, r *http.Request) (done func()) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, mcp.DefaultMaxRequestBodyBytes+1)) // the library refuses what is short or long
	r.Body = io.NopCloser(bytes.NewReader(body))
	var message struct {
		ID     json.RawMessage
		Method string
		Params struct{ RequestID json.RawMessage }
	}
	_ = json.Unmarshal(body, &message) // likewise
	key := func(id []byte) string { return fmt.Sprintf("%q %q %s", v.agent.Name, v.scope, id) }

	v.attending, v.giveUp = context.WithCancel(r.Context())
	c.mu.Lock()
	defer c.mu.Unlock()
	if message.Method == cancellation {
		for other, id := range c.visits {
			if id == key(message.Params.RequestID) {
				other.giveUp()
			}
		}
	}
	c.visits[v] = key(message.ID)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		v.giveUp()
		delete(c.visits, v)
	}
}
