"""Licences, checks and certificates, as someone who downloads a model meets them."""

import json
import ssl
import subprocess

from safetensors import safe_open


def good_entry(machine, address, **fields):
    """The built-in model's weights, which are the only trained ones at hand."""
    file = machine.file_entry(machine.root / "resources/models/builtin.safetensors", address)
    return {"name": "good", "licence": "MIT", "architecture": "masknet", "config": {}, **file, **fields}


def random_entry(machine, address):
    path = machine.root / "tests/fixtures/models/version-1.safetensors"
    with safe_open(path, "numpy") as file:
        config = json.loads(file.metadata()["config"])
    return {"name": "random", "architecture": "scnet", "config": config, **machine.file_entry(path, address)}


def test_a_missing_licence_comes_before_the_download_and_a_failed_model_says_so_at_every_use(machine):
    machine.publish([random_entry(machine, machine.serve())])
    events = machine.events("-n", "random", "song.wav", "--quiet")
    assert events[0] == {"event": "notice", "message": "The licence of random: none stated"}
    assert events[1]["event"] == "download"
    assert [event["verdict"] for event in events if event["event"] == "check"] == ["failed"]

    again = machine.run("-n", "random", "song.wav", "--overwrite")
    assert "random failed its check" in again.stderr
    assert "Checking" not in again.stderr
    assert "FAILED ITS CHECK" in machine.run("models", "list").stdout


def test_a_private_authority_is_trusted_once_it_is_named(machine):
    key, certificate = machine.home / "key.pem", machine.home / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    file = machine.file_entry(machine.root / "resources/models/voices.safetensors", machine.serve(tls))
    machine.publish([{"name": "encoder", "architecture": "style", "config": {}, **file}])

    assert "CURL_CA_BUNDLE or SSL_CERT_FILE" in machine.run("models", "get", "encoder", status=1).stderr
    for variable in ("SSL_CERT_FILE", "CURL_CA_BUNDLE"):
        machine.environment[variable] = machine.home / "missing.pem"
        assert variable in machine.run("models", "get", "encoder", status=1).stderr
        machine.environment[variable] = certificate
        machine.run("models", "get", "encoder")
        machine.run("models", "remove", "encoder")


def test_the_maintainers_run_fetches_and_checks_everything_and_names_what_failed(machine):
    address = machine.serve()
    gone = good_entry(machine, address, name="gone", urls=[f"{address}/gone"])
    recipe = {"name": "job", "stages": [{"models": ["good"], "stems": ["vocals"]}]}
    machine.environment["UNBRAID_PUBLISHED"] = machine.home / "published"
    script = machine.root / "packaging/test.sh"

    machine.publish([gone, random_entry(machine, address), good_entry(machine, address)], [recipe])
    printed = machine.run("--published", program=script, status=1).stdout
    assert "job passed its check" in printed
    assert printed.endswith("Failed: random gone\n3 passed, 2 failed\n")

    machine.publish([])
    assert machine.run("--published", program=script).stdout.endswith("1 passed, 0 failed\n")
