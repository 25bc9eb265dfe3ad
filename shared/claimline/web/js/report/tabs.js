// The layers of a report, one at a time. Each is built when it is first looked at.

import { method, read, readNow } from "../api.js";
import { fill, h } from "../dom.js";
import { problemNotice, waiting } from "../forms.js";
import { address } from "../route.js";
import { t } from "../text.js";
import { claimedLayer, observedLayer, persuasionLayer, riskLayer, trailLayer } from "./layers.js";

const BUILDERS = { claimed: claimedLayer, observed: observedLayer, persuasion: persuasionLayer, risk: riskLayer, trail: trailLayer };

export function tabs(reading, verified) {
  const titles = {
    verified: t("Verified"), claimed: t("Claimed"), observed: t("Observed"), persuasion: t("Persuasion"),
    ...(!reading.teen && { risk: t("Risk") }), trail: t("Research trail"),
  };
  const layers = Object.entries(titles).map(([name, title]) => ({
    name,
    link: h("a", { href: address({ video: reading.videoId, layer: name }) }, title),
    panel: h("div.panel", name === "verified" && verified),
    builtFrom: null,
  }));
  const nav = h("nav.tabs", { "aria-label": t("Layers of the report") }, layers.map(({ link }) => link));
  let current = layers[0];

  function build(layer) {
    if (!BUILDERS[layer.name] || layer.builtFrom === reading.report) return;
    layer.builtFrom = reading.report;
    const open = [...layer.panel.querySelectorAll("details")].map((details) => details.open);
    const folds = fill(layer.panel, BUILDERS[layer.name](reading)).querySelectorAll("details");
    if (folds.length === open.length) folds.forEach((details, at) => (details.open = open[at]));
  }

  /** The published report leaves out the transcript, and the risk's weights belong to the method. */
  async function complete(layer) {
    if (layer.name === "observed" && !reading.observed) {
      fill(layer.panel, waiting());
      layer.builtFrom = null;
      reading.observed = (await read(`${reading.path}/stages/observed`)).observed;
    } else if (layer.name === "risk" && !reading.riskWeights) {
      build(layer);
      reading.riskWeights = await method().then(riskWeights, () => null);
      layer.builtFrom = null;
    }
    build(layer);
  }

  const prepare = (layer) => complete(layer).catch((error) => fill(layer.panel, problemNotice(error)));
  addEventListener("beforeprint", () => {
    if (!reading.observed) {
      reading.observed = readNow(`${reading.path}/stages/observed`)?.observed;
      layers.find(({ name }) => name === "observed").builtFrom = null;
    }
    layers.forEach(build);
  }, { signal: reading.signal });
  return {
    nav,
    panels: layers.map(({ panel }) => panel),
    draw: () => prepare(current),
    forget: () => layers.forEach((layer) => (layer.builtFrom = null)),
    prepareAll: () => Promise.all(layers.map(prepare)),
    show(name) {
      current = layers.find((layer) => layer.name === name) ?? layers[0];
      for (const layer of layers) {
        layer.panel.classList.toggle("away", layer !== current);
        layer.link.ariaCurrent = layer === current ? "page" : null;
      }
      prepare(current);
    },
  };
}

function riskWeights(described) {
  return described.constants.RISK_WEIGHTS;
}
