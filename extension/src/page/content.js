// The script on the page: a button, marks along the progress bar, and the frame of the panel.
// It has no timer and no observer, never reads the token, and asks for nothing until the viewer does.

globalThis.claimlineIsHere ??= (() => {
  const [youtube, anySite] = [globalThis.claimlineYouTube, globalThis.claimlineAnySite];
  // The build copies these from the web client's catalogues, under such keys.
  const t = (english) => chrome.i18n.getMessage(english.replace(/\W/g, "_")) || english;
  const video = () => youtube?.video() ?? anySite.video();
  const place = () => youtube?.videoId() ?? location.href.split("#")[0];
  const button = make("button", "claimline-button");
  const bar = make("div", "claimline-bar");
  let panel = null;
  let shownFor = place();
  let lookedUp = null;

  function make(tag, className) {
    return Object.assign(document.createElement(tag), { className });
  }

  function describe() {
    const element = video();
    return {
      youtubeId: youtube?.videoId(),
      place: place(),
      title: youtube?.title() ?? document.title,
      hasVideo: Boolean(element),
      advert: Boolean(youtube?.showsAdvert()),
      at: element?.currentTime ?? 0,
      duration: Number.isFinite(element?.duration) ? element.duration : null,
      offersConnection: document.querySelector("[data-claimline-connect]") && location.origin,
    };
  }

  function drawMarks({ marks, length }) {
    bar.replaceChildren(...marks.map(({ start, end, colour }) => {
      const mark = make("div", `claimline-${colour}`);
      Object.assign(mark.style, { left: `${(100 * start) / length}%`, width: `${(100 * (end - start)) / length}%` });
      return mark;
    }));
    youtube?.progressBar()?.append(bar);
  }

  // What the panel may ask of the page.
  const answers = {
    describe,
    drawMarks,
    close,
    async captions() {
      const found = youtube?.videoId() && await youtube.captions();
      if (found?.cues.length) return found;
      const inThePage = await anySite.captions(video());
      return inThePage.cues.length || !found ? inThePage : found;
    },
    seek(seconds) {
      if (!youtube?.showsAdvert()) video().currentTime = seconds;
    },
    register: (sha256) => document.querySelector("[data-claimline-connect]").dispatchEvent(new CustomEvent("claimline-connect", { detail: sha256 })),
  };

  async function open(claim) {
    refresh();
    if (panel) return panel.port.postMessage({ event: "asked", claim });
    const host = make("div", "claimline-panel");
    const frame = Object.assign(document.createElement("iframe"), { title: "Claimline" });
    const { port1: port, port2 } = new MessageChannel();
    const lifetime = new AbortController();
    panel = { host, port, lifetime };
    // Any page can frame the panel, but only we can store the pass that makes it listen.
    const pass = crypto.getRandomValues(new Uint32Array(4)).join("-");
    await chrome.storage.local.set({ pass });
    frame.style.cssText = "width: 100%; height: 100%; border: 0; display: block";
    frame.src = chrome.runtime.getURL("panel.html");
    frame.addEventListener("load", () => {
      frame.contentWindow.postMessage(pass, chrome.runtime.getURL("").slice(0, -1), [port2]);
      frame.focus();
    }, { once: true });
    port.onmessage = async ({ data: { id, ask, value } }) => port.postMessage({ id, answer: await answers[ask](value) });
    port.postMessage({ event: "asked", claim });
    host.attachShadow({ mode: "closed" }).append(frame);
    // In the top layer, where no box clips it; and inside the player, or full screen would make it inert.
    host.popover = "manual";
    (youtube?.player() ?? document.body).append(host);
    host.showPopover();
    const listen = (name, handler) => document.addEventListener(name, handler, { capture: true, signal: lifetime.signal });
    listen("timeupdate", ({ target }) => youtube?.showsAdvert() || port.postMessage({ event: "time", at: target.currentTime }));
    listen("fullscreenchange", () => [false, true].forEach((shown) => host.togglePopover(shown)));
  }

  function close() {
    panel?.lifetime.abort();
    panel?.host.remove();
    panel = null;
    if (button.isConnected) button.focus({ preventScroll: true });
  }

  function refresh() {
    if (place() !== shownFor || (panel && !panel.host.isConnected)) {
      shownFor = place();
      if (panel) close();
      bar.replaceChildren();
    }
    if (!youtube?.videoId()) return button.remove();
    const controls = youtube.controls();
    button.classList.toggle("claimline-floating", !controls);
    const home = controls || youtube.player();
    if (home && button.parentElement !== home) home.prepend(button);
  }

  /** Only for a viewer who has turned it on. The background sends no more than a hash prefix. */
  async function lookUp() {
    const { youtubeId, duration, advert } = describe();
    const wanted = `${youtubeId} ${duration}`;
    if (!youtubeId || !duration || advert || wanted === lookedUp) return;
    lookedUp = wanted;
    if (!(await chrome.storage.local.get("lookUp")).lookUp) return;
    const found = await chrome.runtime.sendMessage({ lookUp: { youtubeId, duration } });
    if (found && youtubeId === youtube.videoId()) drawMarks(found);
  }

  function onChange() {
    refresh();
    lookUp().catch(() => {});
  }

  button.textContent = t("Fact-check");
  button.title = `${t("Fact-check")} (Alt+Shift+F)`;
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    // A page's script can click too, and must not be able to make us send anything.
    if (event.isTrusted) open();
  });
  chrome.runtime.onMessage.addListener(({ claim }, _, answer) => answer(void open(claim)));
  if (youtube) {
    document.addEventListener(youtube.navigated, onChange);
    document.addEventListener("durationchange", onChange, { capture: true });
    onChange();
  }
  return true;
})();
