// The results of users' scripts.

/** @typedef {{pending?: boolean, error?: string, json?: string, truthy?: boolean, tooLong?: boolean}} Outcome */

/**
 * Gives an outcome that fills in once a value, or the result of calling it, has settled.
 * @param {unknown} value
 * @param {number} longest The most JSON to give, in characters.
 * @returns {Outcome}
 */
function watchValue(value, longest) {
  /** @type {Outcome} */
  const outcome = { pending: true };
  (async () => {
    try {
      const result = await (typeof value === 'function' ? value() : value);
      const json = asJSON(result);
      Object.assign(outcome, { truthy: !!result }, json.length > longest ? { tooLong: true } : { json });
    } catch (error) {
      outcome.error = String(error);
    }
    outcome.pending = false;
  })();
  return outcome;
}

/** @param {unknown} value */
function asJSON(value) {
  try {
    return JSON.stringify(ArrayBuffer.isView(value) ? Array.from(/** @type {Uint8Array} */ (value)) : value) ?? 'null';
  } catch {
    return 'null'; // it holds itself, or a BigInt
  }
}
