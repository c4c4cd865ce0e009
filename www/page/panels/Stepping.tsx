import { useEffect, useId, useState } from "preact/hooks";
import type { LoaderEvent } from "../../api/types.ts";
import { describeEvent } from "../model/explain.ts";
import { indexAt } from "../model/trace.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { ClassName, KindTag, LoaderTag } from "./names.tsx";

const REPLAY_STEP_MS = 450;
const MAX_SUGGESTIONS = 200;

type Kind = LoaderEvent["kind"];

export function KindSelect({
  label,
  any,
  value,
  onChange,
}: {
  label: string;
  any: string;
  value: Kind | "";
  onChange: (kind: Kind | "") => void;
}) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value as Kind | "")}
    >
      <option value="">{any}</option>
      {Object.entries(useText().kind).map(([kind, name]) => (
        <option value={kind}>{name}</option>
      ))}
    </select>
  );
}

/** Drives the real VM from one event to the next. */
export function Stepper({ workspace, onStep }: { workspace: Workspace; onStep: () => void }) {
  const words = useText().stepping;
  const listId = useId();
  const [session, condition] = [workspace.session.value, workspace.pauseCondition.value];
  const state = session?.state.value ?? "ended";
  const own = [...(session?.declared ?? [])].filter(([, { isInJar }]) => !isInJar).slice(0, MAX_SUGGESTIONS);
  return (
    <div class="stepper">
      <button type="button" onClick={onStep}>
        <Icon name="step" />
        {words.step}
      </button>
      <span aria-hidden="true">{words.to}</span>
      <KindSelect
        label={words.phase}
        any={words.anyPhase}
        value={condition.kinds?.[0] ?? ""}
        onChange={(kind) => (workspace.pauseCondition.value = { ...condition, kinds: kind ? [kind] : undefined })}
      />
      <span aria-hidden="true">{words.of}</span>
      <input
        aria-label={words.class}
        placeholder={words.anyClass}
        list={listId}
        spellcheck={false}
        value={condition.class ?? ""}
        onInput={({ currentTarget }) =>
          (workspace.pauseCondition.value = { ...condition, class: currentTarget.value.trim() || undefined })
        }
      />
      <datalist id={listId}>
        {own.map(([name]) => (
          <option value={name} />
        ))}
      </datalist>
      {state === "paused" ? (
        <IconButton icon="run" label={words.resume} onClick={() => session?.program.resume()} />
      ) : (
        <IconButton
          icon="pause"
          label={words.pause}
          disabled={state === "ended" || state === "starting"}
          onClick={() => void session?.program.pause()}
        />
      )}
    </div>
  );
}

/** Moves through what has been recorded. The console, the tree and the timeline follow. */
export function Scrubber({ workspace }: { workspace: Workspace }) {
  const text = useText();
  const { focus } = workspace;
  const [isPlaying, setPlaying] = useState(false);
  const [steps, cursor, event] = [focus.steps.value, focus.cursor.value, focus.step.value?.event];
  // One place past the last event stands for the whole run.
  const position = cursor === undefined ? steps.length : Math.max(0, indexAt(steps, cursor));
  const moveTo = (index: number) => focus.moveTo(steps[index]?.event.seq);

  useEffect(() => {
    if (cursor === undefined) setPlaying(false);
    const timer =
      isPlaying && cursor !== undefined ? setTimeout(() => moveTo(position + 1), REPLAY_STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, cursor]);

  function toggle() {
    if (cursor === undefined) moveTo(0);
    setPlaying(!isPlaying);
  }

  return (
    <div class="scrubber">
      <IconButton
        icon={isPlaying ? "pause" : "replay"}
        label={isPlaying ? text.events.pauseReplay : text.events.replay}
        disabled={steps.length === 0}
        onClick={toggle}
      />
      <input
        type="range"
        aria-label={text.events.position}
        aria-valuetext={event ? `${text.kind[event.kind]} ${event.class}` : text.events.total(steps.length)}
        min={0}
        max={steps.length}
        value={position}
        onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber)}
      />
      <p class="event-row moment">
        {event ? (
          <>
            <KindTag kind={event.kind} /> <ClassName name={event.class} /> <LoaderTag loader={event.loader} />{" "}
            <span class="description">{describeEvent(event, text)}</span>
          </>
        ) : (
          <span class="description">{text.events.total(steps.length)}</span>
        )}
      </p>
    </div>
  );
}
