-- One version of a questionnaire. It never changes: an edit is a new row.
create table questionnaires (
  id integer generated always as identity primary key,
  name text not null,
  version integer not null check (version > 0),
  definition jsonb not null,
  created_at timestamptz not null default now(),
  unique (name, version)
);

-- A question as raters see it. Versions that leave it unchanged share the row, and so pool
-- their ratings.
create table questions (
  id integer generated always as identity primary key,
  questionnaire_name text not null,
  name text not null,
  wording jsonb not null
);

create table questionnaire_questions (
  questionnaire_id integer not null references questionnaires,
  question_id integer not null references questions,
  position integer not null,
  is_target boolean not null,
  good_from double precision,
  primary key (questionnaire_id, question_id)
);

-- The version of each questionnaire that a corpus was last used with.
create table corpus_questionnaires (
  corpus_id integer not null references corpora on delete cascade,
  name text not null,
  questionnaire_id integer not null references questionnaires,
  primary key (corpus_id, name)
);
