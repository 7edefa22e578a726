import { Command, Option } from "commander";
import type { JobState } from "../../engine/queue/jobs.ts";
import { operate, printRows, shownTime, tenantCommand } from "../command.ts";
import { wholeNumber } from "../options.ts";

const STATES: JobState[] = ["QUEUED", "RUNNING", "DONE", "FAILED", "CANCELLED"];

const list = tenantCommand("list", "list jobs, newest first", "jobs list --state failed")
  .addOption(
    new Option("--state <state>", "only jobs in this state").choices(
      STATES.map((state) => state.toLowerCase()),
    ),
  )
  .option("--cron <name>", "only the runs of this schedule")
  .option("--limit <count>", "how many", wholeNumber(1, 100_000), 50)
  .option("--json", "print JSON")
  .action(
    async (options: { state?: string; cron?: string; limit: number; json?: boolean }, command: Command) => {
      const filter = {
        state: options.state?.toUpperCase() as JobState,
        schedule: options.cron,
        limit: options.limit,
      };
      const found = await operate(command, (operator, tenant) => operator.read(tenant, "listJobs", filter));
      const rows = found.map(({ id, kind, state, attempts, createdAt, error }) => {
        return { id, kind, state, attempts, created: shownTime(createdAt), error };
      });
      printRows(rows, options.json);
    },
  );

const status = tenantCommand("status", "count the waiting, running and failed jobs", "jobs status")
  .option("--json", "print JSON")
  .action(async ({ json }: { json?: boolean }, command: Command) => {
    printRows(
      [{ ...(await operate(command, (operator, tenant) => operator.read(tenant, "queueStatus", null))) }],
      json,
    );
  });

function onJob(name: string, description: string, task: "retryJob" | "cancelJob"): Command {
  return tenantCommand(name, description, `jobs ${name} 42`)
    .argument("<id>", "the job", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .action(async (id: number, _, command: Command) => {
      const job = await operate(command, (operator, tenant) => operator.work(tenant, task, id));
      console.log(`Job ${job.id} is ${job.state}.`);
    });
}

function onQueue(name: string, description: string, paused: boolean): Command {
  return tenantCommand(name, description, `jobs ${name} --tenant acme`).action(
    async (_, command: Command) => {
      const { queued } = await operate(command, (operator, tenant) =>
        operator.work(tenant, "pauseQueue", paused),
      );
      console.log(`The queue is ${paused ? "paused" : "running"}, with ${queued} waiting.`);
    },
  );
}

export const jobs = new Command("jobs")
  .description("list, retry and cancel jobs, and pause the queue")
  .addCommand(list)
  .addCommand(status)
  .addCommand(onJob("retry", "run a waiting, failed or cancelled job now", "retryJob"))
  .addCommand(onJob("cancel", "cancel a waiting or running job", "cancelJob"))
  .addCommand(onQueue("pause", "hold new jobs back", true))
  .addCommand(onQueue("resume", "let jobs start again", false));

const schedules = tenantCommand("list", "list the schedules", "cron list")
  .option("--json", "print JSON")
  .action(async ({ json }: { json?: boolean }, command: Command) => {
    const found = await operate(command, (operator, tenant) => operator.read(tenant, "listSchedules", null));
    printRows(
      found.map(({ name, expression, timeZone, nextAt }) => ({
        name,
        expression,
        zone: timeZone,
        next: shownTime(nextAt),
      })),
      json,
    );
  });

const run = tenantCommand("run", "enqueue a schedule's job now; a server runs it", "cron run optimize")
  .argument("<name>", "the schedule")
  .action(async (name: string, _, command: Command) => {
    const job = await operate(command, (operator, tenant) => operator.work(tenant, "runSchedule", name));
    console.log(`Job ${job.id} is ${job.state}.`);
  });

export const cron = new Command("cron")
  .description("list schedules and run them")
  .addCommand(schedules)
  .addCommand(run);
