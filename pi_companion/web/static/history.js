// Past games and best scores.

import { html, icon } from "./dom.js";
import { ask, complain } from "./link.js";
import { openSheet } from "./sheet.js";
import { language, t } from "./words.js";

export async function openHistory() {
  const answer = await ask("history");
  if (!answer?.ok) return complain(answer);
  const { games, best } = await answer.json();
  const list = (title, entries, kind) =>
    entries.length > 0 && html("section", {}, html("h3", {}, title), html("ol", { class: kind }, entries.map(drawEntry)));
  openSheet({
    title: () => t("Past games"),
    draw: () => [
      list(t("Best scores"), best, "games best"),
      list(t("Latest games"), games, "games") ||
        html("p", { class: "empty" }, icon("trophy"), t("No game has been finished yet.")),
    ],
  });
}

function drawEntry({ title, started, summary, award, certain, by_the_rules }) {
  const date = new Date(started);
  const when = !isNaN(date) && date.toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const remarks = [certain === false && t("Not certain"), by_the_rules === false && t("Not by the rules")];
  return html("li", {},
    icon(award ?? "unknown"),
    html("div", {},
      html("strong", {}, summary),
      html("small", {}, [title, when].filter(Boolean).join(" · ")),
      remarks.map((remark) => remark && html("span", { class: "remark" }, remark))));
}
