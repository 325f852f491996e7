import socket

import kfp
import pytest


def poll(state, **tasks):
    details = [{"display_name": name, "state": task_state} for name, task_state in tasks.items()]
    return 200, {"state": state, "run_details": {"task_details": details}}


@pytest.fixture
def submit(kubeflow, kfp_server):
    return lambda *options: kubeflow("run", "--host", kfp_server.url, "--image", "misheard", *options)


@pytest.mark.filterwarnings("ignore:This client only works")
def test_a_run_is_sent_as_kfps_own_client_sends_the_package(submit, kubeflow, kfp_server, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("secret\n")
    kfp_server.polls = [poll("SUCCEEDED")] * 2
    assert submit("/misheard/new", "--namespace", "team", "--token-file", tmp_path / "token")[0] == 0
    assert kfp_server.headers["Authorization"] == "Bearer secret"
    assert kfp_server.posted["experiments"] == [{"display_name": "misheard", "namespace": "team"}]

    package = tmp_path / "package.yaml"
    kubeflow("compile", "/misheard/new", "--image", "misheard", "--package", package)
    monkeypatch.setattr(kfp.Client, "_LOCAL_KFP_CONTEXT", str(tmp_path / "no context"))
    (ours,) = kfp_server.posted["runs"]
    stock = kfp.Client(kfp_server.url, namespace="team", existing_token="secret")
    stock.run_pipeline("e1", ours["display_name"], str(package), {"corpus": "/misheard/new"})
    assert kfp_server.posted["runs"] == [ours, ours]


@pytest.mark.parametrize(
    ("last", "status", "words"),
    [
        (poll("SUCCEEDED", report="SUCCEEDED"), 0, "Pushed"),
        (poll("FAILED", report="SUCCEEDED", refused="FAILED"), 3, "Refused by the gate"),
        (poll("FAILED", trainer="FAILED"), 1, "the log of Trainer says why"),
        (
            (200, {"state": "FAILED", "tasks": [{"name": "refused", "display_name": "x", "state": "FAILED"}]}),
            3,
            "Refused",
        ),
        (poll("CANCELED"), 1, "ended as canceled"),
    ],
)
def test_it_follows_through_an_outage_to_the_result(submit, kfp_server, last, status, words):
    kfp_server.polls = [
        (200, {}),
        poll("RUNNING", trainer="RUNNING"),
        (503, {}),
        poll("RUNNING", trainer="RUNNING"),
        poll(last[1]["state"], trainer="RUNNING"),
        last,
    ]
    got, said = submit()
    assert got == status and words in said
    assert said.count("running") == 1


@pytest.mark.parametrize(("schedule", "cron"), [("30 3 * * 1", "0 30 3 * * 1"), ("@daily", "@daily")])
def test_recurring_runs_never_overlap(submit, kfp_server, schedule, cron):
    status, said = submit("--schedule", schedule)
    (recurring,) = kfp_server.posted["recurringruns"]
    assert status == 0 and "Scheduled" in said and "runs" not in kfp_server.posted
    assert recurring["trigger"] == {"cron_schedule": {"cron": cron}}
    assert (recurring["max_concurrency"], recurring["no_catchup"], recurring["mode"]) == (1, True, "ENABLE")


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ((403, {"message": "not your profile"}), 2, "not your profile\nCheck --token-file"),
        ((404, "<html>"), 2, "not the Kubeflow Pipelines API"),
        ((200, "<html>Log in</html>"), 2, "not the Kubeflow Pipelines API"),
        ((500, {"message": "no database"}), 1, "no database"),
    ],
)
def test_a_servers_refusal_is_a_plain_message(submit, kfp_server, fault, status, words):
    kfp_server.fault = fault
    got, said = submit()
    assert got == status and words in said


def test_a_server_out_of_reach_and_bad_options(submit):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, said = submit("--host", f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert status == 1 and "out of reach" in said
    for options, cause in [(("--host", ""), "must be a URL"), (("--schedule", "daily"), "five crontab fields")]:
        status, said = submit(*options)
        assert status == 2 and cause in said
