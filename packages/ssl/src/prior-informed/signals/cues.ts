import { combine, WordReader } from './words.ts';

/**
 * Words, and pairs of words, that signal how a dialog is going. `^` is the start of a turn and `$`
 * its end. The lists are English, with the commonest expressions of some other languages and the
 * usual names of dialog acts. In a script without spaces, an entry has two or three characters.
 */
const PHRASES = {
  thanks: `thanks, thank, thankyou, thx, ty, appreciate, appreciated, cheers, gracias, merci, danke,
    grazie, obrigado, obrigada, bedankt, спасибо, 谢谢, 感谢, ありが, 감사합니다, ขอบ, شكرا`,
  praise: `great, cool, nice, perfect, awesome, excellent, wonderful, amazing, fantastic, brilliant,
    interesting, helpful, lovely, glad, wow, neat, sounds good, thats good, very good, good idea,
    good to, good luck, sounds fun, sounds like, that works, that helps, it worked, love that,
    will check, ill check, will try, ill try, genial, perfecto, parfait, perfekt, perfetto, ótimo,
    отлично, 太好, 不错, 很好, 👍, 😊, 🙂`,
  agreement: `^yes, ^yeah, ^yep, ^yup, ^sure, ^right, ^exactly, ^absolutely, ^definitely, ^true,
    me too, i agree, affirm, ^sí, ^oui, ^ja, ^sim, ^да, 好的, 是的, はい`,
  laughter: 'haha, hahaha, hehe, lol, lmao, jaja, jajaja, 哈哈, 😂',
  farewell: `bye, goodbye, good day, nice day, great day, take care, nice talking, nice chatting,
    thats all, adiós, au revoir, tschüss, 再见`,
  rejection: '^no, ^nope, ^nah, ^not, negate, deny, ^nein, ^non, ^não, ^нет, 不是, 不要, いいえ',
  negation: `not, dont, didnt, doesnt, isnt, arent, wasnt, cant, wont, never, nothing, nicht, pas,
    не, 没有`,
  correction: `i said, i asked, i meant, i mean, i told, told you, asked you, you said, just said,
    just told, just asked, you already, i already, already said, already told, wrong, incorrect,
    thats not, not what, you didnt, you keep, youre not, are not, my question, answer me, repeating,
    same thing, still not, start over, restart, im asking, am asking, was asking, talking about,
    ^but, falsch, incorrecto, 不对, 错了, 我说, 違う`,
  confusion: `huh, ^what$, you mean, that mean, no sense, make sense, any sense,
    confused, confusing, dont understand, not understand, you talking, you saying, weird, strange,
    random, no entiendo, 么意思, 不明白, 不懂`,
  frustration: `stupid, dumb, idiot, useless, terrible, awful, horrible, ridiculous, annoying,
    annoyed, frustrating, frustrated, disappointed, disappointing, unacceptable, nonsense, rude,
    boring, waste, ugh, wtf, damn, fuck, fucking, shit, crap, suck, sucks, shut up, ^stop, whatever,
    nevermind, never mind, forget it, give up, not helpful, not helping, not good, not working,
    doesnt work, didnt work, bad bot, broken, complaint, inútil, mierda, merde, scheiße, 投诉, 垃圾,
    无语, 👎, 😡`,
  revision: `simpler, simple terms, simple words, simplify, shorter, too long, in short, briefly,
    concise, be specific, more specific, too vague, too generic, more clearly, just give, just tell`,
  retraction: `youre right, are right, youre correct, are correct, my mistake, the confusion,
    the mistake, the oversight, the misunderstanding, my previous, my earlier`,
  escalation: `operator, representative, supervisor, real person, live agent, human agent, an agent,
    ^agent, ^human, transfer you, transfer me, transferring, handoff, 人工`,
  apology: `sorry, apologize, apologise, apologies, my mistake, lo siento, disculpa, désolé,
    entschuldigung, desculpe, извините, 抱歉, 对不起, し訳, すみま`,
  incomprehension: `didnt understand, not understand, dont understand, didnt catch, didnt get,
    didnt hear, cant hear, rephrase, you repeat, please repeat, that again, try again, you mean,
    fallback, nomatch, noinput, canthear, ^repeat$, no entiendo, nicht verstanden, 没听, 不明白`,
  inability: `dont know, not sure, no idea, cannot, i cant, unable, not able, unfortunately,
    couldnt find, could not, dont have, not have, is no, are no, not available, not possible,
    canthelp, no puedo, leider, 无法, 不能, できま`,
  completion: `successfully, has been, have been, all set, booked, confirmed, reference number,
    youre welcome, are welcome, my pleasure, enjoy, here are, here is, heres, de nada, 不客气, 成功`,
  asking: `^what, ^whats, ^who, ^where, ^when, ^why, ^how, ^which, ^do, ^does, ^did, ^is, ^are,
    ^can, ^could, ^would`,
  firstPerson: 'im, ive, my, me, i',
  secondPerson: 'you, your, youre',
  /** Long words that say nothing of the topic. */
  filler: `that, thats, this, what, whats, with, have, your, youre, like, about, they, there, them,
    then, than, just, know, think, would, could, should, really, very, some, from, been, were, will,
    when, where, which, does, dont, well, yeah, good, much, more, also, here, want, please, okay`,
};

export type Cue = keyof typeof PHRASES;

/** A set of cues is a number, with one bit for each of these, from the lowest up. */
export const CUES = Object.keys(PHRASES) as Cue[];

export function bitOf(cue: Cue): number {
  return 1 << CUES.indexOf(cue);
}

/** Stands for the word before the first, and for the one after the last. */
export const EDGE = 0x5bd1e995;

// Open addressing, so sparse that nearly every miss ends at its first slot.
const SLOT_BITS = 14;
const SLOTS = 1 << SLOT_BITS;
const keys = new Int32Array(SLOTS);
const bits = new Int32Array(SLOTS);

function slotOf(key: number): number {
  let slot = key >>> (32 - SLOT_BITS);
  while (keys[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) % SLOTS;
  return slot;
}

/** The cues of a word, of a pair of words, or of a turn of one word. */
export function cuesOf(key: number): number {
  return bits[slotOf(key)]!;
}

const reader = new WordReader();
for (const [cue, phrases] of Object.entries(PHRASES)) {
  for (const phrase of phrases.split(/,\s+/)) {
    reader.read(phrase);
    const words = [...reader.words.subarray(0, reader.count)];
    if (phrase.startsWith('^')) words.unshift(EDGE);
    if (phrase.endsWith('$')) words.push(EDGE);
    const key = words.reduce(combine);
    keys[slotOf(key)] = key;
    bits[slotOf(key)]! |= bitOf(cue as Cue);
  }
}
