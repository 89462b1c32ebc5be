import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def known():
    """Answers on which SciPy, statsmodels, scikit-posthocs, baycomp and R agree."""
    return json.loads(Path(__file__).with_name("statistics.json").read_text())
