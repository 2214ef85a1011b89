// A file, not Leptos's inline loader, so that the content security policy can forbid inline scripts.
import init, * as islands from "./islands.js";

await init();
islands.hydrate();
for (const element of document.querySelectorAll("leptos-island")) {
  islands[element.dataset.component](element);
}
