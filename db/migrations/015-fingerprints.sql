-- Each kind of run stores a fingerprint of its inputs, and is stale once the same function gives
-- another. Rows enter as a sum of their hashes, which needs no order.

-- A labelling is the trainings of all of a questionnaire's questions, recorded when they are done.
alter table runs drop constraint runs_kind_check,
  add check (kind in ('validation', 'training', 'labelling'));

-- What the settings file and its extensions add to the fingerprints, since SQL cannot read them.
create table settings_fingerprint (rules text not null, learners text not null);
insert into settings_fingerprint values ('', '');

-- Each run, under the name that all versions of its questionnaire share.
create view scoped_runs as
select runs.*, name as questionnaire_name
from runs join questionnaires on questionnaires.id = questionnaire_id;

create function dialogs_fingerprint(corpus integer) returns jsonb
language sql stable
return (
  -- No other column of a dialog ever changes.
  select jsonb_build_object('dialogs', count(*),
    'dialogsHash', sum(hash_record_extended(row(id, started_at, task, user_id), 0))::text)
  from dialogs where corpus_id = corpus
);

create or replace function validation_inputs(corpus integer, questionnaire integer) returns jsonb
language sql stable
return (
  with asked as (
    select question_id from questionnaire_questions where questionnaire_id = questionnaire
  ), decisions as (
    select dialog_id, concat(decision, assignment_id, ' ', note) as decision from overrides
    join assignments on assignments.id = assignment_id
    join questionnaires on questionnaires.id = questionnaire_id
    where name = (select name from questionnaires where id = questionnaire)
    union all
    select dialog_id, concat('gold', question_id, ' ', value, text)
    from gold_answers join asked using (question_id)
    union all
    select dialog_id, concat('settled', question_id, ' ', value, text)
    from settled_answers join asked using (question_id)
  )
  select jsonb_build_object(
    'questionnaire', questionnaire,
    'rules', (select rules from settings_fingerprint),
    'ratings', count(*),
    'ratingsHash', sum(hash_record_extended(row(
      assignment_id, dialog_id, question_id, value, text, r.work_seconds, digest,
      approval_rate, approval_count, platform_status is not distinct from 'rejected'), 0))::text,
    'decisions', (
      select sum(hash_record_extended(decisions, 0))::text
      from decisions join dialogs on id = dialog_id where corpus_id = corpus))
  from ratings r
  join assignments a on a.id = assignment_id
  join dialogs d on d.id = dialog_id
  where d.corpus_id = corpus and question_id in (select question_id from asked)
);

create function labelling_inputs(corpus integer, questionnaire integer) returns jsonb
language sql stable
return dialogs_fingerprint(corpus) || jsonb_build_object(
  'questionnaire', questionnaire,
  'learners', (select learners from settings_fingerprint),
  'validation', (
    select max(id) from scoped_runs
    where kind = 'validation' and corpus_id = corpus
      and questionnaire_name = (select name from questionnaires where id = questionnaire)),
  'outsideScores', (
    select sum(hash_record_extended(s, 0))::text
    from dialog_scores s join dialogs on id = dialog_id where corpus_id = corpus),
  -- A run leaves this out if its method does not learn from other corpora.
  'otherCorpora', (select sum(id) from runs where kind = 'validation' and corpus_id <> corpus)
);

create function question_inputs(corpus integer, question integer) returns jsonb
language sql stable
return jsonb_build_object(
  'ratings', (
    select count(*) from ratings join dialogs on id = dialog_id
    where corpus_id = corpus and question_id = question),
  'validation', (
    select max(id) from runs join questionnaire_questions using (questionnaire_id)
    where kind = 'validation' and corpus_id = corpus and question_id = question),
  'model', (select run_id from current_models where corpus_id = corpus and question_id = question),
  'predictions', (
    select count(*) from current_predictions where corpus_id = corpus and question_id = question),
  'openBatches', (select sum(id) from batches where corpus_id = corpus and state <> 'closed'),
  -- Open places widen the intervals, until they are filled or lapse.
  'places', (select sum(places) from hits join batches b on b.id = batch_id where corpus_id = corpus),
  'draws', (select sum(hash_record_extended(draws, 0))::text from draws where corpus_id = corpus),
  'examples', (
    select sum(distinct dialog_id) from judge_examples join judged_questions using (judge_id)
    where corpus_id = corpus and question_id = question_inputs.question)
);

create function scoring_inputs(corpus integer, question integer) returns jsonb
language sql stable
return dialogs_fingerprint(corpus) || question_inputs(corpus, question);

-- The keys of a run's fingerprint that now have another value, or all if it was never finished.
create function changed_inputs(stored jsonb, current jsonb) returns text[]
language sql immutable
return array(
  select key from jsonb_each(current)
  where value is distinct from stored -> key and (key <> 'otherCorpora' or stored ? key)
);

-- What a scope's validation and models have yet to take in. Before the first ratings and the
-- first training there is nothing that could be stale.
create function staleness(corpus integer, questionnaire integer)
returns table (validation_id integer, validation_lacks text[], labelling_lacks text[])
language sql stable rows 1
begin atomic
  with own as (
    select id, kind, inputs from scoped_runs
    where corpus_id = corpus
      and questionnaire_name = (select name from questionnaires where id = questionnaire)
  ), now as materialized (select validation_inputs(corpus, questionnaire) as inputs)
  select v.id,
    case when v.id is null then changed_inputs(
      now.inputs || '{"ratings": 0, "decisions": null}', now.inputs)
    else changed_inputs(v.inputs, now.inputs) end,
    case when l.id is null then '{}'
    else changed_inputs(l.inputs, labelling_inputs(corpus, questionnaire)) end
  from now
  left join (select * from own where kind = 'validation' order by id desc limit 1) v on true
  left join (select * from own where kind <> 'validation' order by id desc limit 1) l on true;
end;
