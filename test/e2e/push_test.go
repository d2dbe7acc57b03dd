package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/pushtest"
	"github.com/visto/visto/internal/testkit/testdb"
)

// A phone is a tab of a whole Chromium, since the headless shell shows no notices. It never subscribes at its real push
// service: a script takes the place of that one step, and hands the page a subscription at the stand-in.
type phone struct {
	*browser
	service *pushtest.Server
	origin  string
	worker  *browser
}

const subscribingScript = `{
	const current = () => localStorage.subscription && {
		toJSON: () => JSON.parse(localStorage.subscription),
		unsubscribe: async () => delete localStorage.subscription,
	};
	PushManager.prototype.getSubscription = async () => current() || null;
	PushManager.prototype.subscribe = async (options) => {
		const isRight = options.userVisibleOnly && options.applicationServerKey === localStorage.key;
		if (!isRight) throw new Error("no push service");
		localStorage.subscription = localStorage.next;
		return current();
	};
	if (sessionStorage.iphone) {
		delete window.PushManager;
		Object.defineProperties(navigator, { standalone: { value: false }, maxTouchPoints: { value: 5 } });
	}
	if (sessionStorage.insecure) Object.defineProperty(window, "isSecureContext", { value: false });
}`

func findWholeChromium() (string, error) {
	for _, name := range []string{"chromium-browser", "google-chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return exec.LookPath("chromium")
}

func newPhone(t *testing.T, service *pushtest.Server, origin, path string) *phone {
	program, err := findWholeChromium()
	check.Installed(t, err)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), chromiumOptions(program)...)
	t.Cleanup(stop)
	ctx, _ := chromedp.NewContext(allocator) // It ends with the allocator.
	check.OK(t, chromedp.Do(ctx))
	b := newTab(ctx, t, origin+path)
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: subscribingScript}
	b.ok(chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, script))
	return &phone{browser: b, service: service, origin: origin}
}

func (p *phone) setPermission(setting cdpbrowser.PermissionSetting) {
	p.ok(chromedp.CallBrowser(p.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission:       &cdpbrowser.PermissionDescriptor{Name: "notifications"},
		Setting:          setting,
		BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	}))
}

// turnOn taps the switch, on an account page that has a proof.
func (p *phone) turnOn() *pushtest.Device {
	p.t.Helper()
	key := evaluate[string](p.browser, `document.querySelector("#push-form").dataset.key`)
	device := p.service.Subscribe(key)
	keys := map[string]string{"p256dh": device.P256DH, "auth": device.Auth}
	subscription := map[string]any{"endpoint": device.Endpoint, "keys": keys}
	evaluate[string](p.browser, `localStorage.key = %s; localStorage.next = JSON.stringify(%s)`, key, subscription)
	p.await("#push-switch:enabled").submit("#push-switch").await("#push-switch:checked:enabled")
	return device
}

// attachWorker lets the test run scripts in the service worker, and keeps that from being stopped.
func (p *phone) attachWorker() {
	p.t.Helper()
	targets, err := chromedp.Targets(p.ctx)
	p.ok(nil, err)
	index := slices.IndexFunc(targets, func(info *target.Info) bool { return info.URL == p.base+"/service-worker.js" })
	if index < 0 {
		p.t.Fatal("the service worker is not running")
	}
	ctx, _ := chromedp.NewContext(p.ctx, chromedp.WithTargetID(targets[index].TargetID)) // It ends with the tab.
	p.worker = (&browser{t: p.t, ctx: ctx}).do()
}

// tap has the service worker handle a tap on its notice, and returns the address that it opens. Only a person's tap
// may open a window, so the test takes the place of that call.
func (p *phone) tap() string {
	p.t.Helper()
	return evaluate[string](p.worker, `new Promise(async (opened) => {
		clients.openWindow = opened;
		const [notification] = await registration.getNotifications();
		dispatchEvent(new NotificationEvent("notificationclick", { notification }));
	})`)
}

