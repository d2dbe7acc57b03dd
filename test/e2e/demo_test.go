package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type demoResult struct{ Status, Proposal, Text, Path string }

func (p *process) demoResult() (result demoResult) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &result); err != nil {
		p.t.Fatalf("%v:\n%s", err, p.output())
	}
	return result
}

func TestDemoWritesADraftOnlyForApprove(t *testing.T) {
	t.Parallel()
	s := newShell(t, "VISTO_DATABASE_URL=ignored", "VISTO_CONFIG=ignored")
	for _, answer := range []string{"no\n", "\n", "Approve\n", "approved\n", "approve it\n", "aprobado\napprove\n", "\xff\n"} {
		wantEqual(t, "after "+answer, s.start("demo").send(answer).wait(0).demoResult().Status, "not_executed")
	}
	wantEqual(t, "the number of drafts", len(s.drafts()), 0)

	for i, answer := range []string{"approve\n", " \tapprove \r\n", "approve"} {
		p := s.start("demo").send(answer).finish(0)
		result := p.demoResult()
		wantEqual(t, "the status", result.Status, "draft_prepared_locally")
		wantEqual(t, "the path", result.Path, filepath.Join("visto-data", "drafts", result.Proposal+".json"))
		wantContains(t, p.stderr.String(), "prepare_local_draft", `"request_id": "demo-001"`, `"text": "`+result.Text+`"`)
		wantEqual(t, "the number of drafts", len(s.drafts()), i+1)
		wantEqual(t, "the draft", s.drafts()[i], `{"request_id":"demo-001","text":"`+result.Text+`"}`)
	}
	s = s.with("VISTO_DATABASE_URL=")
	s.wantLog(strings.Repeat("proposed rejected ", 7) + strings.TrimSpace(strings.Repeat("proposed approved claimed result ", 3)))
	wantEqual(t, "the method", s.records()[1].Method, "terminal")

	for name, want := range map[string]os.FileMode{"": 0o700, "visto.db": 0o600, "visto.key": 0o600} {
		info, err := os.Stat(filepath.Join(s.folder, "visto-data", name))
		s.ok(err)
		wantEqual(t, "the mode of "+name, info.Mode().Perm(), want)
	}
}

func TestDemoIsCanceledByClosedInputAndByCtrlC(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	wantEqual(t, "after closed input", s.start("demo").finish(0).demoResult().Status, "not_executed")

	p := s.start("demo")
	p.expect(`Type "approve"`)
	s.ok(p.command.Process.Signal(os.Interrupt))
	wantEqual(t, "after Ctrl-C", p.wait(0).demoResult().Status, "not_executed")
	wantEqual(t, "the number of drafts", len(s.drafts()), 0)
	s.wantLog("proposed canceled proposed canceled")
}

func TestDemoRefusesAnUnlistedAction(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	output := s.start("demo", "--action", "send_refund").send("approve\n").finish(1).output()
	wantContains(t, output, `"send_refund" is not a listed action`)
	wantWithout(t, output, "Type")
	wantEqual(t, "the number of drafts", len(s.drafts()), 0)
	s.wantLog("refused")
}

func TestDemosShareAFolderAndTouchOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	waiting := s.start("demo")
	others := []*process{s.start("demo").send("no\n"), s.start("demo").send("approve\n")}
	for _, p := range others {
		p.finish(0)
	}
	wantEqual(t, "the status", waiting.send("approve\n").finish(0).demoResult().Status, "draft_prepared_locally")
	wantEqual(t, "the number of drafts", len(s.drafts()), 2)
	wantContains(t, s.run("audit", "verify"), "10 records")
}
