/** A seeded source of numbers in [0, 1), with the draws that the generators need. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return hashToUnit(this.#state);
  }

  nextInteger(count) {
    return Math.floor(this.next() * count);
  }

  nextBoolean(probability) {
    return this.next() < probability;
  }

  /** An item, the early ones most often. */
  pickSkewed(items) {
    return items[Math.floor(items.length * this.next() ** 2.5)];
  }

  /** A log-normal number. */
  nextLogNormal(median, sigma) {
    const normal = Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
    return median * Math.exp(sigma * normal);
  }
}

/** Hashes `integer` to a number in [0, 1). */
export function hashToUnit(integer) {
  let bits = Math.imul(integer ^ (integer >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** The rank that `uniform` draws under the Zipf-Mandelbrot law. There is no last rank. */
export function sampleZipf(uniform, head, tail) {
  return Math.min(Math.floor(head * ((1 - uniform) ** (-1 / tail) - 1)), 2 ** 30);
}
