/**
 * The runtime's files as one thread holds them, from run to run. The host inflates them, as it does that faster than
 * the VM would. A stored file is its content's length as a little-endian `u32`, then the content in zlib's format.
 */

import { GlassjarError, messageOf } from "../errors.ts";

export const LENGTH_SIZE = 4;
/** Inflated files are kept up to this many bytes, the least recently used going first. */
const CACHE_BYTES = 48 << 20;

export const leadingLength = (bytes: Uint8Array): number =>
  new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);

export interface FileSetting {
  /** A stored file, if it can be had without waiting. */
  readFile?(name: string): Uint8Array | undefined;
  /** Does not wait if there is a `readFile`. */
  inflate(deflated: Uint8Array<ArrayBuffer>, size: number): Uint8Array | Promise<Uint8Array>;
}

export class RuntimeFiles {
  readonly #setting: FileSetting;
  readonly #download: (name: string) => Promise<Uint8Array>;
  readonly #downloaded = new Map<string, Uint8Array>();
  readonly #inflated = new Map<string, Uint8Array>();

  constructor(setting: FileSetting, download: (name: string) => Promise<Uint8Array>) {
    this.#setting = setting;
    this.#download = download;
  }

  add(name: string, stored: Uint8Array): void {
    this.#downloaded.set(name, stored);
  }

  async stored(name: string): Promise<Uint8Array> {
    const stored = this.#downloaded.get(name) ?? this.#setting.readFile?.(name);
    if (stored) return stored;
    const downloaded = await this.#download(name);
    this.add(name, downloaded);
    return downloaded;
  }

  /** A file that fails now is asked for again when it is needed. */
  prefetch(names: string[]): void {
    for (const name of names) this.stored(name).catch(() => {});
  }

  /** With `keeps`, `contentAtHand` has it afterwards. */
  async content(name: string, keeps = true): Promise<Uint8Array> {
    let content = this.#inflated.get(name);
    if (!content) {
      const stored = await this.stored(name);
      try {
        content = await this.#inflate(stored);
      } catch (error) {
        throw new GlassjarError("download-failed", `The runtime file ${name} is damaged (${messageOf(error)}).`);
      }
    }
    return keeps ? this.#keep(name, content) : content;
  }

  /** For the VM, which cannot wait. Given nothing, it asks for `content`, which says what is wrong. */
  contentAtHand(name: string): Uint8Array | undefined {
    try {
      const stored = this.#inflated.has(name) ? undefined : this.#setting.readFile?.(name);
      const content = stored ? (this.#inflate(stored) as Uint8Array) : this.#inflated.get(name);
      return content && this.#keep(name, content);
    } catch {
      return undefined;
    }
  }

  #inflate(stored: Uint8Array): Uint8Array | Promise<Uint8Array> {
    return this.#setting.inflate(stored.subarray(LENGTH_SIZE) as Uint8Array<ArrayBuffer>, leadingLength(stored));
  }

  #keep(name: string, content: Uint8Array): Uint8Array {
    this.#inflated.delete(name);
    let total = [...this.#inflated.values()].reduce((sum, { length }) => sum + length, content.length);
    for (const [oldest, { length }] of this.#inflated) {
      if (total <= CACHE_BYTES) break;
      this.#inflated.delete(oldest);
      total -= length;
    }
    this.#inflated.set(name, content);
    return content;
  }
}
