package identity

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/assertion"
	"github.com/visto/visto/internal/store"
)

// A session that began with a passkey is still only a cookie, and the record says so.
const methodPasskeySession = "passkey-session"

// BeginSignIn asks for the named person's passkey, or with no name for anyone's.
func (p *Passkeys) BeginSignIn(ctx context.Context, name string) (options any, err error) {
	return p.begin(ctx, name, []byte(rand.Text()), challengeData{Purpose: "sign in"})
}

// FinishSignIn authenticates a person.
func (p *Passkeys) FinishSignIn(r *http.Request, name, response string) (approval.Principal, error) {
	account, _, err := p.finish(r, name, "sign in", response)
	if err == nil && name == "" {
		err = checkLocal(r.Context(), p.store.Reader, account)
	}
	if err != nil {
		return approval.Principal{}, err
	}
	return account.Principal(methodPasskeySession), nil
}

// BeginApproval asks a person to sign their approval of one digest.
func (p *Passkeys) BeginApproval(ctx context.Context, name, digest string) (options any, err error) {
	nonce := rand.Text()
	return p.begin(ctx, name, assertion.Challenge(digest, approval.Approve, nonce), challengeData{"approve " + digest, nonce})
}

// FinishApproval returns the assertion for the gate, which checks it once more.
func (p *Passkeys) FinishApproval(r *http.Request, name, digest, response string) (*approval.Assertion, error) {
	_, signed, err := p.finish(r, name, "approve "+digest, response)
	return signed, err
}

func (p *Passkeys) begin(ctx context.Context, name string, challenge []byte, data challengeData) (any, error) {
	allowed, err := p.descriptors(ctx, name)
	if err != nil {
		return nil, err
	} else if name != "" && len(allowed) == 0 {
		return nil, ErrNoPasskey
	}
	request, session, err := p.party.BeginDiscoverableLogin(webauthn.WithChallenge(challenge), webauthn.WithAllowedCredentials(allowed))
	if err != nil {
		return nil, err
	}
	return request.Response, p.keepChallenge(ctx, session.Challenge, name, data)
}

func (p *Passkeys) finish(r *http.Request, name, purpose, response string) (account Account, signed *approval.Assertion, err error) {
	defer func() {
		if errors.Is(err, ErrBadPasskey) {
			p.logFailure(r, KindPasskey)
		}
	}()
	parsed, err := protocol.ParseCredentialRequestResponseBytes([]byte(response))
	if err != nil || p.party == nil || name == "" && len(parsed.Response.UserHandle) == 0 {
		return account, nil, ErrBadPasskey
	}
	nonce, err := p.spendChallenge(r.Context(), parsed.Response.CollectedClientData.Challenge, name, purpose)
	if err != nil {
		return account, nil, err
	}
	var key passkey
	err = p.store.Write(r.Context(), func(ctx context.Context, tx *store.AccountTx) (err error) {
		var c store.Credential
		if c, key, err = lookUp[passkey](ctx, tx.Reader, KindPasskey, string(parsed.RawID), ErrBadPasskey); err != nil {
			return err
		} else if name != "" && !c.Of(name) {
			return ErrBadPasskey
		}
		if account, err = active(ctx, tx.Reader, c.Account, ErrBadPasskey); err != nil {
			return err
		}
		if key.Credential, err = p.validate(key, parsed); err != nil {
			return err
		}
		return keep(ctx, tx, KindPasskey, string(parsed.RawID), account.Name, 0, key)
	})
	if err != nil {
		return account, nil, err
	}
	raw := parsed.Raw.AssertionResponse
	return account, &approval.Assertion{
		Nonce: nonce, CredentialID: parsed.RawID, PublicKey: key.PublicKey,
		AuthenticatorData: raw.AuthenticatorData, ClientData: raw.ClientDataJSON, Signature: raw.Signature,
	}, nil
}

// validate returns the credential's record with its counter moved on.
func (p *Passkeys) validate(key passkey, parsed *protocol.ParsedCredentialAssertionData) ([]byte, error) {
	var stored webauthn.Credential
	if err := json.Unmarshal(key.Credential, &stored); err != nil {
		return nil, err
	}
	// Password managers change this flag between versions, and Visto decides nothing by it.
	stored.Flags.BackupEligible = parsed.Response.AuthenticatorData.Flags.HasBackupEligible()
	session := webauthn.SessionData{
		Challenge: parsed.Response.CollectedClientData.Challenge, UserID: key.Handle, UserVerification: protocol.VerificationRequired,
	}
	used, err := p.party.ValidateLogin(holder{handle: key.Handle, credentials: []webauthn.Credential{stored}}, session, parsed)
	if err != nil {
		return nil, fmt.Errorf("%w: %.200q", ErrBadPasskey, p.secrets.Scrub(err.Error()))
	} else if used.Authenticator.CloneWarning {
		return nil, fmt.Errorf("%w: its counter has gone back, so it may have been copied", ErrBadPasskey)
	}
	return json.Marshal(used)
}
