package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

// These tests run the service as a real process, under the operating system's limits.

func proposeMany(s *testkit.Service, by *client.Client, action string, count int) {
	s.T.Helper()
	ctx := s.Context()
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error {
			_, err := by.Propose(ctx, approval.Request{Action: action, Arguments: []byte(`{}`), Scope: strconv.Itoa(i)})
			return err
		})
	}
	s.OK(group.Wait())
}

// startWithPipe starts a node whose standard error nobody reads after its address. The pipe holds only 4 KiB.
func startWithPipe(s *testkit.Service) (pipe *os.File) {
	s.T.Helper()
	pipe, stderr, err := os.Pipe()
	s.OK(err)
	s.T.Cleanup(func() { _ = pipe.Close() })
	defer stderr.Close()
	_, err = unix.FcntlInt(stderr.Fd(), unix.F_SETPIPE_SZ, 4096)
	s.OK(err)
	command := s.Prepare("visto", "serve", "--listen", testkit.AnyPort, "--log-format", "json")
	command.Cmd.Stderr = stderr
	s.Launch(command)
	line, err := bufio.NewReader(pipe).ReadString('\n')
	s.OK(err)
	url := regexp.MustCompile(`http://[\d.:]+`).FindString(line)
	s.Node = &testkit.Node{
		Command: command,
		URL:     url,
		Bot:     client.New(url, s.Tokens["bot"]),
		Ana:     client.New(url, s.Tokens["ana"]),
	}
	return pipe
}

func TestNothingWaitsForTheLogsReader(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	hooks := testkit.NewReceiver(t)
	s.Write("visto.yaml", s.Config+webhook(hooks, ", events: [approved]"))
	// Long names fill the queue with fewer events.
	agent, admin := strings.Repeat("a", 250), strings.Repeat("b", 250)
	agentToken := s.Run("agent", "add", agent)
	s.Run("user", "add", admin, "--admin")
	s.Tokens[admin] = s.Run("user", "token", admin)
	pipe := startWithPipe(s)

	proposeMany(s, client.New(s.URL, agentToken), "hasty", 400)
	s.As(admin).Run("pause")
	check.Contains(t, s.As(admin).Run("cancel", "--proposer", agent), "400")
	s.As(admin).Run("resume")
	ran := s.Approved(s.Propose("update", ticket), approval.Succeeded)
	hooks.Await(1)
	s.Outcome(s.Propose("fleeting", `{}`), approval.Expired)

	// The reader comes back, and learns of the gap.
	var record struct {
		Msg   string
		Count int
	}
	for lines := bufio.NewScanner(pipe); !strings.Contains(record.Msg, "dropped") && lines.Scan(); {
		s.OK(json.Unmarshal(lines.Bytes(), &record))
	}
	if record.Count == 0 {
		t.Errorf("the log ends with %+v; want the number of dropped lines", record)
	}

	// It stalls again, and the service still stops.
	proposeMany(s, client.New(s.URL, agentToken), "hasty", 30)
	s.WantHits(ran)
}

func TestTheServiceOutlivesTheLogsReader(t *testing.T) {
	t.Parallel()
	s := testkit.New(t, testdb.SQLite(t))
	s.OK(startWithPipe(s).Close())
	s.WantHits(s.Approved(s.Propose("update", ticket), approval.Succeeded))
}

func TestABacklogRunsUnderALowLimitOfOpenFiles(t *testing.T) {
	t.Parallel()
	const count, files = 300, 128
	s := testkit.New(t, testdb.SQLite(t))
	s.Shell = s.WithProcesses()
	s.RestartWith(unasked(s.Target))
	s.OK(unix.Prlimit(s.Cmd.Process.Pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: files, Max: files}, nil))
	s.Run("user", "set", "ana", "--admin")
	release := make(chan struct{})
	s.Target.RespondWith(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})

	s.As("ana").Run("pause")
	proposeMany(s, s.Bot, "unasked", count)
	s.As("ana").Run("resume")
	s.Target.Await(32)
	s.AwaitIn(approval.Approved, count-32)
	close(release)
	s.Target.Await(count)
	s.AwaitIn(approval.Succeeded, count)
}

// peakMemory returns the most memory that a running process has had, in MiB.
func peakMemory(s *testkit.Service, process *testkit.Command) int {
	s.T.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Cmd.Process.Pid))
	s.OK(err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	s.OK(err)
	return kibibytes >> 10
}

func hasRaceDetector() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestListingLargeOutputsTakesLittleMemory(t *testing.T) {
	t.Parallel()
	raceDetector := hasRaceDetector()
	count := 120
	if raceDetector {
		// The detector multiplies memory and time, so under it only the paging is checked.
		count = 4
	}
	s := testkit.New(t, testdb.SQLite(t))
	s.Shell = s.WithProcesses()
	output := `"` + strings.Repeat("x", 1_000_000) + `"`
	s.Target.RespondWith(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, output) })
	s.RestartWith(unasked(s.Target))
	if !raceDetector {
		const limit = 512 << 20
		s.OK(unix.Prlimit(s.Cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil))
	}
	var ids []string
	for range count {
		ids = append(ids, s.Outcome(s.Propose("unasked", `{}`), approval.Succeeded).ID)
	}

	page, err := s.Bot.List(s.Context(), approval.Filter{Limit: 500})
	s.OK(err)
	check.Equal(t, "the proposals on a page", len(page.Items), 2)
	check.Contains(t, s.As("bot").Run("list"), ids...)
	var listed approval.Page
	s.OK(json.Unmarshal([]byte(s.As("bot").Run("list", "--json", "--limit", "3")), &listed))
	check.Equal(t, "the listing", fmt.Sprint(len(listed.Items), " of ", listed.Total), fmt.Sprint("3 of ", count))
	check.Equal(t, "the last one", listed.Items[2].ID, ids[2])
	history := browserOf(s, "ana").open("/history")
	entries := evaluate[int](history, `document.querySelectorAll(".entry").length`)
	check.Equal(t, "the entries in the inbox", entries, min(count, 25))

	peak := peakMemory(s, s.Command)
	t.Logf("the service took %d MiB", peak)
	if peak >= 200 && !raceDetector {
		t.Errorf("the service took %d MiB; want under 200", peak)
	}
}
