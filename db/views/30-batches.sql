create or replace view reports.batches as
select c.name as corpus, q.name as questionnaire, b.id as batch, b.name, b.platform, b.state,
  b.created_at as published_at, b.raters_per_dialog, coverage.dialogs, coverage.complete_dialogs,
  work.hits, work.places, work.finished_places, b.currency, b.reward_cents, b.budget_cents,
  costs.committed_cents, costs.spent_cents,
  floor(b.reward_cents * 3600::float8 / nullif(pace.seconds, 0))::bigint as hourly_cents
from batches b
join corpora c on c.id = b.corpus_id
join questionnaires q on q.id = b.questionnaire_id
left join batch_costs costs on costs.batch_id = b.id,
lateral (
  select count(*) as hits, sum(places) as places,
    sum((select count(*) from hit_assignments where hit_id = hits.id))::bigint as finished_places
  from hits where batch_id = b.id
) work,
lateral (
  select count(*) as dialogs, count(*) filter (where used >= b.raters_per_dialog) as complete_dialogs
  from hits h join hit_coverage on hit_id = h.id
  where h.batch_id = b.id
) coverage,
lateral (
  select percentile_disc(0.5) within group (order by s.seconds desc) as seconds
  from submissions s
  join assignments a on a.corpus_id = b.corpus_id and a.key = b.platform || ':' || s.id
  where s.batch_id = b.id
) pace;

call pg_temp.describe('reports.batches',
  'Each batch with its progress and cost. Amounts are in cents or pence, and null if nobody is paid.', $${
  "batch": "The number of the batch.",
  "name": "The name that hits:publish gave it, if any.",
  "platform": "Where its raters come from: direct, prolific, mturk or an extension's platform.",
  "state": "publishing, open or closed.",
  "published_at": "When it was published.",
  "raters_per_dialog": "How many used ratings each dialog is to get.",
  "dialogs": "The number of its dialogs, without the gold ones. A pair counts as one.",
  "complete_dialogs": "How many of them have all their used ratings.",
  "hits": "The number of its HITs.",
  "places": "The number of assignments on offer.",
  "finished_places": "The number of assignments handed in.",
  "currency": "The ISO code of the currency.",
  "reward_cents": "What a rater gets for one HIT.",
  "budget_cents": "The most that the batch may cost, with fees.",
  "committed_cents": "The most that it can come to as things stand, with fees.",
  "spent_cents": "What has been paid, with fees and bonuses.",
  "hourly_cents": "The reward for an hour's work, at the median time that raters took."
}$$);
