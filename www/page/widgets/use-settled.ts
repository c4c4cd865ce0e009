import { useEffect, useState } from "preact/hooks";

const QUIET_MS = 250;

/** The value as it last stood still, for work that is too heavy to do at each keystroke. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), QUIET_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
