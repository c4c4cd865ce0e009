import { useEffect, useMemo, useState } from "preact/hooks";
import type { ClassInspection } from "../../api/types.ts";
import { type Shadow, shadowsOf } from "../model/contents.ts";
import { explain } from "../model/explain.ts";
import type { Session } from "../model/session.ts";
import type { ClassRecord } from "../model/trace.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { Link } from "../widgets/Link.tsx";
import { Tabs } from "../widgets/Tabs.tsx";
import { ClassName, LoaderTag } from "./names.tsx";
import { SourceLinks } from "./SourceLinks.tsx";

const VIEWS = ["why", "fields", "pool", "code"] as const;

interface Props {
  workspace: Workspace;
  session: Session;
  record: ClassRecord;
}

export function Inspector(props: Props) {
  const words = useText().inspector;
  const [view, setView] = useState<(typeof VIEWS)[number]>("why");
  const { session, record } = props;
  // A record grows in place, so the views are told when the run has moved on.
  const moment = session.recorded.value;
  const inspection = useInspection(session, view === "why" ? undefined : record.classId);
  return (
    <div class="inspector" role="group" aria-label={words.title}>
      <div class="bar">
        <h3 class="who">
          <ClassName name={record.name} />
          {record.loader && <LoaderTag loader={record.loader} />}
        </h3>
        <Tabs label={words.views} tabs={VIEWS.map((id) => [id, words[id]])} selected={view} onSelect={setView} />
      </div>
      <div class="inspector-body" role="tabpanel" aria-label={words[view]} tabIndex={0}>
        {view === "why" && <Why {...props} />}
        {view === "fields" && <Fields {...props} moment={moment} inspection={inspection} />}
        {view === "pool" && inspection && <Pool inspection={inspection} />}
        {view === "code" && inspection && <Bytecode {...props} inspection={inspection} />}
        {(view === "pool" || view === "code") && !inspection && <p class="placeholder">{words.unavailable}</p>}
      </div>
    </div>
  );
}

/** Asks the VM again whenever it has moved on. */
function useInspection(session: Session, classId: number | undefined): ClassInspection | undefined {
  const [answer, setAnswer] = useState<{ session: Session; classId: number; inspection?: ClassInspection } | undefined>(
    undefined,
  );
  useEffect(() => {
    if (classId === undefined) return undefined;
    let isWanted = true;
    const settle = (inspection?: ClassInspection) => isWanted && setAnswer({ session, classId, inspection });
    session.program.inspect(classId).then(settle, () => settle());
    return () => (isWanted = false);
  }, [session, classId, session.state.value, session.pausedAt.value]);
  return answer?.session === session && answer.classId === classId ? answer.inspection : undefined;
}

function Why({ workspace, session, record }: Props) {
  const { trace } = session.recorded.value;
  const shadows = useMemo(
    () =>
      [...shadowsOf(session.project)].flatMap(([entry, hidden]) =>
        hidden.map((shadow): [string, Shadow] => [entry, shadow]),
      ),
    [session],
  );
  return (
    <ul class="why">
      {explain(record, trace, useText(), { isLive: session.isLive, shadows }).map(
        ({ tone, sentence, details = [] }) => (
          <li class={tone}>
            <SourceLinks workspace={workspace} text={sentence} />
            {details.map((detail) => (
              <code>{detail}</code>
            ))}
          </li>
        ),
      )}
    </ul>
  );
}

function Fields({
  workspace,
  record,
  inspection,
}: Props & { moment: unknown; inspection: ClassInspection | undefined }) {
  const words = useText().inspector;
  const cursor = workspace.focus.cursor.value;
  const { prepare, initialized } = record.first;
  if (!prepare || prepare.event.seq > (cursor ?? Infinity)) return <p class="placeholder">{words.unprepared}</p>;
  if (prepare.event.statics.length === 0) return <p class="placeholder">{words.noFields}</p>;
  // The VM knows only the present; the past is in the events.
  const recorded = initialized && initialized.event.seq <= (cursor ?? Infinity) ? initialized : prepare;
  const now = (cursor === undefined && inspection?.statics) || recorded.event.statics;
  return (
    <table>
      <thead>
        <tr>
          <th>{words.field}</th>
          <th>{words.prepared}</th>
          <th>{words.now}</th>
        </tr>
      </thead>
      <tbody>
        {prepare.event.statics.map(({ name, type, value, constant }, index) => (
          <tr>
            <td>
              <span class="muted">{type.replace(/^java\.lang\./, "")}</span> {name}{" "}
              {constant && <span class="tag">{words.constant}</span>}
            </td>
            <td>{value}</td>
            <td class={now[index]?.value === value ? undefined : "changed"}>{now[index]?.value}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Pool({ inspection }: { inspection: ClassInspection }) {
  const words = useText().inspector;
  return (
    <table>
      <thead>
        <tr>
          <th>#</th>
          <th>{words.symbol}</th>
          <th>{words.reference}</th>
        </tr>
      </thead>
      <tbody>
        {inspection.constantPool
          .filter(({ tag }) => tag !== "Utf8" && tag !== "NameAndType")
          .map(({ index, tag, symbol, resolved, target, targetLoader }) => (
            <tr>
              <td class="muted nowrap">{index}</td>
              <td>
                <span class="muted">{tag}</span> {symbol}
              </td>
              <td class={resolved ? "changed nowrap" : "muted nowrap"} title={target}>
                {resolved !== undefined && (resolved ? words.direct : words.symbolic)}{" "}
                {targetLoader && <LoaderTag loader={targetLoader} />}
              </td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function Bytecode({ workspace, record, inspection }: Props & { inspection: ClassInspection }) {
  const words = useText().inspector;
  const file = workspace.sourceOf(record.name);
  const resolved = new Set(inspection.constantPool.filter((entry) => entry.resolved).map(({ index }) => index));
  const lineLink = (line: number) =>
    file ? <Link onFollow={() => workspace.open(file, line)}>{words.line(line)}</Link> : words.line(line);
  return (
    <table class="bytecode">
      {inspection.methods.map(({ name, descriptor, code }) => (
        <tbody>
          <tr>
            <th colSpan={3} scope="rowgroup">
              {name}
              {descriptor}
            </th>
          </tr>
          {code.map(({ offset, text, line, poolIndex }, index) => (
            <tr>
              <td class="muted nowrap">{offset}</td>
              <td class={poolIndex !== undefined && resolved.has(poolIndex) ? "changed" : undefined}>{text}</td>
              <td class="muted nowrap">{line !== undefined && line !== code[index - 1]?.line && lineLink(line)}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}
