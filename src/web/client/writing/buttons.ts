import { fetched } from "../parts/fetched.ts";

/** Makes the page's `data-action` buttons work. What they do is loaded on the first click. */
export function listenToButtons(): void {
  for (const button of document.querySelectorAll<HTMLButtonElement>("button[data-action]")) {
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      await fetched(import("./actions.tsx"))
        .then(({ act }) => act(button))
        .finally(() => button.removeAttribute("aria-disabled"));
    });
  }
}
