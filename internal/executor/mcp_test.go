package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/testkit/check"
)

// newShop returns an MCP server with one tool, which calls refund.
func newShop(refund func()) *mcp.Server {
	shop := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	shop.AddTool(&mcp.Tool{Name: "refund", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			refund()
			return &mcp.CallToolResult{}, nil
		})
	return shop
}

// serveShop returns a function that runs the shop's tool. A gateway before the shop refuses some arguments.
func serveShop(t *testing.T, shop *mcp.Server) (run func(arguments string) error) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shop }, nil)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte("blocked")) {
			http.Error(w, "blocked by the gateway", http.StatusForbidden)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(gateway.Close)
	server := &MCPServer{URL: gateway.URL}
	t.Cleanup(server.Close)
	tool, err := server.Tool(t.Context(), "refund")
	check.OK(t, err)
	return func(arguments string) error {
		_, err := tool.Run(t.Context(), visto.Call[json.RawMessage]{Arguments: []byte(arguments)})
		return err
	}
}

func TestOneRunsFailedListingDoesNotCutOffAnother(t *testing.T) {
	var listings, calls atomic.Int64
	listingHeld, listingMayEnd := make(chan struct{}), make(chan struct{})
	shop := newShop(func() { calls.Add(1) })
	// The first listing is the one at start-up. The second is slow, and the third fails meanwhile.
	shop.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, request)
			}
			switch listings.Add(1) {
			case 2:
				close(listingHeld)
				<-listingMayEnd
			case 3:
				return nil, errors.New("busy")
			}
			return next(ctx, method, request)
		}
	})
	run := serveShop(t, shop)

	slow := make(chan error)
	go func() { slow <- run(`{}`) }()
	<-listingHeld
	err := run(`{}`)
	close(listingMayEnd)
	check.OK(t, errors.Join(err, <-slow))
	check.Equal(t, "the calls", calls.Load(), 2)
}

func TestOneRunsRefusedCallDoesNotLoseAnothersResult(t *testing.T) {
	began, mayEnd := make(chan struct{}), make(chan struct{})
	run := serveShop(t, newShop(func() {
		close(began)
		<-mayEnd
	}))

	slow := make(chan error)
	go func() { slow <- run(`{}`) }()
	<-began
	refusal := run(`{"note":"blocked"}`)
	close(mayEnd)
	check.OK(t, <-slow)
	check.Contains(t, fmt.Sprint(refusal), "Forbidden")
}
