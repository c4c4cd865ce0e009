/** The VM names the runtime files it wants, and a guest can corrupt the VM: a name must not lead out of the folder. */
export function isRuntimeFileName(name: string): boolean {
  return /^\w[\w.-]{0,120}\.(bin|wasm|js)$/.test(name);
}
