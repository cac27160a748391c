-- For a round of a batch that stops once it is decided: how many standard errors a gap must have
-- at the end of this round. Intervals use it in place of 1.96.
alter table draws add column critical_value double precision check (critical_value > 0);

create or replace view question_draws as
select d.id, corpus_id, q.question_id, purpose, seed, frame, import_id, critical_value
from draws d
join questionnaire_questions q using (questionnaire_id)
where q.question_id = coalesce(d.question_id, q.question_id);

-- The period that a scoring was narrowed to, from `since` up to but without `until`.
alter table scorings add column since timestamptz, add column until timestamptz;

-- The newest trend of each question, by day and by week.
create table trend_points (
  scoring_id integer not null references scorings on delete cascade,
  every text not null check (every in ('day', 'week')),
  system text not null,
  -- An ISO date in the workspace's time zone.
  starts_on text collate "C" not null,
  dialogs integer not null,
  sampled integer not null,
  basis text not null check (basis in ('sample', 'partial', 'model', 'none')),
  good_share double precision,
  good_share_low double precision,
  good_share_high double precision,
  mean_rating double precision,
  mean_rating_low double precision,
  mean_rating_high double precision,
  primary key (scoring_id, system, starts_on)
);

-- The drops that `run` has reported, so that it reports each once.
create table alerts (
  corpus_id integer not null references corpora on delete cascade,
  question_id integer not null references questions,
  system text not null,
  since date not null,
  -- The system's last day at the time. A drop that began by then is the same one.
  seen_through date not null,
  raised_at timestamptz not null default now(),
  primary key (corpus_id, question_id, system, since)
);
