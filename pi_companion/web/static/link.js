// The line to the daemon.

import { toast } from "./sheet.js";
import { t } from "./words.js";

const SILENCE_MS = 12000; // The daemon speaks at least every 5 s.
const LATE_MS = 2500;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;

let socket, timer;
let retryMs = FIRST_RETRY_MS;
let listener;

/** `given.heard` gets each message while it is fresh; `given.lost` is called when the line breaks. */
export function listen(given) {
  listener = given;
  reconnect();
}

export function reconnect() {
  hangUp();
  let quickest = Infinity;
  socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/api/live`);
  timer = setTimeout(retry, SILENCE_MS);
  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    // A tab that was asleep wakes to a backlog. Starting afresh skips it, and its stale speech.
    const delay = Date.now() - message.at * 1000;
    quickest = Math.min(quickest, delay);
    if (delay - quickest > LATE_MS) return retry();
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
    retryMs = FIRST_RETRY_MS;
    listener.heard(message);
  };
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
}

function retry() {
  hangUp();
  listener.lost();
  timer = setTimeout(reconnect, retryMs);
  retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
}

/** Resolves to the answer, or to null when there is none. */
export const ask = (path, options) => fetch(`/api/${path}`, options).catch(() => null);
export const post = (path, body = {}) =>
  ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export function complain(answer) {
  toast(answer ? t("That did not work. Please try again.") : t("The companion does not answer."));
}

let lastControl = Promise.resolve();

/** Controls go one at a time, so that they arrive in the order of the taps. */
export function control(body) {
  const asked = Date.now();
  lastControl = lastControl.then(async () => {
    if (Date.now() - asked > LATE_MS) return; // A press that has waited this long would come as a surprise.
    const answer = await Promise.race([post("control", body), new Promise((done) => setTimeout(done, SILENCE_MS))]);
    if (!answer?.ok) complain(answer);
  });
}
