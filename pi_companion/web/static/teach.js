// Teaching a box: aim, three pictures, and a look at what was found.

import { liveCamera } from "./camera.js";
import { button, clamp, classes, fill, find, html, icon, refill } from "./dom.js";
import { control } from "./link.js";
import { drawTable } from "./table.js";
import { nameOf, t } from "./words.js";

const LAYOUT_WIDTH = 900;
const NUDGE = 0.004; // Of the picture, for each press of an arrow key.
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const main = find(".teaching");
const parts = {
  steps: html("ol", { class: "steps" }),
  seen: html("section", { class: "seen" }),
  layout: html("section", { class: "layout" }),
  words: html("div", { class: "words", role: "status" }),
  actions: html("footer"),
};
let state;
let moved = {}; // The handles that the adult has moved on this overlay.

export function showTeaching(given = state) {
  state = given;
  const { view, setup } = state;
  const teaching = view.menu ? null : setup?.teaching;
  main.hidden = !teaching;
  if (!teaching) {
    parts.seen.drawnFrom = undefined;
    return fill(main);
  }
  if (!main.firstChild) fill(main, Object.values(parts));

  const { step, waiting, error, revision } = teaching;
  const isLive = step !== "check" && step !== "learning";
  main.dataset.step = step;
  refill(parts.steps, step, () => drawSteps(step));
  refill(parts.seen, isLive || [step, revision], () => {
    moved = {};
    if (isLive) return liveCamera();
    return step === "check" ? drawOverlay(teaching) : html("div", { class: "learning" }, icon("sun"));
  });
  if (!waiting) refill(parts.layout, view.places, () => view.places.length > 0 && drawTable(view, LAYOUT_WIDTH));
  refill(parts.words, [view.text, error, step], () => [
    error && html("p", { class: "error" }, error),
    html("p", {}, view.text.replace(error ?? "", "")),
    step === "check" && Object.keys(teaching.handles).length > 0 &&
      html("p", { class: "hint" }, t("If a point is off, drag it to its place and learn again.")),
  ]);
  const isUnlearned = Object.keys(moved).length > 0;
  refill(parts.actions, [step, waiting, isUnlearned], () => drawActions(teaching, isUnlearned));
}

function drawSteps(step) {
  const nth = (number) => t("Picture {number}", { number });
  const labels = { aim: t("Aim"), bare: nth(1), start: nth(2), sample: nth(3), check: t("Check") };
  const current = Object.keys(labels).indexOf(step === "learning" ? "check" : step);
  return Object.values(labels).map((label, index) =>
    html("li", { class: classes(index < current && "done"), "aria-current": index === current ? "step" : null }, label));
}

function drawActions({ step, waiting }, isUnlearned) {
  const act = (action) => () => control({ act: action });
  const primary = (symbol, label, onclick, disabled) =>
    button(symbol, label, onclick, { class: "button primary", disabled });
  // The sentences say "press ROLL", so the button that does the same wears its picture.
  const next = () => {
    if (step === "aim") return primary("button-roll", t("Next"), act("snap"));
    if (step === "learning") return primary("camera", t("Learning"), null, true);
    if (step !== "check") return primary("button-roll", waiting ? t("Hands away!") : t("Take the picture"), act("snap"), waiting);
    if (isUnlearned) return primary("ui-again", t("Learn again"), () => control({ handles: moved }));
    return primary("button-roll", t("Keep it"), act("keep"), waiting);
  };
  return [
    button(null, t("Cancel"), act("cancel")),
    button(null, t("Back"), act("back"), { disabled: step === "aim" || step === "learning" }),
    next(),
  ];
}

function drawOverlay({ handles, revision }) {
  const image = html("img", { src: `/api/overlay?revision=${revision}`, alt: t("What was found"), draggable: "false" });
  const frame = html("div", { class: "overlay" }, image);
  const pan = html("div", { class: "pan" }, frame);
  const points = Object.values(handles);
  const middle = (axis) => (Math.min(...points.map((at) => at[axis])) + Math.max(...points.map((at) => at[axis]))) / 2;
  image.addEventListener("load", () => {
    frame.style.setProperty("--aspect", image.naturalWidth / image.naturalHeight);
    frame.style.setProperty("--apart", Math.max(nearest(points, image), NUDGE));
    pan.scrollTo(middle(0) * frame.clientWidth - pan.clientWidth / 2, middle(1) * frame.clientHeight - pan.clientHeight / 2);
  });
  frame.append(...Object.entries(handles).map(([name, point]) => drawHandle(name, point, frame)));
  return pan;
}

/** The least distance between two points, in widths of the picture. */
function nearest(points, { naturalWidth, naturalHeight }) {
  const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, ((y - otherY) * naturalHeight) / naturalWidth);
  return Math.min(1, ...points.flatMap((point, index) => points.slice(0, index).map((other) => apart(point, other))));
}

/** A handle is named by a symbol and a number, or by a tin's color. */
function labelOf(name) {
  const [word, number] = name.split(" ");
  return number ? `${nameOf(word)} ${number}` : nameOf(`tin-${word}`);
}

function drawHandle(name, point, frame) {
  let [x, y] = point;
  let grip = null; // Where the finger holds it, so that it does not jump under the finger.

  function moveTo(newX, newY) {
    [x, y] = [clamp(newX, 0, 1), clamp(newY, 0, 1)];
    node.style.setProperty("--x", x);
    node.style.setProperty("--y", y);
    node.classList.add("moved");
    moved[name] = [x, y];
    showTeaching();
  }

  const node = html("button", {
    type: "button", class: "handle", "--x": x, "--y": y,
    "data-label": labelOf(name), "aria-label": t("Point: {name}", { name: labelOf(name) }),
    onpointerdown(event) {
      node.setPointerCapture(event.pointerId);
      grip = { x, y, clientX: event.clientX, clientY: event.clientY };
    },
    onpointermove(event) {
      if (!grip) return;
      const [dx, dy] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
      if (dx || dy) moveTo(grip.x + dx / frame.clientWidth, grip.y + dy / frame.clientHeight);
    },
    onlostpointercapture: () => (grip = null),
    onkeydown(event) {
      const way = ARROW_KEYS[event.key];
      if (!way) return;
      event.preventDefault();
      moveTo(x + way[0] * NUDGE, y + way[1] * NUDGE);
    },
  });
  return node;
}
