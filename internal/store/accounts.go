package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/mail"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/secret"
)

// An Account is a person or an agent of the service. Its JSON form is part of the database's format.
type Account struct {
	Kind      approval.Kind `json:"kind"`
	Name      string        `json:"name"`
	Groups    []string      `json:"groups,omitempty"`
	Admin     bool          `json:"admin,omitzero"`
	Auditor   bool          `json:"auditor,omitzero"`
	Actions   []string      `json:"actions,omitempty"`
	Email     string        `json:"email,omitempty"`
	Language  string        `json:"language,omitempty"`
	CreatedAt time.Time     `json:"created_at"`
	Disabled  bool          `json:"disabled,omitzero"`
	// DisabledAt stays when the account is enabled again, so that earlier approvals stay void. It is also set when a
	// person is left with no right but an auditor's.
	DisabledAt time.Time `json:"disabled_at,omitzero"`
	// LeftAt does the same for each group that the person has been taken out of.
	LeftAt map[string]time.Time `json:"left_at,omitempty"`
}

// Principal is the account as a caller, or the zero Principal if it is disabled.
func (a Account) Principal(method string) approval.Principal {
	if a.Disabled {
		return approval.Principal{}
	}
	return approval.Principal{
		Kind:    a.Kind,
		Name:    a.Name,
		Method:  method,
		Groups:  a.Groups,
		Admin:   a.Admin,
		Auditor: a.Auditor,
		Actions: a.Actions,
	}
}

// Address is where a person's notices go: their email, or their name if that is an address, or "".
func (a Account) Address() string {
	address, err := mail.ParseAddress(cmp.Or(a.Email, a.Name))
	if err != nil {
		return ""
	}
	return address.Address
}

// fold gives the form of a name by which accounts are found.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// An accountLookup is the result of looking for an account, which a transaction keeps.
type accountLookup struct {
	account Account
	err     error
}

// Account returns the account with a name, whatever its case, or [ErrNotFound].
func (r Reader) Account(ctx context.Context, name string) (Account, error) {
	name = fold(name)
	if r.tx != nil {
		if earlier, known := r.tx.accounts[name]; known {
			return earlier.account, earlier.err
		}
	}
	account, err := one(ctx, r.db, scanJSON[Account], `SELECT body FROM visto_accounts WHERE folded = $1`, name)
	if r.tx != nil {
		r.tx.accounts[name] = accountLookup{account: account, err: err}
	}
	return account, err
}

// AccountOf returns the account of a credential that does not expire, or [ErrNotFound].
func (r Reader) AccountOf(ctx context.Context, kind, presented string) (Account, error) {
	const query = `SELECT body FROM visto_credentials JOIN visto_accounts ON folded = account
		WHERE hash = $1 AND kind = $2 AND expires_at IS NULL`
	return one(ctx, r.db, scanJSON[Account], query, secret.Hash(presented), kind)
}

// AllAccounts returns every account, by name.
func (r Reader) AllAccounts(ctx context.Context) ([]Account, error) {
	return all(ctx, r.db, scanJSON[Account], `SELECT body FROM visto_accounts ORDER BY folded`)
}

// SaveAccount adds or replaces an account.
func (tx *AccountTx) SaveAccount(ctx context.Context, account Account) error {
	body, err := exactjson.EncodeText(account)
	if err != nil {
		return err
	}
	delete(tx.whole.accounts, fold(account.Name))
	const query = `INSERT INTO visto_accounts (folded, body) VALUES ($1, $2)
		ON CONFLICT (folded) DO UPDATE SET body = $2`
	return tx.whole.exec(ctx, query, fold(account.Name), body)
}

// A Credential stands for something that a caller presents, of which only the hash is stored.
type Credential struct {
	Hash, Kind, Account string
	CreatedAt           time.Time
	// ExpiresAt is zero if the credential lasts until it is removed.
	ExpiresAt time.Time
	Data      []byte
}

// Of reports whether the credential is the named account's.
func (c Credential) Of(name string) bool { return c.Account == fold(name) }

