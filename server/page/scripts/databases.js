// Restores IndexedDB from a state file of Playwright's. The types have twins in client/api/storage.go.

/** @typedef {{name: string, keyPath?: string, keyPathArray?: string[]}} SavedKeying */
/** @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} SavedRecord */
/** @typedef {SavedKeying & {autoIncrement?: boolean, indexes?: (SavedKeying & IDBIndexParameters)[], records?: SavedRecord[]}} SavedStore */
/** @typedef {{name: string, version: number, stores?: SavedStore[]}} SavedDatabase */

/** @type {Record<string, new (buffer: ArrayBuffer) => object>} */
const SAVED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** @param {string} base64 */
const savedBytes = base64 => Uint8Array.from(atob(base64), character => character.charCodeAt(0)).buffer;

/** Values that hold no others, by the name of the one member that stands for each. @type {Record<string, (saved: any) => unknown>} */
const SAVED_LEAVES = {
  v: word => word === 'undefined' ? undefined : word === 'null' ? null : Number(word),
  d: date => new Date(date ?? NaN),
  bi: BigInt,
  r: ({ p, f }) => new RegExp(p, f),
  e: ({ n, m, s }) => Object.assign(new Error(m), { name: n, stack: s }),
  ta: ({ k, b }) => new SAVED_ARRAYS[k](savedBytes(b)),
  ab: ({ b }) => savedBytes(b),
};

/**
 * Gives a collection in its present form, a list that begins with its kind. Older files have {a: […]} and {o: [{k, v}]}.
 * @param {any} saved
 * @returns {any[] | undefined}
 */
function savedCollection(saved) {
  if (Array.isArray(saved)) return saved;
  if (saved.a) return ['a', ...saved.a];
  return saved.o && ['o', ...saved.o.flatMap((/** @type {{k: string, v: any}} */ { k, v }) => [k, v])];
}

/**
 * @param {any} saved a value that JSON could not hold as it was
 * @param {object[]} collections those met so far, which {ref} counts from 1
 * @returns {any}
 */
function revive(saved, collections = []) {
  if (typeof saved !== 'object' || saved === null) return saved;
  if ('ref' in saved) return collections[saved.ref - 1];
  const leaf = Object.keys(SAVED_LEAVES).find(name => name in saved);
  if (leaf) return SAVED_LEAVES[leaf](saved[leaf]);

  const [kind, ...members] = savedCollection(saved) ?? [Object.keys(saved)[0]];
  /** @type {any} */
  const whole = new Map(Object.entries({ a: [], o: {}, m: new Map(), s: new Set() })).get(kind);
  if (!whole) throw new Error(`a value is of the unknown kind ${JSON.stringify(kind)}`);
  collections[(saved.id ?? collections.length + 1) - 1] = whole;
  const values = members.map(member => revive(member, collections));
  for (const [i, value] of values.entries()) {
    if (kind === 'a') whole.push(value);
    else if (kind === 's') whole.add(value);
    else if (i % 2 === 0) continue;
    else if (kind === 'm') whole.set(values[i - 1], value);
    else Object.defineProperty(whole, values[i - 1], { value, enumerable: true });
  }
  return whole;
}

/**
 * @param {IDBDatabase} database which is being made
 * @param {SavedStore} saved
 */
function restoreStore(database, saved) {
  const store = database.createObjectStore(saved.name, { keyPath: saved.keyPathArray ?? saved.keyPath, autoIncrement: saved.autoIncrement });
  for (const index of saved.indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const record of saved.records ?? []) {
    store.add('value' in record ? record.value : revive(record.valueEncoded), 'key' in record ? record.key : revive(record.keyEncoded));
  }
}

/**
 * @param {SavedDatabase} saved
 * @returns {Promise<void>} settles once it is all stored
 */
const restoreDatabase = saved => new Promise((resolve, reject) => {
  const opening = indexedDB.open(saved.name, saved.version);
  opening.onupgradeneeded = () => {
    const making = /** @type {IDBTransaction} */ (opening.transaction);
    making.onabort = () => reject(making.error);
    try {
      for (const store of saved.stores ?? []) restoreStore(opening.result, store);
    } catch (error) {
      reject(error);
    }
  };
  opening.onerror = () => reject(opening.error);
  opening.onsuccess = () => resolve(opening.result.close());
});

/**
 * @param {SavedDatabase[]} databases
 * @returns {Promise<string>} what went wrong, if anything
 */
async function restoreDatabases(databases) {
  for (const saved of databases) {
    const fault = await restoreDatabase(saved).then(() => '', error => `in ${JSON.stringify(saved.name)}, ${error.message.replace(/\.$/, '')}`);
    if (fault) return fault;
  }
  return '';
}
