// Package outbound makes the POSTs that Visto sends to an operator's addresses.
package outbound

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// An Endpoint is an address with its credentials, which are optional.
type Endpoint struct {
	URL    string
	Bearer string
	Signer *standardwebhooks.Webhook
}

// NewSigner reads a Standard Webhooks secret.
func NewSigner(secret string) (*standardwebhooks.Webhook, error) {
	const minKeyLength = 24
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < minKeyLength {
		return nil, errors.New("a signing secret is 24 bytes or more in base64, " +
			`such as the output of: echo "whsec_$(openssl rand -base64 32)"`)
	}
	return standardwebhooks.NewWebhookRaw(key)
}

// Request returns a POST of a JSON body, with the endpoint's credentials. A signature covers the id and the body.
func (e Endpoint) Request(ctx context.Context, id string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	header := request.Header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "visto")
	if e.Bearer != "" {
		header.Set("Authorization", "Bearer "+e.Bearer)
	}
	if e.Signer != nil {
		now := time.Now()
		signature, err := e.Signer.Sign(id, now, body)
		if err != nil {
			return nil, err
		}
		header.Set(standardwebhooks.HeaderWebhookID, id)
		header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	}
	return request, nil
}

// IsLocal reports whether an address is on this machine, where nothing needs TLS.
func IsLocal(address *url.URL) bool {
	return address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}
