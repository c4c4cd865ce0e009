import { useState } from "preact/hooks";
import { Editor, FileTabs } from "../editor/Editor.tsx";
import { mainClassesOf } from "../model/contents.ts";
import type { Workspace } from "../model/workspace.ts";
import { useText } from "../text/context.ts";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { useSettled } from "../widgets/use-settled.ts";
import { NameDialog } from "./NameDialog.tsx";
import type { Playground } from "./playground.ts";

export function EditorPane({ playground }: { playground: Playground }) {
  const text = useText();
  const { workspace } = playground;
  const [isNaming, setNaming] = useState(false);
  const [file, state] = [workspace.openFile.value, workspace.session.value?.state.value ?? "ended"];
  return (
    <section class="editor-pane" aria-label={text.editor.title}>
      <div class="bar">
        {file && <FileTabs workspace={workspace} />}
        <IconButton icon="plus" label={text.files.newFile} onClick={() => setNaming(true)} />
        {file && state !== "ended" && state !== "starting" && (
          <button type="button" class="recompile" onClick={() => void playground.recompile(file.entry)}>
            <Icon name="replay" />
            {text.editor.recompile(file.entry)}
          </button>
        )}
      </div>
      {file ? <Editor workspace={workspace} file={file} /> : <p class="placeholder">{text.editor.empty}</p>}
      <Options workspace={workspace} />
      {isNaming && (
        <NameDialog
          workspace={workspace}
          subject={{ kind: "file", entry: file?.entry }}
          onClose={() => setNaming(false)}
        />
      )}
    </section>
  );
}

function Options({ workspace }: { workspace: Workspace }) {
  const words = useText().editor;
  const project = workspace.project.value;
  const mains = mainClassesOf(useSettled(project));
  const field = (name: "main" | "args" | "vmOptions", placeholder: string, list?: string) => (
    <label>
      {words[name]}
      <input
        value={project[name]}
        placeholder={placeholder}
        list={list}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget }) => workspace.change({ [name]: currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="options">
      {field("main", (mains.length === 1 && mains[0]) || words.found, "main-classes")}
      {field("args", "")}
      {field("vmOptions", "")}
      <datalist id="main-classes">
        {mains.map((name) => (
          <option value={name} />
        ))}
      </datalist>
    </div>
  );
}
