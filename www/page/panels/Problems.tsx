import { formatDiagnostic } from "../../api/index.ts";
import type { Fix, Problem } from "../../api/types.ts";
import type { FileRef } from "../model/project.ts";
import type { FileDiagnostic, Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import type { Text } from "../text/index.ts";
import { Link } from "../widgets/Link.tsx";

const MAX_FIXES = 8;

export function fixLabel(fix: Fix, text: Text): string {
  if (fix.kind === "java") return text.fix.java(fix.java, fix.class);
  return fix.kind === "encoding" ? text.files.encoding : text.fix[fix.kind](fix.class);
}

function Fixes({ workspace, fixes, source }: { workspace: Workspace; fixes: Fix[]; source?: FileRef }) {
  const text = useText();
  const offered = fixes.filter(({ kind }) => kind !== "encoding").slice(0, MAX_FIXES);
  if (offered.length === 0) return null;
  return (
    <div class="fixes">
      {offered.map((fix) => (
        <button type="button" onClick={() => workspace.applyFix(fix, source)}>
          {fixLabel(fix, text)}
        </button>
      ))}
    </div>
  );
}

export function problemText({ code, message }: Problem, text: Text): string {
  return [text.problem[code], message].filter(Boolean).join("\n");
}

export function ProblemNote({ workspace, problem }: { workspace: Workspace; problem: Problem }) {
  return (
    <div class="note failure" role="alert">
      <p>{problemText(problem, useText())}</p>
      <Fixes workspace={workspace} fixes={problem.fixes} />
    </div>
  );
}

export function DiagnosticNote({ workspace, diagnostic }: { workspace: Workspace; diagnostic: FileDiagnostic }) {
  const { source, line, file, severity, fixes } = diagnostic;
  const place = source && line !== undefined ? `${file}:${line}` : "";
  return (
    <div class={severity === "error" ? "note failure" : "note"}>
      <pre>
        {source && place && <Link onFollow={() => workspace.open(source, line)}>{place}</Link>}
        {formatDiagnostic(diagnostic).slice(place.length)}
      </pre>
      <Fixes workspace={workspace} fixes={fixes} source={source} />
    </div>
  );
}
