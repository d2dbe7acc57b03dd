package client_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/httpapi"
	"github.com/visto/visto/sqlite"
)

func Example() {
	// This stands in for `visto serve`.
	folder, err := os.MkdirTemp("", "visto")
	must(err)
	defer os.RemoveAll(folder)
	config := visto.Config{Actions: []visto.Action{{Name: "close_ticket"}}}
	gate, err := visto.Open(context.Background(), sqlite.File(filepath.Join(folder, "visto.db")), config)
	must(err)
	defer gate.Close()
	server := httptest.NewServer(httpapi.New(gate, httpapi.Options{
		Caller: func(*http.Request) (approval.Principal, error) { return approval.Agent("support-bot"), nil },
	}))
	defer server.Close()

	service := client.New(server.URL, "the agent's token")
	request := approval.Request{Action: "close_ticket", Arguments: []byte(`{}`), Scope: "customer-17"}
	p, err := service.Propose(context.Background(), request)
	must(err)

	// A customer is not kept waiting for long. The proposal stays open.
	briefly, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	if later, _ := service.Wait(briefly, p.ID); later.ID != "" {
		p = later
	}
	fmt.Println(p.Message)
	// Output:
	// Not run yet: close_ticket is waiting for a person's decision.
	// Do not say that it is done, and do not propose it again.
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