// deliver hands a payload to the service worker, as the browser does with one from its push service. It
// waits for the worker to finish, since Chromium can lose track of a notice that is listed while it is being shown.
func (p *phone) deliver(payload string) {
	p.t.Helper()
	evaluate[bool](p.worker, `self.handled = new Promise((done) => {
		addEventListener("push", () => done(showing), { once: true });
	}); true`)
	updates := chromedp.Events(p.ctx, serviceworker.WorkerRegistrationUpdated)
	p.ok(chromedp.Call(p.ctx, serviceworker.Enable, cdp.Empty{}))
	for update, err := range updates {
		p.ok(nil, err)
		if len(update.Registrations) == 0 {
			continue
		}
		registration := update.Registrations[0]
		check.Equal(p.t, "the worker's scope", registration.ScopeURL, p.base+"/")
		push := serviceworker.DeliverPushMessageParams{
			Origin:         p.origin,
			RegistrationID: registration.RegistrationID,
			Data:           payload,
		}
		p.ok(chromedp.Call(p.ctx, serviceworker.DeliverPushMessage, push))
		break
	}
	p.ok(chromedp.Call(p.ctx, serviceworker.Disable, cdp.Empty{}))
	evaluate[bool](p.worker, `self.handled.then(() => true)`)
}

// endsReplacement reports whether the service worker ends a subscription that the browser has made by itself.
func (p *phone) endsReplacement() bool {
	p.t.Helper()
	return evaluate[bool](p.worker, `{
		let ended = false;
		const newSubscription = { unsubscribe: async () => (ended = true) };
		dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { newSubscription, waitUntil() {} }));
		ended;
	}`)
}

type shownNotice struct {
	Title  string `json:"title"`
	Body   string `json:"body"`
	Silent bool   `json:"silent"`
}

func (p *phone) notices() []shownNotice {
	return evaluate[[]shownNotice](p.browser, `navigator.serviceWorker.ready
		.then((registration) => registration.getNotifications())
		.then((all) => all.map(({ title, body, silent }) => ({ title, body, silent })))`)
}

// onlyNotice requires that one notice is on display, and has a text in it.
func (p *phone) onlyNotice(text string) shownNotice {
	p.t.Helper()
	shown := p.notices()
	if len(shown) != 1 || !strings.Contains(shown[0].Body, text) {
		p.t.Fatalf("the notices are %+v; want one with %q", shown, text)
	}
	return shown[0]
}

// countDevices goes by the log.
func countDevices(s *testkit.Service) int {
	events := map[auditlog.Event]int{}
	for _, record := range s.Records() {
		events[record.Event]++
	}
	return events[auditlog.PushAdded] - events[auditlog.PushRevoked]
}

func wantDevices(s *testkit.Service, want int) {
	s.T.Helper()
	check.Equal(s.T, "the number of devices", countDevices(s), want)
}

// startWithPush returns a service with a push channel, and no public URL yet. It is a process, because only an
// environment can make it trust the stand-in's certificate.
func startWithPush(t *testing.T, service *pushtest.Server) *testkit.Service {
	s := testkit.StartProcess(t, testdb.SQLite(t))
	s.Shell = s.With("SSL_CERT_FILE=" + service.CertificateFile)
	s.Config += fmt.Sprintf("notify: [{type: push, hosts: [%q], show: [amount]}]\n", service.Host)
	return s
}

