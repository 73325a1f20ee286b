// The nodes that only a live AudioContext has, for one that is held: media elements and streams.

/**
 * An element as a node. Its file is decoded whole, and played by one buffer source after another as its playhead says.
 * @param {HeldContext} held
 * @param {HTMLMediaElement} media
 */
function elementSource(held, media) {
  if (!(media instanceof HTMLMediaElement)) throw new TypeError("parameter 1 is not of type 'HTMLMediaElement'.");
  if (reroutedElements.has(media)) throw new DOMException('The element is already connected to a MediaElementAudioSourceNode.', 'InvalidStateError');
  const { offline } = held;
  const node = new GainNode(offline);
  const { gain } = node;
  /** @type {{address: string, decoded?: Promise<AudioBuffer | undefined>}} */
  let file = { address: '' };
  /** @type {AudioBufferSourceNode | undefined} */
  let sounding;
  let [last, changes] = [SILENCE, Promise.resolve()];

  /** @param {string} address */
  const decode = address => fetchSound(address).then(bytes => offline.decodeAudioData(bytes)).catch(() => {
    tellUnrecorded('an element whose file Web Audio could not read');
    return undefined;
  });

  /**
   * @param {Play} play
   * @param {number} seconds the context's time of it
   */
  async function start(play, seconds) {
    if (play.address && play.address !== file.address) file = { address: play.address, decoded: decode(play.address) };
    const buffer = play.address ? await file.decoded : undefined;
    if (sounding) stopSource.call(sounding, seconds);
    sounding = buffer && new AudioBufferSourceNode(offline, { buffer, loop: play.loopSeconds > 0, playbackRate: play.speed });
    if (!sounding) return;
    sounding.connect(node);
    startSource.call(sounding, seconds, play.seconds);
  }

  reroutedElements.set(media, play => {
    const seconds = Math.max(0, contextSeconds(held) + (play.atMs - mediaTime()) / 1000);
    if (play.volume !== last.volume) gain.setValueAtTime(play.volume, seconds);
    if (!carriesOn(last, play)) {
      held.loading++;
      changes = changes.then(() => start(play, seconds)).finally(() => held.loading--).finally(beginWork('Web Audio'));
    }
    last = play;
  });
  enliven(offline);
  playheadOf(media);
  return disguise(node, MediaElementAudioSourceNode, { mediaElement: media, numberOfInputs: 0 });
}

/**
 * @param {HeldContext} held
 * @param {MediaStream} mediaStream
 */
function streamSource(held, mediaStream) {
  tellUnrecorded('a MediaStream');
  return disguise(new GainNode(held.offline), MediaStreamAudioSourceNode, { mediaStream, numberOfInputs: 0 });
}

/**
 * Its stream runs by the wall clock, and is silent.
 * @param {HeldContext} held
 */
function streamDestination(held) {
  tellUnrecorded('a MediaStream');
  const { stream } = new NativeStreamDestination(new NativeAudioContext());
  return disguise(new GainNode(held.offline), MediaStreamAudioDestinationNode, { stream, numberOfOutputs: 0 });
}

const NativeStreamDestination = realm.MediaStreamAudioDestinationNode;

if (settings.virtual && NativeAudioContext) {
  /** @type {[string, string, string, (held: HeldContext, from: any) => AudioNode][]} */
  const makers = [
    ['MediaElementAudioSourceNode', 'createMediaElementSource', 'mediaElement', elementSource],
    ['MediaStreamAudioSourceNode', 'createMediaStreamSource', 'mediaStream', streamSource],
    ['MediaStreamAudioDestinationNode', 'createMediaStreamDestination', '', streamDestination],
  ];
  for (const [kind, method, option, make] of makers) {
    holdMethod(method, make);
    realm[kind] = new Proxy(realm[kind], {
      construct(target, args, subclass) {
        const held = heldContexts.get(args[0]);
        return held ? make(held, args[1]?.[option]) : Reflect.construct(target, args, subclass);
      },
    });
  }
}
