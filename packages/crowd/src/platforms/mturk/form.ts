import { XMLParser } from 'fast-xml-parser';
import { html, raw } from 'hono/html';
import { type HitForm, hitDocument } from '../../form/hit-form.ts';
import { markupSafe } from '../../form/markup-safe.ts';

const LIVE = 'https://www.mturk.com';
const SANDBOX = 'https://workersandbox.mturk.com';

// MTurk names the assignment in the frame's address. `turkSubmitTo` is untrusted, so it only
// chooses between the two known hosts.
const script = `
const query = new URLSearchParams(location.search);
const form = document.forms[0];
const id = query.get('assignmentId');
form.elements.assignmentId.value = id;
if (query.get('turkSubmitTo')?.startsWith('${SANDBOX}')) form.action = '${SANDBOX}/mturk/externalSubmit';
if (id === 'ASSIGNMENT_ID_NOT_AVAILABLE') {
  Object.assign(form.querySelector('button'), { disabled: true, textContent: 'Accept the HIT to answer' });
}
`;

/** The HTML of an HTMLQuestion. Users' text is escaped, so it never holds `]]>`. */
export function mturkForm(form: HitForm): string {
  return hitDocument(
    form,
    (sheets) => html`<form method="post" action="${LIVE}/mturk/externalSubmit">
<input type="hidden" name="assignmentId" value="">${sheets}
<p class="actions"><button>Submit</button></p>
</form>
<script>${raw(script)}</script>`,
  );
}

/** The HIT as MTurk takes it. */
export function questionOf(form: HitForm): string {
  return htmlQuestion(mturkForm(form));
}

const NAMESPACE =
  'http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2011-11-11/HTMLQuestion.xsd';

/** MTurk refuses four-byte UTF-8, such as emoji. */
const FOUR_BYTES = /[\u{10000}-\u{10FFFF}]/gu;

export function htmlQuestion(html: string): string {
  const content = markupSafe(html)
    .replace(FOUR_BYTES, (character) => `&#${character.codePointAt(0)};`)
    .replaceAll(']]>', ']]]]><![CDATA[>');
  return `<HTMLQuestion xmlns="${NAMESPACE}"><HTMLContent><![CDATA[${content}]]></HTMLContent><FrameHeight>0</FrameHeight></HTMLQuestion>`;
}

const parser = new XMLParser({
  parseTagValue: false,
  htmlEntities: true,
  isArray: (name) => name === 'Answer',
});

/** An emoji can arrive as a reference to each of its halves, which the parser would drop. */
const HALF = /&#(5[5-7]\d{3}|xd[89a-f][\da-f]{2});/gi;

/** The posted fields in a QuestionFormAnswers document, which may be empty. */
export function postedFields(xml: string): Record<string, string> {
  const whole = xml.replace(HALF, (_, code) => String.fromCharCode(Number(`0${code}`)));
  const answers: { QuestionIdentifier: string; FreeText?: string }[] =
    parser.parse(whole).QuestionFormAnswers?.Answer ?? [];
  return Object.fromEntries(
    answers.map(({ QuestionIdentifier, FreeText = '' }) => [QuestionIdentifier, FreeText]),
  );
}
