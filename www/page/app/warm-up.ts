/** Work done while the reader reads: starting the compiler, and keeping the site for offline use. */

import { computed, effect } from "@preact/signals";
import { type JavaVersion, preload } from "../../api/index.ts";
import { isSource } from "../model/project.ts";
import type { Workspace } from "../model/workspace.ts";
import { remembered } from "./preferences.ts";

/** The lessons' files are fetched this long after the page has opened, so as not to compete with a first run. */
const OFFLINE_DELAY_MS = 8000;

const savesData = (): boolean => (navigator as { connection?: { saveData?: boolean } }).connection?.saveData ?? false;

export function warmUp({ project, preloading }: Workspace): void {
  const warm = (java: JavaVersion, compiler: boolean) =>
    preload({ java, compiler, onProgress: (progress) => (preloading.value = progress) })
      // A run meets the same failure, and reports it.
      .catch(() => {})
      .then(() => (preloading.value = undefined));
  // The compiler starts from a snapshot that suits its first target, and the one kept for offline use is Java 25's.
  if (remembered.get("offline")) void warm(25, true);
  if (savesData()) return;
  const java = computed(() => project.value.java);
  const hasSources = computed(() => project.value.entries.some(({ files }) => Object.keys(files).some(isSource)));
  effect(() => void warm(java.value, hasSources.value));
}

export async function keepOffline(): Promise<void> {
  await navigator.serviceWorker.register("./service-worker.js");
  const { active } = await navigator.serviceWorker.ready;
  const keep = (urls: string[], lessons: boolean) => active?.postMessage({ urls, lessons });
  // What was fetched before the service worker took charge has not passed through it.
  new PerformanceObserver((list) =>
    keep(
      list.getEntries().map(({ name }) => name),
      false,
    ),
  ).observe({ type: "resource", buffered: true });
  navigator.serviceWorker.onmessage = () => {
    remembered.set("offline", "ready");
    document.documentElement.toggleAttribute("data-offline", true);
  };
  if (!savesData()) setTimeout(() => keep([], true), OFFLINE_DELAY_MS);
}
