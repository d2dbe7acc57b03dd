package store

import (
	"context"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
)

// A Tx is a write in progress. No other write, on any node, runs meanwhile.
//
// It keeps in memory the proposals, log records and counts that its writes save, and sends each kind to the database
// together before the commit. Its own reads see them.
type Tx struct {
	Reader
	// Time is read from the clock after the lock was taken, and after the write was asked for.
	Time time.Time

	writing     *connection
	head        auditlog.Head
	pauses      []approval.Pause
	actionsHash string

	// These wait to be sent.
	changed []*txProposal
	records [][]any
	counts  map[countKey]int
	sums    sums

	// These have been read once. Nothing but this transaction can change them while it holds the lock.
	proposals       map[string]*txProposal
	openCounts      map[string]int
	newFingerprints map[string]bool
	accounts        map[string]accountLookup

	// These are for those who are told after the commit.
	touched []string
	events  []Event
	erased  bool
}

// A txProposal is a proposal as this transaction has it.
type txProposal struct {
	storedProposal
	// changed means that its row has to be sent, and the rest say what has to go with it.
	changed, newArguments, newFingerprints, newText bool
}

func newTx(reader Reader, writing *connection) *Tx {
	tx := &Tx{
		Reader:          reader,
		writing:         writing,
		counts:          map[countKey]int{},
		sums:            newSums(),
		proposals:       map[string]*txProposal{},
		openCounts:      map[string]int{},
		newFingerprints: map[string]bool{},
		accounts:        map[string]accountLookup{},
	}
	tx.db = writing
	tx.tx = tx
	return tx
}

func (tx *Tx) exec(ctx context.Context, query string, args ...any) error {
	_, err := tx.writing.ExecContext(ctx, query, args...)
	return err
}

// send runs statements in order, and stops at the first error.
func (tx *Tx) send(ctx context.Context, statements ...Statement) error {
	if tx.database.driver.Pipeline != nil && len(statements) > 1 {
		return tx.database.driver.Pipeline(ctx, tx.writing.conn, statements)
	}
	return execAll(ctx, tx.writing, statements)
}

// A Hint says what a write is going to read, so that one query can serve a whole batch. It changes no result.
type Hint struct{ Proposal, Fingerprint string }

// readAhead reads the clock and all that the jobs have hinted at, in one round trip. The clock is read afresh, so that
// no job goes by a time from before it was asked for.
func (tx *Tx) readAhead(ctx context.Context, jobs []*job) error {
	var ids, fingerprints []string
	for _, j := range jobs {
		if j.Proposal != "" && tx.proposals[j.Proposal] == nil {
			ids = append(ids, j.Proposal)
		} else if j.Fingerprint != "" {
			fingerprints = append(fingerprints, j.Fingerprint, unaskedPrefix+j.Fingerprint)
		}
	}
	var queries []Statement
	if len(ids) > 0 {
		queries = append(queries, tx.proposalsQuery(ids))
	}
	if len(fingerprints) > 0 {
		queries = append(queries, tx.fingerprintsQuery(fingerprints))
	}

	tx.Time = tx.Now()
	if clock := tx.database.driver.Clock; clock != "" {
		setTime := func(from row) (err error) {
			tx.Time, err = tx.scanClock(from)
			return err
		}
		queries = append(queries, Statement{SQL: clock, EachRow: setTime})
	}
	return tx.send(ctx, queries...)
}

func (tx *Tx) proposalsQuery(ids []string) Statement {
	var c conditions
	c.add("id IN " + list(&c, ids))
	keep := func(from row) error {
		p, err := tx.scanUnlessDamaged(from)
		if err != nil || p.ID == "" {
			return err
		}
		tx.proposals[p.ID] = &txProposal{storedProposal: p}
		return nil
	}
	return Statement{SQL: selectProposals + c.where(), Args: c.args, EachRow: keep}
}

// fingerprintsQuery leaves marked as new those that the database does not have, which is nearly all of them.
func (tx *Tx) fingerprintsQuery(fingerprints []string) Statement {
	for _, fingerprint := range fingerprints {
		tx.newFingerprints[fingerprint] = true
	}
	var c conditions
	c.add("fingerprint IN " + list(&c, fingerprints))
	unmark := func(from row) error {
		fingerprint, err := scanValue[string](from)
		delete(tx.newFingerprints, fingerprint)
		return err
	}
	query := `SELECT DISTINCT fingerprint FROM visto_fingerprints` + c.where()
	return Statement{SQL: query, Args: c.args, EachRow: unmark}
}

// flush sends what has been saved, and then any further statements.
func (tx *Tx) flush(ctx context.Context, further ...Statement) error {
	var proposals, fingerprints, texts [][]any
	for _, p := range tx.changed {
		row, err := tx.proposalRow(p)
		if err != nil {
			return err
		}
		proposals = append(proposals, row)
		if p.newFingerprints {
			fingerprints = append(fingerprints, fingerprintRows(p.storedProposal)...)
		}
		if p.newText {
			texts = append(texts, textRow(p.storedProposal))
		}
		*p = txProposal{storedProposal: p.storedProposal}
	}
	driver := tx.database.driver
	sums, err := tx.sums.drain(ctx, tx.db, driver)
	if err != nil {
		return err
	}
	statements := slices.Concat(
		intoProposals.statements(proposals, driver),
		intoFingerprints.statements(fingerprints, driver),
		intoTexts.statements(texts, driver),
		intoCounts.statements(countRows(tx.counts), driver),
		sums,
		intoLog.statements(tx.records, driver),
		further,
	)
	tx.changed = nil
	tx.records = nil
	clear(tx.counts)
	clear(tx.newFingerprints)
	return tx.send(ctx, statements...)
}
