import { useState } from "preact/hooks";
import type { Trace } from "../model/trace.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { IconButton } from "../widgets/Icon.tsx";
import { saveFile } from "../widgets/save-file.ts";
import { Splitter } from "../widgets/Splitter.tsx";
import { Tabs } from "../widgets/Tabs.tsx";
import { Inspector } from "./Inspector.tsx";
import { LoaderTree } from "./LoaderTree.tsx";
import { KindSelect, Scrubber, Stepper } from "./Stepping.tsx";
import { EventList, Timeline } from "./Timeline.tsx";

const VIEWS = ["timeline", "list"] as const;

function exportEvents({ steps }: Trace): void {
  saveFile(
    "loader-events.jsonl",
    steps.map(({ event }) => `${JSON.stringify(event)}\n`),
    "application/jsonl",
  );
}

export function LoaderEvents({ workspace, onStep }: { workspace: Workspace; onStep: () => void }) {
  const words = useText().events;
  const [view, setView] = useState<(typeof VIEWS)[number]>("timeline");
  const { focus } = workspace;
  const [session, record] = [workspace.session.value, focus.record.value];
  const isEmpty = (view === "timeline" ? focus.rows : focus.steps).value.length === 0;
  const hasEvents = !!session?.recorded.value.trace.steps.length;
  return (
    <section class="loader-events" aria-label={words.title}>
      <div class="bar">
        <h2>{words.title}</h2>
        <Stepper workspace={workspace} onStep={onStep} />
      </div>
      <LoaderTree workspace={workspace} />
      <div class="bar filters">
        <Tabs label={words.views} tabs={VIEWS.map((id) => [id, words[id]])} selected={view} onSelect={setView} />
        <input
          type="search"
          aria-label={words.search}
          placeholder={words.search}
          value={focus.search.value}
          onInput={({ currentTarget }) => (focus.search.value = currentTarget.value)}
        />
        <KindSelect
          label={words.kind}
          any={words.allKinds}
          value={focus.kind.value}
          onChange={(kind) => (focus.kind.value = kind)}
        />
        <label>
          <input
            type="checkbox"
            checked={focus.showsJdk.value}
            onChange={({ currentTarget }) => (focus.showsJdk.value = currentTarget.checked)}
          />
          {words.jdk}
        </label>
        <IconButton
          icon="download"
          label={words.export}
          disabled={!hasEvents}
          onClick={() => session && exportEvents(session.trace)}
        />
      </div>
      <div class="event-view" role="tabpanel" aria-label={words[view]}>
        {isEmpty ? (
          <p class="placeholder">{hasEvents && !session.isLive ? words.none : words.idle}</p>
        ) : view === "timeline" ? (
          <Timeline workspace={workspace} />
        ) : (
          <EventList workspace={workspace} />
        )}
      </div>
      {!!session?.trace.dropped && <p class="note">{words.dropped(session.trace.dropped)}</p>}
      {hasEvents && <Scrubber workspace={workspace} />}
      {session && record && (
        <>
          <Splitter variable="--inspector" initial={30} edge="bottom" />
          <Inspector workspace={workspace} session={session} record={record} />
        </>
      )}
    </section>
  );
}
