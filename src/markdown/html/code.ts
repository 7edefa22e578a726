import type { Token } from "markdown-it";
import { escapeHtml, unescapeAll } from "../parser.ts";
import { visibleDiagram } from "../plain-text.ts";
import { formula } from "./formula.ts";
import { hljs } from "./libraries.ts";
import { attribute } from "./links.ts";
import type { Page } from "./scope.ts";

const MAX_CODE = 20_000;
const MAX_CODE_LINE = 1000;

export function codeBlock(page: Page, { info, content }: Token): string {
  const language = unescapeAll(info).trim().split(/\s/)[0] ?? "";
  if (language === "math") return `${formula(page, content, true)}\n`;
  if (language === "mermaid") {
    page.uses.mermaid = true;
    return `<pre class="mermaid">${escapeHtml(visibleDiagram(content))}</pre>\n`;
  }
  const name = attribute("class", language ? `language-${language}` : null);
  return `<pre><code${name}>${highlight(page, content, language)}</code></pre>\n`;
}

/** Some grammars take quadratic time, so a long block costs the page more than its length. */
function highlight(page: Page, code: string, language: string): string {
  const cost = code.length * (1 + code.length / 4000);
  // The line break before the closing fence is not counted.
  const affordable = code.length - 1 <= MAX_CODE && cost <= page.left.code;
  if (!language || !affordable || code.split("\n").some((line) => line.length > MAX_CODE_LINE)) {
    return escapeHtml(code);
  }
  if (!hljs().getLanguage(language)) return escapeHtml(code);
  page.left.code -= cost;
  return hljs().highlight(code, { language, ignoreIllegals: true }).value;
}
