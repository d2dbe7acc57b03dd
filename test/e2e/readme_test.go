package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

// A reader types a page's blocks into a copy of the clone. Only the port, the
// provider and its key are changed, and npm's packages are there already.
type reader struct {
	testkit.Shell
	address, blocks string
}

var fenced = regexp.MustCompile("(?s)```(?:sh|yaml)\n(.*?)```")

func newReader(t *testing.T, page, upstream string) *reader {
	clone, err := filepath.Abs("../..")
	r := &reader{Shell: testkit.NewShell(t).WithProcesses(), address: freeAddress(t)}
	r.OK(err)
	for _, found := range fenced.FindAllStringSubmatch(r.In(clone).Read(page), -1) {
		r.blocks += found[1] + "\x00"
	}
	settings, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	r.OK(err)
	caches, bin := strings.Split(string(settings), "\n"), t.TempDir()
	r.Shell = r.With(
		"GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"),
		"GOFLAGS=-buildvcs=false "+os.Getenv("GOFLAGS"), "GOGC="+os.Getenv("GOGC"),
		"GOPROXY=off", "TEST_TELEMETRY_DIR="+os.DevNull, "npm_config_offline=true",
		"CLONE="+clone, "VISTO_SERVER=http://"+r.address, "MANDAPI_BASE_URL="+upstream,
	)
	r.CopyWithPackages()
	const example = "examples/openai-app"
	r.OK(os.CopyFS(r.Path(example), os.DirFS(filepath.Join(clone, example))))
	t.Cleanup(func() {
		if r.blocks != "" && !t.Failed() && !t.Skipped() {
			t.Errorf("%s has blocks that were not run: %q", page, r.blocks)
		}
	})
	return r
}

func (r *reader) block() (text string) {
	text, r.blocks, _ = strings.Cut(r.blocks, "\x00")
	return text
}

// next starts the page's next block.
func (r *reader) next() *testkit.Command {
	block := strings.NewReplacer(
		"go run ./cmd/visto demo", `go -C "$CLONE" run ./cmd/visto --data "$PWD/visto-data" demo`,
		"go install", `go -C "$CLONE" install`,
		"visto serve", "exec visto serve --listen "+r.address,
		"localhost:8470", r.address,
		"your-key", m.ServiceKey,
		"npm install", ": npm install",
	).Replace(r.block())
	return r.Exec("sh", "-ec", block)
}

// approveOne is the person in the inbox.
func (r *reader) approveOne(action string) {
	r.Run("user", "add", "approver-1")
	person := r.With("VISTO_TOKEN=" + r.Run("user", "token", "approver-1"))
	check.Eventually(r.T, "a proposal", func() bool {
		return strings.Contains(person.Run("list", "--state", string(approval.Pending)), action)
	})
	person.Start("review").Answer("PHRASE").Finish(0)
}

// afresh stops the service, and leaves nothing of it.
func (r *reader) afresh(service *testkit.Command) {
	r.OK(service.Cmd.Process.Signal(syscall.SIGTERM))
	service.Wait(0)
	r.OK(os.RemoveAll(r.Path("visto-data")))
	r.OK(os.RemoveAll(r.Path("visto.yaml")))
}

func (r *reader) serveAndPropose() {
	service := r.next()
	service.Expect("listening on")
	r.next().Finish(0)
	before := len(r.Drafts())
	r.approveOne("prepare_local_draft")
	check.Eventually(r.T, "the draft", func() bool { return len(r.Drafts()) > before })
	r.afresh(service)
}

func TestTheReadme(t *testing.T) {
	t.Parallel()
	model := m.StartLenient(t)
	r := newReader(t, "README.md", model.URL)

	check.Contains(t, r.next().Send("approve\n").Finish(0).Stdout.String(), `"status":"draft_prepared_locally"`)
	check.Equal(t, "the test command, which is running", r.block(), "scripts/test\n")
	r.next().Finish(0)
	r.serveAndPropose()

	model.Play(m.Reply(false, "", "prepare_refund_draft", `{"order": 8841, "amount": 20}`),
		m.Reply(false, "It is drafted."))
	service := r.next()
	service.Expect("The chat proxy is at")
	application := r.next()
	r.approveOne("prepare_refund_draft")
	check.Contains(t, application.Finish(0).Stdout.String(), "[draft] Refund 20 for order 8841", "It is drafted.")
	r.afresh(service)

	r.Write("visto.yaml", r.block())
	r.OK(os.Mkdir(r.Path("notes"), 0o700))
	check.Contains(t, r.Run("check"), "MCP files: write_file")
	r.OK(os.Remove(r.Path("visto.yaml")))

	model.Play(m.Reply(false, "", "prepare_local_draft", `{"request_id": "R-17"}`), m.Reply(false, "It is drafted."))
	r.Shell = r.With("VISTO_SERVER=")
	check.Contains(t, r.next().Answer("PHRASE").Finish(0).Stdout.String(), "It is drafted.", `"event":"claimed"`)
}

func TestTheQuickStarts(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"inicio.es.md", "inicio.pt-BR.md"} {
		r := newReader(t, "docs/"+page, "http://127.0.0.1:1")
		check.Contains(t, r.next().Send("approve\n").Finish(0).Stdout.String(), `"status":"draft_prepared_locally"`)
		r.serveAndPropose()
	}
}
