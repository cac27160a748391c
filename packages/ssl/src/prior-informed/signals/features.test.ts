import type { Dialog, Turn } from '@dialometer/core/dialog';
import { describe, expect, it } from 'vitest';
import { dialogFeatures, termCount, toolEventKeys, toolSetKey } from './features.ts';
import { toolUseOf } from './tool-use.ts';
import { hashOf } from './words.ts';

/** Turns that alternate, starting with the user. */
function chat(...texts: string[]): Dialog {
  const turns = texts.map(
    (text, index): Turn => ({ speaker: index % 2 ? 'system' : 'user', text }),
  );
  return { id: 'd', turns };
}

function signalsOf(dialog: Dialog): Record<string, number> {
  const { values } = dialogFeatures.extract(dialog);
  return Object.fromEntries(dialogFeatures.columns.map((name, index) => [name, values[index]!]));
}

describe('signals in the text', () => {
  it('finds cues whatever their case and apostrophe', () => {
    expect(signalsOf(chat('THAT’S NOT it', "Sorry, I didn't catch that.", 'What?'))).toMatchObject({
      'user.correction': 0.5,
      'user.confusion': 0.5,
      'user.thanks': 0,
      'system.apology': 1,
      'system.incomprehension': 1,
    });
  });

  it('heeds where in a turn a cue must stand', () => {
    expect(signalsOf(chat('No, to Leeds'))['user.rejection']).toBe(1);
    expect(signalsOf(chat('I have no ticket'))['user.rejection']).toBe(0);
    expect(signalsOf(chat('What time is it?'))['user.confusion']).toBe(0);
  });

  it('reads cues in dialog acts', () => {
    const turns: Turn[] = [{ speaker: 'system', text: 'Hm.', acts: ['nlu_fallback'] }];
    expect(signalsOf({ id: 'd', turns })['system.incomprehension']).toBe(1);
  });

  it('gives the last turn most of the weight of the end', () => {
    const early = signalsOf(chat('Thanks', 'Yes', 'Next', 'Yes', 'More'));
    const late = signalsOf(chat('Next', 'Yes', 'More', 'Yes', 'Thanks'));
    expect(early['user.thanks']).toBe(late['user.thanks']);
    expect([early['userEnd.thanks'], late['userEnd.thanks']]).toEqual([1 / 8, 1 / 2]);
  });

  it.each([
    ['English', 'Tickets to Glasgow', 'Glasgow trains leave hourly', 'Lovely weather today'],
    ['Russian', 'Билеты в МОСКВУ', 'Поезда в Москву ходят часто', 'Сегодня хорошая погода'],
    ['Chinese', '我要去北京的车票', '北京每小时都有火车', '今天天气很好'],
    ['Japanese', '東京までの切符', '東京行きは毎時あります', '今日はいい天気'],
    ['Thai', 'ตั๋วไปเชียงใหม่', 'เชียงใหม่มีทุกวัน', 'อากาศดี'],
  ])('sees uptake and repetition in %s', (_, request, answer, aside) => {
    expect(signalsOf(chat(request, answer))['system.uptake']).toBeGreaterThanOrEqual(0.5);
    expect(signalsOf(chat(request, aside))['system.uptake']).toBe(0);
    expect(signalsOf(chat(request, answer, request, answer))['system.verbatim']).toBe(0.5);
    expect(signalsOf(chat(request, answer, request, aside))['system.verbatim']).toBe(0);
  });

  it('sees how the user reacts to a long reply', () => {
    const long = 'Open the settings and choose the second tab. '.repeat(6);
    const reaction = (reply: string, text: string) =>
      signalsOf(chat('Reset router password', reply, text));
    expect(reaction(long, 'ok')['user.curt']).toBe(0.5);
    expect(reaction(long, 'ok thanks')['user.curt']).toBe(0);
    expect(reaction(long, 'But how to reset the password')['user.sameTopic']).toBe(0.5);
    expect(reaction(long, 'And the printer driver')['user.sameTopic']).toBe(0);
    expect(reaction('Which one?', 'router password')).toMatchObject({
      'user.curt': 0,
      'user.sameTopic': 0,
    });
    expect(reaction(long, 'In simpler words, please')['user.revision']).toBe(0.5);
  });

  it('finds cues inside text without spaces', () => {
    expect(signalsOf(chat('好的谢谢你👍'))).toMatchObject({ 'user.thanks': 1, 'user.praise': 1 });
  });
});

