// The browser's side of a review. Gradio runs this with `element`, `server`, `trigger` and `_` in scope.
// The server draws every view; this sends what was pressed, and never lets go of an unsaved answer.

const view = element.querySelector(".view");
const word = element.querySelector(".word");
const KNOWN = "newsdemo review ";
const UNSENT = "newsdemo answer ";
const DRAFT = "newsdemo draft";
// Nobody reads a pair this fast, so an earlier press was meant for the pair before.
const SETTLE_MS = 350;
const RETRY_MS = 1000;
const POLL_MS = 3000;

let key = null;
let known = {}; // the review's title, and this tab's name, view, queue and filter
let busy = false;
let settling;
const untold = new Set(); // why earlier answers were not saved, for the next view to say

// Storage may be full, or forbidden in a frame. Checking goes on without it.
function stored(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}
const keep = (name, value) => stored(() => localStorage.setItem(name, JSON.stringify(value)));
const drop = (name) => stored(() => localStorage.removeItem(name));
const kept = (prefix) =>
  stored(() => Object.entries(localStorage), [])
    .filter(([name]) => name.startsWith(prefix))
    .map(([, value]) => JSON.parse(value));

function say(message = "") {
  word.textContent = message;
}

function made(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A restart forgets who has signed in, and Gradio reports that just as it does an outage.
const signedOut = () =>
  fetch(`${gradio_config.root}/gradio_api/login_check`).then(
    ({ status }) => status === 401,
    () => false,
  );

async function sent(call) {
  for (;;) {
    const reply = await server.call(call).catch(() => undefined);
    if (reply) return reply;
    const waiting = call.action === "answer" ? `${_("Your answer is kept in this browser.")} ` : "";
    say(
      (await signedOut())
        ? _("You are signed out. {waiting}Reload the page and sign in again.", { waiting })
        : _("The server cannot be reached. {waiting}Trying again…", { waiting }),
    );
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// Sends what this browser still owes the review, oldest first, and then the new answer.
// A ticket lets the server store an answer once, however often it is sent.
async function delivered(fresh) {
  const owed = kept(UNSENT).filter((answer) => answer.key === key);
  if (fresh) keep(UNSENT + fresh.ticket, fresh);
  for (const answer of owed.sort((one, other) => one.at - other.at)) {
    // Were it to fail now and be stored later, it would undo its own revision.
    if (fresh && ["item", "name", "queue"].every((field) => answer[field] === fresh[field])) {
      drop(UNSENT + answer.ticket);
      continue;
    }
    const reply = await settled(answer);
    if (reply.error && !reply.saved) untold.add(unsaved(_("An earlier answer was not saved."), reply));
  }
  return fresh && settled(fresh);
}

async function settled(answer) {
  const reply = await sent(answer);
  // A full disk may yet be cleared, and a backup may bring a lost review back.
  if (!reply.retry) drop(UNSENT + answer.ticket);
  return reply;
}

function unsaved(what, { error, retry }) {
  const later = _("It is kept in this browser, and sent again with your next answer or a reload.");
  return `${what} ${error}${retry ? ` ${later}` : ""}`;
}

const typed = () =>
  Object.fromEntries([...view.querySelectorAll(".box input")].map((box) => [box.name, box.value]));

async function act(fields) {
  if (busy) return;
  const { name, queue, only } = known;
  const call = { key, name, queue, only, ...fields };
  if (call.action === "answer") {
    if (view.ariaBusy === "true") return;
    const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
    Object.assign(call, typed(), { ticket, at: Date.now() });
  }
  busy = true;
  clearTimeout(settling);
  hold(true);
  say(call.action === "download" ? _("Preparing the file…") : "");
  const reply = await (call.action === "answer" ? delivered(call) : sent(call));
  busy = false;
  if (call.key !== key) return route();
  receive(call, reply);
  hold(true);
  settling = setTimeout(hold, SETTLE_MS, false);
}

function hold(on) {
  view.ariaBusy = on;
  for (const each of view.querySelectorAll("[aria-pressed]")) each.ariaDisabled = on;
}

function receive(call, reply) {
  const failed = call.action === "answer" && reply.error && !reply.saved;
  const own = failed ? unsaved(_("Not saved."), reply) : (reply.error ?? "");
  const earlier = [...untold].join(" ");
  const message = earlier.includes(own) ? earlier : `${earlier} ${own}`; // one cause is told once
  untold.clear();
  say(message);
  if (reply.error && !view.querySelector(".opened")) {
    home(message);
  } else if (reply.deleted) {
    drop(KNOWN + key);
    location.hash = "";
  } else if (reply.file) {
    save(reply.file, reply.content);
  } else if (reply.html) {
    if (call.action === "answer") stored(() => sessionStorage.removeItem(DRAFT));
    known = { ...known, queue: call.queue, only: call.only, ...reply.known, key, opened: Date.now() };
    keep(KNOWN + key, known);
    stored(() => sessionStorage.setItem(KNOWN + key, JSON.stringify(known)));
    show(reply.html);
  }
}

const place = () => `${key} ${known.name} ${view.querySelector("[data-item]")?.dataset.item}`;

function show(html) {
  view.innerHTML = html;
  for (const box of view.querySelectorAll("[data-key]")) {
    box.value = `${location.origin}${location.pathname}#review=${box.dataset.key}`;
  }
  const draft = stored(() => JSON.parse(sessionStorage.getItem(DRAFT)));
  if (draft?.place === place()) {
    for (const box of view.querySelectorAll(".box input")) box.value = draft[box.name];
  }
  (view.querySelector(".join input") ?? view).focus({ preventScroll: true });
  const top = view.querySelector(".receipt, .item") ?? view;
  if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
}

function save(name, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const href = URL.createObjectURL(new Blob([bytes]));
  made("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function home(message) {
  const rows = kept(KNOWN)
    .sort((one, other) => other.opened - one.opened)
    .map((review) => {
      const role = review.key.startsWith("lead-")
        ? _("lead")
        : _("reviewer {name}", { name: review.name ?? "" });
      const onclick = () => {
        const lost = _("Forget {title}? It stays on the server, and only its link opens it.", review);
        if (!confirm(lost)) return;
        drop(KNOWN + review.key);
        home();
      };
      const when = new Date(review.opened).toLocaleDateString(undefined, { dateStyle: "medium" });
      return made(
        "li",
        {},
        made("a", { href: `#review=${review.key}` }, review.title),
        made("span", { className: "muted" }, _("{role}, last opened {when}", { role, when })),
        made("button", { className: "link", onclick }, _("Forget")),
      );
    });
  const list = [made("h3", {}, _("Your reviews in this browser")), made("ul", {}, ...rows)];
  view.replaceChildren(
    ...(message ? [made("p", { className: "notice", role: "alert" }, message)] : []),
    ...(rows.length ? [made("section", { className: "card remembered" }, ...list)] : []),
  );
  say();
}

async function route() {
  const opening = (key = location.hash.match(/^#review=([\w-]+)/)?.[1] ?? null);
  if (!key) return home();
  view.innerHTML = `<p class="empty opening">${_("Opening the review…")}</p>`;
  // A tab keeps its own name and queue through a reload. A new tab starts from the latest.
  const own = stored(() => JSON.parse(sessionStorage.getItem(KNOWN + key)));
  known = own ?? kept(KNOWN + key)[0] ?? {};
  await delivered();
  if (key === opening) act({ action: known.view ?? (key.startsWith("lead-") ? "share" : "check") });
}

element.addEventListener("click", ({ target }) => {
  const pressed = target.closest("button");
  if (!pressed) return;
  const { call, confirm: question, copy } = pressed.dataset;
  if (call && (!question || confirm(question))) act(JSON.parse(call));
  if (copy !== undefined) {
    pressed.parentElement.querySelector("input").select();
    // Unlike navigator.clipboard, this works on a plain http address in an office.
    if (document.execCommand("copy")) pressed.textContent = _("Copied");
    setTimeout(() => (pressed.textContent = _("Copy")), 2000);
  }
});

element.addEventListener("change", ({ target }) => {
  if (target.dataset.action) act({ action: target.dataset.action, [target.name]: target.value });
});

element.addEventListener("submit", (event) => {
  event.preventDefault();
  act({ action: event.target.dataset.action, ...Object.fromEntries(new FormData(event.target)) });
});

element.addEventListener("input", () => {
  stored(() => sessionStorage.setItem(DRAFT, JSON.stringify({ place: place(), ...typed() })));
});

document.addEventListener("keydown", (event) => {
  if (!view.offsetParent || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.closest("input, textarea, select, [contenteditable]")) {
    const leaving = ["Enter", "Escape"].includes(event.key) && event.target.closest(".box");
    if (leaving && !event.isComposing) view.focus({ preventScroll: true });
    return;
  }
  // On a Russian layout the key marked S types "ы".
  const name = /^\w+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const control = view.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}" i]`);
  if (!control) return;
  event.preventDefault();
  control.matches("input") ? control.focus() : control.click();
});

setInterval(async () => {
  const standing = view.querySelector(".standing");
  if (!standing?.offsetParent || busy || document.hidden) return;
  const reply = await server.call({ key, action: "progress" }).catch(() => undefined);
  if (!reply?.standing || !standing.isConnected) return;
  standing.innerHTML = reply.standing;
  view.querySelector(".ordering").textContent = reply.ordering;
}, POLL_MS);

addEventListener("hashchange", route);
route();
trigger("load");
