package auditlog

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/mod/sumdb/note"
)

const (
	keyName          = "visto"
	checkpointLayout = "visto-log-v1\n%d\n%s\n"
)

// A PublicKey checks checkpoints.
type PublicKey struct {
	text     string
	verifier note.Verifier
}

// ParsePublicKey reads what [PublicKey.String] wrote.
func ParsePublicKey(text string) (PublicKey, error) {
	text = strings.TrimSpace(text)
	verifier, err := note.NewVerifier(text)
	if err != nil {
		return PublicKey{}, errors.New(`not a public key, which starts with "visto+"`)
	}
	return PublicKey{text: text, verifier: verifier}, nil
}

func (k PublicKey) String() string { return k.text }

// Read checks a signed note and returns its text.
func (k PublicKey) Read(signed string) (string, error) {
	opened, err := note.Open([]byte(signed), note.VerifierList(k.verifier))
	if _, unverified := errors.AsType[*note.UnverifiedNoteError](err); unverified {
		return "", errors.New("it was signed with another key")
	}
	if _, invalid := errors.AsType[*note.InvalidSignatureError](err); invalid {
		return "", errors.New("its signature does not match its text")
	}
	if err != nil {
		return "", errors.New("it has no signature that can be read")
	}
	// The note package ignores extra signatures and the unused bits of base64. Refusing both means that no byte of a
	// signed note can change unnoticed.
	signature := opened.Sigs[0]
	_, err = base64.StdEncoding.Strict().DecodeString(signature.Base64)
	expected := opened.Text + "\n— " + signature.Name + " " + signature.Base64 + "\n"
	if err != nil || signed != expected {
		return "", errors.New("its signature was changed")
	}
	return opened.Text, nil
}

// Open checks a checkpoint's signature and returns the head that it vouches for.
func (k PublicKey) Open(checkpoint string) (Head, error) {
	text, err := k.Read(checkpoint)
	if err != nil {
		return Head{}, err
	}
	var head Head
	if _, err := fmt.Sscanf(text, checkpointLayout, &head.Size, &head.Hash); err != nil {
		return Head{}, errors.New("it is signed, but is not a checkpoint")
	}
	return head, nil
}

// A Key signs checkpoints.
type Key struct {
	Public PublicKey
	signer note.Signer
	seed   []byte
}

// GenerateKey returns the text of a new private key.
func GenerateKey(random io.Reader) (string, error) {
	private, _, err := note.GenerateKey(random, keyName)
	return private, err
}

// ParseKey reads what [GenerateKey] wrote.
func ParseKey(text string) (Key, error) {
	text = strings.TrimSpace(text)
	signer, err := note.NewSigner(text)
	if err != nil {
		return Key{}, errors.New(`not a signing key, which starts with "PRIVATE+KEY+"`)
	}
	// The note package has checked the form PRIVATE+KEY+name+hash+material, but does not give the public key.
	// Generating a key again from the same seed does.
	material, _ := base64.StdEncoding.DecodeString(strings.SplitN(text, "+", 5)[4])
	seed := material[len(material)-ed25519.SeedSize:]
	_, public, err := note.GenerateKey(bytes.NewReader(seed), signer.Name())
	if err != nil {
		return Key{}, err
	}
	publicKey, err := ParsePublicKey(public)
	if err != nil {
		return Key{}, err
	}
	return Key{Public: publicKey, signer: signer, seed: seed}, nil
}

// Sign returns a checkpoint of the head.
func (k Key) Sign(head Head) (string, error) {
	return k.SignText(fmt.Sprintf(checkpointLayout, head.Size, head.Hash))
}

// SignText returns a signed note. The text's first line says what it is, so
// that one kind of statement cannot pass for another.
func (k Key) SignText(text string) (string, error) {
	signed, err := note.Sign(&note.Note{Text: text}, k.signer)
	return string(signed), err
}

// Derive returns 32 secret bytes for the given purpose. Every node that holds the key computes the same ones.
func (k Key) Derive(purpose string) []byte {
	mac := hmac.New(sha256.New, k.seed)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}
