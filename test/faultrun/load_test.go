package faultrun

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
)

var people = []string{"first", "second", "third"}

// An operation is one request, as its client saw it.
type operation struct {
	kind, by string
	// revision and digest are those that the client had been shown.
	revision  int
	digest    string
	call, ret int64
	// code is "" if it was acknowledged, and unavailable if nobody knows.
	code approval.Code
}

type hit struct {
	digest, body string
	at           int64
}

// A history is all that was seen of one proposal from outside.
type history struct {
	action     string
	operations []operation
	shown      map[string]string // arguments, by digest
	hits       []hit
	// reshown is set if one digest came with two texts, and reported if a result was acknowledged.
	reshown, reported bool
	final             approval.Proposal
	finalAt           int64
	logged            map[string]int // "event revision actor"
}

type evidence struct {
	mu        sync.Mutex
	began     time.Time
	histories map[string]*history
	logFault  string
}

func (e *evidence) now() int64 { return int64(time.Since(e.began)) }

func (e *evidence) note(id string, add func(*history)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.histories[id] == nil {
		e.histories[id] = &history{shown: map[string]string{}, logged: map[string]int{}}
	}
	add(e.histories[id])
}

func (e *evidence) noteHit(id, digest, body string) {
	at := e.now()
	e.note(id, func(h *history) { h.hits = append(h.hits, hit{digest: digest, body: body, at: at}) })
}

// ServeHTTP is the target. It answers slowly, so that kills fall in mid-action.
func (e *evidence) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err == nil {
		e.noteHit(r.Header.Get("Idempotency-Key"), r.Header.Get("Visto-Digest"), string(body))
		time.Sleep(20 * time.Millisecond)
	}
}

type load struct {
	*cluster
	*evidence
	transport *http.Transport
}

func (l *load) as(name string, random *rand.Rand) *client.Client {
	c := client.New(*l.nodes[random.IntN(len(l.nodes))].url.Load(), l.tokens[name])
	c.Transport = l.transport
	return c
}

func codeOf(err error) approval.Code {
	if refusal, ok := errors.AsType[*approval.Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return approval.ErrUnavailable
	}
	return ""
}

// persist repeats what is safe to repeat until some node answers.
func persist[T any](l *load, try func() (T, error)) (T, error) {
	for giveUp := time.Now().Add(2 * time.Minute); ; time.Sleep(25 * time.Millisecond) {
		value, err := try()
		if codeOf(err) != approval.ErrUnavailable || time.Now().After(giveUp) || l.t.Context().Err() != nil {
			return value, err
		}
	}
}

// play makes one proposal, on which three clients then act at once.
func (l *load) play(seed, number uint64) {
	random := rand.New(rand.NewPCG(seed, number))
	request := approval.Request{
		Action:         []string{"one", "two", "claimed"}[random.IntN(3)],
		Arguments:      fmt.Appendf(nil, `{"n":%d}`, number),
		IdempotencyKey: fmt.Sprint(number),
	}
	p, err := persist(l, func() (approval.Proposal, error) {
		return l.as("bot", random).Propose(l.t.Context(), request)
	})
	if err != nil {
		l.t.Errorf("proposal %d: %v", number, err)
		return
	}
	l.note(p.ID, func(h *history) { h.action, h.shown[p.Digest] = p.Action, string(p.Arguments) })
	var actors sync.WaitGroup
	for i := range uint64(3) {
		actors.Go(func() {
			random, seen := rand.New(rand.NewPCG(seed+1+i, number)), p
			for range 2 {
				seen = l.act(random, seen)
			}
		})
	}
	actors.Wait()
	l.finish(random, p)
}

func (l *load) act(random *rand.Rand, p approval.Proposal) approval.Proposal {
	kind, by := "approve", people[random.IntN(len(people))]
	roll := random.IntN(100)
	switch {
	case roll < 12:
		kind, by = "revise", "bot"
	case roll < 16:
		kind = "reject"
	case roll < 20:
		kind, by = "cancel", "bot"
	case roll < 45 && p.Claimable:
		kind, by = "claim", "bot"
	}
	return l.do(random, kind, by, p)
}

// do returns the proposal as the client now believes it to be.
func (l *load) do(random *rand.Rand, kind, by string, p approval.Proposal) approval.Proposal {
	ctx, service := l.t.Context(), l.as(by, random)
	op := operation{kind: kind, by: by, revision: p.Revision, digest: p.Digest, call: l.now()}
	var next approval.Proposal
	var claim approval.Claim
	var err error
	switch kind {
	case "revise":
		next, err = service.Revise(ctx, p.ID, p.Digest, fmt.Appendf(nil, `{"n":%d.50}`, random.Uint64()))
	case "cancel":
		next, err = service.Cancel(ctx, p.ID, "")
	case "claim":
		claim, err = service.Claim(ctx, p.ID)
	default:
		next, err = service.Decide(ctx, p.ID, approval.Answer{Verdict: approval.Verdict(kind), Digest: p.Digest})
	}
	op.ret = l.now()
	op.code = codeOf(err)
	if op.code == approval.ErrUnavailable {
		op.ret = math.MaxInt64
		time.Sleep(25 * time.Millisecond)
	}
	if kind == "claim" && err == nil {
		l.noteHit(p.ID, claim.Digest, string(claim.Arguments))
		report := approval.Report{ClaimToken: claim.Token, State: approval.Succeeded}
		_, err := l.as("bot", random).Report(ctx, p.ID, report)
		l.note(p.ID, func(h *history) { h.reported = h.reported || err == nil })
	} else if op.code == approval.ErrStaleDigest {
		next, _ = service.Get(ctx, p.ID)
	}
	l.note(p.ID, func(h *history) {
		earlier, seen := h.shown[next.Digest]
		h.reshown = h.reshown || seen && earlier != string(next.Arguments)
		h.operations, h.shown[next.Digest] = append(h.operations, op), string(next.Arguments)
	})
	if next.ID == "" {
		return p
	}
	return next
}

// finish leaves nothing waiting for a client. What waits for the gate is left to it.
func (l *load) finish(random *rand.Rand, p approval.Proposal) {
	id := p.ID
	_, _ = persist(l, func() (any, error) {
		p, err := l.as("bot", random).Get(l.t.Context(), id)
		switch {
		case err != nil:
			return nil, err
		case p.State == approval.Pending:
			l.do(random, "cancel", "bot", p)
		case p.State == approval.Approved && p.Claimable:
			l.do(random, "claim", "bot", p)
		default:
			return nil, nil
		}
		return nil, approval.ErrUnavailable.Errorf("not yet")
	})
}
