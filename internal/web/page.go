package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/lang"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/visible"
)

//go:embed *.html static
var frame embed.FS

// A Page is a template in each language. Each is parsed when it is first shown.
type Page map[string]func() (*template.Template, error)

// Page puts templates that define "title" and "main" into the layout.
func (s *Site) Page(files fs.FS, names ...string) Page {
	page := Page{}
	for _, language := range lang.Names {
		page[language] = sync.OnceValues(func() (*template.Template, error) {
			functions := s.functions(lang.In(language))
			layout, err := template.New("layout.html").Funcs(functions).ParseFS(frame, "layout.html")
			if err != nil {
				return nil, err
			}
			return layout.ParseFS(files, names...)
		})
	}
	return page
}

// functions returns what templates may call. All of it returns plain values, so html/template escapes everything.
func (s *Site) functions(words lang.Words) template.FuncMap {
	return template.FuncMap{
		"t":         words.Say,
		"url":       s.URL,
		"static":    func(name string) string { return s.URL("/static/" + name + "?v=" + staticVersion(name)) },
		"language":  func() string { return words.Name },
		"languages": allLanguages,
		"pieces":    visible.Pieces,
		"line":      visible.Line,
		"json":      visible.JSON,
		"codePoint": func(r rune) string { return fmt.Sprintf("%U", r) },
		"join":      func(names []string) string { return strings.Join(names, ", ") },
		"timeLeft":  func(deadline time.Time) string { return timeLeft(words, time.Until(deadline)) },
	}
}

func allLanguages() []lang.Words {
	var all []lang.Words
	for _, name := range lang.Names {
		all = append(all, lang.In(name))
	}
	return all
}

// timeLeft rounds down, so that nobody counts on time that they do not have.
func timeLeft(words lang.Words, left time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case left >= 2*day:
		return words.Say("left.days", "Number", int(left/day))
	case left >= 2*time.Hour:
		return words.Say("left.hours", "Number", int(left/time.Hour))
	case left >= 2*time.Minute:
		return words.Say("left.minutes", "Number", int(left/time.Minute))
	}
	return words.Say("left.moments")
}

// Show answers with a page. Nothing is sent unless all of it could be made.
func (r *Request) Show(page Page, data any) error {
	parsed, err := page[r.Words.Name]()
	if err != nil {
		return err
	}
	var body bytes.Buffer
	err = parsed.Execute(&body, map[string]any{
		"Person":   r.Person,
		"Accounts": r.Site.options.Accounts,
		"Here":     r.Here,
		"Path":     r.HTTP.URL.Path,
		"Problem":  r.problem,
		"Data":     data,
	})
	if err != nil {
		return err
	}
	r.Send("text/html; charset=utf-8", body.Bytes())
	return nil
}

// ErrAdminsOnly refuses a page to someone who is not an administrator.
const ErrAdminsOnly lang.Refusal = "admins_only"

const (
	errNoPage      lang.Refusal = "no_page"
	errSignedOut   lang.Refusal = "signed_out"
	errCrossOrigin lang.Refusal = "cross_origin"
	errBadForm     lang.Refusal = "bad_form"
)

func statusOf(refusal lang.Refusal) int {
	switch refusal {
	case errNoPage:
		return http.StatusNotFound
	case errSignedOut:
		return http.StatusUnauthorized
	case errBadForm:
		return http.StatusBadRequest
	case lang.TooManyTries:
		return http.StatusTooManyRequests
	case lang.TooLate:
		return http.StatusConflict
	}
	return http.StatusForbidden
}

// A problem is shown at the top of a page. Its detail comes from the gate, and so is in English.
type problem struct{ Text, Detail string }

// withoutDetail are the gate's refusals that the page below them explains better than their detail would.
var withoutDetail = []approval.Code{
	approval.ErrStaleDigest, approval.ErrWrongState, approval.ErrNotFound, approval.ErrUnavailable,
}

// Refuse puts an error at the top of the page that is shown next, and sets its status. An error that is not a
// refusal may hold anything, so it goes only to the operator's log.
func (r *Request) Refuse(err error) {
	logger := r.Site.options.Logger
	if refusal, ok := errors.AsType[lang.Refusal](err); ok {
		if err.Error() != refusal.Error() { // It was wrapped with a cause, which is for the operator.
			logger.Warn("a visitor was turned away", "cause", err)
		}
		r.status = statusOf(refusal)
		r.problem = &problem{Text: r.Words.Say("refusal." + string(refusal))}
		return
	}
	refusal, ok := errors.AsType[*approval.Error](err)
	if !ok {
		refusal = &approval.Error{Code: approval.ErrUnavailable}
		if r.Context().Err() == nil {
			logger.Error("a page could not be shown", "route", r.HTTP.Pattern, "error", err)
		}
	}
	r.status = httpstatus.Of(refusal.Code)
	r.problem = &problem{Text: r.Words.Say("refusal." + string(refusal.Code))}
	if !slices.Contains(withoutDetail, refusal.Code) {
		r.problem.Detail = refusal.Detail
	}
}

// showProblem answers with a page about the error alone. It gives back what was typed, since the form is gone.
func (r *Request) showProblem(cause error) {
	r.Refuse(cause)
	var typed []string
	for _, name := range slices.Sorted(maps.Keys(r.HTTP.PostForm)) {
		// Only these fields are given back, and never a password.
		isProse := name == "comment" || strings.HasPrefix(name, "field.")
		if isProse && r.Field(name) != "" {
			typed = append(typed, r.Field(name))
		}
	}
	options := r.Site.options
	var signIn string
	if errors.Is(cause, errSignedOut) {
		signIn = options.SignIn(r.Here)
	} else if r.Person.Name == "" && options.Accounts {
		signIn = options.SignIn("/")
	}
	if err := r.Show(r.Site.problemPage, map[string]any{"Typed": typed, "SignIn": signIn}); err != nil {
		http.Error(r.Writer, r.problem.Text, r.status)
	}
}

var staticVersions sync.Map

// staticVersion changes whenever a file does, so that browsers may cache each version forever.
func staticVersion(name string) string {
	version, known := staticVersions.Load(name)
	if !known {
		content, _ := frame.ReadFile("static/" + name) // Only the layout names these files, and they are compiled in.
		version = secret.Hash(string(content))[:10]
		staticVersions.Store(name, version)
	}
	return fmt.Sprint(version)
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	name := "static/" + r.PathValue("name")
	http.ServeFileFS(w, r, frame, name) //nolint:gosec // No path leads out of an embedded file system.
}
