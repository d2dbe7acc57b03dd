package store

import (
	"cmp"
	"context"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
)

// An Account is a person or an agent of the service. Its JSON form is part of
// the database's format.
type Account struct {
	Kind      approval.Kind `json:"kind"`
	Name      string        `json:"name"`
	Groups    []string      `json:"groups,omitempty"`
	Admin     bool          `json:"admin,omitzero"`
	Actions   []string      `json:"actions,omitempty"`
	Email     string        `json:"email,omitempty"`
	Language  string        `json:"language,omitempty"`
	CreatedAt time.Time     `json:"created_at"`
	Disabled  bool          `json:"disabled,omitzero"`
	// DisabledAt outlasts being enabled again, so that earlier approvals stay void.
	DisabledAt time.Time `json:"disabled_at,omitzero"`
	// LeftAt does the same for each group that the person has been taken out of.
	LeftAt map[string]time.Time `json:"left_at,omitempty"`
}

// Principal is the account as a caller, or the zero Principal if it is disabled.
func (a Account) Principal(method string) approval.Principal {
	if a.Disabled {
		return approval.Principal{}
	}
	return approval.Principal{Kind: a.Kind, Name: a.Name, Method: method, Groups: a.Groups, Admin: a.Admin, Actions: a.Actions}
}

// Address is where a person's notices go: their email, or their name if that is one, or "".
func (a Account) Address() string {
	if address, err := mail.ParseAddress(cmp.Or(a.Email, a.Name)); err == nil {
		return address.Address
	}
	return ""
}

// Since is the account with only the rights that it has held without a break since then.
func (a Account) Since(then time.Time) Account {
	a.Disabled = a.Disabled || !then.After(a.DisabledAt)
	a.Groups = slices.DeleteFunc(slices.Clone(a.Groups), func(group string) bool { return !then.After(a.LeftAt[group]) })
	return a
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func scanJSON[T any](from row) (value T, err error) {
	body, err := scanValue[[]byte](from)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

// Account returns the account with a name, whatever its case, or [ErrNotFound].
func (r Reader) Account(ctx context.Context, name string) (Account, error) {
	name = fold(name)
	if r.tx == nil {
		return one(ctx, r.db, scanJSON[Account], `SELECT body FROM visto_accounts WHERE folded = $1`, name)
	}
	read, known := r.tx.accounts[name]
	if !known {
		read.account, read.err = Reader{db: r.db}.Account(ctx, name)
		r.tx.accounts[name] = read
	}
	return read.account, read.err
}

type readAccount struct {
	account Account
	err     error
}

// AccountOf returns the account of a credential that does not expire, or [ErrNotFound].
func (r Reader) AccountOf(ctx context.Context, kind, presented string) (Account, error) {
	return one(ctx, r.db, scanJSON[Account], `SELECT body FROM visto_credentials JOIN visto_accounts ON folded = account
		WHERE hash = $1 AND kind = $2 AND expires_at IS NULL`, secret.Hash(presented), kind)
}

// AllAccounts returns every account, by name.
func (r Reader) AllAccounts(ctx context.Context) ([]Account, error) {
	return all(ctx, r.db, scanJSON[Account], `SELECT body FROM visto_accounts ORDER BY folded`)
}

// SaveAccount adds or replaces an account.
func (tx *AccountTx) SaveAccount(ctx context.Context, account Account) error {
	body, err := json.Marshal(account)
	if err != nil {
		return err
	}
	delete(tx.tx.accounts, fold(account.Name))
	return tx.exec(ctx, `INSERT INTO visto_accounts (folded, body) VALUES ($1, $2) ON CONFLICT (folded) DO UPDATE SET body = $2`,
		fold(account.Name), string(body))
}
