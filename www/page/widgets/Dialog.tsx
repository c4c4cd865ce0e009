import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useText } from "../text/context.ts";
import { IconButton } from "./Icon.tsx";

/** Modal for as long as it is rendered. */
export function Dialog({
  title,
  wide,
  onClose,
  children,
}: {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "wide" : undefined}
      aria-labelledby={titleId}
      onCancel={onClose}
      onMouseDown={({ target }) => target === dialog.current && onClose()}
    >
      <div>
        <div class="dialog-title">
          <h2 id={titleId}>{title}</h2>
          <IconButton icon="close" label={useText().close} onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
