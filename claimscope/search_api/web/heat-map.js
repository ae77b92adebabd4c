// References against elements. The table is one tab stop, and arrow keys move within it.
import { $, fill, h } from "./dom.js";
import { elementLabel } from "./elements.js";
import { dateFlag, heatClass, isGap, strength } from "./findings.js";

const table = $("#heat");
const NEAR_MISS = 0.1;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SHORTCUTS = { p: ".pick", r: ".relevant", n: ".not_relevant" };
const MARKS = [["relevant", "Relevant", "✓"], ["not_relevant", "Not relevant", "✕"]];
const stopsIn = (row) => [...row.querySelectorAll("button, input")];

/** `actions` has `pick(number)`, `mark(number, kind)` and `read(hit, element's place or null)`. */
export function drawHeatMap(elements, hits, actions) {
  const headers = elements.map(({ text, required }, place) =>
    h("th", { scope: "col", className: "element", title: text },
      h("b", {}, elementLabel(place), required && "*"), h("span", {}, gist(text))));
  fill(table,
    h("thead", {}, h("tr", {},
      h("th", { scope: "col", className: "picks" }, "Pick"), h("th", { scope: "col", className: "reference" }, "Reference"),
      headers, h("th", { scope: "col", className: "marks" }, "Relevant?"))),
    h("tbody", {}, hits.map((hit) => row(hit, actions))));
  table.hidden = !hits.length;
  table.style.setProperty("--elements", elements.length);
  stopsIn(table).forEach((stop, place) => (stop.tabIndex = place === 1 ? 0 : -1));
}

export function showChoices(picks, marks) {
  for (const row of table.tBodies[0].rows) {
    const { number } = row.dataset;
    row.querySelector(".pick").checked = picks.has(number);
    row.classList.toggle("picked", picks.has(number));
    for (const [kind] of MARKS) row.querySelector(`.${kind}`).ariaPressed = marks.get(number) === kind;
  }
}

export function focusHeatMap(rowNumber = null) {
  const row = table.tBodies[0]?.rows[rowNumber];
  (row?.querySelector(".open") ?? table.querySelector("[tabindex='0']"))?.focus();
}

const OPENING = /^(?:.{0,40}\bcomprising:)?(?:\W|\d|(?:an?|the|and|said|wherein|plurality of|at least one|one or more)\b)*/i;
const gist = (text) => text.replace(OPENING, "") || text;

function row(hit, actions) {
  const number = hit.publication_number;
  const button = (properties, ...children) => h("button", { type: "button", ...properties }, ...children);
  const reading = (place) => (event) => {
    table.querySelector(".reading")?.classList.remove("reading");
    event.currentTarget.classList.add("reading");
    event.currentTarget.focus();
    actions.read(hit, place);
  };
  const family = hit.family_members.filter((member) => member !== number);
  const reference = button({ className: "open", title: hit.title, onclick: reading(null) },
    h("span", { className: "first-line" }, h("b", {}, number), dateFlag(hit),
      family.length > 0 && h("span", { className: "chip", title: family.join(", ") }, `+${family.length} in family`)),
    h("span", { className: "title" }, h("span", { className: "faint" }, `${dateOf(hit)} · `), hit.title,
      h("span", { className: "faint" }, hit.assignees.map((name) => ` · ${name}`))));
  const cells = hit.evidence.map((evidence, place) => {
    const finding = `${isGap(evidence) ? "gap" : "strength"} ${strength(evidence.score)}`;
    return h("td", {}, button({
      className: `cell ${heatClass(evidence)}`,
      ariaLabel: `${elementLabel(place)} in ${number}: ${finding}`,
      title: isGap(evidence) ? finding : `${evidence.passage.place}: ${evidence.passage.text}`,
      onclick: reading(place),
    }, evidence.score < NEAR_MISS ? "–" : strength(evidence.score)));
  });
  const pick = h("input", { type: "checkbox", className: "pick", ariaLabel: `Pick ${number}`, onchange: () => actions.pick(number) });
  const marks = MARKS.map(([kind, name, sign]) =>
    button({ className: `mark ${kind}`, title: name, ariaLabel: `${name}: ${number}`, onclick: () => actions.mark(number, kind) }, sign));
  const node = h("tr", {}, h("td", { className: "picks" }, pick), h("th", { scope: "row", className: "reference" }, reference),
    cells, h("td", { className: "marks" }, marks));
  node.dataset.number = number;
  return node;
}

function dateOf({ publication_date, filing_date, priority_date }) {
  if (publication_date) return publication_date;
  if (filing_date) return `filed ${filing_date}`;
  return priority_date ? `priority ${priority_date}` : "no date";
}

table.addEventListener("focusin", ({ target }) => {
  table.querySelector("[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
});

table.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("tr");
  const shortcut = SHORTCUTS[event.key.toLowerCase()];
  if (shortcut) row.querySelector(shortcut).click();
  if (!MOVES[event.key]) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const nextRow = table.tBodies[0].rows[row.sectionRowIndex + down];
  const next = nextRow && stopsIn(nextRow)[stopsIn(row).indexOf(event.target) + right];
  next?.focus();
  // An open reader follows along.
  if (next?.matches(".cell, .open") && !$("#reader").hidden) next.click();
};
