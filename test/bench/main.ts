import { messageOf } from "../../src/engine/errors.ts";
import { readOptions } from "./harness/options.ts";
import { printSetting } from "./harness/report.ts";
import { cleanUp } from "./harness/resources.ts";
import { contention } from "./suites/contention.ts";
import { events } from "./suites/events.ts";
import { grants } from "./suites/grants.ts";
import { http } from "./suites/http.ts";
import { importing } from "./suites/import.ts";
import { jobs } from "./suites/jobs.ts";
import { limits } from "./suites/limits.ts";
import { observe } from "./suites/observe.ts";
import { operations } from "./suites/operations.ts";
import { recovery } from "./suites/recovery.ts";
import { scale } from "./suites/scale.ts";
import { search } from "./suites/search.ts";
import { soak } from "./suites/soak.ts";
import { start } from "./suites/start.ts";
import { sync } from "./suites/sync.ts";
import { tenants } from "./suites/tenants.ts";

function fail(message: string): never {
  console.error(`error: ${message}`);
  // The janitor ends the children and removes the scratch folders.
  process.exit(1);
}

try {
  const { chosen, options } = readOptions([
    http,
    search,
    grants,
    events,
    jobs,
    importing,
    sync,
    contention,
    observe,
    scale,
    operations,
    tenants,
    start,
    recovery,
    ...limits,
    soak,
  ]);
  printSetting(options);
  // Well above what any suite needs, so that only a hang reaches it.
  const limitSeconds = 1200 + 60 * options.minutes + options.rounds * (120 + 20 * options.seconds);
  for (const suite of chosen) {
    const began = performance.now();
    const limit = setTimeout(fail, limitSeconds * 1000, `${suite.name} did not end in ${limitSeconds} s.`);
    console.log(`\n## ${suite.name}`);
    await suite.run(options);
    await cleanUp();
    clearTimeout(limit);
    console.log(`\nThe suite took ${Math.round((performance.now() - began) / 1000)} s.`);
  }
} catch (error) {
  fail(messageOf(error));
}
