export function day(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** `NOTE_CREATED` and `set role` become "Note created" and "Set role". */
export function sentence(name: string): string {
  const words = name === name.toUpperCase() ? name.toLowerCase().replaceAll("_", " ") : name;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}
