// The service worker shows push notices, and says so when Visto cannot be reached. It stores nothing: every page comes
// from the network, so nobody can decide on an old copy of a proposal, or read one after signing out.

/**
 * TypeScript's own types for a worker clash with those for a page, so these are the parts that are used here.
 * @typedef {object} WorkerEvent
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 * @property {Request} request
 * @property {Notification} notification
 * @property {{ json(): Message }} data
 * @property {PushSubscription | null} [newSubscription]
 *
 * @typedef {object} WorkerScope
 * @property {ServiceWorkerRegistration} registration
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 * @property {() => Promise<void>} skipWaiting
 * @property {object} clients
 * @property {() => Promise<void>} clients.claim
 * @property {(options: { type: "window" }) => Promise<{ url: string, focus(): Promise<void> }[]>} clients.matchAll
 * @property {(url: string) => Promise<void>} clients.openWindow
 */

const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));
const home = worker.registration.scope;

// The server puts a whole page here, in the reader's language.
const offlinePage = "OFFLINE_PAGE";

/**
 * A Message is the payload of a push.
 * @typedef {object} Message
 * @property {string} title
 * @property {string} body
 * @property {string} lang
 * @property {string} url What a tap opens.
 * @property {string} tag A message replaces the one on display that has the same tag.
 * @property {boolean} alert Whether the device should sound, or only bring the notice up to date.
 */

/**
 * Always shows something, because browsers end a subscription whose pushes go unseen.
 * @param {Message} message
 */
async function show(message) {
  const options = {
    body: message.body,
    lang: message.lang,
    tag: message.tag,
    renotify: message.alert,
    silent: !message.alert,
    icon: `${home}static/icon-192.png`,
    badge: `${home}static/icon-badge.png`,
    data: { url: message.url },
  };
  await worker.registration.showNotification(message.title, options);
  // Safari does not replace a notice by its tag. The older ones are closed only now, since in a browser that does,
  // closing the old notice can take its replacement with it.
  const shown = await worker.registration.getNotifications({ tag: message.tag });
  for (const older of shown.slice(0, -1)) older.close();
}

/**
 * Reuses only a window that is at the address already, since another may hold a half-made decision.
 * @param {string} url
 */
async function openPage(url) {
  const target = url.startsWith(home) ? url : home;
  const windows = await worker.clients.matchAll({ type: "window" });
  const there = windows.find((client) => client.url === target);
  await (there ? there.focus() : worker.clients.openWindow(target));
}

function sayOffline() {
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  };
  return new Response(offlinePage, { status: 503, headers });
}

// A new version has no stored state to wait for.
worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

// Messages are shown one at a time, so that the last to arrive is the one that stays.
let showing = Promise.resolve();
worker.addEventListener("push", (event) => {
  const showThis = () => show(event.data.json());
  showing = showing.then(showThis, showThis);
  event.waitUntil(showing);
});

// Visto takes a subscription only from a person who has confirmed who they are, so nothing would be pushed to one that
// the browser made by itself. Ending it lets the account page say that notices have stopped.
worker.addEventListener("pushsubscriptionchange", (event) => {
  if (event.newSubscription) event.waitUntil(event.newSubscription.unsubscribe());
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.url));
});

// Forms pass by the worker untouched, since a decision that failed on its way may still have arrived.
worker.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate" || event.request.method !== "GET") return;
  event.respondWith(fetch(event.request).catch(sayOffline));
});
