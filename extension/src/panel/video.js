// What the panel shows for a video: its report if one fits, and otherwise what can be done.

import { read } from "../js/api.js";
import { button, fill, h } from "../js/dom.js";
import { problemNotice, waiting } from "../js/forms.js";
import { follow, hasEnded, isPending } from "../js/report/follow.js";
import { lengthFits } from "../js/report/nearby.js";
import { stateView } from "../js/report/state.js";
import { clock, t } from "../js/text.js";
import { forgetReport, keptReport } from "../kept.js";
import { marksOf } from "../marks.js";
import { momentFromCaptions } from "./moment.js";
import { page } from "./page.js";
import { reportView } from "./report.js";
import { offerView } from "./starting.js";

export async function videoView(seen, memory, signal, again) {
  const kept = await keptReport(seen);
  const videoId = memory.videoId ?? kept ?? seen.youtubeId;
  const forget = async () => {
    Object.assign(memory, { videoId: null, analysisId: null });
    await forgetReport(seen);
  };
  const onStarted = (started) => {
    Object.assign(memory, { videoId: started.video_id, analysisId: started.id });
    again();
  };
  const withoutReport = (why, options) => {
    page("drawMarks", marksOf([], 1));
    return [why, ...later(seen, onStarted, options)];
  };
  if (!videoId) return withoutReport();
  const path = `/v1/videos/${encodeURIComponent(videoId)}`;
  if (!memory.analysisId) {
    const missing = await read(path).then(() => null, (error) => error);
    if (missing?.status === 410) return problemNotice(missing);
    if (missing && missing.status !== 404) throw missing;
    if (missing && !isPending(missing)) {
      // One that was kept has failed or been deleted, and there may be a public one.
      return videoId === kept ? forget().then(() => videoView(seen, memory, signal, again)) : withoutReport();
    }
  }

  const [state, body] = [h("div", { role: "status" }), h("div")];
  const reading = { videoId, signal, votes: new Map(), report: null };
  let view = null;
  let ended = false;
  const instead = (why, options) => {
    ended = true;
    Object.assign(memory, { videoId: null, analysisId: null });
    fill(body, withoutReport(why, options));
  };
  const following = follow(path, memory.analysisId, (news) => {
    const { report, analysis } = news;
    if (ended) return;
    fill(state, stateView(news));
    if (analysis?.status === "failed") return instead(null, { privately: true });
    if (!report || report === reading.report) return;
    // One made from these very captions fits, however long the video goes on after them.
    if (report.video.youtube_id && (report.out_of_date || !lengthFits(report.video, seen.duration))) {
      return analysis && !hasEnded(analysis) ? null : instead(withheld(report, seen), { reanalyse: true });
    }
    reading.report = report;
    view ??= reportView(reading, seen, body);
    view.draw();
  }, signal);
  reading.expectChange = following.expectChange;
  await following.first;
  return [state, body, videoId === kept && h("p.small", t("This report’s link is kept on this device."), " ",
    button(t("Forget it"), () => forget().then(again), { class: ["plain"] }))];
}

function withheld({ video }, { duration }) {
  return h("p.notice", t("There is a report, but the video has changed since: it lasted {then}, and now lasts {now}. Its times would be wrong, so it is not shown.",
    { then: clock(video.duration ?? 0), now: clock(duration ?? 0) }));
}

/** Each part appears when it is ready, and fails alone. */
function later(seen, onStarted, options) {
  const captions = page("captions");
  return [(found) => momentFromCaptions(found, seen.at), ({ cues }) => offerView(seen, cues, onStarted, options)].map((build) => {
    const part = h("section.stack", waiting());
    captions.then(build).catch(problemNotice).then((view) => fill(part, view));
    return part;
  });
}
