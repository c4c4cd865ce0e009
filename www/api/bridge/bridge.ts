/** Calls between JavaScript and Java. java/bridge/glassjar/Bridge.java is the other end. */

import { JavaException, messageOf } from "../errors.ts";
import type { JavaValue, NativeFunction } from "../types.ts";
import { decode, encode } from "./codec.ts";

/** Java takes calls from this channel, and the answer to each of its own from the channel that it names. */
const CALL_CHANNEL = 0;

export class Bridge {
  readonly #natives: Record<string, NativeFunction>;
  readonly #send: (channel: number, bytes: Uint8Array) => Promise<void>;
  readonly #calls = new Map<number, { resolve(value: JavaValue): void; reject(reason: unknown): void }>();
  #nextId = 0;
  #closed: Error | undefined;

  constructor(natives: Record<string, NativeFunction>, send: (channel: number, bytes: Uint8Array) => Promise<void>) {
    this.#natives = natives;
    this.#send = send;
  }

  call(method: string, args: JavaValue[]): Promise<JavaValue> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed;
      const id = this.#nextId++;
      // If sending fails the program is ending, and `close` will say why.
      this.#send(CALL_CHANNEL, encode([id, method, args])).catch(() => {});
      this.#calls.set(id, { resolve, reject });
    });
  }

  /** A guest can send anything, so what is malformed or unasked for is dropped. */
  receive(encoded: Uint8Array): void {
    let message;
    try {
      message = decode(encoded);
    } catch {
      return;
    }
    const [kind, id, first, second, third] = Array.isArray(message) ? message : [];
    if (typeof id !== "number") return;
    if (kind === "native" && typeof first === "string" && Array.isArray(second))
      return void this.#serve(id, first, second);
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (kind === "return") call?.resolve(first);
    else call?.reject(new JavaException(text(first) ?? "", text(second), text(third) ?? ""));
  }

  close(reason: Error): void {
    this.#closed = reason;
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  async #serve(channel: number, name: string, args: JavaValue[]): Promise<void> {
    let answer;
    try {
      const body = Object.hasOwn(this.#natives, name) ? this.#natives[name] : undefined;
      if (!body) throw new Error(`no body was given for ${name}`);
      answer = encode([true, (await body(...(args as never[]))) as JavaValue]);
    } catch (error) {
      answer = encode([false, messageOf(error)]);
    }
    await this.#send(channel, answer).catch(() => {});
  }
}

function text(value: JavaValue): string | null {
  return typeof value === "string" ? value : null;
}
