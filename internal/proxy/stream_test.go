package proxy

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/secret"
)

// events reads a stream as the most obliging client would.
func events(stream string) (all []string) {
	var data string
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)+"\n\n", "\n") {
		if value, isData := strings.CutPrefix(strings.TrimPrefix(line, "\ufeff"), "data:"); isData {
			data, all = data+value+"\n", append(all, value)
		} else if line == "" {
			data, all = "", append(all, data)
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
	} {
		f.Add(seed)
	}
	p := &proxy{Options: Options{Secrets: secret.NewSet()}}
	f.Fuzz(func(t *testing.T, upstream string) {
		if strings.Contains(upstream, "V") || strings.Contains(upstream, `\u0056`) {
			t.Skip("a reference would need a store")
		}
		sent := httptest.NewRecorder()
		x := &exchange{w: sent, r: httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)}
		s := &stream{turn: &turn{proxy: p, exchange: x}, lastWords: map[string]string{}}
		if err := eachLine(strings.NewReader(upstream), s.take); err != nil {
			t.Fatal(err)
		}
		for _, event := range events(sent.Body.String()) {
			if hasCalls(chatwire.Parse([]byte(event))) {
				t.Errorf("a client would find a call in %q", sent.Body)
			}
		}
	})
}
