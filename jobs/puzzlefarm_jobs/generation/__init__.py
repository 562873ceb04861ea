"""Generation jobs: their lifecycle, their stop rules and the admission of their results."""