// SaveCredential adds a credential or replaces its data. It also clears out those that have expired.
func (tx *AccountTx) SaveCredential(ctx context.Context, c Credential) error {
	now := tx.Time.UnixMilli()
	if err := tx.whole.exec(ctx, `DELETE FROM visto_credentials WHERE expires_at <= $1`, now); err != nil {
		return err
	}
	const query = `INSERT INTO visto_credentials (hash, kind, account, created_at, expires_at, data)
		VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (hash) DO UPDATE SET data = $6 WHERE visto_credentials.kind = $2 AND visto_credentials.account = $3`
	expiresAt := sql.NullInt64{Int64: c.ExpiresAt.UnixMilli(), Valid: !c.ExpiresAt.IsZero()}
	return tx.whole.exec(ctx, query, c.Hash, c.Kind, fold(c.Account), now, expiresAt, string(c.Data))
}

// RemoveCredential removes the one with a hash.
func (tx *AccountTx) RemoveCredential(ctx context.Context, hash string) error {
	return tx.whole.exec(ctx, `DELETE FROM visto_credentials WHERE hash = $1`, hash)
}

// RemoveCredentials removes those of an account that are of the given kinds.
func (tx *AccountTx) RemoveCredentials(ctx context.Context, account string, kinds ...string) error {
	var c conditions
	c.add("account = " + c.param(fold(account)))
	c.add("kind IN " + list(&c, kinds))
	return tx.whole.exec(ctx, `DELETE FROM visto_credentials`+c.where(), c.args...)
}

//nolint:gosec // This is a query, and holds no credential.
const selectCredentials = `SELECT hash, kind, account, created_at, expires_at, data FROM visto_credentials`

func scanCredential(from row) (Credential, error) {
	var c Credential
	var createdAt int64
	var expiresAt sql.NullInt64
	err := from.Scan(&c.Hash, &c.Kind, &c.Account, &createdAt, &expiresAt, &c.Data)
	c.CreatedAt = fromMilliseconds(createdAt)
	if expiresAt.Valid {
		c.ExpiresAt = fromMilliseconds(expiresAt.Int64)
	}
	return c, err
}

// Credentials returns an account's credentials of one kind, oldest first.
func (r Reader) Credentials(ctx context.Context, account, kind string) ([]Credential, error) {
	const query = selectCredentials + ` WHERE account = $1 AND kind = $2 ORDER BY created_at, hash`
	return all(ctx, r.db, scanCredential, query, fold(account), kind)
}

// Credential returns the one that stands for what was presented. If there is none, or it has expired, the error is
// [ErrNotFound].
func (r Reader) Credential(ctx context.Context, kind, presented string) (Credential, error) {
	const query = selectCredentials + ` WHERE hash = $1 AND kind = $2`
	c, err := one(ctx, r.db, scanCredential, query, secret.Hash(presented), kind)
	if err != nil {
		return Credential{}, err
	}
	if !c.ExpiresAt.IsZero() && !r.Now().Before(c.ExpiresAt) {
		return Credential{}, ErrNotFound
	}
	return c, nil
}

// KindPasskey is the one kind of credential that the gate itself looks at. Its hash is that of the passkey's id, and
// its data has a "public_key".
const KindPasskey = "passkey"

// Passkey returns a person's passkey with an id. The result is false if they have none such.
func (r Reader) Passkey(ctx context.Context, name string, id []byte) (lifecycle.Passkey, bool, error) {
	c, err := r.Credential(ctx, KindPasskey, string(id))
	if errors.Is(err, ErrNotFound) {
		return lifecycle.Passkey{}, false, nil
	}
	if err != nil {
		return lifecycle.Passkey{}, false, err
	}
	if !c.Of(name) {
		return lifecycle.Passkey{}, false, nil
	}
	var data struct {
		PublicKey []byte `json:"public_key"`
	}
	if err := jsonv2.Unmarshal(c.Data, &data); err != nil {
		return lifecycle.Passkey{}, false, err
	}
	return lifecycle.Passkey{Owner: name, CredentialID: id, PublicKey: data.PublicKey}, true, nil
}
