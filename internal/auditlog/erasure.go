package auditlog

import (
	"hash/maphash"

	"github.com/go-json-experiment/json"
)

// ErasedRecords is the detail in which an [Erased] event lists the records that it accounts for.
const ErasedRecords = "records"

// IsErased reports whether retention has removed the record's details.
func (r Record) IsErased() bool { return r.Salt == "" && string(r.Details) == "null" }

// erasures checks, in constant memory, that the records without details are
// exactly those that later events account for. Each side adds up a hash whose
// seed nobody who altered the log could have known.
type erasures struct {
	seed    maphash.Seed
	balance uint64
	// first is the earliest erased record since the two sides last agreed.
	first int64
}

func (e *erasures) add(record Record) {
	if record.IsErased() {
		if e.balance == 0 {
			e.first = record.Seq
		}
		e.balance += maphash.Comparable(e.seed, record.Seq)
	} else if record.Event == Erased {
		var details map[string][]int64
		_ = json.Unmarshal(record.Details, &details) // a list that cannot be read accounts for nothing
		for _, seq := range details[ErasedRecords] {
			if e.balance == 0 {
				e.first = seq
			}
			e.balance -= maphash.Comparable(e.seed, seq)
		}
	}
}

func (e *erasures) fault() error {
	if e.balance == 0 {
		return nil
	}
	return &Fault{e.first, "its details, or a later record's, were erased, and the log does not account for that"}
}
