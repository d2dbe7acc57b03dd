package faultrun

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/testkit/check"
)

var (
	seed      = flag.Uint64("seed", 1, "chooses the requests and the faults; timing still varies")
	proposals = flag.Int("proposals", 300, "on each database")
	kills     = flag.Int("kills", 12, "on each database")
	mutants   = flag.Bool("mutants", false, "also build binaries with faults in them, which the checker must catch")
)

const clients = 16

// gather runs the load, with the faults spread evenly over it.
func gather(t *testing.T, binary string, database *postgres, nodes, proposals, kills int) *evidence {
	e := &evidence{began: time.Now(), histories: map[string]*history{}}
	target := httptest.NewServer(e)
	defer target.Close()
	l := &load{
		cluster:   newCluster(t, binary, target.URL, database, nodes),
		evidence:  e,
		transport: &http.Transport{DisableKeepAlives: true}, // so that Go resends nothing
	}

	numbers := make(chan uint64)
	var players sync.WaitGroup
	for range clients {
		players.Go(func() {
			for number := range numbers {
				l.play(*seed, number)
			}
		})
	}
	defer players.Wait()
	stop := sync.OnceFunc(func() { close(numbers) })
	defer stop()
	random := rand.New(rand.NewPCG(*seed, 0))
	var faults, crashes, cuts int
	for number := range proposals {
		numbers <- uint64(number + 1)
		if number*(kills+1)/proposals <= faults {
			continue
		}
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		faults++
		switch {
		case database != nil && faults%10 == 5:
			database.crash()
			crashes++
		case database != nil && faults%5 == 2:
			database.cutConnections()
			cuts++
		default:
			victim := l.nodes[random.IntN(nodes)]
			victim.kill()
			l.start(victim)
		}
	}
	stop()
	players.Wait()
	l.collect(random)
	t.Logf("%d node kills, %d database crashes, %d cuts of its connections; %s",
		faults-crashes-cuts, crashes, cuts, e.totals())
	return e
}

// collect waits for the runs that were cut short to become unknown, and reads what is stored.
func (l *load) collect(random *rand.Rand) {
	list := func(filter approval.Filter) approval.Page {
		page, err := persist(l, func() (approval.Page, error) {
			return l.as("bot", random).List(l.t.Context(), filter)
		})
		check.OK(l.t, err)
		return page
	}
	unfinishedRuns := func() int {
		approved := list(approval.Filter{State: approval.Approved})
		running := list(approval.Filter{State: approval.Running})
		return approved.Total + running.Total
	}
	for giveUp := time.Now().Add(40 * time.Second); unfinishedRuns() > 0 && time.Now().Before(giveUp); {
		time.Sleep(100 * time.Millisecond)
	}
	for filter := (approval.Filter{Limit: 500}); ; {
		at, page := l.now(), list(filter)
		for _, p := range page.Items {
			l.note(p.ID, func(h *history) { h.final, h.finalAt = p, at })
		}
		filter.Cursor = page.NextCursor
		if filter.Cursor == "" {
			break
		}
	}
	for line := range strings.Lines(l.run("audit", "export")) {
		var record auditlog.Record
		check.OK(l.t, jsonv2.Unmarshal([]byte(line), &record))
		if record.Proposal != "" {
			entry := fmt.Sprint(record.Event, " ", record.Revision, " ", record.Actor)
			l.note(record.Proposal, func(h *history) { h.logged[entry]++ })
		}
	}
	if output, err := l.command("audit", "verify").CombinedOutput(); err != nil {
		l.logFault = string(output)
	}
}

func (e *evidence) totals() string {
	states := map[approval.State]int{}
	var operations, unanswered, hits int
	for _, h := range e.histories {
		states[h.final.State]++
		operations += len(h.operations)
		hits += len(h.hits)
		unanswered += h.unanswered()
	}
	return fmt.Sprintf("%d proposals, %d requests on them, %d unanswered, %d calls at the target, %v",
		len(e.histories), operations, unanswered, hits, states)
}

func (h *history) unanswered() int {
	count := 0
	for _, op := range h.operations {
		if op.code == approval.ErrUnavailable {
			count++
		}
	}
	return count
}

