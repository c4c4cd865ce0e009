import { useEffect, useState } from "preact/hooks";
import { problemText } from "../panels/Problems.tsx";
import { useText } from "../text/context.ts";
import { IconButton } from "../widgets/Icon.tsx";
import type { Playground } from "./playground.ts";

const ENCODINGS = [
  "GBK",
  "GB18030",
  "Big5",
  "Shift_JIS",
  "EUC-JP",
  "EUC-KR",
  "windows-1252",
  "windows-1251",
  "windows-1250",
  "UTF-16LE",
  "UTF-16BE",
];
const MAX_PROBLEMS = 5;

export function Notices({ playground }: { playground: Playground }) {
  const text = useText();
  const { notice, refused, workspace } = playground;
  const [encoding, setEncoding] = useState("GBK");
  const [current, refusal] = [notice.value, refused.value];

  // A notice is about the project as it stood, and undoing later would also take back what was typed since.
  useEffect(() => {
    const [project, session] = [workspace.project.value, workspace.session.value];
    const dismissIf = (isStale: boolean) => isStale && notice.peek() === current && (notice.value = undefined);
    const stops = [
      workspace.project.subscribe((now) => dismissIf(now !== project)),
      workspace.session.subscribe((now) => dismissIf(now !== session)),
    ];
    return () => stops.forEach((stop) => stop());
  }, [current]);

  return (
    <div class="notices">
      {refusal && (
        <div class="notice failure" role="alert">
          <div>
            {refusal.problems.slice(0, MAX_PROBLEMS).map((problem) => (
              <p>{problemText(problem, text)}</p>
            ))}
            {refusal.problems.length > MAX_PROBLEMS && <p>{text.more(refusal.problems.length - MAX_PROBLEMS)}</p>}
            {refusal.undecoded.size > 0 && (
              <div class="row">
                <select
                  aria-label={text.files.encoding}
                  value={encoding}
                  onChange={({ currentTarget }) => setEncoding(currentTarget.value)}
                >
                  {ENCODINGS.map((name) => (
                    <option>{name}</option>
                  ))}
                </select>
                <button type="button" onClick={() => playground.addUploads(refusal.undecoded, encoding)}>
                  {text.files.decode}
                </button>
              </div>
            )}
            {refusal.unreadable.size > 0 && (
              <div class="row">
                <button type="button" onClick={() => playground.keepForLoader(refusal.unreadable)}>
                  {text.files.keepForLoader}
                </button>
              </div>
            )}
          </div>
          <IconButton icon="close" label={text.close} onClick={() => (refused.value = undefined)} />
        </div>
      )}
      <div aria-live="polite">
        {current && (
          <div class="notice">
            <p>{current.say(text)}</p>
            {current.undo && (
              <button type="button" onClick={current.undo}>
                {text.undo}
              </button>
            )}
            <IconButton icon="close" label={text.close} onClick={() => (notice.value = undefined)} />
          </div>
        )}
      </div>
    </div>
  );
}
