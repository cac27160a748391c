// What to do next, as data. Steps name each other and their options as the library does, and
// whoever shows the advice puts it in the words of its own interface.

export type StepName =
  | 'autolabel'
  | 'backUp'
  | 'closeHits'
  | 'collectHits'
  | 'exportLabels'
  | 'findVerdicts'
  | 'hitStatus'
  | 'importDialogs'
  | 'importRatings'
  | 'importScores'
  | 'inviteRaters'
  | 'labelNewDialogs'
  | 'overrideVerdicts'
  | 'payBonuses'
  | 'planRatings'
  | 'previewHit'
  | 'previewMasking'
  | 'publishHits'
  | 'rankRaters'
  | 'removeDialogs'
  | 'removeRatings'
  | 'restore'
  | 'reviewHits'
  | 'scoreSystems'
  | 'startServer'
  | 'topUpHits'
  | 'validateLabels'
  | 'workspaceStatus'
  | 'writeReport';

export type OptionValue =
  string | number | boolean | readonly string[] | Readonly<Record<string, string | number>>;

/** A step with all the options that it needs. The workspace and the scope are added when it is shown. */
export interface NextStep {
  readonly step: StepName;
  readonly options: Readonly<Record<string, OptionValue | undefined>>;
}

/** An option of the step that gives the advice. */
export interface StepOption {
  readonly option: string;
  readonly value?: OptionValue | undefined;
}

export function step(name: StepName, options: NextStep['options'] = {}): NextStep {
  return { step: name, options };
}

export function option(name: string, value?: OptionValue): StepOption {
  return { option: name, value };
}

/** A random batch that is large enough for a first score. */
export const publishSample = step('publishHits', { sample: 100 });

/** How an interface writes steps and options. */
export interface Wording {
  step(next: NextStep): string;
  option(option: StepOption): string;
}

export const libraryWording: Wording = {
  step: ({ step, options }) => `${step}(${JSON.stringify(options).replace(/^\{\}$/, '')})`,
  option: ({ option, value }) =>
    value === undefined ? `\`${option}\`` : `\`${option}: ${JSON.stringify(value)}\``,
};

type Part = string | NextStep | StepOption;

/** Sentences that name steps or options. As a string or as JSON, they have the library's words. */
export class Advice {
  readonly parts: readonly Part[];

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }

  get steps(): NextStep[] {
    return this.parts.filter((part) => typeof part === 'object' && 'step' in part);
  }

  toString(): string {
    return inWords(this);
  }

  toJSON(): string {
    return inWords(this);
  }
}

export type Text = string | Advice;

/** As in advice`Leave out ${option('seed')}, or run ${step('hitStatus', { batch })}.` */
export function advice(
  literals: TemplateStringsArray,
  ...values: (Part | Advice | number)[]
): Advice {
  return new Advice(
    literals.flatMap((literal, index) => {
      const value = values[index] ?? '';
      if (value instanceof Advice) return [literal, ...value.parts];
      return [literal, typeof value === 'number' ? `${value}` : value];
    }),
  );
}

export function inWords(text: Text, wording = libraryWording): string {
  if (typeof text === 'string') return text;
  const worded = text.parts.map((part) => {
    if (typeof part === 'string') return part;
    return 'step' in part ? `\`${wording.step(part)}\`` : wording.option(part);
  });
  return worded.join('');
}