func TestTheGuaranteesHoldUnderFaults(t *testing.T) {
	binary := build(t)
	for name, nodes := range map[string]int{"sqlite": 1, "postgres": 3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var database *postgres
			if name == "postgres" {
				database = newPostgres(t)
			}
			e := gather(t, binary, database, nodes, *proposals, *kills)
			for violation, example := range e.check() {
				t.Errorf("%s: %s", violation, example)
			}
			if len(e.histories) != *proposals {
				t.Errorf("%d requests made %d proposals", *proposals, len(e.histories))
			}
			wantPlantsCaught(t, e)
		})
	}
}

// wantPlantsCaught spoils a real history in each of the ways that the checker is for.
func wantPlantsCaught(t *testing.T, e *evidence) {
	var sound *history
	for _, h := range e.histories {
		if h.action == "two" && h.final.State == approval.Succeeded && h.unanswered() == 0 {
			sound = h
		}
	}
	if sound == nil {
		t.Fatal("nothing ran, so the run shows nothing")
	}
	approves := slices.IndexFunc(sound.operations, func(op operation) bool {
		return op.kind == "approve" && op.code == "" && op.digest == sound.final.Digest
	})
	for _, plant := range []struct {
		violation string
		spoil     func(*history)
	}{
		{unapproved, func(h *history) { h.hits[0].body += " " }},
		{unapproved, func(h *history) { h.operations[approves].code = approval.ErrStaleDigest }},
		{unapproved, func(h *history) { h.hits[0].at = 0 }},
		{twice, func(h *history) { h.hits = append(h.hits, h.hits[0]) }},
		{lost, func(h *history) { h.logged = map[string]int{"proposed 1 bot": 1} }},
		{lost, func(h *history) { h.hits = nil }},
		{lost, func(h *history) { h.reported, h.final.State = true, approval.Unknown }},
		{unfinished, func(h *history) { h.final.State = approval.Running }},
		{nonlinear, func(h *history) {
			h.operations = append(h.operations, operation{kind: "cancel", by: "bot", ret: h.finalAt})
		}},
	} {
		spoiled := *sound
		spoiled.hits, spoiled.operations = slices.Clone(sound.hits), slices.Clone(sound.operations)
		plant.spoil(&spoiled)
		planted := &evidence{histories: map[string]*history{"planted": &spoiled}}
		if planted.check()[plant.violation] == "" {
			t.Errorf("the checker missed that a proposal %s", plant.violation)
		}
	}
}

// Each fault goes in through the compiler's overlay, so the shipped source has no switch for any.
func TestTheCheckerCatchesAFaultyBinary(t *testing.T) {
	if !*mutants {
		t.Skip("it builds six binaries: pass -mutants")
	}
	for violation, replacements := range map[string][]string{
		unapproved: {"internal/lifecycle/step.go", "if digest != s.Digest {", "if false {"},
		twice: {
			"internal/executor/http.go",
			"response, err := sendOnce",
			"if again, _ := h.Request(ctx, call.ID, call.Arguments); call.ID[35] == '0' {\n" +
				"again.Header = request.Header\nsendOnce.RoundTrip(again)\n}\nresponse, err := sendOnce",
		},
		lost: {
			"internal/store/writer.go",
			"commit := func() error {",
			"commit := func() error {\nif s.lastSigned.Size%97 == 96 {\ns.rollBack(ctx)\nreturn nil\n};",
		},
		unfinished: {
			"internal/lifecycle/claim.go", "s.world.Now.Add(definition.Timeout)", "s.world.Now.Add(time.Hour)",
		},
		nonlinear:   {"internal/lifecycle/decide.go", "if hasDecided(s.Decisions, c.By) {", "if false {"},
		unverifying: {"internal/store/log.go", "r.Hash, r.Salt, string", "r.Hash, r.Salt[1:], string"},
	} {
		t.Run(violation, func(t *testing.T) {
			t.Parallel()
			if found := gather(t, build(t, replacements...), nil, 1, 600, 12).check(); found[violation] == "" {
				t.Errorf("the checker found only %.300q", found)
			}
		})
	}
}
