import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { useIsStaticExport } from "../../state/static-export.ts";
import { useDownload } from "../panel.tsx";
import { toPercent } from "./marks.tsx";
import { type Margin, serializeChart } from "./svg-export.ts";

interface Props<Datum> {
  label: string;
  /** Each datum gets an equal band of the plot area. */
  data: readonly Datum[];
  /** The bands are rows, not columns. */
  isHorizontal?: boolean;
  /** The height of the plot area, in pixels. */
  height: number;
  /** The space for axes around the plot area. */
  margin: Margin;
  /** The accessible name of a datum, also shown while it is hovered or focused. */
  describe(datum: Datum): string;
  onSelect(datum: Datum): void;
  caption?: string;
  /** SVG marks, positioned in percentages of the plot area. */
  children: ComponentChildren;
}

const ARROW_KEY_OFFSETS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
};

/** An SVG chart that works by pointer and keyboard. It measures nothing, so it renders without a DOM. */
export function Chart<Datum>(props: Props<Datum>) {
  const { label, data, isHorizontal, height, margin, describe, onSelect, caption } = props;
  const svg = useRef<SVGSVGElement>(null);
  const [activeIndex, setActiveIndex] = useState(-1);
  const isStaticExport = useIsStaticExport();
  useDownload("svg", () => serializeChart(svg.current as SVGSVGElement, label, margin));

  function onKeyDown(event: KeyboardEvent, index: number) {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (offset) svg.current?.querySelectorAll<SVGElement>(".targets > *")[index + offset]?.focus();
    else if (event.key === "Enter" || event.key === " ") onSelect(data[index] as Datum);
    else return;
    event.preventDefault();
  }

  const renderTarget = (datum: Datum, index: number) => {
    const [start, size] = [toPercent(index / data.length), toPercent(1 / data.length)];
    const bounds = isHorizontal
      ? { y: start, height: size, width: "100%" }
      : { x: start, width: size, height: "100%" };
    return (
      // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
      <rect
        key={index}
        {...bounds}
        role="button"
        aria-label={describe(datum)}
        // The chart is one tab stop; the arrow keys move within it.
        tabindex={index === 0 ? 0 : -1}
        onPointerEnter={() => setActiveIndex(index)}
        onFocus={() => setActiveIndex(index)}
        onPointerLeave={() => setActiveIndex(-1)}
        onBlur={() => setActiveIndex(-1)}
        onClick={() => onSelect(datum)}
        onKeyDown={(event) => onKeyDown(event, index)}
      />
    );
  };

  const active = data[activeIndex];
  return (
    <figure class="chart">
      <div style={{ padding: margin.map((pixels) => `${pixels}px`).join(" ") }}>
        <svg
          ref={svg}
          role={isStaticExport ? "img" : "group"}
          aria-label={label}
          width="100%"
          height={height}
          font-size="11"
          fill="var(--text-muted)"
        >
          {/* biome-ignore lint/a11y/noAriaHiddenOnFocusable: marks are not focusable */}
          <g aria-hidden="true">{props.children}</g>
          {!isStaticExport && <g class="targets">{data.map(renderTarget)}</g>}
        </svg>
      </div>
      <figcaption class="caption">{active === undefined ? caption : describe(active)}</figcaption>
    </figure>
  );
}
