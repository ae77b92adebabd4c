// The query form.
import { json, patentWithAnalysis } from "./api.js";
import { $, fill, h } from "./dom.js";
import { editedElements, showElements } from "./elements.js";

const PATENT_NUMBER = /^(?:[A-Z]{2}[\s-]*)?(?:D|RE|PP|H)?[\s-]*\d[\d\s,./-]{2,18}(?:[A-Z]\d?)?$/i;
const PAUSE_MS = 400;
const form = $("#query");
const fields = form.elements;
let analysed = { subject: "{}", done: Promise.resolve() };
let pause;

/** What is searched for: a patent or a text, perhaps with one of its claims chosen; or nothing. */
export function subject() {
  const typed = $("#claim").value.trim();
  const claim = Number(fields.claim_number.value);
  return typed ? { [PATENT_NUMBER.test(typed) ? "patent" : "text"]: typed, ...(claim && { claim }) } : {};
}

export function currentQuery() {
  const value = (name) => fields[name].value.trim() || null;
  const split = (name, separator) => fields[name].value.split(separator).map((part) => part.trim()).filter(Boolean);
  const codes = ["cpc", "ipc", "countries", "kinds"].map((name) => [name, split(name, /[;,]/)]);
  const names = ["assignees", "inventors"].map((name) => [name, split(name, ";")]);
  const switches = ["citations", "hide_cited", "collapse_families"].map((name) => [name, fields[name].checked]);
  const range = { field: value("date_field"), start: value("start"), end: value("end") };
  return {
    ...subject(),
    ...Object.fromEntries(switches),
    elements: editedElements(),
    mode: value("mode"),
    before: value("before"),
    date_field: value("date_field"),
    exclude: split("exclude", ";"),
    filters: {
      ...Object.fromEntries([...codes, ...names]),
      boolean: value("boolean"),
      dates: range.start || range.end ? [range] : [],
    },
  };
}

/** Resolves once the element tree belongs to what is typed now. */
export function analyse() {
  clearTimeout(pause);
  const wanted = subject();
  if (analysed.subject !== JSON.stringify(wanted)) {
    analysed.controller?.abort();
    const own = { subject: JSON.stringify(wanted), controller: new AbortController() };
    own.done = showSubject(wanted, own.controller.signal).catch((error) => {
      if (own.controller.signal.aborted) return analysed.done;
      own.subject = null;
      throw error;
    });
    analysed = own;
  }
  return analysed.done;
}

export function searchFor(number, claim) {
  $("#claim").value = number;
  // An earlier claim's cut-off would override this patent's own.
  fields.before.value = "";
  fill(fields.claim_number, h("option", { value: claim }));
  form.requestSubmit();
}

async function showSubject(wanted, signal) {
  if (!wanted.text && !wanted.patent) return showElements([], []);
  const [{ elements }, { patent, analysis }] = await Promise.all([
    json("elements", wanted, signal),
    wanted.patent
      ? patentWithAnalysis(wanted.patent, signal)
      : json("analyze", { text: wanted.text }, signal).then((analysis) => ({ analysis })),
  ]);
  showClaims(patent, analysis.claims, wanted.claim);
  showElements(elements, lineage(analysis.claims, wanted.claim ?? analysis.claims[0]?.number));
}

function lineage(claims, number) {
  const wanted = new Set([number]);
  for (const claim of claims.toReversed()) if (wanted.has(claim.number)) wanted.add(claim.depends_on[0]);
  return claims.filter((claim) => wanted.has(claim.number));
}

function showClaims(patent, claims = [], chosen = null) {
  $("#view-patent").hidden = !patent;
  $("#claim-choice").hidden = claims.length < 2;
  fields.before.placeholder = patent ? "its priority date" : "YYYY-MM-DD";
  fill(fields.claim_number, claims.map(({ number, text }, place) =>
    h("option", { value: place || chosen ? number : "", selected: number === chosen }, text.slice(0, 70))));
}

// A number half typed is no error. Searching reports whatever is still wrong.
const analyseQuietly = () => analyse().catch(() => showElements([], []));

$("#claim").oninput = () => {
  showClaims(null);
  analysed.controller?.abort();
  analysed = { subject: null, done: Promise.resolve() };
  clearTimeout(pause);
  pause = setTimeout(analyseQuietly, PAUSE_MS);
};
fields.claim_number.onchange = analyseQuietly;

$("#filters").oninput = () => {
  const isSet = (input) => input.type === "checkbox" ? input.checked !== input.defaultChecked : input.value.trim();
  const count = [...$("#filters").querySelectorAll("input")].filter(isSet).length + (fields.mode.selectedIndex > 0);
  Object.assign($("#filter-count"), { hidden: !count, textContent: `${count} set` });
};
