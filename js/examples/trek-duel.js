// A tiny Trek game that keeps its own state and rolls its own dice: two ships that move, fire,
// spend auxiliary power and divide their damage. `fields` follows the manifest's `meaning` texts,
// and each list of legal actions its `legal_when` texts. What this game lacks, such as cloaks and
// tractor beams, is left at 0 and never offered.

const ABILITIES = [
  "crew",
  "data_banks",
  "defenses",
  "firepower",
  "hull",
  "maneuver_drive",
  "sensors",
  "warp_drive",
];
const RANGES = ["docking", "transporter", "phaser", "torpedo", "short_sensors", "long_sensors"];
const TORPEDO = RANGES.indexOf("torpedo");
const [ROUND_LIMIT, LAST_PLACE, MOVE_DIFFICULTY, AIMING_HINDRANCE] = [30, 11, 3, 2];
const [TURNS_TO_ESCAPE, SHY_TURNS] = [3, 3];
const OFFICER = { rating: 3, combat: 3, hitPoints: 12 };

/** @typedef {import("../captain.js").Fields} Fields */
/** @typedef {(fields: Fields, legal: string[], ship: Ship) => Promise<string>} Decide */
/** @typedef {{act: string, dice: number, against: number, aim?: string}} Roll */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export class Ship {
  hitPoints = Array(4).fill(OFFICER.hitPoints); // of each officer
  auxiliary = 0;
  turnsFar = 0;
  turnsShy = 0;
  fled = false; // and has not been in range since
  /** @type {Set<string>} */
  attempted = new Set();

  /**
   * @param {string} name
   * @param {number[]} ratings In the order of ABILITIES.
   * @param {number} place
   */
  constructor(name, ratings, place) {
    this.name = name;
    this.ratings = Object.fromEntries(ABILITIES.map((ability, n) => [ability, ratings[n]]));
    this.startingStrength = sum(ratings);
    this.place = place;
  }

  get strength() {
    return sum(Object.values(this.ratings));
  }

  get shareLeft() {
    return this.strength / this.startingStrength;
  }

  get keptAway() {
    return this.turnsShy === SHY_TURNS;
  }

  /** A ship that kept away counts for nothing toward a win on points. */
  get shareCounted() {
    return this.keptAway ? 0 : this.shareLeft;
  }

  get officersUp() {
    return this.hitPoints.filter((left) => left > 0);
  }
}

export class Duel {
  ships = [
    new Ship("Resolute", [3, 3, 6, 7, 5, 5, 4, 6], 4),
    new Ship("Marauder", [3, 2, 5, 8, 5, 6, 4, 6], 7),
  ];
  round = 0;
  /** @type {Roll | null} The roll that is being made ready. */
  roll = null;
  damageToDivide = 0;

  /**
   * @param {Decide} decide Gives the orders of both ships.
   * @param {() => number} d6
   * @param {(line: string) => void} tell
   */
  constructor(decide, d6, tell) {
    this.decide = decide;
    this.d6 = d6;
    this.tell = tell;
  }

  /** Play to the end. Returns the winner, or undefined for a draw. */
  async play() {
    while (this.round < ROUND_LIMIT) {
      this.tell(`Round ${++this.round}`);
      for (const ship of this.ships) {
        await this.turn(ship);
        if (!this.enemy(ship).strength) return ship;
      }
    }
    return this.ships.find((ship) => {
      const { shareLeft, shareCounted } = this.enemy(ship);
      return ship.shareCounted >= shareLeft && ship.shareCounted > shareCounted;
    });
  }

