// @ts-check

/** A "no" whose message is fit to show. */
export class Refusal extends Error {}
