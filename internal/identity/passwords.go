package identity

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/store"
)

// MinPassword is in characters.
const MinPassword = 12

// A password is stored as Argon2id, with its costs, so that they can be raised.
type password struct {
	Passes uint32 `json:"passes"`
	KiB    uint32 `json:"kib"`
	Salt   string `json:"salt"`
	Key    []byte `json:"key"`
}

func freshPassword() password { return password{Passes: 2, KiB: 19 << 10, Salt: rand.Text()} }

// hashing bounds the memory that a crowd at the sign-in page can take.
var hashing = make(chan struct{}, 2)

func (p password) derive(text string) []byte {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	// A phone and a laptop may compose "ñ" differently.
	return argon2.IDKey([]byte(norm.NFKC.String(text)), []byte(p.Salt), p.Passes, p.KiB, 1, 32)
}

// An Enrolment is a checked password or passkey that an account is about to be given.
type Enrolment func(ctx context.Context, tx *store.AccountTx, by approval.Principal, account Account) error

// NewPassword prepares a password, which replaces the account's earlier one and ends its sessions.
func NewPassword(text string) (Enrolment, error) {
	if utf8.RuneCountInString(text) < MinPassword {
		return nil, ErrWeakPassword
	}
	hashed := freshPassword()
	hashed.Key = hashed.derive(text)
	return func(ctx context.Context, tx *store.AccountTx, by approval.Principal, account Account) error {
		if err := checkLocal(ctx, tx.Reader, account); err != nil {
			return err
		}
		if err := tx.RemoveCredentials(ctx, account.Name, kindPassword, kindSession); err != nil {
			return err
		}
		if err := keep(ctx, tx, kindPassword, rand.Text(), account.Name, 0, hashed); err != nil {
			return err
		}
		return record(tx, by, auditlog.PasswordSet, account, auditlog.Details{})
	}, nil
}

// Enrol gives a person, who has proved again who they are, a password or a passkey.
func (d *Directory) Enrol(ctx context.Context, person approval.Principal, enrolment Enrolment) error {
	return d.write(ctx, Person(person.Name), func(ctx context.Context, tx *store.AccountTx, account Account) error {
		if err := checkEnabled(account); err != nil {
			return err
		}
		return enrolment(ctx, tx, person, account)
	})
}

// CheckPassword authenticates a person. Its answer and its work are the same
// for a wrong password and a name that does not exist.
func (d *Directory) CheckPassword(r *http.Request, name, text string) (approval.Principal, error) {
	ctx := r.Context()
	if name = tidyName(name); d.checkName(name) != nil {
		return approval.Principal{}, ErrWrongPassword
	}
	if !d.guesses.Allow(strings.ToLower(name), time.Now()) {
		return approval.Principal{}, lang.TooManyTries
	}
	account, err := active(ctx, d.store.Reader, name, nil)
	stored, credentialsErr := d.store.Credentials(ctx, name, kindPassword)
	hashed := freshPassword()
	if err = errors.Join(err, credentialsErr); err == nil && len(stored) > 0 {
		err = json.Unmarshal(stored[0].Data, &hashed)
	}
	if err != nil {
		return approval.Principal{}, d.secrets.ScrubError(err)
	}
	if subtle.ConstantTimeCompare(hashed.derive(text), hashed.Key) != 1 || account.Kind != approval.KindPerson {
		d.logFailure(r, kindPassword)
		return approval.Principal{}, ErrWrongPassword
	}
	return account.Principal(kindPassword), nil
}
