import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props<Id extends string> {
  label: string;
  tabs: (readonly [Id, ComponentChildren])[];
  selected: Id | undefined;
  onSelect: (id: Id) => void;
}

/** One stop for the Tab key; the arrow keys move within it. */
export function Tabs<Id extends string>({ label, tabs, selected, onSelect }: Props<Id>) {
  const list = useRef<HTMLDivElement>(null);
  const current = tabs.findIndex(([id]) => id === selected);
  const tabAt = (index: number) => list.current?.children[index] as HTMLElement | undefined;

  useEffect(() => {
    const [strip, tab] = [list.current, tabAt(current)];
    if (strip && tab) strip.scrollLeft = tab.offsetLeft + tab.offsetWidth - strip.clientWidth;
  }, [current]);

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 };
    const index = ((moves[event.key] ?? NaN) + tabs.length) % tabs.length;
    const tab = tabs[index];
    if (!tab) return;
    event.preventDefault();
    onSelect(tab[0]);
    tabAt(index)?.focus();
  }

  return (
    <div ref={list} class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(([id, title]) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
