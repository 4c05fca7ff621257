// Ridge regression, which extends a word list to every word that has a vector.
import { addScaled, computeDot, DIMENSIONS } from "./embeddings.ts";

const ITERATION_COUNT = 40;

export interface Example {
  vector: Float32Array;
  target: number;
  weight: number;
}

/** The coefficients for a unit vector, then the intercept, by conjugate gradients. */
export function fitRidge(examples: Example[], penalty: number): Float32Array {
  const rows = examples.map(({ vector }) => {
    const norm = Math.sqrt(computeDot(vector, vector));
    return Float64Array.from([...vector.map((value) => value / norm), 1]);
  });
  const sumRows = (getFactor: (row: Float64Array, example: Example) => number) => {
    const sum = new Float64Array(DIMENSIONS + 1);
    examples.forEach((example, index) => {
      const row = rows[index] as Float64Array;
      addScaled(sum, row, example.weight * getFactor(row, example));
    });
    return sum;
  };
  const solution = new Float64Array(DIMENSIONS + 1);
  const residual = sumRows((_, { target }) => target);
  let direction = residual.slice();
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    const error = computeDot(residual, residual);
    if (error < 1e-12) break;
    const product = sumRows((row) => computeDot(row, direction));
    addScaled(product, direction, penalty);
    const step = error / computeDot(direction, product);
    addScaled(solution, direction, step);
    addScaled(residual, product, -step);
    const previous = direction;
    direction = residual.slice();
    addScaled(direction, previous, computeDot(residual, residual) / error);
  }
  return Float32Array.from(solution);
}
