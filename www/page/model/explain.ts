/** Puts events into words: one line for an event, and the chain of causes for a class. */

import type { InitializeEvent, LoaderEvent, Requester, Site, UseEvent } from "../../api/types.ts";
import type { Text } from "../text/index.ts";
import type { Shadow } from "./contents.ts";
import type { ClassRecord, Trace } from "./trace.ts";

export interface Explanation {
  tone: "fact" | "absent" | "failure";
  sentence: string;
  /** Paths that were tried, or HotSpot's own message. */
  details?: string[];
}

/** A chain is cut here; a longer sentence explains nothing. */
const MAX_LINKS = 4;

/** As in a stack trace, so that the same code links both to the source. */
export function formatSite({ class: name, method, file, line }: Site): string {
  return `${name}.${method}(${file ? `${file}${line ? `:${line}` : ""}` : ""})`;
}

/** A search path by the last name of each entry. */
export function shortPath(searchPath: string[]): string {
  return searchPath.map((path) => path.replace(/^.*\/(?=.)/, "")).join(", ");
}

export function describeEvent(event: LoaderEvent, text: Text): string {
  const words = text.event;
  const fields = (statics: { name: string; value: string }[]) =>
    statics.map(({ name, value }) => `${name} = ${value}`).join(", ");
  switch (event.kind) {
    case "loader":
      return event.parent ? words.childOf(event.parent) : "";
    case "request":
      return requestClause(event.by, text);
    case "miss":
      return event.searchPath.length > 0 ? words.notIn(shortPath(event.searchPath)) : words.notFound;
    case "load":
      return words.from(event.source);
    case "verify":
      return words[event.result];
    case "prepare":
    case "initialized":
      return fields(event.statics);
    case "resolve":
      return `#${event.index} ${event.symbol} → ${event.targetLoader}`;
    case "initialize":
    case "use":
      return useClause(event, text);
    case "wait":
      return words.waits(event.thread, event.initializer);
    case "unload":
      return words.collected;
    case "error":
      return `${event.throwable}: ${event.cause}`;
  }
}

function requestClause(by: Requester, { cause }: Text): string {
  if (by.kind === "loader") return by.shortcut ? cause.shortcut(by.loader) : cause.delegated(by.loader);
  const where = by.site ? formatSite(by.site) : by.kind === "vm" ? by.class : undefined;
  if (by.kind === "code") return cause.called(where ?? cause.someCode, by.via);
  const isAboutClass = by.why === "superclass" || by.why === "interface" || by.why === "verify";
  return cause.load[by.why]((isAboutClass ? by.class : where) ?? cause.someCode);
}

function useClause(event: InitializeEvent | UseEvent, { cause }: Text): string {
  const reason = event.kind === "use" ? event.how : event.reason;
  return cause.use[reason](event.site ? formatSite(event.site) : cause.someCode, event.trigger ?? "");
}

export function explain(
  record: ClassRecord,
  trace: Trace,
  text: Text,
  context: { isLive: boolean; shadows: [string, Shadow][] },
): Explanation[] {
  const { why } = text;
  const { name, loader, first, journey } = record;
  const causes = new Causes(trace, text);
  const all: Explanation[] = [];
  const say = (tone: Explanation["tone"], sentence: string, details?: string[]) =>
    all.push({ tone, sentence, details });
  const hops = journey?.hops.map(({ event }) => event) ?? [];
  const misses = hops.filter((event) => event.kind === "miss");

  if (first.load && loader) {
    say("fact", why.loaded(name, loader, causes.ofLoad(record)), [text.event.from(first.load.event.source)]);
    if (misses.length > 0) say("fact", why.missedFirst(misses.map((miss) => miss.loader)));
  } else if (journey || first.error) {
    const tried = misses.map((miss) => `${miss.loader}: ${miss.searchPath.join(", ") || why.ownSearch}`);
    say(
      "absent",
      (context.isLive && !first.error ? why.beingLoaded : why.notFound)(name, causes.ofLoad(record)),
      tried,
    );
  } else say("absent", (context.isLive ? why.notYetRequested : why.neverRequested)(name));

  if (first.error) {
    const { phase, throwable, cause, message } = first.error.event;
    say(
      "failure",
      `${why.failed(text.kind[phase], throwable)}${why.meaning[throwable.replace("java.lang.", "")] ?? ""}`,
      [...new Set([cause, message ?? cause])],
    );
  }
  if (first.initialize)
    say("fact", (first.initialized ? why.initialized : why.beganInitializing)(causes.ofInitialization(record)));
  else if (first.load && !first.error) say("absent", context.isLive ? why.notYetInitialized : why.neverInitialized);
  if (first.wait) say("fact", why.waited(first.wait.event.thread, first.wait.event.initializer));
  if (first.unload) say("fact", why.unloaded);

  const others = trace.named(name).flatMap((other) => (other !== record && other.loader ? [other.loader] : []));
  if (loader && others.length > 0) say("fact", why.namesakes(name, loader, others.slice(0, 3)));
  for (const [entry, shadow] of context.shadows) {
    if (shadow.class === name && loader) say("absent", why.shadowed(entry, shadow.by ?? "JDK"));
  }
  return all;
}

/** Follows a cause back for as long as it was itself the loading or initialization of another class. */
class Causes {
  readonly #trace: Trace;
  readonly #text: Text;

  constructor(trace: Trace, text: Text) {
    this.#trace = trace;
    this.#text = text;
  }

  ofLoad(record: ClassRecord, links = 1): string {
    const request = record.journey?.hops[0]?.event;
    if (request?.kind !== "request")
      return record.loader === "bootstrap" ? this.#text.cause.load.vm() : this.#text.cause.defined;
    const { by, seq } = request;
    const clause = requestClause(by, this.#text);
    if (by.kind === "loader" || links >= MAX_LINKS) return clause;
    const needer = by.kind === "vm" && by.class ? this.#trace.find(by.class, seq, request.loader) : undefined;
    if (needer && by.kind === "vm" && (by.why === "superclass" || by.why === "interface" || by.why === "verify")) {
      return this.#text.cause.whichWasLoaded(clause, needer.name, this.ofLoad(needer, links + 1));
    }
    return this.#throughInitializer(clause, by.site, seq, links);
  }

  ofInitialization(record: ClassRecord, links = 1): string {
    const event = record.first.initialize?.event;
    if (!event) return this.#text.cause.use.vm();
    const clause = useClause(event, this.#text);
    if (links >= MAX_LINKS) return clause;
    const subclass =
      event.reason === "subclass" && event.trigger ? this.#trace.find(event.trigger, event.seq) : undefined;
    if (subclass?.first.initialize)
      return this.#text.cause.whichWasInitialized(clause, subclass.name, this.ofInitialization(subclass, links + 1));
    return this.#throughInitializer(clause, event.site, event.seq, links);
  }

  #throughInitializer(clause: string, site: Site | undefined, seq: number, links: number): string {
    const owner = site?.method === "<clinit>" ? this.#trace.find(site.class, seq, site.loader) : undefined;
    return owner
      ? this.#text.cause.whichWasInitialized(clause, owner.name, this.ofInitialization(owner, links + 1))
      : clause;
  }
}
