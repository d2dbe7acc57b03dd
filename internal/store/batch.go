package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A transaction keeps the proposals, records and counts that its writes save,
// and sends each kind to the database together. Its own reads see them.
type batch struct {
	proposals map[string]*held
	changed   []*held
	records   [][]any
	counts    map[countKey]int
	// These have been read once, and cannot change but through this transaction.
	open     map[string]int
	unseen   map[string]bool // fingerprints that the database does not have
	accounts map[string]readAccount
}

// held is a proposal as this transaction has it.
type held struct {
	numbered
	changed, revised bool
}

func newBatch() batch {
	return batch{proposals: map[string]*held{}, counts: map[countKey]int{}, open: map[string]int{}, unseen: map[string]bool{}, accounts: map[string]readAccount{}}
}

// A Hint says what a write is going to read, so that one query can serve a whole batch.
type Hint struct{ Proposal, Fingerprint string }

func (tx *Tx) prefetch(ctx context.Context, jobs []*job) error {
	var ids, fingerprints []string
	for _, j := range jobs {
		if j.Proposal != "" && tx.proposals[j.Proposal] == nil {
			ids = append(ids, j.Proposal)
		} else if j.Fingerprint != "" {
			fingerprints = append(fingerprints, j.Fingerprint)
		}
	}
	if len(ids) > 1 {
		list, args := inList(ids)
		found, err := all(ctx, tx.db, tx.scanProposal, selectProposals+` WHERE id IN `+list, args...)
		if err != nil {
			return err
		}
		for _, p := range found {
			tx.proposals[p.ID] = &held{numbered: p}
		}
	}
	if len(fingerprints) > 1 {
		list, args := inList(fingerprints)
		found, err := all(ctx, tx.db, scanValue[string], `SELECT DISTINCT fingerprint FROM visto_fingerprints WHERE fingerprint IN `+list, args...)
		if err != nil {
			return err
		}
		for _, fingerprint := range fingerprints {
			tx.unseen[fingerprint] = !slices.Contains(found, fingerprint)
		}
	}
	return nil
}

// inList is padded to a power of two, so that there are few queries to prepare.
func inList[Text ~string](values []Text) (list string, args []any) {
	var c conditions
	var params []string
	for i := 0; i < len(values) || i&(i-1) != 0; i++ {
		params = append(params, c.param(string(values[i%len(values)])))
	}
	return "(" + strings.Join(params, ", ") + ")", c.args
}

// flush sends what has been saved, and then any further statements.
func (tx *Tx) flush(ctx context.Context, further ...Statement) error {
	var proposals, fingerprints, texts, counts [][]any
	for _, p := range tx.changed {
		row, err := tx.proposalRow(p.numbered)
		if err != nil {
			return err
		}
		if proposals = append(proposals, row); p.revised {
			fingerprints, texts = append(fingerprints, fingerprintRows(p.numbered)...), append(texts, textRow(p.numbered))
		}
		p.changed, p.revised = false, false
	}
	for key, change := range tx.counts {
		if change != 0 {
			counts = append(counts, []any{key.proposer, string(key.state), key.action, key.audience, change})
		}
	}
	records := tx.records
	tx.changed, tx.records = nil, nil
	clear(tx.counts)
	clear(tx.unseen)
	atOnce := cmp.Or(tx.database.driver.RowsAtOnce, 1)
	return tx.send(ctx, slices.Concat(
		intoProposals.of(proposals, atOnce), intoFingerprints.of(fingerprints, atOnce), intoTexts.of(texts, atOnce),
		intoCounts.of(counts, atOnce), intoLog.of(records, atOnce), further)...)
}

// hasUnsent reports whether a query by this fingerprint would miss something.
func (tx *Tx) hasUnsent(fingerprint string) bool {
	return slices.ContainsFunc(tx.changed, func(p *held) bool { return slices.Contains(p.Fingerprints, fingerprint) })
}
