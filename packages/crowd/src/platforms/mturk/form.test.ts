import { XMLParser } from 'fast-xml-parser';
import { expect, it } from 'vitest';
import { htmlQuestion, postedFields } from './form.ts';

const answers = (inner: string) => `<QuestionFormAnswers xmlns="x">${inner}</QuestionFormAnswers>`;
const answer = (name: string, text: string) =>
  `<Answer><QuestionIdentifier>${name}</QuestionIdentifier><FreeText>${text}</FreeText></Answer>`;

it('keeps any page inside its CDATA section, in characters that MTurk takes', () => {
  const { HTMLQuestion } = new XMLParser().parse(htmlQuestion('a]]>b\u0001é🚌'));
  expect(HTMLQuestion.HTMLContent).toBe('a]]>b\uFFFDé&#128652;');
});

it('reads answers as text, with emoji whole or in halves', () => {
  const xml = answers(
    answer('a', '007') + answer('b', '&#55357;&#56972; &#128652; &amp;lt; &#233;'),
  );
  expect(postedFields(xml)).toEqual({ a: '007', b: '🚌 🚌 &lt; é' });
});

it('reads a long answer that is all character references', () => {
  const xml = answers(answer('a', '&#20320;'.repeat(2000)));
  expect(postedFields(xml)).toEqual({ a: '你'.repeat(2000) });
});

it.each(['', answers('')])('finds no fields in %j', (xml) => {
  expect(postedFields(xml)).toEqual({});
});
