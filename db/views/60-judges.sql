create or replace view reports.judges as
select c.name as corpus, q.name as questionnaire, j.version, model, provider, guidance,
  exists (select from judged_questions where judge_id = j.id and is_current) as current,
  dialogs, answered, input_tokens, output_tokens, spent, budget, chosen_at as last_run_at
from judges j
join corpora c on c.id = corpus_id
join questionnaires q on q.id = questionnaire_id,
lateral (
  select count(*) as dialogs, count(*) filter (where outcome = 'answered') as answered,
    coalesce(sum(input_tokens), 0) as input_tokens, coalesce(sum(output_tokens), 0) as output_tokens
  from judgements where judge_id = j.id
) totals;

call pg_temp.describe('reports.judges', 'Each version of an LLM judge that was run.', $${
  "version": "Counted within the corpus. Another model, prompt or set of examples is another version.",
  "model": "The name that the endpoint was given.",
  "provider": "The endpoint's host and path, or local.",
  "guidance": "What you told it, beyond the questionnaire.",
  "current": "True for the version that the model learns from.",
  "dialogs": "How many it was asked about.",
  "answered": "On how many it answered every question validly.",
  "input_tokens": "The tokens that it read.",
  "output_tokens": "The tokens that it wrote, with any reasoning.",
  "spent": "In dollars, at the prices that you gave. A call whose reply was lost counts at its highest cost.",
  "budget": "The most that it may cost. Null without a price.",
  "last_run_at": "When judge:run last chose it."
}$$);

create or replace view reports.judgements as
select c.name as corpus, q.name as questionnaire, j.version, model, is_current as current,
  d.external_id as dialog_id, d.system, asked.question, outcome, a.value, a.text, a.expected, reason,
  h.expected as human_rating, cost, judged_at, other.external_id as other_dialog_id
from judgements g
join judges j on j.id = g.judge_id
join dialogs d on d.id = g.dialog_id
left join dialogs other on other.id = g.other_dialog_id
join corpora c on c.id = d.corpus_id
join questionnaires q on q.id = j.questionnaire_id
join judged_questions asked on asked.judge_id = j.id
join questions on questions.id = asked.question_id and wording ->> 'type' not in ('text', 'pointer')
  and wording ->> 'about' is null and (wording ->> 'type' = 'preference') = (other.id is not null)
left join judge_answers a
  on (a.judge_id, a.dialog_id, a.question) = (j.id, d.id, asked.question)
  and a.other_dialog_id is not distinct from other.id
left join human_labels h on (h.dialog_id, h.question_id) = (d.id, asked.question_id);

call pg_temp.describe('reports.judgements',
  'What each version of a judge said about a dialog and question. These are not ratings.', $${
  "version": "The version of the judge, as in reports.judges.",
  "model": "The judge's model.",
  "current": "True for the version that the model learns from.",
  "outcome": "Of the whole dialog: answered, refused, overlong, or invalid if any answer is.",
  "expected": "The mean of the options by their probabilities where the endpoint gave them, or else the answer.",
  "reason": "The judge's own, which it wrote about the masked text.",
  "human_rating": "People's expected rating, as of the last validation.",
  "cost": "In dollars, of the one call for all of the dialog's questions.",
  "judged_at": "When the answer came.",
  "other_dialog_id": "For a preference, dialog B. Each order of a pair has its row."
}$$);
