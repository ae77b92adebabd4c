// Text enters the page only as text nodes, never as HTML.

export const $ = (selector) => document.querySelector(selector);

export function h(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(2)) if (child) node.append(child);
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// The server's offsets count code points, and JavaScript's strings count UTF-16 units.
export const slice = (text, start, end) => [...text].slice(start, end).join("");

/** Nodes for `text`, with each [start, end, className] range wrapped. Ranges may overlap. */
export function shaded(text, ranges) {
  if (!ranges.length) return [text];
  const characters = [...text];
  const cuts = new Set([0, characters.length, ...ranges.flatMap(([start, end]) => [start, end])]);
  const edges = [...cuts].sort((a, b) => a - b);
  return edges.slice(1).map((end, place) => {
    const start = edges[place];
    const part = characters.slice(start, end).join("");
    const names = ranges.filter(([from, to]) => from <= start && end <= to).map(([, , name]) => name);
    return names.length ? h("span", { className: names.join(" ") }, part) : part;
  });
}
