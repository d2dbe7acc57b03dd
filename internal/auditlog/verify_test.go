package auditlog_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/internal/auditlog"
)

func newKey(t *testing.T, seed string) auditlog.Key {
	t.Helper()
	private, err := auditlog.GenerateKey(strings.NewReader(strings.Repeat(seed, 32)))
	key, parseErr := auditlog.ParseKey(private)
	if err := errors.Join(err, parseErr); err != nil {
		t.Fatal(err)
	}
	return key
}

// chain returns a signed log with a record for each actor.
func chain(t *testing.T, key auditlog.Key, actors ...string) ([]auditlog.Record, auditlog.Head) {
	t.Helper()
	head := auditlog.Start
	var log []auditlog.Record
	for _, actor := range actors {
		subject := auditlog.Subject{Event: auditlog.Approved, Actor: actor}
		entry := auditlog.Entry{Subject: subject, Details: auditlog.Details{"amount": 5}}
		record, err := head.Append(entry, time.Unix(1e9, 0), "salt")
		if err != nil {
			t.Fatal(err)
		}
		log = append(log, record)
	}
	log[len(log)-1].Checkpoint, _ = key.Sign(head)
	return log, head
}

func TestVerifyNamesTheFirstWrongRecord(t *testing.T) {
	key, otherKey := newKey(t, "a"), newKey(t, "b")
	type log = []auditlog.Record
	_, keptAtThree := chain(t, key, "a", "b", "c")
	for name, c := range map[string]struct {
		alter func(log) log
		want  int64
	}{
		"untouched":              {func(l log) log { return l }, 0},
		"details reformatted":    {func(l log) log { l[1].Details = []byte(`{ "amount": 5 }`); return l }, 0},
		"details edited":         {func(l log) log { l[1].Details = []byte(`{"amount":50}`); return l }, 2},
		"details dropped":        {func(l log) log { l[1].Details, l[1].Salt = nil, ""; return l }, 2},
		"actor edited":           {func(l log) log { l[2].Actor = "z"; return l }, 3},
		"time edited":            {func(l log) log { l[0].At = l[0].At[:22] + "1Z"; return l }, 1},
		"reordered":              {func(l log) log { l[1], l[2] = l[2], l[1]; return l }, 2},
		"renumbered":             {func(l log) log { l[1], l[2] = l[2], l[1]; l[1].Seq, l[2].Seq = 2, 3; return l }, 2},
		"one removed":            {func(l log) log { return slices.Delete(l, 1, 2) }, 2},
		"one doubled":            {func(l log) log { return slices.Insert(l, 1, l[0]) }, 2},
		"tail cut":               {func(l log) log { return l[:3] }, 4},
		"emptied":                {func(log) log { return nil }, 1},
		"an older copy":          {func(log) log { l, _ := chain(t, key, "a", "b"); return l }, 3},
		"rewritten with the key": {func(log) log { l, _ := chain(t, key, "a", "z", "c", "d"); return l }, 3},
		"signed by another":      {func(log) log { l, _ := chain(t, otherKey, "a", "b", "c", "z"); return l }, 4},
		"rewritten without the key": {func(l log) log {
			forged, _ := chain(t, otherKey, "a", "b", "c", "z")
			forged[3].Checkpoint = l[3].Checkpoint
			return forged
		}, 4},
		"extended without the key": {func(l log) log {
			forged, _ := chain(t, otherKey, "a", "b", "c", "d", "z")
			forged[4].Checkpoint = l[3].Checkpoint
			return forged
		}, 5},
	} {
		original, _ := chain(t, key, "a", "b", "c", "d")
		_, err := auditlog.Verify(func(yield func(auditlog.Record, error) bool) {
			for _, record := range c.alter(original) {
				if !yield(record, nil) {
					return
				}
			}
		}, key.Public, keptAtThree)
		fault, _ := errors.AsType[*auditlog.Fault](err)
		if (err == nil) != (c.want == 0) || (err != nil && fault.Record != c.want) {
			t.Errorf("%s: %v; want a fault at record %d", name, err, c.want)
		}
	}
}
