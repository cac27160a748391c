-- A draw of ours is for every question that its raters are asked. An import may rate other dialogs
-- on each question, and so makes a draw for each.
alter table draws
  add column question_id integer references questions,
  add column import_id integer references imports on delete set null;

-- An import's last transaction made its draw, and so gave both the same time.
update draws set import_id = imports.id from imports
where imports.finished_at = draws.created_at and seed is null;

-- The reporting views, and so users' own, rest on this one until they have been defined again.
create or replace view checked_scorings as select *, true as stale from scorings;
drop function scoring_inputs;
drop view question_draws;

create view question_draws as
select d.id, corpus_id, q.question_id, purpose, seed, frame, import_id
from draws d
join questionnaire_questions q using (questionnaire_id)
where q.question_id = coalesce(d.question_id, q.question_id);

-- No score is exact. Those that claimed to be lose their intervals until they are computed again.
update score_differences set
  good_share_low = null, good_share_high = null, mean_rating_low = null, mean_rating_high = null
where (scoring_id, system) in (select scoring_id, system from scores where basis = 'census')
  or (scoring_id, baseline) in (select scoring_id, system from scores where basis = 'census');

update scores set basis = 'partial',
  good_share_low = null, good_share_high = null, mean_rating_low = null, mean_rating_high = null,
  human_good_share_low = null, human_good_share_high = null,
  human_mean_rating_low = null, human_mean_rating_high = null
where basis = 'census';

alter table scores drop constraint scores_basis_check,
  add check (basis in ('sample', 'partial', 'model', 'none')),
  -- The ranks that a system may have, from 1 for the best. Null for a slice.
  add column rank_low integer,
  add column rank_high integer;
