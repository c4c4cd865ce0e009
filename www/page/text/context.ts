import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Text, TEXTS } from "./index.ts";

export const TextContext = createContext<Text>(TEXTS.en);

export const useText = (): Text => useContext(TextContext);