func TestPushFromTheSwitchToTheScreen(t *testing.T) {
	t.Parallel()
	service := pushtest.Start(t)
	s := startWithPush(t, service)
	p := newPhone(t, service, inboxURL(s), "/visto")
	address := s.Address()
	s.Stop()
	s.Write("visto.yaml", s.Config+"public_url: "+p.base)
	s.Node = s.StartNode(address)

	p.open(invite(s, "ana")).choosePassword(password).submit("#accept")
	wantInstallable(p)
	wantSwitchToExplain(p)
	device := p.turnOn()
	p.want("Notices are on for this device", "This device: Chrome").inspect("push-on")

	// The key and the subscription outlast a restart. Meanwhile the worker has no page but its own.
	s.Stop()
	p.open("/").want("Visto cannot be reached")
	check.Equal(t, "the number of caches", evaluate[int](p.browser, `caches.keys().then((names) => names.length)`), 0)
	s.Node = s.StartNode(address)
	p.submit("a").want("Waiting for you")
	p.attachWorker()

	refund := s.Propose("refund", `{"amount": 19.90, "note": "private"}`)
	payload := device.Decrypt(device.Await(1))
	check.Lacks(t, payload, "private", refund.Digest)
	p.deliver(payload)
	want := shownNotice{Title: "Refund", Body: "Refund, proposed by bot, needs a decision.\nAmount: 19.90"}
	check.Equal(t, "the notice", p.onlyNotice("needs a decision"), want)

	s.Reject(refund, "")
	p.deliver(device.Decrypt(device.Await(2)))
	check.Equal(t, "the silence of the update", p.onlyNotice("Rejected").Silent, true)
	check.Equal(t, "what a tap opens", p.tap(), p.base+"/proposals/"+refund.ID)

	check.Equal(t, "the end of a replaced subscription", p.endsReplacement(), true)
	subscription := evaluate[string](p.browser, `localStorage.subscription`)
	evaluate[bool](p.browser, `delete localStorage.subscription`)
	p.open("/account").await("[data-reason=lapsed]")
	evaluate[string](p.browser, `localStorage.subscription = %s`, subscription)
	p.open("/account").await("#push-switch:checked:enabled").submit("#push-switch")
	wantDevices(s, 0)

	p.deliver(payload)
	p.onlyNotice("needs a decision")
	p.open(invite(s, "bea")).choosePassword(password).submit("#accept")
	check.Eventually(t, "ana's notice to go", func() bool { return len(p.notices()) == 0 })
}

func wantInstallable(p *phone) {
	p.t.Helper()
	got, err := chromedp.Call(p.ctx, page.GetAppManifest, page.GetAppManifestParams{})
	p.ok(nil, err)
	check.Equal(p.t, "the manifest's errors", len(got.Errors), 0)
	var manifest struct {
		Scope    string `json:"scope"`
		StartURL string `json:"start_url"`
		Display  string `json:"display"`
		Icons    []struct{ Src, Sizes string }
	}
	check.OK(p.t, json.Unmarshal([]byte(got.Data), &manifest))
	check.Equal(p.t, "the app", manifest.Scope+" "+manifest.StartURL+" "+manifest.Display, "/visto/ /visto/ standalone")
	check.Equal(p.t, "the number of icons", len(manifest.Icons), 3)
	for _, icon := range manifest.Icons {
		body := p.wantAnswer(http.StatusOK, http.MethodGet, strings.TrimPrefix(icon.Src, "/visto"), nil)
		picture, err := png.DecodeConfig(strings.NewReader(body))
		check.OK(p.t, err)
		check.Equal(p.t, icon.Src, fmt.Sprintf("%dx%d", picture.Width, picture.Height), icon.Sizes)
	}
	worker := p.request(http.MethodGet, "/service-worker.js", nil, "Accept-Language", "es")
	check.Contains(p.t, worker.Body, "No hay conexión con Visto")
}

func wantSwitchToExplain(p *phone) {
	p.t.Helper()
	for flag, reason := range map[string]string{"iphone": "home-screen", "insecure": "insecure"} {
		evaluate[string](p.browser, `sessionStorage[%s] = "yes"`, flag)
		p.open("/account").await("[data-reason=" + reason + "]").find("#push-switch:disabled")
		evaluate[bool](p.browser, `delete sessionStorage[%s]`, flag)
	}
	p.setPermission(cdpbrowser.PermissionSettingDenied)
	p.open("/account").await("[data-reason=denied]")
	p.setPermission(cdpbrowser.PermissionSettingGranted)
	p.open("/account").await("#push-switch:enabled").click("#push-switch").await("[data-reason=locked]")
	p.fill("#lock [name=password]", password).submit("#confirm")
	p.await("#push-switch:enabled").click("#push-switch").await("[data-reason=failed]")
	p.find("#push-switch:not(:checked)")
}

// A formClient is a browser without scripts, for the tests of what the server does with the switch's form.
type formClient struct {
	s      *testkit.Service
	client *http.Client
}

func newFormClient(s *testkit.Service) formClient {
	jar, err := cookiejar.New(nil)
	s.OK(err)
	return formClient{s: s, client: &http.Client{Jar: jar}}
}

