import { en } from "./en.ts";
import { zh } from "./zh.ts";

export type Language = "en" | "zh";

/** Every word of the interface. */
export type Text = typeof en;

export const TEXTS: Record<Language, Text> = { en, zh };

/** The language for a BCP 47 tag. */
export function languageOf(tag: string): Language {
  return /^zh\b/i.test(tag) ? "zh" : "en";
}
