import "../parts/parts.css";
import "../writing/history.css";
import { listenToButtons } from "../writing/buttons.ts";

listenToButtons();

// The list of versions scrolls: down on a desktop, and sideways on a phone.
const shown = document.querySelector<HTMLElement>(".versions [aria-current=true]");
shown?.parentElement?.scrollTo(
  shown.offsetLeft - shown.offsetWidth / 2,
  shown.offsetTop - 3 * shown.offsetHeight,
);
