package proxy

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/sse"
	"github.com/visto/visto/internal/toolcall"
)

// events returns all the data that any client might read from a stream: each line alone and each event's lines joined,
// whether or not the client takes a CR for the end of a line.
func events(stream string) (all []string) {
	for _, text := range []string{stream, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)} {
		var joined string
		for line := range strings.SplitSeq(text+"\n\n", "\n") {
			if value, isData := strings.CutPrefix(strings.TrimPrefix(line, "\ufeff"), "data:"); isData {
				all = append(all, value)
				joined += value + "\n"
			} else if line == "" {
				all = append(all, joined)
				joined = ""
			}
		}
	}
	return all
}

// beginEmptyTurn returns a turn without tools, and the recorder of what it sends the application.
func beginEmptyTurn(t *testing.T, p *proxy, dialect dialect) (*turn, *httptest.ResponseRecorder) {
	t.Helper()
	sent := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
	x := &exchange{proxy: p, dialect: dialect, w: sent, r: request}
	turn, err := x.beginTurn([]byte(`{}`))
	if err != nil {
		t.Fatal(err)
	}
	return turn, sent
}

func FuzzNoCallIsStreamedUnasked(f *testing.F) {
	const start, call, end = `{"choices":[{"delta":`, `{"tool_calls":[{"function":{"name":"a"}}]}`, "}]}\n\n"
	for _, seed := range []string{
		"data: " + start + `{"content":"hi"}` + end + "data: [DONE]\n\n",
		"data: " + start + call + end,
		"data: " + start + "\ndata: " + call + "\ndata: " + end,
		": ping\rdata: " + start + strings.Replace(call, "_", `\u005f`, 1) + end,
		"\ufeffdata:\ndata:\t" + start + `{"function_call":{"name":"a"}}` + end,
		"data: {\"outer\":\ndata: " + start + call + "}]}\ndata: }\n\n",
		"event: a\n\ufeffdata: " + start + call + "}]}\ndata: {}\n\n",
		"data: \r\r" + start + call + end,
		"data: " + start + "\r" + call + end,
	} {
		f.Add(seed)
	}
	for _, typed := range [][]string{
		{
			`{"type":"response.created","response":{"id":"r"}}`,
			`{"type":"response.output_item.added","output_index":0,"item":{"type":"message"}}`,
			`{"type":"response.output_text.delta","output_index":0,"content_index":0,"delta":"hi"}`,
			`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","name":"a"}}`,
			`{"type":"response.function_call_arguments.delta","output_index":0,"delta":"1"}`,
			`{"type":"response.completed","response":{"output":[{"type":"message"},{"type":"function_call"}]}}`,
		},
		{
			`{"type":"message_start","message":{"content":[]}}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"text"}}`,
			`{"type":"content_block_delta","index":0,"delta":{"text":"hi"}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","name":"a"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`,
		},
	} {
		seed := "event: a\ndata: " + strings.Join(typed, "\n\ndata: ") + "\n\n"
		f.Add(seed)
		f.Add(strings.ReplaceAll(seed, "_", `\u005f`))
		f.Add(strings.ReplaceAll(seed, `,"i`, ",\ndata: \"i"))
		f.Add(strings.ReplaceAll(seed, "\n\ndata: ", "\n\ndata: \r\r"))
	}
	secrets := secret.NewSet()
	p := &proxy{Options: Options{Calls: toolcall.New(toolcall.Options{Secrets: secrets}), Secrets: secrets}}
	f.Fuzz(func(t *testing.T, upstream string) {
		if strings.Contains(upstream, "V") || strings.Contains(upstream, `\u0056`) {
			t.Skip("a reference would need a store")
		}
		for _, dialect := range gatedRoutes {
			turn, sent := beginEmptyTurn(t, p, dialect)
			s := turn.newStream()
			if err := s.read(strings.NewReader(upstream)); err != nil || s.brokeOff {
				t.Fatal("the stream could not be read:", err)
			}
			if s.stopKeepAlive != nil {
				s.stopKeepAlive()
			}
			stream := sent.Body.String()
			if _, isChat := dialect.(chatCompletions); !isChat {
				stream += withNoCallReleased(t, s, upstream)
			}
			for _, event := range events(stream) {
				if clientFindsCall(dialect, []byte(event)) {
					t.Errorf("a client of %T would find a call in %q", dialect, stream)
				}
			}
		}
	})
}

