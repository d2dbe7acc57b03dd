package benchmarks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

const replayedConfig = `actions:
  refund:
    schema: {properties: {order: {type: integer}, note: {type: string}}}
    run: {type: claim}
    approval: {rules: [{when: args.order > 0, required: false}]}
budgets:
  calls: {actions: [refund], per: scope, limit: 1000, within: %s}
`

// BenchmarkReplay measures the command twice at each size: with a budget whose window is a small part of the history,
// and with one whose window holds all of it.
func BenchmarkReplay(b *testing.B) {
	binary, db := build(b), testdb.SQLite(b)
	r := newUnaskedRig(b, db)
	b.ReportMetric(0, "ns/op")
	for _, size := range []int64{10_000, 100_000} {
		r.fillUnasked(size)
		for _, window := range []string{"1s", "1d"} {
			path := filepath.Join(b.TempDir(), "visto.yaml")
			check.OK(b, os.WriteFile(path, fmt.Appendf(nil, replayedConfig, window), 0o600))
			command := exec.CommandContext(b.Context(), binary,
				"check", "--replay", "1d", "--json", "--config", path, "--data", db.Folder)
			var output strings.Builder
			command.Stdout = &output

			start := time.Now()
			check.OK(b, command.Start())
			var peak float64
			for exited := waitInBackground(b, command); len(exited) == 0; time.Sleep(5 * time.Millisecond) {
				peak = max(peak, mebibytes(command.Process.Pid, "VmHWM"))
			}
			check.Contains(b, output.String(), fmt.Sprintf(`"unasked":%d,`, size))
			b.ReportMetric(peak, fmt.Sprintf("MiB-%s@%d", window, size))
			b.ReportMetric(time.Since(start).Seconds(), fmt.Sprintf("s-%s@%d", window, size))
		}
	}
}