  /**
   * What the captain of `own` is told, in the game's own units.
   * @param {Ship} own
   * @param {string} decision
   */
  fields(own, decision) {
    const enemy = this.enemy(own);
    const roll = decision === "divide" ? null : this.roll;
    /** @type {Fields} */
    const fields = {
      [`decision.${decision}`]: 1,
      [`station.${{ turn: "captain", aim: "tactical" }[decision] ?? "engineering"}`]: 1,
      [`range.${RANGES[Math.min(this.distance, RANGES.length - 1)]}`]: 1,
      dice: roll?.dice ?? 0,
      dice_against: roll?.against ?? 0,
      aimed: Boolean(roll?.aim),
      damage_to_divide: this.damageToDivide,
      rounds_left: ROUND_LIMIT - this.round,
      lead: own.shareLeft - enemy.shareLeft,
      "own.hit_points": own.officersUp.length && Math.min(...own.officersUp),
      "own.combat": own.officersUp.length && OFFICER.combat,
      "own.room_behind": this.ahead(own) > 0 ? own.place : LAST_PLACE - own.place,
      "own.kept_away": own.keptAway,
      "enemy_0.present": 1,
      "enemy_0.distance": this.distance,
      "enemy_0.ahead": this.distance > 0,
      "enemy_0.involved": this.roll?.act === "attack",
      "enemy_0.acts_later": own === this.ships[0],
    };
    if (roll) fields[`rolling.${roll.act}`] = 1;
    for (const act of own.attempted) fields[`own.attempted.${act}`] = 1;
    for (const [slot, ship] of Object.entries({ own, enemy_0: enemy })) {
      for (const name of ABILITIES) fields[`${slot}.ratings.${name}`] = ship.ratings[name];
      fields[`${slot}.defenses`] = ship.ratings.defenses;
      fields[`${slot}.auxiliary`] = ship.auxiliary;
      fields[`${slot}.officers`] = OFFICER.rating * ship.officersUp.length;
      fields[`${slot}.size_class`] = 1;
      fields[`${slot}.turns_far`] = ship.turnsFar;
    }
    return fields;
  }

  /**
   * @param {Ship} ship
   * @param {string} decision
   * @param {string[]} legal
   */
  async ask(ship, decision, legal) {
    return this.decide(this.fields(ship, decision), legal, ship);
  }

  /** @param {Ship} ship */
  async turn(ship) {
    ship.attempted.clear();
    ship.auxiliary = ship.officersUp.filter(() => this.dice(OFFICER.rating) >= 10).length;
    let pursued = false;
    while (this.enemy(ship).strength) {
      const legal = ["pass"];
      if (!ship.attempted.has("move")) {
        if (this.canMove(ship, this.ahead(ship))) legal.push("pursue");
        if (this.canMove(ship, -this.ahead(ship))) legal.push("flee");
      }
      if (!ship.attempted.has("attack") && this.attackDice(ship)) legal.push("attack_enemy_0");
      const order = await this.ask(ship, "turn", legal);
      if (order === "pass") break;
      if (order === "attack_enemy_0") await this.attack(ship);
      else {
        const inEarnest = (await this.move(ship, order)) || !ship.auxiliary;
        pursued = order === "pursue" && inEarnest;
      }
      this.roll = null;
    }
    const far = this.distance > TORPEDO;
    const willing = !ship.fled && (pursued || !ship.ratings.maneuver_drive);
    const excused = willing || ship.attempted.has("attack");
    ship.turnsFar = far ? Math.min(ship.turnsFar + 1, TURNS_TO_ESCAPE) : 0;
    if (far && !excused && !ship.keptAway) ship.turnsShy++;
  }

  /**
   * Returns whether the ship moved.
   * @param {Ship} ship
   * @param {string} order
   */
  async move(ship, order) {
    ship.attempted.add("move");
    const roll = { act: "move", dice: ship.ratings.maneuver_drive, against: MOVE_DIFFICULTY };
    this.roll = roll;
    roll.dice += await this.sparePower(ship, "boost");
    const moves = this.dice(roll.dice) > this.dice(roll.against);
    if (moves) ship.place += this.ahead(ship) * (order === "pursue" ? 1 : -1);
    this.tell(`  ${ship.name} ${moves ? `${order}s` : `fails to ${order}`}.`);
    ship.fled ||= moves && order === "flee";
    if (this.distance <= TORPEDO) {
      for (const caught of this.ships) [caught.turnsFar, caught.fled] = [0, false];
    }
    return moves;
  }

