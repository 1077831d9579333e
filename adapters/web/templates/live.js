// Sends the conversation's forms without leaving the page. The server draws everything: this
// fetches the page that a browser would have loaded, and moves what is new into place.
"use strict";
document.documentElement.classList.add("live");

const POLL_MS = 800;
const SHORTEST_PASTE = 500;
const byId = (id, page = document) => page.getElementById(id);
let poll, sending = false, loads = 0;

async function load(url, options = {}) {
  clearTimeout(poll);
  const turn = ++loads;
  const response = await fetch(url, { ...options, headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return turn === loads ? { response, page } : null;
}

function complain(text) {
  const line = Object.assign(document.createElement("p"), { className: "warning problem" });
  line.textContent = text;
  byId("problem").replaceChildren(line);
}

// An entry that hasn't changed stays, so that a screen reader doesn't read it out again.
function updateEntries(page) {
  let changed = null;
  for (const old of [...byId("log").children]) if (!byId(old.id, page)) old.remove();
  for (const fresh of [...byId("log", page).children]) {
    const old = byId(fresh.id);
    if (old && old.dataset.state === fresh.dataset.state) {
      old.querySelector(".elapsed")?.replaceWith(fresh.querySelector(".elapsed"));
      continue;
    }
    const hadFocus = old === document.activeElement;
    old ? old.replaceWith(fresh) : byId("log").append(fresh);
    if (hadFocus) fresh.focus({ preventScroll: true });
    changed = fresh;
  }
  return changed;
}

function show({ response, page }) {
  if (!byId("log", page) || page.documentElement.lang !== document.documentElement.lang) {
    return location.assign(response.url);
  }
  const changed = updateEntries(page);
  byId("log").className = byId("log", page).className;
  document.title = page.title;
  history.replaceState(null, "", response.url);
  if (changed || !byId("log").children.length) {
    for (const id of ["tools", "next"]) byId(id).replaceWith(byId(id, page));
    for (const id of ["question", "pasted"]) byId(id).value ||= byId(id, page).value;
    byId("question").placeholder = byId("question", page).placeholder;
    byId("own").open = byId("own", page).open || Boolean(byId("pasted").value);
    changed?.scrollIntoView({ block: "start" });
  }
  keepWatching();
}

function keepWatching() {
  if (!byId("log")?.classList.contains("waiting")) return;
  poll = setTimeout(async () => {
    try {
      const loaded = await load(byId("log").dataset.url);
      if (loaded) show(loaded);
    } catch {
      keepWatching();
    }
  }, POLL_MS);
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  const body = form.id === "ask" ? fields : new URLSearchParams(fields);
  const { response, page } = await load(form.action, { method: "POST", body });
  byId("problem").replaceChildren(...byId("problem", page).children);
  if (!response.ok) return keepWatching();
  if (form.id === "ask") for (const id of ["question", "pasted", "file"]) byId(id).value = "";
  show({ response, page });
  if (form.id !== "ask") byId("log").lastElementChild?.focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target, file = byId("file");
  if (form.id === "ask" && file.files[0]?.size > file.dataset.megabytes * 1e6) {
    event.preventDefault();
    return complain(file.dataset.tooLarge);
  }
  if (!byId("log") || !form.hasAttribute("data-live")) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    complain(byId("ask").dataset.offline);
    keepWatching();
  } finally {
    sending = false;
    form.ariaBusy = null;
  }
});

// A one-line box would run a policy's paragraphs together.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (event.target.id !== "question" || text.length < SHORTEST_PASTE || !text.includes("\n")) return;
  event.preventDefault();
  byId("pasted").value = text;
  byId("own").open = true;
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".copy");
  if (!button) return;
  const source = button.previousElementSibling;
  source.select ? source.select() : getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return; // there is none over plain HTTP, so it is only selected
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  button.textContent = button.dataset.copied;
});

document.addEventListener("DOMContentLoaded", () => {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (!location.hash && !reloaded) byId("log")?.lastElementChild?.scrollIntoView();
  keepWatching();
});
