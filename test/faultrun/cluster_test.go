package faultrun

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/visto/visto/internal/testkit/check"
)

const configuration = `
actions:
  one: {schema: &any {additionalProperties: true}, run: &post {type: http, url: "TARGET", timeout: 2s}}
  two: {schema: *any, run: *post, approval: {quorum: 2}}
  claimed: {schema: *any, run: {type: claim, timeout: 2s}}
`

var quorums = map[string]int{"one": 1, "two": 2, "claimed": 1}

// build makes the shipped binary, or one in which some source text is replaced.
func build(t *testing.T, replacements ...string) string {
	folder, overlay := t.TempDir(), map[string]string{}
	for i := 0; i < len(replacements); i += 3 {
		path, err := filepath.Abs(filepath.Join("../..", replacements[i]))
		check.OK(t, err)
		from := path
		if overlay[path] != "" {
			from = overlay[path]
		}
		source, err := os.ReadFile(from)
		check.OK(t, err)
		if !strings.Contains(string(source), replacements[i+1]) {
			t.Fatalf("%s no longer has %q", path, replacements[i+1])
		}
		overlay[path] = filepath.Join(folder, fmt.Sprint(i, ".go"))
		faulty := strings.Replace(string(source), replacements[i+1], replacements[i+2], 1)
		check.OK(t, os.WriteFile(overlay[path], []byte(faulty), 0o600))
	}
	encoded, err := json.Marshal(map[string]any{"Replace": overlay})
	check.OK(t, err)
	overlayFile := filepath.Join(folder, "overlay.json")
	check.OK(t, os.WriteFile(overlayFile, encoded, 0o600))
	binary := filepath.Join(folder, "visto")
	command := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlayFile, "-o", binary, "../../cmd/visto")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// A cluster is the processes under test.
type cluster struct {
	t              *testing.T
	binary, folder string
	database       *postgres // nil for SQLite
	nodes          []*node
	tokens         map[string]string
}

type node struct {
	url     atomic.Pointer[string]
	process *exec.Cmd
}

func newCluster(t *testing.T, binary, target string, database *postgres, size int) *cluster {
	c := &cluster{t: t, binary: binary, folder: t.TempDir(), database: database, tokens: map[string]string{}}
	config := strings.Replace(configuration, "TARGET", target, 1)
	check.OK(t, os.WriteFile(filepath.Join(c.folder, "visto.yaml"), []byte(config), 0o600))
	c.tokens["bot"] = c.run("agent", "add", "bot")
	for _, name := range people {
		c.run("user", "add", name)
		c.tokens[name] = c.run("user", "token", name)
	}
	for range size {
		n := &node{}
		c.nodes = append(c.nodes, n)
		c.start(n)
		t.Cleanup(n.kill)
	}
	return c
}

func (c *cluster) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(c.t.Context(), c.binary, args...)
	command.Dir = c.folder
	command.Env = []string{"GORACE=atexit_sleep_ms=0"} // or the race detector sleeps for a second at each exit
	if c.database != nil {
		command.Env = append(command.Env, "VISTO_DATABASE_URL="+c.database.url)
	}
	return command
}

func (c *cluster) run(args ...string) string {
	output, err := c.command(args...).Output()
	check.OK(c.t, err)
	return strings.TrimSpace(string(output))
}

// start does what a supervisor would: nothing but start it again until it stays up.
func (c *cluster) start(n *node) {
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		greeting := &greeting{address: make(chan string, 1)}
		n.process = c.command("serve", "--listen", "127.0.0.1:0")
		n.process.Stderr = greeting
		check.OK(c.t, n.process.Start())
		select {
		case url := <-greeting.address:
			n.url.Store(&url)
			return
		case <-time.After(10 * time.Second):
			n.kill()
			if time.Now().After(giveUp) {
				c.t.Fatalf("a node does not start: %s", greeting.text)
			}
		}
	}
}

type greeting struct {
	text    string
	address chan string
	found   bool
}

func (g *greeting) Write(data []byte) (int, error) {
	if !g.found {
		g.text += string(data)
		_, rest, _ := strings.Cut(g.text, "listening on ")
		if url, _, found := strings.Cut(rest, ","); found {
			g.found = true
			g.address <- url
		}
	}
	return len(data), nil
}

func (n *node) kill() { _, _ = n.process.Process.Kill(), n.process.Wait() }

// postgres is a server of the run's own, since it is crashed.
type postgres struct {
	t              *testing.T
	bin, home, url string
}

func newPostgres(t *testing.T) *postgres {
	p := &postgres{t: t, bin: os.Getenv("VISTO_TEST_POSTGRES_BIN")}
	if p.bin == "" && os.Getenv("CI") != "" {
		t.Fatal("CI needs PostgreSQL's programs: run scripts/test")
	} else if p.bin == "" {
		t.Skip("no PostgreSQL: run scripts/test")
	}
	var err error
	p.home, err = os.MkdirTemp("/tmp", "visto-faults.") //nolint:usetesting // a socket's path has to be short
	check.OK(t, err)
	if os.Geteuid() == 0 {
		check.OK(t, exec.CommandContext(t.Context(), "chown", "nobody", p.home).Run())
	}
	p.url = "postgres://visto@/postgres?host=" + p.home
	p.control("initdb", "--username", "visto", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync")
	p.start()
	t.Cleanup(func() { p.control("pg_ctl", "stop", "--mode", "immediate"); _ = os.RemoveAll(p.home) })
	return p
}

func (p *postgres) control(program string, args ...string) {
	words := append([]string{filepath.Join(p.bin, program), "--pgdata", p.home + "/data"}, args...)
	if os.Geteuid() == 0 {
		words = append([]string{"runuser", "-u", "nobody", "--"}, words...)
	}
	command := exec.CommandContext(context.WithoutCancel(p.t.Context()), words[0], words[1:]...)
	command.Dir = "/"
	if output, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (p *postgres) start() {
	options := "-c listen_addresses= -c unix_socket_directories=" + p.home
	p.control("pg_ctl", "start", "--wait", "--log", p.home+"/log", "--options", options)
}

// crash skips the shutdown checkpoint, so the restart recovers from the write-ahead log.
func (p *postgres) crash() {
	p.control("pg_ctl", "stop", "--mode", "immediate")
	p.start()
}

func (p *postgres) cutConnections() {
	conn, err := pgx.Connect(p.t.Context(), p.url)
	check.OK(p.t, err)
	defer conn.Close(p.t.Context())
	_, err = conn.Exec(p.t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`)
	check.OK(p.t, err)
}
