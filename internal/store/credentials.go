package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
)

// KindPasskey is the one kind of credential that the gate itself looks at.
// Its hash is that of the credential's id, and its data has a "public_key".
const KindPasskey = "passkey"

// A Credential stands for something that a caller presents.
type Credential struct {
	Hash, Kind, Account string
	CreatedAt           time.Time
	ExpiresAt           time.Time // zero if it lasts until it is removed
	Data                []byte
}

// SaveCredential adds a credential or replaces its data, and clears out the expired ones.
func (tx *AccountTx) SaveCredential(ctx context.Context, c Credential) error {
	if err := tx.exec(ctx, `DELETE FROM visto_credentials WHERE expires_at <= $1`, tx.Time.UnixMilli()); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO visto_credentials (hash, kind, account, created_at, expires_at, data) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (hash) DO UPDATE SET data = $6 WHERE visto_credentials.kind = $2 AND visto_credentials.account = $3`,
		c.Hash, c.Kind, fold(c.Account), tx.Time.UnixMilli(), sql.NullInt64{Int64: c.ExpiresAt.UnixMilli(), Valid: !c.ExpiresAt.IsZero()}, string(c.Data))
}

// RemoveCredential removes the one with a hash.
func (tx *AccountTx) RemoveCredential(ctx context.Context, hash string) error {
	return tx.exec(ctx, `DELETE FROM visto_credentials WHERE hash = $1`, hash)
}

// RemoveCredentials removes those of an account that are of the given kinds.
func (tx *AccountTx) RemoveCredentials(ctx context.Context, account string, kinds ...string) error {
	for _, kind := range kinds {
		if err := tx.exec(ctx, `DELETE FROM visto_credentials WHERE account = $1 AND kind = $2`, fold(account), kind); err != nil {
			return err
		}
	}
	return nil
}

const selectCredentials = `SELECT hash, kind, account, created_at, expires_at, data FROM visto_credentials` //nolint:gosec // a query

func scanCredential(from row) (c Credential, err error) {
	var createdAt int64
	var expiresAt sql.NullInt64
	err = from.Scan(&c.Hash, &c.Kind, &c.Account, &createdAt, &expiresAt, &c.Data)
	if c.CreatedAt = fromMilliseconds(createdAt); expiresAt.Valid {
		c.ExpiresAt = fromMilliseconds(expiresAt.Int64)
	}
	return c, err
}

// Credentials returns an account's credentials of one kind, oldest first.
func (r Reader) Credentials(ctx context.Context, account, kind string) ([]Credential, error) {
	return all(ctx, r.db, scanCredential, selectCredentials+` WHERE account = $1 AND kind = $2 ORDER BY created_at, hash`, fold(account), kind)
}

// Credential returns the one that stands for what was presented. If there is
// none, or it has expired, the error is [ErrNotFound].
func (r Reader) Credential(ctx context.Context, kind, presented string) (Credential, error) {
	c, err := one(ctx, r.db, scanCredential, selectCredentials+` WHERE hash = $1 AND kind = $2`, secret.Hash(presented), kind)
	if err != nil || c.ExpiresAt.IsZero() {
		return c, err
	}
	if !r.Now().Before(c.ExpiresAt) {
		err = ErrNotFound
	}
	return c, err
}

// Of reports whether the credential is the named account's.
func (c Credential) Of(name string) bool { return c.Account == fold(name) }

// IsEnrolled reports whether the assertion was made with one of a person's passkeys.
func (r Reader) IsEnrolled(ctx context.Context, name string, assertion approval.Assertion) (bool, error) {
	c, err := r.Credential(ctx, KindPasskey, string(assertion.CredentialID))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	var passkey struct {
		PublicKey []byte `json:"public_key"`
	}
	if err == nil {
		err = json.Unmarshal(c.Data, &passkey)
	}
	return err == nil && c.Of(name) && bytes.Equal(passkey.PublicKey, assertion.PublicKey), err
}
