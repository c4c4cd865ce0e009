import { useState } from "preact/hooks";
import { useText } from "../text/context.ts";

interface Props {
  /** The CSS variable, on the parent, that holds the sized panel's share in percent. */
  variable: string;
  initial: number;
  /** The parent's edge at which that panel lies. */
  edge: "left" | "right" | "bottom";
}

const [MIN, MAX] = [10, 75];

export function Splitter({ variable, initial, edge }: Props) {
  const [share, setShare] = useState(initial);

  function resize(handle: HTMLElement, wanted: number) {
    const next = Math.round(Math.max(MIN, Math.min(MAX, wanted)) * 10) / 10;
    handle.parentElement?.style.setProperty(variable, `${next}%`);
    setShare(next);
  }

  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={useText().resize}
      aria-orientation={edge === "bottom" ? "horizontal" : "vertical"}
      aria-valuenow={share}
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: handle, pointerId, clientX, clientY }) => {
        const box = handle.hasPointerCapture(pointerId) && handle.parentElement?.getBoundingClientRect();
        if (!box) return;
        const shares = {
          left: (clientX - box.left) / box.width,
          right: (box.right - clientX) / box.width,
          bottom: (box.bottom - clientY) / box.height,
        };
        resize(handle, 100 * shares[edge]);
      }}
      onKeyDown={(event) => {
        const [shrink, grow] = { left: ["Left", "Right"], right: ["Right", "Left"], bottom: ["Down", "Up"] }[edge];
        const change = { [`Arrow${shrink}`]: -2, [`Arrow${grow}`]: 2 }[event.key];
        if (change) resize(event.currentTarget, share + change);
      }}
    />
  );
}
