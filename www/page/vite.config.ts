import { buildSync } from "esbuild";
import { basename, join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { readLessons } from "../lessons/catalog.ts";
import { runtimeFilesOfLessons } from "../lessons/runtime-files.ts";

const root = import.meta.dirname;
const isRuntimeFile = (name: string) => /\.(bin|wasm)$|^worker-/.test(basename(name));

const lessons: Plugin = {
  name: "lessons",
  resolveId: (id) => (id === "virtual:lessons" ? `\0${id}` : undefined),
  load: (id) =>
    id === "\0virtual:lessons"
      ? `export default ${JSON.stringify(readLessons().map(({ lesson }) => lesson))}`
      : undefined,
};

const serviceWorker: Plugin = {
  name: "service-worker",
  enforce: "post",
  async generateBundle(_, bundle) {
    const all = Object.keys(bundle).filter((name) => name !== "index.html");
    // Running every lesson takes a while, which a development build does without.
    const needed = this.environment.config.mode === "production" ? await runtimeFilesOfLessons() : new Set<string>();
    const isNeeded = (name: string) => needed.has(basename(name)) || (isRuntimeFile(name) && name.endsWith(".js"));
    const files = { all, shell: all.filter((name) => !isRuntimeFile(name)), lessons: all.filter(isNeeded) };
    const define = { FILES: JSON.stringify(files) };
    const { outputFiles } = buildSync({
      entryPoints: [join(root, "service-worker.ts")],
      bundle: true,
      minify: true,
      write: false,
      define,
    });
    this.emitFile({ type: "asset", fileName: "service-worker.js", source: outputFiles[0]?.text ?? "" });
  },
};

export default defineConfig({
  root,
  base: "./",
  plugins: [lessons, serviceWorker],
  build: {
    outDir: join(root, "../../dist/site"),
    emptyOutDir: true,
    target: "es2023",
    // Browsers that run the VM have light-dark() and nesting, and lowering them would break the theme switch.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    license: { fileName: "legal/playground.md" },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      // The runtime's files are named by their content already.
      output: {
        assetFileNames: ({ names }) =>
          names.some(isRuntimeFile) ? "runtime/[name][extname]" : "assets/[name]-[hash][extname]",
      },
    },
  },
  logLevel: process.argv.includes("build") ? "warn" : "info",
});
