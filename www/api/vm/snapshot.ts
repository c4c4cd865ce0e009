/**
 * Restores a copy of a VM's memory. scripts/snapshots.ts makes them, and docs/snapshots.md explains both.
 *
 * A stored file is its content's length as a little-endian `u32`, then the content in zlib's format. An image's content
 * is the `u32` length of a JSON {@link ImageHeader}, that header, then the bytes of its runs.
 */

import { GlassjarError, messageOf } from "../errors.ts";
import type { EventDetail } from "../types.ts";
import type { Instance } from "./instance.ts";

/** Its parts, by the names of runtime files. */
export interface Snapshot {
  /** The VM whose memory it is. */
  wasm: string;
  image: string;
  /** The events that came before it. */
  history?: string;
  /** Its program has started already. */
  isRunning?: boolean;
}

export interface ImageHeader {
  wasm: string;
  memoryBytes: number;
  /** The length of the table of handles, and the strings in it: the VM keeps the names of fields that it has sent. */
  handles: number;
  strings: [handle: number, text: string][];
  /** For each run that differs from a new instance's memory: the distance from the last one's end, then its length. */
  runs: number[];
}

export type Inflate = (deflated: Uint8Array<ArrayBuffer>, size: number) => Uint8Array | Promise<Uint8Array>;

const PAGE_SIZE = 65_536;
export const LENGTH_SIZE = 4;

const leadingLength = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);

/** The image, then the history if it is wanted. */
export function snapshotFiles({ snapshot, events }: { snapshot: Snapshot; events: EventDetail }): string[] {
  return events === "classes" && snapshot.history !== undefined ? [snapshot.image, snapshot.history] : [snapshot.image];
}

export async function unpack(name: string, stored: Uint8Array, inflate: Inflate): Promise<Uint8Array> {
  try {
    return await inflate(stored.subarray(LENGTH_SIZE) as Uint8Array<ArrayBuffer>, leadingLength(stored));
  } catch (error) {
    throw new GlassjarError("download-failed", `The runtime file ${name} is damaged (${messageOf(error)}). Fetch or install it again.`);
  }
}

/** `instance` must be new. */
export function restore({ vm, memory, handles }: Instance, snapshot: Snapshot, image: Uint8Array): void {
  let position = LENGTH_SIZE + leadingLength(image);
  const header = JSON.parse(new TextDecoder().decode(image.subarray(LENGTH_SIZE, position))) as ImageHeader;
  if (header.wasm !== snapshot.wasm) throw `${snapshot.image} is a snapshot of another VM than ${snapshot.wasm}.`;
  memory.grow((header.memoryBytes - memory.buffer.byteLength) / PAGE_SIZE);
  handles.grow(header.handles - handles.length);
  for (const [handle, text] of header.strings) handles.set(handle, text);
  const bytes = new Uint8Array(memory.buffer);
  for (let index = 0, address = 0; index < header.runs.length; index += 2) {
    const length = header.runs[index + 1] as number;
    address += header.runs[index] as number;
    bytes.set(image.subarray(position, (position += length)), address);
    address += length;
  }
  if (!snapshot.isRunning) vm.clearFiles();
}
