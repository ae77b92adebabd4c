// The claim's elements, as a tree that the searcher can edit.
import { shader } from "./claim-text.js";
import { $, fill, h } from "./dom.js";

const DEEPEST_INDENT = 5;
const list = $("#elements");
// `found` is the element as analysed, or null for one that the searcher added.
let rows = [];
let shade = shader([]);

export const elementLabel = (place) => `E${place + 1}`;
const live = () => rows.filter((row) => !row.dropped && row.text.trim() && (row.weight !== 0 || row.required));
const isEdited = (row) =>
  row.dropped || ["text", "weight", "required"].some((name) => row[name] !== row.found?.[name]);

/** Shows newly analysed elements. Edits to those whose words did not change are kept. */
export function showElements(elements, claims) {
  const earlier = new Map(rows.filter((row) => row.found && isEdited(row)).map((row) => [row.found.text, row]));
  const sameClaim = rows.some((row) => elements.some(({ text }) => text === row.found?.text));
  const added = sameClaim ? rows.filter((row) => !row.found) : [];
  rows = [...elements.map((found) => ({ ...found, ...earlier.get(found.text), found })), ...added];
  shade = shader(claims);
  draw();
}

/** The elements to send: none unless edited, so that the search log tells which it was. */
export function editedElements() {
  return rows.some(isEdited) ? live().map(({ text, weight, required, level }) => ({ text, weight, required, level })) : [];
}

export const allDropped = () => rows.length > 0 && !live().length;

$("#add-element").onclick = () => {
  rows.push({ text: "", weight: 1, required: false, level: 1, found: null });
  draw();
  list.lastChild.querySelector(".edit").click();
};

function draw() {
  $("#elements-panel").hidden = !rows.length;
  fill(list, rows.map(item));
  relabel();
}

function relabel() {
  const places = new Map(live().map((row, place) => [row, place]));
  rows.forEach((row, at) => {
    const node = list.children[at];
    node.querySelector(".label").textContent = places.has(row) ? elementLabel(places.get(row)) : "–";
    node.classList.toggle("dropped", Boolean(row.dropped));
    node.querySelector(".drop").textContent = row.dropped ? "Restore" : "Drop";
  });
}

function item(row) {
  const change = (values) => {
    Object.assign(row, values);
    relabel();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const words = h("p", {}, shade(row.text));
  const editor = h("textarea", {
    value: row.text, hidden: true, ariaLabel: "Element text",
    oninput: () => change({ text: editor.value }),
    onblur: () => setEditing(false),
    onkeydown: (event) => {
      if (event.key !== "Escape" && (event.key !== "Enter" || event.isComposing)) return;
      event.preventDefault();
      edit.focus();
    },
  });
  const setEditing = (editing) => {
    fill(words, shade(row.text));
    words.hidden = editing;
    editor.hidden = !editing;
    if (editing) editor.focus();
  };
  const edit = h("button", { type: "button", className: "link edit", onclick: () => setEditing(true) }, "Edit");
  const weight = h("input", {
    type: "number", min: 0, step: "any", required: true, value: +row.weight.toFixed(2),
    oninput: () => change({ weight: weight.valueAsNumber }),
  });
  const required = h("input", {
    type: "checkbox", checked: row.required, oninput: () => change({ required: required.checked }),
  });
  const drop = h("button", { type: "button", className: "link drop", onclick: () => change({ dropped: !row.dropped }) });
  const node = h("li", { ariaLevel: row.level + 1 }, h("span", { className: "label" }), words, editor,
    h("div", { className: "controls" }, h("label", {}, "Weight", weight), h("label", {}, required, "Required"), edit, drop));
  node.style.setProperty("--level", Math.min(row.level, DEEPEST_INDENT));
  return node;
}
