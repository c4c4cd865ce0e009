/** Decodes a Java source, and skims it for its package and top-level types. Checking it is javac's job. */

import { GlassjarError } from "../errors.ts";
import type { FileContent } from "../types.ts";
import { toBytes } from "./bytes.ts";

export interface Source {
  /** The name it was given under, for messages. */
  file: string;
  /** Where javac expects it, whatever it was called: `com/example/Main.java`. */
  path: string;
  text: string;
  /** The binary names of its top-level types. */
  types: string[];
  /** Those of them that declare a main method. */
  mainTypes: string[];
  /** Its words and a few signs, without comments and literals. */
  tokens: string[];
}

const IDENTIFIER = String.raw`[\p{L}\p{Nl}\p{Sc}\p{Pc}][\p{L}\p{N}\p{Sc}\p{Pc}\p{M}]*`;
/** Comments, text blocks and literals, which are matched only to be passed over; then words and punctuation. */
const TOKEN = String.raw`//.*|/\*[^]*?(?:\*/|$)|"""(?:\\[^]|[^])*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|(${IDENTIFIER}|[{}();.])`;
const TYPE_KEYWORDS = ["class", "interface", "enum", "record"];

export function readSource(file: string, content: FileContent, encoding = "utf-8"): Source {
  const text = typeof content === "string" ? content.replace(/^\uFEFF/, "") : decode(file, toBytes(content), encoding);
  const { packageName, declared, publicType, hasLooseMethod, mainOwners, tokens } = skim(text);
  // A browser saves a second copy as `Main (1).java`.
  const stem = file.replace(/^.*[/\\]/, "").replace(/( ?\(\d+\))?\.java$/i, "");
  const usableStem = stem === "package-info" || new RegExp(`^${IDENTIFIER}$`, "u").test(stem) ? stem : undefined;
  // A method outside any class makes it a compact source file, whose one class is named after it (JLS 7.3).
  const name = hasLooseMethod ? (usableStem ?? "Main") : (publicType ?? usableStem ?? declared[0] ?? "Main");
  const qualify = (type: string) => (packageName ? `${packageName}.${type}` : type);
  return {
    file,
    path: `${qualify(name).replaceAll(".", "/")}.java`,
    text,
    types: (hasLooseMethod ? [name] : declared).map(qualify),
    mainTypes: (hasLooseMethod ? [name] : mainOwners).map(qualify),
    tokens,
  };
}

function decode(file: string, bytes: Uint8Array, encoding: string): string {
  let decoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    const message = `The encoding ${encoding} is unknown. Use a name such as UTF-8, GBK, Shift_JIS or windows-1252.`;
    throw new GlassjarError("unknown-encoding", message, { fixes: [{ kind: "encoding" }] });
  }
  try {
    const text = decoder.decode(bytes);
    // UTF-16 without a byte order mark is valid UTF-8, but no source holds a NUL.
    if (!text.includes("\0")) return text;
  } catch {
    // Refused below.
  }
  const message = `${file} is not ${encoding.toUpperCase()} text. Choose its encoding, such as GBK, or save it as UTF-8.`;
  throw new GlassjarError("not-utf8", message, { file, fixes: [{ kind: "encoding" }] });
}

function skim(text: string) {
  const tokens = Array.from(text.matchAll(new RegExp(TOKEN, "gu")), (match) => match[1]).filter((t) => t !== undefined);
  const [declared, mainOwners]: [string[], string[]] = [[], []];
  let [packageName, depth, isPublic, hasLooseMethod] = ["", 0, false, false];
  let publicType: string | undefined;
  for (const [index, token] of tokens.entries()) {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if (token === "{" || token === "(") depth++;
    else if (token === "}" || token === ")") depth--;
    else if (token === "main" && previous === "void" && next === "(") {
      if (depth === 0) hasLooseMethod = true;
      else if (depth === 1) mainOwners.push(...declared.slice(-1));
    } else if (depth > 0 || previous === ".") continue;
    else if (token === "package" && !packageName) {
      const end = tokens.indexOf(";", index);
      packageName =
        tokens
          .slice(index + 1, Math.max(end, index))
          .join("")
          .match(/^[^{}().]+(\.[^{}().]+)*$/)?.[0] ?? "";
    } else if (token === "public") isPublic = true;
    else if (TYPE_KEYWORDS.includes(token) && next && !"{}();.".includes(next)) {
      declared.push(next);
      if (isPublic) publicType ??= next;
      isPublic = false;
    }
  }
  return { packageName, declared, publicType, hasLooseMethod, mainOwners: [...new Set(mainOwners)], tokens };
}
