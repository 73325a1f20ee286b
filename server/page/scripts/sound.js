// What a document plays, told to the service so that it can mix a film's sound. A voice is a media element or an audio context.

/**
 * What a voice plays from a page time on. voiceChange in sound.go reads it.
 * @typedef {object} Play
 * @property {string} address of the file, or '' for silence
 * @property {number} atMs page time
 * @property {number} seconds its position in the file then
 * @property {number} speed
 * @property {boolean} keepsPitch
 * @property {number} loopSeconds the length at which it starts again, or 0
 * @property {number} volume
 */

/** @type {Play} */
const SILENCE = { address: '', atMs: 0, seconds: 0, speed: 1, keepsPitch: false, loopSeconds: 0, volume: 1 };

/** Positions nearer than this are the same, and differ by rounding. */
const SAME_POSITION_S = 0.0002;

/** @type {Map<object, {id: number, play: Play}>} */
const voices = new Map();
let soundTold = false;

/** Says once that the document makes a sound, which a film without page_audio has a note on. */
function tellSounded() {
  if (!soundTold) tell('sounded');
  soundTold = true;
}

/**
 * Whether one play is another carried on, at whatever volume.
 * @param {Play} earlier
 * @param {Play} later
 */
function carriesOn(earlier, later) {
  if (!earlier.address || !later.address) return earlier.address === later.address;
  const drift = Math.abs(earlier.seconds + (later.atMs - earlier.atMs) / 1000 * earlier.speed - later.seconds);
  const lap = later.loopSeconds || Infinity;
  return earlier.address === later.address && earlier.speed === later.speed && earlier.keepsPitch === later.keepsPitch &&
    earlier.loopSeconds === later.loopSeconds && Math.min(drift % lap, lap - drift % lap) < SAME_POSITION_S;
}

/**
 * @param {object} voice
 * @param {Play} play
 */
function recordPlay(voice, play) {
  const known = voices.get(voice) ?? { id: voices.size, play: SILENCE };
  const continues = carriesOn(known.play, play);
  if (!settings.recordsSound || (continues && (!play.address || known.play.volume === play.volume))) return;
  voices.set(voice, { id: known.id, play });
  tell('play', JSON.stringify({ ...play, voice: known.id, continues }));
}

/**
 * Adds to a file that exists only in the page.
 * @param {string} address
 * @param {Uint8Array} bytes
 */
function sendSoundBytes(address, bytes) {
  const MOST = 1 << 20;
  for (let at = 0; at < bytes.length; at += MOST) tell('sound-bytes', `${/** @type {any} */ (bytes.subarray(at, at + MOST)).toBase64()} ${address}`);
}

/** The blobs behind object URLs. A page may revoke one as soon as its element has it. @type {Map<string, Blob>} */
const blobsByAddress = new Map();

/** The addresses under which the service knows the files of data and object URLs. @type {Map<string, string>} */
const sentFiles = new Map();

const nativeFetch = fetch;

/** @param {string} address */
async function fetchSound(address) {
  const end = beginWork('a sound');
  try {
    const base64 = /^data:[^,]*;base64,/.exec(address); // a page's policy may forbid fetching what it may play
    if (base64) return /** @type {ArrayBuffer} */ (realm.Uint8Array.fromBase64(decodeURIComponent(address.slice(base64[0].length))).buffer);
    return await (blobsByAddress.get(address) ?? await nativeFetch(address)).arrayBuffer();
  } finally {
    end();
  }
}

/**
 * The address at which the service finds an element's file. It fetches those on the network itself.
 * @param {string} address
 */
function publishFile(address) {
  if (!settings.recordsSound || /^https?:/.test(address)) return address;
  if (!sentFiles.has(address)) {
    const name = `page:${sentFiles.size}`;
    sentFiles.set(address, name);
    fetchSound(address).then(bytes => sendSoundBytes(name, new Uint8Array(bytes)), () => tellUnrecorded('a MediaSource'));
  }
  return /** @type {string} */ (sentFiles.get(address));
}

/** @param {string} what makes a sound that no film can have */
function tellUnrecorded(what) {
  tellUncontrolled(`the sound of ${what}`);
  if (settings.recordsSound) tell('note', `the sound of ${what} cannot be recorded, and is not in the video`);
}

/** Where elements play that have been given to an audio context. @type {WeakMap<HTMLMediaElement, (play: Play) => void>} */
const reroutedElements = new WeakMap();

/**
 * Tells what an element plays as its playhead stands.
 * @param {HTMLMediaElement} media
 * @param {Playhead} head
 */
function hearElement(media, head) {
  const sounds = head.running && head.rate > 0 && !media.muted && !media.error && head.seconds < media.duration;
  const play = {
    address: sounds ? media.currentSrc : '', atMs: head.sinceMs, seconds: head.seconds, speed: head.rate, keepsPitch: media.preservesPitch,
    loopSeconds: media.loop && media.duration < Infinity ? media.duration : 0, volume: media.volume,
  };
  const reroute = reroutedElements.get(media);
  if (reroute) reroute(play);
  else if (sounds && media.volume > 0 && /** @type {any} */ (media).webkitAudioDecodedByteCount > 0) tellSounded();
  recordPlay(media, { ...play, address: sounds && !reroute ? publishFile(play.address) : '' });
}

if (settings.virtual) {
  wrapMethod(URL, 'createObjectURL', (original, receiver, args) => {
    const address = Reflect.apply(original, receiver, args);
    if (settings.recordsSound && args[0] instanceof Blob && !/^(image|text)\//.test(args[0].type)) blobsByAddress.set(address, args[0]);
    return address;
  });
  wrapMethod(realm.SpeechSynthesis?.prototype, 'speak', (original, receiver, args) => {
    tellUnrecorded('speech synthesis');
    return Reflect.apply(original, receiver, args);
  });
}
