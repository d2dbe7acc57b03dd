package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
)

const password = "MARKER contraseña larga"

// chromium is the one Chromium that all the tests share. The first that needs it starts it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// findChromium prefers the headless shell, which is the same engine without the costly windows around it.
func findChromium() (string, error) {
	for _, name := range []string{"chromium-headless-shell", "chromium-browser", "google-chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return exec.LookPath("chromium")
}

// chromiumOptions are those of a Chromium that can reach only this machine.
func chromiumOptions(program string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.WindowSize(1100, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	)
}

func startChromium(program string) {
	// Each page lives for a moment, so spare processes, a new frame for each page and optimised code never pay off.
	options := append(chromiumOptions(program),
		chromedp.Flag("disable-features", "Translate,RenderDocument,SpareRendererForSitePerProcess,PaintHolding"),
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("in-process-gpu", true),
		chromedp.Flag("js-flags", "--max-opt=1"),
		// Pages are still laid out, but frames, which take a third of the time, are made only to keep pictures.
		chromedp.Flag("disable-threaded-compositing", os.Getenv("VISTO_TEST_SCREENS") == ""),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	chromium.stop = stop
	chromium.ctx, _ = chromedp.NewContext(allocator) // it ends with the allocator
	chromium.err = chromedp.Do(chromium.ctx)
}

func closeChromium() {
	if chromium.stop != nil {
		_ = chromedp.Cancel(chromium.ctx) // this asks it to quit, and stop kills what does not
		chromium.stop()
	}
}

// A browser is one person's tab, with cookies and passkeys that no other has.
type browser struct {
	t    *testing.T
	ctx  context.Context
	base string

	authenticator webauthn.AuthenticatorID
}

func newBrowser(t *testing.T, base string) *browser {
	t.Helper()
	program, err := findChromium()
	check.Installed(t, err)
	chromium.once.Do(func() { startChromium(program) })
	check.OK(t, chromium.err)
	b := newTab(chromium.ctx, t, base)
	// No test reads reports on style sheets, and the service worker has tests of its own. Both slow every page.
	b.ok(chromedp.Call(b.ctx, css.Disable, struct{}{}))
	noWorker := page.AddScriptToEvaluateOnNewDocumentParams{Source: "delete Navigator.prototype.serviceWorker"}
	b.ok(chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, noWorker))
	return b
}

func newTab(browserCtx context.Context, t *testing.T, base string) *browser {
	t.Helper()
	ctx, stopClock := context.WithTimeout(browserCtx, 8*time.Minute)
	t.Cleanup(stopClock)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	b := &browser{t: t, ctx: ctx, base: base}
	return b.do()
}

// inboxURL is the service's public address. Passkeys need a name, not 127.0.0.1.
func inboxURL(s *testkit.Service) string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

func invite(s *testkit.Service, name string) string {
	return "/invitations/" + path.Base(s.Run("user", "invite", name))
}

// browserOf is a browser in which the person has accepted an invitation, with a password.
func browserOf(s *testkit.Service, name string) *browser {
	s.T.Helper()
	b := newBrowser(s.T, inboxURL(s)).open(invite(s, name))
	return b.choosePassword(password).submit("#accept").want("Waiting for you")
}

func (b *browser) choosePassword(text string) *browser {
	return b.fill("[name=new_password]", text).fill("[name=again]", text)
}

func (b *browser) ok(_ any, err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) *browser {
	b.t.Helper()
	b.ok(nil, chromedp.Do(b.ctx, steps...))
	return b
}

func evaluate[T any](b *browser, script string, args ...any) T {
	b.t.Helper()
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	b.ok(nil, err)
	return value
}

// load waits for the page that a step leads to.
func (b *browser) load(step chromedp.Action[chromedp.Void]) *browser {
	b.t.Helper()
	b.ok(chromedp.RunResponse(b.ctx, step))
	return b
}

func (b *browser) open(path string) *browser {
	b.t.Helper()
	return b.load(chromedp.Navigate(b.base + path))
}

// park goes to a page that does not poll. One that does reloads itself when its session ends, and a test that was just
// then opening another page would take the reload for that.
func (b *browser) park() *browser {
	b.t.Helper()
	return b.open("/account")
}

func (b *browser) read(p approval.Proposal) *browser {
	b.t.Helper()
	return b.open("/proposals/" + p.ID)
}

func (b *browser) has(selector string) bool {
	return evaluate[bool](b, `document.querySelector(%s)?.checkVisibility() ?? false`, selector)
}

func (b *browser) find(selector string) chromedp.CSS {
	b.t.Helper()
	if !b.has(selector) {
		b.t.Fatalf("%s is not in:\n%.3000s", selector, b.text("body"))
	}
	return chromedp.CSS(selector)
}

func (b *browser) submit(selector string) *browser {
	b.t.Helper()
	// An animation makes some buttons ignore clicks for a moment after they appear.
	evaluate[bool](b, `document.getAnimations().forEach(animation => animation.cancel()) ?? true`)
	return b.load(chromedp.Click(b.find(selector)))
}

func (b *browser) click(selector string) *browser {
	b.t.Helper()
	return b.do(chromedp.Click(b.find(selector)))
}

// await waits for something to come into view, over any number of pages.
func (b *browser) await(selector string) *browser {
	b.t.Helper()
	const inView = `document.readyState == "complete" && !!document.querySelector(%q)?.checkVisibility()`
	script := fmt.Sprintf(inView, selector)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if there, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)); there {
			return b
		}
	}
	b.find(selector)
	return b
}

