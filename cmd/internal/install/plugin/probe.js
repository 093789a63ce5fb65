// av doctor runs this in OpenClaw's place: it loads the plugin that its argument names, and gives it the event on standard input.
import { argv, stdin } from "node:process";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

try {
  const { hook, event, ctx } = JSON.parse(await text(stdin));
  const { default: plugin } = await import(pathToFileURL(argv[1]).href);
  const handlers = new Map();
  plugin.register({ on: handlers.set.bind(handlers) });
  console.log(JSON.stringify(await handlers.get(hook)(event, ctx)) ?? "");
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
