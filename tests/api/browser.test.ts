// The package in a page: from its own origin and another, through a bundler, and when downloads fail.

import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { after, test, type TestContext } from "node:test";
import { chromium, type Page } from "playwright-core";
import { build, createServer as createViteServer, preview } from "vite";
import type * as Api from "../../www/api/index.ts";
import { root } from "../support/jvm.ts";
import { classesRunning, folderWith, packageFolder } from "./support.ts";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".html": "text/html" };
const hello = Array.from(classesRunning('System.out.print("hello");')["Main.class"]!);
const browser = await chromium.launch({ executablePath: join(root, ".toolchain/bin/chromium") });
after(() => browser.close());

interface Hosting {
  policy?: string;
  /** A status to answer with instead. */
  fail?: (request: IncomingMessage) => number | undefined;
}

/** Serves the package under /glassjar/, the tutorial under /, and an empty page. Returns its origin. */
async function host(context: TestContext, { policy, fail }: Hosting = {}): Promise<string> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url!, "http://localhost");
    const file = pathname.startsWith("/glassjar/")
      ? join(packageFolder, pathname.slice(10))
      : join(root, "examples/tutorial", pathname);
    response.writeHead(fail?.(request) ?? (existsSync(file) || pathname === "/empty.html" ? 200 : 404), {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      "access-control-allow-origin": "*",
      ...(policy && { "content-security-policy": policy }),
    });
    response.end(existsSync(file) ? readFileSync(file) : "");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function open(context: TestContext, url: string): Promise<Page> {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  context.after(() => page.close());
  await page.goto(url);
  return page;
}

/** Runs hello world `times` times; returns the last output or refusal, and the last progress. */
function runHello(page: Page, module: string, options: { baseUrl?: string; times?: number } = {}) {
  return page.evaluate(
    async ({ module, bytes, baseUrl, times = 1 }) => {
      const { run } = (await import(module)) as typeof Api;
      let [answer, loadedBytes] = ["", 0];
      for (let round = 0; round < times; round++) {
        const running = run({
          files: { "Main.class": Uint8Array.from(bytes) },
          baseUrl,
          onProgress: (progress) => ({ loadedBytes } = progress),
        });
        answer = await running.then(
          ({ stdout, problem }) => problem?.code ?? stdout,
          (error: Api.GlassjarError) => error.code,
        );
      }
      return { answer, loadedBytes };
    },
    { module, bytes: hello, ...options },
  );
}

test("under a policy without unsafe-eval, with progress, and with one download for all runs", async (context) => {
  const requests: string[] = [];
  const origin = await host(context, {
    policy: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
    fail: ({ url }) => void requests.push(url!),
  });
  const page = await open(context, `${origin}/empty.html`);
  const first = await Promise.all([1, 2, 3].map(() => runHello(page, "/glassjar/index.js")));
  assert.ok(first.every(({ answer }) => answer === "hello") && first.some(({ loadedBytes }) => loadedBytes > 100_000));
  assert.deepEqual(await runHello(page, "/glassjar/index.js"), { answer: "hello", loadedBytes: 0 });
  const data = requests.filter((url) => !url.endsWith(".js"));
  assert.deepEqual(data, [...new Set(data)]);
});

test("from another origin, by the module's address or by baseUrl", async (context) => {
  const other = await host(context);
  const policy = `script-src 'self' ${other} 'wasm-unsafe-eval'; connect-src ${other}; worker-src blob:`;
  const page = await open(context, `${await host(context, { policy })}/empty.html`);
  assert.equal((await runHello(page, `${other}/glassjar/index.js`)).answer, "hello");
  assert.equal((await runHello(page, "/glassjar/index.js", { baseUrl: `${other}/glassjar/runtime` })).answer, "hello");
});

test("a failed download is retried, then reported as one, and a later run succeeds", async (context) => {
  let isDown = true;
  const failedOnce = new Set<string>();
  const fail = ({ url }: IncomingMessage) => {
    if (!url!.endsWith(".bin") || (!isDown && failedOnce.has(url!))) return undefined;
    failedOnce.add(url!);
    return 503;
  };
  const page = await open(context, `${await host(context, { fail })}/empty.html`);
  assert.equal((await runHello(page, "/glassjar/index.js")).answer, "download-failed");
  isDown = false;
  assert.equal((await runHello(page, "/glassjar/index.js")).answer, "hello");
});

test("200 runs in one page leave its memory flat", async (context) => {
  const page = await open(context, `${await host(context)}/empty.html`);
  const session = await browser.newBrowserCDPSession();
  const residentBytes = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const sizes = processInfo.map(({ id }) =>
      existsSync(`/proc/${id}`) ? Number(readFileSync(`/proc/${id}/statm`, "utf8").split(" ")[1]) : 0,
    );
    return sizes.reduce((sum, pages) => sum + pages * 4096, 0);
  };
  const peaks = [0, 0];
  for (let batch = 0; batch < 20; batch++) {
    assert.equal((await runHello(page, "/glassjar/index.js", { times: 10 })).answer, "hello");
    peaks[batch < 10 ? 0 : 1] = Math.max(peaks[batch < 10 ? 0 : 1]!, await residentBytes());
  }
  // A leaked VM a run would add over a gigabyte.
  assert.ok(peaks[1]! - peaks[0]! < 150 << 20, `the peak grew from ${peaks[0]} to ${peaks[1]} bytes`);
  assert.ok(page.workers().length <= 2);
});

test("examples/tutorial", async (context) => {
  const page = await open(context, `${await host(context)}/index.html`);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const output = page.getByRole("log", { name: "Console" });
  await output.getByText(/^10\s*$/).waitFor();
  assert.doesNotMatch(await output.innerText(), /Settings is initialized/);
});

for (const mode of ["build", "dev"]) {
  test(`examples/vite-app (${mode})`, async (context) => {
    const folder = folderWith();
    cpSync(join(root, "examples/vite-app"), folder, {
      recursive: true,
      filter: (path) => !/(node_modules|dist)$/.test(path),
    });
    // Vite treats a linked package as the app's own source, and an installed one as a dependency to pre-bundle.
    cpSync(packageFolder, join(folder, "node_modules/glassjar"), { recursive: true });
    const config = {
      root: folder,
      logLevel: "error",
      base: "/app/",
      preview: { port: 0 },
      server: { port: 0 },
    } as const;
    if (mode === "build") await build(config);
    const server = mode === "build" ? await preview(config) : await (await createViteServer(config)).listen();
    context.after(() => server.close());
    const page = await open(context, server.resolvedUrls!.local[0]!);
    await page.getByRole("button", { name: "Find" }).click();
    await page.getByRole("status").getByText(/[^…]/).waitFor();
    assert.equal(await page.getByRole("status").innerText(), "1000000000039");
  });
}
