/** `human` is an agent after hand-over. Raters never see `instruction` turns. */
export type Speaker = 'user' | 'system' | 'human' | 'tool' | 'instruction';

export interface Turn {
  speaker: Speaker;
  text: string;
  /** Seconds from the start of the dialog. */
  start?: number;
  end?: number;
  acts?: string[];
  /** Of the speech recogniser or intent classifier, from 0 to 1. */
  confidence?: number;
  bargeIn?: boolean;
  dtmf?: boolean;
  /** An http(s) address of the recording. */
  audio?: string;
  /** On `tool` turns, whose text holds the call's arguments or its result. */
  tool?: { name?: string; phase?: 'call' | 'result'; failed?: boolean };

  // The annotations of Engelbrecht et al., Table 1.
  parsing?: 'correct' | 'partial' | 'failed' | 'incorrect';
  confirmation?: 'explicit' | 'implicit' | 'none';
  speechAct?: 'complex' | 'simple' | 'selection' | 'info';
  voice?: 'tts' | 'canned';
}

export interface Dialog {
  id: string;
  system?: string;
  user?: string;
  /** ISO 8601. */
  startedAt?: string;
  /** What was asked: the same across systems and trials. */
  task?: string;
  meta?: Record<string, unknown>;
  taskSuccess?: boolean;
  turns: Turn[];
}

/** The system of dialogs whose log names none. */
export const DEFAULT_SYSTEM = 'default';

export function isUserTurn({ speaker }: Turn): boolean {
  return speaker === 'user';
}

export function withoutInstructions(turns: readonly Turn[]): Turn[] {
  return turns.filter(({ speaker }) => speaker !== 'instruction');
}

/** The file of a turn's recording, which several turns may share. A fragment gives their place in it. */
export function recordingOf({ audio }: Pick<Turn, 'audio'>): string | undefined {
  return audio?.split('#')[0] || undefined;
}
