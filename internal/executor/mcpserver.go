package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/internal/version"
)

const (
	exitTimeout      = 2 * time.Second
	discoveryTimeout = 20 * time.Second
	maxStderr        = 16 << 10
)

// An MCPServer is a program or an address. It is started when first needed, and again after it has died.
type MCPServer struct {
	Command []string
	// Environment is the program's whole environment. It inherits nothing, so Visto's own secrets do not reach it.
	Environment []string
	Folder      string
	URL         string
	Bearer      string

	mu      sync.Mutex
	session *sharedSession
}

// A sharedSession serves all the runs of a server's tools.
type sharedSession struct {
	*mcp.ClientSession
	// users are those who got it from [MCPServer.connect], and have not yet released it.
	users sync.WaitGroup
}

func (s *sharedSession) release() { s.users.Done() }

// connect returns the current session, and starts one if there is none. The caller must release it.
func (s *MCPServer) connect(ctx context.Context) (*sharedSession, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		s.session.users.Add(1)
		return s.session, nil
	}
	// With no capabilities and no second round, the server can ask nothing, and a call is sent only once.
	client := mcp.NewClient(&mcp.Implementation{Name: "visto", Version: version.String()}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	var stderr stderrBuffer
	headers := &mcpHeaders{bearer: s.Bearer}
	client.AddSendingMiddleware(headers.middleware)
	connected, err := client.Connect(ctx, exactTransport{s.transport(&stderr, headers)}, nil)
	if err != nil {
		if s.URL == "" && strings.Contains(err.Error(), "invalid character") {
			err = fmt.Errorf("it wrote something other than MCP on standard output, where nothing else may go: %w", err)
		}
		return nil, fmt.Errorf("%w%s", err, stderr.lastLines())
	}
	session := &sharedSession{ClientSession: connected}
	session.users.Add(1)
	headers.version.Store(&session.InitializeResult().ProtocolVersion)
	headers.isShared.Store(true)
	s.session = session
	go func() {
		_ = session.Wait() // However the session ended, the next call starts a new one.
		s.drop(session)
	}()
	return session, nil
}

func (s *MCPServer) transport(stderr *stderrBuffer, headers *mcpHeaders) mcp.Transport {
	if s.URL != "" {
		noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return &mcp.StreamableClientTransport{
			Endpoint:             s.URL,
			HTTPClient:           &http.Client{Transport: headers, CheckRedirect: noRedirect},
			DisableStandaloneSSE: true,
		}
	}
	//nolint:gosec,noctx // The command is the operator's own, and it outlives any one call.
	command := exec.Command(s.Command[0], s.Command[1:]...)
	command.Env = append([]string{}, s.Environment...) // A nil Env would pass on Visto's whole environment.
	command.Dir = s.Folder
	command.Stderr = stderr
	command.WaitDelay = exitTimeout
	detach(command)
	return &mcp.CommandTransport{Command: command, TerminateDuration: exitTimeout}
}

// drop has the next call start a new session. The old one is closed only once its users are done, since a run that
// found it closed between its listing and its call would end as unknown, although nothing was sent.
func (s *MCPServer) drop(session *sharedSession) {
	s.mu.Lock()
	if s.session == session {
		s.session = nil
	}
	s.mu.Unlock()
	go func() {
		session.users.Wait()
		_ = session.Close()
	}()
}

// Close ends the session, and with it the program.
func (s *MCPServer) Close() {
	s.mu.Lock()
	session := s.session
	s.mu.Unlock()
	if session != nil {
		_ = session.Close()
	}
}

// mcpHeaders is the HTTP transport to a server. It adds the bearer token and the protocol's version, which the library
// leaves out when its connection is wrapped by an [exactTransport].
type mcpHeaders struct {
	bearer  string
	version atomic.Pointer[string]
	// isShared is set once the handshake is over, and several runs may be using the session.
	isShared atomic.Bool
}

