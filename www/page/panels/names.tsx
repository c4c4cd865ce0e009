import type { LoaderEvent } from "../../api/types.ts";
import { useText } from "../text/context.ts";

/** The class that gives a loader, and all that it defines, its colour. */
export function loaderColour(loader: string | undefined): string {
  const number = /#(\d+)$/.exec(loader ?? "")?.[1];
  if (number) return `loader-custom-${Number(number) % 2}`;
  return `loader-${loader === "platform" ? "ext" : (loader ?? "none")}`;
}

/** An event's number, in a place that is `digits` wide. */
export function shortNumber(number: number, digits: number): string {
  return number < 10 ** digits ? `${number}` : `${Math.floor(number / 1000)}k`;
}

export function LoaderTag({ loader }: { loader: string }) {
  return (
    <span class={`tag ${loaderColour(loader)}`} title={loader}>
      {loader.replace(/^.*[.$](?=\D)/, "")}
    </span>
  );
}

/** When space is short the package gives way first. */
export function ClassName({ name }: { name: string }) {
  const start = name.lastIndexOf(".") + 1;
  return (
    <span class="class-name" title={name}>
      {start > 0 && <span class="package">{name.slice(0, start)}</span>}
      <span>{name.slice(start)}</span>
    </span>
  );
}

export function KindTag({ kind }: { kind: LoaderEvent["kind"] }) {
  return <span class={`kind kind-${kind}`}>{useText().kind[kind]}</span>;
}
