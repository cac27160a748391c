create or replace view reports.model_runs as
select c.name as corpus, q.name as questionnaire, asked.name as question,
  r.id as run, r.settings ->> 'method' as method, r.seed, r.settings, r.created_at as trained_at,
  (quality ->> 'labels')::integer as labels,
  (quality #>> '{model,auc}')::float8 as auc,
  (quality #>> '{aucInterval,low}')::float8 as auc_low,
  (quality #>> '{aucInterval,high}')::float8 as auc_high,
  (quality #>> '{model,accuracy}')::float8 as accuracy,
  (quality #>> '{baseline,auc}')::float8 as baseline_auc,
  (quality #>> '{baseline,accuracy}')::float8 as baseline_accuracy,
  (quality #>> '{majority,accuracy}')::float8 as majority_accuracy,
  quality ->> 'verdict' as verdict, quality ->> 'summary' as summary,
  in_use.run_id is not null as current,
  s.validation_stale or s.model_stale or coalesce(s.validation_id > r.id, false) as stale
from runs r
join models m on m.run_id = r.id
join questions asked on asked.id = m.question_id
left join current_models in_use on in_use.run_id = r.id
join corpora c on c.id = r.corpus_id
join questionnaires q on q.id = r.questionnaire_id
join scopes s on s.corpus_id = c.id and s.questionnaire = q.name,
lateral (select r.result -> 'quality' as quality) result;

call pg_temp.describe('reports.model_runs',
  'Each model that was trained, measured on human labels that it did not see.', $${
  "run": "The number of the run.",
  "method": "The learner.",
  "seed": "The seed. The same seed and data give the same model.",
  "settings": "All of the run's settings.",
  "trained_at": "When it was trained.",
  "labels": "The number of human labels that it learned from.",
  "auc": "The chance that it ranks a good dialog above a bad one: 0.5 is guessing.",
  "auc_low": "The lower end of the AUC's 95% interval.",
  "auc_high": "The upper end of the AUC's 95% interval.",
  "accuracy": "The share of dialogs that it labels as people did.",
  "baseline_auc": "The AUC of the supervised baseline, on the same folds.",
  "baseline_accuracy": "The accuracy of the supervised baseline.",
  "majority_accuracy": "The accuracy of always guessing the commoner label.",
  "verdict": "too-few-labels, no-better-than-chance, no-better-than-majority, no-better-than-baseline or beats-both.",
  "summary": "The verdict, in words.",
  "current": "True for the run whose labels are in use.",
  "stale": "True if dialogs, human labels or outside scores have changed since it was trained."
}$$);
