//go:build unix

package policy_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/visto/visto/approval"
)

// forbidFiles keeps the whole process from opening any file until the test ends, so the test must not be parallel.
func forbidFiles(t *testing.T) {
	t.Helper()
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 0, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
			t.Error(err)
		}
	})
	if _, err := os.ReadFile("zone_test.go"); err == nil {
		t.Fatal("a file can still be read")
	}
}

func TestARuleNamesATimeZoneWithoutZoneFiles(t *testing.T) {
	forbidFiles(t)
	rule := approval.Rule{When: `timestamp(args.at).getHours("Europe/Madrid") == 14`, Quorum: 2}
	for at, want := range map[string]string{"2026-07-01T12:00:00Z": "1", "2026-01-01T12:00:00Z": "0"} {
		if got := match(t, `{"at":"`+at+`"}`, rule); got != want {
			t.Errorf("%s gave %q; want %q", at, got, want)
		}
	}
}
