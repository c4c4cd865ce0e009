import { describeEvent } from "../model/explain.ts";
import { type ClassRecord, indexAt, PHASES, type Step, type TimelinePhase } from "../model/trace.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { VirtualList } from "../widgets/VirtualList.tsx";
import { ClassName, KindTag, loaderColour, LoaderTag, shortNumber } from "./names.tsx";

/** A row for each class, and a column for each phase. */
export function Timeline({ workspace }: { workspace: Workspace }) {
  const text = useText();
  const { focus } = workspace;
  const [rows, chosen, current] = [focus.rows.value, focus.record.value, focus.step.value];
  const [cursor, isLive] = [focus.cursor.value ?? Infinity, workspace.session.value?.isLive];

  function cell({ first }: ClassRecord, phase: TimelinePhase) {
    const failure = first.error?.event.phase === phase ? first.error : undefined;
    const step = failure ?? first[phase];
    if (!step) return <span class="phase" />;
    const { event, number } = step;
    const isHollow =
      event.kind === "verify" ? event.result === "skipped" : event.kind === "initialize" && !first.initialized;
    const states = {
      failed: failure,
      hollow: isHollow,
      future: event.seq > cursor,
      current: step === current,
      small: number === 0,
    };
    const name = failure ? `${text.kind[phase]} ${text.events.failed}` : text.kind[phase];
    const moveHere = (click: Event) => {
      click.stopPropagation();
      focus.moveTo(event.seq);
    };
    return (
      <span class="phase">
        <span
          class={["mark", ...Object.entries(states).flatMap(([state, applies]) => (applies ? state : []))].join(" ")}
          role="img"
          aria-label={name}
          title={`${name}: ${describeEvent(event, text)}`}
          onClick={moveHere}
        >
          {failure ? "✕" : number ? shortNumber(number, 3) : ""}
        </span>
      </span>
    );
  }

  function row(record: ClassRecord) {
    const { name, loader, journey, first } = record;
    const absence = first.error
      ? `${text.kind.load} ${text.events.failed}`
      : isLive
        ? text.events.notYetLoaded
        : journey
          ? text.events.notFound
          : text.events.neverLoaded;
    return (
      <div class={`timeline-row ${loaderColour(loader)}`}>
        <span class="who">
          <ClassName name={name} />
          {loader && <LoaderTag loader={loader} />}
        </span>
        {loader ? PHASES.map((phase) => cell(record, phase)) : <span class="absence">{absence}</span>}
      </div>
    );
  }

  const header = (
    <div class="timeline-row heading" aria-hidden="true">
      <span class="who">{text.events.class}</span>
      {PHASES.map((phase) => (
        <span>{text.kind[phase]}</span>
      ))}
    </div>
  );
  const selected = chosen ? rows.indexOf(chosen) : -1;
  return (
    <VirtualList
      label={text.events.timeline}
      items={rows}
      selected={selected}
      header={header}
      row={row}
      onSelect={(record) => focus.choose(record)}
    />
  );
}

/** Every event, in order. */
export function EventList({ workspace }: { workspace: Workspace }) {
  const text = useText();
  const { focus } = workspace;
  const [steps, current] = [focus.steps.value, focus.step.value];

  function row({ event, number }: Step) {
    const description = describeEvent(event, text);
    return (
      <div class="event-row" title={`${event.time.toFixed(1)} ms · ${event.thread} · ${description}`}>
        <span class="number">{number || ""}</span> <KindTag kind={event.kind} /> <ClassName name={event.class} />{" "}
        <LoaderTag loader={event.loader} /> <span class="description">{description}</span>
      </div>
    );
  }

  const selected = current ? indexAt(steps, current.event.seq) : -1;
  return (
    <VirtualList
      label={text.events.list}
      items={steps}
      selected={selected}
      row={row}
      onSelect={({ event }) => focus.moveTo(event.seq)}
    />
  );
}
