export const ON_APPLE = /Mac|iP/.test(navigator.platform);

/** Whether this is the key of a small Latin letter or, in a layout of another script, the key in its place. */
export function isLetter({ key, code }: KeyboardEvent, letter: string): boolean {
  return /^[ -~]$/.test(key) ? key.toLowerCase() === letter : code === `Key${letter.toUpperCase()}`;
}
