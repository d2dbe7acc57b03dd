package identity

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// InvitationLifetime covers a weekend.
const InvitationLifetime = 72 * time.Hour

// An Invitation lets its holder, once, set a password or a passkey and sign in.
type Invitation struct {
	// Name is empty for the first administrator, who chooses their own.
	Name string `json:"name"`
	// Visit lets a demonstration's visitor in without setting either, and again after signing out.
	Visit bool `json:"visit,omitzero"`
}

// Invite returns an invitation's token, and ends the earlier one for that name.
func (d *Directory) Invite(ctx context.Context, by approval.Principal, invitation Invitation) (string, error) {
	token := secret.NewToken(kindInvitation)
	return token, d.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) (err error) {
		account := Account{Kind: approval.KindPerson}
		if invitation.Name != "" {
			if account, err = d.find(ctx, tx.Reader, Person(invitation.Name)); err != nil {
				return err
			}
		}
		if err := cmp.Or(checkEnabled(account), checkLocal(ctx, tx.Reader, account)); err != nil {
			return err
		}
		if err := tx.RemoveCredentials(ctx, account.Name, kindInvitation); err != nil {
			return err
		}
		if err := keep(ctx, tx, kindInvitation, token, account.Name, InvitationLifetime, Invitation{account.Name, invitation.Visit}); err != nil {
			return err
		}
		return record(tx, by, auditlog.Invited, account, auditlog.Details{})
	})
}

// Invitation reads an invitation without using it.
func (d *Directory) Invitation(ctx context.Context, token string) (Invitation, error) {
	return readInvitation(ctx, d.store.Reader, token)
}

func readInvitation(ctx context.Context, from store.Reader, token string) (Invitation, error) {
	_, invitation, err := lookUp[Invitation](ctx, from, kindInvitation, token, ErrBadInvitation)
	if err != nil || invitation.Name != "" {
		return invitation, err
	}
	accounts, err := from.AllAccounts(ctx)
	if slices.ContainsFunc(accounts, func(a Account) bool { return a.Admin }) {
		return invitation, ErrBadInvitation // there is a first administrator already
	}
	return invitation, err
}

// Accept uses an invitation up. Only a visit may go without an enrolment, and
// chosenName counts only for the first administrator.
func (d *Directory) Accept(ctx context.Context, token, chosenName string, enrolment Enrolment) (person approval.Principal, err error) {
	err = d.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		invitation, err := readInvitation(ctx, tx.Reader, token)
		if err != nil {
			return err
		}
		account, err := d.invitee(ctx, tx, invitation, chosenName)
		if err != nil {
			return err
		}
		person = account.Principal(kindInvitation)
		// An invitation is also how someone recovers an account, so others' sessions end.
		if err := tx.RemoveCredentials(ctx, account.Name, kindSession); err != nil {
			return err
		}
		switch {
		case invitation.Visit:
			return nil
		case enrolment == nil:
			return ErrBadInvitation
		}
		if err := tx.RemoveCredential(ctx, secret.Hash(token)); err != nil {
			return err
		}
		return enrolment(ctx, tx, person, account)
	})
	return person, err
}

func (d *Directory) invitee(ctx context.Context, tx *store.AccountTx, invitation Invitation, chosenName string) (Account, error) {
	if invitation.Name != "" {
		account, err := active(ctx, tx.Reader, invitation.Name, ErrBadInvitation)
		if err == nil {
			err = checkLocal(ctx, tx.Reader, account)
		}
		return account, err
	}
	first := Account{Kind: approval.KindPerson, Name: tidyName(chosenName), Admin: true}
	if d.checkName(first.Name) != nil {
		return first, ErrBadName
	}
	return first, d.add(ctx, tx, first.Principal(kindInvitation), first)
}
