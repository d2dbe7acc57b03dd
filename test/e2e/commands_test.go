package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
)

type demoResult struct{ Status, Proposal, Text, Path string }

func resultOf(t *testing.T, demo *testkit.Command) demoResult {
	t.Helper()
	var result demoResult
	if err := json.Unmarshal([]byte(demo.Stdout.String()), &result); err != nil {
		t.Fatalf("%v:\n%s", err, demo.Output())
	}
	return result
}

func TestDemoWritesADraftOnlyForApprove(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t, "VISTO_DATABASE_URL=ignored", "VISTO_CONFIG=ignored")
	for _, answer := range []string{
		"no\n", "\n", "Approve\n", "approved\n", "approve it\n", "aprobado\napprove\n", "\xff\n",
	} {
		check.Equal(t, "after "+answer, resultOf(t, s.Start("demo").Send(answer).Wait(0)).Status, "not_executed")
	}
	check.Equal(t, "the number of drafts", len(s.Drafts()), 0)

	for i, answer := range []string{"approve\n", " \tapprove \r\n", "approve"} {
		p := s.WithProcesses().Start("demo").Send(answer).Finish(0) // so that the path is relative
		result := resultOf(t, p)
		check.Equal(t, "the status", result.Status, "draft_prepared_locally")
		check.Equal(t, "the path", result.Path, filepath.Join("visto-data", "drafts", result.Proposal+".json"))
		check.Contains(t, p.Stderr.String(),
			"prepare_local_draft", `"request_id": "demo-001"`, `"text": "`+result.Text+`"`)
		check.Equal(t, "the number of drafts", len(s.Drafts()), i+1)
		check.Equal(t, "the draft", s.Drafts()[i], `{"request_id":"demo-001","text":"`+result.Text+`"}`)
	}
	s = s.With("VISTO_DATABASE_URL=")
	log := strings.Repeat("proposed rejected ", 7) + strings.Repeat("proposed approved claimed result ", 3)
	s.WantLog(strings.TrimSpace(log))
	check.Equal(t, "the method", s.Records()[1].Method, "terminal")

	for name, want := range map[string]os.FileMode{"": 0o700, "visto.db": 0o600, "visto.key": 0o600} {
		info, err := os.Stat(filepath.Join(s.Folder, "visto-data", name))
		s.OK(err)
		check.Equal(t, "the mode of "+name, info.Mode().Perm(), want)
	}
}

func TestDemoIsCanceledByClosedInputAndByCtrlC(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t).WithProcesses()
	check.Equal(t, "after closed input", resultOf(t, s.Start("demo").Finish(0)).Status, "not_executed")

	p := s.Start("demo")
	p.Expect(`Type "approve"`)
	p.Interrupt()
	check.Equal(t, "after Ctrl-C", resultOf(t, p.Wait(0)).Status, "not_executed")
	check.Equal(t, "the number of drafts", len(s.Drafts()), 0)
	s.WantLog("proposed canceled proposed canceled")
}

func TestDemoRefusesAnUnlistedAction(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t)
	output := s.Start("demo", "--action", "send_refund").Send("approve\n").Finish(1).Output()
	check.Contains(t, output, `"send_refund" is not a listed action`)
	check.Lacks(t, output, "Type")
	check.Equal(t, "the number of drafts", len(s.Drafts()), 0)
	s.WantLog("refused")
}

func TestDemosShareAFolderAndTouchOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t).WithProcesses()
	waiting := s.Start("demo")
	others := []*testkit.Command{s.Start("demo").Send("no\n"), s.Start("demo").Send("approve\n")}
	for _, p := range others {
		p.Finish(0)
	}
	check.Equal(t, "the status", resultOf(t, waiting.Send("approve\n").Finish(0)).Status, "draft_prepared_locally")
	check.Equal(t, "the number of drafts", len(s.Drafts()), 2)
	check.Contains(t, s.Run("audit", "verify"), "10 records")
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t)
	for _, line := range []string{
		"dmeo", "demo extra", "demo --nothing", "demo --lang fr", "audit", "audit nothing", "audit export --format xml",
		"cancel", "cancel --action refund", "cancel 1 --proposer bot", "cancel 1 --scope s", "cancel --proposer=",
		"cancel --proposer bot --action=", "cancel --proposer bot --scope=",
	} {
		p := s.Start(strings.Fields(line)...).Finish(2)
		check.Contains(t, p.Stderr.String(), "--help")
		check.Equal(t, "the output of "+line, p.Stdout.String(), "")
	}
}

func TestInitFromTools(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t).WithProcesses() // init writes into the working folder
	s.Write("tools.json", "\ufeff"+`{"tools": [
		{"type":"function","function":{"name":"no","description":"Line one.\n# \"two\": ñ\u202e","parameters":{
			"type":"object",
			"properties":{
				"a":{"type":"integer","format":"int64","maximum":9007199254740993},
				"b":{"anyOf":[{"nullable":true}],"enum":["007","😀"]}}}}},
		{"name":"bare","input_schema":{"properties":{
			"c":{"type":"string","nullable":true,"pattern":"(?=x)"},
			"d":{"type":"string","default":null}}}},
		{"type":"web_search"}]}`)
	check.Contains(t, s.Start("init", "--from-tools", s.Path("tools.json")).Finish(0).Output(),
		`"properties.a.format"`, `"properties.b.anyOf.0.nullable"`)
	check.Contains(t, s.Run("check"), "no ", "bare", "claimed by the application")
	check.Contains(t, s.Read("visto.yaml"), "9007199254740993", `passthrough: ["web_search"]`)
	check.Contains(t, s.Run("check", "bare", `{"c": null}`), "1 person")
	s.Write("tools.json", `[{"function": {"name": "two words"}}]`)
	check.Contains(t, s.Fail("init", "--from-tools", s.Path("tools.json"), "--config", s.Path("other.yaml")), "tool 1")
}

func TestCheckNamesEveryProblemInOneRun(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t, "HOOK=https://localhost/hook")
	s.Write("visto.yaml", `actions:
  visto_wait: {run: {type: draft}}
  refund: {run: {type: draft}, colour: red}
notify:
  - {type: slack, url_env: HOOK, events: [begun]}
  - {type: pigeon}
`)
	lines := strings.Split(strings.TrimSpace(s.Fail("check")), "\n")
	if len(lines) != 4 {
		t.Fatalf("it said %q; want four problems", lines)
	}
	for i, want := range []string{`:2: "visto_wait"`, `:3: unknown key`, `:5: "events"`, `:6: a notice needs`} {
		check.Contains(t, lines[i], want)
	}
}

func TestAddingANameAgainSaysWhatToRun(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	check.Contains(t, s.Fail("agent", "add", "bot"), "`visto agent token bot`")
	check.Contains(t, s.Fail("user", "add", "ana"), "`visto user token ana`")
	check.Lacks(t, s.Fail("agent", "add", "ana"), "token")
	s.Run("agent", "disable", "bot")
	check.Contains(t, s.Fail("agent", "add", "bot"), "`visto agent enable bot` and then `visto agent token bot`")
}
