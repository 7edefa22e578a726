import type { Settings } from "../settings.ts";
import type { Background } from "../tasks/background.ts";
import { allowRanges } from "./allowed.ts";
import { deliverJob } from "./deliver.ts";
import { pruneDeliveries } from "./log.ts";
import { scheduledJob } from "./schedule.ts";

export function webhookBackground(settings: Settings): Background {
  allowRanges(settings.webhookAllow);
  return { jobs: [deliverJob, scheduledJob], upkeep: [pruneDeliveries] };
}
