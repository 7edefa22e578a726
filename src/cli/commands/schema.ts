import { Command } from "commander";
import { examples } from "../command.ts";

export const schema = new Command("schema")
  .description("print the GraphQL schema as SDL")
  .addHelpText("after", examples("schema > carrel.graphql"))
  .action(async () => console.log((await import("../../graphql/print.ts")).printSdl()));
