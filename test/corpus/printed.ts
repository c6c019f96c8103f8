import { onTestFinished, vi } from "vitest";

/** Collects what a command prints, until the test ends. */
export function capturePrinted() {
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      printed[stream] += text;
      return true;
    });
  }
  onTestFinished(() => {
    vi.restoreAllMocks();
  });
  return printed;
}
