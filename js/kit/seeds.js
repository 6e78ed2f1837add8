/** A seed's random words, as numpy's `default_rng(seed)` gives them: SeedSequence, and then PCG64. */

import { StarfrayError } from "./errors.js";

const POOL = 4;
const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

const folded = (value) => (value ^ (value >>> 16)) >>> 0;

function hashing(state, step) {
  return (value) => folded(Math.imul(value ^ state, (state = Math.imul(state, step))));
}

/** Each call gives 64 more bits. With no seed, the words are fresh. */
export function wordsFrom(seed) {
  const whole = seed ?? crypto.getRandomValues(new BigUint64Array(1))[0];
  if (
    !(typeof whole === "bigint" || Number.isSafeInteger(whole)) ||
    whole < 0 ||
    whole >= 1n << 64n
  ) {
    throw new StarfrayError(
      `seed must be a whole number from 0, and a BigInt if it is 2**53 or more, not ${seed}.`,
    );
  }
  const hash = hashing(0x43b0d7e5, 0x931e8875);
  const pool = [0n, 32n, 64n, 96n].map((shift) =>
    hash(Number((BigInt(whole) >> shift) & 0xffffffffn)),
  );
  for (let from = 0; from < POOL; from++) {
    for (let to = 0; to < POOL; to++) {
      if (from !== to)
        pool[to] = folded(
          Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hash(pool[from])),
        );
    }
  }
  const [a, b, c, d] = new BigUint64Array(
    Uint32Array.from([...pool, ...pool], hashing(0x8b51f9dd, 0x58f38ded)).buffer,
  );
  const increment = (((c << 64n) | d) << 1n) | 1n;
  const advanced = (state) => BigInt.asUintN(128, state * MULTIPLIER + increment);
  let state = advanced(advanced(0n) + ((a << 64n) | b));
  return () => {
    state = advanced(state);
    const [word, turn] = [BigInt.asUintN(64, (state >> 64n) ^ state), state >> 122n];
    return BigInt.asUintN(64, (word >> turn) | (word << (64n - turn)));
  };
}