describe('signals in the fields of a log', () => {
  it('measures recognition, timing, tools and hand-over', () => {
    const turns: Turn[] = [
      { speaker: 'instruction', text: 'Say sorry often.' },
      { speaker: 'user', text: 'Refund', start: 0, end: 1, confidence: 0.25, bargeIn: true },
      { speaker: 'tool', text: 'Sorry: 500', tool: { failed: true } },
      { speaker: 'system', text: 'One moment', start: 4, end: 5 },
      { speaker: 'user', text: '', confidence: 0.75, dtmf: true, parsing: 'failed' },
      { speaker: 'human', text: 'Sorry about that', start: 8, end: 9 },
    ];
    expect(signalsOf({ id: 'd', turns, taskSuccess: false })).toMatchObject({
      confidence: 0.5,
      doubtful: 0.5,
      bargeIn: 0.5,
      keypad: 0.5,
      misparsed: 1,
      latency: Math.fround(Math.log(4)),
      duration: Math.fround(Math.log(10)),
      toolFailures: Math.fround(Math.log(2)),
      handOver: 1,
      taskSuccess: 0,
      'user.silence': 0.5,
      'system.apology': 0,
    });
  });

  it('marks what a log lacks as missing', () => {
    const signals = signalsOf(chat('Anyone there?'));
    for (const name of ['confidence', 'latency', 'taskSuccess', 'system.length']) {
      expect(signals[name], name).toBeNaN();
    }
  });
});

describe('the use of tools', () => {
  const call = (name: string, text: string, failed = false): Turn[] => [
    { speaker: 'tool', text, tool: { name, phase: 'call' } },
    { speaker: 'tool', text: '', tool: { phase: 'result', failed } },
  ];
  const turns = [...call('find', 'a'), ...call('book', 'b', true), ...call('book', 'b', true)];

  it('names the tools, their order and their failures', () => {
    const use = toolUseOf(turns);
    expect(use).toMatchObject({ failures: 2, retries: 1, repeats: 1, unrecovered: true });
    expect([...use.events.keys()]).toEqual([
      'find',
      'start > find',
      'book',
      'find > book',
      'book fails',
      'book > book',
      'book > end',
    ]);
    expect(toolUseOf([...turns, ...call('book', 'c')])).toMatchObject({
      retries: 2,
      repeats: 1,
      unrecovered: false,
    });
  });

  it('reads a log that holds only results', () => {
    const result = (name: string, failed: boolean): Turn => ({
      speaker: 'tool',
      text: 'ok',
      tool: { name, phase: 'result', failed },
    });
    const use = toolUseOf([
      result('book', true),
      result('find', false),
      result('book', false),
      result('find', false),
    ]);
    expect(use).toMatchObject({ failures: 1, retries: 1, repeats: 0, unrecovered: false });
    expect(use.events.get('find > book')).toEqual({ tool: 'book' });
  });

  it('is stored beside the words, without changing them', () => {
    const plain = chat('Book a seat', 'Done');
    const rowWith = (more: Turn[]) =>
      dialogFeatures.extract({ id: 'd', turns: [...plain.turns, ...more] });
    expect(toolEventKeys(rowWith(turns))).toEqual([...toolUseOf(turns).events.keys()].map(hashOf));
    expect(termCount(rowWith(turns))).toBe(termCount(rowWith([])));
    expect(toolSetKey(rowWith(turns))).toBe(
      toolSetKey(rowWith([...call('book', ''), ...call('find', '')])),
    );
    expect(toolSetKey(rowWith(turns))).not.toBe(toolSetKey(rowWith(call('find', ''))));
    expect([toolSetKey(rowWith([])), toolEventKeys(rowWith([]))]).toEqual([0, []]);
  });
});

describe('a row', () => {
  it('does not depend on the dialogs read before', () => {
    const dialog = chat('Tickets to Glasgow', 'Glasgow trains leave hourly', 'Thanks');
    const first = dialogFeatures.extract(dialog);
    dialogFeatures.extract(chat('Glasgow trains leave hourly', 'Tickets to Glasgow'));
    expect(dialogFeatures.extract(dialog)).toEqual(first);
  });

  it('exists for a dialog without turns or words', () => {
    for (const dialog of [chat(), chat('', '?!')]) {
      const row = dialogFeatures.extract(dialog);
      expect(termCount(row)).toBe(0);
      expect(row.values.filter((value) => Math.abs(value) === Infinity)).toHaveLength(0);
    }
  });

  it('stays small for very long dialogs and turns', () => {
    const words = Array.from({ length: 20_000 }, (_, index) => `word${index}`);
    const row = dialogFeatures.extract(chat(words.join(' '), '字'.repeat(10_000), ...words));
    expect(termCount(row)).toBe(400);
  });
});
