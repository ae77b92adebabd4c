// A claim's words, with its terms and its likely novelty shaded.
import { shaded } from "./dom.js";

const NOVEL_TERMS = 3;

/** A function from text to nodes. It finds terms by their words, so it suits edited text too. */
export function shader(claims) {
  const terms = claims.flatMap((claim) => claim.terms.map(({ text }) => text));
  const novel = claims.flatMap((claim) =>
    claim.novelty.filter(({ score }) => score > 0).slice(0, NOVEL_TERMS).map(({ term }) => term));
  const patterns = [[anyOf(terms), "term"], [anyOf(novel), "novel"]];
  return (text) => shaded(text, patterns.flatMap(([pattern, name]) =>
    [...text.matchAll(pattern)].map((match) => {
      const start = [...text.slice(0, match.index)].length;
      return [start, start + [...match[0]].length, name];
    })));
}

function anyOf(phrases) {
  const choices = [...new Set(phrases)]
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "[\\s-]+"));
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices.join("|") || "(?!)"})s?(?![\\p{L}\\p{N}])`, "giu");
}
