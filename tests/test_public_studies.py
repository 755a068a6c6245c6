"""Anyone with the internet can run every ready-made study but the `-full` ones."""

import re

import pytest
from projects import ROOT

STUDIES = [path for path in sorted(ROOT.glob("studies/*.yaml")) if "-full" not in path.stem]


@pytest.fixture
def needs(cli, tmp_path, monkeypatch):
    """Give what `readscale plan` says that a user must supply, where there is no mirror."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.delenv("READSCALE_MIRROR", raising=False)

    def planned(study):
        (tmp_path / "params.yaml").write_text(study, "utf-8")
        code, out, error = cli("plan")
        assert code == 0, error
        found = re.findall(r"^Needed: .*|.*\(no address\)$", out, re.M)
        # Goldfish's address is its id on the hub, which cannot be looked up while offline.
        return [line for line in found if "Cannot get the model 'goldfish-models/" not in line]

    return planned


@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_every_file_has_an_address(needs, study):
    assert needs(study.read_text("utf-8")) == []


def test_a_file_with_no_address_would_be_noticed(needs):
    study = (ROOT / "studies/monolingual.yaml").read_text("utf-8")
    assert "training_text/" in needs(study.replace("text: public", "text: small-sample"))[0]
