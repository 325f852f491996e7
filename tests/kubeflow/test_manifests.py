"""Dry runs against a real Kubernetes API server on loopback."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

MANIFESTS = Path(__file__).parents[2] / "kubeflow" / "manifests"
PROGRAMS = ("etcd", "kube-apiserver", "kubectl")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, PROGRAMS)), reason=f"needs {', '.join(PROGRAMS)} on PATH")

# Takes any TFJob. Set TFJOB_CRD to the training operator's kubeflow.org_tfjobs.yaml to check against that instead.
OPEN_TFJOB = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tfjobs.kubeflow.org}
spec:
  group: kubeflow.org
  scope: Namespaced
  names: {kind: TFJob, plural: tfjobs}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex()
    with ExitStack() as stack:
        store, peer, api = (stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in "123")
    (folder / "tokens").write_text(f"{token},test,test,system:masters\n")
    (folder / "kubeconfig").touch()
    pem = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "key").write_bytes(rsa.generate_private_key(65537, 2048).private_bytes(*pem))
    servers = [
        f"etcd --listen-client-urls=http://127.0.0.1:{store} --advertise-client-urls=http://127.0.0.1:{store}"
        f" --listen-peer-urls=http://127.0.0.1:{peer} --initial-advertise-peer-urls=http://127.0.0.1:{peer}"
        f" --initial-cluster=default=http://127.0.0.1:{peer} --data-dir=data --unsafe-no-fsync",
        f"kube-apiserver --etcd-servers=http://127.0.0.1:{store} --secure-port={api} --bind-address=127.0.0.1"
        " --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens"
        " --service-account-key-file=key --service-account-signing-key-file=key --service-account-issuer=test"
        " --service-cluster-ip-range=10.0.0.0/24",
    ]

    def call(arguments, stdin=None):
        server = f"--server=https://127.0.0.1:{api} --token={token} --certificate-authority=apiserver.crt"
        command = f"kubectl --kubeconfig=kubeconfig --cache-dir=cache --namespace=default {server} {arguments}"
        return subprocess.run(command.split(), cwd=folder, input=stdin, capture_output=True, text=True, timeout=120)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for server in servers:
            process = stack.enter_context(subprocess.Popen(server.split(), cwd=folder, stdout=log, stderr=log))
            stack.callback(process.kill)
        deadline = time.monotonic() + 120
        while call("get --raw /readyz").returncode or call("get namespace default").returncode:
            assert time.monotonic() < deadline and process.poll() is None, (folder / "log").read_text()[-3000:]
            time.sleep(0.5)
        crd = Path(os.environ["TFJOB_CRD"]).read_text() if "TFJOB_CRD" in os.environ else OPEN_TFJOB
        for done in (
            call("create serviceaccount default"),
            call("label namespace default pod-security.kubernetes.io/warn=restricted"),
            call("create -f -", crd),
            call("wait --for=condition=Established crd/tfjobs.kubeflow.org"),
        ):
            assert done.returncode == 0, done.stderr
        yield call


def faults(kubectl, manifest):
    return kubectl("create --dry-run=server --validate=strict -f -", manifest).stderr


@pytest.mark.parametrize("file", sorted(MANIFESTS.glob("*.yaml")), ids=lambda file: file.name)
def test_the_server_takes_it_without_a_warning(kubectl, file):
    assert faults(kubectl, file.read_text()) == ""


def test_the_tfjobs_pods_are_valid(kubectl):
    replicas = yaml.safe_load((MANIFESTS / "tfjob.yaml").read_text())["spec"]["tfReplicaSpecs"]
    assert list(replicas) == ["Chief", "Worker"]
    for replica in replicas.values():
        pod = {"apiVersion": "v1", "kind": "Pod", **replica["template"]}
        pod["metadata"]["name"] = "replica"
        assert faults(kubectl, json.dumps(pod)) == ""


def test_the_server_refuses_a_wrong_manifest(kubectl):
    assert "Unsupported value" in faults(kubectl, (MANIFESTS / "volume.yaml").read_text().replace("Many]", "Lots]"))
