import type { ThreadSetup, WriterProgram } from "../program.ts";
import { Catalog } from "../tenants/catalog.ts";
import { createTenant } from "../tenants/create.ts";
import { OpenTenants } from "../tenants/open-tenants.ts";
import type { Standing } from "../tenants/standing.ts";
import { computeThread } from "./compute.ts";
import { CLOSE_ALL, CREATE, HOLD, OPEN, PLAN, READMIT, STANDING, WITHDRAW } from "./messages.ts";
import { answerParent, taskNamed, tellParent } from "./parent.ts";

/** Turns this worker into a writer thread: its tenants' writer and queue connections, and their jobs. */
export function serveWrites(setup: ThreadSetup, program: WriterProgram): void {
  const catalog = new Catalog(setup.folder);
  const tenants = new OpenTenants(catalog, {
    setup,
    program,
    compute: computeThread(setup),
    jobSlots: { used: 0 },
    announce: (tenant, topics) => tellParent({ is: "topics", tenant, topics }),
  });

  answerParent(({ task, tenant, input }, budget) => {
    if (task === CREATE) {
      createTenant(setup, program, catalog, tenant, input as string);
      return tenants.waker.plan();
    }
    if (task === PLAN) return tenants.waker.plan();
    if (task === CLOSE_ALL) return tenants.closeAll().then(() => catalog.close());
    if (task === OPEN) return tenants.use(tenant, async () => undefined);
    if (task === STANDING) return tenants.use(tenant, (open) => open.stand(input as Standing));
    if (task === HOLD) return tenants.hold(tenant, input === true);
    if (task === WITHDRAW) return tenants.withdraw(tenant);
    if (task === READMIT) return tenants.readmit(tenant);
    const work = taskNamed(program.tasks, task);
    return tenants.use(tenant, (open) =>
      work(
        open.outside(() => budget),
        input as never,
      ),
    );
  });
}
