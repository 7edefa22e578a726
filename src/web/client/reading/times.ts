import { moment } from "../parts/format.ts";

/** Shows the server's dates in the reader's own language and time zone. */
export function localizeTimes(): void {
  for (const time of document.querySelectorAll<HTMLTimeElement>("time.moment"))
    time.textContent = moment(time.dateTime);
}
