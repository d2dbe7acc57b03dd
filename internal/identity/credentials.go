package identity

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// The kinds of credential.
const (
	KindToken   = "token"
	KindPasskey = store.KindPasskey

	kindPassword   = "password"
	kindSession    = "session"
	kindProof      = "proof"
	kindInvitation = "invitation"
	kindChallenge  = "challenge"
	kindFlow       = "flow"    // a sign-in that is under way at the identity provider
	kindSubject    = "subject" // who a person is there
)

// revocable leaves out the subject, so that a disabled person cannot come back under a new name.
var revocable = []string{KindToken, KindPasskey, kindPassword, kindSession, kindProof, kindInvitation, kindChallenge}

// The ways in which someone who is signing in is turned away.
const (
	ErrWrongPassword  lang.Refusal = "wrong_password"
	ErrWeakPassword   lang.Refusal = "weak_password"
	ErrBadName        lang.Refusal = "bad_name"
	ErrBadInvitation  lang.Refusal = "bad_invitation"
	ErrBadPasskey     lang.Refusal = "bad_passkey"
	ErrNoPasskey      lang.Refusal = "no_passkey"
	ErrNoPasskeysHere lang.Refusal = "no_passkeys_here"
	ErrLastWayIn      lang.Refusal = "last_way_in"
	ErrNeedsProof     lang.Refusal = "needs_proof"
	ErrUseProvider    lang.Refusal = "use_provider"
	ErrProviderFailed lang.Refusal = "provider_failed"
	ErrNotAdmitted    lang.Refusal = "not_admitted"
)

// A Credential is what may be shown of a token or a passkey.
type Credential struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"created_at"`
}

// keep stores the hash of what will be presented. A zero lifetime is for good.
func keep(ctx context.Context, tx *store.AccountTx, kind, presented, account string, lifetime time.Duration, data any) error {
	c := store.Credential{Hash: secret.Hash(presented), Kind: kind, Account: account}
	if lifetime > 0 {
		c.ExpiresAt = tx.Time.Add(lifetime)
	}
	var err error
	if c.Data, err = json.Marshal(data); err != nil {
		return err
	}
	return tx.SaveCredential(ctx, c)
}

// lookUp returns a credential and its data, or the refusal if there is none.
func lookUp[Data any](ctx context.Context, from store.Reader, kind, presented string, refusal error) (c store.Credential, data Data, err error) {
	if c, err = from.Credential(ctx, kind, presented); err == nil {
		err = json.Unmarshal(c.Data, &data)
	} else if errors.Is(err, store.ErrNotFound) {
		err = refusal
	}
	return c, data, err
}

// spend is lookUp for what works once. It is gone even if what follows fails.
func spend[Data any](ctx context.Context, s store.Accounts, kind, presented string, refusal error) (c store.Credential, data Data, err error) {
	if _, _, err := lookUp[Data](ctx, s.Reader, kind, presented, refusal); err != nil {
		return c, data, err // strangers do not get to hold up the writer
	}
	err = s.Write(ctx, func(ctx context.Context, tx *store.AccountTx) (err error) {
		if c, data, err = lookUp[Data](ctx, tx.Reader, kind, presented, refusal); err != nil {
			return err
		}
		return tx.RemoveCredential(ctx, c.Hash)
	})
	return c, data, err
}

// active returns an account that is not disabled, or the refusal.
func active(ctx context.Context, from store.Reader, name string, refusal error) (Account, error) {
	account, err := from.Account(ctx, name)
	if errors.Is(err, store.ErrNotFound) || err == nil && account.Disabled {
		return Account{}, refusal
	}
	return account, err
}

// Credentials lists an account's tokens or passkeys, oldest first.
func (d *Directory) Credentials(ctx context.Context, ref Ref, kind string) ([]Credential, error) {
	stored, err := d.store.Credentials(ctx, ref.Name, kind)
	listed := make([]Credential, len(stored))
	for i, credential := range stored {
		listed[i] = Credential{secret.ID(credential.Hash), credential.CreatedAt}
	}
	return listed, err
}

// Revoke removes the account's token or passkey with an id or, if id is empty, all of that kind.
func (d *Directory) Revoke(ctx context.Context, by approval.Principal, ref Ref, kind, id string) error {
	return d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		credentials, err := tx.Credentials(ctx, account.Name, kind)
		if err != nil {
			return err
		}
		credentials = slices.DeleteFunc(credentials, func(c store.Credential) bool { return id != "" && secret.ID(c.Hash) != id })
		if len(credentials) == 0 && id != "" {
			return approval.ErrNotFound.Errorf("%s has no %s with that id", account.Name, kind)
		}
		for _, credential := range credentials {
			if err := tx.RemoveCredential(ctx, credential.Hash); err != nil {
				return err
			}
			if err := record(tx, by, auditlog.Event(kind+"_revoked"), account, auditlog.Details{"id": secret.ID(credential.Hash)}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Ways are how a person can prove who they are.
type Ways struct{ Password, Passkey, Provider bool }

// Ways returns those of the named person.
func (d *Directory) Ways(ctx context.Context, name string) (ways Ways, err error) {
	for kind, has := range map[string]*bool{kindPassword: &ways.Password, KindPasskey: &ways.Passkey, kindSubject: &ways.Provider} {
		credentials, err := d.store.Credentials(ctx, name, kind)
		if err != nil {
			return ways, err
		}
		*has = len(credentials) > 0
	}
	return ways, nil
}
