import { useState } from "preact/hooks";
import logo from "../icon.svg";
import { toShareToken } from "../model/stored.ts";
import { RunButtons } from "../panels/RunButtons.tsx";
import { useText } from "../text/context.ts";
import { Dialog } from "../widgets/Dialog.tsx";
import { Icon, IconButton } from "../widgets/Icon.tsx";
import { FilePicker } from "./FilePicker.tsx";
import { Library } from "./Lessons.tsx";
import type { Playground } from "./playground.ts";
import { isDark, language, toggleLanguage, toggleTheme } from "./preferences.ts";

const MAX_LEFT_OUT = 8;

export function Header({ playground, onRun }: { playground: Playground; onRun: () => void }) {
  const text = useText();
  const { workspace } = playground;
  const [dialog, setDialog] = useState<"library" | "share" | undefined>(undefined);
  const close = () => setDialog(undefined);
  return (
    <header>
      <h1>
        <img src={logo} alt="" width={26} height={26} />
        Glassjar
      </h1>
      <div class="group project-actions">
        <button type="button" class="quiet" onClick={() => setDialog("library")}>
          <Icon name="book" />
          <span>{text.lessons.title}</span>
        </button>
        <FilePicker playground={playground} label={text.files.add} icon="upload" />
        <button type="button" class="quiet" onClick={() => setDialog("share")}>
          <Icon name="link" />
          <span>{text.share.title}</span>
        </button>
      </div>
      <div class="group run-actions">
        <select
          aria-label={text.javaVersion}
          value={workspace.project.value.java}
          onChange={({ currentTarget }) => workspace.change({ java: currentTarget.value === "8" ? 8 : 25 })}
        >
          <option value="8">Java 8</option>
          <option value="25">Java 25</option>
        </select>
        <RunButtons workspace={workspace} onRun={onRun} />
      </div>
      <div class="group preferences">
        <span class="offline-ready">{text.offline}</span>
        <button
          type="button"
          class="quiet"
          title={text.language}
          lang={language.value === "en" ? "zh-Hans" : "en"}
          onClick={toggleLanguage}
        >
          {language.value === "en" ? "中文" : "English"}
        </button>
        <IconButton icon="moon" label={text.darkTheme} pressed={isDark.value} onClick={toggleTheme} />
      </div>
      {dialog === "library" && <Library playground={playground} onClose={close} />}
      {dialog === "share" && <Share playground={playground} onClose={close} />}
    </header>
  );
}

function Share({ playground, onClose }: { playground: Playground; onClose: () => void }) {
  const { share: words, more } = useText();
  const [isCopied, setCopied] = useState(false);
  const { token, leftOut } = toShareToken(playground.workspace.project.value);
  const link = new URL(`#share=${token}`, location.href).href;
  return (
    <Dialog title={words.title} onClose={onClose}>
      <p>{token ? words.about : words.tooLarge}</p>
      {token && (
        <div class="row">
          <input
            readOnly
            autofocus
            aria-label={words.link}
            value={link}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          {isSecureContext && (
            <button
              type="button"
              class="primary"
              onClick={() => void navigator.clipboard.writeText(link).then(() => setCopied(true))}
            >
              {isCopied ? words.copied : words.copy}
            </button>
          )}
        </div>
      )}
      {leftOut.length > 0 && (
        <div class="note">
          <p>{words.leftOut}</p>
          <ul>
            {leftOut.slice(0, MAX_LEFT_OUT).map((file) => (
              <li>
                <code>{file}</code>
              </li>
            ))}
            {leftOut.length > MAX_LEFT_OUT && <li>{more(leftOut.length - MAX_LEFT_OUT)}</li>}
          </ul>
        </div>
      )}
    </Dialog>
  );
}
