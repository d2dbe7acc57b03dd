package identity

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/freshstack"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// NewToken returns a further token for an account. Only its hash is kept.
func (d *Directory) NewToken(ctx context.Context, by approval.Principal, ref Ref) (string, error) {
	token := secret.NewToken(string(ref.Kind))
	return token, d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		if err := checkEnabled(account); err != nil {
			return err
		}
		if err := keep(ctx, tx, KindToken, token, account.Name, 0, nil); err != nil {
			return err
		}
		return record(tx, by, auditlog.TokenAdded, account, auditlog.Details{"id": secret.ID(secret.Hash(token))})
	})
}

func checkEnabled(account Account) error {
	if account.Disabled {
		return approval.ErrForbidden.Errorf("%s is disabled: enable the account first", account.Name)
	}
	return nil
}

// Caller authenticates a request's bearer token. Nothing is cached, so a
// revocation holds at once on every node. A valid token is never turned away
// for the failures of others, who may share its address.
func (d *Directory) Caller(r *http.Request) (approval.Principal, error) {
	header := strings.Fields(r.Header.Get("Authorization"))
	if len(header) != 2 || !strings.EqualFold(header[0], "Bearer") {
		return approval.Principal{}, approval.ErrUnauthenticated.Errorf(`send a token in the header "Authorization: Bearer TOKEN"`)
	}
	var account Account
	var err error
	freshstack.Run(func() { account, err = d.store.AccountOf(r.Context(), KindToken, header[1]) })
	if account.Disabled {
		err = store.ErrNotFound
	}
	switch {
	case err == nil:
		return account.Principal(KindToken), nil
	case !errors.Is(err, store.ErrNotFound):
		return approval.Principal{}, d.secrets.ScrubError(err)
	case !d.wrongTokens.Allow(address(r), time.Now()):
		return approval.Principal{}, approval.ErrTooManyRequests.Errorf("more than %d wrong tokens came in a minute: check the token", d.wrongTokens.PerKey)
	}
	if d.logFailure(r, KindToken); !secret.IsToken(header[1]) {
		return approval.Principal{}, approval.ErrUnauthenticated.Errorf("that is not a Visto token: use one from `visto agent add` or `visto user token`")
	}
	return approval.Principal{}, approval.ErrUnauthenticated.Errorf("the token is wrong or revoked, its account is disabled, or it was made in another data folder: ask for a new one")
}
