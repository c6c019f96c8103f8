// Prints a Parquet file's rows as JSON Lines. It is a program of its own because hyparquet is asynchronous, and the
// corpus readers are not.
import { once } from "node:events";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";

function plain(_key, value) {
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** Hugging Face stores a class as its place in a list of names, so 0 may well be "jailbreak". */
function classNames({ key_value_metadata: entries = [] }) {
  const { info } = JSON.parse(entries.find(({ key }) => key === "huggingface")?.value ?? "{}");
  return Object.entries(info?.features ?? {}).filter(([, feature]) => Array.isArray(feature?.names));
}

try {
  const [path, mostRows] = process.argv.slice(2);
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  if (metadata.num_rows > Number(mostRows)) throw new Error(`it is past the limit of ${mostRows} rows`);
  const classes = classNames(metadata);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
    for (const row of rows) {
      for (const [column, { names }] of classes) row[column] = names[row[column]] ?? row[column];
      if (!process.stdout.write(`${JSON.stringify(row, plain)}\n`)) await once(process.stdout, "drain");
    }
    rowStart = rowEnd;
  }
} catch (error) {
  process.stderr.write(error.message);
  process.exitCode = 1;
}
