/** Method calls in both directions across a worker's port. */

import { fromProblem, toProblem } from "../errors.ts";
import type { Problem } from "../types.ts";

export interface Port {
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}

/** An object as it looks from the other side. */
export type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

type Message = { id: number; method: string; args: unknown[] } | { id: number; value?: unknown; problem?: Problem };
type Methods = Record<string, (...args: unknown[]) => unknown>;

export interface Link<T> {
  remote: Remote<T>;
  /** Rejects every call that is waiting, and all later ones. */
  close(reason: Error): void;
}

/** Serves the object that `local` returns, and gives access to the one that the other side serves. */
export function link<T>(port: Port, local: () => object | undefined): Link<T> {
  const waiting = new Map<number, { resolve(value: unknown): void; reject(reason: Error): void }>();
  let nextId = 0;
  let closed: Error | undefined;

  const serve = async (id: number, method: string, args: unknown[]) => {
    try {
      port.post({ id, value: await (local() as Methods | undefined)?.[method]?.(...args) });
    } catch (error) {
      port.post({ id, problem: toProblem(error) });
    }
  };
  port.listen((data) => {
    const message = data as Message;
    if (closed) return;
    if ("method" in message) return void serve(message.id, message.method, message.args);
    const caller = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.problem) caller?.reject(fromProblem(message.problem));
    else caller?.resolve(message.value);
  });

  const call = (method: string, args: unknown[]) =>
    new Promise((resolve, reject) => {
      if (closed) throw closed;
      port.post({ id: nextId, method, args });
      waiting.set(nextId++, { resolve, reject });
    });
  const get =
    (_: object, method: string) =>
    (...args: unknown[]) =>
      call(method, args);
  return {
    remote: new Proxy({}, { get }) as Remote<T>,
    close(reason) {
      closed ??= reason;
      for (const caller of waiting.values()) caller.reject(reason);
      waiting.clear();
    },
  };
}
