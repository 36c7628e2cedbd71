// Runs before every page's own scripts. It stops time, keeps to one tab, and says when the page has come to rest.
(({ css, now }) => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [sheet];

  window.Date = new Proxy(Date, {
    construct: (Real, given, kind) => Reflect.construct(Real, given.length ? given : [now], kind),
    apply: Real => new Real(now).toString(),
    get: (Real, name) => (name === "now" ? () => now : Real[name]),
  });
  performance.now = () => 0;
  let draw = 1;
  Math.random = () => (draw = (draw * 48271) % 2147483647) / 2147483647;

  // Each action lasts one second for timers. Those set for longer, and intervals, never fire.
  const timers = new Map();
  let count = 0, elapsed = 0;
  window.setTimeout = (run, delay, ...given) => {
    const due = elapsed + Math.max(+delay || 0, 4);
    count++;
    if (due <= 1000) timers.set(count, { due, run: () => run(...given) });
    return count;
  };
  window.setInterval = () => ++count;
  window.clearTimeout = window.clearInterval = id => void timers.delete(id);

  const pending = new Set();
  const track = promise => {
    const ended = promise.catch(() => {}).then(() => pending.delete(ended));
    pending.add(ended);
    return promise;
  };
  const watch = (owner, name) => {
    const real = owner[name];
    owner[name] = function (...given) { return track(real.apply(this, given)); };
  };
  watch(window, "fetch");
  for (const name of ["json", "text", "blob", "arrayBuffer"]) watch(Response.prototype, name);
  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    const ended = new Promise(done => this.addEventListener("loadend", done));
    send.call(this, body);
    track(ended);
  };

  let travel = 0, needsFrame = false;
  history.go = by => void (by ? (travel += by) : location.reload());
  history.back = () => history.go(-1);
  history.forward = () => history.go(1);
  window.open = url => (url && location.assign(url), null);
  addEventListener("click", event => {
    const link = event.target.closest?.("a[href]");
    if (!link || event.defaultPrevented) return;
    if (link.target || event.ctrlKey || event.shiftKey || event.altKey) {
      event.preventDefault();
      location.assign(link.href);
    }
  });
  addEventListener("submit", event => event.target.removeAttribute("target"), true);
  addEventListener("dragstart", event => event.target.closest?.("[draggable=true]") || event.preventDefault(), true);

  const nextFrame = requestAnimationFrame.bind(window);
  const frame = () => new Promise(nextFrame);
  window.requestAnimationFrame = run => ((needsFrame = true), nextFrame(() => run(0)));
  let scrolls = 0;
  addEventListener("scroll", () => scrolls++, true);
  const turn = () => scheduler.postTask(() => {});

  const settle = async frames => {
    for (let rounds = 0; rounds < 300; rounds++) {
      await turn();
      const pictures = [...document.images].filter(each => !each.complete && each.loading !== "lazy");
      if (pending.size || pictures.length || document.fonts.status === "loading") {
        await Promise.allSettled([...pending, ...pictures.map(each => each.decode()), document.fonts.ready]);
      } else if (timers.size) {
        const [id, timer] = [...timers].reduce((first, other) => (other[1].due < first[1].due ? other : first));
        timers.delete(id);
        elapsed = timer.due;
        try { timer.run(); } catch (error) { reportError(error); }
      } else if (frames > 0 || (needsFrame && frames > -10)) {
        const before = scrolls;
        needsFrame = false;
        await frame();
        frames = scrolls === before ? frames - 1 : Math.max(frames - 1, 1);
      } else break;
    }
    const rest = { url: location.href, title: document.title, travel };
    elapsed = travel = 0;
    return rest;
  };

  const isTyping = () => document.activeElement?.matches(":read-write:not([type=date], [type=time])") ?? false;

  const hold = (x, y) => {
    const options = { bubbles: true, cancelable: true, clientX: x, clientY: y, pointerType: "touch" };
    document.elementFromPoint(x, y)?.dispatchEvent(new PointerEvent("contextmenu", options));
  };

  const locate = (selector, text) => {
    const shown = [...document.querySelectorAll(selector)].filter(each => each.checkVisibility());
    const words = each => each.textContent.replace(/\s+/g, " ").trim();
    const found = shown.find(each => !text || words(each) === text) ?? shown.find(each => words(each).includes(text));
    if (!found) return null;
    const box = found.getClientRects()[0];
    const [x, y] = [Math.floor(box.left + box.width / 2), Math.floor(box.top + box.height / 2)];
    let pane = found.parentElement;
    const canScroll = each => /auto|scroll/.test(getComputedStyle(each).overflowY) && each.scrollHeight > each.clientHeight;
    while (pane && pane !== document.body && !canScroll(pane)) pane = pane.parentElement;
    const { left, top, right, bottom } = pane && pane !== document.body
      ? pane.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
    const [from, to] = [Math.max(top, 0), Math.min(bottom, innerHeight)];
    return {
      x, y, is_visible: found.contains(document.elementFromPoint(x, y)),
      pane: [left, from, right - left, to - from].map(Math.round),
    };
  };

  Object.defineProperty(window, "__live", { value: { settle, isTyping, hold, locate } });
})
