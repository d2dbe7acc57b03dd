package executor

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"testing"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/testkit/check"
)

func TestACallThatEndsLeavesNoConnectionToASilentTarget(t *testing.T) {
	for _, scheme := range []string{"http", "https"} {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		check.OK(t, err)
		action := HTTP{Endpoint: outbound.Endpoint{URL: scheme + "://" + listener.Addr().String()}}
		ctx, giveUp := context.WithCancel(t.Context())
		failed := make(chan error)
		go func() {
			_, err := action.Run(ctx, visto.Call[json.RawMessage]{Arguments: []byte("{}")})
			failed <- err
		}()

		conn, err := listener.Accept()
		check.OK(t, err)
		check.OK(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = conn.Read(make([]byte, 1))
		check.OK(t, err)
		giveUp()
		check.Fails(t, context.Canceled)(nil, <-failed)
		if _, err := io.Copy(io.Discard, conn); err != nil {
			t.Errorf("the %s connection was left open: %v", scheme, err)
		}
		check.OK(t, conn.Close())
		check.OK(t, listener.Close())
	}
}
