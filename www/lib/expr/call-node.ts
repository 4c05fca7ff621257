// Keeps syntax trees shallow: they are cloned, parsed and evaluated by recursion.
import { StarfoldError } from "../error.ts";
import type { Expr as Node } from "../generated/types.ts";

/** `f(f(a, b), c)` is `f(a, b, c)`. */
const LEFT_FOLDS = new Set(["add", "sub", "mul", "div"]);
/** `f(a, f(b, c))` is `f(a, b, c)` too. */
const ASSOCIATIVE = new Set(["and", "or", "fillNull", "concat"]);

const MAX_CALL_DEPTH = 750;

const depths = new WeakMap<object, number>();

/** A call of `name`, merged with any of `operands` that continue a chain of the same operator. */
export function createCallNode(name: string, options: string[], operands: Node[]): Node {
  const flattened = operands.flatMap((operand, index) => {
    const isMergeable = ASSOCIATIVE.has(name) || (index === 0 && LEFT_FOLDS.has(name));
    const isSameCall =
      typeof operand === "object" && "call" in operand && operand.call[0].name === name;
    return isMergeable && isSameCall ? operand.call[1] : [operand];
  });
  const depth =
    1 + flattened.reduce((max, operand) => Math.max(max, depths.get(operand as object) ?? 0), 0);
  if (depth > MAX_CALL_DEPTH) {
    throw new StarfoldError("limit-exceeded", `An expression nests over ${MAX_CALL_DEPTH} calls.`);
  }
  const node: Node = { call: [{ name, options }, flattened] };
  depths.set(node, depth);
  return node;
}
