// What to tell the reader when something is refused or fails.

import { language, t, told } from "./text.js";

/** The server's own sentence says most, so readers get that. If it cannot be translated, the error's code stands in. */
export function problemText(error) {
  if (error.status === undefined) {
    console.error(error);
    return navigator.onLine ? t("Something went wrong in this page. Reload it to try again.") : byCode("network");
  }
  const ours = byCode(error.code);
  const useOurs = ours && ((language !== "en" && !error.messages.detail) || !error.detail || error.status === 401);
  return [useOurs ? ours : told(error, "detail"), error.status === 429 && wait(error.retryAfter)].filter(Boolean).flat();
}

function byCode(code) {
  return {
    network: t("The server could not be reached. Check your connection."),
    unavailable: t("The service is unavailable for now. Try again in a moment."),
    internal_error: t("Something went wrong on our side."),
    rate_limited: t("There have been too many requests."),
    quota_spent: t("You have reached the limit for 24 hours."),
    paused: t("This is paused for now. Reports can still be read."),
    daily_cap: t("The service has spent today’s budget."),
    not_signed_in: t("You are not signed in, or your sign-in has expired."),
    forbidden: t("Your account may not do this."),
    anonymous_account: t("An anonymous account cannot do this."),
    other_account: t("Another account has signed in, in another tab, so nothing was done. Reload this page to go on as that account."),
    not_connected: t("The extension is not connected, or was revoked. Connect it from your account page."),
    wrong_token: t("That sign-in link or token is not valid."),
    wrong_time: t("Give the time as minutes and seconds, such as 12:34."),
    wrong_email: t("That email address is not right for this sign-in."),
    spent_link: t("That sign-in link has expired or was already used. Ask for a new one."),
    no_sign_in: t("Signing in is not set up on this service."),
    taken_down: t("A moderator has taken this report down."),
    too_soon: t("A video can be analysed again 24 hours after its last analysis."),
    too_long: t("The video is longer than this service allows."),
    too_large: t("That is larger than this service allows."),
    large_file: t("That file is over the limit of 20 MB for captions."),
    media_file: t("That is sound or video. Drop its captions here, or check it with “claimline check”."),
    empty_file: t("That file is empty."),
    binary_file: t("That file is not text."),
    not_captions: t("That file holds no captions."),
    no_captions: t("That file holds no captions."),
    damaged_captions: t("That caption file is damaged."),
    not_a_video: t("That link is not to one video."),
    video_unavailable: t("That video is private, removed or does not exist."),
    video_live: t("That video is still live."),
    video_upcoming: t("That video has not been shown yet."),
    no_transcript: t("This service needs the video’s captions, and could not get them. Drop a caption file instead."),
    unsupported_language: t("This service’s engine cannot read that language."),
    first_pass_failed: t("The model could not divide the video into passages."),
    bad_key: t("The Gemini key was refused."),
    own_key_refused: t("The Gemini key was refused."),
  }[code];
}

function wait(seconds) {
  if (!seconds) return null;
  const [size, unit] = [[3600, "hour"], [60, "minute"], [1, "second"]].find(([each]) => seconds >= each);
  const when = new Intl.RelativeTimeFormat(language).format(Math.ceil(seconds / size), unit);
  return [" ", t("Try again {when}.", { when })];
}
