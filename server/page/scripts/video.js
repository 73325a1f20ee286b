// Video and audio elements on page time. Each really plays, at a rate of 0, so that its state and events stay the
// browser's own. We keep the position that it would have reached, and seek there before a picture.

/**
 * @typedef {object} Playhead
 * @property {number} seconds its position at sinceMs
 * @property {number} sinceMs page time
 * @property {boolean} running
 * @property {number} startedMs when it last began to run
 * @property {number} [askedMs] when it was last told to play with nothing loaded
 * @property {number} rate the playbackRate that the page believes in
 * @property {number} shown the position last sought
 * @property {boolean} ourSeek the seek under way is ours, and the page must not hear of it
 * @property {number} updatedMs when it last sent timeupdate
 * @property {boolean} [onScreen] at the last picture
 * @property {number} [earliestFrame] the time of the earliest frame that it has shown
 */

/** @type {Map<HTMLMediaElement, Playhead>} */
const playheads = new Map();
const TIMEUPDATE_EVERY_MS = 250;

/** Lands a seek inside a frame, not on the edge between two. */
const INTO_FRAME_S = 0.0005;

/** The end of a media request can put Chrome's clock ahead of the instant at which we hold the page. */
let heldInstant = { atMs: 0, chromeMs: 0 };
const mediaTime = () => pageTime() === heldInstant.chromeMs ? heldInstant.atMs : pageTime();

const mediaPrototype = settings.virtual ? HTMLMediaElement.prototype : undefined;

const nativePosition = wrapAccessor(mediaPrototype, 'currentTime', native => ({
  get: media => playheadOf(media)?.seconds ?? native.get(media),
  set(media, seconds) {
    native.set(media, seconds);
    Object.assign(playheadOf(media) ?? {}, { seconds: native.get(media), shown: native.get(media), ourSeek: false });
    playheadOf(media);
    tell('work');
  },
}));

const nativeRates = ['playbackRate', 'defaultPlaybackRate'].map(name => wrapAccessor(mediaPrototype, name, native => ({
  get: media => playheadOf(media)?.rate ?? native.get(media),
  set(media, rate) {
    Object.assign(playheadOf(media) ?? {}, { rate: Number(rate) });
    playheadOf(media);
  },
})));

// What these do to the sound counts from the very ms.
for (const name of ['volume', 'muted', 'loop', 'preservesPitch']) {
  wrapAccessor(mediaPrototype, name, native => ({
    set(media, value) {
      if (playheads.has(media)) playheadOf(media);
      native.set(media, value);
      if (playheads.has(media)) playheadOf(media);
    },
  }));
}

/** Loading takes no page time, but its end can be heard of this much later. */
const LOADING_HEARD_WITHIN_MS = 50;

/**
 * An element's playhead, brought up to now. A live stream has none.
 * @param {HTMLMediaElement} media
 */
function playheadOf(media) {
  if (media.srcObject instanceof MediaStream) {
    tellUncontrolled('a live MediaStream');
    if (!media.muted && media.srcObject.getAudioTracks().length) tellUnrecorded('a MediaStream');
    return undefined;
  }
  const now = mediaTime();
  let head = playheads.get(media);
  if (!head) {
    head = { seconds: 0, sinceMs: now, running: false, startedMs: now, rate: 1, shown: nativePosition.get(media), ourSeek: false, updatedMs: now };
    playheads.set(media, head);
    for (const rate of nativeRates) rate.set(media, 0);
    watchMedia(media);
    tell('work');
  }
  const runs = !media.paused && media.readyState > media.HAVE_NOTHING;
  if (runs && !head.running && head.askedMs !== undefined && now - head.askedMs <= LOADING_HEARD_WITHIN_MS) {
    Object.assign(head, { running: true, sinceMs: head.askedMs, startedMs: head.askedMs, askedMs: undefined });
    hearElement(media, head);
  }
  if (head.running) head.seconds += (Math.max(now, head.startedMs) - head.sinceMs) / 1000 * head.rate;
  if (head.seconds >= media.duration) head.seconds = media.loop ? head.seconds % media.duration : media.duration;
  head.sinceMs = now;
  head.startedMs = head.running ? Math.min(head.startedMs, now) : now;
  head.running = runs;
  hearElement(media, head);
  return head;
}

/** @param {Event} event */
function onMediaEvent(event) {
  const media = event.target;
  const head = media instanceof HTMLMediaElement && playheadOf(media);
  if (!head || !event.isTrusted) return;
  tell('work');
  if (event.type === 'loadstart' && media.autoplay) head.askedMs = head.sinceMs;
  if (event.type === 'emptied') Object.assign(head, { seconds: 0, shown: 0, ourSeek: false });
  if (event.type === 'ratechange' || (head.ourSeek && SEEK_EVENTS.includes(event.type))) event.stopImmediatePropagation();
}

