import { effect, signal } from "@preact/signals";
import { languageOf, TEXTS } from "../text/index.ts";

/** Small settings. This tab's own value wins; a new tab takes the latest of any. Storage may be switched off. */
export const remembered = {
  get(key: string): string | undefined {
    try {
      return sessionStorage.getItem(`glassjar.1.${key}`) ?? localStorage.getItem(`glassjar.1.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(key: string, value: string): void {
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(`glassjar.1.${key}`, value);
    } catch {
      // The setting then lasts until the page is closed.
    }
  },
};

const systemDark = matchMedia("(prefers-color-scheme: dark)");

export const language = signal(languageOf(remembered.get("language") ?? navigator.language));
export const isDark = signal((remembered.get("theme") ?? (systemDark.matches ? "dark" : "light")) === "dark");

export function toggleLanguage(): void {
  language.value = language.value === "en" ? "zh" : "en";
  remembered.set("language", language.value);
}

export function toggleTheme(): void {
  isDark.value = !isDark.value;
  remembered.set("theme", isDark.value ? "dark" : "light");
}

export function applyPreferences(): void {
  systemDark.addEventListener("change", () => remembered.get("theme") ?? (isDark.value = systemDark.matches));
  effect(() => {
    const text = TEXTS[language.value];
    document.documentElement.lang = text.tag;
    document.documentElement.style.colorScheme = isDark.value ? "dark" : "light";
    document.title = `Glassjar · ${text.tagline}`;
  });
}
