"""A loopback stand-in for the Kubeflow Pipelines API, which can run the tasks of what it is sent."""

import json
import os
import re
import subprocess
import sys
import threading
from graphlib import TopologicalSorter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from misheard.cli.main import main
from misheard.kubeflow import client


class TaskRunner:
    """Does with a pipeline spec what KFP's driver and launcher do, with a process in place of a pod."""

    def __init__(self, spec, run_id, scratch):
        self.spec, self.run_id, self.scratch = spec, run_id, scratch
        self.states, self.logs = {}, {}

    def run(self, dag, parameters):
        tasks, outputs = dag["tasks"], {}
        for name in TopologicalSorter({n: t.get("dependentTasks", []) for n, t in tasks.items()}).static_order():
            task, component = tasks[name], self.spec["components"][tasks[name]["componentRef"]["name"]]
            inputs = {key: self._value(s, parameters, outputs) for key, s in task["inputs"]["parameters"].items()}
            if condition := task.get("triggerPolicy", {}).get("condition"):
                key, wanted = re.fullmatch(r"inputs\.parameter_values\['(.*)'\] == '(.*)'", condition).groups()
                if inputs[key] != wanted:
                    self.states[name] = "SKIPPED"
                    continue
            if "dag" in component:
                succeeded = self.run(component["dag"], inputs)
            else:
                outputs[name] = {
                    key: self.scratch / self.run_id / name / key
                    for key in component.get("outputDefinitions", {}).get("parameters", {})
                }
                succeeded = self._launch(name, component["executorLabel"], inputs, outputs[name])
            self.states |= {f"{name}-driver": "SUCCEEDED", name: "SUCCEEDED" if succeeded else "FAILED"}
            if not succeeded:
                return False
        return True

    def _value(self, source, parameters, outputs):
        if output := source.get("taskOutputParameter"):
            return outputs[output["producerTask"]][output["outputParameterKey"]].read_text()
        if name := source.get("componentInputParameter"):
            return parameters[name]
        return source["runtimeValue"]["constant"].replace("{{$.pipeline_job_uuid}}", self.run_id)

    def _launch(self, name, executor, inputs, outputs):
        container = self.spec["deploymentSpec"]["executors"][executor]["container"]
        filled = {f"{{{{$.inputs.parameters['{key}']}}}}": value for key, value in inputs.items()}
        filled |= {f"{{{{$.outputs.parameters['{key}'].output_file}}}}": str(file) for key, file in outputs.items()}
        environment = os.environ | {variable["name"]: variable["value"] for variable in container["env"]}
        environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        command = container["command"] + [filled.get(argument, argument) for argument in container["args"]]
        done = subprocess.run(command, env=environment, cwd=self.scratch, capture_output=True, text=True, timeout=600)
        self.logs[name] = done.stdout + done.stderr
        return done.returncode == 0


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path.removeprefix("/apis/v2beta1/")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        server.headers = self.headers
        if self.command == "POST":
            server.posted.setdefault(path, []).append(body)
        status, answer = 200, None
        if server.fault:
            status, answer = server.fault
        elif (self.command, path) == ("GET", "experiments"):
            answer = {"experiments": [{"experiment_id": "e1"}]} if path in server.posted else {}
        elif self.command == "POST":
            answer = {"experiment_id": "e1", "recurring_run_id": "r1", "run_id": f"run-{len(server.posted[path])}"}
        else:
            status, answer = server.polls.pop(0) if server.polls else (200, self._run(path.removeprefix("runs/")))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def _run(self, run_id):
        """The run goes on in a thread, and each poll sees how far it has got."""
        server = self.server
        if run_id not in server.runs:
            run = server.posted["runs"][-1]
            tasks = server.runs[run_id] = TaskRunner(run["pipeline_spec"]["pipeline_spec"], run_id, server.scratch)
            arguments = tasks.spec["root"]["dag"], run["runtime_config"]["parameters"]
            tasks.thread = threading.Thread(target=tasks.run, args=arguments)
            tasks.thread.start()
        tasks = server.runs[run_id]
        tasks.thread.join(5)
        running, states = tasks.thread.is_alive(), dict(tasks.states)
        state = "RUNNING" if running else "FAILED" if "FAILED" in states.values() else "SUCCEEDED"
        details = [{"display_name": name, "state": task_state} for name, task_state in states.items()]
        return {"state": state, "run_details": {"task_details": details}}

    def log_message(self, *_):
        pass


@pytest.fixture
def kfp_server(tmp_path, monkeypatch):
    """Set `polls` to script the answers about a run in place of running it, or `fault` to answer everything so."""
    monkeypatch.setattr(client, "POLL_SECONDS", 0)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.scratch = f"http://127.0.0.1:{server.server_port}", tmp_path
        server.posted, server.runs, server.polls, server.fault = {}, {}, [], None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def kubeflow(capsys):
    """Runs `misheard kubeflow` in this process, to import TFX only once. Gives the status and the output."""

    def run(*arguments):
        status = main(["kubeflow", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return run