const SEEK_EVENTS = ['seeking', 'seeked', 'timeupdate', 'waiting', 'canplay', 'canplaythrough', 'playing'];

/** @param {EventTarget} target an element, or a root above some */
function watchMedia(target) {
  for (const type of ['loadstart', 'loadedmetadata', 'loadeddata', 'emptied', 'play', 'pause', 'ratechange', ...SEEK_EVENTS]) {
    overhear(target, type, onMediaEvent);
  }
}

/**
 * Moves playheads on.
 * @param {boolean} shows a picture follows, so each must be at its frame
 */
function tickMedia(shows) {
  for (const media of playheads.keys()) {
    const head = playheadOf(media);
    if (!head || media.readyState === media.HAVE_NOTHING) continue;
    const ends = head.seconds >= media.duration;
    if (head.shown !== head.seconds && (ends || (shows && media instanceof HTMLVideoElement))) {
      Object.assign(head, { shown: head.seconds, ourSeek: true });
      nativePosition.set(media, ends ? media.duration : head.seconds + INTO_FRAME_S);
    }
    if (head.running && (ends || head.sinceMs - head.updatedMs >= TIMEUPDATE_EVERY_MS)) {
      head.updatedMs = head.sinceMs;
      media.dispatchEvent(new Event('timeupdate'));
    }
  }
}

/** The videos that have come into view since the last picture. @type {HTMLMediaElement[]} */
let newcomers = [];

/**
 * Whether any video has come into view. Its frames reach the compositor some time after it does.
 * @param {Box} area of this frame's viewport, or beyond it, that pictures show
 */
function findNewcomers(area) {
  newcomers = [];
  for (const [media, head] of playheads) {
    const seen = showsFrames(media) && isShown(media) && media.checkVisibility({ opacityProperty: true }) && overlapOf(boxOf(media), area);
    const unclipped = seen && clipByScrollers(media, seen, { moves: false, pastViewport: true });
    const onScreen = !!unclipped && unclipped.width > 0 && unclipped.height > 0;
    noteWrongFrame(media, head);
    if (onScreen && !head.onScreen) newcomers.push(media);
    head.onScreen = onScreen;
  }
  return newcomers.length > 0;
}

/**
 * A seek in some files finds a keyframe that should show later. Only the first frame may be later than the playhead.
 * @param {HTMLMediaElement} media
 * @param {Playhead} head
 */
function noteWrongFrame(media, head) {
  const frameSeconds = media instanceof HTMLVideoElement ? frameTimeOf(media) : undefined;
  if (frameSeconds === undefined) return;
  head.earliestFrame = Math.min(head.earliestFrame ?? Infinity, frameSeconds);
  if (frameSeconds > Math.max(head.seconds + 2 * INTO_FRAME_S, head.earliestFrame)) {
    tellUnplayable(media.currentSrc, 'shows some frames too early, as seeking in it is not exact; upload it, or copy it with ffmpeg -c copy');
  }
}

/** @param {HTMLMediaElement} media */
function showsFrames(media) {
  if (!(media instanceof HTMLVideoElement) || !videosMet.get(media)?.decoded || media.error) return false;
  return !media.poster || !media.paused || media.currentTime > 0;
}

/** Has each newcomer decode its frame again, so that the compositor must report a change once it has it. */
function resendNewcomers() {
  for (const media of newcomers) Object.assign(playheadOf(media) ?? {}, { shown: NaN });
  tickMedia(true);
}

/** Whether any element is still loading or seeking. */
function mediaBusy() {
  return !abandonedWork.has('a media element') && [...playheads.keys()].some(media => {
    if (media.error || !media.currentSrc || media.networkState === media.NETWORK_NO_SOURCE) return false;
    const plays = !media.paused || (media.autoplay && !media.played.length);
    const needs = plays && !media.ended ? media.HAVE_FUTURE_DATA : media.preload === 'none' ? media.HAVE_NOTHING : media.HAVE_METADATA;
    return media.seeking || media.readyState < needs;
  });
}

if (settings.virtual) {
  watchMedia(self);
  rootWatchers.push(root => {
    watchMedia(root);
    for (const media of root.querySelectorAll('video, audio')) playheadOf(/** @type {HTMLMediaElement} */ (media));
  });
  watchConstructor('Audio', playheadOf);
  for (const method of ['play', 'pause', 'load']) {
    wrapMethod(mediaPrototype, method, (original, media, args) => {
      const head = playheadOf(media);
      if (head && method === 'play' && media.ended) Object.assign(head, { seconds: 0, shown: 0 });
      if (head && method !== 'load') head.askedMs = method === 'play' && media.readyState === media.HAVE_NOTHING ? head.sinceMs : undefined;
      const result = Reflect.apply(original, media, args);
      playheadOf(media);
      return result;
    });
  }
}
