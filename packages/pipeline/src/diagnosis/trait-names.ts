import type { Dialog } from '@dialometer/core/dialog';
import { listed, shortened } from '@dialometer/core/phrases';
import type { Masker } from '@dialometer/crowd/masking/masker';
import { type ShownTurn, shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { type FoundTrait, keyOf, repliesIn, type Trait, traitsOfTurns } from './traits.ts';

const LONGEST_QUOTE = 140;

const quote = (text: string) => shortened(text.trim().replace(/\s+/g, ' '), LONGEST_QUOTE);

/** Puts traits in words, and takes every word from masked dialogs. */
export class TraitNamer {
  readonly #masked = new Map<Dialog, { turns: ShownTurn[]; traits: FoundTrait[] }>();

  constructor(private readonly masker: Masker) {}

  /** The turn that shows the trait, or what the user said before a reply, or else at first. */
  excerptOf(trait: Trait, dialog: Dialog): string {
    const { turns, traits } = this.#mask(dialog);
    const at = traits.findLast((own) => keyOf(own) === keyOf(trait))?.turn ?? -1;
    const isUsers = ({ speaker }: ShownTurn) => speaker === 'user';
    const shown = trait.kind === 'reply' ? turns.slice(0, at + 1).findLast(isUsers) : turns[at];
    return quote(((trait.kind !== 'tool' && shown) || turns.find(isUsers))?.text ?? '');
  }

  /**
   * Several traits are the words of one topic. One that masking takes out of any of the dialogs
   * `having` it is private, and gets no name.
   */
  nameOf<Own extends Trait>(traits: readonly Own[], having: (trait: Own) => Dialog[]) {
    const [trait] = traits as [Own];
    const isShown = (one: Own) =>
      having(one).every((dialog) => this.#mask(dialog).traits.map(keyOf).includes(keyOf(one)));
    const { kind, value } = trait;
    switch (kind) {
      case 'meta':
        return value;
      case 'length':
        return `Has ${value} turns`;
      case 'tag':
        return `Raters say “${value}”`;
      case 'hand-over':
        return 'Hands over to a person';
      case 'tool':
        return isShown(trait) ? `Calls ${value}` : undefined;
      case 'tool-error':
        return isShown(trait) ? `A call of ${value} fails` : undefined;
      case 'topic': {
        const words = traits.filter(isShown).map((word) => `“${word.value}”`);
        return isShown(trait) ? `Users ask about ${listed(words)}` : undefined;
      }
      case 'reply': {
        const text = closestReply(this.#mask(having(trait)[0] as Dialog).turns, value);
        return text && `Says “${quote(text)}”`;
      }
    }
  }

  #mask(dialog: Dialog) {
    const known = this.#masked.get(dialog);
    if (known) return known;
    const { turns } = shownDialog(dialog, this.masker);
    const masked = { turns, traits: traitsOfTurns(turns) };
    this.#masked.set(dialog, masked);
    return masked;
  }
}

/** Masking may have changed some of its words. */
function closestReply(turns: readonly ShownTurn[], value: string): string | undefined {
  const words = new Set(value.split(' '));
  let [closest, most]: [string | undefined, number] = [undefined, 0.5];
  for (const { speaker, text } of turns) {
    for (const reply of speaker === 'system' ? repliesIn(text) : []) {
      const own = new Set(reply.value.split(' '));
      const shared = [...own].filter((word) => words.has(word)).length;
      const likeness = shared / (own.size + words.size - shared);
      if (likeness > most) [closest, most] = [reply.text, likeness];
    }
  }
  return closest;
}
