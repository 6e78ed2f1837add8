/** Bad input. The message names the cause, and nothing has been changed. */
export class StarfrayError extends Error {
  name = "StarfrayError";
}

/** The dictated dice ran out. `sides` lists the dice still wanted for the roll `purpose`. */
export class DiceNeeded extends StarfrayError {
  name = "DiceNeeded";

  constructor(purpose, sides, wanted) {
    super(`More dice are needed: ${wanted}, as ${purpose}`);
    Object.assign(this, { purpose, sides, wanted });
  }
}

/** No check foresees every hand edit. One that slips through trips a rule's own bounds. */
export function playable(work) {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof StarfrayError) throw cause;
    const advice =
      "Leave out what was edited by hand, or say whose move it is with `to_act` or `ask`.";
    throw new StarfrayError(
      `The rules cannot play on from this position: its parts do not fit together. ${advice}`,
      { cause },
    );
  }
}
