package executor

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/testkit/check"
)

func TestOneRunsFailedListingDoesNotCutOffAnother(t *testing.T) {
	var listings, calls atomic.Int64
	listingHeld, listingMayEnd := make(chan struct{}), make(chan struct{})
	upstream := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	upstream.AddTool(&mcp.Tool{Name: "refund", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			calls.Add(1)
			return &mcp.CallToolResult{}, nil
		})
	// The first listing is the one at start-up. The second is slow, and the third fails meanwhile.
	upstream.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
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
	target := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return upstream }, nil))
	defer target.Close()
	server := &MCPServer{URL: target.URL}
	defer server.Close()
	tool, err := server.Tool(t.Context(), "refund")
	check.OK(t, err)

	run := func() error {
		_, err := tool.Run(t.Context(), visto.Call[json.RawMessage]{Arguments: []byte(`{}`)})
		return err
	}
	slow := make(chan error)
	go func() { slow <- run() }()
	<-listingHeld
	err = run()
	close(listingMayEnd)
	check.OK(t, errors.Join(err, <-slow))
	check.Equal(t, "the calls", calls.Load(), 2)
}
