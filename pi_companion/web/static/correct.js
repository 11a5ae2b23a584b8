// Overruling the camera on one place.

import { button, html, icon } from "./dom.js";
import { control } from "./link.js";
import { framePile } from "./pile.js";
import { closeSheet, openSheet, updateSheet } from "./sheet.js";
import { nameOf, t } from "./words.js";

const PREVIEW = [210, 400];
const HOLDS_NOTHING = "cone-melted";
const SERVED = "gap"; // Its items are those that the kid got.

const choice = (symbol, label, isChosen, choose) =>
  button(symbol, label, () => {
    choose();
    updateSheet();
  }, { class: "choice", "aria-pressed": isChosen });

function footer(edit, disabled = false) {
  const save = () => {
    control(edit());
    closeSheet();
  };
  return html("footer", {},
    button(null, t("Cancel"), closeSheet),
    button("ok", t("Save"), save, { class: "button primary", disabled }));
}

export function correctMarker(number) {
  let chosen = number;
  openSheet({
    title: () => t("Correct the table"),
    holds: ({ view }) => Boolean(view.kit?.marker),
    data: () => chosen,
    draw: ({ view }) => [
      html("p", {}, t("On which place does it stand?")),
      html("div", { class: "choices" },
        view.places.map((_, index) =>
          choice(index + 1 === chosen ? view.kit.marker : "gap", String(index + 1), index + 1 === chosen,
            () => (chosen = index + 1)))),
      footer(() => ({ edit: chosen, holder: null, items: [] })),
    ],
  });
}

export function correctPlace(number) {
  let draft, game;
  openSheet({
    title: () => t("Correct place {number}", { number }),
    holds: ({ view }) => Boolean(view.kit && view.places[number - 1]) && view.game === (game ??= view.game),
    data({ view }) {
      const { holder, items, served } = view.places[number - 1];
      draft ??= { holder, items: [...items, ...served].filter((item) => view.kit.items.includes(item)) };
      return draft;
    },
    draw: ({ view: { kit } }) => [
      html("div", { class: "choices" },
        kit.holders.map((holder) =>
          choice(holder === SERVED ? "kid-happy" : holder, holder === SERVED ? t("Served") : nameOf(holder), holder === draft.holder, () => {
            draft = { holder, items: holder === HOLDS_NOTHING ? [] : draft.items };
          }))),
      draft.holder === SERVED && html("p", { class: "hint" }, t("What did the kid get?")),
      html("div", { class: "editor" },
        html("div", { class: "preview" },
          framePile(draft.holder === SERVED ? { ...draft, holder: kit.holders[0] } : draft, ...PREVIEW).frame),
        html("div", {}, kit.items.map((item) => drawCounter(item, draft, kit)))),
      footer(() => ({ edit: number, ...draft }), !kit.holders.includes(draft.holder) || draft.items.length > kit.most),
    ],
  });
}

function drawCounter(item, draft, kit) {
  const thing = nameOf(item);
  const count = draft.items.filter((each) => each === item).length;
  const isFull = draft.items.length >= kit.most || draft.holder === HOLDS_NOTHING;
  const step = (sign, label, disabled, change) =>
    html("button", { type: "button", class: "tool", "aria-label": label, disabled, onclick: () => {
      change();
      updateSheet();
    } }, sign);
  return html("div", { class: "counter-line" },
    icon(item),
    html("span", {}, thing),
    step("−", t("{thing}: one less", { thing }), count === 0, () => draft.items.splice(draft.items.lastIndexOf(item), 1)),
    html("output", {}, count),
    step("+", t("{thing}: one more", { thing }), isFull, () => draft.items.push(item)));
}
