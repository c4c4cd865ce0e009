/** The modules that the build generates into build/js/. */

declare module "#build/glue" {
  const createGlue: import("./vm/exports.ts").GlueFactory;
  export default createGlue;
}

/** The content-hashed names of the runtime files that the API asks for by itself. */
declare module "#build/catalog" {
  const catalog: {
    wasm: string;
    worker: string;
    manifests: Record<import("./types.ts").JavaVersion, string>;
    snapshots: Record<import("./types.ts").JavaVersion, Record<"plain" | "warm", import("./vm/snapshot.ts").Snapshot>>;
    /** javac, by the target that it is warm for. */
    compilers: Record<import("./types.ts").JavaVersion, import("./vm/snapshot.ts").Snapshot>;
    bridge: string;
    classIndex: string;
  };
  export default catalog;
}

/** Every runtime file as a literal `new URL(…, import.meta.url)`, the one form that all bundlers follow. */
declare module "#build/assets" {
  const assets: Map<string, () => URL>;
  export default assets;
}
