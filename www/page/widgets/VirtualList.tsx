import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

const ROW_HEIGHT = 28;
/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const MARGIN_ROWS = 8;

interface Props<Item> {
  label: string;
  items: Item[];
  /** An index, or -1. */
  selected: number;
  /** One row high; it stays in view. */
  header?: ComponentChildren;
  row: (item: Item) => ComponentChildren;
  onSelect: (item: Item) => void;
}

/** A list box that draws only the rows in view. */
export function VirtualList<Item>({ label, items, selected, header, row, onSelect }: Props<Item>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [pageRows, setPageRows] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() =>
      setPageRows(Math.ceil((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT)),
    );
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || selected < 0) return;
    const lowest = (selected + (header ? 2 : 1)) * ROW_HEIGHT - view.clientHeight;
    view.scrollTop = Math.min(Math.max(view.scrollTop, lowest), selected * ROW_HEIGHT);
  }, [selected]);

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -pageRows,
      PageDown: pageRows,
      Home: -Infinity,
      End: Infinity,
    };
    const move = moves[event.key];
    const item = move === undefined ? undefined : items[Math.max(0, Math.min(items.length - 1, selected + move))];
    if (item === undefined) return;
    event.preventDefault();
    onSelect(item);
  }

  const first = Math.max(0, Math.min(topRow, items.length - pageRows) - MARGIN_ROWS);
  const shown = items.slice(first, first + pageRows + 2 * MARGIN_ROWS);
  return (
    <div
      ref={scroller}
      class="virtual-list"
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      {header}
      <div
        role="listbox"
        tabIndex={0}
        aria-label={label}
        aria-activedescendant={selected >= first && selected < first + shown.length ? `${id}-${selected}` : undefined}
        style={{ height: `${items.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
        onKeyDown={onKeyDown}
      >
        {shown.map((item, offset) => (
          <div
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === selected}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            onClick={() => onSelect(item)}
          >
            {row(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
