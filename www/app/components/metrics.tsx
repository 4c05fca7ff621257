type Metric = [label: string, value: string, suffix?: string];

/** Labelled headline numbers. False items are skipped. */
export function Metrics({ items }: { items: (Metric | false)[] }) {
  return (
    <dl class="metrics">
      {items
        .filter((item) => !!item)
        .map(([label, value, suffix]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {value} {suffix && <small>{suffix}</small>}
            </dd>
          </div>
        ))}
    </dl>
  );
}
