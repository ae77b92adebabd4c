import { $ } from "./dom.js";

let key = "";
let asking = null;

/** The response to a GET, or to a POST if there is a body. Throws the server's own sentence. */
export async function request(path, body, signal) {
  const sentKey = key;
  const response = await fetch(`v1/${path}`, {
    signal,
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is claimscope serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && (sentKey !== key || (await askForKey()))) return request(path, body, signal);
  const answer = await response.json().catch(() => null);
  const message = answer?.error?.message ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const json = async (...parts) => (await request(...parts)).json();

export async function patentWithAnalysis(number, signal) {
  const path = `patents/${encodeURIComponent(number)}`;
  const [patent, analysis] = await Promise.all([path, `${path}/analysis`].map((at) => json(at, undefined, signal)));
  return { patent, analysis };
}

function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = $("#sign-in");
    const input = dialog.querySelector("input");
    $("#wrong-key").hidden = !key;
    input.value = dialog.returnValue = "";
    dialog.onclose = () => {
      key = input.value.trim();
      asking = null;
      resolve(dialog.returnValue === "ok");
    };
    dialog.showModal();
  });
  return asking;
}
