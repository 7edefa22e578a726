import { fetched } from "../parts/fetched.ts";
import "../parts/parts.css";

const button = document.querySelector("[data-share]") as HTMLElement;
button.addEventListener("click", async () => {
  const { openReaders, openSharing } = await fetched(import("../admin/sharing/dialog.tsx"));
  const open = "admin" in button.dataset ? openSharing : openReaders;
  open(String(button.dataset.share));
});
