const tabs = new BroadcastChannel("signed out");

/** Runs before the page goes, for whatever would store this member's text on leaving. */
export function onSignOut(member: string, forget: () => void): void {
  addEventListener(`signedout ${member}`, forget);
}

function leave(member: string): void {
  dispatchEvent(new Event(`signedout ${member}`));
  // Last of all, since the page stores its tree as it goes.
  addEventListener("pagehide", () => sessionStorage.clear());
  location.replace("/sign-in");
}

/** Takes every tab of this wiki to the sign-in page, with nothing kept of what it showed. */
export function leaveEverywhere(member: string): void {
  tabs.postMessage(member);
  leave(member);
}

export function followSignOut(): void {
  tabs.addEventListener("message", ({ data }) => leave(data));
}
