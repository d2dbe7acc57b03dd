package store

import (
	"context"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
)

// This file finds the earlier proposals that a request repeats: by its fingerprint, or by its idempotency key.

const (
	// rejectedPrefix makes the second key under which a proposal is listed once it is rejected.
	rejectedPrefix = "rejected "
	// unaskedPrefix makes the key of a proposal that needed nobody. It is kept apart, since it stands for no request.
	unaskedPrefix = "unasked "
)

var intoFingerprints = &insertion{
	into:       `visto_fingerprints (fingerprint, seq)`,
	onConflict: `ON CONFLICT DO NOTHING`,
}

func fingerprintRows(p storedProposal) [][]any {
	prefix := ""
	if !p.NeedsPerson() && !p.Proxied {
		if p.MatchedAt.IsZero() {
			// Its action has no rule and no budget, so no repeat of it will be put to a person either.
			return nil
		}
		prefix = unaskedPrefix
	}
	var rows [][]any
	for _, fingerprint := range p.Fingerprints {
		rows = append(rows, []any{prefix + fingerprint, p.seq})
		if p.State == approval.Rejected {
			rows = append(rows, []any{rejectedPrefix + fingerprint, p.seq})
		}
	}
	return rows
}

// SameRequests returns those of the proposals with a fingerprint that can bear on a new request: the newest open ones,
// the last to be rejected, and the last to end in each other way. They are in the order of [lifecycle.History]. The
// work grows with the number of those that are open, and not with the number of times that the request has been made.
func (tx *Tx) SameRequests(ctx context.Context, fingerprint string) ([]lifecycle.Earlier, error) {
	hasFingerprint := func(p *txProposal) bool { return slices.Contains(p.Fingerprints, fingerprint) }
	if slices.ContainsFunc(tx.changed, hasFingerprint) {
		// The query would miss what has not been sent yet.
		if err := tx.flush(ctx); err != nil {
			return nil, err
		}
	}
	found, err := tx.listedUnder(ctx, fingerprint)
	if err != nil {
		return nil, err
	}
	if len(found) > 0 {
		rejected, err := tx.listedUnder(ctx, rejectedPrefix+fingerprint)
		if err != nil {
			return nil, err
		}
		found = append(found, rejected...)
	}
	unasked, err := tx.listedUnder(ctx, unaskedPrefix+fingerprint)
	if err != nil {
		return nil, err
	}
	var same []lifecycle.Earlier
	for _, listed := range found {
		same = append(same, listed.Earlier)
	}
	for _, listed := range unasked {
		listed.OnlyWarns = true
		same = append(same, listed.Earlier)
	}
	return same, nil
}

// A listedProposal is a row of the index of fingerprints.
type listedProposal struct {
	lifecycle.Earlier
	seq int64
}

const listedPerRead = 32

// listedUnder reads the index from its newest row back, as far as a proposal that is still under way. It removes the
// rows that can no longer matter as it passes them, so that no later request has to read them again.
func (tx *Tx) listedUnder(ctx context.Context, key string) ([]listedProposal, error) {
	if tx.newFingerprints[key] {
		return nil, nil
	}
	const query = `SELECT f.seq, id, state, definition, coalesce(ended_at, 0), coalesce(deadline, 0),
			CASE WHEN state = 'unknown' OR state = 'pending' AND deadline <= $4 THEN body ELSE '' END
		FROM visto_fingerprints f JOIN visto_proposals p ON p.seq = f.seq
		WHERE fingerprint = $1 AND f.seq <= $2 ORDER BY f.seq DESC LIMIT $3`
	isUnderWay := func(p listedProposal) bool { return p.IsUnderWay(tx.Time) }

	var kept []listedProposal
	for upTo := tx.head.Size; ; {
		page, err := all(ctx, tx.db, scanListed, query, key, upTo, listedPerRead, tx.Time.UnixMilli())
		if err != nil {
			return nil, err
		}
		kept, err = tx.dropSuperseded(ctx, key, append(kept, page...))
		if err != nil {
			return nil, err
		}
		if len(page) < listedPerRead || slices.ContainsFunc(page, isUnderWay) {
			return kept, nil
		}
		upTo = page[len(page)-1].seq - 1
	}
}

// dropSuperseded keeps the open proposals, and of the others the last to reach each state.
func (tx *Tx) dropSuperseded(ctx context.Context, key string, listed []listedProposal) ([]listedProposal, error) {
	last := map[approval.State]listedProposal{}
	for _, p := range listed {
		if other, seen := last[p.State]; !seen || p.EndedAt.After(other.EndedAt) {
			last[p.State] = p
		}
	}
	var kept []listedProposal
	var removals []Statement
	for _, p := range listed {
		if p.State.Open() || last[p.State].seq == p.seq {
			kept = append(kept, p)
		} else {
			removals = append(removals, unlist(key, p.seq))
		}
	}
	return kept, tx.send(ctx, removals...)
}

func unlist(key string, seq int64) Statement {
	return Statement{SQL: `DELETE FROM visto_fingerprints WHERE fingerprint = $1 AND seq = $2`, Args: []any{key, seq}}
}

// A listedBody is the little of a proposal's body that its other columns do not tell.
type listedBody struct {
	Quorum    int       `json:"quorum"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

func scanListed(from row) (listedProposal, error) {
	var p listedProposal
	var endedAt, deadline int64
	var encoded []byte
	if err := from.Scan(&p.seq, &p.ID, &p.State, &p.Definition, &endedAt, &deadline, &encoded); err != nil {
		return listedProposal{}, err
	}
	p.EndedAt = fromMilliseconds(endedAt)
	p.Deadline = fromMilliseconds(deadline)

	// A damaged body is passed over. An unknown proposal then still keeps the request from being made again.
	var body listedBody
	hasBody := len(encoded) > 0 && jsonv2.Unmarshal(encoded, &body) == nil
	if hasBody && p.State == approval.Pending {
		// The deadline that has come may be only the time to escalate.
		p.Deadline = body.ExpiresAt
	}
	if hasBody && p.State == approval.Unknown && body.Quorum == 0 {
		p.UnaskedAt = body.CreatedAt
	}
	return p, nil
}

// A KeyUse is what an idempotency key stands for: a proposal, and the [Store.RequestHash] that the key came with.
type KeyUse struct{ Proposal, Request string }

// KeyUse returns that of a proposer's idempotency key, or [ErrNotFound].
func (r Reader) KeyUse(ctx context.Context, by approval.Principal, key string) (KeyUse, error) {
	var use KeyUse
	const query = `SELECT proposal, request FROM visto_idempotency_keys WHERE proposer = $1 AND key_hash = $2`
	scan := scanInto(&use.Proposal, &use.Request)
	_, err := one(ctx, r.db, scan, query, proposerKey(by.Kind, by.Name), secret.Hash(key))
	return use, err
}

// SaveKeyUse ties an idempotency key to a proposal. It is never removed, so even a very late retry starts nothing.
func (tx *Tx) SaveKeyUse(ctx context.Context, by approval.Principal, key string, use KeyUse) error {
	const query = `INSERT INTO visto_idempotency_keys (proposer, key_hash, proposal, request) VALUES ($1, $2, $3, $4)`
	return tx.exec(ctx, query, proposerKey(by.Kind, by.Name), secret.Hash(key), use.Proposal, use.Request)
}
