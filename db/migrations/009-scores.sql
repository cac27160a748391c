-- One computation of scores. `inputs` is what scoring_inputs() gave at that time.
create table scorings (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  question_id integer not null references questions,
  -- Anything but "equal" is a holistic score.
  weighting text not null check (weighting in ('equal', 'typical', 'given')),
  -- Imported ratings are taken to be a random sample.
  assumed_random boolean not null,
  inputs jsonb not null,
  created_at timestamptz not null default now()
);

-- The newest score of each system and slice. Bounds are null where there is no interval.
create table scores (
  scoring_id integer not null references scorings on delete cascade,
  -- Null for all systems together.
  system text,
  -- A key of the dialogs' meta, null for all dialogs. `value` is null for dialogs without that key.
  field text,
  value text,
  dialogs integer not null,
  rated integer not null,
  sampled integer not null,
  unreached integer not null,
  basis text not null check (basis in ('census', 'sample', 'partial', 'model', 'none')),
  good_share double precision,
  good_share_low double precision,
  good_share_high double precision,
  mean_rating double precision,
  mean_rating_low double precision,
  mean_rating_high double precision,
  human_good_share double precision,
  human_good_share_low double precision,
  human_good_share_high double precision,
  human_mean_rating double precision,
  human_mean_rating_low double precision,
  human_mean_rating_high double precision
);

create index on scores (scoring_id);

-- `system` minus `baseline`. The intervals of one scoring hold together.
create table score_differences (
  scoring_id integer not null references scorings on delete cascade,
  system text not null,
  baseline text not null,
  good_share double precision,
  good_share_low double precision,
  good_share_high double precision,
  mean_rating double precision,
  mean_rating_low double precision,
  mean_rating_high double precision,
  primary key (scoring_id, system, baseline)
);

-- Everything that scores are computed from, in brief. Any change to it changes the result.
create function scoring_inputs(corpus integer, question integer) returns jsonb
language sql stable
return (
  select jsonb_build_object(
    'dialogs', count(*),
    'lastDialog', max(id),
    'ratings', (
      select count(*) from ratings join dialogs on id = dialog_id
      where corpus_id = corpus and question_id = question),
    'validationRun', (
      select max(run_id) from human_labels join dialogs on id = dialog_id
      where corpus_id = corpus and question_id = question),
    'trainingRun', (
      select run_id from current_models where corpus_id = corpus and question_id = question),
    'predictions', (
      select count(*) from current_predictions where corpus_id = corpus and question_id = question),
    'lastDraw', (
      select max(id) from question_draws where corpus_id = corpus and question_id = question))
  from dialogs where corpus_id = corpus
);

create view checked_scorings as
select *,
  inputs <> scoring_inputs(corpus_id, question_id) or not exists (
    select from corpus_questionnaires c
    where c.corpus_id = scorings.corpus_id and c.questionnaire_id = scorings.questionnaire_id
  ) as stale
from scorings;
