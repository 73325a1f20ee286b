// What the scripts of this folder find around them. script.go joins them, in its order, inside one function.

declare const settings: {
  /** Whether the page runs on virtual time. */
  virtual: boolean;
  /** The date at page time 0, in ms. 0 leaves the real date. */
  epochMs: number;
  /** In a worker, the page time at which it starts. */
  startMs: number;
  refreshHz: number;
  scale: number;
  seed: number;
  css: string;
  hide: string[];
  /** Whether the main document is painted beyond its viewport. */
  unclipped: boolean;
  /** Whether scripts' questions about the layout are noted. See size.js. */
  watchesSize: boolean;
  /** Whether what the page plays is told to the service. */
  recordsSound: boolean;
  /** How long an AudioContext can run. */
  audioSeconds: number;
};

/** The toolkit, in every frame. Other packages' scripts use it too. */
declare const __vernier: typeof toolkit;

/** A rectangle in CSS px. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}
