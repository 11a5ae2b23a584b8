// The table as the companion sees it: one drawing, a column for each place.

import { drawArrows } from "./arrows.js";
import { clamp, classes, prefersStillness, stamp, svg } from "./dom.js";
import { describePile, drawPile } from "./pile.js";
import { nameOf, t } from "./words.js";

const HEIGHT = 680;
const NARROWEST = 780;
const WIDEST = 1240;
const EDGE = 12;
const MARKER = 128;
const KID = 100;
const DOUBT = 70;
const DRIPS = { on: 1, slow: 2, fast: 3 }; // So that a warning does not rest on color or motion.
const SLIDE_MS = 700;

/** The drawing widens to fill a wide frame. Steps keep it from being drawn again for each pixel. */
export const widthFor = (frame) =>
  clamp(Math.floor((HEIGHT * frame.clientWidth) / Math.max(frame.clientHeight, 1) / 20) * 20, NARROWEST, WIDEST);

function measure(view, width) {
  const marker = view.kit?.marker ?? view.places.find((place) => place.marker)?.marker;
  const hasSky = Boolean(marker) || view.progress.length > 0;
  const column = (width - 2 * EDGE) / view.places.length;
  const roof = hasSky ? 124 : 56;
  const floor = hasSky ? 524 : 620;
  const x = (number) => EDGE + (number - 0.5) * column;
  const kidStep = Math.min(KID * 1.15, (width * 0.68) / Math.max(view.progress.length, 1));
  return {
    marker, hasSky, width, column, roof, floor, x,
    height: HEIGHT,
    room: floor - roof - (hasSky ? 20 : 70),
    markerSpot: (number) => ({ x: x(number), y: 64, size: MARKER }),
    kidSpot: (index) => ({
      x: width / 2 + (index - (view.progress.length - 1) / 2) * kidStep, y: HEIGHT - KID / 2 - 4, size: KID,
    }),
  };
}

/** `before` is the view last drawn: what is new since then pops in. `edit` has `place(n)` and `marker(n)`. */
export function drawTable(view, width, { before, edit } = {}) {
  const scene = measure(view, width);
  const places = view.places.map((place, index) => drawPlace(view, scene, place, index + 1, before, edit));
  const isBare = view.mode === "teach" && view.prompt[0] && view.places.every(({ holder }) => holder === "gap");
  return svg("svg", { class: "table", viewBox: `0 0 ${width} ${HEIGHT}`, role: "group", "aria-label": t("The table") },
    svg("rect", { class: "wall", x: EDGE, y: 20, width: width - 2 * EDGE, height: scene.floor }),
    svg("rect", { class: "counter", x: 2, y: scene.floor, width: width - 4, height: HEIGHT - scene.floor - 2, rx: 20 }),
    isBare && stamp(view.prompt[0], { x: width / 2, y: (scene.roof + scene.floor) / 2 - 30, size: scene.room * 0.75 }),
    places,
    drawAwning(view.places.length, scene, edit),
    drawMarkers(view, scene, before),
    view.progress.map((kid, index) =>
      svg("g", { class: `kid-${index + 1}`, role: "img", "aria-label": nameOf(kid) },
        stamp(kid, scene.kidSpot(index), before && before.progress[index] !== kid ? "new" : null))),
    drawArrows(view, scene));
}

export function tappable(label, act) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: act, onkeydown };
}

/** Where a marker travels along it, each stripe is one of its spaces. */
function drawAwning(places, { hasSky, column, roof, marker }, edit) {
  const perPlace = hasSky ? 1 : 3;
  const width = column / perPlace;
  const hem = Math.min(26, width / 3);
  return Array.from({ length: places * perPlace }, (_, index) => {
    const number = index + 1;
    const d = `M${EDGE + index * width} 4h${width}V${roof - hem}a${width / 2} ${hem} 0 0 1 ${-width} 0Z`;
    const label = marker && t("{thing}: move to place {number}", { thing: nameOf(marker), number });
    const tap = edit && marker ? tappable(label, () => edit.marker(number)) : {};
    return svg("path", { class: classes("stripe", number % 2 && "odd"), d, ...tap });
  });
}

function drawMarkers(view, scene, before) {
  const was = (before?.places.findIndex((place) => place.marker) ?? -1) + 1;
  return view.places.map(({ marker }, index) => {
    if (!marker) return null;
    const node = svg("g", { class: "marker" }, stamp(marker, scene.markerSpot(index + 1)));
    if (was && was !== index + 1 && !prefersStillness()) {
      const from = `translateX(${scene.x(was) - scene.x(index + 1)}px)`;
      node.animate({ transform: [from, "none"] }, { duration: SLIDE_MS, easing: "ease-in-out" });
    }
    return node;
  });
}

function drawPlace(view, scene, place, number, before, edit) {
  const { column, roof, floor, room } = scene;
  const warning = scene.marker && !view.turn ? view.warning_lights[number - 1] : "off";
  const drips = DRIPS[warning] ?? 0;
  const isTarget = place.target && !view.tumbling;
  const pile = drawPile(place, column, room);
  markNew(pile, place, number, before?.places);

  const label = [
    t("Place {number}: {things}", { number, things: describePile(place) }),
    place.marker && nameOf(place.marker),
    place.doubtful && nameOf("unknown"),
    warning === "fast" && t("Melts next"),
    isTarget && t("Play here"),
  ].filter(Boolean).join(". ");
  const kind = classes("place", isTarget && "target", drips && `warning-${warning}`, view.turn === place.holder && "turn");
  return svg("g", {
    class: kind,
    transform: `translate(${scene.x(number)} ${floor})`,
    ...(edit ? tappable(label, () => edit.place(number)) : { role: "img", "aria-label": label }),
  },
  svg("rect", { class: "lane", x: 4 - column / 2, y: roof - floor - 40, width: column - 8, height: floor - roof + 36, rx: 20 }),
  pile.node,
  place.doubtful && stamp("unknown", { x: pile.spots.holder.size * 0.36, y: -DOUBT / 2, size: DOUBT }),
  drips > 0 && drawDrips(drips, Math.max(pile.spots.top - 30, roof - floor + 26)),
  isTarget && !view.arrows.length && drawPointer(drips ? 40 : Math.max(pile.spots.top - 16, roof - floor + 80), drips > 0),
  svg("text", { class: "number", y: 42 }, String(number)));
}

function markNew(pile, place, number, places) {
  if (!places) return;
  // Tins change places, so a holder is looked for wherever it was, if there is only one like it.
  const alike = places.filter(({ holder }) => holder === place.holder);
  const old = alike.length === 1 ? alike[0] : places[number - 1];
  if (old?.holder !== place.holder) pile.holderNode.classList.add("new");
  const known = [...(old?.items ?? [])];
  place.items.forEach((item, index) => {
    if (known.includes(item)) known.splice(known.indexOf(item), 1);
    else pile.itemNodes[index].classList.add("new");
  });
}

const drawDrips = (count, y) =>
  Array.from({ length: count }, (_, index) =>
    svg("path", {
      class: "drip",
      "--nth": index,
      d: `M${(index - (count - 1) / 2) * 34} ${y - 22}c6 12 14 19 14 28a14 14 0 0 1-28 0c0-9 8-16 14-28Z`,
    }));

/** "Here." Where drips take the room above, it points up from the counter. */
function drawPointer(y, isBelow) {
  const transform = isBelow ? `translate(0 ${y - 56}) scale(0.8 -0.8)` : `translate(0 ${y})`;
  return svg("g", { transform }, svg("path", { class: "pointer", d: "M0 0-36-38h20v-30h32v30h20Z" }));
}
