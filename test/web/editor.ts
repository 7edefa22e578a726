import type { Page } from "playwright-core";
import { expect } from "vitest";
import { visit } from "../support/browser.ts";
import { join } from "../support/members.ts";
import type { Server } from "../support/server.ts";

/** One red pixel. */
export const PICTURE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==",
  "base64",
);

/** A wiki with these notes, and the page of a member called ada. */
export async function member(
  server: Server,
  notes: Record<string, string>,
  path: string,
  { role = "editor", ...options } = {},
) {
  const wiki = await server.wiki(notes);
  const ada = await join(server, wiki, "ada", role);
  return { wiki, ada, page: await visit(server, wiki, path, { as: ada, ...options }) };
}

export function button(page: Pick<Page, "getByRole">, name: string) {
  return page.getByRole("button", { name, exact: true });
}

export function textBox(page: Page) {
  return page.getByRole("textbox", { name: "Text" });
}

/** Types at the end of a line, counted from 1. */
export async function typeOnLine(page: Page, line: number, text: string) {
  await textBox(page).press("Control+Home");
  for (let at = 1; at < line; at++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

export function expectText(page: Page, text: string) {
  const lines = () => page.locator(".cm-line").allTextContents();
  return expect.poll(lines).toEqual(text.split("\n"));
}

export function expectStatus(page: Page, status: string) {
  return expect.poll(() => page.locator("#editor > header [role=status]").textContent()).toBe(status);
}

export async function saveAndStay(page: Page) {
  await page.keyboard.press("Control+s");
  await expectStatus(page, "Saved");
}

export async function beginComment(page: Page, text: string) {
  await button(page, "Add a comment").click();
  await page.getByLabel("Your comment").fill(text);
}

/** Keeps the page's requests to this address waiting, until the result is called. */
export async function hold(page: Page, url: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

/** A list that was made for fewer letters stays in view, and ignores clicks until it is replaced. */
export function completion(page: Page, name: string) {
  return page
    .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)")
    .getByRole("option", { name });
}

/** Pastes or drops a picture, as a browser hands it over. */
export function givePicture(page: Page, how: "paste" | "drop", name: string) {
  return textBox(page).evaluate(
    (box, { how, name, bytes }) => {
      const view = box.ownerDocument.defaultView;
      const data = new view.DataTransfer();
      data.items.add(new view.File([new Uint8Array(bytes)], name, { type: "image/png" }));
      const { left: clientX, top: clientY } = box.firstElementChild.getBoundingClientRect();
      const init = {
        bubbles: true,
        cancelable: true,
        clipboardData: data,
        dataTransfer: data,
        clientX,
        clientY: clientY + 5,
      };
      box.dispatchEvent(new view[how === "paste" ? "ClipboardEvent" : "DragEvent"](how, init));
    },
    { how, name, bytes: [...PICTURE] },
  );
}
