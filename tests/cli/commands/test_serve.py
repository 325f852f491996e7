"""What stops `misheard serve` from starting. Its protocols are tested in tests/serving."""

import socket

import pytest

from misheard.cli.main import main

ANY_PORTS = ["--grpc-port=0", "--rest-port=0"]


def test_a_run_without_a_model(tmp_path, capsys):
    assert main(["serve", str(tmp_path), *ANY_PORTS]) == 2
    assert "no pushed model" in capsys.readouterr().err


def test_a_run_whose_only_model_is_damaged(tmp_path, capsys):
    (tmp_path / "serving" / "1").mkdir(parents=True)
    assert main(["serve", str(tmp_path), *ANY_PORTS]) == 2
    cause, verdict = capsys.readouterr().err.splitlines()
    assert "1 does not load" in cause and "no version that can be served" in verdict


@pytest.mark.parametrize("protocol", ["gRPC", "REST"])
def test_a_port_in_use_is_not_shared(trained_run, capsys, protocol):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", str(trained_run), *ANY_PORTS, f"--{protocol.lower()}-port={port}"]) == 2
    assert f"cannot listen on 127.0.0.1:{port} for {protocol}" in capsys.readouterr().err


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_port_that_is_none(tmp_path, capsys, port):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", str(tmp_path), f"--grpc-port={port}"])
    assert "is not a port" in capsys.readouterr().err
