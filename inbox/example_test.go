package inbox_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/inbox"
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

	mux := http.NewServeMux()
	mux.Handle("/approvals/", inbox.New(gate, inbox.Options{
		Prefix: "/approvals",
		// Return approval.Person(id, groups...) for whoever your own sign-in knows.
		Person: func(*http.Request) (approval.Principal, error) { return approval.Principal{}, nil },
		SignIn: func(next string) string { return "/login?next=" + url.QueryEscape(next) },
	}))

	reply := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/approvals/history", nil)
	mux.ServeHTTP(reply, request)
	fmt.Println(reply.Code, reply.Header().Get("Location"))
	// Output: 303 /login?next=%2Fapprovals%2Fhistory
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
