// Videos that have no frame to show, yet or ever. The compositor waits without limit for the frame of a video in view,
// and the whole page's frame with it, so such a video's picture is kept outside its box until it has one.

/** Every video met so far. `parking` keeps its picture away. @type {Map<HTMLVideoElement, {decoded: boolean, parking?: Animation}>} */
const videosMet = new Map();

/**
 * The time in seconds of the frame that a video holds, unless it has none or it is from another origin.
 * @param {HTMLVideoElement} video
 */
function frameTimeOf(video) {
  try {
    const frame = new VideoFrame(video);
    frame.close();
    return frame.timestamp / 1e6;
  } catch {
    return undefined;
  }
}

/**
 * readyState alone does not tell: a video that has preloaded only its metadata claims to have all its data.
 * @param {HTMLVideoElement} video
 */
function hasDecodedFrame(video) {
  const hasDecoded = video.readyState >= video.HAVE_CURRENT_DATA && !video.error && video.getVideoPlaybackQuality().totalVideoFrames > 0;
  return hasDecoded || frameTimeOf(video) !== undefined;
}

/** @param {HTMLVideoElement} video */
function guardVideo(video) {
  let state = videosMet.get(video);
  if (!state) {
    videosMet.set(video, state = { decoded: false });
    watchDecoding(video);
  }
  state.decoded ||= hasDecodedFrame(video);
  const parks = !state.decoded && !video.poster && !(video.srcObject instanceof MediaStream);
  if (parks === !!state.parking) return;
  state.parking?.cancel();
  state.parking = parks ? holdStyle(video, { objectPosition: '-99999px 0' }) : undefined;
  if (parks) askForFrame(video);
}

/**
 * Asking has the browser decode a frame that it would have left until the video was in view.
 * @param {HTMLVideoElement} video
 */
function askForFrame(video) {
  if (video.readyState > video.HAVE_NOTHING) video.requestVideoFrameCallback(() => guardVideo(video));
}

/** Whether any video is about to have its first frame. */
function awaitsFirstFrame() {
  for (const video of videosMet.keys()) guardVideo(video);
  return [...videosMet].some(([video, { parking }]) => parking && video.videoWidth > 0 && !video.error);
}

/**
 * @param {string} address
 * @param {string} fault
 */
function tellUnplayable(address, fault) {
  if (address) tell('unplayable', JSON.stringify({ address, fault }));
}

/** @param {Event} event */
function onDecodingEvent({ target, type, isTrusted }) {
  if (!isTrusted) return;
  if (type === 'error' && target instanceof HTMLMediaElement) {
    tellUnplayable(target.currentSrc, `could not be loaded or decoded (${target.error?.message.split(/: [{]/)[0]})`);
  }
  // An element with sources fails only once its last has.
  if (type === 'error' && target instanceof HTMLSourceElement && !target.matches(':has(~ source)')) {
    tellUnplayable(target.src, 'could not be loaded or decoded');
  }
  if (!(target instanceof HTMLVideoElement)) return;
  if (type === 'emptied') Object.assign(videosMet.get(target) ?? {}, { decoded: false });
  guardVideo(target);
  if (type !== 'loadedmetadata' || target.srcObject) return;
  if (!target.videoWidth) tellUnplayable(target.currentSrc, 'has no picture that this browser can decode');
  else if (videosMet.get(target)?.parking) askForFrame(target);
}

/** @param {EventTarget} target a video, or a root above some */
function watchDecoding(target) {
  for (const type of ['loadstart', 'emptied', 'loadedmetadata', 'loadeddata', 'canplay', 'seeked', 'error']) overhear(target, type, onDecodingEvent);
}

/**
 * Also finds a video that has loaded before it was put into the document.
 * @param {Document | ShadowRoot} root
 */
function guardVideosOf(root) {
  const guardAll = () => {
    for (const video of root instanceof Document ? root.getElementsByTagName('video') : root.querySelectorAll('video')) {
      if (videosMet.has(video)) continue;
      guardVideo(video);
      if (settings.virtual) playheadOf(video);
    }
  };
  watchDecoding(root);
  new MutationObserver(guardAll).observe(root, { childList: true, subtree: true });
  guardAll();
}

guardVideosOf(document);
rootWatchers.push(guardVideosOf);
