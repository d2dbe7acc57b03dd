package e2e

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/visto/visto/approval"
)

// A reader types a page's blocks into a copy of the clone. Only the port, the
// provider and its key are changed, and npm's packages are there already.
type reader struct {
	shell
	address, blocks string
}

var fenced = regexp.MustCompile("(?s)```(?:sh|yaml)\n(.*?)```")

func newReader(t *testing.T, page, upstream string) *reader {
	clone, err := filepath.Abs("../..")
	r := &reader{shell: newShell(t), address: freeAddress(t)}
	r.ok(err)
	for _, found := range fenced.FindAllStringSubmatch(shell{t: t, folder: clone}.read(page), -1) {
		r.blocks += found[1] + "\x00"
	}
	settings, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE").Output()
	r.ok(err)
	caches, bin := strings.Split(string(settings), "\n"), t.TempDir()
	r.shell = r.with("GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOPROXY=off", "GOFLAGS=-buildvcs=false "+os.Getenv("GOFLAGS"), "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"),
		"TEST_TELEMETRY_DIR="+os.DevNull, "npm_config_offline=true", "CLONE="+clone, "VISTO_SERVER=http://"+r.address, "MANDAPI_BASE_URL="+upstream)
	r.withPackages()
	r.ok(os.CopyFS(filepath.Join(r.folder, "examples", "openai-app"), os.DirFS(filepath.Join(clone, "examples", "openai-app"))))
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
func (r *reader) next() *process {
	return r.launch(r.prepare("sh", "-ec", strings.NewReplacer(
		"go run ./cmd/visto demo", `go -C "$CLONE" run ./cmd/visto --data "$PWD/visto-data" demo`, "go install", `go -C "$CLONE" install`,
		"visto serve", "exec visto serve --listen "+r.address, "localhost:8470", r.address, "your-key", upstreamKey, "npm install", ": npm install",
	).Replace(r.block())))
}

// approveOne is the person in the inbox.
func (r *reader) approveOne(action string) {
	r.run("user", "add", "approver-1")
	person := r.with("VISTO_TOKEN=" + r.run("user", "token", "approver-1"))
	eventually(r.t, "a proposal", func() bool { return strings.Contains(person.run("list", "--state", string(approval.Pending)), action) })
	person.start("review").answer("PHRASE").finish(0)
}

// afresh stops the service, and leaves nothing of it.
func (r *reader) afresh(service *process) {
	r.ok(service.command.Process.Signal(syscall.SIGTERM))
	service.wait(0)
	r.ok(os.RemoveAll(filepath.Join(r.folder, "visto-data")))
	r.ok(os.RemoveAll(filepath.Join(r.folder, "visto.yaml")))
}

func (r *reader) serveAndPropose() {
	service := r.next()
	service.expect("listening on")
	r.next().finish(0)
	before := len(r.drafts())
	r.approveOne("prepare_local_draft")
	eventually(r.t, "the draft", func() bool { return len(r.drafts()) > before })
	r.afresh(service)
}

func TestTheReadme(t *testing.T) {
	t.Parallel()
	var model model
	upstream := httptest.NewServer(&model)
	defer upstream.Close()
	r := newReader(t, "README.md", upstream.URL)

	wantContains(t, r.next().send("approve\n").finish(0).stdout.String(), `"status":"draft_prepared_locally"`)
	wantEqual(t, "the test command, which is running", r.block(), "scripts/test\n")
	r.next().finish(0)
	r.serveAndPropose()

	model.plays(reply(false, "", "prepare_refund_draft", `{"order": 8841, "amount": 20}`), reply(false, "It is drafted."))
	service := r.next()
	service.expect("The chat proxy is at")
	application := r.next()
	r.approveOne("prepare_refund_draft")
	wantContains(t, application.finish(0).stdout.String(), "[draft] Refund 20 for order 8841", "It is drafted.")
	r.afresh(service)

	r.write("visto.yaml", r.block())
	r.ok(os.Mkdir(filepath.Join(r.folder, "notes"), 0o700))
	wantContains(t, r.run("check"), "MCP files: write_file")
	r.ok(os.Remove(filepath.Join(r.folder, "visto.yaml")))

	model.plays(reply(false, "", "prepare_local_draft", `{"request_id": "R-17"}`), reply(false, "It is drafted."))
	r.shell = r.with("VISTO_SERVER=")
	wantContains(t, r.next().answer("PHRASE").finish(0).stdout.String(), "It is drafted.", `"event":"claimed"`)
}

func TestTheQuickStarts(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"inicio.es.md", "inicio.pt-BR.md"} {
		r := newReader(t, "docs/"+page, "http://127.0.0.1:1")
		wantContains(t, r.next().send("approve\n").finish(0).stdout.String(), `"status":"draft_prepared_locally"`)
		r.serveAndPropose()
	}
}
