import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { JavaVersion } from "../../api/types.ts";
import { shortPath } from "../model/explain.ts";
import type { Journey, LoaderRecord } from "../model/trace.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { Icon } from "../widgets/Icon.tsx";
import { ClassName, loaderColour } from "./names.tsx";

const MAX_LOADERS = 24;
const MAX_CLASSES = 40;
const HOP_MS = 320;

type Hop = Journey["hops"][number];

/** The tree as it will be, for before the first run. */
function builtInLoaders(java: JavaVersion): LoaderRecord[] {
  return ["bootstrap", java === 8 ? "ext" : "platform", "app"].map((name, index, names) => ({
    name,
    className: "",
    parent: names[index - 1],
    searchPath: [],
    seq: 0,
    classes: [],
  }));
}

/** Parents before their children, each with its depth. */
function inTreeOrder(loaders: LoaderRecord[]): [LoaderRecord, number][] {
  const names = new Set(loaders.map(({ name }) => name));
  const children = Map.groupBy(loaders, ({ name, parent = "" }) =>
    name === "bootstrap" ? "" : names.has(parent) ? parent : "bootstrap",
  );
  const below = (parent: string, depth: number): [LoaderRecord, number][] =>
    (children.get(parent) ?? []).flatMap((loader) => [[loader, depth], ...below(loader.name, depth + 1)]);
  return below("", 0);
}

export function LoaderTree({ workspace }: { workspace: Workspace }) {
  const text = useText();
  const { focus } = workspace;
  const trace = workspace.session.value?.recorded.value.trace;
  const [cursor, journey] = [focus.cursor.value ?? Infinity, focus.journey.value];

  const known = [...(trace?.loaders.values() ?? [])].filter(({ seq }) => seq <= cursor);
  const hops = journey?.hops.filter(({ event }) => event.seq <= cursor) ?? [];
  const visited = new Set(hops.map(({ event }) => event.loader));
  const shown = known.filter(
    ({ name }, index) => index < 3 || index >= known.length - MAX_LOADERS || visited.has(name),
  );
  const loaders = known.length > 0 ? shown : builtInLoaders(workspace.project.value.java);

  return (
    <div class="loader-tree" role="group" aria-label={text.tree.title}>
      <ul>
        {inTreeOrder(loaders).map(([loader, depth], row, all) => (
          <Loader
            key={loader.name}
            workspace={workspace}
            loader={loader}
            depth={depth}
            rowsToParent={row - all.findLastIndex(([, other], above) => above < row && other < depth)}
            cursor={cursor}
            hops={hops}
          />
        ))}
      </ul>
      <Traveller journey={journey} hops={hops} />
      {shown.length < known.length && <p class="muted">{text.tree.earlier(known.length - shown.length)}</p>}
    </div>
  );
}

function Loader({
  workspace,
  loader,
  depth,
  rowsToParent,
  cursor,
  hops,
}: {
  workspace: Workspace;
  loader: LoaderRecord;
  depth: number;
  rowsToParent: number;
  cursor: number;
  hops: Hop[];
}) {
  const { tree: words, more } = useText();
  const [isOpen, setOpen] = useState(false);
  const { name, className, searchPath } = loader;
  const classes =
    cursor === Infinity ? loader.classes : loader.classes.filter(({ first }) => (first.load?.event.seq ?? 0) <= cursor);
  const isGone = loader.unloadedAt !== undefined && loader.unloadedAt <= cursor;
  return (
    <li
      class={`${loaderColour(name)}${isGone ? " gone" : ""}`}
      style={{ "--depth": Math.min(depth, 6), "--rows-to-parent": rowsToParent }}
    >
      <button
        type="button"
        class="loader"
        aria-expanded={isOpen}
        disabled={loader.classes.length + searchPath.length === 0 && !className}
        onClick={() => setOpen(!isOpen)}
      >
        <span class="node" data-loader={name} />
        <strong>{name}</strong>
        <span class="path">{isGone ? words.unloaded : shortPath(searchPath)}</span>
        {hops.map(
          ({ event, number }, index) =>
            event.loader === name && (
              <span class={`hop hop-${event.kind}`}>
                <b>{number || index + 1}</b> {words.hop[event.kind]}
              </span>
            ),
        )}
        <span class="count">{classes.length > 0 && words.classes(classes.length)}</span>
        <Icon name={isOpen ? "up" : "down"} />
      </button>
      {isOpen && (
        <div class="loader-details">
          {className && (
            <p>
              <code>{className}</code>
            </p>
          )}
          <p>
            {words.searchPath}: {searchPath.length > 0 ? <code>{searchPath.join(", ")}</code> : words.unknownPath}
          </p>
          <p>
            {classes.slice(-MAX_CLASSES).map((record) => (
              <button type="button" onClick={() => workspace.focus.choose(record)}>
                <ClassName name={record.name} />
              </button>
            ))}
            {classes.length > MAX_CLASSES && more(classes.length - MAX_CLASSES)}
          </p>
        </div>
      )}
    </li>
  );
}

/** A ring that follows the request from loader to loader. It carries on from where it stands when hops are added. */
function Traveller({ journey, hops }: { journey: Journey | undefined; hops: Hop[] }) {
  const ring = useRef<HTMLSpanElement>(null);
  const travelled = useRef<{ journey?: Journey; hops: number }>({ hops: 0 });

  useLayoutEffect(() => {
    const [element, before] = [ring.current, travelled.current];
    const tree = element?.parentElement;
    travelled.current = { journey, hops: hops.length };
    if (!element || !tree) return undefined;
    const nodes = [...tree.querySelectorAll<HTMLElement>(".node")];
    const places = hops
      .slice(before.journey === journey ? Math.min(before.hops, hops.length) - 1 : 0)
      .flatMap(({ event }) => {
        const node = nodes.find(({ dataset }) => dataset.loader === event.loader);
        return node ? { translate: `${node.offsetLeft}px ${node.offsetTop}px`, opacity: 1, easing: "ease-in-out" } : [];
      });
    const last = places.at(-1);
    if (!last || matchMedia("(prefers-reduced-motion: reduce)").matches) return undefined;
    const animation = element.animate([...places, last, { ...last, opacity: 0 }], (places.length + 1) * HOP_MS);
    return () => animation.cancel();
  }, [journey, hops.length]);

  return <span ref={ring} class="traveller" aria-hidden="true" />;
}
