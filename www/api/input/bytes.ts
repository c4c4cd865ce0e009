import { GlassjarError } from "../errors.ts";
import type { FileContent } from "../types.ts";

export function toBytes(content: FileContent, file?: string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  const message = `Give ${file ?? "the content"} as a string, a Uint8Array or an ArrayBuffer.`;
  throw new GlassjarError("bad-option", message, { file });
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
