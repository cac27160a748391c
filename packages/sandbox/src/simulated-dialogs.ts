import type { Dialog, Turn } from '@dialometer/core/dialog';
import { type Random, seededRandom } from '@dialometer/core/random';
import { clamp } from '@dialometer/stats/arithmetic';
import { phrases, routes, type Slot, slots } from './bus-phrases.ts';

export interface SimulatedDialog {
  readonly dialog: Dialog & { system: string };
  /** What a careful rater would say of the call's success, from 1 to 5. */
  readonly trueRating: number;
}

export interface SimulationOptions {
  readonly count: number;
  readonly seed: number;
  /** How often each system mishears a caller in a quiet place. Calls take turns among them. */
  readonly errorRates?: Readonly<Record<string, number>>;
  readonly idPrefix?: string;
}

const surroundings = { home: 1, office: 1, street: 1.5, 'on a bus': 1.9 };

/** Simulated calls to a bus information line, of about 20 turns each. */
export function* simulatedDialogs(options: SimulationOptions): Generator<SimulatedDialog> {
  const { count, seed, errorRates = { v1: 0.31, v2: 0.17 }, idPrefix = 'call-' } = options;
  const random = seededRandom(seed);
  const systems = Object.entries(errorRates);
  for (let index = 0; index < count; index++) {
    const [system, errorRate] = systems[index % systems.length] as [string, number];
    const [place, noise] = random.pick(Object.entries(surroundings));
    const call = new Call(
      random,
      Math.min(0.9, errorRate * noise * Math.exp(0.35 * random.normal())),
    );
    const trueRating = call.play();
    const user = `caller-${random.below(Math.ceil(count / 3))}`;
    const id = `${idPrefix}${index + 1}`;
    yield { dialog: { id, system, user, meta: { place }, turns: call.turns }, trueRating };
  }
}

class Call {
  readonly turns: Turn[] = [];
  #clock = 0;
  #setbacks = 0;

  constructor(
    private readonly random: Random,
    private readonly errorRate: number,
  ) {}

  /** Plays the call through and returns its true rating. */
  play(): number {
    const { random } = this;
    const patience = 3 + random.below(4);
    this.#system(phrases.greeting, 'welcome');
    const heard: string[] = [];
    let wrong = 0;
    for (const slot of slots) {
      const wanted = random.pick(slot.values);
      const value = this.#fill(slot, wanted, patience);
      if (value === undefined) {
        this.#user(phrases.frustration, 'bye');
        this.#system(phrases.giveUp, 'bye');
        return heard.length > 1 ? 2 : 1;
      }
      heard.push(value);
      if (value !== wanted) wrong++;
    }
    const [from, to, time] = heard;
    this.#system(
      [`The ${random.pick(routes)} leaves ${from} at ${time} and goes to ${to}.`],
      'inform',
    );
    this.#user(wrong ? phrases.complaint : phrases.thanks, 'bye');
    this.#system(phrases.goodbye, 'bye');
    const impression = 5 - 0.55 * this.#setbacks - 2 * wrong + 0.45 * random.normal();
    return clamp(Math.round(impression), 1, 5);
  }

  /** Asks until the caller accepts a value, or returns undefined when they run out of patience. */
  #fill(slot: Slot, wanted: string, patience: number): string | undefined {
    for (; this.#setbacks < patience; this.#setbacks++) {
      this.#system(slot.questions, 'request');
      if (this.#setbacks > 0 && this.#chance(0.1)) {
        this.#user(phrases.askForHelp, 'help');
        this.#system(phrases.help, 'help');
      }
      const misheard = this.#chance(this.errorRate);
      const value = misheard ? this.random.pick(slot.values) : wanted;
      this.#user(slot.answers, 'inform', wanted, misheard ? 0.5 : 0.82);
      if (misheard && this.#chance(0.4)) {
        this.#system(phrases.notUnderstood, 'repeat');
        continue;
      }
      this.#system(slot.confirmations, 'expl-conf', value);
      // Now and then a caller lets a wrong value pass.
      if (!misheard || this.#chance(0.15)) {
        this.#user(phrases.yes, 'affirm');
        return value;
      }
      this.#user(phrases.no, 'negate', wanted);
      this.#system(phrases.apology, 'apology');
    }
    return undefined;
  }

  #system(choices: readonly string[], act: string, value = ''): void {
    this.turns.push({ speaker: 'system', ...this.#utterance(choices, act, value) });
  }

  #user(choices: readonly string[], act: string, value = '', clarity = 0.82): void {
    const confidence = clamp(clarity + 0.15 * this.random.normal(), 0.05, 1);
    this.turns.push({
      speaker: 'user',
      ...this.#utterance(choices, act, value.toLowerCase()),
      confidence: hundredths(confidence),
      bargeIn: this.#chance(0.04 + 0.06 * this.#setbacks),
      dtmf: act === 'affirm' && this.#chance(0.08 * this.#setbacks),
    });
  }

  #utterance(choices: readonly string[], act: string, value: string) {
    const text = this.random.pick(choices).replace('@', value);
    const start = this.#clock + 0.2 + this.random.uniform();
    this.#clock = start + 0.3 + text.length / (11 + 6 * this.random.uniform());
    return { text, start: hundredths(start), end: hundredths(this.#clock), acts: [act] };
  }

  #chance(probability: number): boolean {
    return this.random.uniform() < probability;
  }
}

function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}
