import type { ComponentChildren, VNode } from "preact";
import type { Storage } from "../../../../observe/storage.ts";
import { byteSize } from "../../../byte-size.ts";
import { counted } from "../../parts/format.ts";
import type { Queue } from "../activity/job.tsx";

export interface Backup {
  lagSeconds: number;
  failing: boolean;
}

/** A healthy replica is always a moment behind. */
const CURRENT_SECONDS = 10;

interface TileProps {
  title: string;
  value: string;
  alarming?: boolean;
  children: ComponentChildren;
}

function Tile({ title, value, alarming, children }: TileProps): VNode {
  return (
    <section class="card tile" aria-label={title}>
      <h2>{title}</h2>
      <strong class={alarming ? "alarming" : ""}>{value}</strong>
      {children}
    </section>
  );
}

export function StorageTile({
  bytes,
  quota,
  notes,
  noteBytes,
  attachments,
  attachmentBytes,
}: Storage): VNode {
  return (
    <Tile
      title="Storage"
      value={quota === null ? byteSize(bytes) : `${byteSize(bytes)} of ${byteSize(quota)}`}
      alarming={quota !== null && bytes > quota * 0.9}
    >
      {quota !== null && <progress value={bytes} max={quota} aria-label="Share of the quota in use" />}
      <small>
        {counted(notes, "note")} ({byteSize(noteBytes)}) and {counted(attachments, "attachment")} (
        {byteSize(attachmentBytes)}). The rest is history and indexes.
      </small>
    </Tile>
  );
}

export function JobsTile({ paused, queued, running, failed }: Queue): VNode {
  const state = paused ? "Paused" : failed > 0 ? `${failed} failed` : running > 0 ? "Running" : "Idle";
  return (
    <Tile title="Jobs" value={state} alarming={paused || failed > 0}>
      <small>
        {queued} queued, {running} running, {failed} failed. <a href="/admin/jobs">See the jobs</a>
      </small>
    </Tile>
  );
}

export function BackupTile({ backup }: { backup: Backup | null }): VNode {
  if (!backup) {
    return (
      <Tile title="Backup" value="None">
        <small>
          This server has no replica. Ask its operator, or <a href="/admin/transfer">export the wiki</a>.
        </small>
      </Tile>
    );
  }
  const lag = Math.round(backup.lagSeconds);
  const span = lag < 120 ? counted(lag, "second") : counted(Math.round(lag / 60), "minute");
  const behind = lag >= CURRENT_SECONDS;
  const state = behind ? `${span} behind` : backup.failing ? "Failing" : "Up to date";
  return (
    <Tile title="Backup" value={state} alarming={behind || backup.failing}>
      <small>
        {backup.failing
          ? "Changes are not reaching the replica. Tell the server's operator."
          : `The lag is ${span}.`}
      </small>
    </Tile>
  );
}
