package httpapi_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/httpapi"
	"github.com/visto/visto/sqlite"
)

func Example() {
	folder, err := os.MkdirTemp("", "visto")
	must(err)
	defer os.RemoveAll(folder)
	config := visto.Config{Actions: []visto.Action{{Name: "close_ticket"}}}
	gate, err := visto.Open(context.Background(), sqlite.File(filepath.Join(folder, "visto.db")), config)
	must(err)
	defer gate.Close()

	// Build the caller from your own sign-in.
	signedIn := func(*http.Request) (approval.Principal, error) { return approval.Person("approver-1", "support"), nil }
	mux := http.NewServeMux()
	mux.Handle("/visto/", http.StripPrefix("/visto", httpapi.New(gate, httpapi.Options{Caller: signedIn})))

	reply := httptest.NewRecorder()
	const path = "/visto/v1/proposals?state=pending"
	mux.ServeHTTP(reply, httptest.NewRequestWithContext(context.Background(), http.MethodGet, path, nil))
	fmt.Print(reply.Body)
	// Output: {"items":[],"total":0}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
