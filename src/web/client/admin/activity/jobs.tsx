import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, useQuery } from "../../parts/data.ts";
import { Action } from "../../parts/dialogs.tsx";
import { counted, moment, sentence } from "../../parts/format.ts";
import { Item, List, Loaded, Section } from "../../parts/lists.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import { isUnderWay, JobControl, type Queue, State } from "./job.tsx";
import { Schedules } from "./schedules.tsx";

interface Job {
  id: string;
  kind: string;
  state: string;
  attempts: number;
  error: string | null;
  cron: string | null;
  createdAt: string;
  dueAt: string | null;
  endedAt: string | null;
}

const FILTERS = ["ALL", "QUEUED", "RUNNING", "FAILED", "DONE", "CANCELLED"];

function JobItem(job: Job): VNode {
  const { id, kind, state, attempts, error, cron, createdAt, dueAt, endedAt } = job;
  return (
    <Item
      key={id}
      title={sentence(kind)}
      badge={<State state={state} />}
      details={[
        `Job ${id}`,
        endedAt ? `Ended ${moment(endedAt)}` : dueAt ? `Due ${moment(dueAt)}` : `Added ${moment(createdAt)}`,
        attempts > 1 && counted(attempts, "attempt"),
        cron && `From the schedule ${cron}`,
      ]}
      below={<small class="hint failed">{error}</small>}
    >
      <JobControl job={job} />
    </Item>
  );
}

export function Jobs(): VNode {
  const [filter, setFilter] = useState("ALL");
  const loading = useQuery<{ queue: Queue }>(
    "{ queue { paused queued running failed } }",
    {},
    ({ queue }) => !queue.paused && queue.queued + queue.running > 0,
  );
  return (
    <Loaded from={loading}>
      {({ queue: { paused, queued, running, failed } }) => (
        <>
          <Section
            about={`Background work: ${queued} queued, ${running} running, ${failed} failed.`}
            actions={
              <>
                <Action onClick={() => change("mutation { enqueueJob(kind: REINDEX) { id } }")}>
                  Rebuild the index
                </Action>
                <Action onClick={() => change(`mutation { pauseQueue(paused: ${!paused}) { paused } }`)}>
                  {paused ? "Resume" : "Pause"} the queue
                </Action>
              </>
            }
          >
            {paused && (
              <p class="notice warning">
                The queue is paused. Imports, webhooks and posts wait until you resume it.
              </p>
            )}
            <Tabs label="State" values={FILTERS} chosen={filter} text={sentence} onChoose={setFilter} />
            <List<Job>
              of={{
                field: "jobs",
                filter: filter === "ALL" ? "" : `state: ${filter}`,
                select: "id kind state attempts error cron createdAt dueAt endedAt",
              }}
              size={10}
              unsettled={isUnderWay}
              empty={
                filter === "ALL"
                  ? "No jobs lately. Imports, webhooks and the schedules below add them."
                  : `No ${filter.toLowerCase()} jobs.`
              }
            >
              {JobItem}
            </List>
          </Section>
          <Schedules />
        </>
      )}
    </Loaded>
  );
}
