// Pages are made by the server. This adds stepping, keys, filters that apply at once, and live updates.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const shownStep = () => all(".step").findIndex((section) => !section.hidden);

function showStep(wanted, { remember = true } = {}) {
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
  strip.scrollLeft += heading.getBoundingClientRect().left - strip.getBoundingClientRect().left - strip.clientWidth / 2;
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

// A world of words has no picture to draw again.
const hideIfEmpty = (image) => image.closest?.(".optional")?.setAttribute("hidden", "");
document.addEventListener("error", (event) => hideIfEmpty(event.target), true);
all(".optional img").filter((image) => image.currentSrc && image.complete && !image.naturalWidth).forEach(hideIfEmpty);

let tag = "";
async function update() {
  const main = document.querySelector("main");
  if (document.hidden || document.activeElement?.matches("input, select") || String(getSelection())) return;
  const response = await fetch(location, { headers: tag ? { "If-None-Match": tag } : {}, cache: "no-store" });
  if (response.status !== 200) return;
  tag = response.headers.get("ETag");
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  const step = shownStep();
  const follows = step === all(".step").length - 1;
  all("details[open]").forEach((details) => fresh.querySelector(`#${details.id}`)?.setAttribute("open", ""));
  if (fresh.isEqualNode(main)) return;
  main.replaceWith(fresh);
  showStep(follows ? Infinity : step, { remember: new URL(location).searchParams.has("step") });
}

async function follow() {
  while (document.querySelector("main[data-live]")) {
    await new Promise((resolve) => setTimeout(resolve, 1500));
    document.querySelector("#offline").hidden = await update().then(() => true, () => false);
  }
}

showStep(shownStep(), { remember: false });
follow();
