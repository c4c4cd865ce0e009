// Vite needs no configuration: it finds Glassjar's runtime files and copies them into the build.
import { start } from "glassjar";
import source from "./Primes.java?raw";

const java = start({ files: { "Primes.java": source }, main: null });
const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const output = form.querySelector("output");
  output.value = "…";
  output.value = await java.call("Primes.after", form.elements.number.value).catch((error) => error.message);
});
