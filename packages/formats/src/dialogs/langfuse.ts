import { type Fields, isFields, objectsAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { timeOf } from '../input/times.ts';
import { flagOf, idOf, textFrom } from '../input/values.ts';
import { mergedMeta, metaOf } from './meta.ts';
import { isNull, SIDES } from './payloads.ts';
import type { DialogReader, ReaderSettings, Span, SpanHeader } from './piece.ts';
import { exchangeOf, spanOf } from './traces.ts';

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
const ROLES: Readonly<Record<string, SpanHeader['role']>> = {
  GENERATION: 'model',
  TOOL: 'tool',
  AGENT: 'agent',
  CHAIN: 'agent',
};
/** Of the metadata, where tracers also put every attribute of a span. */
const KEPT_METADATA = ['task', 'task_id', 'user_id', 'userId'];

/** Langfuse traces, with or without their observations, or observations alone. */
export function langfuseReader(settings: ReaderSettings): DialogReader {
  return {
    name: 'langfuse',
    vocabularies: [FIELDS, SIDES],
    recognises(outer, { columns }) {
      const record = traceIn(outer);
      if (!('input' in record || 'output' in record || Array.isArray(record.observations)))
        return false;
      const { id, trace_id, project_id, release, session_id, start_time } = columns.match(
        record,
        FIELDS,
      ).names;
      return Boolean(id && (trace_id || project_id || release || (session_id && start_time)));
    },
    read(outer, context) {
      const record = traceIn(outer);
      const { names } = context.columns.match(record, FIELDS);
      if (names.trace_id && !names.session_id) {
        context.note(
          'Observations without a session_id field were left out; export them with it, or export traces',
        );
        return [];
      }
      const span = spanIn(record, settings, context);
      const observations = objectsAt(outer, 'observations');
      const inner = observations.length > 0 ? observations : objectsAt(record, 'observations');
      // An observation has to wait for the rest of its trace.
      if (names.trace_id) return [span];
      const spans = [
        span,
        ...inner.map((observation) => spanIn(observation, settings, context, span)),
      ];
      return [exchangeOf(spans, context.note) ?? []].flat();
    },
  };
}

/** A download from Langfuse's page has the trace beside its observations. */
function traceIn(record: Fields): Fields {
  return isFields(record.trace) ? record.trace : record;
}

function spanIn(
  record: Fields,
  { speakers, system }: ReaderSettings,
  context: ReadContext,
  trace?: Span,
): Span {
  const cells = context.columns.values(record, FIELDS);
  const id = (field: keyof typeof FIELDS) =>
    isNull(cells[field]) ? undefined : idOf(cells[field], field);
  const isRoot = flagOf(cells.is_root_observation, 'isRootObservation');
  const header = {
    traceId: trace?.traceId ?? id('trace_id') ?? id('id') ?? '',
    // An observation may have the id of its trace.
    spanId: trace || 'trace_id' in cells ? id('id') : `trace ${id('id')}`,
    parentId: (isRoot ? undefined : id('parent_observation_id')) ?? trace?.spanId,
    role: ROLES[textFrom(record.type)] ?? 'other',
    start: timeOf(cells.start_time),
    end: timeOf(cells.end_time),
  };
  const metadata = trace ? undefined : parseIfJson(record.metadata);
  const about = {
    id: id('session_id'),
    system: system ?? id('release') ?? (trace ? undefined : id('version')),
    user: id('user_id'),
    meta: mergedMeta(
      metaOf({ environment: cells.environment }),
      isFields(metadata) && metaOf(metadata, KEPT_METADATA),
    ),
  };
  const { input, output, name, level } = record;
  return spanOf(
    header,
    about,
    { input, output, name, failed: level === 'ERROR' },
    speakers,
    context,
  );
}
