package main

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/visto/visto/internal/testkit/mandapitest"
)

// A person reads the screen and types their answer, in which PHRASE is the one asked for.
type person struct {
	screen bytes.Buffer
	answer string
}

func (p *person) Read(into []byte) (int, error) {
	phrase := regexp.MustCompile(`approve [0-9a-f]{6}`).FindString(p.screen.String())
	return copy(into, strings.ReplaceAll(p.answer, "PHRASE", phrase)+"\n"), nil
}

func converse(t *testing.T, answer string, wantDrafts int, wantOutput string) {
	t.Helper()
	folder, p := t.TempDir(), &person{answer: answer}
	err := run(t.Context(), folder, "approve", p, &p.screen)
	drafts, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if err != nil || len(drafts) != wantDrafts || !strings.Contains(p.screen.String(), wantOutput) {
		t.Errorf("after %q: %d drafts, %v\n%s", answer, len(drafts), err, &p.screen)
	}
}

func TestWithTheScriptedModel(t *testing.T) {
	t.Setenv("MANDAPI_API_KEY", "")
	converse(t, "PHRASE", 1, "Saved as")
	converse(t, "approve", 0, "rejected")
}

func TestWithMandAPI(t *testing.T) {
	call := mandapitest.Call("c", "prepare_local_draft", `{"request_id":"R-1","text":"Hola"}`)
	t.Setenv("MANDAPI_API_KEY", mandapitest.Key)
	t.Setenv("MANDAPI_BASE_URL", mandapitest.Start(t, mandapitest.Calls(call), mandapitest.Say("Drafted.")).URL+"/v1/")
	converse(t, "PHRASE", 1, "Drafted.")
}
