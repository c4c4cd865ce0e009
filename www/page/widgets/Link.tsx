import type { ComponentChildren } from "preact";

/** A link to a place within the page. Unlike a button, it wraps and is copied as part of its text. */
export function Link({ onFollow, children }: { onFollow: () => void; children: ComponentChildren }) {
  function follow(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    onFollow();
  }

  return (
    <a href="#" onClick={follow}>
      {children}
    </a>
  );
}
