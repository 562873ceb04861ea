import pytest

from tests.publishing.studio import Studio


@pytest.fixture
def studio(bank):
    return Studio(bank)
