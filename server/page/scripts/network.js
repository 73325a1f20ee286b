// Requests that would hold page time still for ever: answers that nobody reads, and polls that never pause.

/** Requests in a row, each after an answer and with no time passing, are a poll: this many to one address, */
const MAX_REPEATS = 20;
/** or this many to one origin, as when a cursor is in the path. Fewer may be files that are loaded one by one. */
const MAX_CHAIN_TO_ORIGIN = 200;
/** The folder that so many requests in a row have in common is the poll's. */
const TELLING_REQUESTS = 4;
const POLL_EVERY_MS = 100;

/** @typedef {{atMs: number, repeats: number, answered: boolean, latest: string[]}} Chain */

/** By address less its query, and by origin. @type {Map<string, Chain>} */
const requestChains = new Map();

/** Addresses that are polled, and folders, ending in *, of which any address is. @type {Set<string>} */
const polls = new Set();

/**
 * @param {string} key
 * @param {string} address
 */
function extendChain(key, address) {
  const chain = requestChains.get(key) ?? { atMs: -1, repeats: 0, answered: false, latest: [] };
  requestChains.set(key, chain);
  chain.repeats = chain.atMs === pageTime() ? chain.repeats + Number(chain.answered) : 0;
  return Object.assign(chain, { atMs: pageTime(), answered: false, latest: [address, ...chain.latest].slice(0, TELLING_REQUESTS) });
}

/** @param {Chain} chain */
function declarePoll(chain) {
  const [last, ...earlier] = chain.latest;
  let shared = last;
  while (!earlier.every(address => address.startsWith(shared))) shared = shared.slice(0, -1);
  polls.add(earlier.every(address => address === last) ? last : `${shared.slice(0, shared.lastIndexOf('/') + 1)}*`);
  chain.repeats = 0;
}

/**
 * Notes a request that is about to be made.
 * @param {unknown} url
 * @returns {{polls: boolean, answered: () => void}}
 */
function noteRequest(url) {
  const parsed = URL.parse(String(url), inWorker ? location.href : document.baseURI);
  const address = parsed?.href.split('?')[0] ?? '';
  const chains = [extendChain(address, address), extendChain(`origin ${parsed?.origin}`, address)];
  if (chains[0].repeats >= MAX_REPEATS) declarePoll(chains[0]);
  if (chains[1].repeats >= MAX_CHAIN_TO_ORIGIN && parsed?.protocol.startsWith('http')) declarePoll(chains[1]);
  const poll = [...polls].find(known => known === address || (known.endsWith('*') && address.startsWith(known.slice(0, -1))));
  if (poll) tell('poll', poll);
  return { polls: !!poll, answered: () => { for (const chain of chains) chain.answered = true; } };
}

/** Chrome holds its clock until an answer has been read to the end, so we read a copy of each. @param {Response} response */
function drain(response) {
  if (response.headers.get('content-type') !== 'text/event-stream') response.clone().body?.pipeTo(new WritableStream()).catch(() => {});
  return response;
}

if (settings.virtual) {
  const later = setTimeout;
  wrapMethod(realm, 'fetch', (original, receiver, args) => {
    const { polls, answered } = noteRequest(args[0]?.url ?? args[0]);
    const send = () => Reflect.apply(original, receiver, args);
    return (polls ? new Promise(resolve => later(resolve, POLL_EVERY_MS)).then(send) : send()).then(drain).finally(answered);
  });

  /** The addresses of asynchronous requests. @type {WeakMap<XMLHttpRequest, unknown>} */
  const opened = new WeakMap();
  wrapMethod(realm.XMLHttpRequest?.prototype, 'open', (original, request, args) => {
    if (args.length < 3 || args[2]) opened.set(request, args[1]);
    else opened.delete(request);
    return Reflect.apply(original, request, args);
  });
  wrapMethod(realm.XMLHttpRequest?.prototype, 'send', (original, request, args) => {
    const send = () => Reflect.apply(original, request, args);
    if (!opened.has(request)) return send();
    const { polls, answered } = noteRequest(opened.get(request));
    overhear(request, 'readystatechange', answered);
    return polls ? void later(() => request.readyState === request.OPENED && send(), POLL_EVERY_MS) : send();
  });
}
