import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";
import { MarginbenchError } from "../support/errors.ts";
import { exceedsDepth, tooDeep } from "../support/nesting.ts";
import { checkNesting, plainValue } from "../support/yaml.ts";
import { isRecord, type ParsedDocument } from "./document.ts";

function toValue(document: Document, file: string, counter: LineCounter): unknown {
  // An unknown tag, as in `text: !important`, would be dropped from the text.
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (fault) {
    const at = { file, line: Math.max(1, counter.linePos(fault.pos[0]).line) };
    if (fault.code === "RESOURCE_EXHAUSTION") throw tooDeep(at);
    const remedy = "Check the indentation there, and put quotes round a text that holds punctuation.";
    throw new MarginbenchError(`not valid YAML: ${fault.message}.`, { at, remedy });
  }
  return plainValue(document, file);
}

/** Every scalar but null stays as it was typed, so that a text such as 007 or `no` is not read as a value. */
export function parseYamlDocument(text: string, file: string): ParsedDocument {
  checkNesting(text, file);
  const lineCounter = new LineCounter();
  const lines = new Map<unknown, (number | undefined)[]>();
  const lineAt = (node: unknown): number | undefined =>
    isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
  const locate = (node: unknown, value: unknown): void => {
    if (isSeq(node)) lines.set(value, node.items.map(lineAt));
    if (!isMap(node) || !isRecord(value)) return;
    for (const pair of node.items) {
      if (isScalar(pair.key) && isSeq(pair.value)) locate(pair.value, value[String(pair.key.value)]);
    }
  };
  const options = { lineCounter, prettyErrors: false, merge: true, logLevel: "error", schema: "failsafe" } as const;
  const documents = parseAllDocuments(text.includes("\n") ? text : text.replaceAll("\r", "\n"), {
    ...options,
    customTags: ["null"],
  })
    .map((document) => ({ node: document.contents, value: toValue(document, file, lineCounter) }))
    .filter(({ value }) => value !== null);
  if (documents.some(({ value }) => exceedsDepth(value))) throw tooDeep({ file });
  for (const { node, value } of documents) locate(node, value);
  const lineOf = (list: readonly unknown[], index: number): number | undefined => lines.get(list)?.[index];
  if (documents.length === 1) return { value: documents[0]?.value, lineOf };
  // Several documents are each a row or a list of rows.
  const rows = documents.flatMap(({ value }) => value);
  lines.set(
    rows,
    documents.flatMap(({ node, value }) => lines.get(value) ?? [lineAt(node)]),
  );
  return { value: rows, lineOf };
}
