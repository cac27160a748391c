-- A rule that fired in the latest validation. It excludes the assignment's ratings of the dialog.
create table verdicts (
  run_id integer not null references runs on delete cascade,
  assignment_id integer not null references assignments on delete cascade,
  dialog_id integer not null references dialogs on delete cascade,
  rule text not null,
  reason text not null,
  evidence jsonb not null,
  primary key (assignment_id, dialog_id, rule)
);

create index on verdicts (dialog_id);

-- Ratings that arrived after the latest validation count as used until the next one.
create view used_ratings as
select * from ratings
where not exists (
  select from verdicts
  where verdicts.assignment_id = ratings.assignment_id and verdicts.dialog_id = ratings.dialog_id
);

-- The user's own decision on all of a rater's work, also on what arrives later.
create table rater_overrides (
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_name text not null,
  rater_id integer not null references raters on delete cascade,
  decision text not null check (decision in ('use', 'exclude')),
  note text,
  primary key (corpus_id, questionnaire_name, rater_id)
);

-- The same on one response. It outranks the rater's, and a null decision leaves it to the rules.
create table response_overrides (
  assignment_id integer not null references assignments on delete cascade,
  dialog_id integer not null references dialogs on delete cascade,
  decision text check (decision in ('use', 'exclude')),
  note text,
  primary key (assignment_id, dialog_id)
);

create index on response_overrides (dialog_id);

-- The decision that holds for each response, which every validation puts in place of the rules'.
create view overrides as
select * from response_overrides where decision is not null
union all
select distinct assignment_id, dialog_id, decision, note
from rater_overrides
join assignments using (corpus_id, rater_id)
join questionnaires on questionnaires.id = questionnaire_id and name = questionnaire_name
join ratings on assignment_id = assignments.id
where not exists (
  select from response_overrides own
  where (own.assignment_id, own.dialog_id) = (ratings.assignment_id, ratings.dialog_id)
);

-- An answer that the user vouches for, and that raters are tested on.
create table gold_answers (
  dialog_id integer not null references dialogs on delete cascade,
  question_id integer not null references questions,
  value double precision,
  text text,
  primary key (dialog_id, question_id),
  check ((value is null) <> (text is null))
);

-- A label that the user decided. Such dialogs are the hard ones, so raters are not tested on them.
create table settled_answers (like gold_answers including all);
alter table settled_answers
  add foreign key (dialog_id) references dialogs on delete cascade,
  add foreign key (question_id) references questions;

-- What the used ratings of a dialog say, as of the latest validation.
create table human_labels (
  dialog_id integer not null references dialogs on delete cascade,
  question_id integer not null references questions,
  run_id integer not null references runs on delete cascade,
  -- An option's value where there are options: in `value` if numeric, otherwise in `text`.
  value double precision,
  text text,
  -- The expected rating. Null where answers are not numbers.
  expected double precision,
  -- Both null on a question without goodFrom.
  good boolean,
  p_good double precision check (p_good between 0 and 1),
  ratings integer not null check (ratings >= 0),
  basis text not null default 'ratings' check (basis in ('ratings', 'gold', 'settled')),
  -- The probability of each option, numbers rising. Null on an interval question.
  distribution jsonb,
  -- Of the expected rating, on an ordered scale where some dialogs have several ratings.
  standard_error double precision,
  -- The probability of good or bad as labelled or, without goodFrom, of the option.
  certainty double precision check (certainty between 0 and 1),
  tied boolean not null default false,
  unsure boolean not null default false,
  primary key (question_id, dialog_id),
  check ((value is null) <> (text is null))
);

create index on human_labels (dialog_id);

-- Each known rater's record on a question, as of the latest validation.
create table rater_qualities (
  run_id integer not null references runs on delete cascade,
  question_id integer not null references questions,
  rater_id integer not null references raters on delete cascade,
  ratings integer not null,
  used integer not null check (used between 0 and ratings),
  -- Agreement with the labels that the other raters give: 1 is perfect and 0 is chance.
  -- Null where the rater shares too few dialogs with others.
  quality double precision,
  primary key (run_id, question_id, rater_id)
);

-- Enough about what a validation reads to tell when any of it has changed: a run is stale unless
-- its inputs contain these.
create function validation_inputs(corpus integer, questionnaire integer) returns jsonb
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
    'ratings', count(*),
    -- Tells ratings that took the place of as many others.
    'lastAssignment', max(assignment_id),
    'rejected', count(*) filter (where platform_status = 'rejected'),
    'decisions', (
      select md5(string_agg(dialog_id || decision, ',' order by dialog_id, decision))
      from decisions join dialogs on id = dialog_id where corpus_id = corpus))
  from ratings join assignments on id = assignment_id
  where corpus_id = corpus and question_id in (select question_id from asked)
);
