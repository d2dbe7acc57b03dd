package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/sqlite"
)

// This file is all that Visto adds.

var agent = approval.Agent("example-assistant")

// openGate lists the assistant's tool as an action.
func openGate(ctx context.Context, folder string) (*visto.Gate, error) {
	action := visto.NewAction("prepare_local_draft", "Prepare a reply draft. Sends nothing.",
		func(_ context.Context, call visto.Call[draft]) (string, error) {
			return saveDraft(folder, call.ID, call.Arguments)
		})
	database := sqlite.File(filepath.Join(folder, "visto.db"))
	return visto.Open(ctx, database, visto.Config{Actions: []visto.Action{action}})
}

type approvals struct {
	gate         *visto.Gate
	conversation string
	in           *bufio.Scanner
	out          io.Writer
}

func newApprovals(gate *visto.Gate, in io.Reader, out io.Writer) approvals {
	return approvals{gate: gate, conversation: rand.Text(), in: bufio.NewScanner(in), out: out}
}

// runTool takes the place of the code that ran the model's call at once.
func (a approvals) runTool(ctx context.Context, name string, arguments json.RawMessage) (string, error) {
	p, err := a.gate.Propose(ctx, agent, visto.Request{Action: name, Arguments: arguments, Scope: a.conversation})
	if err != nil {
		return "", err // The error says what is wrong with the call, and can go to the model.
	}
	if p.State == approval.Pending {
		if err := a.ask(ctx, p); err != nil {
			return "", err
		}
	}
	p, err = a.gate.Wait(ctx, agent, p.ID)
	return p.Message, err
}

// ask asks the person at the terminal. A real application shows its own screen here, behind its own sign-in.
func (a approvals) ask(ctx context.Context, p approval.Proposal) error {
	phrase := "approve " + strings.TrimPrefix(p.Digest, "sha256:")[:6]
	fmt.Fprintf(a.out, "%s %s\n", p.Action, approval.Visible(string(p.Arguments)))
	fmt.Fprintf(a.out, "Type %q to approve; anything else rejects: ", phrase)
	if !a.in.Scan() {
		_, err := a.gate.Cancel(ctx, agent, p.ID, "nobody answered")
		return err
	}
	answer := approval.Answer{Verdict: approval.Reject, Digest: p.Digest}
	if strings.TrimSpace(a.in.Text()) == phrase {
		answer.Verdict = approval.Approve
	}
	person := approval.Principal{Kind: approval.KindPerson, Name: "operator", Method: "terminal"}
	_, err := a.gate.Decide(ctx, person, p.ID, answer)
	return err
}
