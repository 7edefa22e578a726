import { element } from "./element.ts";

const notice = element(
  "p",
  { className: "notice error floating", role: "alert" },
  "A part of this page could not be loaded. Reload the page and try again.",
);

/** For a script that is loaded on demand. It is gone once the server has been upgraded, and the reader is told. */
export function fetched<Module>(script: Promise<Module>): Promise<Module> {
  return script.catch((error: unknown) => {
    document.body.append(notice);
    throw error;
  });
}
