import type { Speaker, Turn } from '@dialometer/core/dialog';
import { type Fields, isBlank, isFields, valueAt } from '../input/fields.ts';
import { invalid } from '../input/findings.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { timeOf } from '../input/times.ts';
import { flagOf, idOf, isMissing, textFrom } from '../input/values.ts';
import { isMessageList, turnsOfMessages } from './messages.ts';
import { metaOf } from './meta.ts';
import type { DialogReader, ReaderSettings } from './piece.ts';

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
const USUAL_PATHS = {
  input: [
    'messages',
    'kwargs.messages',
    'input',
    'question',
    'query',
    'message',
    'prompt',
    'text',
    'args.0',
  ],
  output: [
    'choices.0.message',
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
  ],
};

/** Langfuse traces, or the root observations of traces, grouped by session. */
export function langfuseReader({ speakers, system }: ReaderSettings): DialogReader {
  function turnsOf(
    record: Fields,
    side: 'input' | 'output',
    speaker: Speaker,
    context: ReadContext,
  ): Turn[] {
    const logged = parseIfJson(record[side]);
    if (isBlank(logged)) return [];
    const path = context.columns.mapping[side];
    const candidates = path
      ? [valueAt({ [side]: logged }, path) ?? valueAt(logged, path)]
      : [logged, ...USUAL_PATHS[side].map((usual) => valueAt(logged, usual))];
    for (const found of candidates) {
      const messages = [found].flat();
      if (isMessageList(messages)) return turnsOfMessages(messages, speakers, context.note);
      if (typeof found === 'string' || typeof found === 'number')
        return [{ speaker, text: `${found}` }];
    }
    const example = isFields(logged) ? Object.keys(logged)[0] : 0;
    throw invalid(
      `no text can be found in ${side}`,
      `Give its path, as in --map ${side}=${side}.${example}.`,
    );
  }

  return {
    name: 'langfuse',
    vocabularies: [FIELDS, PATHS],
    recognises(record, { columns }) {
      if (!('input' in record)) return false;
      const { names } = columns.match(record, FIELDS);
      const isOurs =
        names.trace_id ??
        names.project_id ??
        names.release ??
        (names.session_id && names.start_time);
      return Boolean(names.id && isOurs);
    },
    read(record, context) {
      const cells = context.columns.values(record, FIELDS);
      if (
        !isMissing(cells.parent_observation_id) &&
        !flagOf(cells.is_root_observation, 'isRootObservation')
      ) {
        context.note('Observations inside a trace are not turns');
        return [];
      }
      if ('trace_id' in cells && !('session_id' in cells)) {
        context.note(
          'Observations without a session_id field were left out; export them with it, or export traces',
        );
        return [];
      }
      const asked = turnsOf(record, 'input', 'user', context);
      const answered = turnsOf(record, 'output', 'system', context);
      // Agents return their whole state, of which the part after the user's last turn is the reply.
      const reply = answered.slice(answered.findLastIndex(({ speaker }) => speaker === 'user') + 1);
      const [start, end] = [timeOf(cells.start_time), timeOf(cells.end_time)];
      const [question, answer] = [asked.at(-1), reply.at(-1)];
      if (question && start !== undefined) question.start = 0;
      if (answer && start !== undefined && end !== undefined) answer.start = end - start;
      const optional = (value: unknown, field: string) =>
        textFrom(value) === '\\N' ? undefined : idOf(value, field);
      const draft = {
        id: optional(cells.session_id, 'session_id') ?? idOf(cells.trace_id ?? cells.id, 'id'),
        system: system ?? optional(cells.release, 'release') ?? optional(cells.version, 'version'),
        user: optional(cells.user_id, 'user_id'),
        meta: metaOf({ environment: cells.environment }),
        turns: [...asked, ...reply],
      };
      if (draft.turns.length === 0) {
        context.note('Traces with neither input nor output were left out');
        return [];
      }
      const time = start === undefined ? undefined : [start];
      return [{ kind: 'part', draft, time, recordId: idOf(cells.id, 'id'), repeatsHistory: true }];
    },
  };
}
