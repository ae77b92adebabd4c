// Searching, and what the searcher does with the results.
import { json, request } from "./api.js";
import { $, counted, fill, h } from "./dom.js";
import { allDropped } from "./elements.js";
import { flaggedNumber, limits, strength } from "./findings.js";
import { drawHeatMap, focusHeatMap, showChoices } from "./heat-map.js";
import { analyse, currentQuery, subject } from "./query.js";
import { closeReader, read } from "./reader.js";
import { showProblem, task } from "./tasks.js";

const PAGE = 20;
const CHARTED_UNLESS_PICKED = 5;
const EMPTY_INDEX_POLL_MS = 3000;
const picks = new Set();
const marks = new Map();
// The search on show: its query, and the chart that answered it.
let shown = null;
let poll;

function fullQuery(feedback = marks) {
  const marked = (kind) => [...feedback.keys()].filter((number) => feedback.get(number) === kind);
  return { ...currentQuery(), relevant: marked("relevant"), not_relevant: marked("not_relevant") };
}

function search() {
  return task("Searching", async (signal) => {
    await Promise.all([analyse(), showCollection()]);
    if (allDropped()) throw new Error("Every element is dropped. Restore or add one.");
    const isNewClaim = shown && !continues(shown.query, currentQuery());
    const query = fullQuery(isNewClaim ? new Map() : marks);
    if (!query.text && !query.patent && !query.filters.boolean) {
      throw new Error("Paste a claim, type a patent number, or give a Boolean query under Filters.");
    }
    const chart = await chartFor(query, PAGE, signal);
    if (isNewClaim) [picks, marks].forEach((choices) => choices.clear());
    closeReader();
    show(query, chart, PAGE);
    $("#heat-scroll").scrollTop = $("#claim").scrollTop = 0;
    focusHeatMap();
    $("#results").scrollIntoView({ block: "start" });
  });
}

/** Whether this is the same claim, perhaps reworded: marks made for another would mislead. */
function continues(before, now) {
  if (!before.text || !now.text) return before.patent === now.patent && before.text === now.text;
  const [old, fresh] = [before, now].map(({ text }) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu)));
  return [...fresh].filter((word) => old.has(word)).length * 2 > Math.max(old.size, fresh.size);
}

async function chartFor(query, k, signal) {
  if (query.text || query.patent) return json("chart", { ...query, k }, signal);
  const { hits } = await json("search", { ...query, k }, signal);
  const references = hits.map((hit) => ({ ...hit, evidence: [] }));
  return { elements: [], references, singles: [], pairs: [], triples: [], log: { cutoff: query.before } };
}

function show(query, chart, k) {
  shown = { query, chart, k };
  const { elements, references, log } = chart;
  $("#welcome").hidden = true;
  $("#results").hidden = false;
  $("#result-count").textContent = counted(references.length, "reference");
  $("#cutoff").textContent = log.cutoff ? `cut-off ${log.cutoff}, by ${query.date_field} date` : "no date cut-off";
  $("#no-hits").hidden = references.length > 0;
  $("#heat-foot").hidden = !references.length;
  $("#more").hidden = references.length < k || k >= limits.references;
  $("#export").hidden = !references.length || !elements.length;
  drawHeatMap(elements, references, { pick, mark, read: (hit, place) => read(hit.publication_number, hit, place) });
  showCombinations(chart);
  refresh();
}

function showCombinations({ elements, references, singles, pairs, triples }) {
  const options = [];
  let covered = 0;
  for (const [name, sets] of Object.entries({ "Best alone": singles, "Best pair": pairs, "Best three": triples })) {
    const [best] = sets.toSorted((a, b) => b.covered - a.covered);
    if (!best || best.covered <= covered) continue;
    covered = best.covered;
    const members = references.filter((hit) => best.references.includes(hit.publication_number));
    const choose = () => {
      picks.clear();
      best.references.forEach(pick);
    };
    options.push(h("button", { type: "button", title: `Weakest element ${strength(best.weakest)}. Click to pick.`, onclick: choose },
      h("span", { className: "faint" }, `${name} · ${covered} of ${counted(elements.length, "element")}`),
      h("span", {}, members.map((hit, place) => [place > 0 && " + ", flaggedNumber(hit)]))));
  }
  fill($("#combinations"), options);
  $("#combinations").hidden = !options.length;
}

function pick(number) {
  if (!picks.delete(number)) picks.add(number);
  refresh();
}

function mark(number, kind) {
  if (marks.get(number) === kind) marks.delete(number);
  else marks.set(number, kind);
  refresh();
}

function refresh() {
  if (!shown) return;
  showChoices(picks, marks);
  const listed = new Set(shown.chart.references.map((hit) => hit.publication_number));
  const top = Math.min(listed.size, CHARTED_UNLESS_PICKED);
  $("#download").textContent = `Download chart (${picks.size ? `${picks.size} picked` : `top ${top}`})`;
  // Choices whose reference has left the list stay in sight, and can be undone.
  const undo = (name, number, action) => !listed.has(number) &&
    h("button", { type: "button", className: "chip", title: "Undo", onclick: action }, `${name}: ${number} ✕`);
  fill($("#marks"),
    [...picks].map((number) => undo("picked", number, () => pick(number))),
    [...marks].map(([number, kind]) => undo(kind.replace("_", " "), number, () => mark(number, kind))));
  $("#marks").hidden = !$("#marks").children.length;
  $("#stale").hidden = JSON.stringify(fullQuery()) === JSON.stringify(shown.query);
}

async function showCollection() {
  if (!limits.k) Object.assign(limits, await json("limits"));
  const { patents, location } = await json("stats").catch((error) => {
    if (error.status === 404) return { patents: 0 };
    throw error;
  });
  fill($("#collection"), counted(patents, "patent"));
  $("#collection").title = location ?? "";
  $("#empty-index").hidden = patents > 0;
  $("#welcome").hidden = !patents || Boolean(shown);
  clearTimeout(poll);
  if (!patents) poll = setTimeout(connect, EMPTY_INDEX_POLL_MS);
}

const connect = () => showCollection().catch((error) => showProblem(error.message));

$("#query").onsubmit = (event) => {
  event.preventDefault();
  search();
};
$("#query").oninput = refresh;
$("#view-patent").onclick = () => read(subject().patent);
$("#show-keys").onclick = () => $("#keys").showModal();

$("#more").onclick = () => task("Searching", async (signal) => {
  const { query, k } = shown;
  const more = Math.min(k + PAGE, limits.references);
  show(query, await chartFor(query, more, signal), more);
  focusHeatMap(k);
});

$("#download").onclick = () => task("Writing the chart", async (signal) => {
  const format = $("#format").value;
  const body = { ...shown.query, k: CHARTED_UNLESS_PICKED, references: [...picks], format };
  const href = URL.createObjectURL(await (await request("export", body, signal)).blob());
  h("a", { href, download: `claim-chart.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

document.onkeydown = (event) => {
  if ($("dialog[open]")) return;
  if (event.key === "Escape" && !event.defaultPrevented) closeReader();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    $("#query").requestSubmit();
  }
};

connect();
