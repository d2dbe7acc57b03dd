package visto_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/inbox"
	"github.com/visto/visto/sqlite"
)

type Reply struct {
	Text string `json:"text" jsonschema:"The text of the reply."`
}

func Example() {
	ctx, folder := context.Background(), temporaryFolder()
	defer os.RemoveAll(folder)

	draft := visto.NewAction("prepare_local_draft", "Prepare a reply draft.",
		func(_ context.Context, call visto.Call[Reply]) (string, error) {
			return "saved", os.WriteFile(filepath.Join(folder, call.ID), []byte(call.Arguments.Text), 0o600)
		})
	gate, err := visto.Open(ctx, sqlite.File(filepath.Join(folder, "visto.db")),
		visto.Config{Actions: []visto.Action{draft}})
	must(err)
	defer gate.Close()

	// Where your signed-in staff decide:
	mux := http.NewServeMux()
	mux.Handle("/approvals/", inbox.New(gate, inbox.Options{Prefix: "/approvals", Person: signedIn}))

	// The model was offered gate.Tools(agent), and made this call.
	agent, name, arguments := approval.Agent("support-bot"), "prepare_local_draft", []byte(`{"text": "Hola"}`)

	// Where you used to run the model's tool call:
	p, err := gate.Propose(ctx, agent, visto.Request{Action: name, Arguments: arguments, Scope: "customer-17"})
	must(err)

	// This is what the inbox does when a person has read the proposal and approves.
	answer := approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
	_, err = gate.Decide(ctx, approval.Person("approver-1"), p.ID, answer)
	must(err)

	p, err = gate.Wait(ctx, agent, p.ID) // p.Message goes back to the model
	must(err)
	fmt.Println(p.Message)
	// Output:
	// Done: prepare_local_draft was approved by a person and ran.
	// Output: "saved"
	// Do not repeat it.
}

// An action without a Run function is performed by whoever proposed it.
func ExampleGate_Claim() {
	ctx, folder := context.Background(), temporaryFolder()
	defer os.RemoveAll(folder)
	closeTicket := visto.Action{Name: "close_ticket", Schema: []byte(`{"properties": {"ticket": {"type": "integer"}}}`)}
	config := visto.Config{Actions: []visto.Action{closeTicket}}
	gate, err := visto.Open(ctx, sqlite.File(filepath.Join(folder, "visto.db")), config)
	must(err)
	defer gate.Close()

	agent := approval.Agent("support-bot")
	p, err := gate.Propose(ctx, agent, visto.Request{Action: "close_ticket", Arguments: []byte(`{"ticket": 41}`)})
	must(err)
	answer := approval.Answer{Verdict: approval.Approve, Digest: p.Digest}
	_, err = gate.Decide(ctx, approval.Person("approver-1"), p.ID, answer)
	must(err)

	claim, err := gate.Claim(ctx, agent, p.ID)
	must(err)
	fmt.Println("closing", string(claim.Arguments))
	p, err = gate.Report(ctx, agent, p.ID, approval.Report{ClaimToken: claim.Token, State: approval.Succeeded})
	must(err)

	_, err = gate.Claim(ctx, agent, p.ID)
	fmt.Println(p.State, errors.Is(err, approval.ErrWrongState))
	// Output:
	// closing {"ticket":41}
	// succeeded true
}

// signedIn stands for the application's own sign-in.
func signedIn(*http.Request) (approval.Principal, error) { return approval.Principal{}, nil }

func temporaryFolder() string {
	folder, err := os.MkdirTemp("", "visto")
	must(err)
	return folder
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
