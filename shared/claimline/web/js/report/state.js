// How far an analysis has got, or why it stopped.

import { Problem } from "../api.js";
import { h } from "../dom.js";
import { problemNotice } from "../forms.js";
import { t, told } from "../text.js";
import { hasEnded, isPending } from "./follow.js";

/** Nothing once all is well. */
export function stateView({ report, analysis, error }) {
  if (analysis?.status === "failed") {
    const reason = new Problem(analysis.code, analysis.reason ?? "", 422, 0, { detail: analysis.messages?.reason });
    return [problemNotice(reason), h("p", t("The analysis failed. Any credits that it cost are back in your account."))];
  }
  if (error && !(error.status === 404 && analysis && !hasEnded(analysis))) {
    if (isPending(error)) return h("label.notice.progress", told(error, "detail"), h("progress"));
    return [problemNotice(error), error.status === 404 && h("p", h("a", { href: "/#" }, t("Check a video")))];
  }
  if (hasEnded(analysis ?? report)) return null;
  const [words, value, max] = stage(report, analysis);
  return h("label.notice.progress", words, h("progress", max ? { value, max } : {}));
}

function stage(report, analysis) {
  if (analysis?.status === "queued") return [t("Waiting to start…")];
  if (analysis?.status === "segmenting") {
    return [t("Cutting the video into passages…"), analysis.progress.seconds_cut, analysis.progress.seconds_cut && analysis.progress.duration];
  }
  const claims = report?.passages.filter((passage) => passage.claim && !passage.repeat_of) ?? [];
  const { checked, checkable } = analysis?.progress ?? {
    checked: claims.filter((passage) => passage.check !== "pending").length,
    checkable: claims.length,
  };
  return [t("Looking for sources: {checked} of {checkable} claims done", { checked, checkable }), checked, checkable];
}
