"""Submits, schedules and follows runs through the Kubeflow Pipelines API.

Built on KFP's generated client. `kfp.Client` around it has no time limits, and looks for credentials by itself.
"""

import json
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import kfp_server_api as api
from google.protobuf.json_format import MessageToDict
from urllib3.exceptions import HTTPError, LocationParseError
from urllib3.util import parse_url

from ..schema.errors import InputError, StageError

POLL_SECONDS = 5.0
_TIMEOUT_SECONDS = 60
_FAILED_POLLS = 60
_ENDED = ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")
_NOT_THE_API = "it is not the Kubeflow Pipelines API. A whole Kubeflow has it under /pipeline, and needs --token-file."


class ServerError(StageError):
    """The server is out of reach, or at fault."""


class Pipelines:
    def __init__(self, host: str, namespace: str, token_file: Path | None, ca_file: Path | None) -> None:
        try:
            url = parse_url(host)
        except LocationParseError:
            url = parse_url("")
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError(f'--host is "{host}"; it must be a URL, as in http://127.0.0.1:8080')
        self.host, self._namespace = host.rstrip("/"), namespace or None
        settings = api.Configuration(self.host)
        if ca_file:
            settings.ssl_ca_cert = str(ca_file.resolve(strict=True))
        if token_file:
            _authorise(settings, token_file)
            # A service account's token is replaced while a long run goes on.
            settings.refresh_api_key_hook = lambda current: _authorise(current, token_file)
        self._api = api.ApiClient(settings)

    def experiment(self, name: str) -> str:
        """Its id. It is made if there is none."""
        service = api.ExperimentServiceApi(self._api)
        named = json.dumps({"predicates": [{"operation": "EQUALS", "key": "display_name", "stringValue": name}]})
        found = self._call(service.experiment_service_list_experiments, filter=named, namespace=self._namespace)
        if found.experiments:
            return found.experiments[0].experiment_id
        wanted = api.V2beta1Experiment(display_name=name, namespace=self._namespace)
        # A login page answers 200 too, and reads as an experiment with nothing in it.
        if not (made := self._call(service.experiment_service_create_experiment, experiment=wanted).experiment_id):
            raise InputError(f"{self.host} answered, but {_NOT_THE_API}")
        return made

    def submit(self, experiment_id: str, pipeline: Any, corpus: str) -> str:
        run = api.V2beta1Run(**_run_fields(experiment_id, pipeline, corpus))
        return self._call(api.RunServiceApi(self._api).run_service_create_run, run=run).run_id

    def schedule(self, experiment_id: str, pipeline: Any, corpus: str, cron: str) -> str:
        recurring = api.V2beta1RecurringRun(
            **_run_fields(experiment_id, pipeline, corpus),
            trigger=api.V2beta1Trigger(cron_schedule=api.V2beta1CronSchedule(cron=cron)),
            mode=api.RecurringRunMode.ENABLE,
            max_concurrency=1,
            no_catchup=True,
        )
        create = api.RecurringRunServiceApi(self._api).recurring_run_service_create_recurring_run
        return self._call(create, recurring_run=recurring).recurring_run_id

    def follow(self, run_id: str) -> Iterator[tuple[str, dict[str, str]]]:
        """The run's state and its tasks', until it ends. A run outlives a server that is away for a few minutes."""
        failures, ended = 0, 0
        while ended < 2:  # the server stores a run's state before its tasks'
            time.sleep(POLL_SECONDS)
            try:
                state, tasks = self._states(run_id)
            except ServerError:
                if (failures := failures + 1) == _FAILED_POLLS:
                    raise
                continue
            failures, ended = 0, ended + (state in _ENDED)
            yield state, tasks

    def _states(self, run_id: str) -> tuple[str, dict[str, str]]:
        """As plain JSON: servers after 2.17 move a run's tasks to a field that the generated client lacks."""
        run = self._call(
            self._api.call_api,
            resource_path="/apis/v2beta1/runs/{run_id}",
            method="GET",
            path_params={"run_id": run_id},
            query_params=[("view", "FULL")],
            auth_settings=["Bearer"],
            response_type="object",
            _return_http_data_only=True,
        )
        if not isinstance(run, dict):
            raise ServerError(f"{self.host} answered, but {_NOT_THE_API}")
        older = (run.get("run_details") or {}).get("task_details") or []
        tasks = {task.get("display_name"): task.get("state") for task in older}
        return run.get("state", ""), tasks | {task.get("name"): task.get("state") for task in run.get("tasks") or []}

    def _call(self, method: Callable[..., Any], /, **arguments: Any) -> Any:
        try:
            return method(**arguments, _request_timeout=_TIMEOUT_SECONDS)
        except HTTPError as error:
            raise ServerError(f"{self.host} is out of reach: {getattr(error, 'reason', error)}") from None
        except api.ApiException as error:
            said = f"{self.host} answered {error.status} {error.reason}: {_message(error.body)}"
            if error.status in (401, 403):
                raise InputError(f"{said}\nCheck --token-file and --namespace.") from None
            raise (InputError if error.status in range(400, 500) else ServerError)(said) from None


def cron_with_seconds(schedule: str) -> str:
    """KFP's first field is the second, so it would run a crontab's daily line every hour."""
    fields = schedule.split()
    if not schedule.startswith("@") and len(fields) != 5:
        raise InputError(f'--schedule is "{schedule}"; it must be five crontab fields, as in "0 3 * * 1", or @daily')
    return schedule if schedule.startswith("@") else " ".join(["0", *fields])


def _run_fields(experiment_id: str, pipeline: Any, corpus: str) -> dict[str, Any]:
    return {
        "experiment_id": experiment_id,
        "display_name": f"{pipeline.name} {datetime.now():%Y-%m-%d %H:%M:%S}",
        "pipeline_spec": {name: MessageToDict(getattr(pipeline, name)) for name in ("pipeline_spec", "platform_spec")},
        "runtime_config": api.V2beta1RuntimeConfig(parameters={"corpus": corpus}),
    }


def _authorise(settings: api.Configuration, token_file: Path) -> None:
    token = token_file.read_text(errors="replace").strip()
    if not (token.isascii() and len(token.split()) == 1):
        raise InputError(f"{token_file} must hold one token and nothing else")
    settings.api_key["authorization"], settings.api_key_prefix["authorization"] = token, "Bearer"


def _message(body: str | None) -> str:
    try:
        return json.loads(body or "")["message"]
    except (ValueError, KeyError, TypeError):
        return _NOT_THE_API
