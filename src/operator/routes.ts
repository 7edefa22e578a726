import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { ROLES } from "../access/actor.ts";
import { requireRestored } from "../backup/restore.ts";
import { Refusal } from "../engine/errors.ts";
import type { Operator } from "./operator.ts";

const MOST_BODY_BYTES = 64 * 1024;

const name = z.string();
const role = z.enum(ROLES);

async function bodyOf<Shape extends z.ZodRawShape>(
  c: Context,
  shape: Shape,
): Promise<z.infer<z.ZodObject<Shape>>> {
  const text = await c.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text || "{}");
  } catch {
    throw new Refusal("BAD_INPUT", "The body must be JSON.");
  }
  const { data, error } = z.strictObject(shape).safeParse(json);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Refusal("BAD_INPUT", `${faults.join(". ")}.`);
}

/** The operator API: what the `tenant`, `restore` and `drill` commands do, as JSON. */
export function tenantRoutes(operator: Operator): Hono {
  const tooLarge = (): never => {
    throw new Refusal("TOO_LARGE", `The body may be ${MOST_BODY_BYTES} bytes at most.`);
  };
  return new Hono()
    .use(bodyLimit({ maxSize: MOST_BODY_BYTES, onError: tooLarge }))
    .get("/tenants", async (c) => c.json(await operator.listTenants()))
    .post("/tenants", async (c) => c.json(await operator.createTenant((await bodyOf(c, { name })).name), 201))
    .get("/tenants/:name", async (c) => c.json(await operator.describeTenant(c.req.param("name"))))
    .patch("/tenants/:name", async (c) => {
      const change = await bodyOf(c, {
        name: name.optional(),
        state: z.enum(["active", "frozen", "suspended"]).optional(),
        quota: z.int().positive().nullable().optional(),
      });
      return c.json(await operator.changeTenant(c.req.param("name"), change));
    })
    .delete("/tenants/:name", async (c) => c.json(await operator.deleteTenant(c.req.param("name"))))
    .put("/tenants/:name/domains/:domain", async (c) =>
      c.json(await operator.addDomain(c.req.param("name"), c.req.param("domain"))),
    )
    .delete("/tenants/:name/domains/:domain", async (c) =>
      c.json(await operator.removeDomain(c.req.param("name"), c.req.param("domain"))),
    )
    .post("/tenants/:name/tokens", async (c) => {
      const wanted = await bodyOf(c, { name: name.default("operator"), role });
      return c.json({ token: await operator.work(c.req.param("name"), "createToken", wanted) }, 201);
    })
    .post("/tenants/:name/users", async (c) => {
      const person = await bodyOf(c, { login: name, name: name.optional(), role });
      const wanted = { ...person, name: person.name ?? person.login };
      return c.json({ link: await operator.work(c.req.param("name"), "addUser", wanted) }, 201);
    })
    .get("/deleted", async (c) => c.json(await operator.deletedTenants()))
    .post("/deleted/:id/undelete", async (c) => {
      const { as } = await bodyOf(c, { as: name.optional() });
      return c.json(await operator.undeleteTenant(c.req.param("id"), as));
    })
    .delete("/deleted/:id", async (c) => c.json(await operator.eraseTenant(c.req.param("id"))))
    .post("/restore", async (c) => {
      const wish = await bodyOf(c, {
        tenant: name,
        replica: z.string().optional(),
        at: z.iso.datetime({ offset: true }).transform(Date.parse).optional(),
        as: name.optional(),
      });
      return c.json(requireRestored(await operator.restore(wish))[0]);
    })
    .post("/drill", async (c) =>
      c.json(await operator.drill((await bodyOf(c, { tenant: name.optional() })).tenant)),
    );
}
