// The method. Every number on this page comes from the API.

import { config, method } from "../api.js";
import { fill, h, outsideLink, table } from "../dom.js";
import { field } from "../forms.js";
import { axisName, bandName, chip, colourName } from "../report/words.js";
import { recall } from "../stored.js";
import { date, number, percent, t, told } from "../text.js";

const PUBLISHERS_SHOWN = 25;

export async function methodPage() {
  const [described, service] = await Promise.all([method(), config()]);
  const title = t("The method");
  const element = h("div.sheet.page",
    h("p.kicker", t("Version {version}", { version: described.method_version })),
    h("h1", title),
    h("p.standfirst", t("Claimline lays out evidence and leaves the judgement to you. A claim that lacks proof may still be true.")),
    described.announced_changes.map(changeView),
    evidenceRules(described.constants),
    !recall("teen") && figureRules(described.constants),
    communityRules(described.constants, service.votes_are_weighed),
    section(t("Known limits"), h("ul", described.known_limits.map((_, at) => h("li", told(described, "known_limits", at))))),
    oversight(described),
    publisherList(described.publishers));
  return { title, element };
}

function section(title, ...children) {
  return h("section", h("h2", title), children.map((child) => (typeof child === "string" ? h("p", child) : child)));
}

function changeView({ version, applies, summary }) {
  return h("p.notice", h("b", t("Version {version} applies from {date}.", { version, date: date(applies) })), " ", summary);
}

function evidenceRules(numbers) {
  const colour = (name, meaning) => [chip(name, colourName(name)), meaning];
  return [
    section(t("Receipts"),
      t("A model cuts the video into passages and says which side a publication takes. It never supplies a link or a quotation that we show unchecked: our code reads the page and finds the sentence in it. That sentence is the receipt."),
      t("A receipt is at most {sentences} sentences and {characters} characters. Without one, there is no colour.",
        { sentences: numbers.RECEIPT_MAX_SENTENCES, characters: numbers.RECEIPT_MAX_CHARS })),
    section(t("Colours"),
      table([t("Colour"), t("When")], [
        colour("green", t("The analysis’s sources support the claim, and none of them contradicts or limits it. It takes {n} to call it true.", { n: numbers.SOURCES_FOR_TRUE })),
        colour("orange", t("A source contradicts the claim, or sets a limit that changes what you would conclude.")),
        colour("grey", t("Nothing was found, it could not be checked, or it is not a claim of fact. Each grey says which.")),
      ])),
    section(t("Sources"),
      table([t("Tier"), t("What")], [
        ["1", t("Peer-reviewed papers, official statistics, public and scientific bodies.")],
        ["2", t("Fact-checkers, news organisations that publish corrections, established book publishers.")],
        ["3", t("Encyclopedias, organisations’ own pages and preprints. Shown as context; they never give a colour.")],
      ]),
      t("Videos, social media, retracted papers and echoes of the speaker are refused. Copies of one text, and pages of one publisher, count once.")),
  ];
}

function figureRules(numbers) {
  const [routine, closer] = [numbers.RISK_ROUTINE_MAX, numbers.RISK_CLOSER_LOOK_MAX];
  const bands = [["Routine", 0, routine], ["Worth a closer look", routine + 1, closer], ["Be careful", closer + 1, 100]];
  return [
    section(t("Evidence score"),
      t("Each green or orange passage is expected to have {n} supporting sources. The score is the share of those that were found. Grey passages are left out, so read the score with its coverage.", { n: numbers.EXPECTED_SOURCES })),
    section(t("Risk"),
      t("The weighted mean of the parts that were assessed. Code adds up each part from the findings under it."),
      h("div.pair",
        table([t("Part"), t("Weight")], Object.entries(numbers.RISK_WEIGHTS).map(([axis, weight]) => [axisName(axis), percent(weight)])),
        table([t("Band"), t("Risk")], bands.map(([band, from, to]) => [bandName(band), `${from}–${to}`]))),
      t("When under {share} of the claims have a colour, too little was checked to call a video routine.", { share: percent(numbers.MIN_COLOURED_FOR_ROUTINE) })),
  ];
}

function communityRules(numbers, weighed) {
  return section(t("Taking part"),
    t("An adult can have {checks} suggested sources checked in 24 hours. A reader’s source counts when votes for it lead by {lead}, and is disputed when they trail by {trail}. The analysis’s own sources count until a moderator removes them.",
      { checks: numbers.SUGGESTIONS_PER_DAY, lead: numbers.VOTES_TO_COUNT, trail: -numbers.VOTES_TO_DISPUTE }),
    t("Readers’ sources can colour a grey passage. Where they oppose a colour, the passage says that readers challenge it, and a moderator reviews it."),
    weighed
      ? t("Votes on public reports are weighed. An account earns a point for each day on which it gave a vote or a source that others still back {days} days later. With {few} points its vote weighs a quarter, and with {many} a half. Accounts that vote together count as one. Money changes nothing.",
        { days: numbers.DAYS_TO_LAST, few: numbers.POINTS_FOR_A_QUARTER_VOTE, many: numbers.POINTS_FOR_A_HALF_VOTE })
      : t("On this site every vote weighs the same."),
    t("Any account can appeal, and a moderator should look within {hours} hours. An upheld appeal becomes a public correction. A change to the method is announced here {days} days ahead.",
      { hours: numbers.APPEAL_TRIAGE / numbers.HOUR, days: numbers.METHOD_NOTICE_DAYS }));
}

function oversight(described) {
  const { advisory_board: board, outside_audit: audit, contact } = described;
  return section(t("Oversight"),
    h("p", told(described, "independence")),
    [board, audit].map((each) => h("p", outsideLink(told(each, "statement"), each.url))),
    contact ? t("Contact the operator: {contact}", { contact }) : t("The operator has given no contact address."));
}

function publisherList(publishers) {
  const results = h("div");
  const count = h("p.small", { role: "status" });
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function search(text) {
    const found = publishers.filter(({ name, domain }) => folded(`${name} ${domain}`).includes(folded(text.trim())));
    const rows = found.slice(0, PUBLISHERS_SHOWN).map(({ name, domain, tier }) => [name, domain, String(tier)]);
    fill(results, rows.length > 0 && table([t("Publisher"), t("Site"), t("Tier")], rows));
    fill(count, t("Showing {shown} of {found}.", { shown: rows.length, found: number(found.length) }));
  }
  search("");
  return section(t("Approved publishers"),
    t("Many government and university sites are approved by the ending of their address, and are not listed."),
    field(t("Find a publisher"), { type: "search", required: false, oninput: ({ target }) => search(target.value) }), count, results);
}
