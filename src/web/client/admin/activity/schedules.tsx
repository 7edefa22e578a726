import type { VNode } from "preact";
import { change, fetchItems, type Listing, useLoad } from "../../parts/data.ts";
import { Action, confirm } from "../../parts/dialogs.tsx";
import { moment, sentence } from "../../parts/format.ts";
import { Item, Loaded, Section } from "../../parts/lists.tsx";
import { isUnderWay, State } from "./job.tsx";

interface Schedule {
  name: string;
  expression: string;
  timeZone: string;
  builtIn: boolean;
  nextRunAt: string | null;
  runs: { nodes: { state: string; dueAt: string | null }[] };
}

const SCHEDULES: Listing = {
  field: "cronEntries",
  select: "name expression timeZone builtIn nextRunAt runs(first: 1) { nodes { state dueAt } }",
};

function remove(name: string): void {
  confirm(`Delete “${name}”?`, "Its webhook is no longer called on this schedule.", "Delete", () =>
    change("mutation ($name: String!) { deleteCron(name: $name) }", { name }),
  );
}

function Scheduled({ name, expression, timeZone, builtIn, nextRunAt, runs }: Schedule): VNode {
  const [last] = runs.nodes;
  return (
    <Item
      key={name}
      title={builtIn ? sentence(name.replaceAll("-", " ")) : name}
      badge={last && <State state={last.state} />}
      details={[!builtIn && `${expression} (${timeZone})`, nextRunAt && `Next ${moment(nextRunAt)}`]}
    >
      <Action onClick={() => change("mutation ($name: String!) { runCron(name: $name) { id } }", { name })}>
        Run now
      </Action>
      {!builtIn && (
        <button type="button" class="danger" onClick={() => remove(name)}>
          Delete
        </button>
      )}
    </Item>
  );
}

export function Schedules(): VNode {
  const loading = useLoad(
    SCHEDULES,
    () => fetchItems<Schedule>(SCHEDULES),
    ({ items }) => items.some(({ runs }) => runs.nodes.some(isUnderWay)),
  );
  return (
    <Loaded from={loading}>
      {({ items }) => (
        <>
          <Section title="Your schedules">
            {items.some(({ builtIn }) => !builtIn) ? (
              <ul class="items">{items.filter(({ builtIn }) => !builtIn).map(Scheduled)}</ul>
            ) : (
              <p class="empty">
                None yet. Open a <a href="/admin/webhooks">webhook</a> to have it called at set times.
              </p>
            )}
          </Section>
          <Section title="Upkeep" about="Carrel tidies up after itself. These need nothing from you.">
            <ul class="items">{items.filter(({ builtIn }) => builtIn).map(Scheduled)}</ul>
          </Section>
        </>
      )}
    </Loaded>
  );
}
