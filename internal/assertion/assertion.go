// Package assertion ties a passkey's signature to one decision on one digest.
// The check needs nothing but the assertion itself, so the gate and an offline check of a receipt always agree.
package assertion

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/visto/visto/approval"
)

// In WebAuthn's authenticator data, one byte of flags follows the hash of the relying party's id.
const (
	flagsOffset   = sha256.Size
	userPresent   = 1 << 0
	userVerified  = 1 << 2
	requiredFlags = userPresent | userVerified
)

// Challenge returns what the passkey signs. The nonce keeps a signature from being used twice.
func Challenge(digest string, verdict approval.Verdict, nonce string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "visto-decision-v1\n%s\n%s\n%s\n", digest, verdict, nonce))
	return sum[:]
}

// Check verifies that a passkey signed the verdict on the digest after verifying its user, and returns the origin of
// the page that asked for the signature. The caller still has to check whose passkey it is.
func Check(a approval.Assertion, digest string, verdict approval.Verdict) (origin string, err error) {
	var client struct {
		Type      string `json:"type"`
		Challenge string `json:"challenge"`
		Origin    string `json:"origin"`
	}
	// These bytes are signed, so they are read strictly: a duplicate key could be read in two ways.
	err = jsonv2.Unmarshal(a.ClientData, &client)
	if err != nil || client.Type != "webauthn.get" {
		return "", errors.New("it is not a WebAuthn assertion")
	}
	if client.Challenge != base64.RawURLEncoding.EncodeToString(Challenge(digest, verdict, a.Nonce)) {
		return "", errors.New("it was made for another proposal, revision or decision")
	}
	if len(a.AuthenticatorData) <= flagsOffset || a.AuthenticatorData[flagsOffset]&requiredFlags != requiredFlags {
		return "", errors.New("the device did not verify its user")
	}
	if !signatureMatches(a) {
		return "", errors.New("it does not match the passkey's public key")
	}
	return client.Origin, nil
}

// signatureMatches reports whether the assertion's public key signed its authenticator data and client data.
func signatureMatches(a approval.Assertion) bool {
	key, err := x509.ParsePKIXPublicKey(a.PublicKey)
	if err != nil {
		return false
	}
	var algorithm x509.SignatureAlgorithm
	switch key.(type) {
	case *ecdsa.PublicKey:
		algorithm = x509.ECDSAWithSHA256
	case *rsa.PublicKey:
		algorithm = x509.SHA256WithRSA
	case ed25519.PublicKey:
		algorithm = x509.PureEd25519
	default:
		return false
	}
	clientHash := sha256.Sum256(a.ClientData)
	signed := slices.Concat(a.AuthenticatorData, clientHash[:])
	// A certificate is the standard library's one way to check a signature with any of these kinds of key.
	certificate := x509.Certificate{PublicKey: key}
	return certificate.CheckSignature(algorithm, signed, a.Signature) == nil
}
