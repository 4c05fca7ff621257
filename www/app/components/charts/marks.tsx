// SVG marks for a Chart. Each datum has an equal band of the x axis.

/** A linear y axis whose first and last ticks are the bounds of the plot area. */
export interface Axis {
  ticks: number[];
  /** The position of `value`, from 0 at the bottom to 1 at the top. */
  toFraction(value: number): number;
}

/** A fraction of the plot area as an SVG length. */
export const toPercent = (fraction: number) => `${+(100 * fraction).toFixed(3)}%`;

const getBandCenter = (index: number, bandCount: number) => toPercent((index + 0.5) / bandCount);

/** An axis that covers `min` to `max` in about `stepCount` steps of 1, 2 or 5 times a power of ten. */
export function createAxis(min: number, max: number, stepCount: number): Axis {
  const rawStep = (max - min || 1) / stepCount;
  const magnitude = 10 ** Math.floor(Math.log10(rawStep));
  const step = magnitude * ([1, 2, 5].find((factor) => 1.3 * factor * magnitude >= rawStep) ?? 10);
  const first = Math.floor(min / step);
  const last = Math.max(Math.ceil(max / step), first + 1);
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    toFraction: (value) => (value / step - first) / (last - first),
  };
}

/** Grid lines and their labels. */
export function ValueAxis({ axis, format }: { axis: Axis; format(tick: number): string }) {
  return axis.ticks.map((tick) => {
    const y = toPercent(1 - axis.toFraction(tick));
    return (
      <g key={tick}>
        <line x2="100%" y1={y} y2={y} stroke="var(--border-muted)" />
        <text x="-6" y={y} dy="0.32em" text-anchor="end">
          {format(tick)}
        </text>
      </g>
    );
  });
}

/** Labels under evenly spaced bands, at most `maxLabels` of them. */
export function BandAxis({ labels, maxLabels }: { labels: string[]; maxLabels: number }) {
  const stride = Math.ceil(labels.length / maxLabels);
  return labels.map((label, index) => {
    if (index % stride !== Math.floor((stride - 1) / 2)) return null;
    const x = getBandCenter(index, labels.length);
    return (
      <g key={index}>
        <line x1={x} x2={x} y1="100%" y2="102.5%" stroke="var(--border)" />
        <text x={x} y="100%" dy="17" text-anchor="middle">
          {label}
        </text>
      </g>
    );
  });
}

interface Column {
  value: number;
  isFaded?: boolean;
  label?: string;
}

/** Vertical bars. `width` is a fraction of the band. */
export function Columns(props: { columns: Column[]; axis: Axis; fill: string; width?: number }) {
  const { columns, axis, fill, width = 0.86 } = props;
  return columns.map(({ value, isFaded, label }, index) => {
    const y = toPercent(1 - axis.toFraction(value));
    return (
      <g key={index}>
        <rect
          x={toPercent((index + (1 - width) / 2) / columns.length)}
          y={y}
          width={toPercent(width / columns.length)}
          height={toPercent(axis.toFraction(value))}
          fill={fill}
          fill-opacity={isFaded ? 0.55 : undefined}
        />
        {label && (
          <text
            x={getBandCenter(index, columns.length)}
            y={y}
            dy="-5"
            text-anchor="middle"
            fill="var(--text)"
          >
            {label}
          </text>
        )}
      </g>
    );
  });
}

/** A line with a dot for each value. An undefined value leaves a gap. */
export function Line(props: { values: (number | undefined)[]; axis: Axis; color: string }) {
  const { values, axis, color } = props;
  const points = values.map((value, index) =>
    value === undefined
      ? undefined
      : { x: getBandCenter(index, values.length), y: toPercent(1 - axis.toFraction(value)) },
  );
  return points.map((point, index) => {
    const next = points[index + 1] ?? point;
    return (
      point && (
        <g key={index} fill={color} stroke={color} stroke-width="1.5">
          <line x1={point.x} y1={point.y} x2={next?.x} y2={next?.y} />
          <circle cx={point.x} cy={point.y} r="1" />
        </g>
      )
    );
  });
}
