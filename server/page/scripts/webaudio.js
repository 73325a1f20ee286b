// Web Audio on page time. What a page takes for an AudioContext is an OfflineAudioContext, which is rendered a step at a time.

/**
 * @typedef {object} HeldContext
 * @property {OfflineAudioContext} offline
 * @property {string} address by which the service knows its samples
 * @property {GainNode} destination what the page takes for it
 * @property {AnalyserNode[]} taps on the destination's left and right
 * @property {AudioContextState} state as the page believes it
 * @property {number} seconds its clock at sinceMs
 * @property {number} sinceMs page time
 * @property {number} liveFrom the frame at which something first could sound, or Infinity. Nothing is rendered until then.
 * @property {number} rendered frames
 * @property {boolean} busy rendering
 * @property {number} loading how many elements' files it waits for
 */

/** @type {Map<object, HeldContext>} */
const heldContexts = new Map();

/** Chrome renders in blocks of so many frames. */
const QUANTUM = 128;
/** The most frames of one step, which the taps must hold. It is enough for a tick at the usual rates. */
const TAP_FRAMES = 2048;

/** Before they are wrapped. */
const [startSource, stopSource] = [realm.AudioBufferSourceNode?.prototype.start, realm.AudioScheduledSourceNode?.prototype.stop];

/** An offline context reserves memory for its whole length. A page that makes a context for each beep gets short ones. */
const [LONG_CONTEXTS, SHORT_CONTEXT_S] = [4, 30];

const NativeOfflineContext = realm.OfflineAudioContext;
const { startRendering: startOffline, suspend: suspendOffline, resume: resumeOffline } = NativeOfflineContext?.prototype ?? {};

/** @param {HeldContext} held */
const contextSeconds = held => held.seconds + (held.state === 'running' ? Math.max(mediaTime() - held.sinceMs, 0) / 1000 : 0);

/**
 * Makes a node pass for one of a kind that an offline context lacks.
 * @param {GainNode} node
 * @param {{prototype: object}} kind
 * @param {Record<string, unknown>} fields
 */
function disguise(node, kind, fields) {
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(node, name, { value });
  return Object.setPrototypeOf(node, kind.prototype);
}

/**
 * @param {AudioContextOptions | undefined} options
 * @param {Function} kind AudioContext, or a page's class that extends it
 */
function holdContext(options, kind) {
  const sampleRate = options?.sampleRate ?? 48000;
  const seconds = heldContexts.size < LONG_CONTEXTS ? settings.audioSeconds : SHORT_CONTEXT_S;
  /** @type {OfflineAudioContext} */
  const offline = new NativeOfflineContext(1, Math.ceil(seconds * sampleRate), sampleRate);
  const destination = new GainNode(offline, { channelCount: 2, channelCountMode: 'explicit' });
  const sides = new ChannelSplitterNode(offline, { numberOfOutputs: 2 });
  const taps = [0, 1].map(() => new AnalyserNode(offline, { fftSize: TAP_FRAMES }));
  destination.connect(sides);
  taps.forEach((tap, side) => {
    sides.connect(tap, side).connect(offline.destination);
    sides.connect(offline.destination, side); // with only one listener on each side, Chrome loses the first block of either at random
  });
  /** @type {HeldContext} */
  const held = {
    offline, address: `context:${heldContexts.size}`, taps, state: 'running', seconds: 0, sinceMs: pageTime(),
    destination: disguise(destination, AudioDestinationNode, { maxChannelCount: 2, numberOfOutputs: 0 }),
    liveFrom: Infinity, rendered: 0, busy: false, loading: 0,
  };
  Object.defineProperty(offline, 'length', { value: offline.length });
  overhear(offline, 'statechange', event => event.isTrusted && event.stopImmediatePropagation());
  heldContexts.set(offline, held);
  void announceState(held);
  return Object.setPrototypeOf(offline, kind.prototype);
}

/** @param {HeldContext} held */
const announceState = held => Promise.resolve().then(() => void held.offline.dispatchEvent(new Event('statechange')));

/**
 * @param {HeldContext} held
 * @param {AudioContextState} state
 */
