import { element } from "../parts/element.ts";

const CONFIRM_MS = 1500;

function addCopyButton(code: Element): void {
  const button = element("button", { className: "copy", ariaLabel: "Copy the code" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(code.textContent?.replace(/\n$/, "") ?? "");
    button.classList.add("done");
    setTimeout(() => button.classList.remove("done"), CONFIRM_MS);
  });
  code.before(button);
}

/** Lets the keyboard scroll what is too wide for the page, and offers to copy code. */
export function equipBlocks(root: ParentNode): void {
  const wide = [...root.querySelectorAll<HTMLElement>("pre > code, table, .math-display")].filter(
    ({ scrollWidth, clientWidth }) => scrollWidth > clientWidth,
  );
  for (const block of wide) block.tabIndex = 0;
  // Browsers give a page the clipboard only over HTTPS and on localhost.
  if (isSecureContext) for (const code of root.querySelectorAll("pre > code")) addCopyButton(code);
}
