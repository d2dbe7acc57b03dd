package auditlog

import (
	"fmt"
	"hash/maphash"
	"iter"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/internal/exactjson"
)

// A Fault is the first place where a log is wrong.
type Fault struct {
	Record int64
	Cause  string
}

func (f *Fault) Error() string { return fmt.Sprintf("record %d: %s", f.Record, f.Cause) }

func faultAt(record int64, format string, args ...any) error {
	return &Fault{Record: record, Cause: fmt.Sprintf(format, args...)}
}

// Verify checks a whole log in constant memory, and returns the head that it reached. The last record must carry a
// checkpoint. The log must also pass through each kept head, which comes from a checkpoint that was stored elsewhere.
func Verify(records iter.Seq2[Record, error], key PublicKey, kept ...Head) (Head, error) {
	head := Start
	signed := Start // This is the head of the latest checkpoint within the log.
	erased := erasures{seed: maphash.MakeSeed()}
	for record, err := range records {
		if err != nil {
			return head, faultAt(head.Size+1, "it cannot be read: %v", err)
		}
		if err := checkRecord(record, head); err != nil {
			return head, err
		}
		head = Head{Size: record.Seq, Hash: record.Hash}
		erased.add(record)
		if slices.ContainsFunc(kept, head.contradicts) {
			return head, faultAt(head.Size,
				"it is not the one in the checkpoint: the log was rewritten here or earlier, or is another log")
		}
		if record.Checkpoint == "" {
			continue
		}
		signed, err = key.Open(record.Checkpoint)
		if err != nil {
			return head, faultAt(head.Size, "its checkpoint is wrong: %v", err)
		}
		if head.contradicts(signed) {
			return head, faultAt(head.Size, "it is not the one that was signed: the log was rewritten here or earlier")
		}
	}
	if err := checkEnd(head, signed, kept); err != nil {
		return head, err
	}
	return head, erased.check()
}

// contradicts reports whether the two heads give different hashes for the same record.
func (h Head) contradicts(other Head) bool { return h.Size == other.Size && h != other }

// checkRecord checks that the record follows head, and that it matches its own hashes.
func checkRecord(record Record, head Head) error {
	seq := head.Size + 1
	if record.Seq != seq {
		return faultAt(seq, "record %d stands in its place: records were removed, added or reordered", record.Seq)
	}
	if !record.IsErased() {
		details, err := exactjson.Canonical(record.Details)
		if err != nil || hashDetails(record.Salt, details) != record.DetailsHash {
			return faultAt(seq, "its details were changed")
		}
	}
	hash, err := hashHeader(head.Hash, record.Header)
	if err != nil || hash != record.Hash {
		return faultAt(seq, "it does not match its hash: it was changed, or the record before it was replaced")
	}
	return nil
}

// checkEnd checks that no records were cut from the end of the log, and that none were added after its checkpoint.
func checkEnd(head, signed Head, kept []Head) error {
	expected := signed.Size
	for _, other := range kept {
		expected = max(expected, other.Size)
	}
	switch {
	case head.Size < expected:
		return faultAt(head.Size+1,
			"it is missing: the log ends at %d, and a checkpoint covers %d records", head.Size, expected)
	case signed == Start && head != Start:
		return faultAt(head.Size+1, "it is missing: the log ends without its checkpoint")
	case signed != head:
		return faultAt(signed.Size+1, "no checkpoint covers it")
	}
	return nil
}

// erasures checks, in constant memory, that the records without details are exactly those that [Erased] events list.
// It adds a hash of each erased record's number, and subtracts a hash of each listed number, so the sum ends at zero
// if the two sets are equal. The seed is random, so whoever altered the log cannot have chosen numbers that cancel out.
type erasures struct {
	seed maphash.Seed
	sum  uint64
	// first is the earliest record that was erased or listed since the sum was last zero.
	first int64
}

func (e *erasures) add(record Record) {
	if record.IsErased() {
		e.count(record.Seq, maphash.Comparable(e.seed, record.Seq))
		return
	}
	if record.Event != Erased {
		return
	}
	var details map[string][]int64
	_ = jsonv2.Unmarshal(record.Details, &details) // A list that cannot be read accounts for no record.
	for _, seq := range details[ErasedRecords] {
		e.count(seq, -maphash.Comparable(e.seed, seq))
	}
}

func (e *erasures) count(seq int64, amount uint64) {
	if e.sum == 0 {
		e.first = seq
	}
	e.sum += amount
}

func (e *erasures) check() error {
	if e.sum == 0 {
		return nil
	}
	return faultAt(e.first, "its details, or a later record's, were erased, and the log does not account for that")
}
