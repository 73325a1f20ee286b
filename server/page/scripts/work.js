// Work that the browser does off the page's thread, in real time. Page time waits for it.

/** @typedef {{name: string, needsFrame: boolean}} Work */

/** @type {Set<Work>} */
const openWork = new Set();

/** Kinds of work that once outlasted our patience, and are not waited for again. @type {Set<string>} */
const abandonedWork = new Set();

/** @type {(() => void)[]} */
let onWorkDone = [];

/**
 * @param {string} name
 * @param {boolean} [needsFrame] it ends only once a frame is drawn
 * @returns {() => void} ends it
 */
function beginWork(name, needsFrame = false) {
  const work = { name, needsFrame };
  if (!abandonedWork.has(name)) {
    if (!openWork.size) tell('work');
    openWork.add(work);
  }
  return () => {
    if (!openWork.delete(work)) return;
    tell('work'); // at every end, or work that overlaps would look stuck
    if (openWork.size) return;
    for (const resume of onWorkDone.splice(0)) resume();
  };
}

function abandonWork() {
  for (const { name } of openWork) abandonedWork.add(name);
  openWork.clear();
}

/** Classes and namespaces, with those of their methods whose promises the browser settles in real time. */
const PROMISED_WORK = {
  AudioDecoder: 'isConfigSupported',
  AudioEncoder: 'isConfigSupported',
  BaseAudioContext: 'decodeAudioData',
  Blob: 'text arrayBuffer bytes',
  Cache: 'match matchAll put delete keys add addAll',
  CacheStorage: 'open match has delete keys',
  Clipboard: 'read readText write writeText',
  CookieStore: 'get getAll set delete',
  FileSystemDirectoryHandle: 'getFileHandle getDirectoryHandle removeEntry',
  FileSystemFileHandle: 'getFile createWritable',
  FileSystemWritableFileStream: 'write seek truncate close',
  FontFace: 'load',
  FontFaceSet: 'load',
  GPU: 'requestAdapter',
  GPUAdapter: 'requestDevice',
  GPUBuffer: 'mapAsync',
  GPUDevice: 'createRenderPipelineAsync createComputePipelineAsync popErrorScope',
  GPUQueue: 'onSubmittedWorkDone',
  GPUShaderModule: 'getCompilationInfo',
  HTMLImageElement: 'decode',
  IDBFactory: 'databases',
  ImageDecoder: 'decode',
  LockManager: 'query',
  MediaCapabilities: 'decodingInfo encodingInfo',
  MediaDevices: 'enumerateDevices getUserMedia',
  Navigator: 'getBattery requestMediaKeySystemAccess',
  NavigatorUAData: 'getHighEntropyValues',
  Notification: 'requestPermission',
  OffscreenCanvas: 'convertToBlob',
  Permissions: 'query',
  PublicKeyCredential: 'isUserVerifyingPlatformAuthenticatorAvailable isConditionalMediationAvailable',
  Response: 'text json arrayBuffer bytes blob formData',
  ServiceWorkerContainer: 'register getRegistration getRegistrations',
  ServiceWorkerRegistration: 'update unregister',
  StorageManager: 'estimate getDirectory persist persisted',
  SubtleCrypto: 'digest encrypt decrypt sign verify generateKey importKey exportKey deriveKey deriveBits wrapKey unwrapKey',
  VideoDecoder: 'isConfigSupported',
  VideoEncoder: 'isConfigSupported',
  WakeLock: 'request',
  WebAssembly: 'compile instantiate compileStreaming instantiateStreaming',
  Worklet: 'addModule',
  XRSystem: 'isSessionSupported',
  self: 'createImageBitmap',
};

function watchPromises() {
  for (const [owner, methods] of Object.entries(PROMISED_WORK)) {
    for (const method of methods.split(' ')) {
      const holder = realm[owner]?.prototype?.[method] ? realm[owner].prototype : realm[owner];
      wrapMethod(holder, method, (original, receiver, args) =>
        Reflect.apply(original, receiver, args).finally(beginWork(`${owner}.${method}`, owner === 'HTMLImageElement')));
    }
  }
}

