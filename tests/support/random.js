const MODULUS = 2_147_483_647;

/** Seeded random numbers from Lehmer's generator. `seed` is a positive integer. */
export function createRandom(seed) {
  let state = seed;
  const step = () => {
    state = (state * 48_271) % MODULUS;
    return state;
  };
  const below = (limit) => step() % limit;
  return {
    below,
    pick: (choices) => choices[below(choices.length)],
    fraction: () => step() / MODULUS,
  };
}
