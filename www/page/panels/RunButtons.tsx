import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { Icon } from "../widgets/Icon.tsx";

export function RunButtons({ workspace, onRun }: { workspace: Workspace; onRun: () => void }) {
  const text = useText();
  return (
    <>
      <button type="button" class="primary" aria-keyshortcuts="Control+Enter Meta+Enter" onClick={onRun}>
        <Icon name="run" />
        {text.run}
      </button>
      <button type="button" disabled={!workspace.session.value?.isLive} onClick={() => workspace.stop()}>
        <Icon name="stop" />
        {text.stop}
      </button>
    </>
  );
}

export function isRunShortcut(event: KeyboardEvent): boolean {
  return event.key === "Enter" && (event.ctrlKey || event.metaKey);
}