/**
 * Waits for what a method returns (or, if that is nothing, its receiver) to send one of some events.
 * @param {string} owner
 * @param {string} methods
 * @param {string} endings
 */
function watchEvents(owner, methods, endings) {
  for (const method of methods.split(' ')) {
    wrapMethod(realm[owner]?.prototype, method, (original, receiver, args) => {
      const result = Reflect.apply(original, receiver, args);
      const end = beginWork(owner.startsWith('IDB') ? 'IndexedDB' : owner);
      for (const type of endings.split(' ')) overhear(/** @type {EventTarget} */ (result ?? receiver), type, end);
      return result;
    });
  }
}

/** The page itself may hold a lock for any time, so we wait only for a round trip: a free lock is granted within one. */
function watchLocks() {
  const query = realm.LockManager?.prototype.query;
  wrapMethod(realm.LockManager?.prototype, 'request', (original, locks, args) => {
    const roundTrip = () => void query.call(locks).catch(() => {});
    const released = Reflect.apply(original, locks, args);
    roundTrip();
    return released.finally(roundTrip);
  });
}

/** Each chunk of a blob comes from another process. */
function watchBlobStreams() {
  wrapMethod(Blob.prototype, 'stream', (original, blob, args) => {
    const chunks = Reflect.apply(original, blob, args).getReader();
    return new ReadableStream({
      type: 'bytes',
      async pull(stream) {
        const { done, value } = await chunks.read().finally(beginWork('Blob.stream'));
        if (!done) return stream.enqueue(value);
        stream.close();
        stream.byobRequest?.respond(0);
      },
      cancel: reason => chunks.cancel(reason),
    });
  });
}

/** A message through a port arrives a moment later, by the real clock. Schedulers such as React's send chains of them. */
function watchPorts() {
  const MAX_CHAIN = 500;
  let [sent, sentAtMs] = [0, 0];
  wrapMethod(MessagePort.prototype, 'postMessage', (original, port, args) => {
    if (pageTime() !== sentAtMs && sent < MAX_CHAIN) [sent, sentAtMs] = [0, pageTime()];
    if (++sent < MAX_CHAIN) tell('work');
    else tellUncontrolled('time-sliced work (messages without pause)');
    return Reflect.apply(original, port, args);
  });
}

if (settings.virtual) {
  if (!inWorker) watchPorts();
  watchPromises();
  watchLocks();
  watchBlobStreams();
  watchEvents('IDBFactory', 'open deleteDatabase', 'success error blocked');
  watchEvents('IDBDatabase', 'transaction', 'complete abort');
  watchEvents('FileReader', 'readAsText readAsDataURL readAsArrayBuffer readAsBinaryString', 'loadend');
  wrapMethod(realm.HTMLCanvasElement?.prototype, 'toBlob', (_original, canvas, [callback, type, quality]) => {
    // Chrome encodes in idle time, of which a held clock has none.
    const [head, base64] = canvas.toDataURL(type, quality).split(',');
    const bytes = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
    setTimeout(callback, 0, bytes.length ? new Blob([bytes], { type: head.slice('data:'.length, -';base64'.length) }) : null);
  });
}

// A page is not to blame for graphics that this browser cannot give it.
for (const owner of ['HTMLCanvasElement', 'OffscreenCanvas']) {
  /** @type {WeakSet<object>} */
  const served = new WeakSet();
  wrapMethod(realm[owner]?.prototype, 'getContext', (original, canvas, args) => {
    const context = Reflect.apply(original, canvas, args);
    if (context) served.add(canvas);
    else if (/^(webgl2?|webgpu)$/.test(args[0]) && !served.has(canvas)) tell('note', `the page asked for ${args[0]}, which this browser could not give it`);
    return context;
  });
}
wrapMethod(realm.GPU?.prototype, 'requestAdapter', async (original, receiver, args) => {
  const adapter = await Reflect.apply(original, receiver, args);
  if (!adapter) tell('note', 'the page asked for webgpu, which this browser could not give it');
  return adapter;
});
