import type { Fix, Problem, ProblemCode } from "./types.ts";

/** Refused input, a failed download, or a request to a program that has ended. */
export class GlassjarError extends Error implements Problem {
  override readonly name = "GlassjarError";
  readonly code: ProblemCode;
  readonly file?: string;
  readonly fixes: Fix[];

  constructor(code: ProblemCode, message: string, details: { file?: string | undefined; fixes?: Fix[] } = {}) {
    super(message);
    this.code = code;
    if (details.file !== undefined) this.file = details.file;
    this.fixes = details.fixes ?? [];
  }
}

/** A throwable that ended a call into Java. */
export class JavaException extends Error {
  override readonly name = "JavaException";
  /** The throwable's binary name. */
  readonly className: string;
  readonly javaStack: string;

  constructor(className: string, message: string | null, javaStack: string) {
    super(message === null ? className : `${className}: ${message}`);
    this.className = className;
    this.javaStack = javaStack;
  }
}

/** The plain form of any failure, which survives `postMessage`. What is not a `GlassjarError` is our fault. */
export function toProblem(error: unknown): Problem {
  if (error instanceof GlassjarError) {
    const { code, message, file, fixes } = error;
    return file === undefined ? { code, message, fixes } : { code, message, file, fixes };
  }
  return faultProblem((error instanceof Error ? error.stack : undefined) ?? messageOf(error));
}

export function faultProblem(detail: string): Problem {
  const message = `Glassjar failed. This is a fault in Glassjar, not in your program: ${detail}`;
  return { code: "vm-fault", message, fixes: [] };
}

export function fromProblem(problem: Problem): GlassjarError {
  return new GlassjarError(problem.code, problem.message, problem);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
