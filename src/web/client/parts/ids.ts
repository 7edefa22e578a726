import { useState } from "preact/hooks";

let made = 0;

export function newId(): string {
  return `part-${++made}`;
}

/** Preact's own `useId` counts afresh in each root, and every dialog is a root. */
export function useUniqueId(): string {
  return useState(newId)[0];
}
