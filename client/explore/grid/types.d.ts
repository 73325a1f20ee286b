// The twin of settings in grid.go. The scripts share one scope, in the order in which grid.go joins them.
declare const settings: {
  seed: number;
  pressAtMS: number;
  parts: ({ base: string; files: string[] } | null)[];
};

// What the grid uses of the toolkit that the service puts in every document.
declare const __vernier: {
  controlElements(): Element[];
  describeControls(within: Element): { kind: string; disabled: boolean; leaves: boolean }[];
  encloses(outer: Element, inner: Element): boolean;
};

interface Reach {
  from: number;
  to: number;
  kind: 'selector' | 'query' | 'keyframes' | 'global' | 'id';
  name: string;
}

interface ErrorConstructor {
  stackTraceLimit: number;
}
