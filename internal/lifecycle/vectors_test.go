package lifecycle_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/schema"
)

// Stored data depends on these values, so a failure here is a change of format.
func TestTheDocumentedVectors(t *testing.T) {
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	document, err := os.ReadFile("../../docs/formats.md")
	ok(err)
	documented := func(value string) string {
		t.Helper()
		if !strings.Contains(string(document), value) {
			t.Errorf("docs/formats.md lacks:\n%s", value)
		}
		return value
	}

	source := documented(`{"properties": {"amount": {"default": 19.90}, "order": {}, "note": {}}}`)
	compiled, err := schema.Compile([]byte(source))
	ok(err)
	arguments, err := compiled.Normalize([]byte(documented(`{"order": 9007199254740993, "note": "a\u00f1o\n"}`)))
	ok(err)
	documented(string(arguments))
	definition, err := lifecycle.Define(lifecycle.Definition{Name: "refund", Schema: compiled.JSON, Target: "drafts/"})
	ok(err)
	documented(definition.Hash)

	world := lifecycle.World{
		Now:     time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Actions: map[string]lifecycle.Definition{"refund": definition},
		InForce: map[string]string{"refund": definition.Hash},
		History: lifecycle.History{OpenLimit: 1},
	}
	outcome := lifecycle.Step(lifecycle.Proposal{}, lifecycle.Propose{
		By: bot, ID: "00000000-0000-7000-8000-000000000001", Salt: "SALT",
		Request: approval.Request{Action: "refund", Arguments: arguments, Scope: "customer-17"},
	}, world)
	ok(outcome.Refusal)
	p := outcome.Proposal
	documented(p.Digest)

	head := auditlog.Start
	documented(head.Hash)
	entry := auditlog.Entry{Subject: p.Subject(auditlog.Proposed).By(bot), Details: auditlog.Details{"scope": p.Scope}}
	record, err := head.Append(entry, world.Now, "PEPPER")
	ok(err)
	line, err := exactjson.Marshal(record)
	ok(err)
	documented(string(line))

	private, err := auditlog.GenerateKey(strings.NewReader(strings.Repeat("\x00", 32)))
	ok(err)
	key, err := auditlog.ParseKey(private)
	ok(err)
	checkpoint, err := key.Sign(head)
	ok(err)
	documented(key.Public.String())
	documented(checkpoint)
}