function changeState(held, state) {
  if (held.state === 'closed') return Promise.reject(new DOMException('The AudioContext is closed.', 'InvalidStateError'));
  if (held.state === state) return Promise.resolve();
  Object.assign(held, { seconds: contextSeconds(held), sinceMs: mediaTime(), state });
  recordContext(held);
  tell('work');
  return announceState(held);
}

/** @param {HeldContext} held */
function recordContext(held) {
  if (held.liveFrom === Infinity) return;
  const seconds = contextSeconds(held) - held.liveFrom / held.offline.sampleRate;
  recordPlay(held, { ...SILENCE, address: held.state === 'running' ? held.address : '', atMs: mediaTime(), seconds });
}

/**
 * Has a context rendered from now on.
 * @param {object} context held or not
 */
function enliven(context) {
  const held = heldContexts.get(context);
  if (!held || held.liveFrom < Infinity) return;
  held.liveFrom = Math.floor(contextSeconds(held) * held.offline.sampleRate);
  if (settings.recordsSound) sendSoundBytes(held.address, endlessWaveHeader(held.offline.sampleRate));
  recordContext(held);
  tell('work');
}

/**
 * The start of a WAV file of stereo floats that does not state its length.
 * @param {number} sampleRate
 */
function endlessWaveHeader(sampleRate) {
  const word = (/** @type {string} */ letters) => new Uint32Array(new TextEncoder().encode(letters).buffer)[0];
  const [UNSTATED, FLOATS, STEREO, FRAME_BYTES, BITS] = [-1, 3, 2, 8, 32];
  const format = [FLOATS | STEREO << 16, sampleRate, sampleRate * FRAME_BYTES, FRAME_BYTES | BITS << 16];
  return new Uint8Array(Uint32Array.of(word('RIFF'), UNSTATED, word('WAVE'), word('fmt '), 16, ...format, word('data'), UNSTATED).buffer);
}

/** @param {HeldContext} held */
const framesDue = held => held.liveFrom === Infinity ? 0 : Math.floor(contextSeconds(held) * held.offline.sampleRate / QUANTUM) * QUANTUM;

/** Whether any context must be rendered as page time passes. */
const audioRuns = () => [...heldContexts.values()].some(held => held.liveFrom < Infinity && (held.state === 'running' || held.rendered < framesDue(held)));

/** Starts to render each context up to page time, as work that it waits for. */
function tickAudio() {
  for (const held of heldContexts.values()) {
    if (held.busy || held.loading || held.rendered >= framesDue(held)) continue;
    held.busy = true;
    render(held, framesDue(held)).then(() => { held.busy = false; }, failure => giveUpContext(held, failure)).finally(beginWork('Web Audio'));
  }
}

/**
 * @param {HeldContext} held
 * @param {Error} failure
 */
function giveUpContext(held, failure) {
  Object.assign(held, { seconds: contextSeconds(held), state: 'closed', rendered: Infinity });
  recordContext(held);
  tellUncontrolled('an AudioContext that had to be stopped');
  tell('note', `an AudioContext was stopped after ${held.seconds.toFixed(0)} s, and is silent from then on: ${failure.message}`);
}

/**
 * @param {HeldContext} held
 * @param {number} until a frame at the start of a block
 */
async function render(held, until) {
  const { offline } = held;
  if (until >= offline.length) throw new Error('that is as long as it can be held');
  while (held.rendered < until) {
    const stop = Math.min(until, Math.floor(Math.max(held.rendered, held.liveFrom) / QUANTUM) * QUANTUM + TAP_FRAMES);
    tell('work'); // or a long way would look stuck
    await new Promise((stopped, failed) => {
      suspendOffline.call(offline, (stop - QUANTUM / 2) / offline.sampleRate).then(stopped, failed); // it rounds up to a block
      (held.rendered ? resumeOffline : startOffline).call(offline).catch(failed);
    });
    listen(held, stop - Math.max(held.rendered, held.liveFrom));
    held.rendered = stop;
  }
}

