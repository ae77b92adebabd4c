// How a strength and a date status are shown, in the heat map and the reader alike.
import { h } from "./dom.js";

export const limits = {};
const FLAGS = {
  uncertain_date: "Date uncertain",
  published_after_priority: "Published after priority",
  filed_earlier: "Filed earlier, published later",
  after_cutoff: "Not prior art by date",
};

export const isGap = ({ score }) => score < limits.disclosed;
// Rounded down, so that a gap never shows as the threshold itself.
export const strength = (score) => (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);

export function heatClass(evidence) {
  const above = (evidence.score - limits.disclosed) / (1 - limits.disclosed);
  return isGap(evidence) ? "gap" : `heat-${Math.min(3, Math.floor(above * 4))}`;
}

export function flaggedNumber(hit) {
  const flag = FLAGS[hit.status];
  return h("b", flag && { className: "flag", title: flag }, hit.publication_number, flag && " ⚑");
}

export function dateFlag(hit) {
  const flag = FLAGS[hit.status];
  return flag && h("span", { className: "chip flag", title: hit.note }, flag);
}
