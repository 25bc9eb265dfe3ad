// Keeps a report fresh while it is being made, and just after the reader has changed it.

import { read } from "../api.js";

const RUNNING_MS = 1000;
const STALLED_MS = 5000;
// A change is published within seconds, and a cache in front of the API may add ten more.
const AFTER_A_CHANGE_MS = [400, 800, 1500, 3000, 6000, 8000];

/** Calls `onNews({report, analysis, error})`, where `report` is the same object until it changes. */
export function follow(path, analysisId, onNews, signal) {
  let report = null;
  let text = "";
  let analysis = null;
  let extra = [];
  let missing = 0;
  let timer;
  let round = 0;

  async function look() {
    const mine = ++round;
    let error = null;
    try {
      // The status first: a report that is read after it says "complete" is the finished one.
      if (analysisId && !hasEnded(analysis)) analysis = await read(`/v1/analyses/${encodeURIComponent(analysisId)}`).catch(forget);
      const latest = await read(path);
      if (mine !== round) return;
      if (JSON.stringify(latest) !== text) [report, text] = [latest, JSON.stringify(latest)];
    } catch (thrown) {
      error = thrown;
    }
    if (signal.aborted || mine !== round) return;
    const wait = pause(error);
    if (wait) timer = setTimeout(look, wait);
    await onNews({ report, analysis, error });
  }

  function forget(error) {
    if (error.status !== 404) throw error;
    analysisId = null;
    return null;
  }

  function pause(error) {
    if (error?.status === 404 && !analysis) return isPending(error) && Math.min(++missing * 500, STALLED_MS);
    if (error && error.status !== 404) return (error.status === 0 || error.status >= 429) && STALLED_MS;
    const running = (analysis && !hasEnded(analysis)) || (report && !hasEnded(report));
    return running ? RUNNING_MS : extra.shift();
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    first: look(),
    refresh() {
      clearTimeout(timer);
      return look();
    },
    expectChange() {
      clearTimeout(timer);
      extra = [...AFTER_A_CHANGE_MS];
      look();
    },
  };
}

/** A link can be opened before the first pass has ended, when there is no report to ask about. */
export function isPending(error) {
  return error.messages?.detail?.code === "report_pending";
}

export function hasEnded(progress) {
  return progress?.status === "complete" || progress?.status === "failed";
}