const tapped = [new Float32Array(TAP_FRAMES), new Float32Array(TAP_FRAMES)];
const interleaved = new Float32Array(2 * TAP_FRAMES);

/**
 * Takes the last frames that reached a context's destination.
 * @param {HeldContext} held
 * @param {number} frames
 */
function listen(held, frames) {
  if (frames <= 0 || (soundTold && !settings.recordsSound)) return;
  held.taps.forEach((tap, side) => tap.getFloatTimeDomainData(tapped[side]));
  const samples = interleaved.subarray(0, 2 * frames);
  for (let at = 0; at < samples.length; at++) samples[at] = tapped[at % 2][TAP_FRAMES - frames + (at >> 1)];
  if (!soundTold && samples.some(level => Math.abs(level) > 1e-4)) tellSounded();
  if (settings.recordsSound) sendSoundBytes(held.address, new Uint8Array(samples.buffer, 0, samples.byteLength));
}

/** The page time of the timer before which contexts should be rendered, so that what it does to them is heard on time; or 0. */
const nextAudioStopMs = () => audioRuns() && nextTimerMs() < Infinity ? nextTimerMs() : 0;

/**
 * Replaces a method of AudioContext for those that are held.
 * @param {string} name
 * @param {(held: HeldContext, ...args: any[]) => unknown} replacement
 */
function holdMethod(name, replacement) {
  wrapMethod(AudioContext.prototype, name, (original, context, args) => {
    const held = heldContexts.get(context);
    return held ? replacement(held, ...args) : Reflect.apply(original, context, args);
  });
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {(held: HeldContext) => unknown} value
 */
function holdGetter(owner, name, value) {
  wrapAccessor(owner, name, native => ({
    get(context) {
      const held = heldContexts.get(context);
      return held ? value(held) : native.get(context);
    },
  }));
}

const NativeAudioContext = realm.AudioContext;

if (settings.virtual && NativeAudioContext) {
  realm.AudioContext = AudioContext.prototype.constructor = new Proxy(AudioContext, { construct: (_target, [options], kind) => holdContext(options, kind) });
  holdGetter(BaseAudioContext.prototype, 'currentTime', contextSeconds);
  holdGetter(BaseAudioContext.prototype, 'state', held => held.state);
  holdGetter(BaseAudioContext.prototype, 'destination', held => held.destination);
  for (const [name, value] of Object.entries({ baseLatency: 0, outputLatency: 0, sinkId: '', playbackStats: undefined })) {
    holdGetter(AudioContext.prototype, name, () => value);
  }
  for (const name of ['onerror', 'onsinkchange']) wrapAccessor(AudioContext.prototype, name, () => ({ get: () => null, set() {} }));
  holdMethod('resume', held => changeState(held, 'running'));
  holdMethod('suspend', held => changeState(held, 'suspended'));
  holdMethod('close', held => changeState(held, 'closed'));
  holdMethod('setSinkId', () => Promise.resolve());
  holdMethod('getOutputTimestamp', held => ({ contextTime: contextSeconds(held), performanceTime: performance.now() }));

  // Rendering lags behind page time, so "at once" must be said as a time.
  /** @type {[object, string][]} */
  const timed = [[AudioScheduledSourceNode.prototype, 'start'], [AudioBufferSourceNode.prototype, 'start'], [AudioScheduledSourceNode.prototype, 'stop']];
  for (const [owner, name] of timed) {
    wrapMethod(owner, name, (original, node, [when = 0, ...rest]) => {
      const held = heldContexts.get(node.context);
      enliven(node.context);
      return Reflect.apply(original, node, [held && when >= 0 ? Math.max(when, contextSeconds(held)) : when, ...rest]);
    });
  }
  watchConstructor('AudioWorkletNode', node => enliven(node.context));
  wrapMethod(BaseAudioContext.prototype, 'createScriptProcessor', (original, context, args) => {
    enliven(context);
    return Reflect.apply(original, context, args);
  });
  wrapMethod(OfflineAudioContext.prototype, 'startRendering', (original, context, args) =>
    Reflect.apply(original, context, args).finally(beginWork('OfflineAudioContext.startRendering')));
}
