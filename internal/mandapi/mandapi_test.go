package mandapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/internal/chatwire"
	"github.com/visto/visto/internal/mandapi"
	"github.com/visto/visto/internal/testkit/mandapitest"
)

func complete(t *testing.T, script ...http.HandlerFunc) (mandapi.Reply, error) {
	t.Helper()
	server := mandapitest.Start(t, script...)
	client, err := mandapi.New(mandapi.Options{Key: mandapitest.Key, BaseURL: server.URL, FirstPause: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	return client.Complete(t.Context(), []mandapi.Message{chatwire.Message("user", "hello")}, nil)
}

func TestEveryWayToWriteTheBase(t *testing.T) {
	for _, prefix := range []string{"https://example.com", "http://localhost:3000/gateway"} {
		for _, suffix := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/chat/completions/ \n"} {
			if got, err := mandapi.BaseURL(prefix + suffix); err != nil || got.String() != prefix+"/v1" {
				t.Errorf("%q gave %v, %v", prefix+suffix, got, err)
			}
		}
	}
	for _, path := range []string{"/api/paas/v4", "/v1beta/openai", "/v1/openai", "/v1/account/gateway/compat"} {
		for _, suffix := range []string{"", "/", "/chat/completions"} {
			base := "https://example.com" + path
			if got, err := mandapi.BaseURL(base + suffix); err != nil || got.String() != base {
				t.Errorf("%q gave %v, %v", base+suffix, got, err)
			}
		}
	}
	for _, bad := range []string{"example.com", "https://user:password@example.com", "ftp://example.com"} {
		if _, err := mandapi.BaseURL(bad); err == nil || strings.Contains(err.Error(), bad) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}

func TestBackOffIsBounded(t *testing.T) {
	limited := mandapitest.Raw(http.StatusTooManyRequests, "")
	_, err := complete(t, limited, limited, limited, limited)
	if err == nil || !strings.Contains(err.Error(), "rate limit") {
		t.Error(err)
	}
	_, err = complete(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "3600")
		limited(w, r)
	})
	if err == nil {
		t.Error("an hour's pause was no error")
	}
}

func TestStreamsAreAssembled(t *testing.T) {
	fragment := func(index, id, name, arguments string) string {
		const format = `{"tool_calls":[{"index":%s,"id":%q,"function":{"name":%q,"arguments":%q}}]}`
		return fmt.Sprintf(format, index, id, name, arguments)
	}
	for name, deltas := range map[string][]string{
		"interleaved from 1": {
			fragment("1", "x", "f", `{"a"`),
			fragment("2", "y", "f", `{"a"`),
			fragment("1", "", "", `:1}`),
			fragment("2", "", "", `:2}`),
		},
		"no index": {
			fragment("null", "x", "f", `{"a"`),
			fragment("null", "", "", `:1}`),
			fragment("null", "y", "f", `{"a":2}`),
		},
		"one index": {
			fragment("0", "x", "f", `{"a"`),
			fragment("0", "y", "f", `{"a"`),
			fragment("0", "x", "", `:1}`),
			fragment("0", "y", "", `:2}`),
		},
		"one index, no ids": {
			fragment("0", "", "f", `{"a":1}`),
			fragment("0", "", "f", ``),
			fragment("0", "", "", `{"a":2}`),
		},
		"the name in an empty last fragment": {
			fragment("0", "x", "f", `{"a"`),
			fragment("0", "", "f", `:1}`),
			fragment("0", "", "f", ``),
			fragment("1", "y", "f", `{"a":2}`),
			fragment("1", "", "f", ` `),
		},
		"the whole call again": {
			fragment("0", "x", "f", `{"a":1}`),
			fragment("0", "x", "f", `{"a":1}`),
			fragment("1", "y", "f", `{"a":2}`),
		},
		"all repeated": {
			fragment("0", "x", "f", `{"a"`),
			fragment("0", "x", "f", `:1}`),
			fragment("1", "x", "f", `{"a":2}`),
		},
	} {
		deltas = append(deltas, `{"content":"o","reasoning_content":"h"}`, `{"content":"k","reasoning_content":"m"}`)
		reply, err := complete(t, mandapitest.Stream(deltas...))
		got := []string{reply.Text + string(reply.Message["reasoning_content"])}
		for _, call := range reply.Calls {
			got = append(got, call.Name+string(call.Arguments))
		}
		if want := `ok"hm" f{"a":1} f{"a":2}`; err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: %s, %v; want %s", name, got, err, want)
		}
	}
	unfinished := `data: {"choices":[{"delta":` + fragment("0", "x", "f", "") + "}]}\n\n"
	if _, err := complete(t, mandapitest.Raw(http.StatusOK, unfinished)); err == nil {
		t.Error("a stream that broke off was used")
	}
	if _, err := complete(t, mandapitest.Stream(fragment("0", "x", "f", ""))); err == nil {
		t.Error("a stream that ended after the name was used")
	}
	paused := mandapitest.Message("pause_turn", `"tool_calls":[`+mandapitest.Call("x", "f", "{}")+`]`)
	if _, err := complete(t, paused); err == nil {
		t.Error("a reply with an unknown stop reason was used")
	}
}

func TestAssemblyTakesNoMoreWorkForLaterDeltas(t *testing.T) {
	delta := chatwire.Parse([]byte(`{"reasoning_details":[{"text":"hmm"}]}`))
	var assembly chatwire.Assembly
	add := func() { assembly.Add(delta, "") }
	early := testing.AllocsPerRun(99, add)
	late := testing.AllocsPerRun(899, add)
	if kept := len(assembly.Message().List("reasoning_details")); late > 2*early || kept != 1000 {
		t.Errorf("a delta takes %v allocations at first and %v later, and %d are kept", early, late, kept)
	}
}