// withNoCallReleased returns the rest of a stream in which the model is asked again, and sends the same events.
func withNoCallReleased(t *testing.T, s *stream, upstream string) string {
	if _, err := s.content(); err != nil {
		return ""
	}
	s.reply.next()
	var rest []byte
	for event, err := range sse.Read(strings.NewReader(upstream), maxBody) {
		if err != nil {
			t.Fatal(err)
		}
		if !s.reply.add(event).hold {
			rest = append(rest, s.reply.flush()...)
		}
	}
	// An error only changes which of the events are used.
	_, _ = s.content()
	return string(rest) + string(s.reply.finish(ending{fixedText: "No."}))
}

func clientFindsCall(dialect dialect, data []byte) bool {
	event := chatwire.Parse(data)
	switch dialect.(type) {
	case openAIResponses:
		items := append(event.Object("response").List("output"), event.Object("item"))
		isArguments := strings.HasPrefix(event.Text("type"), "response.function_call_arguments")
		return isArguments || slices.ContainsFunc(items, isFunctionCall)
	case anthropicMessages:
		blocks := append(event.Object("message").List("content"), event.Object("content_block"))
		return slices.ContainsFunc(blocks, isToolUse)
	default:
		return slices.ContainsFunc(event.List("choices"), choiceCarriesCalls)
	}
}

func TestAHeldStreamIsKeptAlive(t *testing.T) {
	secrets := secret.NewSet()
	p := &proxy{Options: Options{Calls: toolcall.New(toolcall.Options{Secrets: secrets}), Secrets: secrets}}
	const call = `data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"a"}}]}}]}` + "\n\n"
	for body, want := range map[string]int{`{}`: 3, `{"tool_choice": "required"}`: 1} {
		synctest.Test(t, func(t *testing.T) {
			sent := httptest.NewRecorder()
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
			x := &exchange{proxy: p, dialect: chatCompletions{}, w: sent, r: request}
			turn, err := x.beginTurn([]byte(body))
			if err != nil {
				t.Fatal(err)
			}
			upstream, provider := io.Pipe()
			go func() {
				_, _ = io.WriteString(provider, call)
				time.Sleep(50 * time.Second)
				_ = provider.Close()
			}()
			if err := turn.relayStream(upstream); err == nil {
				t.Error("a stream that broke off was used")
			}
			if got := sent.Body.String(); got != strings.Repeat(": keep-alive\n\n", want) {
				t.Errorf("in 50 s, %s got %q", body, got)
			}
		})
	}
}

func TestAStreamThatBreaksOffAnywhereEndsInAWholeError(t *testing.T) {
	secrets := secret.NewSet()
	p := &proxy{Options: Options{Calls: toolcall.New(toolcall.Options{Secrets: secrets}), Secrets: secrets}}
	const event = "event: ping\ndata: {\"type\":\"ping\"}\n\n"
	for route, dialect := range gatedRoutes {
		for cut := range len(event) {
			turn, sent := beginEmptyTurn(t, p, dialect)
			broken := io.MultiReader(strings.NewReader(event+event[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF))
			turn.fail(turn.relayStream(broken))

			got := sent.Body.String()
			before, endsInError := strings.CutSuffix(got, string(dialect.errorEvent(turn.toAPIError(errBrokeOff))))
			areWhole := strings.Trim(strings.ReplaceAll(before, event, ""), "\n") == ""
			if !endsInError || !areWhole {
				t.Errorf("%s, cut after %q, sent %q", route, event[:cut], got)
			}
		}
	}
}

// stalled reads as a request's body does at the server's deadline, which also ends the request's context.
type stalled struct{ cancel context.CancelFunc }

func (s stalled) Read([]byte) (int, error) {
	s.cancel()
	return 0, os.ErrDeadlineExceeded
}

func TestAnUploadThatStallsGetsAnError(t *testing.T) {
	secrets := secret.NewSet()
	caller := func(*http.Request) (approval.Principal, error) { return approval.Agent("bot"), nil }
	mux := http.NewServeMux()
	Mount(mux, Options{Calls: toolcall.New(toolcall.Options{Secrets: secrets}), Caller: caller, Secrets: secrets})
	for _, path := range []string{"/v1/chat/completions", "/v1/audio/transcriptions"} {
		ctx, cancel := context.WithCancel(t.Context())
		sent := httptest.NewRecorder()
		mux.ServeHTTP(sent, httptest.NewRequestWithContext(ctx, http.MethodPost, path, stalled{cancel}))
		if sent.Code != http.StatusRequestTimeout || !strings.Contains(sent.Body.String(), "request_timeout") {
			t.Errorf("%s answered %d %s", path, sent.Code, sent.Body)
		}
	}
}
