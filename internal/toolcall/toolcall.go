// Package toolcall takes a model's tool calls through the gate, in no wire format.
package toolcall

import (
	"context"
	"log/slog"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// Options are all that a [Broker] holds. None of them can approve a proposal or sign anything.
type Options struct {
	Gate     *visto.Gate
	Memos    store.Memos
	Refusals store.Refusals
	// Report stores the result of a call that was claimed and handed over, perhaps by another node. It supplies the
	// claim token, which is kept nowhere.
	Report func(ctx context.Context, agent approval.Principal, p approval.Proposal, report approval.Report) error
	// Hold is how long a request waits for a decision.
	Hold time.Duration
	// Stopping ends every hold early.
	Stopping context.Context
	Secrets  *secret.Set
	Logger   *slog.Logger
}

// A Broker stands between the gate and the surfaces that a model's calls arrive on.
type Broker struct{ Options }

// New returns a broker.
func New(options Options) *Broker { return &Broker{options} }
