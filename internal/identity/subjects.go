package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/store"
)

// checkLocal refuses another way in for someone who signs in at the provider,
// so that losing access there means losing it here.
func checkLocal(ctx context.Context, from store.Reader, account Account) error {
	subjects, err := from.Credentials(ctx, account.Name, kindSubject)
	if len(subjects) > 0 {
		return ErrUseProvider
	}
	return err
}

// admit finds or makes the account of whom the provider vouches for, and brings its groups up to date.
func (p *Provider) admit(ctx context.Context, claims map[string]any) (person approval.Principal, err error) {
	text := func(name string) string { value, _ := claims[name].(string); return value }
	subject, groups := p.config.Issuer+" "+text("sub"), p.groupsIn(claims[p.config.GroupsClaim])
	var email string
	if claims["email_verified"] == true || claims["email_verified"] == "true" { // as Cognito and Entra write it
		email = text("email")
	}
	err = p.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		var account Account
		link, err := tx.Credential(ctx, kindSubject, subject)
		if err == nil {
			account, err = active(ctx, tx.Reader, link.Account, ErrNotAdmitted)
		} else if errors.Is(err, store.ErrNotFound) {
			newcomer := Account{Kind: approval.KindPerson, Name: tidyName(cmp.Or(email, text("preferred_username"))), Groups: groups}
			account, err = p.link(ctx, tx, subject, newcomer, email != "")
		}
		if err != nil {
			return err
		}
		changed := p.config.GroupsClaim != "" && !slices.Equal(account.Groups, groups)
		if changed {
			account.Groups = groups
			err = p.save(ctx, tx, account.Principal(methodProvider), "account_changed", account)
		}
		person = account.Principal(methodProvider)
		return err
	})
	return person, err
}

// link takes over an account that was added under a verified email address.
// Anyone else needs a group, since many providers vouch for the whole world.
func (p *Provider) link(ctx context.Context, tx *store.AccountTx, subject string, newcomer Account, verified bool) (Account, error) {
	turnAway := func(why string) error { return fmt.Errorf("%w: %.100q %s", ErrNotAdmitted, newcomer.Name, why) }
	if p.checkName(newcomer.Name) != nil {
		return newcomer, turnAway("is no name for an account, and the provider gives no verified email")
	}
	account, err := tx.Account(ctx, newcomer.Name)
	switch {
	case errors.Is(err, store.ErrNotFound) && len(newcomer.Groups) > 0:
		account, err = newcomer, p.add(ctx, tx, newcomer.Principal(methodProvider), newcomer)
	case errors.Is(err, store.ErrNotFound):
		err = turnAway("has no account, and no group at the provider")
	case err != nil:
	case !verified:
		err = turnAway("has an account, but the provider gives no email_verified to prove that it is theirs")
	case account.Disabled || account.Kind != approval.KindPerson:
		err = turnAway("is disabled, or an agent")
	case checkLocal(ctx, tx.Reader, account) != nil:
		err = turnAway("is linked to another identity, which `visto user unlink` undoes")
	}
	if err == nil {
		err = tx.RemoveCredentials(ctx, account.Name, kindPassword, kindInvitation, kindSession)
	}
	if err == nil {
		err = keep(ctx, tx, kindSubject, subject, account.Name, 0, nil)
	}
	if err == nil {
		err = record(tx, account.Principal(methodProvider), auditlog.ProviderLinked, account, auditlog.Details{"subject": p.secrets.Scrub(subject)})
	}
	return account, err
}

// Unlink lets a person be linked to another identity, or be invited.
func (d *Directory) Unlink(ctx context.Context, by approval.Principal, ref Ref) error {
	return d.write(ctx, ref, func(ctx context.Context, tx *store.AccountTx, account Account) error {
		if err := tx.RemoveCredentials(ctx, account.Name, kindSubject, kindSession); err != nil {
			return err
		}
		return record(tx, by, auditlog.ProviderUnlinked, account, auditlog.Details{})
	})
}

// groupsIn takes a list of names or a single one, and leaves out what no action could name.
func (p *Provider) groupsIn(claim any) []string {
	values, isList := claim.([]any)
	if !isList {
		values = []any{claim}
	}
	var groups []string
	for _, value := range values {
		name, _ := value.(string)
		if one := (Account{Groups: []string{name}}); p.tidy(&one) == nil {
			groups = append(groups, one.Groups...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}
