// Package auditlog defines the hash-chained log and checks it. It does no I/O.
// The format is specified in docs/formats.md.
package auditlog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/visto/visto/approval"
)

// TimeLayout is how a record writes its time.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// Subject says what happened, to what and by whom. It stays in the chain for
// good, so it never holds a customer's or a model's text.
type Subject struct {
	Event     Event          `json:"event"`
	Proposal  string         `json:"proposal,omitempty"`
	Action    string         `json:"action,omitempty"`
	Revision  int            `json:"revision,omitzero"`
	Digest    string         `json:"digest,omitempty"`
	State     approval.State `json:"state,omitempty"`
	Actor     string         `json:"actor,omitempty"`
	ActorKind approval.Kind  `json:"actor_kind,omitempty"`
	Method    string         `json:"method,omitempty"`
}

// By returns the subject with its actor filled in.
func (s Subject) By(actor approval.Principal) Subject {
	s.Actor, s.ActorKind, s.Method = actor.Name, actor.Kind, actor.Method
	return s
}

// Details are the texts of an event. The chain holds only their salted hash.
type Details map[string]any

// An Entry is something to be recorded.
type Entry struct {
	Subject
	Details Details
}

// Header is the part of a record that its hash covers.
type Header struct {
	Seq int64  `json:"seq"`
	At  string `json:"at"`
	Subject
	DetailsHash string `json:"details_hash"`
}

// A Record is an entry in its place in the chain.
type Record struct {
	Header
	Details json.RawMessage `json:"details"`
	Salt    string          `json:"salt"`
	Hash    string          `json:"hash"`
	// Checkpoint is set on the last record of an export.
	Checkpoint string `json:"checkpoint,omitempty"`
}

// Head is the end of a log: how many records it has, and the last one's hash.
type Head struct {
	Size int64
	Hash string
}

// Start is the head of an empty log.
var Start = Head{Hash: Sum([]byte("visto-log-v1"))}

// Append returns the record that follows the head, and moves the head on to it.
func (h *Head) Append(entry Entry, at time.Time, salt string) (Record, error) {
	details, err := entry.Details.canonical()
	if err != nil {
		return Record{}, err
	}
	record := Record{Details: details, Salt: salt, Header: Header{
		Seq: h.Size + 1, At: at.UTC().Format(TimeLayout), Subject: entry.Subject, DetailsHash: hashDetails(salt, details),
	}}
	if record.Hash, err = hashHeader(h.Hash, record.Header); err != nil {
		return Record{}, err
	}
	*h = Head{Size: record.Seq, Hash: record.Hash}
	return record, nil
}

func hashDetails(salt string, canonical []byte) string {
	return Sum(append([]byte(salt+"\n"), canonical...))
}

func hashHeader(previous string, header Header) (string, error) {
	hashed, err := header.appendCanonical(append(append(make([]byte, 0, 512), previous...), '\n'))
	return Sum(hashed), err
}

// Sum is SHA-256 in the form that Visto writes every hash.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}
