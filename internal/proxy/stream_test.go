package proxy

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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
	secrets := secret.NewSet()
	p := &proxy{Options: Options{Calls: toolcall.New(toolcall.Options{Secrets: secrets}), Secrets: secrets}}
	f.Fuzz(func(t *testing.T, upstream string) {
		if strings.Contains(upstream, "V") || strings.Contains(upstream, `\u0056`) {
			t.Skip("a reference would need a store")
		}
		sent := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
		x := &exchange{proxy: p, dialect: chatCompletions{}, w: sent, r: request}
		turn, err := x.beginTurn([]byte(`{}`))
		if err != nil {
			t.Fatal(err)
		}
		s := &stream{turn: turn, reply: x.dialect.newStream()}
		for event, err := range sse.Read(strings.NewReader(upstream), maxBody) {
			if err != nil {
				t.Fatal(err)
			}
			if err := s.take(event); err != nil {
				t.Fatal(err)
			}
		}
		for _, event := range events(sent.Body.String()) {
			if reply, ok := x.dialect.readReply([]byte(event)); ok && reply.hasCalls() {
				t.Errorf("a client would find a call in %q", sent.Body)
			}
		}
	})
}
