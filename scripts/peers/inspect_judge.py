"""Has inspect-ai send the same prompts, and prints its seconds and CPU seconds without start-up."""

import json
import sys
import tempfile
import time

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, GenerateConfig, ResponseSchema, get_model
from inspect_ai.scorer import pattern
from inspect_ai.solver import generate

requests_file, endpoint, key, concurrency = sys.argv[1:]
requests = json.load(open(requests_file))
schema = requests[0]["response_format"]["json_schema"]["schema"]
config = GenerateConfig(
    max_connections=int(concurrency),
    logprobs=True,
    top_logprobs=5,
    response_schema=ResponseSchema(name="ratings", json_schema=schema, strict=True),
)


def judge(some):
    samples = [
        Sample(input=[ChatMessageSystem(content=system["content"]), ChatMessageUser(content=user["content"])], target="3")
        for system, user in (request["messages"] for request in some)
    ]
    task = Task(dataset=samples, solver=generate(), scorer=pattern(r'"answer":(\d)'))
    model = get_model("openai-api/local/m", base_url=endpoint, api_key=key, config=config, memoize=False)
    with tempfile.TemporaryDirectory() as logs:
        [log] = eval(task, model=model, log_dir=logs, display="none", log_realtime=False)
    assert log.status == "success" and log.results.completed_samples == len(some), log.error


judge(requests[:1])
start, cpu = time.perf_counter(), time.process_time()
judge(requests)
print(json.dumps({"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu}))
