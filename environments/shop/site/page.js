// The page is drawn from `state`, which the handlers change. `look` changes how it is drawn, and never a fact.
let state, look;
const element = id => document.getElementById(id);
const options = [...element("menu").children];
const flipped = tick => (tick === "on" ? "off" : "on");
const ranks = {
  "newest": product => product.age,
  "low price": product => product.price,
  "high price": product => -product.price,
  "top rated": product => -product.stars,
};

function results() {
  const words = state.heading === "everything" ? [] : state.heading.split(" ");
  const ticked = Object.keys(state.filters).filter(name => state.filters[name] === "on");
  const rank = ranks[state.sort] ?? (() => 0);
  const found = shop.products.filter(product =>
    words.every(word => `${product.range} ${product.colour} ${product.kind}s`.toLowerCase().includes(word))
    && ticked.every(name => product.passes.includes(name))
    && product.price <= state.max_price);
  return look.others ? shop.products.slice(look.others) : found.sort((one, other) => rank(one) - rank(other));
}

function card(product) {
  const made = element("card").content.cloneNode(true);
  made.querySelector("svg").setAttribute("color", shop.paints[product.colour]);
  made.querySelector("use").setAttribute("href", `#${product.kind}`);
  made.querySelector("span").textContent = `${product.range} ${product.kind}`;
  made.querySelector("b").textContent = `$${product.price}`;
  made.querySelector("small").textContent = `${product.stars.toFixed(1)} / 5`;
  return made;
}

function draw() {
  for (const id of ["query", "max_price"]) element(id).value = state[id];
  for (const id of ["heading", "sort", "filters_on", "cart_count"]) element(id).textContent = state[id];
  for (const [name, tick] of Object.entries(state.filters)) element(`filters.${name}`).ariaChecked = tick === "on";
  element("resets").ariaChecked = state.resets === "on";
  for (const choice of document.querySelectorAll(".choice")) choice.ariaChecked = choice.textContent === state.per_click;
  for (const [line, {quantity, colour}] of Object.entries(state.cart)) {
    element(`cart.${line}.quantity`).textContent = quantity;
    element(`cart.${line}.colour`).firstChild.style.cssText =
      colour === "none" ? "display: none" : `color: ${shop.paints[colour]}`;
  }
  element("menu").hidden = state.menu === null;
  for (const option of options) option.ariaSelected = option.textContent === state.menu;
  element("results").replaceChildren(...results().slice(0, 6).map(card));
  scrollTo(0, state.scroll);
}

function searchBoxCopy({text, left, top}) {
  const copy = element("query").cloneNode();
  copy.value = text;
  Object.assign(copy.style, {left: `${left}px`, top: `${top}px`});
  return copy;
}

function drawLook() {
  document.body.style.cssText = Object.entries(look.text ?? {}).map(([name, value]) => `--${name}: ${value}`).join(";");
  element("pointer").style.cssText = look.pointer ? `left: ${look.pointer[0]}px; top: ${look.pointer[1]}px` : "display: none";
  element("swatch").style.display = look.swatch ? "" : "none";
  element("sheet").hidden = !look.sheet;
  element("sheet").replaceChildren(...(look.sheet ?? []).map(searchBoxCopy));
  element("caret").hidden = !look.caret;
  if (look.caret) {
    const pen = new OffscreenCanvas(1, 1).getContext("2d"), style = getComputedStyle(element("query"));
    Object.assign(pen, {font: style.font, letterSpacing: style.letterSpacing, wordSpacing: style.wordSpacing});
    element("caret").style.left = `${element("query").getBoundingClientRect().left + 9 + pen.measureText(state.query).width}px`;
  }
}

function recount() {
  state.filters_on = Object.values(state.filters).filter(tick => tick === "on").length;
  state.cart_count = Object.values(state.cart).reduce((sum, line) => sum + line.quantity, 0);
}

function search() {
  state.query = state.query.trim().toLowerCase();
  state.heading = state.query || "everything";
  if (state.resets === "on") for (const name in state.filters) state.filters[name] = "off";
}

addEventListener("click", ({target}) => {
  const [control, name, part] = (target.closest("button, input")?.id ?? "").split(".");
  const field = target.closest("input") ?? element(target.dataset.focus);
  if (target.closest(".go")) search();
  if (target.matches("li")) state.sort = target.textContent;
  state.menu = control === "sorter" && state.menu === null ? state.sort : null;
  if (control === "filters") state.filters[name] = flipped(state.filters[name]);
  if (control === "resets") state.resets = flipped(state.resets);
  if (control === "per_click") state.per_click = name;
  if (control === "cart") {
    const line = state.cart[name], change = (part === "add" ? 1 : -1) * state.per_click;
    line.quantity = Math.max(0, Math.min(shop.most, line.quantity + change));
  }
  recount();
  draw();
  document.activeElement.blur();
  field?.select();
});

addEventListener("input", ({target}) => {
  state[target.id] = target.id === "query" ? target.value : Number(target.value.replace(/\D/g, ""));
});

addEventListener("keydown", event => {
  const {key, target} = event;
  if (target.matches("input")) {
    if (key !== "Enter") return;
    if (target.id === "query") search();
    target.blur();
  } else if (state.menu !== null) {
    if (key === "Enter") state.sort = state.menu;
    state.menu = ["Enter", "Escape"].includes(key) ? null : shop.orders.find(order => order[0] === key) ?? state.menu;
  } else if (key === "Home" || key === "End") {
    state.scroll = key === "End" ? shop.bottom : 0;
  }
  event.preventDefault();
  recount();
  draw();
});

window.site = {
  read: () => ({...state, view: state.scroll ? "away" : "here", focus: document.activeElement.id || null}),
  show(shown, asked) {
    [state, look] = [shown, asked ?? {}];
    document.activeElement.blur();
    getSelection().removeAllRanges();
    draw();
    drawLook();
    const focused = look.sheet ? element("sheet").children[look.selected] : element(state.focus);
    focused?.focus({preventScroll: true});
    focused?.setSelectionRange?.(look.selected ? 0 : focused.value.length, focused.value.length);
  },
};
