// The camera's picture, live for as long as it is on the page.

import { html, icon } from "./dom.js";
import { ask } from "./link.js";
import { t } from "./words.js";

const FRAME_MS = 250;

export function liveCamera() {
  const image = html("img", { alt: t("What the camera sees"), hidden: true });
  const absent = html("p", {}, icon("camera"), t("Waiting for the camera"));
  const node = html("div", { class: "camera" }, image, absent);

  async function refresh() {
    if (!node.isConnected) return URL.revokeObjectURL(image.src);
    if (!document.hidden) {
      const answer = await ask("picture");
      const jpeg = answer?.status === 200 && (await answer.blob().catch(() => null));
      const old = image.src;
      if (jpeg) image.src = URL.createObjectURL(jpeg);
      // An old picture must not pass for a live one.
      image.hidden = !jpeg;
      absent.hidden = Boolean(jpeg);
      if (jpeg) URL.revokeObjectURL(old);
    }
    setTimeout(refresh, FRAME_MS);
  }

  setTimeout(refresh);
  return node;
}