// middleware sees each request's result before the library acts on it.
func (h *mcpHeaders) middleware(send mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		// An older server may never answer this method. After the time-out the library falls back on "initialize".
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, discoveryTimeout)
			defer cancel()
		}
		result, err := send(ctx, method, request)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			h.version.Store(&result.ProtocolVersion)
		case *mcp.ListToolsResult:
			result.TTLMs = 0 // The library must not cache the listing, since each call checks the schema anew.
		}
		return result, nil
	}
}

func (h *mcpHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.GetBody = nil // Without GetBody, no layer can send the body again.
	if h.bearer != "" {
		request.Header.Set("Authorization", "Bearer "+h.bearer)
	}
	if agreed := h.version.Load(); agreed != nil {
		request.Header.Set("Mcp-Protocol-Version", *agreed)
	}
	response, err := sendOnce(request)
	if err != nil {
		return nil, err
	}
	if h.isShared.Load() && request.Method == http.MethodPost && response.StatusCode/100 != 2 {
		failOnlyItsRequest(response)
	}
	return response, nil
}

// plainRefusal stands in for the body of a refusal that is no JSON-RPC error, such as a gateway's page.
const plainRefusal = `{"jsonrpc":"2.0","id":0,"error":{"code":-32000,"message":"the request was refused"}}`

// failOnlyItsRequest makes sure that a refusal has a JSON-RPC error as its body. At any other the library ends the
// whole session, and the results of all the calls that are under way would be lost. A session that has really ended is
// replaced after the next listing.
func failOnlyItsRequest(response *http.Response) {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // A body that breaks off does not decode.
	_ = response.Body.Close()
	message, _ := jsonrpc.DecodeMessage(body)
	answer, isAnswer := message.(*jsonrpc.Response)
	if !isAnswer || answer.Error == nil {
		body = []byte(plainRefusal)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
}

// A stderrBuffer keeps the start of a program's standard error, to explain why it failed to start.
type stderrBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (b *stderrBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	room := maxStderr - len(b.text)
	b.text = append(b.text, data[:min(len(data), room)]...)
	return len(data), nil
}

// lastLines returns the last few lines as the end of an error message, or "" if there are none.
func (b *stderrBuffer) lastLines() string {
	const maxLines = 5
	b.mu.Lock()
	defer b.mu.Unlock()
	lines := strings.Split(string(b.text), "\n")
	lines = lines[:len(lines)-1] // An unfinished line may end in half a secret, which scrubbing would miss.
	if len(lines) == 0 {
		return ""
	}
	return "; it said: " + strings.Join(lines[max(0, len(lines)-maxLines):], " ")
}

type rawResultKey struct{}

// A rawResult receives the bytes of a response, which are needed because the MCP library rounds the numbers in what it
// decodes. It travels in the request's context down to the [exactConnection], which fills it in.
type rawResult struct {
	atomic.Pointer[json.RawMessage]
}

func withRawResult(ctx context.Context) (context.Context, *rawResult) {
	raw := new(rawResult)
	return context.WithValue(ctx, rawResultKey{}, raw), raw
}

func (r *rawResult) get() json.RawMessage {
	if raw := r.Load(); raw != nil {
		return *raw
	}
	return nil
}

// An exactTransport wraps each connection in an [exactConnection].
type exactTransport struct{ mcp.Transport }

func (t exactTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &exactConnection{Connection: connection}, nil
}

// An exactConnection copies the bytes of each response into the [rawResult] of its request, if that has one.
type exactConnection struct {
	mcp.Connection
	awaited sync.Map // It maps a request's id to its *rawResult.
}

func (c *exactConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	raw, wanted := ctx.Value(rawResultKey{}).(*rawResult)
	if isRequest && request.IsCall() && wanted {
		c.awaited.Store(request.ID, raw)
		context.AfterFunc(ctx, func() { c.awaited.Delete(request.ID) })
	}
	return c.Connection.Write(ctx, message)
}

func (c *exactConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		awaited, _ := c.awaited.LoadAndDelete(response.ID)
		if result, ok := awaited.(*rawResult); ok {
			result.Store(&response.Result)
		}
	}
	return message, err
}
