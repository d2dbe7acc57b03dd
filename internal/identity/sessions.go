package identity

import (
	"context"
	"errors"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// The lifetimes do not stretch with use.
const (
	SessionLifetime = 12 * time.Hour
	proofLifetime   = 10 * time.Minute
)

type sessionData struct {
	Method string `json:"method"`
}

// StartSession returns the cookie's value for a person who has just been authenticated.
func (d *Directory) StartSession(ctx context.Context, person approval.Principal) (string, error) {
	session := secret.NewToken(kindSession)
	return session, d.write(ctx, Person(person.Name), func(ctx context.Context, tx *store.AccountTx, account Account) error {
		if account.Disabled {
			return ErrNotAdmitted
		}
		if err := keep(ctx, tx, kindSession, session, account.Name, SessionLifetime, sessionData{person.Method}); err != nil {
			return err
		}
		return record(tx, person, auditlog.SignedIn, account, auditlog.Details{})
	})
}

// Session returns who is signed in, or the zero Principal.
func (d *Directory) Session(ctx context.Context, session string) (approval.Principal, error) {
	var account Account
	c, data, err := lookUp[sessionData](ctx, d.store.Reader, kindSession, session, store.ErrNotFound)
	if err == nil {
		account, err = active(ctx, d.store.Reader, c.Account, store.ErrNotFound)
	}
	if errors.Is(err, store.ErrNotFound) {
		return approval.Principal{}, nil
	}
	return account.Principal(data.Method), d.secrets.ScrubError(err)
}

// EndSession signs out. A session that is over already is no error.
func (d *Directory) EndSession(ctx context.Context, session string) error {
	_, _, err := spend[sessionData](ctx, d.store, kindSession, session, store.ErrNotFound)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// NewProof is for a person who has just proved again who they are. The proof
// goes in the page and never in a cookie, so whoever has stolen the session
// does not share in it.
func (d *Directory) NewProof(ctx context.Context, person approval.Principal, session string) (string, error) {
	proof := secret.NewToken(kindProof)
	return proof, d.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		return keep(ctx, tx, kindProof, proof+session, person.Name, proofLifetime, nil)
	})
}

// CheckProof refuses a proof that has expired or was made in another session.
func (d *Directory) CheckProof(ctx context.Context, proof, session string) error {
	_, _, err := lookUp[any](ctx, d.store.Reader, kindProof, proof+session, ErrNeedsProof)
	return err
}
