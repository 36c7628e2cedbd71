// Pages are made by the server. This adds stepping, keys, filters that apply at once, and live updates.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const shownStep = () => all(".step").findIndex((section) => !section.hidden);

function showStep(wanted, { remember = true, scroll = true } = {}) {
  const sections = all(".step");
  if (!sections.length) return;
  const number = Math.max(0, Math.min(wanted, sections.length - 1));
  sections.forEach((section, index) => {
    section.hidden = index !== number;
    if (section.hidden) all("video", section).forEach((video) => video.pause());
    if (Math.abs(index - number) <= 1) all("img", section).forEach((image) => (image.loading = "eager"));
  });
  all("[data-step]").forEach((each) => each.toggleAttribute("aria-current", Number(each.dataset.step) === number));
  const heading = document.querySelector(".timeline thead [aria-current]");
  const strip = heading.closest(".scroll");
  if (scroll) strip.scrollLeft += heading.getBoundingClientRect().left - strip.getBoundingClientRect().left - strip.clientWidth / 2;
  if (remember) {
    const address = new URL(location);
    address.searchParams.set("step", number);
    history.replaceState(null, "", address);
  }
}

function playClips() {
  for (const video of all(".step:not([hidden]) .frame video")) {
    video.hidden = !video.hidden;
    video.onended = () => (video.hidden = true);
    video.currentTime = 0;
    if (video.hidden) video.pause();
    else video.play().catch(() => {}); // It was paused before it had loaded.
  }
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-step], .play");
  if (!target || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (target.matches(".play")) return playClips();
  showStep(Number(target.dataset.step));
  if (target.closest(".models")) scrollTo({ top: 0, behavior: "smooth" });
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, video")) return;
  const step = { ArrowLeft: shownStep() - 1, ArrowRight: shownStep() + 1, Home: 0, End: Infinity }[event.key];
  const control = all("[data-key]").find((each) => each.dataset.key === event.key && !each.closest("[hidden]"));
  if (step !== undefined && shownStep() >= 0) showStep(step);
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});

document.addEventListener("change", (event) => event.target.matches(".filters select") && event.target.form.requestSubmit());
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
}, true);

// A note is saved when its box is left, so that it does not wait for a label.
async function saveNote() {
  const form = document.querySelector("form.verdict");
  if (!form || form.elements.note.value === form.elements.shown.value) return;
  const note = form.elements.note.value;
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(location, { method: "POST", body, keepalive: true }).catch(() => null);
  if (response?.ok) form.elements.shown.value = note;
  document.querySelector("#saved").textContent = response?.ok ? "The note is saved." : "The note was not saved.";
}
document.addEventListener("change", (event) => event.target.name === "note" && saveNote());
addEventListener("pagehide", saveNote);

// A screenshot that cannot be drawn gives way to the reason. A world of words has no picture, and needs no reason.
async function settle(image) {
  image.closest(".frame").removeAttribute("aria-busy");
  const figure = image.closest(".optional");
  if (!figure || image.naturalWidth) return;
  const response = await fetch(image.src).catch(() => null);
  if (response?.status === 204) return figure.setAttribute("hidden", "");
  const reason = response && parsed(await response.text())?.querySelector("p")?.textContent;
  const notice = Object.assign(document.createElement("p"), { className: "absent" });
  notice.textContent = reason || "The screenshot could not be loaded.";
  figure.querySelector(".frame")?.replaceWith(notice);
}
for (const name of ["load", "error"]) {
  document.addEventListener(name, ({ target }) => target.matches?.(".frame img") && settle(target), true);
}

function markLoading() {
  for (const image of all(".frame img")) {
    if (image.complete && image.currentSrc) settle(image);
    else image.closest(".frame").setAttribute("aria-busy", "true");
  }
}

const parsed = (text) => new DOMParser().parseFromString(text, "text/html").querySelector("main");
const identity = (node) => [node.nodeName, node.id, node.dataset?.row, node.matches?.("form, .scroll")].join();
const isSetHere = (node, name) => ["open", "loading", "aria-busy"].includes(name) || (name === "hidden" && node.matches("video, .step"));

// Changes only what differs, so that the focus, the selection, what was typed and a playing clip all stay.
function patch(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.matches(".optional") && fresh.matches(".optional")) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (isSetHere(node, name) || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const children = [...fresh.childNodes];
  const wanted = children.map(identity);
  let at = node.firstChild;
  children.forEach((child, index) => {
    const isGone = (old) => child.nodeType === Node.ELEMENT_NODE && (old.nodeType !== Node.ELEMENT_NODE || !wanted.includes(identity(old), index));
    while (at && isGone(at)) at = removed(at);
    if (at && identity(at) === wanted[index]) {
      patch(at, child);
      at = at.nextSibling;
    } else node.insertBefore(child, at);
  });
  while (at) at = removed(at);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

// A row that changes its place is made anew, so a position in it is remembered by the row's name and the path within it.
function bookmark(node, offset) {
  const row = (node?.closest ? node : node?.parentElement)?.closest("[data-row]");
  const path = [];
  for (let at = node; row && at !== row; at = at.parentNode) path.unshift([...at.parentNode.childNodes].indexOf(at));
  return () => {
    if (!node || node.isConnected) return [node, offset];
    const now = row && all("[data-row]").find((each) => identity(each) === identity(row));
    const found = path.reduce((at, index) => at?.childNodes[index], now);
    return [found?.textContent === node.textContent ? found : null, offset];
  };
}

function keepingSelection(change) {
  const selection = getSelection();
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const marks = [bookmark(anchorNode, anchorOffset), bookmark(focusNode, focusOffset)];
  change();
  const [start, end] = marks.map((mark) => mark());
  if (start[0] && end[0] && (start[0] !== anchorNode || end[0] !== focusNode)) selection.setBaseAndExtent(...start, ...end);
}

let tag = "";
async function update() {
  if (document.hidden) return;
  const response = await fetch(location, { headers: tag ? { "If-None-Match": tag } : {}, cache: "no-store" });
  if (response.status === 304) return;
  const fresh = parsed(await response.text());
  if (!fresh) throw new Error("The viewer no longer answers this page.");
  tag = response.headers.get("ETag");
  const [step, count, focused] = [shownStep(), all(".step").length, document.activeElement];
  const follows = step === count - 1;
  if (!response.ok) fresh.toggleAttribute("data-live", true); // The page shows why, and the run may come back.
  keepingSelection(() => {
    patch(document.querySelector("main"), fresh);
    if (!focused.isConnected) all("a").find((each) => each.href === focused.href)?.focus({ preventScroll: true });
  });
  const moves = follows && all(".step").length > count;
  showStep(moves ? Infinity : step, { remember: new URL(location).searchParams.has("step"), scroll: moves });
  markLoading();
}

async function follow() {
  while (document.querySelector("main[data-live]")) {
    await new Promise((resolve) => setTimeout(resolve, document.querySelector("#waiting") ? 500 : 1500));
    document.querySelector("#offline").hidden = await update().then(() => true, () => false);
  }
}

showStep(shownStep(), { remember: false });
markLoading();
follow();
