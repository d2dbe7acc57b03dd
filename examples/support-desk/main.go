// Support-desk is a small ticket application with an assistant, and Visto's
// inbox mounted in it. Its only effects are on its own tickets, in memory.
//
// With MANDAPI_API_KEY set the assistant is a real model, and otherwise a script.
// MANDAPI_MODEL and MANDAPI_BASE_URL choose which. Of the staff, "lead" may also pause.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/inbox"
	"github.com/visto/visto/sqlite"
)

func main() {
	port := flag.Int("port", 8480, "the port on this machine")
	flag.Parse()
	if err := serve(fmt.Sprintf("127.0.0.1:%d", *port)); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}

func serve(address string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	folder, err := os.MkdirTemp("", "support-desk-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	desk, err := openDesk(ctx, sqlite.File(filepath.Join(folder, "visto.db")), chooseModel())
	if err != nil {
		return err
	}
	defer desk.gate.Close()

	server := &http.Server{Addr: address, Handler: desk.routes(), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	fmt.Printf("The desk is at http://%s, with %s.\n", address, desk.model.name)
	return server.ListenAndServe()
}

type desk struct {
	tickets *tickets
	gate    *visto.Gate
	model   model

	// talking lets one conversation go on at a time, so that news does not land in the middle of a turn.
	talking sync.Mutex
	// told has the state that the model last heard of, for each proposal. It is guarded by talking.
	told map[string]approval.State
}

func openDesk(ctx context.Context, database visto.Database, model model) (*desk, error) {
	tickets := newTickets()
	gate, err := visto.Open(ctx, database, visto.Config{Actions: tickets.actions()})
	if err != nil {
		return nil, err
	}
	d := &desk{tickets: tickets, gate: gate, model: model, told: map[string]approval.State{}}
	go d.followOutcomes(ctx)
	return d, nil
}

func (d *desk) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", d.showTickets)
	mux.HandleFunc("POST /sign-in", signIn)
	mux.HandleFunc("POST /tickets/{id}/messages", d.takeMessage)
	mux.HandleFunc("POST /tickets/{id}/order", d.changeOrder)
	mux.Handle("/approvals/", inbox.New(d.gate, inbox.Options{
		Prefix: "/approvals",
		Person: signedIn,
		SignIn: func(string) string { return "/" },
	}))
	return http.NewCrossOriginProtection().Handler(mux)
}

//go:embed tickets.gohtml
var ticketsSource string

var (
	ticketsPage = template.Must(template.New("").Parse(ticketsSource))
	staff       = []string{"staff-1", "staff-2", "lead"}
	statuses    = []string{"lost", "damaged", "delivered"}
)

// signIn believes whoever asks, which is why this program listens only on this
// machine. A real application has its own sign-in here.
func signIn(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // The cookie cannot be Secure, since there is no TLS on loopback.
		Name:     "staff",
		Value:    formValue(w, r, "name"),
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	})
	http.Redirect(w, r, "/approvals/", http.StatusSeeOther)
}

// signedIn tells the inbox who is asking. The zero Principal means that nobody is signed in.
func signedIn(r *http.Request) (approval.Principal, error) {
	var person approval.Principal
	cookie, err := r.Cookie("staff")
	if err == nil && slices.Contains(staff, cookie.Value) {
		person = approval.Person(cookie.Value, "support")
		person.Admin = cookie.Value == "lead"
	}
	return person, nil
}

func formValue(w http.ResponseWriter, r *http.Request, name string) string {
	r.Body = http.MaxBytesReader(w, r.Body, 64<<10)
	return r.PostFormValue(name)
}

func (d *desk) showTickets(w http.ResponseWriter, _ *http.Request) {
	data := map[string]any{"Tickets": d.tickets.list(), "Staff": staff, "Statuses": statuses, "Model": d.model.name}
	if err := ticketsPage.Execute(w, data); err != nil {
		log.Print(err)
	}
}

func (d *desk) takeMessage(w http.ResponseWriter, r *http.Request) {
	said := message{Role: "user", Content: formValue(w, r, "text")}
	d.talking.Lock()
	defer d.talking.Unlock()
	err := d.converse(r.Context(), ticketID(r), said)
	finish(w, r, err)
}

func (d *desk) changeOrder(w http.ResponseWriter, r *http.Request) {
	status := formValue(w, r, "status")
	err := d.tickets.change(ticketID(r), func(t *ticket) { t.OrderStatus = status })
	finish(w, r, err)
}

// ticketID returns 0, which no ticket has, if the path does not hold a number.
func ticketID(r *http.Request) int {
	id, _ := strconv.Atoi(r.PathValue("id"))
	return id
}

func finish(w http.ResponseWriter, r *http.Request, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