  /** @param {Ship} ship */
  async attack(ship) {
    ship.attempted.add("attack");
    const target = this.enemy(ship);
    const early = ROUND_LIMIT - this.round >= SHY_TURNS;
    if (early && ship.shareLeft <= target.shareLeft) ship.turnsShy = 0;
    /** @type {Roll} */
    const roll = { act: "attack", dice: this.attackDice(ship), against: target.ratings.defenses };
    this.roll = roll;
    if (roll.dice + ship.auxiliary > AIMING_HINDRANCE) {
      const aims = ABILITIES.filter((name) => target.ratings[name]).map((name) => `aim_at_${name}`);
      roll.aim = (await this.ask(ship, "aim", ["general_hit", ...aims])).split("aim_at_")[1];
    }
    roll.dice += await this.sparePower(ship, "boost");
    if (roll.against) roll.against += await this.sparePower(target, "defend");
    const firepower = this.dice(roll.dice - (roll.aim ? AIMING_HINDRANCE : 0));
    const damage = Math.max(firepower - this.dice(roll.against), 0);
    this.tell(`  ${ship.name} fires${roll.aim ? ` on ${roll.aim}` : ""}, for ${damage} damage.`);
    await this.suffer(target, damage, roll.aim);
  }

  /**
   * @param {Ship} ship
   * @param {string} decision
   */
  async sparePower(ship, decision) {
    if (!ship.auxiliary) return 0;
    const amounts = Array.from({ length: ship.auxiliary }, (_, n) => `auxiliary_${n + 1}`);
    const dice = amounts.indexOf(await this.ask(ship, decision, ["pass", ...amounts])) + 1;
    ship.auxiliary -= dice;
    return dice;
  }

  /**
   * @param {Ship} ship
   * @param {number} damage
   * @param {string} [aim]
   */
  async suffer(ship, damage, aim) {
    const { ratings } = ship;
    const crew = ratings.crew;
    /** @type {(ability: string, most: number) => void} */
    const lose = (ability, most) => {
      const points = Math.min(most, ratings[ability]);
      ratings[ability] -= points;
      this.damageToDivide -= points;
    };
    this.damageToDivide = damage;
    if (damage >= ship.strength) {
      for (const ability of ABILITIES) lose(ability, damage);
      this.damageToDivide = 0;
    } else if (aim) lose(aim, damage);
    while (this.damageToDivide) {
      const left = ABILITIES.filter((name) => ratings[name]);
      const deep = left.filter((name) => Math.min(this.damageToDivide, ratings[name]) > 1);
      const legal = [...left.map((n) => `lose_one_${n}`), ...deep.map((n) => `lose_most_${n}`)];
      const order = left.length > 1 ? await this.ask(ship, "divide", legal) : legal.at(-1) ?? "";
      const ability = order.replace(/lose_(one|most)_/, "");
      lose(ability, order.startsWith("lose_one") ? 1 : this.damageToDivide);
    }
    if (ratings.crew < crew && ship.strength) {
      ship.hitPoints = ship.hitPoints.map((left) => left && Math.max(left - this.d6(), 0));
    }
  }

  /** @param {Ship} ship */
  enemy(ship) {
    return this.ships[ship === this.ships[0] ? 1 : 0];
  }

  get distance() {
    return Math.abs(this.ships[0].place - this.ships[1].place);
  }

  /** @param {Ship} ship The way that pursuing takes it. */
  ahead(ship) {
    return Math.sign(this.enemy(ship).place - ship.place) || (ship === this.ships[0] ? 1 : -1);
  }

  /**
   * @param {Ship} ship
   * @param {number} way
   */
  canMove({ ratings, place }, way) {
    return ratings.maneuver_drive > 0 && place + way >= 0 && place + way <= LAST_PLACE;
  }

  /** @param {Ship} ship */
  attackDice({ ratings }) {
    if (this.distance > TORPEDO) return 0;
    return this.distance === TORPEDO ? Math.floor(ratings.firepower / 2) : ratings.firepower;
  }

  /** @param {number} count */
  dice(count) {
    return sum(Array.from({ length: count }, this.d6));
  }
}

/**
 * The fields that a captain was trained with: one of an earlier revision has fewer.
 * @param {{ manifest: { fields: { name: string }[] } }} captain
 * @param {Record<string, number | boolean>} fields
 */
export function knownTo(captain, fields) {
  const names = new Set(captain.manifest.fields.map(({ name }) => name));
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.has(name)));
}
