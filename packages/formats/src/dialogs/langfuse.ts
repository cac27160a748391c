import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { type Fields, isBlank, isFields, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { readingsOfTime, timeOf } from '../input/times.ts';
import { flagOf, idOf, isMissing } from '../input/values.ts';
import { isMessageList, turnsOfMessages } from './messages.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';
import type { Speakers } from './speakers.ts';

const FIELDS = {
  id: [],
  trace_id: [],
  session_id: [],
  parent_observation_id: [],
  is_root_observation: [],
  start_time: ['timestamp'],
  end_time: [],
  user_id: [],
  release: [],
  version: [],
  environment: [],
  project_id: [],
};
/** Applications log what they like, so `--map` takes a path here, as in input=input.question. */
const PATHS = { input: [], output: [] };
const INPUT_KEYS = [
  'messages',
  'input',
  'question',
  'query',
  'message',
  'user_input',
  'user_message',
  'prompt',
  'text',
];
const OUTPUT_KEYS = [
  'messages',
  'output',
  'answer',
  'response',
  'reply',
  'message',
  'completion',
  'result',
  'content',
  'text',
];
const USUAL_PATHS = {
  // The @observe decorator logs a function's arguments as "args" and "kwargs".
  input: [...INPUT_KEYS, ...INPUT_KEYS.map((key) => `kwargs.${key}`), 'args.0'],
  output: ['choices.0.message', ...OUTPUT_KEYS],
};

type Cells = Partial<Record<keyof typeof FIELDS, unknown>>;

/** Langfuse traces, or the root observations of traces, grouped by session. */
export function langfuseReader({ speakers, system }: ReaderSettings): DialogReader {
  return {
    name: 'langfuse',
    vocabularies: [FIELDS, PATHS],
    recognises(record, { columns }) {
      if (!('input' in record)) return false;
      const { id, trace_id, project_id, release, session_id, start_time } = columns.match(
        record,
        FIELDS,
      ).names;
      return Boolean(id && (trace_id || project_id || release || (session_id && start_time)));
    },
    read(record, context) {
      const cells = context.columns.values(record, FIELDS);
      const reason = whyNoExchange(record, cells);
      if (reason) {
        context.note(reason);
        return [];
      }
      const draft = {
        id: optionalId(cells, 'session_id') ?? idOf(cells.trace_id ?? cells.id, 'id'),
        system: system ?? optionalId(cells, 'release') ?? optionalId(cells, 'version'),
        user: optionalId(cells, 'user_id'),
        meta: metaOf({ environment: cells.environment }),
        turns: exchangeIn(record, cells, speakers, context),
      };
      const time = readingsOfTime(cells.start_time);
      return [{ kind: 'part', draft, time, recordId: idOf(cells.id, 'id'), repeatsHistory: true }];
    },
  };
}

function whyNoExchange(record: Fields, cells: Cells): string | undefined {
  const isRoot =
    isMissing(cells.parent_observation_id) ||
    flagOf(cells.is_root_observation, 'isRootObservation');
  if (!isRoot) return 'Observations inside a trace are not turns';
  if ('trace_id' in cells && !('session_id' in cells)) {
    return 'Observations without a session_id field were left out; export them with it, or export traces';
  }
  const isEmpty = isNull(record.input) && isNull(record.output);
  return isEmpty ? 'Traces with neither input nor output were left out' : undefined;
}

/** As Langfuse's CSV exports write it. Other spellings of a missing value may be what a user said. */
function isNull(value: unknown): boolean {
  return isBlank(value) || value === 'null' || value === '\\N';
}

function optionalId(cells: Cells, field: keyof Cells): string | undefined {
  return isNull(cells[field]) ? undefined : idOf(cells[field], field);
}

function exchangeIn(
  record: Fields,
  cells: Cells,
  speakers: Speakers,
  context: ReadContext,
): Turn[] {
  const asked = turnsOf(record, 'input', speakers, context);
  const answered = turnsOf(record, 'output', speakers, context);
  // Agents return their whole state, of which the part after the user's last turn is the reply.
  const reply = answered.slice(answered.findLastIndex(({ speaker }) => speaker === 'user') + 1);
  const [start, end] = [timeOf(cells.start_time), timeOf(cells.end_time)];
  const [question, answer] = [asked.at(-1), reply.at(-1)];
  if (question && start !== undefined) question.start = 0;
  if (answer && start !== undefined && end !== undefined) answer.start = end - start;
  return [...asked, ...reply];
}

function turnsOf(
  record: Fields,
  side: 'input' | 'output',
  speakers: Speakers,
  context: ReadContext,
): Turn[] {
  if (isNull(record[side])) return [];
  // A CSV cell may hold the JSON of a string that is JSON itself.
  const logged = parseIfJson(parseIfJson(record[side]));
  const path = context.columns.mapping[side];
  const candidates = path
    ? [valueAt({ [side]: logged }, path) ?? valueAt(logged, path)]
    : [logged, ...USUAL_PATHS[side].map((usual) => valueAt(logged, usual))];
  for (const found of candidates) {
    const messages = [found].flat();
    if (isMessageList(messages)) return turnsOfMessages(messages, speakers, context.note);
    if (typeof found === 'string' || typeof found === 'number') {
      return [{ speaker: side === 'input' ? 'user' : 'system', text: `${found}` }];
    }
  }
  const example = isFields(logged) ? Object.keys(logged)[0] : 0;
  throw invalid(
    `no text can be found in ${side}`,
    `Give its path, as in --map ${side}=${side}.${example}.`,
  );
}
