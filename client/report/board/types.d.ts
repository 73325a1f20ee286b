// Twins of the types in view.go, notices.go, detail.go, board.go, live.go and screenshots.go.

type Stage = 'approved' | 'failing' | 'unproven';
type State = 'pass' | 'fail' | 'no_verdict' | 'not_applicable' | 'stale' | 'not_run' | 'waived';
type Child = Node | string | false | null | undefined | Child[];

interface Contents {
  view: View | null;
  live: boolean;
  trouble?: string;
  token?: string;
  written?: string;
  details?: Record<string, Record<string, Detail>>;
  pictures?: Record<string, string>;
}

interface View {
  project: string;
  stage: Stage;
  subjects: number;
  stages: Record<Stage, number>;
  cells: Record<State, number>;
  renderer: string;
  columns?: string[];
  rows: Row[];
  notices?: { state: State; message: string; remedy?: string }[];
  accepted?: { change: string; reason: string; by: string; on: string; subjects: string[] }[];
  sections?: { id: string; title: string; data: unknown }[];
}

interface Row {
  id: string;
  stage: Stage;
  why?: string;
  source: string;
  because?: string;
  thumbnail?: string;
  elsewhere?: boolean;
  command: string;
  needs?: Record<string, string>;
  reviews?: Review[];
  cells: Record<string, Cell>;
}

interface Cell {
  state: State;
  why: string;
  caption?: string;
  at?: number;
  unexamined?: string;
  elsewhere?: boolean;
  lapsed?: boolean;
  findings?: string[];
  changes?: { what: string; text: string; commit?: string }[];
  flake?: { attempts: number; failures: number; flaky: boolean };
}

interface Review {
  kind: string;
  verdict: 'accept' | 'object';
  by: string;
  model?: boolean;
  reason: string;
  at: string;
  current: boolean;
  why?: string;
}

interface Where { state?: string; stage?: string; at_ms?: number; selector?: string }

interface Reading {
  rule: string;
  verdict: State | 'skipped';
  measured?: number;
  min?: number;
  max?: number;
  unit?: string;
  examined: number;
  unexamined?: number;
  left_out?: string;
  where?: Where;
  message?: string;
  items?: { message: string; where?: Where; ignored?: boolean }[];
  reason?: { code: string; message: string };
}

interface Picture { name: string; file: string }

interface Screenshot {
  baseline: string;
  state: string;
  motion?: boolean;
  status: 'changed' | 'new' | 'unreadable';
  causes?: string[];
  before?: string;
  after: string;
  difference?: string;
}

interface Proposal { subject: string; check: string; command: string; screenshots: Screenshot[] }

interface Change { causes?: string[]; command: string; cells: Proposal[] }

interface ScreenshotsView { changes?: Change[]; adopted: number }

interface Attempt { at: string; fingerprint: string; verdict: State | 'error'; elapsed_ms: number; summary?: string }

interface Detail {
  check: string;
  options: object;
  command: string;
  ruling_command?: string;
  waive_commands?: string[];
  verdict?: State;
  fingerprint?: string;
  rule_version?: number;
  renderer?: string;
  elapsed_ms?: number;
  files?: string[];
  readings?: Reading[];
  notes?: string[];
  evidence?: Picture[];
  settled?: Record<string, { state: State; why: string }>;
  waivers?: { rule: string; until: string; owner: string; reason: string; quarantine?: boolean; expired?: boolean }[];
  debts?: { rule: string; measured?: number; unit?: string; offenders?: number; by: string; reason: string }[];
  attempts?: Attempt[];
}

interface Work { command: string; done: number; total: number; remaining_ms?: number; cells?: [string, string][] }

interface Pulse { revision: string; view?: View; running?: Work[]; trouble?: string; token: string }
