import "./dashboard.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Storage } from "../../../../observe/storage.ts";
import { query } from "../../api.ts";
import { useLoad } from "../../parts/data.ts";
import { Loaded } from "../../parts/lists.tsx";
import { Tabs } from "../../parts/tabs.tsx";
import type { Queue } from "../activity/job.tsx";
import { DailyChart, Ranking } from "./charts.tsx";
import { type Backup, BackupTile, JobsTile, StorageTile } from "./tiles.tsx";

interface Counts {
  queue: Queue;
  dashboard: {
    days: { date: string; views: number; edits: number }[];
    popularNotes: { note: { title: string; url: string }; views: number }[];
    missedSearches: { query: string; searches: number }[];
    storage: Storage;
  };
}

const COUNTS = `query Dashboard($days: Int!) {
  queue { paused queued running failed }
  dashboard(days: $days) {
    days { date views edits }
    popularNotes { note { title url } views }
    missedSearches { query searches }
    storage { bytes quota notes noteBytes attachments attachmentBytes }
  }
}`;

async function load(days: number): Promise<Counts & { backup: Backup | null }> {
  const { backup, errors } = await (await fetch("/dashboard/refresh", { method: "POST" })).json();
  if (errors) throw new Error(errors[0].message);
  return { backup, ...(await query<Counts>(COUNTS, { days })) };
}

export function Dashboard(): VNode {
  const [span, setSpan] = useState(7);
  const loading = useLoad(span, () => load(span));
  return (
    <Loaded from={loading}>
      {({ backup, queue, dashboard: { days, popularNotes, missedSearches, storage } }) => (
        <div class="dashboard">
          <div class="tiles">
            <StorageTile {...storage} />
            <JobsTile {...queue} />
            <BackupTile backup={backup} />
          </div>
          <Tabs
            label="Period"
            values={[7, 30]}
            chosen={span}
            text={(days) => `${days} days`}
            onChoose={setSpan}
          />
          <div class="panels">
            <DailyChart noun="view" points={days.map(({ date, views }) => ({ date, count: views }))} />
            <DailyChart noun="edit" points={days.map(({ date, edits }) => ({ date, count: edits }))} />
            <Ranking
              title="Popular notes"
              empty="No note has been viewed."
              rows={popularNotes.map(({ note, views }) => ({
                label: note.title,
                url: note.url,
                count: views,
              }))}
            />
            <Ranking
              title="Searches without results"
              empty="No search has come up empty."
              rows={missedSearches.map(({ query, searches }) => ({
                label: query,
                url: `/search?${new URLSearchParams({ q: query })}`,
                count: searches,
              }))}
            />
          </div>
          <small>Days are in UTC. Nothing records who viewed or searched.</small>
        </div>
      )}
    </Loaded>
  );
}
