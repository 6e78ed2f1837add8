/**
 * A captain file's manifest. This needs no runtime.
 * @param {Uint8Array | ArrayBuffer} file
 * @returns {Manifest}
 */
export function readManifest(file: Uint8Array | ArrayBuffer): Manifest;
/** A file or an input that cannot be used. The message gives the reason. */
export class CaptainError extends Error {
}
export class Captain {
    /**
     * Open a captain file, and check that it flies this game.
     * @param {Uint8Array | ArrayBuffer} file The bytes of the .onnx file.
     * @param {string} environment The game and its version, such as `starfray/trek-v0`.
     * @returns {Promise<Captain>}
     */
    static load(file: Uint8Array | ArrayBuffer, environment: string): Promise<Captain>;
    /**
     * @private
     * @param {Manifest} manifest
     * @param {import("onnxruntime-web").InferenceSession} session
     * @param {typeof import("onnxruntime-web").Tensor} Tensor
     */
    private constructor();
    /** @readonly */
    readonly manifest: Manifest;
    /**
     * The name of the order that the captain gives.
     * @param {Fields} fields
     * @param {Iterable<string>} legal The names of the legal actions.
     * @param {Style} [style]
     * @returns {Promise<string>}
     */
    order(fields: Fields, legal: Iterable<string>, style?: Style): Promise<string>;
    /**
     * @param {Fields} fields
     * @param {Iterable<string>} legal The names of the legal actions.
     * @returns {Promise<Advice>}
     */
    advise(fields: Fields, legal: Iterable<string>): Promise<Advice>;
    /** Free the network's memory. */
    release(): Promise<void>;
    #private;
}
/**
 * One input of the network.
 */
export type Field = {
    name: string;
    /**
     * How it follows from the game's state.
     */
    meaning: string;
    scale: number;
};
export type Action = {
    name: string;
    meaning: string;
    legal_when: string;
    /**
     * The ship slot that it is aimed at, such as `enemy_0`.
     */
    target: string | null;
};
/**
 * What a captain file says of itself.
 */
export type Manifest = {
    format: number;
    environment: string;
    temperature: number;
    observation_limit: number;
    fields: Field[];
    actions: Action[];
    /**
     * Of the levels below `ace`.
     */
    tolerances?: Record<string, number> | undefined;
    /**
     * Orders that those levels give only as their best.
     */
    last_resorts?: string[] | undefined;
    graph_crc32?: number | undefined;
};
/**
 * In the game's units. One left out is 0.
 */
export type Fields = Record<string, number | boolean>;
export type Order = {
    name: string;
    meaning: string;
    logit: number;
    /**
     * The legal orders' sum to 1.
     */
    preference: number;
};
/**
 * The legal orders, best first, and the deciding side's chances.
 */
export type Advice = {
    orders: Order[];
    win: number;
    draw: number;
    loss: number;
};
/**
 * How a captain picks among its orders.
 */
export type Style = {
    /**
     * `ace`, or in a shipped captain `officer` or `cadet`.
     */
    level?: string | undefined;
    /**
     * 0 always takes the best. Left out, the file's own.
     */
    temperature?: number | undefined;
    /**
     * In place of `Math.random`.
     */
    random?: (() => number) | undefined;
};
