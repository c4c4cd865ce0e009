// Retakes the README's picture of the built site.

import { join } from "node:path";
import { root } from "../support/jvm.ts";
import { GIVE_UP_MS, launchChromium, serveSite, Site } from "./support.ts";

const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1440, height: 860 },
  deviceScaleFactor: 1.5,
  reducedMotion: "reduce",
  serviceWorkers: "block",
});
page.setDefaultTimeout(GIVE_UP_MS);
await page.goto(`${(await serveSite()).url}#lesson=passive-references`);
const site = new Site(page);
await site.run();
await site.why(site.row("Mars"));
await page.mouse.move(0, 0);
await page.screenshot({ path: join(root, "docs/playground.png") });
await browser.close();
