// Work that waits for the server: its progress, its cancelling and its errors.
import { $ } from "./dom.js";

const QUIET_MS = 200;
const running = new Map();

$("#progress button").onclick = () => running.forEach(({ controller }) => controller.abort());

export function showProblem(message) {
  $("#problem").textContent = message;
  $("#problem").hidden = !message;
  // A Boolean syntax error points at its place with a caret.
  $("#problem").classList.toggle("aligned", message.includes("\n"));
  if (message) $("#problem").scrollIntoView({ block: "nearest" });
}

export const cancel = (label) => running.get(label)?.controller.abort();

/** Runs `work(signal)`, in place of any running task with this label. */
export async function task(label, work) {
  cancel(label);
  const own = { controller: new AbortController(), started: Date.now() };
  running.set(label, own);
  const ticker = setInterval(showProgress, QUIET_MS);
  showProblem("");
  try {
    await work(own.controller.signal);
  } catch (error) {
    if (!own.controller.signal.aborted) showProblem(error.message);
  } finally {
    clearInterval(ticker);
    if (running.get(label) === own) running.delete(label);
    showProgress();
  }
}

function showProgress() {
  const [label, oldest] = [...running][0] ?? [];
  $("#progress").hidden = !oldest;
  if (!oldest) return;
  const seconds = Math.floor((Date.now() - oldest.started) / 1000);
  const text = seconds ? `${label}… ${seconds} s` : `${label}…`;
  if ($("#progress span").textContent !== text) $("#progress span").textContent = text;
}
