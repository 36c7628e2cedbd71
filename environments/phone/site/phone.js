// Sends each command to Python, with what was typed, and shows the screen that comes back.
const glass = document.getElementById("glass");
const scrolled = new Map();

async function obey(command) {
  const before = glass.querySelector("main");
  scrolled.set(before.dataset.place, before.scrollTop);
  const typed = Object.fromEntries([...glass.querySelectorAll("input")].map(field => [field.name, field.value]));
  const answer = await fetch("/command", { method: "POST", body: JSON.stringify({ command, typed }) });
  glass.innerHTML = await answer.text();
  const main = glass.querySelector("main");
  main.scrollTop = scrolled.get(main.dataset.place) ?? (main.matches(".chat") ? main.scrollHeight : 0);
  glass.querySelector(".sheet [aria-checked=true]")?.scrollIntoView({ block: "center" });
}

let isBusy = false;
function give(command) {
  if (!command || isBusy) return;
  isBusy = true;
  obey(command).finally(() => (isBusy = false));
}

addEventListener("click", ({ target }) => {
  const field = target.closest(".field")?.querySelector("input");
  if (field && target.closest(".clear")) field.value = "";
  if (field) field.focus();
  else give(target.closest("[data-tap]")?.dataset.tap);
});
addEventListener("contextmenu", event => {
  event.preventDefault();
  give(event.target.closest("[data-hold]")?.dataset.hold);
});
addEventListener("keydown", ({ key, target }) => key === "Enter" && give(target.dataset.enter));
addEventListener("touchstart", () => glass.querySelector(".toast")?.remove());
