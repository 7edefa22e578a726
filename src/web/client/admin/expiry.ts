import { day } from "../parts/format.ts";

const DAY_MS = 86_400_000;

export function expiry(time: string | null): string {
  if (time === null) return "Never expires";
  return `${Date.parse(time) > Date.now() ? "Expires" : "Expired"} ${day(time)}`;
}

export const LIFE_CHOICES = { 1: "1 day", 7: "7 days", 30: "30 days", 365: "1 year" };

/** The time so many days from now, or null for an empty choice. */
export function inDays(days: string | undefined): string | null {
  return days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
}
