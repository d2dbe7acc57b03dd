package identity

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncose"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

const challengeLifetime = 5 * time.Minute

// These are the algorithms that package assertion can check offline.
var algorithms = []protocol.CredentialParameter{
	{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgES256},
	{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgEdDSA},
	{Type: protocol.PublicKeyCredentialType, Algorithm: webauthncose.AlgRS256},
}

// Passkeys runs the WebAuthn ceremonies. Each has a Begin, whose options go to
// the browser, and a Finish, which takes its response. The library would accept
// a replay, so every challenge is stored with its purpose and spent on first sight.
type Passkeys struct {
	*Directory
	origin string
	party  *webauthn.WebAuthn
}

// Passkeys returns the ceremonies for the service at publicURL. Browsers offer
// them only on a host name, and only over HTTPS or on localhost.
func (d *Directory) Passkeys(publicURL *url.URL) *Passkeys {
	host := strings.ToLower(publicURL.Hostname())
	if net.ParseIP(host) != nil || publicURL.Scheme != "https" && host != "localhost" {
		return &Passkeys{Directory: d}
	}
	origin := publicURL.Scheme + "://" + strings.TrimSuffix(strings.ToLower(publicURL.Host), map[string]string{"http": ":80", "https": ":443"}[publicURL.Scheme])
	party, err := webauthn.New(&webauthn.Config{
		RPID: host, RPDisplayName: "Visto", RPOrigins: []string{origin},
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			ResidentKey: protocol.ResidentKeyRequirementRequired, RequireResidentKey: new(true), UserVerification: protocol.VerificationRequired,
		},
	})
	if err != nil {
		return &Passkeys{Directory: d}
	}
	return &Passkeys{d, origin, party}
}

// PasskeyOrigin is the one at which passkeys work, or "" if there is none.
func (p *Passkeys) PasskeyOrigin() string { return p.origin }

// passkey is what is stored of one.
type passkey struct {
	PublicKey  []byte          `json:"public_key"` // PKIX
	Handle     []byte          `json:"handle"`
	Credential json.RawMessage `json:"credential"` // the library's own record
}

// holder is a webauthn.User. Each passkey has a random handle of its own.
type holder struct {
	name        string
	handle      []byte
	credentials []webauthn.Credential
}

func (h holder) WebAuthnID() []byte                         { return h.handle }
func (h holder) WebAuthnName() string                       { return h.name }
func (h holder) WebAuthnDisplayName() string                { return h.name }
func (h holder) WebAuthnCredentials() []webauthn.Credential { return h.credentials }

type challengeData struct {
	Purpose string `json:"purpose"`
	Nonce   string `json:"nonce"`
}

func (p *Passkeys) keepChallenge(ctx context.Context, challenge, name string, data challengeData) error {
	return p.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		return keep(ctx, tx, kindChallenge, challenge, name, challengeLifetime, data)
	})
}

// spendChallenge returns the nonce of a challenge that was given to that name for that purpose.
func (p *Passkeys) spendChallenge(ctx context.Context, challenge, name, purpose string) (string, error) {
	c, data, err := spend[challengeData](ctx, p.store, kindChallenge, challenge, ErrBadPasskey)
	if err == nil && (!c.Of(name) || data.Purpose != purpose) {
		err = ErrBadPasskey
	}
	return data.Nonce, err
}

func (p *Passkeys) descriptors(ctx context.Context, name string) (descriptors []protocol.CredentialDescriptor, err error) {
	if p.party == nil {
		return nil, ErrNoPasskeysHere
	}
	stored, err := p.store.Credentials(ctx, name, KindPasskey)
	for _, c := range stored {
		var key passkey
		var credential webauthn.Credential
		if err := errors.Join(json.Unmarshal(c.Data, &key), json.Unmarshal(key.Credential, &credential)); err != nil {
			return nil, err
		}
		descriptors = append(descriptors, credential.Descriptor())
	}
	return descriptors, err
}

// BeginEnrolment is for someone with an invitation or a fresh proof.
func (p *Passkeys) BeginEnrolment(ctx context.Context, name string) (options any, err error) {
	if name = tidyName(name); p.checkName(name) != nil {
		return nil, ErrBadName
	}
	existing, err := p.descriptors(ctx, name)
	if err != nil {
		return nil, err
	}
	handle := rand.Text()
	creation, session, err := p.party.BeginRegistration(holder{name: name, handle: []byte(handle)},
		webauthn.WithExclusions(existing), webauthn.WithCredentialParameters(algorithms))
	if err != nil {
		return nil, err
	}
	return creation.Response, p.keepChallenge(ctx, session.Challenge, name, challengeData{"enrol", handle})
}

// FinishEnrolment checks a new passkey.
func (p *Passkeys) FinishEnrolment(r *http.Request, name, response string) (Enrolment, error) {
	parsed, err := protocol.ParseCredentialCreationResponseBytes([]byte(response))
	if err != nil || p.party == nil {
		return nil, ErrBadPasskey
	}
	challenge := parsed.Response.CollectedClientData.Challenge
	handle, err := p.spendChallenge(r.Context(), challenge, tidyName(name), "enrol")
	if err != nil {
		return nil, err
	}
	session := webauthn.SessionData{Challenge: challenge, UserID: []byte(handle), UserVerification: protocol.VerificationRequired, CredParams: algorithms}
	credential, err := p.party.CreateCredential(holder{handle: session.UserID}, session, parsed)
	if err != nil {
		return nil, ErrBadPasskey
	}
	publicKey, _ := pem.Decode([]byte(webauthncose.DisplayPublicKey(credential.PublicKey)))
	encoded, err := json.Marshal(credential)
	if publicKey == nil || err != nil {
		return nil, ErrBadPasskey
	}
	return func(ctx context.Context, tx *store.AccountTx, by approval.Principal, account Account) error {
		id := string(credential.ID)
		if _, err := tx.Credential(ctx, KindPasskey, id); !errors.Is(err, store.ErrNotFound) {
			return errors.Join(ErrBadPasskey, err)
		}
		if err := keep(ctx, tx, KindPasskey, id, account.Name, 0, passkey{publicKey.Bytes, session.UserID, encoded}); err != nil {
			return err
		}
		return record(tx, by, auditlog.PasskeyAdded, account, auditlog.Details{"id": secret.ID(secret.Hash(id)), "public_key": publicKey.Bytes})
	}, nil
}
