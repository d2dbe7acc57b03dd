package e2e

import (
	"strings"
	"testing"
)

func TestWrongUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, line := range []string{"dmeo", "demo extra", "demo --nothing", "demo --lang fr", "audit", "audit nothing", "audit export --format xml"} {
		p := s.start(strings.Fields(line)...).finish(2)
		wantContains(t, p.stderr.String(), "--help")
		wantEqual(t, "the output of "+line, p.stdout.String(), "")
	}
}
