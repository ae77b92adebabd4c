// One patent: a quoted passage in its context, or the claim tree.
import { patentWithAnalysis } from "./api.js";
import { shader } from "./claim-text.js";
import { $, fill, h, shaded, slice } from "./dom.js";
import { elementLabel } from "./elements.js";
import { dateFlag, heatClass, isGap, strength } from "./findings.js";
import { searchFor } from "./query.js";
import { cancel, task } from "./tasks.js";

const LOADING = "Loading the patent";
const DEEPEST_INDENT = 6;
const reader = $("#reader");
const article = $("#reader-text");
let shown = null;
let opener = null;

/** Opens at the evidence for the element at `place`, or else at the claim tree. */
export function read(number, hit = null, place = null) {
  opener = document.activeElement;
  return task(LOADING, async (signal) => {
    const loaded = shown?.patent.publication_number === number ? shown : await patentWithAnalysis(number, signal);
    const { patent } = (shown = { ...loaded, evidence: hit?.evidence[place] });
    reader.hidden = false;
    fill($("#reader h2"), h("b", {}, patent.publication_number), patent.title);
    fill($("#reader-side"), shown.evidence && finding(shown.evidence, place),
      hit?.note && h("p", { className: "date-note" }, dateFlag(hit), " ", hit.note), bibliography(patent, hit));
    showView(shown.evidence || !shown.analysis.claims.length ? "text" : "claims");
    if (getComputedStyle(reader).position === "fixed") article.focus();
    else opener.scrollIntoView({ block: "nearest" });
  });
}

export function closeReader() {
  cancel(LOADING);
  if (reader.hidden) return;
  reader.hidden = true;
  shown = null;
  expand(false);
  $("#heat .reading")?.classList.remove("reading");
  opener.focus();
}

function expand(wanted) {
  $("#expand").ariaPressed = $("#work").classList.toggle("expanded", wanted);
}

$("#close-reader").onclick = closeReader;
$("#expand").onclick = () => expand();
$("#show-text").onclick = () => showView("text");
$("#show-claims").onclick = () => showView("claims");

function showView(view) {
  $("#show-text").ariaPressed = view === "text";
  $("#show-claims").ariaPressed = view === "claims";
  fill(article, view === "text" ? fullText(shown) : claimTree(shown));
  const quote = article.querySelector(".quote");
  article.scrollTop = quote ? quote.offsetParent.offsetTop + quote.offsetTop - article.clientHeight / 3 : 0;
}

function finding(evidence, place) {
  const where = evidence.passage?.place;
  const verdict = isGap(evidence) ? `Gap. ${where ? `The nearest passage is ${where}` : "No passage is near"}.` : `Best passage: ${where}`;
  return h("div", { className: "finding" },
    h("p", {}, h("span", { className: "label" }, elementLabel(place)), " ", evidence.element),
    h("p", {}, h("span", { className: `score ${heatClass(evidence)}` }, strength(evidence.score)), " ", verdict));
}

const unbroken = (codes) => codes.map((code) => code.replace(" ", "\u00a0")).join(", ");

function bibliography(patent, hit) {
  const facts = {
    Priority: patent.priority_date ?? "unknown",
    Filed: patent.filing_date ?? "unknown",
    Published: patent.publication_date ?? "unknown",
    Assignees: patent.assignees.join("; "),
    Inventors: patent.inventors.join("; "),
    CPC: unbroken(patent.cpc),
    IPC: unbroken(patent.ipc),
    Family: hit?.family_members.join(", "),
    Cites: patent.citations.map((citation) => citation.publication_number).join(", "),
  };
  return h("dl", {}, Object.entries(facts).filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

function fullText({ patent, analysis, evidence }) {
  const item = (section, index, text, number = "") => {
    const isHeading = section === "description" && !number && text.length < 80 && /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);
    return h("p", { className: isHeading ? "caption" : "" }, h("span", { className: "number" }, number),
      shaded(text, quoteRanges(evidence, section, index, text)));
  };
  const part = (name, items) => items.length > 0 && [h("h3", {}, name), ...items];
  const numbers = patent.paragraph_numbers;
  // Some sources leave the printed number in the text, and a count beside it would mislead.
  const count = (text, at) => (/^\s*\[\d+\]/.test(text) ? "" : `¶ ${at + 1}`);
  return [
    part("Title", patent.title ? [item("title", 0, patent.title)] : []),
    part("Abstract", patent.abstract ? [item("abstract", 0, patent.abstract)] : []),
    part("Description", patent.description.map((text, at) =>
      item("description", at, text, numbers.length ? numbers[at] && `[${numbers[at]}]` : count(text, at)))),
    part("Claims", analysis.claims.map(({ number, text }) => item("claim", number, text))),
  ];
}

/** The part of the quote that lies in this item, and the matched words in that part. */
function quoteRanges(evidence, section, index, text) {
  const passage = evidence?.passage;
  if (passage?.section !== section || index < passage.index || index > passage.last_index) return [];
  const start = index === passage.index ? passage.start : 0;
  const end = index === passage.last_index ? passage.end : [...text].length;
  const at = passage.text.indexOf(slice(text, start, end));
  const shift = start - [...passage.text.slice(0, at)].length;
  const matches = at < 0 ? [] : evidence.matches.map(([from, to]) => [from + shift, to + shift, "match"]);
  return [[start, end, isGap(evidence) ? "quote nearest" : "quote"], ...matches.filter(([from, to]) => from >= start && to <= end)];
}

function claimTree({ patent, analysis }) {
  if (!analysis.claims.length) return h("p", { className: "faint" }, "This record has no claims.");
  const roots = h("ul", { className: "claim-tree" });
  const branches = new Map();
  for (const claim of analysis.claims) {
    const parent = branches.get(claim.depends_on[0]);
    const depth = parent ? parent.depth + 1 : 0;
    const children = h("ul", { className: depth < DEEPEST_INDENT ? "claim-tree" : "" });
    (parent?.children ?? roots).append(h("li", {}, claimCard(patent, claim), children));
    branches.set(claim.number, { children, depth });
  }
  return roots;
}

function claimCard(patent, claim) {
  const shade = shader([claim]);
  const kind = claim.depends_on.length ? `depends on ${claim.depends_on.join(", ")}` : "independent";
  // Each line runs up to the next element, so that no word of the claim is left out.
  const elements = claim.elements.length ? claim.elements : [{ level: 0 }];
  const lines = elements.map(({ start, level }, place) => {
    const line = h("div", { className: "line" }, shade(slice(claim.text, place && start, elements[place + 1]?.start)));
    line.style.setProperty("--level", Math.min(level, DEEPEST_INDENT));
    return line;
  });
  const search = h("button", {
    type: "button", className: "link", onclick: () => searchFor(patent.publication_number, claim.number),
  }, "Search this claim");
  return h("div", { className: "claim" },
    h("div", { className: "heading" }, h("span", {}, h("b", {}, `Claim ${claim.number} `), h("span", { className: "faint" }, kind)), search), lines);
}