func (b *browser) fill(selector, text string) *browser {
	b.t.Helper()
	b.find(selector)
	const script = `{ const e = document.querySelector(%s); e.value = %s; e.dispatchEvent(new Event("input")) }`
	evaluate[bool](b, script, selector, text)
	return b
}

func (b *browser) value(selector string) string {
	return evaluate[string](b, `document.querySelector(%s).value`, selector)
}

func (b *browser) text(selector string) string {
	return evaluate[string](b, `document.querySelector(%s)?.innerText ?? ""`, selector)
}

func (b *browser) want(parts ...string) *browser {
	b.t.Helper()
	check.Contains(b.t, b.text("body"), parts...)
	return b
}

func (b *browser) approve() *browser {
	b.t.Helper()
	return b.submit("[value=approve]")
}

func (b *browser) withoutScripts() *browser {
	disabled := emulation.SetScriptExecutionDisabledParams{Value: true}
	b.ok(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, disabled))
	return b
}

func (b *browser) withAuthenticator() *browser {
	b.ok(chromedp.Call(b.ctx, webauthn.Enable, webauthn.EnableParams{}))
	params := webauthn.AddVirtualAuthenticatorParams{Options: &webauthn.VirtualAuthenticatorOptions{
		Protocol:                    "ctap2",
		Transport:                   "internal",
		HasResidentKey:              true,
		HasUserVerification:         true,
		IsUserVerified:              true,
		AutomaticPresenceSimulation: true,
	}}
	added, err := chromedp.Call(b.ctx, webauthn.AddVirtualAuthenticator, params)
	b.ok(nil, err)
	b.authenticator = added.AuthenticatorID
	return b
}

// request is made outside the browser, with its cookies, as by a program that got hold of them.
func (b *browser) request(method, path string, form url.Values, headers ...string) testkit.Response {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.ctx, method, b.base+path, strings.NewReader(form.Encode()))
	b.ok(nil, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	stored, err := chromedp.Call(b.ctx, network.GetCookies, network.GetCookiesParams{})
	b.ok(nil, err)
	for _, cookie := range stored.Cookies {
		request.AddCookie(&http.Cookie{Name: cookie.Name, Value: cookie.Value})
	}
	got, err := testkit.Send(request, headers...)
	b.ok(nil, err)
	return got
}

func (b *browser) wantAnswer(status int, method, path string, form url.Values, headers ...string) string {
	b.t.Helper()
	got := b.request(method, path, form, headers...)
	if got.Status != status {
		b.t.Errorf("%s %s gave %d; want %d", method, path, got.Status, status)
	}
	return got.Body
}

// missingText matches what a page shows in place of a text or a value that it lacks.
var missingText = regexp.MustCompile(`<no value>|&lt;nil&gt;|` +
	`\b(label|state|brief|cause|event|refusal|edit|done|sheet|left|queue|flow|keys|selection|problem)\.[a-z_]+\b`)

// rulesOfAppearance are those of axe's rules whose result depends on colours or sizes.
var rulesOfAppearance = []string{"color-contrast", "link-in-text-block", "scrollable-region-focusable"}

// inspect is inspectLayout with axe. The markup is the same on both screens, so most of its rules run on only one.
func (b *browser) inspect(name string) *browser {
	b.t.Helper()
	return b.inspectScreens(name, true)
}

// inspectLayout checks the texts and the width of a page whose parts another test gives to axe, which is slow.
func (b *browser) inspectLayout(name string) *browser {
	b.t.Helper()
	return b.inspectScreens(name, false)
}

func (b *browser) runAxe(onlyRules []string) []string {
	b.t.Helper()
	if !evaluate[bool](b, `"axe" in window`) {
		axe, err := os.ReadFile("../../.tools/npm/node_modules/axe-core/axe.min.js")
		check.Installed(b.t, err)
		b.ok(chromedp.Run(b.ctx, chromedp.Evaluate[bool](string(axe)+";true")))
	}
	return evaluate[[]string](b, `axe.run({preload: false, resultTypes: ["violations"], runOnly: %s ?? undefined})
		.then(r => r.violations.map(v => v.impact + " " + v.id + ": " + v.nodes[0].html))`, onlyRules)
}

// inspectScreens checks the page as a dark phone and a light desktop. With
// VISTO_TEST_SCREENS set to a folder, it keeps a picture of each.
func (b *browser) inspectScreens(name string, withAxe bool) *browser {
	b.t.Helper()
	if strings.HasSuffix(b.t.Name(), "/postgres") {
		return b // the same test inspects the same page on SQLite
	}
	if missing := missingText.FindString(b.text("body")); missing != "" {
		b.t.Errorf("%s lacks a text: %s", name, missing)
	}
	for _, screen := range []struct {
		scheme    string
		width     int64
		onlyRules []string
	}{{scheme: "dark", width: 360, onlyRules: rulesOfAppearance}, {scheme: "light", width: 1280}} {
		b.ok(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		}))
		b.do(chromedp.EmulateViewport(screen.width, 720))
		var faults []string
		if withAxe {
			faults = b.runAxe(screen.onlyRules)
		}
		if evaluate[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
			faults = append(faults, "it scrolls sideways")
		}
		if len(faults) > 0 {
			b.t.Errorf("%s, %s: %q", name, screen.scheme, faults)
		}
		if folder := os.Getenv("VISTO_TEST_SCREENS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			b.ok(nil, err)
			b.ok(nil, os.WriteFile(filepath.Join(folder, name+"-"+screen.scheme+".png"), picture, 0o600))
		}
	}
	return b
}
