import type { Progress } from "../lib/index.ts";
import { formatNumber } from "./terminal.ts";

/** Creates a progress line that is redrawn in place. It writes nothing unless `stream` is a TTY. */
export function createProgressLine(stream: NodeJS.WriteStream) {
  const write = (text: string) => {
    if (!stream.isTTY) return;
    stream.cursorTo(0);
    stream.write(text.slice(0, stream.columns - 1));
    stream.clearLine(1);
  };
  return {
    show({ bytes, records, fraction }: Progress): void {
      const percentage = fraction === undefined ? "" : `${Math.floor(fraction * 100)}%  `;
      write(
        `${percentage}${formatNumber(Math.round(bytes / 1e6))} MB  ${formatNumber(records)} records`,
      );
    },
    clear: () => write(""),
  };
}
