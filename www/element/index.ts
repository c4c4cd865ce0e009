/** Defines `<glassjar-playground>`. docs/embedding.md describes it. */

import { GlassjarPlayground } from "./playground-element.tsx";

if (!customElements.get("glassjar-playground")) customElements.define("glassjar-playground", GlassjarPlayground);

export { GlassjarPlayground };
