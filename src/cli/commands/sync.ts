import { Command, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../../engine/errors.ts";
import { examples } from "../command.ts";
import { filled } from "../options.ts";
import type { SyncOptions } from "../run-sync.ts";

function graphqlUrl(written: string): URL {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.pathname.endsWith("/graphql") && !url.username) return url;
  throw new InvalidArgumentError(
    "Give the wiki's GraphQL address, such as https://wiki.example.com/graphql.",
  );
}

export const sync = new Command("sync")
  .description("keep a folder of notes and attachments in step with a wiki, in both directions")
  .argument("<dir>", "the folder, which is made if it is missing", filled)
  .requiredOption("--url <url>", "the wiki's GraphQL address", graphqlUrl)
  .option("--watch", "keep running, and sync each change on either side", false)
  .addOption(
    new Option("--dry-run", "report what would happen, and change nothing").default(false).conflicts("watch"),
  )
  .addOption(
    new Option("--deletions <choice>", "carry out even a mass deletion, or bring deleted files back").choices(
      ["allow", "undo"],
    ),
  )
  .addHelpText(
    "after",
    `${examples(
      "sync ~/Notes --url https://wiki.example.com/graphql --dry-run",
      "sync ~/Notes --url http://localhost:8080/t/acme/graphql --watch",
    )}\n\nThe token comes from CARREL_TOKEN. Exits with 2 if it skipped a file, and with 1 if it could not go on.`,
  )
  .action(async (folder: string, options: SyncOptions) => {
    const token = process.env.CARREL_TOKEN?.trim() ?? "";
    if (!/^[!-~]+$/.test(token)) {
      const fix = "Set CARREL_TOKEN to a token from the wiki's settings, or from `carrel token create`.";
      throw new Refusal("UNAUTHENTICATED", fix);
    }
    const { runSync } = await import("../run-sync.ts");
    await runSync(folder, token, options);
  });
