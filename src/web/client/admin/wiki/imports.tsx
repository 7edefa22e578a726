import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { openDialog } from "../../parts/dialogs.tsx";
import { moment } from "../../parts/format.ts";
import { Choice } from "../../parts/forms.tsx";
import { Item, List, Section } from "../../parts/lists.tsx";
import { JobControl, State } from "../activity/job.tsx";

const OUTCOMES = {
  CREATED: "New",
  CHANGED: "Changed",
  UNCHANGED: "Unchanged",
  IGNORED: "Ignored",
  SKIPPED: "Skipped",
};
type Outcome = keyof typeof OUTCOMES;
const OUTCOME_NAMES = Object.keys(OUTCOMES) as Outcome[];

interface Import extends Record<Outcome, number> {
  id: string;
  job: { id: string; state: string; error: string | null } | null;
  finished: boolean;
  error: string | null;
  dryRun: boolean;
  total: number | null;
  done: number;
  author: string;
  createdAt: string;
}

const IMPORT = `id job { id state error } finished error dryRun total done: count author createdAt
  ${OUTCOME_NAMES.map((outcome) => `${outcome}: count(outcome: ${outcome})`)}`;

function isRunning({ finished, job }: Import): boolean {
  return !finished && (job?.state === "QUEUED" || job?.state === "RUNNING");
}

function Report({ of }: { of: Import }): VNode {
  const present = OUTCOME_NAMES.filter((name) => of[name] > 0);
  const [outcome, setOutcome] = useState<string | undefined>(of.SKIPPED > 0 ? "SKIPPED" : present[0]);
  const choices = Object.fromEntries(
    present.map((name) => [name, `${OUTCOMES[name]} (${of[name].toLocaleString()})`]),
  );
  return (
    <>
      <Choice label="Files" name="outcome" choices={choices} initial={outcome} onChange={setOutcome} />
      <List<{ path: string; reason: string | null }>
        of={{
          declare: "$id: ID!",
          variables: { id: of.id },
          within: "vaultImport(id: $id)",
          field: "results",
          filter: `outcome: ${outcome}`,
          select: "path reason",
        }}
      >
        {({ path, reason }) => (
          <Item key={path} title={<span class="path">{path}</span>} details={[reason]} />
        )}
      </List>
    </>
  );
}

function Imported(run: Import): VNode {
  const { id, job, finished, error, dryRun, total, done } = run;
  const counts = OUTCOME_NAMES.map(
    (name) => run[name] > 0 && `${run[name].toLocaleString()} ${OUTCOMES[name].toLowerCase()}`,
  );
  const title = `${dryRun ? "Trial run" : "Import"} of ${moment(run.createdAt)}`;
  return (
    <Item
      key={id}
      title={title}
      badge={<State state={error ? "FAILED" : finished ? "DONE" : (job?.state ?? "CANCELLED")} />}
      details={[`By ${run.author}`, ...counts]}
      below={
        <>
          {isRunning(run) && (
            <progress aria-label="Files imported" {...(total ? { value: done, max: total } : {})} />
          )}
          <small class="hint failed">{error ?? (!finished && job?.error)}</small>
        </>
      }
    >
      {!finished && job && <JobControl job={job} />}
      {done > 0 && (
        <button type="button" onClick={() => openDialog(title, () => <Report of={run} />)}>
          Report
        </button>
      )}
    </Item>
  );
}

export function Imports(): VNode {
  return (
    <Section title="Recent imports">
      <List<Import>
        of={{ field: "vaultImports", select: IMPORT }}
        size={5}
        unsettled={isRunning}
        empty="None in the last 30 days. Choose a zip above to bring in your notes."
      >
        {Imported}
      </List>
    </Section>
  );
}
