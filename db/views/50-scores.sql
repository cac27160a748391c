create or replace view named_scorings as
with checked as materialized (select *, scoring_inputs(corpus_id, question_id) as current_inputs from scorings)
select k.id as scoring_id, s.corpus, s.questionnaire, q.name as question, k.weighting,
  k.assumed_random, k.created_at as scored_at, k.inputs <> k.current_inputs or k.questionnaire_id <> s.questionnaire_id
    or s.validation_stale or s.model_stale as stale,
  q.name = (select name from questions where id = s.target_id) as is_target, k.since, k.until
from checked k
join questionnaires used on used.id = k.questionnaire_id
join scopes s on s.corpus_id = k.corpus_id and s.questionnaire = used.name
join questions q on q.id = k.question_id;

-- What named_scorings rested on in release 0.1.0.
drop view if exists checked_scorings;

create or replace view reports.scores as
select corpus, questionnaire, question, weighting, system, field, value, dialogs, rated, sampled,
  basis, good_share, good_share_low, good_share_high, mean_rating, mean_rating_low, mean_rating_high,
  human_good_share, human_good_share_low, human_good_share_high, assumed_random, scored_at, stale,
  since, until
from scores join named_scorings using (scoring_id)
where is_target;

create or replace view reports.system_scores as
select corpus, questionnaire, question, system, dialogs, rated, sampled,
  basis, good_share, good_share_low, good_share_high, mean_rating, mean_rating_low, mean_rating_high,
  human_good_share, human_good_share_low, human_good_share_high, assumed_random, scored_at, stale,
  since, until
from reports.scores
where weighting = 'equal' and field is null and system is not null;

create or replace view reports.question_scores as
select corpus, questionnaire, question, system, rank_low, rank_high, dialogs, rated, sampled, unreached,
  basis, good_share, good_share_low, good_share_high, mean_rating, mean_rating_low, mean_rating_high,
  assumed_random, scored_at, stale,
  since, until
from scores join named_scorings using (scoring_id)
where weighting = 'equal' and field is null and system is not null;

create or replace view reports.question_differences as
select corpus, questionnaire, question, system, baseline, good_share, good_share_low,
  good_share_high, mean_rating, mean_rating_low, mean_rating_high, assumed_random, scored_at, stale,
  is_target, since, until
from score_differences join named_scorings using (scoring_id)
where weighting = 'equal';

create or replace view reports.system_differences as
select corpus, questionnaire, question, system, baseline, good_share, good_share_low,
  good_share_high, mean_rating, mean_rating_low, mean_rating_high, assumed_random, scored_at, stale,
  since, until
from reports.question_differences
where is_target;

create or replace view reports.trend as
select corpus, questionnaire, question, every, system, starts_on::date, dialogs, sampled, basis,
  good_share, good_share_low, good_share_high, mean_rating, mean_rating_low, mean_rating_high,
  scored_at, stale
from trend_points join named_scorings using (scoring_id)
where weighting = 'equal';

do $body$
declare
  score jsonb := $${
    "dialogs": "The number of dialogs.",
    "rated": "How many of them have a human label.",
    "sampled": "How many of those were drawn at random.",
    "basis": "Only sample has an interval. partial (the ratings missed some kinds of dialog), model (a guess) and none do not.",
    "good_share": "The chance that a rater calls a dialog good, from 0 to 1.",
    "good_share_low": "The lower end of its 95% interval.",
    "good_share_high": "The upper end of its 95% interval.",
    "mean_rating": "The estimated mean rating, on the question's own scale.",
    "mean_rating_low": "The lower end of its 95% interval.",
    "mean_rating_high": "The upper end of its 95% interval.",
    "human_good_share": "The share of good dialogs from the rated sample alone, without the model.",
    "human_good_share_low": "The lower end of its 95% interval.",
    "human_good_share_high": "The upper end of its 95% interval.",
    "assumed_random": "True if imported ratings were taken to be a random sample.",
    "since": "Only dialogs that started at this time or later were scored. Null for no limit.",
    "until": "Only dialogs that started before this time were scored. Null for no limit.",
    "scored_at": "When report or systems:score computed it.",
    "stale": "True if dialogs, ratings, labels or the model have changed since."
  }$$;
  difference jsonb := score || $${
    "baseline": "The system that it is compared with.",
    "good_share": "The difference in the share of good dialogs. Null if nothing links the two systems' raters.",
    "mean_rating": "The difference in the mean rating.",
    "is_target": "True for the target question."
  }$$;
begin
  call pg_temp.describe('reports.system_scores',
    'Each system''s score on the target question, as report or systems:score last computed it.', score);
  call pg_temp.describe('reports.scores',
    'Every stored score on the target question: of systems, of all systems together, of slices, and holistic ones.', score || $${
    "weighting": "equal where every dialog counts once. typical and given are holistic scores.",
    "system": "The system. Null for all systems together.",
    "field": "The key of the metadata that the slice is by. Null for all dialogs.",
    "value": "The slice's value of that key. Null for the dialogs that lack it."
  }$$);
  call pg_temp.describe('reports.question_scores',
    'Each system''s score and rank on every question that has a scale.', score || $${
    "rank_low": "The best rank that the evidence allows, from 1.",
    "rank_high": "The worst rank that the evidence allows.",
    "unreached": "How many of the dialogs no rated sample has reached. An interval is about the others."
  }$$);
  call pg_temp.describe('reports.system_differences',
    'system minus baseline, on the target question. The 95% intervals hold together, so one that excludes 0 shows a difference.', difference);
  call pg_temp.describe('reports.question_differences',
    'system minus baseline, on every question that has a scale. The intervals of one question hold together.', difference);
  call pg_temp.describe('reports.trend',
    'Each system''s score by day and by week, as each was last computed.', score || $${
    "every": "day or week.",
    "starts_on": "The day, or the Monday of the week, in the time zone of the settings."
  }$$);
end $body$;
