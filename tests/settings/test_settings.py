from pathlib import Path

import pytest

from scripts.settings_page import page
from stream_pefhc.errors import SettingsError
from stream_pefhc.settings import Settings, load_settings


def test_flags_win_over_variables_and_an_empty_variable_is_unset():
    variables = {"PEFHC_WINDOW": "7d", "PEFHC_WINDOW_SIZE": "5", "PEFHC_MODEL": "", "HOME": "x"}
    settings = load_settings({"window_size": "9"}, variables)
    assert (settings.window, settings.window_size, settings.model) == (7 * 86400, 9, None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("window", "soon"),
        ("window", "-1h"),
        ("window", "nan"),
        ("window_size", "1.5"),
        ("threshold", "2"),
        ("method", "fast"),
        ("namespace", "a:b"),
    ],
)
def test_an_unusable_value_is_named(name, text):
    with pytest.raises(SettingsError, match=name.replace("_", "-")):
        load_settings({name: text}, {})


@pytest.mark.parametrize("service", ["PEFHC", "PEFHC_WORKER", "PEFHC_HTTP"])
def test_the_variables_that_kubernetes_sets_for_a_service_are_passed_over(service):
    address = "tcp://10.0.0.11:6066"
    links = {"SERVICE_HOST": "10.0.0.11", "SERVICE_PORT": "6066", "SERVICE_PORT_METRICS": "6066"}
    links |= {"PORT": address, "PORT_6066_TCP": address, "PORT_6066_TCP_PROTO": "tcp"}
    links |= {"PORT_6066_TCP_PORT": "6066", "PORT_6066_TCP_ADDR": "10.0.0.11"}
    assert load_settings({}, {f"{service}_{k}": v for k, v in links.items()}) == Settings()
    with pytest.raises(SettingsError, match="did you mean PEFHC_HTTP_PORT"):
        load_settings({}, {"PEFHC_HTP_PORT": "6066"})


def test_secrets_stay_out_of_the_printed_form():
    assert "hunter2" not in repr(Settings(redis_url="redis://:hunter2@127.0.0.1"))


def test_the_reference_page_is_current():
    assert (Path(__file__).parents[2] / "docs/settings.md").read_text() == page()
