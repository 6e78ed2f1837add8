/** Starfray's rules, ships and captains, for Node 20 or a browser. */

export type Side = "red" | "blue";
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Position = { [key: string]: Json };

/** `read` gives the bytes of one of the kit's files. By default they are found beside index.js. */
export function load(options?: {
  read?: (name: string) => Promise<ArrayBuffer | Uint8Array>;
}): Promise<Kit>;

/** Bad input. The message names the cause, and nothing has been changed. */
export class StarfrayError extends Error {}

/** The dictated dice ran out. `sides` lists the dice still wanted for the roll `purpose`. */
export class DiceNeeded extends StarfrayError {
  purpose: string;
  sides: number[];
  wanted: string;
}

export interface Rolled {
  /** Each die that is rolled takes the next of these faces. Spare faces are ignored. */
  dice?: number[];
}

export interface Seeded {
  seed?: number | bigint;
}

export interface SetUp extends Rolled, Seeded {
  scenario?: string;
  /** Ships by their ids, or `any`. Left out, the scenario's. */
  red?: string | string[];
  blue?: string | string[];
  /** House rules. */
  rules?: { [key: string]: boolean | number | string };
}

export interface Kit {
  readonly environment: string;
  readonly revision: number;
  readonly title: string;
  readonly ships: {
    id: string;
    name: string;
    summary: string;
    figures: { [label: string]: string };
  }[];
  readonly scenarios: { id: string; name: string; summary: string }[];
  /** The best comes first. */
  readonly captains: string[];
  /** The names of the places of `mask()`, and of `observation()`. */
  readonly actions: string[];
  readonly fields: { name: string; scale: number }[];

  /** With a seed, the battle that `starfray.Battle` gives for it. */
  battle(setUp?: SetUp): Battle;
  /** What `save` or Python's `to_dict` gave, or a position in its short form. */
  open(position: Position, options?: Rolled & Seeded): Battle;
  captain(name?: string, options?: Seeded & { temperature?: number }): Promise<Captain>;
}

export interface Captain {
  readonly name: string;
  /** The name of its order. It goes only by what the deciding side knows. */
  act(battle: Battle): Promise<string>;
}

export interface Order {
  name: string;
  words: string;
  /** The id of the ship that it is aimed at. */
  target: string | null;
  /** Whether it throws the fight away. */
  givesUp: boolean;
}

export interface Event {
  kind: string;
  text: string;
  ship: string | null;
  other: string | null;
  values: { [name: string]: Json };
  dice: { sides: number; face: number; kind: number }[];
  secret_to: Side | null;
}

export interface Ship {
  id: string;
  name: string;
  in_play: boolean;
  /** `now` is null if the side cannot know it. One that `rises` is worse when it is full. */
  gauges: { label: string; now: number | null; full: number; rises: boolean }[];
  notes: string[];
  figures: { [label: string]: string };
  weapons: string[];
  /** By a position's keys, such as `x` and `y`. Empty if the side cannot know. */
  where: { [key: string]: number };
}

/** Where a method takes a side, it gives what that side may know, and with none it gives all. */
export interface Battle {
  readonly environment: string;
  readonly done: boolean;
  readonly round: number;
  /** Who decides, and what. Each is null at the end. */
  readonly side: Side | null;
  readonly ship: string | null;
  readonly station: string | null;
  readonly decision: string | null;
  /** What the deciding player needs to know that no ship's sheet shows. */
  readonly briefing: string;
  readonly ending: string | null;
  readonly winner: Side | null;

  reward(side: Side): number;
  legal(): Order[];
  /** Give an order, and play on to the next decision. */
  apply(order: string | number, options?: Rolled): void;
  /** All that has happened or, with `latest`, what the last order or edit led to. */
  events(side?: Side | null, options?: { latest?: boolean }): Event[];
  ships(side?: Side | null): Ship[];

  /** What the deciding ship knows; or the ship with this id, or a side's first ship. */
  observation(viewer?: string): Float32Array;
  mask(): Uint8Array;
  /** What `random`, `scripted` or `scripted:NAME` would do. */
  scriptedOrder(tactic?: string): string;

  /** Any part of the position, hidden or not, such as `ships.red_0.ratings.hull`. */
  get(path: string): Json;
  /** `to_act` gives a ship a new turn. Changes that depend on each other go in one table. */
  set(path: string, value: Json, options?: Rolled): void;
  set(changes: { [path: string]: Json }, options?: Rolled): void;
  /** The whole position, hidden state and dice to come included. */
  save(): Position;
  copy(): Battle;
}
