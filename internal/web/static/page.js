// This file only adds conveniences. Every page works without it.

const pollEvery = 3000;

/** @param {ParentNode} root */
function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, {
    year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of root.querySelectorAll("time")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

/**
 * Asks for a URL again and again while the page is in view.
 * @param {string} url
 * @param {(body: string) => void} use
 */
async function poll(url, use) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pollEvery));
    if (document.hidden) continue;
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    const offline = document.getElementById("offline");
    if (offline) offline.hidden = response !== null && response.status < 500;
    // Someone who has been signed out, or can no longer see this, is out of date too.
    if (response && response.status < 500) use(response.ok ? await response.text().catch(() => "") : "");
  }
}

/**
 * Keeps the queue current, and the keyboard's place in it.
 * @param {HTMLElement} queue
 */
function followQueue(queue) {
  let shown = queue.innerHTML;
  poll(location.href, (body) => {
    const page = new DOMParser().parseFromString(body, "text/html");
    const fresh = page.getElementById("queue");
    if (!fresh) return location.reload();
    if (fresh.innerHTML === shown) return;
    shown = fresh.innerHTML;
    const focused = queue.contains(document.activeElement) ? document.activeElement?.getAttribute("href") : null;
    showLocalTimes(fresh);
    queue.replaceChildren(...fresh.childNodes);
    const sameLink = [...queue.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused);
    sameLink?.focus({ preventScroll: true });
    if (document.title !== page.title) announce(page.title);
    document.title = page.title;
  });
}

/** @param {string} text */
function announce(text) {
  document.getElementById("announcement")?.replaceChildren(text);
}

/**
 * Leaves the proposal as it is, and only says that it has changed.
 * @param {HTMLElement} banner
 */
function watchProposal(banner) {
  poll(banner.dataset.watch ?? "", (version) => {
    banner.hidden = version === banner.dataset.version;
  });
}

/**
 * Carries a half-written comment over a reload.
 * @param {HTMLTextAreaElement} comment
 */
function keepComment(comment) {
  const key = `comment ${document.body.dataset.person} ${location.pathname}`;
  comment.value ||= sessionStorage.getItem(key) ?? "";
  comment.addEventListener("input", () => sessionStorage.setItem(key, comment.value));
  comment.form?.addEventListener("submit", () => sessionStorage.removeItem(key));
}

// A page that answered a form is not to send it again on a reload, or on the way back to it.
const here = new URL(document.body.dataset.here ?? "", location.href);
if (here.origin === location.origin) history.replaceState(null, "", here);

// The browser's memory of a page must not outlast the session.
addEventListener("pagehide", () => { document.documentElement.hidden = true; });
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.getElementById("sign-out")?.addEventListener("click", () => {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith("comment ")) sessionStorage.removeItem(key);
});

const queue = document.getElementById("queue");
const banner = document.getElementById("outdated");
const comment = document.getElementById("comment");
const elsewhere = document.getElementById("elsewhere");
if (queue) followQueue(queue);
if (banner) watchProposal(banner);
if (elsewhere) elsewhere.hidden = new URL(elsewhere.dataset.origin ?? "").origin === location.origin;
showLocalTimes(document);
if (comment instanceof HTMLTextAreaElement) keepComment(comment);
