package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
)

// repairFormat4 is the part of the migration to format 5 that SQL cannot do. Format 4 had two faults, and the log has
// what is needed to mend both:
//
//   - Facts and previous arguments that were an empty JSON value, such as [], were left out of a proposal's body.
//   - A fingerprint went by a number's digits, so that 40.0 was another request than 40.
func repairFormat4(ctx context.Context, tx *sql.Tx) error {
	const query = selectRecords + ` WHERE seq > $1 AND event IN ('proposed', 'revised') ORDER BY seq LIMIT $2`
	for after := int64(0); ; {
		records, err := all(ctx, tx, scanRecord, query, after, recordsPerRead)
		if err != nil || len(records) == 0 {
			return err
		}
		for _, record := range records {
			if err := repairRevision(ctx, tx, record); err != nil {
				return err
			}
			after = record.Seq
		}
	}
}

// A loggedRevision is part of the details of a record that begins a revision.
type loggedRevision struct {
	Arguments json.RawMessage `json:"arguments"`
	Facts     json.RawMessage `json:"facts"`
}

func (r loggedRevision) needsRepair() bool {
	isEmpty := func(value []byte) bool { return slices.Contains([]string{`null`, `""`, `[]`, `{}`}, string(value)) }
	return isEmpty(r.Facts) || isEmpty(r.Arguments) || !bytes.Equal(exactjson.ByValue(r.Arguments), r.Arguments)
}

// repairRevision passes over what is erased or damaged. Neither must keep the rest of the database from opening.
func repairRevision(ctx context.Context, tx *sql.Tx, record auditlog.Record) error {
	var logged loggedRevision
	isReadable := jsonv2.Unmarshal(record.Details, &logged) == nil
	if !isReadable || !logged.needsRepair() {
		return nil
	}
	reader := Reader{decoded: new(decodeCache)}
	p, err := one(ctx, tx, reader.scanProposal, selectProposals+` WHERE id = $1`, record.Proposal)
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged) {
		return nil
	}
	if err != nil {
		return err
	}

	// If the log had been tampered with, the digest would not follow from these facts, and nothing would run.
	switch record.Revision {
	case p.Revision:
		p.Facts = logged.Facts
	case p.Revision - 1:
		p.PreviousArguments, p.PreviousFacts = logged.Arguments, logged.Facts
	}
	if err := addFingerprint(ctx, tx, &p, logged.Arguments); err != nil {
		return err
	}
	body, err := exactjson.EncodeText(&p.Proposal)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE visto_proposals SET body = $2 WHERE seq = $1`, p.seq, body)
	return err
}

// addFingerprint lists a proposal under the fingerprint by value, wherever it is listed under the one by digits.
func addFingerprint(ctx context.Context, tx *sql.Tx, p *storedProposal, arguments []byte) error {
	request := p.Request(arguments)
	byValue := lifecycle.Fingerprint(request)
	byDigits := lifecycle.FingerprintByDigits(request)
	if slices.Contains(p.Fingerprints, byValue) {
		return nil
	}
	p.Fingerprints = append(p.Fingerprints, byValue)

	const query = `INSERT INTO visto_fingerprints (fingerprint, seq)
		SELECT $1, seq FROM visto_fingerprints WHERE fingerprint = $2 AND seq = $3 ON CONFLICT DO NOTHING`
	for _, prefix := range []string{"", rejectedPrefix} {
		if _, err := tx.ExecContext(ctx, query, prefix+byValue, prefix+byDigits, p.seq); err != nil {
			return err
		}
	}
	return nil
}
