/** The console's text, in blocks of whole lines that know their place among the loader events. */

export type Stream = "stdout" | "stderr" | "stdin";

export interface Block {
  id: number;
  seq: number;
  /** How many of the program's own loader events came before it. */
  step: number;
  pieces: { stream: Stream; text: string }[];
  length: number;
}

/** The console keeps the end of the output, up to this many UTF-16 units and blocks. */
export const KEPT_LENGTH = 2_000_000;
const KEPT_BLOCKS = 2_000;
/** Small enough to lay out within a frame. */
const BLOCK_LENGTH = 8_192;

export class Output {
  readonly blocks: Block[] = [];
  length = 0;
  isCut = false;
  #nextId = 0;

  add(stream: Stream, text: string, seq: number, step: number): void {
    if (text.length > KEPT_LENGTH) this.isCut = true;
    for (let rest = text.slice(-KEPT_LENGTH); rest;) {
      const lineEnd = rest.indexOf("\n", BLOCK_LENGTH / 2);
      const end = lineEnd < 0 ? rest.length : lineEnd + 1;
      this.#append(stream, rest.slice(0, end), seq, step);
      rest = rest.slice(end);
    }
    while (this.length > KEPT_LENGTH || this.blocks.length > KEPT_BLOCKS) {
      this.length -= this.blocks.shift()?.length ?? 0;
      this.isCut = true;
    }
  }

  #append(stream: Stream, text: string, seq: number, step: number): void {
    let block = this.blocks.at(-1);
    if (!block || isFinished(block, step)) {
      block = { id: this.#nextId++, seq, step, pieces: [], length: 0 };
      this.blocks.push(block);
    }
    const last = block.pieces.at(-1);
    if (last?.stream === stream) last.text += text;
    else block.pieces.push({ stream, text });
    block.length += text.length;
    this.length += text.length;
  }
}

function isFinished(block: Block, step: number): boolean {
  // A line without end is broken at last, so that its start can be let go.
  if (block.length > 8 * BLOCK_LENGTH) return true;
  return (block.step !== step || block.length > BLOCK_LENGTH) && (block.pieces.at(-1)?.text.endsWith("\n") ?? false);
}
