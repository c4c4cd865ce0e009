/** Finds the runtime files that the lessons need by running them, so that the site can keep those for offline use. */

import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Api from "../api/index.ts";
import { runOptions } from "../page/model/project.ts";
import { readLessons } from "./catalog.ts";
import { withExperiment } from "./lesson.ts";

const PACKAGE = join(import.meta.dirname, "../../dist/package");
/** A lesson that hangs is for the tests to find; it must not hold up the build. */
const GIVE_UP_MS = 30_000;

export async function runtimeFilesOfLessons(): Promise<Set<string>> {
  const { run } = (await import(pathToFileURL(join(PACKAGE, "node.mjs")).href)) as typeof Api;
  const fetched = new Set<string>();
  const server = createServer((request, response) => {
    const name = basename(request.url ?? "");
    fetched.add(name);
    createReadStream(join(PACKAGE, "runtime", name))
      .on("error", () => response.destroy())
      .pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  try {
    for (const {
      lesson: { project, experiment },
      input,
    } of readLessons()) {
      for (const variant of [project, withExperiment(project, experiment) ?? project]) {
        await run({ ...runOptions(variant), baseUrl, stdin: input, events: "classes", timeoutMs: GIVE_UP_MS });
      }
    }
  } finally {
    server.close().closeAllConnections();
  }
  return fetched;
}