// post returns the page that a form leads to.
func (c formClient) post(path string, form url.Values) string {
	c.s.T.Helper()
	body := strings.NewReader(form.Encode())
	request, err := http.NewRequestWithContext(c.s.Context(), http.MethodPost, c.s.URL+path, body)
	c.s.OK(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := c.client.Do(request)
	c.s.OK(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	c.s.OK(err)
	return string(text)
}

func (c formClient) join(name string) {
	c.post(invite(c.s, name), url.Values{"new_password": {password}, "again": {password}})
}

func (c formClient) signIn(name string) {
	c.post("/sign-in", url.Values{"name": {name}, "password": {password}})
}

// unlock returns the account page, with a proof.
func (c formClient) unlock() string { return c.post("/account", url.Values{"password": {password}}) }

// dropCookie makes the client forget a cookie, as it does that of a session whose time is up.
func (c formClient) dropCookie(purpose string) {
	site, err := url.Parse(c.s.URL)
	c.s.OK(err)
	c.client.Jar.SetCookies(site, []*http.Cookie{{Name: "visto_" + purpose + "_" + site.Port(), MaxAge: -1}})
}

func (c formClient) subscribe(device *pushtest.Device, proof string) string {
	return c.post("/account", url.Values{
		"do":       {"add-push"},
		"proof":    {proof},
		"endpoint": {device.Endpoint},
		"p256dh":   {device.P256DH},
		"auth":     {device.Auth},
	})
}

// attribute returns the value of the first attribute in a page that begins with a prefix.
func attribute(page, prefix string) string {
	_, rest, _ := strings.Cut(page, prefix+`="`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

func TestPushSubscriptionIsACredential(t *testing.T) {
	t.Parallel()
	service := pushtest.Start(t)
	s := startWithPush(t, service)
	c := newFormClient(s)
	c.join("ana")
	check.Contains(t, c.unlock(), "Notices on devices are not set up here")
	s.RestartWith("")
	c.signIn("ana")
	account := c.unlock()
	key := attribute(account, "data-key")
	proof := attribute(account, `name="proof" value`)

	unlisted := pushtest.Start(t).Subscribe(key)
	check.Contains(t, c.subscribe(unlisted, proof), "cannot send through this browser")
	c.subscribe(service.Subscribe(key), "")
	wantDevices(s, 0)

	// A device outlasts its session, but not someone else's signing in there, nor signing out.
	former := service.Subscribe(key)
	c.subscribe(former, proof)
	c.dropCookie("session")
	c.signIn("ana")
	wantDevices(s, 1)
	c.dropCookie("session")
	c.join("bea")
	wantDevices(s, 0)
	check.Contains(t, c.subscribe(former, attribute(c.unlock(), `name="proof" value`)), "Notices are on")
	c.dropCookie("session")
	c.post("/sign-out", nil)
	wantDevices(s, 0)

	c.signIn("bea")
	proof = attribute(c.unlock(), `name="proof" value`)
	var devices []*pushtest.Device
	for range identity.MaxDevices {
		device := service.Subscribe(key)
		c.subscribe(device, proof)
		c.dropCookie("device")
		devices = append(devices, device)
	}
	check.Contains(t, c.subscribe(service.Subscribe(key), proof), "10 devices, which is the limit")
	check.Contains(t, c.subscribe(devices[0], proof), "Notices are on")
	removed := identity.DeviceID(identity.DeviceCookie(devices[3].Endpoint))
	c.post("/account", url.Values{"do": {"remove-push"}, "id": {removed}, "proof": {proof}})

	// Each device fails by itself.
	devices[0].Refuse(http.StatusGone)
	devices[1].Refuse(http.StatusNotFound)
	devices[2].Refuse(http.StatusTooManyRequests)
	s.Propose("refund", `{"amount": 1}`)
	devices[2].Await(1)
	check.Eventually(t, "two devices to go", func() bool { return countDevices(s) == identity.MaxDevices-3 })
	for _, device := range devices[4:] {
		device.Await(1)
		check.Equal(t, "the number of pushes beside a retry", len(device.Pushes()), 1)
	}
	for _, device := range []*pushtest.Device{unlisted, former, devices[3]} {
		check.Equal(t, "the number of pushes to a device that is not listed", len(device.Pushes()), 0)
	}

	check.Contains(t, s.DB.Dump(t), devices[4].Auth)
	s.Run("user", "disable", "bea")
	check.Lacks(t, s.DB.Dump(t)+s.Output()+s.Run("audit", "export"), "ENDPOINT", devices[4].Auth, devices[4].P256DH)
}
