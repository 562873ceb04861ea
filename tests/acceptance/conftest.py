import pytest

from tests.shell import CALM_JOB, Shell, counts_of


@pytest.fixture(scope="session")
def calm(tmp_path_factory):
    """The counts and the export of a job on one worker, when nothing goes wrong."""
    with Shell(tmp_path_factory.mktemp("calm")) as shell:
        return counts_of(shell.run(f"run {CALM_JOB} --workers 1 --json").json()), shell.run("export").out
