"""docker-compose.yml is validated here without a container engine. `test_image.py` runs its services."""

from pathlib import Path

import pytest
import yaml

from tests.compose import PASSWORDS, SECRETS, command_of, compose_config, services_of
from tests.servers import PASSWORD
from tests.shell import ROOT


def addresses(service):
    return {
        port["host_ip"] if isinstance(port, dict) else port.split(":")[0] for port in service.get("ports", [])
    }


def mounted_files(service, folder):
    """The repository's file behind each path that a container is given."""
    files = {}
    for volume in service["volumes"]:
        source, target = (
            (volume["source"], volume["target"]) if isinstance(volume, dict) else volume.split(":")[:2]
        )
        if Path(source).is_absolute():
            source = ROOT / Path(source).relative_to(folder)
            assert source.exists()
            files |= {Path(target, file.relative_to(source)): file for file in [source, *source.rglob("*")]}
    return files


@pytest.mark.parametrize("missing", SECRETS)
def test_it_refuses_to_start_without_each_password(tmp_path, missing):
    config = compose_config(tmp_path, PASSWORDS.replace(f"{missing}={PASSWORD}\n", ""))
    assert config.returncode != 0
    assert "set it in .env" in config.stderr


def test_ports_are_on_loopback_unless_an_address_is_named(tmp_path):
    assert set().union(*map(addresses, services_of(tmp_path).values())) == {"127.0.0.1"}
    opened = services_of(tmp_path, PASSWORDS + "FARM_ADDRESS=192.0.2.1\n")
    assert {name for name, service in opened.items() if "192.0.2.1" in addresses(service)} == {
        "postgres",
        "redis",
    }


def test_images_are_pinned_every_service_has_a_health_check_and_workers_can_scale(tmp_path):
    services = services_of(tmp_path)
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert "build" in service or "." in service["image"].partition(":")[2]
    assert not services["worker"].keys() & {"ports", "container_name", "hostname"}


def test_the_service_opens_only_the_collections_that_are_named(tmp_path):
    assert command_of(services_of(tmp_path)["service"]) == ["puzzlefarm", "serve"]
    named = services_of(tmp_path, PASSWORDS + "OPEN_COLLECTIONS=trio main\n")
    assert command_of(named["service"]) == ["puzzlefarm", "serve", "trio", "main"]


def test_prometheus_is_given_its_configuration_and_finds_the_monitor(tmp_path):
    services = services_of(tmp_path)
    options = dict(option.split("=") for option in services["prometheus"]["command"])
    path, files = Path(options["--config.file"]), mounted_files(services["prometheus"], tmp_path)
    config = yaml.safe_load(files[path].read_text())
    assert {path.parent / name for name in config["rule_files"]} <= files.keys()
    (scrape,) = config["scrape_configs"]
    port = services["monitor"]["environment"]["PUZZLEFARM_PORT"]
    assert scrape["static_configs"] == [{"targets": [f"monitor:{port}"]}]


def test_alertmanager_is_given_its_files_and_prometheus_finds_it(tmp_path):
    service = services_of(tmp_path)["alertmanager"]
    script = Path(service["entrypoint"][-1])
    assert {script, script.with_name("alertmanager.yml")} <= mounted_files(service, tmp_path).keys()
    config = yaml.safe_load((ROOT / "monitoring/prometheus/prometheus.yml").read_text())
    (target,) = config["alerting"]["alertmanagers"][0]["static_configs"][0]["targets"]
    ready = service["healthcheck"]["test"][-1]
    assert ready.replace("127.0.0.1", "alertmanager") == f"http://{target}/-/ready"


def test_grafana_is_given_its_password_and_dashboard_and_finds_prometheus(tmp_path):
    services = services_of(tmp_path, PASSWORDS + "GRAFANA_PASSWORD=its0wn\n")
    environment, files = services["grafana"]["environment"], mounted_files(services["grafana"], tmp_path)

    def provisioned(kind):
        (file,) = (files[path] for path in files if path.parent == Path("/etc/grafana/provisioning", kind))
        return yaml.safe_load(file.read_text())

    assert environment["GF_SECURITY_ADMIN_PASSWORD"] == "its0wn"
    home = Path(environment["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])
    assert home in files
    assert home.parent == Path(provisioned("dashboards")["providers"][0]["options"]["path"])
    (source,) = provisioned("datasources")["datasources"]
    ready = services["prometheus"]["healthcheck"]["test"][-1]
    assert ready.replace("127.0.0.1", "prometheus") == f"{source['url']}/-/ready"
