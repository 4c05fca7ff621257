/** Space around a plot area, in pixels. */
export type Margin = readonly [top: number, right: number, bottom: number, left: number];

const PAINT_ATTRIBUTES = ["fill", "stroke"];

/** A rendered chart as a standalone SVG document, with its CSS variables resolved. */
export function serializeChart(chart: SVGSVGElement, title: string, margin: Margin): string {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const originals = [chart, ...chart.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(originals[index] as Element);
    for (const name of PAINT_ATTRIBUTES.filter((name) => element.hasAttribute(name))) {
      element.setAttribute(name, style.getPropertyValue(name));
    }
  });
  copy.querySelector(".targets")?.remove();

  const setAttributes = (element: Element, attributes: Record<string, string | number>) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    return element;
  };
  const createElement = (tag: string) => document.createElementNS(chart.namespaceURI, tag);
  const { backgroundColor, fontFamily } = getComputedStyle(chart.closest(".starfold") as Element);
  const { width, height } = chart.getBoundingClientRect();
  const [top, right, bottom, left] = margin;
  const root = setAttributes(createElement("svg"), {
    role: "img",
    width: left + width + right,
    height: top + height + bottom,
    "font-family": fontFamily,
  });
  root.append(
    Object.assign(createElement("title"), { textContent: title }),
    setAttributes(createElement("rect"), { width: "100%", height: "100%", fill: backgroundColor }),
    setAttributes(copy, { x: left, y: top, width, height, overflow: "visible" }),
  );
  return new XMLSerializer().serializeToString(root);
}
